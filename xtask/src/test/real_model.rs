//! `cargo xtask test --real-model`: the extension with real models behind real servers.

use super::report::Report;
use super::{Options, cargo_test, install_browsers, list_tests};
use crate::build;
use crate::models::{llama_server, ollama::Ollama, smollm, whisper};
use crate::process::CommandExt;
use crate::setup;
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use protocol::model::ModelSettings;

const TARGETS: [&str; 2] = ["--test", "real_model"];

/// The servers run one after the other, as each takes all cores. One that no chosen test needs is not even installed.
pub async fn test(options: &Options) -> Result<()> {
    install_browsers(options)?;
    build::build(options.profile)?;
    let names = list_tests(options, &TARGETS)?;
    let (speech, chat): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| name.starts_with("whisper::"));
    if let (Some(filter), [], []) = (&options.filter, &speech[..], &chat[..]) {
        bail!(BadUsage(format!("no test with a real model has `{filter}` in its name")));
    }
    let report = Report::default();
    if !speech.is_empty() {
        setup::media::espeak()?;
        let (_server, settings) = whisper::start().await?;
        report.step("Whisper", || run(options, &chat, &settings));
    }
    if !chat.is_empty() {
        let ollama = Ollama::start().await?;
        smollm::ensure(&ollama).await?;
        let weights = ollama.weights(smollm::NAME).await?;
        report.step("Ollama", || run(options, &speech, &ollama.settings(smollm::NAME)));
        drop(ollama);
        let (_server, settings) = llama_server::start(&weights).await?;
        report.step("llama-server", || run(options, &speech, &settings));
    }
    report.finish()
}

fn run(options: &Options, skipped: &[String], model: &ModelSettings) -> Result<()> {
    let mut command = cargo_test(options, &TARGETS);
    command.env("OUTRIGGER_REAL_MODEL", serde_json::to_string(model)?);
    command.args(skipped.iter().flat_map(|name| ["--skip", name]));
    command.args(["--ignored", "--test-threads=1", "--no-capture"]).run()
}
