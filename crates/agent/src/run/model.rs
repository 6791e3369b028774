//! The models of a run, and one request to any of them.

use super::Flow;
use crate::context::budget::Budget;
use crate::journal::Journal;
use crate::skills::Kit;
use crate::tools::Offer;
use llm::Request;
use protocol::ids::CallId;
use protocol::journal::{Asked, Body, Mode, Notice, Reply, Role};
use protocol::model::{Facts, ModelSettings, Quirk, Quirks, Tier, ToolCall};
use protocol::port::Delta;
use protocol::settings::Settings;
use std::collections::BTreeSet;
use std::rc::Rc;
use words::t;

/// A model, with what is known about it.
#[derive(Clone)]
pub struct Model {
    pub settings: ModelSettings,
    pub facts: Facts,
    pub quirks: Quirks,
    /// How many of this model's tokens there are to one that we estimate, if it has been seen to be more.
    pub scale: f64,
}

/// The settings as they were when the run started or last resumed, and what follows from them.
pub struct Team {
    pub settings: Settings,
    pub navigator: Model,
    pub planner: Option<Model>,
    pub describer: Option<Model>,
    pub kit: Rc<Kit>,
    /// These two are settled when an epoch opens.
    pub offer: Offer,
    pub budget: Budget,
}

impl Team {
    pub async fn assemble(journal: &Journal) -> Flow<Self> {
        let settings = journal.host.records.settings().await?;
        let navigator = settings.navigator_model().ok_or_else(|| Notice::new("no_model", t!("no-model")))?;
        let navigator = Model::learn_about(journal, navigator).await?;
        let [mut planner, mut describer] = [None, None];
        for (id, model) in [(&settings.planner, &mut planner), (&settings.describer, &mut describer)] {
            if let Some(chosen) = id.as_ref().and_then(|id| settings.model(id)) {
                *model = Some(Model::learn_about(journal, chosen).await?);
            }
        }
        let offer = Offer {
            mode: journal.state().mode,
            tier: navigator.facts.tier,
            vision: false,
            profile: settings.use_profile,
            files: false,
            skills: false,
            inspector: false,
        };
        let budget = Budget { window: navigator.facts.context_tokens, fixed: 0 };
        let kit = Rc::new(Kit::gather(journal).await);
        Ok(Self { settings, navigator, planner, describer, kit, offer, budget })
    }
}

impl Team {
    /// For a replay, which may use every tool and asks no server anything.
    pub async fn without_models(journal: &Journal) -> Flow<Self> {
        const WINDOW: u32 = 16_384;
        let facts =
            Facts { context_tokens: WINDOW, tier: Tier::Full, vision: false, prices: None, quirks: Quirks::new() };
        Ok(Self {
            settings: journal.host.records.settings().await?,
            navigator: Model { settings: ModelSettings::default(), facts, quirks: Quirks::new(), scale: 1.0 },
            planner: None,
            describer: None,
            kit: Rc::default(),
            offer: Offer {
                mode: Mode::Act,
                tier: Tier::Full,
                vision: false,
                profile: false,
                files: true,
                skills: false,
                inspector: false,
            },
            budget: Budget { window: WINDOW, fixed: 0 },
        })
    }
}

/// A request that gave no reply.
pub enum Setback {
    /// The model refused something that it now goes without, so the request must be built again.
    SteppedDown,
    /// The window is smaller than was thought, and is now taken to be.
    Overflowed(Notice),
    Failed(Notice),
}

impl Model {
    pub async fn learn_about(journal: &Journal, settings: &ModelSettings) -> Flow<Self> {
        keep_local(journal, settings).await?;
        let facts = journal.host.models.facts(settings).await;
        let mut quirks = journal.host.records.quirks(settings).await?;
        quirks.extend(facts.quirks.iter().cloned());
        Ok(Self { settings: settings.clone(), facts, quirks, scale: 1.0 })
    }

    fn name(&self) -> String {
        if self.settings.model.is_empty() { t!("the-model") } else { self.settings.model.clone() }
    }

    pub fn can_see(&self) -> bool {
        self.facts.vision && self.takes_images()
    }

    /// It has not refused one. That is enough for a model that the user chose to describe screenshots.
    pub fn takes_images(&self) -> bool {
        !self.quirks.contains(&Quirk::NoImages)
    }

    pub fn estimate(&self, request: &Request) -> u32 {
        llm::estimate_tokens(&self.settings, &self.quirks, request)
    }

    /// The window, in estimated tokens.
    pub fn window(&self) -> u32 {
        (f64::from(self.facts.context_tokens) / self.scale) as u32
    }

    /// Sends one request, and journals the reply or what was learnt from its refusal.
    pub async fn ask(
        &mut self,
        journal: &Journal,
        role: Role,
        mut request: Request,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Flow<Result<Reply, Setback>> {
        keep_local(journal, &self.settings).await?;
        let estimated_input = self.estimate(&request);
        request.context_tokens = self.facts.context_tokens;
        request.max_output_tokens = Budget { window: self.window(), fixed: 0 }.reply(estimated_input);
        journal.flush().await?;
        let started_ms = journal.host.clock.now_ms();
        let reply = match journal.host.models.chat(&self.settings, &self.quirks, &request, on_delta).await {
            Ok(reply) => reply,
            Err(error) => return self.learn_from(journal, error, estimated_input).await.map(Err),
        };
        self.calibrate(reply.usage.map_or(0, |usage| usage.input()), estimated_input);

        let reply = Reply {
            role,
            cut_off: reply.cut_off,
            text: reply.text,
            reasoning: reply.reasoning,
            calls: with_unique_ids(reply.calls, &journal.state().call_ids),
            private: reply.private,
            usage: reply.usage,
            estimated_input,
            output_limit: request.max_output_tokens,
            cost_usd: reply.usage.zip(self.facts.prices).map(|(usage, prices)| llm::cost_usd(&usage, &prices)),
            duration_ms: journal.host.clock.now_ms().saturating_sub(started_ms),
            asked: (role == Role::Planner).then(|| Box::new(self.asked(request))),
        };
        journal.add(Body::Reply(reply.clone()));
        if reply.cut_off && reply.calls.is_empty() {
            let text = t!("reply-cut-off");
            journal.add(Body::Notice(Notice::new("cut_off", text)));
        }
        if reply.cost_usd.is_none() && journal.host.records.settings().await?.spending_cap_usd.is_some() {
            let text = t!("price-unknown", model = self.name());
            journal.notice_once(Notice::new("price_unknown", text));
        }
        Ok(Ok(reply))
    }

    fn asked(&self, Request { system, response_schema, temperature, context_tokens, .. }: Request) -> Asked {
        let ModelSettings { provider, model, constrain_output, .. } = self.settings.clone();
        let (server, quirks) = (llm::server(&self.settings), self.quirks.clone());
        Asked {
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

    async fn learn_from(&mut self, journal: &Journal, error: llm::Error, estimated_input: u32) -> Flow<Setback> {
        let problem = Notice::new(error.code(), error.to_string());
        Ok(match error {
            llm::Error::Refused(quirk) if self.quirks.insert(quirk.clone()) => {
                let text = t!("stepped-down", what = llm::refused(&quirk), model = self.name());
                journal.notice_once(Notice::new("stepped_down", text));
                journal.host.records.edit_quirks(&self.settings, |quirks| quirks.extend([quirk])).await?;
                Setback::SteppedDown
            }
            llm::Error::Overflow { window } => {
                match window.filter(|window| *window < self.facts.context_tokens) {
                    Some(window) => self.facts.context_tokens = window,
                    // The window is known, so it is our count that was too low.
                    None if window.is_some() => self.scale *= 1.25,
                    None => self.scale = f64::from(self.facts.context_tokens) / f64::from(estimated_input.max(1)) * 1.1,
                }
                Setback::Overflowed(problem)
            }
            _ => Setback::Failed(problem),
        })
    }

    /// Some tokenisers are less thrifty than our estimate. A count far beyond it is of something else, such as a total.
    fn calibrate(&mut self, reported_input: u64, estimated_input: u32) {
        let ratio = reported_input as f64 / f64::from(estimated_input.max(1));
        if ratio <= 1.5 {
            self.scale = self.scale.max(ratio);
        }
    }
}

/// Checked before each request, so that turning the switch on holds for a run under way.
async fn keep_local(journal: &Journal, model: &ModelSettings) -> Flow {
    let settings = journal.host.records.settings().await?;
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
