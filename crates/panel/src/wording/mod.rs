//! Calls, cards and figures in plain words.

pub mod approval;
pub mod meter;
#[cfg(test)]
mod tests;
mod variables;

pub use variables::describe_variables;

use protocol::ids::Origin;
use protocol::journal::{EndStatus, ToolStatus};
use protocol::model::{ModelInfo, ModelSettings, Quirk};
use protocol::target::TargetRecord;
use serde_json::Value;
use words::FluentArgs;
pub use words::tier;
use words::{lookup, t};

const MAX_LINE_CHARS: usize = 60;

/// One short line for a call: the `full` form of the message `tool-NAME` if the call has the arguments that it names,
/// and otherwise the message itself.
pub fn describe_call(tool: &str, arguments: &Value, target: Option<&TargetRecord>) -> String {
    let mut variables = FluentArgs::new();
    for (name, value) in arguments.as_object().into_iter().flatten().filter(|(name, _)| *name != "target") {
        match (name.as_str(), scalar(value)) {
            ("url", Some(url)) => variables.set("url", one_line(url.strip_prefix("https://").unwrap_or(&url))),
            (name, Some(text)) => variables.set(name, one_line(&text)),
            (_, None) => {}
        }
    }
    if let Some(target) = target.map(recorded_target).or_else(|| requested_target(arguments)) {
        variables.set("target", target);
    }
    lookup(&format!("tool-{tool}.full"), &variables)
        .or_else(|| lookup(&format!("tool-{tool}"), &variables))
        .unwrap_or_else(|| t!("step-other", tool = one_line(tool)))
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

fn recorded_target(target: &TargetRecord) -> String {
    match one_line(&target.name) {
        name if name.is_empty() => t!("target-unnamed", role = one_line(&target.role)),
        name => t!("target-named", name = name),
    }
}

/// The target as the model gave it, for a call that never reached one.
fn requested_target(arguments: &Value) -> Option<String> {
    let reference = one_line(&scalar(arguments.get("ref")?)?);
    Some(match reference.parse::<u32>() {
        Ok(_) => t!("target-numbered", number = reference),
        Err(_) => t!("target-named", name = reference),
    })
}

/// Shortens text from a page or a model, and drops the marks with which it could reorder the words around it.
pub fn one_line(text: &str) -> String {
    let is_direction_mark = |c: &char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut characters = words.filter(|c| !c.is_control() && !is_direction_mark(c));
    let mut line: String = characters.by_ref().take(MAX_LINE_CHARS).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}

pub fn site(origin: &Origin) -> String {
    sites(std::slice::from_ref(origin))
}

/// A list of origins for display, without `https://`. Any other scheme is shown.
pub fn sites(origins: &[Origin]) -> String {
    let names = origins.iter().map(|origin| origin.0.strip_prefix("https://").unwrap_or(&origin.0));
    names.collect::<Vec<_>>().join(&t!("between-items"))
}

/// A plan's steps as text to edit, one to a line.
pub fn plan_lines(steps: &[String]) -> String {
    steps.iter().map(|step| step.replace('\n', " ")).collect::<Vec<_>>().join("\n")
}

/// The steps in edited text, without the bullets and numbers that people put before them.
pub fn plan_steps(lines: &str) -> Vec<String> {
    let is_marker = |word: &str| match word.strip_suffix(['.', ')']) {
        Some(number) => number.parse::<u8>().is_ok(),
        None => matches!(word, "-" | "*" | "•"),
    };
    let step = |line: &str| {
        line.split_once(' ').filter(|(word, _)| is_marker(word)).map_or(line, |(_, step)| step).trim().to_owned()
    };
    lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(step).collect()
}

pub fn end_label(status: EndStatus) -> String {
    match status {
        EndStatus::Finished => t!("end-finished"),
        EndStatus::Unsuccessful => t!("end-unsuccessful"),
        EndStatus::Failed => t!("end-failed"),
        EndStatus::Stopped => t!("end-stopped"),
        EndStatus::StepLimit => t!("end-step-limit"),
        EndStatus::Interrupted => t!("end-interrupted"),
    }
}

/// What to say of a step that did not work.
pub fn failure_label(status: ToolStatus) -> Option<String> {
    match status {
        ToolStatus::Ok => None,
        ToolStatus::Error => Some(t!("step-error")),
        ToolStatus::Denied => Some(t!("step-denied")),
        ToolStatus::Skipped => Some(t!("step-skipped")),
        ToolStatus::Unknown => Some(t!("step-unknown")),
    }
}

pub fn file_size(bytes: u64) -> String {
    match bytes {
        0..999_500 => t!("kilobytes", count = bytes.div_ceil(1_000)),
        _ => t!("megabytes", count = words::decimal(&format!("{:.1}", bytes as f64 / 1e6))),
    }
}

pub fn model_name(model: &ModelSettings) -> String {
    match model.model.trim() {
        "" if model.provider.is_empty() => t!("model-new"),
        "" => t!("model-unnamed"),
        name => name.to_owned(),
    }
}

/// What a connection test found out.
pub fn connection_report(info: &ModelInfo) -> String {
    let sentences = [
        Some(t!("test-passed", context = meter::count(info.context_tokens.into()), tier = tier(info.tier))),
        Some(if info.vision { t!("test-vision") } else { t!("test-no-vision") }),
        info.quirks.contains(&Quirk::NoTools).then(|| t!("test-text-protocol")),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(&t!("between-sentences"))
}
