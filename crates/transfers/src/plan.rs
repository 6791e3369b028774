//! The terms on which an address may be fetched: who chose it, what the gate must allow, and whether cookies go with it.

use crate::error::TransferError;
use crate::fetcher::Fetcher;
use host::{address, origin_of};
use protocol::cards::Effect;
use protocol::journal::Mode;
use url::Url;

/// Which sites are sent the user's cookies. A site that may not be read never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CookiePolicy {
    OwnSite,
    AllowedSites,
}

/// Who chose an address. One that the model wrote may carry anything that it has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlAuthor {
    User,
    Page,
    Model,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FetchPlan {
    pub url: Url,
    pub author: UrlAuthor,
    /// [`Effect::Read`], or [`Effect::Fetch`] for a link to a site that may not be read.
    pub effect: Effect,
    pub cookies: bool,
    /// For the sites that it is redirected to.
    pub cookies_for: CookiePolicy,
    /// That of the run.
    pub mode: Mode,
}

impl UrlAuthor {
    /// For an address that a page shows.
    pub fn of_link(fetcher: &Fetcher, url: &Url) -> Self {
        if fetcher.typed_text.has_host_of(url) { Self::Model } else { Self::Page }
    }
}

impl FetchPlan {
    /// For an address in a call's arguments.
    pub async fn for_argument(
        fetcher: &mut Fetcher,
        written: &str,
        cookies: CookiePolicy,
    ) -> Result<Self, TransferError> {
        let tab = fetcher.page.browser().tab(fetcher.page.tab()).await?;
        let url = address::parse(written, Some(&tab.url)).map_err(TransferError::Failed)?;
        let is_typed = fetcher.journal.state().permissions.user_typed_url(&url);
        let author = match () {
            () if is_typed => UrlAuthor::User,
            () if url.as_str() == tab.url || fetcher.page.has_shown(&url).await => UrlAuthor::of_link(fetcher, &url),
            () => UrlAuthor::Model,
        };
        let plan = Self::new(author, fetcher, url);
        let is_own = tab.origin == Some(origin_of(&plan.url));
        Ok(Self {
            cookies: plan.cookies && (is_own || cookies == CookiePolicy::AllowedSites),
            cookies_for: cookies,
            ..plan
        })
    }

    pub fn new(author: UrlAuthor, fetcher: &Fetcher, url: Url) -> Self {
        let is_link = author == UrlAuthor::Page && !fetcher.page.is_readable(&origin_of(&url));
        Self {
            url,
            author,
            effect: if is_link { Effect::Fetch } else { Effect::Read },
            cookies: !is_link,
            cookies_for: CookiePolicy::AllowedSites,
            mode: fetcher.journal.state().mode,
        }
    }

    /// Whether the address could carry something that the model has read. A site's root address cannot.
    pub fn could_disclose(&self) -> bool {
        self.author == UrlAuthor::Model && self.url.as_str() != format!("{}/", origin_of(&self.url))
    }

    /// What the gate must allow before cookies go with a request that the model made up, which may act as well as read.
    /// Ask mode allows no acting, so there the user is shown each one.
    pub fn signed_in_effect(&self) -> Option<Effect> {
        self.cookies.then_some(if self.mode == Mode::Ask { Effect::SignedIn } else { Effect::Navigate })
    }

    /// All that the gate must allow.
    pub fn effects(&self) -> impl Iterator<Item = Effect> {
        std::iter::once(self.effect).chain(self.signed_in_effect().filter(|_| self.could_disclose()))
    }

    /// For a call that reads on in a document which is held already. It sends nothing, so it needs no card for cookies.
    pub fn unless_held(self, is_held: bool) -> Self {
        if is_held { Self { cookies: false, cookies_for: CookiePolicy::OwnSite, ..self } } else { self }
    }

    /// A `blob:` or `data:` address, which a page holds itself.
    pub fn is_local(&self) -> bool {
        !matches!(self.url.scheme(), "http" | "https")
    }
}
