//! Waits until a page has done what an action set off, and no longer.

use super::Action;
use host::{Activity, BlockerKind, PageError, Request};
use protocol::act::{PageActivity, PollActivity};
use protocol::ids::FrameId;

const POLL_MS: u64 = 15;
/// For a navigation that was asked for to begin.
const NAVIGATION_START_TIMEOUT_MS: u64 = 3_000;
const NAVIGATION_TIMEOUT_MS: u64 = 30_000;
/// Scripts often draw a new page a moment after it has loaded.
const QUIET_AFTER_LOAD_MS: u64 = 100;

/// How long each kind of activity on a page is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitLimits {
    /// A navigation was asked for.
    pub expects_load: bool,
    /// The page is at rest once nothing has happened for this long.
    pub quiet_ms: u64,
    pub mutations_ms: u64,
    /// Timers, animations and a document's images.
    pub work_ms: u64,
    pub reads_ms: u64,
    /// Longer than for reads, as whether the server accepted a change is the outcome of the action.
    pub writes_ms: u64,
}

impl WaitLimits {
    pub const DEFAULT: Self = Self {
        expects_load: false,
        quiet_ms: 30,
        mutations_ms: 1_000,
        work_ms: 2_000,
        reads_ms: 4_000,
        writes_ms: 10_000,
    };
    pub const LOAD: Self = Self { expects_load: true, ..Self::DEFAULT };

    /// Waits for everything alike, and for half a second of quiet.
    pub const fn thorough(ms: u64) -> Self {
        Self { expects_load: false, quiet_ms: 500, mutations_ms: ms, work_ms: ms, reads_ms: ms, writes_ms: ms }
    }
}

/// How a wait for the page ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettleOutcome {
    Quiet,
    /// The page went on changing.
    StillChanging,
    Awaiting(Vec<Request>),
    StillLoading,
    /// The navigation that was asked for never began.
    NeverNavigated,
    DialogOpen,
    Blocked(BlockerKind),
    TabClosed,
    /// Why the page could not be watched.
    NotObserved(String),
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Wait { ms: u64 },
    Settled(SettleOutcome),
}

/// Decides from a series of polls when a page has settled. Times are in milliseconds since the wait began.
#[derive(Default)]
struct SettleDetector {
    /// When the document was last seen loading.
    loaded_at: u64,
    /// When a request was last seen unanswered.
    answered_at: u64,
    /// When anything was last seen going on.
    worked_at: u64,
    /// [`Activity::documents`] and [`Activity::ended`] at the previous look.
    documents: u32,
    ended: u32,
}

impl SettleDetector {
    fn poll(
        &mut self,
        wait_limits: &WaitLimits,
        now: u64,
        activity: &Activity,
        page_activity: &PageActivity,
    ) -> Verdict {
        const WAIT: Verdict = Verdict::Wait { ms: POLL_MS };
        // A document that came since the previous poll may not be the one that reported `page_activity`.
        if activity.navigating || page_activity.parsing || activity.documents != self.documents {
            *self = Self { loaded_at: now, answered_at: now, worked_at: now, documents: activity.documents, ..*self };
            return if now < NAVIGATION_TIMEOUT_MS { WAIT } else { Verdict::Settled(SettleOutcome::StillLoading) };
        }
        if wait_limits.expects_load && !activity.navigated {
            return if now < NAVIGATION_START_TIMEOUT_MS {
                WAIT
            } else {
                Verdict::Settled(SettleOutcome::NeverNavigated)
            };
        }
        let limit = |request: &Request| if request.writes() { wait_limits.writes_ms } else { wait_limits.reads_ms };
        // If a response came during this poll, the page has yet to handle it, however long the poll took.
        let has_news = std::mem::replace(&mut self.ended, activity.ended) != activity.ended;
        if activity.requests.iter().any(|request| now - self.loaded_at < limit(request))
            || (has_news && now - self.loaded_at < wait_limits.reads_ms)
        {
            (self.answered_at, self.worked_at) = (now, now);
            return WAIT;
        }
        let at_work = page_activity.busy || page_activity.loading || (page_activity.leaving && !activity.navigated);
        if at_work && now - self.answered_at < wait_limits.work_ms {
            self.worked_at = now;
            return WAIT;
        }
        let needed =
            if activity.navigated { wait_limits.quiet_ms.max(QUIET_AFTER_LOAD_MS) } else { wait_limits.quiet_ms };
        let quiet = (now - self.worked_at).min(page_activity.quiet_ms.into());
        let out_of_patience = now - self.answered_at >= wait_limits.mutations_ms + needed;
        Verdict::Settled(match () {
            () if quiet < needed && !out_of_patience => return Verdict::Wait { ms: (needed - quiet).min(POLL_MS * 2) },
            () if !activity.requests.is_empty() => SettleOutcome::Awaiting(activity.requests.clone()),
            () if at_work || quiet < needed => SettleOutcome::StillChanging,
            () => SettleOutcome::Quiet,
        })
    }
}

impl Action<'_> {
    /// Waits for the page, unless nothing has been done since the last wait.
    pub async fn settle(&mut self) -> SettleOutcome {
        let outcome = match self.settled.take() {
            Some(outcome) => outcome,
            None => self.wait().await.unwrap_or_else(|error| match error {
                PageError::DialogOpen => SettleOutcome::DialogOpen,
                PageError::Printing => SettleOutcome::Blocked(BlockerKind::Print),
                PageError::TabClosed => SettleOutcome::TabClosed,
                other => SettleOutcome::NotObserved(other.to_string()),
            }),
        };
        self.settled.insert(outcome).clone()
    }

    /// Whether the page came to rest, rather than outlasting the wait.
    pub async fn settles(&mut self) -> bool {
        self.settle().await == SettleOutcome::Quiet
    }

    async fn wait(&mut self) -> Result<SettleOutcome, PageError> {
        let (mut start, mut detector) = (self.operator.now_ms(), SettleDetector::default());
        let (mut now, mut navigating) = (0, self.wait_limits.expects_load);
        loop {
            // The browser is asked after the page, as it learns of a request a moment after the page has made it.
            // While it navigates the page is not asked, and counts as loading: one slow answer could use up the time
            // limit.
            let page_activity = if navigating {
                PageActivity { parsing: true, ..PageActivity::default() }
            } else {
                self.poll_activity().await?
            };
            // The time that the user takes over a held request is not the page's.
            if let Some(gate) = self.browser.request_gate().filter(|gate| gate.is_waiting()) {
                gate.until_decided().await;
                (start, now, detector) = (self.operator.now_ms(), 0, SettleDetector::default());
                continue;
            }
            let activity = self.operator.activity(self.tab()).await?;
            if self.operator.dialog(self.tab()).is_some() {
                return Ok(SettleOutcome::DialogOpen);
            }
            if let Some(blocker) = self.operator.blocker(self.tab()) {
                return Ok(SettleOutcome::Blocked(blocker.kind));
            }
            navigating = activity.navigating;
            // The clock may be set back.
            now = self.operator.now_ms().saturating_sub(start).max(now);
            match detector.poll(&self.wait_limits, now, &activity, &page_activity) {
                Verdict::Wait { ms } => self.operator.pause(ms as u32).await,
                Verdict::Settled(outcome) => return Ok(outcome),
            }
        }
    }

    /// What all the watched frames are doing, merged into one.
    pub async fn poll_activity(&mut self) -> Result<PageActivity, PageError> {
        let mut all = PageActivity { quiet_ms: u32::MAX, ..PageActivity::default() };
        let inner = self.watched.iter().copied().filter(|frame| *frame != FrameId::TOP);
        for frame in std::iter::once(FrameId::TOP).chain(inner).collect::<Vec<_>>() {
            let asked_at = self.operator.now_ms();
            let page_activity = match self.browser.ask(self.tab(), frame, PollActivity).await {
                Ok(page_activity) => page_activity,
                Err(PageError::Stale) if frame == FrameId::TOP => {
                    PageActivity { busy: true, ..PageActivity::default() }
                }
                Err(error @ (PageError::DialogOpen | PageError::Printing | PageError::TabClosed)) => return Err(error),
                Err(error) if self.operator.now_ms().saturating_sub(asked_at) > NAVIGATION_START_TIMEOUT_MS => {
                    return Err(error);
                }
                // A frame that has gone, or an error page, has nothing to wait for.
                Err(_) => continue,
            };
            let is_top = frame == FrameId::TOP;
            all.busy |= page_activity.busy || (page_activity.parsing && !is_top);
            all.leaving |= page_activity.leaving;
            all.parsing |= page_activity.parsing && is_top;
            all.loading |= page_activity.loading;
            all.quiet_ms = all.quiet_ms.min(page_activity.quiet_ms);
            self.page.note_messages(&page_activity.messages);
            self.page_requests.changed |= page_activity.changed;
            self.page_requests.hidden = page_activity.hidden;
            self.page_requests.undrawn = page_activity.undrawn;
            self.page_requests.wanted_file |= page_activity.wanted_file;
            self.page_requests.wanted_print |= page_activity.wanted_print;
            self.page_requests.missed_opener |= page_activity.missed_opener;
            self.page_requests.has_unread_styles |= page_activity.has_unread_styles;
            self.page_requests.wanted_tabs.extend(page_activity.wanted_tabs);
        }
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When and how the wait ends, on a page that is as `page` makes it at each moment.
    fn wait(wait_limits: WaitLimits, page: impl Fn(u64, &mut Activity, &mut PageActivity)) -> (u64, SettleOutcome) {
        let (mut detector, mut now) = (SettleDetector::default(), 0);
        loop {
            let (mut activity, mut page_activity) =
                (Activity::default(), PageActivity { quiet_ms: u32::MAX, ..PageActivity::default() });
            page(now, &mut activity, &mut page_activity);
            match detector.poll(&wait_limits, now, &activity, &page_activity) {
                Verdict::Wait { ms } => now += ms,
                Verdict::Settled(outcome) => return (now, outcome),
            }
        }
    }

    fn request(method: &str) -> Request {
        Request { method: method.into(), url: "http://a.test/".into(), is_page: false, initiator: None }
    }

    #[test]
    fn a_quiet_page_costs_only_the_quiet_time() {
        assert_eq!(wait(WaitLimits::DEFAULT, |_, _, _| {}), (30, SettleOutcome::Quiet));
    }

    #[test]
    fn a_timer_then_a_request_then_a_change_are_all_waited_for() {
        let (ended, outcome) = wait(WaitLimits::DEFAULT, |now, activity, page_activity| {
            page_activity.busy = now < 300;
            activity.requests.extend((300..3_000).contains(&now).then(|| request("GET")));
            page_activity.quiet_ms = if now < 3_000 { u32::MAX } else { now.saturating_sub(3_200) as u32 };
        });
        assert_eq!(outcome, SettleOutcome::Quiet);
        assert!((3_230..3_300).contains(&ended), "{ended}");
    }

    #[test]
    fn a_page_that_never_rests_is_given_up_on() {
        assert_eq!(
            wait(WaitLimits::DEFAULT, |_, _, page_activity| page_activity.quiet_ms = 0),
            (1_050, SettleOutcome::StillChanging)
        );
        assert_eq!(
            wait(WaitLimits::DEFAULT, |_, _, page_activity| page_activity.busy = true),
            (2_010, SettleOutcome::StillChanging)
        );
        assert_eq!(
            wait(WaitLimits::DEFAULT, |_, activity, _| activity.navigating = true),
            (30_000, SettleOutcome::StillLoading)
        );
    }

    #[test]
    fn a_write_is_waited_for_longer_than_a_read() {
        for (method, limit) in [("GET", 4_000), ("POST", 10_000)] {
            let (ended, outcome) = wait(WaitLimits::DEFAULT, |_, activity, _| activity.requests.push(request(method)));
            assert_eq!(outcome, SettleOutcome::Awaiting(vec![request(method)]));
            assert!((limit..limit + 60).contains(&ended), "{ended}");
        }
    }

    #[test]
    fn a_slow_navigation_leaves_the_new_page_its_full_time() {
        let (ended, outcome) = wait(WaitLimits::LOAD, |now, activity, _| {
            (activity.navigating, activity.navigated) = ((50..8_000).contains(&now), now >= 8_000);
            activity.requests.extend((8_000..10_000).contains(&now).then(|| request("GET")));
        });
        assert_eq!(outcome, SettleOutcome::Quiet);
        assert!(ended > 10_000, "{ended}");
    }

    #[test]
    fn a_document_that_came_during_a_slow_look_is_looked_at_itself() {
        let activity = Activity { navigated: true, documents: 1, ..Activity::default() };
        let (mut detector, old) =
            (SettleDetector::default(), PageActivity { quiet_ms: u32::MAX, ..PageActivity::default() });
        assert_eq!(detector.poll(&WaitLimits::DEFAULT, 500, &activity, &old), Verdict::Wait { ms: POLL_MS });
        assert_eq!(detector.poll(&WaitLimits::DEFAULT, 600, &activity, &old), Verdict::Settled(SettleOutcome::Quiet));
    }

    #[test]
    fn an_answer_that_came_during_a_slow_look_is_given_its_quiet_time() {
        let activity = Activity { ended: 1, ..Activity::default() };
        let (mut detector, old) =
            (SettleDetector::default(), PageActivity { quiet_ms: u32::MAX, ..PageActivity::default() });
        assert_eq!(detector.poll(&WaitLimits::DEFAULT, 500, &activity, &old), Verdict::Wait { ms: POLL_MS });
        assert_eq!(detector.poll(&WaitLimits::DEFAULT, 530, &activity, &old), Verdict::Settled(SettleOutcome::Quiet));
        assert!(wait(WaitLimits::DEFAULT, |now, activity, _| activity.ended = now as u32).0 < 4_100);
    }

    #[test]
    fn a_navigation_that_never_begins_is_told_from_one_that_ended() {
        assert_eq!(wait(WaitLimits::LOAD, |_, _, _| {}).1, SettleOutcome::NeverNavigated);
    }
}
