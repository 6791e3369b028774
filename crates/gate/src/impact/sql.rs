//! Tells what a text would do if a database ran it.

use super::Impact;
use super::identifiers::{List, is_in};
use protocol::cards::Consequence::{Credentials, Delete, Permissions, Unspecified};

const OBJECTS: List = "table database schema view index user role trigger function procedure sequence column";

/// `None` unless some statement of the text is recognised. The worst counts, and one that is not is a change.
pub fn impact(text: &str) -> Option<Impact> {
    let read_as = |dialect| {
        let statements = statements(text, dialect);
        let impacts: Vec<_> = statements.iter().filter(|words| !words.is_empty()).map(|it| of_statement(it)).collect();
        impacts.iter().flatten().next()?;
        impacts.into_iter().map(|impact| impact.unwrap_or(Impact::Change)).max()
    };
    read_as(Dialect::Standard).max(read_as(Dialect::MySql))
}

/// They differ on where a string or a comment ends.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Standard,
    MySql,
}

/// `None` for what is more likely a sentence, such as "Drop me a line".
fn of_statement(words: &[String]) -> Option<Impact> {
    let has = |list: List| words.iter().any(|word| is_in(list, word));
    let second_is = |list: List| words.get(1).is_some_and(|word| is_in(list, word));
    let irreversible = |consequence| Some(Impact::Irreversible(consequence));
    match words.first()?.as_str() {
        "drop" if second_is(OBJECTS) || second_is("temporary materialized") => irreversible(Delete),
        "delete" if words.iter().take(3).any(|word| word == "from") => irreversible(Delete),
        "truncate" if second_is("table") || words.len() <= 3 => irreversible(Delete),
        "alter" | "create" if second_is("user role") => irreversible(Credentials),
        "alter" if second_is(OBJECTS) && has("drop") => irreversible(Delete),
        "grant" | "revoke" if has("on") && has("to from") => irreversible(Permissions),
        // With no condition it overwrites every row.
        "update" if has("set") && !has("where") => irreversible(Unspecified),
        "update" if has("set") => Some(Impact::Change),
        "insert" | "replace" if has("into") => Some(Impact::Change),
        "create" | "alter" if has(OBJECTS) => Some(Impact::Change),
        "with" | "explain" if has("delete") => irreversible(Delete),
        "select" | "with" | "explain" if has("into insert update") => Some(Impact::Change),
        "select" | "show" | "describe" | "explain" => Some(Impact::Harmless),
        "with" if has("select") => Some(Impact::Harmless),
        "begin" | "commit" | "use" if words.len() <= 2 => Some(Impact::Harmless),
        _ => None,
    }
}

/// The words of each statement in lower case, without strings, quoted names and comments.
fn statements(mut rest: &str, dialect: Dialect) -> Vec<Vec<String>> {
    let is_my_sql = dialect == Dialect::MySql;
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let mut statements = vec![Vec::new()];
    while let Some(first) = rest.chars().next() {
        let up_to = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len());
        let length = match first {
            '\'' | '"' | '`' => string_length(rest, first, is_my_sql),
            '-' if rest.starts_with(if is_my_sql { "-- " } else { "--" }) => up_to("\n"),
            '#' if is_my_sql => up_to("\n"),
            // MySQL runs what stands in a comment that begins so.
            '/' if rest.starts_with("/*!") => rest.len() - rest[3..].trim_start_matches(char::is_numeric).len(),
            '/' if rest.starts_with("/*") => up_to("*/"),
            _ if is_name(first) => rest.find(|it| !is_name(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        statements.extend((first == ';').then(Vec::new));
        if let Some(words) = statements.last_mut().filter(|_| is_name(first)) {
            words.push(rest[..length].to_lowercase());
        }
        rest = &rest[length..];
    }
    statements
}

fn string_length(text: &str, quote: char, backslash_escapes: bool) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = backslash_escapes && !is_escaped && character == '\\';
    }
    text.len()
}
