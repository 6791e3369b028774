//! When a timing next comes round. The time zone is known only through the clock's offsets.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime};
use host::Clock;
use protocol::schedule::{Job, Timing, ZonedTime};

pub const MINUTE_MS: u64 = 60_000;
const DAY_MS: i64 = 86_400_000;
/// Any calendar timing comes round within this many days.
const HORIZON_DAYS: usize = 64;

pub fn now(clock: &dyn Clock) -> ZonedTime {
    zoned_time(clock.now_ms(), clock)
}

pub fn zoned_time(at_ms: u64, clock: &dyn Clock) -> ZonedTime {
    ZonedTime { at_ms, offset_minutes: clock.offset_minutes(at_ms) }
}

/// What the user's clock showed. `None` past the calendar's end.
pub fn wall_time(moment: ZonedTime) -> Option<NaiveDateTime> {
    let shifted = i64::try_from(moment.at_ms).ok()?.checked_add(offset_ms(moment.offset_minutes))?;
    DateTime::from_timestamp_millis(shifted).map(|time| time.naive_utc())
}

/// As `2026-12-25 09:00`, on the user's clock.
pub fn format_local(at_ms: u64, clock: &dyn Clock) -> String {
    wall_time(zoned_time(at_ms, clock))
        .map(|wall_time| wall_time.format("%Y-%m-%d %H:%M").to_string())
        .unwrap_or_default()
}

/// The instant at which the user's clock shows this time. When the clock is set back and shows it twice, that is the
/// first. When the clock is set forward and skips it, that is later by the length of the jump.
pub fn instant(wall_time: NaiveDateTime, clock: &dyn Clock) -> Option<u64> {
    let shown = wall_time.and_utc().timestamp_millis();
    let offset = |at: i64| offset_ms(clock.offset_minutes(at.try_into().unwrap_or(0)));
    let (before, after) = (offset(shown - DAY_MS), offset(shown + DAY_MS));
    let fitting = [before, after].into_iter().find(|tried| offset(shown - tried) == *tried);
    (shown - fitting.unwrap_or(before)).try_into().ok()
}

pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    ["%H:%M", "%H:%M:%S"].iter().find_map(|form| NaiveTime::parse_from_str(text.trim(), form).ok())
}

/// The first time that the job has not dealt with, which may have passed.
pub fn due(job: &Job, clock: &dyn Clock) -> Option<u64> {
    if job.paused { None } else { next(&job.order.timing, job.timed_ms, job.since, clock) }
}

pub fn next(timing: &Timing, timed_ms: u64, since: ZonedTime, clock: &dyn Clock) -> Option<u64> {
    match timing {
        Timing::Once { at_ms } => Some(*at_ms).filter(|at_ms| *at_ms > since.at_ms),
        Timing::Every { minutes } => {
            let period = u64::from(*minutes) * MINUTE_MS;
            let passed = since.at_ms.saturating_sub(timed_ms).checked_div(period)?;
            timed_ms.checked_add((passed + 1).checked_mul(period)?)
        }
        Timing::Weekly { days, time } => {
            on_a_day(time, since, clock, |date| days.contains(&(date.weekday().num_days_from_monday() as u8)))
        }
        Timing::Monthly { day, time } => {
            on_a_day(time, since, clock, |date| date.day() == u32::from(date.num_days_in_month().min(*day)))
        }
    }
}

/// The next wanted day at this time. It must be later than `since` by the user's clock too, so that someone who flies
/// west does not get the same morning's run twice.
fn on_a_day(time: &str, since: ZonedTime, clock: &dyn Clock, is_wanted: impl Fn(&NaiveDate) -> bool) -> Option<u64> {
    let (time, shown) = (time_of_day(time)?, wall_time(since)?);
    let walls = shown.date().iter_days().take(HORIZON_DAYS).filter(is_wanted).map(|date| date.and_time(time));
    walls
        .filter(|wall_time| *wall_time > shown)
        .filter_map(|wall_time| instant(wall_time, clock))
        .find(|at_ms| *at_ms > since.at_ms)
}

fn offset_ms(minutes: i32) -> i64 {
    i64::from(minutes) * MINUTE_MS as i64
}
