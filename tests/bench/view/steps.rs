//! The two measures on generated pages: how time grows with size, and a click with its observation.

use super::{median, ours};
use crate::peer::Peer;
use anyhow::ensure;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use tests::prelude::*;

const ELEMENTS_IN_A_ROW: usize = 10;
const ROUNDS: usize = 3;
const CLICKS_IN_A_ROUND: usize = 5;

fn orders(elements: usize) -> String {
    let rows = (1..=elements / ELEMENTS_IN_A_ROW).map(|row| {
        format!(
            "<div><div><span>Order</span> <b>{row}</b></div><p><a href=/{row}>Customer {row}</a> <i>paid</i></p>\
             <div><span>{} items</span> <button>Edit</button></div></div>",
            row % 9
        )
    });
    format!("<!doctype html><title>Orders</title><h1>Orders</h1>{}", rows.collect::<String>())
}

/// The median time of the whole view, in milliseconds.
pub async fn time_of_size(t: &Test, site: &Site, elements: usize) -> Result<f64> {
    let url = site.page("/orders", orders(elements));
    let (mut times, mut pages) = (Vec::new(), elements / 1000);
    for _ in 0..ROUNDS {
        // A conversation of its own each time, or the requests would grow to tens of megabytes.
        let tab = t.open(&url).await?;
        let mut model = t.drive(&tab, Mode::Ask).await?;
        let view = ours::whole_view(&mut model, &mut pages).await?;
        let last = format!("link \"Customer {}\"", elements / ELEMENTS_IN_A_ROW);
        ensure!(
            view.text.contains(&last) && !view.text.contains("[partial"),
            "the view of {elements} elements is not whole"
        );
        times.push(view.ms);
        model.finish().await?;
        tab.close().await?;
    }
    Ok(median(times))
}

/// Ours and Playwright MCP's median, in milliseconds.
pub async fn click_and_observe(t: &Test, site: &Site, peer: &Peer) -> Result<(f64, f64)> {
    let script = "let count = 0; document.getElementById('add').onclick = () => (total.textContent = `Clicked ${++count} times`);";
    site.serve("/count.js", Response::script(script));
    let html = orders(500).replace("</h1>", "</h1><button id=add>Add</button><p id=total>Not clicked</p>");
    let url = site.page("/quiet", format!("{html}<script src=/count.js></script>"));
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.extend(our_clicks(t, &url).await?);
        theirs.extend(their_clicks(peer, &url).await?);
    }
    Ok((median(ours), median(theirs)))
}

/// From one request's arrival at the model, which replies at once, to the next's. The first click needs approval.
async fn our_clicks(t: &Test, url: &str) -> Result<Vec<f64>> {
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let noted = arrivals.clone();
    t.model.policy(move |request| {
        let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
        noted.push((Instant::now(), request.last()));
        if noted.len() > CLICKS_IN_A_ROUND + 1 {
            done("Clicked.")
        } else {
            call("click_ax", json!({ "ref": control("button", "Add") }))
        }
    });
    let tab = t.open(url).await?;
    t.act(&tab, "Click Add.").await?.succeeded()?;
    tab.close().await?;
    let arrivals = arrivals.lock().unwrap_or_else(PoisonError::into_inner);
    let steps = arrivals.iter().zip(arrivals.iter().skip(1)).zip(1..).skip(1);
    let times = steps.map(|(((replied, _), (asked, observation)), click)| {
        ensure!(
            observation.contains(&format!("Clicked {click} times")),
            "click {click} was not observed: {observation}"
        );
        Ok(asked.duration_since(*replied).as_secs_f64() * 1000.0)
    });
    times.collect()
}

async fn their_clicks(peer: &Peer, url: &str) -> Result<Vec<f64>> {
    peer.mcp("browser_navigate", json!({ "url": url })).await?;
    let snapshot = peer.mcp("browser_snapshot", json!({})).await?.text;
    let line =
        snapshot.lines().find(|line| line.contains("button \"Add\"")).context("Playwright MCP shows no button")?;
    let reference = line.split("[ref=").nth(1).and_then(|rest| rest.split(']').next()).context("no ref")?;
    let mut times = Vec::new();
    for click in 1..=CLICKS_IN_A_ROUND + 1 {
        let expected = format!("Clicked {click} times");
        let mut step = peer.mcp("browser_click", json!({ "element": "Add", "target": reference })).await?;
        // A snapshot's time is added only if the click's own answer does not show the change.
        if !step.text.contains(&expected) {
            let snapshot = peer.mcp("browser_snapshot", json!({})).await?;
            ensure!(snapshot.text.contains(&expected), "Playwright MCP did not observe click {click}");
            step.ms += snapshot.ms;
        }
        times.extend((click > 1).then_some(step.ms));
    }
    Ok(times)
}
