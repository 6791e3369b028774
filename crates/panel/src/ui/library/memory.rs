//! The Library's tab for memory: notes that the model is given in every conversation.

use crate::ui::dom;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, await_request, button, icon_button};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{ForgetMemory, ListMemory, Request, SaveMemory};
use protocol::skills::MemoryNote;
use words::t;

#[derive(Clone, Copy)]
struct Notes {
    panel: Panel,
    all: RwSignal<Vec<MemoryNote>>,
    /// The note that the box rewrites. With none, it adds one.
    editing: RwSignal<Option<u32>>,
}

const BOX: &str = "#memory-text";

fn text_box() -> Option<web_sys::HtmlInputElement> {
    dom::find(BOX).map(wasm_bindgen::JsCast::unchecked_into)
}

impl Notes {
    fn change(self, request: impl Request + 'static, then: impl FnOnce() + 'static) {
        spawn_local(async move {
            if self.panel.request_or_report(request).await.is_some() {
                then();
                self.panel.request_or_report(ListMemory {}).await.map(|all| self.all.try_set(all));
            }
        });
    }

    fn edit(self, note: Option<&MemoryNote>) {
        self.editing.try_set(note.map(|note| note.id));
        text_box().inspect(|input| input.set_value(note.map_or("", |note| &note.text)));
        dom::focus(BOX);
    }

    fn save(self) {
        let text = text_box().map(|input| input.value()).unwrap_or_default();
        self.change(SaveMemory { id: self.editing.get_untracked(), text }, move || self.edit(None));
    }

    fn forget(self, id: u32) {
        self.change(ForgetMemory { id }, move || match self.editing.try_get_untracked().flatten() == Some(id) {
            true => self.edit(None),
            false => dom::focus(BOX),
        });
    }

    fn row(self, note: MemoryNote) -> AnyView {
        let (id, number, text) = (note.id, note.id.to_string(), note.text.clone());
        view! {
            <div class="saved-item memory-note">
                <span class="hint">{number.clone()}</span>
                <p dir="auto">{text}</p>
                {icon_button("", Icon::Pencil, t!("memory-edit", id = number.clone()), move || self.edit(Some(&note)))}
                {icon_button("", Icon::Trash, t!("memory-forget", id = number), move || self.forget(id))}
            </div>
        }
        .into_any()
    }
}

pub fn page(panel: Panel) -> AnyView {
    await_request(panel, ListMemory {}, move |all| {
        let notes = Notes { panel, all: RwSignal::new(all), editing: RwSignal::new(None) };
        let label = move || match notes.editing.get() {
            Some(id) => t!("memory-edit", id = id.to_string()),
            None => t!("memory-new"),
        };
        let cancel =
            move || notes.editing.get().map(|_| button("button", t!("memory-cancel"), move || notes.edit(None)));
        let rows = move || match notes.all.get() {
            none if none.is_empty() => view! { <p class="hint">{t!("memory-empty")}</p> }.into_any(),
            all => all.into_iter().map(|note| notes.row(note)).collect_view().into_any(),
        };
        view! {
            <p class="hint">{t!("memory-about")}</p>
            <div class="field">
                <label for="memory-text">{label}</label>
                <input type="text" id="memory-text" dir="auto" autocomplete="off" on:keydown=dom::on_enter(move || notes.save()) />
            </div>
            <div class="actions">{button("button primary", t!("memory-save"), move || notes.save())}{cancel}</div>
            {rows}
        }
        .into_any()
    })
}
