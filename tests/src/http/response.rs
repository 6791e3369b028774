//! Responses that can be slow, held back or cut short.

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use futures::StreamExt;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;

/// Holds a response, or the rest of one, until the test opens it.
#[derive(Clone, Debug, Default)]
pub struct Latch(Arc<watch::Sender<LatchState>>);

#[derive(Clone, Copy, Debug, Default)]
struct LatchState {
    reached: bool,
    open: bool,
    abandoned: bool,
}

impl Latch {
    pub fn open(&self) {
        self.0.send_modify(|state| state.open = true);
    }

    /// Waits until a response is being held.
    pub async fn reached(&self) -> anyhow::Result<()> {
        self.wait("a response to reach its latch", |state| state.reached).await
    }

    /// Waits until the client has hung up on a held response.
    pub async fn abandoned(&self) -> anyhow::Result<()> {
        self.wait("the client to hang up", |state| state.abandoned).await
    }

    async fn wait(&self, what: &str, condition: fn(&LatchState) -> bool) -> anyhow::Result<()> {
        let met = async { Ok(self.0.subscribe().wait_for(condition).await.map(drop)?) };
        runner::wait::within(runner::wait::TIMEOUT, what, met).await
    }

    async fn pass(&self) {
        struct Waiting<'a>(&'a Latch);
        impl Drop for Waiting<'_> {
            fn drop(&mut self) {
                self.0.0.send_modify(|state| state.abandoned |= !state.open);
            }
        }
        let _waiting = Waiting(self);
        self.0.send_modify(|state| state.reached = true);
        // This fails only without a sender, and `self` is one.
        self.0.subscribe().wait_for(|state| state.open).await.ok();
    }
}

#[derive(Clone, Debug)]
enum Part {
    Bytes(Bytes),
    Hold(Latch),
    Delay(Duration),
    Abort,
}

impl Part {
    async fn emit(self) -> io::Result<Bytes> {
        match self {
            Self::Bytes(bytes) => return Ok(bytes),
            Self::Hold(latch) => latch.pass().await,
            Self::Delay(duration) => tokio::time::sleep(duration).await,
            Self::Abort => {
                // Lets the server write out what came before.
                tokio::task::yield_now().await;
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
        }
        Ok(Bytes::new())
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: Vec<(String, String)>,
    before_head: Vec<Part>,
    body: Vec<Part>,
}

impl Response {
    /// An empty response, to be filled with [`Self::then`].
    pub fn new(content_type: &str) -> Self {
        Self { status: 200, headers: Vec::new(), before_head: Vec::new(), body: Vec::new() }
            .header("content-type", content_type)
    }

    /// A page in standards mode.
    pub fn html(html: impl AsRef<str>) -> Self {
        Self::new("text/html; charset=utf-8").then(format!("<!doctype html>{}", html.as_ref()))
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new("text/plain; charset=utf-8").then(text.into())
    }

    pub fn script(source: impl Into<String>) -> Self {
        Self::new("text/javascript; charset=utf-8").then(source.into())
    }

    pub fn json(value: serde_json::Value) -> Self {
        Self::new("application/json").then(value.to_string())
    }

    pub fn redirect(location: &str) -> Self {
        Self::text("").status(302).header("location", location)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn csp(self, policy: &str) -> Self {
        self.header("content-security-policy", policy)
    }

    /// Simulates a slow server: nothing is sent for this long.
    pub fn delay(mut self, duration: Duration) -> Self {
        self.before_head.push(Part::Delay(duration));
        self
    }

    /// Nothing is sent until the latch opens.
    pub fn held(mut self, latch: &Latch) -> Self {
        self.before_head.push(Part::Hold(latch.clone()));
        self
    }

    /// Adds a chunk to the body.
    pub fn then(mut self, chunk: impl Into<Vec<u8>>) -> Self {
        self.body.push(Part::Bytes(chunk.into().into()));
        self
    }

    /// Later chunks wait for the latch.
    pub fn then_hold(mut self, latch: &Latch) -> Self {
        self.body.push(Part::Hold(latch.clone()));
        self
    }

    /// Breaks the connection after the chunks so far.
    pub fn then_abort(mut self) -> Self {
        self.body.push(Part::Abort);
        self
    }

    pub(super) async fn send(self) -> axum::response::Response {
        futures::stream::iter(self.before_head).then(Part::emit).count().await;
        let mut head = axum::http::Response::builder().status(self.status);
        for (name, value) in self.headers {
            head = head.header(name, value);
        }
        let body = match self.body.as_slice() {
            [Part::Bytes(whole)] => Body::from(whole.clone()),
            _ => Body::from_stream(futures::stream::iter(self.body).then(Part::emit)),
        };
        head.body(body).unwrap_or_else(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response())
    }
}
