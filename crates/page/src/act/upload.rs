//! Gets a file into whatever takes it: an input, a button that opens the picker, or a drop zone.

use super::Action;
use super::pointer::Click;
use super::target::Control;
use crate::error::ActionError;
use base64::prelude::*;
use host::{Blob, quote};
use protocol::resources::{FindFileInput, SetInputFile, UploadOutcome};

impl Action<'_> {
    pub async fn upload(&mut self, control: &mut Control, name: &str, file: Blob) -> Result<String, ActionError> {
        self.confirm(control).await?;
        if !self.browser.ask_at(&control.address(), FindFileInput(control.address().node)).await? {
            // Only a click tells which input a button stands for.
            self.click(control, Click { button: Default::default(), count: 1 }).await?;
            self.settle().await;
            self.page_requests.wanted_file = false;
        }
        let (at, base64) = (control.address(), BASE64_STANDARD.encode(file.bytes));
        self.mark_changed();
        let give = SetInputFile { node: at.node, name: name.to_owned(), media_type: file.media_type, base64 };
        match self.browser.ask_at(&at, give).await? {
            UploadOutcome::Chosen => {
                Ok(format!("Chose {} for {control}. The form may still have to be sent.", quote(name)))
            }
            UploadOutcome::Dropped => {
                Ok(format!("Dropped {} on {control}. Check that the page shows it.", quote(name)))
            }
            UploadOutcome::Disabled => {
                Err(ActionError::Failed(format!("{control} is disabled. Do what the page asks for first.")))
            }
            UploadOutcome::Unwanted => {
                Err(ActionError::Failed(format!("{control} was clicked, but it takes no file. None was given.")))
            }
        }
    }
}
