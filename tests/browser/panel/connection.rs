//! The panel keeps no state of its own: it follows tabs, is closed and reopened, and outlives the worker.

use super::*;

async fn each_tab_has_its_own_conversation_and_draft(t: &mut Test) -> Result<()> {
    let (first, panel) = open_page_and_panel(t).await?;
    let latch = Latch::default();
    t.model.script([say("About the first ").hold(&latch).say("tab."), say("About the second tab.")]);
    panel.write("Tell me").await?;
    panel.wait_for_text("About the first").await?;
    panel.fill("#message", "First draft").await?;

    t.open(&t.site.page("/tides", "<title>Tide tables</title><p>High at noon")).await?;
    panel.wait_for_text("Tide tables").await?;
    panel.wait_for_text("What can I do for you here?").await?;
    panel.wait_for_value("#message", "").await?;
    panel.write("And this?").await?;
    panel.wait_for_end("About the second tab.").await?;
    assert!(t.model.requests()[1].text().contains("High at noon"));

    first.activate().await?;
    panel.wait_for_text("About the first").await?;
    panel.wait_for_value("#message", "First draft").await?;
    panel.close().await?;
    let panel = t.panel().await?;
    panel.wait_for_text("About the first").await?;
    panel.wait_for_value("#message", "First draft").await?;
    latch.open();
    panel.wait_for_end("About the first tab.").await?;
    assert_eq!(panel.texts(".reply").await?, ["About the first tab."]);
    Ok(())
}

async fn as_a_page_the_panel_stays_with_the_tab_it_was_given(t: &mut Test) -> Result<()> {
    let tab = t.page(SIGN_UP).await?;
    t.model.script([say("A sign-up form.")]);
    t.ask(&tab, "What is this?").await?;
    let page = t.open(&t.session.extension_url(&format!("pkg/panel.html?tab={}", tab.id))).await?;
    page.wait_for("document.body.innerText.includes('A sign-up form.')").await?;
    assert_eq!(page.eval("return document.querySelector('h1').innerText").await?, "Join the sailing club");

    let id = tab.id;
    tab.close().await?;
    let page = t.open(&t.session.extension_url(&format!("pkg/panel.html?tab={id}"))).await?;
    page.wait_for("document.body.innerText.includes('tab cannot be found')").await.map(drop)
}

async fn earlier_events_are_paged_in_without_moving_the_view(t: &mut Test) -> Result<()> {
    let tab = t.page(SIGN_UP).await?;
    let note = |reply: Reply, n: u32| reply.call("scratchpad_write", json!({ "text": n.to_string(), "replace": true }));
    let batch = |first: u32| (first..first + 10).fold(Reply::default(), note);
    t.model.script((0..8).map(|n| batch(n * 10)).chain([done("Eighty notes.")]));
    t.act(&tab, "The very first message").await?.succeeded()?;
    let panel = t.panel().await?;
    panel.wait_for_text("Eighty notes.").await?;
    assert!(!panel.text().await?.contains("The very first message"));

    let place = "window.anchor.getBoundingClientRect().top";
    panel
        .eval("window.anchor = document.querySelector('.step'); document.querySelector('.thread').scrollTop = 0")
        .await?;
    let before = panel.eval(&format!("return {place}")).await?;
    panel.press(&t!("show-earlier")).await?;
    panel.wait_for_text("The very first message").await?;
    panel.wait_for(&format!("Math.abs({place} - {before}) < 12")).await?;
    assert_eq!(panel.texts(".step:has(.ok)").await?.len(), 80);
    assert!(!panel.offers(&t!("show-earlier")).await?);
    Ok(())
}

async fn the_panel_reconnects_when_the_worker_is_killed(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let gates: [Latch; 2] = Default::default();
    t.model.script([say("Before."), say("Half an ans").hold(&gates[0]), say("After the restart.")]);
    panel.write("One").await?;
    panel.wait_for_end("Before.").await?;
    panel.write("Two").await?;
    panel.wait_for_text("Half an ans").await?;
    panel.fill("#message", "A draft").await?;
    t.session.kill_worker().await?;
    panel.wait_for_end("After the restart.").await?;
    assert_eq!(panel.texts(".reply").await?, ["Before.", "After the restart."]);
    panel.wait_for_value("#message", "A draft").await?;

    t.model.script([say("").hold(&gates[1])]);
    panel.press("Settings").await?;
    panel.press("Test connection").await?;
    gates[1].reached().await?;
    t.session.kill_worker().await?;
    panel.wait_for_text("Outrigger restarted before it could confirm that.").await
}

async fn a_run_shows_in_the_tabs_it_opens_and_its_end_with_its_tab_is_told(t: &mut Test) -> Result<()> {
    t.open(&t.site.page("/other", "<title>Other</title>")).await?;
    let (tab, panel) = open_page_and_panel(t).await?;
    let (tides, latch) = (t.site.page("/tides", "<title>Tide tables</title>"), Latch::default());
    t.model.script([call("new_tab", json!({ "url": tides })), say("Reading the tides ").hold(&latch)]);
    panel.act_on(&format!("Open {tides}")).await?;
    latch.reached().await?;
    let opened = t.session.api("tabs.query", json!([{ "title": "Tide tables" }])).await?;
    t.session.api("tabs.update", json!([opened[0]["id"], { "active": true }])).await?;
    panel.wait_for("document.querySelector('h1').innerText == 'Tide tables'").await?;
    panel.wait_for_text("Reading the tides").await?;
    tab.close().await?;
    panel.wait_for_text("stopped because its tab was closed").await
}

in_both!(
    a_run_shows_in_the_tabs_it_opens_and_its_end_with_its_tab_is_told,
    each_tab_has_its_own_conversation_and_draft,
    as_a_page_the_panel_stays_with_the_tab_it_was_given,
    earlier_events_are_paged_in_without_moving_the_view,
);
in_chrome!(fresh: the_panel_reconnects_when_the_worker_is_killed);
