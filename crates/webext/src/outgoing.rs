//! Requests with their bodies, through `webRequest`: held in Firefox, and only watched in Chrome.

use crate::api::{Error, Listener, from_js, namespace, property, to_js};
use crate::requests::Request;
use crate::traffic::Header;
use futures::future::LocalBoxFuture;
use js_sys::{Array, Uint8Array};
use protocol::ids::TabId;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

/// The tab of a request that a worker makes.
pub const NO_TAB: TabId = TabId(-1);

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// If the browser has taken a form apart.
    pub fields: Option<Vec<(String, String)>>,
    pub bytes: Vec<u8>,
    /// `bytes` is not all of it.
    pub is_partial: bool,
}

/// Which requests a listener hears of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// All of one tab's, except those for its top frame.
    Tab(TabId),
    /// Those for the top frame of any tab. A popup's first request comes before the event for its tab.
    Pages,
}

impl Scope {
    fn filter(self, types: &[&str]) -> Value {
        let urls = ["http://*/*", "https://*/*"];
        match self {
            Self::Tab(tab) => json!({ "urls": urls, "tabId": tab, "types": types }),
            Self::Pages => json!({ "urls": urls, "types": ["main_frame"] }),
        }
    }
}

/// The kinds of request that can have a body, apart from the top frame's.
fn types() -> &'static [&'static str] {
    let all = &["sub_frame", "xmlhttprequest", "ping", "other", "beacon"];
    // Chrome refuses the last name, and counts a beacon as a ping.
    if crate::rules::exist() { &all[..4] } else { all }
}

/// Reports each request other than a GET as it begins, with up to `max_bytes` of its body.
pub fn on_body(scope: Scope, max_bytes: usize, callback: impl Fn(Request, Body) + 'static) -> Result<Listener, Error> {
    let extra = [to_js(&scope.filter(types()))?, to_js(&["requestBody"])?];
    Listener::on(property(&namespace(), "webRequest.onBeforeRequest"), &extra, move |details, _, _| {
        if property(&details, "method") != "GET"
            && let Ok(request) = from_js(&details)
        {
            callback(request, read_body(&property(&details, "requestBody"), max_bytes));
        }
        JsValue::UNDEFINED
    })
}

fn read_body(given: &JsValue, max_bytes: usize) -> Body {
    let mut body = Body { is_partial: property(given, "error").is_truthy(), ..Body::default() };
    if let Ok(form) = from_js::<BTreeMap<String, Vec<String>>>(&property(given, "formData")) {
        let pairs = form.into_iter().flat_map(|(name, all)| all.into_iter().map(move |value| (name.clone(), value)));
        body.fields = Some(pairs.collect());
    }
    let parts = property(given, "raw");
    for part in if parts.is_object() { Array::from(&parts) } else { Array::new() } {
        let (bytes, room) = (property(&part, "bytes"), max_bytes.saturating_sub(body.bytes.len()) as u32);
        let bytes = if bytes.is_object() { Some(Uint8Array::new(&bytes)) } else { None };
        body.is_partial |=
            bytes.as_ref().is_none_or(|it| it.length() > room) || property(&part, "truncated").is_truthy();
        body.bytes.extend(bytes.map(|bytes| bytes.subarray(0, room).to_vec()).unwrap_or_default());
    }
    body
}

pub enum Ruling {
    Send,
    Cancel,
    /// The request is sent if this comes to `true`.
    Later(LocalBoxFuture<'static, bool>),
}

/// Has `callback` rule on each request just before it is sent, when its headers are known. Firefox only.
pub fn rule_on(scope: Scope, callback: impl Fn(Request, Vec<Header>) -> Ruling + 'static) -> Result<Listener, Error> {
    let extra = [to_js(&scope.filter(types()))?, to_js(&["blocking", "requestHeaders"])?];
    let cancel = to_js(&json!({ "cancel": true }))?;
    Listener::on(property(&namespace(), "webRequest.onBeforeSendHeaders"), &extra, move |details, _, _| {
        let Ok(request) = from_js::<Request>(&details) else { return cancel.clone() };
        let headers =
            if request.method == "GET" { Ok(Vec::new()) } else { from_js(&property(&details, "requestHeaders")) };
        match headers.map_or(Ruling::Cancel, |headers| callback(request, headers)) {
            Ruling::Send => JsValue::UNDEFINED,
            Ruling::Cancel => cancel.clone(),
            Ruling::Later(is_sent) => {
                let cancel = cancel.clone();
                let response = async move { Ok(if is_sent.await { JsValue::UNDEFINED } else { cancel }) };
                wasm_bindgen_futures::future_to_promise(response).into()
            }
        }
    })
}
