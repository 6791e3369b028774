//! One HTTP exchange, with the browser's cookies.

use crate::dom::forms::PageRequest;
use reqwest::header::{COOKIE, HeaderName, SET_COOKIE};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use url::Url;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cookies {
    Include,
    Omit,
}

pub struct Network {
    transport: Rc<dyn llm::Transport>,
    /// By host, then by name. A cookie's attributes are ignored.
    cookies: RefCell<BTreeMap<String, BTreeMap<String, String>>>,
}

/// A response whose body is still to be read.
pub struct Response {
    pub url: Url,
    pub inner: reqwest::Response,
}

impl Response {
    pub fn status(&self) -> u16 {
        self.inner.status().as_u16()
    }

    /// Empty if it is missing.
    pub fn header(&self, name: &str) -> String {
        self.inner.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into()).unwrap_or_default()
    }

    /// Where it redirects to, as the server wrote that.
    pub fn location(&self) -> Option<String> {
        Some(self.header("location")).filter(|location| self.inner.status().is_redirection() && !location.is_empty())
    }
}

impl Network {
    pub fn new(transport: Rc<dyn llm::Transport>) -> Self {
        Self { transport, cookies: RefCell::default() }
    }

    /// Follows no redirect. `None` if the request is malformed or no server answers.
    pub async fn send(&self, request: &PageRequest, cookies: Cookies) -> Option<Response> {
        let host = request.url.host_str()?.to_owned();
        let mut outgoing = reqwest::Request::new(request.method.parse().ok()?, request.url.clone());
        for (name, value) in &request.headers {
            outgoing.headers_mut().append(name.parse::<HeaderName>().ok()?, value.parse().ok()?);
        }
        if let Some(jar) = self.cookies.borrow().get(&host).filter(|_| cookies == Cookies::Include) {
            let pairs: Vec<_> = jar.iter().map(|(name, value)| format!("{name}={value}")).collect();
            outgoing.headers_mut().insert(COOKIE, pairs.join("; ").parse().ok()?);
        }
        *outgoing.body_mut() = Some(request.body.clone().into());

        let inner = self.transport.send(outgoing).await?;
        let set = inner.headers().get_all(SET_COOKIE).iter().filter(|_| cookies == Cookies::Include);
        for (name, value) in set.filter_map(|header| header.to_str().ok()?.split(';').next()?.split_once('=')) {
            self.cookies.borrow_mut().entry(host.clone()).or_default().insert(name.into(), value.into());
        }
        Some(Response { url: request.url.clone(), inner })
    }
}
