//! Writes a workbook of one plain sheet. It has no way to write a formula.

use crate::table::Cell;
use crate::{Error, Result};
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const MEDIA_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
const LONGEST_TEXT: usize = 32_767;
const WIDEST_COLUMN: usize = 60;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const PART_TYPES: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Styles below these show as many decimals as their index, so that 1.50 looks as it did on the page.
const TEXT_STYLE: usize = 15;
const HEADER_STYLE: usize = 16;

pub fn write(header: &[Cell], body: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let parts = [
        ("[Content_Types].xml", content_types()),
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", workbook()),
        (
            "xl/_rels/workbook.xml.rels",
            relationships(&[("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")]),
        ),
        ("xl/styles.xml", styles()),
        ("xl/worksheets/sheet1.xml", sheet(header, body)?),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(name, SimpleFileOptions::DEFAULT).map_err(super::zip_error)?;
        write!(archive, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)
            .map_err(|error| super::zip_error(error.into()))?;
    }
    Ok(archive.finish().map_err(super::zip_error)?.into_inner())
}

fn content_types() -> String {
    let parts = [("workbook", "sheet.main"), ("worksheets/sheet1", "worksheet"), ("styles", "styles")]
        .map(|(part, kind)| format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{PART_TYPES}.{kind}+xml"/>"#));
    let rels = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#;
    format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{rels}{}</Types>"#, parts.concat())
}

fn relationships(targets: &[(&str, &str)]) -> String {
    let kinds = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let entry =
        |(id, (kind, target))| format!(r#"<Relationship Id="rId{id}" Type="{kinds}/{kind}" Target="{target}"/>"#);
    let entries: String = (1..).zip(targets.iter().copied()).map(entry).collect();
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{entries}</Relationships>"#)
}

fn root(name: &str, content: &str) -> String {
    let relationships = format!("{SCHEMAS}/officeDocument/2006/relationships");
    format!(r#"<{name} xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{relationships}">{content}</{name}>"#)
}

fn workbook() -> String {
    root("workbook", r#"<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>"#)
}

fn styles() -> String {
    // Lower ids are built in: 0 is General, and 49 is Text, which stays text when the cell is edited.
    let custom = |decimals: usize| 163 + decimals;
    let format =
        |decimals| format!(r#"<numFmt numFmtId="{}" formatCode="0.{}"/>"#, custom(decimals), "0".repeat(decimals));
    let formats: String = (1..TEXT_STYLE).map(format).collect();
    let style = |(format, font)| {
        format!(r#"<xf numFmtId="{format}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>"#)
    };
    let decimals = (1..TEXT_STYLE).map(|decimals| (custom(decimals), 0));
    let cells: String = [(0, 0)].into_iter().chain(decimals).chain([(49, 0), (49, 1)]).map(style).collect();
    let font = r#"<sz val="11"/><name val="Calibri"/>"#;
    let content = [
        &format!("<numFmts>{formats}</numFmts><fonts><font>{font}</font><font><b/>{font}</font></fonts>"),
        r#"<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>"#,
        r#"<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>"#,
        &format!("<cellXfs>{cells}</cellXfs>"),
        r#"<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
    ];
    root("styleSheet", &content.concat())
}

fn sheet(header: &[Cell], body: &[Vec<Cell>]) -> Result<String> {
    let header = Some((header, HEADER_STYLE)).filter(|_| !header.is_empty());
    let rows: Vec<_> = header.into_iter().chain(body.iter().map(|row| (&row[..], TEXT_STYLE))).collect();
    let mut widths = vec![0; rows.first().map_or(0, |(row, _)| row.len())];
    if rows.len() > MOST_ROWS || widths.len() > MOST_COLUMNS {
        return Err(Error::TooLargeForXlsx("more than 1,048,576 rows or 16,384 columns"));
    }
    let mut data = String::new();
    for (number, (row, text_style)) in (1..).zip(&rows) {
        data += &format!(r#"<row r="{number}">"#);
        for (column, (cell, width)) in row.iter().zip(&mut widths).enumerate() {
            let (Cell::Text(text) | Cell::Number(text)) = *cell;
            let length = text.encode_utf16().count();
            if length > LONGEST_TEXT {
                return Err(Error::TooLargeForXlsx("more than 32,767 characters in a cell"));
            }
            *width = length.clamp(*width, WIDEST_COLUMN);
            data += &cell_xml(*cell, &format!("{}{number}", letters(column)), *text_style);
        }
        data += "</row>";
    }
    let column =
        |(n, width): (usize, &usize)| format!(r#"<col min="{n}" max="{n}" width="{}" customWidth="1"/>"#, width + 3);
    let columns: String = (1..).zip(&widths).map(column).collect();
    let extent = format!("A1:{}{}", letters(widths.len().saturating_sub(1)), rows.len());
    Ok(root("worksheet", &format!(r#"<dimension ref="{extent}"/><cols>{columns}</cols><sheetData>{data}</sheetData>"#)))
}

fn cell_xml(cell: Cell, place: &str, text_style: usize) -> String {
    match cell {
        Cell::Text("") => String::new(),
        Cell::Text(text) => {
            let text = escape(text);
            format!(r#"<c r="{place}" s="{text_style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#)
        }
        Cell::Number(number) => {
            let decimals = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            format!(r#"<c r="{place}" s="{decimals}"><v>{number}</v></c>"#)
        }
    }
}

/// 0 is A, and 26 is AA.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Excel spells what XML forbids as `_x0001_`, so text that looks like that needs its underscore spelt out.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let looks_escaped = matches!(text.as_bytes()[offset..], [b'_', b'x', _, _, _, _, b'_', ..]);
        let is_forbidden = character < ' ' && !matches!(character, '\t' | '\n' | '\r');
        if looks_escaped || is_forbidden || matches!(character, '\u{FFFE}' | '\u{FFFF}') {
            escaped += &format!("_x{:04X}_", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    quick_xml::escape::partial_escape(escaped).into_owned()
}
