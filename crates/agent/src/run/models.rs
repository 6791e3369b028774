//! The models of a run, and the epoch that fixes the navigator's system prompt and tools.

use super::model::Model;
use super::shared::Shared;
use super::spending;
use crate::context::budget::Budget;
use crate::context::transcript;
use crate::prompt::{self, RefStyle};
use async_trait::async_trait;
use journal::{Journal, RunResult};
use llm::Request;
use protocol::ids::Seq;
use protocol::journal::{Body, Epoch, Mode, Notice};
use protocol::model::{Quirk, Tier};
use protocol::settings::Settings;
use skills::ActiveSkills;
use std::rc::Rc;
use tools::{Caller, Dispatcher, Offer};
use words::t;

/// The settings as they were when the run started or last resumed, and what follows from them.
pub struct RunModels {
    pub shared: Rc<Shared>,
    pub settings: Settings,
    pub navigator: Model,
    pub planner: Option<Model>,
    pub describer: Option<Model>,
    pub skills: Rc<ActiveSkills>,
    /// The navigator's. It is settled when an epoch opens.
    pub budget: Budget,
}

impl RunModels {
    pub async fn load(shared: Rc<Shared>) -> RunResult<Self> {
        let settings = shared.journal.services.records.settings().await?;
        let navigator = settings.navigator_model().ok_or_else(|| Notice::new("no_model", t!("no-model")))?;
        let navigator = Model::load(&shared, navigator).await?;
        let [mut planner, mut describer] = [None, None];
        for (id, model) in [(&settings.planner, &mut planner), (&settings.describer, &mut describer)] {
            if let Some(chosen) = id.as_ref().and_then(|id| settings.model(id)) {
                *model = Some(Model::load(&shared, chosen).await?);
            }
        }
        let budget = Budget { window: navigator.info.context_tokens, fixed: 0 };
        let skills = Rc::new(ActiveSkills::gather(shared.journal.clone()).await);
        Ok(Self { shared, settings, navigator, planner, describer, skills, budget })
    }

    pub fn journal(&self) -> Rc<Journal> {
        self.shared.journal.clone()
    }

    /// Pauses the run if the task has reached the spending cap, and waits out any pause.
    pub async fn wait_until_allowed_to_ask(&mut self, dispatcher: &mut Dispatcher) -> RunResult {
        spending::pause_at_cap(&self.shared.journal).await?;
        dispatcher.wait_while_paused(self).await.map(drop)
    }

    pub fn register_skill_tools(&self, dispatcher: &mut Dispatcher) {
        dispatcher.registry.set_added(self.skills.loaded_tools());
    }

    /// Journals a new epoch if the mode, the model, its protocol or its tools are not the current one's.
    pub fn open_epoch(&mut self, dispatcher: &mut Dispatcher) -> RunResult {
        dispatcher.set_skills(self.skills.clone());
        self.register_skill_tools(dispatcher);
        let (Request { system, tools, .. }, examples) = self.fit_tools(dispatcher)?;
        let (journal, model) = (&self.shared.journal, &self.navigator);
        let mut quirks = model.quirks.clone();
        quirks.extend((!model.can_see()).then_some(Quirk::NoImages));
        let current = journal.state().epoch.clone().map(|(_, epoch)| epoch);
        let epoch = Epoch {
            mode: dispatcher.offer().mode,
            provider: model.settings.provider.clone(),
            server: llm::server_url(&model.settings),
            constrain_output: model.settings.constrain_output,
            model: model.settings.model.clone(),
            context_tokens: model.info.context_tokens,
            quirks,
            system,
            sources: self.skills.prompt_sources(),
            tools,
            examples,
            summary: current.as_ref().map(|epoch| epoch.summary.clone()).unwrap_or_default(),
            keep_from: current.as_ref().map_or(Seq(1), |epoch| epoch.keep_from),
        };
        if current.as_ref() != Some(&epoch) {
            journal.add(Body::Epoch(epoch));
        }
        dispatcher.set_budgets(self.budget.result(), self.budget.scratchpad());
        Ok(())
    }

    /// Offers the highest tier, up to the model's own, that leaves it room to work. Returns a request's fixed beginning,
    /// and the examples in it.
    fn fit_tools(&mut self, dispatcher: &mut Dispatcher) -> RunResult<(Request, Vec<String>)> {
        let (journal, model) = (&self.shared.journal, &self.navigator);
        let mut offer = Offer {
            mode: journal.state().mode,
            tier: model.info.tier,
            vision: model.can_see() || self.describer.is_some(),
            profile: self.settings.use_profile,
            files: !journal.state().files.is_empty(),
            skills: false,
            inspector: self.shared.browser.inspector().is_some(),
        };
        let refs = if model.settings.refs_by_name == Some(true) { RefStyle::ByName } else { RefStyle::ByNumber };
        dispatcher.page().names_first = refs == RefStyle::ByName;
        let system = prompt::navigator(offer.mode, refs, &journal.services.clock.today(), &self.settings.secrets);
        let window = model.window();
        let wants_examples = model.settings.examples.unwrap_or(model.info.tier == Tier::Compact);
        let has_examples = wants_examples && model.quirks.contains(&Quirk::NoTools);
        let examples = if has_examples { prompt::examples(offer.mode, refs) } else { Vec::new() };
        let mut request = Request { messages: transcript::examples(&examples), ..Request::default() };
        for tier in [Tier::Full, Tier::Mid, Tier::Compact].into_iter().filter(|tier| *tier <= model.info.tier) {
            offer.tier = tier;
            offer.skills = tier > Tier::Compact && self.skills.catalogue().next().is_some();
            request.system = system.clone() + &self.skills.prompt(offer);
            request.tools = dispatcher.registry.offered(offer).map(|tool| tool.schema()).collect();
            self.budget = Budget { window, fixed: model.estimate(&request) };
            if self.budget.has_ample_room() || offer.mode == Mode::Ask {
                break;
            }
        }
        dispatcher.set_offer(offer);
        if !self.budget.is_usable() {
            return Err(Notice::new("window_too_small", t!("window-too-small", window = window)).into());
        }
        if offer.mode == Mode::Dev && offer.tier == Tier::Compact {
            let offer_tier = (model.info.tier == Tier::Compact).then_some(Tier::Mid);
            let text = if offer_tier.is_some() { t!("dev-needs-tier") } else { t!("dev-needs-window") };
            return Err(Notice { offer_tier, ..Notice::new("tier_needed", text) }.into());
        }
        if offer.tier < model.info.tier {
            journal.notice_once(Notice::new("tier_lowered", t!("tier-lowered", tier = words::tier(offer.tier))));
        }
        Ok((request, examples))
    }
}

#[async_trait(?Send)]
impl Caller for RunModels {
    /// Takes up the settings as they are now, and shows the navigator what the user did to the page.
    async fn after_pause(&mut self, dispatcher: &mut Dispatcher) -> RunResult<bool> {
        *self = Self::load(self.shared.clone()).await?;
        self.open_epoch(dispatcher)?;
        let Some(changes) = dispatcher.observe_changes().await? else { return Ok(false) };
        self.shared.add_guidance("The user took over for a while. This changed:");
        self.shared.journal.add(Body::Observation(changes));
        Ok(true)
    }
}
