//! Tiers, numbers and durations in the user's language.

use crate::t;
use protocol::model::Tier;

pub fn tier(tier: Tier) -> String {
    match tier {
        Tier::Compact => t!("tier-compact"),
        Tier::Mid => t!("tier-mid"),
        Tier::Full => t!("tier-full"),
    }
}

/// Replaces the point in a formatted number with the language's decimal mark.
pub fn decimal(number: &str) -> String {
    number.replace('.', &t!("decimal-mark"))
}

pub fn duration(ms: u64) -> String {
    match ms {
        0..1_000 => t!("milliseconds", count = ms),
        1_000..60_000 => t!("seconds", count = decimal(&format!("{:.1}", ms as f64 / 1e3))),
        _ => t!("minutes", minutes = ms / 60_000, seconds = ms % 60_000 / 1_000),
    }
}
