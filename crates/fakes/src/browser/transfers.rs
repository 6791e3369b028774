//! The extension's own requests, and its files.

use super::FakeBrowser;
use super::network::Cookies;
use crate::dom::forms::PageRequest;
use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use host::{HttpRequest, HttpResponse, Transfers};
use protocol::documents::{Reply, Request};

/// Nothing here has an IP address, so a server names the one that the browser is to report for it.
const SERVER_ADDRESS_HEADER: &str = "x-server-address";

#[async_trait(?Send)]
impl Transfers for FakeBrowser {
    async fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse, String> {
        let outgoing = PageRequest {
            method: request.method.clone(),
            url: request.url.clone(),
            headers: request.headers.clone(),
            body: request.body.clone().unwrap_or_default().into(),
        };
        let cookies = if request.cookies { Cookies::Include } else { Cookies::Omit };
        let response = self.network.send(&outgoing, cookies).await.ok_or("The server could not be reached.")?;
        let status = response.status();
        let server_address = Some(response.header(SERVER_ADDRESS_HEADER)).filter(|address| !address.is_empty());
        if let Some(location) = response.location() {
            let location = response.url.join(&location).map_or(location, String::from);
            return Ok(HttpResponse { status, location: Some(location), server_address, ..HttpResponse::default() });
        }
        let (media_type, disposition) = (response.header("content-type"), response.header("content-disposition"));
        let bytes = response.inner.bytes().await.map_err(|_| "The connection broke before the end.")?;
        if bytes.len() > request.max_megabytes << 20 {
            return Err(format!("It is larger than {} MB, which is the limit.", request.max_megabytes));
        }
        Ok(HttpResponse { status, location: None, media_type, disposition, bytes: bytes.into(), server_address })
    }

    async fn parse(&self, request: &Request, bytes: &[u8]) -> Result<Reply, String> {
        Ok(documents::handle(request, bytes))
    }

    async fn save(&self, name: &str, bytes: &[u8]) -> Result<Option<String>, String> {
        Ok(Some(self.save_download(name, bytes.to_vec())))
    }

    fn misses_downloads(&self) -> bool {
        false
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        tokio::task::spawn_local(task);
    }
}
