//! Follows what happens in the run's tabs: navigations, requests, new tabs and downloads.

use super::session::Session;
use super::state::TabState;
use super::tab_info::origin_of;
use super::{action, blockers, cdp, content_script, dialogs, downloads, holding, site_blocking};
use crate::log;
use crate::time::now_ms;
use host::{ActionKind, Request, TabEvent, TabOwner};
use protocol::act::{DIALOG_URL, STOP_MESSAGE};
use protocol::ids::FrameId;
use protocol::resources::{DOWNLOAD_FRAGMENT, ReleaseWindows};
use wasm_bindgen_futures::spawn_local;
use webext::frames::{Navigation, Opened, Stage};
use webext::{Error, Listener, debugger, frames, requests, tabs};

/// Parts of the error codes which mean that the page, the user or a content blocker cancelled a request.
const CANCELLATION_CODES: [&str; 6] =
    ["ABORT", "BLOCKED_BY_CLIENT", "CANCELLED", "NS_ERROR_TRACKING", "ERR_CACHE_MISS", "NOT_CACHED"];

const MAX_ANSWERED_REQUESTS: usize = 20;

/// Listens to the browser's events until the next release. Between runs they would only keep Chrome's worker awake.
pub fn ensure_listening(session: &Session) {
    if session.state(|state| state.listeners.is_empty()) {
        let listeners = session.ok_or_notify(listen(session)).unwrap_or_default();
        session.state(|state| state.listeners = listeners);
    }
}

fn listen(session: &Session) -> Result<Vec<Listener>, Error> {
    let [stop, opening, navigation, request, detach, creation] = std::array::from_fn(|_| session.clone());
    let mut listeners = vec![
        tabs::on_message(move |tab, text| {
            if text == STOP_MESSAGE && stop.state(|state| state.tab(tab).is_some()) {
                (stop.on_stop)();
            }
        })?,
        frames::on_opened(move |opened| on_tab_opened(&opening, &opened))?,
        tabs::on_created(move || spawn_local(spare_users_tabs(creation.clone())))?,
    ];
    listeners.extend(frames::on_navigation(move |stage, details| on_navigation(&navigation, stage, details))?);
    listeners.extend(requests::on_request(move |stage, details| on_request(&request, stage, details))?);
    listeners.extend(downloads::listen(session)?);
    listeners.extend(dialogs::listen(session)?);
    listeners.extend(blockers::listen(session)?);
    if debugger::exists() {
        listeners.push(debugger::on_detach(move |tab, by_user| {
            cdp::on_detached(&detach, tab, by_user);
            spawn_local(update_write_rules(detach.clone()));
        })?);
    }
    Ok(listeners)
}

async fn update_write_rules(session: Session) {
    if let Err(error) = holding::update_rules(&session).await {
        log::error("could not block the writes that it cannot hold", error);
    }
}

/// A new tab counts as a popup of the run's until it is known to be the user's.
async fn spare_users_tabs(session: Session) {
    let Some(first) = session.state(|state| state.blocking.as_ref().and(state.tabs.first()).map(|tab| tab.id)) else {
        return;
    };
    if let Err(error) = site_blocking::update(&session, first).await {
        log::error("could not tell a new tab from the run's", error);
    }
    if session.state(|state| state.listeners.is_empty()) {
        site_blocking::remove(&session).await;
    }
    update_write_rules(session).await;
}

fn on_tab_opened(session: &Session, opened: &Opened) {
    let tab = opened.tab_id;
    let source = session.state(|state| {
        let source = state.tab(opened.source_tab_id).filter(|source| source.is_acted_on(now_ms()))?;
        let (active_tab, site) = (source.active_tab, source.origin.clone());
        state.adopt(tab, Some(opened.source_tab_id));
        state.tab(tab)?.filled_by = site.filter(|_| opened.source_frame_id == FrameId::TOP);
        state.push_event(TabEvent::TabOpened(tab));
        Some(active_tab)
    });
    let Some(active_tab) = source else { return };
    // At once, as its page may be about to make requests. A failure is met again below.
    holding::begin(session, tab).ok();
    let (session, source_tab, source_frame) = (session.clone(), opened.source_tab_id, opened.source_frame_id);
    spawn_local(async move {
        // The browser has activated the new tab, so the user's is activated again. It does no harm if that has closed.
        if let Some(active_tab) = active_tab {
            tabs::activate(active_tab).await.ok();
        }
        let is_released = session.state(|state| state.listeners.is_empty());
        if !is_released && let Err(error) = action::take_over(&session, tab, true).await {
            log::error("could not take over a new tab", error);
        }
        // A failure means that the page has gone, and it loads its windows as it goes.
        content_script::ask_if_present(source_tab, source_frame, ReleaseWindows).await.ok();
        // The run may have released its tabs in the meantime.
        if session.state(|state| state.listeners.is_empty()) {
            futures::join!(site_blocking::remove(&session), holding::hand_over(&session, TabOwner::Nobody));
        }
    });
}

fn on_navigation(session: &Session, stage: Stage, Navigation { tab_id, frame_id, url, .. }: Navigation) {
    let kind = session.state(|state| {
        if let Some(hold) =
            state.holding.tabs.get_mut(&tab_id).filter(|_| (stage, frame_id) == (Stage::Committed, FrameId::TOP))
        {
            hold.has_refusal = false;
        }
        let tab = state.tab(tab_id)?;
        if stage == Stage::Committed {
            tab.failed_pairings.clear();
            // A frame that refused the content script may accept it now, so it is paired again. So are the children of
            // the replaced document. Other frames keep their elements.
            tab.frame_owners
                .retain(|id, owner| owner.as_ref().map_or(*id != frame_id, |owner| owner.frame != frame_id));
        }
        if frame_id == FrameId::TOP && (url != "about:blank" || (tab.opener.is_none() && !tab.awaits_address)) {
            tab.filled_by = None;
            tab.awaits_address &= stage == Stage::Begun;
            blockers::on_top_navigation(tab, stage);
            match stage {
                Stage::Begun => tab.navigating = Some((url.clone(), now_ms())),
                Stage::Committed => {
                    (tab.navigating, tab.navigated, tab.has_banner) = (None, true, false);
                    (tab.origin, tab.document_count) = (origin_of(&url), tab.document_count + 1);
                    // Firefox sends no event when a dialog goes with its page.
                    tab.dialog.take_if(|dialog| dialog.held.is_some());
                }
                // A navigation that a newer one replaced fails after that one has begun.
                Stage::Failed if tab.navigating.as_ref().is_some_and(|(pending_url, _)| *pending_url != url) => {}
                Stage::Failed => (tab.navigating, tab.navigated) = (None, true),
                Stage::SameDocument => tab.navigated = true,
            }
        }
        tab.kind.filter(|_| frame_id == FrameId::TOP || tab.frames_to_clean.contains(&frame_id))
    });
    if let (Stage::Committed, Some(kind), Some(_)) = (stage, kind, origin_of(&url)) {
        let session = session.clone();
        spawn_local(async move {
            let attach = async { kind == ActionKind::Operate && cdp::attach(&session, tab_id).await };
            futures::join!(content_script::watch_new_document(&session, tab_id, frame_id), attach);
            update_write_rules(session).await;
        });
    }
}

fn on_request(session: &Session, stage: requests::Stage, details: requests::Request) {
    blockers::on_request_moved(session, &details);
    if stage == requests::Stage::Ended {
        holding::note_blocked(session, &details);
        holding::forget_body(session, &details);
    }
    session.state(|state| {
        let is_blocked = details.kind == "main_frame" && details.error.is_some() && state.filter.forbids(&details.url);
        // The frame that stands for a link's download is the extension's, but the link was its site's own.
        let linking_site = || origin_of(&details.url).filter(|_| details.url.contains(DOWNLOAD_FRAGMENT));
        let initiator = details.initiator.as_deref().and_then(origin_of).or_else(linking_site);
        // What a site's service worker sends for a page belongs to no tab.
        let by_worker = |tab: &TabState| {
            details.tab_id.0 < 0
                && tab.is_acted_on(now_ms())
                && initiator.as_ref().is_some_and(|site| tab.sites.contains(site))
        };
        let made_it = |tab: &&mut TabState| {
            tab.id == details.tab_id || tab.requests.contains_key(&details.request_id) || by_worker(tab)
        };
        let tab = state.tabs.iter_mut().find(made_it).filter(|_| !details.url.starts_with(DIALOG_URL))?;
        let request =
            Request { is_page: details.kind == "main_frame", initiator, method: details.method, url: details.url };
        if stage == requests::Stage::Begun {
            state.sent.begin(&details.request_id, &request, now_ms());
            tab.sites.extend(origin_of(&request.url));
            if request.is_page || details.kind == "sub_frame" {
                tab.posted_to = request.writes().then(|| request.url.clone());
            }
            if let (true, Some((pending_url, _))) = (request.is_page, &mut tab.navigating) {
                // It may have been redirected.
                pending_url.clone_from(&request.url);
            }
            tab.requests.insert(details.request_id, (request, true));
            return None;
        }
        if request.method != "OPTIONS" {
            state.sent.end(&details.request_id, details.error.as_deref().map_or(Ok(details.status_code), Err));
        }
        let from_action = tab
            .requests
            .remove(&details.request_id)
            .map(|(_, from_action)| from_action)
            .or(is_blocked.then_some(false))?;
        tab.ended_request_count += u32::from(from_action);
        let succeeded = details.error.is_none() && details.status_code < 400;
        if from_action
            && succeeded
            && details.kind == "xmlhttprequest"
            && tab.answered_requests.len() < MAX_ANSWERED_REQUESTS
        {
            tab.answered_requests.push(request.clone());
        }
        let failure = match details.error {
            Some(_) if is_blocked => TabEvent::Blocked(request),
            Some(error) if CANCELLATION_CODES.iter().any(|reason| error.contains(reason)) => return None,
            Some(error) => TabEvent::NetworkError(request, error),
            None if details.status_code >= 400 => TabEvent::HttpError(request, details.status_code),
            None => return None,
        };
        // A missing script or style sheet is the site's own fault, not an outcome of the action.
        (details.kind != "script" && details.kind != "stylesheet").then(|| state.push_event(failure))
    });
}
