//! PDFs: words, lines and reading order.

use crate::build::{Pdf, at};
use crate::text;

#[track_caller]
fn check(content: &str, expected: &str) {
    assert_eq!(text(Pdf::of(&[content]).bytes()), format!("[page 1]\n{expected}"));
}

fn prose(column: &str, line: u32) -> String {
    format!("The {column} column says thing {line}")
}

fn column(name: &str) -> String {
    (2..8).map(|line| prose(name, line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn gaps_make_words_and_kerning_does_not() {
    check("BT /F 10 Tf 50 700 Td [(W) 80 (ide) -280 (a) -30 (wake)] TJ ET", "Wide awake");
    check("BT /F 10 Tf 3 Tc 50 700 Td (SPACED OUT) Tj ET", "SPACED OUT");
    check("BT /F 10 Tf 50 700 Td [(caf\\264) 450 (e)] TJ ET", "café");
}

#[test]
fn broken_words_are_joined_and_paragraphs_kept_apart() {
    let lines =
        [at(50, 0, "A long exam-"), at(50, 1, "ple of North-"), at(50, 2, "South"), at(50, 4, "End . . . . . . 7")];
    check(&lines.concat(), "A long example of North-\nSouth\n\nEnd … 7");
}

#[test]
fn overprinted_text_is_read_once_and_text_off_the_page_never() {
    check(&[at(50, 0, "Bold text"), at(50, 0, "Bold text"), at(900, 0, "Away")].concat(), "Bold text");
}

#[test]
fn columns_are_read_in_turn_however_they_were_drawn() {
    let heading =
        at(50, 0, "A heading that is long enough to run across the first of the gutters and on across the second");
    let places = [(50, "left"), (230, "middle"), (410, "right")];
    let by_row = (2..8).flat_map(|line| places.map(|(x, name)| at(x, line, &prose(name, line))));
    let backwards = places.iter().rev().flat_map(|(x, name)| (2..8).map(|line| at(*x, line, &prose(name, line))));
    for body in [by_row.collect::<String>(), backwards.collect()] {
        let read = text(Pdf::of(&[&format!("{}{body}{heading}", at(60, 20, "Footer"))]).bytes());
        let blocks: Vec<_> = read.split("\n\n").skip(1).collect();
        assert_eq!(blocks, [&column("left"), &column("middle"), &column("right"), "Footer"]);
    }
}

#[test]
fn a_table_is_read_by_rows_however_it_was_drawn() {
    let rows =
        [["Item", "Count", "Price"], ["Paddle", "2", "30.00"], ["Spare float", "1", "120.00"], ["Rope", "10", "4.50"]];
    let cell = |row: usize, column: usize| at(50 + 150 * column as u32, row as u32, rows[row][column]);
    let expected = rows.map(|row| row.join("\t")).join("\n");
    check(&(0..12).map(|index| cell(index / 3, index % 3)).collect::<String>(), &expected);
    check(&(0..12).map(|index| cell(index % 4, index / 4)).collect::<String>(), &expected);
}

#[test]
fn a_cell_of_several_lines_stays_together() {
    let first = [at(50, 0, "Paddle of ash,"), at(50, 1, "oiled"), at(200, 0, "Sent on"), at(200, 1, "Monday")];
    check(
        &(first.concat() + &at(50, 2, "Rope") + &at(200, 2, "Sold out")),
        "Paddle of ash, oiled\tSent on Monday\nRope\tSold out",
    );
}

#[test]
fn turned_pages_and_margin_notes_are_read_along_their_lines() {
    let turned = |x, text| format!("BT /F 10 Tf 0 1 -1 0 {x} 100 Tm ({text}) Tj ET ");
    let file = Pdf { page_entries: "/Rotate 90", ..Pdf::of(&[&(turned(62, "second") + &turned(50, "first"))]) };
    assert_eq!(text(file.bytes()), "[page 1]\nfirst\nsecond");
    check(&(turned(20, "Draft") + &at(50, 0, "The body of the page")), "The body of the page\n\nDraft");
}
