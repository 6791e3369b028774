//! A PDF's text, page by page.
//!
//! The hayro crates parse the file and its fonts. `content` places the glyphs, `fragments` joins them into stretches
//! of text, `columns` and `cells` order those, and `lines` spells them out.

mod cells;
mod columns;
mod content;
mod fonts;
mod fragments;
mod lines;
mod pages;
mod pen;
mod script;
mod streams;

use crate::limits::Budget;
use crate::{Document, Error, Gap, Kind, Result, Section};
use content::Drawing;
use fonts::Fonts;
use hayro_syntax::{LoadPdfError, Pdf};

/// A scanner's stamp or a page number does not make a scan readable.
const MOST_STAMP_CHARACTERS: usize = 100;
/// How much of a page its pictures must cover for it to be a scan despite a stamp.
const SCAN_COVER: f64 = 0.5;
/// Rules and frames take fewer curves than a word drawn as outlines.
const FEWEST_DRAWN_CURVES: usize = 50;

pub fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Document> {
    let mut budget = Budget::new();
    let pdf = open(bytes, &mut budget)?;
    let count = pdf.pages().len() as u32;
    let mut fonts = Fonts::new();
    let mut sections = Vec::new();
    for number in pages::parse(wanted.unwrap_or_default(), count)? {
        let drawing = content::draw(&pdf.pages()[number as usize - 1], &mut fonts, &mut budget)?;
        let gap = gap(&drawing);
        // What is left of such a page would be taken for its words.
        let text = if gap == Some(Gap::UnknownCharacters) { String::new() } else { lines::text(&drawing.glyphs) };
        sections.push(Section { page: Some(number), sheet: None, text, gap });
    }
    let title = pdf.metadata().title.as_deref().map(script::text_string).filter(|title| !title.trim().is_empty());
    Ok(Document { title, page_count: Some(count), ..Document::new(Kind::Pdf, sections) })
}

pub fn page_jpeg(bytes: &[u8], number: u32) -> Result<Vec<u8>> {
    let mut budget = Budget::new();
    let pdf = open(bytes, &mut budget)?;
    let page = (number as usize).checked_sub(1).and_then(|index| pdf.pages().get(index));
    let page = page.ok_or(Error::NoSuchPage { page: number, count: pdf.pages().len() as u32 })?;
    let drawing = content::draw(page, &mut Fonts::new(), &mut budget)?;
    let picture = drawing.main_picture().ok_or(Error::NoPageImage(number))?;
    streams::jpeg(picture, &mut budget)?.ok_or(Error::NoPageImage(number))
}

fn open(bytes: &[u8], budget: &mut Budget) -> Result<Pdf> {
    streams::count_structure(bytes, budget)?;
    match Pdf::new(bytes.to_vec()) {
        Ok(pdf) if !pdf.pages().is_empty() => Ok(pdf),
        Err(LoadPdfError::Decryption(_)) => Err(Error::Encrypted),
        Ok(_) | Err(LoadPdfError::Invalid) => Err(Error::damaged("PDF", "its pages cannot be found")),
    }
}

fn gap(drawing: &Drawing) -> Option<Gap> {
    let known = drawing.glyphs.iter().filter(|glyph| !glyph.text.trim().is_empty()).count();
    let cover: f64 = drawing.pictures.iter().map(|(cover, _)| cover).sum();
    if drawing.is_damaged {
        Some(Gap::Damaged)
    } else if drawing.unknown_glyphs > known {
        Some(Gap::UnknownCharacters)
    } else if known == 0 && cover > 0.0 || known <= MOST_STAMP_CHARACTERS && cover >= SCAN_COVER {
        Some(if drawing.main_picture().is_some_and(streams::is_jpeg) { Gap::ScannedJpeg } else { Gap::Scanned })
    } else {
        (known == 0 && drawing.curves >= FEWEST_DRAWN_CURVES).then_some(Gap::Drawn)
    }
}
