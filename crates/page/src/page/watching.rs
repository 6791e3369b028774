//! The page as a watch reads it.

use super::Page;
use crate::error::ActionError;
use std::rc::Rc;
use view::Snapshot;

impl Page {
    /// What the page shows now, whatever was captured before.
    pub async fn look_afresh(&mut self) -> Result<Rc<Snapshot>, ActionError> {
        self.forget_captures();
        self.snapshot(None).await
    }
}
