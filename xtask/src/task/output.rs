//! Prints a run: its result on stdout, and its progress on stderr.

use anyhow::{Context, Result};
use protocol::cards::Card;
use protocol::journal::{Body, EndStatus, Event, PauseReason, ToolStatus};
use std::io::{IsTerminal, Write};

const MAX_PROGRESS_CHARS: usize = 160;

#[derive(Clone, Copy)]
pub enum Output {
    Answer,
    Events,
}

impl Output {
    pub fn print(self, event: &Event) -> Result<()> {
        if let Some(line) = progress(&event.body) {
            eprintln!("{}", printable(&line));
        }
        let mut stdout = std::io::stdout();
        let line = match (self, &event.body) {
            (Self::Events, _) => serde_json::to_string(event)?,
            (Self::Answer, Body::End { answer, .. }) if !answer.is_empty() => answer.clone(),
            (Self::Answer, _) => return Ok(()),
        };
        writeln!(stdout, "{}", if stdout.is_terminal() { printable(&line) } else { line })
            .context("cannot write to stdout")
    }
}

/// Text from pages and models must not send control codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}

fn brief(text: &str) -> String {
    text.lines().next().unwrap_or_default().chars().take(MAX_PROGRESS_CHARS).collect()
}

fn progress(body: &Body) -> Option<String> {
    Some(match body {
        Body::ToolCall(call) => brief(&format!("> {} {}", call.name, call.arguments)),
        Body::ToolResult { status, output, .. } if *status != ToolStatus::Ok => {
            format!("  {status:?}: {}", brief(&output.text))
        }
        Body::Approval { origins, decision: protocol::cards::Decision::Deny, .. } => {
            let origins: Vec<_> = origins.iter().map(ToString::to_string).collect();
            format!("  Denied a step on {}. See --approve.", origins.join(", "))
        }
        Body::Plan { approved: None, .. } => "The plan was rejected. `--approve all` accepts plans.".into(),
        Body::Card { card: Card::Question { question, .. } } => {
            format!("The task needs a person to answer: {question}")
        }
        Body::Paused { reason: PauseReason::SpendingCap } => "The spending cap was reached.".into(),
        Body::Notice(notice) | Body::End { problem: Some(notice), .. } => notice.text.clone(),
        Body::End { status, .. } => match status {
            EndStatus::Finished => return None,
            EndStatus::Unsuccessful => "The task did not succeed.",
            EndStatus::Failed => "The run failed.",
            EndStatus::Stopped => "The run was stopped.",
            EndStatus::StepLimit => "The step limit was reached. `step_limit` in --settings raises it.",
            EndStatus::Interrupted => "The browser or the extension went away during the run.",
        }
        .into(),
        _ => return None,
    })
}
