//! Shows the model the page, or what has changed on it, and works out what one action did to it.

use super::capture::CaptureResult;
use super::{Extent, Page, Target};
use host::PageError;
use protocol::capture::Capture;
use std::rc::Rc;
use view::{Changes, MatchState, Snapshot};

/// What is known of an action when the page is looked at after it.
pub(crate) struct Step<'a> {
    /// The page just before it.
    pub before: Option<Rc<Snapshot>>,
    pub target: Option<&'a Target>,
    /// What has changed is left for a later action to report.
    pub defers_report: bool,
}

pub(crate) struct Observed {
    /// Since the model was last shown the page, which may be several actions ago. `None` if that is deferred.
    pub changes: Option<Changes>,
    pub reaction: Reaction,
}

/// What one action did.
#[derive(Default)]
pub(crate) struct Reaction {
    pub reads_the_same: bool,
    /// Its control is drawn otherwise, though it reads the same.
    pub changed_look: bool,
    /// A sentence on where the focus went, unless that is the action's own control.
    pub focus: Option<String>,
}

impl Page {
    /// The title, the URL and what is on screen.
    pub async fn viewport(&mut self) -> Result<String, PageError> {
        self.forget_shown();
        Ok(self.changes().await?.page.to_string())
    }

    /// What changed since the model was last shown the page.
    pub async fn changes(&mut self) -> Result<Changes, PageError> {
        match self.capture(Capture::default()).await? {
            CaptureResult::Read(snapshot) => Ok(self.show_changes(&snapshot)),
            CaptureResult::Withheld(origin) => Ok(self.show_withheld(origin)),
        }
    }

    /// Whether an action has changed the page, and left it to a later one to say how.
    pub fn owes_report(&self) -> bool {
        self.owes_report
    }

    /// Differs between two moments if what is on screen did.
    pub fn screen_hash(&self) -> u64 {
        self.reported.as_ref().map_or(0, |snapshot| snapshot.screen_hash())
    }

    pub(crate) fn latest_snapshot(&self) -> Option<Rc<Snapshot>> {
        self.kept.latest.clone()
    }

    pub(crate) async fn observe(&mut self, step: Step<'_>) -> Result<Observed, PageError> {
        let snapshot = match self.capture(Capture::default()).await? {
            CaptureResult::Read(snapshot) => snapshot,
            CaptureResult::Withheld(origin) => {
                return Ok(Observed { changes: Some(self.show_withheld(origin)), reaction: Reaction::default() });
            }
        };
        let changes = (!step.defers_report).then(|| self.show_changes(&snapshot));
        if step.defers_report {
            self.reported = Some(snapshot.clone());
            self.messages.add_shown(&snapshot);
            // A later call may be on a row that this one has changed, but not on a control that now means something else.
            self.view(&snapshot).refresh_numbers(|state| state != MatchState::MajorChange);
            self.owes_report = true;
        }
        let reaction = step.before.map(|before| self.reaction(&before, &snapshot, step.target)).unwrap_or_default();
        Ok(Observed { changes, reaction })
    }

    fn reaction(&mut self, before: &Snapshot, now: &Snapshot, target: Option<&Target>) -> Reaction {
        let top = |snapshot: &Snapshot| snapshot.documents.first().map(|top| top.id.clone());
        if top(before) != top(now) {
            return Reaction::default();
        }
        let (focus, target_element) = (now.focused_element(), target.map(|it| (&it.address.document, it.address.node)));
        let has_focus_moved = focus != before.focused_element() && (focus != target_element || focus.is_none());
        let is_field =
            target.is_some_and(|it| matches!(&*it.record.role, "textbox" | "searchbox" | "combobox" | "spinbutton"));
        let has_taken_focus = is_field && focus == target_element && focus != before.focused_element();
        let pressed =
            target.and_then(|it| Some((it.record.number?, before.control_at(&it.address.document, it.address.node)?)));
        let mut view = self.view(now);
        Reaction {
            reads_the_same: before.reads_like(now),
            changed_look: pressed.is_some_and(|(number, then)| view.has_other_look(number, then)),
            // A click on what takes no focus always takes it from where it was.
            focus: match has_focus_moved.then(|| view.focus()) {
                Some(Some(control)) => Some(format!("The focus is on {control}")),
                Some(None) if target.is_none() => Some("The focus is on no control.".to_owned()),
                _ => (has_taken_focus && before.reads_like(now)).then(|| "It has the focus.".to_owned()),
            },
        }
    }

    pub(super) fn show_changes(&mut self, snapshot: &Rc<Snapshot>) -> Changes {
        self.reported = Some(snapshot.clone());
        let (mut shown, masks) = (self.shown.take(), self.masks.clone());
        let changes = self.view(snapshot).changes_hiding(snapshot, &mut shown, &|text| masks.occur_in(text));
        (self.shown, self.owes_report) = (shown, false);
        self.messages.note_told(snapshot);
        self.looks_empty = snapshot.looks_empty();
        self.showed_whole_view |= changes.is_whole;
        if changes.page.next_page.is_some() {
            self.paging = Extent::Viewport;
        }
        changes
    }

    fn show_withheld(&mut self, origin: protocol::ids::Origin) -> Changes {
        let changed = self.withheld.as_ref().is_none_or(|(_, known)| *known != origin) || self.shown.is_some();
        Changes { page: self.placeholder(origin).into(), changed, is_whole: false }
    }
}
