//! OpenDocument files: ODT, ODS and ODP. All three have the same paragraphs and tables.
//!
//! `calamine` reads ODS too, but gives no merged cells, percentages or leading zeros.

mod styles;
mod tables;
mod text;

use super::Detail;
use super::cells::{self, CellBudget};
use super::slides::Slide;
use super::xml::Element;
use crate::error::{Error, Result};
use crate::table::Grid;
use styles::Styles;
use text::MarkdownWriter;

struct Parts {
    content: Element,
    styles: Element,
}

impl Parts {
    fn load(bytes: &[u8]) -> Result<Self> {
        let mut archive = super::open(bytes)?;
        Ok(Self {
            content: Element::load(&mut archive, "content.xml")?,
            styles: Element::load(&mut archive, "styles.xml")?,
        })
    }

    fn body(&self, kind: &str) -> Result<&Element> {
        // A template may have styles alone.
        let empty = Some(&self.content).filter(|content| content.name.is_empty() && !self.styles.name.is_empty());
        self.content.at(&["body", kind]).or(empty).ok_or_else(|| Error::damaged("document", "its content is missing"))
    }

    fn styles(&self) -> Styles<'_> {
        Styles::new([&self.styles, &self.content])
    }
}

/// A text document as Markdown, with its tracked changes accepted.
pub fn read_text(bytes: &[u8]) -> Result<String> {
    let parts = Parts::load(bytes)?;
    let mut writer = MarkdownWriter::new(parts.styles());
    let mut blocks = writer.blocks(parts.body("text")?)?;
    blocks.append(&mut writer.footnotes);
    // Headers and footers often have addresses and account numbers. Those of different pages often repeat each other.
    let mut seen = std::collections::BTreeSet::new();
    for page in parts.styles.find_all("master-page") {
        blocks.extend(writer.blocks(page)?.into_iter().filter(|block| seen.insert(block.clone())));
    }
    Ok(blocks.join("\n\n"))
}

pub fn read_slides(bytes: &[u8]) -> Result<Vec<Slide>> {
    let parts = Parts::load(bytes)?;
    let mut writer = MarkdownWriter::new(parts.styles());
    let mut slides = Vec::new();
    for page in parts.body("presentation")?.all("page") {
        let is_hidden = writer.styles.property(page, "drawing-page-properties", "visibility") == Some("hidden");
        let mut slide = Slide { is_hidden, ..Slide::default() };
        for shape in &page.children {
            match (shape.name.as_str(), shape.attribute("class")) {
                (_, Some("page-number" | "date-time" | "footer")) => {}
                (_, Some("title")) if slide.title.is_empty() => slide.title = writer.blocks(shape)?.join(" "),
                ("notes", _) => {
                    for frame in shape.children.iter().filter(|it| it.attribute("class").is_none_or(|it| it == "notes"))
                    {
                        slide.notes.extend(writer.block(frame)?);
                    }
                }
                _ => slide.blocks.extend(writer.block(shape)?),
            }
        }
        slides.push(slide);
    }
    Ok(slides)
}

pub fn read_sheets(bytes: &[u8], detail: Detail) -> Result<Vec<Grid>> {
    let parts = Parts::load(bytes)?;
    let mut writer = MarkdownWriter::new(parts.styles());
    writer.is_for_cells = true;
    let (mut budget, mut grids) = (CellBudget::new(), Vec::new());
    for table in parts.body("spreadsheet")?.all("table") {
        let is_hidden = writer.styles.property(table, "table-properties", "display") == Some("false");
        let mut grid = cells::empty_sheet(table.attribute("name").unwrap_or_default(), is_hidden);
        let mut placed = Vec::new();
        for cell in tables::cells(table) {
            let lines = cell.element.all("p").map(|paragraph| writer.inline(paragraph)).collect::<Result<Vec<_>>>()?;
            let shown = lines.join("\n");
            let value = tables::value(cell.element, shown.trim());
            placed.extend(cell.place(&value, &mut grid, &mut budget)?);
            if detail == Detail::Appearance {
                cell.show(shown.trim(), &value, &mut grid, &mut budget)?;
            }
        }
        budget.merge(&mut grid, placed)?;
        grids.push(grid);
    }
    cells::within_limit(grids)
}
