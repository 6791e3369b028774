//! How long a run waits once it has given the tab to the user.

use super::*;
use protocol::port::CardAnswer;
use std::time::Duration;
use tests::scenarios::steps::is_card;
use tokio::time::sleep;

async fn it_waits_through_a_second_step_and_needs_a_challenge(t: &mut Test) -> Result<()> {
    /// Far longer than the run takes to see that a challenge has gone.
    const USER_DELAY: Duration = Duration::from_secs(10);
    t.site.page("/code", "<input aria-label=Code data-challenge=Code>");
    let accounts = Site::start()?;
    let tab = t.page("<input type=password aria-label=Password data-challenge=SignIn>").await?;
    t.model.script([call("solve_captcha", json!({})), call("solve_captcha", json!({})), done("In.")]);
    let mut chat = t.send(&tab, "Get in", Mode::Act).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    tab.goto(&accounts.page("/", "<p>Choose an account")).await?;
    sleep(USER_DELAY).await;
    tab.goto(&t.site.url("/code")).await?;
    sleep(USER_DELAY).await;
    tab.eval("document.body.replaceChildren('Welcome')").await?;
    assert_eq!(t.model.requests().len(), 1, "it went on before the end");
    chat.answer(card.seq, CardAnswer::Question("Done".into())).await?;
    let results = RunLog::finish(&mut chat, Decision::Deny).await?.results();
    assert_contains(&results[0].text, "Welcome");
    assert_contains(&results[1].text, "No challenge");
    Ok(())
}

natively!(it_waits_through_a_second_step_and_needs_a_challenge);
