//! Detects a file's format from its content.

use crate::budget::check_size;
use crate::error::{Error, Result};
use crate::limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES};
use crate::office::OfficeKind;
use crate::{charset, office, table};
use memchr::memmem;
use protocol::documents::Source;

pub enum Content {
    Pdf,
    Office(OfficeKind),
    Html(String),
    Json(String),
    Csv(String),
    Text(String),
}

const HEAD_BYTES: usize = 1024;
const HTML_FIRST_TAGS: [&str; 12] =
    ["!doctype html", "html", "head", "body", "title", "meta", "script", "style", "div", "table", "p", "h1"];
const UNKNOWN_BINARY: Error = Error::Unsupported {
    what: "of an unknown binary kind",
    advice: "Use HTML, PDF, an Office or OpenDocument file, CSV, JSON or text.",
};

pub fn sniff(bytes: &[u8], source: &Source) -> Result<Content> {
    check_size(bytes.len(), MAX_FILE_BYTES)?;
    let image = |media_type| Err(Error::Image { media_type });
    match bytes {
        [] => Err(Error::Empty),
        [b'P', b'K', 3, 4, ..] => office::sniff_zip(bytes).map(Content::Office),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => office::sniff_compound_file(bytes).map(Content::Office),
        [0xFF, 0xD8, 0xFF, ..] => image("image/jpeg"),
        [0x89, b'P', b'N', b'G', ..] => image("image/png"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => image("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => image("image/webp"),
        [0x1F, 0x8B, ..] => Err(Error::Unsupported { what: "a gzip archive", advice: "Unpack it first." }),
        [b'{', b'\\', b'r', b't', b'f', ..] => Err(Error::Unsupported { what: "RTF", advice: "Save it as DOCX." }),
        _ if is_pdf(bytes) => Ok(Content::Pdf),
        _ => sniff_text(bytes, source),
    }
}

/// PDF viewers accept text before the header, such as a server's warning. In that case the `startxref` trailer
/// distinguishes a PDF from text that only mentions `%PDF-`.
fn is_pdf(bytes: &[u8]) -> bool {
    let (head, tail) = (&bytes[..bytes.len().min(HEAD_BYTES)], &bytes[bytes.len().saturating_sub(HEAD_BYTES)..]);
    bytes.trim_ascii_start().starts_with(b"%PDF-")
        || memmem::find(head, b"%PDF-").is_some() && memmem::find(tail, b"startxref").is_some()
}

fn sniff_text(bytes: &[u8], source: &Source) -> Result<Content> {
    let opening = charset::decode(&bytes[..bytes.len().min(4 * HEAD_BYTES)], None);
    let controls = opening.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace() && *c != '\x1b').count();
    if controls > 2 + opening.len() / 50 {
        return Err(UNKNOWN_BINARY);
    }
    check_size(bytes.len(), MAX_TEXT_BYTES)?;
    let text = charset::decode(bytes, source.media_type.as_deref());
    // Some programs end a file with NUL or Control-Z, and some add a second byte-order mark.
    let text = text.trim_matches(['\0', '\x1a', '\u{FEFF}']).replace("\r\n", "\n").replace('\r', "\n");
    let start = text.trim_start();
    Ok(if start.is_empty() {
        return Err(Error::Empty);
    } else if start.starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(start).is_ok() {
        Content::Json(text)
    } else if opens_as_html(start)
        || is_labelled_as(source, &["html", "htm"]) && (text.contains("</") || text.contains("<br"))
    {
        Content::Html(text)
    } else if is_labelled_as(source, &["csv", "tsv", "tab-separated-values"]) || table::csv::looks_like_table(&text) {
        Content::Csv(text)
    } else {
        Content::Text(text)
    })
}

fn opens_as_html(mut text: &str) -> bool {
    while let Some(end) = [("<?", "?>"), ("<!--", "-->")].iter().find(|(start, _)| text.starts_with(start)) {
        text = text.split_once(end.1).map_or("", |(_, rest)| rest.trim_start());
    }
    let Some(tag) = text.strip_prefix('<') else { return false };
    HTML_FIRST_TAGS.iter().any(|opening| {
        tag.split_at_checked(opening.len())
            .is_some_and(|(name, rest)| name.eq_ignore_ascii_case(opening) && rest.starts_with(['>', ' ', '\n', '\t']))
    })
}

/// Whether the media type or the extension is one of `kinds`.
fn is_labelled_as(source: &Source, kinds: &[&str]) -> bool {
    let subtype = source.media_type.as_deref().and_then(|media_type| media_type.split([';', '/']).nth(1));
    let path = source.name.as_deref().or_else(|| source.url.as_deref()?.split(['?', '#']).next());
    let extension = path.and_then(|path| Some(path.rsplit_once('.')?.1));
    [subtype, extension].iter().flatten().any(|label| kinds.iter().any(|kind| kind.eq_ignore_ascii_case(label.trim())))
}
