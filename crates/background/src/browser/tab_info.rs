//! Looks up tabs and the origins of their URLs, and turns the errors of tab APIs into page errors.

use host::{PageError, TabInfo};
use protocol::ids::{Origin, TabId};

pub async fn get_tab(tab: TabId) -> Result<webext::tabs::Tab, PageError> {
    // This fails only for a tab that no longer exists.
    webext::tabs::get(tab).await.map_err(|_| PageError::TabClosed)
}

pub fn describe(tab: webext::tabs::Tab) -> TabInfo {
    let tab = TabInfo { id: tab.id, origin: origin_of(&tab.url), url: tab.url, title: tab.title };
    crate::link_local::with_hosts(|hosts| hosts.withhold_tab(tab))
}

/// The HTTP or HTTPS origin of a URL. A `blob:` URL has that of the page that made it.
pub fn origin_of(url: &str) -> Option<Origin> {
    let origin = url::Url::parse(url).ok()?.origin().ascii_serialization();
    (origin.starts_with("http://") || origin.starts_with("https://")).then_some(Origin(origin))
}

/// Wraps the error of a browser API. `what` continues a sentence that begins "The browser could not".
pub fn browser_error(what: &'static str) -> impl Fn(webext::Error) -> PageError {
    move |error| PageError::Failed(format!("The browser could not {what}: {error}"))
}
