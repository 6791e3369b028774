//! Bytes to text, by `encoding_rs`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// How far into a page its `meta` element is looked for.
const HEAD_BYTES: usize = 4096;
/// With this many bytes outside ASCII, the detector is believed over a declaration.
const CONVINCING_BYTES: usize = 32;

/// Decodes by the byte-order mark, the declared encoding, or Firefox's detector. Servers declare UTF-8 or Latin-1 for
/// whatever they send, so a declaration must fit the bytes.
pub fn decode(bytes: &[u8], media_type: Option<&str>) -> String {
    let legacy = || declared(bytes, media_type).unwrap_or_else(|| guess(bytes));
    let encoding = if is_utf8(bytes) { UTF_8 } else { legacy() };
    encoding.decode(bytes).0.into_owned()
}

/// The detector rules UTF-8 out for one broken character, which would garble all the others.
fn is_utf8(bytes: &[u8]) -> bool {
    let whole = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).filter(|byte| *byte >= 0xC0).count();
    whole > 0 && whole >= 4 * bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count()
}

fn is_credible(declared: &'static Encoding, bytes: &[u8]) -> bool {
    // The detector lacks some single-byte encodings, and none but Latin-1 is a server's default.
    let is_deliberate = declared.is_single_byte() && declared != WINDOWS_1252;
    let is_too_short_to_tell = (1..CONVINCING_BYTES).contains(&bytes.iter().filter(|byte| !byte.is_ascii()).count());
    (is_deliberate || is_too_short_to_tell)
        && declared.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// The first credible one, from a `Content-Type` header, a `meta` element or an XML declaration.
fn declared(bytes: &[u8], media_type: Option<&str>) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let markup = Some(&*head).filter(|head| head.trim_start().starts_with('<'));
    [media_type, markup].into_iter().flatten().find_map(|text| {
        let text = text.to_ascii_lowercase();
        let (_, rest) = text.split_once("charset=").or_else(|| text.split_once("encoding="))?;
        let label = rest.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
        Encoding::for_label(label.as_bytes())
            .filter(|encoding| encoding.is_ascii_compatible() && is_credible(encoding, bytes))
    })
}
