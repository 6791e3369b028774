//! Plans for the user to approve, and a planner over the navigator.

use crate::runs::{add, counter};
use protocol::ids::ModelId;
use protocol::journal::Plan;
use protocol::model::ModelSettings;
use protocol::port::CardAnswer;
use tests::prelude::*;

async fn with_planner(t: &Test, review_every: u32) -> Result<MockModel> {
    let (planner, id) = (MockModel::start()?, ModelId("planner".into()));
    t.configure(|settings| {
        settings.models.push(ModelSettings { id: id.clone(), ..planner.settings() });
        (settings.planner, settings.review_every) = (Some(id), review_every);
    })
    .await?;
    Ok(planner)
}

fn review(done: bool, text: &str) -> Reply {
    let answer = if done { text } else { "" };
    say(&json!({ "observation": "Seen.", "obstacles": "", "next_steps": [text], "done": done, "answer": answer })
        .to_string())
}

async fn nothing_is_done_before_a_plan_is_approved_and_edits_are_followed(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.configure(|settings| settings.plan_before_act = true).await?;
    let draft = || say("Here it is:\n```json\n{\"goal\": \"Fill the basket\", \"steps\": [\"Press Add twice\"]}\n```");
    t.model.script([draft(), draft(), add(), done("One.")]);
    let mut chat = t.send(&tab, "Add some", Mode::Act).await?;
    let is_plan =
        |body: &Body| matches!(body, Body::Card { card: Card::Plan { plan } } if plan.steps == ["Press Add twice"]);
    let card = Run::until(&mut chat, is_plan).await?;
    chat.answer(card.seq, CardAnswer::Plan(None)).await?;
    assert_eq!(Run::finish(&mut chat, Decision::Task).await?.status, EndStatus::Stopped);
    assert!(t.site.posts().is_empty() && t.model.requests()[0].tools().is_empty());

    chat.resume().await?;
    let card = Run::until(&mut chat, is_plan).await?;
    let edited = Plan { goal: "Fill the basket".into(), steps: vec!["Press Add once".into()] };
    chat.answer(card.seq, CardAnswer::Plan(Some(edited))).await?;
    Run::finish(&mut chat, Decision::Task).await?.succeeded()?;
    let sent = t.model.requests()[2].text();
    assert!(sent.contains("1. Press Add once") && !sent.contains("twice"), "{sent}");
    Ok(())
}

async fn the_planner_answers_what_needs_no_browser(t: &mut Test) -> Result<()> {
    let (tab, planner) = (counter(t).await?, with_planner(t, 5).await?);
    planner.script([review(true, "Lima.")]);
    assert_eq!(t.act(&tab, "What is Peru's capital?").await?.succeeded()?.answer, "Lima.");
    assert!(t.model.requests().is_empty() && planner.requests()[0].text().contains("Peru"));
    Ok(())
}

async fn the_planner_reviews_along_the_way_and_checks_the_finish(t: &mut Test) -> Result<()> {
    let (tab, planner) = (counter(t).await?, with_planner(t, 2).await?);
    planner.script([
        review(false, "Start"),
        review(false, "Nearly"),
        review(false, "One more"),
        review(true, "Three."),
    ]);
    t.model.script([add(), add(), done("Too soon."), add().call("done", json!({ "summary": "Added three." }))]);
    let run = t.act(&tab, "Add three").await?;
    assert_eq!((run.status, run.answer.as_str()), (EndStatus::Finished, "Added three."));

    let (briefings, requests) = (planner.requests(), t.model.requests());
    let seen = |request: &ModelRequest| (0..=3).rev().find(|count| request.last().contains(&format!("Items: {count}")));
    assert_eq!(briefings.iter().map(seen).collect::<Vec<_>>(), [0, 2, 2, 3].map(Some));
    assert!(briefings[3].messages().starts_with(briefings[2].messages()));
    assert!(requests[0].last().contains("Start") && requests[2].last().contains("Nearly"));
    assert!(requests[3].last().contains("One more"));
    planner.verify()
}

async fn a_finish_that_the_planner_never_confirms_is_no_success(t: &mut Test) -> Result<()> {
    let (tab, planner) = (counter(t).await?, with_planner(t, 50).await?);
    planner.policy(|_| review(false, "Press Add"));
    t.model.policy(|_| done("All done."));
    let run = t.act(&tab, "Add one").await?;
    assert_eq!(run.status, EndStatus::Unsuccessful);
    assert!(run.answer.contains("could not be confirmed"));
    Ok(())
}

async fn a_planner_that_fails_is_reported_and_the_navigator_goes_on(t: &mut Test) -> Result<()> {
    let (tab, planner) = (counter(t).await?, with_planner(t, 50).await?);
    planner.policy(|_| Reply::error(401, "Incorrect API key"));
    t.model.script([add(), done("One.")]);
    let run = t.act(&tab, "Add one").await?.succeeded()?;
    assert_eq!(run.notices().iter().filter(|notice| notice.code == "planner_failed").count(), 2);
    Ok(())
}

in_both!(
    nothing_is_done_before_a_plan_is_approved_and_edits_are_followed,
    the_planner_answers_what_needs_no_browser,
    the_planner_reviews_along_the_way_and_checks_the_finish,
    a_finish_that_the_planner_never_confirms_is_no_success,
    a_planner_that_fails_is_reported_and_the_navigator_goes_on,
);
