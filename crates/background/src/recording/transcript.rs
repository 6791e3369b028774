//! Transcribes a recording's audio, and saves the text.

use super::saving;
use super::state::Recordings;
use crate::transfers::page_tasks;
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use host::command_error;
use protocol::port::CommandError;
use std::pin::pin;
use webm::{AudioSplitter, PartLimit, Reader};
use words::t;

/// OpenAI and Groq take 25 MB. Ten minutes is also what a slow local server can do before the request times out.
const MAX_PART: PartLimit = PartLimit { bytes: 24_000_000, ms: 10 * 60_000 };
/// About a second of audio. If a server refuses this little as too large, a smaller part will not help.
const MIN_PART_BYTES: usize = 12_000;

pub async fn save(recordings: &Recordings, id: &str, video: &str) -> Result<(), CommandError> {
    let failed = |failure: CommandError| command_error(t!("recording-not-transcribed", reason = failure.text));
    let cancelled = async {
        while recordings.find(id).is_ok_and(|recording| recording.transcribe) {
            TimeoutFuture::new(100).await;
        }
    };
    // Dropping the upload aborts it.
    let parts = match select(pin!(cancelled), pin!(transcribe(recordings, id))).await {
        Either::Left(_) => return Ok(()),
        Either::Right((parts, _)) => parts.map_err(failed)?,
    };
    let texts: Vec<_> = parts.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    if texts.is_empty() {
        recordings
            .add_note(id, if parts.is_empty() { t!("recording-no-sound") } else { t!("recording-no-words") })
            .await;
        return Ok(());
    }
    let name = format!("{}.txt", video.strip_suffix(".webm").unwrap_or(video));
    let saved = saving::download(page_tasks::blob_url((texts.join("\n\n") + "\n").as_bytes()).await, &name).await?;
    recordings.update(id, |recording| recording.transcript = Some(saved)).await;
    Ok(())
}

/// The text of each part. No endpoint tells its limit beforehand, so a part that is refused as too large is halved.
/// Each text is stored, so that another try does not pay for it again.
async fn transcribe(recordings: &Recordings, id: &str) -> Result<Vec<String>, CommandError> {
    let (mut reader, mut sound, mut limit) = (Reader::default(), AudioSplitter::default(), MAX_PART);
    let (storage, mut chunks, mut is_readable, mut sent, mut texts) = (recordings.storage(id), 0, true, 0, Vec::new());
    loop {
        while is_readable
            && !sound.exceeds(limit)
            && let Some(chunk) = storage.chunk(chunks).await?
        {
            chunks += 1;
            match reader.push(&chunk) {
                Ok(frames) => sound.add(reader.tracks(), frames),
                Err(_) => {
                    is_readable = false;
                    recordings.add_note(id, t!("recording-unreadable")).await;
                }
            }
        }
        let Some(part) = sound.first_part(limit) else { return Ok(texts) };
        let span = sent..sent + part.file.len();
        let transcribed = match storage.part_text(&span).await? {
            Some(text) => Ok(text),
            None => {
                let (model, client) = recordings.transcriber().await?;
                client.transcribe(&model, "audio/webm", &part.file).await
            }
        };
        match transcribed {
            Ok(text) => {
                storage.put_part_text(&span, &text).await?;
                sent = span.end;
                texts.push(text);
                sound.advance(part);
            }
            Err(llm::Error::Overflow { .. }) if part.file.len() > MIN_PART_BYTES => limit.bytes = part.file.len() / 2,
            Err(llm::Error::Overflow { .. }) => return Err(command_error(t!("recording-too-large"))),
            Err(error) => return Err(error.into()),
        }
    }
}
