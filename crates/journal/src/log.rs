//! One conversation's events: added at once, stored in order, and then told to the user.
//!
//! Adding is synchronous, so the run and the user's commands never race for a sequence number. Whoever needs an event
//! to be safe awaits [`Journal::flush`], which may be dropped at any point.

use crate::field_values::FieldValues;
use crate::format;
use crate::masks::{Echoes, Masks};
use crate::services::Services;
use crate::state::{CallStage, State};
use futures::lock::{Mutex, MutexGuard};
use host::{ALL_EVENTS, StoreError};
use protocol::cards::Card;
use protocol::ids::BlobId;
use protocol::ids::{ConversationId, Seq};
use protocol::journal::{Body, EndStatus, Event, JOURNAL_VERSION, Notice, Output, ToolStatus};
use protocol::port::{CardAnswer, ConversationSummary};
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::ops::Range;
use std::task::{Poll, Waker};
use words::t;

pub struct Journal {
    pub id: ConversationId,
    pub services: Services,
    events: RefCell<Vec<Event>>,
    state: RefCell<State>,
    /// How many of the events are in the store.
    stored: Cell<usize>,
    /// How many of the events the user has been told of.
    published: Cell<usize>,
    field_values: RefCell<FieldValues>,
    /// Counts each time that a field value is learnt.
    learned: Cell<u32>,
    /// What `learned` was when the field values were last stored.
    learned_and_stored: Cell<u32>,
    /// How many of the stored events are free of the field values.
    scrubbed: Cell<usize>,
    /// The settings' masks, as they were when they were last applied to all of the events.
    applied_masks: RefCell<Masks>,
    echoes: RefCell<Echoes>,
    flushing: Mutex<()>,
    asking: Mutex<()>,
    waiting: RefCell<Vec<Waker>>,
}

pub const MAX_TITLE_CHARS: usize = 80;

pub async fn stored_events(
    services: &Services,
    id: &ConversationId,
    seqs: Range<Seq>,
) -> Result<Vec<Event>, StoreError> {
    let what = t!("stored-conversation");
    services.store.events(id, seqs).await?.iter().map(|json| format::EVENT.read(json, &what)).collect()
}

/// A text may have become a secret since it was added, so the events are masked again.
fn state_after_masking(events: &mut [Event], masks: &Masks) -> State {
    let mut state = State::default();
    for event in events {
        masks.hide_in_event(&mut event.body);
        state.apply(event);
    }
    state
}

impl Journal {
    pub async fn open(services: Services, id: ConversationId) -> Result<Self, StoreError> {
        let mut events = stored_events(&services, &id, ALL_EVENTS).await?;
        // Reading the settings makes their secrets known to `masks`. If they cannot be read, a run says so.
        services.records.settings().await.ok();
        let stored = FieldValues::load(&services.records, &id).await?;
        let mut field_values = stored.unwrap_or_else(|| FieldValues::new(&id));
        let learned = events.iter().filter(|event| field_values.learn_from(&event.body)).count() as u32;
        let (masks, mut echoes) = (services.records.masks(), Echoes::default());
        events.iter_mut().for_each(|event| echoes.hide_in_next(&mut event.body, &masks));
        let state = state_after_masking(&mut events, &masks);
        Ok(Self {
            id,
            services,
            stored: Cell::new(events.len()),
            published: Cell::new(events.len()),
            events: RefCell::new(events),
            state: RefCell::new(state),
            field_values: RefCell::new(field_values),
            learned: Cell::new(learned),
            learned_and_stored: Cell::default(),
            scrubbed: Cell::default(),
            applied_masks: RefCell::new(masks),
            echoes: RefCell::new(echoes),
            flushing: Mutex::new(()),
            asking: Mutex::new(()),
            waiting: RefCell::default(),
        })
    }

    pub fn events(&self) -> Ref<'_, [Event]> {
        Ref::map(self.events.borrow(), Vec::as_slice)
    }

    /// The events that the user has been told of.
    pub fn published_events(&self) -> Ref<'_, [Event]> {
        Ref::map(self.events.borrow(), |events| &events[..self.published.get()])
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    pub fn next_seq(&self) -> Seq {
        Seq(self.events.borrow().last().map_or(1, |last| last.seq.0 + 1))
    }

    pub fn masks(&self) -> Masks {
        self.field_values.borrow().masks(&self.services.records)
    }

    pub fn learn_secrets(&self, values: &[String]) {
        values.iter().for_each(|value| self.learn(|known| known.learn(value)));
    }

    /// `learn` returns whether it found something new.
    fn learn(&self, learn: impl FnOnce(&mut FieldValues) -> bool) {
        if learn(&mut self.field_values.borrow_mut()) {
            self.learned.set(self.learned.get() + 1);
            self.scrubbed.set(0);
        }
    }

    /// Masks what has become a secret since the events were added. A run that is under way keeps its transcript.
    pub fn mask_again(&self) {
        let masks = self.services.records.masks();
        if !self.state().running && !self.applied_masks.replace(masks.clone()).has_same_stored_values(&masks) {
            self.state.replace(state_after_masking(&mut self.events.borrow_mut(), &masks));
        }
    }

    /// Brings the conversation's entry in the list of conversations up to date.
    pub async fn update_listing(&self, unfinished: bool) -> Result<(), StoreError> {
        let mut first = self.events().iter().map(|it| &it.body).find(|it| matches!(it, Body::User { .. })).cloned();
        // Before it is cut, as half a password would not be recognised.
        first.iter_mut().for_each(|message| self.masks().scrub_event(message));
        let title = match first {
            Some(Body::User { text }) => text.chars().take(MAX_TITLE_CHARS).collect(),
            _ => String::new(),
        };
        let (id, updated_ms) = (self.id.clone(), self.services.clock.now_ms());
        self.services
            .records
            .list_conversation(ConversationSummary { id, title, updated_ms, unfinished, renamed: false })
            .await
    }

    /// Secrets are masked here. As requests are made from the events, no model is sent one either.
    pub fn add(&self, mut body: Body) -> Seq {
        self.mask_again();
        self.learn(|known| known.learn_from(&body));
        let masks = self.masks();
        masks.hide_in_event(&mut body);
        self.echoes.borrow_mut().hide_in_next(&mut body, &masks);
        let seq = self.next_seq();
        let event = Event { seq, version: JOURNAL_VERSION, at_ms: self.services.clock.now_ms(), body };
        self.state.borrow_mut().apply(&event);
        self.events.borrow_mut().push(event);
        self.wake();
        seq
    }

    /// Stores what was added. Events that cannot be stored are told all the same, and the next flush tries them again.
    pub async fn flush(&self) -> Result<(), StoreError> {
        let _flushing = self.flushing.lock().await;
        let end = self.events().len();
        if self.stored.get() == end {
            return Ok(());
        }
        let written = self.store_up_to(end).await;
        let unpublished = self.events()[self.published.replace(end)..end].to_vec();
        let overview = self.state().overview();
        unpublished.iter().for_each(|event| self.services.user.event(&self.id, event, &overview));
        self.wake();
        written
    }

    /// Once a run has ended, this also takes the field values out of the events that were stored before they were known,
    /// such as the message that gave a password. The events in memory keep them, for the model's sake.
    async fn store_up_to(&self, end: usize) -> Result<(), StoreError> {
        let (learned, stored) = (self.learned.get(), self.stored.get());
        let scrubs = !self.field_values.borrow().is_empty() && self.is_over(end);
        let (masks, mut pending) = (self.masks(), Vec::new());
        let first = if scrubs { self.scrubbed.get().min(stored) } else { stored };
        for (index, event) in self.events().iter().enumerate().take(end).skip(first) {
            let mut kept = Cow::Borrowed(event);
            if scrubs {
                masks.scrub_event(&mut kept.to_mut().body);
            }
            if index >= stored || *kept != *event {
                pending.push((event.seq, format::write(&*kept)?));
            }
        }
        if self.learned_and_stored.get() != learned {
            let storing = self.field_values.borrow().store(&self.services.records, &self.id);
            storing.await?;
            self.learned_and_stored.set(learned);
        }
        self.services.store.put_events(&self.id, &pending).await?;
        self.stored.set(end);
        if scrubs && self.learned.get() == learned {
            self.scrubbed.set(end);
        }
        Ok(())
    }

    /// Whether a run ends among the events to be stored. A replay that can be continued still needs its values.
    fn is_over(&self, end: usize) -> bool {
        let is_replay = self.state().task.replay.is_some();
        self.events()[self.stored.get()..end].iter().any(|event| match event.body {
            Body::End { status, .. } => !is_replay || matches!(status, EndStatus::Finished | EndStatus::Unsuccessful),
            _ => false,
        })
    }

    /// Waits until the user has been told of all that was added so far, or the run that would flush it has ended.
    pub async fn until_published(&self) {
        let added = self.events().len();
        self.until(|state| (self.published.get() >= added || !state.running).then_some(())).await;
    }

    /// Waits until `check` gives a value. It is asked again after each new event and each [`Journal::wake`].
    pub async fn until<T>(&self, check: impl Fn(&State) -> Option<T>) -> T {
        std::future::poll_fn(|context| {
            if let Some(value) = check(&self.state()) {
                return Poll::Ready(value);
            }
            let mut waiting = self.waiting.borrow_mut();
            if !waiting.iter().any(|waker| waker.will_wake(context.waker())) {
                waiting.push(context.waker().clone());
            }
            Poll::Pending
        })
        .await
    }

    pub fn wake(&self) {
        self.waiting.take().into_iter().for_each(Waker::wake);
    }

    /// An id for a new file or image. It is unique, provided that an event is added before the next is asked for.
    pub fn next_blob_id(&self) -> BlobId {
        BlobId(format!("{}/{}", self.id, self.next_seq()))
    }

    /// Gives each call that has no result one that says truthfully how far it got. `reason` follows "because".
    pub fn abandon_calls(&self, reason: &str) {
        let open = self.state().open_calls.clone();
        for (call, stage) in open {
            let id = call.id.clone();
            if stage == CallStage::Queued {
                self.add(Body::ToolCall(call));
            }
            let (status, text) = match stage {
                CallStage::IntentStored => (
                    ToolStatus::Unknown,
                    format!("Outcome unknown: {reason} while this was being done. Check before repeating it."),
                ),
                CallStage::Queued | CallStage::Dispatched => {
                    (ToolStatus::Skipped, format!("Skipped, because {reason}."))
                }
            };
            self.add(Body::ToolResult { id, status, output: Output { text, ..Output::default() } });
        }
    }

    /// Adds a notice, unless the conversation has had this one.
    pub fn notice_once(&self, notice: Notice) {
        if !self.state().noticed.contains(&notice.text) {
            self.add(Body::Notice(notice));
        }
    }

    /// Shows a card and waits for its answer. `None` if the user wrote a message instead.
    pub async fn ask(&self, card: Card) -> Result<Option<CardAnswer>, StoreError> {
        self.turn_to_ask().await.ask(card).await
    }

    /// Waits until nobody else is showing a card. A page's request may need one while the run waits for another.
    pub async fn turn_to_ask(&self) -> TurnToAsk<'_> {
        TurnToAsk { journal: self, _lock: self.asking.lock().await }
    }
}

pub struct TurnToAsk<'a> {
    journal: &'a Journal,
    _lock: MutexGuard<'a, ()>,
}

impl TurnToAsk<'_> {
    /// As [`Journal::ask`].
    pub async fn ask(&self, card: Card) -> Result<Option<CardAnswer>, StoreError> {
        let journal = self.journal;
        let seq = journal.add(Body::Card { card });
        journal.flush().await?;
        journal.until(|state| state.card.is_none().then_some(())).await;
        Ok(journal.state().answer.clone().filter(|(card, _)| *card == seq).map(|(_, answer)| answer))
    }
}
