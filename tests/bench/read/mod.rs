//! The `documents` module against Readability's expected articles and `pdftotext`. See `docs/benchmarks.md`.

mod pdfs;
mod words;

use crate::view::coverage::Recall;
use crate::view::pages::saved_pages;
use anyhow::{Context, Result, ensure};
use runner::{locate, npm};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use words::Comparison;

const MIN_PERCENT: f64 = 95.0;
const COPIES: usize = 10;
const MAX_GROWTH_RATIO: f64 = 12.0;
const TIMED_ROUNDS: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The folder of the built module, which `cargo xtask bench` supplies
    #[arg(long, hide = true)]
    module: PathBuf,
}

#[derive(serde::Deserialize)]
struct Reading {
    text: String,
    /// One for each round.
    ms: Vec<f64>,
}

pub fn run(options: &Options) -> Result<()> {
    let pdfs = pdfs::fetch()?;
    let met = [articles(options)?, pdf_words(options, &pdfs)?, growth(options, &pdfs)?];
    println!("The module has {} bytes.", options.module.join("documents_bg.wasm").metadata()?.len());
    ensure!(met == [true; 3], "a target was missed");
    Ok(())
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn read(options: &Options, files: &[PathBuf], rounds: usize) -> Result<Vec<Reading>> {
    let script = locate::workspace().join("tests/bench/read/read.mjs");
    let json = output(npm::command("node")?.arg(script).arg(&options.module).arg(rounds.to_string()).args(files))?;
    Ok(serde_json::from_str(&json)?)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn print_header(first: &str) {
    println!("| {first} | Words | Kept | Pairs kept | Length |\n|---|---|---|---|---|");
}

fn articles(options: &Options) -> Result<bool> {
    let mut folders: Vec<_> = saved_pages()?.read_dir()?.flatten().map(|entry| entry.path()).collect();
    folders.retain(|folder| folder.join("expected.html").is_file());
    folders.sort();
    let sources: Vec<_> = folders.iter().map(|folder| folder.join("source.html")).collect();
    print_header("Saved page, if under the target");
    let mut all = Vec::new();
    for (folder, reading) in folders.iter().zip(read(options, &sources, 1)?) {
        let expected = words::of_html(&fs::read_to_string(folder.join("expected.html"))?)?;
        let comparison = Comparison::new(&expected, &words::of_markdown(&reading.text)?);
        if comparison.words.percent() < MIN_PERCENT {
            comparison.print(&name(folder));
        }
        all.push(comparison);
    }
    Comparison::sum(&all).print(&format!("All {}", all.len()));
    println!();
    Ok(!all.is_empty() && Recall::sum(all.iter().map(|it| &it.words)).percent() >= MIN_PERCENT)
}

fn pdf_words(options: &Options, files: &[PathBuf]) -> Result<bool> {
    print_header("PDF");
    let mut all = Vec::new();
    for (file, reading) in files.iter().zip(read(options, files, 1)?) {
        let expected = output(pdfs::poppler("pdftotext")?.args(["-enc", "UTF-8"]).arg(file).arg("-"))?;
        let comparison = Comparison::new(&words::of(&expected), &words::of(&reading.text));
        ensure!(comparison.words.wanted > 0, "pdftotext finds no words in {}", file.display());
        comparison.print(&name(file));
        all.push(comparison);
    }
    Comparison::sum(&all).print("All");
    println!();
    Ok(all.iter().all(|it| it.words.percent() >= MIN_PERCENT))
}

fn growth(options: &Options, files: &[PathBuf]) -> Result<bool> {
    println!("| PDF | Time for {COPIES} times the pages |\n|---|---|");
    let mut worst = 0.0_f64;
    for file in files {
        let ratio = growth_of(options, file)?;
        println!("| {} | {ratio:.1}× |", name(file));
        worst = worst.max(ratio);
    }
    println!("| Worst | {worst:.1}× |\n");
    Ok(worst <= MAX_GROWTH_RATIO)
}

/// Both sides go through `pdfunite`, which gives each copy its own fonts and streams.
fn growth_of(options: &Options, file: &Path) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let [short, long] = ["short.pdf", "long.pdf"].map(|name| folder.path().join(name));
    for (copies, path) in [(1, &short), (COPIES, &long)] {
        output(pdfs::poppler("pdfunite")?.args(vec![file; copies]).arg(path))?;
    }
    // The short file is read as many times as the long one has copies, so that both see as much of the machine's noise.
    let readings = read(options, &[vec![long], vec![short; COPIES]].concat(), 1 + TIMED_ROUNDS)?;
    let (long, shorts) = readings.split_first().context("nothing was read")?;
    let short_length: usize = shorts.iter().map(|short| short.text.len()).sum();
    ensure!(long.text.len() >= short_length, "the copies of {} were not all read", name(file));
    let ratio = |round: usize| COPIES as f64 * long.ms[round] / shorts.iter().map(|short| short.ms[round]).sum::<f64>();
    // The first round warms up the JIT.
    let mut ratios: Vec<_> = (1..=TIMED_ROUNDS).map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    Ok(ratios[TIMED_ROUNDS / 2])
}
