//! Waits until a page has done what an action set off, and no longer.

use super::Action;
use crate::host::{Activity, PageError, Request};
use protocol::act::{Pulse, Signs};
use protocol::ids::FrameId;

const POLL_MS: u64 = 15;
/// For a navigation that was asked for to begin.
const BEGIN_MS: u64 = 3_000;
const NAVIGATION_MS: u64 = 30_000;
/// Scripts often draw a new page a moment after it has loaded.
const QUIET_AFTER_LOAD_MS: u64 = 100;

/// How long each kind of unrest is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// A navigation was asked for.
    pub expects_load: bool,
    /// The page is at rest once nothing has happened for this long.
    pub quiet_ms: u64,
    pub mutations_ms: u64,
    /// Timers, animations and a document's images.
    pub work_ms: u64,
    pub reads_ms: u64,
    /// Longer, as whether the server took a change is what the action is about.
    pub writes_ms: u64,
}

impl Patience {
    pub const USUAL: Self = Self {
        expects_load: false,
        quiet_ms: 30,
        mutations_ms: 1_000,
        work_ms: 2_000,
        reads_ms: 4_000,
        writes_ms: 10_000,
    };
    pub const LOAD: Self = Self { expects_load: true, ..Self::USUAL };

    /// Waits for everything alike, and for half a second of quiet.
    pub const fn thorough(ms: u64) -> Self {
        Self { expects_load: false, quiet_ms: 500, mutations_ms: ms, work_ms: ms, reads_ms: ms, writes_ms: ms }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rest {
    Quiet,
    /// The page went on changing.
    Restless,
    Awaiting(Vec<Request>),
    StillLoading,
    /// The navigation that was asked for never began.
    Stayed,
    Blocked,
    Closed,
    /// Why the page could not be watched.
    Unseen(String),
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Wait { ms: u64 },
    Rest(Rest),
}

/// Judges a series of looks at a page. Times are in milliseconds since the wait began.
#[derive(Default)]
struct Judge {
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

impl Judge {
    fn look(&mut self, patience: &Patience, now: u64, activity: &Activity, signs: &Signs) -> Verdict {
        const WAIT: Verdict = Verdict::Wait { ms: POLL_MS };
        // A document that came since the previous look may not be the one that gave these signs.
        if activity.navigating || signs.parsing || activity.documents != self.documents {
            *self = Self { loaded_at: now, answered_at: now, worked_at: now, documents: activity.documents, ..*self };
            return if now < NAVIGATION_MS { WAIT } else { Verdict::Rest(Rest::StillLoading) };
        }
        if patience.expects_load && !activity.navigated {
            return if now < BEGIN_MS { WAIT } else { Verdict::Rest(Rest::Stayed) };
        }
        let limit = |request: &Request| if request.writes() { patience.writes_ms } else { patience.reads_ms };
        // The page has yet to deal with an answer that came during this look, however long the look took.
        let has_news = std::mem::replace(&mut self.ended, activity.ended) != activity.ended;
        if activity.requests.iter().any(|request| now - self.loaded_at < limit(request))
            || (has_news && now - self.loaded_at < patience.reads_ms)
        {
            (self.answered_at, self.worked_at) = (now, now);
            return WAIT;
        }
        let at_work = signs.busy || signs.loading || (signs.leaving && !activity.navigated);
        if at_work && now - self.answered_at < patience.work_ms {
            self.worked_at = now;
            return WAIT;
        }
        let needed = if activity.navigated { patience.quiet_ms.max(QUIET_AFTER_LOAD_MS) } else { patience.quiet_ms };
        let quiet = (now - self.worked_at).min(signs.quiet_ms.into());
        let out_of_patience = now - self.answered_at >= patience.mutations_ms + needed;
        Verdict::Rest(match () {
            () if quiet < needed && !out_of_patience => return Verdict::Wait { ms: (needed - quiet).min(POLL_MS * 2) },
            () if !activity.requests.is_empty() => Rest::Awaiting(activity.requests.clone()),
            () if at_work || quiet < needed => Rest::Restless,
            () => Rest::Quiet,
        })
    }
}

impl Action<'_> {
    /// Waits for the page, unless nothing has been done since the last wait.
    pub async fn settle(&mut self) -> Rest {
        let rest = match self.rest.take() {
            Some(rest) => rest,
            None => self.wait().await.unwrap_or_else(|error| match error {
                PageError::DialogOpen => Rest::Blocked,
                PageError::TabClosed => Rest::Closed,
                other => Rest::Unseen(other.to_string()),
            }),
        };
        self.rest.insert(rest).clone()
    }

    /// Whether the page came to rest, rather than outlasting the wait.
    pub async fn settles(&mut self) -> bool {
        self.settle().await == Rest::Quiet
    }

    async fn wait(&mut self) -> Result<Rest, PageError> {
        let (start, mut judge) = (self.operator.now_ms(), Judge::default());
        let (mut now, mut navigating) = (0, self.patience.expects_load);
        loop {
            // The browser is asked last, as it hears of a request after the page has made it.
            // A page that was not asked counts as loading, or one slow look could use up all the time for it.
            let signs = if navigating { Signs { parsing: true, ..Signs::default() } } else { self.pulse().await? };
            let activity = self.operator.activity(self.tab()).await?;
            if self.operator.dialog(self.tab()).is_some() {
                return Ok(Rest::Blocked);
            }
            navigating = activity.navigating;
            // The clock may be set back.
            now = self.operator.now_ms().saturating_sub(start).max(now);
            match judge.look(&self.patience, now, &activity, &signs) {
                Verdict::Wait { ms } => self.operator.pause(ms as u32).await,
                Verdict::Rest(rest) => return Ok(rest),
            }
        }
    }

    /// The signs of all the watched frames, as one.
    pub async fn pulse(&mut self) -> Result<Signs, PageError> {
        let mut all = Signs { quiet_ms: u32::MAX, ..Signs::default() };
        let inner = self.watched.iter().copied().filter(|frame| *frame != FrameId::TOP);
        for frame in std::iter::once(FrameId::TOP).chain(inner).collect::<Vec<_>>() {
            let asked_at = self.operator.now_ms();
            let signs = match self.browser.ask(self.tab(), frame, Pulse).await {
                Ok(signs) => signs,
                Err(PageError::Stale) if frame == FrameId::TOP => Signs { busy: true, ..Signs::default() },
                Err(error @ (PageError::DialogOpen | PageError::TabClosed)) => return Err(error),
                Err(error) if self.operator.now_ms().saturating_sub(asked_at) > BEGIN_MS => return Err(error),
                // A frame that has gone, or an error page, has nothing to wait for.
                Err(_) => continue,
            };
            let is_top = frame == FrameId::TOP;
            all.busy |= signs.busy || (signs.parsing && !is_top);
            all.leaving |= signs.leaving;
            all.parsing |= signs.parsing && is_top;
            all.loading |= signs.loading;
            all.quiet_ms = all.quiet_ms.min(signs.quiet_ms);
            self.asked.hidden = signs.hidden;
            self.asked.wanted_file |= signs.wanted_file;
            self.asked.wanted_tabs.extend(signs.wanted_tabs);
        }
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When and how the wait ends, on a page that is as `page` makes it at each moment.
    fn wait(patience: Patience, page: impl Fn(u64, &mut Activity, &mut Signs)) -> (u64, Rest) {
        let (mut judge, mut now) = (Judge::default(), 0);
        loop {
            let (mut activity, mut signs) = (Activity::default(), Signs { quiet_ms: u32::MAX, ..Signs::default() });
            page(now, &mut activity, &mut signs);
            match judge.look(&patience, now, &activity, &signs) {
                Verdict::Wait { ms } => now += ms,
                Verdict::Rest(rest) => return (now, rest),
            }
        }
    }

    fn request(method: &str) -> Request {
        Request { method: method.into(), url: "http://a.test/".into(), is_page: false, initiator: None }
    }

    #[test]
    fn a_quiet_page_costs_only_the_quiet_time() {
        assert_eq!(wait(Patience::USUAL, |_, _, _| {}), (30, Rest::Quiet));
    }

    #[test]
    fn a_timer_then_a_request_then_a_change_are_all_waited_for() {
        let (ended, rest) = wait(Patience::USUAL, |now, activity, signs| {
            signs.busy = now < 300;
            activity.requests.extend((300..3_000).contains(&now).then(|| request("GET")));
            signs.quiet_ms = if now < 3_000 { u32::MAX } else { now.saturating_sub(3_200) as u32 };
        });
        assert_eq!(rest, Rest::Quiet);
        assert!((3_230..3_300).contains(&ended), "{ended}");
    }

    #[test]
    fn a_page_that_never_rests_is_given_up_on() {
        assert_eq!(wait(Patience::USUAL, |_, _, signs| signs.quiet_ms = 0), (1_050, Rest::Restless));
        assert_eq!(wait(Patience::USUAL, |_, _, signs| signs.busy = true), (2_010, Rest::Restless));
        assert_eq!(wait(Patience::USUAL, |_, activity, _| activity.navigating = true), (30_000, Rest::StillLoading));
    }

    #[test]
    fn a_write_is_waited_for_longer_than_a_read() {
        for (method, limit) in [("GET", 4_000), ("POST", 10_000)] {
            let (ended, rest) = wait(Patience::USUAL, |_, activity, _| activity.requests.push(request(method)));
            assert_eq!(rest, Rest::Awaiting(vec![request(method)]));
            assert!((limit..limit + 60).contains(&ended), "{ended}");
        }
    }

    #[test]
    fn a_slow_navigation_leaves_the_new_page_its_full_time() {
        let (ended, rest) = wait(Patience::LOAD, |now, activity, _| {
            (activity.navigating, activity.navigated) = ((50..8_000).contains(&now), now >= 8_000);
            activity.requests.extend((8_000..10_000).contains(&now).then(|| request("GET")));
        });
        assert_eq!(rest, Rest::Quiet);
        assert!(ended > 10_000, "{ended}");
    }

    #[test]
    fn a_document_that_came_during_a_slow_look_is_looked_at_itself() {
        let activity = Activity { navigated: true, documents: 1, ..Activity::default() };
        let (mut judge, old) = (Judge::default(), Signs { quiet_ms: u32::MAX, ..Signs::default() });
        assert_eq!(judge.look(&Patience::USUAL, 500, &activity, &old), Verdict::Wait { ms: POLL_MS });
        assert_eq!(judge.look(&Patience::USUAL, 600, &activity, &old), Verdict::Rest(Rest::Quiet));
    }

    #[test]
    fn an_answer_that_came_during_a_slow_look_is_given_its_quiet_time() {
        let activity = Activity { ended: 1, ..Activity::default() };
        let (mut judge, old) = (Judge::default(), Signs { quiet_ms: u32::MAX, ..Signs::default() });
        assert_eq!(judge.look(&Patience::USUAL, 500, &activity, &old), Verdict::Wait { ms: POLL_MS });
        assert_eq!(judge.look(&Patience::USUAL, 530, &activity, &old), Verdict::Rest(Rest::Quiet));
        assert!(wait(Patience::USUAL, |now, activity, _| activity.ended = now as u32).0 < 4_100);
    }

    #[test]
    fn a_navigation_that_never_begins_is_told_from_one_that_ended() {
        assert_eq!(wait(Patience::LOAD, |_, _, _| {}).1, Rest::Stayed);
    }
}
