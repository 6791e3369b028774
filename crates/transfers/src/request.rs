//! Sends a request, and follows its redirects as far as its plan allows.

use crate::error::{TransferError, transfers};
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::plan::{CookiePolicy, FetchPlan, UrlAuthor};
use gate::{Impact, Request};
use host::{HttpRequest, LINK_LOCAL_REFUSAL, SiteFilter, origin_of, quote};
use protocol::cards::Effect;
use protocol::journal::Mode;
use url::Url;

const MAX_REDIRECTS: usize = 10;
pub const MAX_MEGABYTES: usize = host::MAX_FILE_MEGABYTES;

/// All of a request but its address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestParts {
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

impl RequestParts {
    pub fn get() -> Self {
        Self { method: "GET".into(), headers: Vec::new(), body: None }
    }

    /// Many servers take the method from a header, whatever the request's own.
    pub fn writes(&self) -> bool {
        let overrides = self.headers.iter().any(|(name, _)| name.to_lowercase().contains("method"));
        overrides || !matches!(self.method.as_str(), "GET" | "HEAD")
    }
}

/// Whether they differ at most by `www.` and by a move from http to https.
fn is_same_host(a: &Url, b: &Url) -> bool {
    let host = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
    host(a) == host(b) && a.port() == b.port() && (b.scheme() == "https" || a.scheme() == "http")
}

impl FetchPlan {
    /// The plan for an address that this one's answer named: a redirect, or a part of a playlist.
    pub async fn follow_to(&self, fetcher: &Fetcher, url: Url) -> Result<Self, TransferError> {
        let settings = fetcher.journal.services.records.settings().await?;
        let origin = origin_of(&url);
        if !matches!(url.scheme(), "http" | "https") || SiteFilter::of(&settings).forbids(url.as_str()) {
            return Err(TransferError::Failed(
                "Refused: it leads to an address that is blocked. Do not try another way.".into(),
            ));
        }
        // The gate has judged only the first address, and some addresses delete when they are loaded.
        let impact = |url: &Url| Impact::of_request(&Request::get(url.clone()), None);
        let is_asked_about = settings.ask_before_acting || self.mode == Mode::Ask;
        let may_have_cookies = self.cookies || fetcher.page.is_readable(&origin);
        if is_asked_about && may_have_cookies && !impact(&self.url).covers(impact(&url)) {
            let address = view::quote(url.as_str());
            let text = format!("It leads on to an address that may change something. To follow, fetch {address}.");
            return Err(TransferError::Failed(text));
        }
        if origin == origin_of(&self.url) {
            return Ok(Self { url, ..self.clone() });
        }
        let may_fetch = self.effect == Effect::Fetch || fetcher.journal.state().permissions.may_fetch();
        // A site that redirects wherever it is told to would otherwise carry the model's words anywhere.
        let is_covered = !settings.ask_before_acting
            || self.author == UrlAuthor::User
            || is_same_host(&self.url, &url)
            || (!self.could_disclose() && (may_fetch || fetcher.page.is_readable(&origin)));
        if is_covered {
            // The user said yes to a made-up address on its own host alone. With approvals off, Act mode may act anywhere.
            let may_gain_cookies = self.cookies_for == CookiePolicy::AllowedSites
                && fetcher.page.is_readable(&origin)
                && (!self.could_disclose() || (!settings.ask_before_acting && self.mode != Mode::Ask));
            let cookies = may_gain_cookies || (self.cookies && is_same_host(&self.url, &url));
            return Ok(Self { url, cookies, ..self.clone() });
        }
        fetcher.page.links().add((!self.could_disclose()).then_some(url.as_str()));
        let address = view::quote(url.as_str());
        Err(TransferError::Failed(format!(
            "It leads on to another site. To follow, fetch or download the address {address}."
        )))
    }
}

/// Fails unless the last answer is a success.
pub async fn fetch(fetcher: &Fetcher, plan: &FetchPlan, mut parts: RequestParts) -> Result<FetchedFile, TransferError> {
    let (browser, mut plan, writes) = (fetcher.page.browser(), plan.clone(), parts.writes());
    for _ in 0..=MAX_REDIRECTS {
        let RequestParts { method, headers, body } = parts.clone();
        let (url, cookies) = (plan.url.clone(), plan.cookies);
        let request =
            HttpRequest { tab: fetcher.page.tab(), url, method, headers, body, cookies, max_megabytes: MAX_MEGABYTES };
        let response = transfers(&*browser)?.fetch(&request).await.map_err(|reason| match writes {
            true => {
                TransferError::Unknown(format!("{reason} The request may have arrived: check before you repeat it."))
            }
            false => TransferError::Failed(reason),
        })?;
        if response.is_from_link_local() {
            return Err(match writes {
                true => TransferError::Unknown(format!("{LINK_LOCAL_REFUSAL} The request has arrived there.")),
                false => TransferError::Failed(LINK_LOCAL_REFUSAL.into()),
            });
        }
        fetcher.page.add_source(origin_of(&plan.url));
        let Some(location) = &response.location else {
            return FetchedFile::of(&plan, response);
        };
        let wrong = |_| TransferError::Failed(format!("It redirects to {}, which is no address.", quote(location)));
        let next = plan.url.join(location).map_err(wrong)?;
        if writes {
            let text = format!(
                "The server answered {} and named {}. That was not followed.",
                response.status,
                quote(next.as_str())
            );
            return Ok(FetchedFile {
                url: plan.url,
                name: String::new(),
                media_type: "text/plain".into(),
                bytes: text.into(),
            });
        }
        if next.origin() != plan.url.origin() {
            parts.headers.clear();
        }
        plan = plan.follow_to(fetcher, next).await?;
    }
    Err(TransferError::Failed(format!("It redirects more than {MAX_REDIRECTS} times. Open it with navigate.")))
}
