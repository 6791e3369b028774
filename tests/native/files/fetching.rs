//! `fetch_url` and `research_url`: failures, long texts, and Stop.

use super::*;

async fn stop_closes_the_tab_that_was_being_read(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    t.site.serve("/slow", Response::html("<p>Slow").held(&latch));
    t.model.script([call("research_url", json!({ "url": "/slow" }))]);
    let mut chat = t.send(&t.page("<a href=/slow>Slow</a>").await?, "Read it", Mode::Ask).await?;
    latch.reached().await?;
    chat.stop().await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.status, EndStatus::Stopped);
    assert_eq!(t.session.tabs().await?.len(), 1);
    Ok(())
}

async fn each_failure_names_its_cause_and_a_long_text_is_fetched_once(t: &mut Test) -> Result<()> {
    let lines: String = (1..=3_000).map(|line| format!("Line number {line} of the log\n")).collect();
    t.site.serve("/log", Response::text(lines));
    t.site.serve("/loop", Response::redirect("/loop"));
    t.site.serve("/teapot", Response::json(json!({ "error": "short and stout" })).status(418));
    t.site.serve("/program", file_response("text/html", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0"));
    let mut model = t.drive(&t.page("<p>Page").await?, Mode::Ask).await?;
    for (url, cause) in [("/loop", "more than 10 times"), ("/teapot", "418"), ("/program", "cannot be read")] {
        assert_contains(&failed_call(&mut model, "fetch_url", json!({ "url": url })).await?, cause);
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

natively!(stop_closes_the_tab_that_was_being_read, each_failure_names_its_cause_and_a_long_text_is_fetched_once);
