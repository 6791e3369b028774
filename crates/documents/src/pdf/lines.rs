//! Writes a page as text: a line for each row, a tab between cells, and an empty line between paragraphs.

use super::columns::{self, Row};
use super::fragments::{self, Fragment};
use super::text_operators::Glyph;
use super::{cells, unicode};
use unicode_normalization::UnicodeNormalization;

const CELL_GAP_EMS: f64 = 1.5;
const PARAGRAPH_GAP_EMS: f64 = 1.7;
/// A longer run of dots is a dot leader, as in a table of contents.
const MAX_DOTS: usize = 4;

pub fn text(glyphs: &[Glyph]) -> String {
    let directions = fragments::by_direction(glyphs);
    let blocks: Vec<_> = directions.iter().flat_map(|it| columns::blocks(it)).map(|rows| block(&rows)).collect();
    blocks.join("\n\n").nfc().collect()
}

fn block(rows: &[Row]) -> String {
    let mut text = String::new();
    let mut above: Option<&Fragment> = None;
    for logical_row in cells::logical_rows(rows) {
        let (first, last) = (&logical_row.rows[0], &logical_row.rows[logical_row.rows.len() - 1]);
        let cell = |rows: &Vec<Row>| block(rows).split_whitespace().collect::<Vec<_>>().join(" ");
        let line = if logical_row.cells.is_empty() {
            line(first)
        } else {
            logical_row.cells.iter().map(cell).collect::<Vec<_>>().join("\t")
        };
        if let Some(upper) = above.replace(last[last.len() - 1]) {
            let lower = first[0];
            if lower.baseline - upper.baseline > PARAGRAPH_GAP_EMS * lower.size.max(upper.size) {
                text += "\n\n";
            } else if is_broken_word(&text, &line) && lower.right > upper.left && !line.contains('\t') {
                text.pop();
            } else {
                text.push('\n');
            }
        }
        text += &line;
    }
    text.replace('\u{AD}', "-")
}

fn is_broken_word(before: &str, after: &str) -> bool {
    let stem = before.strip_suffix(['-', '\u{AD}', '\u{2010}']);
    stem.is_some_and(|stem| stem.ends_with(char::is_alphabetic)) && after.starts_with(char::is_lowercase)
}

fn line(row: &Row) -> String {
    let (mut text, mut end) = (String::new(), row[0].left);
    for fragment in row {
        let gap = (fragment.left - end) / fragment.size;
        if gap > CELL_GAP_EMS {
            text.push('\t');
        } else if !text.is_empty() && (gap < -1.0 || fragments::is_word_gap(&text, gap, &fragment.text)) {
            text.push(' ');
        }
        text += fragment.text.trim();
        end = fragment.right;
    }
    unicode::reading_order(without_leaders(&text))
}

fn without_leaders(mut line: &str) -> String {
    let mut text = String::new();
    while let Some(start) = line.find('.') {
        let rest = line[start..].trim_start_matches(['.', ' ']);
        let dots = &line[start..line.len() - rest.len()];
        text += &line[..start];
        text += if dots.matches('.').count() > MAX_DOTS { "… " } else { dots };
        line = rest;
    }
    text + line
}
