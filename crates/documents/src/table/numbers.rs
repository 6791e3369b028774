//! Numbers as people write them: `1,234.5`, `1.234,5`, `1 234,5`.

use protocol::documents::Table;

/// The significant digits that a spreadsheet keeps.
const MAX_DIGITS: usize = 15;
/// An integer with this many digits is probably a barcode or an account number, and Excel would show it with an
/// exponent.
const MIN_ID_DIGITS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum DecimalMark {
    Point,
    Comma,
}

/// Rewrites each column of numbers with a decimal point and no grouping. A column that can be read in two ways is left
/// as it is, unless the rest of the table shows which is meant. Returns notes on both.
pub fn normalise(table: &mut Table) -> Vec<String> {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    let columns: Vec<_> = (0..width).map(|column| (column, possible_marks(table, column))).collect();
    let is_proven = |mark| columns.iter().any(|(column, marks)| *marks == [mark] && has_fraction(table, *column, mark));
    let usual = match (is_proven(DecimalMark::Point), is_proven(DecimalMark::Comma)) {
        (true, false) => Some(DecimalMark::Point),
        (false, true) => Some(DecimalMark::Comma),
        _ => None,
    };
    let mut notes = Vec::new();
    for (column, marks) in &columns {
        let name = table.header.get(*column).cloned().unwrap_or_default();
        let mark = match marks[..] {
            // Without a fraction, 12.345.678 may as well be someone's id.
            [DecimalMark::Comma] if !has_fraction(table, *column, DecimalMark::Comma) => {
                usual.filter(|usual| *usual == DecimalMark::Comma)
            }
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
            if let Some(canonical) = canonical(cell, mark).filter(|canonical| canonical != cell) {
                example.get_or_insert_with(|| {
                    format!("In \"{name}\", {cell} is read as {canonical}, and the rest alike.")
                });
                *cell = canonical;
            }
        }
        notes.extend(example.filter(|_| mark == DecimalMark::Comma));
    }
    notes
}

/// Whether a spreadsheet gives this text back unchanged if it is stored as a number.
pub fn is_number(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let fits = if text.contains('.') { digits <= MAX_DIGITS } else { digits < MIN_ID_DIGITS };
    fits && text != "-0" && canonical(text, DecimalMark::Point).is_some_and(|canonical| canonical == text)
}

/// Digits that would not survive as a number: a postcode with a leading zero, or a long id.
pub fn is_code(text: &str) -> bool {
    is_digits(text) && !is_number(text)
}

/// If the row `upper` has no numbers, its first cell that is directly above a number in `lower`.
pub fn text_above_number<'a>(upper: &'a [String], lower: &[String]) -> Option<&'a str> {
    let is_numeric =
        |cell: &str| [DecimalMark::Point, DecimalMark::Comma].iter().any(|mark| canonical(cell, *mark).is_some());
    let (text, _) = upper.iter().zip(lower).find(|(above, below)| !above.is_empty() && is_numeric(below))?;
    (!upper.iter().any(|cell| is_numeric(cell))).then_some(text)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cells(table: &Table, column: usize) -> impl Iterator<Item = &str> {
    table.rows.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
}

fn has_fraction(table: &Table, column: usize, mark: DecimalMark) -> bool {
    cells(table, column).any(|cell| canonical(cell, mark).is_some_and(|canonical| canonical.contains('.')))
}

/// The decimal marks with which every number in a column parses. Empty if most cells are text.
fn possible_marks(table: &Table, column: usize) -> Vec<DecimalMark> {
    let mut marks = vec![DecimalMark::Point, DecimalMark::Comma];
    let (mut numbers, mut texts) = (0, 0);
    for cell in cells(table, column) {
        let (point, comma) =
            (canonical(cell, DecimalMark::Point).is_some(), canonical(cell, DecimalMark::Comma).is_some());
        if point || comma {
            numbers += 1;
            marks.retain(|mark| if *mark == DecimalMark::Point { point } else { comma });
        } else {
            texts += 1;
        }
    }
    if numbers >= texts { marks } else { Vec::new() }
}

/// Parses `text` with `mark` as its decimal mark, and rewrites it with a decimal point and no grouping.
fn canonical(text: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (sign, text) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
    let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    // Plain spaces also group telephone numbers, which have no fraction.
    let is_gap = |c| c == grouping || matches!(c, '\'' | '’' | '\u{A0}' | '\u{202F}') || c == ' ' && fraction.is_some();
    let groups: Vec<_> = whole.split(is_gap).collect();
    let (first, rest) = groups.split_first()?;
    // Four groups with points between them are an IPv4 address.
    let is_address = rest.len() == 3 && fraction.is_none() && whole.contains('.');
    let is_grouped = rest.is_empty() || first.len() <= 3 && rest.iter().all(|group| group.len() == 3) && !is_address;
    let is_valid = is_grouped && groups.iter().copied().chain(fraction).all(is_digits);
    (is_valid && (whole == "0" || !whole.starts_with('0'))).then(|| {
        format!("{sign}{}{}", groups.concat(), fraction.map(|digits| format!(".{digits}")).unwrap_or_default())
    })
}
