//! Closes the tabs that jobs have opened.

use crate::platform::Platform;
use protocol::ids::TabId;
use std::rc::Rc;

/// Not awaited: a page can keep its tab open with a `beforeunload` dialog, which must not delay other jobs.
pub fn close_soon(platform: &Rc<dyn Platform>, tab: TabId) {
    let own = platform.clone();
    platform.spawn(Box::pin(async move {
        if let Err(error) = own.close_tab(tab).await {
            own.log_error("could not close a job's tab", &error.text);
        }
    }));
}

/// An active tab stays open, as the user may be reading it.
pub async fn close_inactive_tabs(platform: &Rc<dyn Platform>, tabs: impl IntoIterator<Item = TabId>) {
    for tab in tabs {
        if platform.tab_status(tab).await.is_some_and(|tab| !tab.active) {
            close_soon(platform, tab);
        }
    }
}
