//! The one card that a replay shows before it begins.

use super::Replayer;
use super::pass::describe_step;
use crate::step_facts::sites;
use gate::{Authority, Verdict};
use journal::{Ending, RunResult};
use protocol::cards::{Card, Decision, Effect, ProposedCall, StandingApproval};
use protocol::journal::{Body, EndStatus, Notice};
use protocol::port::CardAnswer;
use protocol::workflow::{Step, ToolStep};
use serde_json::json;
use std::collections::BTreeSet;
use words::t;

/// Its site, row and values, for a card.
fn step_details(step: &ToolStep) -> String {
    let place = step.site.iter().map(|site| site.0.clone()).chain(step.target.iter().map(|target| target.near.clone()));
    let values = step.arguments.values().filter_map(|value| value.as_str()).map(str::to_owned);
    place.chain(values).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

impl Replayer<'_> {
    /// It covers all the sites and, if steps are to be repeated for rows or items, those that would ask each time.
    pub(super) async fn request_approval(&mut self) -> RunResult {
        let (replay, records) = (self.replay.clone(), &self.journal.services.records);
        let is_approved = self.journal.state().task.replay.as_ref().is_some_and(|it| it.is_approved);
        let steps = replay.workflow.all_steps();
        let repeats = replay.rows.is_some() || steps.iter().any(|step| matches!(step, Step::ForEach(_)));
        let with_effects =
            |(index, step): (usize, &&Step)| Some((index, step.as_tool().filter(|it| !it.effects.is_empty())?.clone()));
        let asked_each_time: Vec<_> =
            steps.iter().enumerate().filter_map(with_effects).filter(|_| repeats && !is_approved).collect();
        let effects: Vec<_> =
            asked_each_time.iter().flat_map(|(_, step)| step.effects.clone()).chain([Effect::Act]).collect();
        let (origins, standing, settings) =
            (sites(&replay.workflow), records.grants().await?, records.settings().await?);
        let call = gate::Call { effects: &effects, origins: &origins, destination: None, text: None };
        let verdict = {
            let permissions = &self.journal.state().permissions;
            gate::judge(
                call,
                Authority { mode: self.dispatcher.offer().mode, permissions, standing: &standing, settings: &settings },
            )
        };
        let mut asked = match verdict {
            Verdict::Allow => BTreeSet::new(),
            Verdict::Refuse(_) => return Err(Notice::new("replay_refused", t!("replay-blocked")).into()),
            Verdict::Ask(effects) => effects,
        };
        // The gate knows that only by a value, and none has been read yet.
        let discloses = effects.contains(&Effect::Disclose) && settings.ask_before_acting;
        asked.extend(discloses.then_some(Effect::Disclose));
        if asked.is_empty() {
            return Ok(());
        }
        let is_read = |step: &&&Step| discloses && matches!(step, Step::Read(_) | Step::ReadTable(_));
        let sources: BTreeSet<_> = steps.iter().filter(is_read).filter_map(|step| step.site().cloned()).collect();
        let count = replay.rows.iter().map(|rows| (t!("rows"), rows.numbers.len().to_string()));
        let listed = asked_each_time.iter().map(|(index, step)| (describe_step(*index, step), step_details(step)));
        let step = ProposedCall {
            arguments: json!({ "name": replay.workflow.name }),
            origins: origins.clone(),
            values: count.chain(listed).collect(),
            ..ProposedCall::default()
        };
        let card = Card::Approval {
            effects: asked.into_iter().collect(),
            origins: origins.clone(),
            tool: "workflow".into(),
            steps: vec![step],
            sources: sources.into_iter().collect(),
        };
        match self.journal.ask(card).await? {
            Some(CardAnswer::Approval(Decision::Deny)) | None => return Err(Ending::new(EndStatus::Stopped)),
            Some(_) if asked_each_time.is_empty() => {}
            Some(_) => drop(self.journal.add(Body::Allowed(StandingApproval { sites: origins, secrets: Vec::new() }))),
        }
        Ok(())
    }
}
