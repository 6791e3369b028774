//! What running a workflow for a table would do. Each change is planned again by the background.

mod questions;
mod rows;
mod uploads;

use super::actions;
use crate::ui::dom;
use crate::ui::files::{self, Blob};
use crate::ui::state::{LibraryTab, Panel, Screen};
use crate::ui::widgets::button;
use crate::workflow::parameters;
use crate::workflow::table::Choice;
use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::ids::{BlobId, TabId};
use protocol::journal::Attachment;
use protocol::port::{DropFile, PlanRows, PutFile};
use protocol::rows::{Doubt, DoubtKind, LeftOutRow, RowsPlan};
use protocol::workflow::{ParameterValues, SavedWorkflow, Workflow, WorkflowRun, WorkflowSource};
use std::collections::BTreeMap;
use words::t;

/// A run for a table, as it is when its preview opens.
#[derive(Clone)]
pub(super) struct TableRun {
    workflow: Workflow,
    pub run: WorkflowRun,
    /// The tab whose message box has the files that the preview did not store itself.
    tab: TabId,
    /// The drafts that it did store, which go when it is cancelled.
    drafts: Vec<BlobId>,
}

impl TableRun {
    pub fn new(panel: Panel, saved: SavedWorkflow, values: ParameterValues, rows: Attachment) -> Option<Self> {
        let tab = panel.tab_id()?;
        let mut files = panel.drafts.get(Some(tab)).files;
        files.retain(|file| *file != rows);
        let run = WorkflowRun { rows: Some(rows), files, ..WorkflowRun::once(WorkflowSource::Saved(saved.id), values) };
        Some(Self { workflow: saved.workflow, run, tab, drafts: Vec::new() })
    }
}

pub(super) fn open(panel: Panel, table: TableRun) {
    discard(panel);
    panel.workflows.table.set(Some(table));
    panel.screen.set(Screen::Library(LibraryTab::Workflows));
}

/// `None` if it failed, which the user has been told.
pub(super) async fn open_file(panel: Panel, saved: SavedWorkflow, values: ParameterValues, file: Blob) -> Option<()> {
    let rows = store(panel, &file).await.map_err(|text| panel.problem.set(Some(text))).ok()?;
    let drafts = vec![rows.id.clone()];
    panel.problem.set(None);
    panel.expanded_item.set(Some(saved.id.clone()));
    open(panel, TableRun { drafts, ..TableRun::new(panel, saved, values, rows)? });
    Some(())
}

async fn store(panel: Panel, file: &Blob) -> Result<Attachment, String> {
    let put = PutFile { name: file.name().unwrap_or_default(), file: files::read(file).await?, tab: panel.tab_id() };
    panel.request(put).await.map_err(|error| error.text)
}

/// Closes the preview, if there is one.
pub(super) fn discard(panel: Panel) {
    let table = panel.workflows.table.try_maybe_update(|table| (table.is_some(), table.take())).flatten();
    drop_drafts(panel, table.map(|table| table.drafts).unwrap_or_default());
}

fn drop_drafts(panel: Panel, drafts: Vec<BlobId>) {
    spawn_local(async move {
        for id in drafts {
            if let Err(error) = panel.request(DropFile { id }).await {
                return panel.problem.set(Some(error.text));
            }
        }
    });
}

#[derive(Clone, Copy)]
struct Preview {
    panel: Panel,
    workflow: StoredValue<Workflow>,
    run: RwSignal<WorkflowRun>,
    /// The latest plan that could be made. It stays after a refusal, so that the user can take their change back.
    plan: RwSignal<RowsPlan>,
    refusal: RwSignal<Option<String>>,
    /// The request that `plan` or `refusal` answers.
    answered: RwSignal<Option<PlanRows>>,
    /// Every question and left-out row so far. Those that the user has settled stay, and so keep the focus.
    asked: RwSignal<Vec<Doubt>>,
    ever_left_out: RwSignal<BTreeMap<u32, LeftOutRow>>,
    /// Files are being stored, or the run is being started.
    is_busy: RwSignal<bool>,
}

impl Preview {
    fn request(self) -> Option<PlanRows> {
        Some(PlanRows { tab: self.panel.tab_id()?, run: self.run.get() })
    }

    fn is_current(self) -> bool {
        let request = self.request();
        self.answered.with(|answered| answered.is_some() && *answered == request)
    }

    /// One request at a time, as each reads the whole file and the user may be typing.
    fn keep_planning(self) {
        let is_planning = StoredValue::new(false);
        Effect::new(move || {
            let Some(request) = self.request().filter(|_| !self.is_current() && !is_planning.get_value()) else {
                return;
            };
            is_planning.set_value(true);
            spawn_local(async move {
                let reply = self.panel.request(request.clone()).await;
                // The preview may have been closed meanwhile.
                if is_planning.try_set_value(false).is_some() {
                    return;
                }
                if self.run.with_untracked(|run| *run == request.run) {
                    self.refusal.set(reply.map(|plan| self.show(plan)).err().map(|error| error.text));
                    self.answered.set(Some(request));
                } else {
                    self.answered.set(None);
                }
            });
        });
    }

    fn show(self, plan: RowsPlan) {
        self.asked.update(|asked| {
            for doubt in plan.doubts.iter().filter(|doubt| !matches!(doubt.about, DoubtKind::Column(_))) {
                match asked.iter_mut().find(|earlier| earlier.about == doubt.about) {
                    Some(earlier) => earlier.clone_from(doubt),
                    None => asked.push(doubt.clone()),
                }
            }
        });
        self.ever_left_out.update(|all| all.extend(plan.rows.left_out.iter().map(|row| (row.number, row.clone()))));
        self.plan.set(plan);
    }

    fn choose(self, choice: Choice) {
        if choice.starts_over() {
            self.asked.update(|asked| asked.retain(|doubt| matches!(doubt.about, DoubtKind::Sheet(_))));
            self.ever_left_out.update(BTreeMap::clear);
        }
        self.run.update(|run| choice.apply(&mut run.choices));
    }

    fn label(self, name: &str) -> String {
        self.workflow.with_value(|Workflow { parameters: all, .. }| {
            all.iter().find(|it| it.name == name).map_or_else(|| name.to_owned(), |it| parameters::label(it, all))
        })
    }

    fn can_run(self) -> bool {
        let is_settled = self.plan.with(|plan| plan.doubts.is_empty() && !plan.rows.numbers.is_empty());
        is_settled && self.is_current() && self.refusal.with(Option::is_none) && !self.is_busy.get()
    }

    fn start(self, files_from: TabId) {
        let (panel, run) = (self.panel, self.run.get());
        // The drafts are the run's from here on, even if the user leaves the screen before it has started.
        let take = |table: &mut Option<TableRun>| table.as_mut().map(|table| std::mem::take(&mut table.drafts));
        let drafts = panel.workflows.table.try_update(take).flatten().unwrap_or_default();
        self.is_busy.set(true);
        spawn_local(async move {
            if actions::start(panel, run, files_from).await.is_none() {
                self.own(drafts);
                self.is_busy.try_set(false);
                // What was refused may be something that a new plan asks about, such as rows that were sent meanwhile.
                self.answered.try_set(None);
            }
        });
    }

    /// Makes the drafts go when the preview does, or at once if it has gone.
    fn own(self, drafts: Vec<BlobId>) {
        if self.run.is_disposed() {
            return drop_drafts(self.panel, drafts);
        }
        self.panel.workflows.table.update(|table| _ = table.as_mut().map(|table| table.drafts.extend(drafts)));
    }

    /// Why it cannot run yet, or else how many rows would be sent.
    fn status(self) -> String {
        self.plan.with(|plan| match (plan.doubts.len(), plan.rows.numbers.len()) {
            _ if self.refusal.with(Option::is_some) => String::new(),
            _ if self.is_busy.get() || !self.is_current() => t!("preview-planning"),
            (0, count) => t!("preview-count", count = count),
            (count, _) => t!("preview-open-questions", count = count),
        })
    }
}

pub(super) fn page(panel: Panel) -> AnyView {
    let Some(TableRun { workflow, run, tab, .. }) = panel.workflows.table.get() else { return ().into_any() };
    let (title, file) = (t!("preview-title", name = &workflow.name), run.rows.as_ref().map(|file| file.name.clone()));
    let uploads = panel.tools.with(|tools| tools.uploads(&workflow));
    let preview = Preview {
        panel,
        workflow: StoredValue::new(workflow),
        run: RwSignal::new(run),
        plan: RwSignal::default(),
        refusal: RwSignal::default(),
        answered: RwSignal::default(),
        asked: RwSignal::default(),
        ever_left_out: RwSignal::default(),
        is_busy: RwSignal::default(),
    };
    preview.keep_planning();
    dom::after_render(|| dom::focus("#preview-title"));
    let cancel = move || {
        panel.problem.set(None);
        dom::focus("#library-title");
        discard(panel);
    };
    let notes = move || {
        let notes = preview.plan.with(|plan| plan.notes.clone());
        notes.into_iter().map(|note| view! { <p class="hint" dir="auto">{note}</p> }).collect_view()
    };
    view! {
        <div class="fields table-preview">
            <div><h2 id="preview-title" tabindex="-1" dir="auto">{title}</h2><p class="hint" dir="auto">{file}</p>{notes}</div>
            {questions::questions(preview)}
            {questions::mapping(preview)}
            {uploads.then(|| uploads::uploads(preview))}
            {rows::first_rows(preview)}
            {rows::left_out(preview)}
            {questions::header_row(preview)}
            <div class="verdict">
                <p class="refusal" role="alert" dir="auto">{preview.refusal}</p>
                <p role="status">{move || preview.status()}</p>
                <div class="actions">
                    {button("button", t!("job-cancel"), cancel)}
                    <button type="button" class="button primary" disabled=move || !preview.can_run() on:click=move |_| preview.start(tab)>
                        {t!("workflow-run")}
                    </button>
                </div>
            </div>
        </div>
    }
    .into_any()
}
