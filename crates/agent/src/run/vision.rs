//! Screenshots: when the loop takes one unasked, and how a picture reaches a navigator that can or cannot see.

use super::model::ModelFailure;
use super::models::RunModels;
use crate::prompt;
use journal::RunResult;
use llm::{Image, Message, Request};
use page::screenshot;
use protocol::ids::BlobId;
use protocol::journal::{Mode, Notice, Output, Role};
use protocol::tokens;
use tools::Dispatcher;
use words::t;

/// When the navigator is being shown the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScreenshotTrigger {
    View,
    /// After an action that changed the page.
    Action,
}

/// Adds a screenshot if the settings call for one here.
pub async fn add_screenshot_if_due(
    models: &mut RunModels,
    dispatcher: &mut Dispatcher,
    output: &mut Output,
    trigger: ScreenshotTrigger,
) -> RunResult {
    let (settings, offer) = (&models.settings, dispatcher.offer());
    let is_due = (settings.screenshot_after_action && trigger == ScreenshotTrigger::Action)
        || (settings.screenshot_fallback && dispatcher.page().looks_empty());
    if !is_due || !offer.vision {
        return Ok(());
    }
    match screenshot::for_the_model(dispatcher.page(), models.shared.journal.masks(), offer.mode != Mode::Ask).await {
        Ok((image, _)) => attach(models, output, image).await?,
        Err(error) => output.text += &format!("\nNo screenshot could be taken: {error}"),
    }
    Ok(())
}

/// Stores the image with the output, and describes it there if the navigator cannot see.
pub async fn attach(models: &mut RunModels, output: &mut Output, image: Image) -> RunResult {
    let journal = models.journal();
    let id = journal.next_blob_id();
    journal.services.store.put_blob(&id, &image).await?;
    output.images.push(id.clone());
    if !models.navigator.can_see() {
        output.text += &match describe_image(models, id, image).await? {
            Ok(words) => format!("\nThe screenshot shows: {}", tokens::truncate(&words, models.budget.result())),
            Err(problem) => {
                journal.notice_once(problem);
                "\nThe screenshot could not be described. Use the page's text.".to_owned()
            }
        };
    }
    Ok(())
}

async fn describe_image(models: &mut RunModels, id: BlobId, image: Image) -> RunResult<Result<String, Notice>> {
    let (journal, text) = (models.journal(), "Describe it.".to_owned());
    let request = Request {
        system: prompt::DESCRIBER.to_owned(),
        messages: vec![Message::User { text: text.clone(), images: vec![image] }],
        temperature: 0.0,
        ..Request::default()
    };
    let briefing = Output { text, images: vec![id], ..Output::default() };
    while let Some(model) = models.describer.as_mut().filter(|model| model.takes_images()) {
        match model.ask_once(&journal, Role::Describer, &briefing, request.clone()).await? {
            Ok(reply) => return Ok(Ok(reply.text)),
            Err(ModelFailure::FeatureRefused) => {}
            Err(ModelFailure::Overflowed(problem) | ModelFailure::Failed(problem)) => return Ok(Err(problem)),
        }
    }
    Ok(Err(Notice::new("no_vision", t!("no-vision"))))
}
