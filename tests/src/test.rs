//! What a browser test is given: a browser, a site and a scripted model.

use crate::util::lock;
use crate::{Harness, MockModel, Site};
use anyhow::{Context, Result};
use protocol::ids::TabId;
use runner::{Browser, Launch, Panel, Port, Session, Tab, wait};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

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

    /// Ends the browser with SIGKILL, and starts another on the profile that `launch` keeps. No tab may still be held.
    pub async fn kill_and_restart(self, launch: &Launch) -> Result<Self> {
        let Self { browser, session, site, model, panel } = self;
        // The watchdog kills the driver's process group, which the browser is in.
        drop((session, panel));
        let profile = launch.profile.as_ref().context("the profile is not kept")?;
        wait::until("the killed browser to be gone", async || {
            let users = std::process::Command::new("pgrep").arg("-f").arg(profile).output()?;
            Ok(users.stdout.is_empty().then_some(()))
        })
        .await?;
        Ok(Self { browser, session: Session::start(browser, launch).await?, site, model, panel: None })
    }

    /// Opens the real side panel or sidebar. It is closed after the test.
    pub async fn panel(&mut self) -> Result<Panel> {
        Ok(self.panel.insert(self.session.open_panel().await?).clone())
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
        self.session.reset().await
    }

    /// Leaves the browser fit for another test.
    pub(crate) async fn into_clean_session(mut self) -> Result<Session> {
        self.start_over().await?;
        Ok(self.session)
    }
}

impl Harness for Test {
    type Tab = Tab;

    fn site(&self) -> &Site {
        &self.site
    }

    fn model(&self) -> &MockModel {
        &self.model
    }

    fn tab_id(tab: &Tab) -> TabId {
        tab.id
    }

    async fn port(&self) -> Result<Port> {
        self.session.port().await
    }

    async fn open_url(&self, url: &str) -> Result<Tab> {
        self.session.open(url).await
    }

    async fn close_tabs(&self) -> Result<()> {
        self.session.reset().await
    }

    async fn take_download(&self, ending: &str) -> Result<Vec<u8>> {
        // Firefox begins a download with an empty file under its final name. The entry of an earlier download of that
        // name would make it look complete, so each entry is used once.
        static TAKEN: Mutex<BTreeSet<(u64, String)>> = Mutex::new(BTreeSet::new());
        let what = format!("a download named *{ending}");
        let path = wait::until(&what, async || {
            let all = self.session.api("downloads.search", json!([{ "state": "complete" }])).await?;
            let items = all.as_array().into_iter().flatten();
            let files = items.filter_map(|item| Some((item["id"].as_u64()?, item["filename"].as_str()?.to_owned())));
            let mut files = files.filter(|(_, path)| path.ends_with(ending) && Path::new(path).exists());
            Ok(files.find(|file| lock(&TAKEN).insert(file.clone())).map(|(_, path)| path))
        });
        let path = path.await?;
        let bytes = std::fs::read(&path)?;
        std::fs::remove_file(path)?;
        Ok(bytes)
    }

    async fn kill_worker(&self) -> Result<()> {
        self.session.kill_worker().await
    }
}
