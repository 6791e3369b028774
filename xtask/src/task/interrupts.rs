//! Counts Ctrl-C and SIGTERM. The first stops the run, and the second gives up waiting for that.

use anyhow::{Result, bail};
use tokio::sync::watch;

#[derive(Clone)]
pub struct Interrupts(watch::Receiver<u32>);

impl Interrupts {
    /// From here on, neither signal ends the process by itself.
    pub fn listen() -> Result<Self> {
        #[cfg(unix)]
        let (mut interrupt, mut terminate) = {
            use tokio::signal::unix::{SignalKind, signal};
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        #[cfg(windows)]
        let (mut interrupt, mut terminate) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
        let (sender, count) = watch::channel(0);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some(()) = interrupt.recv() => {}
                    Some(()) = terminate.recv() => {}
                    else => return,
                }
                sender.send_modify(|count| *count += 1);
            }
        });
        Ok(Self(count))
    }

    pub async fn reach(&self, count: u32) {
        // The sender goes only when the runtime does, and then no signal comes any more.
        if self.0.clone().wait_for(|seen| *seen >= count).await.is_err() {
            std::future::pending().await
        }
    }

    /// Does the work, unless `count` signals come first.
    pub async fn unless<T>(&self, count: u32, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.reach(count) => bail!("interrupted"),
            outcome = work => outcome,
        }
    }
}
