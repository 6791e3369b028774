//! Asks the navigator's model, if there is one, about a workflow's step that no longer fits the page.

use super::model::{Model, ModelFailure};
use super::shared::Shared;
use super::spending;
use crate::context::budget::Budget;
use crate::prompt::{self, page_content};
use async_trait::async_trait;
use journal::RunResult;
use llm::{Message, Request};
use page::Extent;
use page::Ref;
use protocol::journal::Role;
use protocol::model::ModelSettings;
use serde_json::json;
use tools::{Caller, Dispatcher, names};
use workflows::{RepairQuestion, Repairer, StepProblem};

pub struct ModelRepairer<'a> {
    pub shared: &'a Shared,
    /// The navigator as it was when the run began.
    pub model: Option<&'a ModelSettings>,
}

/// A repair makes no call while it waits, and looks at the page only afterwards.
struct BeforeRepair;

impl Caller for BeforeRepair {}

#[async_trait(?Send)]
impl Repairer for ModelRepairer<'_> {
    async fn choose_control(
        &self,
        dispatcher: &mut Dispatcher,
        question: RepairQuestion<'_>,
    ) -> RunResult<Option<Ref>> {
        let (journal, RepairQuestion { task, step, problem }) = (&self.shared.journal, question);
        let Some(settings) = self.model else { return Ok(None) };
        spending::pause_at_cap(journal).await?;
        dispatcher.wait_while_paused(&mut BeforeRepair).await?;
        let mut model = Model::load(self.shared, settings).await?;
        dispatcher.page().set_budget(Budget { window: model.window(), fixed: 0 }.result());
        let Ok(view) = dispatcher.page().show(Some(Extent::Page), 1).await else { return Ok(None) };
        let saved = json!({ "task": task, "tool": step.tool, "arguments": step.arguments, "control": step.target });
        let mut briefing = dispatcher.output(format!("{view}\nThe step: {saved}"));
        briefing.text = format!("{}\n\n{}", page_content(&briefing.text), instruction(problem));
        let name = if problem == StepProblem::Covered { names::CLICK_CONTROL } else { &step.tool };
        let tools =
            [name, names::DONE].iter().filter_map(|name| Some(dispatcher.registry.get(name)?.schema())).collect();
        let messages = vec![Message::User { text: briefing.text.clone(), images: Vec::new() }];
        let request = Request { system: prompt::REPAIRER.into(), messages, tools, ..Request::default() };
        loop {
            match model.ask_once(journal, Role::Repairer, &briefing, request.clone()).await? {
                Ok(reply) => {
                    let reference = reply.calls.first().map(|call| call.arguments["ref"].clone());
                    return Ok(reference.and_then(|reference| serde_json::from_value(reference).ok()));
                }
                Err(ModelFailure::FeatureRefused) => {}
                Err(ModelFailure::Overflowed(problem) | ModelFailure::Failed(problem)) => {
                    journal.notice_once(problem);
                    return Ok(None);
                }
            }
        }
    }
}

fn instruction(problem: StepProblem) -> &'static str {
    match problem {
        StepProblem::Missing => "No control has that name now. Make the step's call on the one that does the same job.",
        StepProblem::Several => "Several controls fit. Make the step's call on the one that is meant.",
        StepProblem::Covered => {
            "Something covers its control. Click what closes that, agreeing to as little as you can."
        }
    }
}
