//! Has the browser block forbidden sites in the run's tabs. This catches what the gate cannot see coming: a site behind
//! a link, a redirect or a popup.

use super::block_scope::host_of;
use super::frames;
use super::session::Session;
use super::state::ActiveBlocking;
use crate::log;
use protocol::ids::TabId;
use serde_json::json;
use webext::{Error, origin_header, requests, rules, tabs};

const RULES_PER_RUN: u64 = 8;

/// The ids of this run's rules in Chrome. They derive from its first tab, so that runs do not share any.
fn rule_ids(session: &Session) -> Vec<u64> {
    let home = session.state(|state| state.tabs.first().map_or(0, |tab| tab.id.0.unsigned_abs()));
    let first = u64::from(home) % (origin_header::FIRST_RULE_ID / RULES_PER_RUN - 1) * RULES_PER_RUN + 1;
    (first..first + RULES_PER_RUN).collect()
}

/// Brings the blocking up to date, before an action in `tab`.
pub async fn update(session: &Session, tab: TabId) -> Result<(), Error> {
    let (frames, all) = futures::join!(frames::list(tab), tabs::all());
    let current = session.state(|state| state.blocking.as_ref().map(|blocking| blocking.scope.clone()));
    let mut scope = current.clone().unwrap_or_default();
    session.state(|state| {
        (scope.filter, scope.tabs) = (state.filter.clone(), state.tabs.iter().map(|tab| tab.id).collect())
    });
    // A tab whose frames cannot be listed has none that could open a popup.
    scope.hosts.extend(frames.into_iter().flatten().filter_map(|frame| host_of(&frame.origin?.0)));
    scope.other_tabs = all?.into_iter().map(|tab| tab.id).filter(|id| !scope.tabs.contains(id)).collect();
    if current.as_ref() == Some(&scope) {
        return Ok(());
    }
    let listener = if rules::exist() {
        let ids = rule_ids(session);
        let rule = |(id, condition)| json!({ "id": id, "action": { "type": "block" }, "condition": condition });
        rules::replace(&ids, &ids.iter().zip(scope.conditions()).map(rule).collect::<Vec<_>>()).await?;
        None
    } else {
        let scope = scope.clone();
        Some(requests::block(move |request| scope.blocks(&request))?)
    };
    session.state(|state| state.blocking = Some(ActiveBlocking { scope, _listener: listener }));
    Ok(())
}

pub async fn remove(session: &Session) {
    session.state(|state| state.blocking = None);
    // Always done, as a run may have been stopped between adding its rules and recording that in its state.
    if rules::exist()
        && let Err(error) = rules::replace(&rule_ids(session), &[]).await
    {
        log::error("could not remove a run's site blocks", error);
    }
}

/// Removes the rules that the runs of an earlier service worker left behind.
pub async fn remove_stale_block_rules() -> Result<(), Error> {
    if !rules::exist() {
        return Ok(());
    }
    let mut ids = rules::ids().await?;
    ids.retain(|id| *id < origin_header::FIRST_RULE_ID);
    rules::replace(&ids, &[]).await
}
