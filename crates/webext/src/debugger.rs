//! Chrome's debugger.

use crate::api::{Error, Listener, call, from_js, namespace, property};
use protocol::ids::TabId;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

pub fn exists() -> bool {
    property(&namespace(), "debugger.attach").is_function()
}

pub async fn attach(tab: TabId) -> Result<(), Error> {
    call("debugger.attach", (json!({ "tabId": tab }), "1.3")).await
}

pub async fn detach(tab: TabId) -> Result<(), Error> {
    call("debugger.detach", (json!({ "tabId": tab }),)).await
}

pub async fn command(tab: TabId, method: &str, parameters: Value) -> Result<Value, Error> {
    call("debugger.sendCommand", (json!({ "tabId": tab }), method, parameters)).await
}

/// Listens to the DevTools Protocol event named `method`. The callback gets its parameters.
pub fn on_event(method: &'static str, callback: impl Fn(TabId, Value) + 'static) -> Result<Listener, Error> {
    Listener::on(property(&namespace(), "debugger.onEvent"), &[], move |source, name, parameters| {
        if name.as_string().as_deref() == Some(method)
            && let (Ok(tab), Ok(parameters)) = (from_js(&property(&source, "tabId")), from_js(&parameters))
        {
            callback(tab, parameters);
        }
        JsValue::UNDEFINED
    })
}

/// Listens for the browser ending a debugging session. The callback gets whether the user asked for that.
pub fn on_detach(callback: impl Fn(TabId, bool) + 'static) -> Result<Listener, Error> {
    Listener::on(property(&namespace(), "debugger.onDetach"), &[], move |source, reason, _| {
        if let Ok(tab) = from_js(&property(&source, "tabId")) {
            callback(tab, reason.as_string().as_deref() == Some("canceled_by_user"));
        }
        JsValue::UNDEFINED
    })
}
