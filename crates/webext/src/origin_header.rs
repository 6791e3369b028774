//! Removes the `Origin` header from the extension's own requests to one server.
//!
//! Requests from web pages keep theirs. Otherwise any site could use a server that relies on that header for
//! protection.

use crate::api::{Error, Listener, namespace, property, to_js};
use crate::outgoing::NO_TAB;
use js_sys::{Array, Object, Reflect};
use serde_json::json;
use std::hash::{DefaultHasher, Hash, Hasher};
use wasm_bindgen::{JsCast, JsValue};

/// Session rules with ids from here up belong to this module.
pub const FIRST_RULE_ID: u64 = 1 << 30;

/// In Firefox the header is removed for as long as this lives. In Chrome it is removed until the browser closes.
pub struct StripRule {
    _listener: Option<Listener>,
}

/// `server` is an origin, such as `http://localhost:11434`.
pub async fn strip_for(server: &str) -> Result<StripRule, Error> {
    let own_url = crate::runtime::url("")?;
    let prefix = format!("{server}/");
    if !crate::rules::exist() {
        return Ok(StripRule { _listener: Some(listen(prefix, own_url)?) });
    }
    add_rule(&prefix, &own_url).await?;
    Ok(StripRule { _listener: None })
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
    // No tab's requests may come here: they would wait with any that is held for the user at that moment.
    let filter = json!({ "urls": [format!("{host}/*")], "types": ["xmlhttprequest"], "tabId": NO_TAB });
    let filter = to_js(&filter)?;
    let options = to_js(&["blocking", "requestHeaders"])?;
    Listener::on(property(&namespace(), "webRequest.onBeforeSendHeaders"), &[filter, options], move |details, _, _| {
        let starts =
            |field, start: &str| property(&details, field).as_string().is_some_and(|url| url.starts_with(start));
        if !starts("url", &prefix) || !starts("originUrl", &own_url) {
            return JsValue::UNDEFINED;
        }
        let is_origin = |header: &JsValue| {
            property(header, "name").as_string().is_some_and(|name| name.eq_ignore_ascii_case("origin"))
        };
        let kept: Array = property(&details, "requestHeaders")
            .unchecked_into::<Array>()
            .iter()
            .filter(|header| !is_origin(header))
            .collect();
        let change = Object::new();
        Reflect::set(&change, &"requestHeaders".into(), &kept).map_or(JsValue::UNDEFINED, |_| change.into())
    })
}
