//! The page as workflows know it: where a run has got to, and controls by what they mean.

use super::Page;
use crate::tools::ToolError;
use protocol::workflow::{Meaning, Trail};
use view::{Found, Hit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    /// The `ref` for a control.
    Control(String),
    /// It is no control, and the only element with its text.
    Text,
    Several,
    Nothing,
}

impl Page {
    pub(crate) fn trail(&mut self) -> Option<Box<Trail>> {
        let top = self.reported.as_ref()?.documents.first()?;
        let appeared = std::mem::take(&mut self.appeared);
        Some(Box::new(Trail { address: top.url.clone(), document: top.id.clone(), appeared, ..Trail::default() }))
    }

    pub(crate) async fn locate(&mut self, meaning: &Meaning) -> Result<Located, ToolError> {
        let snapshot = self.snapshot(None).await?;
        let mut view = self.view(&snapshot);
        match view.by_meaning(meaning) {
            // Giving the number also takes the control's present state as the known one.
            Found::One(Hit::Control(index)) => return Ok(Located::Control(format!("[{}]", view.number(index)))),
            Found::Several(_) => return Ok(Located::Several),
            _ if view::is_role(&meaning.role) => return Ok(Located::Nothing),
            _ => {}
        }
        let found = self.resolve_text(&meaning.name, None).await.ok().map(|target| target.record);
        let is_it = found.is_some_and(|it| {
            view::fits(&meaning.name, &it.name) && (meaning.near.is_empty() || view::fits(&meaning.near, &it.context))
        });
        Ok(if is_it { Located::Text } else { Located::Nothing })
    }

    pub(crate) async fn has_line(&mut self, pattern: &str) -> Result<bool, ToolError> {
        Ok(self.snapshot(None).await?.has_line(pattern))
    }
}
