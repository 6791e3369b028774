//! Tells a whole PDF from a part of one. The parser reads what it finds of either, and says nothing.

use hayro_syntax::Pdf;
use hayro_syntax::object::{Array, Dict, MaybeRef};
use memchr::memmem;
use std::collections::BTreeSet;

/// Most writers put the catalog last. Given one whose page tree is missing, the parser searches the file for pages.
pub const SPARE_CATALOG: &[u8] = b"\n8000000 0 obj\n<</Type/Catalog/Pages 8000001 0 R>>\nendobj\n\
    trailer\n<</Root 8000000 0 R>>\n";

/// Whether objects follow the last end marker, or there is none. A linearised or updated file has markers in its middle
/// too, and a whole file may have padding or a server's page after its last.
pub fn is_cut_off(file: &[u8]) -> bool {
    let Some(end) = memmem::rfind(file, b"%%EOF").max(memmem::rfind(file, b"startxref")) else { return true };
    let rest = &file[end..];
    memmem::find_iter(rest, b" 0 obj").any(|start| rest[..start].last().is_some_and(u8::is_ascii_digit))
}

/// The number of pages that the file says it has.
pub fn stated_page_count(pdf: &Pdf) -> Option<u32> {
    page_tree(pdf)?.get("Count")
}

/// Whether the page tree names pages that are not in the file. A wrong count alone is only a writer's slip.
pub fn lacks_pages(pdf: &Pdf) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(page_tree(pdf)), BTreeSet::new());
    while let Some(node) = pending.pop() {
        for kid in node.get::<Array>("Kids").iter().flat_map(Array::raw_iter) {
            if let MaybeRef::Ref(reference) = kid
                && seen.insert(reference.obj_number)
            {
                let Some(kid) = pdf.xref().get::<Dict>(reference.into()) else { return true };
                pending.push(kid);
            }
        }
    }
    false
}

/// Whether text whose font is lost still reads as words. It does if the font kept the codes of ASCII. Fonts that number
/// their own glyphs give punctuation, capitals and accents instead.
pub fn is_legible(text: &str) -> bool {
    let characters = || text.chars().filter(|character| !character.is_whitespace());
    2 * characters().filter(char::is_ascii_lowercase).count() > characters().count()
}

fn page_tree(pdf: &Pdf) -> Option<Dict<'_>> {
    pdf.xref().get::<Dict>(pdf.xref().root_id())?.get("Pages")
}
