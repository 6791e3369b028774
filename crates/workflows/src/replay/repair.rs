//! Repairs a step that no longer fits the page, with the control that a [`crate::Repairer`] names.

use super::{Replayer, describe_step};
use crate::repairer::{RepairQuestion, StepProblem};
use crate::{library, template};
use journal::{ReplayProgress, RunResult};
use protocol::journal::{Body, Notice};
use protocol::workflow::{ElementLocator, ParameterValues, Step};
use std::collections::BTreeSet;
use tools::names;
use words::t;

/// The parameters by which a target picks its row.
fn parameters(target: &ElementLocator) -> BTreeSet<String> {
    [&target.name, &target.near].into_iter().flat_map(|text| template::names_in(text)).map(str::to_owned).collect()
}

impl Replayer<'_> {
    /// Tells whether the workflow was repaired, so that the step at `index` is worth another try.
    pub(super) async fn repair(
        &mut self,
        index: usize,
        problem: StepProblem,
        values: &ParameterValues,
    ) -> RunResult<bool> {
        let ReplayProgress { replay, workflow, .. } = self.progress()?;
        let Some(saved) = workflow.steps.get(index) else { return Ok(false) };
        let step = template::fill(saved, values);
        // If the wanted row is not there, another row's control must not be taken in its place.
        let wanted = saved.target.as_ref().map(parameters).unwrap_or_default();
        let question = RepairQuestion { task: &workflow.name, step: &step, problem };
        let Some(reference) = self.repairer.choose_control(self.dispatcher, question).await? else { return Ok(false) };
        let target = self.dispatcher.page().resolve(&reference).await.ok().filter(|it| !it.is_frame());
        let Some(target) =
            target.filter(|it| problem == StepProblem::Covered || Some(&it.origin) == step.site.as_ref())
        else {
            return Ok(false);
        };
        let locator = template::locator_for(&target.record, values);
        let is_the_row = wanted.is_subset(&parameters(&locator));
        let mut repaired = (*workflow).clone();
        match problem {
            StepProblem::Covered => {
                let close = Step {
                    tool: names::CLICK_CONTROL.into(),
                    target: Some(locator),
                    site: Some(target.origin),
                    optional: true,
                    ..Step::default()
                };
                repaired.steps.insert(index, close);
            }
            _ if !is_the_row => return Ok(false),
            StepProblem::Missing | StepProblem::Several => repaired.steps[index].target = Some(locator),
        }
        self.journal.masks().hide_in_workflow(&mut repaired);
        let (step, name) = (describe_step(index, &step), target.record.name);
        let text = match &replay.id {
            Some(id) => {
                library::offer_repair(&self.journal.services.records, id, &replay.workflow, &repaired).await?;
                t!("replay-repaired", step = step, name = name)
            }
            None => t!("replay-repaired-unsaved", step = step, name = name),
        };
        self.journal.add(Body::Repaired { workflow: Box::new(repaired) });
        self.journal.add(Body::Notice(Notice::new("repaired", text)));
        Ok(true)
    }
}
