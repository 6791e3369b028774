//! Renders a snapshot for the model, with numbered controls and one page at a time.

use crate::control::{WITHHELD_STATE, percent};
use crate::draft::{Detail, Draft};
use crate::numbers::{Binding, ControlNumbers, MatchState};
use crate::paging::{NoSuchPage, Pages, RenderedPage};
use crate::snapshot::{Layer, Line, LineKind, Position, Snapshot};
use crate::{series, text};
use protocol::ids::{ControlNumber, Origin};
use protocol::tokens::{estimate, truncate};
use std::ops::Range;

pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub(crate) numbers: &'a mut ControlNumbers,
    pub(crate) binding: Binding,
    pub(crate) budget_tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Viewport,
    Page,
    /// The content of the control with this index or, if it has none, the row that the control is in.
    Control(usize),
}

/// The lines just off screen are shown if they add at most this many tokens, as the end of a form does. The rest of a
/// long table is left to `find` and `scroll`.
const MAX_NEAR_TOKENS: u32 = 600;

/// Whether the model has been told how to get at the lines that are not shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Advice {
    Given,
    Due,
}

impl<'a> View<'a> {
    pub fn new(snapshot: &'a Snapshot, numbers: &'a mut ControlNumbers, budget_tokens: u32) -> Self {
        Self { snapshot, binding: numbers.bind(snapshot), numbers, budget_tokens }
    }

    /// Continues an earlier view, given the result of its [`Self::into_binding`]. No other view may have used `numbers`
    /// in between.
    pub fn resume(
        snapshot: &'a Snapshot,
        numbers: &'a mut ControlNumbers,
        binding: Binding,
        budget_tokens: u32,
    ) -> Self {
        Self { snapshot, numbers, binding, budget_tokens }
    }

    pub fn into_binding(self) -> Binding {
        self.binding
    }

    /// The single line that stands for a tab whose site the user has not allowed.
    pub fn withheld(number: ControlNumber, origin: &Origin) -> String {
        format!("[{number}] frame {}{WITHHELD_STATE}", text::quote(&origin.0))
    }

    /// The number of the control at `index`, allocated now if it has none.
    pub fn number(&mut self, index: usize) -> ControlNumber {
        let (Some(control), Some(fingerprint), Some(bound)) =
            (self.snapshot.controls.get(index), self.snapshot.fingerprints.get(index), self.binding.get_mut(index))
        else {
            return ControlNumber::default();
        };
        let number = bound.map_or_else(|| self.numbers.allocate(), |(number, _)| number);
        *bound = Some((number, MatchState::Same));
        self.numbers.record_shown(number, control.node, *fingerprint);
        number
    }

    /// Gives a control that has no number the one that its like had on an earlier page.
    pub(crate) fn give_number(&mut self, index: usize, number: ControlNumber) {
        if let Some(bound @ None) = self.binding.get_mut(index) {
            *bound = Some((number, MatchState::Same));
            self.numbers.carry(number);
        }
    }

    /// Takes the numbered controls to be known as they are now, as far as `may_differ` accepts how they have changed.
    pub fn refresh_numbers(&mut self, may_differ: impl Fn(MatchState) -> bool) {
        for index in 0..self.binding.len() {
            if self.binding.get(index).copied().flatten().is_some_and(|(_, state)| may_differ(state)) {
                self.number(index);
            }
        }
    }

    pub fn known_number(&self, index: usize) -> Option<ControlNumber> {
        self.binding.get(index).copied().flatten().map(|(number, _)| number)
    }

    /// The indices of the controls that are on screen and not covered by a modal.
    pub fn controls_on_screen(&self) -> Vec<usize> {
        let lines = self.snapshot.uncovered().filter(|(_, line)| line.position == Position::OnScreen);
        lines.flat_map(|(_, line)| line.controls.clone()).collect()
    }

    pub fn show(&self, scope: Scope) -> Pages {
        let (heading, lines) = self.selection(scope);
        let detail = if scope == Scope::Viewport { Detail::Terse } else { Detail::Whole };
        let snapshot = self.snapshot;
        let drafts = lines.iter().filter_map(|&line| Some(Draft::of_line(snapshot, snapshot.lines.get(line)?, detail)));
        if scope == Scope::Viewport {
            return self.pages_or(
                &heading,
                series::joined(snapshot, drafts.collect()).into_iter(),
                self.empty_message(),
            );
        }
        self.pages_or(&heading, drafts, self.empty_message())
    }

    /// Like [`Self::show`], but lists only the controls.
    pub fn show_controls(&self, scope: Scope) -> Pages {
        let (heading, lines) = self.selection(scope);
        let snapshot = self.snapshot;
        let controls = lines.iter().filter_map(|&line| snapshot.lines.get(line)).flat_map(|line| line.controls.clone());
        self.pages_or(&heading, controls.map(|index| Draft::in_context(snapshot, index)), "No controls here.")
    }

    pub(crate) fn empty_message(&self) -> &'static str {
        if self.snapshot.lines.is_empty() {
            "The page shows nothing yet. It may still be loading, or draw only while its tab is visible."
        } else {
            "Nothing to read on screen."
        }
    }

    /// The heading and the line indices that make up `scope`.
    fn selection(&self, scope: Scope) -> (String, Vec<usize>) {
        let snapshot = self.snapshot;
        let lines: Vec<_> = match scope {
            Scope::Viewport => {
                let farthest = self.farthest_shown(|_| false);
                return (self.viewport_heading(farthest), self.viewport_lines(farthest));
            }
            Scope::Page => snapshot.uncovered().map(|(index, _)| index).collect(),
            Scope::Control(index) => self.with_table_headers(self.control_lines(index).collect()),
        };
        (self.heading(), lines)
    }

    /// The lines inside a control or, if it has none, the lines of its row.
    pub(crate) fn control_lines(&self, index: usize) -> Range<usize> {
        match self.snapshot.controls.get(index) {
            Some(control) if control.lines.len() > 1 || control.frame.is_some() => control.lines.clone(),
            Some(control) => self.snapshot.row_around(control.lines.start),
            None => 0..0,
        }
    }

    fn lines_up_to(&self, farthest: Position) -> impl Iterator<Item = (usize, &'a Line)> + use<'a> {
        let snapshot = self.snapshot;
        snapshot.uncovered().filter(move |(_, line)| line.position <= farthest && !snapshot.is_minor(line))
    }

    pub(crate) fn viewport_lines(&self, farthest: Position) -> Vec<usize> {
        self.with_table_headers(self.lines_up_to(farthest).map(|(index, _)| index).collect())
    }

    pub(crate) fn viewport_heading(&self, farthest: Position) -> String {
        self.heading() + &self.viewport_note(farthest, Advice::Due)
    }

    /// How far a view of the viewport extends. It includes the lines just off screen if they are few, and the result
    /// takes at most 80% of the budget. Those that `is_known` do not count as many.
    pub(crate) fn farthest_shown(&self, is_known: impl Fn(&Line) -> bool) -> Position {
        let draft = |line| Draft::of_line(self.snapshot, line, Detail::Terse);
        let mut near = self.lines_up_to(Position::Near).filter(|(_, line)| line.position == Position::Near).peekable();
        let add = |sum: u32, (_, line): (usize, &'a Line)| {
            Some(sum + if is_known(line) { 0 } else { estimate(&draft(line).text) + 1 })
                .filter(|sum| *sum <= MAX_NEAR_TOKENS)
        };
        let are_few = near.peek().is_some() && near.try_fold(0, add).is_some();
        let drafts = self.lines_up_to(Position::Near).map(|(_, line)| draft(line));
        if are_few && Pages::new(&self.heading(), drafts, self.budget_tokens / 10 * 8).count() == 1 {
            Position::Near
        } else {
            Position::OnScreen
        }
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

    /// The first lines of a view: the page's title and URL, and notes on what is missing from it.
    pub(crate) fn heading(&self) -> String {
        self.heading_within(None)
    }

    /// An address within `known`, the site of the view before, is given from its path on.
    pub(crate) fn heading_within(&self, known: Option<&Origin>) -> String {
        let url = self.snapshot.documents.first().map_or("", |document| &document.url);
        let path = known.and_then(|known| url.strip_prefix(&known.0));
        // A path that begins with two slashes would read as another site.
        let path = path.filter(|path| path.starts_with('/') && !path.starts_with("//"));
        self.heading_of(path.unwrap_or(url), "what it covers is left out")
    }

    pub(crate) fn heading_with_modal_note(&self, modal_note: &str) -> String {
        self.heading_of(self.snapshot.documents.first().map_or("", |document| &document.url), modal_note)
    }

    fn heading_of(&self, url: &str, modal_note: &str) -> String {
        let snapshot = self.snapshot;
        let max_tokens = (self.budget_tokens / 10).min(120);
        let shortened = |whole: &str| match truncate(whole, max_tokens) {
            part if part.len() < whole.len() => format!("{part}…"),
            part => part.to_owned(),
        };
        let url = shortened(&text::clean(url).replace('[', "%5B").replace(']', "%5D"));
        let mut heading = format!("[page: {} {url}]", text::quote(&shortened(&snapshot.title)));
        if snapshot.partial {
            heading.push_str("\n[partial: the page is past the size limit; its end is read only where scrolled to]");
        }
        if snapshot.has_modal() {
            heading.extend(["\n[modal: ", modal_note, "]"]);
        }
        heading
    }

    /// A line break and a note that counts the lines that are not shown. Empty if all are shown.
    pub(crate) fn viewport_note(&self, farthest: Position, advice: Advice) -> String {
        let (mut above, mut below, mut aside, mut saw_shown_line) = (0, 0, 0, false);
        for (_, line) in self.snapshot.uncovered().filter(|(_, line)| line.kind != LineKind::Note) {
            match line.position {
                position if position <= farthest => saw_shown_line |= line.layer == Layer::Page,
                Position::Aside => aside += 1,
                Position::Above => above += 1,
                Position::Near if !saw_shown_line => above += 1,
                _ => below += 1,
            }
        }
        let counts = [(above, "above"), (below, "below"), (aside, "in panes or hidden")];
        let parts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, at)| format!("{count} {at}")).collect();
        // Nearly every page has a line or two that are hidden, such as a link for skipping its menu.
        if parts.is_empty() || (above + below == 0 && aside <= 1 && advice == Advice::Given) {
            return String::new();
        }
        let scroll = self.snapshot.scroll;
        let at = if scroll.y > 0 { format!("y={}%; ", percent(scroll.y, scroll.max_y)) } else { String::new() };
        let advice = if advice == Advice::Due { ". Use find or scroll" } else { "" };
        format!("\n[viewport: {at}lines not shown: {}{advice}]", parts.join(", "))
    }

    /// Renders one of `pages`, counted from 1, and numbers the controls on it. `pages` must come from this view.
    pub fn render_page(&mut self, pages: &Pages, page: u32) -> Result<RenderedPage, NoSuchPage> {
        pages.render(page, |index| self.number(index).to_string())
    }

    pub(crate) fn render_first_page(&mut self, pages: &Pages) -> RenderedPage {
        // There is always a first page.
        self.render_page(pages, 1).unwrap_or_default()
    }

    pub(crate) fn pages(&self, heading: &str, drafts: impl Iterator<Item = Draft>) -> Pages {
        Pages::new(heading, drafts, self.budget_tokens)
    }

    /// Like [`Self::pages`], but shows the message `nothing` if there are no drafts.
    pub(crate) fn pages_or(&self, heading: &str, drafts: impl Iterator<Item = Draft>, nothing: &str) -> Pages {
        let mut drafts = drafts.peekable();
        let nothing = drafts.peek().is_none().then(|| Draft::from(nothing.to_owned()));
        self.pages(heading, drafts.chain(nothing))
    }
}
