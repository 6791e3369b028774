//! The extension's own URLs, installation and key-value storage.

use crate::api::{Error, call, call_raw, invoke, namespace, property};
use std::collections::HashMap;

/// The full address of one of the extension's files.
pub fn url(path: &str) -> Result<String, Error> {
    let url = invoke(&namespace(), "runtime.getURL", &[path.into()])?;
    url.as_string().ok_or_else(|| Error("runtime.getURL gave no address".to_owned()))
}

/// The language of the browser's own interface, as a tag.
pub fn language() -> String {
    invoke(&namespace(), "i18n.getUILanguage", &[]).ok().and_then(|tag| tag.as_string()).unwrap_or_default()
}

/// Whether the browser will remove the extension when it closes. Chrome reports an unpacked one in the same way, but
/// keeps it; only a browser that has temporary add-ons has `getBrowserInfo`.
pub async fn is_temporary() -> Result<bool, Error> {
    let kind = property(&call_raw("management.getSelf", &[]).await?, "installType");
    Ok(kind == "development" && property(&namespace(), "runtime.getBrowserInfo").is_function())
}

/// Restarts the 30 seconds after which Chrome ends an idle worker, as any API call does.
pub async fn stay_awake() -> Result<(), Error> {
    call_raw("runtime.getPlatformInfo", &[]).await.map(drop)
}

/// Reads a value that outlasts Chrome's worker, but not a reload of the extension or a restart of the browser.
pub async fn session_value(key: &str) -> Result<Option<String>, Error> {
    let mut values: HashMap<String, String> = call("storage.session.get", (key,)).await?;
    Ok(values.remove(key))
}

pub async fn set_session_value(key: &str, value: &str) -> Result<(), Error> {
    call("storage.session.set", (HashMap::from([(key, value)]),)).await
}

/// Reads a value that survives a restart of the browser. Content scripts can read it too.
pub async fn local_value(key: &str) -> Result<Option<String>, Error> {
    let mut values: HashMap<String, String> = call("storage.local.get", (key,)).await?;
    Ok(values.remove(key))
}

pub async fn remove_local_value(key: &str) -> Result<(), Error> {
    call("storage.local.remove", (key,)).await
}
