//! `fetch_url`, `research_url` and `web_search`: who gets cookies, what is asked, and where redirects may lead.

use super::*;
use protocol::cards::Effect;
use protocol::port::{ConversationEdit, EditConversation};

fn serve_greeting(site: &Site) -> String {
    site.handle("/who", |request| Response::text(if is_signed_in(request) { "Hello Ada" } else { "Hello stranger" }))
}

async fn only_the_tabs_own_site_gets_cookies(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    sign_in(t, &other, "<p>Other").await?;
    let (own, theirs) = (serve_greeting(&t.site), serve_greeting(&other));
    t.site.serve("/hop", Response::redirect("/who"));
    t.site.serve("/away", Response::redirect(&theirs));
    let tab = sign_in(t, &t.site, "<a href=/hop>Hop</a> <a href=/away>Away</a>").await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    let text = model.ok("fetch_url", json!({ "url": "/hop" })).await?;
    assert!(text.contains("Hello Ada") && text.contains(&own), "{text}");

    assert_contains(&failed_call(&mut model, "fetch_url", json!({ "url": "/away" })).await?, &theirs);
    assert!(card_effects(&model).is_empty() && other.requests().len() == 1);
    assert_contains(&model.ok("fetch_url", json!({ "url": theirs })).await?, "Hello stranger");
    assert_contains(&model.ok("fetch_url", json!({ "url": "/away" })).await?, "Hello stranger");
    assert_eq!(card_effects(&model), [[Effect::Fetch]]);
    assert_contains(&model.ok("research_url", json!({ "url": theirs })).await?, "Hello Ada");
    assert_contains(&model.ok("fetch_url", json!({ "url": theirs })).await?, "Hello stranger");
    assert_eq!(card_effects(&model)[1..], [[Effect::Read]]);
    Ok(())
}

async fn a_redirect_loop_a_broken_connection_and_a_huge_file_are_each_named(t: &mut Test) -> Result<()> {
    t.site.serve("/loop", Response::redirect("/loop"));
    t.site.serve("/cut", Response::text("Half".repeat(1 << 20)).then_abort());
    t.site.serve("/huge", file_response("text/plain", vec![b'a'; 101 << 20]));
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Ask).await?;
    for (url, cause) in [("/loop", "more than 10 times"), ("/cut", "broke"), ("/huge", "100 MB")] {
        assert_contains(&failed_call(&mut model, "fetch_url", json!({ "url": url })).await?, cause);
    }
    Ok(())
}

async fn repeated_clicks_suggest_a_request_that_reads_and_a_write_needs_allow_api(t: &mut Test) -> Result<()> {
    t.site.serve("/api/star", Response::json(json!({ "starred": true })));
    let buttons = |n| {
        format!(
            "<button onclick=\"fetch('/api/star?id={n}', {{ method: 'POST' }})\">Star {n}</button>
            <button onclick=\"fetch('/api/star?page={n}')\">Page {n}</button>"
        )
    };
    let tab = sign_in(t, &t.site, &[1, 2, 3].map(buttons).concat()).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for (name, n) in ["Star", "Page"].into_iter().flat_map(|name| [1, 2, 3].map(|n| (name, n))) {
        let text = model.ok("click_ax", json!({ "ref": format!("{name} {n}") })).await?;
        assert_eq!(text.contains("fetch_url") && text.contains("page=3"), (name, n) == ("Page", 3), "{text}");
        assert!(!text.contains("/allow-api"), "{text}");
    }
    let post = json!({ "url": "/api/star?id=4", "method": "post", "body": { "note": "é" } });
    let disguised = json!({ "url": "/api/star?id=4", "headers": { "X-HTTP-Method-Override": "POST" } });
    for arguments in [&post, &disguised] {
        assert_contains(&failed_call(&mut model, "fetch_url", arguments.clone()).await?, "/allow-api");
    }
    assert_eq!(t.site.requests().len(), 7);
    model.chat.port.request(EditConversation { tab: tab.id, edit: ConversationEdit::AllowApi }).await?;
    assert_contains(&model.ok("fetch_url", post).await?, "starred");
    let sent = t.site.posts().pop().unwrap();
    assert!(is_signed_in(&sent) && sent.header("content-type") == Some("application/json"));
    assert_eq!(sent.json(), json!({ "note": "é" }));
    Ok(())
}

async fn a_search_goes_to_the_chosen_engine_and_its_results_can_be_fetched(t: &mut Test) -> Result<()> {
    let (engine, found) = (Site::start()?, Site::start()?);
    let tides = found.page("/tides", "<title>Tides</title><p>High at noon");
    let encoded: String = url::form_urlencoded::byte_serialize(tides.as_bytes()).collect();
    engine.page(
        "/search",
        format!(
            "<title>Results</title><main><h3><a href='/out?u={encoded}'>Tide tables</a></h3><p>When the sea is high"
        ),
    );
    t.configure(|settings| settings.search_url = engine.url("/")).await?;
    let tab = t.page("<p>Page").await?;
    let mut model = t.drive(&tab, Mode::Ask).await?;
    assert_contains(
        &model.ok("web_search", json!({ "query": "tides & 潮" })).await?,
        &format!("[Tide tables]({tides})"),
    );
    assert_eq!(engine.wait_for("/search").await?.field("q").unwrap(), "tides & 潮");
    assert_contains(&model.ok("fetch_url", json!({ "url": tides })).await?, "High at noon");
    assert_eq!(card_effects(&model), [vec![Effect::Read, Effect::Disclose], vec![Effect::Fetch]]);
    // A browser slows the timers of the background tab in which a page is read.
    t.site.page("/app", "<div id=root></div><script>setTimeout(() => root.append('Low at ' + 6), 200)</script>");
    assert_contains(&model.ok("research_url", json!({ "url": "/app" })).await?, "Low at 6");
    assert_eq!((t.session.tabs().await?.len(), &tab.info().await?["active"]), (1, &json!(true)));
    assert_contains(&failed_call(&mut model, "research_url", json!({ "url": "/nothing" })).await?, "404");
    assert_contains(&model.ok("read_page", json!({})).await?, "Page");
    Ok(())
}

in_both!(
    only_the_tabs_own_site_gets_cookies,
    a_redirect_loop_a_broken_connection_and_a_huge_file_are_each_named,
    repeated_clicks_suggest_a_request_that_reads_and_a_write_needs_allow_api,
    a_search_goes_to_the_chosen_engine_and_its_results_can_be_fetched,
);
