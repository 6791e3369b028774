//! Poppler, whose `pdftotext` is what the PDF reader is measured against.

use super::{Source, Tool, per_os};
use anyhow::Result;

pub fn ensure() -> Result<()> {
    let tool = Tool {
        name: "Poppler",
        prefix: "poppler",
        // Without its data, Debian's build reads no Chinese, Japanese or Korean from many files.
        sources: &[Source::Conda(&["poppler"]), Source::Apt(&["poppler-utils", "poppler-data"])],
        instruction: per_os(
            "Install your distribution's poppler-utils and poppler-data.",
            "Run: brew install poppler",
            "Put pdftotext and pdfunite on PATH.",
        ),
    };
    tool.program("pdftotext").map(drop)
}
