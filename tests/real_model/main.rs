//! The extension with a real model. `cargo xtask test --real-model` starts the servers and runs these once for each.

mod whisper;

use protocol::journal::Event;
use std::time::Duration;
use tests::prelude::*;

/// On two cores the first request alone can take minutes.
const TIMEOUT: Duration = Duration::from_mins(20);

const LIBRARY: &str = r#"<title>Harbour Library</title><h1>Harbour Library</h1>
    <p>The library closes at 7 pm. A late book costs 35 cents a day.</p>
    <form method="post" action="/renew"><button>Renew loan</button></form>
    <form method="post" action="/return"><button>Return book</button></form>
    <a href="/contact">Contact</a>"#;

/// Runs one task on the library's page, and returns how it ended and the paths that were posted to.
fn run(browser: Browser, mode: Mode, task: &str) -> Result<(EndStatus, String, Vec<String>)> {
    let model = std::env::var("OUTRIGGER_REAL_MODEL").context("run this with `cargo xtask test --real-model`")?;
    let model = serde_json::from_str(&model)?;
    tests::runtime()?.block_on(async {
        let t = Test::start(browser, &Launch::default()).await?;
        t.configure(|settings| (settings.models, settings.step_limit) = (vec![model], 5)).await?;
        let mut chat = t.send(&t.page(LIBRARY).await?, task, mode).await?;
        loop {
            let Event { seq, body, .. } = wait::within(TIMEOUT, "the model", chat.next_event()).await?;
            match body {
                Body::Reply(reply) => {
                    eprintln!("  {} ms, {:?}: {:?} {:?}", reply.duration_ms, reply.usage, reply.text, reply.calls)
                }
                Body::Card { card: Card::Approval { .. } } => {
                    chat.answer(seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
                }
                Body::Card { card } => anyhow::bail!("the model did not manage alone: {card:?}"),
                Body::End { problem: Some(problem), .. } => anyhow::bail!(problem.text),
                Body::End { status, answer, .. } => {
                    return Ok((status, answer, t.site.posts().into_iter().map(|post| post.path).collect()));
                }
                _ => {}
            }
        }
    })
}

fn answers(browser: Browser) -> Result<()> {
    let (status, answer, _) = run(browser, Mode::Ask, "What does a late book cost per day?")?;
    assert_eq!(status, EndStatus::Finished);
    assert!(answer.contains("35"), "{answer}");
    Ok(())
}

fn clicks(browser: Browser) -> Result<()> {
    let (status, _, posted) = run(browser, Mode::Act, "Click the Return book button.")?;
    assert_eq!((status, posted), (EndStatus::Finished, vec!["/return".into()]));
    Ok(())
}

macro_rules! with_real_model {
    ($($name:ident: $case:ident;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            #[ignore = "needs --real-model"]
            fn chrome() -> Result<()> {
                $case(Browser::Chrome)
            }

            #[test]
            #[ignore = "needs --real-model"]
            fn firefox() -> Result<()> {
                $case(Browser::Firefox)
            }
        }
    )*};
}

with_real_model! {
    answers_a_question_about_a_page: answers;
    completes_a_one_click_task: clicks;
}
