//! The panel's keyboard shortcuts.

use super::composer;
use crate::ui::dom;
use crate::ui::state::{Panel, Screen};
use leptos::prelude::*;
use protocol::journal::Mode;
use protocol::port::Stop;
use web_sys::KeyboardEvent;
use words::t;

const MODES: [(&str, Mode); 3] = [("A", Mode::Ask), ("X", Mode::Act), ("D", Mode::Dev)];

pub fn listen(panel: Panel) {
    dom::on_window(leptos::ev::keydown, move |event| {
        // These screens may hold unsaved edits, which a stray shortcut would lose.
        let is_editing = matches!(panel.screen.get(), Screen::Settings | Screen::Library(_));
        if !event.default_prevented() && !is_editing && handle_shortcut(panel, &event) {
            event.prevent_default();
        }
    });
}

/// Returns whether the key was a shortcut.
fn handle_shortcut(panel: Panel, event: &KeyboardEvent) -> bool {
    if dom::pressed(event, "Escape") {
        match panel.screen.get() {
            Screen::Chat if panel.conversation.is_active() => {
                panel.send_for_conversation(|conversation| Stop { conversation })
            }
            Screen::Chat => panel.command_output.set(None),
            Screen::History | Screen::Library(_) | Screen::Settings => panel.screen.set(Screen::Chat),
        }
        return true;
    }
    if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || event.is_composing() {
        return false;
    }
    // On a non-Latin keyboard layout, the letter is taken from the key's physical position.
    let letter = if event.key().is_ascii() { event.key().to_uppercase() } else { event.code().replace("Key", "") };
    match MODES.into_iter().find(|(key, _)| event.shift_key() && letter == *key) {
        Some(_) if panel.conversation.is_active() => panel.problem.set(Some(t!("mode-during-run"))),
        Some((_, mode)) => panel.drafts.edit(panel.tab_id(), |draft| draft.mode = Some(mode)),
        None if event.key() == "/" => {}
        None => return false,
    }
    panel.screen.set(Screen::Chat);
    composer::focus();
    true
}

/// Each shortcut, and what it does.
pub fn listed() -> [(String, String); 4] {
    let shift = t!("keycap-shift");
    let (control, alt) = if dom::is_mac() { ("Cmd", "Option") } else { ("Ctrl", "Alt") };
    [
        (format!("{control}+/"), t!("key-focus")),
        (format!("{control}+{shift}+{}", MODES.map(|(key, _)| key).join(", ")), t!("key-modes")),
        (t!("keycap-escape"), t!("key-escape")),
        (format!("{alt}+{shift}+O"), t!("key-open")),
    ]
}
