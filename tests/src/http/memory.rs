//! A network in memory. With no socket to wait for, tokio's paused clock can skip ahead whenever all tasks are idle.

use super::{Handler, Request};
use futures::future::LocalBoxFuture;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const FIRST_PORT: u16 = 20_000;
const LATENCY: Duration = Duration::from_millis(1);

thread_local! {
    /// The handlers by port, from [`FIRST_PORT`]. `None` on a thread whose servers are on loopback.
    static SERVERS: RefCell<Option<Vec<Option<Handler>>>> = const { RefCell::new(None) };
}

/// While this lives, the sites and models that its thread starts are reached through it, and through nothing else.
pub struct MemoryNetwork(());

impl MemoryNetwork {
    pub fn install() -> Rc<Self> {
        SERVERS.set(Some(Vec::new()));
        Rc::new(Self(()))
    }
}

impl Drop for MemoryNetwork {
    fn drop(&mut self) {
        SERVERS.take();
    }
}

/// Gives the server's port, or `None` if this thread has no network in memory.
pub(super) fn listen(handler: &Handler) -> Option<u16> {
    SERVERS.with_borrow_mut(|servers| {
        let servers = servers.as_mut()?;
        servers.push(Some(handler.clone()));
        Some(FIRST_PORT + servers.len() as u16 - 1)
    })
}

pub(super) fn close(port: u16) {
    with_slot(port, Option::take);
}

fn with_slot(port: u16, get: impl FnOnce(&mut Option<Handler>) -> Option<Handler>) -> Option<Handler> {
    SERVERS.with_borrow_mut(|servers| get(servers.as_mut()?.get_mut(usize::from(port.checked_sub(FIRST_PORT)?))?))
}

impl llm::Transport for MemoryNetwork {
    fn send(&self, request: reqwest::Request) -> LocalBoxFuture<'static, Option<reqwest::Response>> {
        Box::pin(async move {
            tokio::time::sleep(LATENCY).await;
            let url = request.url();
            let handler = with_slot(url.port()?, |slot| slot.clone())?;
            let bytes = request.body().and_then(reqwest::Body::as_bytes).unwrap_or_default().to_vec();
            let request = Request {
                method: request.method().to_string(),
                path: url.path().into(),
                query: url.query().unwrap_or_default().into(),
                headers: request.headers().clone(),
                body: String::from_utf8_lossy(&bytes).into(),
                bytes,
            };
            let response = handler(request).await.send().await;
            Some(response.map(|body| reqwest::Body::wrap_stream(body.into_data_stream())).into())
        })
    }
}
