//! Chrome's service worker: it lives as long as a run does, and a run outlives it.

use protocol::settings::Settings;
use runner::Supervised;
use std::time::Duration;
use tests::ExtensionCopy;
use tests::prelude::*;
use tests::scenarios::counter::{COUNTER, add, counter};

async fn a_killed_worker_goes_on_and_repeats_nothing(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    // Not a navigation, which would hold up the driver too.
    t.site.serve("/order", Response::html("<p>Order 81 received").held(&latch));
    let tab = t.page(r#"<button onclick="fetch('/order', { method: 'POST' })">Place order</button>"#).await?;
    t.model.script([call("click_ax", json!({ "ref": "Place order" })), done("Ordered.")]);
    let mut chat = t.send(&tab, "Order it", Mode::Act).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    latch.reached().await?;
    t.session.kill_worker().await?;
    latch.open();

    let run = RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_eq!((run.status, run.statuses()), (EndStatus::Finished, vec![ToolStatus::Unknown, ToolStatus::Ok]));
    assert!(t.model.requests()[1].last().contains("Outcome unknown"));
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn a_follow_up_after_the_worker_died_keeps_the_history_and_the_numbers(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.model.script([say("A basket."), say("Still a basket.")]);
    t.ask(&tab, "What is this?").await?;
    t.session.kill_worker().await?;
    t.ask(&tab, "And now?").await?;
    let requests = t.model.requests();
    assert!(requests[1].messages().starts_with(requests[0].messages()));
    assert_eq!(requests[1].control("button", "Add").unwrap(), requests[0].control("button", "Add").unwrap());
    Ok(())
}

in_chrome!(fresh: a_killed_worker_goes_on_and_repeats_nothing, a_follow_up_after_the_worker_died_keeps_the_history_and_the_numbers);

/// Chrome ends an idle worker after 30 seconds.
fn long_wait() -> Duration {
    Duration::from_secs(if tests::slow() { 360 } else { 45 })
}

/// Under a driver the worker never idles out, so this browser has none. A copy of the extension gains a page that sends
/// a task and closes. After a long wait, if the same worker still lives, the page comes back to accept a card.
fn without_driver(url: &str, model: &MockModel) -> Result<(Supervised, ExtensionCopy)> {
    let opener = format!(
        "api.runtime.onInstalled.addListener(() => {{
             api.tabs.create({{ url: 'start.html' }});
             setTimeout(() => api.tabs.create({{ url: 'start.html#answer' }}), {});
         }});",
        long_wait().as_millis()
    );
    let copy = ExtensionCopy::with(Browser::Chrome, &opener)?;
    let script = format!(
        "const port = chrome.runtime.connect({{ name: 'outrigger' }});
         const send = command => new Promise(resolve => {{
             port.onMessage.addListener(update => resolve(JSON.parse(update)));
             port.postMessage(JSON.stringify({{ id: 1, command }}));
         }});
         if (location.hash) {{
             const {{ conversation, events }} = await send({{ type: 'watch', tab: Number(localStorage.tab) }});
             await send({{ type: 'answer_card', conversation, card: events.at(-1).seq, answer: {{ kind: 'approval', value: 'task' }} }});
         }} else {{
             const tab = localStorage.tab = (await chrome.tabs.create({{ url: {url:?} }})).id;
             while ((await chrome.tabs.get(tab)).status !== 'complete');
             await send({{ type: 'save_settings', settings: {settings} }});
             await send({{ type: 'send_message', tab, text: 'Add one', mode: 'act' }});
         }}
         chrome.tabs.remove((await chrome.tabs.getCurrent()).id);",
        settings = json!(Settings { models: vec![model.settings()], ..Settings::default() }),
    );
    std::fs::write(copy.dir().join("start.js"), script)?;
    std::fs::write(copy.dir().join("start.html"), "<script type=module src=start.js></script>")?;
    Ok((Supervised::spawn(&mut runner::chrome_without_driver(&copy.dir(), &copy.profile())?)?, copy))
}

/// The two cases wait at the same time, each in a browser of its own.
#[tokio::test(flavor = "multi_thread")]
async fn the_worker_outlasts_a_slow_model_and_an_open_card_with_no_panel_open_in_chrome() -> Result<()> {
    let (site, slow, quick, latch) = (Site::start()?, MockModel::start()?, MockModel::start()?, Latch::default());
    let url = site.page("/", COUNTER);
    slow.script([Reply::raw(Response::text("").held(&latch))]);
    quick.script([add(), done("Added.")]);
    let _browsers = (without_driver(&url, &slow)?, without_driver(&url, &quick)?);
    latch.reached().await?;
    assert!(tokio::time::timeout(long_wait(), latch.abandoned()).await.is_err(), "the request was dropped");
    assert_eq!(slow.requests().len(), 1);
    assert!(quick.request(1).await?.last().contains("Items: 1"));
    Ok(())
}
