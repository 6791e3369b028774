//! `cargo xtask build`: compiles the WASM crates and fills `pkg/` in both extension folders.

pub mod autoconsent;
mod content;
mod generated;

pub use generated::{LOCAL_SETTINGS, local_settings};

use crate::files::Files;
use crate::process::CommandExt;
use crate::setup::binaryen::Binaryen;
use crate::setup::rust::{self, WasmToolchain};
use anyhow::{Context, Result};
use runner::{Browser, locate};
use std::fs;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;

pub const MODULES: [&str; 4] = ["background", "panel", "content", "documents"];
/// Folders that are copied into `pkg/`, and where to.
const ASSETS: [(&str, &str); 3] = [("icons", "icons"), ("crates/panel/assets", ""), ("crates/background/assets", "")];
/// The manifest's smallest icon. Chrome refuses an unbuilt folder by naming this missing file, so the name is the advice.
const SMALL_ICON: &str = "if-missing-run-cargo-xtask-build-or-download-a-release.png";
/// The source that decides how modules are packed. When it changes, they are packed again.
const PACKING_SOURCE: &str = concat!(
    include_str!("mod.rs"),
    include_str!("content.rs"),
    include_str!("../setup/binaryen.rs"),
    include_str!("../../assets/content.js"),
    include_str!("../../assets/page-reader.js"),
    include_str!("../../assets/content-fallback.js"),
);

#[derive(Clone, Copy, clap::Args)]
pub struct Profile {
    /// Build quickly, at the cost of a larger and slower extension
    #[arg(long)]
    pub fast: bool,
}

impl Profile {
    fn name(self) -> &'static str {
        if self.fast { "fast" } else { "release" }
    }
}

pub fn build(profile: Profile) -> Result<()> {
    build_with(profile, None)
}

/// The only build that can hold a developer's own settings, and so their keys.
pub fn for_development() -> Result<()> {
    build_with(Profile { fast: true }, Some(&locate::workspace().join(LOCAL_SETTINGS)))
}

fn build_with(profile: Profile, local_settings: Option<&Path>) -> Result<()> {
    let local_settings = generated::local_settings(local_settings)?;
    let autoconsent = autoconsent::script()?;
    let packed = rust::target_dir().join("packed");
    let _lock = locate::lock(&packed)?;
    compile(profile)?;
    let mut files = Files::default();
    for module in MODULES {
        let dir = pack_if_changed(module, profile, &packed).with_context(|| format!("cannot pack {module}"))?;
        files.add(&dir, Path::new(""))?;
    }
    for (from, to) in ASSETS {
        files.add(&locate::workspace().join(from), Path::new(to))?;
    }
    files.put("autoconsent.js", autoconsent);
    files.put("local-settings.js", local_settings);
    files.put(SMALL_ICON, fs::read(locate::workspace().join("icons/icon-16.png"))?);
    for browser in Browser::ALL {
        generated::locales().mirror(&browser.extension_dir().join("_locales"))?;
        files.mirror(&browser.extension_dir().join("pkg"))?;
    }
    eprintln!("Built extension-chrome/ and extension-firefox/ ({})", profile.name());
    Ok(())
}

/// Builds one module apart from the extension, and returns the folder with it and its bindings.
pub fn module(name: &str, profile: Profile) -> Result<PathBuf> {
    let packed = rust::target_dir().join("packed");
    let _lock = locate::lock(&packed)?;
    WasmToolchain::ensure()?.cargo("build")?.args(["--profile", profile.name(), "--package", name]).run()?;
    pack_if_changed(name, profile, &packed).with_context(|| format!("cannot pack {name}"))
}

fn compile(profile: Profile) -> Result<()> {
    let toolchain = WasmToolchain::ensure()?;
    // Packing needs Binaryen. If it is missing, say so before the long compilation.
    Binaryen::ensure()?;
    // Cargo unifies the features of the packages that it builds together. Alone, the content script stays small.
    let groups: &[&[&str]] = if profile.fast {
        &[&["background", "panel", "content"], &["documents"]]
    } else {
        &[&["content"], &["background", "panel"], &["documents"]]
    };
    for group in groups {
        let packages = group.iter().flat_map(|package| ["--package", package]);
        toolchain.cargo("build")?.args(["--profile", profile.name()]).args(packages).run()?;
    }
    Ok(())
}

/// Turns cargo's output into the files that a browser loads, and returns their folder.
fn pack_if_changed(module: &str, profile: Profile, packed: &Path) -> Result<PathBuf> {
    let compiled = rust::output_dir(profile.name()).join(format!("{module}.wasm"));
    let dir = packed.join(profile.name()).join(module);
    let (stamp, inputs) = (dir.with_extension("inputs"), [PACKING_SOURCE.as_bytes(), &fs::read(&compiled)?].concat());
    if dir.is_dir() && fs::read(&stamp).is_ok_and(|previous| previous == inputs) {
        return Ok(dir);
    }
    eprintln!("Packing {module}");
    fs::create_dir_all(&dir)?;
    fs::write(&stamp, "")?;
    fs::remove_dir_all(&dir)?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(&compiled).remove_producers_section(true);
    if module == "content" {
        bindgen.no_modules(true)?.typescript(false).generate(&dir)?;
        content::pack(&dir, profile)?;
    } else {
        // The loaders are checked against these types.
        bindgen.web(true)?.typescript(true).generate(&dir)?;
        if !profile.fast {
            Binaryen::ensure()?.optimise(&dir.join(format!("{module}_bg.wasm")), "-Os")?;
        }
    }
    fs::write(stamp, inputs)?;
    Ok(dir)
}
