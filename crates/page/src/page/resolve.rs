//! Finds what a call is about in the page as it is now, or fails with what the model needs to try again.

use super::capture::CaptureResult;
use super::reference::Ref;
use super::{Page, Target, address};
use crate::error::ActionError;
use host::PageError;
use protocol::capture::{Capture, Mark};
use protocol::ids::{ControlNumber, DocumentId, FrameId, NodeId, Origin};
use protocol::page::NodeAddress;
use protocol::target::TargetRecord;
use protocol::tokens::estimate;
use std::rc::Rc;
use view::{Changes, Found, Frame, Hit, Snapshot, View, Wanted};

/// Whether the page shows something.
pub struct Sighting {
    pub is_shown: bool,
    /// A sentence on the parts of the page that could not be searched, if there are any.
    pub unsearched: Option<String>,
}

/// What a call asked for, for the error if that is not one element.
struct Sought<'a> {
    /// Such as `the text "Save"`.
    what: String,
    /// The name to offer similar ones for.
    name: Option<&'a str>,
    mark: Option<&'a Mark>,
}

impl Target {
    /// It stands for a frame or a tab as a whole. The address of one that may not be read is not to be acted on.
    pub fn is_frame(&self) -> bool {
        self.record.role == "frame"
    }
}

impl Page {
    pub async fn resolve(&mut self, reference: &Ref) -> Result<Target, ActionError> {
        if let Some((number, mark)) = reference.number.and_then(|it| Some((it, self.numbers.mark_for(it)?))) {
            let snapshot = self.snapshot(Some(mark)).await?;
            return match self.view(&snapshot).text_by_number(number) {
                Found::One(hit) => self.target(&snapshot, hit),
                _ => Err(self.error_with_view(&snapshot, &format!("Text {number} is no longer there."))),
            };
        }
        match self.capture(Capture::default()).await? {
            CaptureResult::Withheld(origin) if self.is_placeholder(reference) => Ok(self.whole_tab(origin)),
            CaptureResult::Withheld(origin) => Err(self.moved_away(origin)),
            CaptureResult::Read(snapshot) => {
                match snapshot.documents.first().filter(|_| self.is_placeholder(reference)) {
                    Some(top) => Ok(self.whole_tab(top.origin.clone())),
                    None => {
                        let control = self.control(&snapshot, reference, None)?;
                        self.target(&snapshot, Hit::Control(control))
                    }
                }
            }
        }
    }

    /// Whether the field has this value already. `state` is what the value means for a checkbox.
    pub async fn field_holds(&mut self, field: &Ref, value: &str, state: Option<bool>) -> Result<bool, ActionError> {
        let snapshot = self.snapshot(None).await?;
        let control = snapshot.controls.get(self.control(&snapshot, field, None)?);
        Ok(control.is_some_and(|control| control.holds(value, state)))
    }

    /// As [`Self::resolve`], within one frame. While that may not be read, the target is the frame itself.
    pub async fn resolve_in(&mut self, frame: &Ref, reference: &Ref) -> Result<Target, ActionError> {
        let snapshot = self.snapshot(None).await?;
        let holder = self.control(&snapshot, frame, None)?;
        let control = match snapshot.controls.get(holder).and_then(|control| control.frame.as_ref()) {
            Some(Frame::Read(_)) => self.control(&snapshot, reference, Some(holder))?,
            Some(Frame::Withheld(_)) => holder,
            Some(Frame::Unreadable) => return Err(ActionError::Failed(format!("Frame {frame} cannot be read."))),
            None => return Err(ActionError::Failed(format!("Control {frame} is not a frame. get_frames lists them."))),
        };
        self.target(&snapshot, Hit::Control(control))
    }

    /// A control with this name, or else any element with this text. `near` is words of its row or section.
    pub async fn resolve_text(&mut self, text: &str, near: Option<&str>) -> Result<Target, ActionError> {
        let sought =
            Sought { what: format!("the text {}", quoted(text)), name: Some(text), mark: Some(&Mark::TextHolders) };
        self.resolve_marked(&sought, near, |view, near| view.by_text(text, near)).await
    }

    /// The one rendered element, in any frame or shadow root, that matches a CSS selector.
    pub async fn resolve_selector(&mut self, selector: &str, near: Option<&str>) -> Result<Target, ActionError> {
        let mark = Mark::Selector(selector.to_owned());
        let sought = Sought { what: format!("the selector {}", quoted(selector)), name: None, mark: Some(&mark) };
        self.resolve_marked(&sought, near, |view, near| view.filter_near(view.marked().into(), near)).await
    }

    async fn resolve_marked(
        &mut self,
        sought: &Sought<'_>,
        near: Option<&str>,
        find: impl Fn(&View, Option<&str>) -> Found,
    ) -> Result<Target, ActionError> {
        let snapshot = self.snapshot(sought.mark.cloned()).await?;
        let mut view = self.view(&snapshot);
        let found = find(&view, near);
        if let (Found::Nothing, Some(near)) = (&found, near)
            && let elsewhere @ [_, ..] = find(&view, None).hits()
        {
            let heading = format!(
                "No match for {} is near {}. If one of these is meant, give its number:",
                sought.what,
                quoted(near)
            );
            return Err(ActionError::Failed(view.list_candidates(&heading, elsewhere, sought.mark)));
        }
        let hit = self.single(&snapshot, found, sought)?;
        self.target(&snapshot, hit)
    }

    /// Whether the page shows this text, in any frame that may be read.
    pub async fn shows_text(&mut self, text: &str) -> Result<Sighting, ActionError> {
        self.forget_captures();
        let snapshot = self.snapshot(None).await?;
        Ok(Sighting { is_shown: snapshot.contains_text(text), unsearched: snapshot.unsearched() })
    }

    /// Whether any rendered element matches this CSS selector.
    pub async fn shows_selector(&mut self, selector: &str) -> Result<Sighting, ActionError> {
        let snapshot = self.snapshot(Some(Mark::Selector(selector.to_owned()))).await?;
        Ok(Sighting { is_shown: !self.view(&snapshot).marked().is_empty(), unsearched: snapshot.unsearched() })
    }

    /// Describes an element that was found some other way. A part of a control is described as that control.
    pub async fn target_of(&mut self, address: NodeAddress) -> Result<Target, ActionError> {
        let request = Capture { mark: Some(Mark::Node(address.node)), ..Capture::default() };
        if let CaptureResult::Read(snapshot) = self.capture_marking(&request, Some(address.frame)).await?
            && let Some(&hit) = self.view(&snapshot).marked().first()
        {
            let target = self.target(&snapshot, hit)?;
            let is_same_document = target.address.document == address.document || target.is_frame();
            return if is_same_document { Ok(Target { address, ..target }) } else { Err(PageError::Stale.into()) };
        }
        let frames = self.browser.frames(address.tab).await?;
        let frame = frames.into_iter().find(|frame| frame.id == address.frame).ok_or(PageError::Stale)?;
        let origin = frame.origin.ok_or(PageError::Unreadable { url: frame.url })?;
        Ok(Target { address, origin, record: TargetRecord { role: "element".into(), ..TargetRecord::default() } })
    }

    pub(crate) async fn snapshot(&mut self, mark: Option<Mark>) -> Result<Rc<Snapshot>, ActionError> {
        match self.capture(Capture { mark, ..Capture::default() }).await? {
            CaptureResult::Read(snapshot) => Ok(snapshot),
            CaptureResult::Withheld(origin) => Err(self.moved_away(origin)),
        }
    }

    fn moved_away(&mut self, origin: Origin) -> ActionError {
        ActionError::Failed(format!("The tab has moved to another site.\n{}", self.placeholder(origin)))
    }

    fn whole_tab(&self, origin: Origin) -> Target {
        let address =
            NodeAddress { tab: self.tab, frame: FrameId::TOP, document: DocumentId::default(), node: NodeId(0) };
        let number = self.withheld.as_ref().map(|(number, _)| *number);
        let record = TargetRecord { number, role: "frame".into(), name: origin.0.clone(), ..TargetRecord::default() };
        Target { address, origin, record }
    }

    /// The index of the control that `reference` means, among those that `holder` holds or among all.
    pub(super) fn control(
        &mut self,
        snapshot: &Rc<Snapshot>,
        reference: &Ref,
        holder: Option<usize>,
    ) -> Result<usize, ActionError> {
        if let Some(number) = reference.number.filter(|number| self.numbers.is_carried(*number)) {
            return Err(ActionError::Failed(loaded_anew(number)));
        }
        let (numbered_to, names_first) = (self.numbered_to(), self.names_first);
        let is_text = reference.number.is_some_and(|number| self.numbers.mark_for(number).is_some());
        let mut view = self.view(snapshot);
        let among = view.controls_in(holder);
        let was_given = |number: &ControlNumber| (1..=numbered_to.0).contains(&number.0);
        // Digits may be a name rather than a number, as for a calendar's days or a list's pages.
        let is_name = (names_first || !reference.number.as_ref().is_some_and(was_given))
            && snapshot.controls.get(among.clone()).unwrap_or_default().iter().any(|it| it.name == reference.written)
            && reference.written.bytes().all(|byte| byte.is_ascii_digit());
        let meant = if is_name {
            (None, Some(&reference.written))
        } else {
            (reference.number.filter(was_given), reference.name.as_ref())
        };
        let (found, what) = match meant {
            (Some(number), name) => match view.by_number(number) {
                Found::One(Hit::Control(index)) if !among.contains(&index) => {
                    return Err(ActionError::Failed(format!("Control {number} is not in that frame.")));
                }
                Found::One(hit @ Hit::Control(index))
                    if name.as_ref().is_some_and(|name| !view.matches_name(index, name)) =>
                {
                    let heading = format!("Control {number} has another name. Give the number or the name alone.");
                    return Err(ActionError::Failed(view.list_candidates(&heading, &[hit], None)));
                }
                Found::Nothing if is_text => {
                    return Err(ActionError::Failed(format!("{number} is a plain text, not a control.")));
                }
                Found::Nothing => {
                    let gone = format!("Control {number} is no longer on the page.");
                    let error = self.error_with_view(snapshot, &gone).to_string();
                    // The report in it may have passed the number on to the new document.
                    let problem = if self.numbers.is_carried(number) { loaded_anew(number) } else { gone.clone() };
                    return Err(ActionError::Failed(error.replacen(&gone, &problem, 1)));
                }
                found => (found, format!("Control {number}")),
            },
            (None, Some(name)) => (by_name(&view, reference, name, among), format!("the name {}", quoted(name))),
            (None, None) => return Err(self.error_with_view(snapshot, &format!("There is no control {reference}."))),
        };
        match self.single(snapshot, found, &Sought { what, name: reference.name.as_deref(), mark: None })? {
            Hit::Control(index) => Ok(index),
            Hit::Marked(_) => Err(PageError::Stale.into()),
        }
    }

    fn single(&mut self, snapshot: &Rc<Snapshot>, found: Found, sought: &Sought) -> Result<Hit, ActionError> {
        let what = &sought.what;
        match found {
            Found::One(hit) => Ok(hit),
            Found::Several(hits) => {
                let heading = format!("{} elements match {what}. Choose one by its number:", hits.len());
                Err(ActionError::Failed(self.view(snapshot).list_candidates(&heading, &hits, sought.mark)))
            }
            Found::Changed => {
                Err(self
                    .error_with_view(snapshot, &format!("{what} has changed since you saw it, so it was not used.")))
            }
            Found::Nothing => {
                let problem = match snapshot.unsearched() {
                    Some(rest) => format!("Nothing that could be searched matches {what}. {rest}"),
                    None => format!("Nothing on the page matches {what}."),
                };
                let name = sought.name.filter(|_| !self.omits_view_in_errors);
                let closest = name.map(|name| self.view(snapshot).closest(name)).unwrap_or_default();
                Err(self.error_with_view(snapshot, &(problem + &closest)))
            }
        }
    }

    fn error_with_view(&mut self, snapshot: &Rc<Snapshot>, problem: &str) -> ActionError {
        if self.omits_view_in_errors {
            return ActionError::Failed(problem.to_owned());
        }
        let budget_tokens = self.budget_tokens;
        self.budget_tokens = budget_tokens.saturating_sub(estimate(problem));
        let Changes { page: mut view, changed, .. } = self.show_changes(snapshot);
        self.budget_tokens = budget_tokens;
        // This view was cut to a smaller budget, so page 2 under the full one would not follow on from it. The model is
        // sent to page 1 instead.
        view.next_page = view.next_page.and(Some(1));
        ActionError::Failed(if changed { format!("{problem}\n{view}") } else { problem.to_owned() })
    }

    fn target(&mut self, snapshot: &Snapshot, hit: Hit) -> Result<Target, ActionError> {
        let view = self.view(snapshot);
        let (mut document, mut node, mut record) = view.identify(hit).ok_or(PageError::Stale)?;
        record.needs_context = view.needs_context(hit, &record.context);
        record.details = view.details(hit, &record.context);
        let frame = match hit {
            Hit::Control(index) => snapshot.controls.get(index).and_then(|control| control.frame.as_ref()),
            Hit::Marked(_) => None,
        };
        if let Some(&Frame::Read(inner)) = frame {
            (document, node) = (inner, snapshot.documents.get(inner).ok_or(PageError::Stale)?.root);
        }
        let origin = match frame {
            Some(Frame::Withheld(origin)) => origin,
            _ => &snapshot.documents.get(document).ok_or(PageError::Stale)?.origin,
        };
        let address = address(self.tab, snapshot, document, node).ok_or(PageError::Stale)?;
        Ok(Target { address, origin: origin.clone(), record })
    }
}

/// Tries the reference whole, then as a role and a name, then as a name and a role: `Save button`.
fn by_name(view: &View, reference: &Ref, name: &str, among: std::ops::Range<usize>) -> Found {
    let trailing_role =
        name.rsplit_once(' ').filter(|(_, role)| view::is_role(role) || matches!(*role, "field" | "box" | "input"));
    let readings = [
        Some((None, reference.written.as_str())),
        Some((reference.role.as_deref(), name)),
        trailing_role.map(|(name, role)| (Some(role), name)),
    ];
    let wanted = |role| Wanted { role, is_field: reference.wants_field };
    let mut found = readings.into_iter().flatten().map(|(role, name)| view.by_name(wanted(role), name, among.clone()));
    found.find(|found| *found != Found::Nothing).unwrap_or(Found::Nothing)
}

fn loaded_anew(number: ControlNumber) -> String {
    format!("Not done: a page was loaded after you chose {number}. Call again if you mean it on this page.")
}

fn quoted(text: &str) -> String {
    view::quote(protocol::tokens::truncate(text, 40))
}
