//! Captures every frame of the tab that may be read, and joins them into one snapshot.

use super::Page;
use futures::future::{join, join_all};
use host::{FrameInfo, PageError};
use protocol::capture::{Capture, CaptureReply, Malformed, Mark, Selection};
use protocol::ids::{FrameId, NodeId, Origin};
use protocol::page::NodeAddress;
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

/// What is kept of the tab's latest captures, so that the next need not read or work out all of it again.
#[derive(Default)]
pub(super) struct KeptCaptures {
    /// Each frame's last routine capture, with its serial number.
    frames: BTreeMap<FrameId, (u32, Rc<String>)>,
    pub latest: Option<Rc<Snapshot>>,
    /// The capture that `latest` was made from, if the page has no inner frames.
    only_capture: Option<Rc<String>>,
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

    /// For a text that shows what is off screen.
    pub(super) async fn capture_anew(&mut self, request: Capture) -> Result<CaptureResult, PageError> {
        self.forget_captures();
        self.capture(request).await
    }

    /// The next capture reads all of the page. A style can change what is off screen with no change to the DOM.
    pub(super) fn forget_captures(&mut self) {
        self.kept.frames.clear();
    }

    /// A node's id means something in one frame only, so with `marked_frame` the others get no mark.
    pub(super) async fn capture_marking(
        &mut self,
        request: &Capture,
        marked_frame: Option<FrameId>,
    ) -> Result<CaptureResult, PageError> {
        match self.capture_as_it_is(request, marked_frame).await? {
            CaptureResult::Read(snapshot) if self.decline_banner(&snapshot).await => {
                self.capture_as_it_is(request, marked_frame).await
            }
            captured => Ok(captured),
        }
    }

    async fn capture_as_it_is(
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
                    self.kept.latest = Some(snapshot.clone());
                    return Ok(CaptureResult::Read(snapshot));
                }
                Err(PageError::Stale) => {}
                outcome => return outcome,
            }
        }
        Err(PageError::Stale)
    }

    async fn capture_frames(
        &mut self,
        request: &Capture,
        marked_frame: Option<FrameId>,
    ) -> Result<CaptureResult, PageError> {
        let (frames, mut early) = self.frames_and_known_top(request, marked_frame).await?;
        let top = frames.first().and_then(|top| Some((top, top.origin.as_ref()?)));
        let Some((frame, origin)) = top else {
            return Err(PageError::Unreadable { url: self.browser.tab(self.tab).await?.url });
        };
        if !self.is_readable(origin) {
            return Ok(CaptureResult::Withheld(origin.clone()));
        }
        self.kept.frames.retain(|kept, _| frames.iter().any(|frame| frame.id == *kept));
        let is_top_confirmed = early.is_some();

        // Trees borrow their captures, which arrive a level of frames at a time.
        let captures: Vec<OnceCell<Rc<String>>> = vec![OnceCell::new(); MAX_FRAMES];
        let mut sources: Vec<FrameSource> = Vec::new();
        let mut level = vec![Pending { frame, origin, shown_by: None }];
        for _ in 0..=MAX_FRAME_DEPTH {
            level.truncate(MAX_FRAMES - sources.len());
            let ask = |pending: &Pending| {
                self.browser.ask(self.tab, pending.frame.id, self.request_for(pending.frame.id, request, marked_frame))
            };
            let answers = match early.take() {
                Some(reply) => vec![Ok(reply)],
                None => join_all(level.iter().map(ask)).await,
            };
            let first = sources.len();
            for (pending, answer) in level.iter().zip(answers) {
                let answer = if pending.shown_by.is_some() { of_inner_frame(answer)? } else { Some(answer?) };
                let (Some(reply), Some(slot)) = (answer, captures.get(sources.len())) else { continue };
                let capture = self.take_in(pending, reply)?;
                if let Some(same) = self.kept.same_snapshot(&frames, &capture).filter(|_| is_top_confirmed) {
                    return Ok(CaptureResult::Read(same));
                }
                add_source(&mut sources, pending, slot.get_or_init(|| capture))?;
            }
            level = self.inner_frames(&frames, &mut sources, first).await?;
        }
        if sources.len() > 1 || !is_top_confirmed {
            self.confirm_origins(sources.iter().map(|source| (source.frame, &source.origin))).await?;
        }
        self.kept.only_capture = captures.first().and_then(OnceCell::get).filter(|_| frames.len() == 1).cloned();
        let build = if self.reads_for_prices { Snapshot::build_for_prices } else { Snapshot::build };
        Ok(CaptureResult::Read(Rc::new(build(&sources))))
    }

    /// The tab's frames and, if it still holds the document that was last captured, that one's capture.
    ///
    /// A document never changes its origin, so a request that names it need not wait to learn where the tab is.
    async fn frames_and_known_top(
        &self,
        request: &Capture,
        marked_frame: Option<FrameId>,
    ) -> Result<(Vec<FrameInfo>, Option<CaptureReply>), PageError> {
        let known = self.kept.latest.as_ref().and_then(|latest| latest.documents.first());
        let Some(top) = known.filter(|top| self.is_readable(&top.origin)) else {
            return Ok((self.browser.frames(self.tab).await?, None));
        };
        let root = NodeAddress { tab: self.tab, frame: top.frame, document: top.id.clone(), node: top.root };
        let asked = self.browser.ask_at(&root, self.request_for(top.frame, request, marked_frame));
        match join(asked, self.browser.frames(self.tab)).await {
            (Ok(reply), Ok(frames)) if frames.first().is_some_and(|now| now.origin.as_ref() == Some(&top.origin)) => {
                Ok((frames, Some(reply)))
            }
            (Ok(_) | Err(PageError::Stale), _) => Ok((self.browser.frames(self.tab).await?, None)),
            (Err(error), _) => Err(error),
        }
    }

    fn request_for(&self, frame: FrameId, request: &Capture, marked_frame: Option<FrameId>) -> Capture {
        let mark: Option<Mark> = request.mark.clone().filter(|_| marked_frame.is_none_or(|marked| marked == frame));
        Capture { mark, earlier: self.kept.frames.get(&frame).map(|(serial, _)| *serial), ..*request }
    }

    /// The whole capture that a reply stands for. Its messages are noted.
    fn take_in(&mut self, pending: &Pending, reply: CaptureReply) -> Result<Rc<String>, PageError> {
        self.note_messages(&reply.messages);
        let (serial, earlier) = (reply.serial, self.kept.frames.get(&pending.frame.id));
        let whole = Rc::new(reply.into_whole(earlier.map_or("", |(_, earlier)| earlier)).map_err(other_version)?);
        self.kept.frames.extend(serial.map(|serial| (pending.frame.id, (serial, whole.clone()))));
        Ok(whole)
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

impl KeptCaptures {
    /// The latest snapshot, if this capture of a page with no inner frames would give the same again.
    fn same_snapshot(&self, frames: &[FrameInfo], capture: &Rc<String>) -> Option<Rc<Snapshot>> {
        let is_at_same_address =
            |latest: &Rc<Snapshot>| latest.documents.first().map(|top| &top.url) == frames.first().map(|top| &top.url);
        let is_same = frames.len() == 1 && self.only_capture.as_ref() == Some(capture);
        self.latest.clone().filter(|latest| is_same && is_at_same_address(latest))
    }
}

pub(super) fn other_version(_: Malformed) -> PageError {
    PageError::Failed("This page holds another version of the extension. Reload it.".into())
}

/// An inner frame that fails is shown as unreadable, unless what failed is the whole tab.
fn of_inner_frame<T>(answer: Result<T, PageError>) -> Result<Option<T>, PageError> {
    match answer {
        Err(error @ (PageError::TabClosed | PageError::DialogOpen)) => Err(error),
        answer => Ok(answer.ok()),
    }
}

fn add_source<'a>(sources: &mut Vec<FrameSource<'a>>, pending: &Pending, capture: &'a str) -> Result<(), PageError> {
    let tree = Tree::parse(capture).map_err(other_version)?;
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
