//! `/record`, judged by what FFmpeg reads in the saved files and by what the transcription endpoint receives.

mod endings;
mod tab;
mod transcribing;

use crate::panel::PanelExt;
use crate::panel::inspection::check_screen;
use protocol::port::ListRecordings;
use protocol::recording::{Recording, Stage};
use runner::Panel;
use tests::ExtensionCopy;
use tests::prelude::*;
use tests::video::Media;
use words::t;

const TITLE: &str = "Regatta";

/// A page of one colour with a steady tone. Its corner changes, as browsers send no pictures of a still page.
fn colour_page(t: &Test, colour: &str) -> String {
    let page = format!(
        "<title>{TITLE}</title><body style='background: {colour}'><p id='corner'></p><script>
           setInterval(() => corner.textContent = Date.now(), 200);
           const sound = new AudioContext(), tone = sound.createOscillator();
           tone.connect(sound.destination);
           tone.start();
         </script>"
    );
    t.site.page(&format!("/{colour}"), page)
}

/// Runs a case in a browser with a screen. Firefox has a stand-in for the microphone, and Chrome's dialog is answered
/// by a switch.
fn with_a_screen(launch: Launch, answer: &str, case: impl AsyncFnOnce(&Launch) -> Result<()>) -> Result<()> {
    let chrome_args = vec![answer.into(), "--autoplay-policy=no-user-gesture-required".into()];
    let prefs = json!({ "media.navigator.streams.fake": true, "media.navigator.permission.fake": true, "security.notification_enable_delay": 0 });
    let launch = Launch { chrome_args, firefox_prefs: prefs.as_object().cloned().unwrap(), ..launch };
    tests::runtime()?.block_on(async {
        let (_screen, launch) = tests::video::on_a_screen(launch).await?;
        case(&launch).await
    })
}

/// Presses `button` (Allow) or `secondaryButton` in each of Firefox's own questions, choosing the screen where it asks.
async fn answer_firefox(t: &Test, buttons: &[&str]) -> Result<()> {
    let script = format!(
        "const until = async found => {{ while (!found()) await new Promise(resolve => window.setTimeout(resolve, 20)) }};
         const popups = window.PopupNotifications;
         const sidebar = window.SidebarController.browser.contentDocument.getElementById('webext-panels-browser');
         const asked = () => popups.getNotificationsForBrowser(sidebar);
         await until(() => asked().length);
         // The driver took the focus after the key, which keeps the first question from showing.
         await until(() => (window.focus(), Services.focus.activeWindow === window));
         await until(() => (popups.isPanelOpen || popups._update(asked()), popups.panel.state === 'open'));
         let answered;
         for (const button of {}) {{
           await until(() => popups.panel.state === 'open' && popups.panel.firstChild.notification !== answered);
           const question = popups.panel.firstChild;
           const choices = question.querySelectorAll('#webRTC-selectWindowOrScreen:not([hidden]) menuitem');
           const screen = [...choices].find(it => it.mediaSource === 'screen');
           if (screen) (screen.closest('menulist').selectedItem = screen).doCommand();
           answered = question.notification;
           question[button].click();
         }}",
        json!(buttons)
    );
    if t.browser == Browser::Firefox {
        t.session.eval_in_firefox_window(&script).await.context("Firefox did not ask")?;
    }
    Ok(())
}

/// Sends a command with a trusted Enter key, as Firefox opens its sharing dialog only after a user gesture.
async fn send(panel: &Panel, command: &str) -> Result<()> {
    panel.fill("#message", command).await?;
    panel.type_keys("\n").await
}

async fn wait_for_timer(panel: &Panel, seconds: u32) -> Result<()> {
    let shown = "document.querySelector('[role=timer]')?.textContent.split(':').reduce((all, it) => all * 60 + +it, 0)";
    match panel.wait_for(&format!("{shown} >= {seconds}")).await {
        Ok(_) => Ok(()),
        Err(error) => Err(error.context(format!("the panel shows:\n{}", panel.text().await?))),
    }
}

async fn latest(t: &Test) -> Result<Recording> {
    t.session.port().await?.request(ListRecordings {}).await?.pop().context("there is no recording")
}

/// How many entries of recordings the extension's database has.
async fn stored(t: &Test) -> Result<u64> {
    let count = "
        const outcome = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
        const database = await outcome(indexedDB.open('outrigger'));
        const range = IDBKeyRange.bound('recording/', 'recording0');
        return outcome(database.transaction('blobs').objectStore('blobs').count(range)).finally(() => database.close());";
    t.session.eval_in_extension(count).await?.as_u64().context("no count")
}

/// Waits until `more` further chunks are stored. The recorder stores about one a second.
async fn wait_for_chunks(t: &Test, more: u64) -> Result<()> {
    let wanted = stored(t).await? + more;
    wait::until("more to be recorded", async || Ok((stored(t).await? >= wanted).then_some(()))).await
}

/// Waits for the end, after which nothing may be left in the database.
async fn finished(t: &Test) -> Result<Recording> {
    let settled = async || Ok(Some(latest(t).await?).filter(|recording| recording.stage.is_settled()));
    let recording = wait::until("the recording to be saved", settled).await?;
    assert_eq!((&recording.stage, stored(t).await?), (&Stage::Done, 0), "{recording:?}");
    Ok(recording)
}

async fn saved_video(t: &Test) -> Result<Media> {
    Media::probe(&t.take_download(".webm").await?)
}

async fn escape_twice_in(tab: &Tab) -> Result<()> {
    Ok(tab.focus().await?.action_chain().send_keys("\u{e00c}\u{e00c}").perform().await?)
}

async fn wait_for_escape_listener(t: &Test, tab: &Tab) -> Result<()> {
    let probe = format!(
        "const [frame] = await (globalThis.browser ?? chrome).scripting.executeScript({{
           target: {{ tabId: {} }}, func: () => globalThis.outriggerEscape === document }});
         return frame.result",
        tab.id.0
    );
    let is_listening = async || Ok((t.session.eval_in_extension(&probe).await? == true).then_some(()));
    wait::until("the page to listen for Escape", is_listening).await
}
