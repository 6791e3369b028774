//! Changes or selects one passage of a field's text, and leaves the rest untouched.

use super::Action;
use super::target::Control;
use super::writing::{self, Editor, Markup, with_plain_line_breaks};
use crate::error::ActionError;
use crate::text::{Change, Formatted, HeldText, Miss, Passage, apply, count_formats, missing_formats};
use protocol::act::{AssignField, Field, PointerPurpose};
use protocol::text::{EditText, TextKind};
use std::ops::Range;

impl Action<'_> {
    /// Selects it, as for a button of the editor's toolbar.
    pub async fn select_passage(&mut self, control: &mut Control, find: &str) -> Result<String, ActionError> {
        let field = self.text_field(control).await?;
        let (editor, held, quoted) = self.open_at_passage(control, &field, find).await?;
        let find = quoted.map_or_else(|| with_plain_line_breaks(find), |quoted| quoted.text);
        let bytes = self.passage(control, &held, &find)?.bytes;
        match self.select(&editor, &held, &bytes).await? {
            true => Ok(format!("Selected it in {control}.")),
            false => Err(ActionError::Failed(format!("{control} lets a passage be selected only with press_keys."))),
        }
    }

    pub async fn edit_passage(
        &mut self,
        control: &mut Control,
        find: &str,
        replace: &str,
        mut markup: Markup,
    ) -> Result<String, ActionError> {
        let field = self.text_field(control).await?;
        let (mut find, mut replace) = (with_plain_line_breaks(find), with_plain_line_breaks(replace));
        if field.text_kind == Some(TextKind::SingleLine) && replace.contains('\n') {
            return Err(ActionError::Failed(format!("{control} holds one line, so it takes no line break.")));
        }
        let (editor, old, quoted) = self.open_at_passage(control, &field, &find).await?;
        // The model has quoted the text as it read it, so its replacement is Markdown too.
        if let Some(quoted) = quoted {
            match writing::formatted(&field, &replace, Markup::Markdown)? {
                Some(new) if new.has_markup_of(&quoted) && new.text != quoted.text => {
                    (replace, markup) = (new.text, Markup::Plain)
                }
                _ => markup = Markup::Markdown,
            }
            find = quoted.text;
        }
        let passage = self.passage(control, &old, &find)?;

        let mut written = None;
        let changes = if writing::formatted(&field, &replace, markup)?.is_some() {
            let (change, formatted) = self.write_markdown(&editor, &old, (&passage, &find), &replace).await?;
            written = Some(formatted);
            vec![change]
        } else {
            let changes = passage.changes(&replace, &old.edges());
            self.make_changes(&editor, &old, &changes).await?;
            changes
        };
        let Some((first, last)) = changes.first().zip(changes.last()) else {
            return Ok(format!("{control} reads so already. Nothing was changed."));
        };
        if matches!(field.text_kind, Some(TextKind::SingleLine | TextKind::MultiLine)) {
            self.assign(control, AssignField::Commit(field.node)).await?;
        }

        let Some(new) = self.read_back_text(control, &editor, &apply(&old.text, &changes)).await? else {
            return Ok(format!("Changed {control}.{}", writing::MADE_BLOCKS));
        };
        let end = new.text.len().saturating_sub(old.text.len() - last.bytes.end);
        let bytes = first.bytes.start.min(end)..end;
        if let Some(written) = &written {
            writing::check_formatting(control, &new, &bytes, written)?;
        }
        let reads = self.page.quote_excerpt(&new, &bytes).map(|excerpt| format!(" It now reads {excerpt}."));
        let advice = if written.is_none() { writing::markdown_advice(&field, &replace) } else { "" };
        Ok(format!("Changed {control}.{}{}{advice}", reads.unwrap_or_default(), describe_loss(&old, &new)))
    }

    async fn text_field(&mut self, control: &mut Control) -> Result<Field, ActionError> {
        self.wait_until_reachable(control, PointerPurpose::Hover).await?;
        let field = self.writable_field(control).await?;
        match field.text_kind {
            Some(_) => Ok(field),
            None => Err(ActionError::Failed(format!("{control} is not a text field or an editor."))),
        }
    }

    /// Gives the field the focus, if it has the passage. Also returns its text then, and `find` as Markdown if only
    /// that is in the text.
    async fn open_at_passage<'a>(
        &mut self,
        control: &Control,
        field: &'a Field,
        find: &str,
    ) -> Result<(Editor<'a>, HeldText, Option<Formatted>), ActionError> {
        let held = self.page.text_of(&control.address(), field).await?;
        // Whether a passage is found would spell out a password, letter by letter.
        if held.is_secret {
            return Err(ActionError::Failed(format!("{control} holds a password, so only set_field can change it.")));
        }
        let quoted = as_held(&held, field, find);
        self.passage(control, &held, quoted.as_ref().map_or(find, |quoted| &quoted.text))?;
        // An editor may draw its text anew as it gets the focus.
        let editor = self.open_editor(control, field).await?;
        let held = self.text_in(&editor).await?;
        Ok((editor, held, quoted))
    }

    fn passage<'t>(&self, control: &Control, held: &'t HeldText, find: &'t str) -> Result<Passage<'t>, ActionError> {
        let listed = |places: &[Range<usize>]| -> String {
            places.iter().filter_map(|bytes| self.page.quote_excerpt(held, bytes)).map(|it| format!("\n{it}")).collect()
        };
        Passage::find(held.searchable(), find).map_err(|miss| {
            ActionError::Failed(match miss {
                Miss::Repeated(count, places) => format!(
                    "{control} has that passage {count} times. Add words around the one that you mean:{}",
                    listed(&places)
                ),
                Miss::Absent(places) if places.is_empty() => {
                    format!("{control} has no such passage. get_accessibility_tree with its ref gives its text.")
                }
                Miss::Absent(places) => format!("{control} has no such passage. Most like it:{}", listed(&places)),
            })
        })
    }

    /// The last change comes first, so that the offsets of the others hold.
    pub(super) async fn make_changes(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        changes: &[Change],
    ) -> Result<(), ActionError> {
        let is_rich = editor.field.text_kind == Some(TextKind::Rich);
        for change in changes.iter().rev() {
            if !self.select(editor, old, &change.bytes).await? {
                // Plain text has no formatting to lose.
                self.select_all(editor).await?;
                return self.write(editor, &apply(&old.text, changes)).await;
            }
            let correction = EditText::Correct(editor.field.node, change.text.clone());
            if !is_rich || change.text.contains('\n') || !self.change_text(editor, correction).await? {
                self.type_over(editor, old, change).await?;
            }
            self.settle().await;
        }
        Ok(())
    }

    /// Editors keep a link only for what is typed in its middle. So at a link's end the new words go after the first of
    /// the old characters, and then the old ones on either side are deleted.
    async fn type_over(&mut self, editor: &Editor<'_>, old: &HeldText, change: &Change) -> Result<(), ActionError> {
        let Range { start, end } = change.bytes;
        let middle = old.text.ceil_char_boundary(start + 1);
        if editor.field.text_kind == Some(TextKind::Rich) && change.text.contains('\n') {
            return self.put_lines(editor, change).await;
        }
        if middle >= end || change.text.is_empty() || !old.is_at_end_of_link(&change.bytes) {
            return self.write(editor, &change.text).await;
        }
        let added = change.text.len();
        let longer = HeldText::plain(apply(&old.text, &[Change { bytes: middle..middle, ..change.clone() }]), false);
        for (bytes, text) in
            [(middle..middle, change.text.as_str()), (middle + added..end + added, ""), (start..middle, "")]
        {
            self.select(editor, &longer, &bytes).await?;
            self.write(editor, text).await?;
            self.settle().await;
        }
        Ok(())
    }
}

/// A rich text is read as Markdown. This is `find` as such, if only that is in the text.
fn as_held(held: &HeldText, field: &Field, find: &str) -> Option<Formatted> {
    let is_absent = |find: &str| matches!(Passage::find(held.searchable(), find), Err(Miss::Absent(_)));
    let parsed = (field.text_kind == Some(TextKind::Rich) && is_absent(find)).then(|| Formatted::parse(find).ok());
    parsed.flatten().filter(|parsed| !is_absent(&parsed.text))
}

fn describe_loss(old: &HeldText, new: &HeldText) -> String {
    let lost = missing_formats(old.formats(), &new.formats());
    if lost.is_empty() { String::new() } else { format!(" Gone with the old words: {}.", count_formats(&lost)) }
}
