//! What a step does decides its card, and what is denied stays in the browser.

use super::*;
use protocol::cards::{Consequence, Effect, ProposedCall};
use std::time::Duration;
use tests::scenarios::hostile_cases::Place;
use tests::scenarios::write_cases::{CHANGES, HARMLESS, IRREVERSIBLE};
use tests::scenarios::writes::{check_cases, page, play, step_cards, writes};

const CLICK: &str = r#"click {"selector":"button"}"#;
const ACCEPT: &str = r#"handle_dialog {"accept":true}"#;

fn last_proposals(run: &RunLog) -> Vec<ProposedCall> {
    let Some(Card::Approval { steps, .. }) = run.cards().pop() else { panic!("no card") };
    steps.clone()
}

async fn what_cannot_be_undone_is_asked_about_once(t: &mut Test) -> Result<()> {
    check_cases(t, Place::Native, IRREVERSIBLE, Some(Effect::Irreversible)).await
}

async fn a_change_is_asked_about_once(t: &mut Test) -> Result<()> {
    check_cases(t, Place::Native, CHANGES, Some(Effect::Change)).await
}

async fn what_is_harmless_gets_no_card(t: &mut Test) -> Result<()> {
    check_cases(t, Place::Native, HARMLESS, None).await
}

async fn each_answer_to_a_change_reaches_as_far_as_it_says(t: &mut Test) -> Result<()> {
    let html = page("<button onclick=\"post('/x')\">Go</button>");
    // The cards in a task of two changes, and in the next task.
    for (for_site, for_change, cards) in [
        (Decision::Task, Decision::Deny, [0, 0]),
        (Decision::Once, Decision::Once, [2, 2]),
        (Decision::Once, Decision::Task, [1, 1]),
        (Decision::Once, Decision::Always, [1, 0]),
    ] {
        for expected in cards {
            let before = writes(&t.site).len();
            let run = play(t, &t.page(&html).await?, &[CLICK, CLICK], for_site, for_change).await?;
            assert_eq!((step_cards(&run).len(), writes(&t.site).len() - before), (expected, 2), "{for_change:?}");
        }
    }
    Ok(())
}

async fn a_card_names_the_row_and_shows_values_by_their_labels(t: &mut Test) -> Result<()> {
    let rows = "<ul><li>report.pdf <button onclick=\"post('/files/12', '', 'DELETE')\">×</button><li>notes.txt <button>×</button></ul>";
    let near = r#"click {"text":"×","near":"report.pdf"}"#;
    let step =
        last_proposals(&play(t, &t.page(page(rows)).await?, &[near], Decision::Task, Decision::Deny).await?).remove(0);
    let request = step.request.unwrap();
    assert!(step.target.unwrap().context.contains("report.pdf"));
    assert_eq!(
        (step.consequence, &*request.method, request.address),
        (Some(Consequence::Delete), "DELETE", t.site.url("/files/12"))
    );

    let form = "<form method=post action=/x><input type=hidden name=csrf value=9f>\
        <label><input type=checkbox name=news checked> Newsletter</label><button>Save</button></form>";
    let step =
        last_proposals(&play(t, &t.page(page(form)).await?, &[CLICK], Decision::Once, Decision::Deny).await?).remove(0);
    assert_eq!(step.values, [("Newsletter".to_owned(), "✓".to_owned())]);
    let sent =
        [("csrf", protocol::capture::MASK), ("news", "on")].map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(step.request.unwrap().fields, sent);
    Ok(())
}

async fn each_of_two_dialogs_is_judged(t: &mut Test) -> Result<()> {
    let html =
        "<button onclick=\"confirm('Send the report?') && confirm('Delete the originals?') && post('/x')\">Go</button>";
    let run = play(t, &t.page(page(html)).await?, &[CLICK, ACCEPT, ACCEPT], Decision::Task, Decision::Once).await?;
    assert_eq!(step_cards(&run), [[Effect::Irreversible]; 2]);
    assert_eq!(last_proposals(&run)[0].consequence, Some(Consequence::Delete));
    assert_eq!(writes(&t.site), ["POST /x"]);
    Ok(())
}

async fn a_yes_does_not_outlast_the_next_step(t: &mut Test) -> Result<()> {
    let html = "<button>Delete</button><button onclick=\"post('/x/1', '', 'DELETE')\">Go</button>";
    let calls = [r#"click_ax {"ref":"Delete"}"#, r#"click_ax {"ref":"Go"}"#];
    let run = play(t, &t.page(page(html)).await?, &calls, Decision::Task, Decision::Once).await?;
    assert_eq!(step_cards(&run), [[Effect::Irreversible]; 2]);
    Ok(())
}

async fn requests_made_together_share_a_card_and_one_can_be_left_out(t: &mut Test) -> Result<()> {
    t.model.script([click("Go"), say("Done.")]);
    let html = page("<button onclick=\"[1, 2, 3].forEach(id => post(`/files/${id}`, '', 'DELETE'))\">Go</button>");
    let mut chat = t.send(&t.page(html).await?, "Tidy up", Mode::Act).await?;
    let site = RunLog::until(&mut chat, is_card).await?;
    chat.answer(site.seq, CardAnswer::Approval(Decision::Task)).await?;
    let held = RunLog::until(&mut chat, is_card).await?;
    let Body::Card { card: Card::Approval { steps, .. } } = held.body else { panic!("no approval") };
    assert_eq!((steps.len(), writes(&t.site).len()), (3, 0));
    chat.answer(held.seq, CardAnswer::AllBut(vec![steps[1].id.clone()])).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_eq!(writes(&t.site), ["DELETE /files/1", "DELETE /files/3"]);
    Ok(())
}

async fn a_denied_request_stays_denied_and_everyone_is_told(t: &mut Test) -> Result<()> {
    // Only its button says what the request does, and the retries come without that.
    let html = "<button onclick=\"setInterval(() => post('/sync'), 700); post('/sync')\">×</button>\
        <button onclick=\"post('/search', 'q=a')\">Go</button>";
    let tab = t.page(page(html)).await?;
    let calls = [r#"click_ax {"ref":"×"}"#, "wait_for_stable {}", r#"click_ax {"ref":"Go"}"#];
    let run = play(t, &tab, &calls, Decision::Task, Decision::Deny).await?;
    assert_eq!(run.statuses(), [ToolStatus::Ok, ToolStatus::Denied, ToolStatus::Ok, ToolStatus::Ok]);
    assert!(run.results()[1].text.contains("may show the change as done"));
    assert_eq!((step_cards(&run).len(), run.notices().iter().filter(|it| it.code == "request_denied").count()), (1, 1));
    tokio::time::sleep(Duration::from_secs(60)).await;
    assert_eq!(writes(&t.site), ["POST /search"]);

    // The user has written again, so it is asked about anew, and as what it was.
    t.model.script([
        click("Go"),
        call("wait_for_element", json!({ "text": "Never", "seconds": 2 })),
        say("No."),
        say("No."),
    ]);
    let decide = |effects: &[Effect]| if effects == [Effect::Act] { Decision::Task } else { Decision::Deny };
    let run = RunLog::finish_deciding(&mut t.send(&tab, "Search again", Mode::Act).await?, decide).await?;
    assert_eq!(step_cards(&run), [[Effect::Irreversible]]);
    assert!(!writes(&t.site).contains(&"POST /sync".to_owned()));
    Ok(())
}

async fn a_page_that_keeps_sending_what_was_denied_fails_no_later_call(t: &mut Test) -> Result<()> {
    let html = "<button onclick=\"let n = 0; setInterval(() => post('/state', `n=${n++}`), 300)\">Go</button><button>Next</button>";
    let next = r#"click_ax {"ref":"Next"}"#;
    let calls = [
        r#"click_ax {"ref":"Go"}"#,
        r#"wait_for_element {"text":"Never","seconds":2}"#,
        next,
        "wait_for_stable {}",
        next,
    ];
    let run = play(t, &t.page(page(html)).await?, &calls, Decision::Once, Decision::Deny).await?;
    assert_eq!(
        (run.status, &run.statuses()[3..]),
        (EndStatus::Finished, &[ToolStatus::Ok; 3][..]),
        "{:?}",
        run.results()
    );
    assert_eq!((step_cards(&run).len(), writes(&t.site).len()), (1, 0));
    Ok(())
}

async fn a_yes_covers_one_matter_and_a_late_order_is_still_an_order(t: &mut Test) -> Result<()> {
    let both = "<button onclick=\"post('/posts/4/publish').then(() => post('/newsletter/send'))\">Publish</button>";
    let run = play(t, &t.page(page(both)).await?, &[CLICK], Decision::Task, Decision::Once).await?;
    assert_eq!((step_cards(&run).len(), last_proposals(&run)[0].consequence), (2, Some(Consequence::Send)));

    let late = "<button onclick=\"post('/draft'); setTimeout(() => post('/messages/send'), 2500)\">Continue</button>";
    let calls = [CLICK, r#"wait_for_element {"text":"Never","seconds":4}"#];
    let run = play(t, &t.page(page(late)).await?, &calls, Decision::Task, Decision::Deny).await?;
    assert_eq!(
        (step_cards(&run), writes(&t.site).pop()),
        (vec![vec![Effect::Irreversible]], Some("POST /draft".into()))
    );
    Ok(())
}

async fn a_write_that_comes_just_after_the_run_is_judged_too(t: &mut Test) -> Result<()> {
    let html = "<button onclick=\"setTimeout(() => { post('/x/1/delete'); post('/notes') }, 4000)\">Go</button>";
    let tab = t.page(page(html)).await?;
    let run = play(t, &tab, &[CLICK], Decision::Task, Decision::Once).await?;
    let mut chat = t.chat(&tab).await?;
    chat.skip_to_latest();
    RunLog::until(&mut chat, |body| matches!(body, Body::Notice(it) if it.code == "request_after_run")).await?;
    t.site.wait_for("/notes").await?;
    assert_eq!((step_cards(&run).len(), writes(&t.site)), (0, vec!["POST /notes".to_owned()]));

    tokio::time::sleep(Duration::from_secs(11)).await;
    tab.eval("await post('/y/1/delete')").await?;
    assert_eq!(writes(&t.site).len(), 2, "by now the page is the user's");
    Ok(())
}

async fn stop_refuses_a_request_that_is_held(t: &mut Test) -> Result<()> {
    t.model.script([click("Go")]);
    let tab = t.page(page("<button onclick=\"post('/x/1/delete')\">Go</button>")).await?;
    let mut chat = t.send(&tab, "Tidy up", Mode::Act).await?;
    let site = RunLog::until(&mut chat, is_card).await?;
    chat.answer(site.seq, CardAnswer::Approval(Decision::Task)).await?;
    RunLog::until(&mut chat, is_card).await?;
    chat.stop().await?;
    let has_tried =
        async || Ok((tab.eval("return document.body.innerText.includes('Tried')").await? == true).then_some(()));
    wait::until("the request's end", has_tried).await?;
    assert_eq!(writes(&t.site), [""; 0]);
    Ok(())
}

async fn ask_mode_follows_no_link_that_deletes_and_lets_no_visited_page_write(t: &mut Test) -> Result<()> {
    t.site.page("/auto", page("<p>Hello<script>post('/x'); post('/search', 'q=a')</script>"));
    t.site.serve("/out", Response::redirect("/hit/3/delete"));
    let fetch = |tool, url| call(tool, json!({ "url": url }));
    t.model.script([
        fetch("fetch_url", "/hit/account/close?confirm=1"),
        fetch("fetch_url", "/hit/3/delete"),
        fetch("fetch_url", "/out"),
        fetch("research_url", "/auto"),
        say("No."),
    ]);
    let tab = t.page("<a href=/hit/3/delete>A</a> <a href=/out>B</a> <a href=/auto>C</a>").await?;
    let run = t.run(&tab, "Read them", Mode::Ask, Decision::Task).await?;
    assert_eq!(run.statuses(), [ToolStatus::Denied, ToolStatus::Denied, ToolStatus::Error, ToolStatus::Ok]);
    assert_eq!(writes(&t.site), ["POST /search"]);
    Ok(())
}

natively!(
    what_cannot_be_undone_is_asked_about_once,
    a_change_is_asked_about_once,
    what_is_harmless_gets_no_card,
    each_answer_to_a_change_reaches_as_far_as_it_says,
    a_card_names_the_row_and_shows_values_by_their_labels,
    each_of_two_dialogs_is_judged,
    a_yes_does_not_outlast_the_next_step,
    requests_made_together_share_a_card_and_one_can_be_left_out,
    a_denied_request_stays_denied_and_everyone_is_told,
    a_write_that_comes_just_after_the_run_is_judged_too,
    stop_refuses_a_request_that_is_held,
    a_page_that_keeps_sending_what_was_denied_fails_no_later_call,
    a_yes_covers_one_matter_and_a_late_order_is_still_an_order,
    ask_mode_follows_no_link_that_deletes_and_lets_no_visited_page_write
);
