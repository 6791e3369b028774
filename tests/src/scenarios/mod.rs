//! Pages, scripts and whole checks that both native and browser tests use.
#![allow(clippy::unwrap_used, reason = "these are parts of tests")]

pub mod approvals;
pub mod beacon;
pub mod book;
pub mod checks;
pub mod counter;
pub mod files;
pub mod hostile;
pub mod hostile_cases;
pub mod large_pages;
pub mod orders;
pub mod pdf;
pub mod rows;
pub mod schedules;
pub mod sign_up;
pub mod skills;
pub mod steps;
pub mod tides;
pub mod watches;
pub mod wire_formats;
pub mod workflows;
pub mod write_cases;
pub mod writes;
