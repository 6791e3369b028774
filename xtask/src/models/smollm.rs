//! SmolLM2-1.7B-Instruct, fetched from Hugging Face: the model for where Ollama's registry cannot be reached.

use super::ollama::Ollama;
use crate::process::CommandExt;
use anyhow::{Context, Result};
use runner::locate;
use std::fs;
use std::process::Command;

pub const NAME: &str = "smollm2-1.7b-instruct";
const REPOSITORY: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const FILES: [&str; 6] = [
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
];

/// Downloads the model and imports it, unless `ollama` has it.
pub async fn ensure(ollama: &Ollama) -> Result<()> {
    let dir = locate::cache().join("models/SmolLM2-1.7B-Instruct");
    let _lock = locate::lock(&dir)?;
    if ollama.has(NAME).await? {
        return Ok(());
    }
    eprintln!("Downloading {REPOSITORY} (3.4 GB) into {}. Importing it needs another 8 GB for a while.", dir.display());
    fs::create_dir_all(&dir)?;
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    for name in FILES.iter().filter(|name| !dir.join(name).is_file()) {
        eprintln!("  {name}");
        let partial = dir.join(format!("{name}.part"));
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--location", "--progress-bar", "--retry", "3", "--continue-at", "-", "--output"]);
        let url = format!("{}/{REPOSITORY}/resolve/main/{name}", hub.trim_end_matches('/'));
        curl.arg(&partial).arg(url).run().context("the download failed. Run the command again to resume it")?;
        fs::rename(partial, dir.join(name))?;
    }
    fs::write(dir.join("Modelfile"), include_str!("../../assets/SmolLM2.Modelfile"))?;
    eprintln!("Importing it into Ollama, which takes a few minutes");
    ollama.import(NAME, &dir)?;
    Ok(fs::remove_dir_all(dir)?)
}
