//! Holds the requests of a run's tabs while its gate decides on them.
//!
//! Chrome's debugger pauses them, and Firefox's `webRequest` does. Where Chrome's debugger cannot reach, rules block
//! the writes that the gate does not expect.

mod chrome;
mod firefox;
mod lingering;
mod unheld;

pub use chrome::{intercept, on_debugger_event};
pub use lingering::hand_over;
pub use unheld::{note_blocked, update_rules};

use super::session::Session;
use super::state::TabState;
use super::tab_info::origin_of;
use crate::time::now_ms;
use host::{MAX_JUDGED_BODY_BYTES, OutgoingRequest, RequestBody, RequestKind, Screening, TabOwner};
use protocol::ids::{Origin, TabId};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use webext::outgoing::{self, Body, NO_TAB, Scope};
use webext::{Error, Listener, debugger, requests};

/// A body is kept only from the start of its request until it is sent, so few are wanted at once.
const MAX_KEPT_BODIES: usize = 300;

thread_local! {
    /// The session whose gate each tab is behind. It may outlive its conversation by a few seconds.
    static HOLDERS: RefCell<BTreeMap<TabId, Session>> = RefCell::default();
}

/// A tab that is behind the gate.
pub struct Hold {
    pub owner: TabOwner,
    /// Its document has had a script's request refused, and may retry it.
    pub has_refusal: bool,
}

#[derive(Default)]
pub struct HoldingState {
    pub tabs: BTreeMap<TabId, Hold>,
    listeners: BTreeMap<Scope, Vec<Listener>>,
    /// By the id of the request. `webRequest` gives a body only as a request begins.
    bodies: VecDeque<(String, Body)>,
    /// What Chrome's rules were last set to.
    rules: Vec<serde_json::Value>,
    /// A service worker is under the debugger.
    has_service_worker: bool,
}

fn holder_of(tab: TabId) -> Option<Session> {
    HOLDERS.with_borrow(|holders| holders.get(&tab).cloned())
}

/// Puts a tab behind the run's gate, before it is acted on. In Chrome the debugger must be attached next.
pub fn begin(session: &Session, tab: TabId) -> Result<(), Error> {
    if !session.state(|state| state.gate.as_ref().is_some_and(|gate| gate.wants_tabs())) {
        // Approvals may have been turned off during the run.
        if place(session, tab).is_some_and(|(owner, _)| owner == TabOwner::Run) {
            end(session, tab);
        }
        return Ok(());
    }
    // Another conversation may still be watching the tab. Its debugger is taken over as it is.
    if let Some(earlier) = holder_of(tab).filter(|earlier| earlier.key != session.key) {
        end(&earlier, tab);
        earlier.state(|state| state.tab(tab).map(|tab| (tab.debugger_attached, tab.is_intercepted) = (false, false)));
    }
    HOLDERS.with_borrow_mut(|holders| holders.insert(tab, session.clone()));
    session.state(|state| {
        let hold = state.holding.tabs.entry(tab).or_insert(Hold { owner: TabOwner::Run, has_refusal: false });
        hold.owner = TabOwner::Run;
    });
    // The debugger gives the bodies of the requests that it pauses.
    let own = (!debugger::exists()).then_some(Scope::Tab(tab));
    own.into_iter().chain([Scope::Tab(NO_TAB), Scope::Pages]).try_for_each(|scope| listen(session, scope))
}

fn end(session: &Session, tab: TabId) {
    HOLDERS.with_borrow_mut(|holders| holders.retain(|id, holder| *id != tab || holder.key != session.key));
    session.state(|state| {
        let holding = &mut state.holding;
        holding.tabs.remove(&tab);
        holding.listeners.retain(|scope, _| *scope != Scope::Tab(tab) && !holding.tabs.is_empty());
        holding.bodies.retain(|_| !holding.tabs.is_empty());
    });
}

pub fn is_held(session: &Session, tab: TabId) -> bool {
    session.state(|state| state.holding.tabs.contains_key(&tab))
}

/// Each of the run's tabs has listeners of its own, so that the user's tabs never wait for one.
fn listen(session: &Session, scope: Scope) -> Result<(), Error> {
    if session.state(|state| state.holding.listeners.contains_key(&scope)) {
        return Ok(());
    }
    let (keeping, ruling) = (session.clone(), session.clone());
    let keep_body = move |request: requests::Request, body| {
        keeping.state(|state| {
            let bodies = &mut state.holding.bodies;
            bodies.truncate(MAX_KEPT_BODIES - 1);
            bodies.push_front((request.request_id, body));
        })
    };
    let mut listeners = vec![outgoing::on_body(scope, MAX_JUDGED_BODY_BYTES, keep_body)?];
    if !debugger::exists() {
        listeners.push(outgoing::rule_on(scope, move |request, headers| firefox::rule(&ruling, request, headers))?);
    }
    session.state(|state| state.holding.listeners.insert(scope, listeners));
    Ok(())
}

/// The request has ended, so its body is of no more use.
pub fn forget_body(session: &Session, request: &requests::Request) {
    take_body(session, request);
}

fn take_body(session: &Session, request: &requests::Request) -> RequestBody {
    let body = session.state(|state| {
        let bodies = &mut state.holding.bodies;
        bodies.remove(bodies.iter().position(|(id, _)| *id == request.request_id)?)
    });
    match body.map(|(_, body)| body) {
        None if request.method == "GET" => RequestBody::Bytes(Vec::new()),
        None => RequestBody::Partial(Vec::new()),
        Some(Body { fields: Some(fields), .. }) => RequestBody::Fields(fields),
        Some(Body { bytes, is_partial: true, .. }) => RequestBody::Partial(bytes),
        Some(Body { bytes, .. }) => RequestBody::Bytes(bytes),
    }
}

/// A request as `webRequest` reports it, if it belongs to a tab that is behind the gate.
fn describe(session: &Session, request: &requests::Request, headers: Vec<(String, String)>) -> Option<OutgoingRequest> {
    let (initiator, body) = (request.initiator.as_deref().and_then(origin_of), take_body(session, request));
    let tab = match request.tab_id {
        tab if is_held(session, tab) => tab,
        NO_TAB => tab_of_worker(session, initiator.as_ref()?)?,
        tab => opener_of_popup(session, tab, initiator.as_ref()?)?,
    };
    let kind = match request.kind.as_str() {
        "main_frame" | "sub_frame" => RequestKind::Document,
        "ping" | "beacon" => RequestKind::Beacon,
        _ => RequestKind::Script,
    };
    let (method, url) = (request.method.clone(), request.url.parse().ok()?);
    let (owner, page) = place(session, tab)?;
    Some(OutgoingRequest { tab, kind, method, url, headers, body, initiator, page, owner })
}

/// Whose the tab is, and the site that it shows.
fn place(session: &Session, tab: TabId) -> Option<(TabOwner, Option<Origin>)> {
    session.state(|state| Some((state.holding.tabs.get(&tab)?.owner, state.tab(tab)?.origin.clone())))
}

/// A site's worker serves all its tabs. If the user has one open too, only what follows an action counts as the run's.
fn tab_of_worker(session: &Session, site: &Origin) -> Option<TabId> {
    let (tab, owner) = held_tab_using(session, site)?;
    // A run that is at work on the site decides, not one that has left.
    let is_at_work = |other: &Session| held_tab_using(other, site).is_some_and(|(_, owner)| owner == TabOwner::Run);
    (owner == TabOwner::Run || !HOLDERS.with_borrow(|holders| holders.values().any(is_at_work))).then_some(tab)
}

fn held_tab_using(session: &Session, site: &Origin) -> Option<(TabId, TabOwner)> {
    session.state(|state| {
        let is_shared = state.user_sites.contains(site);
        let uses_it = |tab: &&TabState| tab.origin.as_ref() == Some(site) || tab.sites.contains(site);
        let tabs = state.tabs.iter().filter(uses_it).filter(|tab| !is_shared || tab.has_just_acted(now_ms()));
        tabs.filter_map(|tab| Some((tab.id, state.holding.tabs.get(&tab.id)?.owner))).next()
    })
}

/// For a request of a tab that the browser has not announced yet.
fn opener_of_popup(session: &Session, popup: TabId, site: &Origin) -> Option<TabId> {
    session.state(|state| {
        let is_new = state.blocking.as_ref().is_some_and(|it| !it.scope.other_tabs.contains(&popup));
        let mut held = state.tabs.iter().filter(|tab| is_new && state.holding.tabs.contains_key(&tab.id));
        held.find(|tab| tab.is_acted_on(now_ms()) && tab.sites.contains(site)).map(|tab| tab.id)
    })
}

fn screen(session: &Session, request: OutgoingRequest) -> Screening {
    let Some(gate) = session.state(|state| state.gate.clone()) else { return Screening::Send };
    let (tab, may_be_retried, session) = (request.tab, request.kind != RequestKind::Document, session.clone());
    let note_refusal = move || {
        session.state(|state| state.holding.tabs.get_mut(&tab).map(|hold| hold.has_refusal |= may_be_retried));
    };
    match gate.screen(request) {
        Screening::Wait(decision) => Screening::Wait(Box::pin(async move {
            let is_sent = decision.await;
            if !is_sent {
                note_refusal();
            }
            is_sent
        })),
        at_once => at_once,
    }
}
