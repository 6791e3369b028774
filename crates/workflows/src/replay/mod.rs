//! Carries out a workflow, once or for each row. Its calls pass the dispatcher and the gate as a model's do.

mod acting;
mod approval;
mod calls;
mod checking;
mod loops;
mod pass;
mod program;
mod repair;
mod report;
mod resuming;
mod signing_in;
mod table_tool;
mod variables;
mod verdict;

pub(crate) use report::{changes_something, recall_reads};
pub use report::{output, results, save_results};
pub use table_tool::find as find_table;

use crate::assistant::Assistant;
use crate::rows::SentRows;
use crate::step_facts::{is_known_to_store, outputs, working_steps};
use host::Browser;
use journal::{Ending, Journal, RunResult};
use pass::Pass;
use program::Program;
use protocol::journal::{Body, EndStatus, ItemStatus, LedgerItem, Notice};
use protocol::rows::{InputRows, RowOutcome};
use protocol::workflow::{Replay, Step, Workflow};
use std::collections::BTreeMap;
use std::rc::Rc;
use table_tool::TableTool;
use tools::Dispatcher;
use words::t;

/// After this many rows or turns have failed one after another, something is wrong with more than their values.
const MAX_FAILURES_IN_A_ROW: u32 = 5;

/// Why a step was not finished.
enum Halt {
    /// The run is over.
    End(Ending),
    /// The step stored nothing. Each text is for the user.
    Failed(String),
    SignedOut(String),
    Unknown(String),
}

impl<T: Into<Ending>> From<T> for Halt {
    fn from(ending: T) -> Self {
        Self::End(ending.into())
    }
}

type Flow<T = ()> = Result<T, Halt>;

/// Takes the replay that the journal holds to its end, from wherever it was left. Follow it with [`save_results`].
pub async fn replay(journal: &Journal, dispatcher: &mut Dispatcher, assistant: &dyn Assistant) -> RunResult<Ending> {
    let progress = journal.state().task.replay.as_ref().map(|it| (it.replay.clone(), it.workflow.clone()));
    let (replay, workflow) = progress.ok_or_else(|| Ending::new(EndStatus::Stopped))?;
    let (browser, program, tables) =
        (dispatcher.page().browser(), Rc::new(Program::of(&workflow)), Rc::new(TableTool::default()));
    dispatcher.registry.set_added(vec![tables.clone()]);
    Replayer { journal, dispatcher, browser, assistant, replay, workflow, program, tables }.run().await
}

struct Replayer<'a> {
    journal: &'a Journal,
    dispatcher: &'a mut Dispatcher,
    browser: Rc<dyn Browser>,
    assistant: &'a dyn Assistant,
    replay: Rc<Replay>,
    /// With its repairs.
    workflow: Rc<Workflow>,
    program: Rc<Program>,
    tables: Rc<TableTool>,
}

/// The rows of each pass, by their indexes. A row has a pass to itself, unless the rows are the items of a list that is
/// stored as a whole, as an order's lines are. Then those that agree in their other columns share one.
fn passes(workflow: &Workflow, rows: &InputRows) -> Vec<Vec<usize>> {
    let is_item = |name: &String| workflow.parameters.iter().any(|it| it.name == *name && !it.list.is_empty());
    let outside = workflow.steps.iter().filter(|step| !matches!(step, Step::ForEach(_))).cloned().collect::<Vec<_>>();
    if !rows.columns.keys().any(is_item) || !working_steps(&outside).into_iter().any(is_known_to_store) {
        return (0..rows.numbers.len()).map(|row| vec![row]).collect();
    }
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for row in 0..rows.numbers.len() {
        let mut shared = rows.values(row);
        shared.retain(|name, _| !is_item(name));
        groups.entry(shared).or_default().push(row);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort();
    groups
}

impl Replayer<'_> {
    async fn run(&mut self) -> RunResult<Ending> {
        self.dispatcher.acknowledge_messages();
        let replay = self.replay.clone();
        if replay.rows.as_ref().is_none_or(|rows| !rows.numbers.is_empty()) {
            self.request_approval().await?;
        }
        let ending = match &replay.rows {
            Some(rows) => self.each_row(rows).await?,
            None => match self.pass(Pass::new(Vec::new(), &replay)).await? {
                RowOutcome { status: ItemStatus::Processed, .. } => report::ending_of_one(self.journal),
                RowOutcome { problem, .. } => return Err(Notice::new("replay_stopped", problem).into()),
            },
        };
        // For a model that is asked about the task later, and has seen none of its steps.
        self.journal.add(Body::Guidance { text: "A saved workflow did that task, without you.".into() });
        Ok(ending)
    }

    async fn each_row(&mut self, rows: &InputRows) -> RunResult<Ending> {
        let (mut failures, mut previous, replay) = (0, 0, self.replay.clone());
        if !replay.memory.is_empty() && !outputs(&replay.workflow).is_empty() {
            SentRows::new(&self.journal.services.records, &replay.memory).note_conversation(&self.journal.id).await?;
        }
        for group in passes(&replay.workflow, rows) {
            let status = self.journal.state().ledger.get(group[0]).map(|item| item.status);
            let Some(status @ (ItemStatus::Pending | ItemStatus::Acted)) = status else { continue };
            // When a file is given again its invalid rows come first, though rows between them were done.
            let since = std::mem::replace(&mut previous, rows.numbers[group[0]])..previous;
            if rows.left_out.iter().any(|row| row.status == ItemStatus::Processed && since.contains(&row.number)) {
                failures = 0;
            }
            if failures == MAX_FAILURES_IN_A_ROW {
                return Err(Notice::new("rows_failing", t!("rows-failing", count = MAX_FAILURES_IN_A_ROW)).into());
            }
            let outcome = match self.sent_meanwhile(&group, status).await? {
                Some(status) => RowOutcome { status, problem: t!("rows-sent-meanwhile"), ..RowOutcome::default() },
                None => {
                    self.put_in_ledger(
                        rows,
                        &group,
                        &RowOutcome { status: ItemStatus::Acted, ..RowOutcome::default() },
                    );
                    let outcome = self.pass(Pass::new(group.clone(), &replay)).await?;
                    report::remember(self.journal, &replay, &group, outcome.status).await?;
                    failures = if outcome.status == ItemStatus::Processed { 0 } else { failures + 1 };
                    outcome
                }
            };
            self.put_in_ledger(rows, &group, &outcome);
            self.journal.flush().await?;
        }
        Ok(report::ending_of_rows(&self.journal.state().ledger, rows))
    }

    /// What became of these rows in another conversation, since this one planned them.
    async fn sent_meanwhile(&self, group: &[usize], status: ItemStatus) -> RunResult<Option<ItemStatus>> {
        let key = self.replay.rows.as_ref().and_then(|rows| rows.keys.get(group[0]));
        let Some(key) = key.filter(|key| !self.replay.repeated.contains(*key)) else { return Ok(None) };
        let sent = SentRows::new(&self.journal.services.records, &self.replay.memory).get(key).await?;
        // Of a row that was under way here, this run has noted that it is uncertain.
        Ok(sent.filter(|sent| status == ItemStatus::Pending || *sent == ItemStatus::Processed))
    }

    fn put_in_ledger(&self, rows: &InputRows, group: &[usize], outcome: &RowOutcome) {
        let has_ended = outcome.status != ItemStatus::Acted && outcome.problem != t!("rows-sent-meanwhile");
        let item = |(place, row): (usize, &usize)| {
            let progress = &self.journal.state().task.replay;
            let own =
                progress.as_ref().filter(|it| has_ended && it.latest.as_ref().is_some_and(|it| it.row == group[0]));
            let mut fields = own.map(|progress| report::read_for(progress, place)).unwrap_or_default();
            fields.extend(
                (!outcome.problem.is_empty()).then(|| (crate::PROBLEM_FIELD.to_owned(), outcome.problem.clone())),
            );
            LedgerItem { id: rows.numbers[*row].to_string(), status: outcome.status, fields, ..LedgerItem::default() }
        };
        let items = group.iter().enumerate().map(item).collect();
        self.journal.add(Body::Ledger { items, replace: false });
    }
}
