//! Chrome's debugger.

use crate::api::{Error, Listener, call, from_js, namespace, property};
use protocol::ids::TabId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

/// A tab, or a frame or a worker of its that runs in another process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Debuggee {
    pub tab_id: TabId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

impl From<TabId> for Debuggee {
    fn from(tab_id: TabId) -> Self {
        Self { tab_id, session_id: None }
    }
}

pub fn exists() -> bool {
    property(&namespace(), "debugger.attach").is_function()
}

pub async fn attach(tab: TabId) -> Result<(), Error> {
    call("debugger.attach", (json!({ "tabId": tab }), "1.3")).await
}

pub async fn detach(tab: TabId) -> Result<(), Error> {
    call("debugger.detach", (json!({ "tabId": tab }),)).await
}

pub async fn command(to: impl Into<Debuggee>, method: &str, parameters: Value) -> Result<Value, Error> {
    call("debugger.sendCommand", (to.into(), method, parameters)).await
}

/// Whether a print dialog is open, in whichever tab.
pub async fn is_print_dialog_open() -> bool {
    // Without the list there is no sign of one.
    let targets: Vec<Value> = call("debugger.getTargets", [(); 0]).await.unwrap_or_default();
    targets.iter().any(|target| target["url"].as_str().is_some_and(|url| url.ends_with("://print/")))
}

/// Reads the source and the parameters of an event.
pub fn read_event<T: DeserializeOwned>(source: &JsValue, parameters: &JsValue) -> Result<(Debuggee, T), Error> {
    Ok((from_js(source)?, from_js(parameters)?))
}

/// Listens to the DevTools Protocol event named `method`. The callback gets its parameters.
pub fn on_event(method: &'static str, callback: impl Fn(TabId, Value) + 'static) -> Result<Listener, Error> {
    Listener::on(property(&namespace(), "debugger.onEvent"), &[], move |source, name, parameters| {
        if name == method
            && let Ok((source, parameters)) = read_event(&source, &parameters)
        {
            callback(source.tab_id, parameters);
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
