//! The extension's background, which hosts the agent. This file has the entry points that the loader, `host.js`, calls.
//!
//! Each module imports only from the rows below its own:
//!
//! - `commands`: carries out the commands that need the browser itself
//! - `app`: builds the `service` crate's app, and the recordings beside it
//! - `platform`, `recording`: what that app needs from the browser, and videos
//! - `browser`, `crash`: tabs and pages, and panics
//! - `alerts`, `ids`, `keep_alive`, `link_local`, `origin_header`, `store`, `transfers`: one browser service each
//! - `log`, `time`

mod alerts;
mod app;
mod browser;
mod commands;
mod crash;
mod ids;
mod keep_alive;
mod link_local;
mod log;
mod origin_header;
mod platform;
mod recording;
mod store;
mod time;
mod transfers;

use app::Background;
use platform::WebPort;
use protocol::ids::TabId;
use service::commands::{files, serve, settings};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use webext::port::Port;

/// The loader awaits this before it passes on any event. `local_settings` are those of a development build.
/// `run_page_task` is the function from `page-tasks.js`, or in Chrome its proxy in `offscreen-client.js`.
#[wasm_bindgen]
pub async fn start(local_settings: Option<String>, run_page_task: js_sys::Function) {
    transfers::page_tasks::set_runner(run_page_task);
    crash::log_panics();
    alerts::show_card_count(0);
    if let Err(error) = link_local::restore().await {
        log::error("could not read its link-local hosts", error);
    }
    let Background { app, recordings } = Background::get();
    if let Some(json) = local_settings
        && let Err(error) = settings::store_initial(&app, &json).await
    {
        log::error("could not use its local settings", error.text);
    }
    // Unreadable settings are reported later, by the command or run that needs them.
    settings::apply_language(&app, &app.services.records.settings().await.unwrap_or_default()).await;
    if let Err(error) = files::delete_stale_drafts(&app).await {
        log::error("could not delete unsent files", error.text);
    }
    if let Err(error) = recording::recover(&recordings).await {
        log::error("could not resume its recordings", error.text);
    }
    spawn_local(async move {
        if let Err(error) = browser::remove_stale_block_rules().await {
            log::error("could not remove its earlier site blocks", error);
        }
        if let Err(error) = webext::scripts::unregister_all().await {
            log::error("could not unregister its earlier Dev hooks", error);
        }
        app.resume().await;
        if let Err(error) = crash::notify_if_recent().await {
            log::error("could not report its crash", error);
        }
    });
}

/// An alarm fired, or the browser started.
#[wasm_bindgen]
pub fn on_wake() {
    Background::get().app.on_wake();
}

#[wasm_bindgen]
pub fn on_port_message(port: JsValue, message: String) {
    let port = Port::from(port);
    if port.is_from_own_page() && port.name().as_deref() == Some(protocol::port::PORT_NAME) {
        let background = Background::get();
        spawn_local(async move {
            let on_platform = async |command| commands::dispatch(&background, command).await;
            serve(&background.app, Rc::new(WebPort(port)), message, on_platform).await;
        });
    } else if let Err(error) = port.disconnect() {
        log::error("could not refuse a connection", error);
    }
}

#[wasm_bindgen]
pub fn on_port_closed(port: JsValue) {
    Background::get().app.on_port_closed(&WebPort(port.into()));
}

#[wasm_bindgen]
pub fn on_notification_clicked(id: String) {
    spawn_local(async move { Background::get().app.on_notification_clicked(id).await });
}

/// The user chose the extension's context menu entry for this selected text.
#[wasm_bindgen]
pub fn on_selection(tab: i32, text: String) {
    let app = Background::get().app;
    spawn_local(async move {
        if let Err(error) = files::attach_selection(&app, TabId(tab), text).await {
            log::error("could not keep the selected text", error.text);
        }
    });
}

/// A page or a frame of any tab began to arrive from this IP address.
#[wasm_bindgen]
pub fn on_document_answered(url: &str, server_address: &str) {
    link_local::note_document(url, server_address);
}

/// A content script sent this text.
#[wasm_bindgen]
pub fn on_page_message(tab: i32, text: String) {
    let recordings = Background::get().recordings;
    spawn_local(async move { recording::on_page_message(&recordings, TabId(tab), &text).await });
}

#[wasm_bindgen]
pub fn on_debugger_event(source: JsValue, method: String, parameters: JsValue) {
    browser::on_debugger_event(&source, &method, &parameters);
}

#[wasm_bindgen]
pub fn on_tab_closed(tab: i32, with_its_window: bool) {
    spawn_local(async move { Background::get().app.on_tab_closed(TabId(tab), with_its_window).await });
}
