//! Cells as a sheet shows them, with what they stand for.

use crate::build::xlsx;
use crate::{read_rows, read_table};
use documents::{CellValue, SheetCell};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{Format, Workbook};

fn formatted(values: &[f64], format: &Format) -> Vec<SheetCell> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "a").unwrap();
    for (row, value) in (1..).zip(values) {
        sheet.write_number_with_format(row, 0, *value, format).unwrap();
    }
    read_rows(workbook.save_to_buffer().unwrap()).unwrap().rows.into_iter().flat_map(|row| row.cells).collect()
}

#[test]
fn a_workbook_s_values_are_shown_in_their_formats() {
    let (number, date) = (|it: &str| CellValue::Number(it.into()), |it: &str| CellValue::Date(it.into()));
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    let cases = [
        (12.499, "0.00", "12.50", number("12.499")),
        (1234.5, r#""€" #,##0.00"#, "€ 1,234.50", number("1234.5")),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €", number("1234.5")),
        (-7.0, accounting, "$(7.00)", number("-7")),
        (0.999, "0.00", "1.00", number("0.999")),
        (2.675, "0.00", "2.68", number("2.675")),
        (1.005, "0.00", "1.01", number("1.005")),
        (2.5, "0", "3", number("2.5")),
        (2.5, "]General", "2.5", number("2.5")),
        (0.123_456_789_012_34, "0.00000000000000", "0.12345678901234", number("0.12345678901234")),
        (99_999_999_999.0, "0", "99999999999", number("99999999999")),
        (1_234_567.891, "0.0000000", "1234567.8910000", number("1234567.891")),
        (-0.25, "#,##0.00", "-0.25", number("-0.25")),
        (46390.0, "yy.0000000000", "2027-01-03", date("2027-01-03")),
        (7.0, "000", "007", number("7")),
        (5_551_234_567.0, "000-000-0000", "555-123-4567", number("5551234567")),
        (0.075, "0.0%", "7.5%", number("7.5")),
        (33_612_345_678_901.0, "General", "33612345678901", number("33612345678901")),
        (46390.0, "dd/mm/yyyy", "03/01/2027", date("2027-01-03")),
        (46390.0, r"dd\.mm\.yy", "03.01.27", date("2027-01-03")),
        (46390.75, "yyyy-mm-dd hh:mm", "2027-01-03 18:00", date("2027-01-03 18:00:00")),
        (46390.0, "[$-409]mmmm d, yyyy", "January 3, 2027", date("2027-01-03")),
        (46390.0, r#"yyyy"年"m"月"d"日""#, "2027年1月3日", date("2027-01-03")),
        (46390.0, "[$-40C]d mmmm yyyy", "2027-01-03", date("2027-01-03")),
        (46390.0, "[$-F800]dddd, mmmm dd, yyyy", "2027-01-03", date("2027-01-03")),
        (0.395_833_333_3, "h:mm AM/PM", "9:30 AM", date("09:30:00")),
    ];
    let found = cases.iter().flat_map(|(value, code, ..)| formatted(&[*value], &Format::new().set_num_format(*code)));
    let expected = cases.iter().map(|(.., text, value)| SheetCell { text: (*text).into(), value: Some(value.clone()) });
    assert_eq!(found.zip(expected).filter(|(found, expected)| found != expected).collect::<Vec<_>>(), []);
    assert_eq!(formatted(&[46390.0], &Format::new().set_num_format_index(14))[0].text, "2027-01-03");
}

#[test]
fn text_is_kept_and_read_with_either_decimal_mark() {
    let cases = [
        ("12,50", "|12.5"),
        ("1,250", "1250|1.25"),
        ("0,250", "|0.25"),
        ("€ 1.234,50", "|1234.5"),
        ("1\u{202F}234,5 EUR", "|1234.5"),
        ("$-7", "-7|-7"),
        ("(7.50)", "-7.5|"),
        ("7-", "-7|-7"),
        ("−7", "-7|-7"),
        ("１２．５", "12.5|"),
        ("007", "7|7"),
        ("100", "100|100"),
        (".5", "0.5|"),
        ("1.2345e3", "1234.5|"),
        ("12 kg", "12|12"),
    ];
    let refused = ["5k", "about 12", "10²", "1½", "L12", "1-2", "12+", "1.2.3", "NaN", "1e999", "5 (", ".", "a, b"];
    for (text, expected) in cases.into_iter().chain(refused.map(|text| (text, ""))) {
        let cell = read_rows(format!("a\tb\nx\t{text}\n")).unwrap().rows.remove(0).cells.remove(1);
        let readings = match cell.value {
            Some(CellValue::Numeral { with_point, with_comma, .. }) => {
                [with_point, with_comma].map(Option::unwrap_or_default).join("|")
            }
            _ => String::new(),
        };
        assert_eq!((cell.text.as_str(), readings.as_str()), (text, expected));
    }
}

#[test]
fn hidden_rows_are_marked_with_or_without_their_numbers() {
    let rows = ["", "hidden='1'", "hidden='0'", "r='7' hidden='true'", ""]
        .map(|it| format!("<row {it}><c><v>1</v></c></row>"));
    let file = xlsx("", &[(r#"name="A &amp; B""#, &format!("<sheetData>{}</sheetData>", rows.concat()))]);
    let found: Vec<_> = read_rows(file).unwrap().rows.iter().map(|it| (it.is_hidden, it.follows_empty_line)).collect();
    assert_eq!(found, [(true, false), (false, false), (true, true), (false, false)]);
}

#[test]
fn a_repeated_heading_is_kept_beside_its_distinct_name() {
    assert_eq!(read_rows("Email,Email\na,b\n").unwrap().headings, ["Email", "Email"]);
    assert_eq!(read_table("Email,Email\na,b\n").unwrap().header, ["Email", "Email 2"]);
}

const CODE_PIECES: &str = "0~#~?~.~,~,,,,~%~%%%%~/~E+~;~\"~\\~_~*~@~[~]~[h]~[>5]~[$€-407]~é~年~yy~mmm~d~h~s~.000~AM/PM~B2~b~e~\
    General~ ~9~0000000000~??????????~99999999999";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_format_leaves_the_value(pieces in prop::collection::vec(select(CODE_PIECES.split('~').collect::<Vec<_>>()), 1..9)) {
        let values = [0.0, -0.5, 1e-300, 0.999_999_999, 46390.75, 2_958_465.999_999, -9.9e14, 1e300];
        let cells = formatted(&values, &Format::new().set_num_format(pieces.concat()));
        prop_assert!(cells.len() == values.len() && cells.iter().all(|cell| cell.value.is_some()));
    }
}
