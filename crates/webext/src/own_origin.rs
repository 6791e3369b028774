//! Takes the `Origin` header off the extension's own requests to one server.
//!
//! Requests from web pages keep theirs. Without it, any site could use a server that relies on that header.

use crate::api::{Error, Listener, member, namespace, to_js};
use js_sys::{Array, Object, Reflect};

use serde_json::json;
use std::hash::{DefaultHasher, Hash, Hasher};
use wasm_bindgen::{JsCast, JsValue};

/// Session rules with ids from here up belong to this module.
pub const FIRST_RULE_ID: u64 = 1 << 30;

/// Keeps the header off for as long as it lives. In Chrome that goes on until the browser closes.
pub struct Hidden {
    _listener: Option<Listener>,
}

/// `server` is an origin, such as `http://localhost:11434`.
pub async fn hide_from(server: &str) -> Result<Hidden, Error> {
    let own_url = crate::runtime::url("")?;
    let prefix = format!("{server}/");
    if !crate::rules::exist() {
        return Ok(Hidden { _listener: Some(listen(prefix, own_url)?) });
    }
    add_rule(&prefix, &own_url).await?;
    Ok(Hidden { _listener: None })
}

async fn add_rule(prefix: &str, own_url: &str) -> Result<(), Error> {
    // Rules outlive the worker, so a server's id must be the same after a restart.
    let mut hasher = DefaultHasher::new();
    prefix.hash(&mut hasher);
    let id = FIRST_RULE_ID + hasher.finish() % FIRST_RULE_ID;
    let rule = json!({
        "id": id,
        "action": { "type": "modifyHeaders", "requestHeaders": [{ "header": "origin", "operation": "remove" }] },
        "condition": {
            "urlFilter": format!("|{prefix}"),
            "initiatorDomains": [own_url.split('/').nth(2)],
            "resourceTypes": ["xmlhttprequest"],
        },
    });
    crate::rules::replace(&[id], &[rule]).await
}

fn listen(prefix: String, own_url: String) -> Result<Listener, Error> {
    // Firefox's patterns cannot name a port, so the callback checks it.
    let server = prefix.trim_end_matches('/');
    let host = server.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(server, |(host, _)| host);
    let filter = to_js(&json!({ "urls": [format!("{host}/*")], "types": ["xmlhttprequest"] }))?;
    let options = to_js(&["blocking", "requestHeaders"])?;
    Listener::on(member(&namespace(), "webRequest.onBeforeSendHeaders"), &[filter, options], move |details, _, _| {
        let starts = |field, start: &str| member(&details, field).as_string().is_some_and(|url| url.starts_with(start));
        if !starts("url", &prefix) || !starts("originUrl", &own_url) {
            return JsValue::UNDEFINED;
        }
        let is_origin = |header: &JsValue| {
            member(header, "name").as_string().is_some_and(|name| name.eq_ignore_ascii_case("origin"))
        };
        let kept: Array = member(&details, "requestHeaders")
            .unchecked_into::<Array>()
            .iter()
            .filter(|header| !is_origin(header))
            .collect();
        let change = Object::new();
        Reflect::set(&change, &"requestHeaders".into(), &kept).map_or(JsValue::UNDEFINED, |_| change.into())
    })
}
