//! The Library's tab for workflows, the `/workflow` command, and the buttons under a finished run.

use super::workflow;
use crate::commands::{self, WorkflowAction};
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::{await_request, button};
use crate::ui::{dom, files};
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::journal::Attachment;
use protocol::port::{ConversationEdit, EditConversation, ListWorkflows, PutWorkflow, RecordWorkflow, RunWorkflow};
use protocol::workflow::{ParameterValues, PastTask, SavedWorkflow, Workflow, WorkflowSource};
use words::t;

pub fn page(panel: Panel) -> AnyView {
    let changed = Trigger::new();
    let draw = move |all: Vec<SavedWorkflow>| match all.is_empty() {
        true => view! { <p class="hint">{t!("workflows-none")}</p> }.into_any(),
        false => all.into_iter().rev().map(|saved| workflow::entry(panel, saved, changed)).collect_view().into_any(),
    };
    let import = move |event: web_sys::Event| {
        let Some(file) = files::chosen(&event).pop() else { return };
        spawn_local(async move {
            let Ok(file) = files::read(&file).await.map_err(|text| panel.problem.set(Some(text))) else { return };
            if let Some(saved) = panel.request_or_report(PutWorkflow { id: None, file }).await {
                panel.expanded_item.set(Some(saved.id));
                changed.notify();
            }
        });
    };
    view! {
        {move || { changed.track(); await_request(panel, ListWorkflows {}, draw) }}
        <input type="file" id="import-workflow" accept=".json" hidden on:change=import />
        {button("button", t!("workflow-import"), pick_file)}
    }
    .into_any()
}

fn pick_file() {
    _ = dom::find("#import-workflow").map(|input| input.click());
}

/// Runs a workflow in the current tab. Files attached in the message box go with it, for its steps to upload.
pub async fn run(panel: Panel, which: WorkflowSource, values: ParameterValues, rows: Option<Attachment>) -> Option<()> {
    let tab = panel.tab_id()?;
    let mut files = panel.drafts.get(Some(tab)).files;
    files.retain(|file| Some(file) != rows.as_ref());
    if !files.is_empty() {
        panel.request_or_report(EditConversation { tab, edit: ConversationEdit::Attach(files.clone()) }).await?;
        panel.drafts.edit(Some(tab), |draft| draft.files.retain(|file| !files.contains(file)));
    }
    panel.request_or_report(RunWorkflow { tab, which, values, rows: rows.clone(), share: None }).await?;
    panel.drafts.edit(Some(tab), |draft| draft.files.retain(|file| Some(file) != rows.as_ref()));
    panel.message_sent.notify();
    panel.screen.set(Screen::Chat);
    Some(())
}

/// Records a task as a workflow, and shows it in the Library, where its standing approval is offered.
async fn save(panel: Panel, task: PastTask, name: String) -> Option<()> {
    panel.expanded_item.set(Some(panel.request_or_report(RecordWorkflow { task, name }).await?.id));
    panel.screen.set(Screen::Library(LibraryTab::Workflows));
    Some(())
}

pub fn as_json(workflow: &Workflow) -> String {
    format!("{:#}\n", serde_json::json!(workflow))
}

pub async fn export(workflow: &Workflow) -> Result<String, String> {
    let name = protocol::file_name::safe_file_name(&workflow.name.replace(['/', '\\'], " "), Some("json"));
    files::save(&name, "application/json", as_json(workflow).as_bytes()).await
}

pub fn replay_and_save_buttons(panel: Panel, task: PastTask) -> AnyView {
    let same = task.clone();
    let replay = move || {
        let which = WorkflowSource::Past(same.clone());
        spawn_local(async move { _ = run(panel, which, ParameterValues::new(), None).await });
    };
    let keep = move || {
        let task = task.clone();
        spawn_local(async move { _ = save(panel, task, String::new()).await });
    };
    view! { <div class="actions">{button("button", t!("replay"), replay)}{button("button", t!("workflow-save"), keep)}</div> }.into_any()
}

/// `None` if it failed, which the user has been told.
pub async fn command(panel: Panel, action: WorkflowAction) -> Option<()> {
    let named = async |text: &str| {
        let all = panel.request_or_report(ListWorkflows {}).await?;
        let found =
            commands::workflow::parse_invocation(&all, text).map_err(|text| panel.problem.set(Some(text))).ok()?;
        Some((found.0.clone(), found.1))
    };
    match action {
        WorkflowAction::List | WorkflowAction::Import => {
            panel.screen.set(Screen::Library(LibraryTab::Workflows));
            dom::after_render(move || _ = (action == WorkflowAction::Import).then(pick_file));
            Some(())
        }
        WorkflowAction::Run(text) => {
            let (saved, values) = named(&text).await?;
            // An attached table supplies the rows, unless the workflow could mean to upload it.
            let uploads = panel.tools.with_untracked(|tools| tools.uploads(&saved.workflow));
            let is_table = |file: &Attachment| {
                [".csv", ".tsv", ".xlsx", ".xls", ".ods"].iter().any(|it| file.name.to_lowercase().ends_with(it))
            };
            let rows = panel.drafts.get(panel.tab_id()).files.into_iter().find(|file| is_table(file) && !uploads);
            run(panel, WorkflowSource::Saved(saved.id), values, rows).await
        }
        WorkflowAction::Save(name) => match panel.conversation.id.get() {
            Some(conversation) => save(panel, PastTask { conversation, event: None }, name).await,
            None => panel.report(Err(t!("workflow-unfinished"))).then_some(()),
        },
        WorkflowAction::Export(name) => panel.report(export(&named(&name).await?.0.workflow).await).then_some(()),
    }
}
