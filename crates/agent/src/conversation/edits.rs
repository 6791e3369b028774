//! What the user does to a conversation besides writing to it.

use super::Conversation;
use crate::prompt;
use host::{Blob, PageError, ReadableSites, SiteFilter, command_error};
use journal::drafts;
use page::{ActionError, Page, screenshot};
use protocol::ids::BlobId;
use protocol::journal::{Attachment, Body};
use protocol::port::{CommandError, ConversationEdit, MAX_FILES_PER_MESSAGE, Notes};
use protocol::tokens;
use words::t;

/// The notes are in every later request, so they must fit even a small window.
const MAX_NOTE_TOKENS: u32 = 500;

impl Conversation {
    pub async fn edit(&self, edit: ConversationEdit) -> Result<(), CommandError> {
        self.until_closed().await;
        self.journal().update_listing(self.is_running()).await?;
        match edit {
            ConversationEdit::Attach(files) => return self.attach(&files, MAX_FILES_PER_MESSAGE).await,
            ConversationEdit::AllowApi => drop(self.journal().add(Body::ApiAllowed)),
            ConversationEdit::AppendNote(note) => {
                let text = format!("{}\n{note}", self.journal().state().scratchpad).trim().to_owned();
                let window = self.journal().state().overview().context_tokens;
                if tokens::estimate(&note) > MAX_NOTE_TOKENS
                    || tokens::estimate(&text) > MAX_NOTE_TOKENS.max(window / 4)
                {
                    return Err(command_error(t!("note-too-long")));
                }
                self.journal().add(Body::Scratchpad { text });
                self.journal().add(Body::Guidance { text: format!("{} {note}", prompt::NOTE_ADDED) });
            }
            ConversationEdit::ClearNotes => {
                self.journal().add(Body::Scratchpad { text: String::new() });
                self.journal().add(Body::Guidance { text: prompt::NOTES_CLEARED.to_owned() });
            }
            // Calls must stay with their results, so a run does it between two steps.
            ConversationEdit::Compact if self.is_running() => self.shared.is_compaction_requested.set(true),
            ConversationEdit::Compact => {
                self.shared.compact().ok_or_else(|| command_error(t!("nothing-to-compact")))?
            }
        }
        Ok(self.journal().flush().await?)
    }

    pub fn notes(&self) -> Notes {
        let state = self.journal().state();
        Notes { scratchpad: state.scratchpad.clone(), ledger: state.ledger.clone() }
    }

    /// A picture of the conversation's tab for the user, with secrets and blocked sites covered.
    pub async fn screenshot(&self, whole_page: bool) -> Result<Blob, CommandError> {
        if self.is_running() {
            return Err(command_error(t!("screenshot-busy")));
        }
        let filter = SiteFilter::of(&self.journal().services.records.settings().await?);
        let tab = self.shared.browser.tab(self.shared.home).await.map_err(|_| command_error(t!("tab-closed")))?;
        let origin = tab.origin.ok_or_else(|| command_error(t!("page-unreadable", url = tab.url)))?;
        if filter.forbids(&origin.0) {
            return Err(command_error(t!("screenshot-blocked", site = origin.0)));
        }
        let mut page = Page::new(self.shared.browser.clone(), self.shared.home);
        page.set_readable(ReadableSites { all: true, filter, ..ReadableSites::default() });
        let taken = screenshot::for_the_user(&mut page, self.journal().masks(), whole_page).await;
        self.shared.browser.release().await;
        taken.map_err(|error| match error {
            ActionError::Page(PageError::Unreadable { url }) => command_error(t!("page-unreadable", url = url)),
            error => command_error(t!("screenshot-failed", reason = error.to_string())),
        })
    }

    /// Attaches all of the drafts or, on an error, none.
    pub(super) async fn attach(&self, drafts: &[Attachment], most: usize) -> Result<(), CommandError> {
        if drafts.len() > most {
            return Err(command_error(t!("too-many-files", count = most)));
        }
        let services = &self.journal().services;
        let own = |draft: &Attachment| BlobId(format!("{}/{}", self.id(), draft.id));
        // The command may be given again after a reply was lost.
        let is_new = |draft: &&Attachment| self.journal().state().files.iter().all(|file| file.id != own(draft));
        for draft in drafts.iter().filter(is_new) {
            services.store.put_blob(&own(draft), &services.store.blob(&draft.id).await?).await?;
        }
        for draft in drafts.iter().filter(is_new) {
            self.journal().add(Body::File(Attachment { id: own(draft), ..draft.clone() }));
        }
        self.journal().flush().await?;
        for draft in drafts {
            drafts::delete(services, &draft.id).await?;
        }
        Ok(())
    }
}
