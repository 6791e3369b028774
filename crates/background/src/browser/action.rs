//! Marks the start of an action in a tab, and reports what the browser has done there since.

use super::session::Session;
use super::tab_info::{browser_error, get_tab, origin_of};
use super::{cdp, events, holding, site_blocking};
use crate::time::now_ms;
use host::{ActionKind, Activity, PageError};
use protocol::ids::TabId;
use webext::tabs;

/// Some navigations end without an event. After this long, the tab's own status is checked instead.
const NAVIGATION_EVENT_TIMEOUT_MS: u64 = 500;

/// Resets the tab's counters. For an action that operates the page, also takes the tab over.
pub async fn begin(session: &Session, tab: TabId, kind: ActionKind) -> Result<(), PageError> {
    events::ensure_listening(session);
    let info = get_tab(tab).await?;
    let active_tab = match info.active {
        true => Some(tab),
        false => tabs::active_in(info.window_id).await.map_err(browser_error("list its tabs"))?.map(|tab| tab.id),
    };
    let origin = origin_of(&info.url);
    session.state(|state| {
        if let Some(tab) = state.tab(tab) {
            tab.kind = tab.kind.filter(|kind| *kind == ActionKind::Operate).or(Some(kind));
            (tab.active_tab, tab.navigated, tab.last_used_ms) = (active_tab, false, now_ms());
            (tab.document_count, tab.ended_request_count) = (0, 0);
            (tab.origin, tab.is_being_operated) = (origin.clone(), kind == ActionKind::Operate);
            tab.operated_ms = if tab.is_being_operated { now_ms() } else { tab.operated_ms };
            tab.answered_requests.clear();
            tab.sites = origin.iter().cloned().collect();
            tab.requests.values_mut().for_each(|(_, from_action)| *from_action = kind == ActionKind::Wait);
        }
    });
    if kind == ActionKind::Operate {
        take_over(session, tab, origin.is_some() || info.url == "about:blank").await?;
    }
    Ok(())
}

/// Blocks forbidden sites in a tab, puts its requests behind the gate, and attaches the debugger if it can.
pub async fn take_over(session: &Session, tab: TabId, attaches: bool) -> Result<(), PageError> {
    holding::begin(session, tab).map_err(browser_error("hold the page's requests"))?;
    let (blocked, _) =
        futures::join!(site_blocking::update(session, tab), async { attaches && cdp::attach(session, tab).await });
    blocked.map_err(browser_error("block the barred sites"))?;
    holding::update_rules(session).await.map_err(browser_error("hold the page's requests"))
}

pub async fn activity(session: &Session, tab: TabId) -> Result<Activity, PageError> {
    let since = session.state(|state| Some(state.tab(tab)?.navigating.as_ref()?.1));
    let ended = match since {
        Some(since) if now_ms().saturating_sub(since) > NAVIGATION_EVENT_TIMEOUT_MS => {
            !get_tab(tab).await?.is_loading()
        }
        _ => false,
    };
    session.state(|state| {
        let tab = state.tab(tab).filter(|tab| !tab.closed).ok_or(PageError::TabClosed)?;
        tab.last_used_ms = now_ms();
        tab.operated_ms = if tab.is_being_operated { now_ms() } else { tab.operated_ms };
        if ended {
            (tab.navigating, tab.navigated) = (None, true);
        }
        let pending = tab.requests.values().filter(|(_, from_action)| *from_action);
        let requests = pending.map(|(request, _)| request.clone()).collect();
        Ok(Activity {
            navigating: tab.navigating.is_some() || tab.is_aside,
            navigated: tab.navigated,
            documents: tab.document_count,
            ended: tab.ended_request_count,
            requests,
            answered: tab.answered_requests.clone(),
        })
    })
}
