//! Carries requests to content scripts, and injects those where they are missing.

use super::{Run, frames, open_tab, within};
use agent::host::{PageError, Touch};
use futures::channel::oneshot;
use futures::future::{Either, select};
use protocol::act::{Presence, Watch};
use protocol::ids::{FrameId, TabId};
use protocol::page::{Envelope, Request, Wire, unseal};
use std::pin::pin;
use webext::tabs::{self, Script};
use words::t;

/// Reading a very large page on a busy machine takes seconds.
const ANSWER_MS: u32 = 20_000;

/// How long a first look waits for a loading page to be parsed.
const PARSING_MS: u32 = 3_000;

const WASM: &str = "/pkg/content.js";
const WASM_AS_JS: &str = "/pkg/content-fallback.js";
const HOOKS: Script = Script { file: "/pkg/page-hooks.js", in_page: true, at_once: true };

impl Run {
    pub(super) async fn send(&self, tab: TabId, frame: FrameId, envelope: &Envelope) -> Result<String, PageError> {
        let sealed = self.unless_blocked(tab, self.deliver(tab, frame, envelope)).await??;
        Ok(unseal(sealed)?)
    }

    /// Awaits work in a page, which a dialog or an endless script would hold up for ever.
    pub(super) async fn unless_blocked<T>(&self, tab: TabId, work: impl Future<Output = T>) -> Result<T, PageError> {
        let (tell, told) = oneshot::channel();
        // Nothing will tell of a dialog in a tab that is not the run's, so the sender is kept here.
        let _unused = self.state(|state| match state.tab(tab) {
            Some(tab) if tab.closed => Err(PageError::TabClosed),
            Some(tab) if tab.dialog.is_some() => Err(PageError::DialogOpen),
            Some(tab) => {
                tab.blocked.retain(|waiter| !waiter.is_canceled());
                tab.blocked.push(tell);
                Ok(None)
            }
            None => Ok(Some(tell)),
        })?;
        match within(ANSWER_MS, select(pin!(work), told)).await {
            Some(Either::Left((result, _))) => Ok(result),
            Some(Either::Right((Ok(()), _))) => Err(PageError::DialogOpen),
            Some(Either::Right((Err(oneshot::Canceled), _))) => Err(PageError::TabClosed),
            None => Err(PageError::Failed(
                "The page does not respond. If it shows a dialog, the user must answer that; otherwise reload it."
                    .into(),
            )),
        }
    }

    async fn deliver(&self, tab: TabId, frame: FrameId, envelope: &Envelope) -> Result<String, PageError> {
        let text = envelope.clone().encode()?;
        let reply = match tabs::send(tab, frame, &text).await {
            Ok(Some(reply)) => reply,
            // The document that it was meant for had the script, so that document has gone.
            _ if envelope.0.is_some() => return Err(open_tab(tab).await.err().unwrap_or(PageError::Stale)),
            _ => {
                let acting = self.state(|state| state.tab(tab).is_some_and(|tab| tab.touch.is_some()));
                if frame == FrameId::TOP && !acting {
                    // A failure shows again below.
                    within(PARSING_MS, inject(tab, frame, When::Parsed)).await;
                }
                self.inject_and_send(tab, frame, &text).await?
            }
        };
        if frame == FrameId::TOP {
            self.show_banner(tab);
        }
        Ok(reply)
    }

    async fn inject_and_send(&self, tab: TabId, frame: FrameId, text: &str) -> Result<String, PageError> {
        if let Ok(Some(reply)) = tabs::send(tab, frame, text).await {
            return Ok(reply);
        }
        if let Err(error) = inject(tab, frame, When::AtOnce).await {
            return Err(frames::why_closed_to_us(tab, frame, &error).await);
        }
        // The script was there a moment ago, so a failure means that the frame has moved on.
        tabs::send(tab, frame, text).await.ok().flatten().ok_or(PageError::Stale)
    }

    fn show_banner(&self, tab: TabId) {
        let missing = self.state(|state| {
            state.tab(tab).is_some_and(|tab| {
                tab.marked.insert(FrameId::TOP);
                !std::mem::replace(&mut tab.has_banner, true)
            })
        });
        if missing {
            let run = self.clone();
            wasm_bindgen_futures::spawn_local(async move {
                if run.state(|state| state.tab(tab).is_some_and(|tab| tab.has_banner)) {
                    tell(tab, FrameId::TOP, banner()).await;
                }
            });
        }
    }

    pub(super) async fn watch_frame(&self, tab: TabId, frame: FrameId) -> Result<(), PageError> {
        let watch = self.state(|state| {
            let tab = state.tab(tab).filter(|tab| tab.touch.is_some())?;
            tab.marked.insert(frame);
            let operating = tab.touch == Some(Touch::Operate);
            Some(Watch {
                hold_dialogs: (operating && !webext::debugger::exists()).then_some(tab.id),
                // The browser would block the new tab, or put it in front of the one that the user is working in.
                catch_links: operating && (!tab.attached || tab.in_front != Some(tab.id)),
            })
        });
        let Some(watch) = watch else { return Ok(()) };
        let hooked = bool::decode(self.send(tab, frame, &(None, watch.into())).await?)?;
        if !hooked {
            // A frame that runs no scripts takes no hooks, and needs none.
            self.unless_blocked(tab, tabs::inject(tab, frame, HOOKS)).await?.ok();
        }
        Ok(())
    }

    /// Gets into a new document as early as can be, to see the timers and dialogs of its start.
    pub(super) async fn enter(&self, tab: TabId, frame: FrameId) {
        // Whatever fails here is tried again, and reported, when the document is next needed.
        let _ = futures::join!(tabs::inject(tab, frame, HOOKS), self.watch_frame(tab, frame));
        if self.state(|state| state.tab(tab).is_some_and(|tab| tab.touch.is_none())) {
            tell(tab, frame, Presence::Gone).await;
        }
    }
}

#[derive(PartialEq)]
enum When {
    Parsed,
    AtOnce,
}

async fn inject(tab: TabId, frame: FrameId, when: When) -> Result<(), webext::Error> {
    let at_once = when == When::AtOnce;
    for file in [WASM, WASM_AS_JS] {
        if tabs::inject(tab, frame, Script { file, in_page: false, at_once }).await?.as_deref() == Some("ready") {
            return Ok(());
        }
    }
    Err(webext::Error("the content script did not start".to_owned()))
}

/// Changes how the run shows in a frame. Where the script has gone with its document, there is nothing to change.
pub async fn tell(tab: TabId, frame: FrameId, presence: Presence) {
    let envelope: Envelope = (None, Request::from(presence));
    if let Ok(text) = envelope.encode() {
        tabs::send(tab, frame, &text).await.ok();
    }
}

pub fn banner() -> Presence {
    Presence::Banner { text: t!("banner"), stop: t!("banner-stop") }
}
