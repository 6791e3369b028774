//! A screen's recording, and the ways in which it can end.

use super::*;
use protocol::recording::{MAX_RECORDING_HOURS, MAX_RECORDING_MS};

/// For the background: a clock that can be put forward, and a download that can be made to fail.
const FAULT_INJECTION: &str = "
    const [now, download] = [Date.now, api.downloads.download];
    let faults = {};
    Date.now = () => now() + (faults.ahead ?? 0);
    api.downloads.download = (file) => faults.full ? Promise.reject(new Error('Disk full')) : download.call(api.downloads, file);
    const channel = new BroadcastChannel('faults');
    channel.onmessage = ({ data }) => { faults = data; channel.postMessage('set') };";

async fn inject_faults(t: &Test, faults: Value) -> Result<()> {
    let script = format!(
        "const channel = new BroadcastChannel('faults');
         await new Promise(resolve => {{ channel.onmessage = resolve; channel.postMessage({faults}) }});
         channel.close()"
    );
    t.session.eval_in_extension(&script).await.map(drop)
}

/// Adds a last chunk that cannot be read, and checks that the failed save left no second copy.
async fn corrupt_last_chunk(t: &Test) -> Result<()> {
    let script = "
        const outcome = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
        const database = await outcome(indexedDB.open('outrigger'));
        const blobs = database.transaction('blobs', 'readwrite').objectStore('blobs');
        const keys = await outcome(blobs.getAllKeys(IDBKeyRange.bound('recording/', 'recording0')));
        const chunks = keys.filter(key => key.includes('/chunk/'));
        await outcome(blobs.put('torn', chunks[0].slice(0, -8) + String(chunks.length).padStart(8, '0')));
        database.close();
        return keys.filter(key => key.includes('/piece/'));";
    assert_eq!(t.session.eval_in_extension(script).await?, json!([]));
    Ok(())
}

async fn record_the_screen(t: &Test, panel: &Panel) -> Result<()> {
    send(panel, "/record --full-screen").await?;
    answer_firefox(t, &["button"]).await?;
    wait_for_timer(panel, 1).await?;
    wait_for_chunks(t, 2).await
}

async fn end_in_every_way(browser: Browser, launch: &Launch) -> Result<()> {
    {
        let mut t = Test::start(browser, launch).await?;
        t.open(&colour_page(&t, "red")).await?;
        // The driver keeps raising its own window, which must not cover the middle of the screen.
        let own = t.session.api("windows.getCurrent", json!([])).await?["id"].clone();
        t.session.api("windows.update", json!([own, { "state": "normal" }])).await?;
        t.session.api("windows.update", json!([own, { "left": 0, "top": 0, "width": 520, "height": 300 }])).await?;
        let panel = t.panel().await?;
        record_the_screen(&t, &panel).await?;
        wait_for_chunks(&t, 2).await?;
        // Dropping it kills the browser.
    }
    let t = &mut Test::start(browser, launch).await?;
    let video = saved_video(t).await?;
    assert!(video.seconds > 2.0, "{} s", video.seconds);
    assert_eq!(video.last_colour()?.map(|part| part > 128), [true, false, false]);
    assert_eq!(finished(t).await?.notes, [t!("recording-cut-short")]);

    t.open(&colour_page(t, "red")).await?;
    let mut panel = t.panel().await?;
    panel.wait_for_text(&t!("recording-cut-short")).await?;
    if browser == Browser::Firefox {
        send(&panel, "/record").await?;
        answer_firefox(t, &["secondaryButton"]).await?;
        panel.wait_for_text(&t!("recording-reopen")).await?;
        panel.close().await?;
        panel = t.panel().await?;
    }
    record_the_screen(t, &panel).await?;
    let other = t.open(&colour_page(t, "lime")).await?;
    wait_for_escape_listener(t, &other).await?;
    inject_faults(t, json!({ "full": true })).await?;
    escape_twice_in(&other).await?;
    panel.wait_for_text("Disk full").await?;
    check_screen(t, &panel, "video-not-saved").await?;
    corrupt_last_chunk(t).await?;
    inject_faults(t, json!({})).await?;
    panel.press(&t!("retry")).await?;
    assert!(saved_video(t).await?.seconds > 1.0);
    finished(t).await?;

    record_the_screen(t, &panel).await?;
    inject_faults(t, json!({ "ahead": MAX_RECORDING_MS })).await?;
    assert!(saved_video(t).await?.seconds > 1.0);
    assert_eq!(finished(t).await?.notes, [t!("recording-limit-reached", hours = MAX_RECORDING_HOURS)]);
    inject_faults(t, json!({})).await?;

    record_the_screen(t, &panel).await?;
    panel.press(&t!("settings")).await?;
    check_screen(t, &panel, "video-over-settings").await?;
    match browser {
        Browser::Chrome => panel.press(&t!("recording-stop")).await?,
        Browser::Firefox => panel.close().await?,
    }
    assert!(saved_video(t).await?.seconds > 1.0);
    finished(t).await.map(drop)
}

mod every_ending_keeps_what_was_recorded {
    use super::*;

    fn run(browser: Browser) -> Result<()> {
        let copy = ExtensionCopy::with(browser, FAULT_INJECTION)?;
        with_a_screen(copy.launch(), "--auto-select-screen-capture-source", async |launch| {
            end_in_every_way(browser, launch).await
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
