//! A web site on loopback that records what it is sent.

use crate::http::{Request, Response, Server};
use crate::util::lock;
use anyhow::Result;
use protocol::ids::Origin;
use runner::{locate, wait};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

/// A policy under which Chromium refuses WebAssembly in content scripts.
pub const STRICT_CSP: &str = "script-src 'self'";

type Handler = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

#[derive(Default)]
struct State {
    routes: HashMap<String, Handler>,
    /// Path prefixes and their folders. Later ones come first.
    mounts: Vec<(String, PathBuf)>,
    csp: Option<String>,
    requests: Vec<Request>,
}

/// Serves what a test adds, then `tests/fixtures`. Any other POST is answered with a page that says "Received".
///
/// Each has a host of its own below `localhost`, so two are cross-site and share no cookies.
pub struct Site {
    host: String,
    server: Server,
    state: Arc<Mutex<State>>,
}

impl Site {
    pub fn start() -> Result<Self> {
        static STARTED: AtomicU32 = AtomicU32::new(1);
        let state = Arc::new(Mutex::new(State::default()));
        let served = state.clone();
        let server = Server::start(move |request| std::future::ready(answer(&served, &request)))?;
        let site = Self { host: format!("site{}.localhost", STARTED.fetch_add(1, Ordering::Relaxed)), server, state };
        site.mount("/", locate::workspace().join("tests/fixtures"));
        Ok(site)
    }

    pub fn origin(&self) -> Origin {
        Origin(self.url(""))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}:{}{path}", self.host, self.server.port)
    }

    /// The same by IP address, for clients that do not resolve names below `localhost`. It is another origin.
    pub fn ip_url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.server.port)
    }

    /// Serves HTML at `path`, and returns its address.
    pub fn page(&self, path: &str, html: impl AsRef<str>) -> String {
        self.serve(path, Response::html(html))
    }

    pub fn serve(&self, path: &str, response: Response) -> String {
        self.handle(path, move |_| response.clone())
    }

    /// Answers requests of any method for `path` with a closure.
    pub fn handle(&self, path: &str, handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> String {
        lock(&self.state).routes.insert(path.to_owned(), Arc::new(handler));
        self.url(path)
    }

    /// Serves a folder's files below `prefix`.
    pub fn mount(&self, prefix: &str, dir: impl Into<PathBuf>) {
        lock(&self.state).mounts.insert(0, (format!("{}/", prefix.trim_end_matches('/')), dir.into()));
    }

    /// Installs packages (each `name@version`) into the cache, serves them below `/npm/`, and returns their folder.
    pub fn mount_npm(&self, packages: &[&str]) -> Result<PathBuf> {
        let name = packages.join("+").replace('/', "_").chars().take(120).collect::<String>();
        let modules = runner::npm::install(&format!("npm/{name}"), packages)?;
        self.mount("/npm", &modules);
        Ok(modules)
    }

    /// Sends this Content-Security-Policy with every response.
    pub fn set_csp(&self, policy: &str) {
        lock(&self.state).csp = Some(policy.to_owned());
    }

    /// All requests so far, apart from those for the favicon.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.state).requests.clone()
    }

    pub fn posts(&self) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.method == "POST").collect()
    }

    /// Waits for the first request for `path`.
    pub async fn wait_for(&self, path: &str) -> Result<Request> {
        let first = async || Ok(self.requests().into_iter().find(|request| request.path == path));
        wait::until(&format!("a request for {path}"), first).await
    }
}

fn answer(state: &Mutex<State>, request: &Request) -> Response {
    let (handler, mounts, csp) = {
        let mut state = lock(state);
        if request.path != "/favicon.ico" {
            state.requests.push(request.clone());
        }
        (state.routes.get(&request.path).cloned(), state.mounts.clone(), state.csp.clone())
    };
    let response = match handler {
        Some(handler) => handler(request),
        None if request.method == "POST" => Response::html("<title>Received</title><h1>Received</h1>"),
        None => mounts
            .iter()
            .find_map(|(prefix, dir)| file(dir, Path::new(request.path.strip_prefix(prefix)?)))
            .unwrap_or_else(|| Response::html("<title>Not found</title><h1>Not found</h1>").status(404)),
    };
    match csp {
        Some(policy) => response.csp(&policy),
        None => response,
    }
}

fn file(dir: &Path, relative: &Path) -> Option<Response> {
    if !relative.components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let content_type = match relative.extension()?.to_str()? {
        "html" | "htm" => "text/html; charset=utf-8",
        "js" | "mjs" | "cjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "txt" => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    Some(Response::new(content_type).then(std::fs::read(dir.join(relative)).ok()?))
}
