//! The fields in which the user gives a workflow's values.

use crate::wording::one_line;
use protocol::workflow::{Parameter, ParameterValues};
use words::t;

const MAX_LISTED_ITEMS: usize = 10;

/// What its field is called. Where labels are alike, as under two sections of a form, the name tells them apart.
pub fn label(parameter: &Parameter, all: &[Parameter]) -> String {
    let is_shared = all.iter().any(|other| other.name != parameter.name && other.label == parameter.label);
    match one_line(&parameter.label) {
        label if label.is_empty() => parameter.name.clone(),
        label if is_shared => format!("{label} ({})", parameter.name),
        label => label,
    }
}

/// What its field holds. An example is never there, so that it cannot be sent by oversight.
pub fn shown(parameter: &Parameter, typed: &ParameterValues) -> String {
    typed.get(&parameter.name).cloned().unwrap_or_else(|| untouched(parameter).to_owned())
}

fn untouched(parameter: &Parameter) -> &str {
    parameter.default.as_deref().filter(|_| parameter.values.is_empty()).unwrap_or_default()
}

/// The values that the user changed. The others must not be sent: a given value is only text, while a default may stand
/// for a secret.
pub fn changed(parameters: &[Parameter], typed: &ParameterValues) -> ParameterValues {
    let change = |parameter: &Parameter| {
        let value = typed.get(&parameter.name).filter(|value| *value != untouched(parameter))?;
        let is_left_empty = value.trim().is_empty() && untouched(parameter).is_empty();
        (!is_left_empty).then(|| (parameter.name.clone(), value.clone()))
    };
    parameters.iter().filter_map(change).collect()
}

/// Those that must still be given. One value of a list makes a single item, which needs its other values too.
pub fn missing<'a>(parameters: &'a [Parameter], given: &ParameterValues) -> Vec<&'a Parameter> {
    let is_single_item =
        |list: &str| !list.is_empty() && parameters.iter().any(|it| it.list == list && given.contains_key(&it.name));
    let is_needed = |it: &Parameter| it.is_required() || (it.default.is_none() && is_single_item(&it.list));
    parameters.iter().filter(|it| is_needed(it) && !given.contains_key(&it.name)).collect()
}

/// What to say under its field.
pub fn hint(parameter: &Parameter) -> Option<String> {
    if !parameter.values.is_empty() {
        let items = parameter.values.iter().take(MAX_LISTED_ITEMS).map(|value| one_line(value));
        let items: Vec<_> = items.chain((parameter.values.len() > MAX_LISTED_ITEMS).then(|| "…".into())).collect();
        return Some(t!("parameter-items", count = parameter.values.len(), items = items.join(&t!("between-items"))));
    }
    parameter.is_required().then(|| match one_line(&parameter.example) {
        example if example.is_empty() => t!("parameter-required"),
        example => t!("parameter-written", example = example),
    })
}

/// A first draft of the prompt with which the model would write its value.
pub fn suggested_prompt(parameter: &Parameter) -> String {
    let field = if parameter.label.is_empty() { parameter.name.replace('_', " ") } else { parameter.label.clone() };
    // The example came from a model that had read pages, and must not bring a placeholder into the prompt.
    match parameter.example.replace("{{", "{ {") {
        example if example.is_empty() => t!("parameter-prompt", field = field),
        example => t!("parameter-prompt-example", field = field, example = example),
    }
}
