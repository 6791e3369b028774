//! Chrome's `declarativeNetRequest` session rules, by which it blocks or changes requests without asking the extension.

use crate::api::{Error, call, namespace, property};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// Whether this browser has such rules. In Firefox the extension uses blocking listeners instead.
pub fn exist() -> bool {
    !property(&namespace(), "declarativeNetRequest").is_undefined()
}

/// The ids of all rules, including those that an earlier service worker added.
pub async fn ids() -> Result<Vec<u64>, Error> {
    #[derive(Deserialize)]
    struct Rule {
        id: u64,
    }
    let rules: Vec<Rule> = call("declarativeNetRequest.getSessionRules", [(); 0]).await?;
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}

/// Removes and adds rules in one atomic step.
pub async fn replace(old_ids: &[u64], new: &[Value]) -> Result<(), Error> {
    let update = json!({ "removeRuleIds": old_ids, "addRules": new });
    call::<IgnoredAny>("declarativeNetRequest.updateSessionRules", (update,)).await.map(drop)
}
