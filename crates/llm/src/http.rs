//! HTTP with deadlines and a limit on size.

use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::failure::{ErrorResponse, Failure};
use crate::retry;
use crate::timer::Timer;
use futures::future::{Either, LocalBoxFuture, select};
use futures::{Stream, StreamExt};
use serde_json::Value;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::time::Duration;
use url::Url;

/// Far larger than any real reply or model list. It guards against a response that never ends.
const MAX_RESPONSE_BYTES: usize = 64 << 20;

/// Carries a request to its server. Tests put one in that needs no socket.
pub trait Transport {
    /// `None` if no server answers. Dropping the future, or the response, aborts the request.
    fn send(&self, request: reqwest::Request) -> LocalBoxFuture<'static, Option<reqwest::Response>>;
}

impl Transport for reqwest::Client {
    fn send(&self, request: reqwest::Request) -> LocalBoxFuture<'static, Option<reqwest::Response>> {
        let client = self.clone();
        // Browsers do not say why a fetch failed.
        Box::pin(async move { client.execute(request).await.ok() })
    }
}

#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    pub transport: Rc<dyn Transport>,
    pub timer: Rc<dyn Timer>,
}

/// The body of a successful response. Dropping it aborts the request.
pub struct Body<'a> {
    chunks: Pin<Box<dyn Stream<Item = reqwest::Result<Vec<u8>>>>>,
    http: &'a Http,
    idle_timeout: Duration,
    received: usize,
}

impl Http {
    pub fn new(timer: Rc<dyn Timer>) -> Self {
        // Native builds only talk to servers on loopback, which a proxy cannot reach.
        #[cfg(not(target_arch = "wasm32"))]
        let client = reqwest::Client::builder().no_proxy().build().unwrap_or_default();
        #[cfg(target_arch = "wasm32")]
        let client = reqwest::Client::new();
        Self { transport: Rc::new(client.clone()), client, timer }
    }

    /// `None` if `deadline` passes first.
    pub async fn with_timeout<T>(&self, deadline: Duration, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.timer.sleep(deadline)).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }

    /// POSTs `body`, or GETs without one. It fails if the server sends nothing for `idle_timeout`.
    pub async fn open(
        &self,
        endpoint: &Endpoint,
        url: Url,
        body: Option<&Value>,
        idle_timeout: Duration,
    ) -> Result<Body<'_>, Failure> {
        let request = match body {
            Some(body) => self.client.post(url).json(body),
            None => self.client.get(url),
        };
        self.send(endpoint, request, idle_timeout).await
    }

    /// POSTs bytes, and gives the whole response.
    pub async fn upload(
        &self,
        endpoint: &Endpoint,
        url: Url,
        media_type: &str,
        bytes: Vec<u8>,
        idle_timeout: Duration,
    ) -> Result<Value, Error> {
        let request = self.client.post(url).header("content-type", media_type).body(bytes);
        self.send(endpoint, request, idle_timeout)
            .await
            .map_err(|failure| failure.classify(endpoint, &[]))?
            .read_all()
            .await
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        mut request: reqwest::RequestBuilder,
        idle_timeout: Duration,
    ) -> Result<Body<'_>, Failure> {
        for (name, value) in endpoint.headers() {
            request = request.header(name, value);
        }
        // An extension's requests would otherwise carry the user's cookies for that host.
        #[cfg(target_arch = "wasm32")]
        let request = request.fetch_credentials_omit();

        let unreachable = || Error::Unreachable { server: endpoint.display_url() };
        let sending = self.transport.send(request.build().map_err(|_| unreachable())?);
        let sent = self.with_timeout(idle_timeout, sending).await.ok_or_else(|| timed_out(idle_timeout))?;
        let response = sent.ok_or_else(unreachable)?;
        let status = response.status();
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let exact_ms = header("retry-after-ms").and_then(|ms| ms.parse::<f64>().ok()).map(|ms| ms as u64);
        let retry_after_ms = exact_ms.or_else(|| retry::after_ms(header("retry-after")?, self.timer.now_ms()));

        let chunks = Box::pin(response.bytes_stream().map(|chunk| chunk.map(Vec::from)));
        let body = Body { chunks, http: self, idle_timeout, received: 0 };
        if status.is_success() {
            return Ok(body);
        }
        // The status explains enough when the body cannot be read.
        let body = body.read_all().await.unwrap_or_default();
        Err(Failure::ErrorResponse(ErrorResponse { status: Some(status.as_u16()), body, retry_after_ms }))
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
            opened.map_err(|failure| failure.classify(endpoint, &[]))?.read_all().await
        };
        match self.with_timeout(deadline, exchange).await {
            None | Some(Err(Error::Silent { .. })) => Err(Error::Unreachable { server: endpoint.display_url() }),
            Some(result) => result,
        }
    }
}

impl Body<'_> {
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let next = self
            .http
            .with_timeout(self.idle_timeout, self.chunks.next())
            .await
            .ok_or_else(|| timed_out(self.idle_timeout))?;
        let chunk = next.transpose().map_err(|_| Error::CutShort)?;
        self.received = self.received.saturating_add(chunk.as_ref().map_or(0, Vec::len));
        if self.received > MAX_RESPONSE_BYTES {
            return Err(Error::Endless { megabytes: MAX_RESPONSE_BYTES >> 20 });
        }
        Ok(chunk)
    }

    /// The whole body, as JSON or else as a string.
    async fn read_all(mut self) -> Result<Value, Error> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.next().await? {
            bytes.extend(chunk);
        }
        Ok(serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()))
    }
}

fn timed_out(idle_timeout: Duration) -> Error {
    Error::Silent { minutes: idle_timeout.as_secs() / 60 }
}
