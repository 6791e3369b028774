//! Repairs a step that no longer fits the page, as an [`crate::Assistant`] says.

use super::Replayer;
use super::pass::{Pass, describe_step};
use super::program::Program;
use crate::assistant::{Repair, RepairQuestion, StepProblem};
use crate::record::locator_for;
use crate::step_facts::is_known_to_store;
use crate::{library, template};
use journal::RunResult;
use protocol::cards::Effect;
use protocol::journal::{Body, Notice};
use protocol::workflow::{ElementLocator, Restart, Step, ToolStep};
use std::collections::BTreeSet;
use std::rc::Rc;
use tools::names;
use view::matches_pattern;
use words::t;

/// The parameters by which a target picks its row.
fn parameters(target: &ElementLocator) -> BTreeSet<String> {
    [&target.name, &target.near, &target.nth]
        .into_iter()
        .flat_map(|text| template::names_in(text))
        .map(str::to_owned)
        .collect()
}

/// Puts `new` in place of the step that comes after `skipped` others. Tells whether that is among `steps`.
fn replace(steps: &mut Vec<Step>, skipped: &mut usize, new: &[Step]) -> bool {
    for at in 0..steps.len() {
        let Some(fewer) = skipped.checked_sub(1) else {
            steps.splice(at..=at, new.iter().cloned());
            return true;
        };
        *skipped = fewer;
        if steps[at].branches_mut().into_iter().any(|branch| replace(branch, skipped, new)) {
            return true;
        }
    }
    false
}

impl Replayer<'_> {
    /// Tells whether the workflow was repaired, so that the present instruction is worth another try. `step` is that
    /// instruction's, with its values.
    pub(super) async fn repair(&mut self, pass: &mut Pass, step: &ToolStep, problem: StepProblem) -> RunResult<bool> {
        let (program, workflow) = (self.program.clone(), self.workflow.clone());
        let (index, Some(saved)) = (program.instructions[pass.at].step, program.tool_step(pass.at)) else {
            return Ok(false);
        };
        // If the wanted row is not there, another row's control must not be taken in its place, nor the step left out.
        let wanted = saved.target.as_ref().map(parameters).unwrap_or_default();
        let is_in_sign_in = saved.effects.iter().all(|effect| *effect == Effect::Secret);
        let may_be_dropped = problem == StepProblem::Missing
            && wanted.is_empty()
            && !is_known_to_store(saved)
            && is_in_sign_in
            && program.has_work_from(pass.at + 1);
        let question = RepairQuestion { task: &workflow.name, step, problem, may_be_dropped };
        let name = describe_step(index, step);
        let (new, text) = match self.assistant.repair(self.dispatcher, question).await? {
            Some(Repair::NotNeeded) if may_be_dropped => {
                (vec![ToolStep { optional: true, ..saved.clone() }], t!("replay-not-needed", step = name))
            }
            Some(Repair::Control(reference)) => {
                let target = self.dispatcher.page().resolve(&reference).await.ok().filter(|it| !it.is_frame());
                let Some(target) =
                    target.filter(|it| problem == StepProblem::Covered || Some(&it.origin) == step.site.as_ref())
                else {
                    return Ok(false);
                };
                let mut keys = self.values(pass);
                keys.retain(|name, _| wanted.contains(name));
                let locator = locator_for(&target.record, &keys);
                let is_another_steps = |other: &ToolStep| {
                    !other.optional
                        && other.target.as_ref().is_some_and(|it| matches_pattern(&it.name, &target.record.name))
                };
                let new = match problem {
                    // Pressing Save closes a dialog too, and sends its form half filled.
                    StepProblem::Covered if workflow.tool_steps().any(is_another_steps) => return Ok(false),
                    StepProblem::Covered => {
                        let (tool, site) = (names::CLICK_CONTROL.into(), Some(target.origin));
                        vec![
                            ToolStep { tool, target: Some(locator), site, optional: true, ..ToolStep::default() },
                            saved.clone(),
                        ]
                    }
                    _ if !wanted.is_subset(&parameters(&locator)) => return Ok(false),
                    StepProblem::Missing | StepProblem::Several => {
                        vec![ToolStep { target: Some(locator), ..saved.clone() }]
                    }
                };
                (new, t!("replay-repaired", step = name, name = target.record.name))
            }
            Some(Repair::NotNeeded) | None => return Ok(false),
        };
        if matches!(pass.position.restart, Restart::Step(later) if later as usize > index) {
            pass.position.restart = Restart::Nowhere;
        }
        let mut repaired = (*workflow).clone();
        replace(&mut repaired.steps, &mut { index }, &new.into_iter().map(Step::Tool).collect::<Vec<_>>());
        self.journal.masks().hide_in_workflow(&mut repaired);
        let advice = match &self.replay.id {
            Some(id) => {
                library::offer_repair(&self.journal.services.records, id, &self.replay.workflow, &repaired).await?;
                t!("replay-repair-offered")
            }
            None => t!("replay-repair-unsaved"),
        };
        (self.program, self.workflow) = (Rc::new(Program::of(&repaired)), Rc::new(repaired.clone()));
        self.journal.add(Body::Repaired { workflow: Box::new(repaired) });
        // The steps may have been numbered anew.
        self.take_up(pass);
        self.journal.add(Body::Notice(Notice::new("repaired", format!("{text} {advice}"))));
        Ok(true)
    }
}
