//! Playwright and Playwright MCP, in the same Chromium as ours.

use crate::browsers::LOOPBACK_ONLY;
use anyhow::ensure;
use runner::{Supervised, locate, npm};

use tests::prelude::*;

pub const PACKAGES: [&str; 2] = ["playwright-core@1.66.1", "@playwright/mcp@0.0.86"];

#[derive(serde::Deserialize)]
pub struct Timed {
    pub text: String,
    pub ms: f64,
}

pub struct Peer {
    _process: Supervised,
    client: reqwest::Client,
    url: String,
}

impl Peer {
    pub async fn start(width: u64, height: u64) -> Result<Self> {
        let mut command = runner::npm::command("node")?;
        command.arg(locate::workspace().join("tests/bench/peer.mjs"));
        command.arg(npm::install("npm/playwright", &PACKAGES)?);
        command.arg(Browser::Chrome.program().context("Chromium is not installed")?);
        let mut process = Supervised::spawn(command.args([&width.to_string(), &height.to_string(), LOOPBACK_ONLY]))?;
        let announced = |line: &str| serde_json::from_str::<Value>(line).ok()?["port"].as_u64();
        let port = process.ready(async |process| process.log().lines().find_map(announced)).await?;
        let client = reqwest::Client::builder().no_proxy().timeout(wait::TIMEOUT * 2).build()?;
        Ok(Self { _process: process, client, url: format!("http://127.0.0.1:{port}") })
    }

    /// The time is taken around the call, in Node.
    async fn request(&self, request: Value) -> Result<Timed> {
        let response = self.client.post(&self.url).json(&request).send().await?;
        let (status, body) = (response.status(), response.text().await?);
        ensure!(status.is_success(), "Playwright failed on {request}: {body}");
        Ok(serde_json::from_str(&body)?)
    }

    pub async fn open(&self, url: &str) -> Result<()> {
        self.request(json!({ "name": "open", "url": url })).await.map(drop)
    }

    /// `script` is an expression.
    pub async fn run(&self, script: &str) -> Result<()> {
        self.request(json!({ "name": "run", "script": script })).await.map(drop)
    }

    pub async fn snapshot(&self) -> Result<Timed> {
        self.request(json!({ "name": "snapshot" })).await
    }

    pub async fn mcp(&self, tool: &str, args: Value) -> Result<Timed> {
        self.request(json!({ "name": "mcp", "tool": tool, "args": args })).await
    }
}
