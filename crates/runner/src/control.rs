//! The control page: a page of the extension, in a window of its own, through which the browser is driven.

use crate::bridge::Bridge;
use crate::launch::Started;
use crate::{Browser, Supervised};
use anyhow::{Context, Result, ensure};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::sync::Arc;
use thirtyfour::common::command::FormatRequestData;
use thirtyfour::{RequestData, SessionId, WebDriver, WindowHandle};

pub(crate) const WINDOW_SIZE: (u32, u32) = (1280, 900);

/// Shared by a session, its tabs and its panel. Dropping it ends the browser.
pub(crate) struct ControlPage {
    pub browser: Browser,
    pub driver: WebDriver,
    pub bridge: Arc<Bridge>,
    /// The id of the window that holds the tabs and the panel.
    pub main_window: i64,
    pub own_tab: TabId,
    /// Keeps the main window open.
    pub blank_tab: TabId,
    /// The driver's process, unless the browser is remote.
    pub process: Option<Supervised>,
    origin: String,
    handle: WindowHandle,
}

impl ControlPage {
    /// Connects to the page that the browser was started on, and opens the main window.
    pub async fn connect(browser: Browser, Started { driver, process, origin, .. }: Started) -> Result<Self> {
        let bridge =
            if process.is_some() { Bridge::over_http(&driver).await? } else { Bridge::over_webdriver(&driver).await? };
        let handle = driver.window().await?;
        let own_tab = tab_id(&bridge.call("tabs.getCurrent", json!([])).await?)?;
        if browser == Browser::Firefox && process.is_some() {
            // The sidebar opens on installation, and a new window would open it too.
            in_firefox_chrome(&driver, "await SidebarController.promiseInitialized; SidebarController.hide()").await?;
        }
        let (width, height) = WINDOW_SIZE;
        let options = json!([{ "url": "about:blank", "width": width, "height": height }]);
        let main = bridge.call("windows.create", options).await?;
        let (main_window, blank_tab) = (main["id"].as_i64().context("a window has no id")?, tab_id(&main["tabs"][0])?);
        Ok(Self { browser, driver, bridge: Arc::new(bridge), main_window, own_tab, blank_tab, process, origin, handle })
    }

    pub fn is_remote(&self) -> bool {
        self.process.is_none()
    }

    pub fn extension_url(&self, path: &str) -> String {
        format!("{}/{path}", self.origin)
    }

    pub async fn api(&self, path: &str, args: Value) -> Result<Value> {
        self.bridge.call(path, args).await
    }

    /// Points WebDriver at this page.
    pub async fn focus(&self) -> Result<&WebDriver> {
        self.driver.switch_to_window(self.handle.clone()).await?;
        Ok(&self.driver)
    }

    pub async fn eval(&self, body: &str) -> Result<Value> {
        evaluate(self.focus().await?, body).await
    }

    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value> {
        // chromedriver switches windows only once every new tab has stopped waiting for its server.
        if self.driver.window().await.ok().as_ref() != Some(&self.handle) {
            self.focus().await?;
        }
        Ok(self.driver.cdp().send_raw(method, params).await?)
    }

    pub async fn eval_in_firefox_window(&self, body: &str) -> Result<Value> {
        let main = format!(
            "const {{ ExtensionParent }} = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
             const window = ExtensionParent.apiManager.global.windowTracker.getWindow({});",
            self.main_window
        );
        in_firefox_chrome(self.focus().await?, &format!("{main}\n{body}")).await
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
