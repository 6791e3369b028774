//! Has a recording's sound transcribed, and saves the text.

use super::tape::Tape;
use super::{change, find, note, saving};
use crate::commands::models;
use crate::{App, transfers};
use agent::refusal;
use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use protocol::model::ModelSettings;
use protocol::port::Refusal;
use std::pin::pin;
use webm::{Limit, Reader, Sound};
use words::t;

/// OpenAI and Groq take 25 MB. Ten minutes is also what a slow local server can do before the request times out.
const LIMIT: Limit = Limit { bytes: 24_000_000, ms: 10 * 60_000 };
/// About a second. A server that refuses this does not mean its size.
const SMALLEST_BYTES: usize = 12_000;

/// The chosen endpoint, if the settings as they are now allow it.
pub async fn endpoint(app: &App) -> Result<(ModelSettings, &llm::Client), Refusal> {
    let chosen = app.host.records.settings().await?.transcriber.ok_or_else(|| refusal(t!("recording-no-endpoint")))?;
    models::usable(app, &chosen).await
}

pub async fn save(app: &App, id: &str, video: &str) -> Result<(), Refusal> {
    let failed = |failure: Refusal| refusal(t!("recording-not-transcribed", reason = failure.text));
    let called_off = async {
        while find(id).is_ok_and(|recording| recording.transcribe) {
            TimeoutFuture::new(100).await;
        }
    };
    // Dropping the upload aborts it.
    let parts = match select(pin!(called_off), pin!(transcribe(app, id))).await {
        Either::Left(_) => return Ok(()),
        Either::Right((parts, _)) => parts.map_err(failed)?,
    };
    let said: Vec<_> = parts.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
    if said.is_empty() {
        note(app, id, if parts.is_empty() { t!("recording-no-sound") } else { t!("recording-no-words") }).await;
        return Ok(());
    }
    let name = format!("{}.txt", video.strip_suffix(".webm").unwrap_or(video));
    let saved = saving::download(transfers::address_of((said.join("\n\n") + "\n").as_bytes()).await, &name).await?;
    change(app, id, |recording| recording.transcript = Some(saved)).await;
    Ok(())
}

/// The text of each part. No endpoint tells its limit beforehand, so a part that is refused as too large is halved.
/// Each text is stored, so that another try does not pay for it again.
async fn transcribe(app: &App, id: &str) -> Result<Vec<String>, Refusal> {
    let (mut reader, mut sound, mut limit) = (Reader::default(), Sound::default(), LIMIT);
    let (tape, mut chunks, mut is_readable, mut sent, mut texts) = (Tape::of(app, id), 0, true, 0, Vec::new());
    loop {
        while is_readable
            && !sound.exceeds(limit)
            && let Some(chunk) = tape.chunk(chunks).await?
        {
            chunks += 1;
            match reader.push(&chunk) {
                Ok(frames) => sound.add(reader.tracks(), frames),
                Err(_) => {
                    is_readable = false;
                    note(app, id, t!("recording-unreadable")).await;
                }
            }
        }
        let Some(part) = sound.first_part(limit) else { return Ok(texts) };
        let span = sent..sent + part.file.len();
        let heard = match tape.words(&span).await? {
            Some(text) => Ok(text),
            None => {
                let (model, client) = endpoint(app).await?;
                client.transcribe(&model, "audio/webm", &part.file).await
            }
        };
        match heard {
            Ok(text) => {
                tape.put_words(&span, &text).await?;
                sent = span.end;
                texts.push(text);
                sound.pass(part);
            }
            Err(llm::Error::Overflow { .. }) if part.file.len() > SMALLEST_BYTES => limit.bytes = part.file.len() / 2,
            Err(llm::Error::Overflow { .. }) => return Err(refusal(t!("recording-too-large"))),
            Err(error) => return Err(error.into()),
        }
    }
}
