//! A long-lived connection that carries strings.

use crate::api::{Error, Listener, invoke, namespace, property, to_js};
use wasm_bindgen::JsValue;

#[derive(Clone, PartialEq)]
pub struct Port(JsValue);

impl From<JsValue> for Port {
    fn from(port: JsValue) -> Self {
        Self(port)
    }
}

impl Port {
    /// Connects to the background, waking it if need be.
    pub fn connect(name: &str) -> Result<Self, Error> {
        invoke(&namespace(), "runtime.connect", &[to_js(&serde_json::json!({ "name": name }))?]).map(Self)
    }

    pub fn name(&self) -> Option<String> {
        property(&self.0, "name").as_string()
    }

    /// Whether the other end is one of this extension's pages, rather than a content script.
    pub fn is_from_own_page(&self) -> bool {
        match (property(&self.0, "sender.url").as_string(), crate::runtime::url("")) {
            (Some(sender), Ok(own)) => sender.starts_with(&own),
            _ => false,
        }
    }

    /// Fails once the other end has gone.
    pub fn post(&self, message: &str) -> Result<(), Error> {
        invoke(&self.0, "postMessage", &[message.into()]).map(drop)
    }

    pub fn disconnect(&self) -> Result<(), Error> {
        invoke(&self.0, "disconnect", &[]).map(drop)
    }

    pub fn on_message(&self, callback: impl Fn(String) + 'static) -> Result<Listener, Error> {
        Listener::on(property(&self.0, "onMessage"), &[], move |message, _, _| {
            callback(message.as_string().unwrap_or_default());
            JsValue::UNDEFINED
        })
    }

    pub fn on_disconnect(&self, callback: impl Fn() + 'static) -> Result<Listener, Error> {
        Listener::on(property(&self.0, "onDisconnect"), &[], move |_, _, _| {
            // Reading the reason tells Chrome that the disconnection was handled.
            property(&namespace(), "runtime.lastError");
            callback();
            JsValue::UNDEFINED
        })
    }
}
