//! Sends requests to content scripts, and injects the scripts where they are missing.

use super::frames;
use super::session::Session;
use super::tab_info::get_tab;
use crate::time::timeout;
use host::{ActionKind, PageError};
use protocol::act::{RunIndicator, WatchAction};
use protocol::ids::{FrameId, TabId};
use protocol::page::{ContentRequest, Envelope, Request, WireFormat, decode_result};
use webext::tabs::{self, Script};
use words::t;

/// How long the first read of a loading page waits for it to be parsed.
const PARSE_TIMEOUT_MS: u32 = 3_000;

const CONTENT_SCRIPT: &str = "/pkg/content.js";
/// The same script translated to JavaScript, for frames in which the browser refuses WebAssembly.
const CONTENT_SCRIPT_WITHOUT_WASM: &str = "/pkg/content-fallback.js";
const PAGE_HOOKS: Script = Script { file: "/pkg/page-hooks.js", main_world: true, immediately: true };
const EDITOR_HOOKS: Script = Script { file: "/pkg/editor-hooks.js", main_world: true, immediately: true };

pub async fn send(session: &Session, tab: TabId, frame: FrameId, envelope: &Envelope) -> Result<String, PageError> {
    let sealed = session.unless_blocked(tab, deliver(session, tab, frame, envelope)).await??;
    Ok(decode_result(sealed)?)
}

async fn deliver(session: &Session, tab: TabId, frame: FrameId, envelope: &Envelope) -> Result<String, PageError> {
    let text = envelope.clone().encode()?;
    let reply = match tabs::send(tab, frame, &text).await {
        Ok(Some(reply)) => reply,
        // The request names a document, which must have had the script. No reply means that the document has gone.
        _ if envelope.0.is_some() => return Err(get_tab(tab).await.err().unwrap_or(PageError::Stale)),
        _ => {
            let acting = session.state(|state| state.tab(tab).is_some_and(|tab| tab.kind.is_some()));
            if frame == FrameId::TOP && !acting {
                // If this fails, `inject_and_send` tries again and reports why.
                timeout(PARSE_TIMEOUT_MS, inject(tab, frame, InjectWhen::DocumentParsed)).await;
            }
            inject_and_send(tab, frame, &text).await?
        }
    };
    if frame == FrameId::TOP {
        show_banner(session, tab);
    }
    Ok(reply)
}

async fn inject_and_send(tab: TabId, frame: FrameId, text: &str) -> Result<String, PageError> {
    if let Ok(Some(reply)) = tabs::send(tab, frame, text).await {
        return Ok(reply);
    }
    if let Err(error) = inject(tab, frame, InjectWhen::Now).await {
        return Err(frames::injection_error(tab, frame, &error).await);
    }
    // The script was there a moment ago, so a failure means that the frame has moved on.
    tabs::send(tab, frame, text).await.ok().flatten().ok_or(PageError::Stale)
}

fn show_banner(session: &Session, tab: TabId) {
    let missing = session.state(|state| {
        state.tab(tab).is_some_and(|tab| {
            tab.frames_to_clean.insert(FrameId::TOP);
            !std::mem::replace(&mut tab.has_banner, true)
        })
    });
    if missing {
        let session = session.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if session.state(|state| state.tab(tab).is_some_and(|tab| tab.has_banner)) {
                set_presence(tab, FrameId::TOP, banner()).await;
            }
        });
    }
}

/// Has a frame observe what follows from the current action, and injects the page hooks if they are missing.
pub async fn watch_frame(session: &Session, tab: TabId, frame: FrameId) -> Result<(), PageError> {
    let watch = session.state(|state| {
        let tab = state.tab(tab).filter(|tab| tab.kind.is_some())?;
        tab.frames_to_clean.insert(frame);
        let operating = tab.kind == Some(ActionKind::Operate);
        Some(WatchAction {
            hold_dialogs: (operating && !webext::debugger::exists()).then_some(tab.id),
            // The browser would block the new tab, or put it in front of the one that the user is working in.
            catch_links: operating && (!tab.debugger_attached || tab.active_tab != Some(tab.id)),
        })
    });
    let Some(watch) = watch else { return Ok(()) };
    let hooked = bool::decode(send(session, tab, frame, &(None, watch.into())).await?)?;
    if !hooked {
        // A frame that runs no scripts takes no hooks, and needs none.
        session.unless_blocked(tab, tabs::inject(tab, frame, PAGE_HOOKS)).await?.ok();
    }
    Ok(())
}

pub async fn inject_editor_hooks(session: &Session, tab: TabId, frame: FrameId) -> Result<(), PageError> {
    session.state(|state| state.tab(tab).map(|tab| tab.frames_to_clean.insert(frame)));
    // Without them the content script copies and pastes, and it reports a frame that has gone.
    session.unless_blocked(tab, tabs::inject(tab, frame, EDITOR_HOOKS)).await.map(drop)
}

/// Starts watching a new document as early as possible, to catch the timers and dialogs of its start-up.
pub async fn watch_new_document(session: &Session, tab: TabId, frame: FrameId) {
    // Whatever fails here is tried again, and reported, when the document is next needed.
    let _ = futures::join!(tabs::inject(tab, frame, PAGE_HOOKS), watch_frame(session, tab, frame));
    if session.state(|state| state.tab(tab).is_some_and(|tab| tab.kind.is_none())) {
        set_presence(tab, frame, RunIndicator::Removed).await;
    }
}

#[derive(PartialEq)]
enum InjectWhen {
    DocumentParsed,
    Now,
}

async fn inject(tab: TabId, frame: FrameId, when: InjectWhen) -> Result<(), webext::Error> {
    let immediately = when == InjectWhen::Now;
    for file in [CONTENT_SCRIPT, CONTENT_SCRIPT_WITHOUT_WASM] {
        if tabs::inject(tab, frame, Script { file, main_world: false, immediately }).await?.as_deref() == Some("ready")
        {
            return Ok(());
        }
    }
    Err(webext::Error("the content script did not start".to_owned()))
}

/// Shows, hides or removes the run's banner in a frame. A failure means that the document has gone, and the banner with
/// it.
pub async fn set_presence(tab: TabId, frame: FrameId, presence: RunIndicator) {
    let envelope: Envelope = (None, Request::from(presence));
    if let Ok(text) = envelope.encode() {
        tabs::send(tab, frame, &text).await.ok();
    }
}

/// Asks a frame that has the content script already. It puts nothing into the page, so it may outlast the run.
pub async fn ask_if_present<R: ContentRequest>(tab: TabId, frame: FrameId, request: R) -> Result<R::Reply, PageError> {
    let envelope: Envelope = (None, request.into());
    let reply = tabs::send(tab, frame, &envelope.encode()?).await.ok().flatten().ok_or(PageError::Stale)?;
    Ok(R::Reply::decode(decode_result(reply)?)?)
}

/// Asks the top frame, and gives it the script if it lacks that. It shows no banner, so it may outlast the run.
pub async fn ask_injecting<R: ContentRequest>(tab: TabId, request: R) -> Result<R::Reply, PageError> {
    let envelope: Envelope = (None, request.into());
    Ok(R::Reply::decode(decode_result(inject_and_send(tab, FrameId::TOP, &envelope.encode()?).await?)?)?)
}

pub fn banner() -> RunIndicator {
    RunIndicator::Banner { text: t!("banner"), stop: t!("banner-stop") }
}
