//! What a test is given: a browser, a site and a scripted model.

use crate::{MockModel, Puppet, Run, Site};
use anyhow::Result;
use protocol::journal::{Decision, Mode};
use protocol::settings::{Language, Settings};
use runner::{Browser, Chat, Launch, Panel, Session, Tab, wait};
use serde_json::json;
use std::path::PathBuf;

pub struct Test {
    pub browser: Browser,
    pub session: Session,
    /// For a second site, call [`Site::start`].
    pub site: Site,
    /// The only model in the extension's settings at first.
    pub model: MockModel,
    panel: Option<Panel>,
}

impl Test {
    /// Starts a browser of its own, as benchmarks do.
    pub async fn start(browser: Browser, launch: &Launch) -> Result<Self> {
        Self::in_session(Session::start(browser, launch).await?).await
    }

    pub(crate) async fn in_session(session: Session) -> Result<Self> {
        let test =
            Self { browser: session.browser(), session, site: Site::start()?, model: MockModel::start()?, panel: None };
        test.configure(|_| {}).await?;
        Ok(test)
    }

    /// Saves the default settings with the scripted model, as changed by `change`.
    pub async fn configure(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let language = Some(words::spoken()).filter(|language| *language != Language::English);
        let mut settings = Settings { models: vec![self.model.settings()], language, ..Settings::default() };
        change(&mut settings);
        self.session.save_settings(settings).await.map(drop)
    }

    /// Opens an address, or a path of the test's site, in a new tab.
    pub async fn open(&self, url: &str) -> Result<Tab> {
        self.session.open(&if url.starts_with('/') { self.site.url(url) } else { url.to_owned() }).await
    }

    /// Serves `html` at `/` and opens it.
    pub async fn page(&self, html: impl AsRef<str>) -> Result<Tab> {
        self.open(&self.site.page("/", html)).await
    }

    /// Sends a message and returns at once, for tests that answer cards, stop or steer.
    pub async fn send(&self, tab: &Tab, text: &str, mode: Mode) -> Result<Chat> {
        let mut chat = self.session.chat(tab.id).await?;
        chat.send(text, mode).await?;
        Ok(chat)
    }

    /// Sends a message and waits for the run's end, answering every approval card with `decision`.
    pub async fn run(&self, tab: &Tab, text: &str, mode: Mode, decision: Decision) -> Result<Run> {
        let run = Run::finish(&mut self.send(tab, text, mode).await?, decision).await;
        self.model.verify()?;
        run
    }

    /// A run in Ask mode, with every card denied.
    pub async fn ask(&self, tab: &Tab, text: &str) -> Result<Run> {
        self.run(tab, text, Mode::Ask, Decision::Deny).await
    }

    /// A run in Act mode, with every card accepted for the task.
    pub async fn act(&self, tab: &Tab, text: &str) -> Result<Run> {
        self.run(tab, text, Mode::Act, Decision::Task).await
    }

    /// Starts a run in which the test makes the model's calls.
    pub async fn drive(&self, tab: &Tab, mode: Mode) -> Result<Puppet> {
        Puppet::start(self.session.chat(tab.id).await?, &self.model, "Work on this page.", mode).await
    }

    /// Opens the real side panel or sidebar. It is closed after the test.
    pub async fn panel(&mut self) -> Result<Panel> {
        Ok(self.panel.insert(self.session.open_panel().await?).clone())
    }

    /// Waits for a download whose name ends so, and takes it out of the folder.
    pub async fn take_download(&self, ending: &str) -> Result<Vec<u8>> {
        let what = format!("a download named *{ending}");
        let path = wait::until(&what, async || {
            let all = self.session.api("downloads.search", json!([{ "state": "complete" }])).await?;
            let paths = all.as_array().into_iter().flatten().filter_map(|item| item["filename"].as_str());
            Ok(paths.filter(|path| path.ends_with(ending)).map(PathBuf::from).find(|path| path.exists()))
        });
        let path = path.await?;
        let bytes = std::fs::read(&path)?;
        std::fs::remove_file(path)?;
        Ok(bytes)
    }

    /// Writes a picture to `target/screenshots/NAME-BROWSER.png`, to be looked at.
    pub fn save_screenshot(&self, name: &str, png: &[u8]) -> Result<PathBuf> {
        let dir = runner::locate::workspace().join("target/screenshots");
        let path = dir.join(format!("{name}-{}.png", self.browser));
        std::fs::create_dir_all(dir).and_then(|()| std::fs::write(&path, png))?;
        Ok(path)
    }

    /// Closes the panel and all tabs.
    pub async fn start_over(&mut self) -> Result<()> {
        if let Some(panel) = self.panel.take() {
            panel.close().await?;
        }
        self.session.tidy().await
    }

    /// Leaves the browser fit for another test.
    pub(crate) async fn tidy(mut self) -> Result<Session> {
        self.start_over().await?;
        Ok(self.session)
    }
}
