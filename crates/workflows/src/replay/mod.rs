//! Carries out a workflow, once or for each row. Its calls pass the dispatcher and the gate as a model's do.

mod repair;
mod report;
mod steps;

use crate::repairer::Repairer;
use crate::rows::PROBLEM_FIELD;
use crate::step_facts::sites;
use gate::{Authority, Verdict};
use host::Browser;
use journal::{Ending, Journal, ReplayProgress, RunResult};
use protocol::cards::{Card, Decision, Effect, ProposedCall, StandingApproval};
use protocol::journal::{Body, EndStatus, ItemStatus, LedgerItem, Notice};
use protocol::port::CardAnswer;
use protocol::rows::InputRows;
use protocol::workflow::{ParameterValues, Step};
use serde_json::json;
use std::rc::Rc;
use tools::Dispatcher;
use words::t;

/// After this many rows have failed one after another, something is wrong with more than the rows.
const MAX_FAILURES_IN_A_ROW: u32 = 5;

/// Why a row was not finished, for the user.
type RowError = String;

fn describe_step(index: usize, step: &Step) -> String {
    let what = step.target.as_ref().map(|target| target.name.as_str()).filter(|name| !name.is_empty());
    t!("replay-step", number = index + 1, what = what.unwrap_or(&step.tool))
}

/// Its site, row and values, for a card.
fn step_details(step: &Step) -> String {
    let place = step.site.iter().map(|site| site.0.clone()).chain(step.target.iter().map(|target| target.near.clone()));
    let values = step.arguments.values().filter_map(|value| value.as_str()).map(str::to_owned);
    place.chain(values).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Takes the replay that the journal holds to its end, from wherever it was left.
pub async fn replay(journal: &Journal, dispatcher: &mut Dispatcher, repairer: &dyn Repairer) -> RunResult<Ending> {
    let browser = dispatcher.page().browser();
    Replayer { journal, dispatcher, browser, repairer }.run().await
}

struct Replayer<'a> {
    journal: &'a Journal,
    dispatcher: &'a mut Dispatcher,
    browser: Rc<dyn Browser>,
    repairer: &'a dyn Repairer,
}

impl Replayer<'_> {
    fn progress(&self) -> RunResult<ReplayProgress> {
        self.journal.state().task.replay.clone().ok_or_else(|| Ending::new(EndStatus::Stopped))
    }

    async fn run(&mut self) -> RunResult<Ending> {
        self.dispatcher.acknowledge_messages();
        self.request_approval().await?;
        let replay = self.progress()?.replay;
        let ending = match &replay.rows {
            Some(rows) => self.each_row(rows, &replay.values).await?,
            None => match self.row(0, &replay.values).await? {
                Ok(()) => Ending::with_answer(EndStatus::Finished, t!("replay-done", name = &replay.workflow.name)),
                Err(problem) => return Err(Notice::new("replay_stopped", problem).into()),
            },
        };
        // For a model that is asked about the task later, and has seen none of its steps.
        self.journal.add(Body::Guidance { text: "A saved workflow did that task, without you.".into() });
        Ok(ending)
    }

    /// One card for all its sites and, if it is to run for many rows, for the steps that would ask each time.
    async fn request_approval(&mut self) -> RunResult {
        let ReplayProgress { replay, is_approved, .. } = self.progress()?;
        let (workflow, records) = (&replay.workflow, &self.journal.services.records);
        let asked_each_time = workflow.steps.iter().enumerate().filter(|(_, step)| !step.effects.is_empty());
        let asked_each_time: Vec<_> = asked_each_time.filter(|_| replay.rows.is_some() && !is_approved).collect();
        let effects: Vec<_> =
            asked_each_time.iter().flat_map(|(_, step)| step.effects.clone()).chain([Effect::Act]).collect();
        let (origins, standing, settings) = (sites(workflow), records.grants().await?, records.settings().await?);
        let call = gate::Call { effects: &effects, origins: &origins, destination: None, text: None };
        let verdict = {
            let permissions = &self.journal.state().permissions;
            gate::judge(
                call,
                Authority { mode: self.dispatcher.offer().mode, permissions, standing: &standing, settings: &settings },
            )
        };
        let effects = match verdict {
            Verdict::Allow => return Ok(()),
            Verdict::Refuse(_) => return Err(Notice::new("replay_refused", t!("replay-blocked")).into()),
            Verdict::Ask(effects) => effects.into_iter().collect(),
        };
        let count = replay.rows.iter().map(|rows| (t!("rows"), rows.numbers.len().to_string()));
        let values = count
            .chain(asked_each_time.iter().map(|(index, step)| (describe_step(*index, step), step_details(step))))
            .collect();
        let step = ProposedCall {
            arguments: json!({ "name": workflow.name }),
            origins: origins.clone(),
            values,
            ..ProposedCall::default()
        };
        let card = Card::Approval {
            effects,
            origins: origins.clone(),
            tool: "workflow".into(),
            steps: vec![step],
            sources: Vec::new(),
        };
        match self.journal.ask(card).await? {
            Some(CardAnswer::Approval(Decision::Deny)) | None => return Err(Ending::new(EndStatus::Stopped)),
            Some(_) if asked_each_time.is_empty() => {}
            Some(_) => drop(self.journal.add(Body::Allowed(StandingApproval { sites: origins, secrets: Vec::new() }))),
        }
        Ok(())
    }

    async fn each_row(&mut self, rows: &InputRows, defaults: &ParameterValues) -> RunResult<Ending> {
        let mut failures = 0;
        for (row, (cells, number)) in rows.table.rows.iter().zip(&rows.numbers).enumerate() {
            let item = |status, problem: Option<String>| LedgerItem {
                id: number.to_string(),
                status,
                fields: problem.map(|problem| (PROBLEM_FIELD.to_owned(), problem)).into_iter().collect(),
                ..LedgerItem::default()
            };
            let status = self.journal.state().ledger.get(row).map(|item| item.status);
            if !matches!(status, Some(ItemStatus::Pending | ItemStatus::Acted)) {
                continue;
            }
            if failures == MAX_FAILURES_IN_A_ROW {
                let results = report::save_results(self.journal, self.dispatcher.fetcher(), rows).await;
                return Err(Notice::new(
                    "rows_failing",
                    format!("{} {results}", t!("rows-failing", count = MAX_FAILURES_IN_A_ROW)),
                )
                .into());
            }
            let mut values = defaults.clone();
            values.extend(
                rows.columns.iter().map(|(name, at)| (name.clone(), cells.get(*at).map_or("", |it| it.trim()).into())),
            );
            self.journal.add(Body::Ledger { items: vec![item(ItemStatus::Acted, None)], replace: false });
            let problem = self.row(row, &values).await?.err();
            failures = if problem.is_some() { failures + 1 } else { 0 };
            let status = if problem.is_some() { ItemStatus::Failed } else { ItemStatus::Processed };
            self.journal.add(Body::Ledger { items: vec![item(status, problem)], replace: false });
        }
        let results = report::save_results(self.journal, self.dispatcher.fetcher(), rows).await;
        Ok(report::ending(&self.journal.state().ledger, &results))
    }
}
