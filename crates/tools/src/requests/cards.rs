//! Puts held requests to the user.

use super::{RequestGuard, Write};
use gate::Verdict;
use journal::Journal;
use protocol::cards::{Card, Decision, ProposedCall, RequestDetails};
use protocol::ids::{CallId, Seq};
use protocol::port::CardAnswer;
use std::cell::Cell;
use std::rc::Rc;
use words::t;

/// Requests that a page makes together arrive within this long, and share a card.
const GATHERING_MS: u32 = 30;
/// More requests than this do not wait, and are refused.
const MAX_WAITING: usize = 100;

pub struct Waiting {
    write: Write,
    /// The user's latest message when it came.
    message: Seq,
    is_allowed: Cell<Option<bool>>,
}

/// Keeps a request among the waiting ones, until it is decided or its future is dropped.
struct Listed(Rc<RequestGuard>, Rc<Waiting>);

impl Drop for Listed {
    fn drop(&mut self) {
        self.0.state.borrow_mut().waiting.retain(|other| !Rc::ptr_eq(other, &self.1));
        self.0.journal.upgrade().into_iter().for_each(|journal| journal.wake());
    }
}

/// Comes to whether the request may be sent. It counts as waiting from this call on.
pub fn ask_about(guard: Rc<RequestGuard>, write: Write) -> impl Future<Output = bool> {
    let is_one_too_many = guard.state.borrow().waiting.len() >= MAX_WAITING;
    let is_allowed = Cell::new(is_one_too_many.then_some(false));
    let waiting = Rc::new(Waiting { write, message: guard.last_user_message(), is_allowed });
    guard.state.borrow_mut().waiting.push(waiting.clone());
    let listed = Listed(guard, waiting);
    async move {
        let Listed(guard, waiting) = &listed;
        if let Some(operator) = guard.browser.upgrade().as_ref().and_then(|browser| browser.operator()) {
            operator.pause(GATHERING_MS).await;
        }
        // A card that closes with no answer, as one does when a call ends, is shown again.
        while let (None, Some(journal)) = (waiting.is_allowed.get(), guard.journal.upgrade()) {
            if let Err(error) = guard.show_card(&journal, waiting).await {
                journal.notice_once(error.into());
                break;
            }
        }
        let is_allowed = waiting.is_allowed.get() == Some(true);
        match is_allowed {
            true => guard.allow(&waiting.write),
            false => guard.refuse(&waiting.write, waiting.message, true),
        }
        if let Some(journal) = guard.journal.upgrade() {
            // What cannot be stored is shown all the same, and the run reports the store's failure.
            journal.flush().await.ok();
        }
        is_allowed
    }
}

impl RequestGuard {
    /// Decides on `first`, and on the requests like it that wait too, unless their card closes with no answer.
    async fn show_card(&self, journal: &Journal, first: &Rc<Waiting>) -> Result<(), host::StoreError> {
        let turn = journal.turn_to_ask().await;
        // An answer to the card before may have settled it.
        let standing = journal.services.records.grants().await?;
        self.state.borrow_mut().standing = standing;
        if first.is_allowed.get().is_some() {
            return Ok(());
        }
        let is_void = self.state.borrow().final_permissions.is_some() || self.last_user_message() != first.message;
        let effects = match self.verdict(&first.write) {
            Verdict::Ask(effects) if !is_void => effects.into_iter().collect(),
            verdict => {
                first.is_allowed.set(Some(verdict == Verdict::Allow));
                return Ok(());
            }
        };
        let is_alike = |other: &Rc<Waiting>| {
            let (this, that) = (&first.write, &other.write);
            other.is_allowed.get().is_none() && (&this.site, this.impact.effect()) == (&that.site, that.impact.effect())
        };
        let alike: Vec<_> = self.state.borrow().waiting.iter().filter(|other| is_alike(other)).cloned().collect();
        let id = |place: usize| CallId(format!("request{}-{place}", journal.next_seq().0));
        let steps: Vec<_> = alike.iter().enumerate().map(|(place, it)| proposal(id(place), &it.write)).collect();
        let ids: Vec<_> = steps.iter().map(|step| step.id.clone()).collect();
        let tool = first.write.step.as_ref().map(|step| step.tool.clone()).unwrap_or_default();
        let card =
            Card::Approval { effects, origins: vec![first.write.site.clone()], tool, steps, sources: Vec::new() };
        let Some(answer) = turn.ask(card).await? else { return Ok(()) };
        let is_yes =
            |id: &CallId| answer != CardAnswer::Approval(Decision::Deny) && !journal.state().left_out.contains(id);
        for (waiting, id) in alike.iter().zip(&ids) {
            waiting.is_allowed.set(Some(is_yes(id)));
            // It is a yes to the step, as one before the click would have been.
            if let Some(step) = waiting.write.step.as_ref().filter(|_| ids.iter().all(is_yes)) {
                step.allowed.set(step.allowed.get().max(waiting.write.impact));
            }
        }
        Ok(())
    }
}

fn proposal(id: CallId, Write { request, impact, site, step }: &Write) -> ProposedCall {
    let call = step.as_ref().map(|step| step.call.clone()).unwrap_or_default();
    let deleted = request.deleted_name().map(|name| (t!("approval-deletes"), name));
    ProposedCall {
        id,
        origins: vec![site.clone()],
        values: deleted.into_iter().chain(step.iter().flat_map(|it| it.values())).collect(),
        consequence: impact.consequence(),
        request: Some(RequestDetails { is_held: true, ..request.details() }),
        ..call
    }
}
