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
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// Long values and lists of options are cut short.
    Brief,
    Whole,
}

impl From<String> for Draft {
    fn from(text: String) -> Self {
        Self { text, controls: Vec::new() }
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
        let is_shown = |control: &Control| detail == Detail::Whole || !control.is_wrapper || snapshot.only_wraps(line);
        let mut controls = snapshot.controls_on(line).iter();
        for (at, run) in line.text.trim_end_matches(CELL).split(CONTROL).enumerate() {
            if at > 0 && !text.is_empty() && reads_as_state(run) {
                text.push_str(" ·");
            } else if at > 0 && run.starts_with(char::is_alphanumeric) {
                text::push_space(&mut text);
            }
            let run = if at > 0 && text.is_empty() { run.trim_start() } else { run };
            push_run(&mut text, run, is_row);
            if let Some(control) = controls.next().filter(|control| is_shown(control)) {
                text::push_space(&mut text);
                push_control(&mut text, control, if control.name_is_in_text { "" } else { &control.name }, detail);
            }
        }
        if is_row {
            text::push_space(&mut text);
            text.push('|');
        }
        let shown = line.controls.clone().filter(|&index| snapshot.controls.get(index).is_some_and(is_shown));
        Self { text, controls: shown.collect() }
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

fn push_control(out: &mut String, control: &Control, name: &str, detail: Detail) {
    out.extend(["[", NUMBER_PLACEHOLDER, "] ", control.role, " "]);
    text::push_quoted(out, name);
    for (attribute, value) in [(" value=", &control.value), (" text=", &control.text)] {
        if !value.is_empty() {
            out.push_str(attribute);
            text::push_quoted(
                out,
                &text::shorten(value, if detail == Detail::Brief { MAX_BRIEF_CHARS } else { usize::MAX }),
            );
        }
    }
    out.push_str(&control.state);
    out.extend(control.hidden.then_some(" hidden"));
    out.extend(control.focused.then_some(" focused"));
    let shown = if detail == Detail::Brief && control.options.len() > MAX_BRIEF_OPTIONS {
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
