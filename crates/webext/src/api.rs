//! Calls an API by its path, such as `tabs.get`, in whichever namespace this browser has.

use js_sys::{Array, Function, JSON, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = browser)]
    static BROWSER: Option<js_sys::Object>;
    #[wasm_bindgen(thread_local_v2, js_name = chrome)]
    static CHROME: Option<js_sys::Object>;
}

/// What the browser said when a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

// The extension APIs give no error codes, so the browser's message is all that tells these cases apart.
impl Error {
    /// A script was not injected because the frame shows the browser's error page.
    pub fn is_error_page(&self) -> bool {
        self.0.contains("error page")
    }

    /// A script was not injected because its frame has gone.
    pub fn is_frame_removed(&self) -> bool {
        self.0.contains("was removed")
    }

    /// A debugger command never reached the page, because the debugger is not attached or may not access it.
    pub fn is_debugger_detached(&self) -> bool {
        self.0.contains("not attached") || self.0.contains("Cannot access")
    }
}

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let message = property(&thrown, "message").as_string().or_else(|| thrown.as_string());
        Self(message.unwrap_or_else(|| "the browser gave no reason".to_owned()))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// The property at a dotted path, or `undefined` if any part of the path is missing.
pub(crate) fn property(object: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(object.clone(), |object, key| Reflect::get(&object, &key.into()).unwrap_or(JsValue::UNDEFINED))
}

/// The API's root object. `browser` is preferred, as Firefox's `chrome` returns no promises. It is checked first, as in
/// Chrome `browser` may be a page's element with that id.
pub(crate) fn namespace() -> JsValue {
    let browser = BROWSER.with(|browser| JsValue::from(browser.clone()));
    if property(&browser, "runtime.connect").is_function() {
        return browser;
    }
    CHROME.with(|chrome| chrome.clone().into())
}

/// Calls the method at `path` below `object`.
pub(crate) fn invoke(object: &JsValue, path: &str, arguments: &[JsValue]) -> Result<JsValue, Error> {
    let this = path.rsplit_once('.').map_or_else(|| object.clone(), |(owner, _)| property(object, owner));
    let method = property(object, path);
    if !method.is_function() {
        return Err(Error(format!("this browser has no {path}")));
    }
    Ok(method.unchecked_ref::<Function>().apply(&this, &arguments.iter().collect::<Array>())?)
}

/// Calls an API and awaits what it returns.
pub(crate) async fn call_raw(path: &str, arguments: &[JsValue]) -> Result<JsValue, Error> {
    let returned = invoke(&namespace(), path, arguments)?;
    Ok(JsFuture::from(Promise::resolve(&returned)).await?)
}

/// As [`call_raw`], with a tuple of arguments and a typed result. Use `IgnoredAny` for a result of no interest.
pub(crate) async fn call<R: DeserializeOwned>(path: &str, arguments: impl Serialize) -> Result<R, Error> {
    let arguments = to_js(&arguments)?.unchecked_into::<Array>().to_vec();
    from_js(&call_raw(path, &arguments).await?)
}

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, Error> {
    Ok(JSON::parse(&serde_json::to_string(value)?)?)
}

pub(crate) fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, Error> {
    let json = JSON::stringify(value)?.as_string();
    Ok(serde_json::from_str(json.as_deref().unwrap_or("null"))?)
}

/// Takes an event's first three arguments and gives the listener's return value.
type Callback = dyn Fn(JsValue, JsValue, JsValue) -> JsValue;

/// Listens to an event until it is dropped.
///
/// One added from Rust cannot wake Chrome's worker. Events that must do so are registered by the loader.
pub struct Listener {
    event: JsValue,
    callback: Closure<Callback>,
}

impl Listener {
    /// `extra` follows the callback in `addListener`: a filter and options.
    pub(crate) fn on(
        event: JsValue,
        extra: &[JsValue],
        callback: impl Fn(JsValue, JsValue, JsValue) -> JsValue + 'static,
    ) -> Result<Self, Error> {
        let callback = Closure::<Callback>::new(callback);
        invoke(&event, "addListener", &[std::slice::from_ref(callback.as_ref()), extra].concat())?;
        Ok(Self { event, callback })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // This fails only once the extension is unloading, when the listener is gone anyway.
        invoke(&self.event, "removeListener", std::slice::from_ref(self.callback.as_ref())).ok();
    }
}

/// Listens to the event at `path`, whose first argument is a `T`. Events of another shape are of no use and are
/// skipped.
pub(crate) fn on_event<T: DeserializeOwned>(
    path: &str,
    extra: &[JsValue],
    callback: impl Fn(T) + 'static,
) -> Result<Listener, Error> {
    Listener::on(property(&namespace(), path), extra, move |details, _, _| {
        if let Ok(details) = from_js(&details) {
            callback(details);
        }
        JsValue::UNDEFINED
    })
}
