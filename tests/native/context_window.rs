//! Long runs in small windows, and what they cost.

use crate::harness::prelude::*;
use protocol::journal::{ItemStatus, PauseReason};
use protocol::model::{Prices, Tier};
use tests::scenarios::book::{TASK, read_the_book, serve_book, size};
use tests::scenarios::counter::{COUNTER, add};
use tests::tokens::o200k;

async fn thirty_steps_fit_in_4k(t: &mut Test) -> Result<()> {
    read_the_book(t, 4096, Tier::Compact, 30).await
}

async fn twenty_steps_fit_in_8k_with_every_tool_asked_for(t: &mut Test) -> Result<()> {
    read_the_book(t, 8192, Tier::Full, 20).await
}

async fn a_hundred_and_thirty_steps_fit_in_16k(t: &mut Test) -> Result<()> {
    read_the_book(t, 16384, Tier::Full, 130).await
}

async fn an_overflow_error_shrinks_the_request_and_repeats_no_action(t: &mut Test) -> Result<()> {
    serve_book(&t.site);
    let mut turned = 0;
    t.model.policy(move |request| {
        if size(request) > 7000 {
            return Reply::error(400, "the request exceeds the available context size");
        }
        turned += 1;
        if turned > 12 {
            done("Read.")
        } else {
            call("click_ax", json!({ "ref": "Next" })).call("read_page", json!({}))
        }
    });
    let tab = t.open("/").await?;
    assert_eq!(t.act(&tab, TASK).await?.status, EndStatus::Finished);
    assert!(t.model.requests().iter().any(|request| size(request) > 7000));
    assert!(tab.url().await?.ends_with("n=13"));
    Ok(())
}

async fn a_message_too_long_for_the_window_is_refused_and_the_next_one_works(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    t.model.script([say("Fine.")]);
    assert_eq!(t.ask(&tab, &"word ".repeat(30_000)).await?.problem.unwrap().code, "too_long");
    t.ask(&tab, "Shorter, then").await?.succeeded()?;
    assert!(size(&t.model.requests()[0]) < 16384);
    Ok(())
}

async fn the_ledger_merges_updates_and_is_read_in_pages(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let items: Vec<_> = (1..=500).map(|n| json!({ "id": n, "fields": { "price": n * 3 } })).collect();
    assert_eq!(model.ok("progress_update", json!({ "items": items })).await?, "Ledger: 500 pending.");
    let update = json!({ "items": { "id": "2", "status": "Failed", "fields": { "why": "gone" } } });
    model.ok("progress_update", update).await?;
    assert_eq!(model.chat.overview.ledger, [(ItemStatus::Pending, 499), (ItemStatus::Failed, 1)].into());

    let mut pages = vec![model.ok("progress_read", json!({})).await?];
    while pages.last().unwrap().ends_with(&format!("[more: page={}]", pages.len() + 1)) {
        pages.push(model.ok("progress_read", json!({ "page": pages.len() + 1 })).await?);
    }
    assert!(pages.len() > 1 && pages[0].contains("2: failed price=\"6\" why=\"gone\""));
    assert_eq!(pages.concat().matches("price=").count(), 500);
    assert_eq!(
        model.call("scratchpad_write", json!({ "text": "note ".repeat(9000) })).await?.status,
        ToolStatus::Error
    );
    Ok(())
}

async fn a_long_run_shows_its_spend_and_pauses_at_the_cap(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::text("ok"));
    let tab =
        t.page(COUNTER.to_owned() + "<p>Terms and conditions apply to every order.".repeat(2000).as_str()).await?;
    t.configure(|settings| {
        settings.spending_cap_usd = Some(0.295);
        settings.models[0].context_tokens = Some(6000);
        settings.models[0].prices = Some(Prices { input: 5.0, output: 50.0, ..Prices::default() });
    })
    .await?;
    t.model.policy(|request| {
        let reply = match request.index {
            40 => done("Over."),
            index if index % 2 == 0 => add(),
            _ => call("press_keys", json!({ "keys": "Shift" })),
        };
        reply.usage(1000, 100)
    });
    let mut chat = t.send(&tab, "Add twenty", Mode::Act).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    assert!((chat.overview.cost_usd - 0.01).abs() < 1e-9 && !chat.overview.cost_unknown);
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    RunLog::until(&mut chat, |body| *body == Body::Paused { reason: PauseReason::SpendingCap }).await?;
    assert_eq!((t.model.requests().len(), chat.overview.usage.output), (30, 3000));

    chat.resume().await?;
    let results = RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?.results();
    assert!(results[1].text.lines().count() <= 2 && o200k(&results[1].text) < 30, "{}", results[1].text);
    assert!(t.model.requests().iter().all(|request| size(request) < 6000));
    Ok(())
}

natively!(
    thirty_steps_fit_in_4k,
    twenty_steps_fit_in_8k_with_every_tool_asked_for,
    a_hundred_and_thirty_steps_fit_in_16k,
    an_overflow_error_shrinks_the_request_and_repeats_no_action,
    a_message_too_long_for_the_window_is_refused_and_the_next_one_works,
    the_ledger_merges_updates_and_is_read_in_pages,
    a_long_run_shows_its_spend_and_pauses_at_the_cap
);
