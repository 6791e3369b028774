//! Puts Markdown in the place of a passage of a rich text.

use super::Action;
use super::writing::{self, Editor, Markup};
use crate::error::ActionError;
use crate::text::{Change, Formatted, HeldText, Passage, missing_formats, part_from_ends};
use std::ops::Range;

fn parse(editor: &Editor<'_>, markdown: &str) -> Result<Formatted, ActionError> {
    Ok(writing::formatted(editor.field, markdown, Markup::Markdown)?.unwrap_or_default())
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl Action<'_> {
    /// `find` is the passage as it was quoted. Returns the change to the text, and what was pasted.
    pub(super) async fn write_markdown(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        (passage, find): (&Passage<'_>, &str),
        markdown: &str,
    ) -> Result<(Change, Formatted), ActionError> {
        // A first or last line that only repeats the passage with its formatting is kept, and not written anew.
        let repeats = |line: &str| {
            let held = old.formats_in(&passage.bytes);
            parse(editor, line.trim()).is_ok_and(|it| it.text == find && missing_formats(it.formats, &held).is_empty())
        };
        let (given, is_nested) = match (markdown.split_once('\n'), markdown.trim_end().rsplit_once('\n')) {
            (Some((first, rest)), _) if repeats(first) => {
                (format!("{find}\n{rest}"), indent_of(rest.trim_start_matches('\n')) > indent_of(first) + 1)
            }
            (_, Some((rest, last))) if repeats(last) => (format!("{rest}\n{find}"), false),
            _ => (markdown.to_owned(), false),
        };
        let (bytes, markdown) = passage.without_kept_lines(&given);
        let formatted = parse(editor, markdown)?;
        let [first, middle, last] =
            part_from_ends(markdown, old.words_around(&bytes).map(|joins| joins && !bytes.is_empty()));
        if !first.is_empty() || !last.is_empty() {
            let parts = [parse(editor, first)?, parse(editor, middle)?, parse(editor, last)?];
            let text = format!("{}\n{}\n{}", parts[0].text, parts[1].text, parts[2].text);
            self.write_into_line(editor, old, (passage, find), &bytes, parts).await?;
            return Ok((Change { bytes, text }, formatted));
        }
        self.select(editor, old, &bytes).await?;
        let mut text = formatted.text.clone();
        if formatted.html.is_empty() {
            // At a mere caret, that would delete the character before it.
            if !bytes.is_empty() {
                self.write(editor, "").await?;
            }
        } else if formatted.has_blocks || bytes.is_empty() {
            self.paste_blocks(editor, old, &bytes, &formatted).await?;
            if is_nested && formatted.is_list() && old.lists_at(bytes.start).next().is_some() {
                self.nest_items(editor, old, &bytes).await?;
            }
            text = format!("\n{text}\n");
        } else {
            self.paste(editor, &text, Some(&formatted.html)).await?;
        }
        Ok((Change { bytes, text }, formatted))
    }

    /// The first and the last paragraph join the words around the passage. They are written as one, and then parted.
    async fn write_into_line(
        &mut self,
        editor: &Editor<'_>,
        old: &HeldText,
        (passage, find): (&Passage<'_>, &str),
        bytes: &Range<usize>,
        [first, middle, last]: [Formatted; 3],
    ) -> Result<(), ActionError> {
        let joined = first.text.clone() + &last.text;
        if first.formats.is_empty()
            && last.formats.is_empty()
            && old.text[bytes.clone()] == *find
            && !joined.contains('\n')
        {
            self.make_changes(editor, old, &passage.changes(&joined, &old.edges())).await?;
        } else {
            self.select(editor, old, bytes).await?;
            self.paste(editor, &joined, Some(&(first.html + &last.html))).await?;
            self.settle().await;
        }
        let held = self.text_in(editor).await?;
        // Any other text is an error when it is read back.
        let Some(new) = held.between(old, bytes).filter(|new| held.text.is_char_boundary(new.start + first.text.len()))
        else {
            return Ok(());
        };
        let caret = new.start + first.text.len()..new.start + first.text.len();
        self.select(editor, &held, &caret).await?;
        match middle.html.is_empty() {
            true => self.put_lines(editor, &Change { bytes: caret, text: "\n".into() }).await,
            false => self.paste_blocks(editor, &held, &caret, &middle).await,
        }
    }
}
