//! Makes a workflow of a finished task's events.

use super::template::{self, mark};
use crate::{files, refusal, secrets};
use protocol::ids::Seq;
use protocol::journal::{Body, Effect, EndStatus, Event, ToolStatus};
use protocol::port::Refusal;
use protocol::workflow::{Parameter, Step, Trail, Values, WORKFLOW_VERSION, Workflow};
use serde_json::{Map, Value};
use words::t;

const NAME_CHARS: usize = 60;

/// A call that worked.
#[derive(Clone, Debug, Default)]
struct Call {
    tool: String,
    arguments: Map<String, Value>,
    effects: Vec<Effect>,
    /// The address that it began at.
    from: String,
    trail: Trail,
    is_unknown: bool,
    saved_a_file: bool,
}

impl Call {
    fn only_fills(&self) -> bool {
        self.tool == "set_field" && self.arguments.get("submit").is_none_or(|submit| submit == false)
    }

    fn is_on(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.trail.target, &other.trail.target) else { return false };
        own.number.is_some() && own.number == other.number
            || (!own.needs_context && (&own.role, &own.name) == (&other.role, &other.name))
    }

    /// The path that it led to, if that is another.
    fn moved_to(&self) -> Option<String> {
        let path = |address: &str| url::Url::parse(address).ok().map(|url| url.path().to_owned());
        path(&self.trail.address).filter(|to| path(&self.from).as_ref() != Some(to))
    }

    fn only_moves(&self) -> bool {
        let is_link =
            self.trail.target.as_ref().is_some_and(|target| target.role == "link") && self.from != self.trail.address;
        self.effects.is_empty()
            && (is_link || matches!(&*self.tool, "navigate" | "go_back" | "go_forward" | "scroll" | "hover"))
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

pub fn workflow(events: &[Event], event: Option<Seq>) -> Result<Workflow, Refusal> {
    let task = task(events, event);
    let ended =
        task.iter().rev().find_map(|it| if let Body::End { status, .. } = it.body { Some(status) } else { None });
    let (Some(Body::User { text }), Some(EndStatus::Finished)) = (task.first().map(|first| &first.body), ended) else {
        return Err(refusal(t!("workflow-unfinished")));
    };
    let replayed = task.iter().rev().find_map(|event| match &event.body {
        Body::Replay(replay) => Some(replay.workflow.clone()),
        Body::Mended { workflow } => Some((**workflow).clone()),
        _ => None,
    });
    if let Some(workflow) = replayed {
        return Ok(workflow);
    }
    let (start, calls) = calls(task);
    let mut calls = without_dead_ends(calls);
    // It need not begin at a page that it only leaves.
    let leaves_at_once = calls.len() > 1 && calls[0].tool == "navigate";
    let start =
        if leaves_at_once { Some(address_of(&calls.remove(0))) } else { start.or(calls.first().map(address_of)) };
    let start = start.filter(|_| !calls.is_empty()).ok_or_else(|| refusal(t!("workflow-no-steps")))?;
    let attached = events.iter().filter_map(|it| if let Body::File(file) = &it.body { Some(file) } else { None });
    let files: Vec<_> = attached.map(|file| (file.name.as_str(), file.from.is_none())).collect();
    let (mut parameters, mut steps) = (Vec::new(), Vec::new());
    calls.iter().for_each(|call| steps.push(step(call, &files, &mut parameters)));
    mark_sign_ins(&calls, &mut steps);
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(NAME_CHARS).collect::<String>();
    Ok(Workflow { version: WORKFLOW_VERSION, name: name.trim().into(), start, parameters, steps })
}

/// The address that was asked for, as a redirect may have led to a sign-in that will not always be needed.
fn address_of(call: &Call) -> String {
    let asked = call.arguments.get("url").and_then(Value::as_str);
    asked
        .and_then(|url| crate::act::address::parse(url, Some(&call.from)).ok())
        .map_or_else(|| call.trail.address.clone(), String::from)
}

/// The first address, and the calls that are worth repeating.
fn calls(task: &[Event]) -> (Option<String>, Vec<Call>) {
    let (mut start, mut calls, mut call, mut address) = (None, Vec::new(), Call::default(), String::new());
    for event in task {
        match &event.body {
            Body::ToolCall(made) => {
                let tool = crate::tools::TOOLS.iter().find(|tool| tool.spec.name == made.name);
                let schema = tool.map(|tool| crate::tools::schema_of(tool).parameters).unwrap_or_default();
                let mut arguments =
                    crate::tools::coerce(made.arguments.clone(), &schema).as_object().cloned().unwrap_or_default();
                arguments.retain(|name, _| schema["properties"].get(name).is_some());
                call = Call { tool: made.name.clone(), arguments, from: address.clone(), ..Call::default() };
            }
            Body::Intent { effects, .. } => {
                call.effects =
                    effects.iter().copied().filter(|it| it.is_asked_each_time() || *it == Effect::Api).collect()
            }
            Body::File(file) => call.saved_a_file |= file.from.is_some(),
            Body::Observation(output) | Body::ToolResult { output, .. } => {
                let trail = output.trail.as_deref().cloned().unwrap_or_default();
                if !trail.address.is_empty() {
                    address.clone_from(&trail.address);
                }
                match &event.body {
                    Body::Observation(_) if calls.is_empty() && !address.is_empty() => {
                        start = start.or(Some(address.clone()))
                    }
                    Body::ToolResult { status: status @ (ToolStatus::Ok | ToolStatus::Unknown), .. } => {
                        call.is_unknown = *status == ToolStatus::Unknown;
                        calls.extend(repeatable(Call { trail, ..std::mem::take(&mut call) }));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    (start, calls)
}

/// Every way of pointing becomes the one with a target.
fn repeatable(mut call: Call) -> Option<Call> {
    call.arguments
        .retain(|name, value| name != "rows" || (value != "" && *value != serde_json::json!([]) && !value.is_null()));
    let target = call.trail.target.as_ref();
    // On a canvas, a map or a slider the point is what counts, and it means nothing in another visit.
    let is_whole = |role: &str| {
        matches!(
            role,
            "button"
                | "link"
                | "checkbox"
                | "radio"
                | "switch"
                | "tab"
                | "menuitem"
                | "option"
                | "textbox"
                | "combobox"
        )
    };
    if call.tool == "click"
        && call.arguments.get("x").is_some_and(|x| !x.is_null())
        && !target.is_some_and(|it| is_whole(&it.role))
    {
        return Some(call);
    }
    let is_retyped = call.tool == "save_data" && call.arguments.contains_key("rows");
    if is_retyped || target.is_some_and(|target| target.role == "frame") {
        return None;
    }
    match &*call.tool {
        "click" | "iframe_click" => {
            call.arguments.retain(|name, _| name == "button" || name == "count");
            call.tool = "click_ax".into();
        }
        "iframe_type" => call.tool = "type_ax".into(),
        "drag_drop" => call.trail.target = None,
        // Keys go to the focus, which is checked only where it is a control.
        "press_keys" | "type_text" => drop(call.trail.target.take_if(|target| target.number.is_none())),
        _ => {}
    }
    let is_aimed = call.trail.target.is_some();
    call.arguments.retain(|name, _| !(matches!(name.as_str(), "ref" | "frame") || (is_aimed && name == "selector")));
    // One that changes a site, or a skill's download, is kept so that the workflow is refused rather than left without it.
    let tool = crate::tools::TOOLS.iter().find(|tool| tool.spec.name == call.tool);
    (tool.map_or(call.saved_a_file, |tool| tool.repeatable) || !call.effects.is_empty()).then_some(call)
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
                && press.is_on(&call)
                && (press.is_unknown || (is_corrected && press.moved_to().is_none()))
        };
        if let Some(at) = filled.checked_sub(1).filter(|at| is_retried(&kept[*at])) {
            kept.remove(at);
            kept = without_dead_ends(kept);
        } else if let Some(at) = (filled..kept.len()).find(|at| call.tool == "set_field" && kept[*at].is_on(&call)) {
            kept.remove(at);
        }
        // A link that leads back may follow one that changed something, as "Add to cart" does.
        let turns_back = matches!(&*call.tool, "go_back" | "navigate");
        kept.push(call);
        let moved = kept.len() - kept.iter().rev().take_while(|it| it.only_moves()).count();
        let here = kept
            .last()
            .filter(|last| turns_back && last.from != last.trail.address)
            .map(|last| last.trail.address.clone());
        if let Some(at) = (moved..kept.len()).find(|at| Some(&kept[*at].from) == here.as_ref()) {
            kept.truncate(at);
        }
    }
    kept
}

/// `files` are the conversation's, each with whether the user attached it.
fn step(call: &Call, files: &[(&str, bool)], parameters: &mut Vec<Parameter>) -> Step {
    let values = |parameters: &[Parameter]| {
        parameters.iter().map(|it| (it.name.clone(), it.default.clone())).collect::<Values>()
    };
    let target = call.trail.target.as_ref().map(|record| template::meaning(record, &values(parameters)));
    let mut arguments = call.arguments.clone();
    let label = call.trail.target.as_ref().map_or("", |target| &target.name);
    let mut offer = |value: &str| {
        let wanted = template::name_for(label);
        let candidates = (1..).map(|number| if number == 1 { wanted.clone() } else { format!("{wanted}_{number}") });
        // A password that was never stored is not known any more, and must not become a value kept in the clear.
        if value.contains(protocol::capture::MASK) {
            return secrets::placeholder(&wanted);
        }
        let default = value.to_owned();
        let name = candidates
            .take(parameters.len() + 1)
            .find(|name| parameters.iter().all(|it| it.name != *name || it.default == default));
        let name = name.unwrap_or(wanted);
        if parameters.iter().all(|it| it.name != name) {
            parameters.push(Parameter { name: name.clone(), default });
        }
        mark(&name)
    };
    for (name, argument) in &mut arguments {
        let Value::String(text) = argument else { continue };
        match (&*call.tool, name.as_str()) {
            ("set_field", "value") | ("type_ax" | "type_text", "text") if secrets::names_in(text).next().is_none() => {
                // The Enter that sends a field is no part of its value.
                let value = text.trim_end_matches('\n');
                *text = offer(value) + &text[value.len()..];
            }
            ("upload_file", "file") => {
                let by_number = text.trim().parse::<usize>().ok().and_then(|number| files.get(number.checked_sub(1)?));
                *text = match by_number.or_else(|| files.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(text))) {
                    Some((name, true)) => offer(name),
                    _ => files::LATEST.into(),
                };
            }
            ("navigate" | "new_tab", "url") => *text = address_of(call),
            _ => {}
        }
    }
    let moved = call.moved_to();
    // A field is read back, and an address may lead to a sign-in this time and not the next.
    let shows = !call.only_fills()
        && matches!(&*call.tool, "click_ax" | "set_field" | "press_keys" | "handle_dialog" | "type_ax");
    let appeared = if call.tool == "type_ax" && moved.is_none() { "" } else { &call.trail.appeared };
    let expect =
        if shows { template::expectation(moved.as_deref(), appeared, &values(parameters)) } else { Default::default() };
    let optional = matches!(&*call.tool, "solve_captcha" | "scroll");
    Step {
        tool: call.tool.clone(),
        arguments,
        target,
        site: call.trail.site.clone(),
        effects: call.effects.clone(),
        expect,
        optional,
    }
}

/// The fields around a secret and the press that sends them are a sign-in, if that is nothing weightier and the task
/// goes on after it.
fn mark_sign_ins(calls: &[Call], steps: &mut [Step]) {
    for at in (0..calls.len()).filter(|at| calls[*at].effects.contains(&Effect::Secret)) {
        let first = at - calls[..at].iter().rev().take_while(|call| call.only_fills()).count();
        let is_typing = |call: &&Call| call.only_fills() || (call.tool == "type_ax" && call.moved_to().is_none());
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
    use protocol::journal::TargetRecord;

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
            let (from, trail) =
                (std::mem::replace(&mut from, address.clone()), Trail { address, target, ..Trail::default() });
            Call { tool: tool.into(), effects, from, trail, ..Call::default() }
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
                without_dead_ends(made(lines)).into_iter().map(|call| call.trail.target.unwrap().name).collect();
            assert_eq!(names.join(" "), kept);
        }
    }

    #[test]
    fn a_step_is_neither_lost_nor_robbed_of_its_point() {
        let kept = |line, role: &str, arguments: Value| {
            let mut call = Call { arguments: arguments.as_object().unwrap().clone(), ..made(&[line]).remove(0) };
            call.trail.target.as_mut().unwrap().role = role.into();
            repeatable(call).map(|call| call.tool)
        };
        let point = serde_json::json!({ "x": 5, "y": 5 });
        assert_eq!(kept("click Go /", "button", point.clone()).unwrap(), "click_ax");
        assert_eq!(kept("click Map /", "element", point).unwrap(), "click", "which no workflow may use");
        assert_eq!(kept("save_data - /", "table", serde_json::json!({ "rows": "" })).unwrap(), "save_data");
        assert_eq!(kept("save_data - /", "table", serde_json::json!({ "rows": "[[1]]" })), None);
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
