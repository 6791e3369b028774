//! A basket with one button.

use crate::{Harness, Reply, Response, call};
use anyhow::Result;
use serde_json::json;

/// Each press of "Add" is reported to the server and shown on the page.
pub const COUNTER: &str = r#"<h1>Basket</h1><p id="count">Items: 0</p>
    <button onclick="count.textContent = 'Items: ' + (window.n = (window.n ?? 0) + 1); fetch('/add', { method: 'POST' })">Add</button>"#;

pub async fn counter<T: Harness>(t: &T) -> Result<T::Tab> {
    t.site().serve("/add", Response::text("ok"));
    t.page(COUNTER).await
}

pub fn add() -> Reply {
    call("click_ax", json!({ "ref": "Add" }))
}
