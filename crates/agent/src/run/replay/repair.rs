//! Asks the model, if there is one, about one step that no longer fits. It can name a control and nothing more.

use super::describe;
use crate::context::budget::Budget;
use crate::page::{Extent, Ref};
use crate::prompt::{self, page_content};
use crate::run::model::{Model, Setback};
use crate::run::{Flow, Run};
use crate::tools::{TOOLS, schema_of};
use crate::workflows::{self, Progress, template};
use llm::{Message, Request};
use protocol::journal::{Body, Notice, Role};
use protocol::workflow::{Meaning, Step, Values};
use serde_json::json;
use std::collections::BTreeSet;
use words::t;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    Missing,
    Several,
    Covered,
}

impl Trouble {
    pub fn told(self, step: String) -> String {
        match self {
            Self::Missing => t!("replay-missing", step = step),
            Self::Several => t!("replay-several", step = step),
            Self::Covered => t!("replay-covered", step = step),
        }
    }

    fn asked(self) -> &'static str {
        match self {
            Self::Missing => "No control has that name now. Make the step's call on the one that does the same job.",
            Self::Several => "Several controls fit. Make the step's call on the one that is meant.",
            Self::Covered => "Something covers its control. Click what closes that, agreeing to as little as you can.",
        }
    }
}

/// Those by which a target picks its row.
fn parameters(target: &Meaning) -> BTreeSet<String> {
    [&target.name, &target.near].into_iter().flat_map(|text| template::names_in(text)).map(str::to_owned).collect()
}

impl Run<'_> {
    /// Tells whether the workflow was mended, so that the step at `index` is worth another try.
    pub(super) async fn repair(&mut self, index: usize, trouble: Trouble, values: &Values) -> Flow<bool> {
        let Progress { replay, workflow, .. } = self.progress()?;
        let Some(saved) = workflow.steps.get(index) else { return Ok(false) };
        let step = template::fill(saved, values);
        // Another row's control is no stand-in for that of a row which is not there.
        let wanted = saved.target.as_ref().map(parameters).unwrap_or_default();
        let Some(reference) = self.ask_for_control(&workflow.name, &step, trouble).await? else { return Ok(false) };
        let target = self.context.page.resolve(&reference).await.ok().filter(|it| !it.is_frame());
        let Some(target) = target.filter(|it| trouble == Trouble::Covered || Some(&it.origin) == step.site.as_ref())
        else {
            return Ok(false);
        };
        let meaning = template::meaning(&target.record, values);
        let is_the_row = wanted.is_subset(&parameters(&meaning));
        let mut mended = (*workflow).clone();
        match trouble {
            Trouble::Covered => {
                let close = Step {
                    tool: "click_ax".into(),
                    target: Some(meaning),
                    site: Some(target.origin),
                    optional: true,
                    ..Step::default()
                };
                mended.steps.insert(index, close);
            }
            _ if !is_the_row => return Ok(false),
            Trouble::Missing | Trouble::Several => mended.steps[index].target = Some(meaning),
        }
        self.journal.masks().hide_in_workflow(&mut mended);
        let (step, name) = (describe(index, &step), target.record.name);
        let text = match &replay.id {
            Some(id) => {
                workflows::offer_repair(&self.journal.host.records, id, &replay.workflow, &mended).await?;
                t!("replay-repaired", step = step, name = name)
            }
            None => t!("replay-repaired-unsaved", step = step, name = name),
        };
        self.journal.add(Body::Mended { workflow: Box::new(mended) });
        self.journal.add(Body::Notice(Notice::new("repaired", text)));
        Ok(true)
    }

    async fn ask_for_control(&mut self, task: &str, step: &Step, trouble: Trouble) -> Flow<Option<Ref>> {
        let Some(settings) = self.team.settings.navigator_model() else { return Ok(None) };
        let mut model = Model::learn_about(self.journal, settings).await?;
        self.context.page.set_budget(Budget { window: model.window(), fixed: 0 }.result());
        let Ok(view) = self.context.page.show(Some(Extent::Page), 1).await else { return Ok(None) };
        let told = json!({ "task": task, "tool": step.tool, "arguments": step.arguments, "control": step.target });
        let mut output = self.output(format!("{view}\nThe step: {told}"));
        output.text = format!("{}\n\n{}", page_content(&output.text), trouble.asked());
        let name = if trouble == Trouble::Covered { "click_ax" } else { &step.tool };
        let tools: Vec<_> =
            TOOLS.iter().filter(|tool| [name, "done"].contains(&tool.spec.name)).map(schema_of).collect();
        loop {
            let messages = vec![Message::User { text: output.text.clone(), images: Vec::new() }];
            let request =
                Request { system: prompt::REPAIRER.into(), messages, tools: tools.clone(), ..Request::default() };
            let new_epoch = Some(crate::records::model_key(&model.settings));
            self.journal.add(Body::Briefing { role: Role::Repairer, new_epoch, output: output.clone() });
            match model.ask(self.journal, Role::Repairer, request, &mut drop).await? {
                Ok(reply) => {
                    return Ok(reply
                        .calls
                        .first()
                        .and_then(|call| serde_json::from_value(call.arguments["ref"].clone()).ok()));
                }
                Err(Setback::SteppedDown) => {}
                Err(Setback::Overflowed(problem) | Setback::Failed(problem)) => {
                    self.journal.notice_once(problem);
                    return Ok(None);
                }
            }
        }
    }
}
