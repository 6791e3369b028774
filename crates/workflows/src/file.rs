//! Reads a workflow's file, and refuses what could not run, with the place and the reason.

use crate::step_facts::properties_of;
use crate::template;
use host::{StoreError, command_error, decode_text};
use journal::format;
use protocol::port::CommandError;
use protocol::workflow::{Condition, ModelStep, Step, TURN, ToolStep, Workflow};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use tools::Registry;
use words::t;

const MAX_STEPS: usize = 500;
const MAX_DEPTH: usize = 6;
const MAX_NAME_CHARS: usize = 100;
const MAX_FILE_BYTES: usize = 5 << 20;

fn wrong(reason: String) -> CommandError {
    command_error(t!("workflow-wrong", reason = reason))
}

pub fn read(bytes: &[u8]) -> Result<Workflow, CommandError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(wrong(t!("workflow-too-large", megabytes = MAX_FILE_BYTES >> 20)));
    }
    let json = decode_text(bytes).ok_or_else(|| wrong(t!("import-not-text")))?;
    let workflow = format::WORKFLOW.read(&json, "").map_err(|error| match error {
        StoreError::Newer(_) => command_error(t!("workflow-newer")),
        StoreError::Damaged { reason, .. } | StoreError::Unavailable(reason) => wrong(reason),
    })?;
    check(&workflow).map(|()| workflow)
}

pub fn check(workflow: &Workflow) -> Result<(), CommandError> {
    let at = |place: &str, reason: String| Err(wrong(format!("{place}: {reason}")));
    if !(1..=MAX_NAME_CHARS).contains(&workflow.name.trim().chars().count()) {
        return at("name", t!("workflow-count", most = MAX_NAME_CHARS));
    }
    if !(1..=MAX_STEPS).contains(&workflow.all_steps().len()) {
        return at("steps", t!("workflow-count", most = MAX_STEPS));
    }
    if !url::Url::parse(&workflow.start).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return at("start", t!("workflow-no-address"));
    }
    let (mut scope, mut names) = (Scope::default(), BTreeSet::new());
    for parameter in &workflow.parameters {
        let (name, list) = (&parameter.name, &parameter.list);
        if template::name_for(name) != *name || !names.insert(name.as_str()) {
            return at("parameters", t!("workflow-parameter-wrong", name = name));
        }
        let mut lengths = workflow.parameters.iter().filter(|it| it.list == *list).map(|it| it.values.len());
        if !parameter.values.is_empty()
            && (list.is_empty() || lengths.any(|it| ![0, parameter.values.len()].contains(&it)))
        {
            return at("parameters", t!("workflow-values-uneven", name = name));
        }
        match list.is_empty() {
            true => drop(scope.texts.insert(name.clone())),
            false => scope.lists.entry(list.clone()).or_default().push(name.clone()),
        }
    }
    if let Some(name) = template::names_in(&workflow.start).find(|name| !scope.texts.contains(*name)) {
        return at("start", t!("workflow-no-parameter", name = name));
    }
    let mut checker = Checker { registry: Registry::built_in(), parameters: names, number: 0 };
    (checker.check(&workflow.steps, &mut scope, 1))
        .or_else(|reason| at(&t!("workflow-step", number = checker.number), reason))
}

/// The names that a step may use.
#[derive(Clone, Default)]
struct Scope {
    texts: BTreeSet<String>,
    /// Each with the names that its items have.
    lists: BTreeMap<String, Vec<String>>,
    is_in_loop: bool,
}

struct Checker<'a> {
    registry: Registry,
    parameters: BTreeSet<&'a str>,
    /// Of the step that is being checked.
    number: usize,
}

impl Checker<'_> {
    fn check(&mut self, steps: &[Step], scope: &mut Scope, depth: usize) -> Result<(), String> {
        for step in steps {
            self.number += 1;
            if depth > MAX_DEPTH {
                return Err(t!("workflow-too-deep", most = MAX_DEPTH));
            }
            if let Some(name) = template::names_used_by(step).iter().find(|name| !scope.texts.contains(*name)) {
                return Err(t!("workflow-no-parameter", name = name));
            }
            match step {
                Step::Tool(step) => self.check_tool(step)?,
                Step::Read(step) => {
                    let holes = [view::ANY_VALUE, view::NUMBER_VALUE].map(|hole| step.from.text.matches(hole).count());
                    if !step.from.text.is_empty() && holes.iter().sum::<usize>() != 1 {
                        return Err(t!("workflow-no-place"));
                    }
                    scope.texts.insert(self.variable(&step.read)?);
                }
                Step::ReadTable(step) => {
                    if step.columns.is_empty() || !step.columns.values().all(Value::is_string) {
                        return Err(t!("workflow-argument-missing", name = "columns"));
                    }
                    let fields = step.columns.keys().map(|name| self.variable(name)).collect::<Result<_, _>>()?;
                    scope.lists.insert(self.variable(&step.read_table)?, fields);
                }
                Step::ForEach(step) => {
                    let fields =
                        scope.lists.get(&step.for_each).ok_or_else(|| t!("workflow-no-list", name = &step.for_each))?;
                    let mut inner = Scope { is_in_loop: true, ..scope.clone() };
                    inner.texts.extend(fields.iter().cloned().chain([TURN.to_owned()]));
                    self.check(&step.steps, &mut inner, depth + 1)?;
                }
                Step::If(step) if matches!(step.condition, Condition::LastTurn(_)) && !scope.is_in_loop => {
                    return Err(t!("workflow-no-loop"));
                }
                Step::If(step) => {
                    self.check(&step.steps, scope, depth + 1)?;
                    self.check(&step.otherwise, scope, depth + 1)?;
                }
                Step::SignIn(step) => {
                    let has_target = step.sign_in.first().and_then(Step::as_tool).is_some_and(|it| it.target.is_some());
                    if !has_target || !step.sign_in.iter().all(|it| matches!(it, Step::Tool(_) | Step::Ask(_))) {
                        return Err(t!("workflow-sign-in-wrong"));
                    }
                    self.check(&step.sign_in, &mut scope.clone(), depth + 1)?;
                }
                Step::Keep(step) => drop(scope.texts.insert(self.variable(&step.keep)?)),
                Step::Ask(step) => drop(scope.texts.insert(self.variable(&step.ask)?)),
                Step::Model(step) => self.check_model(step, scope)?,
            }
        }
        Ok(())
    }

    fn variable(&self, name: &str) -> Result<String, String> {
        let is_taken = self.parameters.contains(name) || [TURN, crate::PROBLEM_FIELD].contains(&name);
        (template::name_for(name) == name && !is_taken)
            .then(|| name.to_owned())
            .ok_or_else(|| t!("workflow-variable-wrong", name = name))
    }

    fn check_model(&self, step: &ModelStep, scope: &mut Scope) -> Result<(), String> {
        let is_flat = |schema: &Value| {
            matches!(schema["type"].as_str(), None | Some("string" | "number" | "integer" | "boolean"))
        };
        let fields = |schema: &Value| {
            let properties = schema["properties"]
                .as_object()
                .filter(|all: &&Map<_, _>| !all.is_empty() && all.values().all(is_flat));
            properties
                .ok_or_else(|| t!("workflow-schema-wrong"))?
                .keys()
                .map(|name| self.variable(name))
                .collect::<Result<Vec<_>, _>>()
        };
        let (name, schema) = (self.variable(&step.model)?, Value::Object(step.schema.clone()));
        match schema["type"].as_str() {
            Some("array") => drop(scope.lists.insert(name, fields(&schema["items"])?)),
            Some("object") => scope.texts.extend(fields(&schema)?),
            _ if is_flat(&schema) && properties_of(step).is_empty() => drop(scope.texts.insert(name)),
            _ => return Err(t!("workflow-schema-wrong")),
        }
        Ok(())
    }

    fn check_tool(&self, step: &ToolStep) -> Result<(), String> {
        let tool = self.registry.get(&step.tool).filter(|tool| tool.declaration().recording.rule().is_some());
        let schema = tool.ok_or_else(|| t!("workflow-no-tool", tool = &step.tool))?.schema().parameters;
        // A control's number means nothing in another visit.
        let is_number = |name: &str| {
            matches!(name, "from" | "to")
                && step.arguments[name].to_string().trim_matches(['"', '[', ']']).parse::<u32>().is_ok()
        };
        let is_unknown = |name: &&String| *name == "ref" || schema["properties"].get(name).is_none() || is_number(name);
        if let Some(name) = step.arguments.keys().find(is_unknown) {
            return Err(t!("workflow-argument-wrong", name = name));
        }
        let mut required = schema["required"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
        let is_missing =
            |name: &&str| if *name == "ref" { step.target.is_none() } else { !step.arguments.contains_key(*name) };
        if let Some(name) = required.find(is_missing) {
            return Err(t!("workflow-argument-missing", name = if name == "ref" { "target" } else { name }));
        }
        match step.target.is_some() && step.site.is_none() {
            true => Err(t!("workflow-argument-missing", name = "site")),
            false => Ok(()),
        }
    }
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
        for stored in [
            include_str!("../../../tests/fixtures/stored/workflow-v2.json"),
            include_str!("../../../tests/fixtures/stored/workflow-tree-v2.json"),
        ] {
            let opened = serde_json::to_value(read(stored.as_bytes()).unwrap()).unwrap();
            assert_eq!(opened, serde_json::from_str::<serde_json::Value>(stored).unwrap());
        }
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
