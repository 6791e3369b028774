//! Standing approvals are all listed, and one that ends is gone for the runs under way too.

use super::*;
use protocol::cards::{Access, Effect};
use protocol::port::{Activity, ApproveJob, DeleteJob, ListApprovals, Reopen, RevokeGrant, SaveJob, SiteApprovals};
use protocol::schedule::{Job, JobSpec};
use protocol::workflow::WorkflowSource;
use tests::club;
use tests::scenarios::approvals::*;
use tests::scenarios::beacon::arrived;
use tests::scenarios::schedules::*;
use tests::scenarios::sign_up::{SIGN_UP, submitted_names};
use tests::scenarios::steps::host;

async fn revoking_a_site_ends_every_approval_on_it_and_no_other(t: &mut Test) -> Result<()> {
    let (saved, other, mut port) = (approve_in_every_way(t).await?, Site::start()?, t.session.port().await?);
    approved_job(t, &other, &[]).await?;
    let (workflows, jobs) = (vec![saved.workflow.name.clone()], vec![("Tidy up".into(), vec!["password".into()])]);
    let listed = port.request(ListApprovals {}).await?;
    assert_eq!(listed[&t.site.origin()], SiteApprovals { access: Some(Access::Act), workflows, jobs });

    port.request(RevokeGrant { origin: t.site.origin() }).await?;
    assert_eq!(port.request(ListApprovals {}).await?.into_keys().collect::<Vec<_>>(), [other.origin()]);
    assert_eq!(club::replay(t, &saved, &[], Decision::Deny).await?.cards().len(), 1);
    assert_eq!(submitted_names(&t.site).len(), 1);
    Ok(())
}

async fn so_does_blocking_it_and_lifting_the_block_brings_none_back(t: &mut Test) -> Result<()> {
    let mut port = t.session.port().await?;
    for (blocked, allowed) in [(vec![host(&t.site)], Vec::new()), (Vec::new(), vec!["other.test".to_owned()])] {
        approve_in_every_way(t).await?;
        t.configure(|settings| settings.blocked_sites = vec!["other.test".into()]).await?;
        assert_eq!(port.request(ListApprovals {}).await?.len(), 1);
        t.configure(|settings| (settings.blocked_sites, settings.allowed_sites) = (blocked, allowed)).await?;
        assert!(port.request(ListApprovals {}).await?.is_empty());
        t.configure(|_| {}).await?;
        assert!(port.request(ListApprovals {}).await?.is_empty());
    }
    Ok(())
}

/// Starts an approved job, whose model has pressed one button and waits for the latch before it presses another.
async fn job_between_two_steps(t: &Test, latch: &Latch) -> Result<Job> {
    t.site.page("/did", "<p>Done");
    t.site.page("/", "<button onclick=fetch('/did?1')>One</button><button onclick=fetch('/did?2')>Two</button>");
    let job = approved_job(t, &t.site, &[]).await?;
    t.model.script([click("One"), click("Two").hold(latch)]);
    run_now(t, &job).await?;
    latch.reached().await.map(|()| job)
}

async fn a_running_job_asks_once_its_approval_ends_in_any_way(t: &mut Test) -> Result<()> {
    let mut port = t.session.port().await?;
    for way in ["revoked", "site revoked", "edited", "deleted"] {
        let latch = Latch::default();
        let Job { id, order, .. } = job_between_two_steps(t, &latch).await?;
        let (tab, _) = list_jobs(t).await?.pop().unwrap().live.unwrap();
        match way {
            "revoked" => port.request(ApproveJob { id, order, allowance: None }).await?,
            "site revoked" => drop(port.request(RevokeGrant { origin: t.site.origin() }).await?),
            "edited" => {
                let order = JobSpec { work: prompt_task("Other", t.site.url("/")), ..order };
                port.request(SaveJob { id: Some(id), order }).await?;
            }
            _ => port.request(DeleteJob { id }).await?,
        }
        let mut chat = t.session.chat(tab).await?;
        t.model.script([say("Stopped.")]);
        latch.open();
        let run = RunLog::finish(&mut chat, Decision::Deny).await?;
        assert_eq!((run.cards().len(), run.notices()[0].code.as_str()), (1, "approval_ended"), "{way}");
    }
    assert_eq!(arrived(&t.site), ["1"; 4]);
    Ok(())
}

async fn so_does_one_that_was_stopped_and_is_continued_later(t: &mut Test) -> Result<()> {
    let Job { id, order, .. } = job_between_two_steps(t, &Latch::default()).await?;
    let Some((tab, Activity::Running)) = list_jobs(t).await?[0].live else { panic!("it does not run") };
    t.session.chat(tab).await?.stop().await?;
    let conversation = wait_for_result(t, 0, 0).await?.conversation.unwrap();
    t.session.port().await?.request(ApproveJob { id, order, allowance: None }).await?;

    let tab = t.open("/").await?;
    t.session.port().await?.request(Reopen { tab: tab.id, conversation: conversation.clone() }).await?;
    let mut chat = t.chat(&tab).await?;
    chat.skip_to_latest();
    t.model.script([click("Two"), say("Stopped.")]);
    chat.port.request(protocol::port::Resume { conversation, mode: Mode::Act }).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.cards().len(), 1);
    assert_eq!(arrived(&t.site), ["1"]);
    Ok(())
}

async fn a_running_workflow_asks_for_even_an_ordinary_step(t: &mut Test) -> Result<()> {
    let (saved, latch) = (approved_workflow(t).await?, Latch::default());
    t.site.serve("/join", Response::html(SIGN_UP).held(&latch));
    let mut chat = club::start(t, &t.open("about:blank").await?, WorkflowSource::Saved(saved.id), &[], None).await?;
    latch.reached().await?;
    t.session.port().await?.request(RevokeGrant { origin: t.site.origin() }).await?;
    latch.open();
    let run = RunLog::finish(&mut chat, Decision::Deny).await?;
    let asked =
        |card: &Card| matches!(card, Card::Approval { effects, .. } if !effects.contains(&Effect::Irreversible));
    assert!(run.status != EndStatus::Finished && !run.cards().iter().any(|card| !asked(card)), "{:?}", run.cards());
    assert_eq!(submitted_names(&t.site).len(), 1);
    assert_eq!(run.notices()[0].code, "approval_ended");
    Ok(())
}

natively!(
    revoking_a_site_ends_every_approval_on_it_and_no_other,
    so_does_blocking_it_and_lifting_the_block_brings_none_back,
    a_running_job_asks_once_its_approval_ends_in_any_way,
    so_does_one_that_was_stopped_and_is_continued_later,
    a_running_workflow_asks_for_even_an_ordinary_step,
);
