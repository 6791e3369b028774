//! A loop's turns, and going on after one that has failed.

use super::pass::{Pass, outcome_of};
use super::program::{Loop, Operation};
use super::{Flow, Halt, MAX_FAILURES_IN_A_ROW, Replayer};
use crate::template;
use page::Located;
use protocol::journal::{Body, ItemStatus};
use protocol::rows::RowOutcome;
use protocol::workflow::{Restart, Step, Turn, Variables};
use serde_json::{Map, Value, json};
use words::t;

/// What a turn notes of its item. No variable's name has a capital.
pub const OUTCOME: &str = "Outcome";
pub const PROBLEM: &str = "Problem";
const MAX_LISTED_FAILURES: usize = 5;

pub fn item_path(turns: &[Turn]) -> Vec<(String, u32)> {
    turns.iter().map(|turn| (turn.list.clone(), turn.index)).collect()
}

impl Replayer<'_> {
    /// Gives `look` the items of the list that the innermost loop goes through.
    pub(super) fn with_items<T>(&self, pass: &Pass, look: impl FnOnce(&[Value]) -> T) -> T {
        let (state, turns) = (self.journal.state(), pass.position.turns.split_last());
        let items = state.task.replay.as_ref().zip(turns).and_then(|(progress, (turn, outer))| {
            progress.scopes(&item_path(outer)).into_iter().rev().find_map(|scope| scope.get(&turn.list)?.as_array())
        });
        look(items.map_or(&[], Vec::as_slice))
    }

    /// The items of a list of parameters: one for each of the pass's rows, the one that was given, or the recorded ones.
    fn given_items(&self, pass: &Pass, list: &str) -> Option<Vec<Value>> {
        let fields: Vec<_> = self.workflow.parameters.iter().filter(|it| it.list == list).collect();
        let item = |value: &dyn Fn(&protocol::workflow::Parameter) -> Option<String>| {
            Value::Object(fields.iter().filter_map(|it| Some((it.name.clone(), value(it)?.into()))).collect())
        };
        let table =
            self.replay.rows.as_ref().filter(|rows| fields.iter().any(|it| rows.columns.contains_key(&it.name)));
        Some(match table {
            Some(table) => (pass.rows.iter().map(|row| table.values(*row)))
                .map(|cells| item(&|it| cells.get(&it.name).or(pass.given.get(&it.name)).cloned()))
                .collect(),
            None if fields.iter().any(|it| pass.given.contains_key(&it.name)) => {
                vec![item(&|it| pass.given.get(&it.name).cloned())]
            }
            None => (0..fields.iter().map(|it| it.values.len()).max()?)
                .map(|index| item(&|it| it.values.get(index).or(it.default.as_ref()).cloned()))
                .collect(),
        })
    }

    pub(super) async fn begin_loop(&mut self, pass: &mut Pass, list: &str) {
        self.take_up(pass);
        if let Some(items) = self.given_items(pass, list) {
            let (values, item) = (Map::from_iter([(list.to_owned(), items.into())]), item_path(&pass.position.turns));
            self.journal.add(Body::Variables(Variables { values, item, ..Variables::default() }));
        }
        let read_at = self.journal.state().task.replay.as_ref().and_then(|it| Some(it.origins.get(list)?.1.clone()));
        // If the turns work on the table's own rows, they begin at its first page, which reading it may have left.
        let address = match read_at.filter(|it| !it.is_empty() && self.table_read_just_before(pass.at).is_some()) {
            Some(address) => address,
            None => self.address().await,
        };
        let tabs = pass.position.tabs.len() as u32;
        pass.position.turns.push(Turn { list: list.into(), address, tabs, ..Turn::default() });
    }

    /// The step that read the loop's list from the page, if no step has acted since.
    fn table_read_just_before(&self, begin: usize) -> Option<protocol::workflow::ReadTableStep> {
        let Operation::BeginLoop(list) = &self.program.instructions.get(begin)?.operation else { return None };
        let before = self.program.instructions[..begin].iter().rev();
        let mut steps =
            before.map_while(|it| if let Operation::Take(step) = &it.operation { Some(&**step) } else { None });
        steps.find(|step| matches!(step, Step::Tool(_) | Step::ReadTable(_))).and_then(|step| match step {
            Step::ReadTable(table) if table.read_table == *list => Some(table.clone()),
            _ => None,
        })
    }

    pub(super) async fn begin_turn(&mut self, pass: &mut Pass, turns: Loop) -> Flow {
        let Some(turn) = pass.position.turns.last_mut() else { return Err(Halt::Failed(t!("workflow-no-loop"))) };
        turn.has_stored = false;
        let turn = turn.clone();
        if self.with_items(pass, |items| turn.index as usize >= items.len()) {
            let failure = self.failure_of_items(pass);
            pass.position.turns.pop();
            (pass.at, pass.failed_turns, pass.needs_reload) = (turns.end + 1, 0, false);
            return failure.map_or(Ok(()), Err);
        }
        if pass.position.restart == Restart::Nowhere && turns.can_begin_afresh {
            pass.position.restart = Restart::Step(self.program.instructions[pass.at].step as u32);
        }
        // What an earlier turn opened or downloaded is not this one's.
        let opened = pass.position.tabs.split_off((turn.tabs as usize).min(pass.position.tabs.len()));
        self.close_tabs(&opened).await;
        if !opened.is_empty() {
            page::act::leave_closed_tab(self.dispatcher.page());
        }
        if turn.index > 0 {
            pass.position.files_before = self.journal.state().files.len() as u32;
        }
        self.take_up(pass);
        if std::mem::take(&mut pass.needs_reload) && !turns.loads_own_page {
            self.load(&turn.address, true).await?;
        }
        self.show_row(pass, &turn).await?;
        pass.at += 1;
        Ok(())
    }

    /// If the turn begins with a control in its item's row, goes to the page of the table that has it.
    async fn show_row(&mut self, pass: &Pass, turn: &Turn) -> Flow {
        let (Some(table), Some(first)) =
            (self.table_read_just_before(pass.at - 1), self.program.tool_step(pass.at + 1))
        else {
            return Ok(());
        };
        let step = template::fill(first, &self.values(pass)).map_err(Halt::Failed)?;
        if step.target == first.target {
            return Ok(());
        }
        // The row is most likely on the page that the last turn left, or just after it.
        for is_from_first_page in [false, true] {
            if is_from_first_page {
                self.load(&turn.address, true).await?;
            }
            loop {
                if self.locate(&step).await? != Located::Nothing {
                    return Ok(());
                }
                if !self.turn_page(&table).await? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// `begin` is the index of the instruction that begins the loop's turns.
    pub(super) fn end_turn(&self, pass: &mut Pass, begin: usize, failure: Option<RowOutcome>) {
        pass.failed_turns = if failure.is_some() { pass.failed_turns + 1 } else { 0 };
        let RowOutcome { status, problem, .. } =
            failure.unwrap_or(RowOutcome { status: ItemStatus::Processed, ..RowOutcome::default() });
        let mut values = Map::from_iter([(OUTCOME.to_owned(), json!(status))]);
        values.extend((!problem.is_empty()).then(|| (PROBLEM.to_owned(), problem.into())));
        self.journal.add(Body::Variables(Variables {
            values,
            item: item_path(&pass.position.turns),
            ..Variables::default()
        }));
        pass.position.turns.last_mut().into_iter().for_each(|turn| turn.index += 1);
        if matches!(pass.position.restart, Restart::Step(step) if step as usize >= self.program.instructions[begin].step)
        {
            pass.position.restart = Restart::Nowhere;
        }
        (pass.at, pass.sign_ins) = (begin, 0);
    }

    /// Notes the failure against the item of the innermost loop, and goes on to the next. If that cannot be begun on a
    /// fresh page, or too many have failed, the failure is the pass's.
    pub(super) fn go_on_with_next_item(&self, pass: &mut Pass, halt: Halt) -> Flow {
        let around =
            self.program.loop_around(pass.at.min(self.program.instructions.len() - 1), pass.position.turns.len());
        // A loop that has just ended has its failure counted against the step that it is.
        let around = around.or_else(|| self.program.loop_around(pass.at.saturating_sub(1), pass.position.turns.len()));
        let Some((begin, turns)) = around.filter(|_| self.with_items(pass, |items| items.len() > 1)) else {
            return Err(halt);
        };
        let is_unknown = matches!(halt, Halt::Unknown(_));
        let failure = outcome_of(halt, pass.position.turns.last().is_some_and(|turn| turn.has_stored))?;
        if is_unknown {
            pass.note_change(false);
        }
        self.end_turn(pass, begin, Some(failure));
        let stores =
            (begin..turns.end).filter_map(|at| self.program.tool_step(at)).any(|step| self.program.may_change(step));
        let keeps_items_on_page = !stores
            && (begin..turns.end)
                .any(|at| self.program.tool_step(at).is_some_and(|it| it.arguments.contains_key("value")));
        if !turns.can_begin_afresh || keeps_items_on_page || pass.failed_turns >= MAX_FAILURES_IN_A_ROW {
            return self.failure_of_items(pass).map_or(Ok(()), Err);
        }
        pass.needs_reload = true;
        Ok(())
    }

    /// `None` if every turn so far was done.
    fn failure_of_items(&self, pass: &Pass) -> Option<Halt> {
        self.with_items(pass, |items| {
            let has = |item: &Value, status: ItemStatus| item[OUTCOME] == json!(status);
            let failed =
                (1..).zip(items).filter(|(_, item)| !item[OUTCOME].is_null() && !has(item, ItemStatus::Processed));
            let line = |(number, item): (u32, &Value)| {
                t!("replay-item", number = number, problem = item[PROBLEM].as_str().unwrap_or_default())
            };
            let lines: Vec<_> = failed.take(MAX_LISTED_FAILURES).map(line).collect();
            let done = items.iter().filter(|item| has(item, ItemStatus::Processed)).count();
            let text = format!("{} {}", t!("replay-items-done", done = done, total = items.len()), lines.join(" "));
            let is_unknown = items.iter().any(|item| has(item, ItemStatus::Unknown));
            (!lines.is_empty()).then_some(if is_unknown { Halt::Unknown(text) } else { Halt::Failed(text) })
        })
    }
}
