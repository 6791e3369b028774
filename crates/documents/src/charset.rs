//! Bytes to text, when the declared encoding may be wrong or missing.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far into a file a declaration is looked for.
const HEAD_BYTES: usize = 4096;
const DETECTED_BYTES: usize = 1 << 16;
/// With this many bytes outside ASCII, the detector is believed over a declaration.
const CONVINCING_BYTES: usize = 32;

pub fn decode(bytes: &[u8], media_type: Option<&str>) -> String {
    // This lets a byte-order mark overrule the encoding.
    encoding(bytes, media_type).decode(bytes).0.into_owned()
}

fn encoding(bytes: &[u8], media_type: Option<&str>) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    if let Some(utf16) = utf16_without_mark(head) {
        return utf16;
    }
    if bytes.is_ascii() && bytes.windows(3).any(|escape| escape == b"\x1b$B") {
        return ISO_2022_JP;
    }
    if is_nearly_utf8(bytes) {
        return UTF_8;
    }
    let start = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(HEAD_BYTES);
    let sample = &bytes[start..bytes.len().min(start + DETECTED_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, start + sample.len() == bytes.len());
    let detected = detector.guess(None, Utf8Detection::Deny);
    let convincing = sample.iter().filter(|byte| !byte.is_ascii()).count() >= CONVINCING_BYTES;

    let is_plausible = |declared: &&'static Encoding| {
        // Servers declare Latin-1 by default. Other single-byte encodings are chosen, and the detector lacks some.
        let chosen = declared.is_single_byte() && *declared != WINDOWS_1252 && detected.is_single_byte();
        (chosen || !convincing) && declared.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    let markup = String::from_utf8_lossy(head);
    let markup = Some(&*markup).filter(|markup| markup.trim_start().starts_with('<'));
    let declared = [media_type, markup].into_iter().flatten().filter_map(declared_in);
    // Of two that fit, the one that the detector also names is right.
    declared.filter(is_plausible).min_by_key(|declared| *declared != detected).unwrap_or(detected)
}

/// ASCII characters, which nearly any text has, leave a zero in every other byte.
fn utf16_without_mark(head: &[u8]) -> Option<&'static Encoding> {
    let zeros = |offset| head.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let outweighs = |many: usize, few: usize| many > head.len() / 50 && many > 4 * few;
    let (even, odd) = (zeros(0), zeros(1));
    outweighs(odd, even).then_some(UTF_16LE).or(outweighs(even, odd).then_some(UTF_16BE))
}

/// Other encodings hardly ever form valid sequences, so a few broken ones do not count against UTF-8.
fn is_nearly_utf8(bytes: &[u8]) -> bool {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().bytes().filter(|byte| *byte >= 0xC0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    whole >= 4 * broken
}

/// From a `Content-Type` header, a `meta` element or an XML declaration.
fn declared_in(text: &str) -> Option<&'static Encoding> {
    let text = text.to_ascii_lowercase();
    let (_, rest) = text.split_once("charset=").or_else(|| text.split_once("encoding="))?;
    let label = rest.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}
