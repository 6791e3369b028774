//! A scripted HTTP server, and a client whose short waits take no time.

use futures::FutureExt;
use futures::future::{LocalBoxFuture, pending, ready};
use llm::{Client, Error, Message, Reply, Request, Timer};
use protocol::model::{ModelSettings, Quirks, ToolSchema};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub const KEY: &str = "sk-0123456789abcdef";

#[derive(Clone, Debug)]
pub struct Received {
    /// With its query.
    pub path: String,
    /// In lower case.
    pub headers: String,
    pub body: Value,
}

#[derive(Clone)]
pub struct Answer {
    head: String,
    body: String,
}

impl Answer {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { head: format!("HTTP/1.1 {status} X\r\nconnection: close\r\n"), body: body.to_string() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "error": { "message": message } }))
    }

    pub fn events(events: &[Value]) -> Self {
        Self::new(200, events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    /// A Chat Completions reply.
    pub fn delta(delta: Value) -> Self {
        Self::events(&[json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] })])
    }

    pub fn says(text: &str) -> Self {
        Self::delta(json!({ "content": text }))
    }

    pub fn calls(name: &str, arguments: Value) -> Self {
        Self::delta(
            json!({ "tool_calls": [{ "id": "a", "function": { "name": name, "arguments": arguments.to_string() } }] }),
        )
    }

    pub fn header(mut self, header: &str) -> Self {
        self.head += &format!("{header}\r\n");
        self
    }
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    pub async fn start(mut answer: impl FnMut(&Received) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), received: Arc::default() };
        let received = server.received.clone();
        tokio::spawn(async move {
            while let Ok((mut socket, _)) = listener.accept().await {
                let request = receive(&mut socket).await;
                let Answer { head, body } = answer(&request);
                received.lock().unwrap().push(request);
                socket.write_all(format!("{head}\r\n{body}").as_bytes()).await.unwrap();
            }
        });
        server
    }

    /// Gives `answers` in order, and then the last one again.
    pub async fn script(answers: impl Into<Vec<Answer>>) -> Self {
        let mut answers = answers.into();
        Self::start(move |_| if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() }).await
    }

    /// Serves `routes`, an object of paths and their JSON, and 404 elsewhere.
    pub async fn routes(routes: Value) -> Self {
        Self::start(move |request| {
            routes.get(&request.path).map_or(Answer::new(404, ""), |body| Answer::new(200, body))
        })
        .await
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    pub fn last(&self) -> Received {
        self.received().pop().unwrap()
    }

    pub fn settings(&self, provider: &str) -> ModelSettings {
        ModelSettings {
            provider: provider.into(),
            base_url: self.url.clone(),
            api_key: KEY.into(),
            model: "m".into(),
            account_id: "0a".into(),
            ..Default::default()
        }
    }
}

pub async fn receive(socket: &mut TcpStream) -> Received {
    let mut reader = BufReader::new(socket);
    let mut head = String::new();
    while reader.read_line(&mut head).await.unwrap() > 2 {}
    let headers = head.to_lowercase();
    let length = headers.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).await.unwrap();
    Received {
        path: head.split(' ').nth(1).unwrap().into(),
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    }
}

/// Waits between tries pass at once, and are recorded. Deadlines never pass.
#[derive(Default)]
pub struct Clock {
    pub waits_ms: RefCell<Vec<u128>>,
    /// Set by a `Retrying` delta, which announces a wait.
    announced: RefCell<bool>,
}

impl Timer for Clock {
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'static, ()> {
        if !self.announced.take() {
            return pending().boxed_local();
        }
        self.waits_ms.borrow_mut().push(duration.as_millis());
        ready(()).boxed_local()
    }

    fn now_ms(&self) -> u64 {
        0
    }
}

pub fn client() -> Client {
    Client::new(Rc::new(Clock::default()))
}

/// The result, and the waits between tries.
pub async fn timed_chat(
    settings: &ModelSettings,
    quirks: &Quirks,
    request: &Request,
) -> (Result<Reply, Error>, Vec<u128>) {
    let clock = Rc::new(Clock::default());
    let mut on_delta = |delta| _ = clock.announced.replace(matches!(delta, protocol::port::Delta::Retrying(_)));
    let result = Client::new(clock.clone()).chat(settings, quirks, request, &mut on_delta).await;
    (result, clock.waits_ms.take())
}

pub async fn chat(settings: &ModelSettings, request: &Request) -> Result<Reply, Error> {
    timed_chat(settings, &Quirks::new(), request).await.0
}

/// Asks again after each refusal, as the agent does.
pub async fn chat_stepping_down(settings: &ModelSettings, request: &Request) -> (Reply, Quirks) {
    let mut quirks = Quirks::new();
    loop {
        match timed_chat(settings, &quirks, request).await.0 {
            Err(Error::Refused(quirk)) => assert!(quirks.insert(quirk)),
            result => return (result.unwrap(), quirks),
        }
    }
}

pub fn user(text: &str) -> Message {
    Message::User { text: text.into(), images: Vec::new() }
}

pub fn request() -> Request {
    let click = json!({ "type": "object", "properties": { "how": { "enum": ["once", "twice"] }, "ref": { "type": "integer", "description": "Its number" } }, "required": ["ref"] });
    Request {
        system: "Be brief.".into(),
        messages: vec![user("Save it.")],
        tools: vec![
            ToolSchema { name: "click".into(), description: "Click a control. Links too.".into(), parameters: click },
            ToolSchema {
                name: "look".into(),
                description: "See the page".into(),
                parameters: json!({ "type": "object" }),
            },
        ],
        response_schema: None,
        temperature: 0.15,
        max_output_tokens: 512,
        context_tokens: 8192,
    }
}

pub fn image() -> llm::Image {
    llm::Image { media_type: "image/png".into(), bytes: b"png".to_vec() }
}

/// Adds `reply`, as it would come back from storage, and a result for each of its calls.
pub fn answer_calls(request: &mut Request, reply: &Reply) {
    let private = serde_json::from_str(&json!(reply.private).to_string()).unwrap();
    request.messages.push(Message::Assistant { text: reply.text.clone(), calls: reply.calls.clone(), private });
    request.messages.extend(reply.calls.iter().map(|call| Message::ToolResult {
        id: call.id.clone(),
        name: call.name.clone(),
        text: "OK".into(),
        images: Vec::new(),
        failed: false,
    }));
}
