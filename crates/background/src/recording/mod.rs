//! Records a tab or a screen for the user.
//!
//! `recorder.js` does the capturing, in a page. This module starts it, monitors it, and saves and transcribes what it
//! stored. Each stage is stored too, so that a new service worker or a restarted browser continues from there.

mod escape_key;
mod monitor;
mod saving;
mod state;
mod storage;
mod transcript;

pub use escape_key::on_page_message;
pub use state::Recordings;

use crate::ids::new_id;
use crate::time::now_ms;
use crate::transfers::page_tasks;
use crate::{keep_alive, log};
use host::command_error;
use monitor::START_TIMEOUT_MS;
use protocol::port::{CommandError, StartRecording};
use protocol::recording::{Recording, Stage};
use serde_json::json;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use webext::{notifications, tab_capture, tabs};
use words::t;

/// Resumes the recordings that the previous worker, or the previous browser session, left unfinished.
pub async fn recover(recordings: &Rc<Recordings>) -> Result<(), CommandError> {
    if recordings.load().await? {
        for unfinished in recordings.list().into_iter().filter(|recording| !recording.stage.is_settled()) {
            spawn_finish(recordings, unfinished.id);
        }
    }
    Ok(())
}

/// Starts a recording. In Firefox the panel must run `recorder.js`, and the configuration for it is returned.
pub async fn start(recordings: &Rc<Recordings>, request: StartRecording) -> Result<Option<String>, CommandError> {
    let StartRecording { tab, full_screen, transcribe } = request;
    // A list that could not be read earlier must not be written over.
    recover(recordings).await?;
    if transcribe {
        recordings.transcriber().await?;
    }
    // Firefox gives a private window's sidebar a database of its own, which the background cannot read.
    if !tab_capture::has_offscreen_document() && tabs::get(tab).await.map_err(command_error)?.incognito {
        return Err(command_error(t!("recording-private")));
    }
    if recordings.active().is_some() {
        return Err(command_error(t!("recording-already")));
    }
    let (id, asked_ms, in_panel) = (new_id(), now_ms(), !tab_capture::has_offscreen_document());
    let recording = Recording {
        id: id.clone(),
        tab,
        asked_ms,
        transcribe,
        in_panel,
        stage: Stage::Starting,
        capture: None,
        video: None,
        transcript: None,
        notes: Vec::new(),
    };
    let begin = async {
        recordings
            .edit_all(|all| {
                all.retain(|earlier| earlier.stage != Stage::Done);
                all.push(recording);
            })
            .await?;
        // Chrome refuses this unless the user has invoked the extension on the tab. The recorder then shows the picker.
        let stream_id = if full_screen || in_panel { None } else { tab_capture::stream_id(tab).await.ok() };
        let (key, until_ms) = (recordings.storage(&id).key, asked_ms + START_TIMEOUT_MS);
        let config = json!({
            "key": key, "until_ms": until_ms, "stream_id": stream_id,
            "in_panel": in_panel, "full_screen": full_screen, "transcribe": transcribe,
        });
        if in_panel {
            return Ok(Some(config.to_string()));
        }
        let failed = |reason| command_error(t!("recording-not-started", reason = reason));
        page_tasks::start_recorder(&config.to_string()).await.map(|()| None).map_err(failed)
    };
    let outcome = begin.await;
    match outcome {
        Ok(_) => spawn_finish(recordings, id),
        Err(_) => recordings.edit_all(|all| all.retain(|recording| recording.id != id)).await?,
    }
    outcome
}

pub async fn retry(recordings: &Rc<Recordings>, id: String) -> Result<(), CommandError> {
    let Recording { stage: Stage::Failed(_), video, .. } = recordings.find(&id)? else { return Ok(()) };
    let stage = if video.is_some() { Stage::Transcribing } else { Stage::Saving };
    recordings.update(&id, |recording| recording.stage = stage).await;
    spawn_finish(recordings, id);
    Ok(())
}

/// Deletes a recording that has ended. If it is being transcribed, cancels only the transcription.
pub async fn dismiss(recordings: &Recordings, id: &str) -> Result<(), CommandError> {
    let stage = recordings.find(id)?.stage;
    if stage == Stage::Transcribing {
        recordings.update(id, |recording| recording.transcribe = false).await;
    } else if stage.is_settled() {
        recordings.storage(id).delete_all().await?;
        recordings.edit_all(|all| all.retain(|recording| recording.id != id)).await?;
    }
    Ok(())
}

fn spawn_finish(recordings: &Rc<Recordings>, id: String) {
    let recordings = recordings.clone();
    spawn_local(async move {
        let _alive = keep_alive::hold();
        let Err(CommandError { text, .. }) = finish(&recordings, &id).await else { return };
        recordings.update(&id, |recording| recording.stage = Stage::Failed(text)).await;
        // The panel may be closed.
        if let Err(error) =
            notifications::show("recording", &t!("recording-trouble"), &t!("recording-trouble-text")).await
        {
            log::error("could not announce a recording's failure", error);
        }
    });
}

/// Takes a recording through whichever of capturing, saving and transcribing remain.
async fn finish(recordings: &Recordings, id: &str) -> Result<(), CommandError> {
    let storage = recordings.storage(id);
    if recordings.find(id)?.video.is_none() {
        monitor::until_ended(recordings, id).await?;
        saving::save(recordings, id).await?;
    }
    if let Recording { transcribe: true, video: Some(video), transcript: None, .. } = recordings.find(id)? {
        recordings.update(id, |recording| recording.stage = Stage::Transcribing).await;
        transcript::save(recordings, id, &video).await?;
    }
    storage.delete_all().await?;
    if matches!(recordings.find(id)?, Recording { video: None, notes, .. } if notes.is_empty()) {
        // The user cancelled it before the capture began.
        return recordings.edit_all(|all| all.retain(|recording| recording.id != id)).await;
    }
    recordings.update(id, |recording| recording.stage = Stage::Done).await;
    Ok(())
}
