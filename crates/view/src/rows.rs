//! Computes each control's [`Fingerprint`] from its row (table row, list item or card) and its section. Those are what
//! distinguishes duplicates: controls with the same role and name.

use crate::control::Control;
use crate::fingerprint::{Fingerprint, Place};
use crate::snapshot::{CONTROL, Line, Snapshot};
use crate::surroundings::{MAX_ROW_LINES, is_item};
use crate::text::Fnv1a;
use crate::{counts, role};
use std::collections::HashMap;
use std::ops::Range;

/// Controls with more duplicates than this are the rows of a list, and need no [`Place`].
const MAX_PLACED_DUPLICATES: usize = 200;
const MIN_TITLE_BYTES: usize = 16;

pub(crate) fn fingerprints(snapshot: &Snapshot) -> Vec<Fingerprint> {
    let names = lasting_names(snapshot);
    let rows = RowHashes::new(snapshot, &names);
    let mut fingerprints: Vec<_> =
        snapshot.controls.iter().zip(&names).map(|(control, name)| rows.name_fingerprint(control, name)).collect();
    let mut order: Vec<_> =
        fingerprints.iter().enumerate().map(|(index, fingerprint)| (fingerprint.name, index)).collect();
    order.sort_unstable();
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        let duplicates: Vec<_> = group.iter().filter_map(|&(_, index)| snapshot.controls.get(index)).collect();
        let narrow: Vec<_> =
            (0..duplicates.len()).map(|at| rows.candidate_rows(&duplicates, at).next().unwrap_or_default()).collect();
        let ranges = rows.distinguishing_rows(&duplicates, narrow.clone());
        // Rows that consist of fields differ only in their values, so values identify a row's buttons. They must not
        // identify the fields, which would then lose their numbers by being filled in.
        let by_values = duplicates.len() > 1 && duplicates.iter().all(|duplicate| !duplicate.is_field);
        let hashes: Vec<_> = ranges
            .iter()
            .map(|range| rows.hash(range).wrapping_add(if by_values { rows.values(range) } else { 0 }))
            .collect();
        let row_starts = rows.row_starts(&duplicates, &ranges);
        let mut places = rows.places(&duplicates, &narrow).into_iter();
        let facts = hashes.iter().zip(uniqueness(&hashes)).zip(row_starts);
        for (&(name, index), ((&row, unique), row_start)) in group.iter().zip(facts) {
            if let Some(fingerprint) = fingerprints.get_mut(index) {
                fingerprint.row = Fnv1a(name).number(row).0;
                fingerprint.row_start = row_start.map(|row_start| Fnv1a(name).number(row_start).0);
                (fingerprint.has_unique_row, fingerprint.has_duplicates) = (unique, group.len() > 1);
                fingerprint.place = places.next().unwrap_or_default();
            }
        }
    }
    fingerprints
}

/// Each control's name without its count, unless only that tells it from another control.
fn lasting_names(snapshot: &Snapshot) -> Vec<&str> {
    let controls = &snapshot.controls;
    let mut names: Vec<_> =
        controls.iter().map(|it| counts::without_count(snapshot, it, it.identifying_name())).collect();
    let counted = || controls.iter().zip(&names).filter(|(it, name)| name.len() < it.identifying_name().len());
    let mut uses: HashMap<_, usize> = counted().map(|(control, name)| ((control.role, *name), 0)).collect();
    if !uses.is_empty() {
        for (control, name) in controls.iter().zip(&names) {
            uses.entry((control.role, name)).and_modify(|uses| *uses += 1);
        }
        for (control, name) in controls.iter().zip(&mut names) {
            if uses.get(&(control.role, *name)) > Some(&1) {
                *name = control.identifying_name();
            }
        }
    }
    names
}

/// For each value, whether no other equals it.
fn uniqueness(values: &[u64]) -> Vec<bool> {
    if values.len() == 1 {
        return vec![true];
    }
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    values.iter().map(|value| sorted.get(sorted.partition_point(|other| other < value) + 1) != Some(value)).collect()
}

/// The values that no other equals.
fn unique(values: &[u64]) -> impl Iterator<Item = Option<u64>> {
    values.iter().zip(uniqueness(values)).map(|(&value, is_unique)| is_unique.then_some(value))
}

/// Prefix sums over the lines, so that any range of lines is hashed in constant time.
struct RowHashes<'a> {
    snapshot: &'a Snapshot,
    hashes: Vec<u64>,
    values: Vec<u64>,
    /// Counts the lines that have text of their own.
    text_lines: Vec<usize>,
    /// For each block, the index of the list item, table row or article that it is or is in.
    items: Vec<Option<usize>>,
    /// For each block that is an item, a hash of how it and all its siblings start. `None` if a sibling starts alike.
    item_starts: Vec<Option<u64>>,
}

impl<'a> RowHashes<'a> {
    fn new(snapshot: &'a Snapshot, names: &[&str]) -> Self {
        let (mut hashes, mut values, mut text_lines) = (vec![0], vec![0], vec![0]);
        let (mut hash, mut value, mut text_line_count) = (0_u64, 0_u64, 0);
        for line in &snapshot.lines {
            let (controls, names) = (snapshot.controls_on(line), names.get(line.controls.clone()).unwrap_or_default());
            let text = match (controls, line.text.strip_prefix(CONTROL)) {
                ([only], Some(after)) if counts::is_badge_of(snapshot, only, after) => &line.text[..1],
                _ => &line.text,
            };
            // A field's value is left out, because the model changes it. A read-only value counts as text.
            let own = controls.iter().zip(names).fold(Fnv1a::new().text(text), |hash, (control, name)| {
                hash.text(name).text(if control.flags.readonly { &control.value } else { "" })
            });
            hash = hash.wrapping_add(own.0);
            text_line_count += usize::from(snapshot.has_own_text(line));
            value = controls.iter().fold(value, |sum, control| sum.wrapping_add(Fnv1a::new().text(&control.value).0));
            values.push(value);
            hashes.push(hash);
            text_lines.push(text_line_count);
        }
        let mut rows = Self { snapshot, hashes, values, text_lines, items: Vec::new(), item_starts: Vec::new() };
        for (index, block) in snapshot.blocks.iter().enumerate() {
            // An item with only buttons or fields, as in a toolbar, says nothing about them.
            let is_row = is_item(block.role) && block.lines.len() <= MAX_ROW_LINES && rows.has_own_text(&block.lines);
            let item = is_row.then_some(index).or_else(|| *rows.items.get(block.parent?)?);
            rows.items.push(item);
        }
        rows.item_starts = rows.starts_among_siblings();
        rows
    }

    /// A row whose details have changed is the same row only while its list has the same rows. Otherwise a grid that
    /// reuses its elements would pass one row off as another that starts with the same word.
    fn starts_among_siblings(&self) -> Vec<Option<u64>> {
        let blocks = &self.snapshot.blocks;
        let items = blocks.iter().enumerate().filter(|&(index, _)| self.items.get(index) == Some(&Some(index)));
        let mut items: Vec<_> = items.map(|(index, item)| (item.parent, index, self.start(&item.lines, ""))).collect();
        items.sort_by_key(|item| item.0);
        let mut starts = vec![None; blocks.len()];
        for siblings in items.chunk_by(|a, b| a.0 == b.0) {
            let own: Vec<_> = siblings.iter().map(|item| item.2).collect();
            let all = own.iter().fold(0, |sum: u64, start| sum.wrapping_add(*start));
            for (item, own) in siblings.iter().zip(unique(&own)) {
                starts.get_mut(item.1).into_iter().for_each(|start| *start = own.map(|own| Fnv1a(own).number(all).0));
            }
        }
        starts
    }

    fn item_of(&self, control: &Control) -> Option<usize> {
        *self.items.get(control.block)?
    }

    fn item_start(&self, control: &Control) -> Option<u64> {
        *self.item_starts.get(self.item_of(control)?)?
    }

    fn name_fingerprint(&self, control: &Control, name: &str) -> Fingerprint {
        let snapshot = self.snapshot;
        let document = snapshot.documents.get(control.document).map_or("", |document| &document.id.0);
        let role = Fnv1a::new().text(document).text(control.role);
        // A frame's name changes with its title, and when its site is allowed.
        let node = control.frame.as_ref().map(|_| control.node.to_string());
        let name = node.as_deref().unwrap_or(name);
        let in_item = control.frame.is_none() && self.item_of(control).is_some();
        let fills_item = || {
            let item = self.item_of(control).and_then(|item| snapshot.blocks.get(item));
            let is_alone = |line: &Line| {
                !line.text.contains(char::is_alphanumeric)
                    && snapshot.controls_on(line).iter().all(|it| it.name == control.name)
            };
            item.is_none_or(|item| {
                item.lines.len() <= 2 && snapshot.lines_in(item.lines.clone()).all(|(_, line)| is_alone(line))
            })
        };
        let own_words = match control.role {
            "columnheader" if !control.caption.is_empty() => Some(&control.caption),
            "link" | "treeitem"
                if fills_item()
                    && snapshot
                        .line_of(control)
                        .is_some_and(|line| line.text.chars().all(|it| matches!(it, CONTROL | ' '))) =>
            {
                Some(&control.name)
            }
            _ => None,
        };
        Fingerprint {
            own_words: own_words.map(|words| role.text(words).0),
            is_title: control.role == "link" && name.len() >= MIN_TITLE_BYTES,
            role: role.0,
            name: role.text(name).0,
            name_without_digits: role.letters(name).0,
            in_item,
            is_labelled_field: role::is_field(control.role) && !control.name_is_guessed,
            is_bare_field_in_use: control.has_focus
                && role::is_field(control.role)
                && control.name.is_empty()
                && !in_item,
            item_start: self.item_start(control).filter(|_| in_item),
            ..Fingerprint::default()
        }
    }

    fn hash(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.hashes.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    fn values(&self, lines: &Range<usize>) -> u64 {
        let sum = |end| self.values.get(end).copied().unwrap_or(0_u64);
        sum(lines.end).wrapping_sub(sum(lines.start))
    }

    fn has_own_text(&self, lines: &Range<usize>) -> bool {
        self.text_lines.get(lines.end) > self.text_lines.get(lines.start)
    }

    /// Widens the rows that read the same as another, up to three times.
    fn distinguishing_rows(&self, duplicates: &[&Control], mut rows: Vec<Range<usize>>) -> Vec<Range<usize>> {
        for width in (1..4).filter(|_| duplicates.len() > 1) {
            let alone = uniqueness(&rows.iter().map(|row| self.hash(row)).collect::<Vec<_>>());
            if !alone.contains(&false) {
                break;
            }
            for (at, row) in rows.iter_mut().enumerate().filter(|&(at, _)| alone.get(at) == Some(&false)) {
                *row = self.candidate_rows(duplicates, at).take(width + 1).last().unwrap_or_default();
            }
        }
        rows
    }

    /// The list item or table row of the duplicate at `at`, and then the blocks of growing size around it that have
    /// text and include no other duplicate.
    fn own_blocks(&self, duplicates: &[&Control], at: usize) -> impl Iterator<Item = Range<usize>> {
        let (own, after_previous) = line_and_after_previous(duplicates, at);
        let before_next = duplicates.get(at + 1).map_or(usize::MAX, |next| next.lines.start.max(own + 1));
        let control = duplicates.get(at).copied();
        let item = control.and_then(|control| self.snapshot.blocks.get(self.item_of(control)?));
        let first = item.map_or(own..own + 1, |item| item.lines.clone());
        let blocks = self.snapshot.blocks_around(control.map_or(0, |control| control.block));
        let wider = blocks.map(|block| block.lines.clone()).take_while(|lines| lines.len() <= MAX_ROW_LINES);
        let mut widest = 0;
        let wider = std::iter::once(first).chain(wider).filter(move |lines| {
            let is_wider = lines.len() > widest;
            widest = widest.max(lines.len());
            is_wider && lines.start >= after_previous && lines.end <= before_next
        });
        wider.filter(|lines| self.has_own_text(lines))
    }

    /// Line ranges around the duplicate at `at`, none of which includes another duplicate.
    fn candidate_rows(&self, duplicates: &[&Control], at: usize) -> impl Iterator<Item = Range<usize>> {
        // Duplicates with the same parent have no block of their own. Each gets the lines since the previous one.
        let (own, after_previous) = line_and_after_previous(duplicates, at);
        let since_previous = after_previous.max(own.saturating_sub(3))..own + 1;
        self.own_blocks(duplicates, at).chain([since_previous])
    }

    /// Hash of a row's cells up to the first with letters that is not `own_name`, and of later ones that look like ids.
    fn start(&self, row: &Range<usize>, own_name: &str) -> u64 {
        let first = self.snapshot.lines_in(row.clone()).find(|&(index, _)| self.has_own_text(&(index..index + 1)));
        let parts = first.into_iter().flat_map(|(_, line)| self.snapshot.leading_parts(line));
        let (mut hash, mut had_letters) = (Fnv1a::new(), false);
        for part in parts.filter(|part| *part != own_name) {
            if !had_letters || counts::is_id(part) {
                hash = hash.text(part);
            }
            had_letters |= part.contains(char::is_alphabetic);
        }
        hash.0
    }

    /// For each duplicate, a hash of how its row and all the other rows start, unless another starts alike.
    fn row_starts(&self, duplicates: &[&Control], rows: &[Range<usize>]) -> Vec<Option<u64>> {
        let start = |(control, row): (&&Control, _)| match self.item_of(control) {
            Some(_) if control.frame.is_none() => self.item_start(control).unwrap_or_default(),
            _ if duplicates.len() > 1 => self.start(row, &control.name),
            _ => {
                let own = self.snapshot.line_of(control).map_or("", |line| &line.text);
                Fnv1a::new().letters(own.split(CONTROL).next().unwrap_or_default()).0
            }
        };
        let starts: Vec<_> = duplicates.iter().zip(rows).map(start).collect();
        let all = starts.iter().fold(0, |sum: u64, start| sum.wrapping_add(*start));
        let with_others = |(start, control): (Option<u64>, &&Control)| match self.item_of(control) {
            Some(_) => start.filter(|&start| start != 0),
            None => start.map(|start| Fnv1a(start).number(all).0),
        };
        unique(&starts).zip(duplicates).map(with_others).collect()
    }

    /// Hash of a heading or a title, without its count and its buttons.
    fn title(&self, line: &Line) -> u64 {
        let first = self.snapshot.leading_parts(line).next().unwrap_or_default();
        Fnv1a::new().text(counts::without_bracketed_count(first)).0
    }

    /// Where each duplicate is. `rows` has the smallest row of each.
    fn places(&self, duplicates: &[&Control], rows: &[Range<usize>]) -> Vec<Place> {
        let snapshot = self.snapshot;
        // A control may have had duplicates a moment ago. Links and cells are too many to allow for that.
        let is_content = matches!(duplicates, [only] if only.is_text() || only.name_is_guessed);
        if is_content || duplicates.len() > MAX_PLACED_DUPLICATES {
            return Vec::new();
        }
        let heading_of = |at: usize| snapshot.line_of(duplicates.get(at)?)?.heading;
        let title_at = |index: usize| snapshot.lines.get(index).map(|line| self.title(line));
        let mut places = vec![Place::default(); duplicates.len()];
        let mut keys: [Vec<u64>; 3] = Default::default();
        for (at, ((control, row), place)) in duplicates.iter().zip(rows).zip(&mut places).enumerate() {
            let (heading, in_item) = (heading_of(at), self.item_of(control).is_some());
            let heading_hash = heading.and_then(title_at);
            let is_alone = heading != heading_of(at + 1) && heading != at.checked_sub(1).and_then(heading_of);
            let mut own_blocks = self.own_blocks(duplicates, at);
            let own_block = own_blocks.next();
            if duplicates.len() > 1 && !in_item {
                place.heading = heading_hash.filter(|_| is_alone);
                place.title = own_blocks.next().filter(|card| card.start < row.start).and_then(|it| title_at(it.start));
            }
            // A section's own button is known by the heading, whatever the section says.
            let is_titled =
                is_alone && !in_item && heading.is_some_and(|it| own_block.is_none_or(|own| own.start == it));
            let row_hash = if is_titled { 0 } else { self.hash(row) };
            let mut key = Fnv1a::new().number(heading_hash.unwrap_or_default()).number(row_hash);
            let (mut blocks, mut start) = (snapshot.blocks_around(control.block), row.start);
            for keys in &mut keys {
                keys.push(key.0);
                start = blocks.find(|block| block.lines.start < start).map_or(start, |block| block.lines.start);
                key = key.number(title_at(start).unwrap_or_default());
            }
        }
        for (depth, keys) in keys.iter().enumerate() {
            for (place, key) in places.iter_mut().zip(unique(keys)) {
                place.keys.get_mut(depth).into_iter().for_each(|slot| *slot = key);
            }
        }
        places
    }
}

/// The line of the duplicate at `at`, and the first line after that of the duplicate before it.
fn line_and_after_previous(duplicates: &[&Control], at: usize) -> (usize, usize) {
    let line_of = |at: usize| duplicates.get(at).map(|duplicate| duplicate.lines.start);
    let own = line_of(at).unwrap_or_default();
    (own, at.checked_sub(1).and_then(line_of).map_or(0, |line| (line + 1).min(own)))
}
