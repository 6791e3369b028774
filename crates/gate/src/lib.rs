//! The one gate, as pure functions: what a step or a request does, and whether it may, given the mode and what the user
//! allowed.

mod impact;
mod permissions;
pub mod secrets;
#[cfg(test)]
mod tests;
mod verdict;

pub use impact::{Gesture, Impact, Request, Step, acts_and_redirects, fills_a_basket, records_consent};
pub use permissions::{Permissions, grant};
pub use verdict::{ASK_MODE_REFUSAL, Authority, Call, Verdict, denial, judge};
