//! The Library's tab for workflows: their list, and the preview of a table that one is about to run for.

mod actions;
pub mod approval;
mod editor;
mod entry;
mod preview;
mod run_form;

pub use actions::{command, replay_and_save_buttons};

use crate::ui::state::Panel;
use crate::ui::widgets::button;
use crate::ui::{dom, files};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{ListWorkflows, PutWorkflow};
use protocol::workflow::{ParameterValues, SavedWorkflow};
use std::collections::HashMap;
use words::t;

/// What the user has typed is kept here, by the workflow's id, so that no redraw or change of screen loses it.
#[derive(Clone, Copy, Default)]
pub struct WorkflowsState {
    /// `None` until the background has answered.
    saved: RwSignal<Option<Vec<SavedWorkflow>>>,
    changed: Trigger,
    typed: RwSignal<HashMap<String, ParameterValues>>,
    /// An editor's text, while it differs from the saved workflow.
    edits: RwSignal<HashMap<String, String>>,
    table: RwSignal<Option<preview::TableRun>>,
}

impl WorkflowsState {
    fn has_edits(self, id: &str) -> bool {
        self.edits.with(|edits| edits.contains_key(id))
    }
}

pub fn page(panel: Panel) -> AnyView {
    let state = panel.workflows;
    state.saved.set(None);
    Effect::new(move || {
        state.changed.track();
        spawn_local(async move {
            match panel.request(ListWorkflows {}).await {
                Ok(all) => state.saved.set(Some(all)),
                Err(error) => panel.problem.set(Some(error.text)),
            }
        });
    });
    on_cleanup(move || preview::discard(panel));
    let previewed = Memo::new(move |_| state.table.with(|table| table.as_ref()?.run.rows.clone()));
    (move || {
        let has_table = previewed.with(Option::is_some);
        untrack(|| if has_table { preview::page(panel) } else { list(panel) })
    })
    .into_any()
}

fn list(panel: Panel) -> AnyView {
    let state = panel.workflows;
    // Each entry follows its own workflow, so that it stays as the user left it while that changes.
    let entry = move |first: SavedWorkflow| {
        let saved = Memo::new(move |before: Option<&SavedWorkflow>| {
            let current = state.saved.with(|all| all.iter().flatten().find(|it| it.id == first.id).cloned());
            current.unwrap_or_else(|| before.unwrap_or(&first).clone())
        });
        untrack(|| entry::entry(panel, saved))
    };
    let import = move |event: web_sys::Event| {
        let Some(file) = files::chosen(&event).pop() else { return };
        spawn_local(async move {
            let Ok(file) = files::read(&file).await.map_err(|text| panel.problem.set(Some(text))) else { return };
            if let Some(saved) = panel.request_or_report(PutWorkflow { id: None, file }).await {
                panel.expanded_item.set(Some(saved.id));
                state.changed.notify();
            }
        });
    };
    view! {
        <Show when=move || state.saved.with(|all| all.as_ref().is_some_and(Vec::is_empty))>
            <p class="hint">{t!("workflows-none")}</p>
        </Show>
        <For each=move || state.saved.get().unwrap_or_default().into_iter().rev() key=|it| it.id.clone() children=entry />
        <input type="file" id="import-workflow" accept=".json" hidden on:change=import />
        {button("button", t!("workflow-import"), pick_file)}
    }
    .into_any()
}

fn pick_file() {
    _ = dom::find("#import-workflow").map(|input| input.click());
}
