//! Parameters and variables in a workflow's texts: naming them, and filling them in.

use crate::step_facts::rule_of;
use gate::secrets::{self, TYPED_ARGUMENTS};
use protocol::workflow::{Condition, ElementLocator, ParameterValues, Step, ToolStep, ValueLocator};
use serde_json::Value;
use words::t;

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

/// The parameters and variables that a step itself refers to.
pub fn names_used_by(step: &Step) -> Vec<String> {
    let mut own = match step {
        Step::ForEach(_) | Step::SignIn(_) => return Vec::new(),
        other => other.clone(),
    };
    own.templates_mut().into_iter().flat_map(|text| names_in(text).map(str::to_owned).collect::<Vec<_>>()).collect()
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

/// For what is not typed. Values are held as [`secrets::escape`] writes them.
pub fn fill_text(text: &str, values: &ParameterValues) -> String {
    fill_with(text, values, secrets::unescape)
}

/// A value is a part of an address, unless it stands for all of it.
pub fn fill_address(text: &str, values: &ParameterValues) -> String {
    if names_in(text).next().is_some_and(|name| placeholder(name) == text) {
        return fill_text(text, values);
    }
    fill_with(text, values, |value| {
        percent_encoding::utf8_percent_encode(&secrets::unescape(value), percent_encoding::NON_ALPHANUMERIC).to_string()
    })
}

/// In a pattern, an empty value or a wildcard would match any row.
fn fill_pattern(text: &str, values: &ParameterValues) -> String {
    fill_with(text, values, |value| match value.contains(char::is_alphanumeric) {
        true => {
            secrets::unescape(value).replace('*', "").replace("{}", "{ }").replace("{#}", "{ #}").replace("# ", "#")
        }
        false => "(none given)".into(),
    })
}

fn fill_locator(locator: &mut ElementLocator, values: &ParameterValues) {
    locator.templates_mut().into_iter().for_each(|text| *text = fill_pattern(text, values));
}

/// Fails if two values would together spell a secret's placeholder.
pub fn fill(step: &ToolStep, values: &ParameterValues) -> Result<ToolStep, String> {
    let (mut step, address) = (step.clone(), rule_of(&step.tool).address_argument());
    for (name, argument) in &mut step.arguments {
        let Value::String(text) = argument else { continue };
        *text = match () {
            () if address == Some(name) => fill_address(text, values),
            () if TYPED_ARGUMENTS.contains(&name.as_str()) => {
                let (filled, apart) =
                    (fill_with(text, values, str::to_owned), fill_with(text, values, |it| format!(" {it} ")));
                if !secrets::names_in(&filled).eq(secrets::names_in(&apart)) {
                    return Err(t!("replay-spells-secret"));
                }
                filled
            }
            () => fill_text(text, values),
        };
    }
    step.target.iter_mut().for_each(|target| fill_locator(target, values));
    Ok(step)
}

pub fn fill_place(locator: &ValueLocator, values: &ParameterValues) -> ValueLocator {
    let [label, text, row, under] =
        [&locator.label, &locator.text, &locator.row, &locator.under].map(|it| fill_pattern(it, values));
    ValueLocator { label, text, row, under, ..locator.clone() }
}

pub fn fill_condition(condition: &Condition, values: &ParameterValues) -> Condition {
    let mut filled = condition.clone();
    match &mut filled {
        Condition::Text(text) => *text = fill_pattern(text, values),
        Condition::Control(control) => fill_locator(control, values),
        Condition::Equal(texts) => texts.iter_mut().for_each(|text| *text = fill_text(text, values)),
        Condition::LastTurn(_) => {}
    }
    filled
}

pub fn is_path(pattern: &str, path: &str) -> bool {
    let [pattern, path] = [pattern, path].map(|it| it.trim_end_matches('/').split('/').collect::<Vec<_>>());
    pattern.len() == path.len()
        && pattern
            .iter()
            .zip(path)
            .all(|(wanted, part)| *wanted == "*" || *wanted == part || (*wanted == "#" && view::is_changing_word(part)))
}

pub fn path_of(address: &str) -> String {
    url::Url::parse(address).map(|url| url.path().to_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn typed(template: &str, values: &[(&str, &str)]) -> Result<Value, String> {
        let values = values.iter().map(|(name, value)| ((*name).to_owned(), secrets::escape(value))).collect();
        let step: ToolStep =
            serde_json::from_value(json!({ "tool": "set_field", "arguments": { "value": template } })).unwrap();
        fill(&step, &values).map(|step| step.arguments["value"].clone())
    }

    #[test]
    fn labels_become_names() {
        assert_eq!(
            ["E-mail address *", "Prénom", "姓名", "?"].map(name_for),
            ["e_mail_address", "prénom", "姓名", "value"]
        );
    }

    #[test]
    fn a_value_is_never_a_template_or_a_secret() {
        assert_eq!(typed("{{a}} {{secret:pin}}", &[("a", "{{b}}"), ("b", "x")]).unwrap(), "{{b}} {{secret:pin}}");
        assert_eq!(typed("{{a}}", &[("a", "{{secret:pin}}")]).unwrap(), "{{secret\\:pin}}");
        assert!(typed("{{a}}{{b}}", &[("a", "{{sec"), ("b", "ret:pin}}")]).is_err());
        let values = [("name".to_owned(), "Ada & co/1".to_owned())].into();
        assert_eq!(fill_address("/?q={{name}}", &values), "/?q=Ada%20%26%20co%2F1");
    }
}
