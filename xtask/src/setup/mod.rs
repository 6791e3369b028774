//! Finds the tools that a command needs, and installs those that are missing into the cache.

pub mod binaryen;
pub mod browsers;
pub mod media;
pub mod poppler;
pub mod rust;
pub mod web_apps;

use crate::process::{self, CommandExt};
use anyhow::{Context, Result, bail};
use runner::locate;
use std::fs;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::Command;

/// One way to install a tool.
pub enum Source<'a> {
    /// Arguments of `rustup`.
    Rustup(&'a [&'a str]),
    /// Packages of conda-forge.
    Conda(&'a [&'a str]),
    Npm(&'a [&'a str]),
    Cargo(&'a str),
    /// Debian's packages, which go into the system and not the cache.
    Apt(&'a [&'a str]),
    /// The program that this source needs, and a function that installs with it.
    Other(&'static str, &'a dyn Fn() -> Result<()>),
}

impl Source<'_> {
    fn installer(&self) -> &'static str {
        match self {
            Self::Rustup(_) => "rustup",
            Self::Conda(_) => "micromamba",
            Self::Npm(_) => "npm",
            Self::Cargo(_) => "cargo",
            Self::Apt(_) => "apt-get",
            Self::Other(installer, _) => installer,
        }
    }

    fn install(&self, prefix: &str) -> Result<()> {
        let dir = locate::cache().join(prefix);
        let mut command = Command::new(self.installer());
        match self {
            Self::Rustup(arguments) => command.args(*arguments).run(),
            Self::Conda(packages) => {
                if dir.exists() {
                    fs::remove_dir_all(&dir).with_context(|| format!("cannot clear {}", dir.display()))?;
                }
                command.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
                command.arg(&dir).args(*packages).run()
            }
            Self::Npm(packages) => runner::npm::install(prefix, packages).map(drop),
            Self::Cargo(name) => process::cargo().args(["install", "--locked", name, "--root"]).arg(dir).run(),
            Self::Apt(packages) => {
                apt_get().arg("update").run()?;
                apt_get().args(["install", "--yes", "--no-install-recommends"]).args(*packages).run()
            }
            Self::Other(_, install) => install(),
        }
    }
}

fn apt_get() -> Command {
    let mut command = Command::new(if locate::is_root() { "env" } else { "sudo" });
    if !locate::is_root() && !std::io::stdin().is_terminal() {
        command.arg("--non-interactive");
    }
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}

/// Something that a command needs.
pub struct Tool<'a> {
    pub name: &'a str,
    /// Its folder in the cache.
    pub prefix: &'a str,
    /// In order of preference. Those whose installer the machine lacks are passed over.
    pub sources: &'a [Source<'a>],
    /// What to tell the user when no source works.
    pub instruction: &'a str,
}

impl Tool<'_> {
    /// For a tool that is one program.
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        self.ensure(|| locate::on_path(name).or_else(|| locate::in_cache(self.prefix, name)))
    }

    /// Returns what `find` finds, after installing the tool if need be.
    pub fn ensure<T>(&self, find: impl Fn() -> Option<T>) -> Result<T> {
        let marker = locate::cache().join(format!("{}.installing", self.prefix));
        let _lock = locate::lock(&marker)?;
        // An installation that was interrupted can leave a program that is found and does not work.
        if !marker.exists()
            && let Some(found) = find()
        {
            return Ok(found);
        }
        for source in self.sources.iter().filter(|source| locate::on_path(source.installer()).is_some()) {
            eprintln!("Installing {} with {}", self.name, source.installer());
            fs::write(&marker, "")?;
            let outcome = source.install(self.prefix);
            fs::remove_file(&marker)?;
            match outcome.and_then(|()| find().context("it was installed, but does not work")) {
                Ok(found) => return Ok(found),
                Err(error) => eprintln!("{} could not provide {}: {error:#}", source.installer(), self.name),
            }
        }
        bail!("{} is missing. {}", self.name, self.instruction)
    }
}

pub fn per_os<'a>(linux: &'a str, macos: &'a str, windows: &'a str) -> &'a str {
    match std::env::consts::OS {
        "macos" => macos,
        "windows" => windows,
        _ => linux,
    }
}

/// Installs all that building and running in these browsers needs. One error names every tool that is still missing.
pub fn for_running(browsers: &[runner::Browser]) -> Result<()> {
    let builders = [rust::WasmToolchain::ensure().map(drop), binaryen::Binaryen::ensure().map(drop), node()];
    let outcomes = builders.into_iter().chain(browsers.iter().copied().map(browsers::ensure));
    let lacking: Vec<_> = outcomes.filter_map(Result::err).map(|error| format!("{error:#}")).collect();
    anyhow::ensure!(lacking.is_empty(), "{}", lacking.join("\n"));
    Ok(())
}

pub fn node() -> Result<()> {
    node_at_least((20, 0))
}

fn node_at_least((major, minor): (u32, u32)) -> Result<()> {
    let node = Tool {
        name: &format!("Node.js ({major}.{minor} or later)"),
        prefix: "node",
        // Debian 12's is too old.
        sources: &[Source::Conda(&["nodejs=22"])],
        instruction: per_os(
            "Install it from https://nodejs.org",
            "Run: brew install node",
            "Run: winget install OpenJS.NodeJS.LTS",
        ),
    };
    let is_recent = |node: PathBuf| process::version(&node).filter(|version| *version >= (major, minor));
    node.ensure(|| runner::npm::program("npm").and(is_recent(runner::npm::program("node")?))).map(drop)
}
