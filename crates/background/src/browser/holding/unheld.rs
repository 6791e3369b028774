//! Blocks the writes that Chrome's debugger cannot hold: those of a tab that it may not attach to, of a popup that it
//! has yet to attach to, and of a shared worker.

use super::super::session::Session;
use super::super::state::{State, TabState};
use super::super::{block_scope, site_blocking};
use host::TabOwner;
use protocol::ids::TabId;
use serde_json::{Value, json};
use url::Position;
use webext::outgoing::{NO_TAB, Scope};
use webext::{Error, requests, rules};

const WRITING_METHODS: [&str; 5] = ["post", "put", "patch", "delete", "other"];
/// A rule that names no type leaves out the top frame.
const RESOURCE_TYPES: [&str; 5] = ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"];

/// Brings the rules up to date with the run's tabs, and with the writes that its gate expects.
pub async fn update_rules(session: &Session) -> Result<(), Error> {
    if !rules::exist() {
        return Ok(());
    }
    let unheld = session.state(|state| unheld_tabs(state));
    unheld.into_iter().try_for_each(|tab| super::listen(session, Scope::Tab(tab)))?;
    let expected = session.state(|state| state.gate.clone()).map(|gate| gate.expected_writes()).unwrap_or_default();
    let wanted = session.state(|state| wanted_rules(state, &expected));
    if session.state(|state| std::mem::replace(&mut state.holding.rules, wanted.clone()) == wanted) {
        return Ok(());
    }
    let replaced = site_blocking::replace_rules(session, site_blocking::RuleSet::Writes, wanted).await;
    replaced.inspect_err(|_| session.state(|state| state.holding.rules = vec![Value::Null]))
}

fn runs_tabs(state: &State) -> impl Iterator<Item = &TabState> {
    let is_the_runs = |tab: TabId| state.holding.tabs.get(&tab).is_some_and(|hold| hold.owner == TabOwner::Run);
    state.tabs.iter().filter(move |tab| is_the_runs(tab.id) && !tab.closed)
}

fn unheld_tabs(state: &State) -> Vec<TabId> {
    runs_tabs(state).filter(|tab| !tab.is_intercepted).map(|tab| tab.id).collect()
}

fn wanted_rules(state: &State, expected: &[(String, url::Url)]) -> Vec<Value> {
    let Some(scope) = state.blocking.as_ref().map(|it| &it.scope).filter(|_| runs_tabs(state).next().is_some()) else {
        return Vec::new();
    };
    let rule = |action, priority, mut condition: Value| {
        condition["resourceTypes"] = json!(RESOURCE_TYPES);
        json!({ "action": { "type": action }, "priority": priority, "condition": condition })
    };
    let unheld = unheld_tabs(state);
    let mut spared: Vec<_> = state.tabs.iter().map(|tab| tab.id).chain(scope.other_tabs.iter().copied()).collect();
    // Rules cannot tell one worker from another, nor whom it is serving.
    let is_shared = state
        .user_sites
        .iter()
        .filter_map(|site| block_scope::host_of(&site.0))
        .any(|it| scope.hosts.iter().any(|host| format!(".{it}").ends_with(&format!(".{host}"))));
    spared.extend((state.holding.has_service_worker || is_shared).then_some(NO_TAB));
    let blocked = [
        (!unheld.is_empty()).then(|| json!({ "tabIds": unheld, "requestMethods": WRITING_METHODS })),
        (!scope.hosts.is_empty()).then(
            || json!({ "initiatorDomains": scope.hosts, "excludedTabIds": spared, "requestMethods": WRITING_METHODS }),
        ),
    ];
    let allowed = expected.iter().map(|(method, url)| {
        let method = WRITING_METHODS.into_iter().find(|it| it.eq_ignore_ascii_case(method)).unwrap_or("other");
        // A page may add a time or a token to the query.
        let ending = if url.query().is_some() { "?" } else { "|" };
        json!({ "urlFilter": format!("|{}{ending}", &url[..Position::AfterPath]), "requestMethods": [method] })
    });
    let blocking = blocked.into_iter().flatten().map(|condition| rule("block", 1, condition));
    blocking.chain(allowed.map(|condition| rule("allow", 2, condition))).collect()
}

/// Tells the gate of a write that these rules have blocked.
pub fn note_blocked(session: &Session, request: &requests::Request) {
    let is_write = !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS");
    let is_blocked = request.error.as_ref().is_some_and(|error| error.contains("BLOCKED_BY_CLIENT"));
    // In a tab that is held, only the user's own content blocker does that.
    let is_unheld = session.state(|state| {
        !state.filter.forbids(&request.url)
            && state
                .tab(request.tab_id)
                .is_none_or(|tab| !tab.is_intercepted || tab.opener.is_some() && request.kind == "main_frame")
    });
    if is_write
        && is_blocked
        && is_unheld
        && let Some((gate, request)) =
            session.state(|state| state.gate.clone()).zip(super::describe(session, request, Vec::new()))
    {
        gate.note_unsent(request);
    }
}
