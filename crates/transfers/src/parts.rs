//! Cuts a document into parts that fit a budget. Every piece of text stands under the page or sheet that it is on.

use host::quote;
use protocol::documents::{MissingText, Section};
use protocol::tokens::{estimate, truncate};

/// Less room than this is not worth beginning a page in.
const MIN_PART_TOKENS: u32 = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub text: String,
    /// The page whose picture goes with it.
    pub scan: Option<u32>,
}

fn label(section: &Section, sees: bool) -> String {
    let page = section.page.map(|page| format!("[PDF page {page}]\n"));
    let sheet = section.sheet.as_ref().map(|sheet| format!("[sheet {}]\n", quote(sheet)));
    let gap = section.gap.map(|gap| match gap {
        MissingText::ScannedJpeg if sees => "(It is a scan, and comes as a picture.)\n".to_owned(),
        MissingText::ScannedJpeg | MissingText::Damaged => format!("({})\n", gap.explanation()),
        _ => format!("({} Open the PDF in a tab, and take a screenshot.)\n", gap.explanation()),
    });
    [page, sheet, gap].into_iter().flatten().collect()
}

/// There is always one. If the model `sees`, each scanned page ends a part.
pub fn split(sections: &[Section], tokens: u32, sees: bool) -> Vec<Part> {
    let (mut parts, mut part, mut used) = (Vec::new(), Part::default(), 0);
    for section in sections {
        // `paged_text` is used only to escape the text. It cannot fail, as every text has a first page.
        let (label, text) = (label(section, sees), view::paged_text(&section.text, 1, u32::MAX).unwrap_or_default());
        let mut rest = text.trim();
        loop {
            if part.scan.is_some() || (used > 0 && used + estimate(&label) + MIN_PART_TOKENS > tokens) {
                parts.push(std::mem::take(&mut part));
                used = 0;
            }
            let fitting = truncate(rest, tokens.saturating_sub(used + estimate(&label)).max(MIN_PART_TOKENS));
            let is_late = |at: &usize| *at > fitting.len() / 2;
            let between = || fitting.rfind('\n').filter(is_late).or(fitting.rfind(' ').filter(is_late));
            let end = if fitting.len() == rest.len() { rest.len() } else { between().unwrap_or(fitting.len()) };
            let (taken, after) = rest.split_at(end.max(rest.ceil_char_boundary(1)));
            part.text += &format!("{}{label}{taken}", if part.text.is_empty() { "" } else { "\n" });
            rest = after.trim_start();
            if rest.is_empty() {
                used += estimate(&label) + estimate(taken) + 1;
                break;
            }
            used = tokens.max(1);
        }
        part.scan = section.page.filter(|_| sees && section.gap == Some(MissingText::ScannedJpeg));
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(page: u32, text: String) -> Section {
        Section { page: Some(page), text, ..Section::default() }
    }

    #[test]
    fn every_word_is_kept_once_under_its_page_and_within_the_budget() {
        let words = |page: u32| (0..page * 70).map(|word| format!("p{page}w{word}")).collect::<Vec<_>>();
        let sections: Vec<_> = (1..=6).map(|number| page(number, words(number).join(" "))).collect();
        let mut read = Vec::new();
        for part in split(&sections, 400, false) {
            assert!(estimate(&part.text) <= 400, "{}", estimate(&part.text));
            for under_a_label in part.text.strip_prefix("[PDF page ").unwrap().split("[PDF page ") {
                let (number, text) = under_a_label.split_once(']').unwrap();
                assert!(text.split_whitespace().all(|word| word.starts_with(&format!("p{number}w"))));
                read.extend(text.split_whitespace().map(str::to_owned));
            }
        }
        assert_eq!(read, (1..=6).flat_map(words).collect::<Vec<_>>());
    }

    #[test]
    fn a_scan_ends_its_part_only_for_a_model_that_sees() {
        let scan = |number| Section { gap: Some(MissingText::ScannedJpeg), ..page(number, String::new()) };
        let sections = [page(1, "Text".into()), scan(2), scan(3)];
        let scans = |sees| split(&sections, 400, sees).iter().map(|part| part.scan).collect::<Vec<_>>();
        assert_eq!((scans(true), scans(false)), (vec![Some(2), Some(3)], vec![None]));
        assert_eq!(split(&[], 0, true).len(), 1);
    }
}
