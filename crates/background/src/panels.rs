//! The connected panels, and what each is following.

use crate::attention::Attention;
use agent::host::User;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::{Attachment, Event};
use protocol::port::{Delta, Overview, Snapshot, Update};
use std::cell::RefCell;
use webext::port::Port;

#[derive(Default)]
pub struct Panels {
    watchers: RefCell<Vec<Watcher>>,
    attention: Attention,
    /// Selected texts whose panel is still opening.
    selections: RefCell<Vec<(TabId, Attachment)>>,
}

pub struct Watcher {
    port: Port,
    tab: TabId,
    /// The conversation of its latest snapshot.
    conversation: Option<ConversationId>,
}

impl Panels {
    /// The panel follows this tab from its next snapshot on.
    pub fn watch(&self, port: &Port, tab: TabId) {
        self.forget(port);
        self.watchers.borrow_mut().push(Watcher { port: port.clone(), tab, conversation: None });
    }

    pub fn forget(&self, port: &Port) -> Option<Watcher> {
        let mut watchers = self.watchers.borrow_mut();
        watchers.iter().position(|watcher| watcher.port == *port).map(|index| watchers.remove(index))
    }

    fn shows(&self, id: &ConversationId) -> bool {
        self.watchers.borrow().iter().any(|watcher| watcher.conversation.as_ref() == Some(id))
    }

    /// Whether the panel that closed was the last on this conversation, or the last of all.
    pub fn is_left_alone(&self, id: &ConversationId, closed: &Watcher) -> bool {
        self.watchers.borrow().is_empty() || (closed.conversation.as_ref() == Some(id) && !self.shows(id))
    }

    /// Sends the snapshot to the panels on its tab that show another conversation, and to `asker` in any case.
    pub fn show(&self, snapshot: Snapshot, asker: Option<&Port>) {
        let (tab, conversation) = (snapshot.tab, snapshot.conversation.clone());
        self.send(&Update::Snapshot(snapshot), |watcher| {
            let due = watcher.tab == tab && (watcher.conversation != conversation || asker == Some(&watcher.port));
            if due {
                watcher.conversation.clone_from(&conversation);
            }
            due
        });
    }

    pub fn offer(&self, tab: TabId, file: Attachment) {
        self.selections.borrow_mut().push((tab, file));
        self.hand_over_selections();
    }

    /// Each goes to one panel on its tab.
    pub fn hand_over_selections(&self) {
        let watchers = self.watchers.borrow();
        self.selections.borrow_mut().retain(|(tab, file)| {
            let update = encode(&Update::Selection { tab: *tab, file: file.clone() });
            !watchers.iter().rev().any(|watcher| watcher.tab == *tab && watcher.port.post(&update).is_ok())
        });
    }

    pub fn tell_all(&self, update: &Update) {
        self.send(update, |_| true);
    }

    fn send(&self, update: &Update, mut is_for: impl FnMut(&mut Watcher) -> bool) {
        let mut json = None;
        for watcher in self.watchers.borrow_mut().iter_mut() {
            if is_for(watcher) {
                // A panel that cannot be reached has closed, which is about to be reported.
                watcher.port.post(json.get_or_insert_with(|| encode(update))).ok();
            }
        }
    }
}

impl User for Panels {
    fn event(&self, id: &ConversationId, event: &Event, overview: &Overview) {
        self.attention.follow(id, overview.activity, self.shows(id));
        if crate::scheduler::runs_in(id) {
            self.tell_all(&Update::Schedules);
        }
        let update =
            Update::Event { conversation: id.clone(), event: Box::new(event.clone()), overview: overview.clone() };
        self.send(&update, |watcher| watcher.conversation.as_ref() == Some(id));
    }

    fn delta(&self, id: &ConversationId, delta: Delta) {
        self.send(&Update::Delta { conversation: id.clone(), delta }, |watcher| {
            watcher.conversation.as_ref() == Some(id)
        });
    }
}

pub fn encode(update: &Update) -> String {
    serde_json::to_string(update).unwrap_or_else(|error| {
        crate::report("could not encode an update", error);
        String::new()
    })
}
