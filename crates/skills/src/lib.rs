//! Skills: Markdown files of advice for the model, which may name pages that they are for and bring HTTP tools.

mod active;
mod call;
mod error;
mod file;
mod http_tool;
mod import;
mod pattern;
mod shipped;
mod skill;
mod store;
#[cfg(test)]
mod tests;

pub use active::{ActiveSkills, advice_in, advice_message};
pub use import::fetch;
pub use skill::Skill;
pub use store::{delete, list, save, set};
