//! What holding costs a page that makes 200 harmless requests, against the same run with approvals off.

use crate::stats::median;
use anyhow::ensure;
use std::time::Duration;
use tests::prelude::*;

const ROUNDS: usize = 9;
const TARGET: f64 = 1.1;

/// `request(i)` makes one of the 200 and resolves when it has been answered.
const SCRIPTED: &str = "i => fetch(`/api/search?i=${i}`, i % 2 ? { method: 'POST', body: JSON.stringify({ q: 'boats' }) } : {})\
    .then(answer => answer.text())";
const MIXED: &str = "i => i % 5 ? new Promise(done => Object.assign(new Image, { onload: done, onerror: done, src: `/picture?i=${i}` }))\
    : fetch(`/api/search?i=${i}`, i % 2 ? { method: 'POST', body: JSON.stringify({ q: 'boats' }) } : {}).then(answer => answer.text())";

pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let mut met = true;
    for browser in browsers {
        let t = Test::start(browser, &Launch::default()).await?;
        for (name, request) in [("160 images and 40 fetches", MIXED), ("200 fetches, half by POST", SCRIPTED)] {
            for latency_ms in [20, 0] {
                let (mut held, mut free) = (Vec::new(), Vec::new());
                for _ in 0..ROUNDS {
                    held.push(time_requests(&t, request, latency_ms, true).await?);
                    free.push(time_requests(&t, request, latency_ms, false).await?);
                }
                let (held, free) = (median(held), median(free));
                println!(
                    "{browser}, {name}, answered in {latency_ms} ms: {:.2}× ({held:.0} ms against {free:.0})",
                    held / free
                );
                met &= held / free <= TARGET;
            }
        }
    }
    ensure!(met, "a ratio is above {TARGET}");
    Ok(())
}

/// By the page's own clock, from the click to the last answer.
async fn time_requests(t: &Test, request: &str, latency_ms: u64, is_held: bool) -> Result<f64> {
    t.configure(|settings| settings.ask_before_acting = is_held).await?;
    let site = Site::start()?;
    for path in ["/api/search", "/picture"] {
        site.serve(path, Response::new("text/plain").delay(Duration::from_millis(latency_ms)).then("[]"));
    }
    let script = format!(
        "go.onclick = async () => {{ const start = performance.now();
           await Promise.all(Array.from({{ length: 200 }}, (_, i) => ({request})(i))); window.took = performance.now() - start }}"
    );
    let tab = t.open(&site.page("/", format!("<button id=go>Go</button><script>{script}</script>"))).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    // The first action attaches the debugger, which is no cost of a request's.
    model.ok("hover", json!({ "ref": "Go" })).await?;
    model.ok("click_ax", json!({ "ref": "Go" })).await?;
    tab.wait_for("window.took > 0").await?;
    let took = tab.eval("return window.took").await?.as_f64().context("the page gave no time")?;
    ensure!(model.finish().await?.cards().len() == usize::from(is_held), "a request had a card");
    ensure!(site.requests().len() == 201, "not every request arrived");
    t.close_tabs().await?;
    Ok(took)
}
