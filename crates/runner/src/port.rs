//! A typed client of the Port that the panel uses.

use crate::bridge::Bridge;
use crate::wait::{self, TIMEOUT};
use anyhow::{Context, Result, anyhow};
use protocol::port::{CommandError, Envelope, PORT_NAME, Request, Update};
use serde_json::json;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedReceiver;

/// The way to a background: through a browser, or in this process.
pub trait Connector: Send + Sync {
    fn connect(self: Arc<Self>) -> Pin<Box<dyn Future<Output = Result<Connection>> + Send>>;
}

pub struct Connection {
    /// Posts a message. Dropping it disconnects.
    pub post: Box<dyn Fn(&str) + Send + Sync>,
    /// It ends when the background disconnects.
    pub messages: UnboundedReceiver<String>,
}

/// A Port that the control page holds.
struct BridgedPort {
    bridge: Arc<Bridge>,
    id: u32,
}

impl BridgedPort {
    fn post(&self, text: &str) {
        self.bridge.send(json!({ "type": "post", "port": self.id, "text": text }));
    }
}

impl Drop for BridgedPort {
    fn drop(&mut self) {
        self.bridge.send(json!({ "type": "disconnect", "port": self.id }));
    }
}

impl Connector for Bridge {
    fn connect(self: Arc<Self>) -> Pin<Box<dyn Future<Output = Result<Connection>> + Send>> {
        Box::pin(async move {
            let (id, messages) = Bridge::connect(&self, PORT_NAME).await?;
            let port = BridgedPort { bridge: self, id };
            Ok(Connection { post: Box::new(move |text| port.post(text)), messages })
        })
    }
}

pub struct Port {
    connector: Arc<dyn Connector>,
    connection: Connection,
    /// Updates that arrived while a reply was awaited.
    backlog: VecDeque<Update>,
    last_request: u32,
}

impl Port {
    pub async fn open(connector: Arc<dyn Connector>) -> Result<Self> {
        // Just after installation the background may not be listening yet, and the Port then closes at once.
        wait::until("the extension's background to answer", async || {
            let (connector, connection) = (connector.clone(), connector.clone().connect().await?);
            let mut port = Self { connector, connection, backlog: VecDeque::new(), last_request: 0 };
            Ok(port.exchange(protocol::port::Heartbeat {}).await?.map(|_| port))
        })
        .await
    }

    /// A new connection to the same background.
    pub(crate) async fn reopen(&self) -> Result<Self> {
        Self::open(self.connector.clone()).await
    }

    /// Sends a command and waits for its reply. A refusal is an error.
    pub async fn request<R: Request>(&mut self, request: R) -> Result<R::Reply> {
        self.try_request(request).await?.map_err(|refusal| anyhow!(refusal.text))
    }

    pub async fn try_request<R: Request>(&mut self, request: R) -> Result<Result<R::Reply, CommandError>> {
        let reply = wait::within(TIMEOUT, "the reply to a command", self.exchange(request)).await?;
        reply.context("the extension closed the Port before it replied")
    }

    async fn exchange<R: Request>(&mut self, request: R) -> Result<Option<Result<R::Reply, CommandError>>> {
        self.last_request += 1;
        self.post(&serde_json::to_string(&Envelope { id: self.last_request, command: request.into() })?);
        while let Some(update) = self.receive().await? {
            match update {
                Update::Reply { id, result } if id == self.last_request => {
                    return Ok(Some(match result {
                        Ok(value) => Ok(serde_json::from_value(value)?),
                        Err(refusal) => Err(refusal),
                    }));
                }
                other => self.backlog.push_back(other),
            }
        }
        Ok(None)
    }

    /// Sends any text, well-formed or not.
    pub fn post(&self, text: &str) {
        (self.connection.post)(text);
    }

    /// The next update, however long it takes, or `None` once the Port has closed. Safe to cancel.
    pub async fn update(&mut self) -> Result<Option<Update>> {
        match self.backlog.pop_front() {
            Some(update) => Ok(Some(update)),
            None => self.receive().await,
        }
    }

    pub(crate) fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    async fn receive(&mut self) -> Result<Option<Update>> {
        let parse = |text: String| serde_json::from_str(&text).with_context(|| format!("unreadable update: {text}"));
        self.connection.messages.recv().await.map(parse).transpose()
    }
}
