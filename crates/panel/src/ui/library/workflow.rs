//! One saved workflow: running it, its steps, its standing approval, and editing it.

use super::workflows::{as_json, export, run};
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, button, callout, disclosure, icon};
use crate::ui::{dom, files};
use crate::wording;
use base64::prelude::*;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::{ChangeWorkflow, FileContents, PutFile, PutWorkflow};
use protocol::target::TargetRecord;
use protocol::workflow::{Parameter, ParameterValues, SavedWorkflow, Step, WorkflowChange, WorkflowSource};
use std::collections::BTreeSet;
use words::t;

#[derive(Clone, Copy)]
struct Entry {
    panel: Panel,
    saved: StoredValue<SavedWorkflow>,
    changed: Trigger,
}

impl Entry {
    fn id(self) -> String {
        self.saved.with_value(|saved| saved.id.clone())
    }

    /// The list is drawn anew, with this one still open.
    fn redraw(self, id: String) {
        self.panel.expanded_item.set(Some(id));
        self.changed.notify();
        dom::focus("#library-title");
    }

    fn change(self, change: WorkflowChange) {
        let id = self.id();
        spawn_local(async move {
            self.panel.request_or_report(ChangeWorkflow { id: id.clone(), change }).await;
            self.redraw(id);
        });
    }
}

pub fn entry(panel: Panel, saved: SavedWorkflow, changed: Trigger) -> AnyView {
    let is_open = panel.expanded_item.get_untracked().as_ref() == Some(&saved.id) || saved.repaired.is_some();
    let (name, count) = (saved.workflow.name.clone(), saved.workflow.steps.len());
    let entry = Entry { panel, saved: StoredValue::new(saved), changed };
    view! {
        <details class="saved-item" open=is_open>
            <summary>
                <span class="label"><span dir="auto">{name}</span><span class="hint">{t!("workflow-steps", count = count)}</span></span>
                {icon(Icon::Chevron)}
            </summary>
            <div class="folded">{repair_offer(entry)}{run_controls(entry)}{steps(entry)}{approval(entry)}{editor(entry)}{export_and_delete(entry)}</div>
        </details>
    }
    .into_any()
}

fn line(step: &Step) -> String {
    let target = step.target.as_ref().map(|it| TargetRecord {
        role: it.role.clone(),
        name: it.name.clone(),
        ..TargetRecord::default()
    });
    let near = step.target.iter().map(|target| target.near.clone()).filter(|near| !near.is_empty());
    let site =
        step.site.iter().filter(|_| !step.effects.is_empty()).map(|site| wording::sites(std::slice::from_ref(site)));
    [wording::describe_call(&step.tool, &step.arguments.clone().into(), target.as_ref())]
        .into_iter()
        .chain(near)
        .chain(site)
        .collect::<Vec<_>>()
        .join(" · ")
}

fn repair_offer(entry: Entry) -> Option<AnyView> {
    let SavedWorkflow { workflow, repaired, .. } = entry.saved.get_value();
    let new: Vec<_> = repaired?.steps.iter().filter(|step| !workflow.steps.contains(step)).map(line).collect();
    let content = view! {
        <strong>{t!("workflow-repair")}</strong>
        {new.into_iter().map(|line| view! { <p dir="auto">{line}</p> }).collect_view()}
        <div class="actions">
            {button("button primary", t!("workflow-repair-keep"), move || entry.change(WorkflowChange::KeepRepair))}
            {button("button", t!("workflow-repair-drop"), move || entry.change(WorkflowChange::DropRepair))}
        </div>
    };
    Some(callout("warning", Icon::Pencil, content))
}

fn run_controls(entry: Entry) -> AnyView {
    let (panel, id, values) = (entry.panel, entry.id(), StoredValue::new(ParameterValues::new()));
    let field = |Parameter { name, default }| {
        let (label, key) = (name.clone(), format!("{id}-{name}"));
        let set =
            move |event| values.update_value(|values| drop(values.insert(name.clone(), event_target_value(&event))));
        view! { <div class="field"><label for=key.clone()>{label.clone()}</label><input type="text" id=key name=label dir="auto" value=default on:input=set /></div> }
    };
    let parameters = entry.saved.with_value(|saved| saved.workflow.parameters.clone());
    let once = move || {
        let (which, values) = (WorkflowSource::Saved(entry.id()), values.get_value());
        spawn_local(async move { _ = run(panel, which, values, None).await });
    };
    let for_rows = move |event: web_sys::Event| {
        let Some(chosen) = files::chosen(&event).pop() else { return };
        let (which, values) = (WorkflowSource::Saved(entry.id()), values.get_value());
        spawn_local(async move {
            let Ok(file) = files::read(&chosen).await.map_err(|text| panel.problem.set(Some(text))) else { return };
            let put = PutFile { name: chosen.name().unwrap_or_default(), file, tab: panel.tab_id() };
            if let Some(rows) = panel.request_or_report(put).await {
                run(panel, which, values, Some(rows)).await;
            }
        });
    };
    let (picker, has_parameters) = (format!("rows-{id}"), !parameters.is_empty());
    let selector = format!("#{picker}");
    let pick = move || _ = dom::find(&selector).map(|input| input.click());
    view! {
        {parameters.into_iter().map(field).collect_view()}
        <input type="file" id=picker class="rows" accept=".csv,.tsv,.txt,.xlsx,.xls,.ods" hidden on:change=for_rows />
        <div class="actions">
            {button("button primary", t!("workflow-run"), once)}
            {has_parameters.then(|| button("button", t!("workflow-run-rows"), pick))}
        </div>
    }
    .into_any()
}

fn steps(entry: Entry) -> AnyView {
    disclosure("line", view! { <span class="label">{t!("workflow-show-steps")}</span> }.into_any(), move || {
        let workflow = entry.saved.get_value().workflow;
        let item = |step: &Step| view! { <li dir="auto">{line(step)}{step.optional.then(|| format!(" ({})", t!("workflow-optional")))}</li> };
        view! { <p class="hint">{workflow.start.clone()}</p><ol class="workflow-steps">{workflow.steps.iter().map(item).collect_view()}</ol> }.into_any()
    })
}

/// Only the switch for the workflow's standing approval, for use on other screens.
pub fn offer(panel: Panel, saved: SavedWorkflow, changed: Trigger) -> AnyView {
    approval(Entry { panel, saved: StoredValue::new(saved), changed })
}

/// The switch for the standing approval, with every site and step that it would cover.
fn approval(entry: Entry) -> AnyView {
    let SavedWorkflow { id, workflow, approved, .. } = entry.saved.get_value();
    let start =
        url::Url::parse(&workflow.start).ok().map(|url| protocol::ids::Origin(url.origin().ascii_serialization()));
    let sites: BTreeSet<_> = workflow.steps.iter().filter_map(|step| step.site.clone()).chain(start).collect();
    let steps_with_effects = workflow
        .steps
        .iter()
        .filter(|step| !step.effects.is_empty())
        .map(|step| view! { <li dir="auto">{line(step)}</li> })
        .collect_view();
    let hint = t!("workflow-approve-hint", sites = wording::sites(&sites.into_iter().collect::<Vec<_>>()));
    let toggle = move |event| {
        entry.change(if event_target_checked(&event) {
            WorkflowChange::Approve(workflow.clone())
        } else {
            WorkflowChange::Revoke
        })
    };
    let (key, notes) = (format!("approve-{id}"), format!("approve-notes-{id}"));
    view! {
        <div class="field switch">
            <label for=key.clone()>{t!("workflow-approve")}</label>
            <input type="checkbox" role="switch" id=key checked=approved aria-describedby=notes.clone() on:change=toggle />
            <div class="notes" id=notes><p class="hint">{hint}</p><ul class="hint workflow-steps">{steps_with_effects}</ul></div>
        </div>
    }
    .into_any()
}

fn editor(entry: Entry) -> AnyView {
    let text = RwSignal::new(entry.saved.with_value(|saved| as_json(&saved.workflow)));
    let save = move || {
        let (id, file) = (
            entry.id(),
            FileContents { media_type: "application/json".into(), base64: BASE64_STANDARD.encode(text.get()) },
        );
        spawn_local(async move {
            if entry.panel.request_or_report(PutWorkflow { id: Some(id.clone()), file }).await.is_some() {
                entry.redraw(id);
            }
        });
    };
    disclosure("line", view! { <span class="label">{t!("workflow-edit")}</span> }.into_any(), move || {
        view! {
            <div class="field">
                <textarea class="source" rows="14" spellcheck="false" aria-label=t!("workflow-edit") prop:value=text.get_untracked()
                    on:input=move |event| text.set(event_target_value(&event))></textarea>
            </div>
            {button("button", t!("workflow-edit-save"), save)}
        }
        .into_any()
    })
}

fn export_and_delete(entry: Entry) -> AnyView {
    let (export_message, is_sure) = (RwSignal::new(None), RwSignal::new(false));
    let download = move || {
        let workflow = entry.saved.get_value().workflow;
        spawn_local(async move {
            _ = export_message.try_set(export(&workflow).await.map_err(|text| entry.panel.problem.set(Some(text))).ok())
        });
    };
    let delete = move |event| {
        if is_sure.get() && dom::is_first_click(&event) {
            entry.change(WorkflowChange::Delete)
        } else {
            is_sure.set(true)
        }
    };
    view! {
        <div class="actions">
            {button("button", t!("history-export"), download)}
            <button type="button" class="button danger" on:click=delete on:blur=move |_| _ = is_sure.try_set(false)>
                {move || if is_sure.get() { t!("history-delete-now") } else { t!("history-delete") }}
            </button>
        </div>
        <p class="hint" role="status">{export_message}</p>
    }
    .into_any()
}
