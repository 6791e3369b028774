//! Saved tables and their names.

use crate::{read_table, table};
use calamine::{Data, Reader, Xlsx};
use documents::{Error, Format, Table, safe_file_name, write_table};
use serde_json::{Value, json};
use std::io::Cursor;

fn sample() -> Table {
    table(&[
        ["=Name", "Zip", "Id", "Price", "Change"],
        ["=HYPERLINK(\"x\")", "01234", "4111111111111111", "1,234.50", "-3"],
        ["@Zoë <b> & _x0041_", "90210", "7", "n/a", "+A+B"],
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
    assert_eq!(rows[2], ["@Zoë <b> & _x0041_", "90210", "7", "n/a", "+A+B"].map(Data::from));
}

#[test]
fn a_wide_workbook_with_awkward_text_reads_back() {
    let header = (0..60).map(|column| format!("c{column}")).collect();
    let wide = Table { header, rows: vec![(0..60).map(|column| format!("a\u{1}\n{column}")).collect()] };
    assert_eq!(read_table(write_table(&wide, Format::Xlsx, "").unwrap().bytes).unwrap(), wide);
}

/// The first sheet's cells as another program reads them, with nothing trimmed.
fn saved_cells(table: &Table) -> calamine::Range<Data> {
    let bytes = write_table(table, Format::Xlsx, "").unwrap().bytes;
    Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range("Sheet1").unwrap()
}

#[test]
fn a_workbook_keeps_every_character_of_a_text() {
    let (longest, longest_in_pairs) = ("x".repeat(32_767), "😀".repeat(16_383));
    let texts = [" a ", "a\r\nb\t", "a\0b", "{=A1}", "https://example.org/", "<r>x</r>", "TRUE", "1e5", "NaN"];
    for text in texts.into_iter().chain([longest.as_str(), &longest_in_pairs]) {
        assert_eq!(saved_cells(&table(&[["a"], [text]]))[(1, 0)], Data::from(text));
    }
}

#[test]
fn a_workbook_shows_a_number_with_the_decimals_that_it_had() {
    let prices = table(&[["Price"], ["1.50"], ["0.12345678901234"], ["99999999999"]]);
    let mut workbook = Xlsx::new(Cursor::new(write_table(&prices, Format::Xlsx, "").unwrap().bytes)).unwrap();
    let mut reader = workbook.worksheet_cells_reader("Sheet1").unwrap();
    let mut formats = Vec::new();
    while let Some((_, style)) = reader.next_cell_with_style_id().unwrap() {
        formats.push(reader.styles()[style].number_format.as_ref().map(|format| format.format_code.clone()));
    }
    assert_eq!(formats[..3], ["@", "0.00", "0.00000000000000"].map(|code| Some(code.to_owned())));
    let cells = saved_cells(&prices);
    assert_eq!([1, 2, 3].map(|row| cells[(row, 0)].clone()), [1.5, 0.12345678901234, 99999999999.0].map(Data::Float));
}

#[test]
fn a_table_past_the_size_of_a_sheet_is_refused_not_cut() {
    let error = |table: &Table| write_table(table, Format::Xlsx, "").unwrap_err();
    let wide = |columns| Table { header: Vec::new(), rows: vec![vec!["x".into(); columns]] };
    assert_eq!(saved_cells(&wide(16_384)).width(), 16_384);
    let mut tall = Table { header: vec!["a".into()], rows: vec![Vec::new(); 1_048_575] };
    tall.rows.push(vec!["x".into()]);
    for table in [wide(16_385), wide(70_000), tall] {
        assert_eq!(error(&table), Error::TooLargeForXlsx("more than 1,048,576 rows or 16,384 columns"));
    }
    for text in ["x".repeat(32_768), "😀".repeat(16_384)] {
        assert_eq!(error(&table(&[["a"], [&text]])), Error::TooLargeForXlsx("more than 32,767 characters in a cell"));
    }
}

#[test]
fn in_csv_nothing_begins_a_formula() {
    let expected = "\u{FEFF}'=Name,Zip,Id,Price,Change\r\n\"'=HYPERLINK(\"\"x\"\")\",01234,4111111111111111,1234.50,-3\r\n\
        '@Zoë <b> & _x0041_,90210,7,n/a,'+A+B\r\n";
    assert_eq!(written(&sample(), Format::Csv), expected);
    assert_eq!(written(&table(&[["a"], ["-5%"], ["-1+1"]]), Format::Csv), "\u{FEFF}a\r\n-5%\r\n'-1+1\r\n");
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
