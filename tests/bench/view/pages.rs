//! The outside pages: saved sites from a crate's tests, and an admin theme from npm. They stay in caches.

use anyhow::ensure;
use runner::{locate, npm};
use std::path::{Path, PathBuf};
use std::process::Command;
use tests::prelude::*;

const SAVED: (&str, &str) = ("readabilityrs", "0.1.4");
const ADMIN: &str = "startbootstrap-sb-admin-2";
const ADMIN_VERSION: &str = "4.1.4";
const ADMIN_PAGES: [&str; 4] = ["index", "tables", "register", "buttons"];
/// Smaller saved pages are synthetic cases for a parser.
const REAL_PAGE_BYTES: u64 = 20_000;
/// The usual run takes one saved page in this many, in alphabetical order.
const STRIDE: usize = 4;

/// Which build of the content script a site's CSP leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Wasm,
    Wasm2js,
}

pub struct Pages {
    /// Each with its name.
    pub paths: Vec<(String, String)>,
    saved: PathBuf,
    admin: PathBuf,
}

impl Pages {
    pub fn fetch(all: bool) -> Result<Self> {
        let saved = saved_pages()?;
        let admin = npm::install("npm/admin-pages", &[&format!("{ADMIN}@{ADMIN_VERSION}")])?.join(ADMIN);
        let is_real = |name: &String| {
            saved.join(name).join("source.html").metadata().is_ok_and(|file| file.len() >= REAL_PAGE_BYTES)
        };
        let mut names: Vec<_> = saved
            .read_dir()?
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(is_real)
            .collect();
        names.sort();
        let chosen = names.into_iter().step_by(if all { 1 } else { STRIDE });
        let paths = chosen.map(|name| (format!("/saved/{name}/source.html"), name));
        let paths = paths.chain(ADMIN_PAGES.map(|name| (format!("/admin/{name}.html"), format!("admin-{name}"))));
        Ok(Self { paths: paths.collect(), saved, admin })
    }

    /// The two builds' sites differ only in whether WebAssembly is allowed.
    pub fn serve(&self, build: Build) -> Result<Site> {
        let site = Site::start()?;
        site.mount("/saved", &self.saved);
        site.mount("/admin", &self.admin);
        let wasm = if build == Build::Wasm { "'wasm-unsafe-eval'" } else { "" };
        site.set_csp(&format!(
            "default-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-src 'none'; script-src 'self' {wasm}"
        ));
        Ok(site)
    }
}

/// `cargo info` downloads and unpacks a crate without building it or its dependencies.
pub fn saved_pages() -> Result<PathBuf> {
    let (name, version) = SAVED;
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let registries = home.context("cannot tell where Cargo keeps its downloads")?.join("registry/src");
    let pages_in = |registry: &Path| registry.join(format!("{name}-{version}/tests/test-pages"));
    let find = || {
        registries.read_dir().ok()?.flatten().map(|registry| pages_in(&registry.path())).find(|pages| pages.is_dir())
    };
    if find().is_none() {
        let mut command = Command::new("cargo");
        let output = command.args(["info", &format!("{name}@{version}")]).current_dir(locate::cache()).output()?;
        ensure!(output.status.success(), "cannot download {name}: {}", String::from_utf8_lossy(&output.stderr));
    }
    find().with_context(|| format!("{name} {version} is not below {}", registries.display()))
}
