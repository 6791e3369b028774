//! Numbers as people write them: `1,234.5`, `1.234,5`, `1 234,5`.

use crate::Table;

/// A spreadsheet keeps no more.
const MOST_DIGITS: usize = 15;
/// From here on a whole number is more likely a barcode or an account, and Excel shows it with an exponent.
const ID_DIGITS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Point,
    Comma,
}

/// Rewrites each column of numbers with a decimal point and no grouping. A column that can be read in two ways is left
/// as it is, unless the rest of the table shows which is meant. Returns notes on both.
pub fn normalise(table: &mut Table) -> Vec<String> {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let columns: Vec<_> = (0..width).map(|column| (column, possible_marks(table, column))).collect();
    let is_proven = |mark| columns.iter().any(|(column, marks)| *marks == [mark] && has_fraction(table, *column, mark));
    let usual = match (is_proven(Mark::Point), is_proven(Mark::Comma)) {
        (true, false) => Some(Mark::Point),
        (false, true) => Some(Mark::Comma),
        _ => None,
    };
    let mut notes = Vec::new();
    for (column, marks) in &columns {
        let name = table.header.get(*column).cloned().unwrap_or_default();
        let mark = match marks[..] {
            // Without a fraction, 12.345.678 may as well be someone's id.
            [Mark::Comma] if !has_fraction(table, *column, Mark::Comma) => usual.filter(|usual| *usual == Mark::Comma),
            [mark] => Some(mark),
            [_, _] => usual,
            _ => continue,
        };
        let Some(mark) = mark else {
            if let Some(cell) = cells(table, *column).find(|cell| cell.contains(',')) {
                notes.push(format!("In \"{name}\", the comma of {cell} may mark decimals or thousands. It is kept."));
            }
            continue;
        };
        let mut example = None;
        for cell in table.rows.iter_mut().filter_map(|row| row.get_mut(*column)) {
            if let Some(plain) = plain(cell, mark).filter(|plain| plain != cell) {
                example.get_or_insert_with(|| format!("In \"{name}\", {cell} is read as {plain}, and the rest alike."));
                *cell = plain;
            }
        }
        notes.extend(example.filter(|_| mark == Mark::Comma));
    }
    notes
}

/// Whether a spreadsheet gives this text back unchanged if it is stored as a number.
pub fn is_number(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let fits = if text.contains('.') { digits <= MOST_DIGITS } else { digits < ID_DIGITS };
    fits && text != "-0" && plain(text, Mark::Point).is_some_and(|plain| plain == text)
}

/// Digits that would not survive as a number: a postcode with a leading zero, or a long id.
pub fn is_code(text: &str) -> bool {
    is_digits(text) && !is_number(text)
}

/// If `upper` has no number, the first of its texts that stands above one in `lower`.
pub fn text_above_number<'a>(upper: &'a [String], lower: &[String]) -> Option<&'a str> {
    let is_numeric = |cell: &str| [Mark::Point, Mark::Comma].iter().any(|mark| plain(cell, *mark).is_some());
    let (text, _) = upper.iter().zip(lower).find(|(above, below)| !above.is_empty() && is_numeric(below))?;
    (!upper.iter().any(|cell| is_numeric(cell))).then_some(text)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cells(table: &Table, column: usize) -> impl Iterator<Item = &str> {
    table.rows.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
}

fn has_fraction(table: &Table, column: usize, mark: Mark) -> bool {
    cells(table, column).any(|cell| plain(cell, mark).is_some_and(|plain| plain.contains('.')))
}

/// The marks that fit every number in a column. None do if most of it is text.
fn possible_marks(table: &Table, column: usize) -> Vec<Mark> {
    let mut marks = vec![Mark::Point, Mark::Comma];
    let (mut numbers, mut texts) = (0, 0);
    for cell in cells(table, column) {
        let (point, comma) = (plain(cell, Mark::Point).is_some(), plain(cell, Mark::Comma).is_some());
        if point || comma {
            numbers += 1;
            marks.retain(|mark| if *mark == Mark::Point { point } else { comma });
        } else {
            texts += 1;
        }
    }
    if numbers >= texts { marks } else { Vec::new() }
}

/// The number with a decimal point and no grouping, if it is one when `mark` sets off its decimals.
fn plain(text: &str, mark: Mark) -> Option<String> {
    let (decimal, grouping) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let (sign, text) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
    let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    // Plain spaces also group telephone numbers, which have no fraction.
    let is_gap = |c| c == grouping || matches!(c, '\'' | '’' | '\u{A0}' | '\u{202F}') || c == ' ' && fraction.is_some();
    let groups: Vec<_> = whole.split(is_gap).collect();
    let (first, rest) = groups.split_first()?;
    // Four groups with points between them are a network address.
    let is_address = rest.len() == 3 && fraction.is_none() && whole.contains('.');
    let is_grouped = rest.is_empty() || first.len() <= 3 && rest.iter().all(|group| group.len() == 3) && !is_address;
    let is_valid = is_grouped && groups.iter().copied().chain(fraction).all(is_digits);
    (is_valid && (whole == "0" || !whole.starts_with('0'))).then(|| {
        format!("{sign}{}{}", groups.concat(), fraction.map(|digits| format!(".{digits}")).unwrap_or_default())
    })
}
