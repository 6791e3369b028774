//! Reads the page for the model, a page of text at a time.

use super::Page;
use super::capture::CaptureResult;
use super::reference::Ref;
use crate::error::ActionError;
use protocol::capture::{Capture, Mark};
use protocol::ids::FrameId;
use protocol::page::GetDocumentId;
use std::rc::Rc;
use view::listing::Collected;
use view::{Binding, DataKind, Pages, Scope, Snapshot, View};

/// What is to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    View(Extent),
    Controls(Scope),
    Find(String),
    Article,
    Data(DataKind, Option<Ref>),
    Form(Option<Ref>),
    Frames,
    ShadowRoots,
    Selector(String),
}

/// How much of the page a view takes in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Viewport,
    Page,
    Within(Ref),
}

/// A text that is being read a page at a time.
///
/// Later pages come from the same capture as the first. They then neither skip nor repeat lines of a page that keeps
/// changing, and reading them all takes one capture.
pub(super) struct PagedRead {
    reading: Reading,
    budget_tokens: u32,
    snapshot: Rc<Snapshot>,
    binding: Binding,
    pages: Pages,
}

impl Reading {
    fn reference(&self) -> Option<&Ref> {
        match self {
            Self::View(Extent::Within(reference)) => Some(reference),
            Self::Data(_, reference) | Self::Form(reference) => reference.as_ref(),
            _ => None,
        }
    }

    fn request(&self) -> Capture {
        match self {
            Self::Article | Self::Data(..) => Capture { addresses: true, ..Capture::default() },
            Self::Selector(selector) => Capture { mark: Some(Mark::Selector(selector.clone())), ..Capture::default() },
            _ => Capture::default(),
        }
    }

    /// `control` is the index of what its reference means, unless that is the whole tab.
    fn pages(&self, view: &View, control: Option<usize>, collected: &[Collected], advice: &str) -> Pages {
        match self {
            Self::View(Extent::Page) => view.show(Scope::Page),
            Self::View(_) => view.show(control.map_or(Scope::Viewport, Scope::Control)),
            Self::Controls(scope) => view.show_controls(*scope),
            Self::Find(text) => view.find(text),
            Self::Article => view.markdown(),
            Self::Data(kind, _) => view.extract(*kind, control, collected, advice),
            Self::Form(_) => view.verify_form(control),
            Self::Frames => view.frames(),
            Self::ShadowRoots => view.shadow_roots(),
            Self::Selector(_) => view.list_marked(),
        }
    }
}

impl Page {
    /// One page of a view. Without an extent, a later page continues the view that was last cut.
    pub async fn show(&mut self, extent: Option<Extent>, page: u32) -> Result<String, ActionError> {
        let extent = match extent {
            Some(Extent::Within(reference)) if self.is_placeholder(&reference) => Extent::Viewport,
            None if page > 1 => self.paging.clone(),
            extent => extent.unwrap_or_default(),
        };
        let text = match extent {
            Extent::Viewport if page <= 1 => self.viewport().await?,
            _ => self.read(Reading::View(extent.clone()), page).await?,
        };
        self.paging = extent;
        Ok(text)
    }

    /// Page `page`, from 1.
    pub async fn read(&mut self, reading: Reading, page: u32) -> Result<String, ActionError> {
        self.read_collecting(reading, page, "", async |_| Ok(Vec::new())).await
    }

    /// As [`Self::read`], for data of which some has to be collected first. A later page does not collect it again.
    /// `advice` says how to get the further pages of a table.
    pub async fn read_collecting(
        &mut self,
        reading: Reading,
        page: u32,
        advice: &str,
        collect: impl AsyncFnOnce(&mut Self) -> Result<Vec<Collected>, ActionError>,
    ) -> Result<String, ActionError> {
        let open = match self.paged_read.take().filter(|open| page > 1 && open.reading == reading) {
            Some(open) if self.still_holds(&open).await => open,
            _ => match self.capture_anew(reading.request()).await? {
                CaptureResult::Read(snapshot) => {
                    let reference = reading.reference().filter(|reference| !self.is_placeholder(reference));
                    let control = reference.map(|reference| self.control(&snapshot, reference, None)).transpose()?;
                    let collected = collect(self).await?;
                    let view = self.view(&snapshot);
                    let (pages, binding) = (reading.pages(&view, control, &collected, advice), view.into_binding());
                    PagedRead { reading, budget_tokens: self.budget_tokens, snapshot, binding, pages }
                }
                CaptureResult::Withheld(origin) => return Ok(self.placeholder(origin)),
            },
        };
        self.sources.get_mut().extend(open.snapshot.documents.iter().map(|document| document.origin.clone()));
        let mut view = View::resume(&open.snapshot, &mut self.numbers, open.binding, self.budget_tokens);
        let (text, binding) = (view.render_page(&open.pages, page), view.into_binding());
        self.showed_whole_view |= matches!(
            open.reading,
            Reading::View(_) | Reading::Article | Reading::Controls(_) | Reading::Frames | Reading::ShadowRoots
        );
        let has_more = open.pages.count() > page.max(1) as usize;
        self.paged_read = has_more.then_some(PagedRead { binding, ..open });
        Ok(text?.to_string())
    }

    /// Whether the capture may still be used. An error counts as no: the new capture that follows will report it.
    async fn still_holds(&self, open: &PagedRead) -> bool {
        let documents = &open.snapshot.documents;
        open.budget_tokens == self.budget_tokens
            && documents.iter().all(|document| self.is_readable(&document.origin))
            && self.browser.ask(self.tab, FrameId::TOP, GetDocumentId).await.ok().as_ref()
                == documents.first().map(|top| &top.id)
    }
}
