//! The loop: streaming, batches, Stop, follow-ups, the step limit, steering, pausing and bad input.

use protocol::port::{Activity, CardAnswer, Delta, NewConversation, SendMessage, Update};
use tests::prelude::*;

/// Each press of "Add" is reported to the server and shown on the page.
pub const COUNTER: &str = r#"<h1>Basket</h1><p id="count">Items: 0</p>
    <button onclick="count.textContent = 'Items: ' + (window.n = (window.n ?? 0) + 1); fetch('/add', { method: 'POST' })">Add</button>"#;

pub async fn counter(t: &Test) -> Result<Tab> {
    t.site.serve("/add", Response::text("ok"));
    t.page(COUNTER).await
}

pub fn add() -> Reply {
    call("click_ax", json!({ "ref": "Add" }))
}

async fn the_first_request_holds_the_view_and_a_follow_up_extends_it(t: &mut Test) -> Result<()> {
    let tab = t.page("<h1>Tides</h1><p>High water is at 14:32.").await?;
    t.model.script([say("At 14:32."), done("Yes.")]);
    assert_eq!(t.ask(&tab, "When is high water?").await?.succeeded()?.answer, "At 14:32.");
    assert_eq!(t.ask(&tab, "Is that today?").await?.succeeded()?.answer, "Yes.");

    let requests = t.model.requests();
    assert!(requests[0].text().contains("High water is at 14:32."));
    assert!(requests[1].messages().starts_with(requests[0].messages()));
    assert!(requests[1].last().ends_with("Is that today?"));
    assert!(!requests[0].tools().contains(&"click_ax"));
    assert_eq!(requests[0].body["temperature"], 0.3);
    Ok(())
}

async fn each_tab_has_its_own_conversation_until_a_new_one_is_begun(t: &mut Test) -> Result<()> {
    let (first, second) = (t.page("<p>Page").await?, t.open("/").await?);
    t.model.policy(|_| say("Noted."));
    t.ask(&first, "apples").await?;
    t.ask(&second, "pears").await?;
    t.ask(&first, "plums").await?;
    t.session.port().await?.request(NewConversation { tab: first.id }).await?;
    t.ask(&first, "figs").await?;

    let heard = |request: &ModelRequest| {
        ["apples", "pears", "plums", "figs"].into_iter().filter(|word| request.text().contains(word)).collect()
    };
    let heard: Vec<Vec<_>> = t.model.requests().iter().map(heard).collect();
    assert_eq!(heard, [&["apples"][..], &["pears"], &["apples", "plums"], &["figs"]]);
    Ok(())
}

async fn stop_aborts_a_stream_and_keeps_what_had_come(t: &mut Test) -> Result<()> {
    let (tab, gate) = (t.page("<p>Page").await?, Gate::default());
    t.model.script([say("The first half").hold(&gate).say(" and the rest."), say("Carrying on.")]);
    let mut chat = t.send(&tab, "Tell me", Mode::Ask).await?;
    let streamed = |deltas: &[Delta]| -> String {
        deltas
            .iter()
            .filter_map(|delta| if let Delta::Text(text) = delta { Some(text.as_str()) } else { None })
            .collect()
    };
    while streamed(&chat.deltas) != "The first half" {
        chat.receive().await?;
    }
    chat.stop().await?;
    assert_eq!(Run::finish(&mut chat, Decision::Deny).await?.status, EndStatus::Stopped);
    gate.abandoned().await?;

    t.ask(&tab, "Go on").await?.succeeded()?;
    assert!(t.model.requests()[1].texts().contains(&"The first half".to_owned()));
    Ok(())
}

async fn stop_at_a_card_runs_nothing_and_during_an_action_leaves_it_unknown(t: &mut Test) -> Result<()> {
    let (tab, gate) = (counter(t).await?, Gate::default());
    let slow = t.site.serve("/slow", Response::html("<p>Late").held(&gate));
    t.model.script([add().call("done", json!({ "summary": "Added." })), call("navigate", json!({ "url": slow }))]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.stop().await?;
    let run = Run::finish(&mut chat, Decision::Deny).await?;
    assert_eq!((run.status, run.statuses()), (EndStatus::Stopped, vec![ToolStatus::Skipped; 2]));
    assert!(t.site.posts().is_empty());

    chat.send(&format!("Open {slow}"), Mode::Act).await?;
    gate.reached().await?;
    chat.stop().await?;
    assert_eq!(Run::finish(&mut chat, Decision::Deny).await?.statuses(), [ToolStatus::Unknown]);
    gate.open();
    Ok(())
}

async fn the_step_limit_ends_a_run_and_continue_goes_on_without_asking_again(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.configure(|settings| settings.step_limit = 5).await?;
    t.model.policy(|request| if request.index < 7 { add() } else { done("Seven.") });
    let mut chat = t.send(&tab, "Add seven", Mode::Act).await?;
    assert_eq!(Run::finish(&mut chat, Decision::Task).await?.status, EndStatus::StepLimit);
    assert_eq!(t.model.requests().len(), 5);

    chat.resume().await?;
    assert_eq!(Run::finish(&mut chat, Decision::Deny).await?.succeeded()?.answer, "Seven.");
    assert_eq!(t.site.posts().len(), 7);
    assert_eq!(t.model.requests()[0].body["temperature"], 0.15);
    Ok(())
}

async fn bad_calls_are_results_that_the_model_can_correct(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.model.script([
        call("teleport", json!({})).call("click_ax", json!({ "ref": "Add" })),
        call("click_ax", json!("{\"ref\": \"Ad")),
        call("click_ax", json!({ "button": 3 })),
        add().call("click_ax", json!({ "ref": "Add" })).call("done", json!({ "summary": "Two." })),
    ]);
    let run = t.act(&tab, "Add two").await?;
    use ToolStatus::{Error, Ok as Fine, Skipped};
    assert_eq!(run.statuses(), [Error, Skipped, Error, Error, Fine, Fine, Fine]);
    let requests = t.model.requests();
    assert!(requests[1].last().contains("Unknown tool \"teleport\"") && requests[1].last().contains("set_field"));
    assert!(requests[2].last().contains("valid JSON"));
    assert!(requests[3].last().contains("do not fit click_ax"));
    assert_eq!((run.answer.as_str(), t.site.posts().len()), ("Two.", 2));
    Ok(())
}

async fn closing_the_tab_ends_its_run_with_the_reason(t: &mut Test) -> Result<()> {
    let (tab, gate) = (t.page("<p>Page").await?, Gate::default());
    t.model.script([Reply::default().hold(&gate)]);
    let mut chat = t.send(&tab, "Read this", Mode::Ask).await?;
    gate.reached().await?;
    tab.close().await?;
    let problem = Run::finish(&mut chat, Decision::Deny).await?.problem.unwrap();
    assert_eq!(problem.code, "tab_closed");
    gate.abandoned().await?;
    assert!(stored_journal(t, &chat).await?.contains("Read this"));
    Ok(())
}

pub async fn stored_journal(t: &Test, chat: &runner::Chat) -> Result<String> {
    let read = format!(
        "const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
         const database = await result(indexedDB.open('outrigger'));
         const range = IDBKeyRange.bound(['{0}', 0], ['{0}', Infinity]);
         const events = await result(database.transaction('events').objectStore('events').getAll(range));
         database.close();
         return events.join('\\n');",
        chat.conversation()?
    );
    Ok(t.session.eval_in_extension(&read).await?.as_str().unwrap().to_owned())
}

async fn a_browser_page_is_explained_and_the_conversation_goes_on(t: &mut Test) -> Result<()> {
    let tab = t.session.open(if t.browser == Browser::Chrome { "chrome://version" } else { "about:blank" }).await?;
    let url = t.site.page("/", "<p>Ferries leave hourly.");
    t.model.script([say("I cannot see this page."), call("navigate", json!({ "url": url })), done("Hourly.")]);
    let run = t.ask(&tab, "What is this?").await?;
    assert_eq!(run.notices()[0].code, "unreadable_page");
    assert!(t.model.requests()[0].text().contains("ordinary web page"));

    let run = t.act(&tab, &format!("Then open {url}")).await?.succeeded()?;
    assert!(run.cards().is_empty() && run.results()[0].text.contains("Ferries leave hourly."));
    Ok(())
}

async fn with_no_model_the_message_is_kept_for_retry(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    t.configure(|settings| settings.models.clear()).await?;
    let mut chat = t.send(&tab, "Summarise this", Mode::Ask).await?;
    assert_eq!(Run::finish(&mut chat, Decision::Deny).await?.problem.unwrap().code, "no_model");

    t.configure(|_| {}).await?;
    t.model.script([say("A page.")]);
    chat.resume().await?;
    Run::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert!(t.model.requests()[0].text().contains("Summarise this"));
    Ok(())
}

async fn bad_commands_are_refused_and_the_port_stays_usable(t: &mut Test) -> Result<()> {
    let (tab, mut port) = (t.page("<p>Page").await?, t.session.port().await?);
    port.post(r#"{"id": 77, "command": {"type": "explode"}}"#);
    let Some(Update::Reply { id: 77, result: Err(refusal) }) = port.update().await? else { panic!("no refusal") };
    assert!(refusal.text.contains("explode"));
    let blank = port.try_request(SendMessage { tab: tab.id, text: " \n".into(), mode: Mode::Ask }).await?;
    assert!(blank.unwrap_err().text.contains("empty"));
    Ok(())
}

async fn a_question_waits_for_its_answer(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    t.model.script([call("clarify", json!({ "question": "Which size?", "options": ["S", "M"] })), done("Medium.")]);
    let mut chat = t.send(&tab, "Order a shirt", Mode::Act).await?;
    let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    assert_eq!(chat.overview.activity, Activity::Waiting(card.seq));
    assert!(chat.answer(card.seq, CardAnswer::Approval(Decision::Always)).await.is_err());
    chat.answer(card.seq, CardAnswer::Question("M".into())).await?;
    Run::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert_eq!(t.model.requests()[1].last(), "The user answered: M");
    Ok(())
}

async fn a_message_during_a_run_steers_it(t: &mut Test) -> Result<()> {
    let (tab, gate) = (counter(t).await?, Gate::default());
    t.model.script([add().hold(&gate), add(), done("Left alone.")]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    gate.reached().await?;
    chat.send("Check the price first", Mode::Act).await?;
    gate.abandoned().await?;
    Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.send("Never mind", Mode::Act).await?;
    assert_eq!(Run::finish(&mut chat, Decision::Task).await?.answer, "Left alone.");

    let requests = t.model.requests();
    assert!(requests[1].text().ends_with("Check the price first") && requests[2].text().ends_with("Never mind"));
    assert!(t.site.posts().is_empty());
    Ok(())
}

async fn a_paused_run_waits_and_is_told_what_the_user_changed(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    for takes_over in [false, true] {
        let gate = Gate::default();
        t.model.script([add().hold(&gate), done("Over.")]);
        let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
        gate.reached().await?;
        chat.pause().await?;
        gate.open();
        Run::until(&mut chat, |body| matches!(body, Body::Reply(_))).await?;
        assert_eq!(chat.overview.activity, Activity::Paused);
        if takes_over {
            tab.eval("count.textContent = 'Sold out'").await?;
        }
        chat.resume().await?;
        let run = Run::finish(&mut chat, Decision::Task).await?;
        assert_eq!(run.statuses()[0], if takes_over { ToolStatus::Skipped } else { ToolStatus::Ok });
    }
    assert!(t.model.requests()[3].last().contains("Sold out"));
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn a_model_that_goes_in_circles_is_nudged_and_then_stopped(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    t.model.policy(|_| call("read_page", json!({})));
    assert_eq!(t.ask(&tab, "Read").await?.problem.unwrap().code, "looping");
    let nudged: Vec<_> =
        t.model.requests().iter().map(|request| request.last().contains("You are repeating")).collect();
    assert_eq!(nudged, [false, false, false, true, false, false, false, false]);
    Ok(())
}

async fn a_tool_above_the_tier_is_refused_and_the_next_tier_offered(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.configure(|settings| settings.models[0].tier = Some(protocol::model::Tier::Compact)).await?;
    t.model.script([call("go_back", json!({})), done("No.")]);
    let run = t.act(&tab, "Go back").await?;
    assert_eq!(run.statuses()[0], ToolStatus::Denied);
    assert_eq!(run.notices()[0].offer_tier, Some(protocol::model::Tier::Mid));
    assert!(!t.model.requests()[0].tools().contains(&"go_back"));
    Ok(())
}

async fn a_pause_during_an_action_begins_once_that_is_over(t: &mut Test) -> Result<()> {
    let (tab, gate) = (counter(t).await?, Gate::default());
    t.site.serve("/add", Response::text("ok").held(&gate));
    t.model.script([add()]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    gate.reached().await?;
    chat.pause().await?;
    gate.open();
    let paused = Run::until(&mut chat, |body| matches!(body, Body::Paused { .. })).await?;
    assert!(chat.events.iter().any(|event| matches!(event.body, Body::ToolResult { .. }) && event.seq < paused.seq));
    Ok(())
}

in_both!(
    a_pause_during_an_action_begins_once_that_is_over,
    the_first_request_holds_the_view_and_a_follow_up_extends_it,
    each_tab_has_its_own_conversation_until_a_new_one_is_begun,
    stop_aborts_a_stream_and_keeps_what_had_come,
    stop_at_a_card_runs_nothing_and_during_an_action_leaves_it_unknown,
    the_step_limit_ends_a_run_and_continue_goes_on_without_asking_again,
    bad_calls_are_results_that_the_model_can_correct,
    closing_the_tab_ends_its_run_with_the_reason,
    a_browser_page_is_explained_and_the_conversation_goes_on,
    with_no_model_the_message_is_kept_for_retry,
    bad_commands_are_refused_and_the_port_stays_usable,
    a_question_waits_for_its_answer,
    a_message_during_a_run_steers_it,
    a_paused_run_waits_and_is_told_what_the_user_changed,
    a_model_that_goes_in_circles_is_nudged_and_then_stopped,
    a_tool_above_the_tier_is_refused_and_the_next_tier_offered,
);
