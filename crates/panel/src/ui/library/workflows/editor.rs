//! Editing a workflow's file.

use super::entry::Entry;
use crate::ui::dom;
use crate::ui::widgets::{Icon, button, callout, disclosure};
use base64::prelude::*;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{FileContents, PutWorkflow};
use protocol::workflow::Workflow;
use words::t;

pub(super) fn editor(entry: Entry) -> AnyView {
    let edits = entry.panel.workflows.edits;
    let edit = move |event| {
        let (id, text) = (entry.id(), event_target_value(&event));
        let is_saved = text == entry.workflow.with(Workflow::to_json);
        edits.update(|edits| _ = if is_saved { edits.remove(&id) } else { edits.insert(id, text) });
    };
    let text = move || {
        edits.with(|edits| edits.get(&entry.id()).cloned()).unwrap_or_else(|| entry.workflow.with(Workflow::to_json))
    };
    disclosure("line", view! { <span class="label">{t!("workflow-edit")}</span> }.into_any(), move || {
        let element = NodeRef::<Textarea>::new();
        dom::bind_value(move || element.get(), text);
        view! {
            <div class="field">
                <textarea class="source" node_ref=element rows="14" spellcheck="false" aria-label=t!("workflow-edit") on:input=edit></textarea>
            </div>
            {button("button", t!("workflow-edit-save"), move || save(entry))}
        }
        .into_any()
    })
}

/// Says why the workflow cannot run, and offers both ways on.
pub(super) fn unsaved_warning(entry: Entry) -> AnyView {
    let leave = move || dom::focus(&format!("#workflow-{}", entry.id()));
    let discard = move || {
        leave();
        entry.panel.problem.set(None);
        entry.panel.workflows.edits.update(|edits| _ = edits.remove(&entry.id()));
    };
    let content = view! {
        <p>{t!("workflow-unsaved")}</p>
        <div class="actions">
            {button("button", t!("workflow-edit-save"), move || { leave(); save(entry) })}
            {button("button", t!("workflow-edit-discard"), discard)}
        </div>
    };
    callout("warning", Icon::Pencil, content)
}

fn save(entry: Entry) {
    let (id, state) = (entry.id(), entry.panel.workflows);
    let Some(text) = state.edits.with(|edits| edits.get(&id).cloned()) else { return };
    let file = FileContents { media_type: "application/json".into(), base64: BASE64_STANDARD.encode(&text) };
    spawn_local(async move {
        let Some(saved) = entry.panel.request_or_report(PutWorkflow { id: Some(id.clone()), file }).await else {
            return;
        };
        state.saved.update(|all| _ = all.iter_mut().flatten().find(|it| it.id == id).map(|it| *it = saved));
        // The user may have typed on meanwhile.
        state.edits.update(|edits| edits.retain(|edited, latest| *edited != id || *latest != text));
    });
}
