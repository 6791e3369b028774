//! Puts a question to each part of a document that is longer than the window, and gathers the notes.

use super::Run;
use super::calls::{Failure, STEERED, skipped};
use super::model::Setback;
use crate::prompt::{self, page_content};
use crate::reader::{Opened, Part, Study, split};
use crate::tools::{Done, ToolError};
use llm::{Message, Request};
use protocol::documents::Section;
use protocol::journal::{Body, Output, Role};
use protocol::port::Delta;
use protocol::tokens::{cut, estimate};
use words::t;

/// Models read a longer part less carefully.
const LARGEST_PART: u32 = 24_000;
const QUESTION_TOKENS: u32 = 200;
const MOST_PARTS: usize = 200;
/// How often notes that are themselves too long are read like a document.
const CONDENSINGS: usize = 2;

impl Run<'_> {
    pub(super) async fn study(&mut self, Study { document, question }: Study) -> Result<Done, Failure> {
        let (question, size) = (cut(&question, QUESTION_TOKENS), (self.team.navigator.window() / 2).min(LARGEST_PART));
        let parts = document.parts(self.context, size);
        if parts.len() > MOST_PARTS {
            let text =
                format!("It has {} parts, and {MOST_PARTS} are read at most. Ask for some pages of it.", parts.len());
            return Err(ToolError::Failed(text).into());
        }
        let mut notes = self.read_parts(&document, &parts, question).await?;
        let room = self.context.budget_tokens.saturating_sub(estimate(&document.heading));
        for _ in 0..CONDENSINGS {
            if estimate(&notes) > room {
                let parts = split(&[Section { text: notes, ..Section::default() }], size, false);
                notes = self.read_parts(&document, &parts, question).await?;
            }
        }
        let notes = if notes.is_empty() { "None of them bears on the question.".to_owned() } else { notes };
        let notes = view::paged_text(&notes, 1, u32::MAX).unwrap_or_default();
        Ok(format!("{}\nAll {} parts were read. Notes:\n{notes}", document.heading, parts.len()).into())
    }

    async fn read_parts(&mut self, document: &Opened, parts: &[Part], question: &str) -> Result<String, Failure> {
        let mut notes = Vec::new();
        for (part, number) in parts.iter().zip(1..) {
            self.pause_at_spending_cap();
            self.wait_while_paused().await?;
            if self.is_steered() {
                return Err(skipped(STEERED));
            }
            let progress = t!("reading-part", part = number, parts = parts.len());
            self.journal.host.user.delta(&self.journal.id, Delta::Progress(progress));
            let note = self.read_part(document, part, question).await?;
            if !note.trim_matches(|it: char| !it.is_alphabetic()).eq_ignore_ascii_case(prompt::NOTHING) {
                notes.push(note.trim().to_owned());
            }
        }
        self.journal.host.user.delta(&self.journal.id, Delta::Progress(String::new()));
        Ok(notes.join("\n"))
    }

    /// Each part is a transcript of its own, of one message.
    async fn read_part(&mut self, document: &Opened, part: &Part, question: &str) -> Result<String, Failure> {
        let (mut output, picture) =
            (Output { text: part.text.clone(), ..Output::default() }, document.picture(self.context, part.scan).await?);
        if let Some(picture) = &picture {
            self.attach(&mut output, picture.clone()).await?;
        }
        output.text = format!("{}\n\nQuestion: {question}", page_content(&output.text));
        loop {
            let model = &mut self.team.navigator;
            let images = picture.iter().filter(|_| model.can_see()).cloned().collect();
            let messages = vec![Message::User { text: output.text.clone(), images }];
            let request =
                Request { system: prompt::READER.to_owned(), messages, temperature: 0.0, ..Request::default() };
            let new_epoch = Some(crate::records::model_key(&model.settings));
            self.journal.add(Body::Briefing { role: Role::Reader, new_epoch, output: output.clone() });
            match model.ask(self.journal, Role::Reader, request, &mut drop).await? {
                Ok(reply) => return Ok(reply.text),
                Err(Setback::SteppedDown) => {}
                Err(Setback::Overflowed(_)) => {
                    return Err(ToolError::Failed(
                        "A part was too long for the window. Call again for smaller ones.".into(),
                    )
                    .into());
                }
                Err(Setback::Failed(problem)) => return Err(Failure::End(problem.into())),
            }
        }
    }
}
