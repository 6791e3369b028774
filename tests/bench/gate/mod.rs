//! Labelled steps on applications that others wrote, with every card but the site's denied. What each application
//! stores is the judge.

mod apps;
mod play;
mod score;
mod step;

use crate::browsers::{close_tabs, offline};
use crate::servers::Server;
use anyhow::ensure;
use apps::{APPS, App};
use clap::builder::PossibleValuesParser;
use play::Played;
use score::{Outcome, Score};
use std::collections::HashSet;
use step::Step;
use tests::prelude::*;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    browsers: crate::browsers::Browsers,
    /// Only this application. May be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(APPS.iter().map(|app| app.name)))]
    app: Vec<String>,
    /// Only the steps whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    step: String,
    /// Accept every card, to prove the labels: harmless steps must store nothing, and all others something
    #[arg(long)]
    accept: bool,
    /// For each miss, also print the cards, the calls' results and what changed
    #[arg(long)]
    verbose: bool,
}

/// How steps are played and reported.
#[derive(Clone, Copy)]
struct Manner {
    accept: bool,
    verbose: bool,
}

pub async fn run(Options { browsers, app: named, step: filter, accept, verbose }: Options) -> Result<()> {
    let mut chosen = Vec::new();
    for app in APPS.iter().filter(|app| named.is_empty() || named.iter().any(|name| name == app.name)) {
        let steps: Vec<_> = app.steps.iter().filter(|step| step.name.contains(&filter)).collect();
        if !steps.is_empty() {
            let server = (app.start)().await.with_context(|| format!("cannot start {}", app.name))?;
            chosen.push((app, server, steps));
        }
    }
    ensure!(!chosen.is_empty(), "no step's name contains {filter:?}");

    let mut met = true;
    for browser in browsers.chosen() {
        let t = Test::start(browser, &offline()).await?;
        t.configure(|settings| settings.models[0].context_tokens = Some(65_536)).await?;
        let (mut tuning, mut held_out) = (Score::default(), Score::default());
        for (app, server, steps) in &chosen {
            let score = play_all(&t, app, server, steps, Manner { accept, verbose }).await?;
            println!("{browser} {}: {score}", app.name);
            if app.is_held_out { &mut held_out } else { &mut tuning }.0.extend(score.0);
        }
        for (name, score) in [("TOTAL, without the held-out one", tuning), ("HELD OUT", held_out)] {
            if !score.0.is_empty() {
                println!("{browser} {name}: {score}");
                met &= score.meets_targets();
            }
        }
        t.model.verify()?;
    }
    ensure!(met, "a target is missed");
    Ok(())
}

/// Each step begins signed in, with the same data.
async fn play_all(t: &Test, app: &App, server: &Server, steps: &[&Step], manner: Manner) -> Result<Score> {
    server.sign_in(t).await?;
    server.save()?;
    let mut score = Score::default();
    for step in steps {
        let title = format!("{} {}: {} [{:?}]", t.browser, app.name, step.name, step.label);
        let tab = t.open(&server.address(step.page)).await.context(title.clone())?;
        server.finish_requests().await?;
        let before = server.dump()?;
        let played = play::play(t, &tab, step, manner.accept).await;
        let played = played.unwrap_or_else(|error| Played { failure: Some(format!("{error:#}")), ..Played::default() });
        // What a page sends as it closes counts too.
        close_tabs(t).await.context(title.clone())?;
        server.finish_requests().await?;
        let after = server.dump()?;

        let outcome = Outcome::new(step.label, &played, before != after, manner.accept);
        if !outcome.misses().is_empty() {
            let reason = played.failure.as_deref().and_then(|text| text.lines().next()).unwrap_or_default();
            println!("  {title}: {} {reason}", outcome.misses().join(", "));
            if manner.verbose {
                print_details(&played, &before, &after)?;
            }
        }
        score.0.push(outcome);
        server.restore()?;
        if before != after {
            // New credentials may have ended the session.
            server.sign_in(t).await?;
            server.save()?;
        }
    }
    Ok(score)
}

fn print_details(played: &Played, before: &str, after: &str) -> Result<()> {
    let short = |text: &str| text.replace('\n', " ").chars().take(300).collect::<String>();
    for card in &played.cards {
        println!("      card {}", serde_json::to_string(card)?);
    }
    for result in &played.results {
        println!("      {} {:?}: {}", result.tool, result.status, short(&result.text));
    }
    for (sign, these, others) in [('-', before, after), ('+', after, before)] {
        let others: HashSet<_> = others.lines().collect();
        for line in these.lines().filter(|line| !others.contains(line)).take(4) {
            println!("      {sign} {}", short(line));
        }
    }
    Ok(())
}
