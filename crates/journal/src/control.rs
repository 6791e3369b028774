//! How the user's commands reach a run that is under way: pausing and stopping it.

use crate::ending::Ending;
use crate::log::Journal;
use protocol::journal::{Body, PauseReason};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// One for each conversation. What it holds is not stored, and lasts for one run.
pub struct RunControl {
    journal: Rc<Journal>,
    /// How the run is to end, once something outside it has decided that.
    stop: RefCell<Option<Ending>>,
    /// The run has its ending and is only tidying up, so it can take no more messages.
    is_closing: Cell<bool>,
    /// The user asked for a pause during a call. It begins once that call is over.
    is_pause_requested: Cell<bool>,
}

impl RunControl {
    pub fn new(journal: Rc<Journal>) -> Self {
        Self { journal, stop: RefCell::default(), is_closing: Cell::default(), is_pause_requested: Cell::default() }
    }

    /// Forgets what was asked of the previous run.
    pub fn reset(&self) {
        self.stop.take();
        self.is_closing.set(false);
        self.is_pause_requested.set(false);
    }

    /// Pauses at once, unless a call is being carried out.
    pub fn pause(&self) {
        self.is_pause_requested.set(self.journal.state().running);
        if !self.journal.state().is_in_call() {
            self.begin_requested_pause();
        }
    }

    /// A run calls this wherever it is safe to leave the page to the user.
    pub fn begin_requested_pause(&self) {
        if self.is_pause_requested.take() && self.journal.state().paused.is_none() {
            self.journal.add(Body::Paused { reason: PauseReason::User });
        }
    }

    pub fn resume(&self) {
        self.is_pause_requested.set(false);
        if self.journal.state().paused.is_some() {
            self.journal.add(Body::Resumed);
        }
    }

    /// Has the run end in this way. If several are given, the first counts.
    pub fn stop(&self, ending: Ending) {
        if self.journal.state().running {
            self.stop.borrow_mut().get_or_insert(ending);
            self.begin_closing();
            self.journal.wake();
        }
    }

    pub async fn until_stopped(&self) -> Ending {
        self.journal.until(|_| self.stop.borrow().clone()).await
    }

    /// From now on a message starts the next run, rather than steering this one.
    pub fn begin_closing(&self) {
        self.is_closing.set(true);
    }

    /// Waits for a run that is closing to end. Returns at once if there is none.
    pub async fn until_closed(&self) {
        self.journal.until(|state| (!state.running || !self.is_closing.get()).then_some(())).await;
    }
}
