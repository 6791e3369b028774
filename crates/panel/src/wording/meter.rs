//! The figures under the message box. What is not known is said to be unknown, never shown as zero.

use protocol::journal::ItemStatus;
use protocol::port::Overview;
use words::t;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meter {
    pub context_percent: Option<u64>,
    /// The short line that is always shown.
    pub summary: String,
    /// Labels and values, shown on request.
    pub rows: Vec<(String, String)>,
}

impl Meter {
    /// `None` until there has been a reply.
    pub fn of(overview: &Overview) -> Option<Self> {
        let usage = overview.usage;
        let tokens = usage.input().saturating_add(usage.output);
        if tokens == 0 && overview.context_used == 0 && !overview.cost_unknown {
            return None;
        }
        let if_reported = |text: String| if tokens == 0 { t!("meter-unknown") } else { text };
        let window = u64::from(overview.context_tokens);
        let context_percent = percent(overview.context_used, window).filter(|_| overview.context_used > 0);
        let context = match context_percent {
            Some(_) => t!("meter-context-of", used = count(overview.context_used), window = count(window)),
            None => t!("meter-unknown"),
        };
        let cached = percent(usage.cache_read, usage.input()).unwrap_or_default();
        let summary = [
            context_percent.map(|percent| t!("meter-context-share", percent = percent)),
            (tokens > 0).then(|| t!("meter-tokens", tokens = count(tokens))),
            Some(cost(overview).unwrap_or_else(|| t!("meter-cost-unknown"))),
        ];
        let rows = vec![
            (t!("meter-context"), context),
            (t!("meter-input"), if_reported(count(usage.input()))),
            (
                t!("meter-cached"),
                if_reported(t!("meter-cached-share", tokens = count(usage.cache_read), percent = cached)),
            ),
            (t!("meter-output"), if_reported(count(usage.output))),
            (t!("meter-cost"), cost(overview).unwrap_or_else(|| t!("meter-unknown"))),
        ];
        Some(Self { context_percent, summary: summary.into_iter().flatten().collect::<Vec<_>>().join(" · "), rows })
    }
}

fn percent(part: u64, whole: u64) -> Option<u64> {
    Some(part.saturating_mul(100).saturating_add(whole / 2).checked_div(whole)?.min(100))
}

fn cost(overview: &Overview) -> Option<String> {
    match overview.cost_unknown {
        false => Some(dollars(overview.cost_usd)),
        true if overview.cost_usd > 0.0 => Some(t!("meter-at-least", cost = dollars(overview.cost_usd))),
        true => None,
    }
}

pub fn dollars(amount: f64) -> String {
    let shown = |figure: &str| t!("dollars", amount = words::decimal(figure));
    match amount {
        _ if amount == 0.0 || amount >= 0.099 => shown(&format!("{amount:.2}")),
        _ if amount >= 0.0001 => shown(format!("{amount:.4}").trim_end_matches('0')),
        _ => format!("<{}", shown("0.0001")),
    }
}

pub fn count(tokens: u64) -> String {
    let scaled =
        |unit: f64, suffix: &str| words::decimal(&format!("{:.1}{suffix}", tokens as f64 / unit).replace(".0", ""));
    match tokens {
        0..1_000 => tokens.to_string(),
        1_000..99_950 => scaled(1e3, "k"),
        99_950..999_500 => format!("{}k", (tokens + 500) / 1_000),
        _ => scaled(1e6, "M"),
    }
}

/// How far the ledger of a many-item task has got.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub settled: u32,
    pub total: u32,
    pub label: String,
}

impl Progress {
    pub fn of(overview: &Overview) -> Option<Self> {
        let items = |status| overview.ledger.get(&status).copied().unwrap_or_default();
        let (done, skipped, failed) =
            (items(ItemStatus::Processed), items(ItemStatus::Skipped), items(ItemStatus::Failed));
        let (unknown, partly_done) = (items(ItemStatus::Unknown), items(ItemStatus::PartlyDone));
        let total = overview.ledger.values().sum();
        let label = [
            Some(t!("progress-done", done = done, total = total)),
            (skipped > 0).then(|| t!("progress-skipped", count = skipped)),
            (failed > 0).then(|| t!("progress-failed", count = failed)),
            (partly_done > 0).then(|| t!("progress-partly-done", count = partly_done)),
            (unknown > 0).then(|| t!("progress-unknown", count = unknown)),
        ];
        let label = label.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        (total > 0).then_some(Self { settled: done + skipped + failed + partly_done + unknown, total, label })
    }
}
