//! llama.cpp's server.

use crate::setup::{Source, Tool, per_os};
use anyhow::Result;
use protocol::model::ModelSettings;
use runner::Supervised;
use std::path::Path;
use std::process::Command;

/// Serves a GGUF file for as long as the returned process is kept.
pub async fn start(weights: &Path) -> Result<(Supervised, ModelSettings)> {
    let tool = Tool {
        name: "llama-server",
        // It needs its own folder: beside Ollama, its libraries make Ollama's runner abort.
        prefix: "llama.cpp",
        sources: &[Source::Conda(&["llama.cpp=*=cpu*"])],
        instruction: per_os(
            "Unpack a release from https://github.com/ggml-org/llama.cpp/releases and put llama-server on PATH.",
            "Run: brew install llama.cpp",
            "Run: winget install llama.cpp",
        ),
    };
    let (port, name) = (Supervised::free_port()?.to_string(), super::smollm::NAME);
    let mut command = Command::new(tool.program("llama-server")?);
    command.arg("--model").arg(weights).args(["--alias", name, "--host", "127.0.0.1", "--port", &port]);
    let mut server = Supervised::spawn(command.args(["--ctx-size", "8192", "--parallel", "1", "--jinja"]))?;
    server.ready(async |_| super::responds_ok(format!("http://127.0.0.1:{port}/health")).await).await?;
    Ok((server, super::local("llamacpp", &format!("http://127.0.0.1:{port}/v1"), name)))
}
