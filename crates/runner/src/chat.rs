//! Follows a tab's conversation and writes to it, as the panel does.

use crate::{Port, wait};
use anyhow::{Context, Result};
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::journal::{Event, Mode};
use protocol::port::{
    AnswerCard, CardAnswer, ConversationEdit, Delta, EditConversation, Heartbeat, Overview, Pause, PutFile,
    ReadEarlierEvents, Resume, SendMessage, Snapshot, Stop, Update, Watch,
};

pub struct Chat {
    pub port: Port,
    /// The journal as far as it has arrived, from its first event.
    pub events: Vec<Event>,
    /// All that was streamed, for every reply.
    pub deltas: Vec<Delta>,
    pub overview: Overview,
    tab: TabId,
    conversation: Option<ConversationId>,
    /// How many events [`Self::next_event`] has returned.
    delivered: usize,
}

impl Chat {
    pub async fn watch(mut port: Port, tab: TabId) -> Result<Self> {
        port.request(Watch { tab }).await?;
        let (events, deltas, overview) = Default::default();
        let mut chat = Self { port, events, deltas, overview, tab, conversation: None, delivered: 0 };
        chat.catch_up().await?;
        chat.skip_to_latest();
        Ok(chat)
    }

    pub fn conversation(&self) -> Result<ConversationId> {
        self.conversation.clone().context("the tab has no conversation yet")
    }

    pub async fn send(&mut self, text: &str, mode: Mode) -> Result<()> {
        let conversation = self.port.request(SendMessage { tab: self.tab, text: text.to_owned(), mode }).await?;
        self.wait_for_conversation(conversation).await
    }

    /// Waits until a conversation that was just begun is the one followed.
    pub async fn wait_for_conversation(&mut self, conversation: ConversationId) -> Result<()> {
        // The snapshot of a new conversation may still be on its way.
        while self.conversation.as_ref() != Some(&conversation) {
            wait::within(wait::TIMEOUT, "the conversation's first update", self.receive()).await?;
        }
        Ok(())
    }

    /// For the next message.
    pub async fn attach(&mut self, files: Vec<PutFile>) -> Result<()> {
        for file in files {
            let edit =
                ConversationEdit::Attach(vec![self.port.request(PutFile { tab: Some(self.tab), ..file }).await?]);
            self.port.request(EditConversation { tab: self.tab, edit }).await?;
        }
        Ok(())
    }

    pub async fn answer(&mut self, card: Seq, answer: CardAnswer) -> Result<()> {
        self.port.request(AnswerCard { conversation: self.conversation()?, card, answer }).await
    }

    pub async fn stop(&mut self) -> Result<()> {
        self.port.request(Stop { conversation: self.conversation()? }).await
    }

    pub async fn pause(&mut self) -> Result<()> {
        self.port.request(Pause { conversation: self.conversation()? }).await
    }

    pub async fn resume(&mut self) -> Result<()> {
        self.port.request(Resume { conversation: self.conversation()?, mode: self.overview.mode }).await
    }

    /// Each event since the chat was opened, once and in order, however long the next one takes.
    pub async fn next_event(&mut self) -> Result<Event> {
        loop {
            if let Some(event) = self.events.get(self.delivered) {
                self.delivered += 1;
                return Ok(event.clone());
            }
            self.receive().await?;
        }
    }

    /// Makes [`Self::next_event`] pass over the events that have arrived.
    pub fn skip_to_latest(&mut self) {
        self.delivered = self.events.len();
    }

    /// Takes in all that the background has sent so far.
    pub async fn catch_up(&mut self) -> Result<()> {
        // The Port keeps its order, so all earlier updates come before this reply.
        self.port.request(Heartbeat {}).await?;
        while self.port.has_backlog() {
            self.receive().await?;
        }
        Ok(())
    }

    /// Waits for one update and takes it in.
    pub async fn receive(&mut self) -> Result<()> {
        let update = self.port.update().await?;
        self.apply_update(update).await
    }

    /// Applies what [`Port::update`] returned. When the background has been restarted, connects again.
    pub async fn apply_update(&mut self, update: Option<Update>) -> Result<()> {
        match update {
            None => {
                self.port = self.port.reopen().await?;
                self.port.request(Watch { tab: self.tab }).await?;
            }
            Some(Update::Snapshot(snapshot)) => self.replace(snapshot).await?,
            Some(Update::Event { conversation, event, overview }) => {
                self.follow(Some(conversation));
                self.overview = overview;
                if self.events.last().is_none_or(|last| last.seq < event.seq) {
                    self.events.push(*event);
                }
            }
            Some(Update::Delta { delta, .. }) => self.deltas.push(delta),
            Some(
                Update::Reply { .. }
                | Update::Settings { .. }
                | Update::Selection { .. }
                | Update::Recordings { .. }
                | Update::Schedules
                | Update::TabClosed
                | Update::Crashed,
            ) => {}
        }
        Ok(())
    }

    fn follow(&mut self, conversation: Option<ConversationId>) {
        if self.conversation != conversation {
            (self.conversation, self.events, self.delivered) = (conversation, Vec::new(), 0);
        }
    }

    async fn replace(&mut self, snapshot: Snapshot) -> Result<()> {
        self.follow(snapshot.conversation);
        let mut events = snapshot.events;
        while let Some(before) = events.first().map(|first| first.seq).filter(|seq| *seq > Seq(1)) {
            let earlier = self.port.request(ReadEarlierEvents { conversation: self.conversation()?, before }).await?;
            anyhow::ensure!(!earlier.is_empty(), "the journal has no events before number {before}");
            events.splice(0..0, earlier);
        }
        (self.events, self.overview) = (events, snapshot.overview);
        Ok(())
    }
}
