//! Names that every file system and both browsers' download APIs accept.

/// Leaves room for the " (1)" that a browser adds, within the usual 255.
const MOST_BYTES: usize = 200;
const LONGEST_EXTENSION: usize = 10;
const FALLBACK: &str = "download";

/// The last part of a path that a page or a model suggested, without anything that could mislead or be refused.
/// With `extension`, the name ends in it.
pub fn safe_file_name(suggested: &str, extension: Option<&str>) -> String {
    let last = suggested.rsplit(['/', '\\']).find(|part| !part.trim().is_empty()).unwrap_or_default();
    let cleaned: String = last.chars().filter_map(replacement).collect();
    let cleaned = cleaned.split_whitespace().collect::<Vec<_>>().join(" ");
    let cleaned = cleaned.trim_end_matches(['.', ' ']);
    let own = cleaned.rsplit_once('.').filter(|(_, own)| is_extension(own));
    let (stem, extension) = match (own, extension) {
        (Some((stem, own)), Some(wanted)) if own.eq_ignore_ascii_case(wanted) => (stem, Some(wanted)),
        (Some((stem, own)), None) if !is_shortcut(own) => (stem, Some(own)),
        (Some(_), None) => (cleaned, Some(FALLBACK)),
        (_, wanted) => (cleaned, wanted),
    };
    let stem = stem.trim_start_matches(['.', ' ', '~', '-']);
    let stem = stem[..stem.floor_char_boundary(MOST_BYTES)].trim_end_matches(['.', ' ']);
    let stem = if stem.is_empty() { FALLBACK } else { stem };
    let guard = if is_device(stem) { "_" } else { "" };
    format!("{guard}{stem}{}", extension.map(|extension| format!(".{extension}")).unwrap_or_default())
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
    (1..=LONGEST_EXTENSION).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// A file manager acts on these without their being opened.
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
