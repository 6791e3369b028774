//! Plays a job through the extension, knowing only what its model is sent.

use super::job::{Job, Step, Target};
use super::mentions::{self, Line, Mention};
use super::transcript::Transcript;
use anyhow::{bail, ensure};
use tests::prelude::*;

/// How often a reply is taken up again after a call failed, and how often `done` is said.
const TRIES: usize = 3;

type Call = (&'static str, Value);

struct Player<'a> {
    model: ManualModel,
    transcript: &'a mut Transcript,
    address: String,
    /// The texts sent since the page became another, oldest first.
    texts: Vec<Vec<Line>>,
    /// The texts of the pages before that.
    earlier_texts: Vec<Vec<Line>>,
    /// How many of `texts` came before the latest actions.
    old_texts: usize,
}

/// Every card is accepted.
pub async fn play(t: &Test, tab: &Tab, job: &Job, transcript: &mut Transcript) -> Result<()> {
    let model = ManualModel::start(t.session.chat(tab.id).await?, &t.model, &job.prompt, Mode::Act).await?;
    let mut player = Player {
        model,
        transcript,
        address: String::new(),
        texts: Vec::new(),
        earlier_texts: Vec::new(),
        old_texts: 0,
    };
    let first = player.model.view().replacen(&job.prompt, "", 1);
    player.transcript.sent(first.trim());
    player.learn(&first);
    for reply in &job.replies {
        player.act(reply.iter().filter(|step| step.is_action()).collect()).await?;
        for step in reply {
            match step {
                Step::See(words) => player.look(Some(words), |it| it.has_words(it.old_texts, words)).await,
                Step::Read(query, answer) => player.look(Some(query), |it| it.has_words(0, answer)).await,
                _ => Ok(()),
            }
            .with_context(|| format!("{step:?}"))?;
        }
    }
    player.finish().await
}

impl Player<'_> {
    /// Sends one reply, and counts all that the next request adds to it.
    async fn reply(&mut self, calls: &[Call]) -> Result<Vec<ToolResult>> {
        let mut reply = Reply::default();
        for (tool, arguments) in calls {
            self.transcript.call(tool, arguments);
            reply = reply.call(tool, arguments.clone());
        }
        let results = self.model.reply(reply).await?;
        let request = &self.model.request;
        let new = request.messages().iter().rposition(|message| message["role"] == "assistant").map_or(0, |at| at + 1);
        for text in request.texts().split_off(new) {
            self.transcript.sent(&text);
            match calls {
                [("find", arguments)] => self.learn(&without_echo(&text, &arguments["text"].to_string())),
                _ => self.learn(&text),
            }
        }
        Ok(results)
    }

    fn learn(&mut self, text: &str) {
        if mentions::refers_to_earlier_page(text) {
            self.old_texts += self.earlier_texts.len();
            self.texts.splice(0..0, self.earlier_texts.drain(..));
        }
        let mut lines = Vec::new();
        for line in mentions::in_our_text(text) {
            if let Some(address) = mentions::address_in(&line.text).filter(|address| *address != self.address) {
                self.address = address.into();
                // Of the page before, only the lines with controls that still stand are known to be on this one.
                let kept = mentions::numbers_kept(text);
                let is_kept =
                    |it: &Mention| it.reference.parse().is_ok_and(|number| kept.iter().any(|it| it.contains(&number)));
                if !kept.contains(&(0..=u32::MAX)) {
                    let left = self
                        .texts
                        .iter_mut()
                        .map(|lines| lines.extract_if(.., |line| !line.controls.iter().any(is_kept)).collect());
                    self.earlier_texts.extend(left);
                    lines.iter_mut().for_each(|earlier: &mut Line| earlier.controls.clear());
                }
            }
            lines.push(line);
        }
        self.texts.push(lines);
    }

    fn has_words(&self, first_text: usize, words: &str) -> bool {
        self.texts.iter().skip(first_text).any(|lines| mentions::has_words(lines, words))
    }

    /// Pays for what has not been sent: with a search, and if that fails, with the whole page once it is quiet.
    async fn look(&mut self, query: Option<&String>, is_known: impl Fn(&Self) -> bool) -> Result<()> {
        let search = query.map(|text| vec![("find", json!({ "text": text }))]);
        let whole = vec![("wait_for_stable", json!({})), ("get_accessibility_tree", json!({ "scope": "page" }))];
        for calls in search.into_iter().chain([whole]) {
            if !is_known(self) {
                self.reply(&calls).await?;
            }
        }
        ensure!(is_known(self), "it is not on the page");
        Ok(())
    }

    async fn number(&mut self, target: &Target) -> Result<u32> {
        let found = self.look(target.query(), |it| mentions::find(&it.texts, target).is_some()).await;
        found.with_context(|| format!("{target:?}"))?;
        Ok(mentions::find(&self.texts, target).unwrap_or_default().parse()?)
    }

    /// Asks for all the steps in one reply. If one fails, it and the rest are asked for again, as a model would.
    async fn act(&mut self, mut steps: Vec<&Step>) -> Result<()> {
        let mut failures = 0;
        while !steps.is_empty() {
            let mut calls = Vec::new();
            for step in &steps {
                let number = match step.target() {
                    Some(target) => Some(self.number(target).await?),
                    None => None,
                };
                calls.push(call_for(step, number)?);
            }
            self.old_texts = self.texts.len();
            let results = self.reply(&calls).await?;
            let Some(failed) = results.iter().position(|result| result.status != ToolStatus::Ok) else { break };
            failures += 1;
            ensure!(
                failures < TRIES,
                "{:?}: {}",
                steps[failed],
                results[failed].text.lines().next().unwrap_or_default()
            );
            let refused = calls[failed].1["ref"].to_string();
            for line in self.texts.iter_mut().take(self.old_texts).flatten() {
                line.controls.retain(|control| control.reference != refused);
            }
            steps.drain(..failed);
        }
        Ok(())
    }

    /// Whatever the extension says before it accepts `done` is counted too.
    async fn finish(mut self) -> Result<()> {
        for _ in 0..TRIES {
            if let Err(error) = self.reply(&[("done", json!({ "summary": "Finished." }))]).await {
                self.transcript.calls -= 1;
                let mut events = self.model.chat.events.iter();
                let is_finished = events.any(|it| matches!(it.body, Body::End { status: EndStatus::Finished, .. }));
                return if is_finished { Ok(()) } else { Err(error) };
            }
        }
        bail!("`done` is not accepted")
    }
}

/// A search's first sentence may repeat its query, which does not show that the page has those words.
fn without_echo(result: &str, quoted_query: &str) -> String {
    let is_echo = |line: &str| line.contains(quoted_query) && tests::Control::all_in(line).is_empty();
    let lines = result.lines().map(|line| if is_echo(line) { line.replacen(quoted_query, "", 1) } else { line.into() });
    lines.collect::<Vec<_>>().join("\n")
}

fn call_for(step: &Step, number: Option<u32>) -> Result<Call> {
    Ok(match step {
        Step::Click(_) => ("click_ax", json!({ "ref": number })),
        Step::DoubleClick(_) => ("click_ax", json!({ "ref": number, "count": 2 })),
        Step::Tick(_) => ("set_field", json!({ "ref": number, "value": "true" })),
        Step::Fill(_, value) | Step::Select(_, value) => ("set_field", json!({ "ref": number, "value": value })),
        Step::Enter(_, value) => ("set_field", json!({ "ref": number, "value": value, "submit": true })),
        Step::Press(keys) => ("press_keys", json!({ "keys": keys })),
        Step::Dialog(accept) => ("handle_dialog", json!({ "accept": accept })),
        Step::See(_) | Step::Read(..) => bail!("{step:?} is no action"),
    })
}
