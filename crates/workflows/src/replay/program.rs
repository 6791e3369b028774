//! A workflow's tree of steps as a list with jumps, so that a pass can be taken up again at any step.

use crate::step_facts::{
    is_known_to_store, is_named_for_its_effect, is_repeatable, only_fills, rule_of, working_steps,
};
use protocol::workflow::{Condition, SignInStep, Step, ToolStep, Workflow};
use tools::StepKind;

pub enum Operation {
    /// A step with no others in it.
    Take(Box<Step>),
    If {
        condition: Condition,
        otherwise: usize,
    },
    Jump(usize),
    /// Its steps are taken as one.
    SignIn(SignInStep),
    BeginLoop(String),
    /// Begins a turn, or goes on after the loop's `end` if there is no item left.
    BeginTurn(Loop),
    /// With the index of its [`Self::BeginTurn`].
    EndTurn(usize),
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub end: usize,
    /// A turn needs nothing of the page but its address, so it can be begun again, or after one that failed.
    pub can_begin_afresh: bool,
    /// It loads that address itself.
    pub loads_own_page: bool,
}

pub struct Instruction {
    pub operation: Operation,
    /// The index of its step among all of the workflow's.
    pub step: usize,
    /// How many loops it is in.
    pub depth: usize,
}

#[derive(Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    steps: usize,
    /// Some step was seen to have a site store something. Otherwise the page keeps its own data, or the workflow is from
    /// before that was recorded.
    has_known_writes: bool,
    /// The paths that a step leads to and the next step leaves. It may be taken for its effect, as "Add to basket" is.
    detours: Vec<String>,
}

fn loads_an_address(step: &Step) -> bool {
    step.as_tool().is_some_and(|step| rule_of(&step.tool).kind == StepKind::LoadsAddress)
}

impl Program {
    pub fn of(workflow: &Workflow) -> Self {
        let has_known_writes = working_steps(&workflow.steps).iter().any(|step| !step.expect.sends.is_empty());
        let mut program = Self { has_known_writes, ..Self::default() };
        program.add(&workflow.steps, 0);
        let leaves = |step: &ToolStep| matches!(rule_of(&step.tool).kind, StepKind::GoesBack | StepKind::LoadsAddress);
        program.detours = (0..program.instructions.len())
            .filter_map(|at| program.tool_step(at).filter(|_| program.tool_step(at + 1).is_some_and(leaves)))
            .filter(|step| step.target.is_some() && !step.expect.path.is_empty())
            .map(|step| step.expect.path.clone())
            .collect();
        program
    }

    fn push(&mut self, operation: Operation, step: usize, depth: usize) -> usize {
        self.instructions.push(Instruction { operation, step, depth });
        self.instructions.len() - 1
    }

    fn add(&mut self, steps: &[Step], depth: usize) {
        for step in steps {
            let index = self.steps;
            self.steps += 1;
            match step {
                Step::If(step) => {
                    let test = self.push(Operation::Jump(0), index, depth);
                    self.add(&step.steps, depth);
                    let jump = self.push(Operation::Jump(0), index, depth);
                    self.add(&step.otherwise, depth);
                    self.instructions[test].operation =
                        Operation::If { condition: step.condition.clone(), otherwise: jump + 1 };
                    self.instructions[jump].operation = Operation::Jump(self.instructions.len());
                }
                Step::ForEach(step) => {
                    let loads_own_page = step.steps.first().is_some_and(loads_an_address);
                    let can_begin_afresh = loads_own_page || self.is_page_as_loaded();
                    self.push(Operation::BeginLoop(step.for_each.clone()), index, depth);
                    let begin = self.push(Operation::Jump(0), index, depth + 1);
                    self.add(&step.steps, depth + 1);
                    let end = self.push(Operation::EndTurn(begin), index, depth + 1);
                    self.instructions[begin].operation =
                        Operation::BeginTurn(Loop { end, can_begin_afresh, loads_own_page });
                }
                Step::SignIn(step) => {
                    self.push(Operation::SignIn(step.clone()), index, depth);
                    self.steps += step.sign_in.len();
                }
                other => drop(self.push(Operation::Take(Box::new(other.clone())), index, depth)),
            }
        }
    }

    /// Whether nothing has been entered or opened on the page since a step led to it. Loading it again would lose that.
    fn is_page_as_loaded(&self) -> bool {
        let mut steps = (0..self.instructions.len()).rev().filter_map(|at| self.tool_step(at));
        steps.find(|step| rule_of(&step.tool).kind != StepKind::Looks).is_none_or(|step| {
            let rule = rule_of(&step.tool);
            rule.address_argument().is_some() || (!step.expect.path.is_empty() && !only_fills(rule, &step.arguments))
        })
    }

    pub fn tool_step(&self, at: usize) -> Option<&ToolStep> {
        match &self.instructions.get(at)?.operation {
            Operation::Take(step) => step.as_tool(),
            _ => None,
        }
    }

    /// The instruction that takes up a step within so many loops.
    pub fn find(&self, step: usize, depth: usize) -> Option<usize> {
        self.instructions.iter().position(|it| it.step == step && it.depth == depth)
    }

    /// The instruction that begins a turn of the loop around `at`, counting loops from the outermost, which is 1.
    pub fn loop_around(&self, at: usize, depth: usize) -> Option<(usize, Loop)> {
        self.instructions.iter().enumerate().take(at + 1).rev().find_map(|(begin, it)| match it.operation {
            Operation::BeginTurn(turns) if it.depth == depth && turns.end >= at => Some((begin, turns)),
            _ => None,
        })
    }

    /// Whether taking the step twice might do something twice.
    pub fn may_change(&self, step: &ToolStep) -> bool {
        let is_idle = self.has_known_writes && step.expect.message.is_empty() && step.effects.is_empty();
        let is_detour = step.target.is_some() && self.detours.contains(&step.expect.path);
        is_known_to_store(step) || is_named_for_its_effect(step) || is_detour || !(is_idle || is_repeatable(step))
    }

    /// Whether anything from this instruction on changes, reads or saves something.
    pub fn has_work_from(&self, at: usize) -> bool {
        self.instructions.iter().skip(at).any(|it| match &it.operation {
            Operation::Take(step) => step.as_tool().is_none_or(|step| !is_repeatable(step)),
            Operation::EndTurn(_) | Operation::BeginLoop(_) | Operation::BeginTurn(_) => true,
            Operation::If { .. } | Operation::Jump(_) | Operation::SignIn(_) => false,
        })
    }
}
