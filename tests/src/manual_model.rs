//! Lets a test be the model, one call at a time.

use crate::model::Turn;
use crate::run_log::answer_card;
use crate::{MockModel, ModelRequest, Reply, RunLog, ToolResult, call, say};
use anyhow::{Context, Result, bail, ensure};
use protocol::cards::Decision;
use protocol::journal::{Body, Mode, ToolStatus};
use runner::{Chat, wait};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

/// A run that waits for the test's next call. The calls go through the real model client, gate and dispatcher.
pub struct ManualModel {
    pub chat: Chat,
    /// The request that is waiting for a reply.
    pub request: ModelRequest,
    /// How approval cards are answered. `Task` at first.
    pub decision: Decision,
    reply: Option<oneshot::Sender<Reply>>,
    turns: mpsc::UnboundedReceiver<Turn>,
    /// How many events have been looked at for cards.
    seen: usize,
}

impl ManualModel {
    pub async fn start(mut chat: Chat, model: &MockModel, task: &str, mode: Mode) -> Result<Self> {
        let (mut turns, mut seen) = (model.turns(), chat.events.len());
        chat.send(task, mode).await?;
        let (request, reply) = next_turn(&mut chat, &mut turns, &mut seen, Decision::Task).await?;
        Ok(Self { chat, request, decision: Decision::Task, reply: Some(reply), turns, seen })
    }

    /// What is new to the model: at first the task and the view, then the latest results.
    pub fn view(&self) -> String {
        self.request.last()
    }

    /// Sends a reply and waits for the next request. Returns the results of the reply's calls.
    pub async fn reply(&mut self, reply: Reply) -> Result<Vec<ToolResult>> {
        let start = self.chat.events.len();
        self.send(reply)?;
        let (request, reply) = next_turn(&mut self.chat, &mut self.turns, &mut self.seen, self.decision).await?;
        (self.request, self.reply) = (request, Some(reply));
        Ok(ToolResult::all_in(self.chat.events.get(start..).unwrap_or_default()))
    }

    fn send(&mut self, reply: Reply) -> Result<()> {
        self.reply.take().and_then(|sender| sender.send(reply).ok()).context("the run no longer waits for a reply")
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Result<ToolResult> {
        self.reply(call(tool, arguments)).await?.pop().with_context(|| format!("{tool} had no result"))
    }

    /// Calls a tool that must succeed, and returns its text.
    pub async fn ok(&mut self, tool: &str, arguments: Value) -> Result<String> {
        let outcome = self.call(tool, arguments.clone()).await?;
        ensure!(outcome.status == ToolStatus::Ok, "{tool} {arguments} gave {:?}: {}", outcome.status, outcome.text);
        Ok(outcome.text)
    }

    /// Ends the run with a plain answer.
    pub async fn finish(mut self) -> Result<RunLog> {
        self.send(say("Finished."))?;
        self.chat.skip_to_latest();
        let run = RunLog::finish(&mut self.chat, self.decision).await?;
        Ok(RunLog { events: self.chat.events, ..run })
    }
}

/// Answers cards until the model is asked again and the journal has caught up with that request.
async fn next_turn(
    chat: &mut Chat,
    turns: &mut mpsc::UnboundedReceiver<Turn>,
    seen: &mut usize,
    decision: Decision,
) -> Result<Turn> {
    let turn = async {
        loop {
            while let Some(event) = chat.events.get(*seen).cloned() {
                *seen += 1;
                if let Body::End { status, problem, .. } = &event.body {
                    bail!("the run ended as {status:?}: {problem:?}");
                }
                answer_card(chat, &event, decision).await?;
            }
            tokio::select! {
                turn = turns.recv() => {
                    chat.catch_up().await?;
                    *seen = chat.events.len();
                    return turn.context("another manual model has taken the model");
                }
                update = chat.port.update() => chat.apply_update(update?).await?,
            }
        }
    };
    wait::within(wait::TIMEOUT * 2, "the next request to the model", turn).await
}
