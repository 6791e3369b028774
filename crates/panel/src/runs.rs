//! A conversation's runs, each step with its time and tokens.

use crate::wording::{self, meter::count};
use protocol::journal::{Body, EndStatus, Event, Role, ToolStatus};
use protocol::model::ToolCall;
use protocol::target::TargetRecord;
use words::t;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunSummary {
    /// Empty for a run that goes on with the task before.
    pub task: String,
    pub start: protocol::ids::Seq,
    pub started_ms: u64,
    pub duration_ms: u64,
    /// `None` if it has no end.
    pub status: Option<EndStatus>,
    pub steps: Vec<RunStep>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunStep {
    /// A request to a model, with its input and output tokens if they were reported.
    Request {
        role: Role,
        duration_ms: u64,
        tokens: Option<(u64, u64)>,
    },
    Call(Box<TimedCall>),
    /// What a replay has read or been told, in a line.
    Variables(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimedCall {
    pub call: ToolCall,
    pub target: Option<TargetRecord>,
    /// When the call was allowed to run, so that time spent waiting on a card does not count.
    began_ms: u64,
    pub duration_ms: u64,
    pub result: Option<(ToolStatus, String)>,
}

pub fn runs(events: &[Event]) -> Vec<RunSummary> {
    let (mut runs, mut task) = (Vec::<RunSummary>::new(), "");
    for Event { seq, body, at_ms, .. } in events {
        match (body, runs.last_mut().filter(|run| run.status.is_none())) {
            (Body::Start { .. }, _) => {
                runs.push(RunSummary {
                    task: std::mem::take(&mut task).to_owned(),
                    start: *seq,
                    started_ms: *at_ms,
                    ..RunSummary::default()
                });
            }
            (Body::User { text }, None) => task = text,
            (body, Some(run)) => run.add(body, *at_ms),
            (_, None) => {}
        }
    }
    runs
}

impl RunSummary {
    fn add(&mut self, body: &Body, at_ms: u64) {
        // An interrupted run ends only when it is opened again, which may be days later.
        if !matches!(
            body,
            Body::End { status: EndStatus::Interrupted, .. }
                | Body::ToolResult { status: ToolStatus::Unknown | ToolStatus::Skipped, .. }
        ) {
            self.duration_ms = at_ms.saturating_sub(self.started_ms);
        }
        let now_ms = self.started_ms + self.duration_ms;
        match (body, self.steps.last_mut()) {
            (Body::Reply(reply), _) => {
                let tokens = reply.usage.map(|usage| (usage.input(), usage.output));
                self.steps.push(RunStep::Request { role: reply.role, duration_ms: reply.duration_ms, tokens });
            }
            (Body::ToolCall(call), _) => {
                let call =
                    TimedCall { call: call.clone(), target: None, began_ms: at_ms, duration_ms: 0, result: None };
                self.steps.push(RunStep::Call(Box::new(call)));
            }
            (Body::Intent { target, .. }, Some(RunStep::Call(call))) => {
                (call.target, call.began_ms) = (target.clone(), at_ms)
            }
            (Body::ToolResult { id, status, output }, _) => {
                let is_it = |step: &&mut RunStep| matches!(step, RunStep::Call(call) if call.call.id == *id);
                if let Some(RunStep::Call(call)) = self.steps.iter_mut().rev().find(is_it) {
                    (call.result, call.duration_ms) =
                        (Some((*status, output.text.clone())), now_ms.saturating_sub(call.began_ms));
                }
            }
            (Body::Variables(variables), _) => {
                self.steps.extend(wording::describe_variables(variables).map(RunStep::Variables))
            }
            (Body::End { status, .. }, _) => self.status = Some(*status),
            _ => {}
        }
    }

    /// How it ended, how long it took, and its tokens.
    pub fn status_line(&self) -> String {
        let reported = |step: &RunStep| if let RunStep::Request { tokens, .. } = step { *tokens } else { None };
        let tokens = self
            .steps
            .iter()
            .filter_map(reported)
            .map(|(input, output)| input.saturating_add(output))
            .reduce(u64::saturating_add);
        let status = self.status.map_or_else(|| t!("history-unfinished"), wording::end_label);
        let parts = [
            Some(status),
            Some(words::duration(self.duration_ms)),
            tokens.map(|it| t!("meter-tokens", tokens = count(it))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

impl RunStep {
    pub fn label(&self) -> String {
        match self {
            Self::Request { role: Role::Navigator, .. } => t!("navigator"),
            Self::Request { role: Role::Planner, .. } => t!("planner"),
            Self::Request { role: Role::Describer, .. } => t!("describer"),
            Self::Request { role: Role::Reader, .. } => t!("reader"),
            Self::Request { role: Role::Repairer, .. } => t!("repairer"),
            Self::Request { role: Role::Writer, .. } => t!("writer"),
            Self::Variables(line) => line.clone(),
            Self::Call(it) => wording::describe_call(&it.call.name, &it.call.arguments, it.target.as_ref()),
        }
    }

    /// Its time, and its tokens or what went wrong.
    pub fn metrics(&self) -> String {
        let (duration_ms, more) = match self {
            Self::Variables(_) => return String::new(),
            Self::Request { duration_ms, tokens, .. } => (
                duration_ms,
                tokens.map(|(input, output)| t!("run-tokens", input = count(input), output = count(output))),
            ),
            Self::Call(it) => {
                (&it.duration_ms, it.result.as_ref().and_then(|(status, _)| wording::failure_label(*status)))
            }
        };
        [more, Some(words::duration(*duration_ms))].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use serde_json::json;

    pub fn events() -> Vec<Event> {
        let usage = json!({ "fresh_input": 1_000, "cache_read": 400, "cache_write": 0, "output": 30 });
        let bodies = [
            (0, json!({ "type": "user", "text": "Pay it" })),
            (0, json!({ "type": "start", "mode": "act" })),
            (1_500, json!({ "type": "reply", "usage": usage, "duration_ms": 1_500 })),
            (1_500, json!({ "type": "tool_call", "id": "a", "name": "click_ax", "arguments": { "ref": 3 } })),
            (
                61_000,
                json!({ "type": "intent", "id": "a", "effects": [], "origins": [], "target": { "name": "![Pay](x)" } }),
            ),
            (61_200, json!({ "type": "tool_result", "id": "a", "status": "error", "text": "```\n<b>" })),
            (
                62_000,
                json!({ "type": "end", "status": "finished", "answer": "![a](http://x.test) <img src=x> `![b]`" }),
            ),
            (70_000, json!({ "type": "start", "mode": "act" })),
            (9_000_000, json!({ "type": "end", "status": "interrupted", "answer": "" })),
        ];
        let event = |((at_ms, body), seq)| Event {
            seq: protocol::ids::Seq(seq),
            version: 1,
            at_ms,
            body: serde_json::from_value(body).unwrap(),
        };
        bodies.into_iter().zip(1..).map(event).collect()
    }

    #[test]
    fn waiting_for_the_user_counts_for_the_run_and_not_for_the_step() {
        let [first, second] = &runs(&events())[..] else { panic!("not two runs") };
        assert_eq!([&first.task, &first.status_line()], ["Pay it", "Finished · 1 min 2 s · 1.4k tokens"]);
        assert_eq!(
            first.steps.iter().map(RunStep::metrics).collect::<Vec<_>>(),
            ["1.4k in, 30 out · 1.5 s", "failed · 200 ms"]
        );
        assert_eq!([&second.task, &second.status_line()], ["", "The run was interrupted · 0 ms"]);
    }
}
