//! What is typed for a cell.

use crate::*;
use protocol::rows::DateOrder;

fn file(cells: &[&str]) -> String {
    (1..).zip(cells).fold("Item\tValue\n".into(), |file, (number, cell)| format!("{file}r{number}\t{cell}\n"))
}

fn case(form: FieldForm) -> Case {
    Case::new([slot("item"), of_form("value", form)])
}

/// `!` stands for a row that fails.
#[track_caller]
fn check(case: &Case, cells: &[&str], expected: &[&str]) {
    let RowsPlan { rows, doubts, .. } = case.plan(file(cells));
    let mut found = rows.converted["value"].clone();
    for row in rows.left_out {
        assert!(row.status == ItemStatus::Failed && row.reason.contains(&row.cells[1]), "{row:?}");
        found.insert(row.number as usize - 1, "!".into());
    }
    assert_eq!((found, doubts), (expected.iter().map(|it| (*it).to_owned()).collect(), vec![]));
}

#[test]
fn a_text_field_gets_what_the_sheet_shows() {
    assert_eq!(Case::items().sends("Item;Amount\nTar;12,50\n{{secret:x}};007"), ["Tar|12,50", "{{secret:x}}|007"]);
    let file = workbook(&[&["Item|Amount", "46390@dd/mm/yyyy|1234.499@\"€\" #,##0.00"]]);
    assert_eq!(Case::items().sends(&file), ["03/01/2027|€ 1,234.50"]);
    let fixed = Case::new([of_form("item", FieldForm::Date), of_form("amount", FieldForm::Number)]);
    assert_eq!(fixed.sends(&file), ["2027-01-03|1234.499"]);
}

#[test]
fn a_column_decides_its_decimal_mark() {
    let number = case(FieldForm::Number);
    check(&number, &["1.234,50", "€ 12", "1,250", "", "(7)", "n/a"], &["1234.5", "12", "1.25", "", "-7", "!"]);
    check(&number, &["1,250", "2.5", "about 3"], &["1250", "2.5", "!"]);
    check(&number, &["2 kg", "500 g", "3"], &["!", "!", "3"]);
    for cells in [&["1,250", "7"][..], &["1.5", "2,5", "1,250"]] {
        assert_eq!(number.doubts(file(cells)), [DoubtKind::DecimalMark]);
    }
    check(&number.choosing(|it| it.decimal_mark = Some(',')), &["1,250", "2.5"], &["1.25", "!"]);
    assert_eq!(number.choosing(|it| it.skip = [1].into()).sends(file(&["1,250", "7"])), ["r2|7"]);
}

#[test]
fn a_column_decides_the_order_of_its_dates() {
    let date = case(FieldForm::Date);
    check(&date, &["03/01/2027", "25.3.27", "31/02/2027"], &["2027-01-03", "2027-03-25", "!"]);
    check(&date, &["3/1/2027", "3/25/85"], &["2027-03-01", "1985-03-25"]);
    assert_eq!(date.doubts(file(&["03/01/2027", "2027-03-25"])), [DoubtKind::DateOrder]);
    check(&date.choosing(|it| it.date_order = Some(DateOrder::MonthFirst)), &["03/01/2027"], &["2027-03-01"]);
    assert!(date.plan(file(&["25.3.45"])).notes[0].ends_with("25.3.45 is 2045-03-25."));
}

#[test]
fn dates_and_times_are_read_as_people_write_them() {
    let march = [
        "2027/3/1",
        "20270301",
        "1 Mar 2027",
        "1-Mar-27",
        "Monday, March 1st, 2027",
        "1er mars 2027",
        "1. März 2027",
        "1 de marzo de 2027",
        "2027年3月1日",
        "2027-03-01T09:30:00",
    ];
    check(&case(FieldForm::Date), &march, &["2027-03-01"; 10]);
    check(&case(FieldForm::Date), &["46447", "March 2027", "1 jui 2027", "soon", "2027-03-01T23:00Z"], &["!"; 5]);
    let times = ["9:30", "9:30 PM", "12am", "18h05", "9:30:15", "2027-03-01 7:00", "24:00", "9.30", "9"];
    check(&case(FieldForm::Time), &times, &["09:30", "21:30", "00:00", "18:05", "09:30:15", "07:00", "!", "!", "!"]);
    check(&case(FieldForm::DateTime), &["25/3/2027 6:00 pm", "2027-03-01"], &["2027-03-25T18:00", "2027-03-01T00:00"]);
    check(&case(FieldForm::Month), &["03/2027", "2027-03", "Mar-27", "25 mars 2027"], &["2027-03"; 4]);
}

#[test]
fn a_checkbox_takes_the_usual_words() {
    check(&case(FieldForm::Toggle), &["Yes", "x", "OUI", "ja", "1", "TRUE", "是", "sí", "✔️"], &["true"; 9]);
    check(&case(FieldForm::Toggle), &["no", "", "0", "Non", "maybe"], &["false", "false", "false", "false", "!"]);
}

#[test]
fn a_row_whose_file_is_not_at_hand_fails() {
    let mut case = Case::new([slot("item"), Slot { is_file: true, ..slot("value") }]);
    case.needs.files = vec!["Ada.pdf".into()];
    check(&case, &["Ada.pdf", r"C:\scans\ada.PDF", "Bo.pdf"], &["Ada.pdf", "Ada.pdf", "!"]);
}
