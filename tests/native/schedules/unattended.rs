//! Runs that nobody watches: what a standing approval covers, and jobs that cannot start.

use super::*;
use protocol::cards::StandingApproval;
use protocol::port::{ApproveJob, RunJob};
use tests::scenarios::steps::{SECRET, click, secret_of};

async fn wait_for_no_tabs(t: &Test) -> Result<()> {
    wait::until("the job's tab to close", async || Ok(t.session.tabs().await?.is_empty().then_some(()))).await
}

async fn an_approved_prompt_signs_in_unattended_and_once_revoked_waits(t: &mut Test) -> Result<()> {
    let job = save_job(t, prompt_task("Fetch the report", serve_report(t).await?), WEEKLY).await?;
    let mut port = t.session.port().await?;
    port.request(protocol::port::SaveMemory { id: None, text: "I sail on Fridays".into() }).await?;
    let approval = |allowance| ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance };
    port.request(approval(Some(StandingApproval { sites: vec![t.site.origin()], secrets: vec!["password".into()] })))
        .await?;
    t.model.script(sign_in_and_report());
    run_now(t, &job).await?;
    let journal = serde_json::to_string(&events_of(t, &wait_for_result(t, 0, 0).await?).await?)?;
    assert!(journal.contains(r#""answer":"42 boats.""#) && !journal.contains(r#""type":"card""#), "{journal}");
    assert_eq!(t.site.posts()[0].field("password").as_deref(), Some(SECRET));
    assert!(!journal.contains("tide-7") && t.model.requests().iter().all(|it| !it.text().contains("tide-7")));
    wait_for_no_tabs(t).await?;

    port.request(approval(None)).await?;
    t.model.script(sign_in_and_report());
    run_now(t, &job).await?;
    let (tab, seq) = wait_for_card(t).await?;
    assert!(port.try_request(RunJob { id: job.id.clone() }).await?.is_err(), "it overlapped itself");
    // The card must outlast the closing of the last panel, and the scheduler's check that follows saving a job.
    t.configure(|settings| {
        settings.stop_when_panel_closes = true;
        settings.secrets = vec![secret_of(&t.site)];
    })
    .await?;
    let only_panel = t.chat(&t.open("about:blank").await?).await?;
    drop(only_panel);
    save_job(t, prompt_task("Another", String::new()), WEEKLY).await?;
    assert_eq!((wait_for_card(t).await?, t.site.posts().len()), ((tab, seq), 1));

    t.session.chat(tab).await?.answer(seq, CardAnswer::Approval(Decision::Task)).await?;
    assert_eq!((wait_for_result(t, 0, 1).await?.status, t.site.posts().len()), (Some(EndStatus::Finished), 2));
    Ok(())
}

async fn an_approval_covers_no_deletion(t: &mut Test) -> Result<()> {
    let start = t.site.page("/", "<form method=post><button>Delete account</button></form>");
    let job = save_job(t, prompt_task("Tidy up", start), WEEKLY).await?;
    let allowance = Some(StandingApproval { sites: vec![t.site.origin()], secrets: Vec::new() });
    t.session.port().await?.request(ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance }).await?;
    t.model.script([click("Delete account")]);
    run_now(t, &job).await?;
    t.session.tab(wait_for_card(t).await?.0).close().await?;
    assert_eq!((wait_for_result(t, 0, 0).await?.status, t.site.posts().len()), (Some(EndStatus::Failed), 0));
    Ok(())
}

async fn a_page_that_is_down_or_blocked_fails_the_run_without_the_model(t: &mut Test) -> Result<()> {
    // The site is dropped at once, so nothing answers at its address.
    let down = Site::start()?.url("/");
    run_now(t, &save_job(t, prompt_task("Read it", down), WEEKLY).await?).await?;
    let end = events_of(t, &wait_for_result(t, 0, 0).await?).await?.pop().unwrap().body;
    assert!(matches!(&end, Body::End { problem: Some(it), .. } if it.code == "start_not_loaded"), "{end:?}");

    let job = save_job(t, prompt_task("Read it", t.site.url("/")), WEEKLY).await?;
    t.configure(|settings| settings.allowed_sites = vec!["other.localhost".into()]).await?;
    run_now(t, &job).await?;
    assert!(wait_for_result(t, 1, 0).await?.problem.unwrap().contains("is blocked"));
    assert_eq!((t.site.requests().len(), t.model.requests().len()), (0, 0));
    wait_for_no_tabs(t).await
}

natively!(
    an_approved_prompt_signs_in_unattended_and_once_revoked_waits,
    an_approval_covers_no_deletion,
    a_page_that_is_down_or_blocked_fails_the_run_without_the_model,
);
