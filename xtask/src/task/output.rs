//! Prints a run: its result on stdout, and its progress on stderr.

use anyhow::{Context, Result};
use protocol::cards::Card;
use protocol::ids::Seq;
use protocol::journal::{Body, EndStatus, Event, PauseReason, ToolStatus};
use protocol::port::ReadEvents;
use runner::Chat;
use std::io::{IsTerminal, Write};

const MAX_PROGRESS_CHARS: usize = 160;

#[derive(Clone, Copy)]
pub enum Output {
    Answer,
    /// The events follow at the end, by [`print_journal`].
    Events,
}

impl Output {
    pub fn print(self, event: &Event) -> Result<()> {
        if let Some(line) = progress(&event.body) {
            eprintln!("{}", printable(&line));
        }
        match (self, &event.body) {
            (Self::Answer, Body::End { answer, .. }) if !answer.is_empty() => print_line(answer.clone()),
            _ => Ok(()),
        }
    }
}

/// Prints the journal as it is exported. Only once the run is over is it known which of its texts were passwords.
pub async fn print_journal(chat: &mut Chat) -> Result<()> {
    let (conversation, mut from) = (chat.conversation()?, Seq(1));
    loop {
        let page = chat.port.request(ReadEvents { conversation: conversation.clone(), from }).await?;
        let Some(last) = page.last() else { return Ok(()) };
        from = Seq(last.seq.0 + 1);
        page.iter().try_for_each(|event| print_line(serde_json::to_string(event)?))?;
    }
}

pub fn print_csv(bytes: &[u8]) -> Result<()> {
    let (text, mut stdout) = (String::from_utf8_lossy(bytes), std::io::stdout());
    let text = text.trim_start_matches('\u{feff}');
    write!(stdout, "{}", if stdout.is_terminal() { printable(text) } else { text.into() })
        .context("cannot write to stdout")
}

fn print_line(line: String) -> Result<()> {
    let mut stdout = std::io::stdout();
    writeln!(stdout, "{}", if stdout.is_terminal() { printable(&line) } else { line }).context("cannot write to stdout")
}

/// Text from pages and models must not send control codes to the terminal.
pub fn printable(text: &str) -> String {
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
