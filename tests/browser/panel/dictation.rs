//! Dictation, with the browser's own stand-in for a microphone.

use super::inspection::check_screen;
use super::*;

fn with_a_microphone() -> Launch {
    let prefs = json!({ "media.navigator.streams.fake": true, "media.navigator.permission.disabled": true });
    Launch {
        chrome_args: vec!["--use-fake-device-for-media-stream".into(), "--use-fake-ui-for-media-stream".into()],
        firefox_prefs: prefs.as_object().cloned().unwrap(),
        ..Launch::default()
    }
}

async fn record(panel: &Panel) -> Result<()> {
    panel.press(&t!("dictate")).await?;
    panel.wait_for("document.querySelector('.recording') !== null").await?;
    panel.eval("await new Promise(resolve => window.setTimeout(resolve, 600))").await.map(drop)
}

async fn speech_goes_to_the_chosen_endpoint_and_its_words_into_the_box(t: &mut Test) -> Result<()> {
    const PATH: &str = "/v1/audio/transcriptions";
    let speech = Site::start()?;
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press(&t!("dictate")).await?;
    panel.wait_for_text(&t!("transcriber-missing")).await?;
    panel.press(&t!("settings")).await?;
    panel.press(&t!("dictation")).await?;
    for (field, text) in [("base_url", speech.ip_url(PATH).as_str()), ("api_key", "sk-speech"), ("model", "tiny")] {
        panel.fill(&format!("[name='transcriber.{field}']"), text).await?;
    }
    panel.click(".save .primary").await?;

    record(&panel).await?;
    check_screen(t, &panel, "recording").await?;
    panel.press(&t!("dictate-discard")).await?;
    speech.serve(PATH, Response::json(json!({ "error": { "message": "No such model" } })).status(400));
    panel.fill("#message", "Please").await?;
    record(&panel).await?;
    panel.press(&t!("dictate-finish")).await?;
    panel.wait_for_text("No such model").await?;
    speech.serve(PATH, Response::json(json!({ "text": " sign me up" })));
    panel.press(&t!("dictate-again")).await?;
    panel.wait_for_value("#message", "Please sign me up").await?;

    let [failed, repeated] = &speech.posts()[..] else { panic!("not two uploads") };
    assert_eq!(failed.body, repeated.body);
    assert_eq!(repeated.header("authorization"), Some("Bearer sk-speech"));
    assert!(repeated.body.contains("\r\n\r\ntiny\r\n") && repeated.body.to_lowercase().contains("opus"));
    assert!(t.model.requests().is_empty(), "dictated words wait for the user to send them");
    Ok(())
}

in_both!(fresh(with_a_microphone()): speech_goes_to_the_chosen_endpoint_and_its_words_into_the_box);
translated!(fresh(with_a_microphone()): speech_goes_to_the_chosen_endpoint_and_its_words_into_the_box);
