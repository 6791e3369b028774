//! What a host can do with files: fetch them, have them parsed, and save them.

use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use protocol::documents::{Reply, Request};
use url::Url;

/// Each error says the cause in words for a model.
#[async_trait(?Send)]
pub trait Transfers {
    /// Sends one request, and follows no redirect. Dropping the future aborts it.
    async fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String>;

    /// Asks the `documents` module. That runs apart, so that a parser which crashes or hangs can be ended.
    async fn parse(&self, request: &Request, bytes: &[u8]) -> Result<Reply, String>;

    /// Saves among the user's downloads. Gives the name that the file got, or `None` if the browser is still at it.
    async fn save(&self, name: &str, bytes: &[u8]) -> Result<Option<String>, String>;

    /// Whether the browser gives no copy of some ordinary downloads, as in Firefox. Those must be fetched again.
    fn misses_downloads(&self) -> bool;

    /// Carries a task on by itself, for a download that may outlast its run.
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HttpRequest {
    /// The tab whose cookie store is used.
    pub tab: protocol::ids::TabId,
    pub url: Url,
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub cookies: bool,
    /// A longer response is aborted, and the request fails.
    pub max_megabytes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpResponse {
    pub status: u16,
    /// Set for a redirect, whose other headers and body are left out.
    pub location: Option<String>,
    pub media_type: String,
    pub disposition: String,
    pub bytes: Vec<u8>,
    /// The IP address that answered, if the browser reports it.
    pub server_address: Option<String>,
}

impl HttpResponse {
    /// Nothing of such an answer may be used, not even its status or where it redirects to.
    pub fn is_from_link_local(&self) -> bool {
        self.server_address.as_deref().is_some_and(crate::link_local::is_link_local)
    }
}
