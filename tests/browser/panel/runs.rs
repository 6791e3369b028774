//! Stopping, pausing, steering and continuing a run, and what the panel tells of it meanwhile.

use super::*;
use protocol::model::{Prices, Tier};
use protocol::port::GetSettings;

fn note(text: impl ToString) -> Reply {
    call("scratchpad_write", json!({ "text": text.to_string() }))
}

async fn stop_and_escape_end_the_request_and_continue_goes_on(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let gates: [Latch; 2] = Default::default();
    t.model.script([say("First try").hold(&gates[0]), say("Second try").hold(&gates[1]), say("Finished now.")]);
    panel.write("Explain").await?;
    panel.wait_for_text("First try").await?;
    panel.press(&t!("stop")).await?;
    gates[0].abandoned().await?;
    panel.wait_for_end("Stopped").await?;

    panel.press("Continue").await?;
    panel.wait_for_text("Second try").await?;
    panel.type_keys("\x1b").await?;
    gates[1].abandoned().await?;
    panel.press("Continue").await?;
    panel.wait_for_end("Finished now.").await?;
    assert!(!panel.offers("Continue").await?);
    Ok(())
}

async fn an_error_offers_retry_and_the_step_limit_offers_continue(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.step_limit = 5).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script(
        [Reply::error(401, "Incorrect API key")].into_iter().chain((0..5).map(note)).chain([done("All done.")]),
    );
    panel.act_on("Take notes").await?;
    panel.wait_for_end("Something went wrong").await?;
    assert!(panel.texts(".callout.error").await?[0].contains("key"));
    panel.press("Retry").await?;
    panel.wait_for_end("Step limit reached").await?;
    assert_eq!(panel.texts(".step summary").await?, ["Take notes"; 5]);
    panel.press("Continue").await?;
    panel.wait_for_end("All done.").await
}

async fn the_user_takes_over_resumes_and_steers(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let gates: [Latch; 2] = Default::default();
    t.model.script([note(1).hold(&gates[0]), note(2).hold(&gates[1]), done("As you wish.")]);
    panel.act_on("Work on it").await?;
    gates[0].reached().await?;
    panel.press(&t!("pause")).await?;
    panel.wait_for_text("Paused: the page is yours").await?;
    gates[0].open();
    tab.eval("document.querySelector('h1').textContent = 'Changed by hand'").await?;
    panel.press("Resume").await?;
    assert!(t.model.request(1).await?.last().contains("Changed by hand"));

    panel.write("Prefer the catamaran").await?;
    gates[1].open();
    panel.wait_for_end("As you wish.").await?;
    assert!(t.model.requests()[2].last().contains("Prefer the catamaran"));
    Ok(())
}

async fn progress_and_spending_show_live_and_the_cap_pauses(t: &mut Test) -> Result<()> {
    t.configure(|settings| {
        settings.models[0].prices = Some(Prices { input: 100.0, output: 500.0, ..Prices::default() });
        settings.spending_cap_usd = Some(0.2);
    })
    .await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let items =
        json!([{ "id": "a", "status": "processed" }, { "id": "b", "status": "failed" }, { "id": "c" }, { "id": "d" }]);
    t.model
        .script([call("progress_update", json!({ "items": items })).usage(2_000, 100), done("Paid up.").usage(500, 0)]);
    panel.act_on("Go through the list").await?;
    panel.wait_for_text("Spending cap reached").await?;
    assert_eq!(panel.texts(".progress").await?, ["1 of 4 done · 1 failed"]);
    assert_eq!(panel.eval("return document.querySelector('progress').position").await?, 0.5);
    assert_eq!(panel.texts(".meter summary").await?, ["13% context · 2.1k tokens · $0.25"]);
    assert_eq!(t.model.requests().len(), 1);
    panel.press("Continue").await?;
    panel.wait_for_end("Paid up.").await?;
    panel.click(".meter summary").await?;
    panel.wait_for_text("Input tokens").await?;
    assert_eq!(panel.texts(".meter dd").await?[1..], ["2.5k", "0 (0%)", "100", "$0.30"]);
    Ok(())
}

async fn a_notice_switches_the_tier_and_a_step_shows_its_screenshot(t: &mut Test) -> Result<()> {
    t.configure(|settings| (settings.models[0].tier, settings.models[0].vision) = (Some(Tier::Compact), Some(true)))
        .await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let screenshot = || call("screenshot", json!({}));
    t.model.script([screenshot(), done("I could not look."), screenshot(), done("Now I see.")]);
    panel.act_on("Look at it").await?;
    panel.wait_for_end("I could not look.").await?;
    panel.press("Switch to the Mid tier").await?;
    panel.wait_for_text("Switched to Mid").await?;
    assert_eq!(t.session.port().await?.request(GetSettings {}).await?.models[0].tier, Some(Tier::Mid));

    panel.write("Try again").await?;
    panel.wait_for_end("Now I see.").await?;
    panel.click(".step:has(.ok) summary").await?;
    panel.wait_for("document.querySelector('.step img')?.naturalWidth > 100").await.map(drop)
}

async fn the_planners_reviews_show_but_not_its_replies(t: &mut Test) -> Result<()> {
    let planner = MockModel::start()?;
    t.configure(|settings| {
        settings.models.push(planner.settings());
        settings.planner = Some(planner.settings().id);
    })
    .await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let first = json!({ "observation": "An empty form", "obstacles": "No email given", "next_steps": ["Read it"], "done": false });
    planner.script([say(&first.to_string()), say(r#"{"observation": "It was read", "done": true}"#)]);
    t.model.script([say("It is a form.")]);
    panel.act_on("Read the form").await?;
    panel.wait_for_end("The planner confirms the result").await?;
    assert_eq!(panel.texts(".review dd").await?, ["An empty form", "No email given", "Read it", "It was read"]);
    assert_eq!(panel.texts(".reply").await?, ["It is a form."]);
    planner.verify()
}

in_both!(stop_and_escape_end_the_request_and_continue_goes_on, the_user_takes_over_resumes_and_steers);
alike_in_both!(
    an_error_offers_retry_and_the_step_limit_offers_continue,
    progress_and_spending_show_live_and_the_cap_pauses,
    a_notice_switches_the_tier_and_a_step_shows_its_screenshot,
    the_planners_reviews_show_but_not_its_replies
);
