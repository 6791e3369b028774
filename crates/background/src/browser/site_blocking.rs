//! Has the browser block forbidden sites in the run's tabs. This catches what the gate cannot see coming: a site behind
//! a link, a redirect or a popup.

use super::block_scope::host_of;
use super::frames;
use super::session::Session;
use super::state::ActiveBlocking;
use super::tab_info::origin_of;
use crate::log;
use protocol::ids::TabId;
use serde_json::{Value, json};
use webext::{Error, origin_header, requests, rules, tabs};

/// The ids of a run's rules in Chrome. Each set has half.
const RULES_PER_RUN: u64 = 64;
/// Above the rules that let an expected write through.
const PRIORITY: u32 = 3;

#[derive(Clone, Copy)]
pub enum RuleSet {
    Sites,
    Writes,
}

/// Gives the rules ids that derive from the run's first tab, so that runs do not share any.
pub async fn replace_rules(session: &Session, set: RuleSet, mut new: Vec<Value>) -> Result<(), Error> {
    let home = session.state(|state| state.tabs.first().map_or(0, |tab| tab.id.0.unsigned_abs()));
    let first = u64::from(home) % (origin_header::FIRST_RULE_ID / RULES_PER_RUN - 1) * RULES_PER_RUN + 1;
    let ids: Vec<_> = (first + set as u64 * RULES_PER_RUN / 2..).take(RULES_PER_RUN as usize / 2).collect();
    // Only rules that allow come so late.
    new.truncate(ids.len());
    new.iter_mut().zip(&ids).for_each(|(rule, id)| rule["id"] = json!(id));
    rules::replace(&ids, &new).await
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
    let others: Vec<_> = all?.into_iter().filter(|tab| !scope.tabs.contains(&tab.id)).collect();
    scope.other_tabs = others.iter().map(|tab| tab.id).collect();
    session.state(|state| state.user_sites = others.iter().filter_map(|tab| origin_of(&tab.url)).collect());
    if current.as_ref() == Some(&scope) {
        return Ok(());
    }
    let listeners = if rules::exist() {
        let rule = |condition| json!({ "action": { "type": "block" }, "priority": PRIORITY, "condition": condition });
        replace_rules(session, RuleSet::Sites, scope.conditions().into_iter().map(rule).collect()).await?;
        Vec::new()
    } else {
        // Firefox answers an extension's listeners in batches, so a request that met one could be kept waiting by a
        // held one. The user's tabs meet none but for their top frames.
        let listen = |tab| {
            let scope = scope.clone();
            requests::block(tab, move |request| scope.blocks(&request))
        };
        scope.tabs.iter().copied().map(Some).chain([None]).map(listen).collect::<Result<_, _>>()?
    };
    session.state(|state| state.blocking = Some(ActiveBlocking { scope, _listeners: listeners }));
    Ok(())
}

pub async fn remove(session: &Session) {
    session.state(|state| state.blocking = None);
    // Always done, as a run may have been stopped between adding its rules and recording that in its state.
    if rules::exist()
        && let Err(error) = replace_rules(session, RuleSet::Sites, Vec::new()).await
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
