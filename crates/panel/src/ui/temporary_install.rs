//! The warning that a temporary add-on, and what it stores, will not outlast the browser.

use super::widgets::{Icon, await_view, callout};
use leptos::prelude::*;
use words::t;

pub fn warning() -> AnyView {
    let draw = |is_temporary: bool| {
        is_temporary.then(|| callout("warning temporary", Icon::Warning, view! { <p>{t!("temporary")}</p> })).into_any()
    };
    await_view(async { webext::runtime::is_temporary().await.map_err(|error| error.to_string()) }, draw)
}
