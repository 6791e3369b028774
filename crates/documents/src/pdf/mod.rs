//! A PDF's text, page by page.
//!
//! The hayro crates parse the file and its fonts. `content` positions the glyphs, `fragments` joins them into runs of
//! text, `columns` and `cells` put those in reading order, and `lines` writes them as text.

mod cells;
mod columns;
mod content;
mod damage;
mod fonts;
mod fragments;
mod lines;
mod page_ranges;
mod streams;
mod text_operators;
mod unicode;

use crate::budget::ByteBudget;
use crate::error::{Error, Result};
use content::PageContent;
use fonts::Fonts;
use hayro_syntax::{LoadPdfError, Pdf};
use protocol::documents::{Document, Kind, MissingText, Section};

/// A scanned page may still have this much real text, such as a scanner's stamp or a page number.
const MAX_STAMP_CHARS: usize = 100;
/// The share of a page that images must cover for a page with a little text to count as a scan.
const MIN_SCAN_COVERAGE: f64 = 0.5;
/// A page with no text and this many curves probably has text drawn as outlines. Rules and frames need fewer.
const MIN_OUTLINED_TEXT_CURVES: usize = 50;

pub fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Document> {
    let mut budget = ByteBudget::new();
    let pdf = open(bytes, &mut budget)?;
    let count = pdf.pages().len() as u32;
    let stated_count = damage::stated_page_count(&pdf);
    let is_damaged = damage::is_cut_off(bytes) || stated_count > Some(count) && damage::lacks_pages(&pdf);
    let numbers = page_ranges::parse(wanted.unwrap_or_default(), count).map_err(|error| match error {
        Error::NoSuchPage { .. } if is_damaged => {
            Error::damaged("PDF", format!("only {count} of its pages can be found"))
        }
        error => error,
    })?;
    let mut fonts = Fonts::new();
    let mut sections = Vec::new();
    for number in numbers {
        let page_content = content::interpret(&pdf.pages()[number as usize - 1], &mut fonts, &mut budget)?;
        let mut gap = gap(&page_content);
        // The few characters that are known would be mistaken for the page's text.
        let is_unknown = gap == Some(MissingText::UnknownCharacters);
        let mut text = if is_unknown { String::new() } else { lines::text(&page_content.glyphs) };
        if is_damaged && (page_content.lacks_font || is_unknown) {
            gap = Some(MissingText::Damaged);
            text = Some(text).filter(|text| damage::is_legible(text)).unwrap_or_default();
        }
        sections.push(Section { page: Some(number), sheet: None, text, gap });
    }
    let title = pdf.metadata().title.as_deref().map(unicode::text_string).filter(|title| !title.trim().is_empty());
    let (page_count, notes) = if is_damaged {
        (stated_count.filter(|stated| *stated >= count), vec![damage_note(count, stated_count)])
    } else {
        (Some(count), Vec::new())
    };
    Ok(Document { title, page_count, notes, ..Document::new(Kind::Pdf, sections) })
}

fn damage_note(found: u32, stated: Option<u32>) -> String {
    let loss = match stated {
        Some(stated) if stated > found => format!("Only {found} of its {stated} pages can be found"),
        Some(_) => "Some of its text, or its latest changes, may be missing".to_owned(),
        None => format!("Only {found} of its pages can be found, and it may have had more"),
    };
    format!("The file is damaged or incomplete. {loss}. Download or save it again.")
}

pub fn page_jpeg(bytes: &[u8], number: u32) -> Result<Vec<u8>> {
    let mut budget = ByteBudget::new();
    let pdf = open(bytes, &mut budget)?;
    let page = (number as usize).checked_sub(1).and_then(|index| pdf.pages().get(index));
    let page = page.ok_or(Error::NoSuchPage { page: number, count: pdf.pages().len() as u32 })?;
    let page_content = content::interpret(page, &mut Fonts::new(), &mut budget)?;
    let image = page_content.main_image().ok_or(Error::NoPageImage(number))?;
    streams::jpeg(image, &mut budget)?.ok_or(Error::NoPageImage(number))
}

fn open(bytes: &[u8], budget: &mut ByteBudget) -> Result<Pdf> {
    streams::charge_object_tables(bytes, budget)?;
    let pdf = match Pdf::new(bytes.to_vec()) {
        Err(LoadPdfError::Invalid) if damage::is_cut_off(bytes) => Pdf::new([bytes, damage::SPARE_CATALOG].concat()),
        pdf => pdf,
    };
    match pdf {
        Ok(pdf) if !pdf.pages().is_empty() => Ok(pdf),
        Err(LoadPdfError::Decryption(_)) => Err(Error::Encrypted),
        Ok(_) | Err(LoadPdfError::Invalid) => Err(Error::damaged("PDF", "its pages cannot be found")),
    }
}

fn gap(page_content: &PageContent) -> Option<MissingText> {
    let known = page_content.glyphs.iter().filter(|glyph| !glyph.text.trim().is_empty()).count();
    let coverage: f64 = page_content.images.iter().map(|(coverage, _)| coverage).sum();
    if page_content.is_damaged {
        Some(MissingText::Damaged)
    } else if page_content.unknown_glyphs > known {
        Some(MissingText::UnknownCharacters)
    } else if known == 0 && coverage > 0.0 || known <= MAX_STAMP_CHARS && coverage >= MIN_SCAN_COVERAGE {
        Some(if page_content.main_image().is_some_and(streams::is_jpeg) {
            MissingText::ScannedJpeg
        } else {
            MissingText::Scanned
        })
    } else {
        (known == 0 && page_content.curves >= MIN_OUTLINED_TEXT_CURVES).then_some(MissingText::Drawn)
    }
}
