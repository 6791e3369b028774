//! Chrome's capture of a tab without a dialog.

use super::*;
use std::time::Instant;

/// For the offscreen document: reports whatever it sends to the speakers.
const AUDIO_PROBE: &str = "
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target) {
      if (target === this.context.destination) {
        const [analyser, samples] = [connect.call(this, this.context.createAnalyser()), new Float32Array(2048)];
        setInterval(() => (analyser.getFloatTimeDomainData(samples), localStorage.played = Math.max(...samples)), 100);
      }
      return connect.call(this, target);
    };";

const UNTRUSTED_ESCAPES: &str = "for (const _ of [1, 2]) document.body.dispatchEvent(
    new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }))";

async fn badge(t: &Test) -> Result<String> {
    Ok(serde_json::from_value(t.session.api("action.getBadgeText", json!([{}])).await?)?)
}

async fn outlasts_the_panel_the_worker_and_the_page(t: &mut Test) -> Result<()> {
    let tab = t.open(&colour_page(t, "red")).await?;
    let panel = t.panel().await?;
    let asked = Instant::now();
    send(&panel, "/record").await?;
    wait_for_timer(&panel, 1).await?;
    let running = Instant::now();
    assert!(!latest(t).await?.capture.unwrap().picked);
    let audible =
        async || Ok((t.session.eval_in_extension("return localStorage.played > 0.3").await? == true).then_some(()));
    wait::until("the tab's tone to reach the speakers", audible).await?;

    panel.eval(UNTRUSTED_ESCAPES).await?;
    panel.close().await?;
    t.session.kill_worker().await?;
    tab.goto(&colour_page(t, "lime")).await?;
    wait_for_escape_listener(t, &tab).await?;
    tab.eval(UNTRUSTED_ESCAPES).await?;
    for key_code in [229, 229, 27, 65, 27] {
        let key = if key_code == 65 { "a" } else { "Escape" };
        let press = json!({ "type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": key_code });
        tab.cdp("Input.dispatchKeyEvent", press).await?;
    }
    wait_for_chunks(t, 4).await?;
    assert_eq!(latest(t).await?.stage, Stage::Live, "only the user's own Escape, twice in a row, stops it");
    assert!(badge(t).await?.contains(':'), "the toolbar has the timer");

    let at_least = running.elapsed().as_secs_f64();
    escape_twice_in(&tab).await?;
    let video = saved_video(t).await?;
    assert!((at_least - 1.0..asked.elapsed().as_secs_f64()).contains(&video.seconds), "{} s", video.seconds);
    assert_eq!(video.codecs, ["opus", "vp8"]);
    assert!(video.peak()? > 40);
    assert!(video.seek(video.seconds - 1.5)? > 1.0, "a seek goes back only to the latest key frame");
    let [first, last] = [video.colour_at(0.5)?, video.last_colour()?].map(|colour| colour.map(|part| part > 128));
    assert_eq!((first, last), ([true, false, false], [false, true, false]));
    assert_eq!((finished(t).await?.notes, badge(t).await?), (vec![], String::new()));

    // Closing the tab ends a recording too.
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("recording-saved", name = "Recording 2")).await?;
    send(&panel, "/record").await?;
    wait_for_timer(&panel, 1).await?;
    wait_for_chunks(t, 1).await?;
    tab.close().await?;
    assert!(saved_video(t).await?.seconds > 0.5);
    assert_eq!(finished(t).await?.notes, [""; 0]);
    Ok(())
}

mod a_recording_outlasts_the_panel_the_worker_and_the_page {
    use super::*;

    #[test]
    fn chrome() -> Result<()> {
        let copy = ExtensionCopy::with(Browser::Chrome, "")?;
        let script = copy.dir().join("pkg/offscreen.js");
        std::fs::write(&script, std::fs::read_to_string(&script)? + AUDIO_PROBE)?;
        let needs = Needs::Fresh(tests::video::allow_tab_capture(copy.launch())?);
        tests::run_case(Browser::Chrome, needs, outlasts_the_panel_the_worker_and_the_page)
    }
}

/// Noise fills the bit rate soonest.
const NOISE: &str = "<body style='margin: 0'><canvas id='noise' width='320' height='200' style='width: 100vw; height: 100vh; image-rendering: pixelated'></canvas>
    <script>
      const pen = noise.getContext('2d'), picture = pen.createImageData(320, 200);
      setInterval(() => {
        for (let at = 0; at < picture.data.length; at += 64000) crypto.getRandomValues(picture.data.subarray(at, at + 64000));
        pen.putImageData(picture, 0, 0);
      }, 300);
    </script>";

async fn is_joined_from_several_pieces(t: &mut Test) -> Result<()> {
    const MEGABYTES: &str = "
        const outcome = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
        const database = await outcome(indexedDB.open('outrigger'));
        const all = await outcome(database.transaction('blobs').objectStore('blobs').getAll(IDBKeyRange.bound('recording/', 'recording0')));
        database.close();
        return all.reduce((sum, it) => sum + (it.size ?? 0), 0) >> 20";
    t.page(NOISE).await?;
    let panel = t.panel().await?;
    send(&panel, "/record").await?;
    wait_for_timer(&panel, 1).await?;
    for size in 1..=10 {
        let grown = async || Ok((t.session.eval_in_extension(MEGABYTES).await?.as_u64() >= Some(size)).then_some(()));
        wait::until("another megabyte", grown).await?;
    }

    panel.press(&t!("recording-stop")).await?;
    let video = saved_video(t).await?;
    assert!(video.seek(video.seconds - 1.0)? > video.seconds / 2.0);
    assert_eq!(finished(t).await?.notes, [""; 0]);
    Ok(())
}

mod a_long_recording_is_joined_from_several_pieces {
    use super::*;

    #[test]
    fn chrome() -> Result<()> {
        let needs = Needs::Fresh(tests::video::allow_tab_capture(Launch::default())?);
        tests::run_case(Browser::Chrome, needs, is_joined_from_several_pieces)
    }
}
