//! OpenAI's Whisper, fetched from Hugging Face, behind a transcription endpoint.

use crate::process::CommandExt;
use crate::setup::{Source, Tool, media};
use anyhow::Result;
use protocol::model::ModelSettings;
use runner::{Supervised, locate};
use std::process::Command;

const REPOSITORY: &str = "openai/whisper-base";
const PREFIX: &str = "transformers";
const DOWNLOAD: &str = "import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], cache_dir=sys.argv[2], allow_patterns=['*.json', '*.txt', '*.safetensors'])";

/// Serves for as long as the returned process is kept.
pub async fn start() -> Result<(Supervised, ModelSettings)> {
    let tool = Tool {
        name: "Python with PyTorch and Transformers",
        prefix: PREFIX,
        sources: &[Source::Conda(&["python=3.12", "pytorch-cpu", "transformers=5"])],
        instruction: "Install micromamba, or run: python3 -m pip install torch transformers",
    };
    let python = tool.ensure(|| {
        let mut found = [locate::in_cache(PREFIX, "python"), locate::on_path("python3")].into_iter().flatten();
        found.find(|python| Command::new(python).args(["-c", "import torch, transformers"]).read().is_ok())
    })?;
    let cache = locate::cache().join("models/whisper");
    // Downloaded first, because the server's start has a deadline.
    Command::new(&python).args(["-c", DOWNLOAD, REPOSITORY]).arg(&cache).run()?;

    let port = Supervised::free_port()?.to_string();
    let mut command = Command::new(python);
    command.arg(locate::workspace().join("xtask/assets/whisper_server.py")).args([&port, REPOSITORY]).arg(cache);
    let mut server = Supervised::spawn(command.arg(media::ffmpeg()?))?;
    let base_url = format!("http://127.0.0.1:{port}/v1");
    server.ready(async |_| super::responds_ok(format!("{base_url}/models")).await).await?;
    Ok((server, ModelSettings { base_url, model: REPOSITORY.into(), ..ModelSettings::default() }))
}
