//! Binaryen, for `wasm-opt` and `wasm2js`.

use super::{Source, Tool};
use crate::process::{CommandExt, major_version};
use anyhow::Result;
use runner::locate;
use std::path::{Path, PathBuf};
use std::process::Command;

const MIN_VERSION: u32 = 121;
/// The WASM features that Rust's precompiled standard library uses. A stripped module no longer declares them.
const FEATURES: [&str; 4] =
    ["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-sign-ext", "--enable-mutable-globals"];

pub struct Binaryen {
    wasm_opt: PathBuf,
    wasm2js: PathBuf,
}

impl Binaryen {
    pub fn ensure() -> Result<Self> {
        let tool = Tool {
            name: "Binaryen (121 or later)",
            prefix: "binaryen",
            sources: &[Source::Conda(&["binaryen=121"]), Source::Npm(&["binaryen@121.0.0"])],
            instruction: if cfg!(target_os = "macos") {
                "Run: brew install binaryen"
            } else {
                "Unpack https://github.com/WebAssembly/binaryen/releases/tag/version_121 and add its bin folder to PATH."
            },
        };
        tool.ensure(|| Self::find(locate::on_path).or_else(|| Self::find(|name| locate::in_cache("binaryen", name))))
    }

    fn find(program: impl Fn(&str) -> Option<PathBuf>) -> Option<Self> {
        let found = Self { wasm_opt: program("wasm-opt")?, wasm2js: program("wasm2js")? };
        (major_version(&found.wasm2js)? >= MIN_VERSION).then_some(found)
    }

    /// Rewrites `module` in place. `level` is a flag such as `-O3`.
    pub fn optimise(&self, module: &Path, level: &str) -> Result<()> {
        Command::new(&self.wasm_opt).arg(level).args(FEATURES).arg(module).arg("-o").arg(module).run()
    }

    /// JavaScript that declares `instantiate(imports)`, which returns the module's exports.
    pub fn translate(&self, module: &Path, level: &str) -> Result<String> {
        Command::new(&self.wasm2js).args([level, "--emscripten"]).args(FEATURES).arg(module).read()
    }
}
