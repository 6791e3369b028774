//! A two-way line to the control page, a page of the extension that `bridge.js` runs in.
//!
//! WebDriver alone would not do: it talks to one window at a time, brings that window to the front, and blocks while
//! a dialog is open. So the page fetches its orders from a loopback server here, and posts back what happens.

use crate::wait::{self, PATIENCE};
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

/// How long a request for orders is held when there are none.
const HOLD: Duration = Duration::from_secs(2);
/// A page that has not asked for orders for this long is gone.
const SILENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Report {
    Done { id: u32, result: Result<Value, String> },
    Message { port: u32, text: String },
    Closed { port: u32 },
}

#[derive(Default)]
struct Mail {
    orders: Vec<Value>,
    callers: HashMap<u32, oneshot::Sender<Result<Value, String>>>,
    ports: HashMap<u32, mpsc::UnboundedSender<String>>,
    last_heard: Option<Instant>,
}

#[derive(Default)]
struct Shared {
    mail: Mutex<Mail>,
    ordered: Notify,
    gone: AtomicBool,
}

impl Shared {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Bridge {
    shared: Arc<Shared>,
    last_id: AtomicU32,
    server: JoinHandle<()>,
}

impl Bridge {
    /// Starts the relay in the driver's current window, which must show a page of the extension.
    pub async fn open(driver: &WebDriver) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        // Whoever knows the address has the extension's rights, so it must not be guessable.
        let secret = format!("/{:x}{:x}", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
        let url = format!("http://{}{secret}", listener.local_addr()?);
        let shared = Arc::new(Shared::default());
        let routes = Router::new().route(&secret, get(hand_out).post(take_in)).layer(DefaultBodyLimit::disable());
        let (serving, watched) = (axum::serve(listener, routes.with_state(shared.clone())), shared.clone());
        let server = tokio::spawn(async move {
            tokio::select! {
                _ = serving => {}
                () = fall_silent(&watched) => {}
            }
            // Dropping the senders wakes all who wait.
            watched.gone.store(true, Ordering::SeqCst);
            *watched.mail() = Mail::default();
        });
        let bridge = Self { shared, last_id: AtomicU32::new(0), server };
        start_relay(driver, json!(url)).await?;
        Ok(bridge)
    }

    /// For a browser that cannot reach this machine. The driver carries the mail, so it must stay on that window.
    pub async fn through(driver: &WebDriver) -> Result<Self> {
        start_relay(driver, Value::Null).await?;
        let (shared, driver) = (Arc::new(Shared::default()), driver.clone());
        let carried = shared.clone();
        let server = tokio::spawn(async move {
            loop {
                let orders = json!(json!(std::mem::take(&mut carried.mail().orders)).to_string());
                let exchange =
                    driver.execute_async("window.outriggerExchange(arguments[0]).then(arguments[1])", [orders]).await;
                match exchange.and_then(|reports| reports.convert::<String>()) {
                    Ok(reports) => _ = take_in(State(carried.clone()), reports).await,
                    Err(error) => {
                        break carried.mail().callers.drain().for_each(|(_, caller)| {
                            // A caller that has given up needs no answer.
                            drop(caller.send(Err(format!("the browser has gone away: {error}"))))
                        });
                    }
                }
            }
            carried.gone.store(true, Ordering::SeqCst);
            *carried.mail() = Mail::default();
        });
        Ok(Self { shared, last_id: AtomicU32::new(0), server })
    }

    fn next_id(&self) -> u32 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Gives an order without waiting for its outcome.
    pub fn tell(&self, order: Value) {
        self.shared.mail().orders.push(order);
        self.shared.ordered.notify_one();
    }

    pub async fn ask(&self, what: &str, mut order: Value) -> Result<Value> {
        const GONE: &str = "the browser has gone away";
        anyhow::ensure!(!self.shared.gone.load(Ordering::SeqCst), GONE);
        let (id, (sender, outcome)) = (self.next_id(), oneshot::channel());
        self.shared.mail().callers.insert(id, sender);
        order["id"] = json!(id);
        self.tell(order);
        let outcome = wait::within(PATIENCE, what, async { outcome.await.ok().context(GONE) }).await?;
        outcome.map_err(|error| anyhow!("{what}: {error}"))
    }

    /// Calls an extension API, such as `tabs.get`, with an array of arguments.
    pub async fn call(&self, path: &str, args: Value) -> Result<Value> {
        self.ask(path, json!({ "type": "call", "path": path, "args": args })).await
    }

    /// Opens a Port to the background. Its messages end when it closes.
    pub async fn connect(&self, name: &str) -> Result<(u32, mpsc::UnboundedReceiver<String>)> {
        let (port, (sender, messages)) = (self.next_id(), mpsc::unbounded_channel());
        self.shared.mail().ports.insert(port, sender);
        self.ask("a Port", json!({ "type": "connect", "port": port, "name": name })).await?;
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

async fn fall_silent(shared: &Shared) {
    // Counting checks rather than time keeps a suspended machine from looking like a lost browser.
    let (mut silent_for, mut seen) = (Duration::ZERO, None);
    while silent_for < SILENCE {
        tokio::time::sleep(HOLD).await;
        let heard = shared.mail().last_heard;
        silent_for = if heard == seen { silent_for + HOLD } else { Duration::ZERO };
        seen = heard;
    }
}

async fn hand_out(State(shared): State<Arc<Shared>>) -> Json<Vec<Value>> {
    shared.mail().last_heard = Some(Instant::now());
    tokio::select! {
        () = shared.ordered.notified() => {}
        () = tokio::time::sleep(HOLD) => {}
    }
    Json(std::mem::take(&mut shared.mail().orders))
}

async fn take_in(State(shared): State<Arc<Shared>>, body: String) -> StatusCode {
    let reports: Vec<Report> = match serde_json::from_str(&body) {
        Ok(reports) => reports,
        Err(error) => {
            eprintln!("the control page sent something unreadable: {error}");
            return StatusCode::BAD_REQUEST;
        }
    };
    let mut mail = shared.mail();
    for report in reports {
        match report {
            // A caller that has given up needs no answer.
            Report::Done { id, result } => drop(mail.callers.remove(&id).map(|caller| caller.send(result))),
            Report::Message { port, text } => {
                if mail.ports.get(&port).is_some_and(|listener| listener.send(text).is_err()) {
                    mail.ports.remove(&port);
                }
            }
            Report::Closed { port } => drop(mail.ports.remove(&port)),
        }
    }
    StatusCode::NO_CONTENT
}
