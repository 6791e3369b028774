//! The page as workflows know it: where a run has got to, and controls by their role, name and surroundings.

use super::Page;
use crate::error::ActionError;
use protocol::capture::Mark;
use protocol::workflow::{ElementLocator, StepTrace};
use view::{Found, Hit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    /// The `ref` for a control, or for one of several equal texts.
    Control(String),
    /// It is no control, and the only element with its text.
    Text,
    Several,
    Nothing,
}

impl Page {
    /// Where the run now is, and what is new on the page since this was last called.
    pub fn take_step_trace(&mut self) -> Option<Box<StepTrace>> {
        let top = self.reported.as_ref()?.documents.first()?;
        let appeared = std::mem::take(&mut self.appeared);
        Some(Box::new(StepTrace {
            address: top.url.clone(),
            document: top.id.clone(),
            appeared,
            ..StepTrace::default()
        }))
    }

    pub async fn locate(&mut self, locator: &ElementLocator) -> Result<Located, ActionError> {
        // The number that is found here is chosen on the present page.
        self.numbers.confirm_carried();
        let snapshot = self.snapshot(None).await?;
        let mut view = self.view(&snapshot);
        match view.by_locator(locator) {
            // Numbering it also records its present state, so that the call does not refuse it as changed.
            Found::One(Hit::Control(index)) => return Ok(Located::Control(format!("[{}]", view.number(index)))),
            Found::Several(_) => return Ok(Located::Several),
            _ if view::is_role(&locator.role) => return Ok(Located::Nothing),
            _ => {}
        }
        let snapshot = self.snapshot(Some(Mark::TextHolders)).await?;
        let mut view = self.view(&snapshot);
        let is_only_one = matches!(view.by_text(&locator.name, None), Found::One(_));
        let number = match view.text_by_locator(locator) {
            Found::One(_) if is_only_one => return Ok(Located::Text),
            Found::One(hit) => view.number_text(hit, &Mark::TextHolders),
            _ => None,
        };
        Ok(number.map_or(Located::Nothing, |number| Located::Control(format!("[{number}]"))))
    }

    pub async fn has_line(&mut self, pattern: &str) -> Result<bool, ActionError> {
        Ok(self.snapshot(None).await?.has_line(pattern))
    }
}
