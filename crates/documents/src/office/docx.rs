//! A Word document as Markdown, with its tracked changes accepted.

use super::numbering::Numbering;
use super::xml::Element;
use crate::error::Result;
use crate::table::markdown;
use std::collections::BTreeMap;

/// Word's limit on the columns of a table.
const MAX_COLUMNS: usize = 63;

pub fn read(bytes: &[u8]) -> Result<String> {
    let mut archive = super::open(bytes)?;
    let main = super::word_part(&archive).unwrap_or_default();
    let mut headers_and_footers: Vec<_> = archive.file_names().flatten().map(String::from).collect();
    headers_and_footers.retain(|name| name.starts_with("word/header") || name.starts_with("word/footer"));
    headers_and_footers.sort();
    let mut load = |part: &str| Element::load(&mut archive, part);
    let (styles, numbering) = (load("word/styles.xml")?, load("word/numbering.xml")?);
    let links = load(&format!("{}.rels", main.replacen("word/", "word/_rels/", 1)))?;
    let mut writer = MarkdownWriter {
        styles: styles.all("style").filter_map(|style| Some((style.attribute("styleId")?, style))).collect(),
        links: links.children.iter().filter_map(|link| link.attribute("Id").zip(link.attribute("Target"))).collect(),
        numbering: Numbering::new(&numbering),
    };
    let mut blocks = writer.blocks(&load(&main)?);
    writer.links.clear();
    for kind in ["footnote", "endnote"] {
        for note in load(&format!("word/{kind}s.xml"))?.all(kind).filter(|note| note.attribute("type").is_none()) {
            blocks.push(format!("{}: {}", note_mark(note), writer.blocks(note).join(" ")));
        }
    }
    // Headers and footers often have addresses and account numbers. Those of odd, even and first pages often repeat
    // each other.
    let body_length = blocks.len();
    for part in headers_and_footers {
        for block in writer.blocks(&load(&part)?) {
            if !blocks[body_length..].contains(&block) {
                blocks.push(block);
            }
        }
    }
    Ok(blocks.join("\n\n"))
}

fn note_mark(note: &Element) -> String {
    format!("[^{}{}]", if note.name.starts_with("end") { "e" } else { "" }, note.attribute("id").unwrap_or_default())
}

struct MarkdownWriter<'a> {
    styles: BTreeMap<&'a str, &'a Element>,
    links: BTreeMap<&'a str, &'a str>,
    numbering: Numbering<'a>,
}

impl MarkdownWriter<'_> {
    fn blocks(&mut self, parent: &Element) -> Vec<String> {
        let mut blocks = Vec::new();
        for child in &parent.children {
            match child.name.as_str() {
                "p" => blocks.extend(self.paragraph(child)),
                "tbl" => blocks.extend(self.table(child)),
                _ => blocks.extend(self.blocks(child)),
            }
        }
        blocks
    }

    fn paragraph(&mut self, paragraph: &Element) -> Option<String> {
        let text = self.inline(paragraph);
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let style = paragraph.value(&["pPr", "pStyle"]).and_then(|id| self.styles.get(id).copied());
        let property = |path: &[&str]| paragraph.value(path).or_else(|| style?.value(path));
        let number = |path: &[&str]| property(path).and_then(|value| value.parse::<usize>().ok());
        let level = number(&["pPr", "numPr", "ilvl"]).unwrap_or(0);
        let label = property(&["pPr", "numPr", "numId"]).and_then(|list| self.numbering.next(list, level));
        // A built-in style's id is translated, and its name is not.
        let is_title = style.and_then(|style| style.value(&["name"])) == Some("Title");
        let prefix = match number(&["pPr", "outlineLvl"]).or(is_title.then_some(0)) {
            Some(depth @ 0..6) => "#".repeat(depth + 1) + " ",
            _ if label.is_some() => "  ".repeat(level),
            _ => String::new(),
        };
        Some(format!("{prefix}{}{text}", label.map(|label| label + " ").unwrap_or_default()))
    }

    fn inline(&mut self, parent: &Element) -> String {
        let mut text = String::new();
        for child in &parent.children {
            match child.name.as_str() {
                "t" => text += &child.text,
                "tab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "footnoteReference" | "endnoteReference" => text += &note_mark(child),
                "txbxContent" => text += &format!("\n{}\n", self.blocks(child).join("\n")),
                // `Fallback` repeats its sibling for older programs, and `rt` is ruby text: the pronunciation above a
                // character.
                "pPr" | "rPr" | "del" | "moveFrom" | "Fallback" | "rt" => {}
                "r" if child.at(&["rPr", "vanish"]).is_some_and(is_on) => {}
                "hyperlink" if let Some(url) = child.attribute("id").and_then(|id| self.links.get(id).copied()) => {
                    text += &format!("[{}]({url})", self.inline(child));
                }
                _ => text += &self.inline(child),
            }
        }
        text
    }

    fn table(&mut self, table: &Element) -> Option<String> {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in table.find_all("tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none()) {
            let count = |value: Option<&str>| value?.parse().ok().filter(|count| *count <= MAX_COLUMNS);
            let mut cells = vec![String::new(); count(row.value(&["trPr", "gridBefore"])).unwrap_or(0)];
            for cell in row.find_all("tc") {
                let continues = cell.at(&["tcPr", "vMerge"]).is_some_and(|it| it.attribute("val") != Some("restart"));
                let above = rows.last().and_then(|above| above.get(cells.len())).filter(|_| continues);
                let end = cells.len() + count(cell.value(&["tcPr", "gridSpan"])).unwrap_or(1).max(1);
                cells.push(above.cloned().unwrap_or_else(|| self.blocks(cell).join("\n")));
                cells.resize(end, String::new());
            }
            rows.push(cells);
        }
        rows.split_first().map(|(header, rows)| markdown::table(header, rows))
    }
}

fn is_on(switch: &Element) -> bool {
    !matches!(switch.attribute("val"), Some("0" | "false" | "off"))
}
