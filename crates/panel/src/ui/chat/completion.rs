//! The list that completes a command or its flag.

use super::composer;
use crate::commands::{self, Completion};
use crate::ui::dom;
use crate::ui::state::Panel;
use leptos::prelude::*;
use web_sys::KeyboardEvent;
use words::t;

#[derive(Clone, Copy)]
pub struct Completions {
    panel: Panel,
    typed: Memo<String>,
    offered: Memo<Vec<Completion>>,
    /// The text for which the user closed the list. Typing anything else opens it again.
    closed: RwSignal<Option<String>>,
    /// The entry chosen with the arrow keys, and the text for which it was chosen.
    selected: RwSignal<Option<(String, usize)>>,
}

impl Completions {
    pub fn new(panel: Panel, typed: Memo<String>) -> Self {
        let closed = RwSignal::new(None);
        let offered = Memo::new(move |_| match typed.get() {
            typed if closed.get().as_ref() == Some(&typed) => Vec::new(),
            typed => commands::complete(&typed),
        });
        Effect::watch(
            move || typed.track(),
            move |(), _, _| closed.update(|closed| _ = closed.take_if(|it| *it != typed.get_untracked())),
            false,
        );
        Self { panel, typed, offered, closed, selected: RwSignal::default() }
    }

    fn chosen(self) -> Option<usize> {
        self.selected.get().filter(|(typed, _)| *typed == self.typed.get()).map(|(_, index)| index)
    }

    pub fn highlighted_id(self) -> Option<String> {
        (!self.offered.with(Vec::is_empty)).then(|| id(self.chosen().unwrap_or(0)))
    }

    /// Returns whether the list consumed the key.
    pub fn handle_key(self, event: &KeyboardEvent) -> bool {
        let (offered, typed, at) = (self.offered.get(), self.typed.get(), self.chosen().unwrap_or(0));
        let Some(highlighted) = offered.get(at).filter(|_| !event.shift_key()) else { return false };
        let pressed = |key| dom::pressed(event, key);
        let adds = highlighted.text.trim_end() != typed.trim_end();
        // If the text is already a complete command, Enter runs it rather than completing it.
        let is_wanted = self.chosen().is_some() || commands::parse(&typed).is_err();
        if pressed("ArrowDown") || pressed("ArrowUp") {
            let next = (at + if pressed("ArrowDown") { 1 } else { offered.len() - 1 }) % offered.len();
            self.selected.set(Some((typed, next)));
            _ = dom::find(&format!("#{}", id(next))).map(|option| option.scroll_into_view_with_bool(false));
        } else if (pressed("Tab") && highlighted.text != typed) || (pressed("Enter") && adds && is_wanted) {
            self.pick(highlighted.text.clone());
        } else if pressed("Escape") {
            self.closed.set(Some(typed));
        } else {
            if pressed("Enter") || pressed("Tab") {
                self.closed.set(Some(typed));
            }
            return false;
        }
        event.prevent_default();
        true
    }

    fn pick(self, text: String) {
        self.panel.drafts.edit(self.panel.tab_id(), |draft| draft.text = text);
        composer::focus();
    }

    pub fn list(self) -> AnyView {
        let option = move |(index, Completion { label, about, text })| {
            let is_highlighted = move || (self.chosen().unwrap_or(0) == index).to_string();
            view! {
                <li role="option" id=id(index) aria-selected=is_highlighted on:click=move |_| self.pick(text.clone())>
                    <code>{label}</code><span class="hint">{about}</span>
                </li>
            }
        };
        view! {
            <Show when=move || !self.offered.with(Vec::is_empty)>
                <ul class="completions" role="listbox" tabindex="0" aria-label=t!("completions")>
                    {move || self.offered.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            </Show>
        }
        .into_any()
    }
}

fn id(index: usize) -> String {
    format!("completion-{index}")
}
