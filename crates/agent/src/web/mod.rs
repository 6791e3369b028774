//! Requests that the agent sends itself, past the pages.
//!
//! A [`Passage`] is an address with the terms on which it may be fetched. Tools make them while aiming, the gate judges
//! their [`aim`], and [`fetch`] holds each redirect to the same terms.

mod download;
pub mod hints;
pub mod hls;
mod links;
pub mod renditions;
mod request;
pub mod search;

pub use download::{Fetched, obtain};
pub use links::{Links, Written};
pub use request::{Message, fetch};

use crate::act::address;
use crate::host::Transfers;
use crate::tools::{Aim, Context, ToolError};
use protocol::ids::Origin;
use protocol::journal::Effect;
use url::Url;

/// Which sites are sent the user's cookies. None is without leave to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cookies {
    OwnSite,
    AllowedSites,
}

/// Who chose an address. One that the model wrote may carry anything that it has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    User,
    Page,
    Model,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub url: Url,
    pub author: Author,
    /// [`Effect::Read`], or [`Effect::Fetch`] for a link to a site that may not be read.
    pub effect: Effect,
    pub cookies: bool,
    /// For the sites that it is redirected to.
    pub cookies_for: Cookies,
}

pub fn transfers(browser: &dyn crate::host::Browser) -> Result<&dyn Transfers, ToolError> {
    browser.transfers().ok_or_else(|| ToolError::Failed("This browser cannot fetch, parse or save files.".into()))
}

pub fn origin_of(url: &Url) -> Origin {
    Origin(url.origin().ascii_serialization())
}

impl Author {
    /// For an address that a page shows.
    pub fn of_link(context: &Context, url: &Url) -> Self {
        if context.journal.state().written.names(url) { Self::Model } else { Self::Page }
    }
}

impl Passage {
    /// For an address in a call's arguments.
    pub async fn asked(context: &mut Context, written: &str, cookies: Cookies) -> Result<Self, ToolError> {
        let tab = context.page.browser().tab(context.page.tab()).await?;
        let url = address::parse(written, Some(&tab.url)).map_err(ToolError::Failed)?;
        let is_typed = context.journal.state().permissions.was_typed(&url);
        let author = match () {
            () if is_typed => Author::User,
            () if context.page.has_shown(&url).await => Author::of_link(context, &url),
            () => Author::Model,
        };
        let passage = Self::by(author, context, url);
        let is_own = tab.origin == Some(origin_of(&passage.url));
        Ok(Self {
            cookies: passage.cookies && (is_own || cookies == Cookies::AllowedSites),
            cookies_for: cookies,
            ..passage
        })
    }

    pub fn by(author: Author, context: &Context, url: Url) -> Self {
        let is_link = author == Author::Page && !context.page.is_readable(&origin_of(&url));
        Self {
            url,
            author,
            effect: if is_link { Effect::Fetch } else { Effect::Read },
            cookies: !is_link,
            cookies_for: Cookies::AllowedSites,
        }
    }

    /// A site's bare address says no more than the card for the site does.
    pub fn could_disclose(&self) -> bool {
        self.author == Author::Model && self.url.as_str() != format!("{}/", origin_of(&self.url))
    }

    /// A `blob:` or `data:` address, which a page holds itself.
    pub fn is_local(&self) -> bool {
        !matches!(self.url.scheme(), "http" | "https")
    }
}

/// What fetching them all would touch. Sites that need no question are left off, so that no card names them.
pub fn aim(context: &Context, passages: Vec<Passage>) -> Aim {
    let remote = || passages.iter().filter(|passage| !passage.is_local());
    let is_open = |passage: &&Passage| passage.could_disclose() || !context.page.is_readable(&origin_of(&passage.url));
    let open: Vec<_> = remote().filter(is_open).collect();
    let mut origins: Vec<_> = open.iter().map(|passage| origin_of(&passage.url)).collect();
    let mut effects: Vec<_> = open.iter().map(|passage| passage.effect).collect();
    effects.extend(open.is_empty().then_some(Effect::Read));
    origins.sort();
    origins.dedup();
    effects.sort();
    effects.dedup();
    let written: Vec<_> = remote().filter(|passage| passage.could_disclose()).map(|it| it.url.as_str()).collect();
    let text = (!written.is_empty()).then(|| written.join("\n"));
    Aim { origins, effects: Some(effects), text, passages, ..Aim::default() }
}
