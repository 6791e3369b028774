//! The page as workflows know it: controls by their role, name and surroundings, and values by the words around them.

use super::Page;
use crate::error::ActionError;
use protocol::capture::Mark;
use protocol::ids::Origin;
use protocol::workflow::{ElementLocator, ValueLocator};
use std::collections::BTreeSet;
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

    /// As [`view::View::by_locator_in_modal`]. Gives the control's number.
    pub async fn locate_in_modal(
        &mut self,
        locator: &ElementLocator,
        next: &ElementLocator,
    ) -> Result<Option<String>, ActionError> {
        let snapshot = self.snapshot(None).await?;
        let mut view = self.view(&snapshot);
        let Found::One(Hit::Control(index)) = view.by_locator_in_modal(locator, next) else { return Ok(None) };
        Ok(Some(format!("[{}]", view.number(index))))
    }

    /// The different values that fit the locator.
    pub async fn values_at(&mut self, locator: &ValueLocator, site: &Origin) -> Result<BTreeSet<String>, ActionError> {
        self.forget_captures();
        Ok(self.snapshot(None).await?.values_at(locator, site))
    }

    pub async fn shows_sign_in(&mut self) -> Result<bool, ActionError> {
        Ok(self.snapshot(None).await?.shows_sign_in())
    }

    pub async fn has_line(&mut self, pattern: &str) -> Result<bool, ActionError> {
        Ok(self.snapshot(None).await?.has_line(pattern))
    }
}
