//! A recording of speech, transcribed by Whisper. Only Chrome can record a page's sound.

use protocol::port::{ListRecordings, StartRecording, StopRecording};
use tests::prelude::*;
use tests::video::{Media, allow_tab_capture};

const SPOKEN: &str = "Good morning. The weather is cold today, and the little boat will leave at noon.";

async fn speak_and_record(t: &mut Test) -> Result<()> {
    let endpoint = std::env::var("OUTRIGGER_REAL_MODEL").context("run this with `cargo xtask test --real-model`")?;
    let endpoint = serde_json::from_str(&endpoint)?;
    t.configure(|settings| (settings.transcriber, settings.local_only) = (Some(endpoint), true)).await?;
    let speech =
        std::process::Command::new("espeak-ng").args(["--stdout", "-v", "en-us", "-s", "130", SPOKEN]).output()?;
    anyhow::ensure!(speech.status.success(), "espeak-ng failed: {}", String::from_utf8_lossy(&speech.stderr));
    t.site.serve("/speech.wav", Response::new("audio/wav").then(speech.stdout));
    let tab = t.page("<audio src='/speech.wav' controls></audio>").await?;

    let mut port = t.session.port().await?;
    port.request(StartRecording { tab: tab.id, full_screen: false, transcribe: true }).await?;
    wait::until("the recording to begin", async || {
        Ok(port.request(ListRecordings {}).await?.pop().and_then(|it| it.capture))
    })
    .await?;
    tab.eval("await document.querySelector('audio').play()").await?;
    tab.wait_for("document.querySelector('audio').ended").await?;
    port.request(StopRecording {}).await?;
    let settled = async || Ok(port.request(ListRecordings {}).await?.pop().filter(|it| it.stage.is_settled()));
    let recording = wait::until_within(wait::TIMEOUT * 6, "the transcript", settled).await?;

    let name = recording.transcript.as_deref().with_context(|| format!("no transcript: {recording:?}"))?;
    let text = String::from_utf8(t.take_download(name).await?)?;
    eprintln!("  {} s: {text}", Media::probe(&t.take_download(".webm").await?)?.seconds);
    let words = |text: &str| -> Vec<String> {
        text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let missed: Vec<_> = words(SPOKEN).into_iter().filter(|word| !words(&text).contains(word)).collect();
    // The voice is synthetic, so some words may be misheard.
    assert!(missed.len() <= 2, "{missed:?} are not in {text:?}");
    Ok(())
}

#[test]
#[ignore = "needs --real-model"]
fn speech_comes_back_as_its_words() -> Result<()> {
    tests::run_case(Browser::Chrome, Needs::Fresh(allow_tab_capture(Launch::default())?), speak_and_record)
}
