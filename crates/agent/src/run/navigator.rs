//! The navigator's requests: their epoch, their fit to the window, and the streamed reply.

use super::model::Setback;
use super::{Ending, Flow, Run};
use crate::context::budget::Budget;
use crate::context::{compaction, request, transcript};
use crate::prompt::{self, Refs};
use futures::future::{Either, select};
use llm::Request;
use protocol::ids::Seq;
use protocol::journal::{Body, Epoch, Event, Mode, Notice, Reply, Role};
use protocol::model::{Quirk, Tier};
use protocol::port::Delta;
use std::pin::pin;
use words::t;

/// How often one request is made smaller, by compaction or after the server's complaint, before giving up.
const SHRINKS: u32 = 3;

impl Run<'_> {
    /// Journals a new epoch if the mode, the model, its protocol or its tools are not the current one's.
    pub(super) fn open_epoch(&mut self) -> Flow {
        let (Request { system, tools, .. }, examples) = self.fit_tools()?;
        let model = &self.team.navigator;
        let mut quirks = model.quirks.clone();
        quirks.extend((!model.can_see()).then_some(Quirk::NoImages));
        let current = self.journal.state().epoch.clone().map(|(_, epoch)| epoch);
        let epoch = Epoch {
            mode: self.team.offer.mode,
            provider: model.settings.provider.clone(),
            server: llm::server(&model.settings),
            constrain_output: model.settings.constrain_output,
            model: model.settings.model.clone(),
            context_tokens: model.facts.context_tokens,
            quirks,
            system,
            tools,
            examples,
            summary: current.as_ref().map(|epoch| epoch.summary.clone()).unwrap_or_default(),
            keep_from: current.as_ref().map_or(Seq(1), |epoch| epoch.keep_from),
        };
        if current.as_ref() != Some(&epoch) {
            self.journal.add(Body::Epoch(epoch));
        }
        self.context.budget_tokens = self.team.budget.result();
        self.context.scratchpad_tokens = self.team.budget.scratchpad();
        self.context.page.set_budget(self.context.budget_tokens);
        Ok(())
    }

    /// Settles on the highest tier, up to the model's own, that leaves it room to work. Gives a request's fixed
    /// beginning, and the examples in it.
    fn fit_tools(&mut self) -> Flow<(Request, Vec<String>)> {
        let team = &mut self.team;
        let model = &team.navigator;
        let small = model.facts.tier == Tier::Compact && model.quirks.contains(&Quirk::NoTools);
        let refs = if model.settings.refs_by_name == Some(true) { Refs::ByName } else { Refs::ByNumber };
        self.context.page.names_first = refs == Refs::ByName;
        let system = prompt::navigator(team.offer.mode, refs, &self.journal.host.clock.today(), &team.settings.secrets);
        team.offer.vision = model.can_see() || team.describer.is_some();
        self.context.vision = team.offer.vision;
        team.offer.files = !self.journal.state().files.is_empty();
        self.context.kit = team.kit.clone();
        let window = model.window();
        let is_shown = model.quirks.contains(&Quirk::NoTools) && model.settings.examples.unwrap_or(small);
        let examples = if is_shown { prompt::examples(team.offer.mode, refs) } else { Vec::new() };
        let mut request = Request { messages: transcript::examples(&examples), ..Request::default() };
        for tier in [Tier::Full, Tier::Mid, Tier::Compact].into_iter().filter(|tier| *tier <= model.facts.tier) {
            team.offer.tier = tier;
            team.offer.inspector = self.conversation.browser.inspector().is_some();
            team.offer.skills = tier > Tier::Compact && team.kit.catalogue().next().is_some();
            request.system = system.clone() + &team.kit.prompt(team.offer, self.journal);
            request.tools = team.offer.schemas();
            request
                .tools
                .extend(team.kit.offered_tools(team.offer, &self.journal.state()).iter().map(|it| it.schema()));
            team.budget = Budget { window, fixed: model.estimate(&request) };
            if team.budget.is_comfortable() || team.offer.mode == Mode::Ask {
                break;
            }
        }
        if !team.budget.is_usable() {
            let text = t!("window-too-small", window = window);
            return Err(Notice::new("window_too_small", text).into());
        }
        if team.offer.mode == Mode::Dev && team.offer.tier == Tier::Compact {
            let offer_tier = (model.facts.tier == Tier::Compact).then_some(Tier::Mid);
            let text = if offer_tier.is_some() { t!("dev-needs-tier") } else { t!("dev-needs-window") };
            return Err(Notice { offer_tier, ..Notice::new("tier_needed", text) }.into());
        }
        if team.offer.tier < model.facts.tier {
            let text = t!("tier-lowered", tier = words::tier(team.offer.tier));
            self.journal.notice_once(Notice::new("tier_lowered", text));
        }
        Ok((request, examples))
    }

    /// `None` if the user wrote meanwhile, so that the step must start again.
    pub(super) async fn ask_navigator(&mut self) -> Flow<Option<Reply>> {
        let mut overflows = 0;
        loop {
            let request = self.fitted_request().await?;
            let (conversation, journal, heard) = (self.conversation, self.journal, self.heard);
            let mut on_delta = |delta: Delta| {
                match &delta {
                    Delta::Text(text) => conversation.streamed.borrow_mut().push_str(text),
                    Delta::Retrying(_) => conversation.streamed.borrow_mut().clear(),
                    Delta::Reasoning(_) | Delta::Progress(_) => {}
                }
                journal.host.user.delta(&journal.id, delta);
            };
            let outcome = {
                let steered = pin!(journal.until(|state| (state.last_user_message != heard).then_some(())));
                let asked = pin!(self.team.navigator.ask(journal, Role::Navigator, request, &mut on_delta));
                match select(steered, asked).await {
                    Either::Left(_) => None,
                    Either::Right((outcome, _)) => Some(outcome?),
                }
            };
            if let Some(Ok(reply)) = outcome {
                conversation.streamed.take();

                return Ok(Some(reply));
            }
            on_delta(Delta::Retrying(String::new()));
            match outcome {
                Some(Err(Setback::SteppedDown)) => {}
                Some(Err(Setback::Overflowed(_))) if overflows < SHRINKS => overflows += 1,
                Some(Err(Setback::Overflowed(problem) | Setback::Failed(problem))) => return Err(problem.into()),
                Some(Ok(_)) | None => return Ok(None),
            }
            self.open_epoch()?;
        }
    }

    async fn fitted_request(&mut self) -> Flow<Request> {
        let mut budget = Budget { window: self.team.navigator.window(), ..self.team.budget };
        let limit = budget.limit();
        for _ in 0..=SHRINKS {
            self.load_images().await?;
            let request = request::after(&self.journal.events(), &self.images);
            if self.team.navigator.estimate(&request) <= limit {
                return Ok(request);
            }
            self.compact(budget).await?;
            budget.window -= budget.room() / 5;
        }
        Err(self.too_long())
    }

    async fn compact(&mut self, budget: Budget) -> Flow {
        let Some((_, epoch)) = self.journal.state().epoch.clone() else { return Err(self.too_long()) };
        let private_after = request::private_after(self.journal.next_seq(), &epoch);
        let size = |events: &[Event]| {
            let messages = transcript::navigator("", events, private_after, &self.images);
            self.team.navigator.estimate(&Request { messages, ..Request::default() })
        };
        let compaction = compaction::compact(&self.journal.events(), &self.journal.state(), budget, size);
        let compaction = compaction.ok_or_else(|| self.too_long())?;
        self.journal.add(Body::Epoch(Epoch { summary: compaction.summary, keep_from: compaction.keep_from, ..epoch }));
        let text = t!("compacted");
        self.journal.add(Body::Notice(Notice::new("compacted", text)));

        self.context.page.forget_shown();
        if let Some(tokens) = compaction.view_tokens {
            self.context.page.set_budget(tokens);
            let observed = self.observe_text().await;
            self.context.page.set_budget(self.context.budget_tokens);
            self.journal.add(Body::Observation(observed?));
        }
        Ok(())
    }

    fn too_long(&self) -> Ending {
        let text = t!("too-long", window = self.team.navigator.window());
        Notice::new("too_long", text).into()
    }
}
