//! What a test can do wherever it runs: in a browser, or natively on the doubles in `crates/fakes`.

use crate::{ManualModel, MockModel, RunLog, Site};
use anyhow::Result;
use protocol::cards::Decision;
use protocol::ids::TabId;
use protocol::journal::Mode;
use protocol::port::SaveSettings;
use protocol::settings::{Language, Settings};
use runner::{Chat, Port};

#[allow(async_fn_in_trait, reason = "a test runs on one thread")]
pub trait Harness {
    type Tab;

    fn site(&self) -> &Site;

    fn model(&self) -> &MockModel;

    fn tab_id(tab: &Self::Tab) -> TabId;

    /// A new connection to the background.
    async fn port(&self) -> Result<Port>;

    /// Opens a whole address in a new tab, and waits until it has loaded.
    async fn open_url(&self, url: &str) -> Result<Self::Tab>;

    /// Stops all runs and closes all tabs.
    async fn close_tabs(&self) -> Result<()>;

    /// Ends the background wherever it is, as Chrome may at any time.
    async fn kill_worker(&self) -> Result<()>;

    /// Waits for a download whose name ends so, and takes it out of the downloads.
    async fn take_download(&self, ending: &str) -> Result<Vec<u8>>;

    /// Saves the default settings with the scripted model, as changed by `change`.
    async fn configure(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let language = Some(words::language()).filter(|language| *language != Language::English);
        let mut settings = Settings { models: vec![self.model().settings()], language, ..Settings::default() };
        change(&mut settings);
        self.port().await?.request(SaveSettings { settings }).await.map(drop)
    }

    /// Opens an address, or a path of the test's site, in a new tab.
    async fn open(&self, url: &str) -> Result<Self::Tab> {
        self.open_url(&if url.starts_with('/') { self.site().url(url) } else { url.to_owned() }).await
    }

    /// Serves `html` at `/` and opens it.
    async fn page(&self, html: impl AsRef<str>) -> Result<Self::Tab> {
        self.open(&self.site().page("/", html)).await
    }

    /// Follows the tab's conversation, as a panel does.
    async fn chat(&self, tab: &Self::Tab) -> Result<Chat> {
        Chat::watch(self.port().await?, Self::tab_id(tab)).await
    }

    /// Sends a message and returns at once, for tests that answer cards, stop or steer.
    async fn send(&self, tab: &Self::Tab, text: &str, mode: Mode) -> Result<Chat> {
        let mut chat = self.chat(tab).await?;
        chat.send(text, mode).await?;
        Ok(chat)
    }

    /// Sends a message and waits for the run's end, answering every approval card with `decision`.
    async fn run(&self, tab: &Self::Tab, text: &str, mode: Mode, decision: Decision) -> Result<RunLog> {
        let run = RunLog::finish(&mut self.send(tab, text, mode).await?, decision).await;
        self.model().verify()?;
        run
    }

    /// A run in Ask mode, with every card denied.
    async fn ask(&self, tab: &Self::Tab, text: &str) -> Result<RunLog> {
        self.run(tab, text, Mode::Ask, Decision::Deny).await
    }

    /// A run in Act mode, with every card accepted for the task.
    async fn act(&self, tab: &Self::Tab, text: &str) -> Result<RunLog> {
        self.run(tab, text, Mode::Act, Decision::Task).await
    }

    /// Starts a run in which the test makes the model's calls.
    async fn drive(&self, tab: &Self::Tab, mode: Mode) -> Result<ManualModel> {
        ManualModel::start(self.chat(tab).await?, self.model(), "Work on this page.", mode).await
    }
}
