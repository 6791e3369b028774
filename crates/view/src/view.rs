//! A snapshot as the model is shown it: numbered, and a page at a time.

use crate::control::percent;
use crate::draft::{Detail, Draft};
use crate::numbers::{Binding, Numbers};
use crate::paging::{NoSuchPage, Pages};
use crate::snapshot::{Layer, Line, LineKind, Place, Snapshot};
use crate::text;
use protocol::ids::{ControlNumber, Origin};
use protocol::tokens::cut;
use std::ops::Range;

/// The state of a frame or a tab whose site the user has not allowed.
pub(crate) const WITHHELD: &str = " unread (another site: pass its number as ref to get_accessibility_tree)";

pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub(crate) numbers: &'a mut Numbers,
    pub(crate) binding: Binding,
    pub(crate) budget_tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Viewport,
    Page,
    /// What the control with this index holds, or else the row that it is in.
    Control(usize),
}

impl<'a> View<'a> {
    pub fn new(snapshot: &'a Snapshot, numbers: &'a mut Numbers, budget_tokens: u32) -> Self {
        Self { snapshot, binding: numbers.bind(snapshot), numbers, budget_tokens }
    }

    /// Goes on with a view from which `binding` was taken. No other may have used the numbers since.
    pub fn resume(snapshot: &'a Snapshot, numbers: &'a mut Numbers, binding: Binding, budget_tokens: u32) -> Self {
        Self { snapshot, numbers, binding, budget_tokens }
    }

    pub fn into_binding(self) -> Binding {
        self.binding
    }

    /// All that is shown of a tab whose site the user has not allowed.
    pub fn withheld(number: ControlNumber, origin: &Origin) -> String {
        format!("[{number}] frame {}{WITHHELD}", text::quote(&origin.0))
    }

    /// The control's number, which it gets now if it has none.
    pub fn number(&mut self, index: usize) -> ControlNumber {
        let (Some(control), Some(print), Some(bound)) =
            (self.snapshot.controls.get(index), self.snapshot.prints.get(index), self.binding.get_mut(index))
        else {
            return ControlNumber::default();
        };
        let number = bound.map_or_else(|| self.numbers.allot(), |(number, _)| number);
        *bound = Some((number, crate::Standing::Same));
        self.numbers.show(number, control.node, *print);
        number
    }

    pub fn known_number(&self, index: usize) -> Option<ControlNumber> {
        self.binding.get(index).copied().flatten().map(|(number, _)| number)
    }

    /// The indices of the controls that are on screen and uncovered.
    pub fn controls_on_screen(&self) -> Vec<usize> {
        let lines = self.snapshot.uncovered().filter(|(_, line)| line.place == Place::OnScreen);
        lines.flat_map(|(_, line)| line.controls.clone()).collect()
    }

    pub fn show(&self, scope: Scope) -> Pages {
        let (heading, lines) = self.selection(scope);
        let detail = if scope == Scope::Viewport { Detail::Brief } else { Detail::Whole };
        let snapshot = self.snapshot;
        let drafts = lines.iter().filter_map(|&line| Some(Draft::of_line(snapshot, snapshot.lines.get(line)?, detail)));
        self.pages_or(&heading, drafts, self.emptiness())
    }

    /// As [`Self::show`], with the controls only.
    pub fn show_controls(&self, scope: Scope) -> Pages {
        let (heading, lines) = self.selection(scope);
        let snapshot = self.snapshot;
        let controls = lines.iter().filter_map(|&line| snapshot.lines.get(line)).flat_map(|line| line.controls.clone());
        self.pages_or(&heading, controls.map(|index| Draft::in_context(snapshot, index)), "No controls here.")
    }

    fn emptiness(&self) -> &'static str {
        if self.snapshot.lines.is_empty() {
            "The page shows nothing yet. It may still be loading, or draw only while its tab is visible."
        } else {
            "Nothing to read on screen."
        }
    }

    fn selection(&self, scope: Scope) -> (String, Vec<usize>) {
        let snapshot = self.snapshot;
        let lines: Vec<_> = match scope {
            Scope::Viewport => {
                let reach = self.reach();
                let lines = self.within(reach).map(|(index, _)| index).collect();
                return (self.heading() + &self.position(reach), self.with_table_headers(lines));
            }
            Scope::Page => snapshot.uncovered().map(|(index, _)| index).collect(),
            Scope::Control(index) => self.with_table_headers(self.extent(index).collect()),
        };
        (self.heading(), lines)
    }

    /// The lines that a control holds or, if it holds none, those of its row.
    pub(crate) fn extent(&self, index: usize) -> Range<usize> {
        match self.snapshot.controls.get(index) {
            Some(control) if control.lines.len() > 1 || control.frame.is_some() => control.lines.clone(),
            Some(control) => self.snapshot.row_around(control.lines.start),
            None => 0..0,
        }
    }

    pub(crate) fn within(&self, reach: Place) -> impl Iterator<Item = (usize, &'a Line)> + use<'a> {
        self.snapshot.uncovered().filter(move |(_, line)| line.place <= reach)
    }

    /// How far the viewport's view goes: over what is near, if that fits with room to spare.
    pub(crate) fn reach(&self) -> Place {
        let drafts = self.within(Place::Near).map(|(_, line)| Draft::of_line(self.snapshot, line, Detail::Brief));
        let has_near = self.snapshot.lines.iter().any(|line| line.place == Place::Near);
        let fits = || Pages::new(&self.heading(), drafts, self.budget_tokens / 10 * 8).count() == 1;
        if has_near && fits() { Place::Near } else { Place::OnScreen }
    }

    /// Puts a table's header before rows that would be shown without it.
    pub(crate) fn with_table_headers(&self, lines: Vec<usize>) -> Vec<usize> {
        let mut shown = None;
        let with_header = |index: usize| {
            let header = match self.snapshot.lines.get(index).map(|line| line.kind) {
                Some(LineKind::Row { header: Some(header) }) if shown.replace(header) != Some(header) => Some(header),
                _ => None,
            };
            header.filter(|&header| header != index).into_iter().chain([index])
        };
        lines.into_iter().flat_map(with_header).collect()
    }

    pub(crate) fn heading(&self) -> String {
        let snapshot = self.snapshot;
        let url = snapshot.documents.first().map_or("", |document| &document.url);
        let share = (self.budget_tokens / 10).min(120);
        let shortened = |whole: &str| match cut(whole, share) {
            part if part.len() < whole.len() => format!("{part}…"),
            part => part.to_owned(),
        };
        let url = shortened(&text::clean(url).replace('[', "%5B").replace(']', "%5D"));
        let mut heading = format!("[page: {} {url}]", text::quote(&shortened(&snapshot.title)));
        if snapshot.partial {
            heading.push_str("\n[partial: the page is past the size limit; its end is read only where scrolled to]");
        }
        if snapshot.has_modal() {
            heading.push_str("\n[modal: what it covers is left out]");
        }
        heading
    }

    /// A line on what lies off screen, after a line break, or nothing if nothing does.
    pub(crate) fn position(&self, reach: Place) -> String {
        let (mut above, mut below, mut aside, mut passed) = (0, 0, 0, false);
        for (_, line) in self.snapshot.uncovered().filter(|(_, line)| line.kind != LineKind::Note) {
            match line.place {
                place if place <= reach => passed |= line.layer == Layer::Page,
                Place::Aside => aside += 1,
                Place::Above => above += 1,
                Place::Near if !passed => above += 1,
                _ => below += 1,
            }
        }
        let counts = [(above, "above"), (below, "below"), (aside, "in panes or hidden")];
        let parts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, at)| format!("{count} {at}")).collect();
        if parts.is_empty() {
            return String::new();
        }
        let scroll = self.snapshot.scroll;
        let at = if scroll.max_y > 0 { format!("y={}%; ", percent(scroll.y, scroll.max_y)) } else { String::new() };
        format!("\n[viewport: {at}lines not shown: {}. Use find or scroll]", parts.join(", "))
    }

    /// One of the pages that this view gave. Its controls get their numbers now.
    pub fn write(&mut self, pages: &Pages, page: u32) -> Result<String, NoSuchPage> {
        pages.write(page, |index| self.number(index).to_string())
    }

    pub(crate) fn write_first(&mut self, pages: &Pages) -> String {
        // There is always a first page.
        self.write(pages, 1).unwrap_or_default()
    }

    pub(crate) fn pages(&self, heading: &str, drafts: impl Iterator<Item = Draft>) -> Pages {
        Pages::new(heading, drafts, self.budget_tokens)
    }

    /// As [`Self::pages`], with `nothing` in the place of no drafts.
    pub(crate) fn pages_or(&self, heading: &str, drafts: impl Iterator<Item = Draft>, nothing: &str) -> Pages {
        let mut drafts = drafts.peekable();
        let nothing = drafts.peek().is_none().then(|| Draft::from(nothing.to_owned()));
        self.pages(heading, drafts.chain(nothing))
    }
}
