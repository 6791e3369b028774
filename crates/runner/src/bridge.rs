//! A two-way channel to the control page, a page of the extension that `bridge.js` runs in.
//!
//! WebDriver alone would not do: it talks to one window at a time, brings that window to the front, and blocks while
//! a dialog is open. So the page fetches its commands from a loopback server here, and posts back what happens.

use crate::wait::{self, TIMEOUT};
use anyhow::{Context, Result, anyhow};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use thirtyfour::WebDriver;
use tokio::net::TcpListener;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::Instant;

/// How long a long poll for commands is held open when there are none.
const POLL_TIMEOUT: Duration = Duration::from_secs(2);
/// A page that has not asked for commands for this long is gone.
const MAX_SILENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Report {
    Done { id: u32, result: Result<Value, String> },
    Message { port: u32, text: String },
    Closed { port: u32 },
}

#[derive(Default)]
struct Queues {
    commands: Vec<Value>,
    callers: HashMap<u32, oneshot::Sender<Result<Value, String>>>,
    ports: HashMap<u32, mpsc::UnboundedSender<String>>,
    last_poll: Option<Instant>,
}

#[derive(Default)]
struct Shared {
    queues: Mutex<Queues>,
    command_queued: Notify,
    gone: AtomicBool,
}

impl Shared {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Bridge {
    shared: Arc<Shared>,
    last_id: AtomicU32,
    server: JoinHandle<()>,
}

impl Bridge {
    /// Starts the relay in the driver's current window, which must show a page of the extension.
    pub async fn over_http(driver: &WebDriver) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        // Whoever knows the address has the extension's rights, so it must not be guessable.
        let secret = format!("/{:x}{:x}", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
        let url = format!("http://{}{secret}", listener.local_addr()?);
        let shared = Arc::new(Shared::default());
        let routes =
            Router::new().route(&secret, get(serve_commands).post(receive_reports)).layer(DefaultBodyLimit::disable());
        let (serving, watched) = (axum::serve(listener, routes.with_state(shared.clone())), shared.clone());
        let server = tokio::spawn(async move {
            tokio::select! {
                _ = serving => {}
                () = wait_for_silence(&watched) => {}
            }
            // Dropping the senders wakes everything that waits for a reply.
            watched.gone.store(true, Ordering::SeqCst);
            *watched.queues() = Queues::default();
        });
        let bridge = Self { shared, last_id: AtomicU32::new(0), server };
        start_relay(driver, json!(url)).await?;
        Ok(bridge)
    }

    /// For a browser that cannot reach this machine. WebDriver carries the messages, so it must stay on the control page.
    pub async fn over_webdriver(driver: &WebDriver) -> Result<Self> {
        start_relay(driver, Value::Null).await?;
        let (shared, driver) = (Arc::new(Shared::default()), driver.clone());
        let polled = shared.clone();
        let server = tokio::spawn(async move {
            loop {
                let commands = json!(json!(std::mem::take(&mut polled.queues().commands)).to_string());
                let exchange =
                    driver.execute_async("window.outriggerExchange(arguments[0]).then(arguments[1])", [commands]).await;
                match exchange.and_then(|reports| reports.convert::<String>()) {
                    Ok(reports) => _ = receive_reports(State(polled.clone()), reports).await,
                    Err(error) => {
                        break polled.queues().callers.drain().for_each(|(_, caller)| {
                            // A caller that has given up needs no answer.
                            drop(caller.send(Err(format!("the browser has gone away: {error}"))))
                        });
                    }
                }
            }
            polled.gone.store(true, Ordering::SeqCst);
            *polled.queues() = Queues::default();
        });
        Ok(Self { shared, last_id: AtomicU32::new(0), server })
    }

    fn next_id(&self) -> u32 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Sends a command without waiting for its outcome.
    pub fn send(&self, command: Value) {
        self.shared.queues().commands.push(command);
        self.shared.command_queued.notify_one();
    }

    pub async fn request(&self, what: &str, mut command: Value) -> Result<Value> {
        const GONE: &str = "the browser has gone away";
        anyhow::ensure!(!self.shared.gone.load(Ordering::SeqCst), GONE);
        let (id, (sender, outcome)) = (self.next_id(), oneshot::channel());
        self.shared.queues().callers.insert(id, sender);
        command["id"] = json!(id);
        self.send(command);
        let outcome = wait::within(TIMEOUT, what, async { outcome.await.ok().context(GONE) }).await?;
        outcome.map_err(|error| anyhow!("{what}: {error}"))
    }

    /// Calls an extension API, such as `tabs.get`, with an array of arguments.
    pub async fn call(&self, path: &str, args: Value) -> Result<Value> {
        self.request(path, json!({ "type": "call", "path": path, "args": args })).await
    }

    /// Opens a Port to the background. Its messages end when it closes.
    pub async fn connect(&self, name: &str) -> Result<(u32, mpsc::UnboundedReceiver<String>)> {
        let (port, (sender, messages)) = (self.next_id(), mpsc::unbounded_channel());
        self.shared.queues().ports.insert(port, sender);
        self.request("a Port", json!({ "type": "connect", "port": port, "name": name })).await?;
        Ok((port, messages))
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn start_relay(driver: &WebDriver, url: Value) -> Result<()> {
    driver.execute(format!("{}\noutriggerRelay(arguments[0]);", include_str!("bridge.js")), [url]).await?;
    Ok(())
}

/// Returns once the page has stopped polling.
async fn wait_for_silence(shared: &Shared) {
    // Counting checks rather than time keeps a suspended machine from looking like a lost browser.
    let (mut silent_for, mut seen) = (Duration::ZERO, None);
    while silent_for < MAX_SILENCE {
        tokio::time::sleep(POLL_TIMEOUT).await;
        let polled = shared.queues().last_poll;
        silent_for = if polled == seen { silent_for + POLL_TIMEOUT } else { Duration::ZERO };
        seen = polled;
    }
}

async fn serve_commands(State(shared): State<Arc<Shared>>) -> Json<Vec<Value>> {
    shared.queues().last_poll = Some(Instant::now());
    tokio::select! {
        () = shared.command_queued.notified() => {}
        () = tokio::time::sleep(POLL_TIMEOUT) => {}
    }
    Json(std::mem::take(&mut shared.queues().commands))
}

async fn receive_reports(State(shared): State<Arc<Shared>>, body: String) -> StatusCode {
    let reports: Vec<Report> = match serde_json::from_str(&body) {
        Ok(reports) => reports,
        Err(error) => {
            eprintln!("the control page sent something unreadable: {error}");
            return StatusCode::BAD_REQUEST;
        }
    };
    let mut queues = shared.queues();
    for report in reports {
        match report {
            // A caller that has given up needs no answer.
            Report::Done { id, result } => drop(queues.callers.remove(&id).map(|caller| caller.send(result))),
            Report::Message { port, text } => {
                if queues.ports.get(&port).is_some_and(|listener| listener.send(text).is_err()) {
                    queues.ports.remove(&port);
                }
            }
            Report::Closed { port } => drop(queues.ports.remove(&port)),
        }
    }
    StatusCode::NO_CONTENT
}
