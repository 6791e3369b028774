//! Alerts the user to a card that waits for an answer, with a count on the toolbar badge and a notification. While no
//! card waits, the badge shows a recording's timer.

use gloo_timers::callback::Timeout;
use protocol::ids::{ConversationId, Seq};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use wasm_bindgen_futures::spawn_local;
use webext::{badge, notifications};
use words::t;

/// While a panel shows the card, the notification waits this long: a user who is looking answers sooner.
const NOTIFY_DELAY_MS: u32 = 15_000;

thread_local! {
    static WAITING_CARDS: Cell<usize> = const { Cell::new(0) };
    static TIMER_TEXT: RefCell<String> = const { RefCell::new(String::new()) };
}

#[derive(Default)]
pub struct CardAlerts {
    /// Each conversation's waiting card, and the timer of its notification. Dropping the timer cancels it.
    waiting: RefCell<BTreeMap<ConversationId, (Seq, Timeout)>>,
}

impl CardAlerts {
    /// Raises or withdraws the alert for a conversation. A pause at the spending cap counts as a `card`. `is_shown`
    /// tells whether some panel shows it.
    pub fn update(&self, id: &ConversationId, card: Option<Seq>, is_shown: bool) {
        let mut waiting = self.waiting.borrow_mut();
        if waiting.get(id).map(|(card, _)| *card) == card {
            return;
        }
        if waiting.remove(id).is_some() {
            let id = id.clone();
            spawn(async move { notifications::clear(&id.0).await });
        }
        if let Some(card) = card {
            let name = id.0.clone();
            // A notification can appear on a locked screen, so it says nothing of the task.
            let notify = async move { notifications::show(&name, &t!("waiting"), &t!("waiting-text")).await };
            let delay = if is_shown { NOTIFY_DELAY_MS } else { 0 };
            waiting.insert(id.clone(), (card, Timeout::new(delay, || spawn(notify))));
        }
        show_card_count(waiting.len());
    }
}

/// Shows a recording's timer on the badge. An empty text removes it.
pub fn show_timer(text: String) {
    if TIMER_TEXT.replace(text.clone()) != text {
        show_card_count(WAITING_CARDS.get());
    }
}

pub fn show_card_count(cards: usize) {
    WAITING_CARDS.set(cards);
    let text = if cards == 0 { TIMER_TEXT.with_borrow(String::clone) } else { cards.to_string() };
    spawn(async move { badge::set_text(&text).await });
}

fn spawn(call: impl Future<Output = Result<(), webext::Error>> + 'static) {
    spawn_local(async {
        if let Err(error) = call.await {
            crate::log::error("could not alert the user", error);
        }
    });
}
