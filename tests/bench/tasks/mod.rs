//! Whole jobs on applications that others wrote: the tokens that a model is sent, against Playwright MCP's for the same
//! steps. `docs/benchmarks.md` gives the method.

mod apps;
mod job;
mod mentions;
mod ours;
mod theirs;
mod transcript;

use crate::browsers::{close_tabs, offline};
use crate::peer::{self, Peer};
use crate::servers::Server;
use anyhow::ensure;
use apps::{APPS, App};
use clap::builder::PossibleValuesParser;
use job::Job;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;
use tests::prelude::*;
use transcript::Transcript;

/// Our total for all jobs with the release build of commit 9dde39c. When a job or the player changes, build that commit
/// and measure it again with `--extension`.
const BASELINE_TOKENS: usize = 57_780;
const TARGET_OF_BASELINE: f64 = 0.5;
const TARGET_OF_PLAYWRIGHT: f64 = 0.15;

/// So that no job is compacted.
const WINDOW_TOKENS: u32 = 200_000;
/// Some applications store a change a moment after they show it.
const TIME_TO_STORE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Options {
    /// Only this application. May be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(APPS.iter().map(|app| app.name)))]
    app: Vec<String>,
    /// Only the jobs whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    job: String,
    /// Leave out Playwright MCP
    #[arg(long)]
    ours_only: bool,
    /// Have Playwright MCP search a page that it has read once, instead of reading it again
    #[arg(long, conflicts_with = "ours_only")]
    playwright_searches: bool,
    /// Write each side's transcript of each job into this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Measure this built extension for Chrome instead
    #[arg(long, value_name = "DIR")]
    extension: Option<PathBuf>,
}

struct Bench {
    t: Test,
    peer: Option<Peer>,
    playwright_searches: bool,
    keep: Option<PathBuf>,
    /// Ours, and Playwright MCP's.
    totals: [Total; 2],
    failures: usize,
}

#[derive(Default)]
struct Total {
    calls: usize,
    tokens: usize,
}

pub async fn run(
    Options { app: named, job: filter, ours_only, playwright_searches, keep, extension }: Options,
) -> Result<()> {
    let mut chosen = Vec::new();
    for app in APPS.iter().filter(|app| named.is_empty() || named.iter().any(|name| name == app.name)) {
        let jobs: Vec<_> = app.jobs()?.into_iter().filter(|job| job.name.contains(&filter)).collect();
        chosen.extend((!jobs.is_empty()).then_some((app, jobs)));
    }
    ensure!(!chosen.is_empty(), "no job's name contains {filter:?}");

    let extension = extension.map(|dir| dir.canonicalize().with_context(|| format!("cannot find {}", dir.display())));
    let t = Test::start(Browser::Chrome, &Launch { extension: extension.transpose()?, ..offline() }).await?;
    t.configure(|settings| settings.models[0].context_tokens = Some(WINDOW_TOKENS)).await?;
    let (width, height) = serde_json::from_value(t.page("").await?.eval("return [innerWidth, innerHeight]").await?)?;
    let peer = if ours_only { None } else { Some(Peer::start(width, height).await?) };
    let mut bench = Bench { t, peer, playwright_searches, keep, totals: Default::default(), failures: 0 };

    let [_, mcp] = peer::PACKAGES;
    let their_columns = if ours_only { "" } else { " Playwright's calls | Its tokens |" };
    println!(
        "In a viewport of {width}×{height}{}.\n",
        if ours_only { String::new() } else { format!(", against {mcp}") }
    );
    println!(
        "| Application | Job | Calls | Tokens |{their_columns}\n|{}",
        "---|".repeat(if ours_only { 4 } else { 6 })
    );
    for (app, jobs) in &chosen {
        bench.play_all(app, jobs).await.with_context(|| format!("on {}", app.name))?;
    }
    let totals = bench.totals.iter().take(if ours_only { 1 } else { 2 });
    let cells: String = totals.map(|total| format!(" {} | {} |", total.calls, total.tokens)).collect();
    println!("| Total | {} jobs |{cells}\n", chosen.iter().map(|(_, jobs)| jobs.len()).sum::<usize>());
    ensure!(bench.failures == 0, "{} plays did not get their job done", bench.failures);

    // The targets are for all the jobs together.
    let (is_whole, [ours, theirs]) = (named.is_empty() && filter.is_empty(), bench.totals);
    let mut met = true;
    for (what, tokens, target) in [
        ("the baseline", is_whole.then_some(BASELINE_TOKENS), TARGET_OF_BASELINE),
        ("Playwright MCP", (!ours_only).then_some(theirs.tokens), TARGET_OF_PLAYWRIGHT),
    ] {
        if let Some(tokens) = tokens {
            let ratio = ours.tokens as f64 / tokens as f64;
            println!("Against {what}: {ratio:.3}× ({} of {tokens}). The target is {target}× or less.", ours.tokens);
            met &= ratio <= target || !is_whole;
        }
    }
    ensure!(met, "a target is missed");
    Ok(())
}

impl Bench {
    /// Each play begins signed in, with the same data.
    async fn play_all(&mut self, app: &App, jobs: &[Job]) -> Result<()> {
        let mut running = None;
        for job in jobs {
            let mut cells = String::new();
            for (peer, total) in [None].into_iter().chain(self.peer.as_ref().map(Some)).zip(&mut self.totals) {
                let server = match running.take().filter(|_| !app.is_restarted) {
                    Some(server) => server,
                    None => start(app, &self.t).await?,
                };
                let mut transcript = Transcript::default();
                let (side, outcome) = match peer {
                    None => ("ours", play_ours(&self.t, &server, job, &mut transcript).await),
                    Some(peer) => {
                        ("playwright", play_theirs(peer, &server, job, self.playwright_searches, &mut transcript).await)
                    }
                };
                if let Err(error) = outcome {
                    eprintln!("NOT DONE: {}, {} ({side}): {error:#}", app.name, job.name);
                    transcript.text += &format!("NOT DONE: {error:#}\n\n{}", server.dump()?);
                    self.failures += 1;
                }
                if let Some(folder) = &self.keep {
                    fs::create_dir_all(folder)?;
                    let name = format!("{}-{}.{side}.txt", app.name, job.name.replace(' ', "-"));
                    fs::write(folder.join(name), format!("{}\n\n{}", job.prompt, transcript.text))?;
                }
                cells += &format!(" {} | {} |", transcript.calls, transcript.tokens);
                (total.calls, total.tokens) = (total.calls + transcript.calls, total.tokens + transcript.tokens);
                match peer {
                    None => close_tabs(&self.t).await?,
                    Some(peer) => theirs::leave(peer).await?,
                }
                server.finish_requests().await?;
                server.restore()?;
                running = Some(server);
            }
            println!("| {} | {} |{cells}", app.name, job.name);
        }
        Ok(())
    }
}

async fn start(app: &App, t: &Test) -> Result<Server> {
    let server = (app.start)().await?;
    if !app.is_restarted {
        server.sign_in(t).await?;
        server.save()?;
    }
    Ok(server)
}

async fn play_ours(t: &Test, server: &Server, job: &Job, transcript: &mut Transcript) -> Result<()> {
    let tab = t.open(&server.address(&job.page)).await?;
    // A user hands a job over once the page has stopped loading.
    tab.eval(UNTIL_QUIET).await?;
    let evaluate = async |body: &str| tab.eval(body).await;
    judged(server, job, evaluate, ours::play(t, &tab, job, transcript)).await
}

async fn play_theirs(
    peer: &Peer,
    server: &Server,
    job: &Job,
    searches: bool,
    transcript: &mut Transcript,
) -> Result<()> {
    theirs::open(peer, server, &job.page).await?;
    let evaluate = async |body: &str| theirs::evaluate(peer, body).await;
    evaluate(UNTIL_QUIET).await?;
    judged(server, job, evaluate, theirs::play(peer, job, searches, transcript)).await
}

/// Waits until half a second has passed in which no request ended and no element came or went.
const UNTIL_QUIET: &str = "return (async () => {
    const counts = () => `${performance.getEntriesByType('resource').length} ${document.querySelectorAll('*').length}`;
    for (let last; last !== counts(); await new Promise(resolve => setTimeout(resolve, 500))) last = counts();
})()";

/// Fails unless the job is not done before `play`, and done after it.
async fn judged(
    server: &Server,
    job: &Job,
    evaluate: impl AsyncFn(&str) -> Result<Value>,
    play: impl Future<Output = Result<()>>,
) -> Result<()> {
    let state = async || {
        let mut state = server.dump()?;
        if let Some(expression) = &job.page_state {
            state += evaluate(&format!("return String({expression})")).await?.as_str().unwrap_or_default();
        }
        anyhow::Ok(state)
    };
    ensure!(job.judge(&state().await?).is_err(), "the job is done before it begins");
    play.await?;
    let is_done = async || Ok(job.judge(&state().await?).ok());
    match wait::until_within(TIME_TO_STORE, "the job to be stored", is_done).await {
        Ok(()) => Ok(()),
        Err(_) => job.judge(&state().await?),
    }
}
