//! Decides on the requests that a run's pages make, whenever they make them. The browser holds each meanwhile.
//!
//! The dispatcher says which step is being taken and what the user has allowed it. A request that this does not cover
//! goes to the gate, and to a card if need be.

mod cards;
mod declining;
mod refusals;
mod steps;

pub(crate) use steps::TakenStep;

use crate::outcome::{ActionProblem, Outcome};
use declining::Declining;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use gate::{Authority, Impact, Permissions, Request, Verdict};
use host::{Browser, OutgoingRequest, RequestGate, RequestKind, Screening, TabOwner};
use journal::Journal;
use protocol::cards::{Access, Effect, Grants};
use protocol::ids::{Origin, Seq, TabId};
use protocol::journal::{Body, Mode, Notice, ToolStatus};
use protocol::settings::Settings;
use refusals::Refusals;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use steps::RecentSteps;
use url::{Position, Url};
use words::t;

const MAX_JUDGED: usize = 100;

/// One for each conversation, as a page may retry in one run what was denied in the last.
pub struct RequestGuard {
    /// The browser may keep the guard for longer than the conversation is open.
    journal: Weak<Journal>,
    browser: Weak<dyn Browser>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    mode: Mode,
    standing: Grants,
    settings: Settings,
    /// Set when a run ends, for the requests that its last step makes late.
    final_permissions: Option<Permissions>,
    steps: RecentSteps,
    /// While a call only reads: the tab that the run is in. Any other is one that the call has opened to read it.
    reading_from: Option<TabId>,
    /// The cookie banner that is being declined, or that was since the latest step.
    declining: Option<Declining>,
    waiting: Vec<Rc<cards::Waiting>>,
    refusals: Refusals,
    report: RequestReport,
    /// The method and address of the latest requests that were screened, and whether each was harmless.
    judged: VecDeque<(String, Url, bool)>,
}

/// What became of the pages' requests, as far as the caller has yet to be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RequestReport {
    /// A request was not allowed.
    pub denied: bool,
    /// A script made it, so the page may have drawn its change or queued it.
    pub may_seem_done: bool,
    /// The browser could not hold or resume a request, which has failed.
    pub unsent: bool,
    /// A page that was opened only to be read had a request refused.
    pub withheld: bool,
}

impl RequestReport {
    pub fn add_to(self, outcome: &mut Outcome) {
        let Some(text) = self.text() else { return };
        outcome.text = format!("{text}\n{}", outcome.text).trim_end().to_owned();
        if self.denied {
            outcome.status = ToolStatus::Denied;
        } else if self.unsent {
            outcome.problem = outcome.problem.or(Some(ActionProblem::Unsaved));
        }
    }

    /// For a model.
    pub fn text(self) -> Option<String> {
        let sentences = [
            (self.denied, "Denied: the user did not allow a request that the page made, so the site never got it."),
            (self.may_seem_done, "The page may show the change as done, or try again, but that change is not saved."),
            (self.denied, "Do not try another way; say what is left undone."),
            (
                self.withheld,
                "A request of this page that might have changed something was blocked, so parts may be missing.",
            ),
            (
                self.unsent,
                "A request of the page was blocked, as it cannot be held for approval in this tab. If the step needed \
                 it, do the same step again, and it will be let through or asked about first.",
            ),
        ];
        let text =
            sentences.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect::<Vec<_>>().join(" ");
        Some(text).filter(|text| !text.is_empty())
    }
}

/// A request that is not harmless.
struct Write {
    request: Request,
    impact: Impact,
    /// The site that it counts against.
    site: Origin,
    /// The step that it is put down to.
    step: Option<Rc<TakenStep>>,
}

impl RequestGuard {
    pub fn new(journal: &Rc<Journal>, browser: &Rc<dyn Browser>) -> Rc<Self> {
        let (journal, weak_browser) = (Rc::downgrade(journal), Rc::downgrade(browser));
        let guard = Rc::new(Self { journal, browser: weak_browser, state: RefCell::default() });
        browser.set_request_gate(guard.clone());
        guard
    }

    /// What is stored is read before each call, as a request must be judged without waiting.
    pub(crate) fn set_rules(&self, mode: Mode, standing: Grants, settings: Settings) {
        let mut state = self.state.borrow_mut();
        (state.mode, state.standing, state.settings, state.final_permissions) = (mode, standing, settings, None);
    }

    /// From now on no card can be shown, and what would need one is refused.
    pub fn end_run(&self) {
        let permissions = self.journal.upgrade().map(|journal| journal.state().permissions.clone());
        let mut state = self.state.borrow_mut();
        (state.final_permissions, state.report) = (Some(permissions.unwrap_or_default()), RequestReport::default());
        drop(state);
        self.end_declining();
        self.end_call();
    }

    pub(crate) fn latest_step(&self) -> Option<Rc<TakenStep>> {
        self.state.borrow().steps.latest()
    }

    /// The requests that the browser had to block when this very step was last taken.
    pub(crate) fn unsent_by(&self, step: &TakenStep) -> Vec<Request> {
        self.state.borrow().steps.unsent_by(step)
    }

    pub(crate) fn used_controls(&self) -> Vec<String> {
        self.state.borrow().steps.used_controls()
    }

    pub(crate) fn begin_step(&self, step: TakenStep) {
        let mut state = self.state.borrow_mut();
        state.declining = None;
        state.steps.begin(step);
    }

    pub(crate) fn begin_reading(&self, tab: TabId) {
        self.state.borrow_mut().reading_from = Some(tab);
    }

    pub(crate) fn end_call(&self) {
        let (now_ms, mut state) = (self.now_ms(), self.state.borrow_mut());
        state.reading_from = None;
        state.steps.end(now_ms);
    }

    /// As it was judged when it left. One that was not screened is judged by its address and the latest step.
    pub(crate) fn is_harmless(&self, sent: &host::Request) -> bool {
        let (Ok(url), state) = (Url::parse(&sent.url), self.state.borrow()) else { return false };
        let is_it = |(method, own, _): &&(String, Url, bool)| {
            *method == sent.method && own[..Position::AfterQuery] == url[..Position::AfterQuery]
        };
        state.judged.iter().find(is_it).map(|(.., is_harmless)| *is_harmless).unwrap_or_else(|| {
            let step = state.steps.latest();
            let foreseen =
                step.iter().flat_map(|it| &it.foreseen).find(|it| it.sent_method == sent.method && it.url == url);
            let request = foreseen.cloned().unwrap_or_else(|| Request {
                kind: if sent.is_page { RequestKind::Document } else { RequestKind::Script },
                is_to_another_site: sent.is_to_another_site(),
                ..Request::new(&sent.method, url.clone(), &[], &host::RequestBody::Partial(Vec::new()))
            });
            Impact::of_request(
                &Request { is_partial: request.is_partial && !request.is_read(), ..request },
                step.as_ref().map(|it| &it.step),
            ) == Impact::Harmless
        })
    }

    pub(crate) fn peek_report(&self) -> RequestReport {
        self.state.borrow().report
    }

    pub(crate) fn take_report(&self) -> RequestReport {
        std::mem::take(&mut self.state.borrow_mut().report)
    }

    fn now_ms(&self) -> u64 {
        self.journal.upgrade().map_or(0, |journal| journal.services.clock.now_ms())
    }

    fn last_user_message(&self) -> Seq {
        self.journal.upgrade().map_or(Seq(0), |journal| journal.state().last_user_message)
    }

    fn with_authority<T>(&self, work: impl FnOnce(Authority<'_>) -> T) -> T {
        let (state, journal, nothing) = (self.state.borrow(), self.journal.upgrade(), Permissions::default());
        let current = journal.as_ref().map(|journal| journal.state());
        let permissions = state.final_permissions.as_ref().or(current.as_ref().map(|it| &it.permissions));
        let State { mode, standing, settings, .. } = &*state;
        work(Authority { mode: *mode, permissions: permissions.unwrap_or(&nothing), standing, settings })
    }

    /// `None` for a request that is harmless.
    fn identify(&self, outgoing: &OutgoingRequest) -> Option<Write> {
        let request = Request::from(outgoing);
        let (impact, step) = self.state.borrow().steps.judge(&request, self.now_ms());
        let impact = self.state.borrow().refusals.impact_of(&request, impact);
        if !request.is_read() || request.kind == RequestKind::Document {
            let judged = &mut self.state.borrow_mut().judged;
            judged.truncate(MAX_JUDGED - 1);
            judged.push_front((request.sent_method.clone(), request.url.clone(), impact == Impact::Harmless));
        }
        impact.effect()?;
        // A frame that the run may not operate acts for the page that shows it.
        let is_operated = |site: &&Origin| {
            self.with_authority(|it| it.permissions.access(site, it.standing) >= Some(Access::Operate))
        };
        let (initiator, page) = (outgoing.initiator.as_ref(), outgoing.page.as_ref());
        let site = initiator.filter(is_operated).or(page).or(initiator).cloned();
        Some(Write { site: site.unwrap_or_else(|| host::origin_of(&request.url)), request, impact, step })
    }

    fn verdict(&self, write: &Write) -> Verdict {
        if write.step.as_ref().is_some_and(|step| step.allows(write.impact)) {
            return Verdict::Allow;
        }
        let effects: Vec<_> = [Effect::Act].into_iter().chain(write.impact.effect()).collect();
        let call =
            gate::Call { effects: &effects, origins: std::slice::from_ref(&write.site), destination: None, text: None };
        self.with_authority(|authority| gate::judge(call, authority))
    }

    fn allow(&self, write: &Write) {
        write.step.iter().for_each(|step| step.note_write(write.impact));
        self.state.borrow_mut().refusals.forget(&write.request);
    }

    /// The refusal stands until the user writes after `message`. The model and the user are told, unless it is a retry.
    fn refuse(&self, write: &Write, message: Seq, was_asked: bool) {
        write.step.iter().for_each(|step| step.note_write(write.impact));
        let is_by_script = write.request.kind != RequestKind::Document;
        let mut state = self.state.borrow_mut();
        // The step's own request goes elsewhere, so this is the page's again, and the step may well succeed.
        let is_beside_step = write
            .step
            .as_ref()
            .is_some_and(|it| it.foreseen.iter().any(|own| !own.is_read() && own.url != write.request.url))
            && state.refusals.message_of(&write.request) == Some(message);
        let is_by_a_step = write.step.is_some() && !is_beside_step;
        if !state.refusals.record(&write.request, write.impact, message, is_by_a_step) {
            return;
        }
        let notice = if state.final_permissions.is_some() {
            Some(Notice::new("request_after_run", t!("request-after-run", site = &write.site.0)))
        } else {
            // What a page sends by itself, again and again, must not fail every call.
            state.report.denied |= is_by_a_step || was_asked;
            state.report.may_seem_done |= is_by_script && (is_by_a_step || was_asked);
            is_by_script.then(|| Notice::new("request_denied", t!("request-denied", site = &write.site.0)))
        };
        if let Some((journal, notice)) = self.journal.upgrade().zip(notice) {
            match was_asked {
                true => drop(journal.add(Body::Notice(notice))),
                false => journal.notice_once(notice),
            }
        }
    }

    /// Refuses a request once the notice of that is stored, as no run may be there to store it.
    fn refuse_now(&self, write: &Write) -> Screening {
        self.refuse(write, self.last_user_message(), false);
        let Some(journal) = self.journal.upgrade() else { return Screening::Refuse };
        // What cannot be stored is shown all the same, and the next run reports the store's failure.
        Screening::Wait(
            async move {
                journal.flush().await.ok();
                false
            }
            .boxed_local(),
        )
    }
}

impl RequestGate for RequestGuard {
    fn wants_tabs(&self) -> bool {
        let State { mode, settings, final_permissions, reading_from, .. } = &*self.state.borrow();
        // Ask mode acts in no tab but one that it opens to read.
        settings.ask_before_acting && final_permissions.is_none() && (*mode != Mode::Ask || reading_from.is_some())
    }

    fn screen(self: Rc<Self>, outgoing: OutgoingRequest) -> Screening {
        let Some(write) = self.identify(&outgoing).filter(|_| self.state.borrow().settings.ask_before_acting) else {
            return Screening::Send;
        };
        let refused_at = self.state.borrow().refusals.message_of(&write.request);
        let is_retry = match outgoing.owner {
            TabOwner::Run | TabOwner::LastAction => None,
            TabOwner::Nobody => Some(refused_at.is_some()),
            // Anything else to the same place may be the user's own work.
            TabOwner::User => Some(self.state.borrow().refusals.has_exactly(&write.request)),
        };
        if let Some(is_retry) = is_retry {
            return if is_retry && outgoing.kind != RequestKind::Document {
                Screening::Refuse
            } else {
                Screening::Send
            };
        }
        let now_ms = self.now_ms();
        let declining = |it: &mut Declining| it.screen(outgoing.tab, &write.request, now_ms);
        if let Some(screening) = self.state.borrow_mut().declining.as_mut().and_then(declining) {
            return screening;
        }
        let is_approved = write.step.as_ref().is_some_and(|step| step.allows(write.impact));
        if !is_approved && refused_at.is_some_and(|at| at == self.last_user_message()) {
            return self.refuse_now(&write);
        }
        let is_only_read = self.state.borrow().reading_from.is_some_and(|tab| tab != outgoing.tab);
        match self.verdict(&write) {
            Verdict::Allow => {
                self.allow(&write);
                Screening::Send
            }
            // A page that was opened only to be read gets no card, and is read as it then stands.
            _ if is_only_read => {
                self.state.borrow_mut().report.withheld |= outgoing.kind != RequestKind::Beacon;
                Screening::Refuse
            }
            Verdict::Ask(_) if outgoing.owner == TabOwner::Run => {
                Screening::Wait(cards::ask_about(self, write).boxed_local())
            }
            Verdict::Ask(_) | Verdict::Refuse(_) => self.refuse_now(&write),
        }
    }

    fn note_unsent(&self, outgoing: OutgoingRequest) {
        let (request, mut state) = (Request::from(&outgoing), self.state.borrow_mut());
        if let Some(declining) = state.declining.as_mut().filter(|it| it.is_under_way_in(outgoing.tab)) {
            declining.has_blocked = true;
        } else if state.steps.note_unsent(request) && state.reading_from.is_none() {
            state.report.unsent = true;
            if let Some(journal) = self.journal.upgrade() {
                journal.notice_once(Notice::new("request_unsent", t!("request-unsent")));
            }
        }
    }

    fn expected_writes(&self) -> Vec<(String, Url)> {
        self.state.borrow().steps.expected_writes()
    }

    fn awaits_a_write(&self) -> bool {
        self.latest_step().is_some_and(|step| step.allows(Impact::Change) && step.may_still_write(self.now_ms()))
    }

    fn begin_declining(&self, tab: TabId) {
        self.state.borrow_mut().declining = Some(Declining { tab, ended_ms: None, has_blocked: false });
    }

    fn end_declining(&self) -> bool {
        let (now_ms, mut state) = (self.now_ms(), self.state.borrow_mut());
        state.declining.as_mut().is_some_and(|declining| {
            declining.ended_ms.get_or_insert(now_ms);
            declining.has_blocked
        })
    }

    fn is_waiting(&self) -> bool {
        !self.state.borrow().waiting.is_empty()
    }

    fn until_decided(self: Rc<Self>) -> LocalBoxFuture<'static, ()> {
        let journal = self.journal.upgrade();
        async move {
            if let Some(journal) = journal {
                journal.until(|_| (!self.is_waiting()).then_some(())).await;
            }
        }
        .boxed_local()
    }
}
