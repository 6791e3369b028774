//! Observes every request that pages make, with its headers and body, for Dev mode's log.

use crate::api::{Error, Listener, from_js, namespace, property, to_js};
use js_sys::Uint8Array;
use protocol::ids::TabId;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

/// More of a body than this is not copied.
const MAX_BODY_BYTES: u32 = 64_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Again after each redirect, with the same id.
    Begun,
    Sent,
    Answered,
    /// Redirected, answered in full, or given up.
    Ended,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Header {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Details {
    pub request_id: String,
    pub tab_id: TabId,
    pub method: String,
    pub url: String,
    #[serde(rename = "type")]
    pub kind: String,
    initiator: Option<String>,
    document_url: Option<String>,
    origin_url: Option<String>,
    pub time_stamp: f64,
    pub status_code: Option<u16>,
    pub error: Option<String>,
    pub request_headers: Option<Vec<Header>>,
    pub response_headers: Option<Vec<Header>>,
    /// The start of the request body. A form is given as JSON.
    #[serde(skip)]
    pub body: Vec<u8>,
}

impl Details {
    /// The origin (Chrome) or the address (Firefox) of the document that made it.
    pub fn initiator(&self) -> Option<&str> {
        // A frame's `documentUrl` is its parent's, even when it navigates itself.
        let firefox = if self.kind == "sub_frame" { &self.origin_url } else { &self.document_url };
        self.initiator.as_deref().or(firefox.as_deref())
    }
}

/// Listens to each stage of the requests of the tabs for which `wanted` is true.
pub fn on_request(
    wanted: impl Fn(TabId) -> bool + Clone + 'static,
    callback: impl Fn(Stage, Details) + Clone + 'static,
) -> Result<Vec<Listener>, Error> {
    let events = [
        ("onBeforeRequest", Some("requestBody"), Stage::Begun),
        ("onSendHeaders", Some("requestHeaders"), Stage::Sent),
        ("onHeadersReceived", Some("responseHeaders"), Stage::Answered),
        ("onBeforeRedirect", Some("responseHeaders"), Stage::Ended),
        ("onCompleted", Some("responseHeaders"), Stage::Ended),
        ("onErrorOccurred", None, Stage::Ended),
    ];
    let listen = |(event, part, stage): (&str, Option<&str>, Stage)| {
        let mut extra = vec![to_js(&json!({ "urls": ["http://*/*", "https://*/*"] }))?];
        extra.extend(part.map(|part| to_js(&[part])).transpose()?);
        let (wanted, callback) = (wanted.clone(), callback.clone());
        Listener::on(property(&namespace(), &format!("webRequest.{event}")), &extra, move |raw, _, _| {
            if from_js(&property(&raw, "tabId")).is_ok_and(&wanted)
                && let Ok(details) = from_js::<Details>(&raw)
            {
                callback(stage, Details { body: body(&property(&raw, "requestBody")), ..details });
            }
            JsValue::UNDEFINED
        })
    };
    events.into_iter().map(listen).collect()
}

fn body(sent: &JsValue) -> Vec<u8> {
    let bytes = property(sent, "raw.0.bytes");
    if bytes.is_object() {
        let bytes = Uint8Array::new(&bytes);
        return bytes.subarray(0, bytes.length().min(MAX_BODY_BYTES)).to_vec();
    }
    let form = from_js::<BTreeMap<String, Vec<String>>>(&property(sent, "formData"));
    let flat =
        |form: BTreeMap<_, Vec<String>>| form.into_iter().map(|(name, all)| (name, json!(all.join(", ")))).collect();
    form.map(|form| serde_json::Value::Object(flat(form)).to_string().into_bytes()).unwrap_or_default()
}
