//! A workflow's values, and the buttons that run it.

use super::entry::Entry;
use super::{actions, editor, preview};
use crate::ui::widgets::{button, disclosure};
use crate::ui::{dom, files};
use crate::workflow::parameters;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::workflow::{Parameter, ParameterValues, WorkflowChange, WorkflowSource};
use words::t;

fn typed(entry: Entry) -> ParameterValues {
    entry.panel.workflows.typed.with(|typed| typed.get(&entry.id()).cloned()).unwrap_or_default()
}

pub(super) fn run_form(entry: Entry) -> AnyView {
    let (panel, id) = (entry.panel, entry.id());
    let all = Memo::new(move |_| entry.workflow.with(|it| it.parameters.clone()));
    let given = move || all.with(|all| parameters::changed(all, &typed(entry)));
    let missing = Memo::new(move |_| {
        let all = all.get();
        let labels = parameters::missing(&all, &given()).into_iter().map(|it| parameters::label(it, &all));
        labels.collect::<Vec<_>>().join(&t!("between-items"))
    });
    let fields = move || {
        let all = all.get();
        untrack(|| all.iter().map(|it| field(entry, it, parameters::label(it, &all))).collect_view())
    };
    let once = move |event| {
        if !dom::is_first_click(&event) {
            return;
        }
        let (id, values) = (entry.id(), given());
        spawn_local(async move {
            if actions::run_once(panel, WorkflowSource::Saved(id.clone()), values).await.is_some() {
                panel.workflows.typed.update(|typed| _ = typed.remove(&id));
            }
        });
    };
    let for_rows = move |event: web_sys::Event| {
        if let Some(file) = files::chosen(&event).pop() {
            let (saved, values) = (entry.saved.get(), given());
            spawn_local(async move { _ = preview::open_file(panel, saved, values, file).await });
        }
    };
    let pick = move |_| _ = dom::find(&format!("#rows-{}", entry.id())).map(|input| input.click());
    let is_complete = move || missing.with(String::is_empty);
    view! {
        {fields}
        <Show when=move || entry.has_edits()>{editor::unsaved_warning(entry)}</Show>
        <input type="file" id=format!("rows-{id}") class="rows" accept=".csv,.tsv,.txt,.xlsx,.xls,.ods" hidden on:change=for_rows />
        <div class="actions">
            <button type="button" class="button primary run-once" disabled=move || entry.has_edits() || !is_complete() on:click=once>
                {t!("workflow-run")}
            </button>
            <Show when=move || all.with(|all| !all.is_empty())>
                <button type="button" class="button" disabled=move || entry.has_edits() on:click=pick>{t!("workflow-run-rows")}</button>
            </Show>
        </div>
        <p class="hint" role="status" hidden=is_complete>{move || t!("workflow-values-needed", names = missing.get())}</p>
    }
    .into_any()
}

fn field(entry: Entry, parameter: &Parameter, label: String) -> AnyView {
    let (name, key) = (parameter.name.clone(), format!("value-{}-{}", entry.id(), parameter.name));
    let set = move |event| {
        let value = event_target_value(&event);
        entry
            .panel
            .workflows
            .typed
            .update(|typed| _ = typed.entry(entry.id()).or_default().insert(name.clone(), value));
    };
    let hint = parameters::hint(parameter).map(|hint| view! { <p class="hint" dir="auto">{hint}</p> });
    view! {
        <div class="field">
            <label for=key.clone() dir="auto">{label}</label>
            <input type="text" id=key.clone() name=parameter.name.clone() dir="auto" autocomplete="off"
                aria-required=parameter.is_required().to_string() aria-describedby=format!("notes-{key}")
                value=parameters::shown(parameter, &typed(entry)) on:input=set />
            <div class="notes" id=format!("notes-{key}")>{hint}</div>
            {parameter.is_required().then(|| model_offer(entry, parameter, format!("prompt-{key}")))}
        </div>
    }
    .into_any()
}

/// Offers to replace the parameter by a step in which the model writes its value.
fn model_offer(entry: Entry, parameter: &Parameter, key: String) -> AnyView {
    let (name, prompt) =
        (StoredValue::new(parameter.name.clone()), RwSignal::new(parameters::suggested_prompt(parameter)));
    let accept = move || match prompt.get() {
        prompt if prompt.trim().is_empty() => entry.panel.problem.set(Some(t!("parameter-prompt-empty"))),
        prompt => entry.change(WorkflowChange::UseModel { parameter: name.get_value(), prompt }),
    };
    disclosure("line", view! { <span class="label">{t!("parameter-use-model")}</span> }.into_any(), move || {
        view! {
            <div class="field">
                <label for=key.clone()>{t!("parameter-prompt-label")}</label>
                <textarea id=key.clone() class="model-prompt" rows="4" dir="auto" prop:value=prompt.get_untracked()
                    on:input=move |event| prompt.set(event_target_value(&event))></textarea>
                <div class="notes"><p class="hint">{t!("parameter-prompt-hint")}</p></div>
            </div>
            {button("button", t!("parameter-add-model-step"), accept)}
        }
        .into_any()
    })
}
