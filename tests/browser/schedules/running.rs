//! What the browser does for a job: its alarm, its notification, a restart, and a start page that fails to load.

use super::*;
use protocol::schedule::Timing;
use runner::Session;
use tests::ExtensionCopy;

async fn a_real_alarm_runs_a_job_in_the_background_and_notifies(t: &mut Test) -> Result<()> {
    let copy = ExtensionCopy::with(t.browser, NOTIFICATIONS)?;
    let (t, latch) = (Test::start(t.browser, &copy.launch()).await?, Latch::default());
    t.model.script([say("High water is at noon.").hold(&latch)]);
    let (start, at_ms) = (t.site.page("/tides", "<p>High water: 12:04"), now_ms() + 8_000);
    save_job(&t, prompt_task("When is high water?", start), Timing::Once { at_ms }).await?;
    let alarm = async || Ok(t.session.api("alarms.get", json!(["schedules"])).await?["scheduledTime"].as_f64());
    assert_eq!(wait::until("the alarm", alarm).await?, at_ms as f64);
    if t.browser == Browser::Chrome {
        t.session.kill_worker().await?;
    }

    latch.reached().await?;
    assert!(now_ms() >= at_ms && t.model.requests()[0].text().contains("12:04"));
    let tab = t.session.api("tabs.get", json!([t.session.tabs().await?[0].id])).await?;
    assert_eq!((&tab["active"], &tab["url"]), (&json!(false), &json!(t.site.url("/tides"))));
    latch.open();
    let run = wait_for_result(&t, 0, 0).await?;
    assert_eq!((run.status, list_jobs(&t).await?[0].next_ms), (Some(EndStatus::Finished), None));
    wait_for_no_tabs(&t).await?;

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
    let (mut t, latch) = (Test::start(t.browser, &copy.launch()).await?, Latch::default());
    t.model.script([Reply::default().hold(&latch), say("Made up for.")]);
    save_job(&t, prompt_task("First", t.site.page("/first", "<p>One")), Timing::Once { at_ms: now_ms() + 3_000 })
        .await?;
    latch.reached().await?;
    let at_ms = now_ms() + 10_000;
    save_job(&t, prompt_task("Second", t.site.page("/second", "<p>Two")), Timing::Once { at_ms }).await?;
    t.session.quit().await?;
    wait::until("the job's time to pass", async || Ok((now_ms() > at_ms).then_some(()))).await?;
    assert_eq!(t.site.requests().len(), 1);

    t.session = Session::start(t.browser, &copy.launch()).await?;
    t.site.wait_for("/second").await?;
    assert_eq!(wait_for_result(&t, 1, 0).await?.status, Some(EndStatus::Finished));
    assert_eq!(wait_for_result(&t, 0, 0).await?.status, Some(EndStatus::Interrupted));
    assert_eq!(
        list_jobs(&t).await?.iter().map(|it| (it.job.runs.len(), it.next_ms)).collect::<Vec<_>>(),
        [(1, None); 2]
    );
    assert_eq!(t.model.requests().len(), 2);
    Ok(())
}

async fn a_page_that_is_down_fails_the_run_without_the_model(t: &mut Test) -> Result<()> {
    // The site is dropped at once, so nothing answers at its address.
    let down = Site::start()?.url("/");
    run_now(t, &save_job(t, prompt_task("Read it", down), WEEKLY).await?).await?;
    let end = events_of(t, &wait_for_result(t, 0, 0).await?).await?.pop().unwrap().body;
    assert!(matches!(&end, Body::End { problem: Some(it), .. } if it.code == "start_not_loaded"), "{end:?}");
    assert_eq!(t.model.requests().len(), 0);
    wait_for_no_tabs(t).await?;
    delete_jobs(t).await
}

in_both!(
    a_real_alarm_runs_a_job_in_the_background_and_notifies,
    after_a_restart_a_missed_job_runs_and_one_that_had_begun_does_not,
    a_page_that_is_down_fails_the_run_without_the_model,
);
