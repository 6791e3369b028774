//! A view of the viewport as the model knows it, kept in a form that later views can be compared with.

use crate::draft::{Detail, Draft};
use crate::snapshot::{Line, LineKind, Position, Snapshot};
use crate::text::{self, Fnv1a};
use crate::view::View;
use protocol::capture::Scroll;
use protocol::ids::{ControlNumber, DocumentId, Origin};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const MAX_LABEL_CHARS: usize = 32;
/// A block with more lines is a section, not a card or a row.
const MAX_ITEM_LINES: usize = 12;

pub(super) struct Shown {
    pub lines: Vec<ShownLine>,
    /// The cards and lists that have more than one of the lines.
    pub groups: Vec<Group>,
    pub place: Place,
    pub scroll: Scroll,
    pub farthest: Position,
    pub has_modal: bool,
    /// It did not fit one page, so the model may not have read all of it.
    pub is_cut: bool,
}

pub(super) struct ShownLine {
    /// In its snapshot.
    pub index: usize,
    /// [`Line::hash`].
    pub hash: u64,
    /// Hash of the text around its controls.
    pub text: u64,
    /// Hash of that text and of its controls' roles and names.
    pub content: u64,
    pub controls: Vec<ShownControl>,
    /// It has one control and nothing else.
    pub is_lone_control: bool,
    pub tokens: u32,
    /// The start of what it says.
    pub label: String,
    /// No other line of the view has this label.
    pub has_own_label: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ShownControl {
    /// In its snapshot.
    pub index: usize,
    pub number: Option<ControlNumber>,
    /// Of all that the view says of it.
    pub hash: u64,
}

pub(super) struct Group {
    /// Positions in [`Shown::lines`].
    pub lines: Range<usize>,
    pub kind: GroupKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GroupKind {
    /// A card, a row or a list's item, whose lines belong together.
    Item,
    /// It holds like items.
    List,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub document: DocumentId,
    pub origin: Option<Origin>,
    pub url: String,
    pub title: String,
}

impl Place {
    fn of(snapshot: &Snapshot) -> Self {
        snapshot.documents.first().map_or_else(Self::default, |top| Self {
            document: top.id.clone(),
            origin: Some(top.origin.clone()),
            // Many links that only run a script lead to `#`.
            url: top.url.trim_end_matches('#').to_owned(),
            title: snapshot.title.clone(),
        })
    }

    /// The address without its query. Single-page applications may keep their route in the fragment.
    pub fn route(&self) -> (&str, &str) {
        let (address, fragment) = self.url.split_once('#').unwrap_or((&self.url, ""));
        (address.split('?').next().unwrap_or_default(), fragment.split('?').next().unwrap_or_default())
    }

    /// Whether a reader would call the two the same page. A title's digits are often a count.
    pub fn is_same_page(&self, other: &Self) -> bool {
        let words = |place: &Self| place.title.chars().filter(|it| it.is_alphabetic()).collect::<String>();
        self.route() == other.route() && words(self) == words(other)
    }
}

impl ShownLine {
    /// How a report points at this line: by its first control's number, or else by its label if that is its own.
    pub fn reference(&self) -> Option<String> {
        match self.controls.first() {
            Some(first) => first.number.map(|number| format!("[{number}]")),
            None => self.has_own_label.then(|| text::quote(&self.label)),
        }
    }

    /// As [`Self::reference`], whether or not the label is its own.
    pub fn named(&self) -> String {
        self.reference().unwrap_or_else(|| text::quote(&self.label))
    }

    /// As [`Self::reference`], with the label in any case, and whether or not that is its own.
    pub fn described(&self) -> String {
        let number = self.controls.first().and_then(|first| first.number).map(|number| format!("[{number}]"));
        let label = (!self.label.is_empty()).then(|| text::quote(&self.label));
        number.into_iter().chain(label).collect::<Vec<_>>().join(" ")
    }
}

impl Shown {
    /// Whether a report can point at the first and the last of these lines. The last is looked for from the first on.
    pub fn can_name(&self, lines: Range<usize>) -> (bool, bool) {
        let lines = self.lines.get(lines).unwrap_or_default();
        let is_clear = |(last, others): (&ShownLine, &[ShownLine])| {
            let is_same = |other: &ShownLine| other.controls.is_empty() && other.label == last.label;
            last.reference().is_some()
                || (last.controls.is_empty() && !last.label.is_empty() && !others.iter().any(is_same))
        };
        (lines.first().is_none_or(|first| first.reference().is_some()), lines.split_last().is_none_or(is_clear))
    }

    /// Also gives each line's draft.
    pub fn of(view: &View, farthest: Position, has_secret: &dyn Fn(&str) -> bool) -> (Self, Vec<Draft>) {
        let snapshot = view.snapshot;
        let in_view = view.viewport_lines(farthest).into_iter();
        let (mut lines, drafts): (Vec<_>, Vec<_>) = in_view
            .filter_map(|index| {
                let line = snapshot.lines.get(index)?;
                let draft = Draft::of_line(snapshot, line, Detail::Terse);
                Some((shown_line(view, index, line, &draft, has_secret), draft))
            })
            .unzip();
        let mut labels = HashMap::<String, usize>::new();
        for line in lines.iter().filter(|line| line.controls.is_empty() && !line.label.is_empty()) {
            *labels.entry(line.label.clone()).or_default() += 1;
        }
        lines.iter_mut().for_each(|line| line.has_own_label = labels.get(&line.label) == Some(&1));
        let (place, groups) = (Place::of(snapshot), groups(snapshot, &lines));
        let (scroll, has_modal) = (snapshot.scroll, snapshot.has_modal());
        (Self { lines, groups, place, scroll, farthest, has_modal, is_cut: false }, drafts)
    }
}

fn kind_number(kind: LineKind) -> u64 {
    match kind {
        LineKind::Text | LineKind::Code | LineKind::Note => 0,
        LineKind::Row { .. } => 1,
        LineKind::Heading(level) => 2 + u64::from(level),
        LineKind::Item { ordinal, .. } => ordinal.map_or(10, |ordinal| 11 + u64::from(ordinal.cast_unsigned())),
    }
}

fn shown_line(view: &View, index: usize, line: &Line, draft: &Draft, has_secret: &dyn Fn(&str) -> bool) -> ShownLine {
    let snapshot = view.snapshot;
    let controls = || draft.controls.iter().filter_map(|&index| Some((index, snapshot.controls.get(index)?)));
    // What a frame shows in place of another document is new, whatever words the two share.
    let frame = snapshot.documents.get(line.document).filter(|_| line.document > 0).map_or("", |frame| &frame.id.0);
    let text = Fnv1a::new().text(frame).number(kind_number(line.kind)).text(&line.text);
    let plain = Some(snapshot.plain_text(line)).filter(|plain| plain.len() <= MAX_LABEL_CHARS || !has_secret(plain));
    ShownLine {
        index,
        hash: line.hash,
        text: text.0,
        content: controls().fold(text, |hash, (_, control)| hash.text(control.role).text(&control.name)).0,
        controls: controls()
            .map(|(index, control)| ShownControl { index, number: view.known_number(index), hash: control.hash() })
            .collect(),
        is_lone_control: draft.is_lone_control,
        tokens: protocol::tokens::estimate(&draft.text),
        label: text::shorten(&plain.unwrap_or_default(), MAX_LABEL_CHARS).into_owned(),
        has_own_label: false,
    }
}

fn groups(snapshot: &Snapshot, lines: &[ShownLine]) -> Vec<Group> {
    let line_at = |position: usize| snapshot.lines.get(lines.get(position)?.index);
    let mut spans = BTreeMap::<usize, Range<usize>>::new();
    for position in 0..lines.len() {
        let innermost = line_at(position).map(|line| line.block);
        for block in std::iter::successors(innermost, |&block| snapshot.blocks.get(block)?.parent).take(40) {
            spans.entry(block).or_insert(position..position).end = position + 1;
        }
    }
    // Cards with no role are known by having siblings that begin in the same way, with words of their own.
    let shape = |block: usize| {
        let block = snapshot.blocks.get(block).filter(|block| block.lines.len() <= MAX_ITEM_LINES)?;
        let first = snapshot.lines.get(block.lines.start)?;
        let first_role = snapshot.controls_on(first).first().map(|control| control.role);
        let has_title = first.text.contains(char::is_alphanumeric)
            || matches!(first_role, Some("link" | "clickable" | "draggable"));
        has_title.then_some((block.parent?, kind_number(first.kind), first_role, block.lines.len() > 1))
    };
    let mut alike = BTreeMap::<_, usize>::new();
    spans.keys().filter_map(|&block| shape(block)).for_each(|shape| *alike.entry(shape).or_default() += 1);
    let mut members = BTreeMap::<usize, usize>::new();
    for (&block, lines) in &spans {
        if let Some(shape) = shape(block).filter(|shape| alike.get(shape) > Some(&2)) {
            *members.entry(shape.0).or_default() += lines.len();
        }
    }
    let kind = |index: usize, lines: &Range<usize>| {
        let block = snapshot.blocks.get(index)?;
        let is_item = matches!(block.role, "listitem" | "row" | "article")
            || shape(index).is_some_and(|it| alike.get(&it) > Some(&1));
        let is_list = matches!(block.role, "list" | "table" | "listbox" | "menu")
            || members.get(&index).is_some_and(|it| it * 4 >= lines.len() * 3);
        match () {
            () if is_item && block.lines.len() <= MAX_ITEM_LINES && !is_list => Some(GroupKind::Item),
            () => is_list.then_some(GroupKind::List),
        }
    };
    let spans = spans.iter().filter(|(_, lines)| lines.len() > 1);
    spans.filter_map(|(&block, lines)| Some(Group { kind: kind(block, lines)?, lines: lines.clone() })).collect()
}
