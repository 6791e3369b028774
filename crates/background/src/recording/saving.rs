//! Turns a recording's chunks into a file among the downloads.

use super::tape::Tape;
use super::{change, find, note};
use crate::{App, transfers};
use agent::refusal;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use protocol::port::Refusal;
use webext::downloads::{self, Download};
use webm::{Reader, Writer};
use words::t;

/// About the most that is held in memory.
const PIECE_BYTES: usize = 4 << 20;

enum Finalised {
    Whole,
    Empty,
    Malformed,
    /// The disk has no room for a second copy.
    Unstored(Refusal),
}

pub async fn save(app: &App, id: &str) -> Result<(), Refusal> {
    let tape = Tape::of(app, id);
    let outcome = hand_over(app, id, &tape).await;
    // After a failure too, as they may be what filled the disk.
    outcome.and(tape.erase_pieces().await)
}

async fn hand_over(app: &App, id: &str, tape: &Tape<'_>) -> Result<(), Refusal> {
    let recording = find(id)?;
    let stored = match finalise(tape).await? {
        Finalised::Whole => tape.pieces(),
        Finalised::Empty => {
            if recording.capture.is_some() {
                // What was said of its end would promise a file.
                change(app, id, |recording| recording.notes = vec![t!("recording-empty")]).await;
            }
            return Ok(());
        }
        Finalised::Malformed => {
            note(app, id, t!("recording-unfinalised")).await;
            tape.chunks()
        }
        Finalised::Unstored(Refusal { text, .. }) => {
            tape.erase_pieces().await?;
            note(app, id, t!("recording-no-room", reason = text)).await;
            tape.chunks()
        }
    };
    let name = file_name(recording.capture.map_or(recording.asked_ms, |capture| capture.began_ms));
    let saved = download(transfers::address_of_stored(&stored).await, &name).await?;
    change(app, id, |recording| recording.video = Some(saved)).await;
    Ok(())
}

/// The head is known last, and takes the first place.
async fn finalise(tape: &Tape<'_>) -> Result<Finalised, Refusal> {
    tape.erase_pieces().await?;
    let (mut reader, mut writer, mut chunks, mut pieces) = (Reader::default(), None, 0, 1);
    while let Some(chunk) = tape.chunk(chunks).await? {
        chunks += 1;
        let Ok(frames) = reader.push(&chunk) else { return Ok(Finalised::Malformed) };
        for frame in &frames {
            writer.get_or_insert_with(|| Writer::new(reader.tracks())).add(frame);
        }
        if let Some(writer) = writer.as_mut().filter(|writer| writer.ready_bytes() >= PIECE_BYTES) {
            if let Err(refusal) = tape.put_piece(pieces, &writer.take()).await {
                return Ok(Finalised::Unstored(refusal));
            }
            pieces += 1;
        }
    }
    let Some(ends) = writer.map(Writer::finish) else { return Ok(Finalised::Empty) };
    let stored = tape.put_piece(pieces, &ends.tail).await.and(tape.put_piece(0, &ends.head).await);
    Ok(stored.map_or_else(Finalised::Unstored, |()| Finalised::Whole))
}

fn file_name(at_ms: u64) -> String {
    let at = Date::new(&(at_ms as f64).into());
    let day = format!("{}-{:02}-{:02}", at.get_full_year(), at.get_month() + 1, at.get_date());
    format!("{} {day} {:02}.{:02}.{:02}.webm", t!("recording-file"), at.get_hours(), at.get_minutes(), at.get_seconds())
}

/// Gives the name that the file got. There is no deadline: the browser may be asking the user where to put it, and what
/// is stored may be erased only once the file is whole.
pub async fn download(address: Result<String, String>, name: &str) -> Result<String, Refusal> {
    let refused = |reason: String| refusal(t!("recording-not-saved", name = name, reason = reason));
    let id = downloads::save(&address.map_err(refused)?, name).await.map_err(|error| refused(error.0))?;
    loop {
        match downloads::get(id).await.map_err(|error| refused(error.0))? {
            Some(download) if download.state == "complete" => return Ok(download.name().to_owned()),
            Some(Download { error: Some(error), .. }) => return Err(refused(error)),
            Some(_) => TimeoutFuture::new(100).await,
            None => return Err(refused(t!("recording-download-removed"))),
        }
    }
}
