//! A site with a standing approval of every kind.

use super::rows::record;
use super::schedules::{WEEKLY, prompt_task, save_job};
use super::sign_up::{serve_sign_up, sign_up};
use super::steps::{click, secret_of};
use crate::{Harness, Site, say};
use anyhow::Result;
use protocol::cards::{Decision, StandingApproval};
use protocol::journal::Mode;
use protocol::port::{ApproveJob, ChangeWorkflow};
use protocol::schedule::Job;
use protocol::workflow::{SavedWorkflow, WorkflowChange};

/// A workflow that signs Ada up on the test's site.
pub async fn approved_workflow(t: &impl Harness) -> Result<SavedWorkflow> {
    let saved = record(t, &serve_sign_up(t.site()), sign_up()).await?;
    let change = WorkflowChange::Approve(saved.workflow.clone());
    t.port().await?.request(ChangeWorkflow { id: saved.id.clone(), change }).await.map(|()| saved)
}

pub async fn approved_job(t: &impl Harness, site: &Site, secrets: &[&str]) -> Result<Job> {
    let job = save_job(t, prompt_task("Tidy up", site.url("/")), WEEKLY).await?;
    let secrets = secrets.iter().map(|name| (*name).to_owned()).collect();
    let allowance = Some(StandingApproval { sites: vec![site.origin()], secrets });
    t.port().await?.request(ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance }).await.map(|()| job)
}

/// Approves a workflow and a job on the test's site, and allows it always.
pub async fn approve_in_every_way(t: &impl Harness) -> Result<SavedWorkflow> {
    t.configure(|settings| settings.secrets = vec![secret_of(t.site())]).await?;
    let saved = approved_workflow(t).await?;
    approved_job(t, t.site(), &["password"]).await?;
    t.model().script([click("Once"), say("Done.")]);
    t.run(&t.page("<button>Once</button>").await?, "Press it", Mode::Act, Decision::Always).await?;
    Ok(saved)
}
