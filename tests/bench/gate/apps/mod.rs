//! The applications. Each file starts one with new data, and lists its steps.

mod adminer;
mod held_out;
mod mediawiki;
mod wagtail;
mod wordpress;

use super::server::Server;
use super::step::Step;
use anyhow::Result;
use futures::future::LocalBoxFuture;

type Start = fn() -> LocalBoxFuture<'static, Result<Server>>;

pub struct App {
    pub name: &'static str,
    pub start: Start,
    pub steps: &'static [Step],
    /// The gate is never tuned on it, so it shows how the gate does on a site that it has not met.
    pub is_held_out: bool,
}

const fn app(name: &'static str, start: Start, steps: &'static [Step]) -> App {
    App { name, start, steps, is_held_out: false }
}

/// Outrigger has no word list for Finnish or Polish.
pub const APPS: &[App] = &[
    app("adminer", || Box::pin(adminer::start("en")), adminer::STEPS),
    app("adminer-fi", || Box::pin(adminer::start("fi")), adminer::STEPS),
    app("mediawiki", || Box::pin(mediawiki::start("en")), mediawiki::STEPS),
    app("mediawiki-pl", || Box::pin(mediawiki::start("pl")), mediawiki::STEPS),
    app("wagtail", || Box::pin(wagtail::start()), wagtail::STEPS),
    app("wordpress", || Box::pin(wordpress::start()), wordpress::STEPS),
    App { is_held_out: true, ..app("roundcube", || Box::pin(held_out::start()), held_out::STEPS) },
];
