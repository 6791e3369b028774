//! Gathers the evidence on a step that has been taken, until there is a verdict.

use super::calls::{PAGE_TIMEOUT_MS, denial};
use super::pass::{Pass, describe_step};
use super::program::Operation;
use super::verdict::{self, Evidence, Patience, Verdict};
use super::{Flow, Halt, Replayer};
use crate::step_facts::{is_known_to_store, only_fills, rule_of};
use crate::template::{is_path, path_of};
use crate::tone::{self, Tone};
use host::ActionKind;
use journal::RunResult;
use protocol::cards::Effect;
use protocol::workflow::{Expectation, ParameterValues, StepTrace, ToolStep, Write};
use tools::names;
use view::says_line;
use words::t;

/// How long a write may go unanswered before its outcome is called unknown.
const SERVER_TIMEOUT_MS: u64 = 60_000;
/// How much of a dialog's message the user is shown.
const MAX_DIALOG_CHARS: usize = 200;

/// The page before a step. What was already so proves nothing about the step.
#[derive(Default)]
pub struct Before {
    pub address: Option<String>,
    /// What the next step needs was not there.
    pub lacked_next: bool,
    pub had_sign_in: bool,
    /// How many files the conversation had.
    pub files: usize,
    /// The call was begun, and its end was not seen.
    pub is_cut_short: bool,
}

/// What the journal holds of a step's outcome, for when its page has gone.
pub fn evidence_in(trace: &StepTrace, step: &ToolStep) -> Evidence {
    let lines = trace.signs.messages.iter().map(|it| &it.text).chain([&trace.signs.appeared]);
    let expected = [&step.expect.message, &step.expect.text].into_iter().filter(|it| !it.is_empty());
    Evidence {
        shows_expected: expected.into_iter().any(|pattern| lines.clone().any(|line| says_line(pattern, line))),
        new_lines: Vec::from_iter((!trace.signs.appeared.is_empty()).then(|| trace.signs.appeared.clone())),
        writes: trace.writes.clone(),
        signs: trace.signs.clone(),
        path: path_of(&trace.address),
        only_fills: only_fills(rule_of(&step.tool), &step.arguments),
        ..Evidence::default()
    }
}

impl Replayer<'_> {
    pub(super) async fn look_before(&mut self, pass: &Pass, step: &ToolStep) -> RunResult<Before> {
        let files = self.journal.state().files.len();
        if only_fills(rule_of(&step.tool), &step.arguments) {
            return Ok(Before { files, ..Before::default() });
        }
        // A page's wording changes more often than its behaviour, so on the way it is enough that the next step can be
        // taken. That is not enough after the last step that shows anything, nor after one that cannot be undone.
        let is_on_the_way = !step.effects.contains(&Effect::Irreversible)
            && (pass.at + 1..self.program.instructions.len()).any(|at| {
                self.program.tool_step(at).map_or(step.expect.sends.is_empty(), |later| {
                    if step.expect.sends.is_empty() {
                        later.expect != Expectation::default()
                    } else {
                        !later.expect.sends.is_empty()
                    }
                })
            });
        Ok(Before {
            lacked_next: is_on_the_way
                && step.expect != Expectation::default()
                && self.is_ready_for_next(pass).await? == Some(false),
            had_sign_in: step.expect.sends.is_empty() && self.open_dialog().is_none() && self.shows_sign_in().await?,
            address: Some(self.address().await),
            files,
            is_cut_short: false,
        })
    }

    /// Whether the latest call has made a write that is its own.
    pub(super) fn has_written(&self, step: &ToolStep) -> bool {
        let has_begun =
            self.journal.state().task.replay.as_ref().and_then(|it| it.latest.as_ref()).is_some_and(|it| it.has_begun);
        has_begun && !verdict::own_writes(&step.expect, &self.dispatcher.writes()).is_empty()
    }

    async fn gather(
        &mut self,
        pass: &Pass,
        step: &ToolStep,
        before: &Before,
        writes: Vec<Write>,
    ) -> RunResult<Evidence> {
        let only_fills = only_fills(rule_of(&step.tool), &step.arguments);
        let (address, has_download) = (self.address().await, self.journal.state().files.len() > before.files);
        // Some sites tell their pages apart by the query alone. After a write, a new query may only name the error.
        let path = path_of(&address);
        let is_same_page =
            |old: &String| if step.expect.sends.is_empty() { *old == address } else { path_of(old) == path };
        let signs_in_next =
            matches!(self.program.instructions.get(pass.at + 1).map(|it| &it.operation), Some(Operation::SignIn(_)))
                || self.program.tool_step(pass.at + 1).is_some_and(|next| next.optional && next.target.is_some())
                || step.optional;
        let mut seen = Evidence {
            has_stayed: before.address.as_ref().is_some_and(is_same_page),
            expects_sign_in: before.had_sign_in || (signs_in_next && step.expect.sends.is_empty()),
            path,
            writes,
            has_download,
            only_fills,
            ..Evidence::default()
        };
        if self.open_dialog().is_some() {
            seen.signs.messages.extend(self.dispatcher.open_alert());
            return Ok(seen);
        }
        if only_fills && seen.writes.is_empty() && step.expect.sends.is_empty() {
            return Ok(seen);
        }
        let looked = self.dispatcher.page().signs().await;
        (seen.signs, seen.new_lines) = self.or_nothing(looked).await?.unwrap_or_default();
        for pattern in [&step.expect.message, &step.expect.text].into_iter().filter(|it| !it.is_empty()) {
            let looked = self.dispatcher.page().has_line(pattern).await;
            seen.shows_expected |= self.or_nothing(looked).await? == Some(true);
        }
        let is_settled = step.expect.sends.is_empty()
            && seen.shows_expected
            && (step.expect.path.is_empty() || is_path(&step.expect.path, &seen.path));
        seen.leads_on = before.lacked_next && !is_settled && self.is_ready_for_next(pass).await? == Some(true);
        Ok(seen)
    }

    /// Waits for what the step should bring about.
    pub(super) async fn check(&mut self, pass: &mut Pass, step: &ToolStep, before: Before) -> Flow {
        let (values, mut began_ms, mut was_awaited) = (self.values(pass), self.now_ms(), false);
        let (seen, verdict) = loop {
            if self.dispatcher.wait_for_held_requests().await {
                return Err(denial().into());
            }
            let writes = self.dispatcher.writes();
            let is_awaited =
                verdict::own_writes(&step.expect, &writes).iter().any(|it| it.answer == Default::default());
            if std::mem::replace(&mut was_awaited, is_awaited) && !is_awaited {
                self.settle().await?;
                began_ms = self.now_ms();
            }
            let seen = self.gather(pass, step, &before, writes).await?;
            let (verdict, patience) = verdict::judge(&step.expect, &seen, &values);
            let limit_ms = match patience {
                Patience::ForTheServer => SERVER_TIMEOUT_MS,
                Patience::ForThePage if self.open_dialog().is_none() => PAGE_TIMEOUT_MS,
                Patience::ForThePage | Patience::None => break (seen, verdict),
            };
            if !self.wait_a_moment(began_ms, limit_ms).await {
                break (seen, verdict);
            }
            if step.expect.download {
                self.settle().await?;
            }
        };
        let has_written = !verdict::own_writes(&step.expect, &seen.writes).is_empty();
        let verdict = match (verdict, self.unanswered_dialog(pass)) {
            (Verdict::Done, Some(reason)) if has_written => Verdict::Unknown(reason),
            (_, Some(reason)) if !has_written => Verdict::Failed(reason),
            // With no write to go by, only what the page shows proves that the call got through.
            (Verdict::Done, _) if before.is_cut_short && !has_written && !seen.shows_expected => {
                Verdict::Unknown(t!("verdict-cut-short"))
            }
            (Verdict::Failed(_), _) if before.is_cut_short && !has_written => Verdict::Unknown(t!("verdict-cut-short")),
            (verdict, _) => verdict,
        };
        self.conclude(pass, step, verdict, has_written)
    }

    /// Lets the page deal with an answer that came late, and takes in a download that it has begun.
    async fn settle(&mut self) -> RunResult {
        let settled = page::act::perform(self.dispatcher.page(), ActionKind::Wait, async |_| Ok(String::new())).await;
        self.dispatcher.note_downloads();
        self.or_nothing(settled).await.map(drop)
    }

    fn unanswered_dialog(&mut self, pass: &Pass) -> Option<String> {
        let mut later = (pass.at + 1..self.program.instructions.len()).filter_map(|at| self.program.tool_step(at));
        let dialog =
            self.open_dialog().filter(|_| later.next().is_none_or(|next| next.tool != names::HANDLE_DIALOG))?;
        let message = self.dispatcher.masked(dialog.message);
        Some(t!("verdict-dialog", message = view::shorten(&message, MAX_DIALOG_CHARS).into_owned()))
    }

    pub(super) fn conclude(&mut self, pass: &mut Pass, step: &ToolStep, verdict: Verdict, has_written: bool) -> Flow {
        let name = describe_step(self.program.instructions[pass.at].step, step);
        let mut sentence = |reason: String| format!("{name} {}", self.dispatcher.masked(reason));
        match verdict {
            Verdict::Done => {
                let is_stored = has_written
                    || (is_known_to_store(step)
                        && !only_fills(rule_of(&step.tool), &step.arguments)
                        && self.open_dialog().is_none());
                if is_stored || self.program.may_change(step) {
                    pass.note_change(is_stored);
                }
                Ok(())
            }
            Verdict::Failed(reason) => Err(Halt::Failed(sentence(reason))),
            Verdict::Unknown(reason) => Err(Halt::Unknown(format!("{} {}", sentence(reason), t!("replay-check")))),
            Verdict::SignedOut => Err(Halt::SignedOut(t!("replay-signed-out", step = name))),
        }
    }

    /// Whether the page shows that a step was done, though its answer was never seen.
    pub(super) async fn is_proven(
        &mut self,
        pass: &Pass,
        step: &ToolStep,
        values: &ParameterValues,
    ) -> RunResult<bool> {
        let Expectation { path, message, text, .. } = &step.expect;
        let words = [message, text].into_iter().find(|it| !it.is_empty());
        // A path with a wildcard may fit the page that the step was to leave, and a loop's earlier turn has left its words.
        let is_telling = words.is_some() || !(path.is_empty() || path.contains('*'));
        let may_be_stale = path.is_empty() && pass.position.turns.iter().any(|turn| turn.index > 0);
        if !is_telling || may_be_stale {
            return Ok(false);
        }
        let began_ms = self.now_ms();
        loop {
            let looked = self.dispatcher.page().signs().await;
            let Some((signs, lines)) = self.or_nothing(looked).await? else {
                if self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await { continue } else { break }
            };
            let is_ignored = |text: &str| step.expect.ignores.iter().any(|pattern| says_line(pattern, text));
            let is_alarming = |it: &protocol::workflow::Message| {
                let tone = tone::of_message(it, values);
                !is_ignored(&it.text)
                    && (tone == Tone::Error
                        || (it.style == protocol::workflow::MessageStyle::Alert
                            && tone != Tone::Success
                            && !says_line(message, &it.text)))
            };
            let denies_it = lines
                .iter()
                .any(|line| words.is_some_and(|it| says_line(it, line)) && tone::of_words(line, values) == Tone::Error);
            if signs.messages.iter().any(is_alarming) || denies_it || (signs.sign_in && !step.expect.sign_in) {
                break;
            }
            let has_words = match words {
                Some(words) => self.dispatcher.page().has_line(words).await.unwrap_or(false),
                None => true,
            };
            if has_words && (path.is_empty() || is_path(path, &self.path().await)) {
                return Ok(true);
            }
            if !self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await {
                break;
            }
        }
        Ok(false)
    }
}
