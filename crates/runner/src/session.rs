//! A running browser with the extension.

use crate::bridge::Bridge;
use crate::launch::{self, Started};
use crate::{Browser, Chat, Launch, Panel, Port, Supervised, Tab, wait};
use anyhow::{Context, Result, ensure};
use protocol::ids::TabId;
use protocol::port::{NewConversation, SaveSettings};
use protocol::settings::Settings;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use thirtyfour::common::command::FormatRequestData;
use thirtyfour::{RequestData, SessionId, WebDriver, WindowHandle};

const WINDOW_SIZE: (u32, u32) = (1280, 900);

/// A handle to a browser, which ends when the last clone is dropped.
///
/// The browser has two windows. The main one holds the tabs and the panel. The other holds the control page, so that
/// using that never changes which tab is active in the main one.
#[derive(Clone)]
pub struct Session(Arc<Inner>);

struct Inner {
    browser: Browser,
    driver: WebDriver,
    bridge: Arc<Bridge>,
    origin: String,
    downloads: PathBuf,
    control: WindowHandle,
    control_tab: TabId,
    window: i64,
    /// Keeps the main window open.
    blank_tab: TabId,
    process: Option<Supervised>,
}

impl Session {
    pub async fn start(browser: Browser, launch: &Launch) -> Result<Self> {
        let started = launch::start(browser, launch).await?;
        let remote = started.process.is_none().then(|| started.driver.clone());
        let session = Self::over(browser, started).await;
        if let Some(driver) = remote.filter(|_| session.is_err()) {
            // No process of ours would end it. The first failure is the one to tell.
            driver.quit().await.ok();
        }
        session
    }

    async fn over(browser: Browser, Started { driver, process, origin, downloads }: Started) -> Result<Self> {
        let bridge =
            Arc::new(if process.is_some() { Bridge::open(&driver).await? } else { Bridge::through(&driver).await? });
        let control = driver.window().await?;
        let control_tab = tab_id(&bridge.call("tabs.getCurrent", json!([])).await?)?;
        if browser == Browser::Firefox && process.is_some() {
            // It opens on installation, and a new window would copy it.
            in_firefox_chrome(&driver, "await SidebarController.promiseInitialized; SidebarController.hide()").await?;
        }
        let (width, height) = WINDOW_SIZE;
        let main = bridge.call("windows.create", json!([{ "url": "about:blank", "width": width, "height": height }]));
        let main = main.await?;
        let (window, blank_tab) = (main["id"].as_i64().context("a window has no id")?, tab_id(&main["tabs"][0])?);
        let inner =
            Inner { browser, driver, bridge, origin, downloads, control, control_tab, window, blank_tab, process };
        Ok(Self(Arc::new(inner)))
    }

    pub fn browser(&self) -> Browser {
        self.0.browser
    }

    /// For what this crate does not wrap. [`Tab::focus`] points it at a tab.
    pub fn driver(&self) -> &WebDriver {
        &self.0.driver
    }

    pub(crate) fn bridge(&self) -> &Bridge {
        &self.0.bridge
    }

    /// The id of the main window.
    pub fn window(&self) -> i64 {
        self.0.window
    }

    /// The address of one of the extension's files, such as `pkg/panel.html`.
    pub fn extension_url(&self, path: &str) -> String {
        format!("{}/{path}", self.0.origin)
    }

    /// Where a headless browser saves files.
    pub fn downloads(&self) -> &Path {
        &self.0.downloads
    }

    /// The last lines that the driver and the browser printed.
    pub fn log_tail(&self) -> String {
        self.0.process.as_ref().map(Supervised::log_tail).unwrap_or_default()
    }

    /// Its driver is someone else's, so the browser's own interface and its disk are out of reach.
    pub fn is_remote(&self) -> bool {
        self.0.process.is_none()
    }

    /// Calls an extension API with an array of arguments: `api("tabs.setZoom", json!([id, 0.8]))`.
    pub async fn api(&self, path: &str, args: Value) -> Result<Value> {
        self.bridge().call(path, args).await
    }

    /// Runs the body of an async function in the control page, which has the extension's origin and APIs.
    pub async fn eval_in_extension(&self, body: &str) -> Result<Value> {
        self.focus_control().await?;
        evaluate(self.driver(), body).await
    }

    pub(crate) async fn focus_control(&self) -> Result<()> {
        Ok(self.driver().switch_to_window(self.0.control.clone()).await?)
    }

    /// Sends a DevTools command from the control page. Chrome only.
    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value> {
        self.focus_control().await?;
        Ok(self.driver().cdp().send_raw(method, params).await?)
    }

    /// Ends the extension's service worker, as the browser may at any time. Chrome only.
    pub async fn kill_worker(&self) -> Result<()> {
        let mut port = self.port().await?;
        self.cdp("ServiceWorker.enable", json!({})).await?;
        self.cdp("ServiceWorker.stopAllWorkers", json!({})).await?;
        wait::within(wait::PATIENCE, "the worker to end", async {
            while port.update().await?.is_some() {}
            Ok(())
        })
        .await
    }

    /// Runs the body of an async function in the main window's own interface. Firefox only.
    pub async fn eval_in_firefox_window(&self, body: &str) -> Result<Value> {
        self.focus_control().await?;
        let main = format!(
            "const {{ ExtensionParent }} = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
             const window = ExtensionParent.apiManager.global.windowTracker.getWindow({});",
            self.window()
        );
        in_firefox_chrome(self.driver(), &format!("{main}\n{body}")).await
    }

    pub async fn port(&self) -> Result<Port> {
        Port::open(self.0.bridge.clone()).await
    }

    pub async fn save_settings(&self, settings: Settings) -> Result<Settings> {
        self.port().await?.request(SaveSettings { settings }).await
    }

    pub async fn chat(&self, tab: TabId) -> Result<Chat> {
        Chat::watch(self.port().await?, tab).await
    }

    /// Opens `url` in a new, active tab of the main window, and waits until it has loaded.
    pub async fn open(&self, url: &str) -> Result<Tab> {
        Tab::create(self, url, true).await?.loaded(url).await
    }

    pub async fn open_in_background(&self, url: &str) -> Result<Tab> {
        Tab::create(self, url, false).await?.loaded(url).await
    }

    /// Like [`Self::open`], for pages that may be unreachable or never finish loading. Once the page has begun to
    /// arrive, it is given at most `limit`.
    pub async fn visit(&self, url: &str, limit: Duration) -> Result<Tab> {
        let tab = Tab::create(self, url, true).await?;
        tab.arrived(url, limit).await.with_context(|| format!("cannot open {url}"))?;
        Ok(tab)
    }

    /// The tabs of all windows, apart from the two that the session keeps for itself.
    pub async fn tabs(&self) -> Result<Vec<Tab>> {
        let all = self.api("tabs.query", json!([{}])).await?;
        let ids = all.as_array().into_iter().flatten().map(tab_id).collect::<Result<Vec<_>>>()?;
        let own = [self.0.control_tab, self.0.blank_tab];
        Ok(ids.into_iter().filter(|id| !own.contains(id)).map(|id| Tab::new(self, id)).collect())
    }

    /// Opens the real side panel or sidebar of the main window.
    pub async fn open_panel(&self) -> Result<Panel> {
        Panel::open(self).await
    }

    /// Stops all runs, closes all tabs and restores the window's size.
    pub async fn tidy(&self) -> Result<()> {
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
    pub async fn hand_over(&self) -> Result<()> {
        if self.browser() == Browser::Firefox {
            // Firefox's default is a tight fit for a conversation.
            let widen = "const box = window.document.getElementById('sidebar-box');
                         box.style.width = `${Math.max(box.clientWidth, 380)}px`;";
            self.eval_in_firefox_window(widen).await?;
        }
        self.api("tabs.remove", json!([self.0.blank_tab])).await?;
        self.api("windows.update", json!([self.window(), { "focused": true }])).await?;
        self.focus_control().await?;
        Ok(self.driver().close_window().await?)
    }

    /// Whether the browser still has a window.
    pub async fn is_open(&self) -> bool {
        self.driver().windows().await.is_ok_and(|windows| !windows.is_empty())
    }

    /// Closes the browser in good order, so that a kept profile is written out.
    pub async fn quit(&self) -> Result<()> {
        let quit = async { Ok(self.driver().cmd(thirtyfour::common::command::Command::DeleteSession).await?) };
        match wait::within(wait::PATIENCE, "the browser to close", quit).await {
            Err(error) if self.is_open().await => Err(error),
            // A driver reports an error when a person has closed the browser first.
            Ok(_) | Err(_) => Ok(()),
        }
    }
}

pub(crate) fn tab_id(tab: &Value) -> Result<TabId> {
    serde_json::from_value(tab["id"].clone()).context("a tab has no id")
}

/// Runs the body of an async function in the driver's current window, whatever the page's CSP.
pub(crate) async fn evaluate(driver: &WebDriver, body: &str) -> Result<Value> {
    let script = format!(
        "const done = arguments[0];
         (async () => {{{body}\n}})()
           .then(value => done({{ json: JSON.stringify(value ?? null) }}))
           .catch(error => done({{ error: String(error) }}));"
    );
    script_result(driver.execute_async(script, []).await?.json())
}

pub(crate) fn script_result(outcome: &Value) -> Result<Value> {
    ensure!(outcome["error"].is_null(), "the script threw {}", outcome["error"]);
    Ok(serde_json::from_str(outcome["json"].as_str().context("the page went away before the script ended")?)?)
}

async fn in_firefox_chrome(driver: &WebDriver, body: &str) -> Result<Value> {
    driver.cmd(FirefoxContext("chrome")).await?;
    let outcome = evaluate(driver, body).await;
    driver.cmd(FirefoxContext("content")).await?;
    outcome
}

/// Points geckodriver at the browser's interface or at the page.
#[derive(Debug)]
struct FirefoxContext(&'static str);

impl FormatRequestData for FirefoxContext {
    fn format_request(&self, session: &SessionId) -> RequestData {
        RequestData::new(reqwest::Method::POST, format!("session/{session}/moz/context"))
            .add_body(json!({ "context": self.0 }))
    }
}
