//! Saving and running scheduled jobs, and a report for them to fetch.

use super::steps::{SECRET, click, secret_of, set};
use crate::{Harness, ModelRequest, Reply, Response, done};
use anyhow::{Context, Result};
use protocol::ids::Seq;
use protocol::journal::{Event, Mode};
use protocol::port::{JobListing, ListJobs, ReadEvents, RunJob, SaveJob};
use protocol::schedule::{Job, JobRun, JobSpec, JobTask, Prompt, Timing};
use runner::wait;

/// Such a job is first due in a week, so it runs only when the test starts it.
pub const WEEKLY: Timing = Timing::Every { minutes: 7 * 24 * 60 };

pub fn prompt_task(text: &str, start: String) -> JobTask {
    JobTask::Prompt(Prompt { text: text.into(), mode: Mode::Act, start, continues: None })
}

pub async fn save_job(t: &impl Harness, work: JobTask, timing: Timing) -> Result<Job> {
    t.port().await?.request(SaveJob { id: None, order: JobSpec { watch: None, work, timing } }).await
}

pub async fn run_now(t: &impl Harness, job: &Job) -> Result<()> {
    t.port().await?.request(RunJob { id: job.id.clone() }).await
}

pub async fn list_jobs(t: &impl Harness) -> Result<Vec<JobListing>> {
    t.port().await?.request(ListJobs {}).await
}

pub async fn wait_for_jobs<T>(t: &impl Harness, what: &str, found: impl Fn(&[JobListing]) -> Option<T>) -> Result<T> {
    let mut port = t.port().await?;
    wait::until_within(wait::TIMEOUT * 2, what, async || Ok(found(&port.request(ListJobs {}).await?))).await
}

/// Waits for a run to end. `job` and `run` are indices into the list of jobs and into that job's runs.
pub async fn wait_for_result(t: &impl Harness, job: usize, run: usize) -> Result<JobRun> {
    wait_for_jobs(t, "a result", |all| all.get(job)?.job.runs.get(run).filter(|it| it.status.is_some()).cloned()).await
}

pub async fn events_of(t: &impl Harness, run: &JobRun) -> Result<Vec<Event>> {
    let conversation = run.conversation.clone().with_context(|| format!("{run:?} has no conversation"))?;
    t.port().await?.request(ReadEvents { conversation, from: Seq(1) }).await
}

/// Serves a report that asks for a sign-in at every visit, stores its password as a secret, and returns its address.
pub async fn serve_report(t: &impl Harness) -> Result<String> {
    t.configure(|settings| settings.secrets = vec![secret_of(t.site())]).await?;
    let form = "<form method=post action=/session><label>Week <input name=week></label>
        <label>Password <input name=password type=password></label><button>Sign in</button></form>";
    t.site().page("/sign-in", form);
    t.site().handle("/session", move |request| match request.field("password").as_deref() {
        Some(SECRET) => Response::html("<h1>Weekly report</h1><p>42 boats were hired."),
        _ => Response::html(form).status(401),
    });
    Ok(t.site().serve("/report", Response::redirect("/sign-in")))
}

pub fn sign_in_and_report() -> [Reply; 3] {
    let answer = |request: &ModelRequest| done(if request.last().contains("42 boats") { "42 boats." } else { "No." });
    let password = set("Password", "{{secret:password}}");
    [password, click("Sign in"), Reply::with(answer)]
}
