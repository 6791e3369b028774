//! Chrome's debugger, which speaks the DevTools Protocol. Pages cannot tell its input from the user's.

use super::session::Session;
use super::tab_info::browser_error;
use super::{downloads, holding};
use crate::time::timeout;
use futures::future::join_all;
use host::{ActionKind, PageError};
use protocol::ids::TabId;
use protocol::input::{Input, Key, MouseAction};
use protocol::journal::Notice;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use webext::debugger;
use words::t;

const ATTACH_TIMEOUT_MS: u32 = 5_000;
const RESIZE_TIMEOUT_MS: u32 = 1_500;
const RESIZE_POLL_MS: u32 = 35;
/// A tab has finished resizing when this many polls in a row find its height unchanged.
const STABLE_POLLS: u32 = 3;

/// Attaches the debugger if it can, and has it pause requests and record answers. Returns whether it is attached.
pub async fn attach(session: &Session, tab: TabId) -> bool {
    let is_intercepted = session.state(|state| state.tab(tab).is_some_and(|tab| tab.is_intercepted));
    let is_focused = session.state(|state| state.tab(tab).is_some_and(|tab| tab.has_emulated_focus));
    let intercepts = holding::is_held(session, tab);
    if is_attached(session, tab) && is_focused && is_intercepted == intercepts {
        return true;
    }
    if !debugger::exists() || session.state(|state| state.debugger_declined) {
        return false;
    }
    // This fails if an earlier service worker of ours is still attached, and then the commands work anyway.
    let is_new = debugger::attach(tab).await.is_ok();
    // The earlier worker may have died with a request paused that the user had allowed. Only this sends it on.
    let is_inherited = !is_new && !is_attached(session, tab);
    let frees_paused =
        is_inherited && session.state(|state| state.gate.clone()).is_some_and(|gate| gate.awaits_a_write());
    // Set before the commands, which can hang, so that a release in the meantime detaches.
    set_attached(session, tab, true);
    downloads::register(session, tab);
    let intercept = async {
        // Sent together, so that no new request slips between them.
        let disable = async {
            if frees_paused { debugger::command(tab, "Fetch.disable", json!({})).await.map(drop) } else { Ok(()) }
        };
        futures::try_join!(downloads::record(tab.into()), disable, holding::intercept(tab.into()))?;
        session
            .state(|state| state.tab(tab).map(|tab| (tab.is_intercepted, tab.has_emulated_focus) = (intercepts, true)));
        Ok(json!({}))
    };
    let enable =
        futures::future::try_join3(intercept, debugger::command(tab, "Page.enable", json!({})), emulate_focus(tab));
    if let Some(Err(_)) = timeout(ATTACH_TIMEOUT_MS, enable).await {
        set_attached(session, tab, false);
        downloads::forget(tab);
    }
    if session.state(|state| state.tab(tab).is_none_or(|tab| tab.kind != Some(ActionKind::Operate))) {
        detach_now(tab).await;
        set_attached(session, tab, false);
    }
    if is_new && is_attached(session, tab) {
        // The page's writes are blocked until the rules change. Should that fail, the next action tries and reports it.
        let _ = futures::join!(holding::update_rules(session), timeout(RESIZE_TIMEOUT_MS, wait_for_resize(tab)));
    }
    is_attached(session, tab)
}

/// The page then draws, and takes the focus, as if its tab were in front.
async fn emulate_focus(tab: TabId) -> Result<Value, webext::Error> {
    debugger::command(tab, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).await
}

/// Attaches the debugger to a tab that is only looked at. It pauses no requests there.
pub async fn attach_to_draw(session: &Session, tab: TabId) {
    if is_attached(session, tab) || session.state(|state| state.debugger_declined) {
        return;
    }
    if debugger::attach(tab).await.is_err() {
        return;
    }
    // The run may have released the tab meanwhile.
    if session.state(|state| state.tab(tab).is_none_or(|tab| tab.kind.is_none())) {
        return detach_now(tab).await;
    }
    set_attached(session, tab, true);
    // The caller learns from the page whether this has worked.
    timeout(ATTACH_TIMEOUT_MS, emulate_focus(tab)).await;
}

/// The debugger stays for as long as a download that it is copying arrives.
pub async fn detach(session: &Session, tab: TabId) {
    if !is_attached(session, tab) {
        return;
    }
    set_attached(session, tab, false);
    let Some(is_still_left) = downloads::when_idle(tab) else { return detach_now(tab).await };
    spawn_local(async move {
        if is_still_left.await {
            detach_now(tab).await;
        }
    });
    stop_emulating_focus(session, tab).await;
}

async fn detach_now(tab: TabId) {
    // This fails only if the browser has detached it already.
    debugger::detach(tab).await.ok();
    downloads::forget(tab);
}

/// For a tab that keeps the debugger after its run has left.
pub async fn stop_emulating_focus(session: &Session, tab: TabId) {
    if session.state(|state| state.tab(tab).is_some_and(|tab| std::mem::take(&mut tab.has_emulated_focus))) {
        // This fails only if the debugger has gone, and the emulation with it.
        debugger::command(tab, "Emulation.setFocusEmulationEnabled", json!({ "enabled": false })).await.ok();
    }
}

pub fn on_detached(session: &Session, tab: TabId, by_user: bool) {
    downloads::forget(tab);
    session.state(|state| {
        if let Some(tab) = state.tab(tab) {
            // Without the debugger, no event would say when an open dialog closes.
            (tab.debugger_attached, tab.is_intercepted, tab.dialog) = (false, false, None);
            state.debugger_declined |= by_user;
        }
    });
}

fn is_attached(session: &Session, tab: TabId) -> bool {
    session.state(|state| state.tab(tab).is_some_and(|tab| tab.debugger_attached))
}

fn set_attached(session: &Session, tab: TabId, attached: bool) {
    session.state(|state| {
        state
            .tab(tab)
            .map(|tab| (tab.debugger_attached, tab.is_intercepted) = (attached, attached && tab.is_intercepted))
    });
}

/// Sends trusted input. Returns `false` if it sent none, and the content script must simulate it instead.
pub async fn send_input(session: &Session, tab: TabId, inputs: &[Input]) -> Result<bool, PageError> {
    if is_attached(session, tab) {
        // Sent together, so that the page has no time to change between a press and its release.
        let commands = inputs.iter().map(encode).map(|(method, parameters)| debugger::command(tab, method, parameters));
        let results = session.unless_blocked(tab, join_all(commands)).await?;
        match results.first() {
            // Any other failure may have come after the page got the input, which must not be sent twice.
            Some(Err(error)) if error.is_debugger_detached() => {
                set_attached(session, tab, false);
                holding::update_rules(session).await.map_err(browser_error("hold the page's requests"))?;
            }
            _ => return Ok(true),
        }
    }
    if debugger::exists() {
        session.state(|state| state.notify(Notice::new("simulated_input", t!("simulated-input"))));
    }
    Ok(false)
}

/// Chrome slides in a bar when the debugger attaches, which shrinks the page and moves what is fixed to its bottom.
async fn wait_for_resize(tab: TabId) {
    let (mut height, mut unchanged) = (None, 0);
    while unchanged < STABLE_POLLS
        && let Ok(now) = webext::tabs::get(tab).await
        && now.active
    {
        unchanged = if height.replace(now.height) == Some(now.height) { unchanged + 1 } else { 0 };
        gloo_timers::future::TimeoutFuture::new(RESIZE_POLL_MS).await;
    }
}

fn encode(input: &Input) -> (&'static str, Value) {
    match input {
        Input::Mouse(mouse) => {
            let (kind, clicks) = match mouse.stroke {
                MouseAction::Move | MouseAction::Drag => ("mouseMoved", 0),
                MouseAction::Down => ("mousePressed", mouse.count),
                MouseAction::Up => ("mouseReleased", mouse.count),
            };
            let parameters = json!({
                "type": kind,
                "x": mouse.at.0,
                "y": mouse.at.1,
                "button": if mouse.stroke == MouseAction::Move { json!("none") } else { json!(mouse.button) },
                "buttons": mouse.buttons(),
                "clickCount": clicks,
                "force": if mouse.buttons() == 0 { 0.0 } else { 0.5 },
            });
            ("Input.dispatchMouseEvent", parameters)
        }
        Input::KeyDown(key) => {
            let mut parameters = key_event(if key.text().is_some() { "keyDown" } else { "rawKeyDown" }, key);
            parameters["text"] = json!(key.text().unwrap_or_default());
            parameters["commands"] = json!(key.command().as_slice());
            ("Input.dispatchKeyEvent", parameters)
        }
        Input::KeyUp(key) => ("Input.dispatchKeyEvent", key_event("keyUp", key)),
        Input::Text(text) => ("Input.insertText", json!({ "text": text })),
    }
}

fn key_event(kind: &str, key: &Key) -> Value {
    json!({
        "type": kind,
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.key_code,
        "modifiers": key.modifiers,
    })
}
