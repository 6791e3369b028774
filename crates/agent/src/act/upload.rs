//! Gets a file into whatever takes it: an input, a button that opens the picker, or a drop zone.

use super::{Action, Click, Control, quote};
use crate::host::Blob;
use crate::tools::ToolError;
use base64::prelude::*;
use protocol::resources::{GiveFile, Given, SeekInput};

impl Action<'_> {
    pub async fn upload(&mut self, control: &mut Control, name: &str, file: Blob) -> Result<String, ToolError> {
        self.confirm(control).await?;
        if !self.browser.ask_at(&control.address(), SeekInput(control.address().node)).await? {
            // Only a click tells which input a button stands for.
            self.click(control, Click { button: Default::default(), count: 1 }).await?;
            self.settle().await;
            self.asked.wanted_file = false;
        }
        let (at, base64) = (control.address(), BASE64_STANDARD.encode(file.bytes));
        self.touch();
        let give = GiveFile { node: at.node, name: name.to_owned(), media_type: file.media_type, base64 };
        match self.browser.ask_at(&at, give).await? {
            Given::Chosen => Ok(format!("Chose {} for {control}. The form may still have to be sent.", quote(name))),
            Given::Dropped => Ok(format!("Dropped {} on {control}. Check that the page shows it.", quote(name))),
            Given::Disabled => {
                Err(ToolError::Failed(format!("{control} is disabled. Do what the page asks for first.")))
            }
            Given::Unwanted => {
                Err(ToolError::Failed(format!("{control} was clicked, but it takes no file. None was given.")))
            }
        }
    }
}
