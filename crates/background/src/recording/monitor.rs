//! Monitors a recorder until it ends: shows the timer on the toolbar, listens for Escape, and enforces the time limit.

use super::escape_key;
use super::state::Recordings;
use super::storage::{RecorderStatus, Storage};
use crate::alerts;
use crate::time::{now_ms, timeout};
use gloo_timers::future::TimeoutFuture;
use protocol::port::CommandError;
use protocol::recording::{MAX_RECORDING_HOURS, MAX_RECORDING_MS, Stage};
use std::pin::pin;
use words::t;

/// How long a page has to start the recorder. `recorder.js` refuses to start later.
pub const START_TIMEOUT_MS: u64 = 30_000;
const TICK_MS: u32 = 250;
/// Extra time for a recorder that started at the last moment to store its status.
const START_GRACE_MS: u64 = 5_000;

/// Returns when the recorder has ended. If it ended badly, adds a note that says how.
pub async fn until_ended(recordings: &Recordings, id: &str) -> Result<(), CommandError> {
    let storage = recordings.storage(id);
    let deadline_ms = recordings.find(id)?.asked_ms + START_TIMEOUT_MS + START_GRACE_MS;
    let watched = async {
        while storage.status().await?.is_none() && now_ms() < deadline_ms {
            TimeoutFuture::new(50).await;
        }
        while_capturing(recordings, id, &storage).await
    };
    let outcome = watched.await;
    // Even after an error here, nothing may go on recording once the timer is gone.
    storage.signal_stop();
    alerts::show_timer(String::new());
    outcome?;

    let status = storage.status().await?.unwrap_or_default();
    recordings.update(id, |recording| (recording.stage, recording.capture) = (Stage::Saving, status.capture)).await;
    let text = match status {
        RecorderStatus { capture: None, refused: true, .. } if recordings.find(id)?.in_panel => {
            format!("{}\n{}", t!("recording-refused"), t!("recording-reopen"))
        }
        RecorderStatus { capture: None, refused: true, .. } => t!("recording-refused"),
        RecorderStatus { capture: None, error: Some(reason), .. } => t!("recording-not-started", reason = reason),
        RecorderStatus { capture: None, ended: false, .. } => t!("recording-never-began"),
        RecorderStatus { error: Some(reason), .. } => t!("recording-broke-off", reason = reason),
        RecorderStatus { ended: false, .. } => t!("recording-cut-short"),
        RecorderStatus { ended: true, .. } => return Ok(()),
    };
    recordings.add_note(id, text).await;
    Ok(())
}

async fn while_capturing(recordings: &Recordings, id: &str, storage: &Storage<'_>) -> Result<(), CommandError> {
    let (mut recorder_ended, mut escape_listeners) = (pin!(storage.wait_for_recorder()), None);
    loop {
        if let Some(outcome) = timeout(TICK_MS, &mut recorder_ended).await {
            return outcome;
        }
        let recording = recordings.find(id)?;
        match (recording.stage, recording.capture) {
            (Stage::Starting, _) => {
                if let Some(RecorderStatus { capture: Some(capture), .. }) = storage.status().await? {
                    escape_listeners = Some(escape_key::listen(recording.tab, capture).await);
                    recordings
                        .update(id, |recording| {
                            if recording.stage == Stage::Starting {
                                (recording.stage, recording.capture) = (Stage::Live, Some(capture));
                            }
                        })
                        .await;
                }
            }
            (Stage::Live, Some(capture)) if now_ms().saturating_sub(capture.began_ms) >= MAX_RECORDING_MS => {
                recordings.stop().await;
                recordings.add_note(id, t!("recording-limit-reached", hours = MAX_RECORDING_HOURS)).await;
            }
            (Stage::Live, Some(capture)) => {
                alerts::show_timer(capture.short_clock(now_ms()));
                if escape_listeners.is_none() {
                    escape_listeners = Some(escape_key::listen(recording.tab, capture).await);
                }
            }
            // The recorder may not have been listening yet when it was first told.
            _ => storage.signal_stop(),
        }
    }
}
