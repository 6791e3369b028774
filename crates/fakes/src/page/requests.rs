//! Answers what the agent asks of a content script.

use super::{Effect, Page};
use crate::dom::{SelectedFile, capture, fields, preview, tree};
use base64::prelude::*;
use dom_query::NodeRef;
use protocol::act::{
    AssignField, ElementBounds, Focus, GetBounds, LocateElement, MapFramePoint, Obstacle, PageActivity, PointerOutcome,
    PointerPurpose, PointerTarget, ProbeElement, ProbedElement, Scroll, ScrollMotion, ScrollOutcome, ViewportMetrics,
};
use protocol::capture::Rect;
use protocol::input::{Area, Point};
use protocol::page::{ContentError, ContentRequest, Request, WireFormat};
use protocol::resources::{Challenge, FindFileInput, ListMedia, Media, MediaItem, SetInputFile, UploadOutcome};
use protocol::text::{EditText, FieldText};
use serde_json::json;

/// A page counts as busy while a timeout of at most this long is pending.
const SHORT_TIMEOUT_MS: u32 = 1_000;
const RESOURCES: &str = "a[href], img, video, audio, embed, iframe";

/// Holds each handler to the reply that its request names.
fn reply<R: ContentRequest>(
    request: R,
    handler: impl FnOnce(R) -> Result<R::Reply, ContentError>,
) -> Result<String, ContentError> {
    handler(request)?.encode()
}

impl Page {
    /// `frames_loading` tells whether any frame of the tab still waits for its document.
    pub fn answer(&self, request: Request, frames_loading: bool) -> Result<String, ContentError> {
        let document = &*self.document;
        match request {
            Request::GetDocumentId(it) => reply(it, |_| Ok(document.id.clone())),
            Request::GetDocumentType(it) => reply(it, |_| Ok(document.media_type.clone())),
            Request::Capture(it) => reply(it, |it| capture::capture(document, &it)),
            Request::Selection(it) => reply(it, |_| Ok(self.selected_text())),
            Request::PollActivity(it) => reply(it, |_| Ok(self.signs(frames_loading))),
            Request::LocateElement(it) => reply(it, |it| self.locate(it)),
            Request::MapFramePoint(it) => reply(it, |it| self.lift(it)),
            Request::CheckPointer(it) => {
                reply(it, |_| Ok(self.pointer.landing.get().unwrap_or(PointerOutcome::NotSeen)))
            }
            Request::DispatchInput(it) => reply(it, |it| {
                self.perform(&it.0);
                Ok(())
            }),
            Request::ProbeElement(it) => reply(it, |it| Ok(self.probe(it))),
            Request::Focus(it) => reply(it, |it| self.give_focus(it)),
            Request::InspectField(it) => reply(it, |it| Ok(fields::inspect(document, document.connected(it.0)?))),
            Request::AssignField(it) => reply(it, |it| self.assign(it)),
            Request::ReadText(it) => reply(it, |it| {
                let field = fields::inspect(document, document.connected(it.0)?);
                Ok(FieldText { text: field.value, is_secret: field.is_secret, ..FieldText::default() })
            }),
            // There is no caret, so only all of a text can be selected.
            Request::EditText(it) => reply(it, |it| {
                let EditText::SelectAll(node) = it else { return Ok(false) };
                document.edit_field(document.connected(node)?, |state| state.all_selected = true);
                Ok(true)
            }),
            Request::Scroll(it) => reply(it, |it| self.scroll(it)),
            Request::GetBounds(it) => reply(it, |it| Ok(self.outline(it))),
            Request::GetViewport(it) => reply(it, |_| Ok(self.measure())),
            Request::PreviewSubmission(it) => {
                reply(it, |it| Ok(preview::preview_submission(document, document.connected(it.0)?)))
            }
            Request::MarkSecret(it) => reply(it, |it| {
                document.edit_field(fields::field_of(document.connected(it.0)?), |state| state.concealed = true);
                Ok(())
            }),
            Request::ListMedia(it) => reply(it, |it| self.list_media(it)),
            Request::FindFileInput(it) => reply(it, |it| self.seek_file_input(it)),
            Request::SetInputFile(it) => reply(it, |it| self.set_input_file(it)),
            Request::DetectChallenge(it) => reply(it, |_| self.declared_challenge()),
            other => {
                let text = format!("the in-memory page does not answer {other:?}");
                self.outbox.push(Effect::Fault(text.clone()));
                Err(ContentError::Failed(text))
            }
        }
    }

    /// An action begins.
    pub fn watch(&self) {
        self.picker.set(None);
    }

    /// Recognising a challenge is the content script's work, so here the page names it: `data-challenge=SignIn`.
    fn declared_challenge(&self) -> Result<Option<Challenge>, ContentError> {
        let element = tree::select(self.document.root(), "[data-challenge]").into_iter().next();
        let parse = |element| serde_json::from_value(tree::attribute(element, "data-challenge").into());
        element.map(parse).transpose().map_err(|error| ContentError::Failed(error.to_string()))
    }

    fn selected_text(&self) -> String {
        let (document, field) = (&*self.document, self.document.focused());
        let is_shown = document.field(field).all_selected && !fields::is_secret(document, field);
        if is_shown { fields::value(document, field) } else { String::new() }
    }

    fn signs(&self, loading: bool) -> PageActivity {
        PageActivity {
            busy: self.call_driver("hasTimeout", json!([SHORT_TIMEOUT_MS])) == true,
            loading,
            quiet_ms: self.document.quiet_ms(),
            wanted_file: self.picker.get().is_some(),
            ..PageActivity::default()
        }
    }

    /// Scrolls only if the element's middle is out of view.
    fn reveal(&self, element: NodeRef) -> Option<Rect> {
        let rect = self.document.rect(element).filter(|rect| !rect.is_empty())?;
        if !(0..self.document.viewport().1).contains(&middle(rect).1) {
            self.document.scroll_to_centre(element);
        }
        self.document.rect(element)
    }

    fn locate(
        &self,
        LocateElement { node, purpose, .. }: LocateElement,
    ) -> Result<Result<PointerTarget, Obstacle>, ContentError> {
        let element = self.document.connected(node)?;
        self.pointer.landing.set(None);
        Ok(match self.reveal(element) {
            _ if purpose == PointerPurpose::Press && tree::is_disabled(element) => Err(Obstacle::Disabled),
            _ if purpose == PointerPurpose::Press && element.has_name("select") => Err(Obstacle::NativeSelect),
            Some(rect) => Ok(PointerTarget { at: middle(rect), moving: false, draggable: is_draggable(element) }),
            None => Err(Obstacle::Hidden),
        })
    }

    fn lift(
        &self,
        MapFramePoint { node, at: Point(x, y) }: MapFramePoint,
    ) -> Result<Result<Point, Obstacle>, ContentError> {
        let frame = self.reveal(self.document.connected(node)?);
        Ok(frame.map(|frame| Point(frame.left + x, frame.top + y)).ok_or(Obstacle::OutOfReach))
    }

    fn probe(&self, ProbeElement(at): ProbeElement) -> ProbedElement {
        let element = at.map_or_else(|| self.document.focused(), |at| self.document.element_at(at));
        let frame = self.document.rect(element).filter(|_| element.has_name("iframe"));
        let Point(x, y) = at.unwrap_or_default();
        ProbedElement {
            document: self.document.id.clone(),
            node: self.document.id_of(element),
            within: frame.map(|frame| Point(x - frame.left, y - frame.top)),
            editable: tree::takes_text(element),
            draggable: is_draggable(element),
        }
    }

    fn give_focus(&self, Focus { node, select }: Focus) -> Result<Result<(), Obstacle>, ContentError> {
        let element = self.document.connected(node)?;
        Ok(match self.reveal(element) {
            _ if tree::is_disabled(element) => Err(Obstacle::Disabled),
            None => Err(Obstacle::Hidden),
            Some(_) if !element.is(tree::FOCUSABLE) => Err(Obstacle::RefusesFocus),
            Some(_) => {
                self.focus(Some(element));
                self.document.edit_field(element, |state| state.all_selected = select);
                Ok(())
            }
        })
    }

    fn assign(&self, request: AssignField) -> Result<bool, ContentError> {
        let document = &*self.document;
        match request {
            AssignField::Value(node, value) => {
                fields::set_value(document, document.connected(node)?, &value);
                self.announce_change(document.connected(node)?);
            }
            AssignField::Options(node, chosen) => {
                for option in tree::select(document.connected(node)?, "option") {
                    fields::set_checked(document, option, chosen.contains(&document.id_of(option)));
                }
                self.announce_change(document.connected(node)?);
            }
            AssignField::Commit(node) => _ = self.fire(document.connected(node)?, "change", json!({})),
        }
        Ok(true)
    }

    /// Only the page scrolls, and only up and down.
    fn scroll(&self, Scroll { node, motion }: Scroll) -> Result<ScrollOutcome, ContentError> {
        let document = &*self.document;
        let element = node.map(|node| document.connected(node)).transpose()?;
        let (before, mut found) = (document.scroll_y(), false);
        match motion {
            ScrollMotion::Step(_, steps) => {
                document.scroll_to(before + i32::from(steps) * document.viewport().1 * 85 / 100)
            }
            ScrollMotion::PastRendered => document.scroll_to(document.max_scroll_y()),
            ScrollMotion::PercentDown(percent) => {
                document.scroll_to(document.max_scroll_y() * i32::from(percent) / 100)
            }
            ScrollMotion::Text(text) => {
                let shows = |node: &NodeRef| tree::inner_text(*node).to_lowercase().contains(&text.to_lowercase());
                let outermost = Some(document.html_element()).filter(shows);
                let holders =
                    std::iter::successors(outermost, |outer| outer.element_children().into_iter().find(shows));
                if let Some(holder) = holders.last() {
                    found = true;
                    document.scroll_to_centre(holder);
                }
            }
            ScrollMotion::Reveal => element.into_iter().for_each(|element| document.scroll_to_centre(element)),
            ScrollMotion::DownTo(y) => document.scroll_to(y),
            ScrollMotion::PercentAcross(_) | ScrollMotion::AcrossTo(_) | ScrollMotion::Stay => {}
        }
        let (at, furthest) = (Point(0, document.scroll_y()), Point(0, document.max_scroll_y()));
        Ok(ScrollOutcome { pane: None, moved: at.1 != before, is_filled: true, found, at, furthest })
    }

    fn area(&self, element: NodeRef) -> Option<Area> {
        let rect = self.document.rect(element)?;
        Some(Area { x: rect.left, y: rect.top, width: rect.width(), height: rect.height() })
    }

    fn outline(&self, GetBounds(nodes): GetBounds) -> ElementBounds {
        let document = &*self.document;
        let frame = |element| self.area(element).map(|area| (document.id_of(element), area, area.width));
        ElementBounds {
            document: document.id.clone(),
            areas: nodes
                .into_iter()
                .map(|id| document.node(id).and_then(|it| self.area(it)).unwrap_or_default())
                .collect(),
            frames: tree::select(document.root(), "iframe").into_iter().filter_map(frame).collect(),
        }
    }

    fn measure(&self) -> ViewportMetrics {
        let Point(width, height) = self.document.viewport();
        let viewport = Area { x: 0, y: self.document.scroll_y(), width, height };
        ViewportMetrics { viewport, furthest: Point(0, self.document.max_scroll_y()) }
    }

    fn list_media(&self, ListMedia(node): ListMedia) -> Result<Media, ContentError> {
        let document = &*self.document;
        let elements = match node.map(|node| document.connected(node)).transpose()? {
            Some(element) => {
                tree::closest(element, RESOURCES).into_iter().chain(tree::select(element, RESOURCES)).take(1).collect()
            }
            None => tree::select(document.root(), "img, video"),
        };
        let describe = |element: NodeRef| MediaItem {
            is_video: element.has_name("video"),
            address: (element.attr("href").or_else(|| element.attr("src")))
                .and_then(|address| document.resolve(&address))
                .map(String::from)
                .unwrap_or_default(),
            sets: element.attr("srcset").map(|set| set.to_string()).into_iter().collect(),
            name: tree::attribute(element, "download"),
            ..MediaItem::default()
        };
        let base = document.url.borrow().to_string();
        Ok(Media { base, items: elements.into_iter().map(describe).collect(), playlists: Vec::new() })
    }

    fn seek_file_input(&self, FindFileInput(node): FindFileInput) -> Result<bool, ContentError> {
        let field = fields::field_of(self.document.connected(node)?);
        if tree::input_type(field) == "file" {
            self.picker.set(Some(self.document.id_of(field)));
        }
        Ok(self.picker.get().is_some())
    }

    /// Nothing can be dropped on a page.
    fn set_input_file(
        &self,
        SetInputFile { name, media_type, base64, .. }: SetInputFile,
    ) -> Result<UploadOutcome, ContentError> {
        let bytes =
            BASE64_STANDARD.decode(base64).map_err(|_| ContentError::Failed("The file arrived garbled.".into()))?;
        Ok(match self.picker.take().and_then(|input| self.document.node(input)) {
            None => UploadOutcome::Unwanted,
            Some(input) if tree::is_disabled(input) => UploadOutcome::Disabled,
            Some(input) => {
                self.document.edit_field(input, |state| state.file = Some(SelectedFile { name, media_type, bytes }));
                self.announce_change(input);
                UploadOutcome::Chosen
            }
        })
    }
}

fn middle(rect: Rect) -> Point {
    Point((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2)
}

fn is_draggable(element: NodeRef) -> bool {
    tree::closest(element, "[draggable=true]").is_some()
}
