//! The whole view of a page, through the real extension.

use super::pages::Build;
use anyhow::ensure;
use tests::prelude::*;

/// So that no run is compacted. A view's pages are as long as with any window past 48k.
pub const WINDOW_TOKENS: u32 = 8_000_000;

pub struct Reading {
    pub text: String,
    /// The journal's time, from each call to its result.
    pub ms: f64,
    /// As the user waits: from the model's reply to its next request.
    pub step_ms: f64,
}

/// Reads every page of the whole-page view, which reuses nothing of an earlier capture.
///
/// `expected_pages` are asked for in one reply, which spares the run a growing request for each.
pub async fn whole_view(model: &mut ManualModel, expected_pages: &mut usize) -> Result<Reading> {
    let (start, mut texts) = (model.chat.events.len(), Vec::new());
    let page = |number: usize| json!({ "scope": "page", "page": number });
    let (mut is_cut, mut step_ms) = (true, 0.0);
    while is_cut {
        let later = texts.len() + 2..=*expected_pages;
        let first = call("get_accessibility_tree", page(texts.len() + 1));
        for outcome in
            model.reply(later.fold(first, |reply, number| reply.call("get_accessibility_tree", page(number)))).await?
        {
            ensure!(outcome.status == ToolStatus::Ok || !is_cut, "the view failed: {}", outcome.text);
            if is_cut {
                is_cut = outcome.text.ends_with(&format!("[more: page={}]", texts.len() + 2));
                texts.push(outcome.text);
            }
        }
        step_ms += model.request.since_reply.as_secs_f64() * 1000.0;
    }
    *expected_pages = texts.len();
    Ok(Reading { ms: time_of_calls(model, start, texts.len()), text: texts.join("\n"), step_ms })
}

/// One call that must succeed, with its result and its times.
pub async fn timed_call(model: &mut ManualModel, tool: &str, arguments: Value) -> Result<Reading> {
    let start = model.chat.events.len();
    let text = model.ok(tool, arguments).await?;
    Ok(Reading { text, ms: time_of_calls(model, start, 1), step_ms: model.request.since_reply.as_secs_f64() * 1000.0 })
}

/// Of the first `count` calls from the event at `start` on.
fn time_of_calls(model: &ManualModel, start: usize, count: usize) -> f64 {
    let events = model.chat.events.iter().skip(start);
    let events = events.filter(|event| matches!(event.body, Body::ToolCall(_) | Body::ToolResult { .. }));
    let times: Vec<_> = events.map(|event| event.at_ms).take(2 * count).collect();
    times.as_chunks().0.iter().map(|[called, answered]| answered.saturating_sub(*called)).sum::<u64>() as f64
}

/// Fails unless the page lets content scripts compile WebAssembly exactly when `build` needs that.
pub async fn check_build(t: &Test, tab: &Tab, build: Build) -> Result<()> {
    let script = format!(
        "const func = () => WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(() => true, () => false);
         return (await chrome.scripting.executeScript({{ target: {{ tabId: {} }}, func }}))[0].result",
        tab.id
    );
    let compiles = t.session.eval_in_extension(&script).await?;
    ensure!(compiles == (build == Build::Wasm), "the page's CSP does not lead to the build that was to be measured");
    Ok(())
}
