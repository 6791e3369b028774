//! Stops a recording when the user presses Escape twice, by keeping `escape-twice.js` in the recorded pages.

use super::state::Recordings;
use crate::time::timeout;
use futures::future::join_all;
use protocol::ids::{FrameId, TabId};
use protocol::recording::{Capture, Recording};
use wasm_bindgen_futures::spawn_local;
use webext::frames::{self, Stage};
use webext::tabs::{self, Script};
use webext::{Error, Listener};

const SCRIPT: Script = Script { file: "/pkg/escape-twice.js", main_world: false, immediately: true };
const MESSAGE: &str = "escape-twice";
/// A page that is busy or shows a dialog is not waited for. It runs the script when it can.
const INJECT_TIMEOUT_MS: u32 = 1_000;

/// Injects the script into the recorded tab, until the listeners are dropped. If the user picked a screen or window,
/// each tab that becomes active gets it too.
pub async fn listen(recorded: TabId, Capture { picked, .. }: Capture) -> Vec<Listener> {
    let begin = async {
        let mut listeners = frames::on_navigation(move |stage, navigation| {
            if stage == Stage::Committed && (picked || navigation.tab_id == recorded) {
                spawn_local(async move {
                    if navigation.tab_id == recorded || tabs::get(navigation.tab_id).await.is_ok_and(|tab| tab.active) {
                        inject_frame(navigation.tab_id, navigation.frame_id).await;
                    }
                });
            }
        })?;
        let mut shown = vec![recorded];
        if picked {
            listeners.push(tabs::on_activated(|tab| spawn_local(inject_tab(tab)))?);
            shown.extend(tabs::all().await?.iter().filter(|tab| tab.active).map(|tab| tab.id));
        }
        timeout(INJECT_TIMEOUT_MS, join_all(shown.into_iter().map(inject_tab))).await;
        Ok::<_, Error>(listeners)
    };
    begin.await.inspect_err(|error| crate::log::error("cannot listen for Escape in pages", error)).unwrap_or_default()
}

async fn inject_tab(tab: TabId) {
    // A tab that has closed has no frames.
    let all = frames::all(tab).await.unwrap_or_default();
    join_all(all.iter().map(|frame| inject_frame(tab, frame.frame_id))).await;
}

async fn inject_frame(tab: TabId, frame: FrameId) {
    // The browser's own pages take no script, and a frame may be gone already. The panel still stops the recording.
    tabs::inject(tab, frame, SCRIPT).await.ok();
}

/// The script outlives its recording, so a message counts only from a tab that the active recording may show.
pub async fn on_page_message(recordings: &Recordings, from: TabId, text: &str) {
    let shows = |recording: Recording| recording.tab == from || recording.capture.is_some_and(|it| it.picked);
    if text == MESSAGE && recordings.active().is_some_and(shows) {
        recordings.stop().await;
    }
}
