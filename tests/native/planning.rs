//! A planner over the navigator.

use crate::harness::prelude::*;
use protocol::ids::ModelId;
use protocol::model::ModelSettings;
use tests::scenarios::counter::{add, counter};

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

natively!(
    the_planner_answers_what_needs_no_browser,
    the_planner_reviews_along_the_way_and_checks_the_finish,
    a_finish_that_the_planner_never_confirms_is_no_success,
    a_planner_that_fails_is_reported_and_the_navigator_goes_on
);
