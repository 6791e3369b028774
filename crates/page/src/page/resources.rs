//! What the page offers to the tools that fetch and save: its links and its kind.

use super::Page;
use super::capture::CaptureResult;
use super::reading::Reading;
use crate::error::ActionError;
use crate::links::SeenLinks;
use host::{PageError, TabEvent};
use protocol::capture::Capture;
use protocol::ids::{FrameId, TabId};
use protocol::resources::GetDocumentType;
use std::cell::RefMut;
use url::Url;

const WITH_ADDRESSES: Capture = Capture { addresses: true, all_classes: false, mark: None, earlier: None };

impl Page {
    pub fn links(&self) -> RefMut<'_, SeenLinks> {
        self.links.borrow_mut()
    }

    pub(crate) fn note_downloads(&mut self, tab_events: Vec<TabEvent>) {
        let download = |tab_event| if let TabEvent::Download(download) = tab_event { Some(download) } else { None };
        self.downloads.extend(tab_events.into_iter().filter_map(download));
    }

    /// Whether the address is a link on this page, or was one on a page or in a document that the run has read.
    pub async fn has_shown(&mut self, url: &Url) -> bool {
        let is_known = self.links().has(url);
        // A page that cannot be read shows no links.
        is_known || (self.capture(WITH_ADDRESSES).await.is_ok() && self.links().has(url))
    }

    /// Whether it is a web page that shows no text at all.
    pub(crate) async fn is_blank(&mut self) -> bool {
        let is_page =
            self.browser.ask(self.tab, FrameId::TOP, GetDocumentType).await.is_ok_and(|it| it.contains("html"));
        is_page
            && matches!(self.capture(Capture::default()).await, Ok(CaptureResult::Read(snapshot)) if !snapshot.contains_text(""))
    }

    /// Firefox lets no script into its viewer, so there a PDF is known only by that refusal.
    pub async fn may_show_pdf(&self) -> bool {
        match self.browser.ask(self.tab, FrameId::TOP, GetDocumentType).await {
            Ok(media_type) => media_type == "application/pdf",
            Err(error) => {
                matches!(error, PageError::Unreadable { url } if url.trim_start_matches("blob:").starts_with("http"))
            }
        }
    }

    /// A page for another tab. It may read the same sites, and its controls take none of this conversation's numbers.
    pub(crate) fn for_other_tab(&self, tab: TabId) -> Self {
        Self { readable: self.readable.clone(), budget_tokens: u32::MAX, ..Self::new(self.browser(), tab) }
    }

    /// The whole main content of a page from [`Self::for_other_tab`], whose sources, secrets and links become this one's.
    pub(crate) async fn read_other_tab(
        &mut self,
        other: &mut Self,
    ) -> Result<(String, Vec<(String, String)>), ActionError> {
        let text = other.read(Reading::Article, 1).await?;
        let mut links = Vec::new();
        if let CaptureResult::Read(snapshot) = other.capture(WITH_ADDRESSES).await? {
            self.links().add(snapshot.addresses());
            let all = snapshot.controls.iter().filter(|control| control.address.starts_with("http"));
            links.extend(all.map(|control| (control.name.clone(), control.address.clone())));
        }
        self.sources.get_mut().extend(other.take_sources());
        self.secrets.extend(other.take_secrets());
        Ok((text, links))
    }
}
