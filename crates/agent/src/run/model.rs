//! One model, and one request to it.

use super::shared::Shared;
use super::spending;
use crate::context::budget::Budget;
use host::Models;
use journal::{Journal, RunResult, model_key};
use llm::Request;
use protocol::ids::CallId;
use protocol::journal::{Body, Notice, Output, Reply, RequestParameters, Role};
use protocol::model::{ModelInfo, ModelSettings, Quirk, Quirks, ToolCall};
use protocol::port::Delta;
use std::collections::BTreeSet;
use std::rc::Rc;
use words::t;

/// A model, with what is known about it.
#[derive(Clone)]
pub struct Model {
    client: Rc<dyn Models>,
    pub settings: ModelSettings,
    pub info: ModelInfo,
    pub quirks: Quirks,
    /// How many of this model's tokens there are to one that we estimate, if it has been seen to be more.
    pub scale: f64,
}

/// A request that gave no reply.
pub enum ModelFailure {
    /// The server refused a feature, such as images or tool calls. The request must be built again without it.
    FeatureRefused,
    /// The request did not fit the window, whose size has been corrected.
    Overflowed(Notice),
    Failed(Notice),
}

impl Model {
    pub async fn load(shared: &Shared, settings: &ModelSettings) -> RunResult<Self> {
        let (journal, client) = (&*shared.journal, shared.models.clone());
        check_local(journal, settings).await?;
        let info = client.info(settings).await;
        let mut quirks = journal.services.records.quirks(settings).await?;
        quirks.extend(info.quirks.iter().cloned());
        Ok(Self { client, settings: settings.clone(), info, quirks, scale: 1.0 })
    }

    fn name(&self) -> String {
        if self.settings.model.is_empty() { t!("the-model") } else { self.settings.model.clone() }
    }

    pub fn can_see(&self) -> bool {
        self.info.vision && self.takes_images()
    }

    /// It has not refused an image. That is enough for a model that the user chose to describe screenshots.
    pub fn takes_images(&self) -> bool {
        !self.quirks.contains(&Quirk::NoImages)
    }

    pub fn estimate(&self, request: &Request) -> u32 {
        llm::estimate_tokens(&self.settings, &self.quirks, request)
    }

    /// The window, in estimated tokens.
    pub fn window(&self) -> u32 {
        (f64::from(self.info.context_tokens) / self.scale) as u32
    }

    /// Sends one request, and journals the reply or what was learnt from its refusal.
    pub async fn ask(
        &mut self,
        journal: &Journal,
        role: Role,
        mut request: Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> RunResult<Result<Reply, ModelFailure>> {
        check_local(journal, &self.settings).await?;
        let estimated_input = self.estimate(&request);
        request.context_tokens = self.info.context_tokens;
        request.max_output_tokens = Budget { window: self.window(), fixed: 0 }.reply(estimated_input);
        journal.flush().await?;
        let started_ms = journal.services.clock.now_ms();
        let reply = match self.client.chat(&self.settings, &self.quirks, &request, on_delta).await {
            Ok(reply) => reply,
            Err(error) => return self.learn_from(journal, error, estimated_input).await.map(Err),
        };
        self.calibrate(reply.usage.map_or(0, |usage| usage.input()), estimated_input);

        let mut reply = Reply {
            role,
            cut_off: reply.cut_off,
            text: reply.text,
            reasoning: reply.reasoning,
            calls: with_unique_ids(reply.calls, &journal.state().call_ids),
            private: reply.private,
            usage: reply.usage,
            estimated_input,
            output_limit: request.max_output_tokens,
            cost_usd: reply.usage.zip(self.info.prices).map(|(usage, prices)| llm::cost_usd(&usage, &prices)),
            assumed_cost_usd: 0.0,
            duration_ms: journal.services.clock.now_ms().saturating_sub(started_ms),
            asked: (role == Role::Planner).then(|| Box::new(self.parameters_of(request))),
        };
        if reply.cost_usd.is_none() {
            reply.assumed_cost_usd = spending::assumed_cost_usd(&reply, &self.settings, self.info.prices);
        }
        journal.add(Body::Reply(reply.clone()));
        if reply.cut_off && reply.calls.is_empty() {
            let text = t!("reply-cut-off");
            journal.add(Body::Notice(Notice::new("cut_off", text)));
        }
        Ok(Ok(reply))
    }

    /// As [`Self::ask`], for a role whose every request is a transcript of its own, of one message.
    pub async fn ask_once(
        &mut self,
        journal: &Journal,
        role: Role,
        briefing: &Output,
        request: Request,
    ) -> RunResult<Result<Reply, ModelFailure>> {
        journal.add(Body::Briefing { role, new_epoch: Some(model_key(&self.settings)), output: briefing.clone() });
        self.ask(journal, role, request, &mut drop).await
    }

    fn parameters_of(
        &self,
        Request { system, response_schema, temperature, context_tokens, .. }: Request,
    ) -> RequestParameters {
        let ModelSettings { provider, model, constrain_output, .. } = self.settings.clone();
        let (server, quirks) = (llm::server_url(&self.settings), self.quirks.clone());
        RequestParameters {
            provider,
            server,
            model,
            constrain_output,
            quirks,
            context_tokens,
            system,
            response_schema,
            temperature,
        }
    }

    async fn learn_from(
        &mut self,
        journal: &Journal,
        error: llm::Error,
        estimated_input: u32,
    ) -> RunResult<ModelFailure> {
        let problem = Notice::new(error.code(), error.to_string());
        Ok(match error {
            llm::Error::Refused(quirk) if self.quirks.insert(quirk.clone()) => {
                let text = t!("stepped-down", what = llm::describe_quirk(&quirk), model = self.name());
                journal.notice_once(Notice::new("stepped_down", text));
                journal.services.records.edit_quirks(&self.settings, |quirks| quirks.extend([quirk])).await?;
                ModelFailure::FeatureRefused
            }
            llm::Error::Overflow { window } => {
                match window.filter(|window| *window < self.info.context_tokens) {
                    Some(window) => self.info.context_tokens = window,
                    // The window is known, so it is our count that was too low.
                    None if window.is_some() => self.scale *= 1.25,
                    None => self.scale = f64::from(self.info.context_tokens) / f64::from(estimated_input.max(1)) * 1.1,
                }
                ModelFailure::Overflowed(problem)
            }
            _ => ModelFailure::Failed(problem),
        })
    }

    /// Some tokenisers make more tokens than we estimate. A count far above the estimate is ignored, as it must be of
    /// something else, such as a running total.
    fn calibrate(&mut self, reported_input: u64, estimated_input: u32) {
        let ratio = reported_input as f64 / f64::from(estimated_input.max(1));
        if ratio <= 1.5 {
            self.scale = self.scale.max(ratio);
        }
    }
}

/// Checked before each request, so that turning the switch on holds for a run under way.
async fn check_local(journal: &Journal, model: &ModelSettings) -> RunResult {
    let settings = journal.services.records.settings().await?;
    Ok(crate::settings::check_local(&settings, model).map_err(|refusal| Notice::new("not_local", refusal.text))?)
}

/// Some servers give no ids, and some the same ones in every reply. Nine alphanumerics suit every provider.
fn with_unique_ids(mut calls: Vec<ToolCall>, earlier: &BTreeSet<CallId>) -> Vec<ToolCall> {
    let mut fresh = BTreeSet::new();
    let mut serial = earlier.len();
    for call in &mut calls {
        while call.id.0.is_empty() || earlier.contains(&call.id) || !fresh.insert(call.id.clone()) {
            serial += 1;
            call.id = CallId(format!("call{serial:05}"));
        }
    }
    calls
}
