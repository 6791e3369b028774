//! Detects and answers a page's `alert`, `confirm` and `prompt` dialogs.
//!
//! Chrome's debugger reports them. In Firefox the page hooks replace each dialog with a synchronous request, which the
//! content script repeats until the response has the answer.

use super::session::Session;
use super::state::OpenDialog;
use super::tab_info::origin_of;
use crate::time::timeout;
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use host::{Dialog, DialogKind, PageError};
use protocol::act::{DIALOG_TICKET_PREFIX, DIALOG_URL};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use webext::requests::{self, Decision};
use webext::{Error, Listener, debugger};

/// How long one such request is held. Firefox passes requests to an extension in batches, and releases none until all
/// are decided. Holding one until the answer could therefore block the very request that asks the model for that
/// answer.
const MAX_HOLD_MS: u32 = 250;

thread_local! {
    /// The answers that pages are waiting for, by ticket.
    static PENDING_ANSWERS: RefCell<HashMap<u32, Shared<oneshot::Receiver<Option<String>>>>> = RefCell::default();
    static LAST_TICKET: Cell<u32> = const { Cell::new(0) };
}

pub fn listen(session: &Session) -> Result<Vec<Listener>, Error> {
    let (opening, closing) = (session.clone(), session.clone());
    if !debugger::exists() {
        return Ok(vec![requests::hold(DIALOG_URL, move |request| on_dialog_request(&opening, &request))?]);
    }
    Ok(vec![
        debugger::on_event("Page.javascriptDialogOpening", move |tab, details| {
            on_opened(
                &opening,
                tab,
                OpenDialog { dialog: parse_dialog(&details, details["url"].as_str()), held: None },
            );
        })?,
        debugger::on_event("Page.javascriptDialogClosed", move |tab, _| drop(take_dialog(&closing, tab)))?,
    ])
}

fn parse_dialog(details: &Value, source: Option<&str>) -> Dialog {
    let text = |key: &str| details[key].as_str().unwrap_or_default().to_owned();
    let kind = match text("type").as_str() {
        "confirm" => DialogKind::Confirm,
        "prompt" => DialogKind::Prompt,
        "beforeunload" => DialogKind::LeavePage,
        _ => DialogKind::Alert,
    };
    Dialog { kind, message: text("message"), default: text("defaultPrompt"), origin: source.and_then(origin_of) }
}

/// A `data:` URL that holds the answer or, if there is none yet, the ticket to ask again with. `None` leaves the dialog
/// to the user.
async fn poll_answer(ticket: u32) -> Option<String> {
    let answer = PENDING_ANSWERS.with_borrow(|pending| pending.get(&ticket).cloned())?;
    let text = match timeout(MAX_HOLD_MS, answer).await {
        None => format!("{DIALOG_TICKET_PREFIX}{ticket}"),
        Some(answer) => {
            PENDING_ANSWERS.with_borrow_mut(|pending| pending.remove(&ticket));
            json!(answer.ok()?).to_string()
        }
    };
    Some(format!("data:text/plain;charset=utf-8,{}", js_sys::encode_uri_component(&text)))
}

/// Handles Firefox's request for a new dialog, or its repetition with a ticket.
fn on_dialog_request(session: &Session, request: &requests::Request) -> Option<Decision> {
    // A page's own request has a tab or an initiator, and must not pass for the content script's.
    let url = url::Url::parse(&request.url).ok().filter(|_| request.tab_id.0 < 0 && request.initiator.is_none())?;
    let field = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
    let tab = TabId(field("tab")?.parse().ok()?);
    let is_in_use = session.state(|state| state.tab(tab).map(|tab| tab.kind.is_some()))?;
    if let Some(ticket) = field("ticket") {
        return Some(poll_answer(ticket.parse().ok()?).boxed_local());
    }
    let details = serde_json::from_str(&field("dialog")?).ok()?;
    let (held, answer) = oneshot::channel();
    if is_in_use {
        let dialog = parse_dialog(&details, field("origin").as_deref());
        on_opened(session, tab, OpenDialog { dialog, held: Some(held) });
    }
    let ticket = LAST_TICKET.get().wrapping_add(1);
    LAST_TICKET.set(ticket);
    PENDING_ANSWERS.with_borrow_mut(|pending| pending.insert(ticket, answer.shared()));
    Some(poll_answer(ticket).boxed_local())
}

fn on_opened(session: &Session, tab: TabId, dialog: OpenDialog) {
    session.state(|state| {
        if let Some(tab) = state.tab(tab) {
            tab.dialog = Some(dialog);
            for waiter in tab.dialog_waiters.drain(..) {
                // This fails only for a waiter that has stopped waiting.
                waiter.send(()).ok();
            }
        }
    });
}

fn take_dialog(session: &Session, tab: TabId) -> Option<OpenDialog> {
    session.state(|state| state.tab(tab)?.dialog.take())
}

pub async fn answer(session: &Session, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError> {
    let gone = || PageError::Failed("The dialog is no longer open. Look at the page again.".into());
    let OpenDialog { dialog, held } = take_dialog(session, tab).ok_or_else(gone)?;
    let text = text.unwrap_or(&dialog.default);
    match held {
        Some(held) => held.send(accept.then(|| text.to_owned())).map_err(|_| gone()),
        None => {
            let answer = json!({ "accept": accept, "promptText": text });
            debugger::command(tab, "Page.handleJavaScriptDialog", answer).await.map(drop).map_err(|_| gone())
        }
    }
}
