//! Looks at the page's tables and runs of cards.

use super::{Page, Target};
use crate::error::ActionError;
use host::{FrameInfo, PageError};
use protocol::capture::{Capture, Mark};
use protocol::ids::{DocumentId, FrameId, Origin};
use std::collections::BTreeSet;
use view::Tree;
use view::listing::{self, Listing};

const FOR_LISTINGS: Capture = Capture { addresses: true, all_classes: true, mark: None, earlier: None };

/// A look at a listing, and where that is.
#[derive(Clone, Debug)]
pub struct FoundListing {
    pub listing: Listing,
    pub origin: Origin,
    pub(crate) frame: FrameId,
    pub(crate) document: DocumentId,
    pub(crate) url: String,
    /// The capture reached its size limit.
    pub(crate) is_cut: bool,
}

impl Page {
    /// The listings of every frame that may be read, or those at `near`.
    pub async fn listings(&mut self, near: Option<&Target>) -> Result<Vec<FoundListing>, ActionError> {
        let near = near.filter(|near| near.address.document != DocumentId::default());
        let frames: Vec<_> = match (near, self.browser.frames(self.tab).await?.as_slice()) {
            (Some(near), _) => vec![(near.address.frame, near.origin.clone())],
            (None, [FrameInfo { id, origin: Some(origin), .. }]) if self.is_readable(origin) => {
                vec![(*id, origin.clone())]
            }
            // The view knows which frames are shown.
            (None, _) => self.snapshot(None).await?.documents.iter().map(|it| (it.frame, it.origin.clone())).collect(),
        };
        let mut found = Vec::new();
        for (frame, origin) in frames {
            let node = near.map(|near| near.address.node);
            let request = Capture { mark: node.map(Mark::Node), ..FOR_LISTINGS };
            match self.read_listings(frame, &origin, request, |tree| Listing::all_in(tree, node)).await {
                Ok(listings) => found.extend(listings),
                // An inner frame, such as an advert's, may have gone since the page was captured.
                Err(PageError::Stale | PageError::Unreadable { .. }) if frame != FrameId::TOP && near.is_none() => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(found)
    }

    /// The listing as it is now. [`PageError::Stale`] if its frame has gone to another site.
    pub(crate) async fn look_again(&mut self, known: &FoundListing) -> Result<Option<FoundListing>, PageError> {
        let read = |tree: &Tree| Vec::from_iter(Listing::find_again(tree, &known.listing.identity));
        Ok(self.read_listings(known.frame, &known.origin, FOR_LISTINGS, read).await?.pop())
    }

    /// The tab's language, if it shows each of these numbers just as it is written. One that cannot be read shows none.
    pub async fn language_showing(&mut self, numbers: &BTreeSet<&str>) -> Option<String> {
        let origin = self.browser.tab(self.tab).await.ok()?.origin?;
        let read = |tree: &Tree, _: String| listing::language_showing(tree, numbers);
        self.read_frame(FrameId::TOP, &origin, Capture { addresses: false, ..FOR_LISTINGS }, read).await.ok()?
    }

    async fn read_listings(
        &mut self,
        frame: FrameId,
        origin: &Origin,
        request: Capture,
        read: impl FnOnce(&Tree) -> Vec<Listing>,
    ) -> Result<Vec<FoundListing>, PageError> {
        let located = |tree: &Tree, url: String| {
            let (document, is_cut) = (tree.document(), tree.is_partial());
            let locate = |listing| FoundListing {
                listing,
                origin: origin.clone(),
                frame,
                document: document.clone(),
                url: url.clone(),
                is_cut,
            };
            read(tree).into_iter().map(locate).collect()
        };
        self.read_frame(frame, origin, request, located).await
    }

    /// Gives `read` a capture of one frame and its address, if it shows `origin` both before and after.
    async fn read_frame<T>(
        &mut self,
        frame: FrameId,
        origin: &Origin,
        request: Capture,
        read: impl FnOnce(&Tree, String) -> T,
    ) -> Result<T, PageError> {
        self.address_on(frame, origin).await?;
        let reply = self.browser.ask(self.tab, frame, request).await?;
        let url = self.address_on(frame, origin).await?;
        self.add_source(origin.clone());
        self.note_messages(&reply.messages);
        let capture = reply.into_whole("").map_err(super::capture::other_version)?;
        let tree = Tree::parse(&capture).map_err(super::capture::other_version)?;
        self.secrets.extend(tree.secrets.iter().map(|secret| (*secret).to_owned()));
        Ok(read(&tree, url))
    }

    async fn address_on(&self, frame: FrameId, origin: &Origin) -> Result<String, PageError> {
        let frames = self.browser.frames(self.tab).await?;
        let shown = frames.into_iter().find(|it| it.id == frame && it.origin.as_ref() == Some(origin));
        shown.filter(|_| self.is_readable(origin)).map(|frame| frame.url).ok_or(PageError::Stale)
    }
}
