//! Puts a run's tab behind the gate again after the background was restarted under it.

use super::Dispatcher;
use crate::requests::TakenStep;
use gate::{Impact, Step};
use host::ActionKind;
use journal::RunResult;
use protocol::cards::{Consequence, Effect, ProposedCall};
use protocol::journal::{Body, Event, ToolStatus};

impl Dispatcher {
    /// Does nothing in a run that has yet to act. If an action was cut short, the yes to it still covers its request,
    /// which the browser may be holding.
    pub async fn take_tab_back(&mut self) -> RunResult {
        let Some(allowed) = allowed_by_last_action(&self.journal.events()) else { return Ok(()) };
        self.apply_permissions().await?;
        let step = TakenStep::new(Step::default(), "", ProposedCall::default());
        step.allowed.set(allowed);
        self.requests.begin_step(step);
        self.requests.end_call();
        if let Some(operator) = self.browser.operator().filter(|_| self.journal.state().paused.is_none()) {
            // A tab that has gone is reported by the look at the page that comes next.
            operator.begin(self.fetcher().page.tab(), ActionKind::Operate).await.ok();
        }
        Ok(())
    }
}

/// `None` if the latest run has had no action.
fn allowed_by_last_action(events: &[Event]) -> Option<Impact> {
    let run = || events.iter().rev().map(|event| &event.body).take_while(|body| !matches!(body, Body::Start { .. }));
    let (action, effects) = run().find_map(|body| match body {
        Body::Intent { id, effects, .. } if effects.contains(&Effect::Act) => Some((id, effects)),
        _ => None,
    })?;
    let latest_result = run().find_map(|body| match body {
        Body::ToolResult { id, status, .. } if *status != ToolStatus::Skipped => Some((id, *status)),
        _ => None,
    });
    Some(match () {
        () if latest_result != Some((action, ToolStatus::Unknown)) => Impact::Harmless,
        () if effects.contains(&Effect::Irreversible) => Impact::Irreversible(Consequence::Unspecified),
        () if effects.contains(&Effect::Change) => Impact::Change,
        () => Impact::Harmless,
    })
}
