//! `fetch_url`, `research_url` and `web_search`: who gets cookies, what is asked, and where redirects may lead.

use super::*;
use protocol::journal::Effect;
use protocol::port::{Amend, Amendment};

fn echo(site: &Site) -> String {
    site.handle("/who", |request| Response::text(if is_signed_in(request) { "Hello Ada" } else { "Hello stranger" }))
}

async fn only_the_tabs_own_site_gets_cookies(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    sign_in(t, &other, "<p>Other").await?;
    let (own, theirs) = (echo(&t.site), echo(&other));
    t.site.serve("/hop", Response::redirect("/who"));
    t.site.serve("/away", Response::redirect(&theirs));
    let tab = sign_in(t, &t.site, "<a href=/away>Away</a>").await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    let text = model.ok("fetch_url", json!({ "url": "/hop" })).await?;
    assert!(text.contains("Hello Ada") && text.contains(&own), "{text}");

    has(&failed(&mut model, "fetch_url", json!({ "url": "/away" })).await?, &theirs);
    assert!(cards(&model).is_empty() && other.requests().len() == 1);
    has(&model.ok("fetch_url", json!({ "url": theirs })).await?, "Hello stranger");
    has(&model.ok("fetch_url", json!({ "url": "/away" })).await?, "Hello stranger");
    assert_eq!(cards(&model), [[Effect::Fetch]]);
    has(&model.ok("research_url", json!({ "url": theirs })).await?, "Hello Ada");
    has(&model.ok("fetch_url", json!({ "url": theirs })).await?, "Hello stranger");
    assert_eq!(cards(&model)[1..], [[Effect::Read]]);
    Ok(())
}

async fn stop_closes_the_tab_that_was_being_read(t: &mut Test) -> Result<()> {
    let gate = Gate::default();
    t.site.serve("/slow", Response::html("<p>Slow").held(&gate));
    t.model.script([call("research_url", json!({ "url": "/slow" }))]);
    let mut chat = t.send(&t.page("<a href=/slow>Slow</a>").await?, "Read it", Mode::Ask).await?;
    gate.reached().await?;
    chat.stop().await?;
    assert_eq!(Run::finish(&mut chat, Decision::Deny).await?.status, EndStatus::Stopped);
    assert_eq!(t.session.tabs().await?.len(), 1);
    Ok(())
}

async fn each_failure_names_its_cause_and_a_long_text_is_fetched_once(t: &mut Test) -> Result<()> {
    let lines: String = (1..=3_000).map(|line| format!("Line number {line} of the log\n")).collect();
    t.site.serve("/log", Response::text(lines));
    t.site.serve("/loop", Response::redirect("/loop"));

    t.site.serve("/teapot", Response::json(json!({ "error": "short and stout" })).status(418));
    t.site.serve("/cut", Response::text("Half".repeat(1 << 20)).then_abort());
    t.site.serve("/huge", file("text/plain", vec![b'a'; 101 << 20]));
    t.site.serve("/program", file("text/html", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0"));
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Ask).await?;
    for (url, cause) in [
        ("/loop", "more than 10 times"),
        ("/teapot", "418"),
        ("/cut", "broke"),
        ("/huge", "100 MB"),
        ("/program", "cannot be read"),
    ] {
        has(&failed(&mut model, "fetch_url", json!({ "url": url })).await?, cause);
    }
    let mut read = model.ok("fetch_url", json!({ "url": "/log" })).await?;
    for page in 2.. {
        if !read.ends_with(&format!("[more: page={page}]")) {
            break;
        }
        read += &model.ok("fetch_url", json!({ "url": "/log", "page": page })).await?;
    }
    assert_eq!(read.matches("of the log").count(), 3_000);
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/log").count(), 1);
    Ok(())
}

async fn repeated_clicks_suggest_the_request_which_needs_allow_api(t: &mut Test) -> Result<()> {
    t.site.serve("/api/star", Response::json(json!({ "starred": true })));
    let button = |n| format!("<button onclick=\"fetch('/api/star?id={n}', {{ method: 'POST' }})\">Star {n}</button>");
    let tab = sign_in(t, &t.site, &[1, 2, 3].map(button).concat()).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for n in 1..=3 {
        let text = model.ok("click_ax", json!({ "ref": format!("Star {n}") })).await?;
        assert_eq!(
            text.contains("POST") && text.contains("/api/star?id=3") && text.contains("/allow-api"),
            n == 3,
            "{text}"
        );
    }
    let post = json!({ "url": "/api/star?id=4", "method": "post", "body": { "note": "é" } });
    let disguised = json!({ "url": "/api/star?id=4", "headers": { "X-HTTP-Method-Override": "POST" } });
    for arguments in [&post, &disguised] {
        has(&failed(&mut model, "fetch_url", arguments.clone()).await?, "/allow-api");
    }
    assert_eq!(t.site.requests().len(), 4);
    model.chat.port.request(Amend { tab: tab.id, amendment: Amendment::AllowApi }).await?;
    has(&model.ok("fetch_url", post).await?, "starred");
    let sent = t.site.posts().pop().unwrap();
    assert!(is_signed_in(&sent) && sent.header("content-type") == Some("application/json"));
    assert_eq!(sent.json(), json!({ "note": "é" }));
    Ok(())
}

async fn a_search_goes_to_the_chosen_engine_and_its_results_can_be_fetched(t: &mut Test) -> Result<()> {
    let (engine, found) = (Site::start()?, Site::start()?);
    let tides = found.page("/tides", "<title>Tides</title><p>High at noon");
    let counted: String = url::form_urlencoded::byte_serialize(tides.as_bytes()).collect();
    engine.page(
        "/search",
        format!(
            "<title>Results</title><main><h3><a href='/out?u={counted}'>Tide tables</a></h3><p>When the sea is high"
        ),
    );
    t.configure(|settings| settings.search_url = engine.url("/")).await?;
    let tab = t.page("<p>Page").await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    has(&model.ok("web_search", json!({ "query": "tides & 潮" })).await?, &format!("[Tide tables]({tides})"));
    assert_eq!(engine.wait_for("/search").await?.field("q").unwrap(), "tides & 潮");
    has(&model.ok("fetch_url", json!({ "url": tides })).await?, "High at noon");
    assert_eq!(cards(&model), [vec![Effect::Read, Effect::Disclose], vec![Effect::Fetch]]);
    assert_eq!((t.session.tabs().await?.len(), &tab.info().await?["active"]), (1, &json!(true)));
    has(&failed(&mut model, "research_url", json!({ "url": "/nothing" })).await?, "404");
    has(&model.ok("read_page", json!({})).await?, "Page");
    Ok(())
}

in_both!(
    only_the_tabs_own_site_gets_cookies,
    stop_closes_the_tab_that_was_being_read,
    each_failure_names_its_cause_and_a_long_text_is_fetched_once,
    repeated_clicks_suggest_the_request_which_needs_allow_api,
    a_search_goes_to_the_chosen_engine_and_its_results_can_be_fetched,
);
