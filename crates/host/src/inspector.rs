//! What a browser does for Dev mode.

use crate::error::PageError;
use crate::request_log::Exchange;
use crate::site_filter::ReadableSites;
use async_trait::async_trait;
use protocol::ids::{Origin, TabId};
use protocol::page::NodeAddress;

#[async_trait(?Send)]
pub trait Inspector {
    /// Until [`Self::stop`], logs the requests of the run's tabs and keeps hooks in their frames that may be read.
    /// Those of `tab` have them when this returns.
    async fn collect(&self, tab: TabId, readable: ReadableSites);

    /// What was collected stays for the conversation's next run.
    async fn stop(&self);

    /// The tab's logged requests, oldest first.
    fn exchanges(&self, tab: TabId) -> Vec<Exchange>;

    /// Starts `source` among the scripts of a top frame at `origin`, whatever its content security policy. Where the
    /// browser can, it breaks off a script that has not yielded after `timeout_ms`. Gives the reason if it is known not
    /// to have started.
    async fn start_script(
        &self,
        page: &NodeAddress,
        origin: &Origin,
        source: &str,
        timeout_ms: u32,
    ) -> Result<Option<String>, PageError>;
}
