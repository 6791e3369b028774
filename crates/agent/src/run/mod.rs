//! The loop: ask the model, carry out its calls, and go round until something ends the run.

mod approval;
mod calls;
mod files;
mod model;
mod navigator;
mod planner;
mod replay;
mod skills;
mod study;
mod vision;

pub use calls::abandon_calls;

use crate::context::transcript::Images;
use crate::conversation::Conversation;
use crate::gate::{Fence, Readable};
use crate::host::{PageError, StoreError};
use crate::journal::Journal;
use crate::loops::{Looping, Loops};
use crate::page::Page;
use crate::reader;
use crate::tools::{Claim, Context, ToolError};
use futures::future::{Either, select};
use model::Team;
use protocol::ids::{CallId, Origin, Seq};
use protocol::journal::{Body, Effect, EndStatus, Mode, Notice, Output, PauseReason, Reply};
use protocol::model::Tier;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::pin::pin;
use std::rc::Rc;
use words::t;

/// Replies in a row with nothing usable in them, after which the run gives up.
const UNUSABLE_REPLIES: u32 = 4;

/// How a run ends. Its steps return this as their error, so that `?` ends it.
#[derive(Clone, Debug)]
pub struct Ending {
    status: EndStatus,
    answer: String,
    problem: Option<Notice>,
}

type Flow<T = ()> = Result<T, Ending>;

impl Ending {
    pub fn bare(status: EndStatus) -> Self {
        Self { status, answer: String::new(), problem: None }
    }

    pub fn interrupted() -> Self {
        Self { problem: Some(Notice::new("interrupted", t!("interrupted"))), ..Self::bare(EndStatus::Interrupted) }
    }
}

impl From<Notice> for Ending {
    fn from(problem: Notice) -> Self {
        Self { problem: Some(problem), ..Self::bare(EndStatus::Failed) }
    }
}

impl From<StoreError> for Ending {
    fn from(error: StoreError) -> Self {
        Notice::from(error).into()
    }
}

impl From<Claim> for Ending {
    fn from(claim: Claim) -> Self {
        let status = if claim.success == Some(false) { EndStatus::Unsuccessful } else { EndStatus::Finished };
        Self { status, answer: claim.summary, problem: None }
    }
}

impl From<Ending> for Body {
    fn from(Ending { status, answer, problem }: Ending) -> Self {
        Self::End { status, answer, problem }
    }
}

pub fn tab_closed() -> Notice {
    Notice::new("tab_closed", t!("tab-closed"))
}

/// Takes a started run to its `End` event. Stop drops the work wherever it is, which aborts any request.
pub async fn drive(conversation: Rc<Conversation>) {
    let journal = conversation.journal.clone();
    let page = Page::new(conversation.browser.clone(), conversation.last_tab.get());
    let mut context = Context::new(page, journal.clone());
    let ending = {
        let halted = pin!(journal.until(|_| conversation.halt.borrow().clone()));
        match select(halted, pin!(Run::work(&conversation, &mut context))).await {
            Either::Left((ending, _)) | Either::Right((Err(ending), _)) => ending,
        }
    };
    conversation.closing.set(true);
    conversation.last_tab.set(context.page.tab());

    let streamed = conversation.streamed.take();
    if ending.status == EndStatus::Stopped && !streamed.trim().is_empty() {
        journal.add(Body::Reply(Reply { text: streamed, ..Reply::default() }));
    }
    abandon_calls(&journal, "the run ended");
    if let Some((tab, operator)) = context.page.visiting.zip(conversation.browser.operator()) {
        // One that cannot be closed is the user's to close.
        operator.close_tab(tab).await.ok();
    }
    conversation.browser.release().await;
    if let Some(inspector) = conversation.browser.inspector() {
        inspector.stop().await;
    }
    if context.page.numbered_to().0 > 0
        && let Err(error) = journal.host.records.save_numbering(&journal.id, context.page.save()).await
    {
        journal.notice_once(error.into());
    }
    if let Err(error) = journal.list(ending.status == EndStatus::Interrupted).await {
        journal.notice_once(error.into());
    }
    journal.add(ending.into());
    if conversation.compacting.take() {
        conversation.compact();
    }
    if let Err(error) = journal.flush().await {
        journal.notice_once(error.into());
        // This tells the user of the failure, and fails again only for the same reason.
        journal.flush().await.ok();
    }
}

struct Run<'a> {
    conversation: &'a Conversation,
    journal: &'a Journal,
    context: &'a mut Context,
    team: Team,
    images: Images,
    loops: Loops,
    /// The user's latest message when the navigator was last asked. A later one steers the run.
    heard: Seq,
    /// The latest view, until something may have changed the page.
    fresh_view: Option<String>,
    unusable_replies: u32,
    rejected_claims: u32,
    approved: BTreeMap<CallId, approval::Approved>,
    last_action_was_irreversible: bool,
    /// The site of a replay's step, and what the user has allowed it there.
    covered: Option<(Origin, Vec<Effect>)>,
}

impl<'a> Run<'a> {
    async fn work(conversation: &'a Conversation, context: &'a mut Context) -> Flow<Infallible> {
        let journal = &*conversation.journal;
        journal.list(true).await?;
        journal.flush().await?;
        let numbering = journal.host.records.numbering(&journal.id).await?;
        context.page.restore(numbering.as_deref(), journal.state().numbered_to);
        let is_replay = journal.state().task.replay.is_some();
        let mut run = Run {
            conversation,
            journal,
            context,
            team: if is_replay { Team::without_models(journal).await? } else { Team::assemble(journal).await? },
            images: Images::new(),
            loops: Loops::default(),
            heard: Seq(0),
            fresh_view: None,
            unusable_replies: 0,
            rejected_claims: 0,
            approved: BTreeMap::new(),
            last_action_was_irreversible: false,
            covered: None,
        };
        if is_replay {
            return run.replay().await;
        }
        run.open_epoch()?;
        run.take_up_skills().await?;
        run.show_files().await?;
        run.observe().await?;
        loop {
            run.step().await?;
        }
    }

    async fn step(&mut self) -> Flow {
        if self.journal.state().steps >= self.team.settings.step_limit {
            return Err(Ending::bare(EndStatus::StepLimit));
        }
        self.pause_at_spending_cap();
        self.wait_while_paused().await?;
        if self.conversation.compacting.take() && self.conversation.compact().is_some() {
            self.context.page.forget_shown();
            self.observe().await?;
        }
        self.heard = self.journal.state().last_user_message;
        self.show_files().await?;
        self.take_up_skills().await?;
        self.review_if_due().await?;
        if !self.plan_if_due().await? {
            return Ok(());
        }
        let Some(reply) = self.ask_navigator().await? else { return Ok(()) };

        let malformed = reply.calls.iter().any(|call| call.arguments.is_string());
        let empty = reply.calls.is_empty() && reply.text.trim().is_empty();
        // Half an answer is worth showing, but half a step is no end to a task.
        let unfinished = reply.calls.is_empty() && reply.cut_off && self.team.offer.mode != Mode::Ask;
        if reply.calls.is_empty() && !empty && !unfinished {
            // The planner's objection, if any, reaches the navigator as a review.
            self.finish(Claim { summary: reply.text, success: None }).await?;
        }
        self.carry_out(reply.calls).await?;
        self.count_unusable(malformed || empty || unfinished)?;
        if unfinished {
            self.guide("Your reply was cut off, and nothing in it was done. Reply more briefly.");
        } else if empty {
            self.guide("Your reply was empty. Call a tool or give the answer.");
        }
        self.watch_for_loops()
    }

    /// Ends the run, unless the user has more to say or the planner objects. Then it gives the reason.
    async fn finish(&mut self, claim: Claim) -> Flow<String> {
        let is_postponed = std::mem::take(&mut self.context.postponed);
        let checked = if is_postponed { Ok(claim.into()) } else { self.check_claim(claim).await? };
        let ending = match checked {
            Ok(ending) => ending,
            Err(objection) => return Ok(objection),
        };
        if self.is_steered() {
            return Ok("Not finished: the user has written again.".to_owned());
        }
        if ending.status == EndStatus::Unsuccessful {
            self.offer_next_tier();
        }
        self.conversation.closing.set(true);
        Err(ending)
    }

    fn offer_next_tier(&self) {
        let tier = match self.team.offer.tier {
            Tier::Compact => Tier::Mid,
            Tier::Mid | Tier::Full => Tier::Full,
        };
        if (crate::tools::Offer { tier, ..self.team.offer }).tools().count() > self.team.offer.tools().count() {
            let text = t!("tier-needed", tier = words::tier(tier));
            self.journal.notice_once(Notice { offer_tier: Some(tier), ..Notice::new("tier_needed", text) });
        }
    }

    fn count_unusable(&mut self, unusable: bool) -> Flow {
        self.unusable_replies = if unusable { self.unusable_replies + 1 } else { 0 };
        if self.unusable_replies < UNUSABLE_REPLIES {
            return Ok(());
        }
        let text = t!("unusable-replies", count = UNUSABLE_REPLIES);
        Err(Notice::new("unusable_replies", text).into())
    }

    fn watch_for_loops(&mut self) -> Flow {
        match self.loops.verdict() {
            Looping::No => {}
            Looping::Nudge => self.guide(
                "You are repeating the same steps with the same results. \
                 Try something different, or call done and say what is in the way.",
            ),
            Looping::Stop => {
                let text = t!("looping");
                return Err(Notice::new("looping", text).into());
            }
        }
        Ok(())
    }

    fn guide(&self, text: &str) {
        self.journal.add(Body::Guidance { text: text.to_owned() });
    }

    fn is_steered(&self) -> bool {
        self.journal.state().last_user_message != self.heard
    }

    fn pause_at_spending_cap(&self) {
        let spent = self.journal.state().task.spent_usd;
        if self.team.settings.spending_cap_usd.is_some_and(|cap| spent >= cap) {
            self.journal.add(Body::Paused { reason: PauseReason::SpendingCap });
        }
    }

    /// While the run is paused the page is the user's. Tells whether they changed it.
    async fn wait_while_paused(&mut self) -> Flow<bool> {
        self.conversation.hand_over();
        if self.journal.state().paused.is_none() {
            return Ok(false);
        }
        self.conversation.browser.release().await;
        self.journal.flush().await?;
        self.journal.until(|state| state.paused.is_none().then_some(())).await;
        if self.journal.state().task.replay.is_some() {
            return Ok(false);
        }
        self.team = Team::assemble(self.journal).await?;
        self.open_epoch()?;
        self.share_permissions().await?;
        let text = match self.context.page.changes().await {
            Ok(changes) if !changes.changed => return Ok(false),
            Ok(changes) => changes.text,
            Err(error) => self.explain(error).await?,
        };
        self.fresh_view = None;
        self.guide("The user took over for a while. This changed:");
        let mut output = self.output(text);
        // An observation from the files stands for an attachment shown, so that source waits for its call's result.
        output
            .sources
            .take(&protocol::ids::Origin::files())
            .into_iter()
            .for_each(|it| self.context.page.add_source(it));
        self.journal.add(Body::Observation(output));
        Ok(true)
    }

    /// Shows the navigator the viewport, with a screenshot if the view alone says nothing.
    async fn observe(&mut self) -> Flow {
        let mut output = self.observe_text().await?;
        self.illustrate(&mut output, vision::Occasion::View).await?;
        self.journal.add(Body::Observation(output));
        Ok(())
    }

    async fn observe_text(&mut self) -> Flow<Output> {
        self.share_permissions().await?;
        match reader::in_the_tab(self.context).await {
            Ok(None) | Err(ToolError::Page(_)) => {}
            Ok(Some(pdf)) => {
                return Ok(self.output(format!(
                    "The tab shows a PDF. read_page reads it, and find searches it.\n{}",
                    pdf.heading
                )));
            }
            Err(error) => return Ok(self.output(format!("The tab seems to show a PDF, which cannot be read. {error}"))),
        }
        let view = match self.context.page.viewport().await {
            Ok(view) => view,
            Err(error) => self.explain(error).await?,
        };
        let output = self.output(view);
        self.fresh_view = Some(output.text.clone());
        Ok(output)
    }

    /// Words for the model about a page that failed. Losing the conversation's own tab ends the run.
    async fn explain(&mut self, error: PageError) -> Flow<String> {
        let home = self.conversation.home;
        match error {
            PageError::TabClosed if self.conversation.browser.tab(home).await == Err(PageError::TabClosed) => {
                return Err(tab_closed().into());
            }
            PageError::TabClosed => {
                let back = crate::act::leave_closed_tab(&mut self.context.page).unwrap_or_else(|| {
                    self.context.page.set_tab(home);
                    "That tab was closed. You are back in the first tab.".to_owned()
                });
                return Ok(format!("{back} Look at it before going on."));
            }
            PageError::Unreadable { ref url } if url.starts_with("file:") => {
                if self.journal.state().files.is_empty() {
                    self.journal.notice_once(Notice::new("unreadable_page", t!("ideas-file")));
                }
                return Ok(
                    "The tab shows a file on the user's disk, which can be read only once they attach it.".into()
                );
            }
            PageError::Unreadable { ref url } => {
                self.journal.notice_once(Notice::new("unreadable_page", t!("page-unreadable", url = url)))
            }
            _ => {}
        }
        Ok(error.to_string())
    }

    /// Tells the page which sites may be read now.
    async fn share_permissions(&mut self) -> Flow {
        let standing = self.journal.host.records.grants().await?;
        let settings = self.journal.host.records.settings().await?;
        let (sites, fence) = (self.journal.state().permissions.readable(&standing), Fence::of(&settings));
        self.conversation.browser.set_fence(fence.clone());
        let readable = Readable { sites, all: !settings.ask_before_acting, fence };
        self.context.page.set_readable(readable.clone());
        if let Some(inspector) = self.conversation.browser.inspector().filter(|_| self.team.offer.mode == Mode::Dev) {
            inspector.collect(self.context.page.tab(), readable).await;
        }
        Ok(())
    }

    /// Masks before anything cuts or quotes the text, after which a secret could no longer be recognised.
    fn masked(&mut self, mut text: String) -> String {
        self.journal.learn_secrets(&self.context.page.take_secrets());
        self.journal.masks().hide(&mut text);
        text
    }

    fn output(&mut self, text: String) -> Output {
        let text = self.masked(text);
        self.conversation.browser.take_notices().into_iter().for_each(|notice| self.journal.notice_once(notice));
        let page = &mut self.context.page;
        Output {
            text,
            images: Vec::new(),
            sources: page.take_sources(),
            numbered_to: page.numbered_to(),
            trail: page.trail(),
        }
    }
}
