//! The calls of a finished task that a workflow must repeat.

use crate::step_facts::only_fills;
use crate::template::path_of;
use crate::tone::{self, Tone};
use host::address;
use protocol::act::LATE_REQUEST_MS;
use protocol::cards::{Decision, Effect};
use protocol::ids::Seq;
use protocol::journal::{Body, Event, ToolStatus};
use protocol::target::TargetRecord;
use protocol::workflow::{Answer, ParameterValues, StepTrace, Write};
use serde_json::{Map, Value, json};
use tools::{Recording, Registry, StepInput, StepKind, StepRule, StepTarget, coerce, names};

/// Controls on which it makes no difference where a click lands.
const SIMPLE_ROLES: [&str; 10] =
    ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox", "combobox"];

/// A call that worked, or may have.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// Its event.
    pub seq: Seq,
    pub tool: String,
    pub rule: StepRule,
    pub arguments: Map<String, Value>,
    pub effects: Vec<Effect>,
    /// The address that it began at, and whether the page there had a sign-in form.
    pub from: String,
    pub began_at_sign_in: bool,
    pub trace: StepTrace,
    pub ended_ms: u64,
    pub saved_a_file: bool,
    pub began_a_download: bool,
}

impl Call {
    pub fn target(&self) -> Option<&TargetRecord> {
        self.trace.target.as_ref()
    }

    pub fn only_fills(&self) -> bool {
        only_fills(self.rule, &self.arguments)
    }

    /// The text that it types.
    pub fn typed(&self) -> Option<&str> {
        let Some(StepInput::Text(input)) = self.rule.input else { return None };
        self.arguments.get(input)?.as_str()
    }

    /// The address that it asked for, as a redirect may have led to a sign-in that will not always be needed.
    pub fn address(&self) -> String {
        let asked = self.rule.address_argument().and_then(|name| self.arguments.get(name)?.as_str());
        let asked = asked.and_then(|url| address::parse(url, Some(&self.from)).ok());
        asked.map_or_else(|| self.trace.address.clone(), String::from)
    }

    /// The path that it led to, if that is another.
    pub fn moved_to(&self) -> Option<String> {
        Some(path_of(&self.trace.address)).filter(|to| !to.is_empty() && *to != path_of(&self.from))
    }

    /// Its writes that a server took, or has yet to answer. Another site's count only if its own site got none.
    pub fn writes(&self) -> Vec<&Write> {
        let is_taken = |it: &&Write| !it.is_harmless && matches!(it.answer, Answer::Awaited | Answer::Status(..400));
        let (foreign, own): (Vec<_>, _) =
            self.trace.writes.iter().filter(is_taken).partition(|it| it.is_to_another_site);
        if own.is_empty() { foreign } else { own }
    }

    fn has_same_target(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (self.target(), other.target()) else { return false };
        let has_same_place = own.details.twins == other.details.twins && own.context == other.context;
        own.number.is_some() && own.number == other.number
            || ((!own.needs_context || has_same_place) && (&own.role, &own.name) == (&other.role, &other.name))
    }

    /// The browser, the page or the server showed that it would not take this press.
    fn was_refused(&self, typed: &ParameterValues) -> bool {
        let (signs, mut writes) = (&self.trace.signs, self.trace.writes.iter().filter(|it| !it.is_harmless).peekable());
        let tones = signs.messages.iter().map(|message| tone::of_message(message, typed));
        let tones: Vec<_> = tones.chain([tone::of_words(&signs.appeared, typed)]).collect();
        let shows_error = tones.contains(&Tone::Error) && !tones.contains(&Tone::Success);
        let complains = shows_error && !signs.messages.is_empty() && !signs.cleared;
        match writes.peek() {
            None => complains || !signs.invalid.is_empty(),
            Some(_) => complains || writes.all(|it| matches!(it.answer, Answer::NeverSent | Answer::Status(400..))),
        }
    }

    /// Takes in a later look at the page, from before the next action.
    fn follow_up(&mut self, later: &StepTrace) {
        let was_awaited = self.writes().iter().any(|write| write.answer == Answer::Awaited);
        let until_ms = self.ended_ms + if self.writes().is_empty() && !self.only_fills() { LATE_REQUEST_MS } else { 0 };
        if later.writes.len() >= self.trace.writes.len() {
            self.trace.writes = later.writes.iter().filter(|write| write.at_ms <= until_ms).cloned().collect();
        }
        if was_awaited && later.tab == self.trace.tab && !later.address.is_empty() {
            (self.trace.signs, self.trace.address) = (later.signs.clone(), later.address.clone());
        }
    }
}

/// The first address, and the calls that are worth repeating.
pub fn of_task(task: &[Event]) -> (Option<String>, Vec<Call>) {
    let (mut start, mut calls, mut call) = (None, Vec::<Call>::new(), Call::default());
    // The page as it was last seen, and the call of the latest action, if that is among the calls.
    let (mut here, mut latest_action, mut is_action) = (StepTrace::default(), None::<usize>, false);
    let (registry, mut tabs) = (Registry::built_in(), Vec::new());
    for event in task {
        match &event.body {
            Body::ToolCall(made) => {
                let schema = registry.get(&made.name).map(|tool| tool.schema().parameters).unwrap_or_default();
                let mut arguments = coerce(made.arguments.clone(), &schema).as_object().cloned().unwrap_or_default();
                arguments.retain(|name, _| schema["properties"].get(name).is_some());
                let (from, began_at_sign_in) = (here.address.clone(), here.signs.sign_in);
                call = Call {
                    seq: event.seq,
                    tool: made.name.clone(),
                    arguments,
                    from,
                    began_at_sign_in,
                    ..Call::default()
                };
            }
            Body::Intent { effects, .. } => {
                is_action = effects.iter().any(|effect| matches!(effect, Effect::Act | Effect::Navigate));
                call.effects =
                    effects.iter().copied().filter(|it| it.is_asked_each_time() || *it == Effect::Api).collect()
            }
            // The card for a request that was held comes after its call's intent.
            Body::Approval { effects, decision, .. } if *decision != Decision::Deny => {
                let is_new = effects.contains(&Effect::Irreversible) && !call.effects.contains(&Effect::Irreversible);
                call.effects.extend(is_new.then_some(Effect::Irreversible));
            }
            Body::File(file) => {
                call.saved_a_file |= file.from.is_some();
                call.began_a_download |= file.address.is_some();
            }
            Body::Observation(output) | Body::ToolResult { output, .. } => {
                let trace = output.trace.as_deref().cloned().unwrap_or_default();
                if tabs.is_empty() && !trace.address.is_empty() {
                    tabs.push(trace.tab);
                    start = matches!(event.body, Body::Observation(_)).then(|| trace.address.clone());
                }
                if !trace.address.is_empty() {
                    here = trace.clone();
                }
                let was_action = std::mem::take(&mut is_action);
                match latest_action.filter(|_| !was_action).and_then(|at| calls.get_mut(at)) {
                    Some(action) => action.follow_up(&trace),
                    None => latest_action = None,
                }
                if let Body::ToolResult { status: ToolStatus::Ok | ToolStatus::Unknown, .. } = event.body {
                    // Signs and writes are those of the latest action, and not of a call that only looks.
                    let (signs, writes) = if was_action { (trace.signs, trace.writes) } else { Default::default() };
                    let trace = StepTrace { signs, writes, ..trace };
                    let made = Call { trace, ended_ms: event.at_ms, ..std::mem::take(&mut call) };
                    if let Some(made) = repeatable(&registry, made) {
                        latest_action = if was_action { Some(calls.len()) } else { latest_action };
                        calls.push(as_choice(with_own_tab_numbers(made, &mut tabs)));
                    }
                }
            }
            _ => {}
        }
    }
    (start, without_corrections(calls))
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

fn retool(call: &mut Call, tool: &str, arguments: Value) {
    (call.tool, call.rule) = (tool.into(), crate::step_facts::rule_of(tool));
    call.arguments = arguments.as_object().cloned().unwrap_or_default();
}

/// Numbers tabs as the task met them, which is how a replay will. A tab of the user's may not be there next time, so
/// its address is opened instead. `tabs` has their places among the run's.
fn with_own_tab_numbers(mut call: Call, tabs: &mut Vec<u32>) -> Call {
    let is_new = !tabs.contains(&call.trace.tab) && !call.trace.address.is_empty();
    tabs.extend(is_new.then_some(call.trace.tab));
    let number_of = |place: u32| tabs.iter().position(|tab| *tab == place).map(|at| json!((at + 1).to_string()));
    let given = call.arguments.get("tab").and_then(|tab| tab.as_str()?.trim().parse::<u32>().ok()?.checked_sub(1));
    match call.tool.as_str() {
        names::SWITCH_TAB if is_new => {
            let arguments = json!({ "url": call.trace.address });
            retool(&mut call, names::NEW_TAB, arguments);
        }
        // A conversation from before tabs were traced has them all at one place.
        _ if tabs.len() == 1 => {}
        names::SWITCH_TAB => call.arguments.extend(number_of(call.trace.tab).map(|tab| ("tab".into(), tab))),
        _ => call.arguments.extend(given.and_then(number_of).map(|tab| ("tab".into(), tab))),
    }
    call
}

/// A click on a radio button or a checkbox sets a value, which a column may then give. One that picks a row does not.
fn as_choice(mut call: Call) -> Call {
    let Some(target) = call.target().filter(|it| it.details.label.is_empty() && !it.name.is_empty()) else {
        return call;
    };
    let is_click =
        call.tool == names::CLICK_CONTROL && call.arguments.values().all(|it| it.is_null() || it == 1 || it == "left");
    let is_ticked = call.only_fills() && call.typed().and_then(page::act::parse_bool) == Some(true);
    let value = match target.role.as_str() {
        "radio" if (is_click || is_ticked) && !target.details.section.is_empty() => target.name.clone(),
        "checkbox" | "switch" if is_click && !target.needs_context => (!target.details.is_checked).to_string(),
        _ => return call,
    };
    if call.moved_to().is_none() {
        retool(&mut call, names::SET_FIELD, json!({ "value": value }));
    }
    call
}

/// Drops only what is known to have had no effect: a value that was set again before anything sent it, and a press that
/// was refused and then repeated. A link is never dropped, as nothing tells "Help" from "Add to basket".
fn without_corrections(calls: Vec<Call>) -> Vec<Call> {
    let typed = calls.iter().filter_map(Call::typed).map(|text| (text.to_owned(), text.to_owned())).collect();
    let mut kept: Vec<Call> = Vec::new();
    for call in calls {
        let first_fill = |kept: &[Call]| kept.len() - kept.iter().rev().take_while(|it| it.only_fills()).count();
        let is_retried =
            |press: &Call| press.tool == call.tool && press.has_same_target(&call) && press.was_refused(&typed);
        if let Some(at) = first_fill(&kept).checked_sub(1).filter(|at| is_retried(&kept[*at])) {
            kept.remove(at);
        }
        let fills = kept.split_off(first_fill(&kept));
        let is_set_again = |at: usize, fill: &Call| {
            let mut later = fills[at + 1..].iter().chain([&call]).filter(|it| it.rule.kind == StepKind::SetsField);
            fill.writes().is_empty() && later.any(|it| it.has_same_target(fill))
        };
        kept.extend(fills.iter().enumerate().filter(|(at, fill)| !is_set_again(*at, fill)).map(|(_, it)| it.clone()));
        kept.push(call);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A tool, a control's name, and the message that it led to.
    fn made(line: &str) -> Call {
        let [tool, name, message] = line.splitn(3, ' ').chain([""]).take(3).collect::<Vec<_>>()[..] else { panic!() };
        let mut call = Call { tool: tool.into(), rule: crate::step_facts::rule_of(tool), ..Call::default() };
        call.trace.target = Some(TargetRecord { role: "button".into(), name: name.into(), ..TargetRecord::default() });
        call.trace.signs.invalid = message.into();
        call
    }

    #[test]
    fn only_what_is_known_to_have_done_nothing_is_dropped() {
        for (lines, kept) in [
            (&["click_ax Add", "go_back Back", "click_ax Basket"][..], "Add Back Basket"),
            (&["click_ax Next", "set_field Name", "click_ax Next"], "Next Name Next"),
            (
                &["set_field Mail", "set_field Name", "click_ax Save Mail: no @", "set_field Mail", "click_ax Save"],
                "Name Mail Save",
            ),
            (&["set_field Item", "click_ax Add", "set_field Item", "click_ax Add"], "Item Add Item Add"),
        ] {
            let calls = without_corrections(lines.iter().map(|line| made(line)).collect());
            assert_eq!(calls.iter().map(|call| &*call.target().unwrap().name).collect::<Vec<_>>().join(" "), kept);
        }
    }

    #[test]
    fn a_step_is_neither_lost_nor_robbed_of_its_point() {
        let kept = |line, role: &str, arguments: Value| {
            let mut call = Call { arguments: arguments.as_object().unwrap().clone(), ..made(line) };
            call.trace.target.as_mut().unwrap().role = role.into();
            repeatable(&Registry::built_in(), call).map(|call| call.tool)
        };
        let point = json!({ "x": 5, "y": 5 });
        assert_eq!(kept("click Go", "button", point.clone()).unwrap(), "click_ax");
        assert_eq!(kept("click Map", "element", point).unwrap(), "click", "which no workflow may use");
        assert_eq!(kept("save_data -", "table", json!({ "rows": "" })).unwrap(), "save_data");
        assert_eq!(kept("save_data -", "table", json!({ "rows": "[[1]]" })), None);
    }
}
