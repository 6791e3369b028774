//! The connected panels, and which tab and conversation each one shows.

use crate::platform::{Platform, Port};
use agent::Conversation;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::Attachment;
use protocol::port::{CommandError, Snapshot, Update};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Panels {
    platform: Rc<dyn Platform>,
    connected: RefCell<Vec<Panel>>,
    /// Texts that the user selected in a page, each waiting for its tab's panel to open.
    pending_selections: RefCell<Vec<(TabId, Attachment)>>,
}

pub struct Panel {
    port: Rc<dyn Port>,
    tab: TabId,
    /// The conversation of its latest snapshot.
    conversation: Option<ConversationId>,
}

impl Panels {
    pub(crate) fn new(platform: Rc<dyn Platform>) -> Self {
        Self { platform, connected: RefCell::default(), pending_selections: RefCell::default() }
    }

    /// Registers a panel for this tab. It gets events once it has been sent a snapshot.
    pub fn watch(&self, port: &Rc<dyn Port>, tab: TabId) {
        self.remove(&**port);
        self.connected.borrow_mut().push(Panel { port: port.clone(), tab, conversation: None });
    }

    pub fn remove(&self, port: &dyn Port) -> Option<Panel> {
        let mut connected = self.connected.borrow_mut();
        connected.iter().position(|panel| panel.port.is_same(port)).map(|index| connected.remove(index))
    }

    pub fn shows(&self, id: &ConversationId) -> bool {
        self.connected.borrow().iter().any(|panel| panel.conversation.as_ref() == Some(id))
    }

    /// Whether `closed` was the last panel that showed this conversation, or the last panel of all.
    pub fn lost_last_panel(&self, id: &ConversationId, closed: &Panel) -> bool {
        self.connected.borrow().is_empty() || (closed.conversation.as_ref() == Some(id) && !self.shows(id))
    }

    /// Sends a snapshot of the conversation to the tab's panels that show another one, and to `requester` in any case.
    pub fn show(&self, tab: TabId, conversation: Option<&Conversation>, requester: Option<&dyn Port>) {
        let snapshot = snapshot(tab, conversation);
        let conversation = snapshot.conversation.clone();
        self.send(&Update::Snapshot(snapshot), |panel| {
            let is_recipient = panel.tab == tab
                && (panel.conversation != conversation || requester.is_some_and(|port| panel.port.is_same(port)));
            if is_recipient {
                panel.conversation.clone_from(&conversation);
            }
            is_recipient
        });
    }

    pub fn queue_selection(&self, tab: TabId, file: Attachment) {
        self.pending_selections.borrow_mut().push((tab, file));
        self.deliver_selections();
    }

    /// Sends each pending selection to one panel on its tab, if there is one yet.
    pub fn deliver_selections(&self) {
        let connected = self.connected.borrow();
        self.pending_selections.borrow_mut().retain(|(tab, file)| {
            let update = self.encode(&Update::Selection { tab: *tab, file: file.clone() });
            !connected.iter().rev().any(|panel| panel.tab == *tab && panel.port.post(&update).is_ok())
        });
    }

    pub fn broadcast(&self, update: &Update) {
        self.send(update, |_| true);
    }

    /// Sends an update to the panels that show this conversation.
    pub fn send_to_viewers(&self, id: &ConversationId, update: &Update) {
        self.send(update, |panel| panel.conversation.as_ref() == Some(id));
    }

    pub fn send_to(&self, port: &dyn Port, update: &Update) -> Result<(), CommandError> {
        port.post(&self.encode(update))
    }

    fn encode(&self, update: &Update) -> String {
        serde_json::to_string(update).unwrap_or_else(|error| {
            self.platform.log_error("could not encode an update", &error.to_string());
            String::new()
        })
    }

    fn send(&self, update: &Update, mut is_recipient: impl FnMut(&mut Panel) -> bool) {
        let mut json = None;
        for panel in self.connected.borrow_mut().iter_mut() {
            if is_recipient(panel) {
                // This fails only for a panel that has closed, whose disconnect event is on its way.
                panel.port.post(json.get_or_insert_with(|| self.encode(update))).ok();
            }
        }
    }
}

fn snapshot(tab: TabId, conversation: Option<&Conversation>) -> Snapshot {
    let Some(conversation) = conversation else { return Snapshot { tab, ..Snapshot::default() } };
    Snapshot {
        tab,
        conversation: Some(conversation.id().clone()),
        events: conversation.events(None),
        overview: conversation.overview(),
        streamed_text: conversation.streamed_text(),
    }
}
