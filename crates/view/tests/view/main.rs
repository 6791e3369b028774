//! The view's logic, on captures written by hand.
#![allow(clippy::unwrap_used, clippy::panic, reason = "all of this crate is tests")]

mod budgets;
mod changes;
mod finding;
mod lasting_numbers;
mod listings;
mod markup;
mod numbers;
mod rebuilding;
