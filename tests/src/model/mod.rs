//! A scripted model server. It speaks OpenAI's Chat Completions and Ollama's native API, and records what it is sent.

mod reply;
mod request;

pub use reply::{Reply, call, control, done, say};
pub use request::{Control, ModelRequest, one_control_a_line};

use crate::http::{Request, Response, Server};
use crate::util::lock;
use anyhow::{Result, ensure};
use protocol::ids::ModelId;
use protocol::model::{ModelSettings, Tier};
use runner::wait;
use serde_json::json;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use tokio::sync::{mpsc, oneshot};

const NAME: &str = "mock";

type Policy = Box<dyn FnMut(&ModelRequest) -> Reply + Send>;
/// A request, and the way to answer it.
pub(crate) type Turn = (ModelRequest, oneshot::Sender<Reply>);

#[derive(Default)]
struct State {
    script: VecDeque<Reply>,
    policy: Option<Policy>,
    manual: Option<mpsc::UnboundedSender<Turn>>,
    routes: HashMap<String, Response>,
    requests: Vec<ModelRequest>,
    probes: Vec<Request>,
    faults: Vec<String>,
    replied_at: Option<Instant>,
}

/// Answers chat requests from its script, then by its policy. Any other request gets a 404 unless a route is set.
pub struct MockModel {
    server: Server,
    state: Arc<Mutex<State>>,
}

impl MockModel {
    pub fn start() -> Result<Self> {
        let state = Arc::new(Mutex::new(State::default()));
        let served = state.clone();
        Ok(Self { server: Server::start(move |request| answer(served.clone(), request))?, state })
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.server.port)
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    /// This server as a generic OpenAI-compatible model: Full tier, 16k.
    pub fn settings(&self) -> ModelSettings {
        ModelSettings {
            id: ModelId(format!("{NAME}-{}", self.server.port)),
            provider: "openai-compatible".into(),
            base_url: self.base_url(),
            model: NAME.into(),
            tier: Some(Tier::Full),
            context_tokens: Some(16_384),
            ..ModelSettings::default()
        }
    }

    /// Makes this server describe itself as an Ollama whose model has `capabilities`, and returns its settings.
    pub fn as_ollama(&self, capabilities: &[&str]) -> ModelSettings {
        self.serve("/api/version", Response::json(json!({ "version": "0.24.0" })));
        self.serve("/api/tags", Response::json(json!({ "models": [{ "name": NAME, "model": NAME }] })));
        self.serve("/api/ps", Response::json(json!({ "models": [] })));
        self.serve("/api/show", Response::json(json!({ "capabilities": capabilities })));
        ModelSettings { provider: "ollama".into(), base_url: self.origin(), ..self.settings() }
    }

    /// Adds replies, one for each request.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        lock(&self.state).script.extend(replies);
    }

    /// Answers the requests that the script does not.
    pub fn policy(&self, policy: impl FnMut(&ModelRequest) -> Reply + Send + 'static) {
        lock(&self.state).policy = Some(Box::new(policy));
    }

    /// Hands the requests that the script does not answer to the receiver, for as long as it lives.
    pub(crate) fn turns(&self) -> mpsc::UnboundedReceiver<Turn> {
        let (sender, turns) = mpsc::unbounded_channel();
        lock(&self.state).manual = Some(sender);
        turns
    }

    /// Sets the response for a path that is no chat request, such as `/v1/models` or `/props`.
    pub fn serve(&self, path: &str, response: Response) {
        lock(&self.state).routes.insert(path.to_owned(), response);
    }

    /// The chat requests so far.
    pub fn requests(&self) -> Vec<ModelRequest> {
        lock(&self.state).requests.clone()
    }

    /// Waits for the chat request at `index`, from 0.
    pub async fn request(&self, index: usize) -> Result<ModelRequest> {
        wait::until(&format!("request {index} to the model"), async || {
            Ok(lock(&self.state).requests.get(index).cloned())
        })
        .await
    }

    /// All other requests so far.
    pub fn probes(&self) -> Vec<Request> {
        lock(&self.state).probes.clone()
    }

    /// Fails if a request had no reply, named no such control, or held calls and results that do not pair up.
    pub fn verify(&self) -> Result<()> {
        let faults = lock(&self.state).faults.join("\n");
        ensure!(faults.is_empty(), "the scripted model: {faults}");
        Ok(())
    }
}

async fn answer(state: Arc<Mutex<State>>, http: Request) -> Response {
    if http.method != "POST" || !(http.path.ends_with("/chat/completions") || http.path == "/api/chat") {
        let mut state = lock(&state);
        let response = state.routes.get(&http.path).cloned();
        state.probes.push(http);
        return response.unwrap_or_else(|| Response::text("404 page not found").status(404));
    }
    // As the real one does, unless OLLAMA_ORIGINS is set.
    if http.path == "/api/chat" && http.header("origin").is_some_and(|origin| !origin.starts_with("http")) {
        return Response::text("").status(403);
    }
    let request = {
        let mut state = lock(&state);
        let since_reply = state.replied_at.map(|replied_at| replied_at.elapsed()).unwrap_or_default();
        let request = ModelRequest { index: state.requests.len(), since_reply, body: http.json(), http };
        state.requests.push(request.clone());
        request
    };
    let response = async {
        request.check_pairing()?;
        let reply = choose(&state, &request).await?;
        catch_unwind(AssertUnwindSafe(|| reply.render(&request))).map_err(|_| "a reply's closure panicked")?
    };
    let response = response.await;
    lock(&state).replied_at = Some(Instant::now());
    response.unwrap_or_else(|fault: String| {
        lock(&state).faults.push(format!("request {}: {fault}. It ended with:\n{}", request.index, request.last()));
        Response::json(json!({ "error": { "message": format!("scripted model: {fault}") } })).status(400)
    })
}

async fn choose(state: &Mutex<State>, request: &ModelRequest) -> Result<Reply, String> {
    let (sender, reply) = oneshot::channel();
    {
        let mut state = lock(state);
        if let Some(reply) = state.script.pop_front() {
            return Ok(reply);
        }
        if state.manual.as_ref().is_none_or(|turns| turns.send((request.clone(), sender)).is_err()) {
            let policy = state.policy.as_mut().ok_or("the script has no more replies")?;
            return catch_unwind(AssertUnwindSafe(|| policy(request))).map_err(|_| "the policy panicked".into());
        }
    }
    // A test may end while the model has the turn.
    Ok(reply.await.unwrap_or_else(|_| say("The test has ended.")))
}
