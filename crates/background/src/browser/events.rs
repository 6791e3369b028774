//! Follows what happens in the run's tabs: navigations, requests, new tabs and downloads.

use super::state::TabState;
use super::{Run, dialogs, now_ms, origin_of};
use agent::host::{BARRED, Happening, Request, Touch};
use protocol::act::{DIALOG_URL, STOP_MESSAGE};
use protocol::ids::{FrameId, TabId};
use wasm_bindgen_futures::spawn_local;
use webext::frames::{Navigation, Opened, Stage};
use webext::{Error, Listener, debugger, downloads, frames, requests, tabs};

/// The page, the user or a content blocker called the request off: nothing went wrong.
const CALLED_OFF: [&str; 5] = ["ABORT", "BLOCKED_BY_CLIENT", "CANCELLED", "NS_ERROR_TRACKING", "ERR_CACHE_MISS"];

const MOST_ANSWERED: usize = 20;

pub fn listen(run: &Run) -> Result<Vec<Listener>, Error> {
    let [stop, opening, download, navigation, request, detach] = std::array::from_fn(|_| run.clone());
    let mut listeners = vec![
        tabs::on_message(move |tab, text| {
            if text == STOP_MESSAGE && stop.state(|state| state.tab(tab).is_some()) {
                (stop.on_stop)();
            }
        })?,
        frames::on_opened(move |opened| opening.on_opened(&opened))?,
        downloads::on_created(move |seen| download.on_download(&seen))?,
    ];
    listeners.extend(frames::on_navigation(move |stage, seen| navigation.on_navigation(stage, seen))?);
    listeners.extend(requests::on_request(move |stage, seen| request.on_request(stage, seen))?);
    listeners.extend(dialogs::listen(run)?);
    if debugger::exists() {
        listeners.push(debugger::on_detach(move |tab, by_user| detach.on_detached(tab, by_user))?);
    }
    Ok(listeners)
}

impl Run {
    pub(super) fn on_closed(&self, tab: TabId) {
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                (tab.closed, tab.dialog) = (true, None);
                tab.blocked.clear();
            }
        });
    }

    fn on_opened(&self, opened: &Opened) {
        let tab = opened.tab_id;
        let source = self.state(|state| {
            let in_front = state.tab(opened.source_tab_id).filter(|source| source.is_acted_on(now_ms()))?.in_front;
            state.adopt(tab, Some(opened.source_tab_id));
            state.record(Happening::Opened(tab));
            Some(in_front)
        });
        let Some(in_front) = source else { return };
        let run = self.clone();
        spawn_local(async move {
            // The browser has put the new tab in front of the user's. Either may have closed since, which is as good.
            if let Some(in_front) = in_front {
                tabs::activate(in_front).await.ok();
            }
            if let (_, Err(error)) = futures::join!(run.attach(tab), run.raise_fence(tab)) {
                crate::report("could not block the barred sites in a new tab", error);
            }
            // The run may have let go of its tabs meanwhile.
            if run.state(|state| state.listeners.is_empty()) {
                run.lower_fence().await;
            }
        });
    }

    fn on_navigation(&self, stage: Stage, Navigation { tab_id, frame_id, url, .. }: Navigation) {
        let touch = self.state(|state| {
            let tab = state.tab(tab_id)?;
            if stage == Stage::Committed {
                tab.futile_calls.clear();
                // A frame that could not be entered may be open to us now, and one that could keeps its element.
                tab.owners.retain(|id, owner| owner.as_ref().map_or(*id != frame_id, |owner| owner.frame != frame_id));
            }
            if frame_id == FrameId::TOP && (url != "about:blank" || tab.opener.is_none()) {
                match stage {
                    Stage::Begun => tab.navigating = Some((url.clone(), now_ms())),
                    Stage::Committed => {
                        (tab.navigating, tab.navigated, tab.has_banner) = (None, true, false);
                        tab.documents += 1;
                        // Firefox does not tell that a dialog has gone with its page.
                        tab.dialog.take_if(|dialog| dialog.is_held());
                    }
                    // A navigation that a newer one replaced fails after that one has begun.
                    Stage::Failed if tab.navigating.as_ref().is_some_and(|(awaited, _)| *awaited != url) => {}
                    Stage::Failed => (tab.navigating, tab.navigated) = (None, true),
                    Stage::Moved => tab.navigated = true,
                }
            }
            tab.touch.filter(|_| frame_id == FrameId::TOP || tab.marked.contains(&frame_id))
        });
        if let (Stage::Committed, Some(touch), Some(_)) = (stage, touch, origin_of(&url)) {
            let run = self.clone();
            spawn_local(async move {
                let attach = async { touch == Touch::Operate && run.attach(tab_id).await };
                futures::join!(run.enter(tab_id, frame_id), attach);
            });
        }
    }

    fn on_request(&self, stage: requests::Stage, seen: requests::Request) {
        self.state(|state| {
            let is_barred = seen.kind == "main_frame" && seen.error.is_some() && state.fence.bars(&seen.url);
            let initiator = seen.initiator.as_deref().and_then(origin_of);
            // What a site's service worker sends for a page belongs to no tab.
            let by_worker = |tab: &TabState| {
                seen.tab_id.0 < 0
                    && tab.is_acted_on(now_ms())
                    && initiator.as_ref().is_some_and(|site| tab.sites.contains(site))
            };
            let is_its = |tab: &&mut TabState| {
                tab.id == seen.tab_id || tab.requests.contains_key(&seen.request_id) || by_worker(tab)
            };
            let tab = state.tabs.iter_mut().find(is_its).filter(|_| !seen.url.starts_with(DIALOG_URL))?;
            let request = Request { is_page: seen.kind == "main_frame", initiator, method: seen.method, url: seen.url };
            if stage == requests::Stage::Begun {
                tab.sites.extend(origin_of(&request.url));
                if let (true, Some((awaited, _))) = (request.is_page, &mut tab.navigating) {
                    // It may have been redirected.
                    awaited.clone_from(&request.url);
                }
                tab.requests.insert(seen.request_id, (request, true));
                return None;
            }
            let is_recent =
                tab.requests.remove(&seen.request_id).map(|(_, is_recent)| is_recent).or(is_barred.then_some(false))?;
            tab.ended += u32::from(is_recent);
            let went_well = seen.error.is_none() && seen.status_code < 400;
            if is_recent && went_well && seen.kind == "xmlhttprequest" && tab.answered.len() < MOST_ANSWERED {
                tab.answered.push(request.clone());
            }
            let failure = match seen.error {
                Some(_) if is_barred => Happening::Broken(request, BARRED.to_owned()),
                Some(error) if CALLED_OFF.iter().any(|reason| error.contains(reason)) => return None,
                Some(error) => Happening::Broken(request, error),
                None if seen.status_code >= 400 => Happening::Refused(request, seen.status_code),
                None => return None,
            };
            // A missing script or style sheet is the site's affair, not an outcome of the action.
            (seen.kind != "script" && seen.kind != "stylesheet").then(|| state.record(failure))
        });
    }

    /// A download names no tab, so it is taken for the run's if it comes from a site that an action has just touched.
    fn on_download(&self, download: &downloads::Download) {
        let sites = [origin_of(&download.url), download.referrer.as_deref().and_then(origin_of)];
        self.state(|state| {
            let tab = state.tabs.iter_mut().find(|tab| {
                let from_here = sites.iter().flatten().any(|site| tab.sites.contains(site));
                tab.is_acted_on(now_ms()) && (from_here || download.url.starts_with("data:"))
            })?;
            (tab.navigating, tab.navigated) = (None, true);
            tab.requests.retain(|_, (request, _)| !request.is_page);
            state.downloads.push(download.id);
            Some(())
        });
    }
}
