//! Begins a replay in a conversation: reads all that it needs, and journals that as a new task.

use crate::needs::{by_parameter, needs};
use crate::rows::{self, SentBefore, SentRows};
use crate::step_facts::{is_same_file, rule_of, sites};
use crate::{keyless_runs, library, secrets, template};
use gate::secrets::{escape, names_in};
use host::{Browser, command_error};
use journal::Journal;
use protocol::cards::StandingApproval;
use protocol::ids::{Origin, is_private};
use protocol::journal::{Body, LedgerItem, Mode, Notice};
use protocol::port::CommandError;
use protocol::rows::RowsPlan;
use protocol::workflow::{AskStep, Parameter, ParameterValues, Replay, Step, Workflow, WorkflowRun, WorkflowSource};
use tools::StepInput;
use words::t;

/// Where a run's values come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    /// They are text, whatever they hold.
    Given,
    /// A job's, in which a placeholder stands for what has become a secret.
    Stored,
}

/// A replay whose workflow, values and rows are read and checked.
pub struct PreparedReplay {
    replay: Replay,
    /// What the user should know about how the rows were read.
    notes: Vec<String>,
}

/// The replay, as far as the workflow alone settles it.
async fn replay_of(journal: &Journal, source: &WorkflowSource) -> Result<Replay, CommandError> {
    let services = &journal.services;
    let (id, workflow, is_standing, memory) = match source {
        WorkflowSource::Saved(id) => {
            let saved = library::saved(&services.records, id).await?;
            (Some(saved.id), saved.workflow, saved.approved, id.clone())
        }
        WorkflowSource::Past(task) => (None, library::of_task(services, task).await?, false, String::new()),
    };
    let memory = if is_private(&journal.id.0) { journal.id.0.clone() } else { memory };
    Ok(Replay { id, workflow, is_standing, memory, ..Replay::default() })
}

/// The user's own files, in the conversation or given with the run.
fn file_names(journal: &Journal, run: &WorkflowRun) -> Vec<String> {
    let state = journal.state();
    state.files.iter().chain(&run.files).filter(|file| file.from.is_none()).map(|file| file.name.clone()).collect()
}

/// With what is remembered of the rows that were sent before.
async fn plan(
    journal: &Journal,
    browser: &dyn Browser,
    run: &WorkflowRun,
    replay: &Replay,
) -> Result<Option<(RowsPlan, SentBefore)>, CommandError> {
    let Some(file) = &run.rows else { return Ok(None) };
    let (needs, mut sent) = (needs(&replay.workflow, &run.values, file_names(journal, run))?, SentBefore::default());
    // A private window knows what was sent outside it, and not the other way round.
    for scope in replay.id.iter().filter(|id| **id != replay.memory).chain([&replay.memory]) {
        sent.by_key.extend(SentRows::new(&journal.services.records, scope).all().await?);
    }
    if let Some(id) = replay.id.as_ref().filter(|_| crate::replay::changes_something(&replay.workflow)) {
        sent.keyless = keyless_runs::of_workflow(&journal.services, id).await?;
    }
    Ok(Some((rows::plan_file(&journal.services, browser, file, &needs, &run.choices, &sent).await?, sent)))
}

/// What running the workflow for the run's table would do, in this conversation.
pub async fn plan_rows(journal: &Journal, browser: &dyn Browser, run: &WorkflowRun) -> Result<RowsPlan, CommandError> {
    let planned = plan(journal, browser, run, &replay_of(journal, &run.which).await?).await?;
    planned.map(|(plan, _)| plan).ok_or_else(|| command_error(t!("rows-no-table")))
}

impl PreparedReplay {
    pub async fn new(
        journal: &Journal,
        browser: &dyn Browser,
        run: &WorkflowRun,
        kind: ValueKind,
    ) -> Result<Self, CommandError> {
        let (mut replay, mut notes) = (replay_of(journal, &run.which).await?, Vec::new());
        if let Some((plan, sent)) = plan(journal, browser, run, &replay).await? {
            if !plan.doubts.is_empty() {
                return Err(command_error(plan.doubts.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")));
            }
            let mut rows = rows::share(plan.rows, run.share.unwrap_or((0, 1)));
            crate::replay::recall_reads(&journal.services, &replay.memory, &mut rows).await?;
            // The journal puts a placeholder where a cell holds a stored secret. No other may be taken for one.
            rows::edit_cells(&mut rows, escape);
            replay.repeated = rows.keys.iter().filter(|key| sent.by_key.contains_key(*key)).cloned().collect();
            (replay.rows, notes) = (Some(rows), plan.notes);
        }
        let mut given = by_parameter(&replay.workflow, &run.values)?;
        for parameter in replay.workflow.parameters.iter().filter(|_| kind == ValueKind::Given) {
            let is_for_a_secret = parameter.default.as_ref().is_some_and(|it| names_in(it).next().is_some());
            given.get_mut(&parameter.name).filter(|_| !is_for_a_secret).into_iter().for_each(|it| *it = escape(it));
        }
        if replay.id.is_none() {
            ask_for_what_must_be_given(&mut replay.workflow, &given);
        }
        replay.values = values_for(&replay, given)?;
        let settings = journal.services.records.settings().await?;
        secrets::check_stored(&replay.workflow, &replay.values, &settings.secrets)?;
        check_files(&replay, &file_names(journal, run))?;
        let has_model_step = replay.workflow.all_steps().iter().any(|step| matches!(step, Step::Model(_)));
        if has_model_step && settings.navigator_model().is_none() {
            return Err(command_error(t!("workflow-needs-model")));
        }
        let cells = replay.rows.iter().flat_map(|rows| {
            rows.columns.values().flat_map(|at| rows.table.rows.iter().filter_map(|row| row.get(*at)))
        });
        // The run reads its values from the journal, where these would be dots.
        let masks = journal.masks();
        for mut value in cells.chain(replay.values.values()).cloned() {
            masks.hide(&mut value);
            if value.contains(protocol::capture::MASK) {
                return Err(command_error(t!("workflow-value-masked")));
            }
        }
        Ok(Self { replay, notes })
    }

    /// Adds the events that start its run. `origin` is the site of the conversation's tab.
    pub fn begin(self, journal: &Journal, origin: Option<Origin>) {
        let Self { replay, notes } = self;
        // The name may have come with an imported file, so a site in it is not one that the user has typed.
        journal.add(Body::Relayed { sources: Default::default() });
        journal.add(Body::User { text: t!("workflow-task", name = &replay.workflow.name) });
        journal.add(Body::Start { mode: Mode::Act, origin });
        let pending = |number: &u32| LedgerItem { id: number.to_string(), ..LedgerItem::default() };
        let items = replay.rows.as_ref().map(|rows| rows.numbers.iter().map(pending).collect());
        let approval =
            replay.is_standing.then(|| StandingApproval { sites: sites(&replay.workflow), secrets: Vec::new() });
        journal.add(Body::Replay(Box::new(replay)));
        let notes = notes.into_iter().map(|note| Body::Notice(Notice::new("rows", note)));
        let ledger = items.map(|items| Body::Ledger { items, replace: true });
        approval.map(Body::Allowed).into_iter().chain(ledger).chain(notes).for_each(|body| _ = journal.add(body));
    }
}

/// A past task is replayed with no form for its values, so the user is asked for those that the model had written.
fn ask_for_what_must_be_given(workflow: &mut Workflow, given: &ParameterValues) {
    let start = workflow.start.clone();
    let is_missing = |it: &mut Parameter| {
        it.is_required()
            && it.list.is_empty()
            && !given.contains_key(&it.name)
            && template::names_in(&start).all(|name| name != it.name)
    };
    let ask = |Parameter { name, label, example, .. }| {
        let question = t!("workflow-ask-value", name = if label.is_empty() { name.replace('_', " ") } else { label });
        Step::Ask(AskStep {
            ask: name,
            question,
            options: Vec::from_iter((!example.contains("{{")).then_some(example)),
        })
    };
    let questions: Vec<_> = workflow.parameters.extract_if(.., is_missing).map(ask).collect();
    workflow.steps.splice(0..0, questions);
}

/// The values that are the same for every row. A list's parameters have none if its recorded items are used.
fn values_for(replay: &Replay, mut given: ParameterValues) -> Result<ParameterValues, CommandError> {
    let has_column = |it: &Parameter| replay.rows.as_ref().is_some_and(|rows| rows.columns.contains_key(&it.name));
    let parameters = &replay.workflow.parameters;
    let is_recorded = |list: &String, given: &ParameterValues| {
        let mut fields = parameters.iter().filter(|it| it.list == *list);
        fields.clone().any(|it| !it.values.is_empty())
            && fields.all(|it| !it.is_required() && !has_column(it) && !given.contains_key(&it.name))
    };
    let needed: Vec<_> = parameters.iter().filter(|it| !is_recorded(&it.list, &given) && !has_column(it)).collect();
    let mut missing = Vec::new();
    for Parameter { name, default, .. } in needed {
        match default {
            _ if given.contains_key(name) => {}
            Some(default) => drop(given.insert(name.clone(), default.clone())),
            None => missing.push(name.as_str()),
        }
    }
    given.retain(|name, _| !parameters.iter().any(|it| it.name == *name && has_column(it)));
    match missing.is_empty() {
        true => Ok(given),
        false => Err(command_error(t!("workflow-values-missing", parameters = missing.join(", ")))),
    }
}

/// Refuses a workflow that would stop at an upload for want of the file that a parameter names.
fn check_files(replay: &Replay, at_hand: &[String]) -> Result<(), CommandError> {
    for step in replay.workflow.tool_steps() {
        let Some(StepInput::File(argument)) = rule_of(&step.tool).input else { continue };
        let named = step.arguments.get(argument).and_then(|it| it.as_str()).into_iter().flat_map(template::names_in);
        let mut names = named.filter_map(|parameter| replay.values.get(parameter)).filter(|name| !name.is_empty());
        if let Some(name) = names.find(|name| !at_hand.iter().any(|own| is_same_file(own, name))) {
            return Err(command_error(t!("replay-no-file", name = name)));
        }
    }
    Ok(())
}
