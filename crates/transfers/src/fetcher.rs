//! What fetching, reading and saving files works with.

use crate::document::OpenDocument;
use crate::typed_text::TypedText;
use futures::future::{LocalBoxFuture, Shared};
use host::NotKept;
use journal::Journal;
use page::Page;
use protocol::ids::BlobId;
use protocol::journal::Attachment;
use std::cell::Ref;
use std::rc::Rc;

pub(crate) type Arrival = Shared<LocalBoxFuture<'static, Result<(), NotKept>>>;

/// The page belongs here because it decides what may be fetched: the sites that may be read, the links that were shown
/// and the tab whose cookies are meant.
pub struct Fetcher {
    pub page: Page,
    pub typed_text: TypedText,
    /// Some model can look at an image, so a picture or a scanned page is worth showing.
    pub vision: bool,
    pub(crate) journal: Rc<Journal>,
    /// How the storing of each of this run's downloads goes.
    pub(crate) arrivals: Vec<(BlobId, Arrival)>,
    /// The document that was last opened, and its key.
    cached: Option<(String, Rc<OpenDocument>)>,
}

impl Fetcher {
    pub fn new(page: Page, journal: Rc<Journal>) -> Self {
        Self { page, typed_text: TypedText::default(), vision: false, journal, arrivals: Vec::new(), cached: None }
    }

    /// The conversation's files, which a model knows by their place from 1.
    pub fn files(&self) -> Ref<'_, [Attachment]> {
        Ref::map(self.journal.state(), |state| state.files.as_slice())
    }

    /// The document that was last opened, if that was under this key. Paging through one then fetches it only once.
    pub fn cached_document(&self, key: &str) -> Option<Rc<OpenDocument>> {
        self.cached.as_ref().filter(|(known, _)| known == key).map(|(_, document)| document.clone())
    }

    pub fn cache_document(&mut self, key: String, document: OpenDocument) -> Rc<OpenDocument> {
        self.cached.insert((key, Rc::new(document))).1.clone()
    }
}
