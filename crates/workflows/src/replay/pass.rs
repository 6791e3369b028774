//! One pass through a workflow's steps, for one row or for a single run.

use super::calls::denial;
use super::program::Operation;
use super::{Flow, Halt, Replayer, report};
use crate::template;
use journal::RunResult;
use protocol::journal::{Body, ItemStatus, Notice};
use protocol::rows::RowOutcome;
use protocol::workflow::{ParameterValues, Position, Replay, Restart, Step, ToolStep};
use words::t;

/// A session that is gone again at once will not last the next time either.
const MAX_SIGN_INS: u32 = 2;

#[derive(Default)]
pub struct Pass {
    /// The indexes of its rows. A single run has none.
    pub rows: Vec<usize>,
    /// The parameters, as its first row has them.
    pub given: ParameterValues,
    /// The index of the next instruction.
    pub at: usize,
    pub position: Position,
    /// Its rows are remembered as uncertain, in case the browser goes away.
    pub is_remembered: bool,
    /// The next turn cannot go on from the page that the last one left.
    pub needs_reload: bool,
    /// Since a step was last done.
    pub repairs: u32,
    /// Since a step last had a site store something.
    pub sign_ins: u32,
    pub failed_turns: u32,
}

impl Pass {
    pub fn new(rows: Vec<usize>, replay: &Replay) -> Self {
        let mut given = replay.values.clone();
        given.extend(replay.rows.iter().zip(rows.first()).flat_map(|(table, row)| table.values(*row)));
        Self { rows, given, ..Self::default() }
    }

    pub fn row(&self) -> usize {
        self.rows.first().copied().unwrap_or(0)
    }

    /// A step may have changed something, so nothing before it may be done again.
    pub fn note_change(&mut self, is_stored: bool) {
        (self.position.restart, self.sign_ins) = (Restart::Nowhere, 0);
        self.position.has_stored |= is_stored;
        self.position.turns.iter_mut().for_each(|turn| turn.has_stored |= is_stored);
    }
}

pub fn describe_step(index: usize, step: &ToolStep) -> String {
    let what = step.target.as_ref().map(|target| target.name.as_str()).filter(|name| !name.is_empty());
    t!("replay-step", number = index + 1, what = what.unwrap_or(&step.tool))
}

/// What became of a row or a turn that a step has stopped.
pub fn outcome_of(halt: Halt, has_stored: bool) -> RunResult<RowOutcome> {
    let (status, problem) = match halt {
        Halt::End(ending) => return Err(ending),
        Halt::Unknown(text) => (ItemStatus::Unknown, text),
        Halt::Failed(text) | Halt::SignedOut(text) if has_stored => {
            (ItemStatus::PartlyDone, format!("{text} {}", t!("replay-partly")))
        }
        Halt::Failed(text) | Halt::SignedOut(text) => (ItemStatus::Failed, text),
    };
    Ok(RowOutcome { status, problem, ..RowOutcome::default() })
}

impl Replayer<'_> {
    /// Takes it to its end, from wherever the journal says that it was left.
    pub(super) async fn pass(&mut self, mut pass: Pass) -> RunResult<RowOutcome> {
        self.dispatcher.apply_permissions().await?;
        let mut flow = self.resume(&mut pass).await;
        loop {
            flow = match flow {
                Ok(()) if pass.at < self.program.instructions.len() => self.execute(&mut pass).await,
                Ok(()) if self.dispatcher.wait_for_held_requests().await => return Err(denial()),
                Ok(()) => return Ok(RowOutcome { status: ItemStatus::Processed, ..RowOutcome::default() }),
                Err(Halt::End(ending)) => return Err(ending),
                Err(Halt::SignedOut(text)) if pass.sign_ins == MAX_SIGN_INS => {
                    return Err(Notice::new("signed_out", text).into());
                }
                Err(Halt::SignedOut(text)) if pass.position.restart != Restart::Nowhere => {
                    pass.sign_ins += 1;
                    self.sign_in_and_restart(&mut pass, text).await
                }
                Err(halt) => match self.go_on_with_next_item(&mut pass, halt) {
                    Ok(()) => Ok(()),
                    Err(halt) => return outcome_of(halt, pass.position.has_stored),
                },
            }
        }
    }

    async fn execute(&mut self, pass: &mut Pass) -> Flow {
        let program = self.program.clone();
        let instruction = &program.instructions[pass.at];
        self.take_in_new_tabs(pass);
        match &instruction.operation {
            Operation::Take(step) => match &**step {
                Step::Tool(step) => return self.tool_step(pass, step).await,
                other => {
                    self.take_up(pass);
                    self.set_variables(pass, instruction.step, other).await?;
                }
            },
            Operation::If { condition, otherwise } if !self.holds(pass, instruction.step, condition).await? => {
                pass.at = *otherwise;
                return Ok(());
            }
            Operation::If { .. } => {}
            Operation::Jump(to) => {
                pass.at = *to;
                return Ok(());
            }
            Operation::SignIn(step) => {
                self.take_up(pass);
                self.sign_in_if_asked(pass, step).await?;
            }
            Operation::BeginLoop(list) => self.begin_loop(pass, list).await,
            Operation::BeginTurn(turns) => return self.begin_turn(pass, *turns).await,
            Operation::EndTurn(begin) => {
                self.end_turn(pass, *begin, None);
                return Ok(());
            }
        }
        pass.at += 1;
        Ok(())
    }

    /// Journals that the pass has come to its present instruction.
    pub(super) fn take_up(&self, pass: &Pass) {
        let (row, step) = (pass.row() as u32, self.program.instructions[pass.at].step as u32);
        self.journal.add(Body::Step { row, step, position: pass.position.clone() });
    }

    /// Comes before any step that may change something.
    pub(super) async fn remember_as_uncertain(&self, pass: &mut Pass) -> RunResult {
        if !std::mem::replace(&mut pass.is_remembered, true) {
            report::remember(self.journal, &self.replay, &pass.rows, ItemStatus::Unknown).await?;
        }
        Ok(())
    }

    /// Goes to the first step, on the first page.
    pub(super) async fn open_start(&mut self, pass: &mut Pass, is_page_ours: bool) -> Flow {
        let tabs = self.browser.operator().map(|operator| operator.tabs()).unwrap_or_default();
        let opened = (0..).zip(&tabs).filter(|(_, tab)| is_page_ours && tab.opener.is_some() && !tab.closed);
        self.close_tabs(&opened.map(|(place, _)| place).collect::<Vec<_>>()).await;
        let home = self.dispatcher.home_tab();
        self.dispatcher.page().set_tab(home);
        let (tabs_known, files_before) = (tabs.len() as u32, self.journal.state().files.len() as u32);
        (pass.at, pass.position) =
            (0, Position { restart: Restart::Start, tabs_known, files_before, ..Position::default() });
        self.load(&template::fill_address(&self.workflow.start, &pass.given), is_page_ours).await
    }

    /// Numbers the tabs that have opened as the pass's next. The run's own numbers count those of earlier passes too.
    fn take_in_new_tabs(&self, pass: &mut Pass) {
        let count = self.browser.operator().map_or(0, |operator| operator.tabs().len() as u32);
        pass.position.tabs.extend(std::mem::replace(&mut pass.position.tabs_known, count).max(1)..count);
    }

    /// By their places among the run's. The user's own stay open.
    pub(super) async fn close_tabs(&self, places: &[u32]) {
        let Some(operator) = self.browser.operator().filter(|_| !places.is_empty()) else { return };
        let tabs = operator.tabs();
        for tab in
            places.iter().filter_map(|place| tabs.get(*place as usize)).filter(|it| it.opener.is_some() && !it.closed)
        {
            // One that will not close does no harm.
            operator.close_tab(tab.id).await.ok();
        }
    }
}
