//! A presentation as Markdown, whichever kind of file it came from.

use protocol::documents::{Document, Kind};

#[derive(Default)]
pub struct Slide {
    pub is_hidden: bool,
    pub title: String,
    pub blocks: Vec<String>,
    /// The speaker's.
    pub notes: Vec<String>,
}

/// Hidden slides are left out, but keep their numbers, as they do in the editor.
pub fn document(kind: Kind, slides: Vec<Slide>) -> Document {
    let (mut blocks, mut hidden) = (Vec::new(), Vec::new());
    for (number, slide) in (1_usize..).zip(slides) {
        if slide.is_hidden {
            hidden.push(number.to_string());
            continue;
        }
        let title = slide.title.split_whitespace().collect::<Vec<_>>().join(" ");
        blocks.push(format!("## Slide {number}{}{title}", if title.is_empty() { "" } else { ": " }));
        blocks.extend(slide.blocks.into_iter().filter(|block| !block.is_empty()));
        let notes = slide.notes.join("\n");
        blocks.extend((!notes.trim().is_empty()).then(|| format!("Speaker's notes: {}", notes.trim())));
    }
    let note = (!hidden.is_empty()).then(|| format!("Hidden slides are left out: {}.", hidden.join(", ")));
    Document { notes: note.into_iter().collect(), ..Document::of_text(kind, blocks.join("\n\n")) }
}
