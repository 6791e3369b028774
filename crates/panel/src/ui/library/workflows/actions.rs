//! Running, saving and exporting a workflow, from the Library, the `/workflow` command or a finished run.

use super::preview::{self, TableRun};
use crate::commands::{self, WorkflowAction};
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::button;
use crate::ui::{dom, files};
use crate::workflow::table;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::TabId;
use protocol::port::{ListWorkflows, RecordWorkflow, RunWorkflow};
use protocol::workflow::{ParameterValues, PastTask, Workflow, WorkflowRun, WorkflowSource};
use words::t;

/// Runs a workflow in the current tab. Files attached in the message box go with it, for its steps to upload.
pub(super) async fn run_once(panel: Panel, which: WorkflowSource, values: ParameterValues) -> Option<()> {
    let tab = panel.tab_id()?;
    start(panel, WorkflowRun { files: panel.drafts.get(Some(tab)).files, ..WorkflowRun::once(which, values) }, tab)
        .await
}

/// The run's files leave the message box of `files_from`, if they were there.
pub(super) async fn start(panel: Panel, run: WorkflowRun, files_from: TabId) -> Option<()> {
    panel.request_or_report(RunWorkflow { tab: panel.tab_id()?, run: run.clone() }).await?;
    let is_taken = |file: &_| run.files.contains(file) || run.rows.as_ref() == Some(file);
    panel.drafts.edit(Some(files_from), |draft| draft.files.retain(|file| !is_taken(file)));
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

pub(super) async fn export(workflow: &Workflow) -> Result<String, String> {
    let name = protocol::file_name::safe_file_name(&workflow.name.replace(['/', '\\'], " "), Some("json"));
    files::save(&name, "application/json", workflow.to_json().as_bytes()).await
}

pub fn replay_and_save_buttons(panel: Panel, task: PastTask) -> AnyView {
    let same = task.clone();
    let replay = move || {
        let which = WorkflowSource::Past(same.clone());
        spawn_local(async move { _ = run_once(panel, which, ParameterValues::new()).await });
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
            dom::after_render(move || _ = (action == WorkflowAction::Import).then(super::pick_file));
            Some(())
        }
        WorkflowAction::Run(text) => {
            let (saved, values) = named(&text).await?;
            if panel.workflows.has_edits(&saved.id) {
                return panel.report(Err(t!("workflow-unsaved-elsewhere"))).then_some(());
            }
            let uploads = panel.tools.with_untracked(|tools| tools.uploads(&saved.workflow));
            let attached = panel.drafts.get(panel.tab_id()).files;
            match table::among(&attached, &saved.workflow, &values, uploads) {
                Some(rows) => {
                    // The preview finds them by their parameters' names, which have no capitals.
                    let values = values.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
                    preview::open(panel, TableRun::new(panel, saved, values, rows.clone())?);
                    Some(())
                }
                None => run_once(panel, WorkflowSource::Saved(saved.id), values).await,
            }
        }
        WorkflowAction::Save(name) => match panel.conversation.id.get() {
            Some(conversation) => save(panel, PastTask { conversation, event: None }, name).await,
            None => panel.report(Err(t!("workflow-unfinished"))).then_some(()),
        },
        WorkflowAction::Export(name) => panel.report(export(&named(&name).await?.0.workflow).await).then_some(()),
    }
}
