//! Turns a recording's chunks into a file among the downloads.

use super::state::Recordings;
use super::storage::Storage;
use crate::transfers::page_tasks;
use gloo_timers::future::TimeoutFuture;
use host::command_error;
use js_sys::Date;
use protocol::port::CommandError;
use webext::downloads::{self, Download};
use webm::{Reader, Writer};
use words::t;

/// The finished file is stored in pieces of about this size, which bounds the memory used.
const PIECE_BYTES: usize = 4 << 20;

enum Remuxed {
    Complete,
    Empty,
    Malformed,
    /// The disk has no room for a second copy.
    NoSpace(CommandError),
}

pub async fn save(recordings: &Recordings, id: &str) -> Result<(), CommandError> {
    let storage = recordings.storage(id);
    let outcome = download_video(recordings, id, &storage).await;
    // The pieces are deleted after a failure too, as they may be what filled the disk.
    outcome.and(storage.delete_pieces().await)
}

async fn download_video(recordings: &Recordings, id: &str, storage: &Storage<'_>) -> Result<(), CommandError> {
    let recording = recordings.find(id)?;
    let stored = match remux(storage).await? {
        Remuxed::Complete => storage.pieces_prefix(),
        Remuxed::Empty => {
            if recording.capture.is_some() {
                // This replaces any note on how the recording ended, which would suggest that there is a file.
                recordings.update(id, |recording| recording.notes = vec![t!("recording-empty")]).await;
            }
            return Ok(());
        }
        Remuxed::Malformed => {
            recordings.add_note(id, t!("recording-unfinalised")).await;
            storage.chunks_prefix()
        }
        Remuxed::NoSpace(CommandError { text, .. }) => {
            storage.delete_pieces().await?;
            recordings.add_note(id, t!("recording-no-room", reason = text)).await;
            storage.chunks_prefix()
        }
    };
    let name = file_name(recording.capture.map_or(recording.asked_ms, |capture| capture.began_ms));
    let saved = download(page_tasks::stored_video_url(&stored).await, &name).await?;
    recordings.update(id, |recording| recording.video = Some(saved)).await;
    Ok(())
}

/// Rewrites the recorder's chunks as the pieces of a WebM file with a duration and an index. Piece 0 is the header,
/// which can only be written last.
async fn remux(storage: &Storage<'_>) -> Result<Remuxed, CommandError> {
    storage.delete_pieces().await?;
    let (mut reader, mut writer, mut chunks, mut pieces) = (Reader::default(), None, 0, 1);
    while let Some(chunk) = storage.chunk(chunks).await? {
        chunks += 1;
        let Ok(frames) = reader.push(&chunk) else { return Ok(Remuxed::Malformed) };
        for frame in &frames {
            writer.get_or_insert_with(|| Writer::new(reader.tracks())).add(frame);
        }
        if let Some(writer) = writer.as_mut().filter(|writer| writer.ready_bytes() >= PIECE_BYTES) {
            if let Err(error) = storage.put_piece(pieces, &writer.take()).await {
                return Ok(Remuxed::NoSpace(error));
            }
            pieces += 1;
        }
    }
    let Some(ends) = writer.map(Writer::finish) else { return Ok(Remuxed::Empty) };
    let stored = storage.put_piece(pieces, &ends.tail).await.and(storage.put_piece(0, &ends.head).await);
    Ok(stored.map_or_else(Remuxed::NoSpace, |()| Remuxed::Complete))
}

fn file_name(at_ms: u64) -> String {
    let at = Date::new(&(at_ms as f64).into());
    let day = format!("{}-{:02}-{:02}", at.get_full_year(), at.get_month() + 1, at.get_date());
    format!("{} {day} {:02}.{:02}.{:02}.webm", t!("recording-file"), at.get_hours(), at.get_minutes(), at.get_seconds())
}

/// Downloads `url`, and returns the name that the file got. There is no deadline: the browser may be asking the user
/// where to put it, and the stored copy may be deleted only once the file is complete.
pub async fn download(url: Result<String, String>, name: &str) -> Result<String, CommandError> {
    let refused = |reason: String| command_error(t!("recording-not-saved", name = name, reason = reason));
    let id = downloads::save(&url.map_err(refused)?, name).await.map_err(|error| refused(error.0))?;
    loop {
        match downloads::get(id).await.map_err(|error| refused(error.0))? {
            Some(download) if download.is_complete() => return Ok(download.name().to_owned()),
            Some(Download { error: Some(error), .. }) => return Err(refused(error)),
            Some(_) => TimeoutFuture::new(100).await,
            None => return Err(refused(t!("recording-download-removed"))),
        }
    }
}
