//! Chrome's session rules, by which it blocks or changes requests without asking the extension each time.

use crate::api::{Error, call, member, namespace};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// Firefox's manifest has blocking listeners instead.
pub fn exist() -> bool {
    !member(&namespace(), "declarativeNetRequest").is_undefined()
}

/// Rules outlive the worker that added them.
pub async fn ids() -> Result<Vec<u64>, Error> {
    #[derive(Deserialize)]
    struct Rule {
        id: u64,
    }
    let rules: Vec<Rule> = call("declarativeNetRequest.getSessionRules", [(); 0]).await?;
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}

/// All at once, or not at all.
pub async fn replace(old_ids: &[u64], new: &[Value]) -> Result<(), Error> {
    let update = json!({ "removeRuleIds": old_ids, "addRules": new });
    call::<IgnoredAny>("declarativeNetRequest.updateSessionRules", (update,)).await.map(drop)
}
