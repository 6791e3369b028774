//! Makes a workflow of a finished task's events.

use crate::secrets::placeholder_for;
use crate::template::{self, placeholder};
use gate::secrets;
use host::{address, command_error};
use protocol::capture::MASK;
use protocol::cards::{Decision, Effect};
use protocol::ids::Seq;
use protocol::journal::{Body, EndStatus, Event, ToolStatus};
use protocol::port::CommandError;
use protocol::settings::Secret;
use protocol::workflow::{Parameter, ParameterValues, Step, StepTrace, WORKFLOW_VERSION, Workflow};
use serde_json::{Map, Value, json};
use tools::{Recording, Registry, StepInput, StepKind, StepRule, StepTarget, coerce};
use transfers::files;
use words::t;

const MAX_NAME_CHARS: usize = 60;
/// Controls on which it makes no difference where a click lands.
const SIMPLE_ROLES: [&str; 10] =
    ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox", "combobox"];

/// A call that worked.
#[derive(Clone, Debug, Default)]
struct Call {
    tool: String,
    rule: StepRule,
    arguments: Map<String, Value>,
    effects: Vec<Effect>,
    /// The address that it began at.
    from: String,
    trace: StepTrace,
    is_unknown: bool,
    saved_a_file: bool,
}

impl Call {
    fn only_fills(&self) -> bool {
        self.rule.kind == StepKind::SetsField && self.arguments.get("submit").is_none_or(|submit| submit == false)
    }

    fn has_same_target(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.trace.target, &other.trace.target) else { return false };
        own.number.is_some() && own.number == other.number
            || (!own.needs_context && (&own.role, &own.name) == (&other.role, &other.name))
    }

    fn replace_masked_password(&mut self, stored: &[Secret]) {
        let Some(StepInput::Text(input)) = self.rule.input else { return };
        let Some(Value::String(text)) = self.arguments.get_mut(input) else { return };
        if text.contains(MASK) {
            let label = self.trace.target.as_ref().map_or("", |target| &target.name);
            let enter = &text[text.trim_end_matches('\n').len()..];
            *text = placeholder_for(label, self.trace.site.as_ref(), stored) + enter;
            self.effects.extend((!self.effects.contains(&Effect::Secret)).then_some(Effect::Secret));
        }
    }

    /// The path that it led to, if that is another.
    fn moved_to(&self) -> Option<String> {
        let path = |address: &str| url::Url::parse(address).ok().map(|url| url.path().to_owned());
        path(&self.trace.address).filter(|to| path(&self.from).as_ref() != Some(to))
    }

    fn only_moves(&self) -> bool {
        let is_link =
            self.trace.target.as_ref().is_some_and(|target| target.role == "link") && self.from != self.trace.address;
        let moves = matches!(
            self.rule.kind,
            StepKind::LoadsAddress | StepKind::GoesBack | StepKind::GoesForward | StepKind::Looks
        );
        self.effects.is_empty() && (is_link || moves)
    }
}

/// The events from the message that set the task around `event` up to the next task.
fn task(events: &[Event], event: Option<Seq>) -> &[Event] {
    let begins = |at: &usize| {
        matches!(events[*at..], [Event { body: Body::User { .. }, .. }, Event { body: Body::Start { .. }, .. }, ..])
    };
    let mut starts = (0..events.len()).filter(begins);
    let first = starts.clone().rfind(|at| event.is_none_or(|event| events[*at].seq <= event)).unwrap_or(events.len());
    &events[first..starts.find(|at| *at > first).unwrap_or(events.len())]
}

/// A password that is masked in the events becomes a placeholder, for a secret that none of those `stored` conflicts with.
pub fn workflow(events: &[Event], event: Option<Seq>, stored: &[Secret]) -> Result<Workflow, CommandError> {
    let task = task(events, event);
    let ended =
        task.iter().rev().find_map(|it| if let Body::End { status, .. } = it.body { Some(status) } else { None });
    let (Some(Body::User { text }), Some(EndStatus::Finished)) = (task.first().map(|first| &first.body), ended) else {
        return Err(command_error(t!("workflow-unfinished")));
    };
    let replayed = task.iter().rev().find_map(|event| match &event.body {
        Body::Replay(replay) => Some(replay.workflow.clone()),
        Body::Repaired { workflow } => Some((**workflow).clone()),
        _ => None,
    });
    if let Some(mut workflow) = replayed {
        crate::secrets::replace_masked(&mut workflow, stored);
        return Ok(workflow);
    }
    let (start, calls) = calls(task);
    let mut calls = without_dead_ends(calls);
    // If the first step only loads another address, the workflow starts there instead.
    let leaves_at_once = calls.len() > 1 && calls[0].rule.kind == StepKind::LoadsAddress;
    let start =
        if leaves_at_once { Some(address_of(&calls.remove(0))) } else { start.or(calls.first().map(address_of)) };
    let start = start.filter(|_| !calls.is_empty()).ok_or_else(|| command_error(t!("workflow-no-steps")))?;
    let attached = events.iter().filter_map(|it| if let Body::File(file) = &it.body { Some(file) } else { None });
    let files: Vec<_> = attached.map(|file| (file.name.as_str(), file.from.is_none())).collect();
    calls.iter_mut().for_each(|call| call.replace_masked_password(stored));
    let (mut parameters, mut steps) = (Vec::new(), Vec::new());
    calls.iter().for_each(|call| steps.push(step(call, &files, &mut parameters)));
    mark_sign_ins(&calls, &mut steps);
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect::<String>();
    Ok(Workflow { version: WORKFLOW_VERSION, name: name.trim().into(), start, parameters, steps })
}

/// The address that was asked for, as a redirect may have led to a sign-in that will not always be needed.
fn address_of(call: &Call) -> String {
    let asked = call.rule.address_argument().and_then(|name| call.arguments.get(name)?.as_str());
    asked
        .and_then(|url| address::parse(url, Some(&call.from)).ok())
        .map_or_else(|| call.trace.address.clone(), String::from)
}

/// The first address, and the calls that are worth repeating.
fn calls(task: &[Event]) -> (Option<String>, Vec<Call>) {
    let (mut start, mut calls, mut call, mut address) = (None, Vec::new(), Call::default(), String::new());
    let registry = Registry::built_in();
    for event in task {
        match &event.body {
            Body::ToolCall(made) => {
                let schema = registry.get(&made.name).map(|tool| tool.schema().parameters).unwrap_or_default();
                let mut arguments = coerce(made.arguments.clone(), &schema).as_object().cloned().unwrap_or_default();
                arguments.retain(|name, _| schema["properties"].get(name).is_some());
                call = Call { tool: made.name.clone(), arguments, from: address.clone(), ..Call::default() };
            }
            Body::Intent { effects, .. } => {
                call.effects =
                    effects.iter().copied().filter(|it| it.is_asked_each_time() || *it == Effect::Api).collect()
            }
            // The card for a request that was held comes after its call's intent.
            Body::Approval { effects, decision, .. } if *decision != Decision::Deny => {
                let is_new = effects.contains(&Effect::Irreversible) && !call.effects.contains(&Effect::Irreversible);
                call.effects.extend(is_new.then_some(Effect::Irreversible));
            }
            Body::File(file) => call.saved_a_file |= file.from.is_some(),
            Body::Observation(output) | Body::ToolResult { output, .. } => {
                let trace = output.trace.as_deref().cloned().unwrap_or_default();
                if !trace.address.is_empty() {
                    address.clone_from(&trace.address);
                }
                match &event.body {
                    Body::Observation(_) if calls.is_empty() && !address.is_empty() => {
                        start = start.or(Some(address.clone()))
                    }
                    Body::ToolResult { status: status @ (ToolStatus::Ok | ToolStatus::Unknown), .. } => {
                        call.is_unknown = *status == ToolStatus::Unknown;
                        calls.extend(repeatable(&registry, Call { trace, ..std::mem::take(&mut call) }));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    (start, calls)
}

/// The call as a workflow would make it. `None` if it is not worth repeating.
fn repeatable(registry: &Registry, mut call: Call) -> Option<Call> {
    let role = call.trace.target.as_ref().map(|target| target.role.as_str());
    let mut tool = registry.get(&call.tool);
    if let Some(Recording::As { tool: other, point_argument }) = tool.as_ref().map(|tool| tool.declaration().recording)
    {
        // On a canvas, a map or a slider the point is what counts, and it means nothing in another visit. The call
        // stays as it is, so that the workflow is refused.
        let has_point = point_argument.and_then(|name| call.arguments.get(name)).is_some_and(|it| !it.is_null());
        if has_point && !role.is_some_and(|role| SIMPLE_ROLES.contains(&role)) {
            return Some(call);
        }
        (call.tool, tool) = (other.into(), registry.get(other));
        let schema = tool.as_ref()?.schema().parameters;
        call.arguments.retain(|name, _| schema["properties"].get(name).is_some());
    }
    let rule = tool.as_ref().and_then(|tool| tool.declaration().recording.rule());
    call.rule = rule.unwrap_or_default();
    // Some models fill in every argument, and leave those that they do not mean empty.
    let is_stale = |name: &str| call.rule.stale_argument == Some(name);
    call.arguments.retain(|name, value| !(is_stale(name) && (value == "" || *value == json!([]) || value.is_null())));
    if call.arguments.keys().any(|name| is_stale(name)) || role == Some("frame") {
        return None;
    }
    match call.rule.target {
        StepTarget::Ref => {}
        // The focus can be checked only where it is on a control.
        StepTarget::Focus => drop(call.trace.target.take_if(|target| target.number.is_none())),
        StepTarget::None => call.trace.target = None,
    }
    let has_target = call.trace.target.is_some();
    call.arguments.retain(|name, _| !(matches!(name.as_str(), "ref" | "frame") || (has_target && name == "selector")));
    // One that changes a site, or a skill's download, is kept so that the workflow is refused rather than left without it.
    let is_kept = if tool.is_some() { rule.is_some() } else { call.saved_a_file };
    (is_kept || !call.effects.is_empty()).then_some(call)
}

/// Drops a round of pages that the model turned back from, a value that it set again straight away, and a press that
/// got nowhere and was repeated after corrections.
fn without_dead_ends(calls: Vec<Call>) -> Vec<Call> {
    let mut kept: Vec<Call> = Vec::new();
    for call in calls {
        let filled = kept.len() - kept.iter().rev().take_while(|it| it.only_fills()).count();
        let is_corrected = filled < kept.len() && call.moved_to().is_some();
        let is_retried = |press: &Call| {
            press.tool == call.tool
                && press.has_same_target(&call)
                && (press.is_unknown || (is_corrected && press.moved_to().is_none()))
        };
        if let Some(at) = filled.checked_sub(1).filter(|at| is_retried(&kept[*at])) {
            kept.remove(at);
            kept = without_dead_ends(kept);
        } else if let Some(at) =
            (filled..kept.len()).find(|at| call.rule.kind == StepKind::SetsField && kept[*at].has_same_target(&call))
        {
            kept.remove(at);
        }
        // A link that leads back may follow one that changed something, as "Add to cart" does.
        let turns_back = matches!(call.rule.kind, StepKind::GoesBack | StepKind::LoadsAddress);
        kept.push(call);
        let moved = kept.len() - kept.iter().rev().take_while(|it| it.only_moves()).count();
        let here = kept
            .last()
            .filter(|last| turns_back && last.from != last.trace.address)
            .map(|last| last.trace.address.clone());
        if let Some(at) = (moved..kept.len()).find(|at| Some(&kept[*at].from) == here.as_ref()) {
            kept.truncate(at);
        }
    }
    kept
}

/// `files` are the conversation's, each with whether the user attached it.
fn step(call: &Call, files: &[(&str, bool)], parameters: &mut Vec<Parameter>) -> Step {
    let values = |parameters: &[Parameter]| {
        parameters.iter().map(|it| (it.name.clone(), it.default.clone())).collect::<ParameterValues>()
    };
    let target = call.trace.target.as_ref().map(|record| template::locator_for(record, &values(parameters)));
    let mut arguments = call.arguments.clone();
    let label = call.trace.target.as_ref().map_or("", |target| &target.name);
    let mut as_parameter = |value: &str| {
        let wanted = template::name_for(label);
        let candidates = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}_{number}") });
        let default = value.to_owned();
        let name = candidates
            .take(parameters.len() + 1)
            .find(|name| parameters.iter().all(|it| it.name != *name || it.default == default));
        let name = name.unwrap_or(wanted);
        if parameters.iter().all(|it| it.name != name) {
            parameters.push(Parameter { name: name.clone(), default });
        }
        placeholder(&name)
    };
    for (name, argument) in &mut arguments {
        let Value::String(text) = argument else { continue };
        match call.rule.input {
            Some(StepInput::Text(input)) if input == name && secrets::names_in(text).next().is_none() => {
                // A line break after a value is no part of it.
                let value = text.trim_end_matches('\n');
                *text = as_parameter(value) + &text[value.len()..];
            }
            Some(StepInput::File(input)) if input == name => {
                let by_number = text.trim().parse::<usize>().ok().and_then(|number| files.get(number.checked_sub(1)?));
                *text = match by_number.or_else(|| files.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(text))) {
                    Some((name, true)) => as_parameter(name),
                    _ => files::LATEST.into(),
                };
            }
            Some(StepInput::Address(input)) if input == name => *text = address_of(call),
            // A wiki's `{{stub}}` would be taken for a parameter. A parameter's own value never is.
            _ if template::names_in(text).next().is_some() && secrets::names_in(text).next().is_none() => {
                *text = as_parameter(text);
            }
            _ => {}
        }
    }
    let moved = call.moved_to();
    // Only these steps get an expectation. A field is checked by reading it back, and an address may lead to a sign-in
    // this time and not the next.
    let shows =
        !call.only_fills() && matches!(call.rule.kind, StepKind::Presses | StepKind::SetsField | StepKind::Types);
    let appeared = if call.rule.kind == StepKind::Types && moved.is_none() { "" } else { &call.trace.appeared };
    let expect =
        if shows { template::expectation(moved.as_deref(), appeared, &values(parameters)) } else { Default::default() };

    Step {
        tool: call.tool.clone(),
        arguments,
        target,
        site: call.trace.site.clone(),
        effects: call.effects.clone(),
        expect,
        optional: call.rule.optional,
    }
}

/// The fields around a secret and the press that sends them are a sign-in, unless they do something else that needs a
/// card, or the task ends with them. A replay may find the user signed in already, so those steps become optional.
fn mark_sign_ins(calls: &[Call], steps: &mut [Step]) {
    for at in (0..calls.len()).filter(|at| calls[*at].effects.contains(&Effect::Secret)) {
        let first = at - calls[..at].iter().rev().take_while(|call| call.only_fills()).count();
        let is_typing =
            |call: &&Call| call.only_fills() || (call.rule.kind == StepKind::Types && call.moved_to().is_none());
        let end = at + calls[at..].iter().take_while(is_typing).count() + 1;
        let goes_on = steps.iter().skip(end).any(|step| !step.optional);
        if goes_on && calls[first..end].iter().flat_map(|call| &call.effects).all(|effect| *effect == Effect::Secret) {
            steps[first..end].iter_mut().for_each(|step| (step.optional, step.expect) = (true, Default::default()));
            // Next time, the step that led here may lead past it.
            steps[..first].iter_mut().rev().take(1).for_each(|step| step.expect = Default::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::target::TargetRecord;

    /// Each is a tool, a control's name, and the path that the call ended on.
    fn made(lines: &[&str]) -> Vec<Call> {
        let mut from = "https://a.test/".to_owned();
        let call = |line: &&str| {
            let [tool, name, path] = line.split(' ').collect::<Vec<_>>()[..] else { panic!() };
            let role = if name.starts_with('>') { "link" } else { "button" };
            let target = Some(TargetRecord { role: role.into(), name: name.into(), ..TargetRecord::default() });
            let effects = [("Password", Effect::Secret), ("Pay", Effect::Irreversible)].into_iter();
            let effects = effects.filter(|(of, _)| *of == name).map(|(_, effect)| effect).collect();
            let address = format!("https://a.test{path}");
            let (from, trace) =
                (std::mem::replace(&mut from, address.clone()), StepTrace { address, target, ..StepTrace::default() });
            Call { tool: tool.into(), rule: crate::step_facts::rule_of(tool), effects, from, trace, ..Call::default() }
        };
        lines.iter().map(call).collect()
    }

    #[test]
    fn only_what_led_nowhere_is_dropped() {
        for (lines, kept) in [
            (&["click_ax >Help /help", "go_back - /", "click_ax Go /"][..], "Go"),
            (&["click_ax >Add /cart", "click_ax >Shop /"], ">Add >Shop"),
            (
                &["set_field Mail /", "set_field Name /", "click_ax Save /", "set_field Mail /", "click_ax Save /done"],
                "Name Mail Save",
            ),
            (&["set_field Item /", "click_ax Add /", "set_field Item /", "click_ax Add /"], "Item Add Item Add"),
        ] {
            let names: Vec<_> =
                without_dead_ends(made(lines)).into_iter().map(|call| call.trace.target.unwrap().name).collect();
            assert_eq!(names.join(" "), kept);
        }
    }

    #[test]
    fn a_step_is_neither_lost_nor_robbed_of_its_point() {
        let kept = |line, role: &str, arguments: Value| {
            let mut call = Call { arguments: arguments.as_object().unwrap().clone(), ..made(&[line]).remove(0) };
            call.trace.target.as_mut().unwrap().role = role.into();
            repeatable(&Registry::built_in(), call).map(|call| call.tool)
        };
        let point = json!({ "x": 5, "y": 5 });
        assert_eq!(kept("click Go /", "button", point.clone()).unwrap(), "click_ax");
        assert_eq!(kept("click Map /", "element", point).unwrap(), "click", "which no workflow may use");
        assert_eq!(kept("save_data - /", "table", json!({ "rows": "" })).unwrap(), "save_data");
        assert_eq!(kept("save_data - /", "table", json!({ "rows": "[[1]]" })), None);
    }

    #[test]
    fn a_sign_in_is_optional_and_a_payment_is_not() {
        for (press, expected) in
            [("click_ax Enter /in", [false, true, true, true, false]), ("click_ax Pay /in", [false; 5])]
        {
            let calls =
                made(&["click_ax Account /", "set_field User /", "set_field Password /", press, "click_ax Report /in"]);
            let mut steps = vec![Step::default(); calls.len()];
            mark_sign_ins(&calls, &mut steps);
            assert_eq!(steps.iter().map(|step| step.optional).collect::<Vec<_>>(), expected);
        }
    }
}
