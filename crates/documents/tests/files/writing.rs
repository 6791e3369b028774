//! Saved tables and their names.

use crate::{read_table, table};
use calamine::{Data, Reader, Xlsx};
use documents::{Format, Table, safe_file_name, write_table};
use serde_json::{Value, json};
use std::io::Cursor;

fn sample() -> Table {
    table(&[
        ["=Name", "Zip", "Id", "Price", "Change"],
        ["=HYPERLINK(\"x\")", "01234", "4111111111111111", "1,234.50", "-3"],
        ["@Zoë <b> & _x0041_", "90210", "7", "n/a", "+1+1"],
    ])
}

fn written(table: &Table, format: Format) -> String {
    String::from_utf8(write_table(table, format, "").unwrap().bytes).unwrap()
}

#[test]
fn in_a_workbook_text_stays_text_and_numbers_stay_numbers() {
    let file = write_table(&sample(), Format::Xlsx, "May/June: prices").unwrap();
    assert_eq!(file.name, "June_ prices.xlsx");
    let mut workbook = Xlsx::new(Cursor::new(file.bytes)).unwrap();
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
    let cells = workbook.worksheet_range("Sheet1").unwrap();
    let rows: Vec<_> = cells.rows().collect();
    assert_eq!(rows[0], ["=Name", "Zip", "Id", "Price", "Change"].map(Data::from));
    assert_eq!(
        rows[1],
        ["=HYPERLINK(\"x\")".into(), "01234".into(), "4111111111111111".into(), Data::Float(1234.5), Data::Float(-3.0)]
    );
    assert_eq!(rows[2], ["@Zoë <b> & _x0041_", "90210", "7", "n/a", "+1+1"].map(Data::from));
}

#[test]
fn a_wide_workbook_with_awkward_text_reads_back() {
    let header = (0..60).map(|column| format!("c{column}")).collect();
    let wide = Table { header, rows: vec![(0..60).map(|column| format!("a\u{1}\n{column}")).collect()] };
    assert_eq!(read_table(write_table(&wide, Format::Xlsx, "").unwrap().bytes).unwrap().0, wide);
}

#[test]
fn in_csv_nothing_begins_a_formula() {
    let expected = "\u{FEFF}'=Name,Zip,Id,Price,Change\r\n\"'=HYPERLINK(\"\"x\"\")\",01234,4111111111111111,1234.50,-3\r\n\
        '@Zoë <b> & _x0041_,90210,7,n/a,'+1+1\r\n";
    assert_eq!(written(&sample(), Format::Csv), expected);
    assert_eq!(written(&table(&[["a"], ["\t =1"], ["-"]]), Format::Csv), "\u{FEFF}a\r\n'\t =1\r\n-\r\n");
}

#[test]
fn json_has_an_object_for_each_row() {
    let mut ragged = table(&[["a", "a"], ["007", "2,5"]]);
    ragged.rows.push(vec!["8".into(), "3".into(), "x".into()]);
    let expected = json!([{ "a": "007", "a 2": 2.5, "Column 3": "" }, { "a": "8", "a 2": 3, "Column 3": "x" }]);
    assert_eq!(serde_json::from_str::<Value>(&written(&ragged, Format::Json)).unwrap(), expected);
}

#[test]
fn a_number_that_reads_two_ways_is_saved_as_text_with_a_note() {
    let file = write_table(&table(&[["Mass"], ["1,234"]]), Format::Json, "").unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&file.bytes).unwrap(), json!([{ "Mass": "1,234" }]));
    assert_eq!(file.notes, ["In \"Mass\", the comma of 1,234 may mark decimals or thousands. It is kept."]);
}

#[test]
fn markdown_shows_page_text_as_text() {
    let expected = "| a |\n| --- |\n| !\\[x\\](y) \\<b>\\\\\\|<br>z |\n";
    assert_eq!(written(&table(&[["a"], ["![x](y) <b>\\|\nz"]]), Format::Md), expected);
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let long = table(&[["a"], [&"x".repeat(40_000)]]);
    assert_eq!(write_table(&long, Format::Xlsx, "").unwrap_err().code(), "too_large_for_xlsx");
    assert_eq!(write_table(&Table::default(), Format::Csv, "").unwrap_err().code(), "no_rows");
}

#[test]
fn names_are_made_safe() {
    let cases = [
        ("Rechnung März 2024.pdf", None, "Rechnung März 2024.pdf"),
        ("../../etc/passwd", None, "passwd"),
        ("C:\\Users\\a\\b.txt", None, "b.txt"),
        ("a<b>:\"c\"|?*\0\n.txt. ", None, "a_b___c____.txt"),
        ("bill\u{202E}fdp.exe", None, "billfdp.exe"),
        ("nul.tar.gz", None, "_nul.tar.gz"),
        ("open.lnk", None, "open.lnk.download"),
        ("..", None, "download"),
        ("", Some("csv"), "download.csv"),
        ("Prices.CSV", Some("csv"), "Prices.csv"),
        ("run.bat", Some("csv"), "run.bat.csv"),
        (&format!("{}.pdf", "東".repeat(300)), None, &format!("{}.pdf", "東".repeat(66))),
    ];
    for (suggested, extension, expected) in cases {
        assert_eq!(safe_file_name(suggested, extension), expected);
    }
}
