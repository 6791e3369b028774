//! One conversation's events: added at once, stored in order, and then told to the user.
//!
//! Adding is synchronous, so the run and the user's commands never race for a sequence number. Whoever needs an event
//! to be safe awaits [`Journal::flush`], which may be dropped at any point.

use crate::format;
use crate::masks::Masks;
use crate::services::Services;
use crate::state::{CallStage, State};
use futures::lock::{Mutex, MutexGuard};
use host::{ALL_EVENTS, StoreError};
use protocol::cards::Card;
use protocol::ids::BlobId;
use protocol::ids::{ConversationId, Seq};
use protocol::journal::{Body, Event, JOURNAL_VERSION, Notice, Output, ToolStatus};
use protocol::port::{CardAnswer, ConversationSummary};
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
    /// What pages have held in password and card fields. It is never stored.
    learned_masks: RefCell<Masks>,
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

impl Journal {
    pub async fn open(services: Services, id: ConversationId) -> Result<Self, StoreError> {
        let events = stored_events(&services, &id, ALL_EVENTS).await?;
        // Reading the settings makes their secrets known to `masks`. If they cannot be read, a run says so.
        services.records.settings().await.ok();
        let mut state = State::default();
        events.iter().for_each(|event| state.apply(event));
        Ok(Self {
            id,
            services,
            stored: Cell::new(events.len()),
            published: Cell::new(events.len()),
            events: RefCell::new(events),
            state: RefCell::new(state),
            learned_masks: RefCell::default(),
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
        self.services.records.masks().and(&self.learned_masks.borrow())
    }

    pub fn learn_secrets(&self, values: &[String]) {
        values.iter().for_each(|value| self.learned_masks.borrow_mut().learn(value));
    }

    /// Brings the conversation's entry in the list of conversations up to date.
    pub async fn update_listing(&self, unfinished: bool) -> Result<(), StoreError> {
        let title = self.events().iter().find_map(|event| match &event.body {
            Body::User { text } => Some(text.chars().take(MAX_TITLE_CHARS).collect()),
            _ => None,
        });
        let (id, title, updated_ms) = (self.id.clone(), title.unwrap_or_default(), self.services.clock.now_ms());
        self.services
            .records
            .list_conversation(ConversationSummary { id, title, updated_ms, unfinished, renamed: false })
            .await
    }

    /// Secrets are masked here. As requests are made from the events, no model is sent one either.
    pub fn add(&self, mut body: Body) -> Seq {
        self.masks().hide_in_event(&mut body);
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
        let serialise = |event: &Event| Ok((event.seq, format::write(event)?));
        let pending = self.events()[self.stored.get()..].iter().map(serialise).collect::<Result<Vec<_>, _>>()?;
        if pending.is_empty() {
            return Ok(());
        }
        let end = self.stored.get() + pending.len();
        let written = self.services.store.put_events(&self.id, &pending).await;
        if written.is_ok() {
            self.stored.set(end);
        }
        let unpublished = self.events()[self.published.replace(end)..end].to_vec();
        let overview = self.state().overview();
        unpublished.iter().for_each(|event| self.services.user.event(&self.id, event, &overview));
        self.wake();
        written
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
