//! Lines in the view's syntax, with placeholders for their controls' numbers.
//!
//! Numbers are filled in last, because only controls that are shown get one, and page breaks must not depend on which
//! controls have been shown.

use crate::control::{Control, STATE_WORDS};
use crate::snapshot::{CELL, CONTROL, Line, LineKind, NOTE_END, NOTE_START, SPANNED, Snapshot};
use crate::text;

/// Stands for a control's number, and counts as many tokens as a number of five digits.
pub(crate) const NUMBER_PLACEHOLDER: &str = "\u{1}0000";

pub(crate) const PLACEHOLDER_START: char = '\u{1}';

const MAX_BRIEF_OPTIONS: usize = 12;
const MAX_BRIEF_CHARS: usize = 300;

#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub text: String,
    /// For each placeholder, the index of its control.
    pub controls: Vec<usize>,
    /// It is one control and nothing else.
    pub is_lone_control: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// As `Brief`, and with less of what a reader can do without. For views of the viewport and reports.
    Terse,
    /// Long values and lists of options are cut short.
    Brief,
    Whole,
}

impl From<String> for Draft {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Draft {
    pub fn of_line(snapshot: &Snapshot, line: &Line, detail: Detail) -> Self {
        let mut text = String::with_capacity(line.text.len() + 32 * line.controls.len());
        match line.kind {
            LineKind::Heading(level) => text.extend(std::iter::repeat_n('#', level.into()).chain([' '])),
            LineKind::Item { ordinal: Some(ordinal), .. } => text = format!("{ordinal}. "),
            // An item that starts with a control needs no bullet.
            LineKind::Item { .. } if !line.text.starts_with(CONTROL) => text.push_str("- "),
            _ if line.text.trim_start().starts_with('#')
                && line.text.trim_start_matches([' ', '#']).len() < line.text.len() - 1 =>
            {
                text.push('\\');
            }
            _ => {}
        }
        let is_row = matches!(line.kind, LineKind::Row { .. });
        let is_shown = |control: &Control| detail != Detail::Terse || !control.is_minor;
        let (mut controls, mut has_text) = (snapshot.controls_on(line).iter(), is_row || !text.is_empty());
        for (at, run) in line.text.trim_end_matches(CELL).split(CONTROL).enumerate() {
            let run = match run.trim() {
                "|" | "·" | "•" if at > 0 && detail == Detail::Terse => "",
                "" if at > 0 => "",
                _ if text.is_empty() && at > 0 => run.trim_start(),
                _ => run,
            };
            if at > 0 && !text.is_empty() && reads_as_state(run) {
                text.push_str(" ·");
            } else if at > 0 && run.starts_with(char::is_alphanumeric) {
                text::push_space(&mut text);
            }
            has_text |= !run.is_empty();
            push_run(&mut text, run, is_row);
            if let Some(control) = controls.next().filter(|control| is_shown(control)) {
                text::push_space(&mut text);
                push_control(&mut text, control, name_in_line(control, is_row && detail == Detail::Terse), detail);
            }
        }
        if is_row {
            text::push_space(&mut text);
            text.push('|');
        }
        let shown = line.controls.clone().filter(|&index| snapshot.controls.get(index).is_some_and(is_shown));
        let controls: Vec<_> = shown.collect();
        Self { text, is_lone_control: controls.len() == 1 && !has_text, controls }
    }

    /// A control as [`Detail::Terse`] gives it within its line.
    pub fn of_control_in(snapshot: &Snapshot, line: &Line, index: usize) -> Self {
        let mut text = String::new();
        if let Some(control) = snapshot.controls.get(index) {
            let name = name_in_line(control, matches!(line.kind, LineKind::Row { .. }));
            push_control(&mut text, control, name, Detail::Terse);
        }
        Self { text, controls: vec![index], is_lone_control: true }
    }

    pub fn of_control(snapshot: &Snapshot, index: usize, detail: Detail) -> Self {
        let mut draft = Self::default();
        if let Some(control) = snapshot.controls.get(index) {
            push_control(&mut draft.text, control, &control.name, detail);
            draft.controls.push(index);
        }
        draft
    }

    /// A control, followed by the text of its row or section if other controls have the same role and name.
    pub fn in_context(snapshot: &Snapshot, index: usize) -> Self {
        let mut draft = Self::of_control(snapshot, index, Detail::Brief);
        let control = snapshot
            .controls
            .get(index)
            .filter(|_| snapshot.fingerprints.get(index).is_some_and(|fingerprint| fingerprint.has_duplicates));
        let context = control.map(|control| snapshot.context(control.lines.start, &control.name)).unwrap_or_default();
        if !context.is_empty() {
            draft.text.extend([" in ", &text::quote(&text::shorten(&context, 60))]);
        }
        draft
    }
}

/// Screen readers get names such as "Edit “Regatta”" for a link that reads "Edit". In a row the rest is plain to see.
fn name_in_line(control: &Control, row_says_the_rest: bool) -> &str {
    let starts_name = || {
        let words = |text: &str| -> Vec<_> {
            text.split(|it: char| !it.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(str::to_lowercase)
                .collect()
        };
        control.caption.contains(char::is_alphabetic) && words(&control.name).starts_with(&words(&control.caption))
    };
    match control {
        Control { name_is_in_text: true, .. } => "",
        _ if row_says_the_rest && starts_name() => &control.caption,
        _ => &control.name,
    }
}

/// Whether text after a control starts with a word such as "checked", which would be misread as the control's state.
fn reads_as_state(run: &str) -> bool {
    let word = run.trim_start().split(|character: char| !character.is_alphabetic()).next();
    word.is_some_and(|word| STATE_WORDS.contains(&word))
}

/// Appends the text between two controls, with its cells and notes written out.
pub(crate) fn push_run(out: &mut String, run: &str, is_row: bool) {
    let run = text::escape_syntax(run);
    if !run.bytes().any(|byte| byte < b' ' || byte == b'|') {
        return out.push_str(if out.ends_with(' ') { run.trim_start_matches(' ') } else { &run });
    }
    let mut in_note = false;
    for character in run.chars() {
        match character {
            CELL => {
                text::push_space(out);
                out.push_str("| ");
            }
            SPANNED => out.push('^'),
            NOTE_START | NOTE_END => {
                in_note = character == NOTE_START;
                out.push(if in_note { '[' } else { ']' });
            }
            '[' if in_note => out.push('('),
            ']' if in_note => out.push(')'),
            '|' if is_row => out.push_str("\\|"),
            ' ' if is_row => text::push_space(out),
            _ => out.push(character),
        }
    }
}

const PARTIAL_VALUE: &str = " (for all of it, pass its number to get_accessibility_tree)";

fn push_control(out: &mut String, control: &Control, name: &str, detail: Detail) {
    out.extend(["[", NUMBER_PLACEHOLDER, "] ", control.role, " "]);
    text::push_quoted(out, name);
    for (attribute, value) in [(" value=", &control.value), (" text=", &control.text)] {
        if !value.is_empty() {
            out.push_str(attribute);
            text::push_quoted(
                out,
                &text::shorten(value, if detail != Detail::Whole { MAX_BRIEF_CHARS } else { usize::MAX }),
            );
        }
    }
    let is_cut = detail != Detail::Whole && control.value.chars().nth(MAX_BRIEF_CHARS).is_some();
    out.extend(((is_cut || control.is_excerpt) && !control.value.is_empty()).then_some(PARTIAL_VALUE));
    out.push_str(&control.state);
    out.extend(control.hidden.then_some(" hidden"));
    out.extend(control.focused.then_some(" focused"));
    let shown = if detail != Detail::Whole && control.options.len() > MAX_BRIEF_OPTIONS {
        MAX_BRIEF_OPTIONS / 2
    } else {
        usize::MAX
    };
    for (at, option) in control.options.iter().take(shown).enumerate() {
        out.push_str(if at == 0 { " options=" } else { "," });
        text::push_quoted(out, option);
    }
    if let Some(left_out @ 1..) = control.options.len().checked_sub(shown) {
        out.push_str(&format!(" and {left_out} more"));
    }
}
