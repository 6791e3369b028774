//! Skills: Markdown files of advice for the model, which may name pages that they are for and HTTP tools.

mod file;
mod http_tool;
mod import;
mod kit;
mod pattern;
mod shelf;
mod shipped;
#[cfg(test)]
mod tests;

pub(crate) use http_tool::{HttpTool, PART};
pub use import::fetch;
pub(crate) use kit::{Kit, advice_in, told};
pub use shelf::{delete, list, save, set};

use pattern::Pattern;

/// A skill's file, read and checked.
#[derive(Clone, Debug)]
pub(crate) struct Skill {
    pub id: String,
    pub description: String,
    pub advice: String,
    pub urls: Vec<Pattern>,
    pub tools: Vec<HttpTool>,
}

impl Skill {
    fn needs_server(&self) -> bool {
        self.tools.iter().any(HttpTool::needs_server)
    }
}
