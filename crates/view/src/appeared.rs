//! What a click has made appear, which is how the options of a dropdown without ARIA are known.

use crate::snapshot::Snapshot;
use protocol::ids::{DocumentId, NodeId};
use std::collections::{HashMap, HashSet};

pub struct NewText {
    pub node: NodeId,
    pub text: String,
    /// It was not shown before, with this or any other text.
    pub is_new_element: bool,
}

impl Snapshot {
    fn is_in(&self, document: usize, id: &DocumentId) -> bool {
        self.documents.get(document).is_some_and(|document| document.id == *id)
    }

    fn texts_in(&self, document: &DocumentId) -> Vec<(NodeId, &str)> {
        let is_message = |block: usize| {
            self.blocks.get(block).and_then(|it| self.lines.get(it.lines.start)).is_some_and(|line| line.is_message)
        };
        let marked = self
            .marked
            .iter()
            .filter(|it| self.is_in(it.document, document) && !it.text.is_empty() && !is_message(it.block));
        marked.map(|marked| (marked.node, marked.text.as_str())).collect()
    }

    /// The texts of a document that `before` did not show. Both captures must have marked the elements that hold text.
    pub fn texts_new_since(&self, before: &Self, document: &DocumentId) -> Vec<NewText> {
        let (then, now) = (before.texts_in(document), self.texts_in(document));
        let (kept, known): (HashSet<_>, HashSet<_>) = (now.iter().collect(), then.iter().collect());
        let nodes: HashSet<_> = then.iter().map(|it| it.0).collect();
        // An element that was only drawn anew says what one that has gone said.
        let mut gone: HashMap<&str, usize> = HashMap::new();
        then.iter().filter(|it| !kept.contains(it)).for_each(|it| *gone.entry(it.1).or_default() += 1);
        let mut new: Vec<_> = now.iter().enumerate().filter(|(_, it)| !known.contains(it)).collect();
        // Of equal texts, the new one is that nearest to texts which were not there at all.
        let unheard: Vec<_> = new.iter().filter(|(_, it)| !gone.contains_key(it.1)).map(|&(at, _)| at).collect();
        let distance = |at: usize| {
            let next = unheard.partition_point(|&other| other < at);
            unheard.iter().skip(next.saturating_sub(1)).take(2).map(|other| other.abs_diff(at)).min()
        };
        new.sort_by_key(|&(at, _)| (std::cmp::Reverse(distance(at)), at));
        new.retain(|(_, it)| gone.get_mut(it.1).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
        new.sort_by_key(|&(at, _)| at);
        let text = |(_, &(node, text)): (usize, &(NodeId, &str))| NewText {
            node,
            text: text.to_owned(),
            is_new_element: !nodes.contains(&node),
        };
        new.into_iter().map(text).collect()
    }

    /// The one text field that a document has gained since `before`.
    pub fn text_field_new_since(&self, before: &Self, document: &DocumentId) -> Option<NodeId> {
        let fields = |snapshot: &Self| -> HashSet<NodeId> {
            let shown = snapshot.controls.iter().filter(|it| snapshot.is_in(it.document, document) && !it.hidden);
            shown.filter(|it| matches!(it.role, "textbox" | "searchbox")).map(|it| it.node).collect()
        };
        let (then, now) = (fields(before), fields(self));
        now.difference(&then).next().copied().filter(|_| now.len() == then.len() + 1 && now.is_superset(&then))
    }
}
