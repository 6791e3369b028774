//! Keeps `escape-twice.js` in the pages that a recording shows, and hears from it.

use crate::App;
use crate::browser::within;
use futures::future::join_all;
use protocol::ids::{FrameId, TabId};
use protocol::recording::{Capture, Recording};
use wasm_bindgen_futures::spawn_local;
use webext::frames::{self, Stage};
use webext::tabs::{self, Script};
use webext::{Error, Listener};

const SCRIPT: Script = Script { file: "/pkg/escape-twice.js", in_page: false, at_once: true };
const MESSAGE: &str = "escape-twice";
/// A page that is busy, or shows a dialog, runs the script when it can.
const INJECTING_MS: u32 = 1_000;

/// In `recorded` and, for what was picked in the dialog, in each tab that comes to the front. Until it is dropped.
pub async fn listen(recorded: TabId, Capture { picked, .. }: Capture) -> Vec<Listener> {
    let begin = async {
        let mut listeners = frames::on_navigation(move |stage, seen| {
            if stage == Stage::Committed && (picked || seen.tab_id == recorded) {
                spawn_local(async move {
                    if seen.tab_id == recorded || tabs::get(seen.tab_id).await.is_ok_and(|tab| tab.active) {
                        enter_frame(seen.tab_id, seen.frame_id).await;
                    }
                });
            }
        })?;
        let mut shown = vec![recorded];
        if picked {
            listeners.push(tabs::on_activated(|tab| spawn_local(enter(tab)))?);
            shown.extend(tabs::all().await?.iter().filter(|tab| tab.active).map(|tab| tab.id));
        }
        within(INJECTING_MS, join_all(shown.into_iter().map(enter))).await;
        Ok::<_, Error>(listeners)
    };
    begin.await.inspect_err(|error| crate::report("cannot hear Escape in pages", error)).unwrap_or_default()
}

async fn enter(tab: TabId) {
    // A tab that has closed has no frames.
    let all = frames::all(tab).await.unwrap_or_default();
    join_all(all.iter().map(|frame| enter_frame(tab, frame.frame_id))).await;
}

async fn enter_frame(tab: TabId, frame: FrameId) {
    // The browser's own pages take no script, and a frame may be gone already. The panel still stops the recording.
    tabs::inject(tab, frame, SCRIPT).await.ok();
}

/// The script outlasts its recording, so it may speak from a tab that the present one does not show.
pub async fn on_message(app: &App, from: TabId, text: &str) {
    let shows = |recording: Recording| recording.tab == from || recording.capture.is_some_and(|it| it.picked);
    if text == MESSAGE && super::under_way().is_some_and(shows) {
        super::stop(app).await;
    }
}
