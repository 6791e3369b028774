//! The page as a watch reads it.

use super::Page;
use crate::error::ActionError;
use protocol::ids::Origin;
use protocol::watch::{Neighbour, SignInOffer};
use protocol::workflow::{ValueLocator, ValuePlace};
use std::collections::BTreeSet;

impl Page {
    /// As [`view::Snapshot::places_to_watch`].
    pub async fn places_to_watch(
        &mut self,
        value: &str,
        site: &Origin,
    ) -> Result<Vec<(ValuePlace, Vec<Neighbour>)>, ActionError> {
        Ok(self.snapshot(None).await?.places_to_watch(value, site))
    }

    /// As [`view::Snapshot::values_among`].
    pub async fn values_among(
        &mut self,
        locator: &ValueLocator,
        neighbours: &[Neighbour],
        site: &Origin,
    ) -> Result<BTreeSet<String>, ActionError> {
        Ok(self.snapshot(None).await?.values_among(locator, neighbours, site))
    }

    pub async fn has_words(&mut self, words: &str, site: &Origin) -> Result<bool, ActionError> {
        Ok(self.snapshot(None).await?.has_words(words, site))
    }

    /// Looks at the page afresh.
    pub async fn sign_in_offer(&mut self) -> Result<SignInOffer, ActionError> {
        self.forget_captures();
        Ok(self.snapshot(None).await?.sign_in_offer())
    }
}
