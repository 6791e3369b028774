//! A conversation, as the host uses it: the user's commands in, runs out.

mod edits;
mod jobs;

use crate::run::{self, Shared};
use crate::sent_request;
use futures::future::LocalBoxFuture;
use host::{Browser, Models, StoreError, command_error};
use journal::{Ending, Journal, Services, drafts};
use page::Page;
use protocol::cards::{Card, Decision};
use protocol::ids::{ConversationId, Seq, TabId};
use protocol::journal::{Body, EndStatus, Event, Mode, Notice};
use protocol::port::{CardAnswer, CommandError, EVENTS_PER_PAGE, Overview, SentRequest};
use protocol::rows::RowsPlan;
use protocol::workflow::WorkflowRun;
use std::collections::BTreeSet;
use std::rc::Rc;
use transfers::Fetcher;
use words::t;
use workflows::{PreparedReplay, ValueKind};

/// The longest message, in bytes. It is several times what the largest windows hold.
const MAX_MESSAGE_BYTES: usize = 4_000_000;

/// A table may name a file for each of its rows.
const MAX_FILES_PER_WORKFLOW: usize = 5_000;

/// A run that has started. The host drives it to its end, and keeps itself alive meanwhile.
pub type Running = LocalBoxFuture<'static, ()>;

pub struct Conversation {
    shared: Rc<Shared>,
}

impl Conversation {
    /// If the journal ends within a run, follow this with [`Self::recover`].
    pub async fn open(
        services: Services,
        models: Rc<dyn Models>,
        id: ConversationId,
        browser: Rc<dyn Browser>,
        tab: TabId,
    ) -> Result<Rc<Self>, StoreError> {
        let shared = Shared::new(Journal::open(services, id).await?, models, browser, tab);
        Ok(Rc::new(Self { shared: Rc::new(shared) }))
    }

    pub fn journal(&self) -> &Journal {
        &self.shared.journal
    }

    pub fn id(&self) -> &ConversationId {
        &self.journal().id
    }

    pub fn overview(&self) -> Overview {
        self.journal().state().overview()
    }

    pub fn streamed_text(&self) -> String {
        self.shared.streamed.borrow().clone()
    }

    pub fn is_running(&self) -> bool {
        self.journal().state().running
    }

    /// Whether a run is under way that opened this tab or was given it.
    pub fn is_using_tab(&self, tab: TabId) -> bool {
        self.is_running() && self.shared.browser.operator().is_some_and(|it| it.tabs().iter().any(|own| own.id == tab))
    }

    /// The page of events that ends just before `before`, or the latest one.
    pub fn events(&self, before: Option<Seq>) -> Vec<Event> {
        let events = self.journal().published_events();
        let end = events.partition_point(|event| before.is_none_or(|before| event.seq < before));
        events[end.saturating_sub(EVENTS_PER_PAGE)..end].to_vec()
    }

    /// Starts a task, or gives the message to the run under way.
    pub async fn send(&self, text: &str, mode: Mode) -> Result<Option<Running>, CommandError> {
        let text = checked_message(text)?;

        // A tab that cannot be read is reported by the run, so that the message is kept.
        let origin = self.shared.browser.tab(self.shared.home).await.ok().and_then(|tab| tab.origin);
        self.until_closed().await;
        if self.is_running() {
            return self.steer(text).await.map(|()| None);
        }
        self.journal().add(Body::User { text });
        self.journal().add(Body::Start { mode, origin });
        self.shared.last_tab.set(self.shared.home);
        Ok(Some(self.start()))
    }

    /// What running a workflow for a table would do. Nothing is sent.
    pub async fn plan_rows(&self, run: &WorkflowRun) -> Result<RowsPlan, CommandError> {
        workflows::plan_rows(self.journal(), &*self.shared.browser, run).await
    }

    /// Starts a workflow's run.
    pub async fn replay(&self, run: &WorkflowRun, values: ValueKind) -> Result<Option<Running>, CommandError> {
        let replay = PreparedReplay::new(self.journal(), &*self.shared.browser, run, values).await?;
        let origin = self.shared.browser.tab(self.shared.home).await.ok().and_then(|tab| tab.origin);
        self.until_closed().await;
        if !self.is_running() {
            self.attach(&run.files, MAX_FILES_PER_WORKFLOW).await?;
            for table in run.rows.iter() {
                drafts::delete(&self.journal().services, &table.id).await?;
            }
        }
        if self.is_running() {
            return Err(command_error(t!("conversation-busy")));
        }
        replay.begin(self.journal(), origin);
        self.shared.last_tab.set(self.shared.home);
        Ok(Some(self.start()))
    }

    /// Goes on after a pause, or starts another run on the same task, in `mode`.
    pub async fn resume(&self, mode: Mode) -> Result<Option<Running>, CommandError> {
        self.until_closed().await;
        if self.is_running() {
            self.shared.control.resume();
            return self.flush().await.map(|()| None);
        }
        if self.journal().state().last_user_message == Seq(0) {
            return Err(command_error(t!("nothing-to-continue")));
        }
        self.journal().add(Body::Start { mode, origin: None });
        Ok(Some(self.start()))
    }

    pub async fn pause(&self) -> Result<(), CommandError> {
        self.shared.control.pause();
        self.flush().await
    }

    pub fn stop(&self) {
        self.shared.control.stop(Ending::new(EndStatus::Stopped));
    }

    pub fn tab_closed(&self) {
        self.shared.control.stop(Ending::tab_closed());
    }

    /// The browser may be quitting, so the conversation stays listed as unfinished, to be offered again.
    pub fn window_closed(&self) {
        self.shared.control.stop(Ending::interrupted());
    }

    pub async fn answer(&self, seq: Seq, answer: CardAnswer) -> Result<(), CommandError> {
        let card = self.open_card(seq)?;
        let body = match (card, answer) {
            (Card::Approval { effects, origins, .. }, CardAnswer::Approval(decision)) => {
                if decision == Decision::Always {
                    self.shared
                        .journal
                        .services
                        .records
                        .edit_grants(|grants| gate::grant(grants, &effects, &origins))
                        .await?;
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
            _ => return Err(command_error(t!("card-mismatch"))),
        };
        self.journal().add(body);
        self.flush().await
    }

    /// Names the tab that the latest run was in, as an earlier worker noted it.
    pub fn set_last_tab(&self, tab: TabId) {
        self.shared.last_tab.set(tab);
    }

    /// Goes on with a run that was under way when the background last stopped. No begun action is repeated.
    pub fn recover(&self) -> Option<Running> {
        self.is_running().then(|| {
            self.journal().abandon_calls("the extension restarted");
            let text = t!("recovered");
            self.journal().add(Body::Notice(Notice::new("recovered", text)));
            self.start()
        })
    }

    /// Ends a run that was cut short in a way after which it should not go on unasked.
    pub async fn interrupt(&self) -> Result<(), StoreError> {
        if self.is_running() {
            self.journal().abandon_calls("the extension stopped");
            let page = Page::new(self.shared.browser.clone(), self.shared.home);
            workflows::save_results(self.journal(), &Fetcher::new(page, self.shared.journal.clone())).await;
            self.journal().add(Ending::interrupted().into());
            self.journal().flush().await?;
            self.journal().update_listing(false).await?;
        }
        Ok(())
    }

    /// The request whose reply led to the event `step`.
    pub async fn sent_for(&self, step: Seq) -> Result<SentRequest, CommandError> {
        sent_request::sent_for(self.journal(), step).await
    }

    fn start(&self) -> Running {
        self.shared.control.reset();
        Box::pin(run::drive(self.shared.clone()))
    }

    async fn steer(&self, text: String) -> Result<(), CommandError> {
        let card = self.journal().state().card.clone();
        self.journal().add(match card {
            Some((card, Card::Question { .. })) => Body::Answer { card, text },
            _ => Body::User { text },
        });
        self.shared.control.resume();
        self.flush().await
    }

    /// Waits until a run that is being driven has stored and shown what started it, or has failed to.
    pub async fn until_begun(&self) {
        self.journal().until_published().await;
    }

    /// Waits out a run that is ending.
    pub async fn until_closed(&self) {
        self.shared.control.until_closed().await;
    }

    fn open_card(&self, seq: Seq) -> Result<Card, CommandError> {
        let open = self.journal().state().card.clone().filter(|(open, _)| *open == seq);
        open.map(|(_, card)| card).ok_or_else(|| command_error(t!("card-closed")))
    }

    async fn flush(&self) -> Result<(), CommandError> {
        Ok(self.journal().flush().await?)
    }
}

fn checked_message(text: &str) -> Result<String, CommandError> {
    match text.trim() {
        "" => Err(command_error(t!("message-empty"))),
        text if text.len() > MAX_MESSAGE_BYTES => Err(command_error(t!("message-too-long"))),
        text => Ok(text.to_owned()),
    }
}
