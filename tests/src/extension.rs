//! A copy of the built extension with a script added to its background, to look at what the product does not tell.

use anyhow::Result;
use runner::{Browser, Launch};
use std::fs;
use std::path::{Path, PathBuf};

pub struct ExtensionCopy(tempfile::TempDir);

impl ExtensionCopy {
    /// In `script`, `api` is the browser's namespace.
    pub fn with(browser: Browser, script: &str) -> Result<Self> {
        let this = Self(tempfile::tempdir()?);
        copy(&browser.extension_dir(), &this.dir())?;
        let loader = this.dir().join("background.js");
        fs::write(
            &loader,
            format!("{}\nconst api = globalThis.browser ?? chrome;\n{script}", fs::read_to_string(&loader)?),
        )?;
        Ok(this)
    }

    /// Runs `script` in the panel before the panel starts.
    pub fn with_panel_script(self, script: &str) -> Result<Self> {
        let loader = self.dir().join("pkg/panel-loader.js");
        let text = format!("const api = globalThis.browser ?? chrome;\n{script}\n{}", fs::read_to_string(&loader)?);
        fs::write(loader, text)?;
        Ok(self)
    }

    pub fn dir(&self) -> PathBuf {
        self.0.path().join("extension")
    }

    pub fn profile(&self) -> PathBuf {
        self.0.path().join("profile")
    }

    /// Each browser started with this has the same profile.
    pub fn launch(&self) -> Launch {
        Launch { extension: Some(self.dir()), profile: Some(self.profile()), ..Launch::default() }
    }
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name()))?,
            false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
        }
    }
    Ok(())
}
