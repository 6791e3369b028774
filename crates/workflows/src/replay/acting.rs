//! A step that calls a tool: finding its control, and making the call.

use super::calls::{CallKind, PAGE_TIMEOUT_MS, Preapproval, first_line};
use super::checking::Before;
use super::pass::{Pass, describe_step};
use super::program::Operation;
use super::{Flow, Halt, Replayer};
use crate::assistant::StepProblem;
use crate::step_facts::{is_same_file, only_fills, rule_of};
use crate::template;
use gate::secrets::unescape;
use journal::RunResult;
use page::Located;
use page::act::{HitElement, parse_bool, tab_number};
use protocol::cards::Effect;
use protocol::journal::ToolStatus;
use protocol::workflow::{ElementLocator, Restart, Step, ToolStep};
use serde_json::{Value, json};
use tools::{ActionProblem, Outcome, StepInput, StepKind, StepTarget};
use transfers::files;
use words::t;

/// The most repairs of one step in one pass. Two are needed if its control is covered, and has changed as well.
const MAX_REPAIRS: u32 = 2;
/// A page with a sign-in form may yet draw the control beside it, but not this late.
const SIGN_IN_PATIENCE_MS: u64 = 1_500;

fn radio_value(step: &ToolStep) -> Option<&str> {
    step.arguments.get("value")?.as_str().filter(|_| step.target.as_ref().is_some_and(|it| it.role == "radio"))
}

impl Replayer<'_> {
    pub(super) async fn tool_step(&mut self, pass: &mut Pass, saved: &ToolStep) -> Flow {
        let (index, rule) = (self.program.instructions[pass.at].step, rule_of(&saved.tool));
        let mut step = self.filled(pass, index, saved)?;
        let name = describe_step(index, &step);
        // An empty cell chooses no button, and names no file.
        let names_no_file = matches!(rule.input, Some(StepInput::File(argument)) if step.arguments[argument] == "");
        if names_no_file || radio_value(&step) == Some("") {
            pass.at += 1;
            return Ok(());
        }
        let problem = match self.find_target(pass, &step).await? {
            Located::Nothing if step.optional => None,
            Located::Nothing if self.shows_sign_in().await? => {
                return Err(Halt::SignedOut(t!("replay-signed-out", step = name)));
            }
            Located::Nothing => Some(StepProblem::Missing),
            Located::Several => Some(StepProblem::Several),
            located => {
                if rule.kind == StepKind::LoadsAddress
                    && pass.position.restart == Restart::Nowhere
                    && pass.position.tabs.is_empty()
                {
                    pass.position.restart = Restart::Step(index as u32);
                }
                if self.program.may_change(saved) {
                    self.remember_as_uncertain(pass).await?;
                }
                // A field that saves itself sends nothing if it stays as it is.
                if !step.expect.sends.is_empty() && self.changes_nothing(&step, &located).await? {
                    step.expect = Default::default();
                }
                let before = self.look_before(pass, &step).await?;
                self.take_up(pass);
                let mut outcome = self.perform(CallKind::Step, pass, (&step, saved), located).await?;
                if outcome.problem == Some(ActionProblem::Covered)
                    && let Some(twin) = self.twin_in_modal(pass, &step).await?
                {
                    self.take_up(pass);
                    outcome = self.perform(CallKind::Step, pass, (&step, saved), twin).await?;
                }
                self.judge_call(pass, &step, outcome, before).await?
            }
        };
        match problem {
            None => (pass.at, pass.repairs) = (pass.at + 1, if step.optional { pass.repairs } else { 0 }),
            Some(problem) if pass.repairs < MAX_REPAIRS && self.repair(pass, &step, problem).await? => {
                pass.repairs += 1
            }
            Some(StepProblem::Missing) => return Err(Halt::Failed(t!("replay-missing", step = name))),
            Some(StepProblem::Several) => return Err(Halt::Failed(t!("replay-several", step = name))),
            Some(StepProblem::Covered) => return Err(Halt::Failed(t!("replay-covered", step = name))),
        }
        Ok(())
    }

    /// The step's control, if its form has moved into a modal that covers a namesake.
    async fn twin_in_modal(&mut self, pass: &Pass, step: &ToolStep) -> RunResult<Option<Located>> {
        let next = self.program.tool_step(pass.at + 1).and_then(|next| template::fill(next, &self.values(pass)).ok());
        let Some((target, next)) = step.target.as_ref().zip(next.and_then(|next| next.target)) else { return Ok(None) };
        let found = self.dispatcher.page().locate_in_modal(target, &next).await;
        let Some(number) = self.or_nothing(found).await?.flatten() else { return Ok(None) };
        let twin = self.dispatcher.page().resolve(&number.as_str().into()).await;
        Ok(twin.is_ok_and(|twin| Some(&twin.origin) == step.site.as_ref()).then_some(Located::Control(number)))
    }

    async fn changes_nothing(&mut self, step: &ToolStep, located: &Located) -> RunResult<bool> {
        let value = step.arguments.get("value").and_then(Value::as_str);
        let value = value.filter(|_| only_fills(rule_of(&step.tool), &step.arguments));
        let (Some(value), Located::Control(number)) = (value, located) else { return Ok(false) };
        let holds =
            self.dispatcher.page().field_holds(&number.as_str().into(), &unescape(value), parse_bool(value)).await;
        Ok(self.or_nothing(holds).await? == Some(true))
    }

    /// `Some` if the call did nothing, for a reason that a repair may remove.
    async fn judge_call(
        &mut self,
        pass: &mut Pass,
        step: &ToolStep,
        outcome: Outcome,
        before: Before,
    ) -> Flow<Option<StepProblem>> {
        let name = describe_step(self.program.instructions[pass.at].step, step);
        match outcome.status {
            ToolStatus::Ok => self.check(pass, step, before).await.map(|()| None),
            ToolStatus::Unknown if self.program.may_change(step) => {
                self.check(pass, step, Before { is_cut_short: true, ..before }).await.map(|()| None)
            }
            _ if step.optional && step.target.is_none() => Ok(None),
            _ if outcome.problem == Some(ActionProblem::Covered) => Ok(Some(StepProblem::Covered)),
            _ => {
                let reason = t!("replay-failed", step = name, reason = first_line(&outcome));
                Err(if self.has_written(step) { Halt::Unknown(reason) } else { Halt::Failed(reason) })
            }
        }
    }

    pub(super) fn filled(&self, pass: &Pass, index: usize, saved: &ToolStep) -> Flow<ToolStep> {
        let values = self.values_for(pass, index, &Step::Tool(saved.clone()))?;
        template::fill(saved, &values)
            .map_err(|reason| Halt::Failed(t!("replay-failed", step = describe_step(index, saved), reason = reason)))
    }

    /// Whether the page has what the next required step needs. `None` if that cannot be told before it is taken.
    pub(super) async fn is_ready_for_next(&mut self, pass: &Pass) -> RunResult<Option<bool>> {
        let (program, values, mut at) = (self.program.clone(), self.values(pass), pass.at + 1);
        while let Some(instruction) = program.instructions.get(at) {
            at = match &instruction.operation {
                Operation::Jump(to) => *to,
                Operation::Take(step) => match &**step {
                    Step::Tool(step) if step.optional => at + 1,
                    Step::Tool(step) if step.target.is_some() => {
                        let Ok(step) = template::fill(step, &values) else { break };
                        return Ok(Some(self.locate(&step).await? != Located::Nothing));
                    }
                    Step::Read(step) => return Ok(Some(!self.values_on_page(step, &values).await?.is_empty())),
                    Step::Ask(_) | Step::Model(_) => at + 1,
                    _ => break,
                },
                Operation::BeginLoop(_) | Operation::BeginTurn(_) => at + 1,
                Operation::If { .. } | Operation::SignIn(_) | Operation::EndTurn(_) => break,
            }
        }
        Ok(None)
    }

    /// Waits for the step's target. An optional one is not waited for once the page is ready for the next.
    async fn find_target(&mut self, pass: &Pass, step: &ToolStep) -> RunResult<Located> {
        let began_ms = self.now_ms();
        loop {
            let located = self.locate_choice(step).await?;
            let is_given_up = match located == Located::Nothing {
                true if step.optional => self.is_ready_for_next(pass).await? != Some(false),
                true => self.now_ms() > began_ms + SIGN_IN_PATIENCE_MS && self.shows_sign_in().await?,
                false => true,
            };
            if is_given_up || !self.wait_a_moment(began_ms, PAGE_TIMEOUT_MS).await {
                return Ok(located);
            }
        }
    }

    /// For a group of radio buttons, the one that has the value as its name, or else the recorded one, which leads to
    /// the others. "No" and "1" would be taken for that one's own state.
    async fn locate_choice(&mut self, step: &ToolStep) -> RunResult<Located> {
        let Some((value, target)) = radio_value(step).zip(step.target.as_ref()) else { return self.locate(step).await };
        let named = ElementLocator { name: value.to_owned(), ..target.clone() };
        let (recorded, named) = (self.locate(step).await?, self.locate_on(&named, step.site.as_ref()).await?);
        let is_in_group = match (&recorded, &named) {
            (Located::Control(recorded), Some(Located::Control(named))) => {
                self.section_of(recorded).await? == self.section_of(named).await?
            }
            (_, named) => matches!(named, Some(Located::Control(_))) && parse_bool(value).is_none(),
        };
        Ok(match named {
            Some(named) if is_in_group => named,
            _ if parse_bool(value).is_some() && value != "true" => Located::Nothing,
            _ => recorded,
        })
    }

    async fn section_of(&mut self, number: &str) -> RunResult<Option<String>> {
        let found = self.dispatcher.page().resolve(&number.into()).await;
        Ok(self.or_nothing(found).await?.map(|target| target.record.details.section))
    }

    /// `steps` are the step with its values, and as it is saved.
    pub(super) async fn perform(
        &mut self,
        kind: CallKind,
        pass: &Pass,
        (step, saved): (&ToolStep, &ToolStep),
        located: Located,
    ) -> RunResult<Outcome> {
        let (mut tool, mut arguments, rule) = (step.tool.as_str(), step.arguments.clone(), rule_of(&step.tool));
        let refusal = |text| Ok(Outcome::new(ToolStatus::Error, text));
        match (&located, &step.target) {
            (Located::Control(number), Some(_)) if rule.target == StepTarget::Focus => {
                if !self.has_focus(number).await {
                    return refusal(t!("replay-no-focus"));
                }
            }
            (Located::Control(number), _) => drop(arguments.insert("ref".into(), number.as_str().into())),
            (_, Some(target)) if let Some(by_text) = rule.by_text => {
                tool = by_text;
                arguments.insert("text".into(), json!(target.name));
            }
            (_, Some(target)) => drop(arguments.insert("ref".into(), json!(json!(target.name).to_string()))),
            (_, None) => {}
        }
        if let Some(StepInput::File(argument)) = rule.input {
            let wanted = arguments.get(argument).and_then(Value::as_str).unwrap_or_default();
            let is_latest = saved.arguments.get(argument).is_some_and(|it| it == files::LATEST);
            let Some(number) = self.file_number(pass, Some(wanted).filter(|_| !is_latest)) else {
                return refusal(t!("replay-no-file", name = wanted));
            };
            arguments.insert(argument.into(), number.to_string().into());
        }
        if let Some(number) = arguments.get("tab").and_then(|tab| tab.as_str()?.parse::<usize>().ok()) {
            let home = self.browser.operator().map_or(1, |it| tab_number(&it.tabs(), self.dispatcher.home_tab()));
            let own = number
                .checked_sub(2)
                .map(|further| pass.position.tabs.get(further).map_or(0, |place| *place as usize + 1));
            arguments.insert("tab".into(), own.unwrap_or(home).to_string().into());
        }
        let address = rule.address_argument().and_then(|name| arguments.get(name)?.as_str()?.parse().ok());
        if let Some((url, site)) = address.zip(step.site.as_ref()).filter(|(url, site)| host::origin_of(url) != **site)
            && rule.address_argument().is_some_and(|name| saved.arguments[name] != arguments[name])
        {
            return refusal(t!("replay-other-site", address = url.to_string(), site = &site.0));
        }
        let preapproval = self.preapproval(step, saved).await?;
        self.call(kind, tool, arguments.into(), preapproval).await
    }

    /// From 1. Without a name, the latest that the pass has downloaded, so that an earlier row's is never taken.
    fn file_number(&self, pass: &Pass, name: Option<&str>) -> Option<usize> {
        let (state, first) = (self.journal.state(), pass.position.files_before as usize);
        let is_it = |(at, file): &(usize, &protocol::journal::Attachment)| match name {
            Some(name) => is_same_file(&file.name, &unescape(name)) && (file.from.is_none() || *at >= first),
            None => *at >= first || (file.from.is_none() && at + 1 == state.files.len()),
        };
        state.files.iter().enumerate().rfind(is_it).map(|(at, _)| at + 1)
    }

    async fn preapproval(&self, step: &ToolStep, saved: &ToolStep) -> RunResult<Preapproval> {
        let (mut is_approved, is_foreign) =
            self.journal.state().task.replay.as_ref().map_or((false, true), |progress| {
                let sources = template::names_used_by(&Step::Tool(ToolStep { target: None, ..saved.clone() }));
                let mut sources =
                    sources.iter().filter_map(|name| progress.origins.get(name)).flat_map(|(sites, _)| sites);
                (progress.is_approved, sources.any(|site| Some(site) != step.site.as_ref()))
            });
        // A step that a model has repaired was never approved.
        is_approved &= self.replay.workflow.tool_steps().any(|original| original == saved);
        if is_approved && self.replay.is_standing && !step.effects.is_empty() {
            let all = self.journal.services.records.workflows().await?;
            is_approved = all.iter().any(|it| it.approved && it.workflow == self.replay.workflow);
        }
        let effects = step.effects.iter().copied().filter(|effect| is_approved && *effect != Effect::Remember);
        // The user's own text needs no card. What was read on another site passes the gate like a model's.
        Ok(Preapproval {
            site: step.site.clone(),
            effects: effects.chain((!is_foreign).then_some(Effect::Disclose)).collect(),
        })
    }

    async fn has_focus(&mut self, number: &str) -> bool {
        let focused = HitElement::resolve(self.dispatcher.page(), None).await.ok().and_then(|(_, it)| it.record.number);
        focused.is_some_and(|focused| number == format!("[{focused}]"))
    }
}
