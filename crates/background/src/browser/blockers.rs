//! Notices the browser's own prompts, which only the user can answer: HTTP sign-in and the print dialog.
//!
//! No event says that a sign-in prompt is open. It is taken to be once a request has been challenged and does not go on.

use super::session::Session;
use super::state::{Challenge, TabState};
use crate::time::now_ms;
use host::{Blocker, BlockerKind};
use protocol::act::{PRINT_CLOSED_MESSAGE, PRINT_OPENED_MESSAGE};
use protocol::ids::TabId;
use webext::frames::Stage;
use webext::requests::{self, Request};
use webext::{Error, Listener, debugger, tabs};

/// Within this time a request goes on if the browser or another extension has the password, or asks for none.
const PROMPT_AFTER_MS: u64 = 500;
const PROXY_CHALLENGE: u16 = 407;

pub fn listen(session: &Session) -> Result<[Listener; 2], Error> {
    let (challenged, printing) = (session.clone(), session.clone());
    Ok([
        requests::on_challenge(move |request| {
            challenged.state(|state| state.tab(request.tab_id).map(|tab| on_challenge(tab, request, now_ms())));
        })?,
        tabs::on_message(move |tab, text| match text.as_str() {
            PRINT_OPENED_MESSAGE => printing.set_printing(tab, true),
            PRINT_CLOSED_MESSAGE => printing.set_printing(tab, false),
            _ => {}
        })?,
    ])
}

fn on_challenge(tab: &mut TabState, request: Request, since_ms: u64) {
    // Firefox tells of no end to a request that began before the run, so one that brought no prompt would seem to wait.
    if !debugger::exists() && !request.kind.ends_with("_frame") && !tab.requests.contains_key(&request.request_id) {
        return;
    }
    let host = url::Url::parse(&request.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let kind = match request.status_code {
        PROXY_CHALLENGE => BlockerKind::ProxySignIn,
        _ => BlockerKind::SignIn(host.unwrap_or_default()),
    };
    tab.challenges.retain(|earlier| earlier.request_id != request.request_id);
    tab.challenges.push(Challenge {
        blocker: Blocker { kind, since_ms },
        request_id: request.request_id,
        outlasts_request: request.kind == "main_frame" && debugger::exists(),
        has_error_page: false,
    });
}

/// A request has ended, or is being sent again.
pub fn on_request_moved(session: &Session, request: &Request) {
    session.state(|state| {
        if let Some(tab) = state.tab(request.tab_id) {
            tab.challenges.retain(|it| it.request_id != request.request_id || it.outlasts_request);
        }
    });
}

pub fn on_top_navigation(tab: &mut TabState, stage: Stage) {
    match stage {
        Stage::Begun => tab.challenges.retain(|challenge| !challenge.has_error_page),
        Stage::Committed => (tab.challenges, tab.printing_since_ms) = (Vec::new(), None),
        Stage::Failed => tab.challenges.iter_mut().for_each(|it| it.has_error_page = it.outlasts_request),
        Stage::SameDocument => {}
    }
}

pub fn current(session: &Session, tab: TabId) -> Option<Blocker> {
    session.state(|state| {
        let tab = state.tab(tab).filter(|tab| !tab.closed)?;
        let has_prompt =
            |it: &&Challenge| it.has_error_page || now_ms().saturating_sub(it.blocker.since_ms) > PROMPT_AFTER_MS;
        let print = tab.printing_since_ms.map(|since_ms| Blocker { kind: BlockerKind::Print, since_ms });
        print.or_else(|| tab.challenges.iter().find(has_prompt).map(|challenge| challenge.blocker.clone()))
    })
}
