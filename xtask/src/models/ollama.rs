//! An Ollama server, the user's or our own.

use super::client;
use crate::process::CommandExt;
use crate::setup::{Source, Tool, per_os};
use anyhow::{Context, Result, bail};
use protocol::model::ModelSettings;
use runner::{Supervised, locate};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Ollama {
    url: String,
    /// Our own server, which ends when this is dropped.
    _server: Option<Supervised>,
}

fn program() -> Result<PathBuf> {
    let tool = Tool {
        name: "Ollama",
        prefix: "ollama",
        sources: &[Source::Conda(&["ollama=*=cpu*"])],
        instruction: per_os(
            "Run: curl -fsSL https://ollama.com/install.sh | sh",
            "Run: brew install ollama",
            "Run: winget install Ollama.Ollama",
        ),
    };
    tool.program("ollama")
}

impl Ollama {
    pub fn at(url: &str) -> Self {
        Self { url: url.trim_end_matches('/').into(), _server: None }
    }

    /// Starts one on a free port, with its models in the cache.
    pub async fn start() -> Result<Self> {
        let url = format!("http://127.0.0.1:{}", Supervised::free_port()?);
        let mut command = Command::new(program()?);
        command.arg("serve").env("OLLAMA_HOST", &url).env("OLLAMA_NO_CLOUD", "1");
        eprintln!("Starting Ollama at {url}");
        let mut server = Supervised::spawn(command.env("OLLAMA_MODELS", locate::cache().join("ollama-models")))?;
        server.ready(async |_| super::responds_ok(format!("{url}/api/version")).await).await?;
        Ok(Self { url, _server: Some(server) })
    }

    pub fn settings(&self, model: &str) -> ModelSettings {
        super::local("ollama", &self.url, model)
    }

    async fn post(&self, path: &str, model: &str) -> Result<reqwest::Response> {
        let request = client()?.post(format!("{}{path}", self.url)).json(&json!({ "model": model }));
        request.send().await.with_context(|| format!("Ollama does not answer at {}", self.url))
    }

    pub async fn has(&self, model: &str) -> Result<bool> {
        Ok(self.post("/api/show", model).await?.status().is_success())
    }

    /// The GGUF file behind a model.
    pub async fn weights(&self, model: &str) -> Result<PathBuf> {
        let shown: Value = self.post("/api/show", model).await?.error_for_status()?.json().await?;
        let path =
            shown["modelfile"].as_str().and_then(|text| text.lines().find_map(|line| line.strip_prefix("FROM ")));
        path.map(PathBuf::from).with_context(|| format!("Ollama names no file for {model}"))
    }

    /// Downloads a model from its registry, showing progress.
    pub async fn pull(&self, model: &str) -> Result<()> {
        let mut response = self.post("/api/pull", model).await?;
        let (mut pending, mut shown) = (Vec::new(), String::new());
        while let Some(chunk) = response.chunk().await? {
            pending.extend_from_slice(&chunk);
            let mut reports = serde_json::Deserializer::from_slice(&pending).into_iter::<Value>();
            while let Some(Ok(report)) = reports.next() {
                if let Some(error) = report["error"].as_str() {
                    bail!("{error}");
                }
                if report["status"] == "success" {
                    return Ok(());
                }
                if let Some(line) = progress(&report).filter(|line| *line != shown) {
                    eprintln!("  {line}");
                    shown = line;
                }
            }
            let parsed = reports.byte_offset();
            pending.drain(..parsed);
        }
        bail!("the download ended early")
    }

    /// Makes a 4-bit model from a folder of safetensors that holds a `Modelfile`.
    pub fn import(&self, model: &str, dir: &Path) -> Result<()> {
        Command::new(program()?)
            .args(["create", model, "--quantize", "q4_K_M"])
            .env("OLLAMA_HOST", &self.url)
            .current_dir(dir)
            .run()
    }
}

/// In steps of 5%, so that a log stays short.
fn progress(report: &Value) -> Option<String> {
    let status = report["status"].as_str()?;
    Some(match report["total"].as_u64().filter(|total| *total > 0) {
        Some(total) => {
            let percent = report["completed"].as_u64().unwrap_or(0).saturating_mul(20) / total * 5;
            format!("{status}: {percent}% of {} MB", total / 1_000_000)
        }
        None => status.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pulls from a server that answers with these chunks.
    async fn pull(chunks: &'static [&'static str]) -> Result<()> {
        let body = async move || {
            axum::body::Body::from_stream(futures::stream::iter(chunks.iter().map(|chunk| anyhow::Ok(*chunk))))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let ollama = Ollama::at(&format!("http://{}", listener.local_addr()?));
        tokio::spawn(
            axum::serve(listener, axum::Router::new().route("/api/pull", axum::routing::post(body))).into_future(),
        );
        ollama.pull("any").await
    }

    #[tokio::test]
    async fn a_pull_succeeds_only_when_ollama_says_so() {
        const PROGRESS: &str = "{\"status\":\"pulling\",\"total\":100,\"completed\":50}\n";
        pull(&[PROGRESS, "{\"status\":\"suc", "cess\"}\n"]).await.unwrap();
        assert_eq!(pull(&[PROGRESS]).await.unwrap_err().to_string(), "the download ended early");
        assert_eq!(pull(&[PROGRESS, "{\"error\":\"no such host\"}"]).await.unwrap_err().to_string(), "no such host");
    }
}
