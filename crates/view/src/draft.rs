//! Lines in the view's syntax, with blanks for their controls' numbers.
//!
//! Only the controls that end up shown get numbers, and where pages break must not depend on which those were.

use crate::control::{Control, STATE_WORDS};
use crate::snapshot::{CELL, CONTROL, Line, LineKind, NOTE_END, NOTE_START, SPANNED, Snapshot};
use crate::text;

/// Stands for a number, and costs as many tokens as one of five digits.
pub(crate) const BLANK: &str = "\u{1}0000";

pub(crate) const BLANK_START: char = '\u{1}';

const BRIEF_OPTIONS: usize = 12;
const BRIEF_CHARS: usize = 300;

#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub text: String,
    /// The control that each blank stands for.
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
            // A control is enough to mark an item.
            LineKind::Item { .. } if !line.text.starts_with(CONTROL) => text.push_str("- "),
            _ if line.text.trim_start().starts_with('#')
                && line.text.trim_start_matches([' ', '#']).len() < line.text.len() - 1 =>
            {
                text.push('\\');
            }
            _ => {}
        }
        let is_row = matches!(line.kind, LineKind::Row { .. });
        let mut controls = snapshot.controls_on(line).iter();
        for (at, run) in line.text.trim_end_matches(CELL).split(CONTROL).enumerate() {
            if at > 0 && reads_as_state(run) {
                text.push_str(" ·");
            } else if at > 0 && run.starts_with(char::is_alphanumeric) {
                text.push(' ');
            }
            push_run(&mut text, run, is_row);
            if let Some(control) = controls.next() {
                text::space(&mut text);
                push_control(&mut text, control, detail);
            }
        }
        if is_row {
            text::space(&mut text);
            text.push('|');
        }
        Self { text, controls: line.controls.clone().collect() }
    }

    pub fn of_control(snapshot: &Snapshot, index: usize, detail: Detail) -> Self {
        let mut draft = Self::default();
        if let Some(control) = snapshot.controls.get(index) {
            push_control(&mut draft.text, control, detail);
            draft.controls.push(index);
        }
        draft
    }

    /// A control, and what tells it from its twins if it has any.
    pub fn in_context(snapshot: &Snapshot, index: usize) -> Self {
        let mut draft = Self::of_control(snapshot, index, Detail::Brief);
        let control =
            snapshot.controls.get(index).filter(|_| snapshot.prints.get(index).is_some_and(|print| print.twinned));
        let context = control.map(|control| snapshot.context(control.lines.start, &control.name)).unwrap_or_default();
        if !context.is_empty() {
            draft.text.extend([" in ", &text::quote(&text::shorten(&context, 60))]);
        }
        draft
    }
}

/// Text that follows a control must not pass for its state.
fn reads_as_state(run: &str) -> bool {
    let word = run.trim_start().split(|character: char| !character.is_alphabetic()).next();
    word.is_some_and(|word| STATE_WORDS.contains(&word))
}

/// Appends the text between two controls, with its cells and notes written out.
pub(crate) fn push_run(out: &mut String, run: &str, is_row: bool) {
    let run = text::neutralise(run);
    if !run.bytes().any(|byte| byte < b' ' || byte == b'|') {
        return out.push_str(if out.ends_with(' ') { run.trim_start_matches(' ') } else { &run });
    }
    let mut in_note = false;
    for character in run.chars() {
        match character {
            CELL => {
                text::space(out);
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
            ' ' if is_row => text::space(out),
            _ => out.push(character),
        }
    }
}

fn push_control(out: &mut String, control: &Control, detail: Detail) {
    out.extend(["[", BLANK, "] ", control.role, " "]);
    text::push_quoted(out, &control.name);
    for (attribute, value) in [(" value=", &control.value), (" text=", &control.text)] {
        if !value.is_empty() {
            out.push_str(attribute);
            text::push_quoted(
                out,
                &text::shorten(value, if detail == Detail::Brief { BRIEF_CHARS } else { usize::MAX }),
            );
        }
    }
    out.push_str(&control.state);
    out.extend(control.hidden.then_some(" hidden"));
    out.extend(control.focused.then_some(" focused"));
    let shown =
        if detail == Detail::Brief && control.options.len() > BRIEF_OPTIONS { BRIEF_OPTIONS / 2 } else { usize::MAX };
    for (at, option) in control.options.iter().take(shown).enumerate() {
        out.push_str(if at == 0 { " options=" } else { "," });
        text::push_quoted(out, option);
    }
    if let Some(left_out @ 1..) = control.options.len().checked_sub(shown) {
        out.push_str(&format!(" and {left_out} more"));
    }
}
