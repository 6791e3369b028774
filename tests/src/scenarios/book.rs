//! A long run through pages that are far larger than a small context window.

use crate::tokens::o200k;
use crate::{Harness, ModelRequest, Response, Site, call, done};
use anyhow::Result;
use protocol::model::Tier;
use serde_json::json;
use std::fmt::Write;

pub const TASK: &str = "Go through every chapter and note the harbour code.";

/// Each page of the book is far larger than a small window, in English or Chinese by turns.
pub fn serve_book(site: &Site) {
    site.handle("/", |request| {
        let chapter: usize = request.field("n").map_or(1, |n| n.parse().unwrap());
        let sentence =
            ["The tide turned and the boats swung on their moorings. ", "潮水转向，船只在锚地缓缓摆动。"][chapter % 2];
        let mut html = format!("<meta charset=utf-8><h1>Chapter {chapter}</h1><a href='/?n={}'>Next</a>", chapter + 1);
        (1..120).for_each(|line| write!(html, "<p>{chapter}.{line} {}", sentence.repeat(6)).unwrap());
        Response::html(html)
    });
}

/// The request's tokens, counted on its JSON, which is more than a server counts.
pub fn size(request: &ModelRequest) -> usize {
    o200k(&request.body["messages"].to_string()) + o200k(&request.body["tools"].to_string())
}

pub async fn read_the_book(t: &impl Harness, window: u32, tier: Tier, steps: usize) -> Result<()> {
    serve_book(t.site());
    t.configure(|settings| (settings.models[0].context_tokens, settings.models[0].tier) = (Some(window), Some(tier)))
        .await?;
    let notes = call("scratchpad_write", json!({ "text": "Harbour code: KX-41" }));
    t.model().script([notes.call("progress_update", json!({ "items": [{ "id": "preface", "status": "processed" }] }))]);
    t.model().policy(move |request| match request.index {
        last if last == steps - 1 => done("Read."),
        index if index % 4 == 0 => call("read_page", json!({})),
        _ => call("click_ax", json!({ "ref": "Next" })),
    });
    let run = t.act(&t.open("/").await?, TASK).await?.succeeded()?;
    assert!(run.notices().iter().any(|notice| notice.code == "compacted"));

    let requests = t.model().requests();
    assert_eq!(requests.len(), steps);
    let results = run.results();
    for (request, result) in requests[1..].iter().zip(&results[1..]) {
        let reply_room = request.body["max_tokens"].as_u64().unwrap_or(0) as usize;
        assert!(size(request) + reply_room <= window as usize, "request {}: {}", request.index, size(request));
        for kept in [TASK, "KX-41", "1 processed", &result.text] {
            assert!(
                format!("{}{}", request.text(), request.body["messages"]).contains(kept),
                "request {} lost {kept:?}",
                request.index
            );
        }
    }
    Ok(())
}
