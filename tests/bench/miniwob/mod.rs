//! MiniWoB++ through the real extension, with a model or with scripted policies.

mod player;
mod policies;

use anyhow::{bail, ensure};
use player::Player;
use protocol::model::{ModelSettings, Tier};
use runner::locate;
use std::path::PathBuf;
use std::time::Duration;
use tests::prelude::*;

const PACKAGE: &str = "miniwob==1.1.0";

#[derive(clap::Args)]
pub struct Options {
    /// Task names. By default, those that have a policy
    tasks: Vec<String>,
    /// By default both for the policies, and chrome for a model
    #[arg(long)]
    browser: Option<Browser>,
    #[arg(long, default_value_t = 5)]
    seeds: u32,
    /// A model's server, with the key in OUTRIGGER_API_KEY. Without one, the policies play
    #[arg(long)]
    base_url: Option<String>,
    #[arg(long, default_value = "", requires = "base_url")]
    model: String,
    #[arg(long, default_value = "openai-compatible", requires = "base_url")]
    provider: String,
    /// Offer the model the Compact tier only
    #[arg(long, requires = "base_url")]
    compact: bool,
    /// Whether the model is told to name controls rather than number them
    #[arg(long, requires = "base_url")]
    refs_by_name: Option<bool>,
    /// Whether replies on the text protocol are held to a schema
    #[arg(long, requires = "base_url")]
    constrain_output: Option<bool>,
    /// Whether worked examples come before the task, on the text protocol
    #[arg(long, requires = "base_url")]
    examples: Option<bool>,
    /// After this long an episode has failed
    #[arg(long, default_value_t = 300, requires = "base_url")]
    seconds: u64,
    /// The model's steps in one episode, from 5
    #[arg(long, default_value_t = 20, requires = "base_url")]
    steps: u32,
    /// Print what happened in each episode that failed
    #[arg(long)]
    explain: bool,
}

pub async fn run(options: Options) -> Result<()> {
    let pages = pages()?;
    let tasks = if options.tasks.is_empty() {
        policies::TASKS.iter().map(|task| task.to_string()).collect()
    } else {
        options.tasks.clone()
    };
    for task in &tasks {
        ensure!(pages.join(format!("miniwob/{task}.html")).is_file(), "MiniWoB++ has no task {task}");
        ensure!(
            options.base_url.is_some() || policies::TASKS.contains(&task.as_str()),
            "{task} has no policy: give --base-url"
        );
    }
    let browsers = match (options.browser, &options.base_url) {
        (Some(browser), _) => vec![browser],
        (None, Some(_)) => vec![Browser::Chrome],
        (None, None) => Browser::ALL.to_vec(),
    };
    if options.base_url.is_none() {
        println!("Scripted policies: this measures the interface, not a model.");
    }
    for browser in browsers {
        let t = Test::start(browser, &Launch::default()).await?;
        t.site.mount("/", &pages);
        configure(&t, &options).await?;
        let (mut episodes, mut whole_tasks) = (0, 0);
        for task in &tasks {
            let mut solved = 0;
            for seed in 1..=options.seeds {
                solved += u32::from(episode(&t, task, seed, &options).await?);
            }
            println!("{browser} {task}: {solved}/{}", options.seeds);
            (episodes, whole_tasks) = (episodes + solved, whole_tasks + u32::from(solved == options.seeds));
        }
        let all = tasks.len() * options.seeds as usize;
        println!("{browser}: {episodes} of {all} episodes; {whole_tasks} of {} tasks on every seed", tasks.len());
    }
    Ok(())
}

async fn configure(t: &Test, options: &Options) -> Result<()> {
    t.configure(|settings| match &options.base_url {
        None => settings.step_limit = 200,
        Some(base_url) => {
            settings.step_limit = options.steps;
            settings.models = vec![ModelSettings {
                provider: options.provider.clone(),
                base_url: base_url.clone(),
                api_key: std::env::var("OUTRIGGER_API_KEY").unwrap_or_default(),
                model: options.model.clone(),
                tier: options.compact.then_some(Tier::Compact),
                refs_by_name: options.refs_by_name,
                constrain_output: options.constrain_output,
                examples: options.examples,
                ..ModelSettings::default()
            }];
        }
    })
    .await
}

/// Whether the page itself awarded full marks.
async fn episode(t: &Test, task: &str, seed: u32, options: &Options) -> Result<bool> {
    let tab = t.open(&format!("/miniwob/{task}.html")).await?;
    tab.eval(&format!("core.EPISODE_MAX_TIME = 1e6; Math.seedrandom({seed}); core.startEpisodeReal();")).await?;
    tab.wait_for("WOB_TASK_READY").await?;
    let utterance = tab.eval("const said = core.getUtterance(); return said.utterance ?? said").await?;
    let utterance = utterance.as_str().context("the task has no instruction")?;

    let (mut chat, played) = if options.base_url.is_some() {
        let mut chat = t.send(&tab, utterance, Mode::Act).await?;
        let played = tokio::time::timeout(Duration::from_secs(options.seconds), let_model_play(&mut chat, &tab)).await;
        let played = played.unwrap_or(Ok(()));
        (chat, played)
    } else {
        let model = ManualModel::start(t.session.chat(tab.id).await?, &t.model, utterance, Mode::Act).await?;
        let mut player = Player::new(model, utterance);
        let played = policies::play(task, &mut player).await.map(drop);
        (player.into_chat(), played)
    };
    chat.stop().await?;
    let solved = tab.eval("return WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL === 1").await? == true;
    tab.close().await?;
    if options.explain && !solved {
        println!("--- {task}, seed {seed}: {utterance}");
        explain(&chat.events);
    }
    match played {
        // A policy's error fails only its episode. An error while a model plays is a fault of the set-up.
        Err(error) if options.base_url.is_some() => return Err(error),
        Err(error) if !solved => println!("{task}, seed {seed}: {error:#}"),
        _ => {}
    }
    Ok(solved)
}

/// Waits until the run or the episode ends. The page would otherwise let the model start another episode.
async fn let_model_play(chat: &mut runner::Chat, tab: &Tab) -> Result<()> {
    use protocol::port::CardAnswer;
    loop {
        let event = chat.next_event().await?;
        match event.body {
            Body::Card { card: Card::Approval { origins, .. } } => {
                let here = tab.url().await?;
                let stays = origins.iter().all(|origin| here.starts_with(&format!("{origin}/")));
                chat.answer(event.seq, CardAnswer::Approval(if stays { Decision::Task } else { Decision::Deny }))
                    .await?;
            }
            Body::ToolResult { .. } if tab.eval("return globalThis.WOB_DONE_GLOBAL").await? != false => return Ok(()),
            Body::End { problem: Some(problem), .. }
                if !["looping", "unusable_replies"].contains(&problem.code.as_str()) =>
            {
                bail!(problem.text)
            }
            Body::Card { .. } | Body::End { .. } => return Ok(()),
            _ => {}
        }
    }
}

fn explain(events: &[protocol::journal::Event]) {
    for event in events {
        match &event.body {
            Body::Observation(output) | Body::ToolResult { output, .. } => println!("{}", output.text),
            Body::Reply(reply) if !reply.text.is_empty() => println!("> {}", reply.text),
            Body::ToolCall(call) => println!("> {} {}", call.name, call.arguments),
            _ => {}
        }
    }
}

/// The task pages, from the cache.
fn pages() -> Result<PathBuf> {
    let dir = locate::cache().join(PACKAGE.replace("==", "-"));
    tests::pip::install(PACKAGE, &dir, tests::pip::Dependencies::Without)?;
    Ok(dir.join("miniwob/html"))
}
