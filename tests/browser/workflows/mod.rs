//! Workflows: recorded from a run, replayed, repaired, and run for each row.

mod command_line;
mod replaying;
mod rows;

use base64::prelude::*;
use protocol::port::{ChangeWorkflow, ListWorkflows, Payload, PutFile, RecordWorkflow};
use protocol::workflow::{Change, PastTask, Saved, Which};
use tests::club;
use tests::prelude::*;

const SIGN_UP: &str = "<h1>Join</h1><form method=post action=/joined><p><label>Full name <input name=name></label>
    <p><label>Fee <input name=fee></label><p><button>Send</button></form>";

/// Its server turns away the name "Taken".
fn serve_sign_up(site: &Site) -> String {
    site.handle("/joined", |request| match request.field("name").unwrap_or_default() {
        name if name == "Taken" => Response::html("<h1>That name is in use</h1>"),
        name => Response::html(format!("<h1>Welcome, {name}</h1>")),
    });
    site.page("/join", SIGN_UP)
}

fn sign_up() -> [Reply; 2] {
    let fill = call("set_field", json!({ "ref": "Full name", "value": "Ada" }))
        .call("set_field", json!({ "ref": "Fee", "value": "10" }));
    [fill.call("click_ax", json!({ "ref": "Send" })), done("Joined.")]
}

async fn record(t: &Test, url: &str, script: impl IntoIterator<Item = Reply>) -> Result<Saved> {
    t.model.script(script);
    let mut chat = t.send(&t.open(url).await?, "Do it", Mode::Act).await?;
    Run::finish(&mut chat, Decision::Task).await?.succeeded()?;
    chat.port
        .request(RecordWorkflow {
            task: PastTask { conversation: chat.conversation()?, event: None },
            name: String::new(),
        })
        .await
}

async fn replay(t: &Test, saved: &Saved, values: &[(&str, &str)], decision: Decision) -> Result<Run> {
    let tab = t.open("about:blank").await?;
    Run::finish(&mut club::start(t, &tab, Which::Saved(saved.id.clone()), values, None).await?, decision).await
}

async fn change(t: &Test, saved: &Saved, change: Change) -> Result<Saved> {
    let mut port = t.session.port().await?;
    port.request(ChangeWorkflow { id: saved.id.clone(), change }).await?;
    port.request(ListWorkflows {}).await?.into_iter().find(|it| it.id == saved.id).context("it is gone")
}

fn names(site: &Site) -> Vec<String> {
    site.posts().iter().filter_map(|post| post.field("name")).collect()
}
