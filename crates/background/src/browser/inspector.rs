//! The agent's [`Inspector`], for Dev mode: keeps `dev-hooks.js` in the run's pages, logs their requests, and starts
//! scripts.

use super::session::Session;
use super::tab_info::origin_of;
use super::{cdp, content_script, frames};
use crate::log;
use crate::time::timeout;
use async_trait::async_trait;
use futures::future::join_all;
use host::{Exchange, Inspector, PageError, ReadableSites, RequestLog};
use protocol::dev::LoadScript;
use protocol::ids::{FrameId, Origin, TabId};
use protocol::page::NodeAddress;
use serde_json::json;
use std::cell::RefCell;
use wasm_bindgen_futures::spawn_local;
use webext::frames::{Navigation, Stage};
use webext::tabs::{self, Script};
use webext::{Error, Listener, debugger, scripts, traffic};

const DEV_HOOKS: Script = Script { file: "/pkg/dev-hooks.js", main_world: true, immediately: true };
const DEV_HOOKS_OFF: Script = Script { file: "/pkg/dev-hooks-off.js", main_world: false, immediately: true };
/// A page that is blocked or hung must not hold up the run.
const INJECT_TIMEOUT_MS: u32 = 1_000;

thread_local! {
    /// The sessions that are collecting now.
    static COLLECTING: RefCell<Vec<Session>> = RefCell::default();
}

/// The match pattern for a URL's site. It has no port, as Firefox allows none.
fn match_pattern(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok()?;
    Some(format!("{}://{}/*", url.scheme(), url.host_str()?))
}

#[async_trait(?Send)]
impl Inspector for Session {
    async fn collect(&self, tab: TabId, readable: ReadableSites) {
        if self.state(|state| state.dev.readable.replace(readable).is_none()) {
            COLLECTING.with_borrow_mut(|sessions| sessions.push(self.clone()));
            let listeners = self.ok_or_notify(listen(self)).unwrap_or_default();
            self.state(|state| state.dev.listeners = listeners);
        }
        hook_frames(self, tab).await;
    }

    async fn stop(&self) {
        let (was_collecting, patterns, tabs) = self.state(|state| {
            state.dev.listeners.clear();
            state.dev.hooked.clear();
            (state.dev.readable.take().is_some(), std::mem::take(&mut state.dev.patterns), state.run_tabs())
        });
        if !was_collecting {
            return;
        }
        COLLECTING.with_borrow_mut(|sessions| sessions.retain(|other| other.key != self.key));
        for pattern in patterns {
            if let Err(error) = scripts::unregister(&script_id(self, &pattern)).await {
                log::error("could not unregister its Dev hooks", error);
            }
        }
        let unhook = async |tab| {
            // A tab or a frame that has gone, or is closed to us, has no hooks.
            let frames = frames::list(tab).await.unwrap_or_default();
            let readable = frames.iter().filter(|frame| frame.origin.is_some());
            join_all(readable.map(|frame| tabs::inject(tab, frame.id, DEV_HOOKS_OFF))).await
        };
        timeout(INJECT_TIMEOUT_MS, join_all(tabs.iter().map(|tab| unhook(tab.id)))).await;
    }

    fn exchanges(&self, tab: TabId) -> Vec<Exchange> {
        self.state(|state| state.dev.traffic.of(tab))
    }

    async fn start_script(
        &self,
        page: &NodeAddress,
        origin: &Origin,
        source: &str,
        timeout_ms: u32,
    ) -> Result<Option<String>, PageError> {
        if !debugger::exists() {
            let envelope = (Some(page.document.clone()), LoadScript(source.to_owned()).into());
            return content_script::send(self, page.tab, page.frame, &envelope).await.map(|_| None);
        }
        if !cdp::attach(self, page.tab).await {
            return Ok(Some("Chrome runs code only through its debugger, which cannot attach to this tab.".into()));
        }
        // The command goes to whatever document the tab has by then, so it checks the origin first. The code is passed
        // to `eval` as a string, so that not even its declarations are hoisted above the check.
        let (origin, source) = (json!(origin), json!(source));
        let guarded = format!(
            "if (location.origin !== {origin}) throw new Error('The tab has moved to another site.'); (0, eval)({source})"
        );
        let evaluate = json!({ "expression": guarded, "timeout": timeout_ms, "silent": true });
        match self.unless_blocked(page.tab, debugger::command(page.tab, "Runtime.evaluate", evaluate)).await? {
            Ok(answer) => Ok(answer["exceptionDetails"]["exception"]["description"].as_str().map(str::to_owned)),
            Err(error) => Err(PageError::Failed(format!("The browser broke off the code: {error}"))),
        }
    }
}

fn script_id(session: &Session, pattern: &str) -> String {
    format!("{} {pattern}", session.key)
}

fn collects_from(session: &Session, origin: &Origin) -> bool {
    session.state(|state| state.dev.readable.as_ref().is_some_and(|readable| readable.contains(origin)))
}

/// Has the browser inject the hooks into this site's future documents, before their first script runs.
pub async fn register_hooks(session: &Session, address: &str) {
    let wanted = origin_of(address).filter(|origin| collects_from(session, origin)).and_then(|it| match_pattern(&it.0));
    if let Some(pattern) = wanted.filter(|pattern| session.state(|state| state.dev.patterns.insert(pattern.clone())))
        && let Err(error) = scripts::register(&script_id(session, &pattern), &pattern, DEV_HOOKS.file).await
    {
        log::error("could not register its Dev hooks", error);
    }
}

async fn hook_frames(session: &Session, tab: TabId) {
    // What fails here leaves a document without hooks, and the tools that ask them say so.
    let frames = frames::list(tab).await.unwrap_or_default();
    let hook = async |frame: FrameId, origin: &Origin| {
        if collects_from(session, origin) && session.state(|state| state.dev.hooked.insert((tab, frame))) {
            let _ = futures::join!(tabs::inject(tab, frame, DEV_HOOKS), register_hooks(session, &origin.0));
        }
    };
    let hooks = frames.iter().filter_map(|frame| Some(hook(frame.id, frame.origin.as_ref()?)));
    timeout(INJECT_TIMEOUT_MS, join_all(hooks)).await;
}

fn listen(session: &Session) -> Result<Vec<Listener>, Error> {
    let [owner, logger, navigator] = std::array::from_fn(|_| session.clone());
    let mut listeners = traffic::on_request(
        move |tab| owner.state(|state| state.tab(tab).is_some()),
        move |stage, details| logger.state(|state| log_request(&mut state.dev.traffic, stage, details)),
    )?;
    listeners.extend(webext::frames::on_navigation(move |stage, navigation| {
        if stage == Stage::Committed {
            spawn_local(on_new_document(navigator.clone(), navigation));
        }
    })?);
    Ok(listeners)
}

async fn on_new_document(session: Session, Navigation { tab_id, frame_id, url, .. }: Navigation) {
    let has_tab = |session: &Session| session.state(|state| state.tab(tab_id).is_some());
    if has_tab(&session) {
        session.state(|state| state.dev.hooked.remove(&(tab_id, frame_id)));
        return hook_frames(&session, tab_id).await;
    }
    // A registered script cannot be limited to some tabs, so it is switched off again in the user's own.
    let is_hooked =
        match_pattern(&url).is_some_and(|pattern| session.state(|state| state.dev.patterns.contains(&pattern)));
    if is_hooked && !COLLECTING.with_borrow(|sessions| sessions.iter().any(has_tab)) {
        // This fails only if the document has gone again.
        tabs::inject(tab_id, frame_id, Script { immediately: false, ..DEV_HOOKS_OFF }).await.ok();
    }
}

fn log_request(requests: &mut RequestLog, stage: traffic::Stage, details: traffic::Details) {
    let at_ms = details.time_stamp as u64;
    if stage == traffic::Stage::Begun {
        let initiator = details.initiator().and_then(origin_of);
        let (id, tab, method, url, kind) =
            (details.request_id, details.tab_id, details.method, details.url, details.kind);
        let begun = Exchange { id, tab, method, url, kind, initiator, began_ms: at_ms, ..Exchange::default() };
        return requests.begin(begun, &details.body);
    }
    let Some(exchange) = requests.latest(&details.request_id) else { return };
    let pairs = |headers: Vec<traffic::Header>| headers.into_iter().map(|header| (header.name, header.value));
    if let Some(headers) = details.request_headers {
        exchange.request_headers = RequestLog::headers(pairs(headers));
    }
    if let Some(headers) = details.response_headers {
        exchange.response_headers = RequestLog::headers(pairs(headers));
    }
    exchange.status = details.status_code.filter(|status| *status > 0).or(exchange.status);
    exchange.error = details.error;
    exchange.ended_ms = (stage == traffic::Stage::Ended).then_some(at_ms);
}
