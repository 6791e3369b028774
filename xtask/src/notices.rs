//! The licence notices of the crates and npm packages that are built into a package.

use crate::files::walk;
use crate::process::{CommandExt, cargo};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";
const TARGET: &str = "wasm32-unknown-unknown";
/// The licences that may be shipped inside an MIT program. MPL-2.0 requires saying where the source is: [`HEADING`] does.
const PERMITTED: [&str; 12] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];
const HEADING: &str = "Outrigger contains Rust's standard library (MIT OR Apache-2.0) and the packages below.
The source of each is published under that name and version: on npm if the name begins with @, and otherwise as a Rust
crate. The crates are unchanged. An npm package is shipped as source, in a file whose first line says what differs.";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    repository: Option<String>,
    /// `None` for the workspace's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// The notices for these WASM modules and installed npm packages. Fails on a licence that is not permitted.
pub fn generate(modules: &[&str], npm_packages: &[PathBuf]) -> Result<String> {
    let (mut list, mut texts) = (String::new(), BTreeMap::<String, BTreeSet<String>>::new());
    let npm_packages = npm_packages.iter().map(|dir| from_npm(dir)).collect::<Result<Vec<_>>>()?;
    for package in compiled_into(modules)?.into_iter().chain(npm_packages) {
        let (name, licence) = (format!("{} {}", package.name, package.version), package.license.unwrap_or_default());
        ensure!(is_permitted(&licence), "{name} has a licence that is not on our list: {licence:?}");
        let makers = package.authors.iter().chain(&package.repository).map(|it| format!("    {it}\n"));
        list += &format!("{name}: {licence}\n{}", makers.collect::<String>());
        let dir = package.manifest_path.parent().context("a crate has no folder")?;
        for path in walk(dir)?.iter().filter(|path| path.strip_prefix(dir).is_ok_and(is_notice)) {
            let text = String::from_utf8_lossy(&std::fs::read(path)?).replace("\r\n", "\n");
            texts.entry(text.trim().to_owned()).or_default().insert(name.clone());
        }
    }
    let section = |(text, names): (String, BTreeSet<String>)| {
        format!("\n{}\nFrom {}:\n\n{text}\n", "=".repeat(80), Vec::from_iter(names).join(", "))
    };
    Ok(format!("{HEADING}\n\n{list}{}", texts.into_iter().map(section).collect::<String>()))
}

fn compiled_into(modules: &[&str]) -> Result<Vec<Package>> {
    let tree = cargo()
        .args(["tree", "--target", TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none"])
        .args(modules.iter().flat_map(|module| ["--package", module]))
        .read()?;
    let used: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| line.split_once(" v"))
        .map(|(name, rest)| (name, rest.split(' ').next()))
        .collect();
    let metadata = cargo().args(["metadata", "--format-version", "1", "--filter-platform", TARGET]).read()?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    packages.retain(|it| it.source.is_some() && used.contains(&(&*it.name, Some(&*it.version))));
    Ok(packages)
}

fn from_npm(dir: &Path) -> Result<Package> {
    let manifest_path = dir.join("package.json");
    let manifest: serde_json::Value = serde_json::from_slice(&std::fs::read(&manifest_path)?)?;
    let text = |key: &str| manifest.get(key).and_then(|value| value.as_str()).map(str::to_owned);
    let (name, version) = text("name").zip(text("version")).context("an npm package has no name or version")?;
    let (license, authors, repository) = (text("license"), Vec::from_iter(text("author")), text("repository"));
    Ok(Package { name, version, license, authors, repository, source: Some("npm".into()), manifest_path })
}

fn is_permitted(licence: &str) -> bool {
    let is_listed = |term: &spdx::LicenseReq| term.license.id().is_some_and(|id| PERMITTED.contains(&id.name));
    spdx::Expression::parse_mode(licence, spdx::ParseMode::LAX).is_ok_and(|expression| expression.evaluate(is_listed))
}

/// Data that a crate embeds, such as fonts, has its notice in an inner folder.
fn is_notice(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase().replace('\\', "/");
    let is_unshipped =
        ["test", "bench", "example"].iter().any(|folder| path.starts_with(folder)) || path.ends_with(".rs");
    let names = ["licen", "unlicen", "copying", "copyright", "notice"];
    !is_unshipped && path.split('/').any(|part| names.iter().any(|name| part.starts_with(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_needs_one_permitted_licence_and_a_sum_needs_all() {
        for licence in ["MIT/Apache-2.0", "MIT OR GPL-3.0-only", "(MIT OR Apache-2.0) AND Unicode-3.0"] {
            assert!(is_permitted(licence), "{licence}");
        }
        for licence in ["", "GPL-3.0-only", "MIT AND GPL-2.0-only", "see the file"] {
            assert!(!is_permitted(licence), "{licence}");
        }
    }
}
