//! CSV and XLSX as people save them.

use crate::build::{sheet, xlsx};
use crate::{model_rows, read_rows, read_table, refusal, shown, table, text, typed};
use documents::{Error, ReadOptions, Source, Table, TableOptions};

fn clean() -> Table {
    table(&[["Name", "Zip", "Price"], ["Zoë", "01234", "1234.50"], ["Bo, Jr.", "90210", "-0.75"]])
}

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &Table) {
    assert_eq!(&read_table(file).unwrap(), expected);
}

fn workbook(rows: &[&str], merges: &[&str]) -> Vec<u8> {
    xlsx("", &[(r#"name="Data""#, &sheet(rows, merges))])
}

#[test]
fn every_way_of_saving_gives_the_clean_table() {
    let plain = "Name,Zip,Price\nZoë,01234,1234.50\n\"Bo, Jr.\",90210,-0.75\n";
    let german = "Name;Zip;Price\nZoë;01234;1.234,50\nBo, Jr.;90210;-0,75\n";
    let variants = [
        plain.into(),
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace("1234.50", "\"1,234.50\"").replace("01234", "=\"01234\""),
        plain.lines().map(|line| format!(",{line},,\n,,,,,\n\n")).collect(),
        format!("Orders\nExported:,2024-05-01\n\n{plain}"),
        format!("Orders,,\nBy,Ada,\n,,\n{plain}"),
        format!("```csv\n{plain}```\n").replace("Zoë", "Zoë\0"),
        german.into(),
        format!("sep=;\n{german}"),
        format!("Bestellungen, Mai\n\n{german}"),
        german.replace(';', "\t").replace("1.234", "1\u{A0}234"),
        german.replace(';', " | "),
    ];
    for variant in variants {
        assert_eq!(model_rows(&variant), clean().rows, "{variant}");
        assert_eq!(read_table(&variant).unwrap().header, clean().header, "{variant}");
    }
    assert_eq!(model_rows(encoding_rs::WINDOWS_1252.encode(german).0), clean().rows);
    check(format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &clean());
    let page = "<table><tr><td colspan=3>Orders<tr><th>Name<th>Zip<th>Price<tr><td>Zoë<td>01234<td>1234.50\
        <tr><td>Bo, Jr.<td>90210<td>-0.75</table>";
    check(page, &clean());
}

#[test]
fn a_single_column_stays_whole() {
    check("Price\n1,5\n2\n3,25\n", &table(&[["Price"], ["1,5"], ["2"], ["3,25"]]));
    check("Mail\na@b.example\n", &table(&[["Mail"], ["a@b.example"]]));
}

#[test]
fn a_number_that_reads_two_ways_is_kept_and_named() {
    let document = documents::read(b"Item;Mass\na;1,234\n", &typed("text/csv"), &ReadOptions::default()).unwrap();
    assert!(document.text().contains("| a | 1,234 |"));
    assert_eq!(document.notes, ["In \"Mass\", the comma of 1,234 may mark decimals or thousands. It is kept."]);
    assert_eq!(model_rows("Price;Mass;Count\n2,5;1,234;1.500\n"), [["2.5", "1.234", "1500"]]);
}

#[test]
fn what_only_looks_like_a_number_is_left_alone() {
    let row = ["2.5", "192.168.100.200", "555 123 456", "01.02.2024", "1.2.3"];
    assert_eq!(model_rows(format!("a;b;c;d;e\n2,5;{}", row[1..].join(";"))), [row]);
}

#[test]
fn every_column_gets_its_own_name_and_every_row_all_columns() {
    let expected = table(&[["Column 1", "a", "a 2"], ["x", "1", "two\nlines"], ["y", "", ""]]);
    check(",a,a\nx,1,\"two\nlines\"\ny\n", &expected);
}

#[test]
fn the_header_row_is_reported_and_can_be_chosen() {
    let file = "Report\n\na,b\nc,d\ne,f\n";
    assert_eq!(read_rows(file).unwrap().header_row, Some(3));
    let with_header = |row| {
        let options = TableOptions { header_row: Some(row), sheet: None };
        documents::read_rows(file.as_bytes(), &Source::default(), &options).map(shown)
    };
    assert_eq!(with_header(4), Ok(table(&[["c", "d"], ["e", "f"]])));
    assert_eq!([0, 2, 9].map(|row| with_header(row).unwrap_err().code()), ["no_such_header"; 3]);
}

#[test]
fn an_open_quote_is_an_error_and_an_inch_mark_is_not() {
    assert_eq!(read_table("a,b\n1,2\n\n3,\"x\n4,5\n"), Err(Error::UnclosedQuote { line: 4 }));
    check("a,b\nnail,2\" long", &table(&[["a", "b"], ["nail", "2\" long"]]));
}

#[test]
fn as_text_a_table_keeps_its_title() {
    let document = documents::read(b"Stock\na,b\n1,x|y\n", &typed("text/csv"), &ReadOptions::default()).unwrap();
    assert_eq!(document.text(), "Stock\n\n| a | b |\n| --- | --- |\n| 1 | x\\|y |");
}

#[test]
fn excel_values_are_read_as_they_are_meant() {
    let file =
        workbook(&["a|b|c|d|e|f", "1#45352|2#45352.75|3#0.3958333333|4#0.075|5#1234|0#0.30000000000000004"], &[]);
    assert_eq!(model_rows(file), [["2024-03-01", "2024-03-01 18:00:00", "09:30:00", "7.5%", "01234", "0.3"]]);
    let mac = xlsx(r#"<workbookPr date1904="1"/>"#, &[(r#"name="A""#, &sheet(&["Day", "1#43890"], &[]))]);
    check(mac, &table(&[["Day"], ["2024-03-01"]]));
}

#[test]
fn merged_titles_headers_and_groups_are_resolved() {
    let rows = ["Sales in 2024", "", "Region|Units|", "|Q1|Q2", "North|0#1|0#2", "|0#3|0#4"];
    let expected = table(&[["Region", "Units Q1", "Units Q2"], ["North", "1", "2"], ["North", "3", "4"]]);
    check(workbook(&rows, &["A1:C1", "A3:A4", "B3:C3", "A5:A6"]), &expected);
}

#[test]
fn groups_above_every_column_are_told_from_one_wide_name() {
    let grouped = workbook(&["Who||Order|", "Name|City|Count|Price", "Ada|Bath|0#1|0#2.5"], &["A1:B1", "C1:D1"]);
    check(grouped, &table(&[["Who Name", "Who City", "Order Count", "Order Price"], ["Ada", "Bath", "1", "2.5"]]));
    let wide = workbook(&["Name||Age", "Ada|King|0#36", "Bo|Lee|0#7"], &["A1:B1"]);
    check(wide, &table(&[["Name", "Name 2", "Age"], ["Ada", "King", "36"], ["Bo", "Lee", "7"]]));
}

#[test]
fn of_several_sheets_all_are_read_but_none_is_guessed() {
    let [may, june, empty] = [&["a", "0#1"][..], &["a", "0#2"], &[]].map(|rows| sheet(rows, &[]));
    let hidden = (r#"name="Old" state="hidden""#, may.as_str());
    let file = xlsx("", &[(r#"name="May""#, &may), (r#"name="June""#, &june), hidden]);
    let sheets = "[sheet May]\n| a |\n| --- |\n| 1 |\n\n[sheet June]\n| a |\n| --- |\n| 2 |";
    assert_eq!(text(&file), format!("{sheets}\n\n[The hidden sheet \"Old\" is left out.]"));
    assert_eq!(read_rows(&file).unwrap().candidates, ["May", "June"]);
    let named = |name: &str| {
        documents::read_rows(&file, &Source::default(), &TableOptions { sheet: Some(name.into()), header_row: None })
    };
    assert_eq!(named("june").unwrap().candidates, [""; 0]);
    assert_eq!(shown(named("june").unwrap()).rows, [["2"]]);
    assert_eq!(named("July").unwrap_err().code(), "no_such_sheet");
    check(xlsx("", &[(r#"name="Empty""#, &empty), hidden, (r#"name="June""#, &june)]), &table(&[["a"], ["2"]]));
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_table() {
    let far = r#"<sheetData><row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>2</v></c></row></sheetData>"#;
    let merged = format!(r#"{far}<mergeCells><mergeCell ref="A1:XFD1048575"/></mergeCells>"#);
    assert_eq!(refusal(xlsx("", &[(r#"name="A""#, &merged)])), "too_many_cells");
    let ragged = "a,".repeat(5000) + &"\nb,c".repeat(5000);
    assert_eq!(read_table(ragged), Err(Error::TooManyCells));
}
