//! All the text of a field or an editor, of which the view shows only a part.

use super::{Page, Target};
use crate::error::{ActionError, operator};
use crate::text::HeldText;
use protocol::act::{Field, InspectField};
use protocol::page::NodeAddress;
use protocol::text::{ReadText, TextKind};
use std::ops::Range;

/// A longer excerpt loses its middle.
const MAX_EXCERPT_CHARS: usize = 240;

impl Page {
    /// `address` is that of the field, or of anything else in its document.
    pub(crate) async fn text_of(&self, address: &NodeAddress, field: &Field) -> Result<HeldText, ActionError> {
        if field.text_kind == Some(TextKind::Code) {
            operator(&*self.browser)?.reach_code_editors(address.tab, address.frame).await?;
        }
        let mut held = HeldText::from(self.browser.ask_at(address, ReadText(field.node)).await?);
        held.keep_from_search(&self.masks.places_in(&held.text));
        Ok(held)
    }

    /// One page of the text of a field with several lines, with any formatting as Markdown. `None` for another
    /// control, and for a text with a password in it, which only the view can mask.
    pub async fn read_field(&mut self, target: &Target, page: u32) -> Result<Option<String>, ActionError> {
        if !matches!(target.record.role.as_str(), "textbox" | "searchbox" | "combobox") {
            return Ok(None);
        }
        let field = self.browser.ask_at(&target.address, InspectField(target.address.node)).await?;
        if field.text_kind.is_none_or(|kind| kind == TextKind::SingleLine) {
            return Ok(None);
        }
        let held = self.text_of(&target.address, &field).await?;
        if held.is_secret {
            return Ok(None);
        }
        self.sources.get_mut().insert(target.origin.clone());
        let mut text = held.markdown();
        // A page may end in the middle of a secret, which could not be masked afterwards.
        self.masks.hide(&mut text);
        if text.trim().is_empty() {
            return Ok(Some("The field is empty.".to_owned()));
        }
        Ok(Some(view::paged_value(&text, page, self.budget_tokens)?))
    }

    /// These bytes and the words around them, in quotes. `None` if the text has a secret, as a part of one would not be
    /// masked.
    pub(crate) fn quote_excerpt(&self, held: &HeldText, bytes: &Range<usize>) -> Option<String> {
        if held.is_secret || self.masks.occur_in(&held.text) {
            return None;
        }
        let excerpt: Vec<char> = held.excerpt(bytes).chars().collect();
        Some(view::quote(&match excerpt.len().checked_sub(MAX_EXCERPT_CHARS) {
            Some(extra @ 1..) => {
                let (start, rest) = excerpt.split_at(MAX_EXCERPT_CHARS / 2);
                start.iter().chain(&['…']).chain(&rest[extra..]).collect()
            }
            _ => String::from_iter(excerpt),
        }))
    }
}
