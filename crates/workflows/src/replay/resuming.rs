//! Takes a pass up again after a stop, a crash or a sign-in, without doing anything twice.

use super::checking::evidence_in;
use super::pass::{Pass, describe_step};
use super::program::{Operation, Program};
use super::verdict::{self, Verdict};
use super::{Flow, Halt, Replayer};
use crate::step_facts::{only_fills, rule_of};
use journal::StepUnderWay;
use protocol::ids::FrameId;
use protocol::journal::ToolStatus;
use protocol::page::GetDocumentId;
use protocol::workflow::{ParameterValues, Restart, ToolStep};
use tools::StepKind;
use words::t;

/// What the journal alone tells of the step that was under way.
pub enum Standing {
    /// It has changed nothing, and may be taken again.
    Untaken,
    /// With whether it made a write.
    Judged(Verdict, bool),
    Uncertain,
}

pub fn standing_of(program: &Program, step: &ToolStep, latest: &StepUnderWay, values: &ParameterValues) -> Standing {
    let seen = latest.trace.as_ref().map(|trace| evidence_in(trace, step));
    let has_written = seen.as_ref().is_some_and(|seen| !verdict::own_writes(&step.expect, &seen.writes).is_empty());
    match (latest.status, seen) {
        (None, _) if !latest.has_begun => Standing::Untaken,
        (Some(ToolStatus::Skipped), _) => Standing::Untaken,
        (Some(ToolStatus::Error | ToolStatus::Denied), _) if !has_written || !latest.has_begun => Standing::Untaken,
        (Some(ToolStatus::Ok), _) if !has_written && !program.may_change(step) => {
            Standing::Judged(Verdict::Done, false)
        }
        (Some(ToolStatus::Ok), Some(seen)) => match verdict::judge(&step.expect, &seen, values) {
            // The write, or what it led to, may have come a moment after the look that was stored.
            (Verdict::Done, _) => Standing::Judged(Verdict::Done, has_written),
            (verdict, verdict::Patience::None) => Standing::Judged(verdict, has_written),
            _ => Standing::Uncertain,
        },
        _ if has_written || program.may_change(step) => Standing::Uncertain,
        _ => Standing::Untaken,
    }
}

impl Replayer<'_> {
    /// Goes to the instruction that the pass is to go on with.
    pub(super) async fn resume(&mut self, pass: &mut Pass) -> Flow {
        let left =
            self.journal.state().task.replay.as_ref().and_then(|it| Some((it.latest.clone()?, it.document.clone())));
        let is_first = left.is_none();
        let left = left.filter(|(latest, _)| latest.row == pass.row());
        let found = left.and_then(|(latest, document)| {
            Some((self.program.find(latest.step, latest.position.turns.len())?, latest, document))
        });
        let Some((at, latest, document)) = found else { return self.open_start(pass, !is_first).await };
        (pass.at, pass.position) = (at, latest.position.clone());
        let tab = self.dispatcher.page().tab();
        let is_page_kept = self.browser.ask(tab, FrameId::TOP, GetDocumentId).await.is_ok_and(|id| id == document)
            || (self.open_dialog().is_some() && !latest.was_interrupted);
        let program = self.program.clone();
        let lost = t!("replay-page-lost", number = latest.step + 1);
        let Some(saved) = program.tool_step(at) else {
            return if is_page_kept { Ok(()) } else { self.restart(pass, Halt::Failed(lost)).await };
        };
        let (step, values) = (self.filled(pass, latest.step, saved)?, self.values(pass));
        match standing_of(&program, &step, &latest, &values) {
            // Typing or a press that was cut off may have been done in part.
            Standing::Untaken
                if is_page_kept
                    && (latest.status != Some(ToolStatus::Unknown)
                        || only_fills(rule_of(&step.tool), &step.arguments)) =>
            {
                return Ok(());
            }
            Standing::Untaken => return self.restart(pass, Halt::Failed(lost)).await,
            Standing::Judged(verdict, has_written) => self.conclude(pass, &step, verdict, has_written)?,
            Standing::Uncertain if !latest.was_interrupted && self.is_proven(pass, &step, &values).await? => {
                self.conclude(pass, &step, Verdict::Done, !step.expect.sends.is_empty())?;
                pass.at += 1;
                return Ok(());
            }
            Standing::Uncertain => {
                return Err(Halt::Unknown(format!(
                    "{} {} {}",
                    describe_step(latest.step, &step),
                    t!("verdict-cut-short"),
                    t!("replay-check")
                )));
            }
        }
        pass.at += 1;
        if is_page_kept { Ok(()) } else { self.go_on_without_page(pass, lost).await }
    }

    /// The step before the present instruction was done, and the page that it left has gone.
    async fn go_on_without_page(&mut self, pass: &mut Pass, lost: String) -> Flow {
        let program = self.program.clone();
        while let Some(Operation::Jump(to)) = program.instructions.get(pass.at).map(|it| &it.operation) {
            pass.at = *to;
        }
        let loads_own_page =
            program.tool_step(pass.at).is_some_and(|step| rule_of(&step.tool).kind == StepKind::LoadsAddress);
        let turn = program.loop_around(pass.at, pass.position.turns.len()).filter(|(_, it)| {
            let is_idle = |at: usize| {
                program.tool_step(at).map_or(
                    matches!(program.instructions[at].operation, Operation::Jump(_) | Operation::If { .. }),
                    |it| !program.may_change(it),
                )
            };
            (pass.at..it.end).all(is_idle)
        });
        let is_last_turn = |pass: &Pass| {
            self.with_items(pass, |items| {
                pass.position.turns.last().is_some_and(|it| it.index as usize + 1 == items.len())
            })
        };
        match turn {
            _ if pass.position.restart != Restart::Nowhere => return self.restart(pass, Halt::Failed(lost)).await,
            _ if loads_own_page => {}
            _ if !program.has_work_from(pass.at) => pass.at = program.instructions.len(),
            Some((_, turns)) if is_last_turn(pass) && !program.has_work_from(turns.end + 1) => pass.at = turns.end,
            Some((_, turns)) if turns.can_begin_afresh && !is_last_turn(pass) => {
                (pass.at, pass.needs_reload) = (turns.end, true)
            }
            _ => return Err(Halt::Failed(lost)),
        }
        Ok(())
    }

    /// Goes back to where the pass can begin again. If there is no such place, it fails with `halt`.
    pub(super) async fn restart(&mut self, pass: &mut Pass, halt: Halt) -> Flow {
        let step = match pass.position.restart {
            Restart::Start => return self.open_start(pass, true).await,
            Restart::Step(step) => step as usize,
            // What went before may have been stored in a way that cannot be seen.
            Restart::Nowhere => {
                return Err(match halt {
                    Halt::Failed(text) if !pass.position.has_stored => {
                        Halt::Unknown(format!("{text} {}", t!("replay-check")))
                    }
                    other => other,
                });
            }
        };
        // A loop's step has two instructions, of which the second begins a turn.
        let is_it = |it: &super::program::Instruction| {
            it.step == step && matches!(it.operation, Operation::Take(_) | Operation::BeginTurn(_))
        };
        pass.at = self.program.instructions.iter().position(is_it).ok_or(halt)?;
        pass.position.turns.truncate(self.program.instructions[pass.at].depth);
        pass.needs_reload = self.program.tool_step(pass.at).is_none();
        Ok(())
    }
}
