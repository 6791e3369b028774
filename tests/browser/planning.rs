//! A plan for the user to approve, from end to end.

use protocol::cards::Plan;
use protocol::port::CardAnswer;
use tests::prelude::*;
use tests::scenarios::counter::{add, counter};

async fn nothing_is_done_before_a_plan_is_approved_and_edits_are_followed(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    t.configure(|settings| settings.plan_before_act = true).await?;
    let draft = || say("Here it is:\n```json\n{\"goal\": \"Fill the basket\", \"steps\": [\"Press Add twice\"]}\n```");
    t.model.script([draft(), draft(), add(), done("One.")]);
    let mut chat = t.send(&tab, "Add some", Mode::Act).await?;
    let is_plan =
        |body: &Body| matches!(body, Body::Card { card: Card::Plan { plan } } if plan.steps == ["Press Add twice"]);
    let card = RunLog::until(&mut chat, is_plan).await?;
    chat.answer(card.seq, CardAnswer::Plan(None)).await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Task).await?.status, EndStatus::Stopped);
    assert!(t.site.posts().is_empty() && t.model.requests()[0].tools().is_empty());

    chat.resume().await?;
    let card = RunLog::until(&mut chat, is_plan).await?;
    let edited = Plan { goal: "Fill the basket".into(), steps: vec!["Press Add once".into()] };
    chat.answer(card.seq, CardAnswer::Plan(Some(edited))).await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    let sent = t.model.requests()[2].text();
    assert!(sent.contains("1. Press Add once") && !sent.contains("twice"), "{sent}");
    Ok(())
}

in_both!(nothing_is_done_before_a_plan_is_approved_and_edits_are_followed,);
