//! Finds the operations of a GraphQL request.

use super::Impact;
use super::identifiers::Words;
use super::request::Request;

/// `None` unless the request holds a GraphQL document. Of several operations the worst counts, whichever is to run.
pub fn impact(request: &Request) -> Option<Impact> {
    documents(request).next()?;
    let of_mutation = |name: String| {
        let words = Words::of(&name);
        let plural = Words(words.0.last().map(|noun| format!("{noun}s")).into_iter().collect());
        let by_noun = || plural.consequence_of_adding().filter(|_| words.has("create add"));
        words.consequence().or_else(by_noun).map_or(Impact::Change, Impact::Irreversible)
    };
    Some(mutation_names(request).into_iter().map(of_mutation).max().unwrap_or_default())
}

/// The word `mutation`, the name and the outermost fields of each mutation in the request.
pub fn mutation_names(request: &Request) -> Vec<String> {
    let mut names = Vec::new();
    for document in documents(request) {
        let (mut braces, mut brackets, mut is_mutation) = (0, 0, false);
        for token in tokens(document) {
            match token {
                "{" => braces += 1,
                "}" => (braces, is_mutation) = (braces - 1, is_mutation && braces + brackets > 1),
                "(" => brackets += 1,
                ")" => brackets -= 1,
                name if brackets == 0 && braces <= 1 => {
                    is_mutation |= braces == 0 && name == "mutation";
                    names.extend(is_mutation.then(|| name.to_owned()));
                }
                _ => {}
            }
        }
    }
    names
}

fn documents(request: &Request) -> impl Iterator<Item = &str> {
    let is_document = |text: &&str| {
        let begins = matches!(tokens(text).next(), Some("{" | "query" | "mutation" | "subscription" | "fragment"));
        let is_json = text.trim_start().trim_start_matches('{').trim_start().starts_with('"');
        begins && !is_json && text.trim_end().ends_with('}')
    };
    let candidates = request.fields.iter().filter(|(name, _)| name == "query" || name.is_empty());
    candidates.map(|(_, text)| text.as_str()).filter(is_document)
}

/// Names and brackets, without strings and comments.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let length = match first {
                '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '"' => string_length(rest),
                _ if is_name(first) => rest.find(|it| !is_name(it)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if is_name(first) || "{}()".contains(first) {
                return Some(token);
            }
        }
    })
}

fn string_length(text: &str) -> usize {
    let quote = if text.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(quote.len()) {
        if !is_escaped && text[at..].starts_with(quote) {
            return at + quote.len();
        }
        is_escaped = !is_escaped && character == '\\';
    }
    text.len()
}
