//! One pass through a workflow's steps: where to take it up, finding each target, and checking what came of it.

use super::{Replayer, RowError, describe_step};
use crate::repairer::StepProblem;
use crate::step_facts::rule_of;
use crate::template;
use host::{Dialog, DialogKind, PageError, origin_of};
use journal::{Ending, RunResult};
use page::act::{HitElement, tab_number};
use page::{ActionError, Located, operator};
use protocol::cards::Effect;
use protocol::ids::{CallId, FrameId, Origin};
use protocol::journal::{Body, EndStatus, Notice, ToolStatus};
use protocol::model::ToolCall;
use protocol::page::GetDocumentId;
use protocol::workflow::{Expectation, ParameterValues, Step};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tools::{ActionProblem, Caller, Outcome, StepKind, StepTarget, names};
use words::t;

/// How long a slow page may take to show a control, or what a step should bring about.
const STEP_TIMEOUT_MS: u64 = 10_000;
const POLL_MS: u32 = 150;
/// The most repairs of one step in one pass. Two are needed if its control is covered, and has changed as well.
const MAX_REPAIRS: u32 = 2;
/// How much of a dialog's message the user is shown.
const MAX_DIALOG_CHARS: usize = 200;

/// The page before a step. What was already so proves nothing about the step.
#[derive(Default)]
struct PageBeforeStep {
    path: Option<String>,
    /// The next step's control was not there.
    lacked_next: bool,
}

/// Doing it again changes nothing on a site.
fn is_harmless(step: &Step) -> bool {
    let sends =
        step.arguments.get("submit").is_some_and(|submit| submit == true) || step.expect != Expectation::default();
    let is_link = step.target.as_ref().is_some_and(|target| target.role == "link") && !step.expect.path.is_empty();
    let only_enters = matches!(
        rule_of(&step.tool).kind,
        StepKind::SetsField | StepKind::Looks | StepKind::LoadsAddress | StepKind::Waits
    ) && !sends;
    step.effects.iter().all(|effect| *effect == Effect::Secret) && (step.optional || is_link || only_enters)
}

fn denial() -> Ending {
    Notice::new("replay_denied", t!("replay-denied")).into()
}

fn describe_problem(problem: StepProblem, step: String) -> RowError {
    match problem {
        StepProblem::Missing => t!("replay-missing", step = step),
        StepProblem::Several => t!("replay-several", step = step),
        StepProblem::Covered => t!("replay-covered", step = step),
    }
}

/// What the user has allowed one step of a workflow to do, on its site, without a card.
#[derive(Default)]
struct Preapproval {
    site: Option<Origin>,
    effects: Vec<Effect>,
}

impl Caller for Preapproval {
    fn is_preapproved(&self, effects: &BTreeSet<Effect>, origins: &[Origin]) -> bool {
        self.site.as_ref().is_some_and(|site| origins.iter().all(|origin| origin == site))
            && effects.iter().all(|effect| self.effects.contains(effect))
    }
}

impl Replayer<'_> {
    /// Takes a row to its end, from wherever the journal says that it was left.
    pub(super) async fn row(&mut self, row: usize, values: &ParameterValues) -> RunResult<Result<(), RowError>> {
        self.dispatcher.apply_permissions().await?;
        let mut index = match self.resume_at(row, values).await? {
            Ok(index) => index,
            Err(problem) => return Ok(Err(problem)),
        };
        let (tabs_before, mut repairs) = (self.tab_count().saturating_sub(1), 0);
        loop {
            let workflow = self.progress()?.workflow;
            let Some(saved) = workflow.steps.get(index) else {
                let was_denied = self.dispatcher.wait_for_held_requests().await;
                return if was_denied { Err(denial()) } else { Ok(Ok(())) };
            };
            let step = template::fill(saved, values);
            let next = workflow
                .steps
                .iter()
                .skip(index + 1)
                .find(|next| !next.optional)
                .map(|next| template::fill(next, values));
            let problem = match self.find_target(&step, next.as_ref()).await? {
                Located::Nothing if step.optional => None,
                Located::Nothing => Some(StepProblem::Missing),
                Located::Several => Some(StepProblem::Several),
                located => {
                    let before = PageBeforeStep {
                        path: self.path().await,
                        lacked_next: match next.as_ref().filter(|_| !step.expect.text.is_empty()) {
                            Some(next) => self.locate(next).await? == Located::Nothing,
                            None => false,
                        },
                    };
                    self.journal.add(Body::Step { row: row as u32, step: index as u32 });
                    let outcome = self.perform(&step, saved, &located, tabs_before).await?;
                    match outcome.status {
                        ToolStatus::Ok if outcome.problem == Some(ActionProblem::Unsaved) => {
                            return Ok(Err(t!("replay-server-failed", step = describe_step(index, &step))));
                        }
                        ToolStatus::Ok => {
                            if let Err(problem) = self.check(index, values, before).await? {
                                return Ok(Err(problem));
                            }
                            None
                        }
                        ToolStatus::Unknown if self.is_proven(&step).await? => None,
                        ToolStatus::Unknown => {
                            return Ok(Err(t!("replay-unknown", step = describe_step(index, &step))));
                        }
                        _ if step.optional && step.target.is_none() => None,
                        _ if outcome.problem == Some(ActionProblem::Covered) => Some(StepProblem::Covered),
                        _ => {
                            let reason = outcome.text.lines().next().unwrap_or_default();
                            return Ok(Err(t!("replay-failed", step = describe_step(index, &step), reason = reason)));
                        }
                    }
                }
            };
            match problem {
                None => (index, repairs) = (index + 1, if step.optional { repairs } else { 0 }),
                Some(problem) if repairs < MAX_REPAIRS && self.repair(index, problem, values).await? => repairs += 1,
                Some(problem) => return Ok(Err(describe_problem(problem, describe_step(index, &step)))),
            }
        }
    }

    /// The step to go on with. A row that was not begun, or that can only be begun again, gets its first page.
    async fn resume_at(&mut self, row: usize, values: &ParameterValues) -> RunResult<Result<usize, RowError>> {
        let progress = self.progress()?;
        let left_at = progress
            .at
            .filter(|(at, _)| *at == row)
            .and_then(|(_, index)| Some((index, progress.workflow.steps.get(index)?)));
        let Some((index, saved)) = left_at else { return Ok(self.open_start(row, values).await?.map(|()| 0)) };
        let step = template::fill(saved, values);
        let tab = self.dispatcher.page().tab();
        let is_same_page =
            self.browser.ask(tab, FrameId::TOP, GetDocumentId).await.is_ok_and(|id| id == progress.document);
        let done = index + usize::from(progress.status == Some(ToolStatus::Ok));
        Ok(match progress.status {
            Some(ToolStatus::Unknown) if self.is_proven(&step).await? => Ok(index + 1),
            Some(ToolStatus::Unknown) => Err(t!("replay-unknown", step = describe_step(index, &step))),
            Some(ToolStatus::Ok) if is_same_page => {
                self.check(index, values, PageBeforeStep::default()).await?.map(|()| done)
            }
            _ if is_same_page => Ok(index),
            _ if progress.workflow.steps.iter().take(done).all(is_harmless) => {
                self.open_start(row, values).await?.map(|()| 0)
            }
            _ => Err(t!("replay-page-lost", step = describe_step(index, &step))),
        })
    }

    fn tab_count(&self) -> usize {
        self.browser.operator().map_or(0, |operator| operator.tabs().len())
    }

    fn open_dialog(&mut self) -> Option<Dialog> {
        self.browser.operator()?.dialog(self.dispatcher.page().tab())
    }

    async fn open_start(&mut self, row: usize, values: &ParameterValues) -> RunResult<Result<(), RowError>> {
        let (home, progress) = (self.dispatcher.home_tab(), self.progress()?);
        if let Some(operator) = self.browser.operator().filter(|_| row > 0) {
            for tab in operator.tabs().iter().filter(|tab| tab.opener.is_some() && !tab.closed) {
                // One that will not close does no harm.
                operator.close_tab(tab.id).await.ok();
            }
        }
        self.dispatcher.page().set_tab(home);
        if row > 0 && self.open_dialog().is_some() {
            // It failed the row before. If it stays, the navigation below says so.
            self.call(names::HANDLE_DIALOG, json!({ "accept": false }), Preapproval::default()).await?;
        }
        let url = template::fill_address(&progress.workflow.start, values);
        // Loading the same address with a fragment would keep the page as the last row left it.
        let is_there = self.browser.tab(home).await.is_ok_and(|tab| tab.url.split('#').next() == url.split('#').next());
        let plain = url.split_once('#').filter(|_| is_there).map(|(plain, _)| plain.to_owned());
        for url in plain.into_iter().chain([url]) {
            let site = url.parse().ok().map(|url| origin_of(&url));
            let preapproval = Preapproval { site, effects: vec![Effect::Disclose] };
            let mut outcome = self.call(names::NAVIGATE, json!({ "url": url }), preapproval).await?;
            if self.open_dialog().is_some_and(|dialog| dialog.kind == DialogKind::LeavePage) && row > 0 {
                outcome = self.call(names::HANDLE_DIALOG, json!({ "accept": true }), Preapproval::default()).await?;
            }
            if outcome.status != ToolStatus::Ok {
                return Ok(Err(t!("replay-no-start", reason = outcome.text.lines().next().unwrap_or_default())));
            }
        }
        Ok(Ok(()))
    }

    /// `None` for a page that is changing or cannot be read. The closing of the conversation's tab ends the run.
    async fn or_nothing<T>(&mut self, seen: Result<T, ActionError>) -> RunResult<Option<T>> {
        if matches!(seen, Err(ActionError::Page(PageError::TabClosed))) {
            self.dispatcher.explain(PageError::TabClosed).await?;
        }
        Ok(seen.ok())
    }

    async fn locate(&mut self, step: &Step) -> RunResult<Located> {
        let Some(target) = &step.target else { return Ok(Located::Text) };
        self.dispatcher.page().omits_view_in_errors = true;
        let located = self.dispatcher.page().locate(target).await;
        let mut located = self.or_nothing(located).await?.unwrap_or(Located::Nothing);
        if let Located::Control(number) = &located {
            let found = self.dispatcher.page().resolve(&number.as_str().into()).await;
            if !found.is_ok_and(|found| Some(&found.origin) == step.site.as_ref()) {
                located = Located::Nothing;
            }
        }
        self.dispatcher.page().omits_view_in_errors = false;
        Ok(located)
    }

    /// Tells whether there is time left for another look.
    async fn wait_a_moment(&self, began_ms: u64) -> bool {
        let Ok(operator) = operator(&*self.browser) else { return false };
        operator.pause(POLL_MS).await;
        self.journal.services.clock.now_ms().saturating_sub(began_ms) < STEP_TIMEOUT_MS
    }

    /// Waits for the step's target. An optional one is not waited for once the page is ready for the `next`.
    async fn find_target(&mut self, step: &Step, next: Option<&Step>) -> RunResult<Located> {
        let began_ms = self.journal.services.clock.now_ms();
        loop {
            let located = self.locate(step).await?;
            let may_pass = match next.filter(|_| step.optional && located == Located::Nothing) {
                Some(next) => self.locate(next).await? != Located::Nothing,
                None => step.optional,
            };
            if located != Located::Nothing || may_pass || !self.wait_a_moment(began_ms).await {
                return Ok(located);
            }
        }
    }

    async fn perform(
        &mut self,
        step: &Step,
        saved: &Step,
        located: &Located,
        tabs_before: usize,
    ) -> RunResult<Outcome> {
        let (mut tool, mut arguments) = (step.tool.as_str(), step.arguments.clone());
        let rule = rule_of(tool);
        match (located, &step.target) {
            (Located::Control(number), Some(_)) if rule.target == StepTarget::Focus => {
                if !self.has_focus(number).await {
                    return Ok(Outcome::new(ToolStatus::Error, t!("replay-no-focus")));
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
        // Tabs that earlier rows opened keep their numbers even when closed, so a recorded number must be moved past
        // them.
        let number = arguments.get("tab").and_then(Value::as_str).and_then(|tab| tab.parse::<usize>().ok());
        let first = operator(&*self.browser).map_or(1, |it| tab_number(&it.tabs(), self.dispatcher.home_tab()));
        arguments
            .extend(number.map(|number| ("tab".into(), json!(if number > 1 { number + tabs_before } else { first }))));

        // A step's text is the user's own, so sending it needs no card. A step that a model has repaired was never approved.
        let progress = self.progress()?;
        let mut is_approved = progress.is_approved && progress.replay.workflow.steps.contains(saved);
        if is_approved && progress.replay.is_standing && !step.effects.is_empty() {
            let all = self.journal.services.records.workflows().await?;
            is_approved = all.iter().any(|it| it.approved && it.workflow == progress.replay.workflow);
        }
        let effects = step.effects.iter().copied().filter(|effect| is_approved && *effect != Effect::Remember);
        let preapproval = Preapproval { site: step.site.clone(), effects: effects.chain([Effect::Disclose]).collect() };
        self.call(tool, arguments.into(), preapproval).await
    }

    async fn has_focus(&mut self, number: &str) -> bool {
        let focused = HitElement::resolve(self.dispatcher.page(), None).await.ok().and_then(|(_, it)| it.record.number);
        focused.is_some_and(|focused| number == format!("[{focused}]"))
    }

    /// A denial or a message from the user ends the run, which Continue takes up again.
    async fn call(&mut self, name: &str, arguments: Value, mut preapproval: Preapproval) -> RunResult<Outcome> {
        let call =
            ToolCall { id: CallId(format!("step{:05}", self.journal.next_seq().0)), name: name.into(), arguments };
        self.dispatcher.begin_batch();
        self.dispatcher.wait_while_paused(&mut preapproval).await?;
        let outcome = self.dispatcher.dispatch(&call, &mut preapproval).await?;
        let output = self.dispatcher.render(&outcome);
        // Its first line may be shown to the user, so it is taken with secrets masked.
        let outcome = Outcome { text: output.text.clone(), ..outcome };
        self.dispatcher.record(call.id, outcome.status, output);
        match outcome.status {
            ToolStatus::Denied => Err(denial()),
            ToolStatus::Skipped => Err(Ending::new(EndStatus::Stopped)),
            ToolStatus::Ok | ToolStatus::Error | ToolStatus::Unknown => Ok(outcome),
        }
    }

    async fn path(&self) -> Option<String> {
        let tab = self.browser.tab(self.dispatcher.fetcher().page.tab()).await.ok()?;
        Some(url::Url::parse(&tab.url).ok()?.path().to_owned())
    }

    /// Whether the page has the path, and the text.
    async fn shows(&mut self, expect: &Expectation) -> RunResult<(bool, bool)> {
        let path = self.path().await;
        let has_path = expect.path.is_empty() || path.is_some_and(|path| template::is_path(&expect.path, &path));
        let has_text = expect.text.is_empty() || {
            let seen = self.dispatcher.page().has_line(&expect.text).await;
            self.or_nothing(seen).await? == Some(true)
        };
        Ok((has_path, has_text))
    }

    /// Whether the page shows that a step with no known outcome was done.
    async fn is_proven(&mut self, step: &Step) -> RunResult<bool> {
        let began_ms = self.journal.services.clock.now_ms();
        // A path with a wildcard proves nothing, as it may fit the page that the step was to leave.
        while !step.expect.text.is_empty() || !(step.expect.path.is_empty() || step.expect.path.contains('*')) {
            if self.shows(&step.expect).await? == (true, true) {
                return Ok(true);
            }
            if !self.wait_a_moment(began_ms).await {
                break;
            }
        }
        Ok(false)
    }

    /// Waits for what the step should bring about. A page's wording changes more often than its behaviour, so halfway
    /// through a workflow it is enough that the next step's target has appeared. It is not enough after the last step
    /// that shows anything, nor after one that cannot be undone.
    async fn check(
        &mut self,
        index: usize,
        values: &ParameterValues,
        before: PageBeforeStep,
    ) -> RunResult<Result<(), RowError>> {
        let workflow = self.progress()?.workflow;
        let Some((step, later)) = workflow.steps.get(index..).and_then(<[Step]>::split_first) else {
            return Ok(Ok(()));
        };
        if let Some(dialog) = self.open_dialog().filter(|_| later.iter().all(|it| it.tool != names::HANDLE_DIALOG)) {
            let message = self.dispatcher.masked(dialog.message);
            return Ok(Err(t!(
                "replay-dialog",
                step = describe_step(index, &template::fill(step, values)),
                message = view::shorten(&message, MAX_DIALOG_CHARS).into_owned()
            )));
        }
        let is_on_the_way =
            !step.effects.contains(&Effect::Irreversible) && later.iter().any(|it| it.expect != Expectation::default());
        let next = later.iter().find(|next| !next.optional).filter(|next| is_on_the_way && next.target.is_some());
        let next = next.filter(|_| before.lacked_next).map(|next| template::fill(next, values));
        let began_ms = self.journal.services.clock.now_ms();
        while step.expect != Expectation::default() {
            let (has_path, has_text) = self.shows(&step.expect).await?;
            let has_stayed = !step.expect.path.is_empty() && before.path.is_some() && before.path == self.path().await;
            let has_path = match ((has_path && !has_stayed, has_text), &next) {
                ((true, true), _) => break,
                ((true, false), Some(next)) if self.locate(next).await? != Located::Nothing => break,
                ((has_path, _), _) => has_path,
            };
            if !self.wait_a_moment(began_ms).await {
                let expected = if has_path { &step.expect.text } else { &step.expect.path };
                return Ok(Err(t!(
                    "replay-unexpected",
                    step = describe_step(index, &template::fill(step, values)),
                    expected = expected
                )));
            }
        }
        Ok(Ok(()))
    }
}
