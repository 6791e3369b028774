//! Captures every frame of the tab that may be read, and joins them into one snapshot.

use super::Page;
use futures::future::join_all;
use host::{FrameInfo, PageError};
use protocol::capture::{Capture, Mark, Selection};
use protocol::ids::{FrameId, NodeId, Origin};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use view::{FrameContent, FrameSource, Snapshot, Tree};

/// Frames past these show as unreadable.
const MAX_FRAMES: usize = 64;
const MAX_FRAME_DEPTH: usize = 8;
/// How often a capture is tried while the tab is changing documents.
const MAX_ATTEMPTS: usize = 3;

pub(super) enum CaptureResult {
    Read(Rc<Snapshot>),
    /// The tab shows a site that may not be read.
    Withheld(Origin),
}

/// A frame that is to be captured, and the element of which source shows it.
struct Pending<'f> {
    frame: &'f FrameInfo,
    origin: &'f Origin,
    shown_by: Option<(usize, NodeId)>,
}

impl Page {
    pub(super) async fn capture(&mut self, request: Capture) -> Result<CaptureResult, PageError> {
        self.capture_marking(&request, None).await
    }

    /// A node's id means something in one frame only, so with `marked_frame` the others get no mark.
    pub(super) async fn capture_marking(
        &mut self,
        request: &Capture,
        marked_frame: Option<FrameId>,
    ) -> Result<CaptureResult, PageError> {
        self.paged_read = None;
        for _ in 0..MAX_ATTEMPTS {
            match self.capture_frames(request, marked_frame).await {
                Ok(CaptureResult::Read(snapshot)) => {
                    self.sources.get_mut().extend(snapshot.documents.iter().map(|document| document.origin.clone()));
                    self.secrets.extend(snapshot.secrets.iter().cloned());
                    if request.addresses {
                        let pages = snapshot.documents.iter().map(|document| document.url.as_str());
                        self.links().add(snapshot.addresses().chain(pages));
                    }
                    return Ok(CaptureResult::Read(snapshot));
                }
                Err(PageError::Stale) => {}
                outcome => return outcome,
            }
        }
        Err(PageError::Stale)
    }

    async fn capture_frames(
        &self,
        request: &Capture,
        marked_frame: Option<FrameId>,
    ) -> Result<CaptureResult, PageError> {
        let frames = self.browser.frames(self.tab).await?;
        let top = frames.first().and_then(|top| Some((top, top.origin.as_ref()?)));
        let Some((frame, origin)) = top else {
            return Err(PageError::Unreadable { url: self.browser.tab(self.tab).await?.url });
        };
        if !self.is_readable(origin) {
            return Ok(CaptureResult::Withheld(origin.clone()));
        }

        // Trees borrow their captures, which arrive a level of frames at a time.
        let captures: Vec<OnceCell<String>> = vec![OnceCell::new(); MAX_FRAMES];
        let mut sources: Vec<FrameSource> = Vec::new();
        let mut level = vec![Pending { frame, origin, shown_by: None }];
        for _ in 0..=MAX_FRAME_DEPTH {
            level.truncate(MAX_FRAMES - sources.len());
            let asked = level.iter().map(|pending| {
                let is_marked = marked_frame.is_none_or(|marked| marked == pending.frame.id);
                let mark: Option<Mark> = request.mark.clone().filter(|_| is_marked);
                self.browser.ask(self.tab, pending.frame.id, Capture { mark, ..*request })
            });
            let (answers, first) = (join_all(asked).await, sources.len());
            for (pending, answer) in level.iter().zip(answers) {
                let answer = if pending.shown_by.is_some() { of_inner_frame(answer)? } else { Some(answer?) };
                if let (Some(raw), Some(slot)) = (answer, captures.get(sources.len())) {
                    add_source(&mut sources, pending, slot.get_or_init(|| raw.0))?;
                }
            }
            level = self.inner_frames(&frames, &mut sources, first).await?;
        }
        self.confirm_origins(sources.iter().map(|source| (source.frame, &source.origin))).await?;
        Ok(CaptureResult::Read(Rc::new(Snapshot::build(&sources))))
    }

    /// The readable frames that the sources from `first` on show. The others are noted as withheld.
    async fn inner_frames<'f>(
        &self,
        frames: &'f [FrameInfo],
        sources: &mut [FrameSource<'_>],
        first: usize,
    ) -> Result<Vec<Pending<'f>>, PageError> {
        let mut inner = Vec::new();
        for (index, source) in sources.iter_mut().enumerate().skip(first) {
            let has_children = frames.iter().any(|frame| frame.parent == Some(source.frame));
            let elements = if has_children { source.tree.frame_elements() } else { Vec::new() };
            if elements.is_empty() {
                continue;
            }
            let ids = self.browser.frames_of(self.tab, source.frame, &source.tree.document(), &elements).await;
            for (element, id) in elements.into_iter().zip(of_inner_frame(ids)?.unwrap_or_default()) {
                let frame = frames.iter().find(|frame| Some(frame.id) == id && frame.parent == Some(source.frame));
                match frame.and_then(|frame| Some((frame, frame.origin.as_ref()?))) {
                    Some((frame, origin)) if self.is_readable(origin) => {
                        inner.push(Pending { frame, origin, shown_by: Some((index, element)) });
                    }
                    Some((_, origin)) => drop(source.embedded.insert(element, FrameContent::Withheld(origin.clone()))),
                    None => {}
                }
            }
        }
        Ok(inner)
    }

    /// A frame may have moved to another site between the browser naming its origin and its script answering.
    async fn confirm_origins(&self, mut read: impl Iterator<Item = (FrameId, &Origin)>) -> Result<(), PageError> {
        let frames = self.browser.frames(self.tab).await?;
        let has_moved =
            |(id, origin)| frames.iter().any(|frame| frame.id == id && frame.origin.as_ref() != Some(origin));
        if read.any(has_moved) { Err(PageError::Stale) } else { Ok(()) }
    }

    /// The text that is selected in the frames that may be read.
    pub async fn selection(&mut self) -> Result<String, PageError> {
        let frames = self.browser.frames(self.tab).await?;
        let readable = frames.iter().filter_map(|frame| Some((frame.id, frame.origin.as_ref()?)));
        let readable: Vec<_> = readable.filter(|(_, origin)| self.is_readable(origin)).take(MAX_FRAMES).collect();
        let answers = join_all(readable.iter().map(|&(frame, _)| self.browser.ask(self.tab, frame, Selection))).await;
        self.confirm_origins(readable.iter().copied()).await?;
        let mut texts = Vec::new();
        for ((frame, origin), answer) in readable.into_iter().zip(answers) {
            let text = if frame == FrameId::TOP { Some(answer?) } else { of_inner_frame(answer)? };
            if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
                self.add_source(origin.clone());
                texts.push(text);
            }
        }
        Ok(texts.join("\n"))
    }
}

/// An inner frame that fails is shown as unreadable, unless what failed is the whole tab.
fn of_inner_frame<T>(answer: Result<T, PageError>) -> Result<Option<T>, PageError> {
    match answer {
        Err(error @ (PageError::TabClosed | PageError::DialogOpen)) => Err(error),
        answer => Ok(answer.ok()),
    }
}

fn add_source<'a>(sources: &mut Vec<FrameSource<'a>>, pending: &Pending, capture: &'a str) -> Result<(), PageError> {
    let tree = Tree::parse(capture)
        .map_err(|_| PageError::Failed("This page holds another version of the extension. Reload it.".into()))?;
    let index = sources.len();
    if let Some((parent, element)) =
        pending.shown_by.and_then(|(parent, element)| Some((sources.get_mut(parent)?, element)))
    {
        parent.embedded.insert(element, FrameContent::Captured(index));
    }
    let (frame, origin, url) = (pending.frame.id, pending.origin.clone(), pending.frame.url.clone());
    sources.push(FrameSource { tree, frame, origin, url, embedded: BTreeMap::new() });
    Ok(())
}
