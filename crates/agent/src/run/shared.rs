//! What a conversation shares with its runs.

use crate::context::compaction;
use host::{Browser, Models};
use journal::{Journal, RunControl};
use protocol::ids::TabId;
use protocol::journal::{Body, Epoch, Notice};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tools::RequestGuard;
use words::t;

pub struct Shared {
    pub journal: Rc<Journal>,
    pub control: Rc<RunControl>,
    pub requests: Rc<RequestGuard>,
    pub models: Rc<dyn Models>,
    pub browser: Rc<dyn Browser>,
    /// The tab that the conversation is shown for.
    pub home: TabId,
    /// The tab that the latest run ended in, where Continue goes on.
    pub last_tab: Cell<TabId>,
    /// The user asked for a compaction during a run.
    pub is_compaction_requested: Cell<bool>,
    /// The part of the navigator's reply that has come so far.
    pub streamed: RefCell<String>,
}

impl Shared {
    pub fn new(journal: Journal, models: Rc<dyn Models>, browser: Rc<dyn Browser>, home: TabId) -> Self {
        let journal = Rc::new(journal);
        let (control, last_tab) = (Rc::new(RunControl::new(journal.clone())), Cell::new(home));
        let (is_compaction_requested, streamed) = Default::default();
        let requests = RequestGuard::new(&journal, &browser);
        Self { journal, control, requests, models, browser, home, last_tab, is_compaction_requested, streamed }
    }

    /// Tells the navigator something, as a message of the loop's own.
    pub fn add_guidance(&self, text: &str) {
        self.journal.add(Body::Guidance { text: text.to_owned() });
    }

    /// Replaces the whole transcript with its summary. `None` if there is nothing to replace.
    pub fn compact(&self) -> Option<()> {
        let (_, epoch) = self.journal.state().epoch.clone()?;
        let summary = compaction::summarise_all(&self.journal.events(), &self.journal.state(), &epoch)?;
        self.journal.add(Body::Epoch(Epoch { summary, keep_from: self.journal.next_seq(), ..epoch }));
        self.journal.add(Body::Notice(Notice::new("compacted", t!("compacted-on-request"))));
        Some(())
    }
}
