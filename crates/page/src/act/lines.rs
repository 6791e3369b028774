//! Puts new lines into a rich text, with no Enter. Editors differ in where a pasted line begins and ends.

use super::Action;
use super::blocks::FILLER;
use super::writing::Editor;
use crate::error::ActionError;
use crate::text::{Change, Formatted, HeldText};
use protocol::text::{EditText, ReadAllRichText, TextKind};

impl Action<'_> {
    /// As [`Self::write`], for typing that goes on afterwards: line breaks at the end leave the caret on a new line.
    pub(super) async fn write_lines(&mut self, editor: &Editor<'_>, text: &str) -> Result<(), ActionError> {
        if let Some((first, rest)) = text.split_once('\n')
            && editor.kind() == TextKind::Rich
            && self.text_in(editor).await?.is_block
        {
            if !first.is_empty() {
                self.write(editor, first).await?;
                self.settle().await;
            }
            return self.add_blocks(editor, rest).await.map(drop);
        }
        let (lines, breaks) = text.split_at(text.trim_end_matches('\n').len());
        if editor.kind() != TextKind::Rich || breaks.is_empty() {
            return self.write(editor, text).await;
        }
        if !lines.is_empty() {
            self.write(editor, lines).await?;
            self.settle().await;
        }
        let before = self.text_in(editor).await?.text;
        self.write(editor, breaks).await?;
        self.settle().await;
        // Some editors drop a paste that has no words, unless it has paragraphs.
        if self.text_in(editor).await?.text == before {
            self.paste(editor, breaks, Some(&"<p></p>".repeat(breaks.len() + 1))).await?;
        }
        Ok(())
    }

    /// Makes a change that has line breaks. Its bytes are selected.
    pub(super) async fn put_lines(&mut self, editor: &Editor<'_>, change: &Change) -> Result<(), ActionError> {
        let (old, lines) = (self.text_in(editor).await?, change.text.trim_matches('\n'));
        let Some(replaced) = old.text.get(change.bytes.clone()) else {
            return Err(ActionError::Failed("The text changed while it was edited. Read it again.".into()));
        };
        if old.is_block {
            return self.put_lines_in_block(editor, &old, change).await;
        }
        if lines.is_empty() {
            // Not every editor takes a paste of mere line breaks in the place of a selection.
            if !replaced.is_empty() {
                self.write(editor, "").await?;
                self.settle().await;
            }
            return self.write_lines(editor, &change.text).await;
        }
        let are_whole_lines = match old.words_around(&change.bytes) {
            [true, false] => change.text.starts_with('\n'),
            [false, true] => change.text.ends_with('\n'),
            _ => false,
        };
        // Lines that are added to a list are items, and those beside a heading are paragraphs.
        if let Some(tag) = old.block_at(change.bytes.start).filter(|_| are_whole_lines) {
            return self.paste_blocks(editor, &old, &change.bytes, &Formatted::lines_beside(tag, lines)).await;
        }
        self.write(editor, &change.text).await?;
        self.settle().await;

        // VisualEditor drops the line breaks at the ends of a paste.
        let pasted = self.text_in(editor).await?;
        match pasted.between(&old, &change.bytes).filter(|new| are_whole_lines && pasted.text[new.clone()] == *lines) {
            Some(joined) => {
                self.delete(editor, &pasted, &joined).await?;
                self.paste_blocks(editor, &old, &change.bytes, &Formatted::lines_beside("p", lines)).await
            }
            None if are_whole_lines => {
                self.clear_spread_formatting(editor, &old, &change.bytes, &Formatted::lines_beside("p", lines)).await
            }
            None => Ok(()),
        }
    }

    /// A block editor makes a block of each pasted line. So the words that join those around them are written first, and
    /// the other lines are pasted in between.
    async fn put_lines_in_block(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        change: &Change,
    ) -> Result<(), ActionError> {
        let [follows_words, precedes_words] = old.words_around(&change.bytes);
        // The block keeps its kind for the words that it has.
        let (first, rest) = match change.text.split_once('\n') {
            Some(parts) if follows_words || !precedes_words => parts,
            _ => ("", change.text.as_str()),
        };
        let (middle, last) = if precedes_words { rest.rsplit_once('\n').unwrap_or(("", rest)) } else { (rest, "") };
        let joining = [first, last].concat();
        if !joining.is_empty() || !change.bytes.is_empty() {
            if !self.change_text(editor, EditText::Correct(editor.field.node, joining.clone())).await? {
                self.write(editor, &joining).await?;
            }
            self.settle().await;
            let (joined, caret) = (self.text_in(editor).await?, change.bytes.start + first.len());
            self.select(editor, &joined, &(caret..caret)).await?;
        }
        if self.add_blocks(editor, middle).await? && precedes_words {
            self.settle().await;
            self.press_named(&editor.keyboard, "Backspace").await?;
        }
        Ok(())
    }

    /// Parts a block at the caret, and puts a block for each line in between. Returns whether the last of them, which has
    /// the caret, is empty.
    async fn add_blocks(&mut self, editor: &Editor<'_>, lines: &str) -> Result<bool, ActionError> {
        if lines.split('\n').next_back() != Some("") {
            return self.write(editor, &format!("\n{lines}")).await.map(|()| false);
        }
        let fillers = |all: String| all.lines().filter(|line| *line == FILLER).count();
        let before = fillers(self.browser.ask_at(&editor.address, ReadAllRichText).await?);
        self.write(editor, &format!("\n{lines}{FILLER}")).await?;
        self.settle().await;
        if fillers(self.browser.ask_at(&editor.address, ReadAllRichText).await?) <= before {
            return Err(ActionError::Failed("The editor took no line break. Read it before you write again.".into()));
        }
        self.press_named(&editor.keyboard, "Backspace").await.map(|()| true)
    }
}
