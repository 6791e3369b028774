//! Shows the navigator each attached file once: an image whole, a document as far as it fits.

use super::{Flow, Run};
use crate::files;
use protocol::documents::Gap;
use protocol::ids::Origin;
use protocol::journal::{Attachment, Body, Notice, Output};
use words::t;

impl Run<'_> {
    pub(super) async fn show_files(&mut self) -> Flow {
        // A first file brings the tools for files.
        if self.team.offer.files == self.journal.state().files.is_empty() {
            self.open_epoch()?;
        }
        let (all, shown) = (self.journal.state().files.clone(), self.journal.state().files_shown);
        let new: Vec<_> = all.iter().zip(1..).filter(|(file, _)| file.from.is_none()).skip(shown).collect();
        for (file, number) in &new {
            let text = format!("Attached file {number}: {:?}", file.name);
            let mut output = Output { text, sources: [Origin::files()].into(), ..Output::default() };
            let share = self.context.budget_tokens / new.len() as u32;
            if let Some(problem) = self.add_contents(file, share, &mut output).await? {
                output.text += "\nIts contents cannot be shown to you. Say so if they matter.";
                self.journal.add(Body::Notice(Notice::new("unreadable_file", problem)));
            }
            self.journal.add(Body::Observation(output));
        }
        Ok(())
    }

    /// Gives what the user should be told if the model cannot have them.
    async fn add_contents(&mut self, file: &Attachment, tokens: u32, output: &mut Output) -> Flow<Option<String>> {
        let (blob, name) = (self.journal.host.store.blob(&file.id).await?, &file.name);
        let document = match files::parse(self.context, file, String::new(), None, blob).await {
            Ok(document) => document,
            Err(unreadable) => {
                output.text += &format!("\n{}", unreadable.message);
                return Ok(Some(match unreadable.code.as_str() {
                    "image" => t!("file-needs-vision", name = name),
                    "encrypted" => t!("file-encrypted", name = name),
                    "too_large" | "inflates_too_far" | "too_many_cells" => t!("file-too-much", name = name),
                    "unsupported" => t!("file-unreadable", name = name),
                    _ => t!("file-damaged", name = name),
                }));
            }
        };
        let parts = document.parts(self.context, tokens);
        let first = parts.first().cloned().unwrap_or_default();
        output.text += format!("{}\n{}", document.heading, first.text).trim_end();
        if parts.len() > 1 {
            output.text += "\n(That is its beginning. read_downloaded_file reads on, or all of it with question.)";
        }
        let is_unread = |gap| gap == Gap::Scanned || (gap == Gap::ScannedJpeg && !self.context.vision);
        if document.sections.iter().filter_map(|section| section.gap).any(is_unread) {
            self.journal.add(Body::Notice(Notice::new("unreadable_file", t!("file-scanned", name = name))));
        }
        match document.picture(self.context, first.scan).await {
            Ok(Some(image)) => self.attach(output, image).await?,
            Ok(None) => {}
            Err(_) => return Ok(Some(t!("file-bad-image", name = name))),
        }
        Ok(None)
    }

    /// Makes the downloads that an action began files of the conversation.
    pub(super) fn list_downloads(&mut self) {
        for download in std::mem::take(&mut self.context.page.downloads) {
            files::note_download(self.context, download);
        }
    }
}
