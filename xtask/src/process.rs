//! Runs other programs.

use anyhow::{Context, Result, ensure};
use runner::locate;
use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

pub trait CommandExt {
    /// Runs the command, and fails unless it succeeds. All output goes to stderr, as stdout is kept for results.
    fn run(&mut self) -> Result<()>;
    /// Like [`Self::run`], but returns stdout.
    fn read(&mut self) -> Result<String>;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.stdout(std::io::stderr()).status().with_context(|| cannot_start(self))?;
        ensure!(status.success(), "`{}` failed ({status})", command_line(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stdin(Stdio::null()).output().with_context(|| cannot_start(self))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{}` failed ({}): {}", command_line(self), output.status, complaint.trim());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

fn command_line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    std::iter::once(program).chain(command.get_args()).map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// The user's own cargo, in the checkout.
pub fn cargo() -> Command {
    cargo_at(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

pub fn cargo_at(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(locate::workspace());
    // These variables describe xtask itself. Build scripts that watch them would rerun whenever cargo is next called directly.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

/// The major and minor number of the first version that `program --version` prints.
pub fn version(program: &Path) -> Option<(u32, u32)> {
    parse_version(&Command::new(program).arg("--version").read().ok()?)
}

pub fn major_version(program: &Path) -> Option<u32> {
    version(program).map(|(major, _)| major)
}

fn parse_version(text: &str) -> Option<(u32, u32)> {
    text.split_whitespace().find_map(|word| {
        let mut numbers = word.trim_start_matches('v').split('.').map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_read_as_programs_print_them() {
        let printed = ["v22.9.0", "Chromium 156.0.8078.73 built on Debian", "wasm2js version 121", "unknown"];
        assert_eq!(printed.map(super::parse_version), [Some((22, 9)), Some((156, 0)), Some((121, 0)), None]);
    }
}
