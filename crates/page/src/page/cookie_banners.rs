//! Declines a cookie banner that a capture shows, before anyone is told of the page.

use super::Page;
use host::{ActionKind, BannerRequest, BannerState, Operator, PageError};
use protocol::act::PollActivity;
use protocol::ids::{DocumentId, FrameId, NodeId, Origin};
use std::collections::{BTreeMap, BTreeSet};
use view::{BannerSign, Snapshot};

/// How often one sign is followed up. A banner may still have been fading in, or its frame loading.
const MAX_LOOKS: u8 = 3;
/// Opening the settings, turning switches off, refusing and saving.
const MAX_PRESSES: usize = 4;
/// For a banner to answer a press, and for the page to come to rest after that.
const REACTION_TIMEOUT_MS: u64 = 1_500;
/// For the choice to be sent, and the page to load again if it does.
const REQUEST_TIMEOUT_MS: u64 = 5_000;
const POLL_MS: u32 = 30;

/// Which banners may be declined.
#[derive(Clone, Debug, Default)]
pub struct BannerPolicy {
    /// Those of these sites may not.
    pub denied: BTreeSet<Origin>,
    /// Nor may one with a control of one of these names, which a workflow is going to use.
    pub spared: Vec<String>,
}

/// What came of pressing something in a banner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BannerOutcome {
    pub site: Origin,
    /// Its refusal was pressed, and it went away.
    pub is_declined: bool,
    pub blocked_a_request: bool,
}

impl BannerOutcome {
    /// For a model.
    pub fn text(&self) -> String {
        let what =
            if self.is_declined { "Cookie banner declined." } else { "The cookie banner could not be declined." };
        let blocked = if self.blocked_a_request { " A request that the page then made was blocked." } else { "" };
        format!("{what}{blocked}")
    }
}

#[derive(Default)]
pub(crate) struct CookieBanners {
    /// `None` while none may be declined.
    policy: Option<BannerPolicy>,
    /// An action is sending its input, which nothing may come between.
    pub is_suspended: bool,
    /// The top document that the next two are about.
    document: DocumentId,
    /// Its banner has been dealt with, or is the caller's to deal with.
    is_done: bool,
    looks: BTreeMap<(DocumentId, Option<NodeId>, u64), u8>,
    /// The sites where pressing did not help.
    failed: BTreeSet<Origin>,
    outcome: Option<BannerOutcome>,
}

impl CookieBanners {
    /// The caller has used this control. Cookie settings that it opens on purpose are its own to answer.
    pub fn note_use_of(&mut self, control: &str) {
        self.is_done |= view::speaks_of_consent(control);
    }

    fn signs_to_follow(&mut self, snapshot: &Snapshot) -> Vec<BannerSign> {
        let Some((top, policy)) = snapshot.documents.first().zip(self.policy.as_ref()) else { return Vec::new() };
        if self.document != top.id {
            (self.document, self.is_done, self.looks) = (top.id.clone(), false, BTreeMap::new());
        }
        if self.is_suspended || self.is_done || policy.denied.contains(&top.origin) || self.failed.contains(&top.origin)
        {
            return Vec::new();
        }
        let mut signs = snapshot.banner_signs();
        signs.retain(|sign| {
            let Some(document) = snapshot.documents.get(sign.document) else { return false };
            let looks = self.looks.entry((document.id.clone(), sign.frame_element, sign.hash)).or_default();
            *looks = looks.saturating_add(1);
            *looks <= MAX_LOOKS
        });
        signs
    }
}

impl Page {
    pub fn set_banner_policy(&mut self, policy: Option<BannerPolicy>) {
        self.banners.policy = policy;
    }

    /// What has been done to a cookie banner since the last call.
    pub fn take_banner_outcome(&mut self) -> Option<BannerOutcome> {
        self.banners.outcome.take()
    }

    /// Returns whether anything was pressed, which makes the snapshot out of date.
    pub(super) async fn decline_banner(&mut self, snapshot: &Snapshot) -> bool {
        let (signs, browser) = (self.banners.signs_to_follow(snapshot), self.browser());
        let Some((operator, top)) = browser.operator().zip(snapshot.documents.first()) else { return false };
        for sign in signs {
            let Some(frame) = self.frame_to_search(snapshot, sign).await else { continue };
            let state = match self.find_banner(operator, frame).await {
                // A page that cannot be searched is shown as it is.
                Ok(BannerState::Absent) | Err(_) => continue,
                Ok(state) => state,
            };
            self.banners.is_done = true;
            // Nothing is pressed in a tab that could not be put behind the gate.
            if state == BannerState::Stuck || operator.begin(self.tab, ActionKind::Operate).await.is_err() {
                continue;
            }
            let gate = browser.request_gate();
            gate.iter().for_each(|gate| gate.begin_declining(self.tab));
            // Whatever went wrong, such as a dialog that opened, is met again and reported by the next capture.
            let is_declined = self.press_until_gone(operator, frame).await.unwrap_or(false);
            let blocked_a_request = gate.is_some_and(|gate| gate.end_declining());
            if is_declined {
                self.messages.forget(view::speaks_of_consent);
            } else {
                self.banners.failed.insert(top.origin.clone());
            }
            self.banners.outcome = Some(BannerOutcome { site: top.origin.clone(), is_declined, blocked_a_request });
            self.forget_captures();
            return true;
        }
        false
    }

    /// A frame that may not be read counts as the site around it, unless the user has blocked or denied its own.
    async fn frame_to_search(&self, snapshot: &Snapshot, sign: BannerSign) -> Option<FrameId> {
        let document = snapshot.documents.get(sign.document)?;
        let Some(element) = sign.frame_element else { return Some(document.frame) };
        let shown = self.browser.frames_of(self.tab, document.frame, &document.id, &[element]).await.ok()?.pop()??;
        let site = self.browser.frames(self.tab).await.ok()?.into_iter().find(|frame| frame.id == shown)?.origin?;
        let is_barred = self.readable.filter.forbids(&site.0);
        (!is_barred && !self.banners.policy.as_ref()?.denied.contains(&site)).then_some(shown)
    }

    async fn find_banner(&self, operator: &dyn Operator, frame: FrameId) -> Result<BannerState, PageError> {
        let spared = self.banners.policy.as_ref().map_or(&[][..], |policy| &policy.spared);
        operator.cookie_banner(self.tab, frame, BannerRequest::Find { spared }).await
    }

    /// Whether the banner went away after its refusal was pressed, and stayed away.
    async fn press_until_gone(&mut self, operator: &dyn Operator, frame: FrameId) -> Result<bool, PageError> {
        let tab = self.tab;
        operator.watch(tab, FrameId::TOP).await?;
        let ask = async |request| operator.cookie_banner(tab, frame, request).await;
        let (mut state, mut has_refused) = (ask(BannerRequest::Check).await?, false);
        for _ in 0..MAX_PRESSES {
            if matches!(state, BannerState::Absent | BannerState::Stuck) {
                break;
            }
            // A press that takes its own frame away is not answered.
            let pressed = Some(ask(BannerRequest::Press).await?).filter(|it| *it != BannerState::Absent);
            has_refused |= pressed.unwrap_or(state) == BannerState::MayDecline;
            let deadline = operator.now_ms() + REACTION_TIMEOUT_MS;
            loop {
                operator.pause(POLL_MS).await;
                state = ask(BannerRequest::Check).await?;
                // A banner that is fading out after a refusal must not be pressed again.
                let may_go_on = state == BannerState::Absent || (state != BannerState::Stuck && !has_refused);
                if may_go_on || operator.now_ms() >= deadline {
                    break;
                }
            }
        }
        let has_reloaded = self.wait_for_rest(operator).await?;
        if state == BannerState::Stuck {
            state = ask(BannerRequest::Check).await?;
        }
        let now = self.find_banner(operator, frame).await?;
        let is_back = now == BannerState::MayDecline || (now == BannerState::MayPrepare && has_reloaded);
        Ok(has_refused && state == BannerState::Absent && !is_back)
    }

    /// Returns whether the tab has loaded another document.
    async fn wait_for_rest(&mut self, operator: &dyn Operator) -> Result<bool, PageError> {
        let began_ms = operator.now_ms();
        loop {
            let page = match self.browser.ask(self.tab, FrameId::TOP, PollActivity).await {
                Err(PageError::Stale) => None,
                answer => Some(answer?),
            };
            page.iter().for_each(|page| self.note_messages(&page.messages));
            let tab = operator.activity(self.tab).await?;
            let is_loading = page.as_ref().is_none_or(|page| page.parsing) || tab.navigating;
            let limit_ms = match page {
                _ if is_loading || !tab.requests.is_empty() => REQUEST_TIMEOUT_MS,
                Some(page) if page.busy || page.quiet_ms < POLL_MS => REACTION_TIMEOUT_MS,
                _ => 0,
            };
            if operator.now_ms().saturating_sub(began_ms) >= limit_ms {
                return Ok(tab.documents > 0);
            }
            operator.pause(POLL_MS).await;
        }
    }
}
