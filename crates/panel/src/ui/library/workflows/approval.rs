//! The switch for a workflow's standing approval, with every site and step that it would cover.

use crate::ui::state::Panel;
use crate::wording;
use crate::workflow::outline;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::Origin;
use protocol::port::ChangeWorkflow;
use protocol::workflow::{SavedWorkflow, WorkflowChange};
use words::t;

/// `changed` fires when `saved` should be read again.
pub fn switch(panel: Panel, saved: Memo<SavedWorkflow>, changed: Trigger) -> AnyView {
    let notes = move || {
        let workflow = saved.get().workflow;
        let start = url::Url::parse(&workflow.start).ok().map(|url| Origin(url.origin().ascii_serialization()));
        let steps = outline::approved_steps(&workflow).into_iter().map(|line| view! { <li dir="auto">{line}</li> });
        view! {
            <p class="hint">{t!("workflow-approve-hint", sites = wording::sites(&workflow.sites(start)))}</p>
            <ul class="hint workflow-steps">{steps.collect_view()}</ul>
        }
    };
    let toggle = move |event: web_sys::Event| {
        let (SavedWorkflow { id, workflow, .. }, input) =
            (saved.get(), event_target::<web_sys::HtmlInputElement>(&event));
        let is_on = input.checked();
        let change = if is_on { WorkflowChange::Approve(workflow) } else { WorkflowChange::Revoke };
        spawn_local(async move {
            if panel.request_or_report(ChangeWorkflow { id, change }).await.is_none() {
                input.set_checked(!is_on);
            }
            changed.notify();
        });
    };
    let id = saved.with_untracked(|saved| saved.id.clone());
    let (key, notes_key) = (format!("approve-{id}"), format!("approve-notes-{id}"));
    view! {
        <div class="field switch">
            <label for=key.clone()>{t!("workflow-approve")}</label>
            <input type="checkbox" role="switch" id=key aria-describedby=notes_key.clone()
                prop:checked=move || saved.with(|saved| saved.approved) on:change=toggle />
            <div class="notes" id=notes_key>{notes}</div>
        </div>
    }
    .into_any()
}
