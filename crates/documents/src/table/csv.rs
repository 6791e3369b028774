//! Reads delimited text, whichever the delimiter.

use super::{Grid, most_common};
use crate::error::{Error, Result};
use crate::limits::MAX_CELLS;
use csv::{ReaderBuilder, StringRecord};

/// On a tie the later delimiter wins. The comma is first because it also occurs in numbers and sentences.
const DELIMITERS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;
/// The ASCII unit separator. Text does not contain it, so each line stays one cell.
const NO_DELIMITER: u8 = 0x1F;

pub fn read(text: &str) -> Result<Grid> {
    let text = without_fence(text);
    let (text, delimiter) = declared_delimiter(text).unwrap_or_else(|| (text, delimiter(text)));
    let mut grid = Grid::default();
    let (mut cells, mut last_start, mut counted, mut line) = (0, 0, 0, 1);
    for record in records(text, delimiter) {
        // The parser passes over empty lines, but people count them when they name a row.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let blank = text.as_bytes()[offset..].iter().take_while(|byte| **byte == b'\n').count();
        grid.rows.resize_with(grid.rows.len() + blank.min(SAMPLE_ROWS), Vec::new);
        last_start = offset + blank;
        line += text.as_bytes()[counted..last_start].iter().filter(|byte| **byte == b'\n').count() as u64;
        counted = last_start;

        let mut row: Vec<_> = record.iter().map(cell).collect();
        row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells += row.len().max(1);
        if cells > MAX_CELLS {
            return Err(Error::TooManyCells);
        }
        grid.rows.push(row);
    }
    // The parser accepts an unclosed quote. It shows when a line appended to the last record does not make a new
    // record.
    if records(&format!("{}\nend", &text[last_start..]), delimiter).count() == 1 && !grid.rows.is_empty() {
        return Err(Error::UnclosedQuote { line });
    }
    if grid.area() > MAX_CELLS { Err(Error::TooManyCells) } else { Ok(grid) }
}

/// Whether text that is not labelled as CSV is a table: nearly all its lines have the same number of cells.
pub fn looks_like_table(text: &str) -> bool {
    let delimiter = delimiter(text);
    let sample: Vec<_> = records(text, delimiter).take(SAMPLE_ROWS).collect();
    // Sentences have a space after their commas, and code has nothing after its semicolons or before its tabs.
    let is_row =
        |record: &&StringRecord| record.iter().filter(|cell| !cell.is_empty() && !cell.starts_with(' ')).count() > 1;
    let alike = most_common(sample.iter().filter(is_row).map(StringRecord::len)).map_or(0, |(_, rows)| rows);
    declared_delimiter(text).is_some() || delimiter != b'|' && alike >= 3 && 4 * alike >= 3 * sample.len()
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // No error is lost: parsing valid UTF-8 from memory, with rows of any length, cannot fail.
    reader.into_records().flatten()
}

fn cell(field: &str) -> String {
    let field = field.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    // Exports write ="007" to make Excel keep the zeros.
    field.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(field).to_owned()
}

/// A table that was copied from a chat keeps its code fence.
fn without_fence(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inside.map_or(text, |(_, table)| table)
}

/// Excel's `sep=;` line, and the text after it.
fn declared_delimiter(text: &str) -> Option<(&str, u8)> {
    let (first, rest) = text.split_once('\n')?;
    match first.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        [delimiter] => Some((rest, *delimiter)),
        _ => None,
    }
}

/// Guesses the delimiter: the one that gives the most rows of equal length.
fn delimiter(text: &str) -> u8 {
    let is_decimal = |line: &str| {
        let is_whole = |part: &str| part.parse::<i64>().is_ok();
        line.split_once(',').map_or(is_whole(line), |(whole, fraction)| is_whole(whole) && is_whole(fraction))
    };
    let mut lines = text.lines().filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    if lines.next().is_some_and(|header| !header.bytes().any(|byte| DELIMITERS.contains(&byte)))
        && lines.all(is_decimal)
    {
        return NO_DELIMITER;
    }
    let fit = |delimiter: u8| {
        let lengths: Vec<_> = records(text, delimiter).take(SAMPLE_ROWS).map(|record| record.len()).collect();
        let split = lengths.iter().copied().filter(|length| *length > 1);
        // In a single column, a few cells may hold a comma.
        let is_common = 3 * split.clone().count() >= lengths.len().saturating_sub(2) || lengths.first() > Some(&1);
        Some((most_common(split).filter(|_| is_common)?.1, delimiter))
    };
    DELIMITERS.into_iter().filter_map(fit).max_by_key(|(rows, _)| *rows).map_or(NO_DELIMITER, |(_, best)| best)
}
