//! A job's times in words, for its card and for the Library.

use crate::t;
use protocol::schedule::Timing;

const HOUR_MINUTES: u32 = 60;
const DAY_MINUTES: u32 = 24 * HOUR_MINUTES;

/// `date` writes an instant as the user's clock shows it.
pub fn timing(timing: &Timing, date: impl Fn(u64) -> String) -> String {
    match timing {
        Timing::Once { at_ms } => t!("timing-once", date = date(*at_ms)),
        Timing::Every { minutes } if minutes % DAY_MINUTES == 0 => t!("timing-days", count = minutes / DAY_MINUTES),
        Timing::Every { minutes } if minutes % HOUR_MINUTES == 0 => t!("timing-hours", count = minutes / HOUR_MINUTES),
        Timing::Every { minutes } => t!("timing-minutes", count = minutes),
        Timing::Weekly { days, time } if days.len() == 7 => t!("timing-daily", time = time),
        Timing::Weekly { days, time } => {
            let days: Vec<_> = days.iter().map(|day| weekday(*day)).collect();
            t!("timing-weekly", days = days.join(&t!("between-items")), time = time)
        }
        Timing::Monthly { day, time } => t!("timing-monthly", day = day, time = time),
    }
}

/// Monday is 0.
pub fn weekday(day: u8) -> String {
    t!("weekday", day = day)
}
