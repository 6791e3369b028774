//! Pastes formatted blocks into a rich text, so that the lines around them stay what they were.

use super::Action;
use super::writing::Editor;
use crate::error::ActionError;
use crate::text::{Format, Formatted, HeldText, count_formats, missing_formats};
use std::ops::Range;

/// Stands where an editor would drop an empty line, and is deleted again.
pub(super) const FILLER: &str = ".";

/// What is to be deleted from a text that was pasted with a filler first, last or both. The last comes first. An empty
/// range is the end of a line that an empty one follows.
fn extras(pasted: &str, [has_first, has_last]: [bool; 2], precedes_words: bool) -> Vec<Range<usize>> {
    let (own_line, end) = (format!("\n{FILLER}"), pasted.len());
    // Quill adds an empty line.
    let empty = (pasted.ends_with('\n') && !precedes_words).then(|| end - 1..end - 1);
    let last = match pasted.strip_suffix('\n') {
        _ if !has_last => None,
        Some(rest) => rest.strip_suffix(&own_line).map(|rest| rest.len()..end - 1),
        None => pasted.strip_suffix(if precedes_words { FILLER } else { &own_line }).map(|rest| rest.len()..end),
    };
    let first = [FILLER, &own_line].into_iter().find(|it| has_first && pasted.starts_with(it));
    [empty, last, first.map(|filler| 0..filler.len())].into_iter().flatten().collect()
}

impl Action<'_> {
    /// Puts them on lines of their own, in the place of the selection, which is these bytes.
    pub(super) async fn paste_blocks(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
        blocks: &Formatted,
    ) -> Result<(), ActionError> {
        let html = if blocks.has_blocks { blocks.html.clone() } else { format!("<p>{}</p>", blocks.html) };
        if old.is_block {
            // WordPress joins a single line to the block, whatever its markup.
            return self.paste(editor, &format!("{}\n ", blocks.text), Some(&html)).await.map(drop);
        }
        if old.words_around(bytes) == [false; 2] {
            return self.paste(editor, &blocks.text, Some(&html)).await.map(drop);
        }
        let (tag, mut bytes) = (old.block_at(bytes.start).unwrap_or("p"), bytes.clone());
        // Items go in more surely after the item before, if there is one.
        if let Some(line_end) = old.text[..bytes.start].strip_suffix('\n').map(str::len)
            && bytes.is_empty()
            && blocks.is_list()
            && old.is_in_one_list(line_end, bytes.start)
        {
            bytes = line_end..line_end;
            self.select(editor, old, &bytes).await?;
        }
        self.paste_between_fillers(editor, old, &bytes, &Formatted { html, ..blocks.clone() }, tag).await
    }

    /// VisualEditor gives pasted lines the link or the bold that the caret was in.
    pub(super) async fn clear_spread_formatting(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
        written: &Formatted,
    ) -> Result<(), ActionError> {
        let spread = |held: &HeldText| {
            let new = held.lines_between(old, bytes)?;
            // A filler may be joined to the words beside it, so the first pasted word tells.
            let word = new.start + held.text[new.clone()].find(written.text.split_whitespace().next()?)?;
            let mut extra = missing_formats(held.formats_in(&(word..word)), &written.formats);
            // An editor may also link an address by itself.
            let beside = old.formats_in(bytes);
            extra.retain(|format, _| {
                matches!(format, Format::Link | Format::Bold | Format::Italic) && beside.contains_key(format)
            });
            Some((new, extra)).filter(|(_, extra)| !extra.is_empty())
        };
        let pasted = self.text_in(editor).await?;
        let Some((new, _)) = spread(&pasted) else { return Ok(()) };
        self.select(editor, &pasted, &new).await?;
        self.press_named(&editor.keyboard, "Control+\\").await?;
        self.settle().await;
        match spread(&self.text_in(editor).await?) {
            Some((_, extra)) => Err(ActionError::Failed(format!(
                "The editor has the text, but gave it the formatting beside it: {}. Select it with edit_text, and use its toolbar.",
                count_formats(&extra)
            ))),
            None => Ok(()),
        }
    }

    /// The blocks come between fillers of the line's own kind, which is `tag`, so that its words stay what they are.
    /// Editors either join a filler to those words or give it a line.
    async fn paste_between_fillers(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
        blocks: &Formatted,
        tag: &str,
    ) -> Result<(), ActionError> {
        let Formatted { text, html, .. } = blocks;
        let [follows_words, precedes_words] = old.words_around(bytes);
        let (is_in_list, are_items) = (matches!(tag, "ul" | "ol"), blocks.is_list());
        // Quill gives the last pasted line the kind of the one that it is pasted into.
        let has_last = precedes_words || !(is_in_list && are_items);
        let around = |inner: &str, filler: &str, between| {
            let parts = [follows_words.then_some(filler), Some(inner), has_last.then_some(filler)];
            parts.into_iter().flatten().collect::<Vec<&str>>().join(between)
        };
        let filler =
            if is_in_list { Formatted::lines_beside(tag, FILLER).html } else { format!("<{tag}>{FILLER}</{tag}>") };
        let mut filled = around(html, &filler, "");
        if is_in_list && are_items {
            // Two lists in a row are one.
            filled = filled.replace(&format!("</{tag}><{tag}>"), "");
        }
        self.paste(editor, &around(text, FILLER, "\n"), Some(&filled)).await?;
        self.settle().await;
        if is_in_list && are_items && !follows_words {
            self.undo_if_nested(editor, old, bytes).await?;
        }
        self.clear_spread_formatting(editor, old, bytes, blocks).await?;
        if is_in_list && are_items {
            self.lift_items(editor, old, bytes).await?;
        }

        let pasted = self.text_in(editor).await?;
        // Any other text is an error when it is read back.
        let Some(new) = pasted.between(old, bytes) else { return Ok(()) };
        let first_line = text.split_whitespace().next().and_then(|word| pasted.text[new.clone()].find(word));
        let Some(first_line) = first_line.map(|at| new.start + at) else { return Ok(()) };
        if !follows_words && tag.starts_with('h') && html.starts_with("<p>") && pasted.block_at(first_line).is_some() {
            // ProseMirror makes a heading of the first paragraph, unless it is marked as whole.
            self.delete(editor, &pasted, &new).await?;
            let html = html.replacen("<p>", "<p data-pm-slice='0 1 []'>", 1);
            return Box::pin(self.paste_between_fillers(
                editor,
                old,
                bytes,
                &Formatted { html, ..blocks.clone() },
                tag,
            ))
            .await;
        }
        let is_in_item =
            is_in_list && !are_items && pasted.lists_at(first_line).count() >= old.lists_at(bytes.start).count();
        if is_in_item && follows_words && !precedes_words {
            self.delete(editor, &pasted, &new).await?;
            return self.paste_below_item(editor, bytes.start, blocks, tag).await;
        }
        for extra in extras(&pasted.text[new.clone()], [follows_words, has_last], precedes_words) {
            self.delete(editor, &pasted, &(new.start + extra.start..new.start + extra.end)).await?;
        }
        if !follows_words && pasted.text[new.clone()].starts_with('\n') {
            // ProseMirror leaves an empty heading behind.
            self.select(editor, &pasted, &(new.start + 1..new.start + 1)).await?;
            self.press_named(&editor.keyboard, "Backspace").await?;
        }
        match is_in_item {
            true => Err(ActionError::Failed(
                "The editor has put that inside the list item. Control+Z undoes a step. Add it after a line instead."
                    .into(),
            )),
            false => Ok(()),
        }
    }

    /// Deletes these bytes or, if there are none, the line break that follows.
    pub(super) async fn delete(
        &mut self,
        editor: &Editor<'_>,
        held: &HeldText,
        bytes: &Range<usize>,
    ) -> Result<(), ActionError> {
        self.select(editor, held, bytes).await?;
        self.press_named(&editor.keyboard, if bytes.is_empty() { "Delete" } else { "Backspace" }).await?;
        self.settle().await;
        Ok(())
    }

    /// For an editor that keeps any block within the item that it is pasted into. A new item is added at the offset,
    /// moved out of the list, and replaced.
    async fn paste_below_item(
        &mut self,
        editor: &Editor<'_>,
        offset: usize,
        blocks: &Formatted,
        tag: &str,
    ) -> Result<(), ActionError> {
        let old = self.text_in(editor).await?;
        self.select(editor, &old, &(offset..offset)).await?;
        let item = Formatted::lines_beside(tag, FILLER);
        Box::pin(self.paste_between_fillers(editor, &old, &(offset..offset), &item, tag)).await?;
        for _ in 0..=old.lists_at(offset).count() {
            let (held, start) = (self.text_in(editor).await?, offset + 1);
            if held.between(&old, &(offset..offset)).is_none_or(|new| held.text[new] != format!("\n{FILLER}")) {
                break;
            }
            self.select(editor, &held, &(start..start + FILLER.len())).await?;
            if held.lists_at(start).next().is_none() {
                return self.paste(editor, &blocks.text, Some(&blocks.html)).await.map(drop);
            }
            self.press_named(&editor.keyboard, "Shift+Tab").await?;
            self.settle().await;
        }
        Err(ActionError::Failed(format!(
            "The editor keeps that within the list, so only {FILLER:?} was written. Take that out of the list with the \
             toolbar, and replace it."
        )))
    }

    /// Items that VisualEditor nests before an item's words cannot be moved out again.
    async fn undo_if_nested(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
    ) -> Result<(), ActionError> {
        let (pasted, depth) = (self.text_in(editor).await?, old.lists_at(bytes.start).count());
        let Some(new) = pasted.lines_between(old, bytes) else { return Ok(()) };
        if pasted.lists_at(new.end).count() <= depth {
            return Ok(());
        }
        self.press_named(&editor.keyboard, "Control+z").await?;
        self.settle().await;
        let state = if self.text_in(editor).await?.text == old.text { "Nothing was changed" } else { "Read it" };
        Err(ActionError::Failed(format!(
            "The editor nests what is pasted before a list's first item. {state}. Select that item, press ArrowLeft, Enter \
             and ArrowUp, and type."
        )))
    }

    /// VisualEditor nests a pasted list in the item that has the caret. The paste took the place of these bytes.
    async fn lift_items(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
    ) -> Result<(), ActionError> {
        let pasted = self.text_in(editor).await?;
        let Some(new) = pasted.lines_between(old, bytes) else { return Ok(()) };
        if pasted.lists_at(new.start).count() > old.lists_at(bytes.start).count() {
            self.select(editor, &pasted, &new).await?;
            self.press_named(&editor.keyboard, "Shift+Tab").await?;
            self.settle().await;
        }
        Ok(())
    }

    /// Makes the items that were added at these bytes a list within the item before them.
    pub(super) async fn nest_items(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
    ) -> Result<(), ActionError> {
        let pasted = self.text_in(editor).await?;
        let Some(new) = pasted.lines_between(old, bytes) else { return Ok(()) };
        self.select(editor, &pasted, &new).await?;
        self.press_named(&editor.keyboard, "Tab").await?;
        self.settle().await;
        if self.text_in(editor).await?.lists_at(new.start).count() > old.lists_at(bytes.start).count() {
            return Ok(());
        }
        Err(ActionError::Failed(
            "The editor has the items, but they may not be nested. Select them with edit_text, and use its toolbar."
                .into(),
        ))
    }
}
