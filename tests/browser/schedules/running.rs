//! Alarms, restarts, and runs that nobody watches.

use super::*;
use runner::Session;
use tests::ExtensionCopy;

/// A headless browser has nowhere to show a notification, so the call is recorded and the click is played.
const NOTIFICATIONS: &str = "import { on_notification_clicked } from './pkg/background.js';
    const shown = [], create = api.notifications.create;
    api.notifications.create = (id, options) => create(id, options).then(() => shown.push({ id, ...options }));
    api.runtime.onMessage.addListener(({ click }, _sender, reply) => reply(click ? on_notification_clicked(click) : shown));";

async fn tabs_close(t: &Test) -> Result<()> {
    wait::until("the job's tab to close", async || Ok(t.session.tabs().await?.is_empty().then_some(()))).await
}

async fn a_real_alarm_runs_a_job_in_the_background_and_notifies(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, NOTIFICATIONS)?;
    let (t, gate) = (Test::start(t.browser, &copy.launch()).await?, Gate::default());
    t.model.script([say("High water is at noon.").hold(&gate)]);
    let (start, at_ms) = (t.site.page("/tides", "<p>High water: 12:04"), now_ms() + 8_000);
    save(&t, prompt("When is high water?", start), Timing::Once { at_ms }).await?;
    let alarm = async || Ok(t.session.api("alarms.get", json!(["schedules"])).await?["scheduledTime"].as_f64());
    assert_eq!(wait::until("the alarm", alarm).await?, at_ms as f64);
    if t.browser == Browser::Chrome {
        t.session.kill_worker().await?;
    }

    gate.reached().await?;
    assert!(now_ms() >= at_ms && t.model.requests()[0].text().contains("12:04"));
    let tab = t.session.api("tabs.get", json!([t.session.tabs().await?[0].id])).await?;
    assert_eq!((&tab["active"], &tab["url"]), (&json!(false), &json!(t.site.url("/tides"))));
    gate.open();
    let run = result(&t, 0, 0).await?;
    assert_eq!((run.status, jobs(&t).await?[0].next_ms), (Some(EndStatus::Finished), None));
    tabs_close(&t).await?;

    let shown = async || Ok(t.session.api("runtime.sendMessage", json!([{}])).await?.get(0).cloned());
    let shown = wait::until("a notification", shown).await?;
    assert!(shown["title"] == "A scheduled job has finished" && !shown.to_string().contains("water"), "{shown}");
    t.session.api("runtime.sendMessage", json!([{ "click": shown["id"] }])).await?;
    let read =
        "return chrome.extension.getViews({ type: 'tab' }).some(it => it.document.body?.innerText.includes('at noon'))";
    wait::until("the result's page", async || Ok((t.session.eval_in_extension(read).await? == true).then_some(())))
        .await?;
    assert_eq!(t.site.requests().len(), 1);
    Ok(())
}

async fn after_a_restart_a_missed_job_runs_and_one_that_had_begun_does_not(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, "")?;
    let (mut t, gate) = (Test::start(t.browser, &copy.launch()).await?, Gate::default());
    t.model.script([Reply::default().hold(&gate), say("Made up for.")]);
    save(&t, prompt("First", t.site.page("/first", "<p>One")), Timing::Once { at_ms: now_ms() + 3_000 }).await?;
    gate.reached().await?;
    let at_ms = now_ms() + 10_000;
    save(&t, prompt("Second", t.site.page("/second", "<p>Two")), Timing::Once { at_ms }).await?;
    t.session.quit().await?;
    wait::until("the job's time to pass", async || Ok((now_ms() > at_ms).then_some(()))).await?;
    assert_eq!(t.site.requests().len(), 1);

    t.session = Session::start(t.browser, &copy.launch()).await?;
    t.site.wait_for("/second").await?;
    assert_eq!(result(&t, 1, 0).await?.status, Some(EndStatus::Finished));
    assert_eq!(result(&t, 0, 0).await?.status, Some(EndStatus::Interrupted));
    assert_eq!(jobs(&t).await?.iter().map(|it| (it.job.runs.len(), it.next_ms)).collect::<Vec<_>>(), [(1, None); 2]);
    assert_eq!(t.model.requests().len(), 2);
    Ok(())
}

async fn an_approved_prompt_signs_in_unattended_and_once_revoked_waits(t: &mut Test) -> Result<()> {
    let job = save(t, prompt("Fetch the report", report_behind_a_sign_in(t).await?), WEEKLY).await?;
    let mut port = t.session.port().await?;
    let approval = |allowance| ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance };
    port.request(approval(Some(Allowance { sites: vec![t.site.origin()], secrets: vec!["password".into()] }))).await?;
    t.model.script(sign_in_and_report());
    run_now(t, &job).await?;
    let journal = serde_json::to_string(&events(t, &result(t, 0, 0).await?).await?)?;
    assert!(journal.contains(r#""answer":"42 boats.""#) && !journal.contains(r#""type":"card""#), "{journal}");
    assert_eq!(t.site.posts()[0].field("password").as_deref(), Some(PASSWORD));
    assert!(!journal.contains("tide-7") && t.model.requests().iter().all(|it| !it.text().contains("tide-7")));
    tabs_close(t).await?;

    port.request(approval(None)).await?;
    t.model.script(sign_in_and_report());
    run_now(t, &job).await?;
    let (tab, seq) = card(t).await?;
    assert!(port.try_request(RunJob { id: job.id.clone() }).await?.is_err(), "it overlapped itself");
    // Neither the scheduler's next round nor a panel that closes takes the card or its tab away.
    t.configure(|settings| {
        settings.stop_when_panel_closes = true;
        settings.secrets = vec![Secret { name: "password".into(), origin: t.site.origin(), value: PASSWORD.into() }];
    })
    .await?;
    let panel = t.session.open_panel().await?;
    panel.wait_for("document.querySelector('.welcome')").await?;
    panel.close().await?;
    save(t, prompt("Another", String::new()), WEEKLY).await?;
    assert_eq!((card(t).await?, t.site.posts().len()), ((tab, seq), 1));

    t.session.chat(tab).await?.answer(seq, CardAnswer::Approval(Decision::Once)).await?;
    assert_eq!((result(t, 0, 1).await?.status, t.site.posts().len()), (Some(EndStatus::Finished), 2));
    Ok(())
}

async fn an_approval_covers_no_deletion(t: &mut Test) -> Result<()> {
    let start = t.site.page("/", "<form method=post><button>Delete account</button></form>");
    let job = save(t, prompt("Tidy up", start), WEEKLY).await?;
    let allowance = Some(Allowance { sites: vec![t.site.origin()], secrets: Vec::new() });
    t.session.port().await?.request(ApproveJob { id: job.id.clone(), order: job.order.clone(), allowance }).await?;
    t.model.script([click("Delete account")]);
    run_now(t, &job).await?;
    t.session.api("tabs.remove", json!([card(t).await?.0])).await?;
    assert_eq!((result(t, 0, 0).await?.status, t.site.posts().len()), (Some(EndStatus::Failed), 0));
    Ok(())
}

async fn a_page_that_is_down_or_blocked_fails_the_run_without_the_model(t: &mut Test) -> Result<()> {
    // The server goes with the statement.
    let down = Site::start()?.url("/");
    run_now(t, &save(t, prompt("Read it", down), WEEKLY).await?).await?;
    let end = events(t, &result(t, 0, 0).await?).await?.pop().unwrap().body;
    assert!(matches!(&end, Body::End { problem: Some(it), .. } if it.code == "start_not_loaded"), "{end:?}");

    let job = save(t, prompt("Read it", t.site.url("/")), WEEKLY).await?;
    t.configure(|settings| settings.allowed_sites = vec!["other.localhost".into()]).await?;
    run_now(t, &job).await?;
    assert!(result(t, 1, 0).await?.problem.unwrap().contains("is blocked"));
    assert_eq!((t.site.requests().len(), t.model.requests().len()), (0, 0));
    tabs_close(t).await
}

in_both!(
    a_real_alarm_runs_a_job_in_the_background_and_notifies,
    after_a_restart_a_missed_job_runs_and_one_that_had_begun_does_not,
);
in_both!(
    fresh: an_approved_prompt_signs_in_unattended_and_once_revoked_waits,
    an_approval_covers_no_deletion,
    a_page_that_is_down_or_blocked_fails_the_run_without_the_model,
);
