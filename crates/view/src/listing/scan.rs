//! What one pass over a capture tells of each node, for finding listings.

use super::Place;
use crate::build::Visibility;
use crate::text::Fnv1a;
use crate::tree::{Node, Tree};
use crate::{name, role};
use protocol::capture::Attribute;
use std::collections::HashMap;

pub(super) struct Scan<'t> {
    pub tree: &'t Tree<'t>,
    /// For each node of the page, at its index.
    facts: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    pub place: Place,
    pub is_hidden: bool,
    /// In a menu, a site's header or footer, or a sidebar.
    pub is_aside: bool,
    /// How many table rows it is in.
    pub rows_around: u32,
    /// The index of the nearest heading before it.
    heading: Option<usize>,
}

impl<'t> Scan<'t> {
    pub fn of(tree: &'t Tree<'t>) -> Self {
        let screen = Visibility::of_screen(tree.viewport, tree.scroll);
        let (mut facts, mut turns, mut heading) = (Vec::new(), HashMap::<u64, u32>::new(), None);
        let mut open: Vec<(usize, Visibility, Facts)> = Vec::new();
        for node in tree.root().into_iter().flat_map(Node::subtree) {
            while open.pop_if(|(end, ..)| *end <= node.index).is_some() {}
            let (around, outer) = open.last().map_or((screen, Facts::default()), |it| (it.1, it.2));
            if node.text().is_some() {
                facts.push(outer);
                continue;
            }
            let (visibility, role) = (around.at(node), role::of(node));
            let path = Fnv1a(outer.place.path).text(node.tag()).0;
            let turn = turns.entry(path).or_default();
            let is_aside = matches!(role, "navigation" | "banner" | "contentinfo" | "complementary")
                || matches!(role, "menu" | "menubar" | "tablist" | "toolbar");
            let own = Facts {
                place: Place { path, turn: std::mem::replace(turn, *turn + 1) },
                is_hidden: visibility.is_hidden(),
                is_aside: outer.is_aside || is_aside,
                rows_around: outer.rows_around,
                heading,
            };
            if role == "heading" && !own.is_hidden {
                heading = Some(node.index);
            }
            facts.push(own);
            let inner = Facts { rows_around: own.rows_around + u32::from(role == "row"), ..own };
            open.push((node.end(), visibility.inside(node), inner));
        }
        Self { tree, facts }
    }

    pub fn facts(&self, node: Node) -> Facts {
        self.facts.get(node.index).copied().unwrap_or_default()
    }

    /// The page's elements that can be seen, or scrolled to.
    pub fn shown_elements(&self) -> impl Iterator<Item = Node<'t>> {
        let all = self.tree.root().into_iter().flat_map(Node::subtree);
        all.filter(|node| node.text().is_none() && !self.facts(*node).is_hidden)
    }

    /// Its caption or name, or else its section's heading.
    pub fn title_of(&self, root: Node) -> String {
        let caption = root.children().take(4).find(|child| child.tag() == "caption");
        let own = caption.map_or_else(|| name::of(root, false), name::visible_text);
        let heading = self.facts(root).heading.and_then(|index| self.tree.node(index));
        if own.is_empty() { heading.map(name::visible_text).unwrap_or_default() } else { own }
    }
}

pub(super) fn self_and_ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |node| node.parent())
}

pub(super) fn language_of(node: Node) -> String {
    self_and_ancestors(node).find_map(|it| it.non_blank(Attribute::Lang)).unwrap_or_default().to_owned()
}

/// Its classes, without those that apply only in some state, such as `disabled:opacity-50`.
pub(super) fn classes(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.attribute(Attribute::Class).unwrap_or_default().split_ascii_whitespace().filter(|it| !it.contains(':'))
}

/// Whether one of its classes has one of these parts, which are in lower case.
pub(super) fn has_class_with(node: Node, parts: &[&str]) -> bool {
    let has = |class: &str, part: &str| {
        class.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
    };
    classes(node).any(|class| parts.iter().any(|part| has(class, part)))
}
