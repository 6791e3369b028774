//! Shortcuts, completion, and work done without a pointer.

use super::*;

const FOCUSED: &str =
    "(document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent).trim()";

/// Presses `key` until the focus is on the element with this name.
async fn move_to(panel: &Panel, key: &str, name: &str) -> Result<()> {
    let mut passed = Vec::new();
    for _ in 0..25 {
        let focused = panel.eval(&format!("return {FOCUSED}")).await?;
        if focused.as_str().is_some_and(|focused| focused.starts_with(name)) {
            return Ok(());
        }
        passed.push(focused);
        panel.press_chord(key).await?;
    }
    anyhow::bail!("the keyboard does not reach {name:?}, only {passed:?}")
}

async fn shortcuts_choose_the_mode_and_find_the_box(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    for (letter, mode) in [("X", "Act"), ("D", "Dev"), ("A", "Ask")] {
        panel.press_chord(&format!("Control+Shift+{letter}")).await?;
        panel
            .wait_for(&format!("document.querySelector('.modes label:has(:checked)').innerText.trim() === '{mode}'"))
            .await?;
    }
    panel.press("History").await?;
    panel.wait_for("document.activeElement.id === 'history-search'").await?;
    panel.press_chord("Control+/").await?;
    panel.wait_for("document.activeElement.id === 'message'").await?;
    panel.type_keys("One").await?;
    panel.press_chord("Shift+Enter").await?;
    panel.type_keys("two").await?;
    panel.wait_for_value("#message", "One\ntwo").await?;

    // No driver can press a shortcut of the browser's own.
    let commands = t.session.api("commands.getAll", json!([])).await?;
    assert_eq!(
        commands.as_array().map(|all| all.iter().any(|it| it["shortcut"] == "Alt+Shift+O")),
        Some(true),
        "{commands}"
    );
    Ok(())
}

async fn commands_and_flags_are_completed(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.type_keys("/scr").await?;
    panel.wait_for("document.querySelectorAll('[role=option]').length === 2").await?;
    panel.compose("#message").await?;
    panel.wait_for_value("#message", "/scr").await?;
    assert_eq!(panel.texts("[role=option]").await?.len(), 2, "an input method's Escape closed the list");
    panel.press_chord("ArrowDown").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_value("#message", "/screenshot ").await?;
    panel.type_keys("--\t").await?;
    panel.wait_for_value("#message", "/screenshot --full-page").await?;

    let latch = Latch::default();
    t.model.script([say("Thinking ").hold(&latch)]);
    panel.write("Tell me").await?;
    latch.reached().await?;
    panel.type_keys("/").await?;
    panel.wait_for_text("/progress").await?;
    panel.type_keys("\x1b").await?;
    panel.wait_for("!document.querySelector('.completions')").await?;
    panel.type_keys("help\n").await?;
    panel.wait_for_text("Go to the message box").await?;
    assert!(panel.offers(&t!("stop")).await?, "closing the list stopped the run");
    panel.type_keys("\x1b").await?;
    panel.wait_for_end("Stopped").await
}

async fn a_whole_task_is_done_by_keyboard(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script([
        call("clarify", json!({ "question": "Which boat?", "options": ["Dinghy", "Catamaran"] })),
        set_field("combobox", "Boat", "Catamaran"),
        call("click_ax", json!({ "ref": "Join" })),
        done("You are in."),
    ]);
    panel.press_chord("Control+Shift+X").await?;
    panel.type_keys("Sign me up\n").await?;
    for (shown, choice) in [("Which boat?", "Catamaran"), ("Let Outrigger act", "Allow for this task")] {
        panel.wait_for_text(shown).await?;
        move_to(&panel, "Shift+Tab", choice).await?;
        panel.type_keys("\n").await?;
    }
    panel.wait_for_end("You are in.").await?;
    assert!(t.model.requests()[1].last().contains("Catamaran"));
    assert_eq!(t.site.posts()[0].field("boat").unwrap(), "Catamaran");
    panel.wait_for("document.activeElement.id === 'message'").await?;

    panel.type_keys("/reset\n").await?;
    panel.wait_for_text("What can I do for you here?").await?;
    move_to(&panel, "Shift+Tab", "History").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_text("Sign me up").await?;
    move_to(&panel, "Tab", "Sign me up").await?;
    panel.type_keys("\n").await?;
    panel.wait_for_text("You are in.").await
}

in_both!(shortcuts_choose_the_mode_and_find_the_box, a_whole_task_is_done_by_keyboard);
alike_in_both!(commands_and_flags_are_completed);
