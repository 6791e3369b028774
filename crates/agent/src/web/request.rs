//! Sends a request, and follows its redirects as far as its passage reaches.

use super::{Author, Cookies, Fetched, Passage, origin_of, transfers};
use crate::act::quote;
use crate::gate::Fence;
use crate::host::HttpRequest;
use crate::tools::{Context, ToolError};
use protocol::journal::Effect;
use url::Url;

const MOST_REDIRECTS: usize = 10;
pub const MOST_MEGABYTES: usize = 100;

/// All of a request but its address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

impl Message {
    pub fn get() -> Self {
        Self { method: "GET".into(), headers: Vec::new(), body: None }
    }

    /// Many servers take the method from a header, whatever the request's own.
    pub fn writes(&self) -> bool {
        let overrides = self.headers.iter().any(|(name, _)| name.to_lowercase().contains("method"));
        overrides || !matches!(self.method.as_str(), "GET" | "HEAD")
    }
}

/// Give or take `www.`, and a move to https.
fn is_same_host(a: &Url, b: &Url) -> bool {
    let host = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    host(a) == host(b) && a.port() == b.port() && (b.scheme() == "https" || a.scheme() == "http")
}

impl Passage {
    /// The passage to an address that this one's answer named: a redirect, or a part of a playlist.
    pub async fn onward(&self, context: &Context, url: Url) -> Result<Self, ToolError> {
        let settings = context.journal.host.records.settings().await?;
        let origin = origin_of(&url);
        if !matches!(url.scheme(), "http" | "https") || Fence::of(&settings).bars(url.as_str()) {
            return Err(ToolError::Failed(
                "Refused: it leads to an address that is blocked. Do not try another way.".into(),
            ));
        }
        if origin == origin_of(&self.url) {
            return Ok(Self { url, ..self.clone() });
        }
        let may_fetch = self.effect == Effect::Fetch || context.journal.state().permissions.may_fetch();
        // A site that redirects wherever it is told to would otherwise carry the model's words anywhere.
        let is_covered = !settings.ask_before_acting
            || self.author == Author::User
            || is_same_host(&self.url, &url)
            || (!self.could_disclose() && (may_fetch || context.page.is_readable(&origin)));
        if is_covered {
            let cookies = match self.cookies_for {
                Cookies::OwnSite => self.cookies && is_same_host(&self.url, &url),
                Cookies::AllowedSites => {
                    context.page.is_readable(&origin) || (self.cookies && is_same_host(&self.url, &url))
                }
            };
            return Ok(Self { url, cookies, ..self.clone() });
        }
        context.page.links().add((!self.could_disclose()).then_some(url.as_str()));
        let address = view::quote(url.as_str());
        Err(ToolError::Failed(format!(
            "It leads on to another site. To follow, fetch or download the address {address}."
        )))
    }
}

/// Fails unless the last answer is a success.
pub async fn fetch(context: &Context, passage: &Passage, mut message: Message) -> Result<Fetched, ToolError> {
    let (browser, mut passage, writes) = (context.page.browser(), passage.clone(), message.writes());
    for _ in 0..=MOST_REDIRECTS {
        let Message { method, headers, body } = message.clone();
        let (url, cookies) = (passage.url.clone(), passage.cookies);
        let request = HttpRequest {
            tab: context.page.tab(),
            url,
            method,
            headers,
            body,
            cookies,
            most_megabytes: MOST_MEGABYTES,
        };
        let response = transfers(&*browser)?.fetch(&request).await.map_err(|reason| match writes {
            true => ToolError::Unknown(format!("{reason} The request may have arrived: check before you repeat it.")),
            false => ToolError::Failed(reason),
        })?;
        context.page.add_source(origin_of(&passage.url));
        let Some(location) = &response.location else {
            return Fetched::of(&passage, response);
        };
        let wrong = |_| ToolError::Failed(format!("It redirects to {}, which is no address.", quote(location)));
        let next = passage.url.join(location).map_err(wrong)?;
        if writes {
            let text = format!(
                "The server answered {} and named {}. That was not followed.",
                response.status,
                quote(next.as_str())
            );
            return Ok(Fetched {
                url: passage.url,
                name: String::new(),
                media_type: "text/plain".into(),
                bytes: text.into(),
            });
        }
        if next.origin() != passage.url.origin() {
            message.headers.clear();
        }
        passage = passage.onward(context, next).await?;
    }
    Err(ToolError::Failed(format!("It redirects more than {MOST_REDIRECTS} times. Open it with navigate.")))
}
