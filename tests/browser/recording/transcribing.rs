//! `--transcribe`, on what was picked in the browser's dialog.

use super::*;
use protocol::model::ModelSettings;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use tests::Request;

const PATH: &str = "/v1/audio/transcriptions";

async fn use_endpoint(t: &Test, base_url: String, model: &str, local_only: bool) -> Result<()> {
    let transcriber = ModelSettings { base_url, model: model.into(), ..ModelSettings::default() };
    t.configure(|settings| (settings.transcriber, settings.local_only) = (Some(transcriber), local_only)).await
}

fn uploaded(request: &Request) -> Result<Media> {
    let start = request.bytes.windows(4).position(|it| it == b"\x1a\x45\xdf\xa3").context("no WebM was sent")?;
    let end = request.bytes.windows(4).rposition(|it| it == b"\r\n--").context("the form has no end")?;
    Media::probe(&request.bytes[start..end])
}

async fn record_and_transcribe(t: &mut Test) -> Result<()> {
    let speech = Site::start()?;
    t.open(&colour_page(t, "red")).await?;
    let panel = t.panel().await?;
    send(&panel, "/record --transcribe").await?;
    panel.wait_for_text(&t!("recording-no-endpoint")).await?;
    use_endpoint(t, speech.ip_url("/v1"), "tiny-cloud", true).await?;
    send(&panel, "/record --transcribe").await?;
    let not_local = t!("not-local", model = "tiny-cloud", server = speech.ip_url("/v1"));
    panel.wait_for_text(&not_local).await?;
    use_endpoint(t, speech.ip_url("/v1"), "tiny", false).await?;
    speech.serve(PATH, Response::json(json!({ "error": { "message": "No such model" } })).status(400));
    let asked = Instant::now();
    send(&panel, "/record --transcribe").await?;
    answer_firefox(t, &["button", "button"]).await?;
    wait_for_timer(&panel, 1).await?;
    assert_eq!(panel.text().await?.contains(&t!("recording-microphone")), t.browser == Browser::Firefox);
    check_screen(t, &panel, "video-live").await?;
    send(&panel, "/record").await?;
    panel.wait_for_text(&t!("recording-already")).await?;
    wait_for_timer(&panel, 6).await?;
    panel.fill("#message", "").await?;
    panel.type_keys("\x1b\x1b").await?;

    panel.wait_for_text("No such model").await?;
    let video = saved_video(t).await?;
    assert_eq!(video.codecs, ["opus", "vp8"]);
    assert!((4.0..asked.elapsed().as_secs_f64()).contains(&video.seconds), "{} s", video.seconds);
    assert!(video.colour_at(video.seconds / 2.0).is_ok(), "it can be seeked");
    check_screen(t, &panel, "video-not-transcribed").await?;

    // The switch is looked at for each upload, and not only at the start.
    use_endpoint(t, speech.ip_url("/v1"), "tiny-cloud", true).await?;
    panel.press(&t!("retry")).await?;
    panel.wait_for_text(&not_local).await?;
    assert_eq!(speech.posts().len(), 1);

    use_endpoint(t, speech.ip_url("/v1"), "tiny", true).await?;
    let (whole, parts) = (speech.posts()[0].bytes.len(), AtomicUsize::new(0));
    let is_part = move |request: &Request| request.bytes.len() < whole * 3 / 4;
    speech.handle(PATH, move |request| match is_part(request).then(|| parts.fetch_add(1, Ordering::Relaxed)) {
        None => Response::text("Too large").status(413),
        Some(1) => Response::json(json!({ "error": { "message": "Try later" } })).status(400),
        Some(_) => Response::json(json!({ "text": format!(" Heard {} bytes.", request.bytes.len()) })),
    });
    panel.press(&t!("retry")).await?;
    panel.wait_for_text("Try later").await?;
    panel.press(&t!("retry")).await?;
    let Recording { video: Some(name), .. } = finished(t).await? else { panic!("no video") };
    let text = String::from_utf8(t.take_download(&name.replace(".webm", ".txt")).await?)?;
    // The first part is not sent again, or the text would have it twice.
    let mut taken: Vec<_> = speech.posts().into_iter().filter(is_part).collect();
    taken.remove(1);
    let transcripts: Vec<_> = taken.iter().map(|request| format!("Heard {} bytes.", request.bytes.len())).collect();
    assert_eq!(text, transcripts.join("\n\n") + "\n");
    let parts = taken.iter().map(uploaded).collect::<Result<Vec<_>>>()?;
    assert!(parts.len() > 1 && parts.iter().all(|part| part.codecs == ["opus"]));
    assert!(parts[1].peak()? > 3);
    let (seconds, whole) = (parts.iter().map(|part| part.seconds).sum::<f64>(), uploaded(&speech.posts()[0])?.seconds);
    assert!((seconds - whole).abs() < 0.5 && whole > video.seconds / 2.0, "{seconds} of {whole}, {}", video.seconds);
    assert!(t.model.requests().is_empty() && t.site.posts().is_empty());

    check_screen(t, &panel, "video-saved").await?;
    panel.click(".recordings .icon-button").await?;
    panel.wait_for("!document.querySelector('.recordings .callout')").await?;
    cancel_transcription(t, &panel, &speech).await
}

async fn cancel_transcription(t: &Test, panel: &Panel, speech: &Site) -> Result<()> {
    let (latch, before) = (Latch::default(), speech.posts().len());
    speech.serve(PATH, Response::json(json!({ "text": "Too late." })).held(&latch));
    send(panel, "/record --transcribe").await?;
    // Firefox remembers the microphone for a while.
    answer_firefox(t, &["button"]).await?;
    wait_for_timer(panel, 2).await?;
    panel.press(&t!("recording-stop")).await?;
    wait::until("the upload", async || Ok((speech.posts().len() > before).then_some(()))).await?;
    check_screen(t, panel, "video-transcribing").await?;
    panel.press(&t!("recording-cancel")).await?;
    let Recording { video, transcript, .. } = finished(t).await?;
    assert_eq!((video.is_some(), transcript), (true, None));
    Ok(())
}

mod only_sound_goes_to_the_endpoint_in_parts_that_it_takes {
    use super::*;

    /// The extension has not been invoked on the tab, so Chrome has to ask.
    fn run(browser: Browser) -> Result<()> {
        let answer = format!("--auto-select-tab-capture-source-by-title={TITLE}");
        with_a_screen(Launch::default(), &answer, async |launch| {
            record_and_transcribe(&mut Test::start(browser, launch).await?).await
        })
    }

    #[test]
    fn chrome() -> Result<()> {
        run(Browser::Chrome)
    }

    #[test]
    fn firefox() -> Result<()> {
        run(Browser::Firefox)
    }

    #[test]
    #[ignore = "repeated under --slow"]
    fn translated() -> Result<()> {
        tests::in_other_languages(|| run(Browser::Chrome))
    }
}
