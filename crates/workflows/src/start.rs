//! Begins a replay in a conversation: reads all that it needs, and journals that as a new task.

use crate::rows::{self, PROBLEM_FIELD};
use crate::step_facts::sites;
use crate::{library, secrets, template};
use host::{Browser, command_error};
use journal::{Journal, Services, drafts};
use protocol::cards::StandingApproval;
use protocol::ids::Origin;
use protocol::journal::{Attachment, Body, ItemStatus, LedgerItem, Mode, Notice};
use protocol::port::CommandError;
use protocol::rows::InputRows;
use protocol::workflow::{ParameterValues, Replay, Workflow, WorkflowSource};
use words::t;

pub struct ReplayRequest {
    pub source: WorkflowSource,
    pub values: ParameterValues,
    pub rows: Option<Attachment>,
    /// `(n, count)` if the rows are dealt out to `count` runs, of which this is run `n`.
    pub share: Option<(u32, u32)>,
}

/// A replay whose workflow, values and rows are read and checked.
pub struct PreparedReplay {
    replay: Replay,
    /// What the user should know about how the rows were read.
    notes: Vec<String>,
}

impl PreparedReplay {
    pub async fn new(services: &Services, browser: &dyn Browser, request: ReplayRequest) -> Result<Self, CommandError> {
        let (id, workflow, is_standing) = match &request.source {
            WorkflowSource::Saved(id) => {
                library::saved(&services.records, id).await.map(|it| (Some(it.id), it.workflow, it.approved))?
            }
            WorkflowSource::Past(task) => (None, library::of_task(services, task).await?, false),
        };
        let mut values: ParameterValues =
            workflow.parameters.iter().map(|it| (it.name.clone(), it.default.clone())).collect();
        for (name, value) in request.values {
            let known = values.keys().cloned().collect::<Vec<_>>().join(", ");
            let unknown = || command_error(t!("workflow-value-unknown", name = &name, parameters = known));
            *values.get_mut(&template::name_for(&name)).ok_or_else(unknown)? = value;
        }
        let (rows, notes) = match &request.rows {
            Some(file) => {
                let (rows, notes) = read_rows(services, browser, file, &workflow, request.share).await?;
                (Some(rows), notes)
            }
            None => (None, Vec::new()),
        };
        let mut fixed = values.clone();
        fixed.retain(|name, _| rows.as_ref().is_none_or(|rows| !rows.columns.contains_key(name)));
        secrets::check_stored(&workflow, &fixed, &services.records.settings().await?.secrets)?;
        if let Some(file) = &request.rows {
            drafts::delete(services, &file.id).await?;
        }
        Ok(Self { replay: Replay { id, workflow, is_standing, values, rows }, notes })
    }

    /// Adds the events that start its run. `origin` is the site of the conversation's tab.
    pub fn begin(self, journal: &Journal, origin: Option<Origin>) -> Result<(), CommandError> {
        let Self { replay, mut notes } = self;
        let (masks, cells) = (journal.masks(), replay.rows.iter().flat_map(|rows| rows.table.rows.iter().flatten()));
        // The run reads its values from the journal, where these would be dots.
        for mut value in cells.chain(replay.values.values()).cloned() {
            masks.hide(&mut value);
            if value.contains(protocol::capture::MASK) {
                return Err(command_error(t!("workflow-value-masked")));
            }
        }
        let unfinished = replay.rows.as_ref().and_then(|rows| unfinished_ledger(journal, &replay.workflow, rows));
        notes.extend(unfinished.is_some().then(|| t!("rows-resumed")));
        // The name may have come with an imported file, so a site in it is not one that the user has typed.
        journal.add(Body::Relayed { sources: Default::default() });
        journal.add(Body::User { text: t!("workflow-task", name = &replay.workflow.name) });
        journal.add(Body::Start { mode: Mode::Act, origin });
        let pending =
            |number: &u32| LedgerItem { id: number.to_string(), status: ItemStatus::Pending, ..LedgerItem::default() };
        let items = unfinished.or_else(|| replay.rows.as_ref().map(|rows| rows.numbers.iter().map(pending).collect()));
        let approval =
            replay.is_standing.then(|| StandingApproval { sites: sites(&replay.workflow), secrets: Vec::new() });
        journal.add(Body::Replay(Box::new(replay)));
        let notes = notes.into_iter().map(|note| Body::Notice(Notice::new("rows", note)));
        let ledger = items.map(|items| Body::Ledger { items, replace: true });
        approval.map(Body::Allowed).into_iter().chain(ledger).chain(notes).for_each(|body| _ = journal.add(body));
        Ok(())
    }
}

/// The ledger of the conversation's latest replay, if that was of these rows and did not get through them. A row that it
/// was in the middle of is not begun again.
fn unfinished_ledger(journal: &Journal, workflow: &Workflow, rows: &InputRows) -> Option<Vec<LedgerItem>> {
    let events = journal.events();
    let earlier = events.iter().rev().find_map(|it| if let Body::Replay(it) = &it.body { Some(it) } else { None })?;
    let is_same = earlier.workflow.name == workflow.name && earlier.rows.as_ref()?.table == rows.table;
    let mut items = journal.state().ledger.clone();
    let has_more = items.len() == rows.numbers.len() && items.iter().any(|item| item.status == ItemStatus::Pending);
    for item in items.iter_mut().filter(|item| item.status == ItemStatus::Acted) {
        (item.status, item.fields) = (ItemStatus::Failed, [(PROBLEM_FIELD.into(), t!("rows-cut-off"))].into());
    }
    (is_same && has_more).then_some(items)
}

/// With what the user should know about how they were read.
async fn read_rows(
    services: &Services,
    browser: &dyn Browser,
    file: &Attachment,
    workflow: &Workflow,
    share: Option<(u32, u32)>,
) -> Result<(InputRows, Vec<String>), CommandError> {
    let slot = |it: &protocol::workflow::Parameter| rows::Slot {
        name: it.name.clone(),
        value: Some(it.default.clone()),
        is_given: true,
        ..Default::default()
    };
    let needs = rows::Needs { slots: workflow.parameters.iter().map(slot).collect(), ..Default::default() };
    let plan = rows::plan_file(services, browser, file, &needs, &Default::default(), &Default::default()).await?;
    match plan.doubts.first() {
        Some(doubt) => Err(command_error(&doubt.text)),
        None => Ok((rows::share(plan.rows, share.unwrap_or((0, 1))), plan.notes)),
    }
}
