//! Carries out a workflow, once or for each row. Its calls pass the dispatcher and the gate as a model's do.

mod repair;
mod report;
mod steps;

use super::{Ending, Flow, Run};
use crate::gate::{self, Authority, Verdict};
use crate::workflows::{self, PROBLEM, Progress};
use protocol::ids::Origin;
use protocol::journal::{Allowance, Body, Card, Decision, Effect, EndStatus, ItemStatus, LedgerItem, Notice, Proposal};
use protocol::port::CardAnswer;
use protocol::workflow::{Rows, Step, Values};
use serde_json::json;
use std::collections::BTreeSet;
use std::convert::Infallible;
use words::t;

/// After this many rows have failed one after another, something is wrong with more than the rows.
const FAILURES: u32 = 5;

/// Why a row was not finished, for the user.
type Problem = String;

fn describe(index: usize, step: &Step) -> String {
    let what = step.target.as_ref().map(|target| target.name.as_str()).filter(|name| !name.is_empty());
    t!("replay-step", number = index + 1, what = what.unwrap_or(&step.tool))
}

/// Its site, row and values, for a card.
fn in_full(step: &Step) -> String {
    let place = step.site.iter().map(|site| site.0.clone()).chain(step.target.iter().map(|target| target.near.clone()));
    let values = step.arguments.values().filter_map(|value| value.as_str()).map(str::to_owned);
    place.chain(values).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn unsuccessful(answer: String) -> Ending {
    Ending { answer, ..Ending::bare(EndStatus::Unsuccessful) }
}

impl Run<'_> {
    fn progress(&self) -> Flow<Progress> {
        self.journal.state().task.replay.clone().ok_or_else(|| Ending::bare(EndStatus::Stopped))
    }

    /// Whether the user's yes to the workflow answers what the gate would ask about the step under way.
    pub(super) fn is_covered(&self, asked: &BTreeSet<Effect>, origins: &[Origin]) -> bool {
        self.covered.as_ref().is_some_and(|(site, effects)| {
            origins.iter().all(|origin| origin == site) && asked.iter().all(|effect| effects.contains(effect))
        })
    }

    pub(super) async fn replay(&mut self) -> Flow<Infallible> {
        self.heard = self.journal.state().last_user_message;
        self.context.budget_tokens = self.team.budget.result();
        self.ask_leave().await?;
        let replay = self.progress()?.replay;
        let ending = match &replay.rows {
            Some(rows) => self.each_row(rows, &replay.values).await?,
            None => match self.row(0, &replay.values).await? {
                Ok(()) => Ending {
                    answer: t!("replay-done", name = &replay.workflow.name),
                    ..Ending::bare(EndStatus::Finished)
                },
                Err(problem) => return Err(Notice::new("replay_stopped", problem).into()),
            },
        };
        // A model that is asked about it later has seen none of its steps.
        self.guide("A saved workflow did that task, without you.");
        self.conversation.closing.set(true);
        Err(ending)
    }

    /// One card for all its sites and, if it is to run for many rows, for the steps that would ask each time.
    async fn ask_leave(&mut self) -> Flow {
        let Progress { replay, is_approved, .. } = self.progress()?;
        let (workflow, records) = (&replay.workflow, &self.journal.host.records);
        let weighty = workflow.steps.iter().enumerate().filter(|(_, step)| !step.effects.is_empty());
        let weighty: Vec<_> = weighty.filter(|_| replay.rows.is_some() && !is_approved).collect();
        let effects: Vec<_> = weighty.iter().flat_map(|(_, step)| step.effects.clone()).chain([Effect::Act]).collect();
        let (origins, standing, settings) =
            (workflows::sites(workflow), records.grants().await?, records.settings().await?);
        let call = gate::Call { effects: &effects, origins: &origins, destination: None, text: None };
        let verdict = {
            let permissions = &self.journal.state().permissions;
            gate::judge(
                call,
                Authority { mode: self.team.offer.mode, permissions, standing: &standing, settings: &settings },
            )
        };
        let effects = match verdict {
            Verdict::Allow => return Ok(()),
            Verdict::Refuse(_) => return Err(Notice::new("replay_refused", t!("replay-blocked")).into()),
            Verdict::Ask(effects) => effects.into_iter().collect(),
        };
        let count = replay.rows.iter().map(|rows| (t!("rows"), rows.numbers.len().to_string()));
        let values = count.chain(weighty.iter().map(|(index, step)| (describe(*index, step), in_full(step)))).collect();
        let step = Proposal {
            arguments: json!({ "name": workflow.name }),
            origins: origins.clone(),
            values,
            ..Proposal::default()
        };
        let card = Card::Approval {
            effects,
            origins: origins.clone(),
            tool: "workflow".into(),
            steps: vec![step],
            sources: Vec::new(),
        };
        match self.journal.ask(card).await? {
            Some(CardAnswer::Approval(Decision::Deny)) | None => return Err(Ending::bare(EndStatus::Stopped)),
            Some(_) if weighty.is_empty() => {}
            Some(_) => drop(self.journal.add(Body::Allowed(Allowance { sites: origins, secrets: Vec::new() }))),
        }
        Ok(())
    }

    async fn each_row(&mut self, rows: &Rows, defaults: &Values) -> Flow<Ending> {
        let mut failures = 0;
        for (row, (cells, number)) in rows.table.rows.iter().zip(&rows.numbers).enumerate() {
            let item = |status, problem: Option<String>| LedgerItem {
                id: number.to_string(),
                status,
                fields: problem.map(|problem| (PROBLEM.to_owned(), problem)).into_iter().collect(),
                ..LedgerItem::default()
            };
            let status = self.journal.state().ledger.get(row).map(|item| item.status);
            if !matches!(status, Some(ItemStatus::Pending | ItemStatus::Acted)) {
                continue;
            }
            if failures == FAILURES {
                let results = self.save_results(rows).await;
                return Err(
                    Notice::new("rows_failing", format!("{} {results}", t!("rows-failing", count = FAILURES))).into()
                );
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
        let results = self.save_results(rows).await;
        let (answer, has_failures) = self.sum_up(&results);
        Ok(if has_failures { unsuccessful(answer) } else { Ending { answer, ..Ending::bare(EndStatus::Finished) } })
    }
}
