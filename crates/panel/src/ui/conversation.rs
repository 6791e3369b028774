//! The shown conversation as signals, arranged so that an event or a delta wakes only the part that it changes.

use crate::markdown::{Piece, Stream};
use crate::transcript::{Item, RunState, Transcript};
use leptos::prelude::*;
use protocol::cards::Card;
use protocol::ids::{ConversationId, Seq};
use protocol::journal::{Body, Event, Role};
use protocol::port::{Activity, Delta, Overview, Snapshot};
use std::collections::BTreeMap;

/// A keyed list compares all of its keys whenever it changes, so items are listed in groups, each of this many events.
const EVENTS_PER_GROUP: u32 = 128;

pub type Group = ArcRwSignal<BTreeMap<Seq, ArcRwSignal<Item>>>;

#[derive(Clone, Copy, Default)]
pub struct Conversation {
    transcript: StoredValue<Transcript>,
    /// Whether the tab's snapshot has come.
    pub loaded: RwSignal<bool>,
    pub id: RwSignal<Option<ConversationId>>,
    /// Changes whenever what was shown is thrown away.
    pub generation: RwSignal<u32>,
    pub groups: RwSignal<BTreeMap<u32, Group>>,
    pub earlier_than: RwSignal<Option<Seq>>,
    pub overview: RwSignal<Overview>,
    pub activity: RwSignal<Activity>,
    /// The card that the run waits for.
    pub open_card: RwSignal<Option<(Seq, Card)>>,
    pub run_state: RwSignal<RunState>,
    pub text: StreamedMarkdown,
    pub reasoning: StreamedMarkdown,
    pub retrying: RwSignal<String>,
}

impl Conversation {
    pub fn is(self, id: &ConversationId) -> bool {
        self.id.with_untracked(|shown| shown.as_ref() == Some(id))
    }

    pub fn is_active(self) -> bool {
        self.activity.get() != Activity::Idle
    }

    fn card(self, key: Seq) -> Option<Card> {
        self.transcript.with_value(|transcript| match transcript.item(key)? {
            Item::Card { card, .. } => Some(card.clone()),
            _ => None,
        })
    }

    pub fn clear(self) {
        self.transcript.set_value(Transcript::default());
        self.loaded.set(false);
        self.id.set(None);
        self.generation.update(|generation| *generation = generation.wrapping_add(1));
        self.groups.set(BTreeMap::new());
        self.clear_stream();
        self.apply_overview(Overview::default());
    }

    pub fn show(self, snapshot: Snapshot) {
        // After a reconnection the user keeps their place, their open steps and what they typed into a card.
        let joins_on = |first: &Event| self.transcript.with_value(|transcript| transcript.reaches(first.seq));
        if self.id.get_untracked() != snapshot.conversation || !snapshot.events.first().is_some_and(joins_on) {
            self.clear();
            self.id.set(snapshot.conversation);
        }
        // History shows a conversation's last events first, so the snapshot may hold earlier ones too.
        let first_shown = self.transcript.with_value(Transcript::earlier_than);
        let (earlier, later): (Vec<_>, _) = snapshot.events.into_iter().partition(|it| Some(it.seq) < first_shown);
        if !earlier.is_empty() {
            self.prepend(earlier);
        }
        later.into_iter().for_each(|event| self.push(event));
        self.clear_stream();
        self.text.push(&snapshot.streamed_text);
        self.apply_overview(snapshot.overview);
        self.loaded.set(true);
    }

    pub fn follow(self, event: Event, overview: Overview) {
        let is_reply = matches!(&event.body, Body::Reply(reply) if reply.role == Role::Navigator);
        if is_reply || matches!(event.body, Body::ToolResult { .. } | Body::End { .. }) {
            self.clear_stream();
        }
        self.push(event);
        self.apply_overview(overview);
    }

    pub fn stream(self, delta: Delta) {
        match delta {
            Delta::Text(text) => self.text.push(&text),
            Delta::Reasoning(text) => self.reasoning.push(&text),
            Delta::Retrying(reason) | Delta::Progress(reason) => {
                self.clear_stream();
                return self.retrying.set(reason);
            }
        }
        set_if_changed(self.retrying, String::new());
    }

    pub fn prepend(self, events: Vec<Event>) {
        let changed = self.transcript.try_update_value(|transcript| transcript.prepend(events));
        changed.into_iter().flatten().for_each(|key| self.draw(key));
        self.apply_overview(self.overview.get_untracked());
    }

    fn push(self, event: Event) {
        if let Some(key) = self.transcript.try_update_value(|transcript| transcript.push(event)).flatten() {
            self.draw(key);
        }
    }

    fn draw(self, key: Seq) {
        let Some(item) = self.transcript.with_value(|transcript| transcript.item(key).cloned()) else { return };
        let number = key.0 / EVENTS_PER_GROUP;
        let group = self.groups.with_untracked(|groups| groups.get(&number).cloned()).unwrap_or_else(|| {
            let group = Group::default();
            self.groups.update(|groups| drop(groups.insert(number, group.clone())));
            group
        });
        match group.with_untracked(|items| items.get(&key).cloned()) {
            Some(shown) => shown.set(item),
            None => group.update(|items| drop(items.insert(key, ArcRwSignal::new(item)))),
        }
    }

    fn apply_overview(self, overview: Overview) {
        set_if_changed(self.earlier_than, self.transcript.with_value(Transcript::earlier_than));
        set_if_changed(self.run_state, self.transcript.with_value(Transcript::run_state));
        set_if_changed(self.activity, overview.activity);
        // The overview sums up the whole journal, so it can name a card whose event is still on its way.
        let waited_for = if let Activity::Waiting(key) = overview.activity { Some(key) } else { None };
        set_if_changed(self.open_card, waited_for.and_then(|key| Some((key, self.card(key)?))));
        set_if_changed(self.overview, overview);
    }

    fn clear_stream(self) {
        self.text.clear();
        self.reasoning.clear();
        set_if_changed(self.retrying, String::new());
    }
}

/// Markdown that is still arriving.
#[derive(Clone, Copy, Default)]
pub struct StreamedMarkdown {
    stream: StoredValue<Stream>,
    pub begun: RwSignal<bool>,
    pub settled: RwSignal<Vec<Piece>>,
    pub tail: RwSignal<Piece>,
}

impl StreamedMarkdown {
    fn push(self, text: &str) {
        for piece in self.stream.try_update_value(|stream| stream.push(text)).into_iter().flatten() {
            self.settled.update(|settled| settled.push(piece));
        }
        self.tail.set(self.stream.with_value(|stream| stream.tail().clone()));
        if !text.trim().is_empty() {
            set_if_changed(self.begun, true);
        }
    }

    fn clear(self) {
        self.stream.set_value(Stream::default());
        set_if_changed(self.begun, false);
        set_if_changed(self.settled, Vec::new());
        set_if_changed(self.tail, Piece::default());
    }
}

fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|current| *current != value) {
        signal.set(value);
    }
}
