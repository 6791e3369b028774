//! Makes secrets of the passwords in a message.

use super::tokens::tokens;
use protocol::ids::Origin;
use protocol::settings::Secret;
use std::ops::Range;
use url::Url;

/// The site of the first address in the text, or else that of the `page`.
pub fn site_for(text: &str, page: &str) -> String {
    let written = tokens(text, &|_| false).into_iter().map(|token| token.text);
    let mut addresses = written.chain([page]).filter_map(|it| Url::parse(it).ok());
    addresses
        .find(|url| url.scheme().starts_with("http"))
        .map(|it| it.origin().ascii_serialization())
        .unwrap_or_default()
}

/// Adds each value to `secrets` unless the site has it already, and returns the text with their placeholders. A value
/// that the user has corrected replaces as much of the text as it covers there.
pub fn keep_as_secrets(text: &str, found: &[(Range<usize>, String)], site: &str, secrets: &mut Vec<Secret>) -> String {
    let url = Url::parse(site.trim()).ok().filter(Url::has_host);
    let url = url.or_else(|| Url::parse(&format!("https://{}", site.trim())).ok());
    let origin = Origin(url.as_ref().map_or(site.to_owned(), |url| url.origin().ascii_serialization()));
    let host = url.as_ref().and_then(Url::domain).unwrap_or("site").trim_start_matches("www.");
    let stem: String = host.chars().take_while(|it| *it != '.').filter(char::is_ascii_alphanumeric).take(40).collect();
    let (mut kept, mut done) = (String::new(), 0);
    for (at, value) in found {
        let known = secrets.iter().find(|it| it.value == *value && it.origin == origin).map(|it| it.name.clone());
        let name = known.unwrap_or_else(|| {
            let mut names =
                (1..).map(|n| if n == 1 { format!("{stem}_password") } else { format!("{stem}_password_{n}") });
            let name = names.find(|name| secrets.iter().all(|it| it.name != *name)).unwrap_or_default();
            secrets.push(Secret { name: name.clone(), origin: origin.clone(), value: value.clone() });
            name
        });
        let mut places = text.match_indices(value.as_str()).map(|(start, _)| start..start + value.len());
        let at = places.find(|it| it.start < at.end && at.start < it.end).unwrap_or(at.clone());
        kept.extend([text.get(done..at.start).unwrap_or_default(), "{{secret:", &name, "}}"]);
        done = done.max(at.end);
    }
    kept + &text[done..]
}
