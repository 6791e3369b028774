//! An HTTP server that answers with a closure, shared by the sites and the scripted model. It is on loopback, or in
//! memory for a native test.

mod memory;
mod response;

pub use memory::MemoryNetwork;
pub use response::{Latch, Response};

use crate::util::lock;
use anyhow::Result;
use axum::http::HeaderMap;
use futures::future::BoxFuture;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// Without the `?`.
    pub query: String,
    pub headers: HeaderMap,
    pub body: String,
    /// The body as it came.
    pub bytes: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The fields of the query and of a URL-encoded body. Values that share a name are joined with commas.
    pub fn form(&self) -> BTreeMap<String, String> {
        let mut fields = BTreeMap::<String, String>::new();
        for (name, value) in
            [&self.query, &self.body].iter().flat_map(|text| url::form_urlencoded::parse(text.as_bytes()))
        {
            fields.entry(name.into()).and_modify(|all| *all = format!("{all},{value}")).or_insert(value.into());
        }
        fields
    }

    pub fn field(&self, name: &str) -> Option<String> {
        self.form().remove(name)
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

type Handler = Arc<dyn Fn(Request) -> BoxFuture<'static, Response> + Send + Sync>;

pub(crate) struct Server {
    pub port: u16,
    /// `None` for a server in memory.
    task: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start<Answer: Future<Output = Response> + Send + 'static>(
        handler: impl Fn(Request) -> Answer + Send + Sync + 'static,
    ) -> Result<Self> {
        let handler: Handler = Arc::new(move |request| Box::pin(handler(request)));
        match memory::listen(&handler) {
            Some(port) => Ok(Self { port, task: None }),
            None => Self::on_loopback(handler),
        }
    }

    fn on_loopback(handler: Handler) -> Result<Self> {
        let listener = unused_listener()?;
        let port = listener.local_addr()?.port();
        let routes = axum::Router::new().fallback(async move |request: axum::extract::Request| {
            let (head, body) = request.into_parts();
            let response = match axum::body::to_bytes(body, usize::MAX).await {
                Ok(body) => {
                    let (path, query) = (head.uri.path().into(), head.uri.query().unwrap_or_default().into());
                    let (body, bytes) = (String::from_utf8_lossy(&body).into(), body.into());
                    handler(Request {
                        method: head.method.to_string(),
                        path,
                        query,
                        headers: head.headers,
                        body,
                        bytes,
                    })
                    .await
                }
                Err(error) => Response::text(error.to_string()).status(400),
            };
            response.send().await
        });
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| {
            // Otherwise each small chunk of a stream can wait 40 ms for an acknowledgement.
            if let Err(error) = stream.set_nodelay(true) {
                eprintln!("cannot set TCP_NODELAY: {error}");
            }
        });
        let task = tokio::spawn(async move {
            if let Err(error) = axum::serve(listener, routes).await {
                eprintln!("the server on port {port} ended: {error}");
            }
        });
        Ok(Self { port, task: Some(task) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        match &self.task {
            Some(task) => task.abort(),
            None => memory::close(self.port),
        }
    }
}

/// A reused browser remembers grants and quirks by address, so no port is used twice.
fn unused_listener() -> Result<TcpListener> {
    static USED: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut rejected = Vec::new();
    loop {
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        if lock(&USED).insert(listener.local_addr()?.port()) {
            listener.set_nonblocking(true)?;
            return Ok(TcpListener::from_std(listener)?);
        }
        rejected.push(listener);
    }
}
