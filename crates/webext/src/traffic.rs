//! Every request that pages make, with its headers and what it sends.

use crate::api::{Error, Listener, from_js, member, namespace, to_js};
use js_sys::Uint8Array;
use protocol::ids::TabId;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

/// More of a body than this is not copied.
const MOST_BYTES: u32 = 64_000;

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
    /// The first part of what it sends. A form is given as JSON.
    #[serde(skip)]
    pub body: Vec<u8>,
}

impl Details {
    /// The origin (Chrome) or the address (Firefox) of the document that made it.
    pub fn made_by(&self) -> Option<&str> {
        // A frame's `documentUrl` is its parent's, even when it navigates itself.
        let firefox = if self.kind == "sub_frame" { &self.origin_url } else { &self.document_url };
        self.initiator.as_deref().or(firefox.as_deref())
    }
}

/// Follows the requests of the tabs that are `wanted`.
pub fn follow(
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
        Listener::on(member(&namespace(), &format!("webRequest.{event}")), &extra, move |seen, _, _| {
            if from_js(&member(&seen, "tabId")).is_ok_and(&wanted)
                && let Ok(details) = from_js::<Details>(&seen)
            {
                callback(stage, Details { body: body(&member(&seen, "requestBody")), ..details });
            }
            JsValue::UNDEFINED
        })
    };
    events.into_iter().map(listen).collect()
}

fn body(sent: &JsValue) -> Vec<u8> {
    let bytes = member(sent, "raw.0.bytes");
    if bytes.is_object() {
        let bytes = Uint8Array::new(&bytes);
        return bytes.subarray(0, bytes.length().min(MOST_BYTES)).to_vec();
    }
    let form = from_js::<BTreeMap<String, Vec<String>>>(&member(sent, "formData"));
    let flat =
        |form: BTreeMap<_, Vec<String>>| form.into_iter().map(|(name, all)| (name, json!(all.join(", ")))).collect();
    form.map(|form| serde_json::Value::Object(flat(form)).to_string().into_bytes()).unwrap_or_default()
}
