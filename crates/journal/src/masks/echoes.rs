//! Masks a short secret where a site repeats it: on the page that it was typed into, and on the one that answers.
//! Anywhere else, the same few characters are far more likely to be a year or an amount.

use super::{Masks, chance, places_of, replace};
use gate::secrets::{names_in, typed_text};
use protocol::ids::DocumentId;
use protocol::journal::Body;
use std::collections::BTreeSet;

const PAGES: usize = 2;

#[derive(Default)]
pub struct Echoes {
    /// The names of the secrets that were just typed.
    names: BTreeSet<String>,
    /// The page that was last seen before the typing, and those since.
    documents: Vec<DocumentId>,
}

impl Echoes {
    /// Takes in the conversation's next event, and masks it.
    pub fn hide_in_next(&mut self, body: &mut Body, masks: &Masks) {
        match body {
            Body::ToolCall(call) => {
                for name in typed_text(&call.arguments).into_iter().flat_map(names_in) {
                    self.names.insert(name.to_owned());
                    self.documents.drain(..self.documents.len().saturating_sub(1));
                }
            }
            Body::Observation(output) | Body::ToolResult { output, .. } => {
                if let Some(trace) = output.trace.as_ref().filter(|trace| !trace.document.0.is_empty()) {
                    self.see(&trace.document);
                }
                let quoted = output.trace.iter_mut().flat_map(|trace| trace.quotations_mut());
                quoted.chain([&mut output.text]).for_each(|text| self.hide(text, masks));
            }
            Body::End { .. } => self.names.clear(),
            _ => {}
        }
    }

    fn see(&mut self, document: &DocumentId) {
        if !self.documents.contains(document) {
            self.documents.push(document.clone());
        }
        if self.documents.len() > PAGES {
            (self.names, self.documents) = (BTreeSet::new(), vec![document.clone()]);
        }
    }

    fn hide(&self, text: &mut String, masks: &Masks) {
        let mut found = Vec::new();
        for typed in masks.stored.iter().filter(|stored| self.names.contains(&stored.name)) {
            let places = places_of(&typed.form, text)
                .filter(|at| chance::stands_alone_and_undated(text, at) && !super::is_in_placeholder(text, at));
            found.extend(places.map(|at| (at, typed.mask.as_str())));
        }
        replace(text, found);
    }
}
