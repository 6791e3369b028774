//! A typed client of the Port that the panel uses.

use crate::bridge::Bridge;
use crate::wait::{self, PATIENCE};
use anyhow::{Context, Result, anyhow};
use protocol::port::{Envelope, PORT_NAME, Refusal, Request, Update};
use serde_json::json;
use std::collections::VecDeque;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedReceiver;

pub struct Port {
    bridge: Arc<Bridge>,
    id: u32,
    messages: UnboundedReceiver<String>,
    /// Updates that arrived while a reply was awaited.
    backlog: VecDeque<Update>,
    last_request: u32,
}

impl Port {
    pub(crate) async fn open(bridge: Arc<Bridge>) -> Result<Self> {
        // Just after installation the background may not be listening yet, and the Port then closes at once.
        wait::until("the extension's background to answer", async || {
            let (id, messages) = bridge.connect(PORT_NAME).await?;
            let mut port = Self { bridge: bridge.clone(), id, messages, backlog: VecDeque::new(), last_request: 0 };
            Ok(port.exchange(protocol::port::Heartbeat {}).await?.map(|_| port))
        })
        .await
    }

    /// A new connection to the same background.
    pub(crate) async fn reopen(&self) -> Result<Self> {
        Self::open(self.bridge.clone()).await
    }

    /// Sends a command and waits for its reply. A refusal is an error.
    pub async fn request<R: Request>(&mut self, request: R) -> Result<R::Reply> {
        self.try_request(request).await?.map_err(|refusal| anyhow!(refusal.text))
    }

    pub async fn try_request<R: Request>(&mut self, request: R) -> Result<Result<R::Reply, Refusal>> {
        let reply = wait::within(PATIENCE, "the reply to a command", self.exchange(request)).await?;
        reply.context("the extension closed the Port before it replied")
    }

    async fn exchange<R: Request>(&mut self, request: R) -> Result<Option<Result<R::Reply, Refusal>>> {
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
        self.bridge.tell(json!({ "type": "post", "port": self.id, "text": text }));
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
        self.messages.recv().await.map(parse).transpose()
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.bridge.tell(json!({ "type": "disconnect", "port": self.id }));
    }
}
