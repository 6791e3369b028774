//! Reads a run of like elements, such as product tiles or search results, as rows. Each text in one is a cell.

use super::cell::{self, Content, Purpose};
use super::pane::Pane;
use super::scan::{self, Scan, has_class_with};
use super::words_around::WordsAround;
use super::{Cell, Column, Identity, Listing, Pager, Place, Row, Stated, tables};
use crate::text::Fnv1a;
use crate::tree::Node;
use crate::{role, text};
use protocol::capture::{Attribute, Flags};
use std::collections::{BTreeMap, BTreeSet};

const MIN_CARDS: usize = 3;
/// A run is judged by this many of its cards.
const SAMPLED_CARDS: usize = 9;
/// A larger element is a section of the page.
const MAX_SAMPLED_NODES: usize = 600;
const MAX_DEPTH: usize = 30;
/// More texts than these make a card no likelier to be what the page is about.
const MAX_WEIGHED_FIELDS: usize = 6;
/// Words in a class that say what its text is.
const FIELD_NAMES: &str = "title name price description desc summary snippet excerpt author date time rating score \
    stock availability sku brand category location address email phone status company badge tag";

/// A run that has been recognised, and not yet read.
pub(super) struct Run<'t> {
    pub root: Node<'t>,
    pub items: Vec<Node<'t>>,
    pub identity: Identity,
    pub weight: u64,
    /// How many texts most of its cards have.
    fields: usize,
}

/// A text of a card.
struct Field<'t> {
    node: Node<'t>,
    /// A hash of the tags from the card down to it.
    path: u64,
}

/// With `known`, its run is found even if only one card is left, as on a last page.
pub(super) fn all<'t>(scan: &Scan<'t>, known: Option<&Identity>) -> Vec<Run<'t>> {
    let is_content = |node: &Node| !scan.facts(*node).is_aside && !matches!(node.tag(), "tr" | "tbody" | "svg" | "p");
    let mut runs = Vec::new();
    for root in
        scan.shown_elements().filter(|node| node.text_bytes() > 0 && role::of(*node) != "row").filter(is_content)
    {
        let mut by_tag: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        root.children().filter(|it| may_be_card(scan, *it)).for_each(|it| by_tag.entry(it.tag()).or_default().push(it));
        runs.extend(by_tag.into_values().filter_map(|items| Run::of(scan, root, items, known)));
    }
    runs
}

fn may_be_card(scan: &Scan, node: Node) -> bool {
    node.text().is_none()
        && node.text_bytes() > 0
        && (node.has(Flags::BLOCK | Flags::BOXED | Flags::BOXLESS) || has_blocks(node))
        && !matches!(node.tag(), "p" | "pre" | "label" | "dt" | "dd")
        && !matches!(role::of(node), "heading" | "row" | "list" | "button")
        && !scan.facts(node).is_hidden
}

fn has_blocks(node: Node) -> bool {
    node.descendants().take(MAX_SAMPLED_NODES).any(|it| it.has(Flags::BLOCK) && it.text_bytes() > 0)
}

/// The texts of a card, in order. A line of running text is one. Buttons are left out.
fn fields_of(card: Node<'_>) -> Vec<Field<'_>> {
    let (mut fields, mut waiting) = (Vec::new(), vec![(card, Fnv1a::new().0, 0)]);
    while let Some((node, path, depth)) = waiting.pop() {
        let has_own_text = || node.children().any(|it| it.text_bytes() > 0 && it.text().is_some());
        let is_line = || has_own_text() || matches!(node.tag(), "a" | "p") || role::of(node) == "heading";
        if node.text().is_some() || depth == MAX_DEPTH || (depth > 0 && is_line() && !has_blocks(node)) {
            fields.push(Field { node, path });
            continue;
        }
        // A card that is one sentence is one text, whatever in it is bold.
        if has_own_text() && node.children().all(|it| it.text().is_some() || is_formatting(it)) {
            fields.push(Field { node, path });
            continue;
        }
        let is_noise =
            |it: Node| role::of(it) == "button" && !has_blocks(it) || cell::is_unseen(it) || cell::is_icon_word(it);
        let parts = node.children().filter(|it| it.text_bytes() > 0 && (it.text().is_some() || !is_noise(*it)));
        let first = waiting.len();
        waiting.extend(parts.map(|it| (it, Fnv1a(path).text(it.tag()).0, depth + 1)));
        waiting.get_mut(first..).unwrap_or_default().reverse();
    }
    fields
}

fn is_formatting(node: Node) -> bool {
    matches!(node.tag(), "b" | "i" | "em" | "strong" | "mark" | "u" | "sup" | "sub" | "code" | "br")
}

/// Whether most of these are fields, each under a label of its own. A basket repeats one label, and a checklist has
/// boxes throughout.
fn is_a_form(items: &[Node]) -> bool {
    let (mut labels, mut takes_input) = (BTreeSet::new(), false);
    for item in items {
        let has = |is_kind: fn(&str) -> bool| item.descendants().any(|it| is_kind(role::of(it)));
        let is_label = |it: Node| it.tag() == "label";
        let first = item.descendants().find(|it| it.text().is_some() && it.text_bytes() > 0);
        let label = first.filter(|it| scan::self_and_ancestors(*it).take(4).any(is_label)).and_then(Node::text);
        if let Some(label) = label.filter(|_| has(role::is_field) || has(role::is_toggle)) {
            labels.insert(label);
            takes_input |= !has(role::is_toggle);
        }
    }
    takes_input && 2 * labels.len() > items.len()
}

fn paths_of(card: Node) -> Vec<u64> {
    fields_of(card).iter().map(|field| field.path).collect()
}

/// The cards within `lines`, if each of those is only one line of a grid of cards.
fn cards_in_lines<'t>(scan: &Scan<'t>, lines: &[Node<'t>]) -> Option<Vec<Node<'t>>> {
    let cards_of = |line: Node<'t>| line.children().filter(|it| it.text_bytes() > 0);
    let first_line: Vec<_> = cards_of(*lines.first()?).take(3).collect();
    let [first, second, ..] = first_line.as_slice() else { return None };
    let is_beside = second.rect().top < first.rect().bottom && second.rect().left != first.rect().left;
    if !is_beside
        || first.end() - first.index > MAX_SAMPLED_NODES
        || !first_line.iter().all(|it| may_be_card(scan, *it))
    {
        return None;
    }
    let is_alike = |it: &Node| it.tag() == first.tag() && scan::classes(*it).next() == scan::classes(*first).next();
    let has_details = |it: &Node| it.end() - it.index <= MAX_SAMPLED_NODES && fields_of(*it).len() > 1;
    let is_grid = first_line.iter().all(|it| is_alike(it) && has_details(it));
    is_grid.then(|| lines.iter().flat_map(|line| cards_of(*line)).filter(|it| it.tag() == first.tag()).collect())
}

impl<'t> Run<'t> {
    fn of(scan: &Scan<'t>, root: Node<'t>, mut items: Vec<Node<'t>>, known: Option<&Identity>) -> Option<Self> {
        if let Some(cards) = cards_in_lines(scan, &items).filter(|_| items.len() > 1) {
            items = cards;
        }
        if matches!(items.as_slice(), [first, second, ..] if has_class_with(*first, &["head"]) && !has_class_with(*second, &["head"]))
        {
            items.remove(0);
        }
        let path = scan.facts(*items.first()?).place.path;
        if items.len() < MIN_CARDS && known.is_none_or(|known| known.place.path != path) {
            return None;
        }
        let sample: Vec<_> = items.iter().step_by(items.len().div_ceil(SAMPLED_CARDS)).copied().collect();
        let is_section = |it: &Node| it.end() - it.index > MAX_SAMPLED_NODES || it.subtree().any(tables::is_table);
        if 3 * sample.iter().filter(|it| is_section(it)).count() >= sample.len() {
            return None;
        }
        let sample: Vec<_> = sample.into_iter().filter(|it| !is_section(it)).collect();
        if is_a_form(&sample) {
            return None;
        }
        let paths: Vec<_> = sample.iter().map(|card| paths_of(*card)).collect();
        let is_common = |path: &u64| 2 * paths.iter().filter(|own| own.contains(path)).count() > paths.len();
        let columns: BTreeSet<_> = paths.iter().flatten().copied().filter(is_common).collect();
        let mut counts: Vec<_> = paths.iter().map(|own| own.iter().filter(|it| columns.contains(it)).count()).collect();
        counts.sort_unstable();
        let fields = *counts.get(counts.len() / 2).filter(|count| **count > 0)?;

        // What stands among the cards and is none, such as a pager or an advert, has neither their class nor their texts.
        let has_class = |card: &Node, class: &str| scan::classes(*card).any(|own| own == class);
        let is_shared = |class: &&str| 3 * sample.iter().filter(|it| has_class(it, class)).count() >= 2 * sample.len();
        let class = scan::classes(*sample.get(sample.len() / 2)?).find(is_shared);
        items.retain(|card| {
            let shared =
                || paths_of(*card).into_iter().filter(|it| columns.contains(it)).collect::<BTreeSet<_>>().len();
            class.is_some_and(|class| has_class(card, class))
                || (2 * shared() >= columns.len() && !has_class_with(*card, &["pagin", "pager"]))
        });
        let (pane, origin) = Pane::around(*items.first()?, items.iter().map(|it| it.text_bytes()).sum());
        let ends = [items.first()?, items.last()?].map(|card| Row::default().placed_at(*card, origin));
        let count = items.len() as u64 * pane.times_as_many(&ends);
        let is_one_line = matches!(&ends, [first, last] if last.top < first.bottom && first.top < last.bottom);
        // A list of single texts is often a menu, and on one line nearly always.
        let weight = match fields {
            1 if is_one_line => 0,
            1 => count.div_ceil(4),
            _ => count * fields.min(MAX_WEIGHED_FIELDS) as u64,
        };
        let place = Place { path, turn: scan.facts(root).place.turn };
        Some(Self { root, items, identity: Identity { is_cards: true, place, columns }, weight, fields })
    }

    pub fn has_details(&self) -> bool {
        self.fields > 1
    }

    pub fn read(self, scan: &Scan) -> Listing {
        let first = self.items.first().copied().unwrap_or(self.root);
        let (pane, origin) = Pane::around(first, self.items.iter().map(|it| it.text_bytes()).sum());
        let names = names_above(scan, first);
        let row = |card: &Node| Row { cells: cells_of(*card, &names), ..Row::default() }.placed_at(*card, origin);
        let mut rows: Vec<_> = self.items.iter().map(row).collect();
        rows.retain(|row| !row.cells.is_empty() && !cell::only_says_loading(&row.cells));
        let is_in_placed_line = first.parent().is_some_and(|it| it.index != self.root.index && it.has(Flags::ABSOLUTE));
        if is_in_placed_line || rows.iter().any(|row| row.is_placed) {
            rows.sort_by_key(|row| row.top);
        }
        let words = WordsAround::of(scan, self.root, first.index..self.items.last().unwrap_or(&first).end());
        let mut stated = Stated::in_words(&words, rows.len());
        if let Some(size) = first.number(Attribute::AriaSetSize).and_then(|size| size.try_into().ok()) {
            stated.set_exact_total(size);
        }
        Listing {
            identity: self.identity,
            title: scan.title_of(self.root),
            language: scan::language_of(self.root),
            pager: Pager::in_words(&words),
            weight: self.weight,
            pane,
            stated,
            rows,
            ..Listing::default()
        }
    }
}

/// `names` are those of a header, for a card that has as many texts.
fn cells_of(card: Node, names: &[String]) -> Vec<Cell> {
    let fields = fields_of(card);
    let link_around = |node: Node| {
        let link =
            scan::self_and_ancestors(node).take_while(|it| it.index >= card.index).find(|it| role::of(*it) == "link");
        link.and_then(|link| link.attribute(Attribute::Address)).unwrap_or_default().to_owned()
    };
    let cell = |(at, Field { node, path }): (usize, &Field)| {
        let name = names.get(at).filter(|_| names.len() == fields.len()).cloned();
        let classes = scan::classes(*node).fold(Fnv1a::new(), Fnv1a::text).0;
        let column = Column::Field { path: *path, classes, name: name.unwrap_or_else(|| name_of(*node, card)) };
        let mut cell = Content::of(*node, Purpose::Value).into_cell(*node, column);
        if cell.address.is_empty() {
            cell.address = link_around(*node);
        }
        cell
    };
    let mut cells: Vec<_> = fields.iter().enumerate().map(cell).collect();
    // What only parts two texts, such as a dot, is none itself.
    cells.retain(|cell| cell.text.chars().nth(1).is_some() || cell.text.contains(char::is_alphanumeric));
    // A card's only link may be its picture.
    let has_link = cells.iter().any(|cell| !cell.address.is_empty());
    if let Some(first) = cells.first_mut().filter(|_| !has_link) {
        let link = card.subtree().find(|it| it.tag() == "a" && it.non_blank(Attribute::Address).is_some());
        first.address = link.map(|link| Content::of(link, Purpose::Value).address).unwrap_or_default();
    }
    // A to-do's box may stand apart from its text.
    let mut boxes = card.descendants().filter(|it| it.text().is_none() && role::is_toggle(role::of(*it)));
    if let (Some(only), None) = (boxes.next(), boxes.next())
        && cell::is_checked(only)
        && cells.iter().all(|cell| cell.checked.is_none())
        && !cells.is_empty()
    {
        let column = Column::Field { path: 0, classes: 0, name: "checked".into() };
        cells.push(Cell { column, text: "checked".into(), is_checkbox: true, ..Cell::default() });
    }
    cells
}

/// What a text's own markup, or that around it within the card, says that it is.
fn name_of(field: Node, card: Node) -> String {
    let by_markup = |node: Node| {
        let words = scan::classes(node).flat_map(|class| class.rsplit(['-', '_']));
        let mut known =
            words.filter_map(|word| FIELD_NAMES.split_whitespace().find(|name| name.eq_ignore_ascii_case(word)));
        known.next().or((role::of(node) == "heading").then_some("title")).or((node.tag() == "time").then_some("date"))
    };
    let name = scan::self_and_ancestors(field).take_while(|it| it.index > card.index).find_map(by_markup);
    name.unwrap_or("text").to_owned()
}

/// The texts just before a card, if they stand on one line, each over one of its own. That is a header.
fn names_above(scan: &Scan, card: Node) -> Vec<String> {
    let fields = fields_of(card);
    let before = (card.index.saturating_sub(MAX_SAMPLED_NODES)..card.index).rev().filter_map(|at| scan.tree.node(at));
    let texts = before.filter(|it| it.text().is_some() && it.text_bytes() > 0 && !scan.facts(*it).is_hidden);
    let mut names: Vec<_> = texts.take(fields.len()).collect();
    names.reverse();
    let (line, own_line) = (names.first().map(|it| it.rect()), fields.first().map(|it| it.node.rect()));
    let is_over = |(name, field): (&Node, &Field)| {
        let (name, field) = (name.rect(), field.node.rect());
        name.within(field).width() > 0
            && line.is_some_and(|line| line.within(name).height() > 0)
            && own_line.is_some_and(|line| line.within(field).height() > 0)
    };
    let is_header = fields.len() > 1 && names.len() == fields.len() && names.iter().zip(&fields).all(is_over);
    names.iter().filter(|_| is_header).filter_map(|name| name.text()).map(text::clean).collect()
}
