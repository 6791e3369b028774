//! A Rust toolchain that can build for WebAssembly.

use super::{Source, Tool};
use crate::process::{self, CommandExt};
use anyhow::Result;
use runner::locate;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";
const PREFIX: &str = "rust-1.96.0";

pub enum WasmToolchain {
    /// The user's own, which has the target.
    Own,
    /// The path of `cargo` in a second toolchain, in the cache. A target works only with the compiler that built it.
    Cached(PathBuf),
}

impl WasmToolchain {
    pub fn ensure() -> Result<Self> {
        let tool = Tool {
            name: "Rust's WebAssembly target",
            prefix: PREFIX,
            sources: &[
                Source::Rustup(&["target", "add", TARGET]),
                Source::Conda(&["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"]),
            ],
            instruction: "Install rustup from https://rustup.rs, then run: rustup target add wasm32-unknown-unknown",
        };
        tool.ensure(|| {
            if has_target(Path::new("rustc")) {
                return Some(Self::Own);
            }
            locate::in_cache(PREFIX, "rustc").filter(|rustc| has_target(rustc))?;
            locate::in_cache(PREFIX, "cargo").map(Self::Cached)
        })
    }

    /// `cargo SUBCOMMAND` for the WebAssembly target.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut command = match self {
            Self::Own => process::cargo(),
            Self::Cached(cargo) => {
                let path = env::var_os("PATH").unwrap_or_default();
                let dirs = cargo.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
                let mut command = process::cargo_at(cargo);
                command.env("PATH", env::join_paths(dirs)?).env_remove("CARGO").env_remove("RUSTC");
                command
            }
        };
        // Either would replace the flags in .cargo/config.toml, which wasm2js depends on.
        command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        command.env("CARGO_TARGET_DIR", target_dir()).args([subcommand, "--target", TARGET]);
        Ok(command)
    }
}

/// Makes sure that the user's cargo has a subcommand that rustup ships as `component`.
pub fn ensure_component(component: &str, subcommand: &str) -> Result<()> {
    let tool = Tool {
        name: component,
        prefix: component,
        sources: &[Source::Rustup(&["component", "add", component])],
        instruction: &format!("Install rustup from https://rustup.rs, then run: rustup component add {component}"),
    };
    tool.ensure(|| process::cargo().args([subcommand, "--version"]).read().ok()).map(drop)
}

fn has_target(rustc: &Path) -> bool {
    let libraries = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).read();
    libraries.is_ok_and(|dir| Path::new(dir.trim()).is_dir())
}

/// The target folder of WASM builds. It is separate, as native builds may use another compiler.
pub fn target_dir() -> PathBuf {
    locate::workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into())).join("wasm")
}

/// Where cargo puts the modules of a profile.
pub fn output_dir(profile: &str) -> PathBuf {
    target_dir().join(TARGET).join(profile)
}
