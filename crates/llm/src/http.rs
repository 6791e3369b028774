//! HTTP with deadlines and a limit on size.

use crate::client::Timer;
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::failure::{Complaint, Failure};
use crate::retry;
use futures::future::{Either, select};
use futures::{Stream, StreamExt};
use serde_json::Value;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::time::Duration;
use url::Url;
use words::t;

/// Far above any reply or model listing. It stops a server that never does.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    pub timer: Rc<dyn Timer>,
}

/// The body of a successful response. Dropping it aborts the request.
pub struct Body<'a> {
    chunks: Pin<Box<dyn Stream<Item = reqwest::Result<Vec<u8>>>>>,
    http: &'a Http,
    patience: Duration,
    received: usize,
}

impl Http {
    pub fn new(timer: Rc<dyn Timer>) -> Self {
        // Natively this only looks for servers on loopback, which a proxy cannot reach.
        #[cfg(not(target_arch = "wasm32"))]
        let client = reqwest::Client::builder().no_proxy().build().unwrap_or_default();
        #[cfg(target_arch = "wasm32")]
        let client = reqwest::Client::new();
        Self { client, timer }
    }

    /// `None` if `deadline` passes first.
    pub async fn within<T>(&self, deadline: Duration, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.timer.sleep(deadline)).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }

    /// POSTs `body`, or GETs without one. The server may be silent for `patience` at a time.
    pub async fn open(
        &self,
        endpoint: &Endpoint,
        url: Url,
        body: Option<&Value>,
        patience: Duration,
    ) -> Result<Body<'_>, Failure> {
        let request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        self.send(endpoint, request, patience).await
    }

    /// POSTs bytes, and gives the whole response.
    pub async fn upload(
        &self,
        endpoint: &Endpoint,
        url: Url,
        media_type: &str,
        bytes: Vec<u8>,
        patience: Duration,
    ) -> Result<Value, Error> {
        let request = self.client.post(url).header("content-type", media_type).body(bytes);
        self.send(endpoint, request, patience).await.map_err(|failure| failure.explain(endpoint, &[]))?.value().await
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        mut request: reqwest::RequestBuilder,
        patience: Duration,
    ) -> Result<Body<'_>, Failure> {
        for (name, value) in endpoint.headers() {
            request = request.header(name, value);
        }
        // An extension's requests would otherwise carry the user's cookies for that host.
        #[cfg(target_arch = "wasm32")]
        let request = request.fetch_credentials_omit();

        let sent = self.within(patience, request.send()).await.ok_or_else(|| silent(patience))?;
        // Browsers do not say why a fetch failed.
        let response = sent.map_err(|_| Error::Unreachable { server: endpoint.shown() })?;
        let status = response.status();
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let exact_ms = header("retry-after-ms").and_then(|ms| ms.parse::<f64>().ok()).map(|ms| ms as u64);
        let retry_after_ms = exact_ms.or_else(|| retry::after_ms(header("retry-after")?, self.timer.now_ms()));

        let chunks = Box::pin(response.bytes_stream().map(|chunk| chunk.map(Vec::from)));
        let body = Body { chunks, http: self, patience, received: 0 };
        if status.is_success() {
            return Ok(body);
        }
        // The status explains enough when the body cannot be read.
        let body = body.value().await.unwrap_or_default();
        Err(Failure::Complaint(Complaint { status: Some(status.as_u16()), body, retry_after_ms }))
    }

    /// A whole JSON response, within `deadline`.
    pub async fn json(
        &self,
        endpoint: &Endpoint,
        url: Url,
        body: Option<&Value>,
        deadline: Duration,
    ) -> Result<Value, Error> {
        let exchange = async {
            let opened = self.open(endpoint, url, body, deadline).await;
            opened.map_err(|failure| failure.explain(endpoint, &[]))?.value().await
        };
        match self.within(deadline, exchange).await {
            None | Some(Err(Error::Silent { .. })) => Err(Error::Unreachable { server: endpoint.shown() }),
            Some(result) => result,
        }
    }
}

impl Body<'_> {
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let next = self.http.within(self.patience, self.chunks.next()).await.ok_or_else(|| silent(self.patience))?;
        let chunk = next.transpose().map_err(|_| Error::CutShort)?;
        self.received = self.received.saturating_add(chunk.as_ref().map_or(0, Vec::len));
        if self.received > MOST_BYTES {
            return Err(Error::Rejected { said: t!("model-too-much", megabytes = MOST_BYTES >> 20) });
        }
        Ok(chunk)
    }

    /// All of it, as JSON or else as a string.
    async fn value(mut self) -> Result<Value, Error> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.next().await? {
            bytes.extend(chunk);
        }
        Ok(serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()))
    }
}

fn silent(patience: Duration) -> Error {
    Error::Silent { minutes: patience.as_secs() / 60 }
}
