//! Word documents.

use crate::{build, refusal, text};

fn docx(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let main = format!("<w:document><w:body>{body}</w:body></w:document>");
    build::zip(&[&[("word/document.xml", main.as_str())], others].concat())
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

#[test]
fn headings_links_notes_and_letterheads_are_read() {
    let heading = paragraph(r#"<w:pStyle w:val="berschrift2"/>"#, "Q&amp;A");
    let link = format!(r#"<w:hyperlink r:id="r1">{}</w:hyperlink>"#, run("terms"));
    let body = format!(r#"{heading}<w:p>{}{link}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>"#, run("See "));
    let style =
        r#"<w:styles><w:style w:styleId="berschrift2"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style></w:styles>"#;
    let notes =
        format!(r#"<w:footnotes><w:footnote w:id="2">{}</w:footnote></w:footnotes>"#, paragraph("", "Of 2024."));
    let footer = format!("<w:ftr>{}</w:ftr>", paragraph("", "IBAN 12"));
    let others = [
        ("word/styles.xml", style),
        ("word/_rels/document.xml.rels", r#"<R><Relationship Id="r1" Target="https://a.example/"/></R>"#),
        ("word/footnotes.xml", &notes),
        ("word/footer1.xml", &footer),
        ("word/footer2.xml", &footer),
    ];
    assert_eq!(
        text(docx(&body, &others)),
        "## Q&A\n\nSee [terms](https://a.example/)[^2]\n\n[^2]: Of 2024.\n\nIBAN 12"
    );
}

#[test]
fn clauses_get_their_numbers() {
    let level =
        |level, format, text| format!(r#"<lvl ilvl="{level}"><numFmt val="{format}"/><lvlText val="{text}"/></lvl>"#);
    let levels = level(0, "decimal", "%1.") + &level(1, "lowerLetter", "%1(%2)");
    let list = r#"<num numId="1"><abstractNumId val="7"/></num>"#;
    let numbering = format!(r#"<numbering><abstractNum abstractNumId="7">{levels}</abstractNum>{list}</numbering>"#);
    let body = [0, 1, 1, 0, 1]
        .map(|level| paragraph(&format!(r#"<numPr><ilvl val="{level}"/><numId val="1"/></numPr>"#), "x"));
    let text = text(docx(&body.concat(), &[("word/numbering.xml", &numbering)]));
    assert_eq!(text, "1. x\n\n  1(a) x\n\n  1(b) x\n\n2. x\n\n  2(a) x");
}

#[test]
fn tracked_changes_are_accepted_and_hidden_text_is_left_out() {
    let hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>";
    let body = format!("<w:p>{}<w:del>{}</w:del><w:ins>{}</w:ins>{hidden}</w:p>", run("Pay "), run("10"), run("20"));
    assert_eq!(text(docx(&body, &[])), "Pay 20");
}

#[test]
fn merged_cells_keep_a_table_aligned() {
    let cell = |properties: &str, text| format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph("", text));
    let rows = [
        cell(r#"<w:gridSpan w:val="2"/>"#, "Who") + &cell("", "Sum"),
        cell(r#"<w:vMerge w:val="restart"/>"#, "North") + &cell("", "Ada") + &cell("", "1"),
        cell("<w:vMerge/>", "") + &cell("", "Bo") + &cell("", "2"),
    ];
    let body = format!("<w:tbl>{}</w:tbl>", rows.map(|row| format!("<w:tr>{row}</w:tr>")).concat());
    assert_eq!(
        text(docx(&body, &[])),
        "| Who |  | Sum |\n| --- | --- | --- |\n| North | Ada | 1 |\n| North | Bo | 2 |"
    );
}

#[test]
fn broken_xml_is_called_damaged() {
    assert_eq!([refusal(docx("<w:p>", &[])), refusal(docx(&"<a>".repeat(50_000), &[]))], ["damaged"; 2]);
}
