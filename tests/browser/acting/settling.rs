//! An action's result holds what followed from it, however late or wrong that went.

use super::*;
use std::time::Duration;

async fn a_result_holds_what_timers_requests_and_animations_bring(t: &mut Test) -> Result<()> {
    t.site.serve("/slow", Response::text("Fetched").delay(Duration::from_millis(600)));
    let next = t.site.serve("/next", Response::html("<p>Next page").delay(Duration::from_millis(600)));
    let html = format!(
        "<button onclick=\"setTimeout(() => out.append('Timed '), 400)\">Timer</button>
        <button onclick=\"setTimeout(async () => out.append(await (await fetch('/slow')).text()), 200)\">Fetch</button>
        <button onclick=\"out.animate({{ translate: '9px' }}, 400).onfinish = () => out.append(' Moved')\">Animate</button>
        <button onclick=\"history.pushState(0, '', '/routed'); setTimeout(() => out.append(' Routed'), 100)\">Route</button>
        <button onclick=\"setTimeout(() => location = '{next}', 200)\">Leave</button><p id=out></p>"
    );
    let (_, mut p) = start(t, &html).await?;
    for (button, outcome) in [("Timer", "Timed"), ("Fetch", "Fetched"), ("Animate", "Moved"), ("Route", "Routed")] {
        has(&click(&mut p, button).await?, outcome);
    }
    has(&click(&mut p, "Leave").await?, "Next page");
    Ok(())
}

async fn a_page_that_never_rests_does_not_hold_the_run(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    t.site.serve("/poll", Response::text("").held(&latch));
    let html = "<button onclick=\"fetch('/poll'); log.push(1)\">Go</button><p id=clock></p>
        <script>(function tick() { clock.textContent = performance.now(); setTimeout(tick, 5) })()</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&click(&mut p, "Go").await?, &format!("No answer yet to GET {}", t.site.url("/poll")));
    has(&p.ok("wait_for_stable", json!({ "seconds": 1 })).await?, "has not come to rest");
    assert_eq!(log(&tab).await?, json!([1]));
    Ok(())
}

async fn a_refused_request_is_named_whatever_the_page_says(t: &mut Test) -> Result<()> {
    t.site.serve("/order", Response::text("").status(500).delay(Duration::from_millis(300)));
    let html = "<form onsubmit=\"fetch('/order?card=1', { method: 'POST' }); out.append('Thank you'); return false\">
        <button>Order</button></form><p id=out></p>";
    let (_, mut p) = start(t, html).await?;
    let result = click(&mut p, "Order").await?;
    has(&result, &format!("Failed request: POST {} answered 500.", t.site.url("/order")));
    has(&result, "Thank you");
    p.finish().await?;
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn a_download_is_named(t: &mut Test) -> Result<()> {
    t.site.serve(
        "/report",
        Response::new("text/csv").header("content-disposition", "attachment; filename=sums.csv").then("1,2"),
    );
    let (_, mut p) = start(t, "<a href=/report>Report</a>").await?;
    has(&click(&mut p, "Report").await?, "Download started: \"sums.csv\"");
    Ok(())
}

async fn waits_end_when_the_page_gets_there_or_at_their_deadline(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    t.site.serve("/stream", Response::text("").held(&latch));
    let html = "<p class=spinner id=spinner>Working</p>
        <script>var finish = () => setTimeout(() => spinner.outerHTML = '<p>All done', 1200)</script>";
    let (tab, mut p) = start(t, html).await?;
    has(&refused(&mut p, "wait_for_element", json!({ "text": "All done", "seconds": 0.3 })).await?, "not there");
    p.ok("wait_for_element", json!({ "selector": ".spinner" })).await?;
    tab.eval("finish()").await?;
    has(&p.ok("wait_for_element", json!({ "selector": ".spinner", "gone": true, "seconds": 60 })).await?, "All done");
    p.ok("wait_for_element", json!({ "text": "all done" })).await?;

    tab.eval("fetch('/stream').then(() => document.body.append('Arrived'))").await?;
    latch.reached().await?;
    has(&p.ok("wait_for_stable", json!({ "seconds": 1 })).await?, "has not come to rest");
    latch.open();
    let result = p.ok("wait_for_stable", json!({ "seconds": 60 })).await?;
    has(&result, "The page is quiet");
    has(&result, "Arrived");
    Ok(())
}

async fn a_refusal_behind_a_service_worker_is_named(t: &mut Test) -> Result<()> {
    let worker = "onactivate = event => event.waitUntil(clients.claim()); onfetch = event => event.respondWith(fetch(event.request))";
    t.site.serve("/worker.js", Response::script(worker));
    t.site.serve("/order", Response::text("No").status(500));
    let html = "<script>navigator.serviceWorker.register('/worker.js')</script>
        <button onclick=\"fetch('/order', { method: 'POST' }).then(() => (textContent = 'Thank you'))\">Order</button>";
    let (tab, mut p) = start(t, html).await?;
    tab.wait_for("navigator.serviceWorker.controller !== null").await?;
    has(&click(&mut p, "Order").await?, "/order answered 500");
    Ok(())
}

in_both!(
    a_refusal_behind_a_service_worker_is_named,
    a_result_holds_what_timers_requests_and_animations_bring,
    a_page_that_never_rests_does_not_hold_the_run,
    a_refused_request_is_named_whatever_the_page_says,
    a_download_is_named,
    waits_end_when_the_page_gets_there_or_at_their_deadline,
);
