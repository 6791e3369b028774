//! Whether a step or a request is harmless, a change or irreversible, judged by all that is known of it.
//!
//! A request speaks for itself first, as its path and parameters are mostly English whatever the page's language. The
//! words of the control and of the page settle what it leaves open. A write that nothing explains is a change.

mod account;
mod consent;
mod graphql;
mod identifiers;
mod labels;
mod links;
mod reading;
mod request;
mod sql;
mod step;
#[cfg(test)]
mod tests;
mod writes;

pub use consent::records_consent;
pub use labels::fills_a_basket;
pub use links::acts_and_redirects;
pub use request::Request;
pub use step::{Gesture, Step};

use protocol::cards::{Consequence, Effect};

/// In rising order of harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    #[default]
    Harmless,
    Change,
    Irreversible(Consequence),
}

impl Impact {
    /// Of a request that was made after `step`, or that `step` would make.
    pub fn of_request(request: &Request, step: Option<&Step>) -> Self {
        if request.is_read() { links::impact(request, step) } else { writes::impact(request, step) }
    }

    /// Of a step that is yet to be taken, as far as the page shows it.
    pub fn of_step(step: &Step) -> Self {
        let by_request = step.request().map(|request| Self::of_request(&request, Some(step)));
        let by_words = step.announced_consequence().map(Self::Irreversible);
        by_request.filter(|impact| impact.consequence().is_some()).or(by_words).or(by_request).unwrap_or_default()
    }

    pub fn effect(self) -> Option<Effect> {
        match self {
            Self::Harmless => None,
            Self::Change => Some(Effect::Change),
            Self::Irreversible(_) => Some(Effect::Irreversible),
        }
    }

    pub fn consequence(self) -> Option<Consequence> {
        if let Self::Irreversible(consequence) = self { Some(consequence) } else { None }
    }

    /// Whether a yes to this is a yes to a request with that impact, when the same step makes it.
    pub fn covers(self, other: Self) -> bool {
        self.effect() >= other.effect()
    }
}
