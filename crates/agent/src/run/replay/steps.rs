//! One pass through a workflow's steps: where to take it up, finding each target, and checking what came of it.

use super::repair::Trouble;
use super::{Problem, describe};
use crate::act::{operator, tab_number};
use crate::host::{DialogKind, PageError};
use crate::page::{Hitch, Located};
use crate::run::{Ending, Flow, Run};
use crate::tools::ToolError;
use crate::workflows::template;
use protocol::ids::{CallId, FrameId};
use protocol::journal::{Body, Effect, EndStatus, Notice, ToolStatus};
use protocol::model::ToolCall;
use protocol::page::Identify;
use protocol::workflow::{Expectation, Step, Values};
use serde_json::{Value, json};
use words::t;

/// For a slow page to show a control, or what a step should bring about.
const PATIENCE_MS: u64 = 10_000;
const POLL_MS: u32 = 150;
/// Of one step in one pass: its control may be covered, and then found to have changed.
const REPAIRS: u32 = 2;

/// The page before a step. What was already so proves nothing about the step.
#[derive(Default)]
struct Before {
    path: Option<String>,
    /// The next step's control was not there.
    lacked_next: bool,
}

/// Doing it again changes nothing on a site.
fn is_harmless(step: &Step) -> bool {
    let sends =
        step.arguments.get("submit").is_some_and(|submit| submit == true) || step.expect != Expectation::default();
    let is_link = step.target.as_ref().is_some_and(|target| target.role == "link") && !step.expect.path.is_empty();
    let only_enters =
        matches!(&*step.tool, "set_field" | "scroll" | "hover" | "navigate" | "wait_for_element") && !sends;
    step.effects.iter().all(|effect| *effect == Effect::Secret) && (step.optional || is_link || only_enters)
}

impl Run<'_> {
    /// Takes a row to its end, from wherever the journal says that it was left.
    pub(super) async fn row(&mut self, row: usize, values: &Values) -> Flow<Result<(), Problem>> {
        self.share_permissions().await?;
        let mut index = match self.take_up(row, values).await? {
            Ok(index) => index,
            Err(problem) => return Ok(Err(problem)),
        };
        let (tabs_before, mut repairs) = (self.tab_count().saturating_sub(1), 0);
        loop {
            let workflow = self.progress()?.workflow;
            let Some(saved) = workflow.steps.get(index) else { return Ok(Ok(())) };
            let step = template::fill(saved, values);
            let next = workflow
                .steps
                .iter()
                .skip(index + 1)
                .find(|next| !next.optional)
                .map(|next| template::fill(next, values));
            let trouble = match self.find_target(&step, next.as_ref()).await? {
                Located::Nothing if step.optional => None,
                Located::Nothing => Some(Trouble::Missing),
                Located::Several => Some(Trouble::Several),
                located => {
                    let before = Before {
                        path: self.path().await,
                        lacked_next: match next.as_ref().filter(|_| !step.expect.text.is_empty()) {
                            Some(next) => self.locate(next).await? == Located::Nothing,
                            None => false,
                        },
                    };
                    self.journal.add(Body::Step { row: row as u32, step: index as u32 });
                    self.context.page.hitch = None;
                    let result = self.perform(&step, saved, &located, tabs_before).await?;
                    let hitch = self.context.page.hitch.take();
                    match result {
                        (ToolStatus::Ok, _) if hitch == Some(Hitch::Unsaved) => {
                            return Ok(Err(t!("replay-server-failed", step = describe(index, &step))));
                        }
                        (ToolStatus::Ok, _) => {
                            if let Err(problem) = self.check(index, values, before).await? {
                                return Ok(Err(problem));
                            }
                            None
                        }
                        (ToolStatus::Unknown, _) if self.is_proven(&step).await? => None,
                        (ToolStatus::Unknown, _) => {
                            return Ok(Err(t!("replay-unknown", step = describe(index, &step))));
                        }
                        (_, _) if step.optional && step.target.is_none() => None,
                        (_, _) if hitch == Some(Hitch::Covered) => Some(Trouble::Covered),
                        (_, text) => {
                            let reason = text.lines().next().unwrap_or_default();
                            return Ok(Err(t!("replay-failed", step = describe(index, &step), reason = reason)));
                        }
                    }
                }
            };
            match trouble {
                None => (index, repairs) = (index + 1, if step.optional { repairs } else { 0 }),
                Some(trouble) if repairs < REPAIRS && self.repair(index, trouble, values).await? => repairs += 1,
                Some(trouble) => return Ok(Err(trouble.told(describe(index, &step)))),
            }
        }
    }

    /// The step to go on with. A row that was not begun, or that can only be begun again, gets its first page.
    async fn take_up(&mut self, row: usize, values: &Values) -> Flow<Result<usize, Problem>> {
        let progress = self.progress()?;
        let left_at = progress
            .at
            .filter(|(at, _)| *at == row)
            .and_then(|(_, index)| Some((index, progress.workflow.steps.get(index)?)));
        let Some((index, saved)) = left_at else { return Ok(self.open_start(row, values).await?.map(|()| 0)) };
        let step = template::fill(saved, values);
        let (browser, tab) = (self.context.page.browser(), self.context.page.tab());
        let is_same_page = browser.ask(tab, FrameId::TOP, Identify).await.is_ok_and(|id| id == progress.document);
        let done = index + usize::from(progress.status == Some(ToolStatus::Ok));
        Ok(match progress.status {
            Some(ToolStatus::Unknown) if self.is_proven(&step).await? => Ok(index + 1),
            Some(ToolStatus::Unknown) => Err(t!("replay-unknown", step = describe(index, &step))),
            Some(ToolStatus::Ok) if is_same_page => self.check(index, values, Before::default()).await?.map(|()| done),
            _ if is_same_page => Ok(index),
            _ if progress.workflow.steps.iter().take(done).all(is_harmless) => {
                self.open_start(row, values).await?.map(|()| 0)
            }
            _ => Err(t!("replay-page-lost", step = describe(index, &step))),
        })
    }

    fn tab_count(&self) -> usize {
        self.conversation.browser.operator().map_or(0, |operator| operator.tabs().len())
    }

    async fn open_start(&mut self, row: usize, values: &Values) -> Flow<Result<(), Problem>> {
        let (home, progress) = (self.conversation.home, self.progress()?);
        if let Some(operator) = self.conversation.browser.operator().filter(|_| row > 0) {
            for tab in operator.tabs().iter().filter(|tab| tab.opener.is_some() && !tab.closed) {
                // One that will not close is in nobody's way.
                operator.close_tab(tab.id).await.ok();
            }
        }
        self.context.page.set_tab(home);
        let url = template::fill_address(&progress.workflow.start, values);
        // Loading the same address with a fragment would keep the page as the last row left it.
        let is_there = self
            .conversation
            .browser
            .tab(home)
            .await
            .is_ok_and(|tab| tab.url.split('#').next() == url.split('#').next());
        let plain = url.split_once('#').filter(|_| is_there).map(|(plain, _)| plain.to_owned());
        for url in plain.into_iter().chain([url]) {
            self.covered = url.parse().ok().map(|url| (crate::web::origin_of(&url), vec![Effect::Disclose]));
            let (mut status, mut text) = self.call("navigate", json!({ "url": url })).await?;
            let dialog = self.conversation.browser.operator().and_then(|operator| operator.dialog(home));
            if dialog.is_some_and(|dialog| dialog.kind == DialogKind::LeavePage) && row > 0 {
                (status, text) = self.call("handle_dialog", json!({ "accept": true })).await?;
            }
            if status != ToolStatus::Ok {
                return Ok(Err(t!("replay-no-start", reason = text.lines().next().unwrap_or_default())));
            }
        }
        Ok(Ok(()))
    }

    /// A page that is changing, or closed to us, shows nothing yet.
    async fn or_nothing<T>(&mut self, seen: Result<T, ToolError>) -> Flow<Option<T>> {
        if matches!(seen, Err(ToolError::Page(PageError::TabClosed))) {
            self.explain(PageError::TabClosed).await?;
        }
        Ok(seen.ok())
    }

    async fn locate(&mut self, step: &Step) -> Flow<Located> {
        let Some(target) = &step.target else { return Ok(Located::Text) };
        self.context.page.quiet = true;
        let located = self.context.page.locate(target).await;
        let mut located = self.or_nothing(located).await?.unwrap_or(Located::Nothing);
        if let Located::Control(number) = &located {
            let found = self.context.page.resolve(&number.as_str().into()).await;
            if !found.is_ok_and(|found| Some(&found.origin) == step.site.as_ref()) {
                located = Located::Nothing;
            }
        }
        self.context.page.quiet = false;
        Ok(located)
    }

    /// Tells whether there is time left for another look.
    async fn wait_a_moment(&self, began_ms: u64) -> bool {
        let Ok(operator) = operator(&*self.conversation.browser) else { return false };
        operator.pause(POLL_MS).await;
        self.journal.host.clock.now_ms().saturating_sub(began_ms) < PATIENCE_MS
    }

    /// Waits for the step's target. An optional one is not waited for once the page is ready for the `next`.
    async fn find_target(&mut self, step: &Step, next: Option<&Step>) -> Flow<Located> {
        let began_ms = self.journal.host.clock.now_ms();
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
    ) -> Flow<(ToolStatus, String)> {
        let (mut tool, mut arguments) = (step.tool.as_str(), step.arguments.clone());
        match (located, &step.target) {
            (Located::Control(number), Some(_)) if matches!(tool, "press_keys" | "type_text") => {
                if !self.has_focus(number).await {
                    return Ok((ToolStatus::Error, t!("replay-no-focus")));
                }
            }
            (Located::Control(number), _) => drop(arguments.insert("ref".into(), number.as_str().into())),
            (_, Some(target)) if tool == "click_ax" => {
                tool = "click";
                arguments.insert("text".into(), json!(target.name));
            }
            (_, Some(target)) => drop(arguments.insert("ref".into(), json!(json!(target.name).to_string()))),
            (_, None) => {}
        }
        // The tabs of earlier rows keep their numbers.
        let number = arguments.get("tab").and_then(Value::as_str).and_then(|tab| tab.parse::<usize>().ok());
        let first =
            operator(&*self.conversation.browser).map_or(1, |it| tab_number(&it.tabs(), self.conversation.home));
        arguments
            .extend(number.map(|number| ("tab".into(), json!(if number > 1 { number + tabs_before } else { first }))));

        // Its text is the user's, and what a model has mended was never approved.
        let progress = self.progress()?;
        let mut is_approved = progress.is_approved && progress.replay.workflow.steps.contains(saved);
        if is_approved && progress.replay.is_standing && !step.effects.is_empty() {
            let all = crate::workflows::list(&self.journal.host.records).await?;
            is_approved = all.iter().any(|it| it.approved && it.workflow == progress.replay.workflow);
        }
        let effects = step.effects.iter().copied().filter(|effect| is_approved && *effect != Effect::Remember);
        self.covered = step.site.clone().map(|site| (site, effects.chain([Effect::Disclose]).collect()));
        self.call(tool, arguments.into()).await
    }

    async fn has_focus(&mut self, number: &str) -> bool {
        let focused =
            crate::act::Place::aim(&mut self.context.page, None).await.ok().and_then(|aim| aim.target?.record.number);
        focused.is_some_and(|focused| number == format!("[{focused}]"))
    }

    /// A denial or a message from the user ends the run, which Continue takes up again.
    async fn call(&mut self, name: &str, arguments: Value) -> Flow<(ToolStatus, String)> {
        let id = CallId(format!("step{:05}", self.journal.next_seq().0));
        self.carry_out(vec![ToolCall { id: id.clone(), name: name.into(), arguments }]).await?;
        self.covered = None;
        let result = self.journal.events().iter().rev().find_map(|event| match &event.body {
            Body::ToolResult { id: of, status, output } if *of == id => Some((*status, output.text.clone())),
            _ => None,
        });
        match result {
            Some((ToolStatus::Denied, _)) => Err(Notice::new("replay_denied", t!("replay-denied")).into()),
            Some((ToolStatus::Skipped, _)) | None => Err(Ending::bare(EndStatus::Stopped)),
            Some(result) => Ok(result),
        }
    }

    async fn path(&self) -> Option<String> {
        let tab = self.context.page.browser().tab(self.context.page.tab()).await.ok()?;
        Some(url::Url::parse(&tab.url).ok()?.path().to_owned())
    }

    /// Whether the page has the path, and the text.
    async fn shows(&mut self, expect: &Expectation) -> Flow<(bool, bool)> {
        let path = self.path().await;
        let has_path = expect.path.is_empty() || path.is_some_and(|path| template::is_path(&expect.path, &path));
        let has_text = expect.text.is_empty() || {
            let seen = self.context.page.has_line(&expect.text).await;
            self.or_nothing(seen).await? == Some(true)
        };
        Ok((has_path, has_text))
    }

    /// Whether the page shows that a step with no known outcome was done.
    async fn is_proven(&mut self, step: &Step) -> Flow<bool> {
        let began_ms = self.journal.host.clock.now_ms();
        // A path with a star may fit the page that the step was to leave.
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

    /// Wording changes more often than meaning, so on the way the next step's target appearing is proof enough. It is not after
    /// the last step that shows anything, nor after one that cannot be undone.
    async fn check(&mut self, index: usize, values: &Values, before: Before) -> Flow<Result<(), Problem>> {
        let workflow = self.progress()?.workflow;
        let Some((step, later)) = workflow.steps.get(index..).and_then(<[Step]>::split_first) else {
            return Ok(Ok(()));
        };
        let is_on_the_way =
            !step.effects.contains(&Effect::Irreversible) && later.iter().any(|it| it.expect != Expectation::default());
        let next = later.iter().find(|next| !next.optional).filter(|next| is_on_the_way && next.target.is_some());
        let next = next.filter(|_| before.lacked_next).map(|next| template::fill(next, values));
        let began_ms = self.journal.host.clock.now_ms();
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
                    step = describe(index, &template::fill(step, values)),
                    expected = expected
                )));
            }
        }
        Ok(Ok(()))
    }
}
