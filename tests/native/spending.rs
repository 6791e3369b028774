//! The spending cap, for users who have set nothing.

use crate::harness::prelude::*;
use protocol::journal::PauseReason;
use protocol::model::Prices;
use protocol::port::{Activity, CardAnswer};
use protocol::schedule::Timing;
use protocol::workflow::WorkflowSource;
use std::time::Duration;
use tests::club;
use tests::scenarios::schedules::*;
use tests::scenarios::steps::is_card;

fn is_at_cap(body: &Body) -> bool {
    *body == Body::Paused { reason: PauseReason::SpendingCap }
}

/// Forty steps, each of this many tokens in and 400 out.
fn work_for_forty_steps(t: &Test, input: u64) {
    let first = t.model.requests().len();
    t.model.policy(move |request| {
        let reply = match request.index - first {
            39 => done("Over."),
            step => call("scratchpad_write", json!({ "text": format!("Step {step}") })),
        };
        reply.usage(input, 400)
    });
}

async fn a_model_of_unknown_price_finishes_an_ordinary_task_and_pauses_in_a_runaway(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].api_key = "sk-gateway".into()).await?;
    work_for_forty_steps(t, 30_000);
    assert!(t.act(&t.page("<p>Page").await?, "Work").await?.succeeded()?.notices().is_empty());

    work_for_forty_steps(t, 80_000);
    let mut chat = t.send(&t.page("<p>Page").await?, "Work", Mode::Act).await?;
    let pause = RunLog::until(&mut chat, is_at_cap).await?;
    // A step counts as 41 cents.
    assert_eq!((t.model.requests().len(), chat.overview.awaits_user), (40 + 25, Some(pause.seq)));
    assert!(chat.events.iter().any(|it| matches!(&it.body, Body::Notice(it) if it.text.contains("$5 a million"))));
    chat.resume().await?;
    RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    assert_eq!((t.model.requests().len(), chat.overview.awaits_user), (80, None));
    Ok(())
}

/// Each reply then costs three dollars.
async fn set_dear_prices(t: &Test) -> Result<()> {
    t.configure(|settings| settings.models[0].prices = Some(Prices { input: 3_000.0, ..Prices::default() })).await
}

async fn the_runs_of_a_job_count_together_until_continue(t: &mut Test) -> Result<()> {
    set_dear_prices(t).await?;
    t.model.policy(|_| done("Nothing new.").usage(1_000, 10));
    save_job(t, prompt_task("Look", t.site.page("/", "<p>News")), Timing::Every { minutes: 10 }).await?;
    for requests in [4, 8] {
        tokio::time::sleep(Duration::from_mins(185)).await;
        let (tab, activity) = list_jobs(t).await?[0].live.context("no run waits")?;
        assert_eq!((t.model.requests().len(), activity), (requests, Activity::Paused));
        let mut chat = t.session.chat(tab).await?;
        assert!(chat.overview.awaits_user.is_some());
        chat.resume().await?;
    }
    Ok(())
}

async fn a_job_that_spends_less_than_the_cap_each_day_never_waits(t: &mut Test) -> Result<()> {
    set_dear_prices(t).await?;
    t.model.policy(|_| done("Nothing new.").usage(1_000, 10));
    save_job(t, prompt_task("Look", t.site.page("/", "<p>News")), Timing::Every { minutes: 9 * 60 }).await?;
    tokio::time::sleep(Duration::from_hours(91)).await;
    assert_eq!(t.model.requests().len(), 10);
    Ok(())
}

async fn the_repairs_of_a_workflow_pause_at_the_cap(t: &mut Test) -> Result<()> {
    let saved = club::record(t).await?;
    set_dear_prices(t).await?;
    t.model.policy(|request| club::repair(request).usage(4_000, 10));
    club::serve(&t.site, ("", &[(">Next<", ">Onward<"), ("Finish booking", "Reserve")]));
    let (asked, source) = (t.model.requests().len(), WorkflowSource::Saved(saved.id));
    let mut chat = club::start(t, &t.open("about:blank").await?, source, &[], None).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    chat.answer(card.seq, CardAnswer::Approval(Decision::Task)).await?;
    RunLog::until(&mut chat, is_at_cap).await?;
    assert_eq!(t.model.requests().len(), asked + 1);
    chat.resume().await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    assert_eq!(t.model.requests().len(), asked + 2);
    Ok(())
}

natively!(
    a_model_of_unknown_price_finishes_an_ordinary_task_and_pauses_in_a_runaway,
    the_runs_of_a_job_count_together_until_continue,
    a_job_that_spends_less_than_the_cap_each_day_never_waits,
    the_repairs_of_a_workflow_pause_at_the_cap,
);
