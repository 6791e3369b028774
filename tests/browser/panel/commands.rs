//! Every slash command, judged by what the model was sent, what was stored and what was saved.

use super::*;
use protocol::model::Tier;

async fn answered(t: &Test, panel: &Panel, message: &str) -> Result<ModelRequest> {
    let answer = format!("Answer number {}.", t.model.requests().len());
    t.model.script([Reply::with({
        let answer = answer.clone();
        move |request| if request.tools().contains(&"click_ax") { done(&answer) } else { say(&answer) }
    })]);
    panel.write(message).await?;
    panel.wait_for_end(&answer).await?;
    t.model.requests().pop().context("the model was not asked")
}

async fn help_lists_all_and_a_slip_is_not_sent(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.write("/help").await?;
    panel.wait_for_text("/scratchpad [--append TEXT | --clear]").await?;
    let listed = panel.texts(".aside dt").await?.join("\n");
    let all = "help ask act dev plan progress allow-api dangerously-skip-permissions compact verbose reset screenshot \
               export profile vision";
    all.split(' ').for_each(|name| assert!(listed.contains(&format!("/{name}")), "{name}"));
    for (typed, advice) in [
        ("/exprot", "Did you mean /export?"),
        ("/export --trace", "Did you mean --traces?"),
        ("/scratchpad --append", "Write it as: /scratchpad"),
    ] {
        panel.fill("#message", typed).await?;
        panel.click(".composer .primary").await?;
        panel.wait_for_text(advice).await?;
        panel.wait_for_value("#message", typed).await?;
    }
    assert!(t.model.requests().is_empty());
    assert!(answered(t, &panel, "//help is a word here").await?.text().contains("/help is a word here"));
    Ok(())
}

async fn mode_commands_switch_and_send(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    let offers = |request: &ModelRequest| ["click_ax", "get_shadow_dom"].map(|tool| request.tools().contains(&tool));
    let act = answered(t, &panel, "/act Sign me up").await?;
    assert!(act.last().contains("Sign me up") && !act.text().contains("/act"));
    assert!(offers(&act)[0]);
    assert_eq!(offers(&answered(t, &panel, "/dev Why is it wide?").await?), [true, true]);
    assert_eq!(offers(&answered(t, &panel, "/ask What is it?").await?), [false, false]);
    panel.write("/act").await?;
    assert_eq!(panel.texts(".modes label:has(:checked)").await?, ["Act"]);
    let plan = answered(t, &panel, "/plan Join the club").await?;
    assert_eq!(offers(&plan), [false, false]);
    assert!(plan.last().contains("step-by-step plan for this: Join the club"));
    assert_eq!(t.model.requests().len(), 4);

    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    panel.write("/dev And now?").await?;
    panel.wait_for_end(&t!("dev-needs-tier")).await?;
    assert_eq!(t.model.requests().len(), 4);
    Ok(())
}

async fn notes_and_progress_are_shown_and_changed(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.write("/progress").await?;
    panel.wait_for_text("No items are being tracked").await?;
    panel.write("/scratchpad --append Prefer the dinghy").await?;
    let items = json!([{ "id": "Ada", "status": "processed" }, { "id": "Grace" }]);
    t.model.script([
        call("scratchpad_write", json!({ "text": "Fee is 95" })).call("progress_update", json!({ "items": items })),
        done("Half done."),
    ]);
    panel.write("/act Sign up two").await?;
    panel.wait_for_end("Half done.").await?;
    assert!(t.model.requests()[0].text().contains("Prefer the dinghy"));
    panel.write("/progress").await?;
    assert_eq!(panel.texts(".aside dt").await?, ["Ada Done", "Grace To do"]);
    panel.write("/scratchpad").await?;
    assert_eq!(panel.texts(".notes-text").await?, ["Prefer the dinghy\nFee is 95"]);
    panel.write("/scratchpad --clear").await?;
    panel.write("/scratchpad").await?;
    panel.wait_for_text("The scratchpad is empty.").await
}

async fn compact_shortens_and_reset_forgets(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    assert!(answered(t, &panel, "Which boats are there?").await?.text().contains("Catamaran"));
    tab.goto(&t.site.page("/tides", "<title>Tide tables</title><p>High at noon")).await?;
    panel.write("/compact").await?;
    panel.wait_for_text(&t!("compacted-on-request")).await?;
    let after = answered(t, &panel, "And now?").await?.text();
    assert!(after.contains("Which boats are there?") && !after.contains("Catamaran"), "{after}");

    panel.write("/allow-api").await?;
    panel.wait_for_text("Direct requests are allowed").await?;
    assert!(t.session.chat(tab.id).await?.overview.api_allowed);
    panel.write("/reset").await?;
    panel.wait_for_text("What can I do for you here?").await?;
    assert!(!panel.text().await?.contains("Direct requests"));
    assert!(!answered(t, &panel, "Anew").await?.text().contains("Which boats"));
    assert!(!t.session.chat(tab.id).await?.overview.api_allowed);
    Ok(())
}

async fn switches_change_what_runs_do(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.profile = "Ada Lovelace".into()).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let offers = |request: ModelRequest| ["read_profile", "screenshot"].map(|tool| request.tools().contains(&tool));
    for is_on in [true, false] {
        panel.write("/profile").await?;
        panel.write("/vision").await?;
        assert_eq!(offers(answered(t, &panel, "/act Look").await?), [is_on; 2]);
    }

    panel.write("/dangerously-skip-permissions").await?;
    panel.wait_for_text("Approvals are off everywhere").await?;
    t.model.script([set_field("textbox", "Name", "Ada"), call("click_ax", json!({ "ref": "Join" })), done("Joined.")]);
    panel.write("/act Join").await?;
    panel.wait_for_end("Joined.").await?;
    assert_eq!(t.site.posts()[0].field("name").unwrap(), "Ada");
    panel.write("/reset").await?;
    assert!(!stored(t).await?.ask_before_acting, "it lasts until Settings turns it on");
    panel.press("Turn on").await?;
    wait_until_stored(t, |settings| settings.ask_before_acting).await
}

async fn verbose_shows_json_and_export_saves_it(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script([call("find", json!({ "text": "boat" })), say("Three **boats**.")]);
    panel.write("Count the boats").await?;
    panel.wait_for_end("Three boats.").await?;
    let json = r#""text": "boat""#;
    assert!(!panel.text().await?.contains(json));
    panel.write("/verbose").await?;
    panel.wait_for_text(json).await?;
    panel.press("Show full JSON").await?;
    panel.wait_for("!document.querySelector('.verbose')").await?;

    panel.write("/export").await?;
    let saved = String::from_utf8(t.take_download("outrigger-count-the-boats.md").await?)?;
    assert!(saved.contains("## You\n\nCount the boats") && saved.contains("Three **boats**."), "{saved}");
    assert!(!saved.contains(json));
    panel.write("/export --traces").await?;
    let saved = String::from_utf8(t.take_download("outrigger-count-the-boats-traces.md").await?)?;
    assert!(saved.contains(json) && saved.contains("combobox \"Boat\""), "{saved}");
    Ok(())
}

async fn a_screenshot_is_of_the_tab_or_the_whole_page(t: &mut Test) -> Result<()> {
    t.configure(|settings| (settings.models[0].vision, settings.screenshot_fallback) = (Some(true), false)).await?;
    t.page(
        "<body style='margin: 0'><div style='height: 3000px'>Top</div><div style='height: 80px; background: #0f0'></div>
         <input autocomplete=cc-number aria-label=Card value=4111111111111111 style='font: bold 60px serif; color: #f0f'>",
    )
    .await?;
    let panel = t.panel().await?;
    panel.wait_for_text("What can I do for you here?").await?;
    panel.write("/screenshot").await?;
    panel.write("/screenshot --full-page").await?;
    let colours = "
        const images = [...document.querySelectorAll('.files img')];
        return Promise.all(images.map(async image => {
          await image.decode();
          const [width, height] = [image.naturalWidth, image.naturalHeight];
          const canvas = new window.OffscreenCanvas(width, height).getContext('2d');
          canvas.drawImage(image, 0, 0);
          const pixels = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer);
          return { foot: pixels.includes(0xff00ff00), secret: pixels.includes(0xffff00ff) };
        }));";
    panel.wait_for("document.querySelectorAll('.files img').length === 2").await?;
    let expected = json!([{ "foot": false, "secret": false }, { "foot": true, "secret": false }]);
    assert_eq!(panel.eval(colours).await?, expected);
    panel.press("Save Screenshot.png").await?;
    assert!(t.take_download("Screenshot.png").await?.starts_with(b"\x89PNG"));
    assert_eq!(answered(t, &panel, "What is on it?").await?.images().len(), 2);
    Ok(())
}

in_both!(verbose_shows_json_and_export_saves_it, a_screenshot_is_of_the_tab_or_the_whole_page);
alike_in_both!(
    help_lists_all_and_a_slip_is_not_sent,
    mode_commands_switch_and_send,
    notes_and_progress_are_shown_and_changed,
    compact_shortens_and_reset_forgets,
    switches_change_what_runs_do
);
