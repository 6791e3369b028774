//! Input through Chrome's debugger, which pages cannot tell from the user's.

use super::{Run, within};
use agent::host::{PageError, Touch};
use futures::future::join_all;
use protocol::ids::TabId;
use protocol::input::{Input, Key, Stroke};
use protocol::journal::Notice;
use serde_json::{Value, json};
use webext::debugger;
use words::t;

const ATTACH_MS: u32 = 5_000;
const RESIZE_MS: u32 = 1_500;
const LOOK_MS: u32 = 35;
const STILL_LOOKS: u32 = 3;

impl Run {
    /// Whether the debugger is attached afterwards.
    pub(super) async fn attach(&self, tab: TabId) -> bool {
        if self.is_attached(tab) {
            return true;
        }
        if !debugger::exists() || self.state(|state| state.debugger_declined) {
            return false;
        }
        // This fails where an earlier worker of ours is still attached, and then the commands work all the same.
        debugger::attach(tab).await.ok();
        // Marked before the commands, which can hang, so that a release meanwhile detaches.
        self.set_attached(tab, true);
        let enable = futures::future::try_join(
            debugger::command(tab, "Page.enable", json!({})),
            // The page then draws, and takes the focus, as if its tab were in front.
            debugger::command(tab, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        );
        if let Some(Err(_)) = within(ATTACH_MS, enable).await {
            self.set_attached(tab, false);
        }
        if self.state(|state| state.tab(tab).is_none_or(|tab| tab.touch != Some(Touch::Operate))) {
            debugger::detach(tab).await.ok();
            self.set_attached(tab, false);
        }
        if self.is_attached(tab) {
            within(RESIZE_MS, until_still(tab)).await;
        }
        self.is_attached(tab)
    }

    pub(super) async fn detach(&self, tab: TabId) {
        if self.is_attached(tab) {
            self.set_attached(tab, false);
            // This fails only if the browser has detached it already.
            debugger::detach(tab).await.ok();
        }
    }

    pub(super) fn on_detached(&self, tab: TabId, by_user: bool) {
        self.state(|state| {
            if let Some(tab) = state.tab(tab) {
                // Nothing will tell when an open dialog closes.
                (tab.attached, tab.dialog) = (false, None);
                state.debugger_declined |= by_user;
            }
        });
    }

    fn is_attached(&self, tab: TabId) -> bool {
        self.state(|state| state.tab(tab).is_some_and(|tab| tab.attached))
    }

    fn set_attached(&self, tab: TabId, attached: bool) {
        self.state(|state| state.tab(tab).map(|tab| tab.attached = attached));
    }

    pub(super) async fn play(&self, tab: TabId, inputs: &[Input]) -> Result<bool, PageError> {
        if self.is_attached(tab) {
            // Sent together, so that the page has no time to change between a press and its release.
            let commands =
                inputs.iter().map(encode).map(|(method, parameters)| debugger::command(tab, method, parameters));
            let results = self.unless_blocked(tab, join_all(commands)).await?;
            match results.first() {
                // Any other failure may have come after the input was played, which must not happen twice.
                Some(Err(error)) if error.0.contains("not attached") || error.0.contains("Cannot access") => {
                    self.set_attached(tab, false);
                }
                _ => return Ok(true),
            }
        }
        if debugger::exists() {
            self.state(|state| state.notify(Notice::new("simulated_input", t!("simulated-input"))));
        }
        Ok(false)
    }
}

/// Chrome slides in a bar when the debugger attaches, which shrinks the page and moves what is fixed to its bottom.
async fn until_still(tab: TabId) {
    let (mut height, mut alike) = (None, 0);
    while alike < STILL_LOOKS
        && let Ok(now) = webext::tabs::get(tab).await
        && now.active
    {
        alike = if height.replace(now.height) == Some(now.height) { alike + 1 } else { 0 };
        gloo_timers::future::TimeoutFuture::new(LOOK_MS).await;
    }
}

fn encode(input: &Input) -> (&'static str, Value) {
    match input {
        Input::Mouse(mouse) => {
            let (kind, clicks) = match mouse.stroke {
                Stroke::Move | Stroke::Drag => ("mouseMoved", 0),
                Stroke::Down => ("mousePressed", mouse.count),
                Stroke::Up => ("mouseReleased", mouse.count),
            };
            let parameters = json!({
                "type": kind,
                "x": mouse.at.0,
                "y": mouse.at.1,
                "button": if mouse.stroke == Stroke::Move { json!("none") } else { json!(mouse.button) },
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
