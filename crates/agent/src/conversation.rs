//! A conversation, as the host uses it: the user's commands in, runs out.

use crate::gate;
use crate::host::{Browser, Host, StoreError};
use crate::journal::Journal;
use crate::run::{self, Ending};
use futures::future::LocalBoxFuture;
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::journal::{Body, Card, Decision, EndStatus, Event, Mode, Notice, PauseReason};
use protocol::port::{CardAnswer, EVENTS_PER_PAGE, Overview, Refusal, Sent};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use words::t;

/// The longest message, in bytes. It is several times what the largest windows hold.
const MESSAGE_LIMIT: usize = 4_000_000;

/// A run that has started. The host drives it to its end, and keeps itself alive meanwhile.
pub type Running = LocalBoxFuture<'static, ()>;

pub struct Conversation {
    pub(crate) journal: Rc<Journal>,
    pub(crate) browser: Rc<dyn Browser>,
    /// The tab that the conversation is shown for.
    pub(crate) home: TabId,
    /// The tab that the latest run ended in, where Continue goes on.
    pub(crate) last_tab: Cell<TabId>,
    /// Set from outside to end the run.
    pub(crate) halt: RefCell<Option<Ending>>,
    /// The run has its ending and is only tidying up, so it can take no more messages.
    pub(crate) closing: Cell<bool>,
    /// The user asked for a pause during a call. The page becomes theirs once that is over.
    pub(crate) pausing: Cell<bool>,
    /// The user asked for a compaction during a run.
    pub(crate) compacting: Cell<bool>,
    /// The part of the navigator's reply that has come so far.
    pub(crate) streamed: RefCell<String>,
}

impl Conversation {
    /// If the journal ends within a run, follow this with [`Self::recover`].
    pub async fn open(
        host: Host,
        id: ConversationId,
        browser: Rc<dyn Browser>,
        tab: TabId,
    ) -> Result<Rc<Self>, StoreError> {
        let journal = Rc::new(Journal::open(host, id).await?);
        let (halt, closing, pausing, compacting, streamed) = Default::default();
        Ok(Rc::new(Self {
            journal,
            browser,
            home: tab,
            last_tab: Cell::new(tab),
            halt,
            closing,
            pausing,
            compacting,
            streamed,
        }))
    }

    pub fn id(&self) -> &ConversationId {
        &self.journal.id
    }

    pub fn overview(&self) -> Overview {
        self.journal.state().overview()
    }

    pub fn streamed_text(&self) -> String {
        self.streamed.borrow().clone()
    }

    pub fn is_running(&self) -> bool {
        self.journal.state().running
    }

    /// Whether a run is under way that opened this tab or was given it.
    pub fn works_in(&self, tab: TabId) -> bool {
        self.is_running() && self.browser.operator().is_some_and(|it| it.tabs().iter().any(|own| own.id == tab))
    }

    /// The page of events that ends just before `before`, or the latest one.
    pub fn events(&self, before: Option<Seq>) -> Vec<Event> {
        let events = self.journal.told_events();
        let end = events.partition_point(|event| before.is_none_or(|before| event.seq < before));
        events[end.saturating_sub(EVENTS_PER_PAGE)..end].to_vec()
    }

    /// Starts a task, or gives the message to the run under way.
    pub async fn send(self: &Rc<Self>, text: &str, mode: Mode) -> Result<Option<Running>, Refusal> {
        let text = checked_message(text)?;

        // A tab that cannot be read is reported by the run, so that the message is kept.
        let origin = self.browser.tab(self.home).await.ok().and_then(|tab| tab.origin);
        self.until_closed().await;
        if self.is_running() {
            return self.steer(text).await.map(|()| None);
        }
        self.journal.add(Body::User { text });
        self.journal.add(Body::Start { mode, origin });
        self.last_tab.set(self.home);
        Ok(Some(self.start()))
    }

    /// Goes on after a pause, or starts another run on the same task, in `mode`.
    pub async fn resume(self: &Rc<Self>, mode: Mode) -> Result<Option<Running>, Refusal> {
        self.until_closed().await;
        if self.is_running() {
            self.unpause();
            return self.flush().await.map(|()| None);
        }
        if self.journal.state().last_user_message == Seq(0) {
            return Err(refusal(t!("nothing-to-continue")));
        }
        self.journal.add(Body::Start { mode, origin: None });
        Ok(Some(self.start()))
    }

    pub async fn pause(&self) -> Result<(), Refusal> {
        self.pausing.set(self.is_running());
        if !self.journal.state().is_in_call() {
            self.hand_over();
        }
        self.flush().await
    }

    /// Begins the pause that was asked for, if any.
    pub(crate) fn hand_over(&self) {
        if self.pausing.take() && self.journal.state().paused.is_none() {
            self.journal.add(Body::Paused { reason: PauseReason::User });
        }
    }

    pub fn stop(&self) {
        self.halt_with(Ending::bare(EndStatus::Stopped));
    }

    pub fn tab_closed(&self) {
        self.halt_with(run::tab_closed().into());
    }

    /// The browser may be quitting, so the conversation stays listed as unfinished, to be offered again.
    pub fn window_closed(&self) {
        self.halt_with(Ending::interrupted());
    }

    pub async fn answer(&self, seq: Seq, answer: CardAnswer) -> Result<(), Refusal> {
        let card = self.open_card(seq)?;
        let body = match (card, answer) {
            (Card::Approval { effects, origins, .. }, CardAnswer::Approval(decision)) => {
                if decision == Decision::Always {
                    self.journal.host.records.edit_grants(|grants| gate::grant(grants, &effects, &origins)).await?;
                    self.open_card(seq)?;
                }
                Body::Approval { card: seq, effects, origins, decision, left_out: Vec::new() }
            }
            (Card::Approval { effects, origins, steps, .. }, CardAnswer::AllBut(left_out)) => {
                let ticked = steps.iter().filter(|step| !left_out.contains(&step.id));
                let sites: BTreeSet<_> = ticked.clone().flat_map(|step| step.origins.iter().cloned()).collect();
                match ticked.count() == 0 {
                    true => Body::Approval { card: seq, effects, origins, decision: Decision::Deny, left_out },
                    false => Body::Approval {
                        card: seq,
                        effects,
                        origins: sites.into_iter().collect(),
                        decision: Decision::Once,
                        left_out,
                    },
                }
            }
            (Card::Question { .. }, CardAnswer::Question(text)) => {
                Body::Answer { card: seq, text: checked_message(&text)? }
            }
            (Card::Plan { .. }, CardAnswer::Plan(approved)) => Body::Plan { card: seq, approved },
            _ => return Err(refusal(t!("card-mismatch"))),
        };
        self.journal.add(body);
        self.flush().await
    }

    /// Names the tab that the latest run was in, as an earlier worker noted it.
    pub fn was_last_in(&self, tab: TabId) {
        self.last_tab.set(tab);
    }

    /// Goes on with a run that was under way when the background last stopped. No begun action is repeated.
    pub fn recover(self: &Rc<Self>) -> Option<Running> {
        self.is_running().then(|| {
            run::abandon_calls(&self.journal, "the extension restarted");
            let text = t!("recovered");
            self.journal.add(Body::Notice(Notice::new("recovered", text)));
            self.start()
        })
    }

    /// Ends a run that was cut short in a way after which it should not go on unasked.
    pub async fn interrupt(&self) -> Result<(), StoreError> {
        if self.is_running() {
            run::abandon_calls(&self.journal, "the extension stopped");
            self.journal.add(Ending::interrupted().into());
            self.journal.flush().await?;
            self.journal.list(false).await?;
        }
        Ok(())
    }

    /// The request whose reply led to the event `step`.
    pub async fn sent_for(&self, step: Seq) -> Result<Sent, Refusal> {
        crate::sent::sent_for(&self.journal, step).await
    }

    pub(crate) fn start(self: &Rc<Self>) -> Running {
        self.halt.take();
        self.closing.set(false);
        self.pausing.set(false);
        Box::pin(run::drive(self.clone()))
    }

    async fn steer(&self, text: String) -> Result<(), Refusal> {
        let card = self.journal.state().card.clone();
        self.journal.add(match card {
            Some((card, Card::Question { .. })) => Body::Answer { card, text },
            _ => Body::User { text },
        });
        self.unpause();
        self.flush().await
    }

    fn unpause(&self) {
        self.pausing.set(false);
        if self.journal.state().paused.is_some() {
            self.journal.add(Body::Resumed);
        }
    }

    pub(crate) fn halt_with(&self, ending: Ending) {
        if self.is_running() {
            self.halt.borrow_mut().get_or_insert(ending);
            self.closing.set(true);
            self.journal.wake();
        }
    }

    /// Waits until a run that is being driven has stored and shown what started it, or has failed to.
    pub async fn until_begun(&self) {
        self.journal.until_told().await;
    }

    /// Waits out a run that is ending.
    pub async fn until_closed(&self) {
        self.journal.until(|state| (!state.running || !self.closing.get()).then_some(())).await;
    }

    fn open_card(&self, seq: Seq) -> Result<Card, Refusal> {
        let open = self.journal.state().card.clone().filter(|(open, _)| *open == seq);
        open.map(|(_, card)| card).ok_or_else(|| refusal(t!("card-closed")))
    }

    async fn flush(&self) -> Result<(), Refusal> {
        Ok(self.journal.flush().await?)
    }
}

fn checked_message(text: &str) -> Result<String, Refusal> {
    match text.trim() {
        "" => Err(refusal(t!("message-empty"))),
        text if text.len() > MESSAGE_LIMIT => Err(refusal(t!("message-too-long"))),
        text => Ok(text.to_owned()),
    }
}

pub fn refusal(text: impl ToString) -> Refusal {
    Refusal { text: text.to_string(), field: None }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        refusal(error)
    }
}
