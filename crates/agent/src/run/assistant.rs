//! Has the navigator's model, if there is one, repair a workflow's step or write a value for it.

use super::model::{Model, ModelFailure};
use super::shared::Shared;
use super::{planner, spending};
use crate::context::budget::Budget;
use crate::prompt::{self, page_content};
use async_trait::async_trait;
use journal::RunResult;
use llm::{Message, Request};
use page::Extent;
use protocol::journal::{Notice, Output, Reply, Role};
use protocol::model::{ModelSettings, ToolSchema};
use serde_json::{Value, json};
use tools::{Caller, Dispatcher, names};
use words::t;
use workflows::{Assistant, Repair, RepairQuestion, StepProblem, ValueQuestion};

const NOT_NEEDED: &str = "skip_step";

pub struct ModelAssistant<'a> {
    pub shared: &'a Shared,
    /// The navigator as it was when the run began.
    pub model: Option<&'a ModelSettings>,
}

/// The assistant makes no call while it waits, and looks at the page only afterwards.
struct BeforeAsking;

impl Caller for BeforeAsking {}

impl ModelAssistant<'_> {
    async fn load(&self, dispatcher: &mut Dispatcher, settings: &ModelSettings) -> RunResult<Model> {
        spending::pause_at_cap(&self.shared.journal).await?;
        dispatcher.wait_while_paused(&mut BeforeAsking).await?;
        let model = Model::load(self.shared, settings).await?;
        dispatcher.page().set_budget(Budget { window: model.window(), fixed: 0 }.result());
        Ok(model)
    }

    async fn ask(
        &self,
        mut model: Model,
        role: Role,
        briefing: Output,
        request: Request,
    ) -> RunResult<Result<Reply, Notice>> {
        let request =
            Request { messages: vec![Message::User { text: briefing.text.clone(), images: Vec::new() }], ..request };
        loop {
            match model.ask_once(&self.shared.journal, role, &briefing, request.clone()).await? {
                Ok(reply) => return Ok(Ok(reply)),
                Err(ModelFailure::FeatureRefused) => {}
                Err(ModelFailure::Overflowed(problem) | ModelFailure::Failed(problem)) => return Ok(Err(problem)),
            }
        }
    }
}

#[async_trait(?Send)]
impl Assistant for ModelAssistant<'_> {
    async fn repair(&self, dispatcher: &mut Dispatcher, question: RepairQuestion<'_>) -> RunResult<Option<Repair>> {
        let RepairQuestion { task, step, problem, may_be_dropped } = question;
        let Some(settings) = self.model else { return Ok(None) };
        let model = self.load(dispatcher, settings).await?;
        let Ok(view) = dispatcher.page().show(Some(Extent::Page), 1).await else { return Ok(None) };
        let saved = json!({ "task": task, "tool": step.tool, "arguments": step.arguments, "control": step.target });
        let mut briefing = dispatcher.output(format!("{view}\nThe step: {saved}"));
        briefing.text = format!("{}\n\n{}", page_content(&briefing.text), instruction(problem));
        let name = if problem == StepProblem::Covered { names::CLICK_CONTROL } else { &step.tool };
        let skip = may_be_dropped.then(|| ToolSchema {
            name: NOT_NEEDED.into(),
            description: "The page no longer needs this step, as when the user is signed in already.".into(),
            parameters: json!({ "type": "object", "properties": {} }),
        });
        let schemas = [name, names::DONE].into_iter().filter_map(|name| Some(dispatcher.registry.get(name)?.schema()));
        let request =
            Request { system: prompt::REPAIRER.into(), tools: schemas.chain(skip).collect(), ..Request::default() };
        let reply = self.ask(model, Role::Repairer, briefing, request).await?;
        let call = reply
            .map_err(|problem| self.shared.journal.notice_once(problem))
            .ok()
            .and_then(|it| it.calls.into_iter().next());
        Ok(call.and_then(|call| match call.name == NOT_NEEDED {
            true => Some(Repair::NotNeeded),
            false => serde_json::from_value(call.arguments["ref"].clone()).ok().map(Repair::Control),
        }))
    }

    async fn write_value(&self, dispatcher: &mut Dispatcher, question: ValueQuestion<'_>) -> RunResult<Option<Value>> {
        let ValueQuestion { prompt, schema, with_page } = question;
        let settings = self.model.ok_or_else(|| Notice::new("model_needed", t!("workflow-needs-model")))?;
        let model = self.load(dispatcher, settings).await?;
        let view = match with_page {
            true => dispatcher
                .page()
                .show(Some(Extent::Page), 1)
                .await
                .map_or_else(|error| error.to_string(), |it| it.to_string()),
            false => String::new(),
        };
        let mut briefing = dispatcher.output(view);
        let page = if with_page { page_content(&briefing.text) } else { String::new() };
        let today = self.shared.journal.services.clock.today();
        briefing.text =
            dispatcher.masked(format!("{page}\n\nToday is {today}.\n{prompt}\nThe schema: {schema}").trim().to_owned());
        let request =
            Request { system: prompt::WRITER.into(), response_schema: Some(schema.clone()), ..Request::default() };
        let reply = self.ask(model, Role::Writer, briefing, request).await??;
        Ok(planner::parse(&reply.text, schema).filter(|_| !reply.cut_off))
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
