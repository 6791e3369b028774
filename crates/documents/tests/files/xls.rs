//! Excel's old format.

use crate::build::compound_file;
use crate::{model_rows, read_rows, read_table, refusal, table, text};

fn record(kind: u16, words: &[u16], rest: &[u8]) -> Vec<u8> {
    let head = [kind, (2 * words.len() + rest.len()) as u16];
    head.iter().chain(words).flat_map(|word| word.to_le_bytes()).chain(rest.iter().copied()).collect()
}

fn label(row: u16, column: u16, text: &str) -> Vec<u8> {
    record(0x204, &[row, column, 0, text.len() as u16], &[b"\0", text.as_bytes()].concat())
}

/// Styles 1 to 3 are a date, a percentage and `00000`.
fn number(row: u16, column: u16, style: u16, value: f64) -> Vec<u8> {
    record(0x203, &[row, column, style], &value.to_le_bytes())
}

/// The visible sheet `A` and the hidden sheet `B`.
fn workbook(settings: &[u8]) -> Vec<u8> {
    let (start, end) = (|kind| record(0x809, &[0x600, kind, 0, 0, 0, 0, 0, 0], b""), record(0x0A, &[], b""));
    let names = (0..).zip(["Who", "Day", "Share", "Zip"]).flat_map(|(column, name)| label(0, column, name)).collect();
    let first = [label(1, 0, "Ada"), number(1, 1, 1, 45352.0), number(1, 2, 2, 0.075), number(1, 3, 3, 1234.0)];
    // Neighbouring whole numbers share a record. Each is shifted by two bits of flags.
    let second = record(0xBD, &[2, 2, 2, 1 << 2 | 2, 0, 3, 7 << 2 | 2, 0, 3], b"");
    let hidden_row = record(0x208, &[2, 0, 4, 255, 0, 0, 0x120, 15], b"");
    let visible =
        [start(0x10), hidden_row, names, first.concat(), second, record(0xE5, &[1, 1, 2, 0, 0], b""), end.clone()]
            .concat();
    let hidden = [start(0x10), number(1, 3, 0, 5.0), end.clone()].concat();
    let globals = |offset: usize| {
        let styles = [0, 14, 10, 164].map(|format| record(0xE0, &[0, format], &[0; 16])).concat();
        let sheets = [(offset, 0, b"\x01\0A"), (offset + visible.len(), 1, b"\x01\0B")];
        let sheets = sheets.map(|(offset, state, name)| record(0x85, &[offset as u16, 0, state], name)).concat();
        [start(5), settings.to_vec(), record(0x41E, &[164, 5], b"\x0000000"), styles, sheets, end.clone()].concat()
    };
    compound_file("Workbook", &[globals(globals(0).len()), visible, hidden].concat())
}

#[test]
fn values_merges_and_hidden_sheets_are_read_as_in_a_new_workbook() {
    let rows = [["Who", "Day", "Share", "Zip"], ["Ada", "2024-03-01", "7.5%", "01234"], ["Ada", "", "100%", "00007"]];
    assert_eq!(model_rows(workbook(b"")), table(&rows).rows);
    assert!(text(workbook(b"")).ends_with("[The hidden sheet \"B\" is left out.]"));
}

#[test]
fn rows_are_given_as_they_are_shown_or_hidden() {
    let euros: Vec<_> = "0.0 €".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let file = workbook(&record(0x41E, &[10, 5], &[&[1], &euros[..]].concat()));
    assert_eq!(
        read_table(&file).unwrap().rows,
        [["Ada", "2024-03-01", "0.1 €", "01234"], ["Ada", "", "1.0 €", "00007"]]
    );
    assert_eq!(read_rows(file).unwrap().rows.iter().map(|row| row.is_hidden).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_workbook_with_a_password_or_without_its_end_is_refused() {
    assert_eq!(refusal(workbook(&record(0x2F, &[0, 1, 2], b""))), "encrypted");
    let file = workbook(b"");
    for length in (4..file.len() - 512).step_by(97) {
        assert_eq!(refusal(&file[..length]), "damaged", "{length}");
    }
}
