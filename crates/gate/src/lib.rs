//! The one gate: whether a call may run, as a pure function of the mode, its effects and what the user allowed.

pub mod consequence;
mod permissions;
pub mod secrets;
#[cfg(test)]
mod tests;
mod verdict;

pub use permissions::{Permissions, grant};
pub use verdict::{ASK_MODE_REFUSAL, Authority, Call, Verdict, denial, judge};
