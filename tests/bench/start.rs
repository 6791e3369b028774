//! How long Chrome's worker takes from being woken to its first answer.

use crate::stats::median;
use protocol::port::{Envelope, GetSettings, PORT_NAME};
use runner::Session;
use tests::ExtensionCopy;
use tests::prelude::*;

const ROUNDS: usize = 15;
/// The baseline: a worker that answers with no WASM and no database.
const BARE_WORKER: &str = "chrome.runtime.onConnect.addListener(port => port.onMessage.addListener(text =>
    port.postMessage(JSON.stringify({ type: 'reply', id: JSON.parse(text).id, result: { Ok: null } }))))";

pub async fn run() -> Result<()> {
    let copy = ExtensionCopy::with(Browser::Chrome, "")?;
    std::fs::write(copy.dir().join("background.js"), BARE_WORKER)?;
    let bare = Session::start(Browser::Chrome, &copy.launch()).await?;
    let ours = Session::start(Browser::Chrome, &Launch::default()).await?;
    let mut times = [vec![], vec![]];
    for _ in 0..ROUNDS {
        for (session, times) in [&bare, &ours].into_iter().zip(&mut times) {
            times.push(wake_time_ms(session).await?);
        }
    }
    let [bare, ours] = times.map(median);
    println!("the first answer, against a bare worker's: {:.1}x ({bare:.0} ms, {ours:.0} ms)", ours / bare);
    Ok(())
}

async fn wake_time_ms(session: &Session) -> Result<f64> {
    session.kill_worker().await?;
    let question = json!(serde_json::to_string(&Envelope { id: 1, command: GetSettings {}.into() })?);
    let script = format!(
        "const [start, port] = [performance.now(), chrome.runtime.connect({{ name: '{PORT_NAME}' }})];
         port.postMessage({question});
         await new Promise((resolve, reject) => {{
           port.onMessage.addListener(text => JSON.parse(text).id === 1 && resolve());
           port.onDisconnect.addListener(() => reject(new Error('the worker did not wake')));
         }});
         port.disconnect();
         return performance.now() - start"
    );
    session.eval_in_extension(&script).await?.as_f64().context("the page gave no time")
}
