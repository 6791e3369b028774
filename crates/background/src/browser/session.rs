//! The handle on a run's state, which the run shares with the browser's event listeners.

use super::state::State;
use crate::time::{now_ms, timeout};
use futures::channel::oneshot;
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use host::PageError;
use protocol::ids::{ConversationId, TabId};
use protocol::journal::Notice;
use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use webext::debugger;
use words::t;

/// Reading a very large page on a busy machine takes seconds.
const PAGE_TIMEOUT_MS: u32 = 20_000;
/// A page that is silent for this long may be behind its print dialog.
const PRINT_CHECK_MS: u32 = 500;

#[derive(Clone)]
pub struct Session {
    state: Rc<RefCell<State>>,
    /// Called when the user presses Stop on the banner in one of the run's tabs.
    pub on_stop: Rc<dyn Fn()>,
    /// Unique to this session. It is the key of its tabs in session storage.
    pub key: Rc<str>,
}

impl Session {
    pub fn new(conversation: &ConversationId, tab: TabId, on_stop: Rc<dyn Fn()>) -> Self {
        Self {
            state: Rc::new(RefCell::new(State::new(tab))),
            on_stop,
            key: format!("tabs:{tab}:{conversation}").into(),
        }
    }

    /// The only access to the state, so that no borrow is held across an `await`.
    pub fn state<T>(&self, with: impl FnOnce(&mut State) -> T) -> T {
        with(&mut self.state.borrow_mut())
    }

    /// Takes the result of adding listeners. A failure becomes a notice to the user, and the run goes on without them.
    pub fn ok_or_notify<T>(&self, listeners: Result<T, webext::Error>) -> Option<T> {
        let notify = |error: webext::Error| {
            let text = t!("no-page-events", reason = error.0);
            self.state(|state| state.notify(Notice::new("no_page_events", text)));
        };
        listeners.map_err(notify).ok()
    }

    pub fn mark_closed(&self, tab: TabId) {
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                (tab.closed, tab.dialog) = (true, None);
                tab.dialog_waiters.clear();
            }
        });
    }

    pub fn set_printing(&self, tab: TabId, is_open: bool) {
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                tab.printing_since_ms = is_open.then(|| tab.printing_since_ms.unwrap_or_else(now_ms));
            }
        });
    }

    fn is_printing(&self, tab: TabId) -> bool {
        self.state(|state| state.tab(tab).is_some_and(|tab| tab.printing_since_ms.is_some()))
    }

    /// Ends once a silent page is found to be behind its print dialog. In Firefox the page has said so itself. In
    /// Chrome it cannot, and the browser is asked until the dialog has gone.
    async fn until_printing(&self, tab: TabId) {
        TimeoutFuture::new(if self.is_printing(tab) { PRINT_CHECK_MS / 5 } else { PRINT_CHECK_MS }).await;
        while !self.is_printing(tab) {
            if debugger::exists() && debugger::is_print_dialog_open().await {
                self.set_printing(tab, true);
                let session = self.clone();
                return wasm_bindgen_futures::spawn_local(async move {
                    while session.is_printing(tab) && debugger::is_print_dialog_open().await {
                        TimeoutFuture::new(PRINT_CHECK_MS).await;
                    }
                    session.set_printing(tab, false);
                });
            }
            TimeoutFuture::new(PRINT_CHECK_MS / 2).await;
        }
    }

    /// Awaits work in a page, but fails if a dialog opens, the tab closes or the page hangs.
    pub async fn unless_blocked<T>(&self, tab: TabId, work: impl Future<Output = T>) -> Result<T, PageError> {
        let (waiter, dialog_opened) = oneshot::channel();
        // Dialogs are not reported for a tab that is not the run's. Its sender is kept here, as dropping it would mean
        // that the tab has closed.
        let _unused = self.state(|state| match state.tab(tab) {
            Some(tab) if tab.closed => Err(PageError::TabClosed),
            Some(tab) if tab.dialog.is_some() => Err(PageError::DialogOpen),
            Some(tab) => {
                tab.dialog_waiters.retain(|other| !other.is_canceled());
                tab.dialog_waiters.push(waiter);
                Ok(None)
            }
            None => Ok(Some(waiter)),
        })?;
        let (work, gate) = (pin!(work), self.state(|state| state.gate.clone()));
        let printing = pin!(self.until_printing(tab));
        let mut either = select(work, select(dialog_opened, printing));
        let mut outcome = timeout(PAGE_TIMEOUT_MS, &mut either).await;
        // A page may wait for a request that is held for the user.
        while let Some(gate) = gate.clone().filter(|gate| outcome.is_none() && gate.is_waiting()) {
            gate.until_decided().await;
            outcome = timeout(PAGE_TIMEOUT_MS, &mut either).await;
        }
        match outcome {
            Some(Either::Left((result, _))) => Ok(result),
            Some(Either::Right((Either::Left((Ok(()), _)), _))) => Err(PageError::DialogOpen),
            Some(Either::Right((Either::Left((Err(oneshot::Canceled), _)), _))) => Err(PageError::TabClosed),
            Some(Either::Right((Either::Right(_), _))) => Err(PageError::Printing),
            None => Err(PageError::Failed(
                "The page does not respond. If it shows a dialog, the user must answer that; otherwise reload it."
                    .into(),
            )),
        }
    }
}
