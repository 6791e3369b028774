//! PowerPoint presentations.

use crate::build::{sheet, xlsx, zip};
use crate::{refusal, text};
use std::io::{Cursor, Write};

fn shape(placeholder: &str, paragraphs: &str) -> String {
    format!("<sp><nvSpPr><nvPr>{placeholder}</nvPr></nvSpPr><txBody>{paragraphs}</txBody></sp>")
}

fn line(properties: &str, text: &str) -> String {
    format!("<p>{properties}<r><t>{text}</t></r></p>")
}

fn parts() -> Vec<(&'static str, String)> {
    let relation = |id, kind, target| format!("<Relationship Id='{id}' Type='x/{kind}' Target='{target}'/>");
    let slides = [("a", "slides/1.xml"), ("b", "/ppt/slides/2.xml"), ("c", "slides/3.xml")];
    let numbered = line("<pPr lvl='1'><buAutoNum/></pPr>", "Step");
    let first = [
        shape("<ph idx='1'/>", &(line("", "Row") + &numbered + &numbered)),
        shape("<ph type='title'/>", &line("", "Plan")),
        shape("<ph type='sldNum'/>", &line("", "1")),
        format!("<grpSp>{}</grpSp><graphicFrame><chart r:id='c'/></graphicFrame>", shape("", &line("", "Aside"))),
    ];
    let [a, b] = ["A", "B"].map(|text| format!("<tc>{}</tc>", line("", text)));
    let point = |text| format!("<pt idx='0'><v>{text}</v></pt>");
    let series = format!("<ser><tx>{}</tx><cat>{}</cat><val>{}</val></ser>", point("Sales"), point("Q1"), point("7"));
    vec![
        (
            "ppt/presentation.xml",
            "<p><sldIdLst><s id='1' r:id='b'/><s id='2' r:id='c'/><s id='3' r:id='a'/></sldIdLst></p>".into(),
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            format!("<r>{}</r>", slides.map(|(id, name)| relation(id, "slide", name)).concat()),
        ),
        (
            "ppt/slides/_rels/2.xml.rels",
            format!("<r>{}{}</r>", relation("n", "notesSlide", "../n.xml"), relation("c", "chart", "../c.xml")),
        ),
        ("ppt/n.xml", format!("<notes>{}</notes>", shape("<ph type='body'/>", &line("", "Smile")))),
        ("ppt/c.xml", format!("<chartSpace>{series}</chartSpace>")),
        ("ppt/slides/2.xml", format!("<sld>{}</sld>", first.concat())),
        ("ppt/slides/3.xml", format!("<sld show='0'>{}</sld>", shape("", &line("", "Secret")))),
        ("ppt/slides/1.xml", format!("<sld><tbl><tr>{a}{b}</tr><tr><tc vMerge='1'/>{a}</tr></tbl></sld>")),
    ]
}

#[test]
fn slides_come_in_the_order_in_which_they_are_shown() {
    let expected = "## Slide 1: Plan\n\n- Row\n  1. Step\n  2. Step\n\nAside\n\nChart\n\n|  | Q1 |\n| --- | --- |\n| Sales | 7 |\n\n\
        Speaker's notes: Smile\n\n## Slide 3\n\n| A | B |\n| --- | --- |\n| A | A |\n\n[Hidden slides are left out: 2.]";
    assert_eq!(text(zip(&parts())), expected);
}

#[test]
fn a_missing_slide_is_an_error() {
    assert_eq!(refusal(zip(&parts()[..7])), "damaged");
}

#[test]
fn a_file_that_is_cut_off_does_not_pass_for_the_workbook_in_it() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    archive.start_file("ppt/embeddings/1.xlsx", stored).unwrap();
    archive.write_all(&xlsx("", &[(r#"name="A""#, &sheet(&["a"], &[]))])).unwrap();
    let file = archive.finish().unwrap().into_inner();
    assert_eq!(refusal(&file[..file.len() - 40]), "damaged");
}
