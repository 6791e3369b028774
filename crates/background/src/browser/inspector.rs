//! The agent's [`Inspector`]: keeps hooks in the run's pages and a log of their requests, and starts scripts.

use super::{Run, frames, origin_of, within};
use agent::Readable;
use agent::dev::traffic::{Exchange, Traffic};
use agent::host::{Inspector, PageError};
use async_trait::async_trait;
use futures::future::join_all;
use protocol::dev::LoadScript;
use protocol::ids::{FrameId, Origin, TabId};
use protocol::page::NodeAddress;
use serde_json::json;
use std::cell::RefCell;
use std::collections::BTreeSet;
use wasm_bindgen_futures::spawn_local;
use webext::frames::{Navigation, Stage};
use webext::tabs::{self, Script};
use webext::{Error, Listener, debugger, scripts, traffic};

const HOOKS: Script = Script { file: "/pkg/dev-hooks.js", in_page: true, at_once: true };
const HOOKS_OFF: Script = Script { file: "/pkg/dev-hooks-off.js", in_page: false, at_once: true };
/// A page that is blocked or hung must not hold up the run.
const INJECT_MS: u32 = 1_000;

thread_local! {
    /// The runs that are collecting.
    static RUNS: RefCell<Vec<Run>> = RefCell::default();
}

#[derive(Default)]
pub struct Collection {
    /// `None` except while it collects.
    readable: Option<Readable>,
    listeners: Vec<Listener>,
    hooked: BTreeSet<(TabId, FrameId)>,
    /// The sites whose documents get the hooks before their first script, as match patterns.
    patterns: BTreeSet<String>,
    traffic: Traffic,
}

/// Firefox's patterns have no port.
fn pattern(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok()?;
    Some(format!("{}://{}/*", url.scheme(), url.host_str()?))
}

#[async_trait(?Send)]
impl Inspector for Run {
    async fn collect(&self, tab: TabId, readable: Readable) {
        if self.state(|state| state.dev.readable.replace(readable).is_none()) {
            RUNS.with_borrow_mut(|runs| runs.push(self.clone()));
            let listeners = self.or_notify(self.follow_pages()).unwrap_or_default();
            self.state(|state| state.dev.listeners = listeners);
        }
        self.hook_frames(tab).await;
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
        RUNS.with_borrow_mut(|runs| runs.retain(|run| run.key != self.key));
        for pattern in patterns {
            if let Err(error) = scripts::unregister(&self.script_id(&pattern)).await {
                crate::report("could not withdraw its Dev hooks", error);
            }
        }
        let unhook = async |tab| {
            // A tab or a frame that has gone, or is closed to us, has no hooks.
            let frames = frames::list(tab).await.unwrap_or_default();
            let readable = frames.iter().filter(|frame| frame.origin.is_some());
            join_all(readable.map(|frame| tabs::inject(tab, frame.id, HOOKS_OFF))).await
        };
        within(INJECT_MS, join_all(tabs.iter().map(|tab| unhook(tab.id)))).await;
    }

    fn exchanges(&self, tab: TabId) -> Vec<Exchange> {
        self.state(|state| state.dev.traffic.of(tab))
    }

    async fn start_script(
        &self,
        page: &NodeAddress,
        origin: &Origin,
        source: &str,
        most_ms: u32,
    ) -> Result<Option<String>, PageError> {
        if !debugger::exists() {
            let envelope = (Some(page.document.clone()), LoadScript(source.to_owned()).into());
            return self.send(page.tab, page.frame, &envelope).await.map(|_| None);
        }
        if !self.attach(page.tab).await {
            return Ok(Some("Chrome runs code only through its debugger, which cannot attach to this tab.".into()));
        }
        // This goes to whatever document the tab has by now. As a string, not even the code's declarations precede the check.
        let (origin, source) = (json!(origin), json!(source));
        let guarded = format!(
            "if (location.origin !== {origin}) throw new Error('The tab has moved to another site.'); (0, eval)({source})"
        );
        let evaluate = json!({ "expression": guarded, "timeout": most_ms, "silent": true });
        match self.unless_blocked(page.tab, debugger::command(page.tab, "Runtime.evaluate", evaluate)).await? {
            Ok(answer) => Ok(answer["exceptionDetails"]["exception"]["description"].as_str().map(str::to_owned)),
            Err(error) => Err(PageError::Failed(format!("The browser broke off the code: {error}"))),
        }
    }
}

impl Run {
    fn script_id(&self, pattern: &str) -> String {
        format!("{} {pattern}", self.key)
    }

    fn collects_from(&self, origin: &Origin) -> bool {
        self.state(|state| state.dev.readable.as_ref().is_some_and(|readable| readable.contains(origin)))
    }

    /// Sees to it that the next documents of this address's site are followed from their start.
    pub(super) async fn hook_ahead(&self, address: &str) {
        let wanted = origin_of(address).filter(|origin| self.collects_from(origin)).and_then(|it| pattern(&it.0));
        if let Some(pattern) = wanted.filter(|pattern| self.state(|state| state.dev.patterns.insert(pattern.clone())))
            && let Err(error) = scripts::register(&self.script_id(&pattern), &pattern, HOOKS.file).await
        {
            crate::report("could not get its Dev hooks ahead of a page", error);
        }
    }

    async fn hook_frames(&self, tab: TabId) {
        // What fails here leaves a document without hooks, and the tools that ask them say so.
        let frames = frames::list(tab).await.unwrap_or_default();
        let hook = async |frame: FrameId, origin: &Origin| {
            if self.collects_from(origin) && self.state(|state| state.dev.hooked.insert((tab, frame))) {
                let _ = futures::join!(tabs::inject(tab, frame, HOOKS), self.hook_ahead(&origin.0));
            }
        };
        let hooks = frames.iter().filter_map(|frame| Some(hook(frame.id, frame.origin.as_ref()?)));
        within(INJECT_MS, join_all(hooks)).await;
    }

    fn follow_pages(&self) -> Result<Vec<Listener>, Error> {
        let [owner, logger, navigator] = std::array::from_fn(|_| self.clone());
        let mut listeners = traffic::follow(
            move |tab| owner.state(|state| state.tab(tab).is_some()),
            move |stage, seen| logger.state(|state| log(&mut state.dev.traffic, stage, seen)),
        )?;
        listeners.extend(webext::frames::on_navigation(move |stage, navigation| {
            if stage == Stage::Committed {
                spawn_local(navigator.clone().on_new_document(navigation));
            }
        })?);
        Ok(listeners)
    }

    async fn on_new_document(self, Navigation { tab_id, frame_id, url, .. }: Navigation) {
        let has_tab = |run: &Run| run.state(|state| state.tab(tab_id).is_some());
        if has_tab(&self) {
            self.state(|state| state.dev.hooked.remove(&(tab_id, frame_id)));
            return self.hook_frames(tab_id).await;
        }
        // A registered script cannot be kept to some tabs, so it is switched off in the user's others.
        let is_hooked = pattern(&url).is_some_and(|pattern| self.state(|state| state.dev.patterns.contains(&pattern)));
        if is_hooked && !RUNS.with_borrow(|runs| runs.iter().any(has_tab)) {
            // This fails only if the document has gone again.
            tabs::inject(tab_id, frame_id, Script { at_once: false, ..HOOKS_OFF }).await.ok();
        }
    }
}

fn log(log: &mut Traffic, stage: traffic::Stage, seen: traffic::Details) {
    let at_ms = seen.time_stamp as u64;
    if stage == traffic::Stage::Begun {
        let initiator = seen.made_by().and_then(origin_of);
        let (id, tab, method, url, kind) = (seen.request_id, seen.tab_id, seen.method, seen.url, seen.kind);
        let begun = Exchange { id, tab, method, url, kind, initiator, began_ms: at_ms, ..Exchange::default() };
        return log.begin(begun, &seen.body);
    }
    let Some(exchange) = log.latest(&seen.request_id) else { return };
    let pairs = |headers: Vec<traffic::Header>| headers.into_iter().map(|header| (header.name, header.value));
    if let Some(headers) = seen.request_headers {
        exchange.request_headers = Traffic::headers(pairs(headers));
    }
    if let Some(headers) = seen.response_headers {
        exchange.response_headers = Traffic::headers(pairs(headers));
    }
    exchange.status = seen.status_code.filter(|status| *status > 0).or(exchange.status);
    exchange.error = seen.error;
    exchange.ended_ms = (stage == traffic::Stage::Ended).then_some(at_ms);
}
