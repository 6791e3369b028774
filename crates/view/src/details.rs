//! What a user would call a field, and what sets a control apart from its twins.

use crate::control::Control;
use crate::lookup::Hit;
use crate::snapshot::{CELL, CONTROL, LineKind, NOTE_END, NOTE_START, Snapshot};
use crate::text;
use crate::value_pattern::bare_label;
use crate::view::View;
use protocol::target::TargetDetails;
use protocol::workflow::FieldForm;

const MAX_SECTION_CHARS: usize = 60;
/// Of more twins, only the nearest are compared with a control.
const MAX_COMPARED_TWINS: usize = 20;
const MAX_RADIO_LINES: usize = 30;

impl Control {
    /// Whether setting the field to this text, or to the state that it means, would change nothing.
    pub fn holds(&self, text: &str, state: Option<bool>) -> bool {
        match crate::role::is_toggle(self.role) {
            true => self.flags.checked == state.unwrap_or(true),
            false => self.value == text,
        }
    }

    fn form(&self) -> FieldForm {
        let kind = self.state.split(' ').find_map(|word| word.strip_prefix("type="));
        match (self.role, kind) {
            ("checkbox" | "switch", _) => FieldForm::Toggle,
            (_, Some("date")) => FieldForm::Date,
            (_, Some("time")) => FieldForm::Time,
            (_, Some("datetime-local")) => FieldForm::DateTime,
            (_, Some("month")) => FieldForm::Month,
            ("spinbutton" | "slider", _) => FieldForm::Number,
            _ => FieldForm::Text,
        }
    }
}

fn as_title(text: &str) -> Option<String> {
    let text = text::clean(&text.replace([CELL, CONTROL, NOTE_START, NOTE_END], " "));
    let text = bare_label(text.strip_prefix("group: ").unwrap_or(&text));
    (text.contains(char::is_alphanumeric) && text.chars().count() <= MAX_SECTION_CHARS).then(|| text.to_owned())
}

impl Snapshot {
    /// For a field in a table: the heading of its column, and the first text of its row.
    fn table_titles(&self, index: usize, control: &Control) -> (Option<String>, Option<String>) {
        let Some(line) = self.line_of(control).filter(|line| matches!(line.kind, LineKind::Row { .. })) else {
            return (None, None);
        };
        let before = line.text.split(CONTROL).take(index.saturating_sub(line.controls.start) + 1).collect::<String>();
        let column =
            self.headings_of_row(control.lines.start).get(before.matches(CELL).count()).and_then(|it| as_title(it));
        (column, before.split(CELL).find_map(as_title))
    }

    fn legend_over(&self, control: &Control) -> Option<String> {
        let group = self.blocks_around(control.block).find(|block| matches!(block.role, "group" | "radiogroup"))?;
        as_title(self.lines.get(group.lines.start)?.text.split(CONTROL).next()?)
    }

    /// The text before the first of the radio buttons that stand together.
    fn text_before_radios(&self, control: &Control) -> Option<String> {
        let has_radio =
            |at: &usize| self.lines.get(*at).is_some_and(|it| self.controls_on(it).iter().any(|it| it.role == "radio"));
        let first = (0..=control.lines.start).rev().take(MAX_RADIO_LINES).take_while(has_radio).last()?;
        let above = || self.lines.get(first.checked_sub(1)?).filter(|line| line.controls.is_empty());
        as_title(self.lines.get(first)?.text.split(CONTROL).next()?).or_else(|| as_title(&above()?.text))
    }

    /// What a field is called if that is not its name, and the legend, row or heading that it is under.
    pub(crate) fn label_and_section(&self, index: usize) -> (String, String) {
        let Some(control) = self.controls.get(index).filter(|control| control.is_field) else {
            return Default::default();
        };
        let (column, row) = self.table_titles(index, control);
        let label =
            column.clone().or(row.clone()).filter(|_| control.name_is_guessed && control.naming.replaced.is_none());
        let heading = || as_title(&self.plain_text(self.lines.get(self.heading_over(control.lines.start)?)?));
        let card = || {
            let lines = self.row_around(control.lines.start);
            let mut namesakes =
                self.controls.get(self.controls_on_lines(&lines))?.iter().filter(|it| it.name == control.name);
            let first = self.lines.get(lines.start).filter(|_| namesakes.nth(1).is_none())?;
            as_title(first.text.split(CONTROL).next()?).filter(|title| title != bare_label(&control.name))
        };
        let section = match control.role {
            "radio" => self.legend_over(control).or_else(|| self.text_before_radios(control)),
            _ => row.filter(|row| Some(row) != label.as_ref()).or_else(|| self.legend_over(control)).or_else(card),
        };
        (label.unwrap_or_default(), section.or_else(heading).unwrap_or_default())
    }
}

impl View<'_> {
    /// `context` is the control's own.
    pub fn details(&self, hit: Hit, context: &str) -> TargetDetails {
        let snapshot = self.snapshot;
        let Some((index, own)) =
            (if let Hit::Control(index) = hit { snapshot.controls.get(index).map(|it| (index, it)) } else { None })
        else {
            return TargetDetails::default();
        };
        let is_twin = |at: &usize| {
            let it = &snapshot.controls[*at];
            it.role == own.role && it.identifying_name() == own.identifying_name() && !it.hidden
        };
        let (before, after) = ((0..index).rev().filter(is_twin), (index + 1..snapshot.controls.len()).filter(is_twin));
        let nearest: Vec<_> =
            before.clone().take(MAX_COMPARED_TWINS).chain(after.clone().take(MAX_COMPARED_TWINS)).collect();
        let (label, section) = snapshot.label_and_section(index);
        TargetDetails {
            // The first is for what comes before the first cell.
            columns: snapshot.headings_of_row(own.lines.start).into_iter().skip(1).collect(),
            form: own.form(),
            is_checked: own.flags.checked,
            twins: (before.count() as u32, after.count() as u32),
            has_exact_twin: nearest
                .iter()
                .any(|&at| snapshot.context(snapshot.controls[at].lines.start, own.identifying_name()) == context),
            has_own_section: !section.is_empty()
                && nearest.iter().all(|&at| snapshot.label_and_section(at).1 != section),
            has_options: !own.options.is_empty(),
            label,
            section,
        }
    }
}
