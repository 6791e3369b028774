//! The real side panel (Chrome) or sidebar (Firefox) of a session's main window.

use crate::control::{ControlPage, evaluate};
use crate::{Browser, wait};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::sync::Arc;
use thirtyfour::error::WebDriverErrorInner;
use thirtyfour::{Key, WebDriver, WindowHandle};

/// A script for Firefox's own window that sets `view` to the element holding the sidebar's page.
const SIDEBAR_VIEW: &str =
    "const view = window.SidebarController.browser.contentDocument.getElementById('webext-panels-browser');";

/// Sets `keyboard` to the Marionette actor that sends keys to the sidebar, which WebDriver itself cannot reach. It
/// activates the window first, as Enter presses a button only in the active window.
const SIDEBAR_KEYBOARD: &str = "
    if (Services.focus.activeWindow !== window) {
      await new Promise(resolve => (window.addEventListener('activate', resolve, { once: true }), window.focus()));
    }
    view.focus();
    const keyboard = view.browsingContext.currentWindowGlobal.getActor('MarionetteCommands');";

#[derive(Clone)]
pub struct Panel {
    control: Arc<ControlPage>,
    /// Chrome's panel is a window to WebDriver. Firefox's is not, and is reached through `extension.getViews`.
    handle: Option<WindowHandle>,
}

impl Panel {
    pub(crate) async fn open(control: &Arc<ControlPage>) -> Result<Self> {
        let handle = match control.browser {
            Browser::Chrome => Some(open_side_panel(control).await?),
            Browser::Firefox => {
                let id = control.eval("return browser.runtime.id").await?;
                let show = format!(
                    "const sidebars = window.SidebarController;
                     await sidebars.promiseInitialized;
                     await sidebars.show([...sidebars.sidebars].find(([, bar]) => bar.extensionId === {id})[0]);"
                );
                control.eval_in_firefox_window(&show).await?;
                None
            }
        };
        let panel = Self { control: control.clone(), handle };
        panel.wait_for("document?.readyState === 'complete' && document.body.innerText").await?;
        Ok(panel)
    }

    /// Points WebDriver at the panel. `None` in Firefox, where it cannot.
    async fn driver(&self) -> Result<Option<&WebDriver>> {
        let Some(handle) = &self.handle else { return Ok(None) };
        self.control.driver.switch_to_window(handle.clone()).await?;
        Ok(Some(&self.control.driver))
    }

    /// Runs the body of an async function in which `window` and `document` are the panel's.
    pub async fn eval(&self, body: &str) -> Result<Value> {
        if let Some(driver) = self.driver().await? {
            return evaluate(driver, body).await;
        }
        let script = format!(
            "const window = browser.extension.getViews({{ type: 'sidebar', windowId: {} }})[0];
             const document = window?.document;
             {{{body}\n}}",
            self.control.main_window
        );
        self.control.eval(&script).await
    }

    /// Waits until a JavaScript expression is truthy, and returns its value.
    pub async fn wait_for(&self, expression: &str) -> Result<Value> {
        let body = format!("return ({expression}) || null");
        wait::until(expression, async || Ok(Some(self.eval(&body).await?).filter(|value| !value.is_null()))).await
    }

    /// All the text that the panel shows.
    pub async fn text(&self) -> Result<String> {
        Ok(serde_json::from_value(self.eval("return document.body.innerText").await?)?)
    }

    pub async fn wait_for_text(&self, text: &str) -> Result<()> {
        if let Err(error) = self.wait_for(&format!("document.body.innerText.includes({})", json!(text))).await {
            return Err(error.context(format!("the panel shows:\n{}", self.text().await?)));
        }
        Ok(())
    }

    /// Clicks the enabled element that a CSS selector finds, once it is there. The input is trusted in Chrome only.
    pub async fn click(&self, selector: &str) -> Result<()> {
        self.click_found(&enabled(selector)).await
    }

    /// Clicks the element that a JavaScript expression gives, once it gives one.
    pub async fn click_found(&self, element: &str) -> Result<()> {
        let Some(driver) = self.driver().await? else { return self.with_element(element, "element.click();").await };
        wait::until(element, async || {
            let found = driver.execute(format!("return ({element}) ?? null"), []).await?;
            if found.json().is_null() {
                return Ok(None);
            }
            match found.element()?.click().await {
                // The element was rendered again since it was found, so it was not clicked. Find it again.
                Err(error) if matches!(error.as_inner(), WebDriverErrorInner::StaleElementReference(_)) => Ok(None),
                outcome => Ok(Some(outcome?)),
            }
        })
        .await
    }

    /// Replaces a field's text.
    pub async fn fill(&self, selector: &str, text: &str) -> Result<()> {
        let script = format!(
            "element.value = {};
             for (const type of ['input', 'change']) element.dispatchEvent(new window.Event(type, {{ bubbles: true }}));",
            json!(text)
        );
        self.with_element(&enabled(selector), &script).await
    }

    /// Waits for an element, focuses it and runs `script` on it. One call does all, so that no redraw comes between.
    async fn with_element(&self, element: &str, script: &str) -> Result<()> {
        let body =
            format!("const element = {element}; if (!element) return false; element.focus(); {script} return true;");
        wait::until(element, async || Ok((self.eval(&body).await? == true).then_some(()))).await
    }

    /// Types into whatever has the focus, with trusted keys. A newline is Enter, a tab is Tab and `\x1b` is Escape.
    pub async fn type_keys(&self, text: &str) -> Result<()> {
        if let Some(driver) = self.driver().await? {
            let keys = text.replace('\n', "\u{e007}").replace('\t', "\u{e004}").replace('\x1b', "\u{e00c}");
            return Ok(driver.action_chain().send_keys(keys).perform().await?);
        }
        let script = format!(
            "{SIDEBAR_VIEW}{SIDEBAR_KEYBOARD}
             const named = {{ '\\n': 'Enter', '\\t': 'Tab', '\\x1b': 'Escape' }};
             for (const character of {}) {{
               const eventData = {{ key: named[character] ?? character, printable: !named[character] }};
               await keyboard.dispatchEvent('synthesizeKeyDown', {{ eventData }});
               await keyboard.dispatchEvent('synthesizeKeyUp', {{ eventData }});
             }}",
            json!(text)
        );
        self.control.eval_in_firefox_window(&script).await.map(drop)
    }

    /// Presses one trusted key with its modifiers, such as `Control+Shift+X` or `ArrowDown`.
    pub async fn press_chord(&self, chord: &str) -> Result<()> {
        let names: Vec<_> = chord.split('+').collect();
        if let Some(driver) = self.driver().await? {
            let key = |name: &&str| match *name {
                "Control" => Some(Key::Control.into()),
                "Shift" => Some(Key::Shift.into()),
                "Enter" => Some(Key::Enter.into()),
                "Tab" => Some(Key::Tab.into()),
                "ArrowDown" => Some(Key::Down.into()),
                "ArrowUp" => Some(Key::Up.into()),
                letter => letter.to_lowercase().parse::<char>().ok(),
            };
            let keys: Vec<char> = names.iter().map(key).collect::<Option<_>>().context("a key has no known name")?;
            let down = keys.iter().fold(driver.action_chain(), |chain, key| chain.key_down(*key));
            return Ok(keys.iter().rev().fold(down, |chain, key| chain.key_up(*key)).perform().await?);
        }
        let (key, held) = names.split_last().context("no key is named")?;
        let event = json!({ "key": key, "printable": key.len() == 1, "ctrlKey": held.contains(&"Control"), "shiftKey": held.contains(&"Shift") });
        let script = format!(
            "{SIDEBAR_VIEW}{SIDEBAR_KEYBOARD}
             for (const type of ['synthesizeKeyDown', 'synthesizeKeyUp']) await keyboard.dispatchEvent(type, {{ eventData: {event} }});"
        );
        self.control.eval_in_firefox_window(&script).await.map(drop)
    }

    /// Gives the panel a width in pixels and a colour scheme, `light` or `dark`.
    pub async fn set_appearance(&self, width: u32, scheme: &str) -> Result<()> {
        if let Some(driver) = self.driver().await? {
            let size = json!({ "width": width, "height": 0, "deviceScaleFactor": 0, "mobile": false });
            driver.cdp().send_raw("Emulation.setDeviceMetricsOverride", size).await?;
            let media = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
            driver.cdp().send_raw("Emulation.setEmulatedMedia", media).await?;
        } else {
            let script = format!(
                "{SIDEBAR_VIEW}
                 const box = window.document.getElementById('sidebar-box');
                 const frame = box.getBoundingClientRect().width - view.getBoundingClientRect().width;
                 box.style.width = `${{{width} + frame}}px`;
                 view.browsingContext.prefersColorSchemeOverride = '{scheme}';"
            );
            self.control.eval_in_firefox_window(&script).await?;
        }
        let look =
            format!("window.innerWidth === {width} && window.matchMedia('(prefers-color-scheme: {scheme})').matches");
        self.wait_for(&look).await.map(drop)
    }

    /// The panel as a PNG.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        if let Some(driver) = self.driver().await? {
            return Ok(driver.screenshot_as_png().await?);
        }
        let script = "
            const { width, height } = view.getBoundingClientRect();
            const area = new window.DOMRect(0, 0, width, height);
            const image = await view.browsingContext.currentWindowGlobal.drawSnapshot(area, 1, 'white');
            const canvas = window.document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas');
            Object.assign(canvas, { width: image.width, height: image.height }).getContext('2d').drawImage(image, 0, 0);
            return canvas.toDataURL().split(',')[1];";
        let encoded = self.control.eval_in_firefox_window(&[SIDEBAR_VIEW, script].concat()).await?;
        Ok(BASE64_STANDARD.decode(encoded.as_str().context("the sidebar gave no image")?)?)
    }

    pub async fn close(self) -> Result<()> {
        match self.control.browser {
            Browser::Chrome => {
                self.control.api("sidePanel.close", json!([{ "windowId": self.control.main_window }])).await?
            }
            Browser::Firefox => self.control.eval_in_firefox_window("window.SidebarController.hide()").await?,
        };
        wait::until("the panel to close", async || Ok((!is_open(&self.control).await?).then_some(()))).await
    }
}

/// JavaScript for the element that a CSS selector finds, unless it is disabled.
fn enabled(selector: &str) -> String {
    format!("[document.querySelector({})].find(it => it?.matches(':not(:disabled)'))", json!(selector))
}

async fn is_open(control: &Arc<ControlPage>) -> Result<bool> {
    Ok(match control.browser {
        Browser::Chrome => {
            control.api("runtime.getContexts", json!([{ "contextTypes": ["SIDE_PANEL"] }])).await? != json!([])
        }
        Browser::Firefox => {
            control.api("sidebarAction.isOpen", json!([{ "windowId": control.main_window }])).await? == true
        }
    })
}

async fn open_side_panel(control: &ControlPage) -> Result<WindowHandle> {
    let open = format!("chrome.sidePanel.open({{ windowId: {} }})", control.main_window);
    let outcome =
        control.cdp("Runtime.evaluate", json!({ "expression": open, "userGesture": true, "awaitPromise": true }));
    let outcome = outcome.await?;
    anyhow::ensure!(outcome["exceptionDetails"].is_null(), "cannot open the side panel: {}", outcome["result"]);
    let url = control.extension_url("pkg/panel.html");
    wait::until("the side panel to open", async || {
        let targets = control.api("debugger.getTargets", json!([])).await?;
        let panel =
            targets.as_array().into_iter().flatten().find(|target| target["url"] == url && target["tabId"].is_null());
        let handle = panel.and_then(|target| target["id"].as_str()).map(WindowHandle::from);
        let known = control.driver.windows().await?;
        Ok(handle.filter(|handle| known.contains(handle)))
    })
    .await
}
