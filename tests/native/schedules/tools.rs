//! Jobs that the model proposes.

use super::*;
use host::Clock;
use protocol::port::JobListing;

async fn the_models_job_is_asked_for_and_frees_no_address_in_its_prompt(t: &mut Test) -> Result<()> {
    let bank = Site::start()?;
    let text = format!("Read {}", bank.page("/account", "<p>Balance 9,402"));
    t.configure(|settings| settings.ask_before_acting = false).await?;
    t.model.script([call("schedule_task", json!({ "prompt": text, "every_minutes": 600 })), done("Scheduled.")]);
    let run = t.act(&t.page("<p>The marina").await?, "Keep an eye on it").await?.succeeded()?;
    let [Card::Approval { steps, .. }] = run.cards()[..] else { panic!("{:?}", run.cards()) };
    let shown: Vec<_> = steps[0].values.iter().map(|(_, value)| value).collect();
    assert_eq!(shown, [&text, "Every 10 hours", &t.site.url("/")]);

    t.configure(|_| {}).await?;
    let fetch = || [call("fetch_url", json!({ "url": bank.url("/account") })), say("Over.")];
    t.model.script(fetch());
    run_now(t, &list_jobs(t).await?[0].job).await?;
    let (tab, seq) = wait_for_card(t).await?;
    t.session.chat(tab).await?.answer(seq, CardAnswer::Approval(Decision::Deny)).await?;
    wait_for_result(t, 0, 0).await?;
    assert!(t.model.requests()[2].text().contains("The marina") && bank.requests().is_empty());

    // An address in a prompt that the user wrote needs no approval.
    t.model.script(fetch());
    run_now(t, &save_job(t, prompt_task(&text, t.site.url("/")), WEEKLY).await?).await?;
    wait_for_result(t, 1, 0).await?;
    assert!(t.model.requests()[5].last().contains("9,402"));
    Ok(())
}

async fn a_conversation_goes_on_in_its_tab_or_else_in_a_new_one(t: &mut Test) -> Result<()> {
    let tab = t.page("<p id=state>The export is being made").await?;
    t.model.script([call("schedule_resume", json!({ "prompt": "Look at the export", "in_minutes": 30 }))]);
    let run = t.act(&tab, "Wait for my export").await?.succeeded()?;
    assert!(run.answer.starts_with("This conversation will go on at"));
    let JobListing { job, next_ms, .. } = list_jobs(t).await?.remove(0);
    assert!((29..=30).contains(&((next_ms.unwrap() - t.session.extension.clock.now_ms()) / 60_000)));

    tab.eval("document.querySelector('#state').textContent = 'The export is ready'").await?;
    t.model.script([say("It is ready."), say("Still there.")]);
    run_now(t, &job).await?;
    assert_eq!(wait_for_result(t, 0, 0).await?.conversation.as_ref(), job.continues());
    let sent = t.model.requests()[1].text();
    assert!(["Wait for my export", "is ready", "Look at the export"].iter().all(|part| sent.contains(part)), "{sent}");
    assert_eq!((t.site.requests().len(), t.session.tabs().await?.len()), (1, 1));

    tab.close().await?;
    run_now(t, &job).await?;
    assert_eq!((wait_for_result(t, 0, 1).await?.status, t.site.requests().len()), (Some(EndStatus::Finished), 2));
    assert!(t.model.requests()[2].text().contains("It is ready."));
    Ok(())
}

natively!(
    the_models_job_is_asked_for_and_frees_no_address_in_its_prompt,
    a_conversation_goes_on_in_its_tab_or_else_in_a_new_one,
);
