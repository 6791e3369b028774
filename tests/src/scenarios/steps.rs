//! Short forms for the replies and settings that many tests use.

use crate::{Reply, Site, call};
use protocol::journal::Body;
use protocol::settings::Secret;
use serde_json::json;

pub const SECRET: &str = "tide-7&pool";

pub fn click(name: &str) -> Reply {
    call("click_ax", json!({ "ref": name }))
}

pub fn set(name: &str, value: &str) -> Reply {
    call("set_field", json!({ "ref": name, "value": value }))
}

pub fn is_card(body: &Body) -> bool {
    matches!(body, Body::Card { .. })
}

pub fn secret_of(site: &Site) -> Secret {
    Secret { name: "password".into(), origin: site.origin(), value: SECRET.into() }
}

pub fn host(site: &Site) -> String {
    url::Url::parse(&site.url("/")).unwrap().host_str().unwrap().to_owned()
}
