//! The spending cap: what a reply of unknown cost counts for, and the pause once the cap is reached.

use journal::{Journal, RunResult};
use protocol::journal::{Body, Notice, PauseReason, Reply};
use protocol::model::{ModelSettings, Prices, Usage};
use protocol::tokens::estimate;
use words::t;

/// Those of a dear hosted model, so that the cap errs on the early side.
const ASSUMED_PRICES: Prices = Prices { input: 5.0, output: 25.0, cache_read: Some(0.5), cache_write: Some(6.25) };

/// For a reply whose price or usage is unknown. A server on the user's own network that wants no key is taken to be
/// free. One that wants a key may be a gateway to a paid model.
pub fn assumed_cost_usd(reply: &Reply, model: &ModelSettings, prices: Option<Prices>) -> f64 {
    if prices.is_none() && llm::is_local(model) && model.api_key.is_empty() {
        return 0.0;
    }
    let usage = reply.usage.unwrap_or_else(|| {
        let calls = reply.calls.iter().map(|call| estimate(&call.arguments.to_string()));
        let output = calls.chain([estimate(&reply.text), estimate(&reply.reasoning)]).map(u64::from).sum();
        Usage { fresh_input: reply.estimated_input.into(), output, ..Usage::default() }
    });
    llm::cost_usd(&usage, &prices.unwrap_or(ASSUMED_PRICES))
}

/// Pauses the run if its task has spent the cap that is set now. The caller waits the pause out.
pub async fn pause_at_cap(journal: &Journal) -> RunResult {
    let cap = journal.services.records.settings().await?.spending_cap_usd;
    if cap.is_none_or(|cap| journal.state().task.spent_usd < cap) {
        return Ok(());
    }
    if journal.state().task.has_assumed_costs {
        let text = t!("price-unknown", input = ASSUMED_PRICES.input, output = ASSUMED_PRICES.output);
        journal.notice_once(Notice::new("price_unknown", text));
    }
    journal.add(Body::Paused { reason: PauseReason::SpendingCap });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_keyless_server_of_the_users_own_is_taken_to_be_free() {
        let cost = |base_url: &str, api_key: &str, prices| {
            let (provider, model) = ("openai-compatible".into(), "any".into());
            let (base_url, api_key) = (base_url.into(), api_key.into());
            let model = ModelSettings { provider, model, base_url, api_key, ..ModelSettings::default() };
            assumed_cost_usd(&Reply { estimated_input: 1_000_000, ..Reply::default() }, &model, prices)
        };
        assert_eq!(cost("http://localhost:4000/v1", "", None), 0.0);
        assert_eq!(cost("http://localhost:4000/v1", "sk-gateway", None), 5.0);
        assert_eq!(cost("https://models.example/v1", "", None), 5.0);
        assert_eq!(cost("http://localhost:4000/v1", "", Some(Prices { input: 2.0, ..Prices::default() })), 2.0);
    }
}
