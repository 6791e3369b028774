//! Hears and answers alerts, confirms and prompts.
//!
//! Chrome's debugger reports them. In Firefox the page's hooks turn each into a request, which is repeated until the answer.

use super::{Run, origin_of, within};
use agent::host::{Dialog, DialogKind, PageError};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use protocol::act::{DIALOG_URL, DIALOG_WAITS};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use webext::requests::{self, Verdict};
use webext::{Error, Listener, debugger};

/// Firefox hands requests to an extension in batches, and lets none go on until all have their verdict. One that was held
/// until the answer could hold up the very request that asks the model for it.
const HOLD_MS: u32 = 250;

thread_local! {
    /// The answers that pages are waiting for, by ticket.
    static AWAITED: RefCell<HashMap<u32, Shared<oneshot::Receiver<Option<String>>>>> = RefCell::default();
    static LAST_TICKET: Cell<u32> = const { Cell::new(0) };
}

pub struct OpenDialog {
    pub dialog: Dialog,
    /// Takes the answer to a held request. Dropping it shows the dialog to the user.
    held: Option<oneshot::Sender<Option<String>>>,
}

impl OpenDialog {
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }
}

pub fn listen(run: &Run) -> Result<Vec<Listener>, Error> {
    let (opening, closing) = (run.clone(), run.clone());
    if !debugger::exists() {
        return Ok(vec![requests::hold(DIALOG_URL, move |request| opening.hold(&request))?]);
    }
    Ok(vec![
        debugger::on_event("Page.javascriptDialogOpening", move |tab, details| {
            opening.on_dialog(tab, OpenDialog { dialog: read(&details, details["url"].as_str()), held: None });
        })?,
        debugger::on_event("Page.javascriptDialogClosed", move |tab, _| drop(closing.take_dialog(tab)))?,
    ])
}

fn read(details: &Value, source: Option<&str>) -> Dialog {
    let text = |key: &str| details[key].as_str().unwrap_or_default().to_owned();
    let kind = match text("type").as_str() {
        "confirm" => DialogKind::Confirm,
        "prompt" => DialogKind::Prompt,
        "beforeunload" => DialogKind::LeavePage,
        _ => DialogKind::Alert,
    };
    Dialog { kind, message: text("message"), default: text("defaultPrompt"), origin: source.and_then(origin_of) }
}

/// The address that has the answer, or the ticket again. `None` leaves the dialog to the user.
async fn reply(ticket: u32) -> Option<String> {
    let answer = AWAITED.with_borrow(|awaited| awaited.get(&ticket).cloned())?;
    let text = match within(HOLD_MS, answer).await {
        None => format!("{DIALOG_WAITS}{ticket}"),
        Some(answer) => {
            AWAITED.with_borrow_mut(|awaited| awaited.remove(&ticket));
            json!(answer.ok()?).to_string()
        }
    };
    Some(format!("data:text/plain;charset=utf-8,{}", js_sys::encode_uri_component(&text)))
}

impl Run {
    fn hold(&self, request: &requests::Request) -> Option<Verdict> {
        // A page's own request has a tab or an initiator, and must not pass for the content script's.
        let url = url::Url::parse(&request.url).ok().filter(|_| request.tab_id.0 < 0 && request.initiator.is_none())?;
        let field = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
        let tab = TabId(field("tab")?.parse().ok()?);
        let engaged = self.state(|state| state.tab(tab).map(|tab| tab.touch.is_some()))?;
        if let Some(ticket) = field("ticket") {
            return Some(reply(ticket.parse().ok()?).boxed_local());
        }
        let details = serde_json::from_str(&field("dialog")?).ok()?;
        let (held, answer) = oneshot::channel();
        if engaged {
            let dialog = read(&details, field("origin").as_deref());
            self.on_dialog(tab, OpenDialog { dialog, held: Some(held) });
        }
        let ticket = LAST_TICKET.get().wrapping_add(1);
        LAST_TICKET.set(ticket);
        AWAITED.with_borrow_mut(|awaited| awaited.insert(ticket, answer.shared()));
        Some(reply(ticket).boxed_local())
    }

    fn on_dialog(&self, tab: TabId, dialog: OpenDialog) {
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                tab.dialog = Some(dialog);
                for waiter in tab.blocked.drain(..) {
                    // A waiter that has gone needs no telling.
                    waiter.send(()).ok();
                }
            }
        });
    }

    fn take_dialog(&self, tab: TabId) -> Option<OpenDialog> {
        self.state(|state| state.tab(tab)?.dialog.take())
    }

    pub(super) async fn answer(&self, tab: TabId, accept: bool, text: Option<&str>) -> Result<(), PageError> {
        let gone = || PageError::Failed("The dialog is no longer open. Look at the page again.".into());
        let OpenDialog { dialog, held } = self.take_dialog(tab).ok_or_else(gone)?;
        let text = text.unwrap_or(&dialog.default);
        match held {
            Some(held) => held.send(accept.then(|| text.to_owned())).map_err(|_| gone()),
            None => {
                let answer = json!({ "accept": accept, "promptText": text });
                debugger::command(tab, "Page.handleJavaScriptDialog", answer).await.map(drop).map_err(|_| gone())
            }
        }
    }
}
