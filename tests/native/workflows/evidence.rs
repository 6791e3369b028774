//! What a replay takes for proof that a step was done.

use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use tests::scenarios::workflows::evidence as shared;

async fn a_row_that_the_browser_or_the_server_refuses_has_failed(t: &mut Test) -> Result<()> {
    shared::a_row_that_the_browser_or_the_server_refuses_has_failed(t).await
}

async fn a_write_that_fails_late_is_not_done(t: &mut Test) -> Result<()> {
    shared::a_write_that_fails_late_is_not_done(t).await
}

async fn each_member_gets_their_own_values_across_a_sign_in(t: &mut Test) -> Result<()> {
    shared::each_member_gets_their_own_values_across_a_sign_in(t).await
}

async fn a_confirmation_may_name_another_day_or_use_other_words(t: &mut Test) -> Result<()> {
    t.site.page("/add", "<h1>Stock</h1><p>Saved on Thursday 31 December</p>");
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    for (answer, outcome) in [
        ("<p>Saved on Friday 1 January</p>", "Done"),
        ("<p>Thanks, that is stored</p>", "Done"),
        ("<p>Not saved on Friday 1 January</p>", "Failed"),
        ("<p>Shelf 3 is full</p>", "Unknown"),
    ] {
        t.site.page("/add", format!("<h1>Stock</h1>{answer}"));
        let item = answer.len();
        assert_lines(
            &run_rows(t, &saved, &format!("Item,Amount\nx{item},1")).await?.1,
            &[&format!("x{item},1,{outcome}")],
        );
    }
    Ok(())
}

async fn a_write_that_never_leaves_or_is_never_answered_is_not_done(t: &mut Test) -> Result<()> {
    let page =
        "<label>Item <input id=item></label><label>Amount <input></label><button onclick=add()>Add</button><script>
        function add() {
          const item = document.getElementById('item').value;
          if (item !== 'quiet') fetch('/add', { method: 'POST', body: 'item=' + item });
        }</script>";
    let never = Latch::default();
    t.site.handle("/add", move |request| match request.field("item").as_deref() {
        Some("stuck") => Response::text("").held(&never),
        _ => Response::text("ok"),
    });
    let saved = record_adding(t, &t.site.page("/stock", page)).await?;
    assert_lines(
        &run_rows(t, &saved, "Item,Amount\nquiet,1\nstuck,2\nz,3").await?.1,
        &["quiet,1,Failed", "stuck,2,Unknown", "z,3,Done"],
    );
    Ok(())
}

async fn a_row_that_fails_after_a_write_is_partly_done(t: &mut Test) -> Result<()> {
    t.site.handle("/add", |request| {
        let item = request.field("item").unwrap_or_default();
        Response::html(format!(
            "<form method=post action=/label><input type=hidden name=item value={item}><button>Print</button></form>"
        ))
    });
    t.site.handle("/label", |request| {
        Response::html("<p>Printed").status(if request.form()["item"] == "b" { 409 } else { 200 })
    });
    let script = [set("Item", "Rope"), click("Add"), click("Print"), done("Added.")];
    let saved = record_task(t, &t.site.page("/stock", FORM), "Add Rope", script).await?;
    assert_lines(&run_rows(t, &saved, "Item\na\nb").await?.1, &["a,Done", "b,Partly done"]);
    assert_contains(&refusal(t, &saved, "Item\nb").await?, "before");
    Ok(())
}

async fn with_no_sign_in_of_its_own_it_hands_the_tab_over_and_goes_on(t: &mut Test) -> Result<()> {
    let is_in = Arc::new(AtomicBool::new(true));
    let session = is_in.clone();
    t.site.serve("/add", Response::redirect("/stock"));
    t.site.page(
        "/login",
        "<form data-challenge=SignIn><label>Password <input type=password></label><button>Log in</button></form>",
    );
    let url =
        t.site.handle(
            "/stock",
            move |_| if session.load(SeqCst) { Response::html(FORM) } else { Response::redirect("/login") },
        );
    let saved = record_adding(t, &url).await?;
    is_in.store(false, SeqCst);
    let mut chat =
        tests::scenarios::rows::start_rows(t, &t.page("").await?, &saved, "rows.csv", "Item,Amount\na,1").await?;
    let is_question = |body: &Body| matches!(body, Body::Card { card: protocol::cards::Card::Question { .. } });
    let card = RunLog::until(&mut chat, tests::scenarios::steps::is_card).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    let card = RunLog::until(&mut chat, is_question).await?;
    is_in.store(true, SeqCst);
    chat.answer(card.seq, protocol::port::CardAnswer::Question("Done".into())).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert_eq!(posted(&t.site, "/add", &["item"]), ["Rope", "a"]);
    Ok(())
}

natively!(
    a_row_that_the_browser_or_the_server_refuses_has_failed,
    a_write_that_fails_late_is_not_done,
    each_member_gets_their_own_values_across_a_sign_in,
    a_confirmation_may_name_another_day_or_use_other_words,
    a_write_that_never_leaves_or_is_never_answered_is_not_done,
    a_row_that_fails_after_a_write_is_partly_done,
    with_no_sign_in_of_its_own_it_hands_the_tab_over_and_goes_on,
);
