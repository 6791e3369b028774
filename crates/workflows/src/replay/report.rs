//! What the user gets, however a replay ends: a file with each row's outcome, what was read, and a summary.

use super::passes;
use super::program::Program;
use super::resuming::{Standing, standing_of};
use super::verdict::Verdict;
use crate::PROBLEM_FIELD;
use crate::rows::{self, SentRows};
use crate::step_facts::outputs;
use gate::secrets::unescape;
use host::{ALL_EVENTS, Blob, StoreError};
use journal::{Ending, Journal, ReplayProgress, RunResult, Services, State, history};
use protocol::documents::{NO_LANGUAGE, Reply, Request};
use protocol::ids::Origin;
use protocol::journal::{Body, EndStatus, Event, ItemStatus, LedgerItem, Notice};
use protocol::rows::{InputRows, RowOutcome};
use protocol::workflow::{Replay, Restart, Workflow};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use transfers::{Fetcher, TransferError, files, reader};
use words::t;

const MAX_LISTED_FAILURES: usize = 10;
/// More is given as a file.
const MAX_SHOWN_OUTPUT_BYTES: usize = 2_000;

fn state_after(events: &[Event]) -> State {
    let mut state = State::default();
    events.iter().for_each(|event| state.apply(event));
    state
}

/// The rows of the latest replay among these events, the names of what it reads, and each row's outcome so far.
pub fn results(events: &[Event]) -> Option<(InputRows, Vec<String>, Vec<RowOutcome>)> {
    results_in(&state_after(events))
}

/// What the latest replay among these events has read.
pub fn output(events: &[Event]) -> Value {
    state_after(events).task.replay.as_ref().map_or_else(|| Map::new().into(), output_of)
}

fn output_of(progress: &ReplayProgress) -> Value {
    fn plain(value: &Value) -> Value {
        match value {
            Value::String(text) => unescape(text).into(),
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(fields) => {
                Value::Object(fields.iter().map(|(name, value)| (name.clone(), plain(value))).collect())
            }
            other => other.clone(),
        }
    }
    let (outputs, parameters) = (outputs(&progress.workflow), &progress.workflow.parameters);
    let is_output =
        |name: &String| outputs.contains(name) || (!outputs.is_empty() && parameters.iter().any(|it| it.list == *name));
    Value::Object(
        progress
            .variables
            .iter()
            .filter(|(name, _)| is_output(name))
            .map(|(name, it)| (name.clone(), plain(it)))
            .collect(),
    )
}

/// What the latest pass has read for the row that is its item at this place. A list is given as JSON.
pub(super) fn read_for(progress: &ReplayProgress, place: usize) -> BTreeMap<String, String> {
    let output = output_of(progress);
    let items = progress.workflow.parameters.iter().map(|it| &output[&it.list][place]);
    let scopes: Vec<_> = items.chain([&output]).collect();
    let read = |name: String| {
        let value = scopes.iter().find_map(|scope| scope.get(&name))?;
        Some((name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    };
    outputs(&progress.workflow).into_iter().filter_map(read).collect()
}

/// What has become of the rows whose pass begins with this one, if that was cut off now.
fn outcome_under_way(progress: &ReplayProgress, rows: &InputRows, first: usize) -> (ItemStatus, String) {
    let Some(latest) = progress.latest.as_ref().filter(|latest| latest.row == first) else { return Default::default() };
    let (program, mut values) = (Program::of(&progress.workflow), progress.replay.values.clone());
    values.extend(rows.values(first));
    let at = program.find(latest.step, latest.position.turns.len());
    let step = at.and_then(|at| program.tool_step(at));
    let standing = step.map_or(Standing::Untaken, |step| standing_of(&program, step, latest, &values));
    let has_work = at.is_none_or(|at| {
        program.has_work_from(at + usize::from(matches!(standing, Standing::Judged(Verdict::Done, _))))
    });
    let status = match standing {
        Standing::Judged(Verdict::Done, has_written) if !has_work && (has_written || latest.position.has_stored) => {
            ItemStatus::Processed
        }
        Standing::Uncertain | Standing::Judged(Verdict::Unknown(_), _) => ItemStatus::Unknown,
        Standing::Judged(Verdict::Done, true) => ItemStatus::PartlyDone,
        _ if latest.position.has_stored && !has_work => ItemStatus::Processed,
        _ if latest.position.has_stored => ItemStatus::PartlyDone,
        Standing::Judged(Verdict::Done, _) if step.is_some_and(|step| program.may_change(step)) => ItemStatus::Unknown,
        _ if latest.position.restart == Restart::Nowhere => ItemStatus::Unknown,
        _ => ItemStatus::Pending,
    };
    let is_open = matches!(status, ItemStatus::Unknown | ItemStatus::PartlyDone);
    (status, if is_open { t!("rows-cut-off", number = latest.step + 1) } else { String::new() })
}

fn results_in(state: &State) -> Option<(InputRows, Vec<String>, Vec<RowOutcome>)> {
    let progress = state.task.replay.as_ref()?;
    let mut rows = progress.replay.rows.clone()?;
    let outcome = |item: &LedgerItem| {
        let mut read = item.fields.clone();
        RowOutcome { status: item.status, problem: read.remove(PROBLEM_FIELD).unwrap_or_default(), read }
    };
    let mut outcomes: Vec<_> = state.ledger.iter().map(outcome).collect();
    outcomes.resize(rows.numbers.len(), RowOutcome::default());
    for group in passes(&progress.replay.workflow, &rows)
        .iter()
        .filter(|it| state.ledger.get(it[0]).is_some_and(|it| it.status == ItemStatus::Acted))
    {
        let (status, problem) = outcome_under_way(progress, &rows, group[0]);
        for (place, row) in group.iter().enumerate() {
            let read = if status == ItemStatus::Pending { BTreeMap::new() } else { read_for(progress, place) };
            outcomes[*row] = RowOutcome { status, problem: problem.clone(), read };
        }
    }
    rows::edit_cells(&mut rows, unescape);
    Some((rows, outputs(&progress.workflow), outcomes))
}

/// Gives the rows that are left out as sent what was read for them then, so that the latest results are whole.
pub(crate) async fn recall_reads(services: &Services, scope: &str, rows: &mut InputRows) -> Result<(), StoreError> {
    let mut wanted: Vec<_> =
        rows.left_out.iter_mut().filter(|row| !row.key.is_empty() && row.read.is_empty()).collect();
    for conversation in SentRows::new(&services.records, scope).conversations().await? {
        if wanted.is_empty() {
            break;
        }
        let events = history::scrubbed(services, &conversation, ALL_EVENTS).await?;
        let Some((earlier, _, outcomes)) = results(&events) else { continue };
        let tried = earlier.keys.into_iter().zip(outcomes).filter(|(_, it)| it.status != ItemStatus::Pending);
        let recalled = earlier.left_out.into_iter().filter(|row| !row.read.is_empty()).map(|row| (row.key, row.read));
        let mut reads: BTreeMap<_, _> = tried.map(|(key, outcome)| (key, outcome.read)).chain(recalled).collect();
        wanted.retain_mut(|row| reads.remove(&row.key).map(|read| row.read = read).is_none());
    }
    Ok(())
}

/// Running a workflow that only reads again is no repeat that needs asking about.
pub(crate) fn changes_something(workflow: &Workflow) -> bool {
    let program = Program::of(workflow);
    (0..program.instructions.len()).filter_map(|at| program.tool_step(at)).any(|step| program.may_change(step))
}

/// Keeps what became of these rows for other conversations. One that stored nothing is forgotten, unless an earlier run
/// has sent it.
pub(super) async fn remember(journal: &Journal, replay: &Replay, group: &[usize], status: ItemStatus) -> RunResult {
    let sent = SentRows::new(&journal.services.records, &replay.memory);
    let may_be_stored = matches!(status, ItemStatus::Processed | ItemStatus::Unknown | ItemStatus::PartlyDone);
    let changes = changes_something(&replay.workflow);
    let keys = replay.rows.iter().flat_map(|rows| group.iter().filter_map(|row| rows.keys.get(*row)));
    for key in
        keys.filter(|key| changes && !replay.memory.is_empty() && (may_be_stored || !replay.repeated.contains(*key)))
    {
        sent.note(key, may_be_stored.then_some(status)).await?;
    }
    Ok(())
}

/// Does nothing unless the conversation's task is a replay. Call it when its run ends, in whatever way, once every call
/// has a result. What cannot be saved stays in the journal, and the user is told.
pub async fn save_results(journal: &Journal, fetcher: &Fetcher) {
    let saved = match save(journal, fetcher).await {
        Ok(None) => return,
        Ok(Some(name)) => t!("exported", name = name),
        Err(error) => t!("download-failed", reason = error.to_string()),
    };
    journal.add(Body::Notice(Notice::new("results", saved)));
}

async fn save(journal: &Journal, fetcher: &Fetcher) -> Result<Option<String>, TransferError> {
    // With no row to send, the file still says why each was left out.
    let has_results = |it: &&ReplayProgress| {
        it.latest.is_some() || it.replay.rows.as_ref().is_some_and(|rows| rows.numbers.is_empty())
    };
    let progress =
        journal.state().task.replay.as_ref().filter(has_results).map(|it| (it.replay.clone(), output_of(it)));
    let results = results_in(&journal.state());
    let (name, blob) = match (progress, results) {
        (Some((replay, _)), Some((rows, outputs, outcomes))) => {
            let under_way = |(row, item): (usize, &LedgerItem)| (item.status == ItemStatus::Acted).then_some(row);
            let open: Vec<_> = journal.state().ledger.iter().enumerate().filter_map(under_way).collect();
            if let Some(outcome) = open.first().and_then(|row| outcomes.get(*row)) {
                // If that fails, the rows stay remembered as uncertain, which is safe.
                remember(journal, &replay, &open, outcome.status).await.ok();
            }
            let ((name, format), table) = (rows::results_file(&rows), rows::results_table(&rows, &outputs, &outcomes));
            let request = Request::WriteTable { table, format, name, language: Some(NO_LANGUAGE.into()) };
            let Reply::File(file) = reader::call_parser(fetcher, &request, &[]).await? else {
                return Err(TransferError::Failed(t!("rows-no-table")));
            };
            (file.name, Blob { media_type: file.media_type, bytes: file.bytes })
        }
        (Some((replay, output)), None) if !is_short(&output) => {
            let name = protocol::file_name::safe_file_name(
                &format!("{}-output", replay.workflow.name.replace(['/', '\\'], " ")),
                Some("json"),
            );
            (name, Blob { media_type: "application/json".into(), bytes: format!("{output:#}\n").into_bytes() })
        }
        _ => return Ok(None),
    };
    files::save(fetcher, &name, blob, Origin::files()).await.map(|_| Some(name))
}

/// It has no list, and fits in an answer.
fn is_short(output: &Value) -> bool {
    output.as_object().is_some_and(|all| all.values().all(Value::is_string))
        && output.to_string().len() <= MAX_SHOWN_OUTPUT_BYTES
}

pub(super) fn ending_of_one(journal: &Journal) -> Ending {
    let state = journal.state();
    let answer = state.task.replay.as_ref().map(|progress| {
        let (done, output) = (t!("replay-done", name = as_text(&progress.workflow.name)), output_of(progress));
        let is_shown = is_short(&output) && output.as_object().is_some_and(|all| !all.is_empty());
        // No line of JSON can close the fence, as each begins with a bracket or a quote.
        if is_shown { format!("{done}\n\n```json\n{output:#}\n```") } else { done }
    });
    Ending::with_answer(EndStatus::Finished, answer.unwrap_or_default())
}

/// An answer is Markdown, in which a page's words must not become a link, a picture or a block.
fn as_text(text: &str) -> String {
    let escaped = |it: char| {
        [
            "\\".repeat(usize::from(matches!(it, '\\' | '[' | '<' | '`'))),
            if it == '\n' { " ".into() } else { it.into() },
        ]
        .concat()
    };
    text.chars().map(escaped).collect()
}

/// Unsuccessful unless every row is done. One that could not even be sent counts as failed.
pub(super) fn ending_of_rows(ledger: &[LedgerItem], rows: &InputRows) -> Ending {
    let tried =
        ledger.iter().map(|it| (it.id.clone(), it.status, it.fields.get(PROBLEM_FIELD).map_or("", String::as_str)));
    let unsendable = rows.left_out.iter().filter(|row| row.status == ItemStatus::Failed);
    let all: Vec<_> =
        tried.chain(unsendable.map(|row| (row.number.to_string(), row.status, row.reason.as_str()))).collect();
    let open: Vec<_> = all.iter().filter(|(_, status, _)| *status != ItemStatus::Processed).collect();
    let line = |(number, _, problem): &&(String, ItemStatus, &str)| {
        format!("\n- {}", t!("rows-failed", number = number, problem = as_text(problem)))
    };
    let lines: String = open.iter().take(MAX_LISTED_FAILURES).map(line).collect();
    let mut summary = t!("rows-done", done = all.len() - open.len(), total = all.len());
    let statuses = open.iter().map(|(_, status, _)| *status).chain(rows.left_out.iter().map(|row| row.status));
    let uncertain = statuses.filter(|status| matches!(status, ItemStatus::Unknown | ItemStatus::PartlyDone)).count();
    summary.extend((uncertain > 0).then(|| format!(" {}", t!("rows-uncertain", count = uncertain))));
    let status = if open.is_empty() { EndStatus::Finished } else { EndStatus::Unsuccessful };
    Ending::with_answer(status, format!("{summary}\n{lines}").trim_end().into())
}
