//! Puts a task's calls and its variables together as a tree of steps.

use super::LIST;
use super::calls::Call;
use super::inputs::{Source, Variable};
use super::loops::Repetition;
use super::patterns::{expectation, locator_for, marked, place_for};
use crate::template::placeholder;
use protocol::cards::Effect;
use protocol::workflow::*;
use serde_json::Value;
use std::ops::Range;
use tools::{StepInput, StepKind};

pub struct Recording<'a> {
    pub calls: &'a [Call],
    pub sign_ins: &'a [Range<usize>],
    pub repetition: Option<&'a Repetition>,
    pub variables: &'a [Variable],
}

/// How a variable gets its value.
#[derive(PartialEq)]
enum Supply {
    Parameter,
    /// A parameter with a value for each item.
    Item,
    /// It is read before the call with this index.
    Read(usize),
    /// It is a column of the table that the loop goes through.
    Column,
}

impl Recording<'_> {
    /// The first call after the page showed this.
    fn call_after(&self, copied: &CopiedValue) -> usize {
        let at = self.calls.iter().take_while(|call| call.seq < copied.seen_at).count();
        self.sign_ins.iter().find(|span| span.start < at && at < span.end).map_or(at, |span| span.start)
    }

    fn is_column(&self, variable: &Variable) -> bool {
        let Source::Copied(copied) = &variable.source else { return false };
        let is_its_row = |(turn, it): (u32, &CopiedValue)| {
            let is_whole_cell =
                it.place.before.is_empty() && it.place.after.is_empty() && it.place.decimal_mark.is_none();
            is_whole_cell
                && it.place.label == copied[0].place.label
                && it.place.in_table == Some((turn, copied.len() as u32))
        };
        variable.is_in_loop && (0..).zip(copied).all(is_its_row)
    }

    /// `None` if it was read from places that no loop reaches.
    fn supply(&self, variable: &Variable) -> Option<Supply> {
        let is_constant = variable.values.iter().all(|value| *value == variable.values[0]);
        let Source::Copied(copied) = &variable.source else {
            return match variable.is_in_loop {
                true if self.variables.iter().any(|it| self.is_column(it)) => is_constant.then_some(Supply::Parameter),
                true => Some(Supply::Item),
                false => Some(Supply::Parameter),
            };
        };
        let reads: Vec<_> = copied.iter().map(|it| self.call_after(it)).collect();
        let Some(repetition) = self.repetition else { return Some(Supply::Read(reads[0])) };
        let is_in_each_turn =
            repetition.turn_of(reads[0]) == Some(0) && repetition.counterparts(reads[0]).eq(reads.iter().copied());
        match variable.is_in_loop {
            true if self.is_column(variable) => Some(Supply::Column),
            true if is_in_each_turn => Some(Supply::Read(reads[0])),
            true => (is_constant && reads[0] <= repetition.start).then_some(Supply::Read(reads[0])),
            false => {
                (reads[0] <= repetition.start || reads[0] >= repetition.span().end).then_some(Supply::Read(reads[0]))
            }
        }
    }

    fn is_read_in_loop(&self, variable: &Variable) -> bool {
        let Source::Copied(copied) = &variable.source else { return false };
        variable.is_in_loop && copied.windows(2).all(|pair| self.call_after(&pair[0]) != self.call_after(&pair[1]))
    }

    pub fn parameters(&self) -> Option<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for variable in self.variables {
            let Variable { name, values, label, form, .. } = variable.clone();
            let is_item = match self.supply(variable)? {
                Supply::Parameter => false,
                Supply::Item => true,
                Supply::Read(_) | Supply::Column => continue,
            };
            let (is_given, first) = (variable.source == Source::Given, values[0].clone());
            let is_telling = label.to_lowercase().replace(' ', "_") != name;
            parameters.push(Parameter {
                name,
                default: Some(first.clone()).filter(|_| is_given && values.iter().all(|value| *value == first)),
                example: if is_given { String::new() } else { first },
                label: if is_telling { label } else { String::new() },
                form,
                list: if is_item { LIST.into() } else { String::new() },
                values: if is_item && is_given { values } else { Vec::new() },
            });
        }
        Some(parameters)
    }

    /// `None` if the turns of the repetition differ by more than their values.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let (mut steps, mut at) = (Vec::new(), 0);
        while at < self.calls.len() {
            steps.extend(self.reads_before(at, 0, false));
            if let Some(span) = self.sign_ins.iter().find(|span| span.start == at) {
                // Next time, the step that led here may lead past the sign-in.
                if let Some(Step::Tool(before)) = steps.last_mut() {
                    (before.expect.path, before.expect.text) = Default::default();
                }
                let step = |at| Step::Tool(ToolStep { expect: Expectation::default(), ..self.tool_step(at, at, 0) });
                let lands_on = self.calls[span.end - 1].trace.address.clone();
                steps.push(Step::SignIn(SignInStep { sign_in: span.clone().map(step).collect(), lands_on }));
                at = span.end;
            } else if let Some(repetition) = self.repetition.filter(|it| it.start == at) {
                steps.push(self.for_each(repetition)?);
                at = repetition.span().end;
            } else {
                steps.push(Step::Tool(self.tool_step(at, at, 0)));
                at += 1;
            }
        }
        Some(steps)
    }

    fn for_each(&self, repetition: &Repetition) -> Option<Step> {
        let (mut each, mut between) = (Vec::new(), Vec::new());
        for first in repetition.start..repetition.start + repetition.period {
            let (turns, steps) = (
                repetition.counterparts(first).enumerate(),
                if first < repetition.start + repetition.shared { &mut each } else { &mut between },
            );
            let reads = self.reads_before(first, 0, true);
            if !(1..repetition.turns).all(|turn| self.reads_before(first, turn, true) == reads) {
                return None;
            }
            steps.extend(reads);
            steps.push(Step::Tool(as_one(
                turns.map(|(turn, at)| (self.tool_step(at, first, turn), &self.calls[at])).collect(),
            )?));
        }
        if !between.is_empty() {
            let last = repetition.span().end - 1;
            let ending =
                repetition.has_own_ending.then(|| Step::Tool(self.tool_step(last, last, repetition.turns - 1)));
            each.push(Step::If(IfStep {
                condition: Condition::LastTurn(false),
                steps: between,
                otherwise: Vec::from_iter(ending),
            }));
        }
        Some(Step::ForEach(ForEachStep { for_each: LIST.into(), steps: each }))
    }

    /// The steps that read what was on the page before this call of the first turn, as they would be for `turn`.
    fn reads_before(&self, first: usize, turn: usize, is_in_loop: bool) -> Vec<Step> {
        let (mut steps, mut table) = (Vec::new(), None::<ReadTableStep>);
        for variable in self.variables {
            let Source::Copied(copied) = &variable.source else { continue };
            let Some(CopiedValue { value, site, place, .. }) = copied.get(turn) else { continue };
            match self.supply(variable) {
                Some(Supply::Read(at)) if at == first && self.is_read_in_loop(variable) == is_in_loop => {
                    let from = place_for(value, place, &self.keys(first, turn, true));
                    steps.push(Step::Read(ReadStep { read: variable.name.clone(), from, site: site.clone() }));
                }
                Some(Supply::Column) if !is_in_loop && self.table_read_at() == Some(first) => {
                    let (read_table, columns) = (LIST.into(), Default::default());
                    // The task took the whole table, unless it left further pages alone.
                    let pages = place.has_further_rows.then_some(1);
                    let table = table.get_or_insert(ReadTableStep { read_table, columns, site: site.clone(), pages });
                    table.columns.insert(variable.name.clone(), place.label.clone().into());
                }
                _ => {}
            }
        }
        steps.into_iter().chain(table.map(Step::ReadTable)).collect()
    }

    /// The call before which the loop's table was on the page.
    pub fn table_read_at(&self) -> Option<usize> {
        let columns = self.variables.iter().filter(|it| self.is_column(it));
        let seen = columns.filter_map(|it| if let Source::Copied(copied) = &it.source { copied.first() } else { None });
        seen.map(|copied| self.call_after(copied)).min()
    }

    /// The values by which a control or a cell may be known at this call of the first turn. One that is entered only
    /// later counts if it leads to something that is read, as a link "Paris" does to that city's figures.
    fn keys(&self, first: usize, turn: usize, is_for_read: bool) -> ParameterValues {
        let is_read_later =
            self.variables.iter().any(|it| matches!(self.supply(it), Some(Supply::Read(at)) if at > first));
        let is_in_loop = self.repetition.is_some_and(|it| it.span().contains(&first));
        let is_known = |variable: &&Variable| match self.supply(variable) {
            _ if !variable.is_distinctive(turn) || (variable.is_in_loop && !is_in_loop) => false,
            Some(Supply::Read(at)) => at < first || (at == first && !is_for_read),
            _ => {
                is_for_read || is_read_later || (!variable.is_choice && variable.uses.iter().any(|(at, _)| *at < first))
            }
        };
        self.variables.iter().filter(is_known).map(|it| (it.name.clone(), it.value(turn).to_owned())).collect()
    }

    /// For the call at `at`, whose counterpart in the first turn is `first`.
    fn tool_step(&self, at: usize, first: usize, turn: usize) -> ToolStep {
        let (call, mut keys) = (&self.calls[at], self.keys(first, turn, false));
        let (mut arguments, mut effects) = (call.arguments.clone(), call.effects.clone());
        for (name, argument) in &mut arguments {
            let Value::String(text) = argument else { continue };
            match call.rule.input {
                Some(StepInput::Address(input)) if input == name => *text = call.address(),
                Some(StepInput::File(input)) if input == name => *text = transfers::files::LATEST.into(),
                _ if matches!(call.rule.kind, StepKind::Waits | StepKind::Looks) && name.ends_with("text") => {
                    *text = marked(text, &keys).unwrap_or_else(|| text.clone());
                }
                _ => {}
            }
            for variable in self.variables.iter().filter(|it| it.uses.contains(&(first, name.clone()))) {
                *text = match call.rule.address_argument() == Some(name) {
                    true => marked_in_address(text, variable.value(turn), &variable.name),
                    false => placeholder(&variable.name) + &text[text.trim_end_matches('\n').len()..],
                };
                let is_foreign =
                    matches!(&variable.source, Source::Copied(all) if call.trace.site.as_ref() != Some(&all[0].site));
                effects.extend((is_foreign && !effects.contains(&Effect::Disclose)).then_some(Effect::Disclose));
                // A radio button's own name is its value, and it only stands for its group.
                keys.remove(&variable.name);
            }
        }
        let entered = self.variables.iter().filter(|it| !it.is_sign_in && it.form != FieldForm::Toggle);
        let mut expect = expectation(call, &entered.map(|it| (it.name.clone(), it.value(turn).to_owned())).collect());
        // What is there to be read differs from run to run, and the step that reads it checks that it is there.
        if expect.sends.is_empty() && self.variables.iter().any(|it| self.supply(it) == Some(Supply::Read(first + 1))) {
            expect.text.clear();
        }
        let target = call.target().map(|record| locator_for(record, &keys));
        let (tool, site, optional) = (call.tool.clone(), call.trace.site.clone(), call.rule.optional);
        ToolStep { tool, arguments, target, site, effects, expect, optional }
    }
}

/// The address with a placeholder for each value of its query, and each segment of its path, that is this value.
fn marked_in_address(address: &str, value: &str, name: &str) -> String {
    let host_end = address.match_indices('/').nth(2).map_or(address.len(), |(at, _)| at);
    let mut marked = address[..host_end].to_owned();
    for part in address[host_end..].split_inclusive(['/', '?', '&', '=', '#']) {
        let own = part.trim_end_matches(['/', '?', '&', '#']);
        let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().to_lowercase();
        let is_it = [decoded(own), decoded(&own.replace('+', " "))].contains(&value.to_lowercase());
        marked.push_str(&if is_it { placeholder(name) + &part[own.len()..] } else { part.to_owned() });
    }
    marked
}

/// The one step that stands for a call's step in each turn. Its control may be known by the turn's number.
fn as_one(turns: Vec<(ToolStep, &Call)>) -> Option<ToolStep> {
    let mut first = turns.first()?.0.clone();
    if turns.iter().any(|(step, _)| step.arguments != first.arguments) {
        return None;
    }
    for (later, _) in &turns {
        let new: Vec<_> = later.effects.iter().filter(|it| !first.effects.contains(it)).copied().collect();
        first.effects.extend(new);
        // The first item may have brought a table's headings with it, and the second a message that was there already.
        if later.expect.text != first.expect.text {
            first.expect.text.clear();
        }
        if later.expect.path != first.expect.path {
            first.expect.path.clear();
        }
    }
    let Some(own) = first.target.clone() else { return Some(first) };
    let is_choice = own.role == "radio" && first.arguments.contains_key("value");
    let targets = || {
        turns
            .iter()
            .zip(1usize..)
            .map(|((step, call), turn)| (step.target.clone().unwrap_or_default(), call.target(), turn))
    };
    let numbered = |text: &str, turn: usize| {
        let is_turn = |word: &str| word.trim_matches(|it: char| !it.is_alphanumeric()) == turn.to_string();
        let word = |word: &str| {
            if is_turn(word) { word.replace(&turn.to_string(), &placeholder(TURN)) } else { word.to_owned() }
        };
        text.split(' ').map(word).collect::<Vec<_>>().join(" ")
    };
    let by_number = |it: &ElementLocator, turn| (numbered(&it.name, turn), numbered(&it.near, turn), it.nth.clone());
    let twins = |record: Option<&protocol::target::TargetRecord>| record.map(|it| it.details.twins).unwrap_or_default();
    let by_place = |nth: String| ElementLocator { near: String::new(), context: String::new(), nth, ..own.clone() };
    first.target = Some(match () {
        () if targets()
            .all(|(it, ..)| (is_choice || it.name == own.name) && (&it.near, &it.nth) == (&own.near, &own.nth)) =>
        {
            own
        }
        () if targets().all(|(it, _, turn)| by_number(&it, turn) == by_number(&own, 1)) => {
            let (name, near, _) = by_number(&own, 1);
            ElementLocator { name, near, context: String::new(), ..own }
        }
        () if targets().any(|(it, ..)| it.name != own.name) => return None,
        () if targets().all(|(_, record, turn)| twins(record).0 as usize + 1 == turn) => by_place(placeholder(TURN)),
        () if targets().all(|(_, record, _)| twins(record).1 == 0 && own.role != "button" && own.role != "link") => {
            by_place("last".into())
        }
        () => return None,
    });
    // A press in each row in turn is a choice among rows, which their places do not stand for.
    let is_by_place = first.target.as_ref().is_some_and(|it| it.nth.contains("{{"));
    (!is_by_place || turns[0].1.typed().is_some() || turns[0].1.writes().is_empty()).then_some(first)
}
