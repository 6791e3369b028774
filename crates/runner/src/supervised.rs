//! Child processes that never outlive this one.

use crate::wait;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// A server and all that it starts, with a scratch folder that holds its log.
///
/// A second process waits for the end of a pipe from us and then ends the server and removes the folder. The pipe
/// closes on drop, but also when we exit, panic or are killed, which no destructor or signal handler would cover.
pub struct Supervised {
    name: String,
    child: Child,
    watchdog: Child,
    scratch: TempDir,
}

impl Supervised {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let name = command.get_program().display().to_string();
        let scratch =
            tempfile::Builder::new().prefix("outrigger-").tempdir().context("cannot make a temporary folder")?;
        let log = File::create(scratch.path().join("log"))?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).env("TMPDIR", scratch.path());
        let mut child = in_own_group(command).spawn().with_context(|| format!("cannot start {name}"))?;
        let mut watchdog = watchdog(child.id(), scratch.path());
        match in_own_group(watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null())).spawn() {
            Ok(watchdog) => Ok(Self { name, child, watchdog, scratch }),
            Err(error) => {
                child.kill().and_then(|()| child.wait())?;
                Err(error).context("cannot start a shell")
            }
        }
    }

    /// A loopback port that was free a moment ago, for servers that cannot choose their own.
    pub fn free_port() -> Result<u16> {
        Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
    }

    /// A path that is removed when the process ends.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// All that the process has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.scratch("log")).unwrap_or_default()).into_owned()
    }

    pub fn log_tail(&self) -> String {
        let log = self.log();
        let lines: Vec<&str> = log.lines().collect();
        lines[lines.len().saturating_sub(15)..].join("\n")
    }

    /// Asks `probe` until it has a value, and fails at once if the process ends first.
    pub async fn ready<T>(&mut self, mut probe: impl AsyncFnMut(&Self) -> Option<T>) -> Result<T> {
        wait::until_within(wait::TIMEOUT * 3, &format!("{} to start", self.name), async || {
            if let Some(status) = self.child.try_wait()? {
                bail!("{} ended ({status}):\n{}", self.name, self.log_tail());
            }
            Ok(probe(self).await)
        })
        .await
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // Waiting closes the watchdog's stdin first.
        if let Err(error) = self.watchdog.wait().and_then(|_| self.child.kill()).and_then(|()| self.child.wait()) {
            eprintln!("cannot end {}: {error}", self.name);
        }
    }
}

/// A group can be ended as one, and does not get the terminal's Ctrl-C.
#[cfg(unix)]
fn in_own_group(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

#[cfg(unix)]
fn watchdog(group: u32, scratch: &Path) -> Command {
    // The first removal can race with a dying process's last writes.
    let script = r#"read -r _; kill -s KILL -- "-$1"; rm -rf "$2" || { sleep 1; rm -rf "$2"; }"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, "watchdog", &group.to_string()]).arg(scratch);
    command
}

#[cfg(windows)]
fn in_own_group(command: &mut Command) -> &mut Command {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP)
}

#[cfg(windows)]
fn watchdog(process: u32, scratch: &Path) -> Command {
    let script = format!(r#"/c set /p line= & taskkill /t /f /pid {process} & rmdir /s /q "{}""#, scratch.display());
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, script);
    command
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn dropping_ends_grandchildren_and_removes_the_scratch_folder() {
        let mut server = Supervised::spawn(Command::new("sh").args(["-c", "sleep 600 & echo $!; wait"])).unwrap();
        let grandchild: u32 = server.ready(async |server| server.log().trim().parse().ok()).await.unwrap();
        let is_running = || {
            let state = Command::new("ps").args(["-o", "stat=", "-p", &grandchild.to_string()]).output().unwrap();
            state.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
        };
        let log = server.scratch("log");
        assert!(is_running() && log.exists());
        drop(server);
        wait::until("the grandchild to end", async || Ok((!is_running()).then_some(()))).await.unwrap();
        assert!(!log.exists());
    }

    #[tokio::test]
    async fn a_server_that_ends_early_is_reported_with_its_log() {
        let mut server = Supervised::spawn(Command::new("sh").args(["-c", "echo port taken; exit 3"])).unwrap();
        let error = server.ready(async |_| None::<()>).await.unwrap_err();
        assert!(error.to_string().contains("port taken"), "{error}");
    }
}
