//! Pastes formatted blocks into a rich text, so that the lines around them stay what they were.

use super::Action;
use super::writing::Editor;
use crate::error::ActionError;
use crate::text::{Formatted, HeldText};
use host::PageError;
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
        let (before, after) = (&old.text[..bytes.start], &old.text[bytes.end..]);
        let [follows_words, precedes_words] = old.words_around(bytes);
        if let Some(tag) = old.block_at(bytes.start).filter(|_| (follows_words || precedes_words) && !old.is_block) {
            return self.paste_between_fillers(editor, old, bytes, (&blocks.text, &html), tag).await;
        }
        // An editor joins the first and the last pasted block to the words around them, so it is given empty ones.
        let [first, last] = [follows_words, precedes_words].map(|joins| if joins { "<p></p>" } else { "" });
        self.paste(editor, &blocks.text, Some(&format!("{first}{html}{last}"))).await?;
        self.settle().await;

        // Draft.js drops those. The lines are then parted first, and the blocks are pasted again between them.
        let pasted = match self.text_in(editor).await {
            // A block editor has replaced the field.
            Err(ActionError::Page(PageError::Stale)) => return Ok(()),
            pasted => pasted?,
        };
        if (follows_words || precedes_words)
            && !blocks.text.is_empty()
            && pasted.text == [before, &blocks.text, after].concat()
        {
            self.select(editor, &pasted, &(bytes.start..bytes.start + blocks.text.len())).await?;
            self.write(editor, &"\n".repeat(usize::from(follows_words) + usize::from(precedes_words))).await?;
            self.settle().await;
            if precedes_words {
                self.press_named(&editor.keyboard, "ArrowLeft").await?;
                self.settle().await;
            }
            return self.paste(editor, &blocks.text, Some(&html)).await.map(drop);
        }

        // Others join nothing, and keep the empty blocks. Delete at the end of the line before removes one.
        let kept_last =
            pasted.text.strip_suffix(after).and_then(|rest| rest.strip_suffix("\n\n")).filter(|_| precedes_words);
        let kept_first = follows_words && pasted.text.strip_prefix(before).is_some_and(|rest| rest.starts_with("\n\n"));
        for line_end in [kept_last.map(str::len), kept_first.then_some(before.len())].into_iter().flatten() {
            self.select(editor, &pasted, &(line_end..line_end)).await?;
            self.press_named(&editor.keyboard, "Delete").await?;
            self.settle().await;
        }
        Ok(())
    }

    /// In a heading or a list item, an empty paragraph would change what that is. So the blocks come between fillers of
    /// its own kind, which is `tag`. Editors either join those to its words or give them a line.
    pub(super) async fn paste_between_fillers(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        bytes: &Range<usize>,
        (text, html): (&str, &str),
        tag: &str,
    ) -> Result<(), ActionError> {
        let [follows_words, precedes_words] = old.words_around(bytes);
        let (is_in_list, are_items) = (matches!(tag, "ul" | "ol"), html.starts_with("<ul") || html.starts_with("<ol"));
        // Quill gives the last pasted line the kind of the one that it is pasted into.
        let has_last = precedes_words || !(is_in_list && are_items);
        let around = |inner, filler, between| {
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
        if is_in_list && are_items {
            self.lift_items(editor, old, bytes).await?;
        }

        let pasted = self.text_in(editor).await?;
        // Any other text is an error when it is read back.
        let Some(new) = pasted.between(old, bytes) else { return Ok(()) };
        let first_line = text.split_whitespace().next().and_then(|word| pasted.text[new.clone()].find(word));
        let Some(first_line) = first_line.map(|at| new.start + at) else { return Ok(()) };
        if !follows_words && !is_in_list && html.starts_with("<p>") && pasted.block_at(first_line).is_some() {
            // ProseMirror makes a heading of the first paragraph, unless it is marked as whole.
            self.delete(editor, &pasted, &new).await?;
            let html = html.replacen("<p>", "<p data-pm-slice='0 1 []'>", 1);
            return Box::pin(self.paste_between_fillers(editor, old, bytes, (text, &html), tag)).await;
        }
        let is_in_item =
            is_in_list && !are_items && pasted.lists_at(first_line).count() >= old.lists_at(bytes.start).count();
        if is_in_item && follows_words && !precedes_words {
            self.delete(editor, &pasted, &new).await?;
            return self.paste_below_item(editor, bytes.start, (text, html), tag).await;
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
        (text, html): (&str, &str),
        tag: &str,
    ) -> Result<(), ActionError> {
        let old = self.text_in(editor).await?;
        self.select(editor, &old, &(offset..offset)).await?;
        let item = Formatted::lines_beside(tag, FILLER);
        Box::pin(self.paste_between_fillers(editor, &old, &(offset..offset), (&item.text, &item.html), tag)).await?;
        for _ in 0..=old.lists_at(offset).count() {
            let (held, start) = (self.text_in(editor).await?, offset + 1);
            if held.between(&old, &(offset..offset)).is_none_or(|new| held.text[new] != format!("\n{FILLER}")) {
                break;
            }
            self.select(editor, &held, &(start..start + FILLER.len())).await?;
            if held.lists_at(start).next().is_none() {
                return self.paste(editor, text, Some(html)).await.map(drop);
            }
            self.press_named(&editor.keyboard, "Shift+Tab").await?;
            self.settle().await;
        }
        Err(ActionError::Failed(format!(
            "The editor keeps that within the list, so only {FILLER:?} was written. Take that out of the list with the \
             toolbar, and replace it."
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
        let Some(new) = pasted.between(old, bytes) else { return Ok(()) };
        let start = new.end - pasted.text[new.clone()].trim_start_matches('\n').len();
        let end = start + pasted.text[start..new.end].trim_end_matches('\n').len();
        if pasted.lists_at(start).count() > old.lists_at(bytes.start).count() {
            self.select(editor, &pasted, &(start..end)).await?;
            self.press_named(&editor.keyboard, "Shift+Tab").await?;
            self.settle().await;
        }
        Ok(())
    }
}
