//! What a workflow asks of the values and the table that it is run with.

use crate::rows::{Needs, Slot};
use crate::step_facts::{outputs, rule_of, working_steps};
use crate::template;
use host::command_error;
use protocol::port::CommandError;
use protocol::workflow::{FieldForm, Parameter, ParameterValues, Step, ToolStep, Workflow};
use tools::{StepInput, StepKind};
use words::t;

/// The values by their parameters' own names, however the user spelled those.
pub fn by_parameter(workflow: &Workflow, given: &ParameterValues) -> Result<ParameterValues, CommandError> {
    let names: Vec<_> = workflow.parameters.iter().map(|it| it.name.as_str()).collect();
    let named = |(name, value): (&String, &String)| match template::name_for(name) {
        own if names.contains(&own.as_str()) => Ok((own, value.clone())),
        _ => Err(command_error(t!("workflow-value-unknown", name = name, parameters = names.join(", ")))),
    };
    given.iter().map(named).collect()
}

/// A workflow that was recorded before forms were, has its date fields known by their recorded values.
fn form_of(parameter: &Parameter, steps: &[&ToolStep]) -> FieldForm {
    let shape = parameter.default.as_deref().unwrap_or_default().replace(|it: char| it.is_ascii_digit(), "0");
    match steps.iter().find_map(|step| step.target.as_ref()).map(|target| target.role.as_str()) {
        _ if parameter.form != FieldForm::Text => parameter.form,
        Some("spinbutton" | "slider") => FieldForm::Number,
        Some("checkbox" | "switch") if matches!(parameter.default.as_deref(), Some("true" | "false")) => {
            FieldForm::Toggle
        }
        // A text field that was given this form most likely takes no other either.
        _ if shape == "0000-00-00" => FieldForm::Date,
        _ => FieldForm::Text,
    }
}

/// `files` are the names of those at hand for uploads.
pub fn needs(workflow: &Workflow, given: &ParameterValues, files: Vec<String>) -> Result<Needs, CommandError> {
    let (given, working) = (by_parameter(workflow, given)?, working_steps(&workflow.steps));
    let slot = |parameter: &Parameter| {
        let enters_it = |step: &&ToolStep| {
            step.arguments
                .values()
                .filter_map(|it| it.as_str())
                .flat_map(template::names_in)
                .any(|it| it == parameter.name)
        };
        let entering: Vec<_> = workflow.tool_steps().filter(enters_it).collect();
        let fields = entering.iter().filter_map(|step| step.target.as_ref()).filter(|it| it.role != "radio");
        let labels = fields.map(|it| it.name.clone()).chain([parameter.label.clone()]).filter(|it| !it.is_empty());
        // Older workflows have their sign-ins as optional steps.
        let is_sign_in = !entering.is_empty() && working.iter().copied().filter(enters_it).all(|step| step.optional);
        Slot {
            name: parameter.name.clone(),
            labels: labels.collect(),
            form: form_of(parameter, &entering),
            value: given.get(&parameter.name).or(parameter.default.as_ref()).cloned(),
            is_given: given.contains_key(&parameter.name),
            is_sign_in,
            is_file: entering.iter().any(|step| matches!(rule_of(&step.tool).input, Some(StepInput::File(_)))),
        }
    };
    let clicked = working.iter().filter(|step| !step.optional && rule_of(&step.tool).kind == StepKind::Presses);
    let choices = clicked
        .filter_map(|step| step.target.as_ref())
        .filter(|it| matches!(&*it.role, "radio" | "option" | "checkbox"));
    let is_used = |parameter: &&Parameter| {
        let by_steps = workflow.all_steps().into_iter().flat_map(|step: &Step| template::names_used_by(step));
        template::names_in(&workflow.start).map(str::to_owned).chain(by_steps).any(|name| name == parameter.name)
    };
    Ok(Needs {
        slots: workflow.parameters.iter().filter(is_used).map(slot).collect(),
        clicked: choices.map(|target| target.name.clone()).filter(|name| !name.contains("{{")).collect(),
        outputs: outputs(workflow),
        files,
    })
}
