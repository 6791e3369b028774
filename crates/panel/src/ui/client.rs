//! The Port to the background: commands with their replies, updates, heartbeats and reconnecting.

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use gloo_timers::future::{IntervalStream, TimeoutFuture};
use protocol::port::{Command, CommandError, Envelope, Heartbeat, PORT_NAME, Request, Update};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use webext::port::Port;
use words::t;

/// Chrome ends a worker that has received no event for 30 seconds.
const HEARTBEAT_MS: u32 = 20_000;
const FIRST_RETRY_MS: u32 = 100;
const MAX_RETRY_MS: u32 = 5_000;

pub enum ConnectionEvent {
    /// A new Port is being opened. The background has forgotten what was asked on the previous one, such as `Watch`.
    Connecting,
    /// A Port closed before anything came through it.
    Unreachable,
    Update(Box<Update>),
    /// The background is of another version than this page.
    Unreadable(serde_json::Error),
}

#[derive(Clone, Default)]
pub struct Client(Rc<RefCell<Connection>>);

#[derive(Default)]
struct Connection {
    port: Option<Port>,
    /// Commands that were sent while disconnected. They are posted once the next Port opens.
    outbox: Vec<String>,
    last_id: u32,
    pending: HashMap<u32, oneshot::Sender<Result<Value, CommandError>>>,
}

impl Client {
    pub async fn request<R: Request>(self, request: R) -> Result<R::Reply, CommandError> {
        self.try_request(request).await.unwrap_or_else(|| Err(CommandError { text: t!("port-lost"), field: None }))
    }

    /// `None` if the Port closes before the reply comes.
    pub async fn try_request<R: Request>(self, request: R) -> Option<Result<R::Reply, CommandError>> {
        let mismatch = |error: serde_json::Error| CommandError {
            text: t!("port-mismatch", reason = error.to_string()),
            field: None,
        };
        let reply = match self.send(request.into()) {
            Ok(reply) => reply.await.ok()?,
            Err(error) => Err(mismatch(error)),
        };
        Some(reply.and_then(|reply| serde_json::from_value(reply).map_err(mismatch)))
    }

    fn send(&self, command: Command) -> serde_json::Result<oneshot::Receiver<Result<Value, CommandError>>> {
        let mut connection = self.0.borrow_mut();
        connection.last_id = connection.last_id.wrapping_add(1);
        let id = connection.last_id;
        let message = serde_json::to_string(&Envelope { id, command })?;
        let (sender, reply) = oneshot::channel();
        connection.pending.insert(id, sender);
        match &connection.port {
            // A Port that refuses a message is about to report that it closed, which fails the command.
            Some(port) => drop(port.post(&message)),
            None => connection.outbox.push(message),
        }
        Ok(reply)
    }

    /// Stays connected for as long as the page lives.
    pub async fn run(self, notify: impl Fn(ConnectionEvent)) {
        let mut retry_ms = FIRST_RETRY_MS;
        loop {
            notify(ConnectionEvent::Connecting);
            let received_any = self.serve(&notify).await.unwrap_or_else(|error| {
                leptos::logging::warn!("cannot connect to the background: {error}");
                false
            });
            // A command may or may not have been carried out, so it fails rather than being sent again.
            self.0.take();
            if received_any {
                retry_ms = FIRST_RETRY_MS;
            } else {
                notify(ConnectionEvent::Unreachable);
                retry_ms = (retry_ms * 2).min(MAX_RETRY_MS);
            }
            TimeoutFuture::new(retry_ms).await;
        }
    }

    /// Serves one Port until it closes. Returns whether anything came through it.
    async fn serve(&self, notify: &impl Fn(ConnectionEvent)) -> Result<bool, webext::Error> {
        let port = Port::connect(PORT_NAME)?;
        let (sender, messages) = mpsc::unbounded();
        let closer = sender.clone();
        let _on_message = port.on_message(move |message| drop(sender.unbounded_send(message)))?;
        let _on_disconnect = port.on_disconnect(move || closer.close_channel())?;
        let outbox = std::mem::take(&mut self.0.borrow_mut().outbox);
        outbox.iter().try_for_each(|message| port.post(message))?;
        self.0.borrow_mut().port = Some(port);

        let (mut messages, mut beats) = (messages.fuse(), IntervalStream::new(HEARTBEAT_MS).fuse());
        let mut received_any = false;
        loop {
            futures::select_biased! {
                message = messages.next() => match message {
                    Some(message) => self.receive(&message, notify),
                    None => return Ok(received_any),
                },
                _ = beats.next() => {
                    // The reply is ignored, as a dead background shows by closing the Port.
                    drop(self.send(Heartbeat {}.into()));
                    continue;
                }
            }
            received_any = true;
        }
    }

    fn receive(&self, message: &str, notify: &impl Fn(ConnectionEvent)) {
        match serde_json::from_str(message) {
            Ok(Update::Reply { id, result }) => {
                let waiting = self.0.borrow_mut().pending.remove(&id);
                // Whoever asked may have left the screen since.
                drop(waiting.map(|waiting| waiting.send(result)));
            }
            Ok(update) => notify(ConnectionEvent::Update(Box::new(update))),
            Err(error) => notify(ConnectionEvent::Unreadable(error)),
        }
    }
}
