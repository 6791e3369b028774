//! Toasts and alerts that the model has not seen, because they came and went between two looks at the page.

use super::Page;
use host::PageError;
use protocol::capture::Capture;
use std::collections::HashSet;
use std::rc::Rc;
use view::{FrameSource, Snapshot, Tree, is_progress};

/// Of more, the latest are kept.
const MAX_MESSAGES: usize = 8;
/// Each is looked for in the whole of the earlier page.
const MAX_COMPARED_MESSAGES: usize = 40;

#[derive(Default)]
pub(super) struct Messages {
    unseen: Vec<String>,
    /// The page as it was when the model was last told of it.
    told: Option<Rc<Snapshot>>,
    /// A report has held a new message since [`Page::take_reported_message`].
    was_reported: bool,
}

impl Messages {
    pub fn add(&mut self, texts: impl Iterator<Item = String>) {
        let is_told =
            |text: &String| self.told.as_ref().is_some_and(|told| told.has_text(text) || told.has_status_like(text));
        let news: Vec<_> = texts.filter(|text| !is_progress(text) && !is_told(text)).take(4 * MAX_MESSAGES).collect();
        for text in news {
            self.unseen.retain(|earlier| *earlier != text);
            self.unseen.push(text);
        }
        self.unseen.drain(..self.unseen.len().saturating_sub(MAX_MESSAGES));
    }

    pub fn forget(&mut self, is_moot: impl Fn(&str) -> bool) {
        self.unseen.retain(|text| !is_moot(text));
    }

    /// Takes the messages that a page shows, except those that the last one told of had too.
    pub fn add_shown(&mut self, page: &Snapshot) {
        let standing: HashSet<_> = self.told.iter().flat_map(|told| told.messages()).collect();
        self.add(page.messages().filter(|text| !standing.contains(text)).take(MAX_COMPARED_MESSAGES));
    }

    /// Call it when a report has been made of this page.
    pub fn note_told(&mut self, page: &Rc<Snapshot>) {
        if self.told.as_ref().is_some_and(|told| !Rc::ptr_eq(told, page)) {
            self.add_shown(page);
        }
        self.was_reported |= self.unseen.extract_if(.., |text| page.has_text(text)).count() > 0;
        self.told = Some(page.clone());
    }
}

fn note(word: &str, texts: &[String]) -> Option<String> {
    let quoted: Vec<_> = texts.iter().map(|text| view::quote(text)).collect();
    (!texts.is_empty()).then(|| format!("[{word}: {}]", quoted.join(", ")))
}

impl Page {
    /// Takes in captures of messages. Only those of a document that has been captured count: its site is known to be
    /// readable, and what a page shows for a moment while it loads is no news.
    pub(crate) fn note_messages(&mut self, captures: &[String]) {
        let Some(latest) = self.kept.latest.clone() else { return };
        // One that cannot be parsed is from another version's script, as the next capture will say.
        for tree in captures.iter().filter_map(|capture| Tree::parse(capture).ok()) {
            let document = latest.documents.iter().find(|it| it.id == tree.document() && self.is_readable(&it.origin));
            let Some(document) = document else { continue };
            let (frame, origin, url) = (document.frame, document.origin.clone(), document.url.clone());
            self.add_source(origin.clone());
            let message = Snapshot::build(&[FrameSource { tree, frame, origin, url, embedded: [].into() }]);
            self.messages.add(message.texts());
            self.tracing.note_passed(message.as_messages().filter(|it| !is_progress(&it.text)));
        }
    }

    /// Whether a report since the last call has shown a new toast or alert.
    pub fn take_reported_message(&mut self) -> bool {
        std::mem::take(&mut self.messages.was_reported)
    }

    /// A note on the messages that have come and gone unseen. One that still shows is left for the next report.
    pub fn take_passed_messages(&mut self) -> Option<String> {
        let (latest, unseen) = (self.kept.latest.as_ref(), &mut self.messages.unseen);
        let passed: Vec<_> = unseen.extract_if(.., |text| !latest.is_some_and(|page| page.has_text(text))).collect();
        note("came and went", &passed)
    }

    /// Looks at the page, and tells of every message that the model has not seen, whether or not it still shows.
    pub async fn take_unseen_messages(&mut self) -> Result<Option<String>, PageError> {
        self.capture(Capture::default()).await?;
        let latest = self.kept.latest.clone();
        latest.iter().for_each(|page| self.messages.add_shown(page));
        let notes = [self.take_passed_messages(), note("alert", &std::mem::take(&mut self.messages.unseen))];
        self.messages.told = latest;
        Ok(Some(notes.into_iter().flatten().collect::<Vec<_>>().join("\n")).filter(|notes| !notes.is_empty()))
    }
}
