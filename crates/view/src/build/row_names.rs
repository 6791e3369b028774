//! Names the checkbox or the star of a row by a few of the row's words.

use crate::control::Control;
use crate::snapshot::{CELL, CONTROL, Line, LineKind, NOTE_START, Snapshot};
use crate::surroundings::is_item;
use crate::{role, text};
use std::collections::HashMap;

const MAX_WORDS: usize = 3;
const MAX_CHARS: usize = 24;
/// Icons that mark their row. Others, such as a row's bin, already say what they do.
const MARKS: &[&str] = &["star", "flag", "heart", "bookmark", "pin", "favorite", "check", "checkbox"];

/// The word for a control that only marks something.
fn mark_of(control: &Control) -> Option<&'static str> {
    let words = control.name.strip_suffix(" icon")?;
    MARKS.iter().copied().find(|mark| words.split(' ').any(|word| word == *mark))
}

pub(super) fn name_by_rows(snapshot: &mut Snapshot) {
    let is_unnamed = |control: &Control| control.name_is_guessed && control.naming.replaced.is_none();
    let mut marks: HashMap<&str, usize> = HashMap::new();
    for mark in snapshot.controls.iter().filter(|it| is_unnamed(it)).filter_map(mark_of) {
        *marks.entry(mark).or_default() += 1;
    }
    let repeated_mark = |control: &Control| mark_of(control).filter(|mark| marks.get(mark) > Some(&1));
    let needs_row = |it: &Control| is_unnamed(it) && (role::is_toggle(it.role) || repeated_mark(it).is_some());
    let mut names = Vec::new();
    for (at, line) in snapshot.lines.iter().enumerate() {
        let controls = snapshot.controls_on(line);
        let Some(row) = controls.iter().any(needs_row).then(|| row_words(snapshot, at)).flatten() else { continue };
        let in_item = snapshot.blocks_holding(at).take(6).any(|block| is_item(block.role));
        let is_table = matches!(line.kind, LineKind::Row { .. });
        let has_several = controls.iter().filter(|it| role::is_toggle(it.role)).nth(1).is_some();
        let headers = if has_several { column_headers(snapshot, line) } else { Vec::new() };
        let (texts, mut column): (Vec<_>, usize) = (line.text.split(CONTROL).collect(), 0);
        for ((index, control), around) in line.controls.clone().zip(controls).zip(texts.windows(2)) {
            let [before, after] = around else { continue };
            column += before.matches(CELL).count();
            let beside = [before.rsplit(CELL).next(), after.split(CELL).next()];
            let has_label = beside.into_iter().flatten().any(|text| text.contains(char::is_alphanumeric));
            let name = match (repeated_mark(control), headers.get(column).filter(|it| !it.is_empty())) {
                _ if !needs_row(control) => continue,
                (Some(mark), _) => format!("{mark}: {row}"),
                _ if has_label && in_item && !has_several && !control.name.is_empty() => first_words(&control.name),
                _ if has_label && !control.name.is_empty() => continue,
                (_, Some(header)) => format!("{header}: {row}"),
                _ if is_table || !has_several => row.clone(),
                _ => continue,
            };
            names.push((index, name));
        }
    }
    for (index, name) in names {
        if let Some(control) = snapshot.controls.get_mut(index).filter(|control| control.name != name) {
            control.naming.replaced = Some(std::mem::replace(&mut control.name, name));
            control.naming.is_from_row = true;
        }
    }
}

fn first_words(text: &str) -> String {
    let text = text.trim();
    let ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]).take(MAX_WORDS);
    match ends.take_while(|&end| text[..end].chars().count() <= MAX_CHARS).last() {
        Some(end) if end < text.len() => format!("{}…", &text[..end]),
        _ => text::shorten(text, MAX_CHARS).into_owned(),
    }
}

/// The first words of the row that a line is in: of its first cell with letters, or else with digits.
fn row_words(snapshot: &Snapshot, index: usize) -> Option<String> {
    let row = snapshot.row_around(index);
    let is_item = snapshot.blocks_holding(index).any(|block| is_item(block.role) && block.lines == row);
    let has_toggle = |line| snapshot.controls_on(line).iter().take(8).any(|it| role::is_toggle(it.role));
    // Text that several lines of checkboxes share is not the row of any of them.
    if !is_item && snapshot.lines_in(row.clone()).any(|(other, line)| other != index && has_toggle(line)) {
        return None;
    }
    // A link that the next row has too, such as "edit", does not say which row this is.
    let neighbours = [row.start.checked_sub(1), Some(row.end)].map(|line| snapshot.lines.get(line?));
    let is_shared = |part: &str| {
        neighbours.iter().flatten().any(|line| snapshot.controls_on(line).iter().take(8).any(|it| it.name == part))
    };
    let parts = snapshot.lines_in(row).flat_map(|(_, line)| snapshot.leading_parts(line));
    let parts: Vec<_> = parts.filter(|part| !is_shared(part)).collect();
    let mut parts = parts.into_iter().filter(|part| !part.contains(NOTE_START));
    // A lone letter is an avatar.
    let is_words = |part: &&str| part.contains(char::is_alphabetic) && part.len() > 1;
    parts.clone().find(is_words).or_else(|| parts.find(|it| it.contains(char::is_alphanumeric))).map(first_words)
}

/// The text of each header of a row's table, by the number of cells that have begun at that column.
fn column_headers(snapshot: &Snapshot, row: &Line) -> Vec<String> {
    let LineKind::Row { header: Some(header) } = row.kind else { return Vec::new() };
    let Some(header) = snapshot.lines.get(header) else { return Vec::new() };
    let expanded =
        snapshot.expand_controls(header, |out, it| out.extend((!it.name_is_guessed).then(|| it.shown_text())));
    expanded.split(CELL).map(|cell| first_words(&text::clean(cell))).collect()
}
