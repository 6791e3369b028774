//! Types that cross a boundary or are stored.
//!
//! Stored types ([`journal`], [`settings`] and what they hold) may gain fields that have a default. Any other change
//! needs a new format version and a migration.

pub mod act;
mod attachment;
pub mod capture;
pub mod cards;
mod defaults;
pub mod dev;
pub mod documents;
pub mod file_name;
pub mod formulas;
pub mod ids;
pub mod input;
pub mod journal;
pub mod model;
pub mod page;
pub mod passwords;
pub mod port;
pub mod recording;
pub mod resources;
pub mod rows;
pub mod schedule;
pub mod settings;
pub mod skills;
pub mod submission;
pub mod tables;
pub mod target;
pub mod text;
pub mod tokens;
pub mod tools;
pub mod watch;
pub mod workflow;
