//! OpenDocument's paragraphs, lists and tables as Markdown.

use super::styles::{Counter, Styles};
use super::tables;
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use crate::office::cells::CellBudget;
use crate::office::xml::Element;
use crate::table::{Grid, markdown};
use std::collections::BTreeMap;

/// A longer run of spaces is only layout.
const MAX_SPACES: usize = 80;
const MAX_HEADING_LEVEL: usize = 10;

pub struct MarkdownWriter<'a> {
    pub styles: Styles<'a>,
    pub footnotes: Vec<String>,
    /// A spreadsheet's cells keep their spaces, and get no Markdown links.
    pub is_for_cells: bool,
    headings: Counter,
    /// Where the last list of each style ended.
    lists: BTreeMap<Option<&'a str>, Counter>,
    budget: CellBudget,
}

impl<'a> MarkdownWriter<'a> {
    pub fn new(styles: Styles<'a>) -> Self {
        let (headings, lists, budget) = (Counter::default(), BTreeMap::new(), CellBudget::new());
        Self { styles, footnotes: Vec::new(), is_for_cells: false, headings, lists, budget }
    }

    pub fn blocks(&mut self, parent: &'a Element) -> Result<Vec<String>> {
        let mut blocks = Vec::new();
        for child in &parent.children {
            blocks.extend(self.block(child)?);
        }
        Ok(blocks)
    }

    pub fn block(&mut self, element: &'a Element) -> Result<Vec<String>> {
        let text = match element.name.as_str() {
            _ if self.is_left_out(element) => String::new(),
            "h" | "p" => self.paragraph(element, None)?,
            "list" => {
                let name = element.attribute("style-name");
                let continues = element.attribute("continue-numbering") == Some("true")
                    || element.attribute("continue-list").is_some();
                let mut counter = self.lists.remove(&name).filter(|_| continues).unwrap_or_default();
                let lines = self.list(element, None, 0, &mut counter)?;
                self.lists.insert(name, counter);
                lines.join("\n")
            }
            "table" => self.table(element)?,
            _ => return self.blocks(element),
        };
        Ok(if text.is_empty() { Vec::new() } else { vec![text] })
    }

    /// Deleted text is kept under `tracked-changes`, and `number` repeats a label that is computed here.
    fn is_left_out(&self, element: &Element) -> bool {
        let is_aside = matches!(
            element.name.as_str(),
            "tracked-changes" | "annotation" | "ruby-text" | "number" | "binary-data" | "desc" | "script"
        );
        let is_hidden = match element.name.as_str() {
            "section" => element.attribute("display") == Some("none"),
            "header" | "footer" => element.attribute("display") == Some("false"),
            "span" | "p" | "h" => self.styles.property(element, "text-properties", "display") == Some("none"),
            _ => false,
        };
        is_aside || is_hidden
    }

    /// `item` is the indent and the label of a paragraph that begins an item of a list.
    fn paragraph(&mut self, paragraph: &'a Element, item: Option<(usize, String)>) -> Result<String> {
        let text = self.inline(paragraph)?;
        let is_title = self.styles.of(paragraph).any(|style| style.attribute("name") == Some("Title"));
        let level = paragraph.number("outline-level").unwrap_or(1).clamp(1, MAX_HEADING_LEVEL);
        let (mut start, mut label) = item.map(|(indent, label)| ("  ".repeat(indent), label)).unwrap_or_default();
        if paragraph.name == "h" || is_title {
            start = "#".repeat(level.min(6)) + " ";
            if paragraph.name == "h" && label.is_empty() && paragraph.attribute("is-list-header") != Some("true") {
                label = self.headings.next(self.styles.outline, level - 1, paragraph.number("start-value"));
            }
            label.retain(|character| character != '-');
        }
        let gap = if label.is_empty() { "" } else { " " };
        Ok(if text.trim().is_empty() { String::new() } else { format!("{start}{label}{gap}{}", text.trim()) })
    }

    fn list(
        &mut self,
        list: &'a Element,
        outer: Option<&'a Element>,
        level: usize,
        counter: &mut Counter,
    ) -> Result<Vec<String>> {
        let (style, mut lines) = (self.styles.of_list(list).or(outer), Vec::new());
        for item in &list.children {
            let mut needs_label = item.name == "list-item";
            for child in &item.children {
                match child.name.as_str() {
                    _ if self.is_left_out(child) => {}
                    "list" => lines.extend(self.list(child, style, level + 1, counter)?),
                    "p" | "h" if std::mem::take(&mut needs_label) => {
                        let label = counter.next(style, level, item.number("start-value"));
                        lines.push(self.paragraph(child, Some((level, label)))?);
                    }
                    _ => lines.extend(self.block(child)?.iter().map(|text| "  ".repeat(level + 1) + text)),
                }
            }
        }
        lines.retain(|line| !line.is_empty());
        Ok(lines)
    }

    pub fn inline(&mut self, parent: &'a Element) -> Result<String> {
        let mut text = String::new();
        self.push_text(&mut text, &parent.text);
        for child in &parent.children {
            match child.name.as_str() {
                _ if self.is_left_out(child) => {}
                "s" => text += &" ".repeat(child.number("c").unwrap_or(1).min(MAX_SPACES)),
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                "note" => {
                    let body = self.blocks(child)?.join(" ");
                    let mark = format!("[^{}]", self.footnotes.len() + 1);
                    self.footnotes.push(format!("{mark}: {body}"));
                    text += &mark;
                }
                "a" if let Some(url) =
                    child.attribute("href").filter(|url| !self.is_for_cells && !url.starts_with('#')) =>
                {
                    text += &format!("[{}]({url})", self.inline(child)?);
                }
                "frame" | "custom-shape" | "g" | "rect" => {
                    self.blocks(child)?.iter().for_each(|block| text += &format!("\n{block}\n"));
                }
                _ => text += &self.inline(child)?,
            }
            self.push_text(&mut text, &child.tail);
        }
        Ok(text)
    }

    /// Text that spans columns is given once, and text that spans rows is repeated for each.
    fn table(&mut self, table: &'a Element) -> Result<String> {
        let (mut grid, mut merges) = (Grid::default(), Vec::new());
        for cell in tables::cells(table) {
            let text = self.blocks(cell.element)?.join("\n");
            merges.extend(cell.place(&text, &mut grid, &mut self.budget)?);
        }
        merges.iter_mut().for_each(|merge| merge.columns = *merge.columns.start()..=*merge.columns.start());
        self.budget.merge(&mut grid, merges)?;
        if grid.area() > MAX_CELLS {
            return Err(Error::TooManyCells);
        }
        grid.rows.retain(|row| !row.is_empty());
        Ok(grid.rows.split_first().map(|(header, rows)| markdown::table(header, rows)).unwrap_or_default())
    }

    /// In the XML, a run of white space is one space. More are written as elements.
    fn push_text(&self, text: &mut String, more: &str) {
        let mut follows_space = false;
        for character in more.chars() {
            let is_space = character.is_ascii_whitespace() && !self.is_for_cells;
            if !(is_space && follows_space) {
                text.push(if is_space { ' ' } else { character });
            }
            follows_space = is_space;
        }
    }
}
