//! Lets the extension reach model servers that reject an extension's `Origin` header, as Ollama does, with no set-up.
//!
//! The header is removed, not replaced: no one value is accepted by every server on every address.

use protocol::ids::Origin;
use std::cell::RefCell;
use std::collections::BTreeMap;
use webext::origin_header::{self, StripRule};

thread_local! {
    static RULES: RefCell<BTreeMap<Origin, StripRule>> = RefCell::default();
}

/// Stops sending `Origin` to these servers. Earlier servers keep their rules, as a run may still be using them.
pub async fn strip_for(origins: &[Origin]) -> Result<(), webext::Error> {
    for origin in origins {
        if !RULES.with_borrow(|rules| rules.contains_key(origin)) {
            let rule = origin_header::strip_for(&origin.0).await?;
            RULES.with_borrow_mut(|rules| rules.insert(origin.clone(), rule));
        }
    }
    Ok(())
}
