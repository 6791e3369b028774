//! The Port to the background: commands with their replies, updates, heartbeats and reconnecting.

use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use gloo_timers::future::{IntervalStream, TimeoutFuture};
use protocol::port::{Command, Envelope, Heartbeat, PORT_NAME, Refusal, Request, Update};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use webext::port::Port;
use words::t;

/// Chrome ends a worker that has heard nothing for 30 seconds.
const HEARTBEAT_MS: u32 = 20_000;
const FIRST_RETRY_MS: u32 = 100;
const SLOWEST_RETRY_MS: u32 = 5_000;

pub enum News {
    /// The background knows nothing of what was asked on an earlier Port.
    Connecting,
    /// A Port closed before anything came through it.
    Unreachable,
    Update(Box<Update>),
    /// The background is of another version than this page.
    Unreadable(serde_json::Error),
}

#[derive(Clone, Default)]
pub struct Client(Rc<RefCell<Line>>);

#[derive(Default)]
struct Line {
    port: Option<Port>,
    /// Commands given between two Ports, which the next one carries.
    outbox: Vec<String>,
    last_id: u32,
    pending: HashMap<u32, oneshot::Sender<Result<Value, Refusal>>>,
}

impl Client {
    pub async fn ask<R: Request>(self, request: R) -> Result<R::Reply, Refusal> {
        self.try_ask(request).await.unwrap_or_else(|| Err(Refusal { text: t!("port-lost"), field: None }))
    }

    /// `None` if the Port closes before the reply comes.
    pub async fn try_ask<R: Request>(self, request: R) -> Option<Result<R::Reply, Refusal>> {
        let mismatch =
            |error: serde_json::Error| Refusal { text: t!("port-mismatch", reason = error.to_string()), field: None };
        let reply = match self.send(request.into()) {
            Ok(reply) => reply.await.ok()?,
            Err(error) => Err(mismatch(error)),
        };
        Some(reply.and_then(|reply| serde_json::from_value(reply).map_err(mismatch)))
    }

    fn send(&self, command: Command) -> serde_json::Result<oneshot::Receiver<Result<Value, Refusal>>> {
        let mut line = self.0.borrow_mut();
        line.last_id = line.last_id.wrapping_add(1);
        let id = line.last_id;
        let message = serde_json::to_string(&Envelope { id, command })?;
        let (sender, reply) = oneshot::channel();
        line.pending.insert(id, sender);
        match &line.port {
            // A Port that refuses a message is about to report that it closed, which fails the command.
            Some(port) => drop(port.post(&message)),
            None => line.outbox.push(message),
        }
        Ok(reply)
    }

    /// Stays connected for as long as the page lives.
    pub async fn run(self, tell: impl Fn(News)) {
        let mut retry_ms = FIRST_RETRY_MS;
        loop {
            tell(News::Connecting);
            let heard = self.serve(&tell).await.unwrap_or_else(|error| {
                leptos::logging::warn!("cannot connect to the background: {error}");
                false
            });
            // A command may or may not have been carried out, so it fails rather than being sent again.
            self.0.take();
            if heard {
                retry_ms = FIRST_RETRY_MS;
            } else {
                tell(News::Unreachable);
                retry_ms = (retry_ms * 2).min(SLOWEST_RETRY_MS);
            }
            TimeoutFuture::new(retry_ms).await;
        }
    }

    /// Serves one Port until it closes. Returns whether anything came through it.
    async fn serve(&self, tell: &impl Fn(News)) -> Result<bool, webext::Error> {
        let port = Port::connect(PORT_NAME)?;
        let (sender, messages) = mpsc::unbounded();
        let closer = sender.clone();
        let _on_message = port.on_message(move |message| drop(sender.unbounded_send(message)))?;
        let _on_disconnect = port.on_disconnect(move || closer.close_channel())?;
        let outbox = std::mem::take(&mut self.0.borrow_mut().outbox);
        outbox.iter().try_for_each(|message| port.post(message))?;
        self.0.borrow_mut().port = Some(port);

        let (mut messages, mut beats) = (messages.fuse(), IntervalStream::new(HEARTBEAT_MS).fuse());
        let mut heard = false;
        loop {
            futures::select_biased! {
                message = messages.next() => match message {
                    Some(message) => self.receive(&message, tell),
                    None => return Ok(heard),
                },
                _ = beats.next() => {
                    // Its reply tells nothing that the Port's closing would not.
                    drop(self.send(Heartbeat {}.into()));
                    continue;
                }
            }
            heard = true;
        }
    }

    fn receive(&self, message: &str, tell: &impl Fn(News)) {
        match serde_json::from_str(message) {
            Ok(Update::Reply { id, result }) => {
                let waiting = self.0.borrow_mut().pending.remove(&id);
                // Whoever asked may have left the screen since.
                drop(waiting.map(|waiting| waiting.send(result)));
            }
            Ok(update) => tell(News::Update(Box::new(update))),
            Err(error) => tell(News::Unreadable(error)),
        }
    }
}
