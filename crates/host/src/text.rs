//! Texts that come from outside.

/// Text from a page or a model, cut short and escaped so that it cannot pass for part of a result.
pub fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 300;
    let mut short: String = text.chars().take(MAX_CHARS).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    view::quote(&short)
}

/// The text of a file in UTF-8, or in UTF-16 with its byte order mark. `None` for any other kind of file.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0') && !text.starts_with("%PDF-")).then(|| text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn text_is_told_from_other_bytes() {
        for bytes in [&b"\xc3\xa9"[..], b"\xef\xbb\xbf\xc3\xa9", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9"] {
            assert_eq!(decode_text(bytes).as_deref(), Some("é"));
        }
        assert_eq!([&b"PK\x03\x04\0"[..], b"\x89PNG", b"%PDF-1.4"].map(decode_text), [None, None, None]);
    }
}
