//! A document that has been parsed.

use host::Blob;
use protocol::documents::Section;
use protocol::ids::Origin;

#[derive(Default)]
pub struct OpenDocument {
    /// Says where it is from.
    pub heading: String,
    pub sources: Vec<Origin>,
    pub sections: Vec<Section>,
    /// The file, if it is a picture or a PDF with scanned pages.
    pub file: Option<Blob>,
    pub is_picture: bool,
}

impl OpenDocument {
    pub fn of_text(heading: String, sources: Vec<Origin>, text: String) -> Self {
        Self { heading, sources, sections: vec![Section { text, ..Section::default() }], ..Self::default() }
    }

    /// The lines that have `wanted`, each with its neighbours and under its page.
    pub fn search(&self, wanted: &str) -> Self {
        let wanted = wanted.trim_matches([' ', '"']).to_lowercase();
        let found = self.sections.iter().filter_map(|section| {
            let lines: Vec<_> = section.text.lines().collect();
            let has: Vec<_> = lines.iter().map(|line| line.to_lowercase().contains(&wanted)).collect();
            let is_near =
                |at: &usize| has.iter().skip(at.saturating_sub(1)).take(2 + usize::from(*at > 0)).any(|has| *has);
            let kept: Vec<_> = (0..lines.len()).filter(is_near).map(|at| lines[at]).collect();
            (!kept.is_empty()).then(|| Section { page: section.page, text: kept.join("\n"), ..Section::default() })
        });
        match found.collect::<Vec<_>>() {
            none if none.is_empty() => {
                Self::of_text(self.heading.clone(), self.sources.clone(), "No line has that text.".into())
            }
            sections => {
                Self { heading: self.heading.clone(), sources: self.sources.clone(), sections, ..Self::default() }
            }
        }
    }
}
