//! The navigator's requests: their fit to the window, and the streamed reply.

use super::model::ModelFailure;
use super::models::RunModels;
use crate::context::budget::Budget;
use crate::context::transcript::{self, Images};
use crate::context::{compaction, request};
use futures::future::{Either, select};
use journal::{Ending, Journal, RunResult};
use llm::Request;
use protocol::journal::{Body, Epoch, Event, Notice, Reply, Role};
use protocol::port::Delta;
use std::collections::btree_map::Entry;
use std::pin::pin;
use tools::Dispatcher;
use words::t;

/// How often one request is made smaller, by compaction or after the server's complaint, before giving up.
const MAX_SHRINKS: u32 = 3;

#[derive(Default)]
pub struct Navigator {
    /// Those of the current transcript, and no others.
    images: Images,
}

impl Navigator {
    /// `None` if the user wrote meanwhile, so that the step must start again.
    pub async fn ask(&mut self, models: &mut RunModels, dispatcher: &mut Dispatcher) -> RunResult<Option<Reply>> {
        let (shared, mut overflows) = (models.shared.clone(), 0);
        let journal = &*shared.journal;
        let mut on_delta = |delta: Delta| {
            match &delta {
                Delta::Text(text) => shared.streamed.borrow_mut().push_str(text),
                Delta::Retrying(_) => shared.streamed.borrow_mut().clear(),
                Delta::Reasoning(_) | Delta::Progress(_) => {}
            }
            journal.services.user.delta(&journal.id, delta);
        };
        loop {
            let request = self.fitted_request(models, dispatcher).await?;
            let outcome = {
                let steered = pin!(journal.until(|_| dispatcher.has_new_user_message().then_some(())));
                let asked = pin!(models.navigator.ask(journal, Role::Navigator, request, &mut on_delta));
                match select(steered, asked).await {
                    Either::Left(_) => None,
                    Either::Right((outcome, _)) => Some(outcome?),
                }
            };
            if let Some(Ok(reply)) = outcome {
                shared.streamed.take();
                return Ok(Some(reply));
            }
            on_delta(Delta::Retrying(String::new()));
            match outcome {
                Some(Err(ModelFailure::FeatureRefused)) => {}
                Some(Err(ModelFailure::Overflowed(_))) if overflows < MAX_SHRINKS => overflows += 1,
                Some(Err(ModelFailure::Overflowed(problem) | ModelFailure::Failed(problem))) => {
                    return Err(problem.into());
                }
                Some(Ok(_)) | None => return Ok(None),
            }
            models.open_epoch(dispatcher)?;
        }
    }

    async fn fitted_request(&mut self, models: &RunModels, dispatcher: &mut Dispatcher) -> RunResult<Request> {
        let journal = &models.shared.journal;
        let mut budget = Budget { window: models.navigator.window(), ..models.budget };
        let limit = budget.limit();
        for _ in 0..=MAX_SHRINKS {
            self.load_images(journal).await?;
            let request = request::after(&journal.events(), &self.images);
            if models.navigator.estimate(&request) <= limit {
                return Ok(request);
            }
            self.compact(models, dispatcher, budget).await?;
            budget.window -= budget.room() / 5;
        }
        Err(too_long(models))
    }

    async fn compact(&self, models: &RunModels, dispatcher: &mut Dispatcher, budget: Budget) -> RunResult {
        let journal = &models.shared.journal;
        let Some((_, epoch)) = journal.state().epoch.clone() else { return Err(too_long(models)) };
        let provider_fields_after = request::provider_fields_after(journal.next_seq(), &epoch);
        let size = |events: &[Event]| {
            let messages = transcript::navigator("", events, provider_fields_after, &self.images);
            models.navigator.estimate(&Request { messages, ..Request::default() })
        };
        let compaction = compaction::compact(&journal.events(), &journal.state(), budget, size);
        let compaction = compaction.ok_or_else(|| too_long(models))?;
        journal.add(Body::Epoch(Epoch { summary: compaction.summary, keep_from: compaction.keep_from, ..epoch }));
        journal.add(Body::Notice(Notice::new("compacted", t!("compacted"))));

        dispatcher.page().forget_shown();
        if let Some(tokens) = compaction.view_tokens {
            dispatcher.page().set_budget(tokens);
            let observed = dispatcher.observe().await;
            dispatcher.page().set_budget(models.budget.result());
            journal.add(Body::Observation(observed?));
        }
        Ok(())
    }

    async fn load_images(&mut self, journal: &Journal) -> RunResult {
        let wanted = request::images(&journal.events());
        self.images.retain(|id, _| wanted.contains(id));
        for id in wanted {
            if let Entry::Vacant(missing) = self.images.entry(id) {
                let image = journal.services.store.blob(missing.key()).await?;
                missing.insert(image);
            }
        }
        Ok(())
    }
}

fn too_long(models: &RunModels) -> Ending {
    Notice::new("too_long", t!("too-long", window = models.navigator.window())).into()
}
