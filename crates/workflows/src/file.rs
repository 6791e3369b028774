//! Reads a workflow's file, and refuses what could not run, with the place and the reason.

use crate::template;
use host::{StoreError, command_error, decode_text};
use journal::format;
use protocol::port::CommandError;
use protocol::workflow::{Step, Workflow};
use std::collections::BTreeSet;
use tools::Registry;
use words::t;

const MAX_STEPS: usize = 500;
const MAX_NAME_CHARS: usize = 100;

pub fn read(bytes: &[u8]) -> Result<Workflow, CommandError> {
    let wrong = |reason: String| command_error(t!("workflow-wrong", reason = reason));
    let json = decode_text(bytes).ok_or_else(|| wrong(t!("import-not-text")))?;
    let workflow = format::WORKFLOW.read(&json, "").map_err(|error| match error {
        StoreError::Newer(_) => command_error(t!("workflow-newer")),
        StoreError::Damaged { reason, .. } | StoreError::Unavailable(reason) => wrong(reason),
    })?;
    check(&workflow).map(|()| workflow)
}

pub fn check(workflow: &Workflow) -> Result<(), CommandError> {
    let at =
        |place: String, reason: String| Err(command_error(t!("workflow-wrong", reason = format!("{place}: {reason}"))));
    if !(1..=MAX_NAME_CHARS).contains(&workflow.name.trim().chars().count()) {
        return at("name".into(), t!("workflow-count", most = MAX_NAME_CHARS));
    }
    if !(1..=MAX_STEPS).contains(&workflow.steps.len()) {
        return at("steps".into(), t!("workflow-count", most = MAX_STEPS));
    }
    if !url::Url::parse(&workflow.start).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return at("start".into(), t!("workflow-no-address"));
    }
    let mut names = BTreeSet::new();
    for parameter in &workflow.parameters {
        if template::name_for(&parameter.name) != parameter.name || !names.insert(parameter.name.as_str()) {
            return at("parameters".into(), t!("workflow-parameter-wrong", name = &parameter.name));
        }
    }
    if let Some(name) = template::names_in(&workflow.start).find(|name| !names.contains(name)) {
        return at("start".into(), t!("workflow-no-parameter", name = name));
    }
    let registry = Registry::built_in();
    match workflow.steps.iter().zip(1..).find_map(|(step, number)| Some((step_error(&registry, step, &names)?, number)))
    {
        Some((reason, number)) => at(t!("workflow-step", number = number), reason),
        None => Ok(()),
    }
}

fn step_error(registry: &Registry, step: &Step, parameters: &BTreeSet<&str>) -> Option<String> {
    let Some(tool) = registry.get(&step.tool).filter(|tool| tool.declaration().recording.rule().is_some()) else {
        return Some(t!("workflow-no-tool", tool = &step.tool));
    };
    let schema = tool.schema().parameters;
    // A control's number means nothing in another visit.
    let is_number = |name: &str| {
        matches!(name, "from" | "to")
            && step.arguments[name].to_string().trim_matches(['"', '[', ']']).parse::<u32>().is_ok()
    };
    if let Some(name) =
        step.arguments.keys().find(|name| *name == "ref" || schema["properties"].get(name).is_none() || is_number(name))
    {
        return Some(t!("workflow-argument-wrong", name = name));
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
    let is_missing =
        |name: &&str| if *name == "ref" { step.target.is_none() } else { !step.arguments.contains_key(*name) };
    if let Some(name) = required.find(is_missing) {
        return Some(t!("workflow-argument-missing", name = if name == "ref" { "target" } else { name }));
    }
    if step.target.is_some() && step.site.is_none() {
        return Some(t!("workflow-argument-missing", name = "site"));
    }
    let texts = step.arguments.values().filter_map(|value| value.as_str());
    let texts = texts.chain(step.target.iter().flat_map(|it| [&*it.name, &*it.near, &*it.context]));
    texts
        .flat_map(template::names_in)
        .find(|name| !parameters.contains(name))
        .map(|name| t!("workflow-no-parameter", name = name))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_FORMAT: &str = include_str!("../../../tests/fixtures/stored/workflow-v1.json");

    #[test]
    fn the_first_format_opens_however_it_was_saved() {
        let workflow = read(FIRST_FORMAT.as_bytes()).unwrap();
        assert_eq!(
            serde_json::to_value(&workflow).unwrap(),
            serde_json::from_str::<serde_json::Value>(&FIRST_FORMAT.replace("\"version\": 1", "\"version\": 2"))
                .unwrap()
        );
        assert_eq!(read(format!("\u{feff}{}", FIRST_FORMAT.replace('\n', "\r\n")).as_bytes()), Ok(workflow));
    }

    #[test]
    fn the_second_format_opens_whole() {
        let stored = include_str!("../../../tests/fixtures/stored/workflow-v2.json");
        let opened = serde_json::to_value(read(stored.as_bytes()).unwrap()).unwrap();
        assert_eq!(opened, serde_json::from_str::<serde_json::Value>(stored).unwrap());
    }

    #[test]
    fn a_fault_is_refused_with_its_place() {
        for (from, to, reason) in [
            ("\"version\": 1", "\"version\": 3", "newer"),
            ("\"steps\": [", "\"steps\": [,", "line 6"),
            ("\"optional\"", "\"optionnal\"", "`optionnal`"),
            ("click_ax", "execute_js", "step 3: a workflow cannot use the tool execute_js"),
            ("\"value\": \"{{email}}\"", "\"value\": \"{{mail}}\"", "step 2: there is no parameter mail"),
            ("\"value\": \"{{email}}\"", "\"text\": \"x\"", "step 2: the argument text"),
            ("https://club.example/join", "file:///join", "start: "),
            ("\"name\": \"email\"", "\"name\": \"E mail\"", "parameters: "),
        ] {
            let text = read(FIRST_FORMAT.replace(from, to).as_bytes()).unwrap_err().text;
            assert!(text.contains(reason), "{text}");
        }
    }
}
