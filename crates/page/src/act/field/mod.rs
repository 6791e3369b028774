//! Makes a field of any kind hold a value, and reads it back.

mod choice;
mod drawn;
mod list;
mod meaning;

pub use choice::parse_bool;

use super::pointer::Click;
use super::target::Control;
use super::typing::Caret;
use super::writing::{self, Markup, with_plain_line_breaks};
use super::{Action, delivered};
use crate::error::ActionError;
use crate::text::HeldText;
use host::{PageError, quote};
use meaning::{ValueMatch, compare_value};
use protocol::act::{AssignField, Field, FieldKind, InspectField, PointerPurpose};
use protocol::text::TextKind;

/// The most key presses that a slider is given.
const MAX_STEPS: usize = 1_000;
/// A longer value is described in an error, and not repeated.
const MAX_REPEATED_CHARS: usize = 200;

const DIFFERS: &str = "The page changed or refused the value: see what it holds now.";

impl Action<'_> {
    pub(super) async fn inspect(&mut self, control: &mut Control) -> Result<Field, ActionError> {
        let address = control.address();
        match self.browser.ask_at(&address, InspectField(address.node)).await {
            Err(PageError::Stale) => self.find_again(control).await?,
            field => return Ok(field?),
        }
        Ok(self.browser.ask_at(&control.address(), InspectField(control.address().node)).await?)
    }

    pub(super) async fn writable_field(&mut self, control: &mut Control) -> Result<Field, ActionError> {
        match self.inspect(control).await? {
            field if field.disabled => Err(control.refusal(&protocol::act::Obstacle::Disabled)),
            field if field.read_only && !matches!(field.kind, FieldKind::Combo { .. } | FieldKind::DrawnDropdown) => {
                Err(ActionError::Failed(format!("{control} is read-only. If it has a picker, click it and use that.")))
            }
            field => Ok(field),
        }
    }

    /// The field after the page has settled. If it has gone by then, the field as it was just after the change.
    async fn read_back(&mut self, control: &mut Control) -> Result<Field, ActionError> {
        let address = control.address();
        let at_once = self.browser.ask_at(&address, InspectField(address.node)).await;
        self.settle().await;
        match self.inspect(control).await {
            Err(ActionError::Page(error @ PageError::DialogOpen)) => Err(error.into()),
            Err(_) => Ok(at_once.inspect_err(|_| self.field_left = self.input_sent)?),
            settled => settled,
        }
    }

    /// Says what was done. It never repeats a secret field's value.
    pub async fn set_field(
        &mut self,
        control: &mut Control,
        value: &str,
        markup: Markup,
        submit: bool,
    ) -> Result<String, ActionError> {
        let mut stand_in = self.stand_in(control, value).await?;
        let control = match &mut stand_in {
            Some((drawn, is_loaded)) => {
                self.wait_until_reachable(drawn, PointerPurpose::Hover).await?;
                if *is_loaded { control } else { drawn }
            }
            None => {
                self.wait_until_reachable(control, PointerPurpose::Hover).await?;
                control
            }
        };
        let field = self.writable_field(control).await?;
        let mut summary = match &field.kind {
            FieldKind::Text => self.set_text(control, &field, value, markup).await?,
            FieldKind::Combo { editable: true, free } if *free || submit || value.is_empty() => {
                self.set_text(control, &field, value, markup).await?
            }
            FieldKind::Combo { .. } => self.set_combo(control, field, value).await?,
            FieldKind::DrawnDropdown => self.set_drawn(control, value).await?,
            FieldKind::WholeValue(kind) => self.set_whole(control, &field, kind, value).await?,
            FieldKind::Select { multiple } => self.set_select(control, &field, *multiple, value).await?,
            FieldKind::Radio
                if parse_bool(value).is_none()
                    || field.choices.iter().any(|c| compare_value(&c.label, value, "") == ValueMatch::Same) =>
            {
                self.set_group(control, field, value).await?
            }
            FieldKind::Toggle | FieldKind::Radio => self.set_toggle(control, &field, value).await?,
            FieldKind::Group => self.set_group(control, field, value).await?,
            FieldKind::Stepper => self.set_stepper(control, &field, value).await?,
            FieldKind::File => {
                return Err(ActionError::Failed(format!(
                    "{control} takes a file. Use upload_file, or ask the user to attach it."
                )));
            }
            FieldKind::Other => return Err(not_a_field(control)),
        };
        if submit {
            let node = self.inspect(control).await?.node;
            let keyboard = self.focus(control, node, Caret::AtEnd).await?;
            self.press_named(&keyboard, "Enter").await?;
            summary.push_str(" Pressed Enter.");
        }
        Ok(summary)
    }

    /// For a hidden select, the combo box that a library draws in its place, and whether the select has `value`. It has
    /// only the options that the library has loaded so far.
    async fn stand_in(&mut self, control: &mut Control, value: &str) -> Result<Option<(Control, bool)>, ActionError> {
        if !matches!(control.target.record.role.as_str(), "combobox" | "listbox") {
            return Ok(None);
        }
        self.confirm(control).await?;
        let field = self.inspect(control).await?;
        let is_multiple = field.kind == FieldKind::Select { multiple: true };
        Ok(field
            .stand_in
            .map(|node| (control.drawn_as(node), choice::pick_many(&field.choices, value, is_multiple).is_ok())))
    }

    pub(super) async fn assign(&mut self, control: &Control, change: AssignField) -> Result<bool, ActionError> {
        self.mark_changed();
        match self.browser.ask_at(&control.address(), change).await {
            Err(error) => Ok(delivered(Err(error)).map(|()| true)?),
            Ok(taken) => Ok(taken),
        }
    }

    /// For a field that is no editor.
    async fn replace_text(&mut self, control: &Control, field: &Field, text: &str) -> Result<(), ActionError> {
        let keyboard = self.focus(control, field.node, Caret::OverAll).await?;
        match with_plain_line_breaks(text).as_str() {
            "" if field.value.is_empty() => Ok(()),
            "" => self.press_named(&keyboard, "Backspace").await,
            text if field.text_kind == Some(TextKind::MultiLine) => self.insert(&keyboard, text).await,
            text => self.insert(&keyboard, &text.replace('\n', " ")).await,
        }
    }

    async fn set_text(
        &mut self,
        control: &mut Control,
        field: &Field,
        value: &str,
        markup: Markup,
    ) -> Result<String, ActionError> {
        if !matches!(field.text_kind, Some(TextKind::Rich | TextKind::Code)) {
            self.replace_text(control, field, value).await?;
            self.assign(control, AssignField::Commit(field.node)).await?;
            let old = HeldText::plain(field.value.clone(), field.is_secret);
            return Ok(self.read_back_value(control, value).await? + &writing::describe_replaced(&old));
        }
        let value = with_plain_line_breaks(value);
        let formatted = writing::formatted(field, &value, markup)?;
        let editor = self.open_editor(control, field).await?;
        let old = self.text_in(&editor).await?;
        let (text, html) = formatted.as_ref().map_or((&value, None), |it| (&it.text, Some(it.html.as_str())));
        self.rewrite(&editor, &old, text, html).await?;
        let summary = match self.read_back_text(control, &editor, text).await {
            Ok(Some(new)) => {
                if let Some(formatted) = &formatted {
                    writing::check_formatting(control, &new, &(0..new.text.len()), formatted)?;
                }
                format!("Set {control}.")
            }
            Ok(None) => format!("Set {control}.{}", writing::MADE_BLOCKS),
            // An editable cell or label may reformat a short value or go away, as a field does.
            Err(_) if formatted.is_none() && field.text_kind == Some(TextKind::Rich) && !value.contains('\n') => {
                self.read_back_value(control, &value).await?
            }
            Err(error) => return Err(error),
        };
        let advice = if formatted.is_none() { writing::markdown_advice(field, &value) } else { "" };
        Ok(summary + &writing::describe_replaced(&old) + advice)
    }

    async fn read_back_value(&mut self, control: &mut Control, value: &str) -> Result<String, ActionError> {
        let held = self.read_back(control).await?;
        // A mask may group a card's digits, but a password with another case is another password.
        let must_be_exact = held.is_secret && value.contains(char::is_alphabetic);
        match compare_value(&held.value, value, &held.language) {
            ValueMatch::Same => Ok(format!("Set {control}.")),
            ValueMatch::Reformatted if !must_be_exact => {
                Ok(format!("Set {control}, and the page reformatted the value."))
            }
            _ => Err(ActionError::Failed(format!("{control} {}. type_ax types key by key.", difference(&held, value)))),
        }
    }

    async fn set_whole(
        &mut self,
        control: &mut Control,
        field: &Field,
        kind: &str,
        value: &str,
    ) -> Result<String, ActionError> {
        let (value, form) = choice::to_input_format(kind, value);
        let misfit = |control: &Control| ActionError::Failed(format!("{control} takes {form}."));
        let value = value.ok_or_else(|| misfit(control))?;
        self.focus(control, field.node, Caret::AtEnd).await?;
        if !self.assign(control, AssignField::Value(field.node, value.clone())).await? {
            return Err(misfit(control));
        }
        let held = self.read_back(control).await?.value;
        match held == value || held.parse::<f64>().is_ok_and(|held| value.parse() == Ok(held)) {
            true => Ok(format!("Set {control}.")),
            false => {
                Err(ActionError::Failed(format!("{control} holds {} instead, the nearest it allows.", quote(&held))))
            }
        }
    }

    async fn set_select(
        &mut self,
        control: &mut Control,
        field: &Field,
        multiple: bool,
        value: &str,
    ) -> Result<String, ActionError> {
        let picked = choice::pick_many(&field.choices, value, multiple).map_err(|why| refuse(control, &why))?;
        let labels: Vec<&str> = picked.iter().map(|choice| choice.label.as_str()).collect();
        self.assign(control, AssignField::Options(field.node, picked.iter().map(|choice| choice.node).collect()))
            .await?;
        let after = self.read_back(control).await?.choices;
        let held: Vec<&str> =
            after.iter().filter(|choice| choice.selected).map(|choice| choice.label.as_str()).collect();
        match held.len() == labels.len() && held.iter().all(|label| labels.contains(label)) {
            true => Ok(format!("Chose {} in {control}.", quote(&labels.join(", ")))),
            false => Err(ActionError::Failed(format!("{control} does not hold that. {DIFFERS}"))),
        }
    }

    async fn set_toggle(&mut self, control: &mut Control, field: &Field, value: &str) -> Result<String, ActionError> {
        let on = parse_bool(value).ok_or_else(|| refuse(control, "it takes true or false."))?;
        let (wanted, state) = (on.to_string(), if on { "on" } else { "off" });
        if field.kind == FieldKind::Radio && !on && field.value != wanted {
            return Err(refuse(control, "a radio button goes off when another of its group is chosen."));
        }
        let mut held = field.value.clone();
        // From "mixed" it may take two clicks.
        for _ in 0..1 + usize::from(held == "mixed") {
            if held != wanted {
                self.click(control, Click::PLAIN).await?;
                held = self.read_back(control).await?.value;
            }
        }
        match held == wanted {
            true => Ok(format!("{control} is {state}.")),
            false => Err(ActionError::Failed(format!("{control} was clicked and did not go {state}."))),
        }
    }

    async fn set_stepper(&mut self, control: &mut Control, field: &Field, value: &str) -> Result<String, ActionError> {
        let number = |text: &str| text.trim().trim_end_matches('%').parse::<f64>().ok().filter(|n| n.is_finite());
        let wanted = number(value).ok_or_else(|| refuse(control, "it takes a number."))?;
        let mut held =
            number(&field.value).ok_or_else(|| refuse(control, "it tells no value. Use press_keys or drag_drop."))?;
        let keyboard = self.focus(control, field.node, Caret::AtEnd).await?;
        let rising = wanted > held;
        let mut keys =
            if rising { ["ArrowRight", "ArrowUp"] } else { ["ArrowLeft", "ArrowDown"] }.into_iter().peekable();
        for _ in 0..MAX_STEPS {
            let Some(key) = keys.peek().filter(|_| held != wanted && (wanted > held) == rising) else { break };
            self.press_named(&keyboard, key).await?;
            let mut now = number(&self.inspect(control).await?.value);
            if now == Some(held) {
                now = number(&self.read_back(control).await?.value);
            }
            if now.is_none_or(|now| now == held || (now > held) != rising) {
                keys.next();
            }
            held = now.unwrap_or(held);
        }
        match number(&self.read_back(control).await?.value) == Some(wanted) {
            true => Ok(format!("Set {control}.")),
            false => Err(ActionError::Failed(format!("{control} is at {held}, as near as its arrow keys take it."))),
        }
    }
}

fn refuse(control: &Control, why: &str) -> ActionError {
    ActionError::Failed(format!("{control} was not set: {why}"))
}

fn not_a_field(control: &Control) -> ActionError {
    ActionError::Failed(format!("{control} is not a field. Use click_ax on it."))
}

/// Says what a field holds in the place of `wanted`. A long value is not cut, as half a secret could not be masked.
fn difference(field: &Field, wanted: &str) -> String {
    let shared = field.value.chars().zip(wanted.chars()).take_while(|(held, wanted)| held == wanted).count();
    match field.value.chars().count() {
        _ if field.is_secret => "does not hold that".to_owned(),
        0 => "is empty: the page refused the value".to_owned(),
        1..=MAX_REPEATED_CHARS => format!("holds {} instead", view::quote(&field.value)),
        length if length == shared => format!("holds only the first {length} characters"),
        _ => format!("holds other text from character {} on", shared + 1),
    }
}
