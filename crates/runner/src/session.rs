//! A running browser with the extension.

use crate::control::{ControlPage, WINDOW_SIZE, tab_id};
use crate::{Browser, Chat, Launch, Panel, Port, Supervised, Tab, launch, wait};
use anyhow::{Context, Result};
use protocol::ids::TabId;
use protocol::port::{NewConversation, SaveSettings};
use protocol::settings::Settings;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use thirtyfour::WebDriver;

/// A handle to a browser, which ends when the last clone is dropped, along with its tabs and panels.
///
/// The browser has two windows. The main one holds the tabs and the panel. The other holds the control page, so that
/// using that never changes which tab is active in the main one.
#[derive(Clone)]
pub struct Session {
    control: Arc<ControlPage>,
    downloads: PathBuf,
}

impl Session {
    pub async fn start(browser: Browser, launch: &Launch) -> Result<Self> {
        let started = launch::start(browser, launch).await?;
        let (downloads, remote) =
            (started.downloads.clone(), started.process.is_none().then(|| started.driver.clone()));
        let control = ControlPage::connect(browser, started).await;
        if let Some(driver) = remote.filter(|_| control.is_err()) {
            // Nothing else would end a remote browser. If this fails too, the first error is the one to report.
            driver.quit().await.ok();
        }
        Ok(Self { control: Arc::new(control?), downloads })
    }

    pub fn browser(&self) -> Browser {
        self.control.browser
    }

    /// For what this crate does not wrap. [`Tab::focus`] points it at a tab.
    pub fn driver(&self) -> &WebDriver {
        &self.control.driver
    }

    /// The id of the main window.
    pub fn window(&self) -> i64 {
        self.control.main_window
    }

    /// The address of one of the extension's files, such as `pkg/panel.html`.
    pub fn extension_url(&self, path: &str) -> String {
        self.control.extension_url(path)
    }

    /// Where a headless browser saves files.
    pub fn downloads(&self) -> &Path {
        &self.downloads
    }

    /// The last lines that the driver and the browser printed.
    pub fn log_tail(&self) -> String {
        self.control.process.as_ref().map(Supervised::log_tail).unwrap_or_default()
    }

    /// Whether a WebDriver endpoint started the browser. Its own interface and its disk are then out of reach.
    pub fn is_remote(&self) -> bool {
        self.control.is_remote()
    }

    /// Calls an extension API with an array of arguments: `api("tabs.setZoom", json!([id, 0.8]))`.
    pub async fn api(&self, path: &str, args: Value) -> Result<Value> {
        self.control.api(path, args).await
    }

    /// Runs the body of an async function in the control page, which has the extension's origin and APIs.
    pub async fn eval_in_extension(&self, body: &str) -> Result<Value> {
        self.control.eval(body).await
    }

    /// Sends a DevTools command from the control page. Chrome only.
    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value> {
        self.control.cdp(method, params).await
    }

    /// Ends the extension's service worker, as the browser may at any time. Chrome only.
    pub async fn kill_worker(&self) -> Result<()> {
        let mut port = self.port().await?;
        self.cdp("ServiceWorker.enable", json!({})).await?;
        self.cdp("ServiceWorker.stopAllWorkers", json!({})).await?;
        wait::within(wait::TIMEOUT, "the worker to end", async {
            while port.update().await?.is_some() {}
            Ok(())
        })
        .await
    }

    /// Runs the body of an async function in the main window's own interface. Firefox only.
    pub async fn eval_in_firefox_window(&self, body: &str) -> Result<Value> {
        self.control.eval_in_firefox_window(body).await
    }

    pub async fn port(&self) -> Result<Port> {
        Port::open(self.control.bridge.clone()).await
    }

    pub async fn save_settings(&self, settings: Settings) -> Result<Settings> {
        self.port().await?.request(SaveSettings { settings }).await
    }

    pub async fn chat(&self, tab: TabId) -> Result<Chat> {
        Chat::watch(self.port().await?, tab).await
    }

    /// Opens `url` in a new, active tab of the main window, and waits until it has loaded.
    pub async fn open(&self, url: &str) -> Result<Tab> {
        Tab::create(&self.control, url, true).await?.wait_until_loaded(url).await
    }

    pub async fn open_in_background(&self, url: &str) -> Result<Tab> {
        Tab::create(&self.control, url, false).await?.wait_until_loaded(url).await
    }

    /// Like [`Self::open`], for pages that may be unreachable or never finish loading. Once the page has begun to
    /// arrive, it is given at most `limit`.
    pub async fn visit(&self, url: &str, limit: Duration) -> Result<Tab> {
        let tab = Tab::create(&self.control, url, true).await?;
        tab.wait_for_page(url, limit).await.with_context(|| format!("cannot open {url}"))?;
        Ok(tab)
    }

    /// The tabs of all windows, apart from the two that the session keeps for itself.
    pub async fn tabs(&self) -> Result<Vec<Tab>> {
        let all = self.api("tabs.query", json!([{}])).await?;
        let ids = all.as_array().into_iter().flatten().map(tab_id).collect::<Result<Vec<_>>>()?;
        let own = [self.control.own_tab, self.control.blank_tab];
        Ok(ids.into_iter().filter(|id| !own.contains(id)).map(|id| Tab::new(&self.control, id)).collect())
    }

    /// Opens the real side panel or sidebar of the main window.
    pub async fn open_panel(&self) -> Result<Panel> {
        Panel::open(&self.control).await
    }

    /// Stops all runs, closes all tabs and restores the window's size.
    pub async fn reset(&self) -> Result<()> {
        let mut port = self.port().await?;
        for tab in self.tabs().await? {
            port.request(NewConversation { tab: tab.id }).await?;
            tab.close().await?;
        }
        let (width, height) = WINDOW_SIZE;
        let window = json!([self.window(), { "width": width, "height": height, "focused": true }]);
        self.api("windows.update", window).await.map(drop)
    }

    /// Leaves the main window to a person. Ports and extension APIs cannot be used afterwards.
    pub async fn release_to_user(&self) -> Result<()> {
        if self.browser() == Browser::Firefox {
            // Firefox's default sidebar is too narrow for a conversation.
            let widen = "const box = window.document.getElementById('sidebar-box');
                         box.style.width = `${Math.max(box.clientWidth, 380)}px`;";
            self.eval_in_firefox_window(widen).await?;
        }
        self.api("tabs.remove", json!([self.control.blank_tab])).await?;
        self.api("windows.update", json!([self.window(), { "focused": true }])).await?;
        Ok(self.control.focus().await?.close_window().await?)
    }

    /// Whether the browser still has a window.
    pub async fn is_open(&self) -> bool {
        self.driver().windows().await.is_ok_and(|windows| !windows.is_empty())
    }

    /// Closes the browser cleanly, so that a kept profile is written out.
    pub async fn quit(&self) -> Result<()> {
        let quit = async { Ok(self.driver().cmd(thirtyfour::common::command::Command::DeleteSession).await?) };
        match wait::within(wait::TIMEOUT, "the browser to close", quit).await {
            Err(error) if self.is_open().await => Err(error),
            // A driver reports an error when a person has closed the browser first.
            Ok(_) | Err(_) => Ok(()),
        }
    }
}
