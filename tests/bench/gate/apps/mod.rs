//! The applications. Each file lists the steps on one.

mod adminer;
mod held_out;
mod mediawiki;
mod wagtail;
mod wordpress;

use super::step::Step;
use crate::servers::{self, Start};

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
    app("adminer", || Box::pin(servers::adminer::start("en")), adminer::STEPS),
    app("adminer-fi", || Box::pin(servers::adminer::start("fi")), adminer::STEPS),
    app("mediawiki", || Box::pin(servers::mediawiki::start("en")), mediawiki::STEPS),
    app("mediawiki-pl", || Box::pin(servers::mediawiki::start("pl")), mediawiki::STEPS),
    app("wagtail", || Box::pin(servers::wagtail::start()), wagtail::STEPS),
    app("wordpress", || Box::pin(servers::wordpress::start()), wordpress::STEPS),
    App { is_held_out: true, ..app("roundcube", || Box::pin(servers::roundcube::start()), held_out::STEPS) },
];
