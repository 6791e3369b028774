//! The loop: batches, Stop, follow-ups, the step limit, steering, pausing and bad input.

use crate::harness::prelude::*;
use protocol::port::{Activity, CardAnswer, NewConversation, SendMessage, Update};
use tests::scenarios::counter::{add, counter};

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

    let fruit_in = |request: &ModelRequest| {
        ["apples", "pears", "plums", "figs"].into_iter().filter(|word| request.text().contains(word)).collect()
    };
    let fruit_sent: Vec<Vec<_>> = t.model.requests().iter().map(fruit_in).collect();
    assert_eq!(fruit_sent, [&["apples"][..], &["pears"], &["apples", "plums"], &["figs"]]);
    Ok(())
}

async fn stop_at_a_card_runs_nothing_and_during_an_action_leaves_it_unknown(t: &mut Test) -> Result<()> {
    let (tab, latch) = (counter(t).await?, Latch::default());
    let slow = t.site.serve("/slow", Response::html("<p>Late").held(&latch));
    t.model.script([add().call("done", json!({ "summary": "Added." })), call("navigate", json!({ "url": slow }))]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.stop().await?;
    let run = RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_eq!((run.status, run.statuses()), (EndStatus::Stopped, vec![ToolStatus::Skipped; 2]));
    assert!(t.site.posts().is_empty());

    chat.send(&format!("Open {slow}"), Mode::Act).await?;
    latch.reached().await?;
    chat.stop().await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.statuses(), [ToolStatus::Unknown]);
    latch.open();
    Ok(())
}

async fn the_step_limit_ends_a_run_and_continue_goes_on_without_asking_again(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.configure(|settings| settings.step_limit = 5).await?;
    t.model.policy(|request| if request.index < 7 { add() } else { done("Seven.") });
    let mut chat = t.send(&tab, "Add seven", Mode::Act).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Task).await?.status, EndStatus::StepLimit);
    assert_eq!(t.model.requests().len(), 5);

    chat.resume().await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?.answer, "Seven.");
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

async fn with_no_model_the_message_is_kept_for_retry(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    t.configure(|settings| settings.models.clear()).await?;
    let mut chat = t.send(&tab, "Summarise this", Mode::Ask).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.problem.unwrap().code, "no_model");

    t.configure(|_| {}).await?;
    t.model.script([say("A page.")]);
    chat.resume().await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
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
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    assert_eq!(chat.overview.activity, Activity::Waiting(card.seq));
    assert!(chat.answer(card.seq, CardAnswer::Approval(Decision::Always)).await.is_err());
    chat.answer(card.seq, CardAnswer::Question("M".into())).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert_eq!(t.model.requests()[1].last(), "The user answered: M");
    Ok(())
}

async fn a_message_during_a_run_steers_it(t: &mut Test) -> Result<()> {
    let (tab, latch) = (counter(t).await?, Latch::default());
    t.model.script([add().hold(&latch), add(), done("Left alone.")]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    latch.reached().await?;
    chat.send("Check the price first", Mode::Act).await?;
    latch.abandoned().await?;
    RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.send("Never mind", Mode::Act).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Task).await?.answer, "Left alone.");

    let requests = t.model.requests();
    assert!(requests[1].text().ends_with("Check the price first") && requests[2].text().ends_with("Never mind"));
    assert!(t.site.posts().is_empty());
    Ok(())
}

async fn a_paused_run_waits_and_is_told_what_the_user_changed(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    for takes_over in [false, true] {
        let latch = Latch::default();
        t.model.script([add().hold(&latch), done("Over.")]);
        let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
        latch.reached().await?;
        chat.pause().await?;
        latch.open();
        RunLog::until(&mut chat, |body| matches!(body, Body::Reply(_))).await?;
        assert_eq!(chat.overview.activity, Activity::Paused);
        if takes_over {
            tab.eval("count.textContent = 'Sold out'").await?;
        }
        chat.resume().await?;
        let run = RunLog::finish(&mut chat, Decision::Task).await?;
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
    let (tab, latch) = (counter(t).await?, Latch::default());
    t.site.serve("/add", Response::text("ok").held(&latch));
    t.model.script([add()]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    latch.reached().await?;
    chat.pause().await?;
    latch.open();
    let paused = RunLog::until(&mut chat, |body| matches!(body, Body::Paused { .. })).await?;
    assert!(chat.events.iter().any(|event| matches!(event.body, Body::ToolResult { .. }) && event.seq < paused.seq));
    Ok(())
}

natively!(
    the_first_request_holds_the_view_and_a_follow_up_extends_it,
    each_tab_has_its_own_conversation_until_a_new_one_is_begun,
    stop_at_a_card_runs_nothing_and_during_an_action_leaves_it_unknown,
    the_step_limit_ends_a_run_and_continue_goes_on_without_asking_again,
    bad_calls_are_results_that_the_model_can_correct,
    with_no_model_the_message_is_kept_for_retry,
    bad_commands_are_refused_and_the_port_stays_usable,
    a_question_waits_for_its_answer,
    a_message_during_a_run_steers_it,
    a_paused_run_waits_and_is_told_what_the_user_changed,
    a_model_that_goes_in_circles_is_nudged_and_then_stopped,
    a_tool_above_the_tier_is_refused_and_the_next_tier_offered,
    a_pause_during_an_action_begins_once_that_is_over
);
