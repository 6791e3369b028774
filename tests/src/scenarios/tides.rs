//! A skill with two HTTP tools.

use crate::{Reply, Site, call};
use serde_json::json;

/// Its tools are on `server`, and `get_tides` is at `path`.
pub fn tides(server: &Site, path: &str) -> String {
    let server = server.url("");
    format!(
        "---
name: tides
description: Look up tides and book a mooring
tools:
  - name: get_tides
    description: The tides at a port.
    endpoint: {server}{path}
    parameters: {{ properties: {{ port: {{ type: string }} }}, required: [port] }}
  - name: book_mooring
    description: Book a mooring.
    method: POST
    endpoint: {server}{path}
    parameters: {{ properties: {{ nights: {{ type: integer }} }} }}
---
Give heights in metres."
    )
}

pub fn load_tides() -> Reply {
    call("load_skill", json!({ "id": "tides" }))
}

pub fn get_tides(port: &str) -> Reply {
    call("get_tides", json!({ "port": port }))
}
