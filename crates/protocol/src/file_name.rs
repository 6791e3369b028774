//! Names that every file system and both browsers' download APIs accept.

/// Leaves room for the " (1)" that a browser adds, within the usual 255.
const MAX_STEM_BYTES: usize = 200;
const MAX_EXTENSION_BYTES: usize = 10;
const FALLBACK: &str = "download";

/// The last part of a path that a page or a model suggested, without anything that could mislead or be refused.
/// With `extension`, the name ends in it.
pub fn safe_file_name(suggested: &str, extension: Option<&str>) -> String {
    let last = suggested.rsplit(['/', '\\']).find(|part| !part.trim().is_empty()).unwrap_or_default();
    let cleaned: String = last.chars().filter_map(replacement).collect();
    let cleaned = cleaned.split_whitespace().collect::<Vec<_>>().join(" ");
    let cleaned = cleaned.trim_end_matches(['.', ' ']);
    let existing = cleaned.rsplit_once('.').filter(|(_, existing)| is_extension(existing));
    let (stem, extension) = match (existing, extension) {
        (Some((stem, existing)), Some(wanted)) if existing.eq_ignore_ascii_case(wanted) => (stem, Some(wanted)),
        (Some((stem, existing)), None) if !is_shortcut(existing) => (stem, Some(existing)),
        (Some(_), None) => (cleaned, Some(FALLBACK)),
        (_, wanted) => (cleaned, wanted),
    };
    let stem = stem.trim_start_matches(['.', ' ', '~', '-']);
    let stem = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].trim_end_matches(['.', ' ']);
    let stem = if stem.is_empty() { FALLBACK } else { stem };
    let prefix = if is_device(stem) { "_" } else { "" };
    format!("{prefix}{stem}{}", extension.map(|extension| format!(".{extension}")).unwrap_or_default())
}

fn replacement(character: char) -> Option<char> {
    match character {
        '<' | '>' | ':' | '"' | '|' | '?' | '*' | '%' => Some('_'),
        // Invisible, and some reverse the text after them, which disguises an extension.
        '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' => None,
        '\u{FEFF}' => None,
        _ if character.is_whitespace() => Some(' '),
        _ if character.is_control() => None,
        _ => Some(character),
    }
}

fn is_extension(text: &str) -> bool {
    (1..=MAX_EXTENSION_BYTES).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// A file manager acts on files of these types even if the user does not open them.
fn is_shortcut(extension: &str) -> bool {
    ["lnk", "url", "scf", "local", "desktop"].iter().any(|shortcut| shortcut.eq_ignore_ascii_case(extension))
}

/// Windows reserves these, whatever follows the first dot.
fn is_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        first.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | b"CLOCK$"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}
