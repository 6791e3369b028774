//! A skill's file, read and checked.

use crate::http_tool::HttpTool;
use crate::pattern::Pattern;

#[derive(Clone, Debug)]
pub struct Skill {
    pub id: String,
    pub description: String,
    pub advice: String,
    /// The pages that it is for. A skill that has any is a site adapter, and loads itself on them.
    pub urls: Vec<Pattern>,
    pub tools: Vec<HttpTool>,
    /// The user wrote, imported or edited it, so its advice may be private.
    pub is_own: bool,
}

impl Skill {
    pub(crate) fn needs_server(&self) -> bool {
        self.tools.iter().any(HttpTool::needs_server)
    }
}
