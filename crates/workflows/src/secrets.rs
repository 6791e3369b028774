//! The secrets that a workflow types: naming one for a password that was never stored, and checking that all are there.

use crate::template;
use gate::secrets::{TYPED_ARGUMENTS, names_in, placeholder};
use host::command_error;
use protocol::capture::MASK;
use protocol::ids::Origin;
use protocol::port::CommandError;
use protocol::settings::Secret;
use protocol::workflow::{Parameter, ParameterValues, Step, ToolStep, Workflow};
use serde_json::Value;
use words::t;

/// This leaves room for a number within the longest name that the settings take.
const MAX_NAME_BYTES: usize = 54;

/// Named after the field's label, and not after another site's secret.
pub fn placeholder_for(label: &str, site: Option<&Origin>, stored: &[Secret]) -> String {
    let name = template::name_for(label);
    let wanted = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let is_free = |name: &String| stored.iter().all(|secret| secret.name != *name || Some(&secret.origin) == site);
    let mut names = (1..).map(|number| if number == 1 { wanted.to_owned() } else { format!("{wanted}_{number}") });
    placeholder(&names.find(is_free).unwrap_or_default())
}

/// Puts a secret's placeholder wherever a parameter or a step has the dots of a masked password.
pub fn replace_masked(workflow: &mut Workflow, stored: &[Secret]) {
    let steps: Vec<_> = workflow.tool_steps().cloned().collect();
    for Parameter { name, default, .. } in &mut workflow.parameters {
        let types_it = |step: &&ToolStep| typed_by(step).flat_map(template::names_in).any(|used| used == name);
        if let Some(default) = default.as_mut().filter(|default| default.contains(MASK)) {
            *default = placeholder_for(name, steps.iter().find(types_it).and_then(|step| step.site.as_ref()), stored);
        }
    }
    workflow.edit_steps(|step| {
        let Step::Tool(step) = step else { return };
        let label = step.target.as_ref().map_or("", |target| &target.name);
        for (_, value) in step.arguments.iter_mut().filter(|(name, _)| TYPED_ARGUMENTS.contains(&name.as_str())) {
            if let Value::String(text) = value {
                *text = text.replace(MASK, &placeholder_for(label, step.site.as_ref(), stored));
            }
        }
    });
}

/// Refuses, with what to do about it, a workflow that would stop halfway for want of a secret.
pub fn check_stored(workflow: &Workflow, values: &ParameterValues, stored: &[Secret]) -> Result<(), CommandError> {
    for step in workflow.tool_steps() {
        let step = template::fill(step, values).map_err(command_error)?;
        let Some(site) = &step.site else { continue };
        for name in typed_by(&step).flat_map(names_in) {
            let text = match stored.iter().find(|secret| secret.name == name) {
                Some(secret) if secret.origin == *site => continue,
                Some(secret) => t!("workflow-secret-elsewhere", name = name, site = &site.0, own = &secret.origin.0),
                None => t!("workflow-secret-missing", name = name, site = &site.0),
            };
            return Err(command_error(text));
        }
    }
    Ok(())
}

fn typed_by(step: &ToolStep) -> impl Iterator<Item = &str> {
    TYPED_ARGUMENTS.iter().filter_map(|name| step.arguments.get(*name)?.as_str())
}
