//! What the user does to a conversation besides writing to it.

use crate::context::compaction;
use crate::gate::{Fence, Readable};
use crate::host::{Blob, PageError};
use crate::page::Page;
use crate::tools::{ToolError, screenshot};
use crate::{Conversation, files, prompt, refusal};
use protocol::ids::BlobId;
use protocol::journal::{Attachment, Body, Epoch, Notice};
use protocol::port::{Amendment, FILES_PER_MESSAGE, Notes, Refusal};
use protocol::tokens;
use words::t;

/// The notes must fit every later request, even in a small window.
const NOTE_TOKENS: u32 = 500;

impl Conversation {
    pub async fn amend(&self, amendment: Amendment) -> Result<(), Refusal> {
        self.until_closed().await;
        self.journal.list(self.is_running()).await?;
        match amendment {
            Amendment::Attach(files) => return self.attach(files).await,
            Amendment::AllowApi => drop(self.journal.add(Body::ApiAllowed)),
            Amendment::AppendNote(note) => {
                let text = format!("{}\n{note}", self.journal.state().scratchpad).trim().to_owned();
                let window = self.journal.state().overview().context_tokens;
                if tokens::estimate(&note) > NOTE_TOKENS || tokens::estimate(&text) > NOTE_TOKENS.max(window / 4) {
                    return Err(refusal(t!("note-too-long")));
                }
                self.journal.add(Body::Scratchpad { text });
                self.journal.add(Body::Guidance { text: format!("{} {note}", prompt::NOTE_ADDED) });
            }
            Amendment::ClearNotes => {
                self.journal.add(Body::Scratchpad { text: String::new() });
                self.journal.add(Body::Guidance { text: prompt::NOTES_CLEARED.to_owned() });
            }
            // Calls must stay with their results, so a run does it between two steps.
            Amendment::Compact if self.is_running() => self.compacting.set(true),
            Amendment::Compact => self.compact().ok_or_else(|| refusal(t!("nothing-to-compact")))?,
        }
        Ok(self.journal.flush().await?)
    }

    pub fn notes(&self) -> Notes {
        let state = self.journal.state();
        Notes { scratchpad: state.scratchpad.clone(), ledger: state.ledger.clone() }
    }

    /// A picture of the conversation's tab for the user, with secrets and blocked sites covered.
    pub async fn screenshot(&self, whole_page: bool) -> Result<Blob, Refusal> {
        if self.is_running() {
            return Err(refusal(t!("screenshot-busy")));
        }
        let fence = Fence::of(&self.journal.host.records.settings().await?);
        let tab = self.browser.tab(self.home).await.map_err(|_| refusal(t!("tab-closed")))?;
        let origin = tab.origin.ok_or_else(|| refusal(t!("page-unreadable", url = tab.url)))?;
        if fence.bars(&origin.0) {
            return Err(refusal(t!("screenshot-blocked", site = origin.0)));
        }
        let mut page = Page::new(self.browser.clone(), self.home);
        page.set_readable(Readable { all: true, fence, ..Readable::default() });
        let taken = screenshot::for_the_user(&mut page, self.journal.masks(), whole_page).await;
        self.browser.release().await;
        taken.map_err(|error| match error {
            ToolError::Page(PageError::Unreadable { url }) => refusal(t!("page-unreadable", url = url)),
            error => refusal(t!("screenshot-failed", reason = error.to_string())),
        })
    }

    /// Replaces the whole transcript with its summary. `None` if there is nothing to replace.
    pub(crate) fn compact(&self) -> Option<()> {
        let (_, epoch) = self.journal.state().epoch.clone()?;
        let summary = compaction::whole(&self.journal.events(), &self.journal.state(), &epoch)?;
        self.journal.add(Body::Epoch(Epoch { summary, keep_from: self.journal.next_seq(), ..epoch }));
        self.journal.add(Body::Notice(Notice::new("compacted", t!("compacted-on-request"))));
        Some(())
    }

    /// All or none.
    async fn attach(&self, drafts: Vec<Attachment>) -> Result<(), Refusal> {
        if drafts.len() > FILES_PER_MESSAGE {
            return Err(refusal(t!("too-many-files", count = FILES_PER_MESSAGE)));
        }
        let host = &self.journal.host;
        let own = |draft: &Attachment| BlobId(format!("{}/{}", self.id(), draft.id));
        // The command may be given again after a reply was lost.
        let is_new = |draft: &&Attachment| self.journal.state().files.iter().all(|file| file.id != own(draft));
        for draft in drafts.iter().filter(is_new) {
            host.store.put_blob(&own(draft), &host.store.blob(&draft.id).await?).await?;
        }
        for draft in drafts.iter().filter(is_new) {
            self.journal.add(Body::File(Attachment { id: own(draft), ..draft.clone() }));
        }
        self.journal.flush().await?;
        for draft in &drafts {
            files::drop_draft(host, &draft.id).await?;
        }
        Ok(())
    }
}
