//! Remembers, until the browser closes, the hosts that have served a page or a frame from a link-local address.
//!
//! Every tab counts, with or without a run: a browser names a document's server only as it loads, and a run may come later.

use host::LinkLocalHosts;
use std::cell::RefCell;
use webext::{Error, runtime};

const SESSION_KEY: &str = "link-local";

thread_local! {
    static HOSTS: RefCell<LinkLocalHosts> = RefCell::default();
}

pub fn with_hosts<T>(read: impl FnOnce(&LinkLocalHosts) -> T) -> T {
    HOSTS.with_borrow(read)
}

/// Takes back what an earlier service worker noted.
pub async fn restore() -> Result<(), Error> {
    let stored = runtime::session_value(SESSION_KEY).await?;
    HOSTS.set(LinkLocalHosts(serde_json::from_str(stored.as_deref().unwrap_or("[]"))?));
    Ok(())
}

pub fn note_document(url: &str, server_address: &str) {
    if HOSTS.with_borrow_mut(|hosts| hosts.note(url, server_address)) {
        wasm_bindgen_futures::spawn_local(async {
            if let Err(error) = store().await {
                crate::log::error("could not note a link-local host", error);
            }
        });
    }
}

async fn store() -> Result<(), Error> {
    runtime::set_session_value(SESSION_KEY, &with_hosts(|hosts| serde_json::to_string(&hosts.0))?).await
}
