//! Plays a job through Playwright MCP with its default settings.
//!
//! Its actions write their snapshots to files, so a snapshot counts only when the player must read one. The player may
//! look at the page for nothing, to wait for it and to learn whether a ref that it has read is still good.

use super::job::{Job, Step, Target};
use super::mentions::{self, Line};
use super::transcript::Transcript;
use crate::peer::Peer;
use crate::servers::Server;
use anyhow::bail;
use std::time::Duration;
use tests::prelude::*;

const TIME_TO_SHOW: Duration = Duration::from_secs(10);

struct Player<'a> {
    peer: &'a Peer,
    transcript: &'a mut Transcript,
    /// On a page that it has read once, it tries `browser_find` before another snapshot.
    searches: bool,
    /// The latest snapshot that was paid for, and the searches since.
    read: Vec<Vec<Line>>,
    /// That snapshot's.
    address: String,
}

/// Opens `page` signed in. Nothing of this is counted.
pub async fn open(peer: &Peer, server: &Server, page: &str) -> Result<()> {
    peer.mcp("browser_navigate", json!({ "url": server.address(server.sign_in.page) })).await?;
    let is_signed_in = async || evaluate(peer, &server.sign_in.test()).await.is_ok_and(|answer| answer == true);
    if !is_signed_in().await {
        evaluate(peer, &server.sign_in.script()).await?;
        wait::until("Playwright to sign in", async || Ok(is_signed_in().await.then_some(()))).await?;
    }
    peer.mcp("browser_navigate", json!({ "url": server.address(page) })).await.map(drop)
}

/// Also a page that would ask whether to leave.
pub async fn leave(peer: &Peer) -> Result<()> {
    evaluate(peer, "addEventListener('beforeunload', event => event.stopImmediatePropagation(), true)").await?;
    peer.mcp("browser_navigate", json!({ "url": "about:blank" })).await.map(drop)
}

/// Runs the body of a function in the page.
pub async fn evaluate(peer: &Peer, body: &str) -> Result<Value> {
    let text = peer.mcp("browser_evaluate", json!({ "function": format!("() => {{ {body} }}") })).await?.text;
    let result = text.split_once("### Result\n").map_or("", |(_, result)| result);
    Ok(serde_json::Deserializer::from_str(result).into_iter().next().and_then(Result::ok).unwrap_or_default())
}

pub async fn play(peer: &Peer, job: &Job, searches: bool, transcript: &mut Transcript) -> Result<()> {
    let mut player = Player { peer, transcript, searches, read: Vec::new(), address: String::new() };
    for reply in &job.replies {
        for steps in reply.chunk_by(|one, next| form_field(one).is_some() && form_field(next).is_some()) {
            match steps {
                [step] => player.step(step).await,
                fields => player.fill_form(fields).await,
            }
            .with_context(|| format!("{steps:?}"))?;
        }
    }
    Ok(())
}

/// The kind and value of a step that `browser_fill_form` can do.
fn form_field(step: &Step) -> Option<(&'static str, &str)> {
    match step {
        Step::Fill(_, value) => Some(("textbox", value)),
        Step::Select(_, value) => Some(("combobox", value)),
        Step::Tick(_) => Some(("checkbox", "true")),
        _ => None,
    }
}

impl Player<'_> {
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        self.transcript.call(tool, &arguments);
        let text = self.peer.mcp(tool, arguments).await?.text;
        self.transcript.sent(&text);
        Ok(text)
    }

    /// Waits until `find` has an answer on the page. It is paid for, unless `may_be_old` and what was read before
    /// gives the same answer.
    async fn look<T: PartialEq>(
        &mut self,
        query: Option<&String>,
        may_be_old: bool,
        find: impl Fn(&[Vec<Line>]) -> Option<T>,
    ) -> Result<T> {
        let mut text = String::new();
        let found = wait::until_within(TIME_TO_SHOW, "Playwright's snapshot to have it", async || {
            text = self.peer.mcp("browser_snapshot", json!({})).await?.text;
            Ok(find(&[mentions::in_snapshot(&text)]))
        })
        .await;
        let is_known = |read: &[Vec<Line>]| found.as_ref().is_ok_and(|found| find(read).as_ref() == Some(found));
        if may_be_old && is_known(&self.read) {
            return found;
        }
        let address = mentions::address_in_snapshot(&text).unwrap_or_default();
        if let Some(query) = query.filter(|_| self.searches && address == self.address) {
            let matches = [mentions::in_snapshot(&self.call("browser_find", json!({ "text": query })).await?)];
            if is_known(&matches) {
                self.read.extend(matches);
                return found;
            }
        }
        self.transcript.call("browser_snapshot", &json!({}));
        self.transcript.sent(&text);
        (self.read, self.address) = (vec![mentions::in_snapshot(&text)], address.into());
        found
    }

    async fn reference(&mut self, target: &Target) -> Result<String> {
        self.look(target.query(), true, |read| mentions::find(read, target).map(str::to_owned)).await
    }

    async fn words(&mut self, query: &String, may_be_old: bool, words: &str) -> Result<()> {
        let find = |read: &[Vec<Line>]| read.iter().any(|lines| mentions::has_words(lines, words)).then_some(());
        self.look(Some(query), may_be_old, find).await
    }

    async fn step(&mut self, step: &Step) -> Result<()> {
        let target = match step.target() {
            Some(target) => self.reference(target).await?,
            None => String::new(),
        };
        let (tool, arguments) = match step {
            Step::Click(_) | Step::Tick(_) => ("browser_click", json!({ "target": target })),
            Step::DoubleClick(_) => ("browser_click", json!({ "target": target, "doubleClick": true })),
            Step::Fill(_, text) => ("browser_type", json!({ "target": target, "text": text })),
            Step::Enter(_, text) => ("browser_type", json!({ "target": target, "text": text, "submit": true })),
            Step::Select(_, value) => ("browser_select_option", json!({ "target": target, "values": [value] })),
            Step::Press(key) => ("browser_press_key", json!({ "key": key })),
            Step::Dialog(accept) => ("browser_handle_dialog", json!({ "accept": accept })),
            Step::See(words) => return self.words(words, false, words).await,
            Step::Read(query, answer) => return self.words(query, true, answer).await,
        };
        self.call(tool, arguments).await.map(drop)
    }

    async fn fill_form(&mut self, steps: &[Step]) -> Result<()> {
        let mut fields = Vec::new();
        for step in steps {
            let (Some(target), Some((kind, value))) = (step.target(), form_field(step)) else { bail!("not a field") };
            let (name, reference) = (target.query().map_or("", String::as_str), self.reference(target).await?);
            fields.push(json!({ "name": name, "type": kind, "target": reference, "value": value }));
        }
        self.call("browser_fill_form", json!({ "fields": fields })).await.map(drop)
    }
}
