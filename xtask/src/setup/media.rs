//! For the tests of recording: FFmpeg judges the files, Xvfb is a screen to share, and eSpeak NG speaks.

use super::{Source, Tool, per_os};
use anyhow::Result;
use std::path::PathBuf;

pub fn ffmpeg() -> Result<PathBuf> {
    let tool = Tool {
        name: "FFmpeg",
        prefix: "ffmpeg",
        // Debian's shares libraries with the browsers, and is a third of the download.
        sources: &[Source::Apt(&["ffmpeg"]), Source::Conda(&["ffmpeg=*=lgpl*"])],
        instruction: per_os(
            "Install your distribution's ffmpeg.",
            "Run: brew install ffmpeg",
            "Run: winget install Gyan.FFmpeg",
        ),
    };
    tool.program("ffprobe")?;
    tool.program("ffmpeg")
}

/// The tests that need it exist only on Linux.
pub fn xvfb() -> Result<()> {
    let instruction = "Install your distribution's Xvfb.";
    let tool = Tool { name: "Xvfb", prefix: "xvfb", sources: &[Source::Apt(&["xvfb"])], instruction };
    if cfg!(target_os = "linux") { tool.program("Xvfb").map(drop) } else { Ok(()) }
}

pub fn espeak() -> Result<()> {
    let tool = Tool {
        name: "eSpeak NG",
        prefix: "espeak-ng",
        sources: &[Source::Apt(&["espeak-ng"])],
        instruction: per_os(
            "Install your distribution's espeak-ng.",
            "Run: brew install espeak-ng",
            "Put espeak-ng on PATH.",
        ),
    };
    tool.program("espeak-ng").map(drop)
}
