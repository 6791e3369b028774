//! One tab of a session.

use crate::control::{ControlPage, evaluate, script_result, tab_id};
use crate::{Browser, wait};
use anyhow::{Context, Result};
use protocol::ids::{FrameId, TabId};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use thirtyfour::{WebDriver, WindowHandle};

#[derive(Clone)]
pub struct Tab {
    pub id: TabId,
    control: Arc<ControlPage>,
}

impl Tab {
    pub(crate) fn new(control: &Arc<ControlPage>, id: TabId) -> Self {
        Self { id, control: control.clone() }
    }

    pub(crate) async fn create(control: &Arc<ControlPage>, url: &str, active: bool) -> Result<Self> {
        let properties = json!([{ "windowId": control.main_window, "url": url, "active": active }]);
        Ok(Self::new(control, tab_id(&control.api("tabs.create", properties).await?)?))
    }

    pub(crate) async fn wait_until_loaded(self, url: &str) -> Result<Self> {
        self.wait_for_complete(url, |info| has_left_blank_page(info, url)).await?;
        Ok(self)
    }

    /// Waits for the page to begin loading, and at most `limit` for the rest. Fails on the browser's error page.
    pub(crate) async fn wait_for_page(&self, url: &str, limit: Duration) -> Result<()> {
        wait::until("the server to answer", async || Ok(has_left_blank_page(&self.info().await?, url).then_some(())))
            .await?;
        let Ok(loaded) = tokio::time::timeout(limit, self.wait_for_complete(url, |_| true)).await else {
            return Ok(());
        };
        loaded?;
        let shows_error_page = match self.control.browser {
            Browser::Chrome => {
                let frame = json!([{ "tabId": self.id, "frameId": FrameId::TOP }]);
                self.control.api("webNavigation.getFrame", frame).await?["errorOccurred"] == true
            }
            Browser::Firefox if self.control.is_remote() => false,
            Browser::Firefox => {
                let script = format!("return {}.documentURI.spec", self.firefox_browser_element());
                let shown = self.control.eval_in_firefox_window(&script).await?;
                shown
                    .as_str()
                    .is_some_and(|uri| uri.starts_with("about:neterror") || uri.starts_with("about:certerror"))
            }
        };
        anyhow::ensure!(
            !shows_error_page,
            "the browser shows an error page. Check the address, and that its server runs"
        );
        Ok(())
    }

    /// JavaScript for the element of Firefox's window that shows this tab.
    fn firefox_browser_element(&self) -> String {
        format!("ExtensionParent.apiManager.global.tabTracker.getTab({}).linkedBrowser", self.id)
    }

    async fn wait_for_complete(&self, url: &str, arrived: impl Fn(&Value) -> bool) -> Result<()> {
        wait::until(&format!("{url} to load"), async || {
            let info = self.info().await?;
            Ok((info["status"] == "complete" && arrived(&info)).then_some(()))
        })
        .await
    }

    /// Loads `url` as if the user had typed it, without bringing the tab to the front.
    pub async fn goto(&self, url: &str) -> Result<()> {
        let previous = self.url().await?;
        self.control.api("tabs.update", json!([self.id, { "url": url }])).await?;
        self.wait_for_complete(url, |info| previous == url || info["url"] != previous).await
    }

    /// What `tabs.get` says: `url`, `title`, `active`, `status` and so on.
    pub async fn info(&self) -> Result<Value> {
        self.control.api("tabs.get", json!([self.id])).await
    }

    pub async fn url(&self) -> Result<String> {
        Ok(self.info().await?["url"].as_str().unwrap_or_default().to_owned())
    }

    pub async fn activate(&self) -> Result<()> {
        self.control.api("tabs.update", json!([self.id, { "active": true }])).await.map(drop)
    }

    pub async fn close(&self) -> Result<()> {
        self.control.api("tabs.remove", json!([self.id])).await.map(drop)
    }

    /// Runs the body of an async function in the page, and returns its result as JSON.
    ///
    /// A background tab stays there, unless its CSP forbids `eval` or it is a page of the browser or the extension.
    pub async fn eval(&self, body: &str) -> Result<Value> {
        if self.url().await?.starts_with("http") {
            let outcome = self.inject(body).await?;
            if outcome["refused"] != true {
                return script_result(&outcome);
            }
        }
        evaluate(self.focus().await?, body).await
    }

    async fn inject(&self, body: &str) -> Result<Value> {
        let command = json!({ "type": "evaluate", "tab": self.id, "frame": FrameId::TOP, "body": body });
        self.control.bridge.request("a script in the page", command).await
    }

    /// Waits until a JavaScript expression is truthy, and returns its value.
    pub async fn wait_for(&self, expression: &str) -> Result<Value> {
        let body = format!("return ({expression}) || null");
        wait::until(expression, async || Ok(Some(self.eval(&body).await?).filter(|value| !value.is_null()))).await
    }

    /// Brings the tab to the front and points WebDriver at it, for trusted input, elements and DevTools commands.
    pub async fn focus(&self) -> Result<&WebDriver> {
        let driver = &self.control.driver;
        driver.switch_to_window(self.handle().await?).await?;
        Ok(driver)
    }

    async fn handle(&self) -> Result<WindowHandle> {
        let handle = match self.control.browser {
            Browser::Chrome => {
                let targets = self.control.api("debugger.getTargets", json!([])).await?;
                let mut targets = targets.as_array().into_iter().flatten();
                targets
                    .find(|target| target["tabId"] == self.id.0)
                    .map(|target| target["id"].clone())
                    .unwrap_or_default()
            }
            Browser::Firefox => {
                let script = format!(
                    "const {{ NavigableManager }} =
                       ChromeUtils.importESModule('chrome://remote/content/shared/NavigableManager.sys.mjs');
                     return NavigableManager.getIdForBrowser({});",
                    self.firefox_browser_element()
                );
                self.control.eval_in_firefox_window(&script).await?
            }
        };
        handle.as_str().map(WindowHandle::from).with_context(|| format!("tab {} is closed", self.id))
    }

    /// Sends a DevTools command to the tab, bringing it to the front. Chrome only.
    pub async fn cdp(&self, method: &str, params: Value) -> Result<Value> {
        Ok(self.focus().await?.cdp().send_raw(method, params).await?)
    }

    /// The viewport as a PNG. Brings the tab to the front.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        Ok(self.focus().await?.screenshot_as_png().await?)
    }
}

/// Until its page begins to arrive, a new tab has no address in Chrome, and is a complete blank page in Firefox.
fn has_left_blank_page(info: &Value, url: &str) -> bool {
    info["url"] != "" && (url == "about:blank" || info["url"] != "about:blank")
}
