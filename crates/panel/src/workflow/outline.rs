//! A workflow's steps as sentences.

use crate::wording::{self, one_line};
use protocol::cards::Effect;
use protocol::target::TargetRecord;
use protocol::workflow::{Condition, ReadStep, Step, ToolStep, Workflow};
use words::t;

/// A step, with those within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its place in [`Workflow::all_steps`], from 1, by which errors name it too.
    pub number: usize,
    pub text: String,
    pub within: Vec<Line>,
    /// What a condition leads to when it does not hold.
    pub otherwise: Vec<Line>,
}

pub fn outline(workflow: &Workflow) -> Vec<Line> {
    lines(&workflow.steps, &mut 0)
}

fn lines(steps: &[Step], count: &mut usize) -> Vec<Line> {
    let line = |step: &Step| {
        *count += 1;
        let number = *count;
        let mut branches = step.branches().into_iter().map(|branch| lines(branch, count));
        let (within, otherwise) = (branches.next().unwrap_or_default(), branches.next().unwrap_or_default());
        Line { number, text: sentence(step), within, otherwise }
    };
    steps.iter().map(line).collect()
}

fn sentence(step: &Step) -> String {
    match step {
        Step::Tool(step) if step.optional => t!("outline-optional", step = call(step)),
        Step::Tool(step) => call(step),
        Step::Read(step) => reading(step),
        Step::ReadTable(step) => {
            let columns: Vec<_> = step.columns.values().filter_map(|it| it.as_str()).map(one_line).collect();
            let (columns, site) = (columns.join(&t!("between-items")), wording::site(&step.site));
            let text = t!("outline-read-table", name = &step.read_table, columns = columns, site = site);
            joined([text].into_iter().chain(step.pages.map(|count| t!("outline-pages", count = count))))
        }
        Step::ForEach(step) => t!("outline-for-each", list = &step.for_each),
        Step::If(step) => condition(&step.condition),
        Step::SignIn(_) => t!("outline-sign-in"),
        Step::Keep(step) if step.name.is_empty() => t!("outline-keep", name = &step.keep),
        Step::Keep(step) => t!("outline-keep-copy", name = &step.keep, file = one_line(&step.name)),
        Step::Ask(step) => t!("outline-ask", name = &step.ask, question = one_line(&step.question)),
        Step::Model(step) if step.page => t!("outline-model-page", name = &step.model, prompt = one_line(&step.prompt)),
        Step::Model(step) => t!("outline-model", name = &step.model, prompt = one_line(&step.prompt)),
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn call(step: &ToolStep) -> String {
    let target = step.target.as_ref();
    let record = target.map(|it| TargetRecord { role: it.role.clone(), name: it.name.clone(), ..Default::default() });
    let parts = [
        Some(wording::describe_call(&step.tool, &step.arguments.clone().into(), record.as_ref())),
        target.map(|target| one_line(&target.near)),
        step.site.as_ref().filter(|_| !step.effects.is_empty()).map(wording::site),
        step.effects.contains(&Effect::Disclose).then(|| t!("outline-discloses")),
    ];
    joined(parts.into_iter().flatten())
}

fn reading(ReadStep { read, from, site }: &ReadStep) -> String {
    let text = from.text.replace("{#}", "…").replace("{}", "…");
    let around = [from.label.as_str(), text.trim_matches('…'), &from.row, &from.under];
    let around = around.into_iter().map(one_line).filter(|words| !words.is_empty());
    let around: Vec<_> = around.map(|words| t!("target-named", name = words)).collect();
    match around.is_empty() {
        true => t!("outline-read", name = read, site = wording::site(site)),
        false => {
            t!("outline-read-near", name = read, site = wording::site(site), words = around.join(&t!("between-items")))
        }
    }
}

fn condition(condition: &Condition) -> String {
    match condition {
        Condition::Text(text) => t!("outline-if-text", text = one_line(text)),
        Condition::Control(control) => t!("outline-if-control", name = one_line(&control.name)),
        Condition::Equal([one, other]) => t!("outline-if-equal", one = one_line(one), other = one_line(other)),
        Condition::LastTurn(true) => t!("outline-if-last"),
        Condition::LastTurn(false) => t!("outline-if-not-last"),
    }
}

/// The steps that get a value anew at each run: from a page, the user or the model.
pub fn fresh_values(workflow: &Workflow) -> Vec<String> {
    let gets_value = |step: &&Step| matches!(step, Step::Read(_) | Step::ReadTable(_) | Step::Ask(_) | Step::Model(_));
    workflow.all_steps().into_iter().filter(gets_value).map(sentence).collect()
}

/// The steps that would ask each time, but for a standing approval.
pub fn approved_steps(workflow: &Workflow) -> Vec<String> {
    workflow.tool_steps().filter(|step| !step.effects.is_empty()).map(call).collect()
}

/// The steps that a repair adds or changes.
pub fn repairs(before: &Workflow, after: &Workflow) -> Vec<String> {
    let mut unmatched = before.all_steps();
    // A step with others within it differs whenever one of those does.
    let mut changed = after.all_steps();
    changed.retain(|step| {
        let same = unmatched.iter().position(|old| old == step);
        same.map(|index| unmatched.remove(index)).is_none() && step.branches().is_empty()
    });
    let was_required = |step: &ToolStep| {
        let required = ToolStep { optional: false, ..step.clone() };
        step.optional && unmatched.iter().any(|old| old.as_tool() == Some(&required))
    };
    let describe = |step: &Step| match step {
        Step::Tool(step) if was_required(step) => t!("workflow-repair-optional", step = call(step)),
        step => sentence(step),
    };
    changed.into_iter().map(describe).collect()
}
