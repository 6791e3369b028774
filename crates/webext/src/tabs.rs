//! Tabs, their windows, and the scripts in them.

use crate::api::{Error, Listener, call, call_raw, from_js, namespace, on_event, property, to_js};
use protocol::ids::{FrameId, TabId};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tab {
    pub id: TabId,
    pub window_id: i32,
    pub index: u32,
    pub url: String,
    pub title: String,
    pub active: bool,
    pub height: u32,
    pub incognito: bool,
    status: String,
}

impl Tab {
    pub fn is_loading(&self) -> bool {
        self.status == "loading"
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Window {
    pub width: i32,
    pub height: i32,
}

pub async fn get(tab: TabId) -> Result<Tab, Error> {
    call("tabs.get", (tab,)).await
}

pub async fn all() -> Result<Vec<Tab>, Error> {
    call("tabs.query", (json!({}),)).await
}

pub async fn active_in(window_id: i32) -> Result<Option<Tab>, Error> {
    let tabs: Vec<Tab> = call("tabs.query", (json!({ "active": true, "windowId": window_id }),)).await?;
    Ok(tabs.into_iter().next())
}

/// Opens a tab in the background, next to another.
pub async fn open_beside(url: &str, neighbour: &Tab) -> Result<Tab, Error> {
    let place = json!({ "url": url, "active": false, "windowId": neighbour.window_id, "index": neighbour.index + 1 });
    match call("tabs.create", (place,)).await {
        Ok(tab) => Ok(tab),
        // A popup window takes no second tab.
        Err(_) => call("tabs.create", (json!({ "url": url, "active": false }),)).await,
    }
}

/// Opens a tab in the background, or in a minimised window if the browser is running without one. It is never private.
pub async fn open_in_background(url: &str) -> Result<TabId, Error> {
    let mut place = json!({ "url": url, "active": false });
    let open = all().await?;
    let ordinary = open.iter().find(|tab| !tab.incognito);
    // The browser would choose the window that was last used.
    if let Some(tab) = ordinary.filter(|_| open.iter().any(|tab| tab.incognito)) {
        place["windowId"] = tab.window_id.into();
    }
    if ordinary.is_some()
        && let Ok(tab) = call::<Tab>("tabs.create", (place,)).await
    {
        return Ok(tab.id);
    }
    let window = call_raw("windows.create", &[to_js(&json!({ "url": url, "state": "minimized" }))?]).await?;
    from_js(&property(&window, "tabs.0.id"))
}

pub async fn load(tab: TabId, url: &str) -> Result<(), Error> {
    call::<IgnoredAny>("tabs.update", (tab, json!({ "url": url }))).await.map(drop)
}

/// As [`load`], but in Firefox the page that is there leaves no entry in the history.
pub async fn load_replacing(tab: TabId, url: &str) -> Result<(), Error> {
    if crate::debugger::exists() {
        return load(tab, url).await;
    }
    call::<IgnoredAny>("tabs.update", (tab, json!({ "url": url, "loadReplace": true }))).await.map(drop)
}

pub async fn activate(tab: TabId) -> Result<(), Error> {
    call::<IgnoredAny>("tabs.update", (tab, json!({ "active": true }))).await.map(drop)
}

/// Has a tab drawn for two seconds, as before the user switches to it. Firefox only.
pub async fn warm_up(tab: TabId) -> Result<(), Error> {
    call("tabs.warmup", (tab,)).await
}

pub async fn reload(tab: TabId) -> Result<(), Error> {
    call("tabs.reload", (tab,)).await
}

pub async fn go_back(tab: TabId) -> Result<(), Error> {
    call("tabs.goBack", (tab,)).await
}

pub async fn go_forward(tab: TabId) -> Result<(), Error> {
    call("tabs.goForward", (tab,)).await
}

pub async fn close(tab: TabId) -> Result<(), Error> {
    call("tabs.remove", (tab,)).await
}

pub async fn resize_window(window_id: i32, size: Window) -> Result<Window, Error> {
    call("windows.update", (window_id, json!({ "state": "normal", "width": size.width, "height": size.height }))).await
}

/// A screenshot of the viewport, as a `data:` URL. Only Firefox can capture a tab that is not active.
pub async fn capture(tab: &Tab) -> Result<String, Error> {
    let options = json!({ "format": "png" });
    if property(&namespace(), "tabs.captureTab").is_function() {
        call("tabs.captureTab", (tab.id, options)).await
    } else if tab.active {
        call("tabs.captureVisibleTab", (tab.window_id, options)).await
    } else {
        Err(Error("the tab is not in front".to_owned()))
    }
}

/// A screenshot of this much of the page from its top left, in CSS pixels, as a `data:` URL. Firefox only.
pub async fn capture_page(tab: TabId, width: i32, height: i32) -> Result<String, Error> {
    let rect = json!({ "x": 0, "y": 0, "width": width, "height": height });
    call("tabs.captureTab", (tab, json!({ "format": "png", "rect": rect, "scale": 1 }))).await
}

pub async fn zoom(tab: TabId) -> Result<f64, Error> {
    call("tabs.getZoom", (tab,)).await
}

/// Opens a tab in front.
pub async fn open(url: &str) -> Result<(), Error> {
    call::<IgnoredAny>("tabs.create", (json!({ "url": url }),)).await.map(drop)
}

pub fn on_removed(callback: impl Fn(TabId) + 'static) -> Result<Listener, Error> {
    on_event("tabs.onRemoved", &[], callback)
}

pub fn on_created(callback: impl Fn() + 'static) -> Result<Listener, Error> {
    on_event("tabs.onCreated", &[], move |_: IgnoredAny| callback())
}

pub fn on_activated(callback: impl Fn(TabId) + 'static) -> Result<Listener, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Activated {
        tab_id: TabId,
    }
    on_event("tabs.onActivated", &[], move |Activated { tab_id }| callback(tab_id))
}

/// Sends text to a frame's content script. `None` if nothing answered it.
pub async fn send(tab: TabId, frame: FrameId, text: &str) -> Result<Option<String>, Error> {
    let arguments = [tab.0.into(), text.into(), to_js(&json!({ "frameId": frame }))?];
    Ok(call_raw("tabs.sendMessage", &arguments).await?.as_string())
}

/// As [`send`], for a script other than the content script, which answers only texts.
pub async fn send_json(tab: TabId, frame: FrameId, message: &serde_json::Value) -> Result<Option<String>, Error> {
    let arguments = [tab.0.into(), to_js(message)?, to_js(&json!({ "frameId": frame }))?];
    Ok(call_raw("tabs.sendMessage", &arguments).await?.as_string())
}

/// Listens for texts from content scripts. The callback gets the tab that the browser says each came from.
pub fn on_message(callback: impl Fn(TabId, String) + 'static) -> Result<Listener, Error> {
    Listener::on(property(&namespace(), "runtime.onMessage"), &[], move |message, sender, _| {
        if let (Ok(tab), Some(text)) = (from_js(&property(&sender, "tab.id")), message.as_string()) {
            callback(tab, text);
        }
        JsValue::UNDEFINED
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Script<'a> {
    pub file: &'a str,
    /// It runs among the page's own scripts, not in the extension's world.
    pub main_world: bool,
    /// It does not wait for the document to be parsed.
    pub immediately: bool,
}

/// Runs one of the extension's files in a frame, and gives its value if that is text.
pub async fn inject(tab: TabId, frame: FrameId, script: Script<'_>) -> Result<Option<String>, Error> {
    let injection = json!({
        "target": { "tabId": tab, "frameIds": [frame] },
        "files": [script.file],
        "world": if script.main_world { "MAIN" } else { "ISOLATED" },
        "injectImmediately": script.immediately,
    });
    let results = call_raw("scripting.executeScript", &[to_js(&injection)?]).await?;
    let error = property(&results, "0.error");
    if error.is_undefined() { Ok(property(&results, "0.result").as_string()) } else { Err(error.into()) }
}

/// Activates the tab, and focuses its window.
pub async fn focus(tab: TabId) -> Result<(), Error> {
    activate(tab).await?;
    let update = (get(tab).await?.window_id, json!({ "focused": true }));
    call::<IgnoredAny>("windows.update", update).await.map(drop)
}

/// Whether the tab is private, or in one of Firefox's containers.
pub async fn has_own_cookies(tab: TabId) -> Result<bool, Error> {
    let tab: serde_json::Value = call("tabs.get", (tab,)).await?;
    Ok(tab["incognito"] == true || tab["cookieStoreId"].as_str().is_some_and(|store| store != "firefox-default"))
}

/// Activates the tab in the window of `neighbour`, moving it there if need be, so that the panel there shows it.
pub async fn bring_beside(tab: TabId, neighbour: TabId) -> Result<(), Error> {
    let window_id = get(neighbour).await?.window_id;
    if get(tab).await?.window_id != window_id {
        call::<IgnoredAny>("tabs.move", (tab, json!({ "windowId": window_id, "index": -1 }))).await?;
    }
    activate(tab).await
}
