//! One saved workflow in the list.

use super::{actions, approval, editor, run_form};
use crate::ui::dom;
use crate::ui::state::Panel;
use crate::ui::widgets::{Icon, button, callout, delete_button, disclosure, icon};
use crate::workflow::outline::{self, Line};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::port::ChangeWorkflow;
use protocol::workflow::{SavedWorkflow, Workflow, WorkflowChange};
use words::t;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub panel: Panel,
    pub saved: Memo<SavedWorkflow>,
    /// Unlike `saved`, it does not change with the approval.
    pub workflow: Memo<Workflow>,
    message: RwSignal<Option<String>>,
}

impl Entry {
    pub fn id(self) -> String {
        self.saved.with_untracked(|saved| saved.id.clone())
    }

    pub fn has_edits(self) -> bool {
        self.panel.workflows.has_edits(&self.id())
    }

    pub fn change(self, change: WorkflowChange) {
        let (id, panel) = (self.id(), self.panel);
        // Saving the edits afterwards would undo it.
        if matches!(change, WorkflowChange::KeepRepair | WorkflowChange::UseModel { .. }) && self.has_edits() {
            return panel.problem.set(Some(t!("workflow-unsaved")));
        }
        let message = (change == WorkflowChange::ForgetRows).then(|| t!("workflow-rows-forgotten"));
        // The button that was pressed is about to go.
        dom::focus(&if change == WorkflowChange::Delete { "#library-title".into() } else { format!("#workflow-{id}") });
        spawn_local(async move {
            let is_done = panel.request_or_report(ChangeWorkflow { id, change }).await.is_some();
            self.message.try_set(message.filter(|_| is_done));
            panel.workflows.changed.notify();
        });
    }
}

pub(super) fn entry(panel: Panel, saved: Memo<SavedWorkflow>) -> AnyView {
    let workflow = Memo::new(move |_| saved.with(|saved| saved.workflow.clone()));
    let entry = Entry { panel, saved, workflow, message: RwSignal::default() };
    let is_open =
        panel.expanded_item.get() == Some(entry.id()) || saved.with(|it| it.repaired.is_some()) || entry.has_edits();
    view! {
        <details class="saved-item" open=is_open>
            <summary id=format!("workflow-{}", entry.id())>
                <span class="label">
                    <span dir="auto">{move || workflow.with(|it| it.name.clone())}</span>
                    <span class="hint">{move || t!("workflow-steps", count = workflow.with(|it| it.all_steps().len()))}</span>
                </span>
                {icon(Icon::Chevron)}
            </summary>
            <div class="folded">
                {move || repair_offer(entry)}
                {move || fresh_values(entry)}
                {run_form::run_form(entry)}
                {steps(entry)}
                {approval::switch(panel, saved, panel.workflows.changed)}
                {editor::editor(entry)}
                {housekeeping(entry)}
            </div>
        </details>
    }
    .into_any()
}

fn repair_offer(entry: Entry) -> Option<AnyView> {
    let lines = entry.saved.with(|saved| Some(outline::repairs(&saved.workflow, saved.repaired.as_ref()?)))?;
    let content = view! {
        <strong>{t!("workflow-repair")}</strong>
        {lines.into_iter().map(|line| view! { <p dir="auto">{line}</p> }).collect_view()}
        <div class="actions">
            {button("button primary", t!("workflow-repair-keep"), move || entry.change(WorkflowChange::KeepRepair))}
            {button("button", t!("workflow-repair-drop"), move || entry.change(WorkflowChange::DropRepair))}
        </div>
    };
    Some(callout("warning", Icon::Pencil, content))
}

fn fresh_values(entry: Entry) -> Option<AnyView> {
    let lines = Some(entry.workflow.with(outline::fresh_values)).filter(|lines| !lines.is_empty())?;
    let lines = lines.into_iter().map(|line| view! { <p dir="auto">{line}</p> }).collect_view();
    Some(callout("fresh-values", Icon::Info, view! { <strong>{t!("workflow-fresh-values")}</strong>{lines} }))
}

fn steps(entry: Entry) -> AnyView {
    disclosure("line", view! { <span class="label">{t!("workflow-show-steps")}</span> }.into_any(), move || {
        let workflow = entry.workflow.get();
        view! { <p class="hint">{workflow.start.clone()}</p>{step_list(outline::outline(&workflow))} }.into_any()
    })
}

fn step_list(lines: Vec<Line>) -> Option<AnyView> {
    let item = |Line { number, text, within, otherwise }| {
        let otherwise = step_list(otherwise).map(|list| view! { <p>{t!("outline-otherwise")}</p>{list} });
        view! { <li value=number><span dir="auto">{text}</span>{step_list(within)}{otherwise}</li> }
    };
    (!lines.is_empty())
        .then(|| view! { <ol class="workflow-steps">{lines.into_iter().map(item).collect_view()}</ol> }.into_any())
}

fn housekeeping(entry: Entry) -> AnyView {
    let download = move || {
        let workflow = entry.workflow.get();
        spawn_local(async move {
            let exported = actions::export(&workflow).await;
            entry.message.try_set(exported.map_err(|text| entry.panel.problem.set(Some(text))).ok());
        });
    };
    let confirmed = move |label, question, change: WorkflowChange| {
        delete_button(label, question, "#library-title", Callback::new(move |()| entry.change(change.clone())))
    };
    let takes_rows = move || entry.workflow.with(|it| !it.parameters.is_empty());
    view! {
        <div class="actions">
            {button("button", t!("history-export"), download)}
            {confirmed(t!("history-delete"), t!("workflow-delete-sure"), WorkflowChange::Delete)}
            <Show when=takes_rows>
                {confirmed(t!("workflow-forget-rows"), t!("workflow-forget-rows-sure"), WorkflowChange::ForgetRows)}
            </Show>
        </div>
        <p class="hint" role="status">{entry.message}</p>
    }
    .into_any()
}
