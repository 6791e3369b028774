//! Lets the extension reach model servers that turn away an extension's `Origin`, as Ollama does, with no set-up.
//!
//! The header is removed, not replaced: no one value is accepted by every server on every address.

use protocol::ids::Origin;
use std::cell::RefCell;
use std::collections::BTreeMap;
use webext::own_origin::{self, Hidden};

thread_local! {
    static ALLOWED: RefCell<BTreeMap<Origin, Hidden>> = RefCell::default();
}

/// Adds `origins` to the servers that get no `Origin` from us. Earlier ones stay, as a run may still be using them.
pub async fn allow(origins: &[Origin]) -> Result<(), webext::Error> {
    for origin in origins {
        if !ALLOWED.with_borrow(|allowed| allowed.contains_key(origin)) {
            let hidden = own_origin::hide_from(&origin.0).await?;
            ALLOWED.with_borrow_mut(|allowed| allowed.insert(origin.clone(), hidden));
        }
    }
    Ok(())
}
