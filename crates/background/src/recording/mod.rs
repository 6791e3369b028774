//! Records a tab or a screen for the user. A page captures (`recorder.js`); this starts it, follows it and saves what it
//! stored. Each stage is stored too, so that a new worker or a restarted browser goes on from there.

mod escape;
mod live;
mod saving;
mod tape;
mod transcript;

pub use escape::on_message;

use crate::browser::now_ms;
use crate::{APP, App, keep_alive, transfers};
use agent::refusal;
use protocol::port::{Refusal, StartRecording, Update};
use protocol::recording::{Recording, Stage};
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tape::Tape;
use wasm_bindgen_futures::spawn_local;
use webext::{alerts, tab_capture, tabs};
use words::t;

/// How long a page has to take up an order.
const ORDER_MS: u64 = 30_000;

thread_local! {
    /// As stored, unless the disk is full. The user must be told of that too.
    static ALL: RefCell<Vec<Recording>> = RefCell::default();
    static IS_RECOVERED: Cell<bool> = const { Cell::new(false) };
}

pub fn list() -> Vec<Recording> {
    ALL.with_borrow(Vec::clone)
}

fn find(id: &str) -> Result<Recording, Refusal> {
    list().into_iter().find(|recording| recording.id == id).ok_or_else(|| refusal(t!("recording-gone")))
}

fn under_way() -> Option<Recording> {
    list().into_iter().find(|recording| recording.stage.can_stop())
}

/// Takes effect at once, and is then stored.
async fn edit_all(app: &App, edit: impl FnOnce(&mut Vec<Recording>)) -> Result<(), Refusal> {
    ALL.with_borrow_mut(edit);
    app.panels.tell_all(&Update::Recordings { recordings: list() });
    Ok(app.host.records.edit_recordings(|stored| *stored = list()).await?)
}

/// A full disk must not keep a recording from being stopped or saved, so a failure to store this is only logged.
async fn change(app: &App, id: &str, change: impl FnOnce(&mut Recording)) {
    let edit = |all: &mut Vec<Recording>| _ = all.iter_mut().find(|recording| recording.id == id).map(change);
    if let Err(refusal) = edit_all(app, edit).await {
        crate::report("could not note how far a recording is", refusal.text);
    }
}

async fn note(app: &App, id: &str, text: String) {
    change(app, id, |recording| recording.notes.extend((!recording.notes.contains(&text)).then_some(text))).await;
}

/// Takes up whatever the last worker, or the last run of the browser, left unfinished.
pub async fn recover(app: &App) -> Result<(), Refusal> {
    let stored = app.host.records.recordings().await?;
    if !IS_RECOVERED.replace(true) {
        ALL.set(stored);
        list().into_iter().filter(|recording| !recording.stage.is_settled()).for_each(|it| see_through(it.id));
    }
    Ok(())
}

/// Gives the order for `recorder.js` where the panel has to carry it out.
pub async fn start(app: &App, request: StartRecording) -> Result<Option<String>, Refusal> {
    let StartRecording { tab, full_screen, transcribe } = request;
    // A list that could not be read earlier must not be written over.
    recover(app).await?;
    if transcribe {
        transcript::endpoint(app).await?;
    }
    // Firefox gives a private window's sidebar a database of its own, which the background cannot read.
    if !tab_capture::has_hidden_page() && tabs::get(tab).await.map_err(refusal)?.incognito {
        return Err(refusal(t!("recording-private")));
    }
    if under_way().is_some() {
        return Err(refusal(t!("recording-already")));
    }
    let (id, asked_ms, in_panel) = (crate::conversations::new_id().0, now_ms(), !tab_capture::has_hidden_page());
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
        edit_all(app, |all| {
            all.retain(|earlier| earlier.stage != Stage::Done);
            all.push(recording);
        })
        .await?;
        // Chrome refuses a tab on which the user has not invoked the extension. Its dialog then offers that tab.
        let stream_id = if full_screen || in_panel { None } else { tab_capture::stream_id(tab).await.ok() };
        let (key, until_ms) = (Tape::of(app, &id).key, asked_ms + ORDER_MS);
        let order = json!({
            "key": key, "until_ms": until_ms, "stream_id": stream_id,
            "in_panel": in_panel, "full_screen": full_screen, "transcribe": transcribe,
        });
        if in_panel {
            return Ok(Some(order.to_string()));
        }
        let failed = |reason| refusal(t!("recording-not-started", reason = reason));
        transfers::record(&order.to_string()).await.map(|()| None).map_err(failed)
    };
    let outcome = begin.await;
    match outcome {
        Ok(_) => see_through(id),
        Err(_) => edit_all(app, |all| all.retain(|recording| recording.id != id)).await?,
    }
    outcome
}

pub async fn stop(app: &App) {
    if let Some(Recording { id, .. }) = under_way() {
        Tape::of(app, &id).stop();
        change(app, &id, |recording| recording.stage = Stage::Saving).await;
    }
}

pub async fn retry(app: &App, id: String) -> Result<(), Refusal> {
    let Recording { stage: Stage::Failed(_), video, .. } = find(&id)? else { return Ok(()) };
    let stage = if video.is_some() { Stage::Transcribing } else { Stage::Saving };
    change(app, &id, |recording| recording.stage = stage).await;
    see_through(id);
    Ok(())
}

/// While it is being transcribed, calls that off instead.
pub async fn dismiss(app: &App, id: &str) -> Result<(), Refusal> {
    let stage = find(id)?.stage;
    if stage == Stage::Transcribing {
        change(app, id, |recording| recording.transcribe = false).await;
    } else if stage.is_settled() {
        Tape::of(app, id).erase().await?;
        edit_all(app, |all| all.retain(|recording| recording.id != id)).await?;
    }
    Ok(())
}

fn see_through(id: String) {
    let app = APP.with(Rc::clone);
    spawn_local(async move {
        let _alive = keep_alive::hold();
        let Err(Refusal { text, .. }) = finish(&app, &id).await else { return };
        change(&app, &id, |recording| recording.stage = Stage::Failed(text)).await;
        // The panel may be closed.
        if let Err(error) = alerts::notify("recording", &t!("recording-trouble"), &t!("recording-trouble-text")).await {
            crate::report("could not tell of a recording's failure", error);
        }
    });
}

async fn finish(app: &App, id: &str) -> Result<(), Refusal> {
    let tape = Tape::of(app, id);
    if find(id)?.video.is_none() {
        live::follow(app, id).await?;
        saving::save(app, id).await?;
    }
    if let Recording { transcribe: true, video: Some(video), transcript: None, .. } = find(id)? {
        change(app, id, |recording| recording.stage = Stage::Transcribing).await;
        transcript::save(app, id, &video).await?;
    }
    tape.erase().await?;
    if matches!(find(id)?, Recording { video: None, notes, .. } if notes.is_empty()) {
        // The user called it off before it began.
        return edit_all(app, |all| all.retain(|recording| recording.id != id)).await;
    }
    change(app, id, |recording| recording.stage = Stage::Done).await;
    Ok(())
}
