//! Puts a question to each part of a document that is longer than the window, and gathers the notes.

use super::model::ModelFailure;
use super::models::RunModels;
use super::vision;
use crate::prompt::{self, page_content};
use llm::{Message, Request};
use protocol::documents::Section;
use protocol::journal::{Output, Role};
use protocol::port::Delta;
use protocol::tokens::{estimate, truncate};
use tools::{CallFailure, Dispatcher, ToolError, ToolOutput};
use transfers::reader::DocumentQuestion;
use transfers::{OpenDocument, Part, split};
use words::t;

/// Models read a longer part less carefully.
const MAX_PART_TOKENS: u32 = 24_000;
const QUESTION_TOKENS: u32 = 200;
const MAX_PARTS: usize = 200;
/// How often notes that are themselves too long are read like a document.
const MAX_CONDENSING_ROUNDS: usize = 2;

pub async fn answer(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    DocumentQuestion { document, question }: DocumentQuestion,
) -> Result<ToolOutput, CallFailure> {
    let (question, size) = (truncate(&question, QUESTION_TOKENS), (models.navigator.window() / 2).min(MAX_PART_TOKENS));
    let parts = document.parts(dispatcher.fetcher(), size);
    if parts.len() > MAX_PARTS {
        let text = format!("It has {} parts, and {MAX_PARTS} are read at most. Ask for some pages of it.", parts.len());
        return Err(ToolError::Failed(text).into());
    }
    let mut notes = read_parts(models, dispatcher, &document, &parts, question).await?;
    let room = dispatcher.result_tokens().saturating_sub(estimate(&document.heading));
    for _ in 0..MAX_CONDENSING_ROUNDS {
        if estimate(&notes) > room {
            let parts = split(&[Section { text: notes, ..Section::default() }], size, false);
            notes = read_parts(models, dispatcher, &document, &parts, question).await?;
        }
    }
    let notes = if notes.is_empty() { "None of them bears on the question.".to_owned() } else { notes };
    let notes = view::paged_text(&notes, 1, u32::MAX).unwrap_or_default();
    Ok(format!("{}\nAll {} parts were read. Notes:\n{notes}", document.heading, parts.len()).into())
}

async fn read_parts(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    document: &OpenDocument,
    parts: &[Part],
    question: &str,
) -> Result<String, CallFailure> {
    let journal = models.journal();
    let mut notes = Vec::new();
    for (part, number) in parts.iter().zip(1..) {
        models.wait_until_allowed_to_ask(dispatcher).await?;
        if dispatcher.has_new_user_message() {
            return Err(CallFailure::STEERED);
        }
        let progress = t!("reading-part", part = number, parts = parts.len());
        journal.services.user.delta(&journal.id, Delta::Progress(progress));
        let note = read_part(models, dispatcher, document, part, question).await?;
        if !note.trim_matches(|it: char| !it.is_alphabetic()).eq_ignore_ascii_case(prompt::NOTHING) {
            notes.push(note.trim().to_owned());
        }
    }
    journal.services.user.delta(&journal.id, Delta::Progress(String::new()));
    Ok(notes.join("\n"))
}

async fn read_part(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    document: &OpenDocument,
    part: &Part,
    question: &str,
) -> Result<String, CallFailure> {
    let journal = models.journal();
    let (mut output, picture) = (
        Output { text: part.text.clone(), ..Output::default() },
        document.picture(dispatcher.fetcher(), part.scan).await.map_err(ToolError::from)?,
    );
    if let Some(picture) = &picture {
        vision::attach(models, &mut output, picture.clone()).await?;
    }
    output.text = format!("{}\n\nQuestion: {question}", page_content(&output.text));
    loop {
        let model = &mut models.navigator;
        let images = picture.iter().filter(|_| model.can_see()).cloned().collect();
        let messages = vec![Message::User { text: output.text.clone(), images }];
        let request = Request { system: prompt::READER.to_owned(), messages, temperature: 0.0, ..Request::default() };
        match model.ask_once(&journal, Role::Reader, &output, request).await? {
            Ok(reply) => return Ok(reply.text),
            Err(ModelFailure::FeatureRefused) => {}
            Err(ModelFailure::Overflowed(_)) => {
                return Err(ToolError::Failed(
                    "A part was too long for the window. Call again for smaller ones.".into(),
                )
                .into());
            }
            Err(ModelFailure::Failed(problem)) => return Err(CallFailure::End(problem.into())),
        }
    }
}
