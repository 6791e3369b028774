//! Screenshots: when the loop takes one unasked, and how one reaches a navigator that can or cannot see.

use super::model::Setback;
use super::{Flow, Run};
use crate::context::request;
use crate::prompt;
use llm::{Image, Message, Request};
use protocol::ids::BlobId;
use protocol::journal::{Body, Notice, Output, Role};
use protocol::tokens;
use words::t;

/// When the navigator is being shown the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    View,
    /// After an action that changed the page.
    Action,
}

impl Run<'_> {
    /// Adds a screenshot if the settings call for one here.
    pub(super) async fn illustrate(&mut self, output: &mut Output, occasion: Occasion) -> Flow {
        let settings = &self.team.settings;
        let wanted = (settings.screenshot_after_action && occasion == Occasion::Action)
            || (settings.screenshot_fallback && self.context.page.looks_empty());
        if !wanted || !self.team.offer.vision {
            return Ok(());
        }
        match crate::tools::screenshot::take(self.context).await {
            Ok(image) => self.attach(output, image).await?,
            Err(error) => output.text += &format!("\nNo screenshot could be taken: {error}"),
        }
        Ok(())
    }

    /// Stores the image with the output, and describes it there if the navigator cannot see.
    pub(super) async fn attach(&mut self, output: &mut Output, image: Image) -> Flow {
        let id = crate::files::next_id(self.journal);
        self.journal.host.store.put_blob(&id, &image).await?;
        output.images.push(id.clone());
        if !self.team.navigator.can_see() {
            output.text += &match self.describe(id, image).await? {
                Ok(words) => format!("\nThe screenshot shows: {}", tokens::cut(&words, self.context.budget_tokens)),
                Err(problem) => {
                    self.journal.notice_once(problem);
                    "\nThe screenshot could not be described. Use the page's text.".to_owned()
                }
            };
        }
        Ok(())
    }

    /// Each description is a transcript of its own, of one message.
    async fn describe(&mut self, id: BlobId, image: Image) -> Flow<Result<String, Notice>> {
        let text = "Describe it.".to_owned();
        let request = Request {
            system: prompt::DESCRIBER.to_owned(),
            messages: vec![Message::User { text: text.clone(), images: vec![image] }],
            temperature: 0.0,
            ..Request::default()
        };
        let output = Output { text, images: vec![id], ..Output::default() };
        while let Some(model) = self.team.describer.as_mut().filter(|model| model.takes_images()) {
            let new_epoch = Some(crate::records::model_key(&model.settings));
            self.journal.add(Body::Briefing { role: Role::Describer, new_epoch, output: output.clone() });
            match model.ask(self.journal, Role::Describer, request.clone(), &mut drop).await? {
                Ok(reply) => return Ok(Ok(reply.text)),
                Err(Setback::SteppedDown) => {}
                Err(Setback::Overflowed(problem) | Setback::Failed(problem)) => return Ok(Err(problem)),
            }
        }
        Ok(Err(Notice::new("no_vision", t!("no-vision"))))
    }

    /// Holds in memory the images of the current transcript, and no others.
    pub(super) async fn load_images(&mut self) -> Flow {
        let wanted = request::images(&self.journal.events());
        self.images.retain(|id, _| wanted.contains(id));
        for id in wanted {
            if !self.images.contains_key(&id) {
                let image = self.journal.host.store.blob(&id).await?;
                self.images.insert(id, image);
            }
        }
        Ok(())
    }
}
