//! Calls the user to a waiting card, with a badge on the toolbar icon and a notification. While no card waits, the badge
//! has a recording's timer.

use gloo_timers::callback::Timeout;
use protocol::ids::{ConversationId, Seq};
use protocol::port::Activity;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use wasm_bindgen_futures::spawn_local;
use webext::alerts;
use words::t;

/// Someone who is looking at the panel answers within this time, and needs no notification.
const WHILE_SHOWN_MS: u32 = 15_000;

thread_local! {
    static CARDS: Cell<usize> = const { Cell::new(0) };
    static TIMER: RefCell<String> = const { RefCell::new(String::new()) };
}

#[derive(Default)]
pub struct Attention {
    waiting: RefCell<BTreeMap<ConversationId, (Seq, Timeout)>>,
}

impl Attention {
    /// `is_shown` tells whether some panel shows the conversation.
    pub fn follow(&self, id: &ConversationId, activity: Activity, is_shown: bool) {
        let card = if let Activity::Waiting(card) = activity { Some(card) } else { None };
        let mut waiting = self.waiting.borrow_mut();
        if waiting.get(id).map(|(card, _)| *card) == card {
            return;
        }
        if waiting.remove(id).is_some() {
            let id = id.clone();
            spawn(async move { alerts::withdraw(&id.0).await });
        }
        if let Some(card) = card {
            let name = id.0.clone();
            // It can show on a locked screen, so it says nothing of the task.
            let notify = async move { alerts::notify(&name, &t!("waiting"), &t!("waiting-text")).await };
            let delay = if is_shown { WHILE_SHOWN_MS } else { 0 };
            waiting.insert(id.clone(), (card, Timeout::new(delay, || spawn(notify))));
        }
        show_count(waiting.len());
    }
}

/// An empty text takes it off.
pub fn show_timer(text: String) {
    if TIMER.replace(text.clone()) != text {
        show_count(CARDS.get());
    }
}

pub fn show_count(cards: usize) {
    CARDS.set(cards);
    let text = if cards == 0 { TIMER.with_borrow(String::clone) } else { cards.to_string() };
    spawn(async move { alerts::set_badge(&text).await });
}

fn spawn(call: impl Future<Output = Result<(), webext::Error>> + 'static) {
    spawn_local(async {
        if let Err(error) = call.await {
            crate::report("could not call the user", error);
        }
    });
}
