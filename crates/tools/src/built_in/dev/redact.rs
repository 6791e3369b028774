//! Takes secrets out of what a page's source, console, requests and scripts tell.

use journal::Masks;
use protocol::capture::MASK;
use protocol::dev::{SensitiveValues, is_sensitive};

/// A shorter value is masked only as a whole word, or it would blot out pieces of ordinary ones.
const MIN_SUBSTRING_MASK_LEN: usize = 6;
const MIN_SECRET_BYTES: usize = 3;
/// A shorter cookie, or one with no digit, is a preference such as `dark`.
const MIN_COOKIE_BYTES: usize = 8;
const MIN_TOKEN_BYTES: usize = 8;
const MAX_NAME_BYTES: usize = 80;
/// These tell how a request is made, whatever they are called.
const HARMLESS: [&str; 7] = ["", "true", "false", "null", "include", "omit", "same-origin"];

#[derive(Default)]
pub struct Redactor {
    masks: Masks,
    short: Vec<String>,
}

impl Redactor {
    pub fn new(masks: Masks) -> Self {
        Self { masks, short: Vec::new() }
    }

    pub fn learn(&mut self, SensitiveValues { fields, cookies }: &SensitiveValues) {
        for value in fields {
            match value.len() {
                MIN_SUBSTRING_MASK_LEN.. => self.masks.learn(value),
                MIN_SECRET_BYTES.. => self.short.push(value.clone()),
                _ => {}
            }
        }
        let values = cookies.split("; ").filter_map(|cookie| Some(cookie.split_once('=')?.1));
        let is_opaque =
            |value: &&str| value.len() >= MIN_COOKIE_BYTES && value.contains(|it: char| it.is_ascii_digit());
        values.filter(is_opaque).for_each(|value| self.masks.learn(value));
    }

    pub fn clean(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.masks.hide(&mut text);
        let text = self.short.iter().fold(text, |text, word| without_word(&text, word));
        without_credentials(&text)
    }

    /// As [`Self::clean`], and no longer than `max_chars` characters.
    pub fn clean_and_truncate(&self, text: &str, max_chars: usize) -> String {
        shorten(&self.clean(text), max_chars)
    }
}

/// The first `max_chars` characters, with a mark if there were more. Mask first: half a secret is not recognised.
pub fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}… (cut)", &text[..end]),
        None => text.to_owned(),
    }
}

fn without_word(text: &str, word: &str) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(word) {
        let end = at + word.len();
        if !text[..at].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            out.extend([&text[from..at], MASK]);
            from = end;
        }
    }
    out + &text[from..]
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

/// Masks what looks like a credential by its form, or by the name that it is given.
fn without_credentials(text: &str) -> String {
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    while let Some(start) = text[at..].find(is_in_name).map(|offset| at + offset) {
        let end = start + length_while(&text[start..], is_in_name);
        let (before, word, after) = (&text[..start], &text[start..end], &text[end..]);
        let found = match jwt_length(&text[start..]) {
            Some(length) => Some((start, length)),
            None => credential_after(before, word, after).map(|(gap, length)| (end + gap, length)),
        };
        let (kept_to, length) = found.unwrap_or((end, 0));
        out.extend([&text[at..kept_to], if length > 0 { MASK } else { "" }]);
        at = kept_to + length;
    }
    out + &text[at..]
}

fn length_while(text: &str, holds: impl Fn(char) -> bool) -> usize {
    text.find(|character| !holds(character)).unwrap_or(text.len())
}

fn jwt_length(text: &str) -> Option<usize> {
    let length = length_while(text.strip_prefix("eyJ")?, |it| is_in_name(it) || it == '.') + "eyJ".len();
    text[..length].contains('.').then_some(length)
}

/// How far after `word` a credential begins, and its length.
fn credential_after(before: &str, word: &str, after: &str) -> Option<(usize, usize)> {
    if let Some(rest) = after.strip_prefix("://") {
        let authority = &rest[..length_while(rest, |it| !it.is_whitespace() && !"/?#\"'<>".contains(it))];
        return Some(("://".len(), authority.rfind('@')?));
    }
    if word.eq_ignore_ascii_case("bearer") {
        let length = token_length(after.strip_prefix(' ')?);
        return (length >= MIN_TOKEN_BYTES).then_some((1, length));
    }
    let is_parameter = before.ends_with(['?', '&', '#']) && matches!(word, "key" | "code" | "ticket");
    let rest = after.strip_prefix("%5D").unwrap_or(after).trim_start_matches(['\\', '"', '\'', ']']);
    let (is_encoded, spaced) = (rest.starts_with("%3D"), rest.trim_start_matches(' '));
    let lead = before.strip_suffix(['"', '\'']).map_or(before, |lead| lead.strip_suffix('\\').unwrap_or(lead));
    let value = match spaced.strip_prefix([':', '=']) {
        Some(value) => value,
        None if is_encoded => &rest["%3D".len()..],
        // An entry of a `Map` or of `Headers`.
        None if lead.ends_with('[') && lead.len() < before.len() => spaced.strip_prefix(',')?,
        None if lead.ends_with(" name=") => value_of_tag(rest)?,
        None => return None,
    };
    if word.len() > MAX_NAME_BYTES || !(is_parameter || is_sensitive(word)) {
        return None;
    }
    let opened = value.trim_start_matches([' ', '[']);
    let (value, length) = match ["\\\"", "\"", "'"].into_iter().find(|quote| opened.starts_with(quote)) {
        Some(quote) => (&opened[quote.len()..], quoted_length(&opened[quote.len()..], quote)),
        // `token = next()` is code, and `token=abc` is data.
        None if (is_encoded || rest.starts_with('=')) && value.starts_with(['=', '{']) => (value, 0),
        None if is_encoded || rest.starts_with('=') => {
            let length = length_while(value, |it| !it.is_whitespace() && !"&;,\"'<>()\\".contains(it));
            // A long one is taken whole, or the rest of it would be searched again for each word in it.
            (value, if length <= MAX_NAME_BYTES && value[length..].starts_with('(') { 0 } else { length })
        }
        None => match opened.strip_prefix("Basic ") {
            Some(value) => (value, token_length(value)),
            None => (opened, bare_length(opened, rest.len() < after.len())),
        },
    };
    let secret = &value[..length];
    (!HARMLESS.contains(&secret) && !secret.starts_with("{{secret:")).then_some((after.len() - value.len(), length))
}

fn token_length(text: &str) -> usize {
    length_while(text, |it| is_in_name(it) || ".~+/=".contains(it))
}

/// A number after a quoted name, or else a word that is too odd for prose or code.
fn bare_length(text: &str, is_name_quoted: bool) -> usize {
    let token = &text[..token_length(text)];
    let is_opaque = token.len() >= MIN_TOKEN_BYTES && token.contains(|it: char| it.is_ascii_digit());
    if is_opaque && !text[token.len()..].starts_with('(') {
        return token.len();
    }
    length_while(text, |it| it.is_ascii_digit()) * usize::from(is_name_quoted)
}

/// What follows `value=` or `content=` in the rest of a tag.
fn value_of_tag(rest: &str) -> Option<&str> {
    let starts = rest.char_indices().take(MAX_NAME_BYTES).take_while(|(_, it)| *it != '>').map(|(at, _)| &rest[at..]);
    starts.filter_map(|it| it.strip_prefix(" value=").or(it.strip_prefix(" content="))).next()
}

/// Up to the closing quote, or the end of a line that was cut.
fn quoted_length(text: &str, quote: &str) -> usize {
    let ends = |&(at, character): &(usize, char)| {
        character == '\n' || (text[at..].starts_with(quote) && !text[..at].ends_with('\\'))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_by_their_name_or_form() {
        for (text, expected) in [
            ("/a?page=2&access_token=abc.def&x=1", "/a?page=2&access_token=*&x=1"),
            ("/cb?code=4f2&key=k&a=1#id_token=t", "/cb?code=*&key=*&a=1#id_token=*"),
            ("/go?to=%2Fa%3Ftoken%3Dabc&x=1", "/go?to=%2Fa%3Ftoken%3D*&x=1"),
            ("https://ada:pw@a.test/x@y", "https://*@a.test/x@y"),
            (r#"{"user":"ada","apiKey": "k \" 1","otp":123456}"#, r#"{"user":"ada","apiKey": "*","otp":*}"#),
            (r#""{\"password\":\"a b\"}""#, r#""{\"password\":\"*\"}""#),
            ("const csrfToken = 'é1'; PHPSESSID=9; theme=dark", "const csrfToken = '*'; PHPSESSID=*; theme=dark"),
            ("sent Bearer abcdef123456 and eyJhbGc.eyJzdWI.sig-1!", "sent Bearer * and *!"),
            (r#"{"secret":"cut sho"#, r#"{"secret":"*"#),
            ("token: 8f3a9c2e11, Authorization: Basic YWRh", "token: *, Authorization: Basic *"),
            (r#"Headers [["authorization", "Basic YWRh"]]"#, r#"Headers [["authorization", "*"]]"#),
            ("user%5Bpassword%5D=x&a=1", "user%5Bpassword%5D=*&a=1"),
            (
                r#"<meta name="csrf-token" content="x"><a name="token">"#,
                r#"<meta name="csrf-token" content="*"><a name="token">"#,
            ),
        ] {
            assert_eq!(Redactor::default().clean(text), expected.replace('*', MASK));
        }
    }

    /// Searching the rest again for each name would take hours.
    #[test]
    fn megabytes_of_names_are_read_once() {
        assert_eq!(Redactor::default().clean(&("sid=".repeat(500_000) + "(")), format!("sid={MASK}("));
        assert_eq!(Redactor::default().clean(&"sid={".repeat(400_000)).len(), 2_000_000);
    }

    #[test]
    fn what_a_developer_needs_is_left() {
        for text in [
            "const token = next(); if (token==last) token=read(1)",
            r#"fetch(url, { credentials: "include" }) {"key":"Enter","code":404,"author":"Ada"}"#,
            "SyntaxError: Unexpected token: 4 <input type=\"password\"> Bearer token",
            "password=\"{{secret:bank}}\"",
        ] {
            assert_eq!(Redactor::default().clean(text), text);
        }
    }

    #[test]
    fn a_pages_own_secrets_are_masked_before_the_text_is_cut() {
        let mut redactor = Redactor::default();
        let fields = vec!["hunter2&co".to_owned(), "731".to_owned()];
        redactor.learn(&SensitiveValues { fields, cookies: "u=8f3a9c2e11; theme=midnight".to_owned() });
        let cleaned = redactor.clean("hunter2%26co 731 17310 8f3a9c2e11 midnight");
        assert_eq!(cleaned, "* * 17310 * midnight".replace('*', MASK));
        assert_eq!(redactor.clean_and_truncate("is hunter2&co, they say", 8), format!("is {MASK},… (cut)"));
    }

    proptest::proptest! {
        #[test]
        fn no_text_makes_it_panic(text in "(token| name=| value=|Basic |Bearer |eyJ|://|%3D|[=:\"'\\\\@&?. \\[é世a1\n]){0,24}") {
            proptest::prop_assert!(Redactor::default().clean(&text).len() <= text.len() * MASK.len());
        }
    }
}
