//! The view against Playwright's: its size, what it keeps, and its speed. `docs/benchmarks.md` gives the method.

pub mod coverage;
mod large;
mod ours;
pub mod pages;
mod steps;

use crate::browsers::LOOPBACK_ONLY;
use crate::peer::{self, Peer};
use crate::stats::median;
use anyhow::ensure;
use coverage::{Coverage, Recall};
use pages::{Build, Pages};
use std::path::PathBuf;
use tests::prelude::*;
use tests::tokens::o200k;

/// Each side reads each page this often, in turns, after one reading that is not timed.
const ROUNDS: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Read every saved page, not every fourth.
    #[arg(long)]
    all: bool,
    /// Read only the pages whose name holds this, and take no other measure.
    #[arg(long)]
    only: Option<String>,
    /// Write each page's two views, and what ours misses, into this folder.
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Also time a search in a grid and a click in a long table against this other build for Chrome.
    #[arg(long)]
    against: Option<PathBuf>,
}

#[derive(Clone, Copy, Default)]
struct Times {
    first_capture: f64,
    whole_step: f64,
    after_change: f64,
}

/// Rewrites a line at the top of the page, as an action that changes a counter does.
fn small_change(round: usize) -> String {
    format!(
        "void ((window.counter ??= document.body.insertBefore(document.createElement('p'), document.body.firstChild)) \
         .textContent = 'Changed {round} times')"
    )
}

const UNDO_CHANGE: &str = "void (window.counter = window.counter.remove())";

struct Measured {
    tokens: usize,
    peer_tokens: usize,
    /// Each build's times, divided by Playwright's.
    ratios: [Times; 2],
    coverage: Coverage,
}

struct Bench {
    t: Test,
    peer: Peer,
    sites: [(Build, Site); 2],
    options: Options,
}

pub async fn run(options: Options) -> Result<()> {
    let mut pages = Pages::fetch(options.all)?;
    pages.paths.retain(|(_, name)| options.only.as_ref().is_none_or(|only| name.contains(only)));
    ensure!(!pages.paths.is_empty(), "no page has such a name; try it with --all");
    let t =
        Test::start(Browser::Chrome, &Launch { chrome_args: vec![LOOPBACK_ONLY.into()], ..Launch::default() }).await?;
    t.configure(|settings| {
        settings.models.iter_mut().for_each(|model| model.context_tokens = Some(ours::WINDOW_TOKENS))
    })
    .await?;
    let (width, height) = serde_json::from_value(t.page("").await?.eval("return [innerWidth, innerHeight]").await?)?;
    let sites = [(Build::Wasm, pages.serve(Build::Wasm)?), (Build::Wasm2js, pages.serve(Build::Wasm2js)?)];
    let bench = Bench { t, peer: Peer::start(width, height).await?, sites, options };

    println!("Against {}, in a viewport of {width}×{height}.\n", peer::PACKAGES.join(" and "));
    println!("Our times are for a first capture, the whole step, and a capture after a small change.\n");
    println!("| Page | Tokens | Playwright's | Controls | Words | ms, WASM | ms, wasm2js | ms, Playwright |");
    println!("|---|---|---|---|---|---|---|---|");
    let mut measured = Vec::new();
    for (path, name) in &pages.paths {
        measured.push(bench.page(path, name).await.with_context(|| format!("on {name}"))?);
    }
    let mut rows = summarise(&measured);
    if bench.options.only.is_none() {
        rows.extend(bench.other_measures().await?);
    }
    if let Some(other) = &bench.options.against {
        for (measure, ours, theirs) in large::compare(&bench.t, other).await? {
            rows.push(Row::ratio(measure, ours / theirs, 0.1, &format!(" ({ours:.0} ms against {theirs:.0})")));
        }
    }
    println!("\n| {} pages | Measured | Target | |\n|---|---|---|---|", measured.len());
    for Row { measure, figure, target, met } in &rows {
        println!("| {measure} | {figure} | {target} | {} |", if *met { "met" } else { "missed" });
    }
    let exact = Recall::sum(measured.iter().map(|page| &page.coverage.exact_controls));
    println!("\nWith icon fonts' private characters kept in Chrome's names, {:.2}% are found.", exact.percent());
    ensure!(rows.iter().all(|row| row.met), "a target was missed");
    Ok(())
}

struct Row {
    measure: String,
    figure: String,
    target: String,
    met: bool,
}

impl Row {
    fn ratio(measure: impl Into<String>, ratio: f64, limit: f64, detail: &str) -> Self {
        Self {
            measure: measure.into(),
            figure: format!("{ratio:.3}×{detail}"),
            target: format!("≤ {limit}×"),
            met: ratio <= limit,
        }
    }

    fn share(measure: &str, share: &Recall) -> Self {
        let figure = format!("{:.2}% of {}", share.percent(), share.wanted);
        Self { measure: measure.into(), figure, target: "≥ 99%".into(), met: share.percent() >= 99.0 }
    }
}

const BUILD_NAMES: [&str; 2] = ["WASM", "wasm2js"];

fn summarise(pages: &[Measured]) -> Vec<Row> {
    let (ours, theirs) =
        pages.iter().fold((0, 0), |(ours, theirs), page| (ours + page.tokens, theirs + page.peer_tokens));
    let mut rows = vec![
        Row::ratio(
            "Whole-page tokens, total",
            ours as f64 / theirs as f64,
            0.33,
            &format!(" ({ours} against {theirs})"),
        ),
        Row::share("Named controls found", &Recall::sum(pages.iter().map(|page| &page.coverage.controls))),
        Row::share("Visible words kept", &Recall::sum(pages.iter().map(|page| &page.coverage.words))),
    ];
    for (build, name) in BUILD_NAMES.iter().enumerate() {
        let all = |time: fn(Times) -> f64| pages.iter().map(|page| time(page.ratios[build])).collect::<Vec<_>>();
        let worst = all(|it| it.first_capture).into_iter().fold(0.0, f64::max);
        rows.extend([
            Row::ratio(format!("First capture, median, {name}"), median(all(|it| it.first_capture)), 0.4, ""),
            Row::ratio(format!("First capture, worst, {name}"), worst, 1.0, ""),
            Row::ratio(format!("After a small change, median, {name}"), median(all(|it| it.after_change)), 0.15, ""),
            Row::ratio(format!("The whole step, median, {name}"), median(all(|it| it.whole_step)), 0.75, ""),
        ]);
    }
    rows
}

impl Bench {
    async fn page(&self, path: &str, name: &str) -> Result<Measured> {
        let [(_, wasm_site), _] = &self.sites;
        self.peer.open(&wasm_site.url(path)).await?;
        let peer_view = self.peer.snapshot().await?.text;
        let (mut our_ms, mut first) = ([Times::default(); 2], None);
        let (mut peer_ms, mut peer_after_change_ms) = (Vec::new(), Vec::new());
        for ((build, site), ms) in self.sites.iter().zip(&mut our_ms) {
            let tab = self.t.open(&site.url(path)).await?;
            let (mut model, mut pages) = (self.t.drive(&tab, Mode::Ask).await?, 1);
            let view = ours::whole_view(&mut model, &mut pages).await?.text;
            let (mut readings, mut after_change) = (Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                peer_ms.push(self.peer.snapshot().await?.ms);
                readings.push(ours::whole_view(&mut model, &mut pages).await?);
            }
            for round in 0..ROUNDS {
                self.peer.run(&small_change(round)).await?;
                peer_after_change_ms.push(self.peer.snapshot().await?.ms);
                tab.eval(&small_change(round)).await?;
                after_change.push(ours::timed_call(&mut model, "get_accessibility_tree", json!({})).await?.ms);
            }
            self.peer.run(UNDO_CHANGE).await?;
            tab.eval(UNDO_CHANGE).await?;
            *ms = Times {
                first_capture: median(readings.iter().map(|reading| reading.ms).collect()),
                whole_step: median(readings.iter().map(|reading| reading.step_ms).collect()),
                after_change: median(after_change),
            };
            model.finish().await?;
            ours::check_build(&self.t, &tab, *build).await?;
            // Last, as a page is slower once its accessibility tree has been asked for.
            if first.is_none() {
                first = Some((coverage::measure(&tab, &view).await?, view));
            }
            tab.close().await?;
        }

        let (coverage, view) = first.context("no build was measured")?;
        if let Some(folder) = &self.options.keep {
            std::fs::create_dir_all(folder)?;
            let missing = format!("{}\n\n{}\n", coverage.controls.missing.join("\n"), coverage.words.missing.join(" "));
            for (kind, text) in [("view", &view), ("playwright", &peer_view), ("missing", &missing)] {
                std::fs::write(folder.join(format!("{name}.{kind}.txt")), text)?;
            }
        }
        let (tokens, peer_tokens, peer_ms) = (o200k(&view), o200k(&peer_view), median(peer_ms));
        let (controls, words) = (coverage.controls.percent(), coverage.words.percent());
        let [wasm, wasm2js] =
            our_ms.map(|ms| format!("{}, {:.0}, {}", ms.first_capture, ms.whole_step, ms.after_change));
        println!(
            "| {name} | {tokens} | {peer_tokens} | {controls:.1}% | {words:.1}% | {wasm} | {wasm2js} | {peer_ms:.0} |"
        );
        let peer_after_change_ms = median(peer_after_change_ms);
        let ratios = our_ms.map(|ms| Times {
            first_capture: ms.first_capture / peer_ms,
            whole_step: ms.whole_step / peer_ms,
            after_change: ms.after_change / peer_after_change_ms,
        });
        Ok(Measured { tokens, peer_tokens, ratios, coverage })
    }

    async fn other_measures(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for ((_, site), name) in self.sites.iter().zip(BUILD_NAMES) {
            let (ours, theirs) = steps::click_and_observe(&self.t, site, &self.peer).await?;
            let detail = format!(" ({ours:.0} ms against {theirs:.0})");
            rows.push(Row::ratio(format!("Click and observe, {name}"), ours / theirs, 0.15, &detail));
        }
        for ((_, site), name) in self.sites.iter().zip(BUILD_NAMES) {
            let small = steps::time_of_size(&self.t, site, 20_000).await?;
            let large = steps::time_of_size(&self.t, site, 200_000).await?;
            let detail = format!(" ({large} ms against {small})");
            rows.push(Row::ratio(format!("200,000 elements against 20,000, {name}"), large / small, 12.0, &detail));
        }
        let kilobytes = content_wasm_bytes()? as f64 / 1000.0;
        let (measure, target) = ("Content script WASM".into(), "≤ 300 KB".into());
        rows.push(Row { measure, figure: format!("{kilobytes:.0} KB"), target, met: kilobytes <= 300.0 });
        Ok(rows)
    }
}

/// The module is the longest run of base64 in the built script.
fn content_wasm_bytes() -> Result<usize> {
    let script = std::fs::read_to_string(Browser::Chrome.extension_dir().join("pkg/content.js"))?;
    let runs = script.split(|character: char| !character.is_ascii_alphanumeric() && !matches!(character, '+' | '/'));
    let module = runs.filter(|run| run.starts_with("AGFzbQ")).map(str::len).max();
    Ok(module.context("content.js holds no WebAssembly")? * 3 / 4)
}
