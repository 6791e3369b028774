//! ODT, ODS and ODP. The reader ignores prefixes, so these files have none.

use crate::build::zip;
use crate::{model_rows, read_rows, read_table, refusal, text};
use documents::CellValue;

fn file(kind: &str, styles: &str, body: &str) -> Vec<u8> {
    let entry = format!("<file-entry full-path='/' media-type='application/vnd.oasis.opendocument.{kind}'/>");
    let content = format!("<d><automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body></d>");
    zip(&[("META-INF/manifest.xml", format!("<manifest>{entry}</manifest>")), ("content.xml", content)])
}

#[test]
fn a_text_has_its_structure_with_changes_accepted() {
    let styles = "<list-style name='L'><n level='1' num-format='1' num-suffix='.'/>\
        <n level='2' num-format='a' display-levels='2'/></list-style>\
        <style name='H'><text-properties display='none'/></style>";
    let body = "<tracked-changes><changed-region><deletion><p>35</p></deletion></changed-region></tracked-changes>\
        <h outline-level='2'>Fees</h>\
        <p>Pay <change/><change-start/>40<change-end/> <a href='https://a.example/'>h<span>er</span>e</a>\
        <note><note-citation>i</note-citation><note-body><p>By May.</p></note-body></note>\
        <annotation><p>Really?</p></annotation><span style-name='H'>secret</span>,<s c='2'/>now &amp; then</p>\
        <list style-name='L'><list-item><p>One</p><list><list-item><p>Sub</p></list-item></list></list-item></list>\
        <list style-name='L' continue-numbering='true'><list-item><p>Two</p></list-item></list>\
        <table><table-header-rows><table-row><table-cell number-columns-repeated='2'><p>A</p></table-cell></table-row>\
        </table-header-rows><table-row><table-cell number-rows-spanned='2'><p>m</p></table-cell></table-row>\
        <table-row><covered-table-cell/><table-cell><p>2</p></table-cell></table-row></table>";
    let expected = "## Fees\n\nPay 40 [here](https://a.example/)[^1],  now & then\n\n1. One\n  1.a Sub\n\n2. Two\n\n\
        | A | A |\n| --- | --- |\n| m |  |\n| m | 2 |\n\n[^1]: By May.";
    assert_eq!(text(file("text", styles, body)), expected);
}

#[test]
fn a_sheet_gives_values_and_passes_over_its_empty_rest() {
    let cells = [
        ("value-type='float' value='1234.567'", "1.234,57", "1234.567"),
        ("value-type='float' value='1234'", "01234", "01234"),
        ("value-type='percentage' value='0.075'", "8 %", "7.5%"),
        ("value-type='date' date-value='2024-03-01T18:00:00'", "1.3.24", "2024-03-01 18:00:00"),
        ("value-type='time' time-value='PT09H30M00S'", "9:30", "09:30:00"),
        ("value-type='boolean' boolean-value='true'", "WAHR", "TRUE"),
        ("value-type='string'", "<a href='mailto:a@b.example'>a@b.example</a>", "a@b.example"),
    ];
    let row: String =
        cells.iter().map(|(value, shown, _)| format!("<table-cell {value}><p>{shown}</p></table-cell>")).collect();
    let rest = "<table-cell number-columns-repeated='16377'/>";
    let body = format!(
        "<table name='A'><table-row><table-cell number-columns-repeated='7'><p>h</p></table-cell></table-row>\
        <table-row number-rows-repeated='2'>{row}{rest}</table-row>\
        <table-row number-rows-repeated='1048573'>{rest}</table-row></table>\
        <table name='B' style-name='H'><table-row>{row}</table-row></table>"
    );
    let file = file("spreadsheet", "<style name='H'><table-properties display='false'/></style>", &body);
    assert_eq!(model_rows(&file), [cells.map(|(.., value)| value); 2]);
    let shown = ["1.234,57", "01234", "8 %", "1.3.24", "9:30", "WAHR", "a@b.example"];
    assert_eq!(read_table(&file).unwrap().rows, [shown; 2]);
    let values: Vec<_> = read_rows(file).unwrap().rows[1].cells.iter().filter_map(|it| it.value.clone()).collect();
    let [a, b, c] = ["1234.567", "1234", "7.5"].map(|it| CellValue::Number(it.into()));
    let [d, e] = ["2024-03-01 18:00:00", "09:30:00"].map(|it| CellValue::Date(it.into()));
    assert_eq!(values, [a, b, c, d, e, CellValue::Boolean(true)]);
}

#[test]
fn filtered_and_collapsed_rows_are_marked() {
    let rows = ["", "visibility='filter' number-rows-repeated='2'", "", "visibility='collapse'"]
        .map(|attributes| format!("<table-row {attributes}><table-cell><p>x</p></table-cell></table-row>"));
    let sheet = read_rows(file("spreadsheet", "", &format!("<table name='A'>{}</table>", rows.concat()))).unwrap();
    assert_eq!(sheet.rows.iter().map(|row| row.is_hidden).collect::<Vec<_>>(), [true, true, false, true]);
}

#[test]
fn repeats_cannot_ask_for_a_huge_table() {
    for (kind, count) in [("spreadsheet", 16_384), ("text", usize::MAX)] {
        let cell = format!("<table-cell number-columns-repeated='{count}'><p>x</p></table-cell>");
        let body = format!("<table><table-row number-rows-repeated='{count}'>{cell}</table-row></table>");
        assert_eq!(refusal(file(kind, "", &body)), "too_many_cells");
    }
}

#[test]
fn slides_have_titles_and_notes() {
    let frame = |class, text| format!("<frame class='{class}'><text-box><p>{text}</p></text-box></frame>");
    let [title, number, words, notes] =
        [("title", "Plan"), ("page-number", "2"), ("outline", "Row"), ("notes", "Smile")]
            .map(|(class, text)| frame(class, text));
    let body = format!("<page style-name='H'>{title}</page><page>{words}{title}{number}<notes>{notes}</notes></page>");
    let file = file("presentation", "<style name='H'><drawing-page-properties visibility='hidden'/></style>", &body);
    assert_eq!(text(file), "## Slide 2: Plan\n\nRow\n\nSpeaker's notes: Smile\n\n[Hidden slides are left out: 1.]");
}

#[test]
fn what_cannot_be_read_is_refused() {
    let locked = zip(&[("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>")]);
    assert_eq!([refusal(locked), refusal(file("graphics", "", ""))], ["encrypted", "unsupported"]);
    let whole = file("text", "", "<p>Words</p>");
    assert_eq!(refusal(&whole[..whole.len() / 2]), "damaged");
    assert_eq!(read_table(whole).unwrap_err().code(), "not_a_table");
}
