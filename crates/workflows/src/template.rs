//! Parameters in a workflow's texts: putting them in place of recorded values, and filling them in again.

use crate::step_facts::rule_of;
use protocol::capture::MASK;
use protocol::target::TargetRecord;
use protocol::workflow::{ElementLocator, Expectation, ParameterValues, Step};
use serde_json::Value;

/// A shorter value occurs in other texts by chance, so it is not looked for.
const MIN_VALUE_CHARS: usize = 2;
const MAX_NAME_CHARS: usize = 40;

/// A field's label in snake case.
pub fn name_for(label: &str) -> String {
    let label: String = label.to_lowercase().chars().take(MAX_NAME_CHARS).collect();
    let words: Vec<_> = label.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "value".to_owned() } else { words.join("_") }
}

pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// A secret's placeholder is no parameter.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0)).filter(|name| !name.contains([':', ' ']))
}

/// In one pass, so that a value is never read as a template.
fn fill_with(text: &str, values: &ParameterValues, encode: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split("{{");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |filled, piece| {
        match piece.split_once("}}").and_then(|(name, rest)| Some((values.get(name)?, rest))) {
            Some((value, rest)) => filled + &encode(value) + rest,
            None => filled + "{{" + piece,
        }
    })
}

pub fn fill_address(text: &str, values: &ParameterValues) -> String {
    fill_with(text, values, |value| {
        percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC).to_string()
    })
}

pub fn fill(step: &Step, values: &ParameterValues) -> Step {
    let (mut step, address) = (step.clone(), rule_of(&step.tool).address_argument());
    for (name, argument) in &mut step.arguments {
        if let Value::String(text) = argument {
            *text =
                if address == Some(name) { fill_address(text, values) } else { fill_with(text, values, str::to_owned) };
        }
    }
    // In a target, an empty value or a `*` would match any row.
    let as_words = |value: &str| {
        if value.contains(char::is_alphanumeric) { value.replace('*', "") } else { "(none given)".into() }
    };
    for text in step.target.iter_mut().flat_map(|it| [&mut it.name, &mut it.near, &mut it.context]) {
        *text = fill_with(text, values, as_words);
    }
    step
}

/// The values that a text has as whole words, the longest first.
fn within<'a>(text: &str, values: &'a ParameterValues) -> Vec<(&'a String, &'a String)> {
    let is_in =
        |value: &str| value.chars().count() >= MIN_VALUE_CHARS && view::matches_pattern(&format!("* {value} *"), text);
    let mut found: Vec<_> = values.iter().filter(|(_, value)| is_in(value)).collect();
    found.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    found
}

/// How to find the control again. If its name or row has a typed value, that becomes the parameter, so that a replay
/// picks the row with its own value.
pub fn locator_for(record: &TargetRecord, values: &ParameterValues) -> ElementLocator {
    let is_label = matches!(record.role.as_str(), "button" | "textbox" | "searchbox" | "combobox");
    let lower = record.name.to_lowercase();
    let marked = |(name, value): (&String, &String)| {
        let (before, after) = lower.split_once(&value.to_lowercase())?;
        // If a button's or field's whole name equals a typed value, that is taken for a coincidence.
        (!is_label || !before.is_empty() || !after.is_empty()).then(|| [before, &placeholder(name), after].concat())
    };
    let in_name = within(&record.name, values)
        .into_iter()
        .filter(|_| !record.role.ends_with("box") || record.role == "checkbox")
        .find_map(marked);
    let name = in_name.clone().unwrap_or_else(|| record.name.clone());
    let near = match within(&record.context, values).first() {
        _ if !record.needs_context || in_name.is_some() => String::new(),
        Some((name, value)) if view::matches_pattern(&format!("{value} *"), &record.context) => {
            format!("{} *", placeholder(name))
        }
        Some((name, _)) => format!("* {} *", placeholder(name)),
        None => record.context.replace('*', ""),
    };
    let context = if near.is_empty() && in_name.is_none() { record.context.clone() } else { String::new() };
    ElementLocator { role: record.role.clone(), name, near, context, frames: record.frame_path.clone() }
}

/// With `*` for whatever came from a value or was masked, and `#` for whatever else has a digit.
pub fn expectation(path: Option<&str>, appeared: &str, values: &ParameterValues) -> Expectation {
    let words =
        |text: &str| text.to_lowercase().split(|it: char| !it.is_alphanumeric()).map(str::to_owned).collect::<Vec<_>>();
    let typed: Vec<_> = values.values().flat_map(|value| words(value)).filter(|word| !word.is_empty()).collect();
    let is_typed =
        |word: &String| typed.iter().any(|typed| word == typed || (!typed.is_ascii() && word.contains(typed)));
    let general = |part: &str| match part.contains(|it: char| it.is_ascii_digit()) {
        _ if words(part).iter().any(is_typed) || part.contains(MASK) || part.contains("{{secret:") => "*".to_owned(),
        true => "#".to_owned(),
        false => part.to_owned(),
    };
    let starred = |text: &str, between: &str| text.split(between).map(general).collect::<Vec<_>>().join(between);
    let text = Some(starred(appeared, " ")).filter(|text| text.contains(char::is_alphabetic));
    Expectation { path: path.map(|path| starred(path, "/")).unwrap_or_default(), text: text.unwrap_or_default() }
}

pub fn is_path(pattern: &str, path: &str) -> bool {
    let [pattern, path] = [pattern, path].map(|it| it.trim_end_matches('/').split('/').collect::<Vec<_>>());
    pattern.len() == path.len()
        && pattern.iter().zip(path).all(|(wanted, part)| {
            *wanted == "*" || *wanted == part || (*wanted == "#" && part.contains(|it: char| it.is_ascii_digit()))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values() -> ParameterValues {
        [("name", "Ada Lovelace"), ("note", "{{name}} & co")].map(|(name, value)| (name.into(), value.into())).into()
    }

    #[test]
    fn labels_become_names_and_values_stay_text() {
        assert_eq!(
            ["E-mail address *", "Prénom", "姓名", "?"].map(name_for),
            ["e_mail_address", "prénom", "姓名", "value"]
        );
        assert_eq!(fill_with("{{note}} {{secret:pin}}", &values(), str::to_owned), "{{name}} & co {{secret:pin}}");
        assert_eq!(fill_address("/?q={{name}}", &values()), "/?q=Ada%20Lovelace");
    }

    #[test]
    fn what_came_from_a_value_or_a_counter_may_differ_next_time() {
        let expected =
            expectation(Some("/people/ada-lovelace/notes/7"), "Thanks, Ada Lovelace! Ticket 41 is open", &values());
        assert_eq!((&*expected.path, &*expected.text), ("/people/*/notes/#", "Thanks, * * Ticket # is open"));
        assert!(
            is_path(&expected.path, "/people/grace/notes/8/") && !is_path(&expected.path, "/people/grace/notes/new")
        );
        let row =
            |context: &str| TargetRecord { context: context.into(), needs_context: true, ..TargetRecord::default() };
        assert_eq!(locator_for(&row("Ada Lovelace 1815 Edit"), &values()).near, "{{name}} *");
        assert_eq!(locator_for(&row("1815 Ada Lovelace Edit"), &values()).near, "* {{name}} *");
        let button = TargetRecord { role: "button".into(), name: "Edit ADA LOVELACE".into(), ..row("") };
        assert_eq!(locator_for(&button, &values()).name, "edit {{name}}");
        for (role, kept) in [("checkbox", "{{name}}"), ("link", "{{name}}"), ("button", "Ada Lovelace")] {
            let named = TargetRecord { role: role.into(), name: "Ada Lovelace".into(), ..row("") };
            assert_eq!(locator_for(&named, &values()).name, kept);
        }
        assert_eq!(locator_for(&row("Grace Hopper Edit"), &values()).near, "Grace Hopper Edit");
    }
}
