//! Puts text into a field or an editor exactly as it is given, and checks what the field then holds.

use super::target::Control;
use super::typing::{Caret, Keyboard};
use super::{Action, delivered};
use crate::error::ActionError;
use crate::text::{Formatted, HeldText, count_formats, fold, looks_formatted, missing_formats};
use host::PageError;
use protocol::act::Field;
use protocol::page::NodeAddress;
use protocol::text::{EditText, ReadAllRichText, TextKind};
use std::ops::Range;

/// The view shows a shorter value whole, so the model knows what it replaces.
const MAX_SHOWN_CHARS: usize = 300;
/// An editor that has just got the focus may put its own selection back.
const SELECTION_TRIES: usize = 3;
const LOOK_FIRST: &str = "Read it before you write again. Control+Z undoes a step.";
pub(super) const MADE_BLOCKS: &str = " The editor put the text into blocks, each a field of its own.";

/// How a text is to be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Plain,
    /// It is formatted in a rich editor. Any other field takes it as it stands.
    Markdown,
}

/// A text field that has the focus.
pub(super) struct Editor<'a> {
    pub address: NodeAddress,
    pub field: &'a Field,
    pub keyboard: Keyboard,
    /// The text of all rich editors in its document, as it got the focus.
    pub all_before: String,
}

impl Editor<'_> {
    pub fn kind(&self) -> TextKind {
        self.field.text_kind.unwrap_or(TextKind::SingleLine)
    }
}

pub(super) fn with_plain_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `None` if the text is to be written as it stands.
pub(super) fn formatted(field: &Field, text: &str, markup: Markup) -> Result<Option<Formatted>, ActionError> {
    let parsed =
        (markup == Markup::Markdown && field.text_kind == Some(TextKind::Rich)).then(|| Formatted::parse(text));
    parsed.transpose().map_err(|why| ActionError::Failed(format!("Nothing was written: {why}")))
}

/// For text that went into a field as it stands.
pub(super) fn markdown_advice(field: &Field, text: &str) -> &'static str {
    match field.text_kind == Some(TextKind::Rich) && looks_formatted(text) {
        true => " Its markup stayed text. To format, write Markdown with markdown: true.",
        false => "",
    }
}

/// Says what has gone with a text that was replaced, unless the model has seen all of that.
pub(super) fn describe_replaced(old: &HeldText) -> String {
    let (length, formats) = (old.text.trim_end().chars().count(), old.formats());
    match length {
        _ if old.is_secret => String::new(),
        1.. if !formats.is_empty() => format!(
            " That replaced all its {length} characters and their formatting: {}. edit_text changes only a passage.",
            count_formats(&formats)
        ),
        0..=MAX_SHOWN_CHARS => String::new(),
        _ => format!(" That replaced all its {length} characters. edit_text changes only a passage."),
    }
}

/// What two texts must share to count as the same. A rich editor decides on spaces and empty lines for itself, and may
/// set its own quotes and dashes.
fn comparable(text: &str, kind: Option<TextKind>) -> String {
    if kind != Some(TextKind::Rich) {
        return text.to_owned();
    }
    let lines = text.lines().map(|line| fold(line).trim().to_owned()).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

impl Action<'_> {
    /// Gives a field the focus, with the caret at its end.
    pub(super) async fn open_editor<'a>(
        &mut self,
        control: &Control,
        field: &'a Field,
    ) -> Result<Editor<'a>, ActionError> {
        let keyboard = self.focus(control, field.node, Caret::AtEnd).await?;
        // An editor learns of the focus and the caret from events that are yet to come.
        self.settle().await;
        let (address, is_rich) = (control.address(), field.text_kind == Some(TextKind::Rich));
        let all_before = if is_rich { self.browser.ask_at(&address, ReadAllRichText).await? } else { String::new() };
        Ok(Editor { address, field, keyboard, all_before })
    }

    pub(super) async fn text_in(&mut self, editor: &Editor<'_>) -> Result<HeldText, ActionError> {
        self.page.text_of(&editor.address, editor.field).await
    }

    /// Returns whether a field of plain text lets a part of it be selected. A rich editor that does not is an error.
    pub(super) async fn select(
        &mut self,
        editor: &Editor<'_>,
        held: &HeldText,
        bytes: &Range<usize>,
    ) -> Result<bool, ActionError> {
        let (node, start, end) = (editor.field.node, held.utf16_offset(bytes.start), held.utf16_offset(bytes.end));
        if editor.kind() != TextKind::Rich {
            return self.change_selection(editor, EditText::Select(node, start, end)).await;
        }
        for _ in 0..SELECTION_TRIES {
            if self.change_selection(editor, EditText::Select(node, start, end)).await?
                && self.browser.ask_at(&editor.address, EditText::IsSelected(node, start, end)).await?
            {
                return Ok(true);
            }
        }
        Err(ActionError::Failed(
            "The editor did not let that passage be selected. Click into it, and call again.".into(),
        ))
    }

    pub(super) async fn select_all(&mut self, editor: &Editor<'_>) -> Result<(), ActionError> {
        self.change_selection(editor, EditText::SelectAll(editor.field.node)).await.map(drop)
    }

    async fn change_selection(&mut self, editor: &Editor<'_>, request: EditText) -> Result<bool, ActionError> {
        let is_selected = self.browser.ask_at(&editor.address, request).await?;
        self.settled = None;
        if editor.kind() == TextKind::Rich {
            self.settle().await;
        }
        Ok(is_selected)
    }

    /// Returns whether the editor took it.
    pub(super) async fn paste(
        &mut self,
        editor: &Editor<'_>,
        text: &str,
        html: Option<&str>,
    ) -> Result<bool, ActionError> {
        let request = EditText::Paste { node: editor.field.node, text: text.into(), html: html.map(Into::into) };
        self.change_text(editor, request).await
    }

    /// Returns whether the editor took the change.
    pub(super) async fn change_text(&mut self, editor: &Editor<'_>, request: EditText) -> Result<bool, ActionError> {
        self.mark_changed();
        match self.browser.ask_at(&editor.address, request).await {
            Err(error) => Ok(delivered(Err(error)).map(|()| true)?),
            Ok(taken) => Ok(taken),
        }
    }

    /// Puts text in the place of the selection. It presses no Enter, which would send a message in a chat.
    pub(super) async fn write(&mut self, editor: &Editor<'_>, text: &str) -> Result<(), ActionError> {
        // A rich editor may take an inserted line break for Enter, and never a pasted one.
        let is_pasted = editor.kind() == TextKind::Code || (editor.kind() == TextKind::Rich && text.contains('\n'));
        match text {
            _ if is_pasted && self.paste(editor, text, None).await? => Ok(()),
            "" => self.press_named(&editor.keyboard, "Backspace").await,
            _ => self.insert(&editor.keyboard, text).await,
        }
    }

    /// Replaces all of a rich or a code editor's text.
    pub(super) async fn rewrite(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        text: &str,
        html: Option<&str>,
    ) -> Result<(), ActionError> {
        // In an empty block, a block editor takes the shortcut to mean all blocks, and Backspace to delete the block.
        let is_empty = old.formats().is_empty() && comparable(&old.text, editor.field.text_kind).is_empty();
        let is_code = editor.kind() == TextKind::Code;
        let is_selected = is_empty || (is_code && self.select(editor, old, &(0..old.text.len())).await?);
        if !is_selected {
            self.select_all(editor).await?;
        }
        let is_cleared = !old.formats().is_empty();
        if is_cleared {
            self.clear_selected_blocks(editor).await?;
        }
        match html {
            _ if text.is_empty() && (is_empty || is_cleared) => Ok(()),
            Some(_) if self.paste(editor, text, html).await? => Ok(()),
            _ => self.write(editor, text).await,
        }
    }

    /// Deletes the selection, which is all of a rich text. An editor keeps the first block's formatting for what comes
    /// next, so that is removed too.
    async fn clear_selected_blocks(&mut self, editor: &Editor<'_>) -> Result<(), ActionError> {
        // A second Backspace makes a paragraph of an empty block.
        for _ in 0..2 {
            self.press_named(&editor.keyboard, "Backspace").await?;
            self.settle().await;
            if self.text_in(editor).await?.formats().is_empty() {
                return Ok(());
            }
        }
        // Quill keeps an empty heading, unless a paragraph comes before it.
        if self.paste(editor, ".\n.", Some("<p>.</p><p>.</p>")).await? {
            self.settle().await;
            self.select_all(editor).await?;
            self.press_named(&editor.keyboard, "Backspace").await?;
            self.settle().await;
        }
        Ok(())
    }

    /// The field's text once the page has settled, or an error unless that is `wanted`. `None` if the text is whole,
    /// and the editor has made several fields of it.
    pub(super) async fn read_back_text(
        &mut self,
        control: &mut Control,
        editor: &Editor<'_>,
        wanted: &str,
    ) -> Result<Option<HeldText>, ActionError> {
        self.settle().await;
        let wanted = comparable(wanted, editor.field.text_kind);
        let held = match self.inspect(control).await {
            Ok(field) => self.page.text_of(&control.address(), &field).await,
            Err(error) => Err(error),
        };
        let has = held.as_ref().map(|held| comparable(&held.text, editor.field.text_kind)).ok();
        if has.as_ref() == Some(&wanted) {
            return held.map(Some);
        }
        if editor.kind() == TextKind::Rich && !wanted.is_empty() {
            let all_after = self.browser.ask_at(&editor.address, ReadAllRichText).await?;
            let lines = format!("\n{wanted}\n");
            let count = |all: &str| format!("\n{}\n", comparable(all, Some(TextKind::Rich))).matches(&lines).count();
            // The field itself may have the text, with more around it that should have gone.
            if count(&all_after) > count(&editor.all_before) && has.as_ref().is_none_or(|has| !has.contains(&wanted)) {
                return Ok(None);
            }
        }
        let held = match held {
            Err(ActionError::Page(PageError::Stale) | ActionError::Failed(_)) if editor.kind() == TextKind::Rich => {
                let text =
                    format!("{control} took the text and was replaced, and the page holds other text. {LOOK_FIRST}");
                return Err(ActionError::Failed(text));
            }
            held => held?,
        };
        let has = has.unwrap_or_default();
        let shared = has.bytes().zip(wanted.bytes()).take_while(|(has, wanted)| has == wanted).count();
        let has = HeldText::plain(has, held.is_secret);
        let place =
            self.page.quote_excerpt(&has, &(shared..shared)).map(|it| format!(" Where it differs, it reads {it}."));
        Err(ActionError::Failed(format!(
            "{control} does not hold that: it refused or changed the text.{} {LOOK_FIRST}",
            place.unwrap_or_default()
        )))
    }
}

/// Fails if the editor has dropped any formatting from what was written into these bytes.
pub(super) fn check_formatting(
    control: &Control,
    held: &HeldText,
    bytes: &Range<usize>,
    written: &Formatted,
) -> Result<(), ActionError> {
    let dropped = missing_formats(written.formats.clone(), &held.formats_in(bytes));
    match dropped.is_empty() {
        true => Ok(()),
        false => Err(ActionError::Failed(format!(
            "{control} has the text, but dropped some formatting: {}. Select the words with edit_text, and use its toolbar.",
            count_formats(&dropped)
        ))),
    }
}
