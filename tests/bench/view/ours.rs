//! The whole view of a page, through the real extension.

use super::pages::Build;
use crate::peer::Timed;
use anyhow::ensure;
use tests::prelude::*;

/// So that no run is compacted. A view's pages are as long as with any window past 48k.
pub const WINDOW_TOKENS: u32 = 8_000_000;

/// Reads every page of the whole-page view. The time is the journal's, from each call to its result.
///
/// `expected_pages` are asked for in one reply, which spares the run a growing request for each.
pub async fn whole_view(model: &mut ManualModel, expected_pages: &mut usize) -> Result<Timed> {
    let (start, mut texts) = (model.chat.events.len(), Vec::new());
    let page = |number: usize| json!({ "scope": "page", "page": number });
    let mut is_cut = true;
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
    }
    *expected_pages = texts.len();
    let times = model
        .chat
        .events
        .iter()
        .skip(start)
        .filter(|event| matches!(event.body, Body::ToolCall(_) | Body::ToolResult { .. }));
    let times: Vec<_> = times.map(|event| event.at_ms).take(2 * texts.len()).collect();
    let ms: u64 = times.as_chunks().0.iter().map(|[called, answered]| answered.saturating_sub(*called)).sum();
    Ok(Timed { text: texts.join("\n"), ms: ms as f64 })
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
