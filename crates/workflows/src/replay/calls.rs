//! A replay's dealings with the dispatcher and the page: making a call, loading a page, looking, and waiting.

use super::{Flow, Halt, Replayer};
use crate::template;
use host::{Dialog, DialogKind, PageError, origin_of};
use journal::{ASIDE, Ending, RunResult};
use page::{ActionError, Located, operator};
use protocol::cards::Effect;
use protocol::ids::{CallId, Origin};
use protocol::journal::{EndStatus, Notice, ToolStatus};
use protocol::model::ToolCall;
use protocol::workflow::{ElementLocator, ToolStep};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tools::{Caller, Outcome, names};
use words::t;

/// How long a slow page may take to show a control, or what a step should bring about.
pub const PAGE_TIMEOUT_MS: u64 = 10_000;
const POLL_MS: u32 = 150;

/// What the user has allowed one call of a workflow to do, on its site, without a card.
#[derive(Default)]
pub struct Preapproval {
    pub site: Option<Origin>,
    pub effects: Vec<Effect>,
}

impl Caller for Preapproval {
    fn is_preapproved(&self, effects: &BTreeSet<Effect>, origins: &[Origin]) -> bool {
        self.site.as_ref().is_some_and(|site| origins.iter().all(|origin| origin == site))
            && effects.iter().all(|effect| self.effects.contains(effect))
    }
}

/// Whether a call is the one that the latest step stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Step,
    Aside,
}

pub fn denial() -> Ending {
    Notice::new("replay_denied", t!("replay-denied")).into()
}

pub fn first_line(outcome: &Outcome) -> &str {
    outcome.text.lines().next().unwrap_or_default()
}

impl Replayer<'_> {
    /// A denial or a message from the user ends the run, which Continue takes up again.
    pub(super) async fn call(
        &mut self,
        kind: CallKind,
        name: &str,
        arguments: Value,
        mut preapproval: Preapproval,
    ) -> RunResult<Outcome> {
        let prefix = if kind == CallKind::Step { "step" } else { ASIDE };
        let call =
            ToolCall { id: CallId(format!("{prefix}{:05}", self.journal.next_seq().0)), name: name.into(), arguments };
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

    async fn answer_dialog(&mut self, accept: bool) -> RunResult<Outcome> {
        self.call(CallKind::Aside, names::HANDLE_DIALOG, json!({ "accept": accept }), Preapproval::default()).await
    }

    /// Loads an address anew in the current tab. Only if the page there `is_ours` is what it has unsaved given up.
    pub(super) async fn load(&mut self, url: &str, is_ours: bool) -> Flow {
        if is_ours && self.open_dialog().is_some() {
            // It failed the step before. If it stays, the navigation below says so.
            self.answer_dialog(false).await?;
        }
        // Loading the same address with a fragment would keep the page as it was left.
        let is_there = self.address().await.split('#').next() == url.split('#').next();
        let plain = url.split_once('#').filter(|_| is_there).map(|(plain, _)| plain);
        for url in plain.into_iter().chain([url]) {
            let preapproval =
                Preapproval { site: url.parse().ok().map(|url| origin_of(&url)), effects: vec![Effect::Disclose] };
            let mut outcome = self.call(CallKind::Aside, names::NAVIGATE, json!({ "url": url }), preapproval).await?;
            if is_ours && self.open_dialog().is_some_and(|dialog| dialog.kind == DialogKind::LeavePage) {
                outcome = self.answer_dialog(true).await?;
            }
            if outcome.status != ToolStatus::Ok {
                return Err(Halt::Failed(t!("replay-no-start", reason = first_line(&outcome))));
            }
        }
        Ok(())
    }

    pub(super) fn open_dialog(&self) -> Option<Dialog> {
        self.browser.operator()?.dialog(self.dispatcher.fetcher().page.tab())
    }

    /// Empty if the tab has gone.
    pub(super) async fn address(&self) -> String {
        self.browser.tab(self.dispatcher.fetcher().page.tab()).await.map(|tab| tab.url).unwrap_or_default()
    }

    pub(super) async fn path(&self) -> String {
        template::path_of(&self.address().await)
    }

    /// `None` for a page that is changing or cannot be read. The closing of the conversation's tab ends the run.
    pub(super) async fn or_nothing<T>(&mut self, seen: Result<T, ActionError>) -> RunResult<Option<T>> {
        if matches!(seen, Err(ActionError::Page(PageError::TabClosed))) {
            self.dispatcher.explain(PageError::TabClosed).await?;
        }
        Ok(seen.ok())
    }

    pub(super) async fn locate(&mut self, step: &ToolStep) -> RunResult<Located> {
        let Some(target) = &step.target else { return Ok(Located::Text) };
        Ok(self.locate_on(target, step.site.as_ref()).await?.unwrap_or(Located::Nothing))
    }

    /// `None` if the page cannot be read.
    pub(super) async fn locate_on(
        &mut self,
        target: &ElementLocator,
        site: Option<&Origin>,
    ) -> RunResult<Option<Located>> {
        self.dispatcher.page().omits_view_in_errors = true;
        let located = self.dispatcher.page().locate(target).await;
        let mut located = self.or_nothing(located).await?;
        if let (Some(Located::Control(number)), Some(site)) = (&located, site) {
            let found = self.dispatcher.page().resolve(&number.as_str().into()).await;
            if !found.is_ok_and(|found| found.origin == *site) {
                located = Some(Located::Nothing);
            }
        }
        self.dispatcher.page().omits_view_in_errors = false;
        Ok(located)
    }

    pub(super) async fn shows_sign_in(&mut self) -> RunResult<bool> {
        let seen = self.dispatcher.page().shows_sign_in().await;
        Ok(self.or_nothing(seen).await? == Some(true))
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.journal.services.clock.now_ms()
    }

    /// Tells whether there is time left for another look.
    pub(super) async fn wait_a_moment(&self, began_ms: u64, limit_ms: u64) -> bool {
        let Ok(operator) = operator(&*self.browser) else { return false };
        operator.pause(POLL_MS).await;
        self.now_ms().saturating_sub(began_ms) < limit_ms
    }
}
