//! What a control may be called besides its accessible name, and the label that a page draws beside a control without
//! tying the two together.

use crate::tree::Node;
use crate::{hint, name, role, text};
use protocol::capture::{Attribute, Flags};

/// A group with more elements and texts than this is more than one control with its label.
const MAX_GROUP_NODES: usize = 60;
const MAX_GROUP_DEPTH: usize = 4;
const MAX_LABEL_BYTES: usize = 80;
const MAX_LABEL_WORDS: usize = 5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Naming {
    pub placeholder: String,
    pub tooltip: String,
    /// The text beside it that is to become its name.
    pub label: String,
    /// The name that it had before its label or its row gave it one.
    pub replaced: Option<String>,
    /// The name comes from its row, and is only for reading: it does not identify the control.
    pub is_from_row: bool,
    /// The name ends with a number that is drawn as a badge.
    pub has_badge: bool,
}

impl Naming {
    pub fn of(node: Node, role: &str, name: &str, is_guessed: bool) -> Self {
        let placeholder = node.non_blank(Attribute::Placeholder).or(node.non_blank(Attribute::AriaPlaceholder));
        let placeholder = placeholder.map(text::clean).unwrap_or_default();
        let tooltip = node.non_blank(Attribute::Title).filter(|title| *title != name);
        let is_named_by_placeholder = || {
            name == placeholder
                && node.labels().next().is_none()
                && [Attribute::AriaLabel, Attribute::LabelledBy].iter().all(|&it| node.non_blank(it).is_none())
        };
        let label = match () {
            () if role::is_field(role) && (is_guessed || is_named_by_placeholder()) => {
                field_label(node, role, &placeholder)
            }
            () if is_guessed && is_switch(node, role, name) => switch_label(node),
            () => None,
        };
        Self {
            label: label.filter(|label| *label != name).unwrap_or_default(),
            tooltip: tooltip.map(text::clean).unwrap_or_default(),
            has_badge: ends_with_badge(node, name),
            placeholder,
            ..Self::default()
        }
    }
}

/// A text near a control.
struct NearbyText<'t> {
    holder: Node<'t>,
    words: String,
    is_heading: bool,
}

impl NearbyText<'_> {
    fn is_label_element(&self) -> bool {
        self.holder.tag() == "label"
    }

    /// As opposed to a title or a sentence.
    fn reads_as_label(&self) -> bool {
        !self.is_heading
            && self.words.split(' ').count() <= MAX_LABEL_WORDS
            && !self.words.ends_with(['.', '!', '…', '。', '！'])
    }

    fn is_level_with(&self, control: Node) -> bool {
        let (own, other) = (self.holder.rect(), control.rect());
        own.top < other.bottom && other.top < own.bottom
    }
}

fn contains(outer: Node, inner: Node) -> bool {
    (outer.index..outer.end()).contains(&inner.index)
}

fn ancestors<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> + Clone {
    std::iter::successors(node.parent(), |outer| outer.parent())
}

fn is_control(node: Node) -> bool {
    let role = role::of(node);
    role::is_field(role) || role::is_named_by_content(role) || (node.has(Flags::CLICKABLE) && node.tag() != "label")
}

/// The text that `piece` is a part of, unless it is hidden, a message, or belongs to a control.
fn nearby_text<'t>(piece: Node<'t>, control: Node) -> Option<NearbyText<'t>> {
    let is_read = !piece.has(Flags::GENERATED | Flags::TRANSPARENT) && !contains(control, piece);
    let own = piece.text().filter(|text| is_read && text.contains(char::is_alphabetic))?;
    let mut apart = ancestors(piece).take_while(|outer| !contains(*outer, control)).take(6);
    let is_foreign = |outer: Node| {
        is_control(outer)
            || outer.attribute(Attribute::LabelFor).is_some()
            || outer.has(Flags::TRANSPARENT)
            || outer.is_collapsed()
            || matches!(role::of(outer), "alert" | "status")
            || (role::of(outer) == "listitem" && ancestors(control).take(3).any(|own| role::of(own) == "listitem"))
    };
    if apart.clone().any(is_foreign) {
        return None;
    }
    let is_heading = apart.clone().any(|outer| role::of(outer) == "heading" && role::heading_level(outer) < 4);
    let holder = apart.clone().find(|outer| outer.tag() == "label").or_else(|| apart.next());
    let is_one_text = |holder: &Node| holder.descendants().take(20).all(|it| it.tag() != "br" && !it.has(Flags::BLOCK));
    let words = holder.filter(is_one_text).map_or_else(|| text::clean(own), name::visible_text);
    // A lone letter is an icon font's glyph.
    (2..=MAX_LABEL_BYTES).contains(&words.len()).then(|| NearbyText {
        holder: holder.unwrap_or(piece),
        words,
        is_heading,
    })
}

/// The texts of the smallest element around a control that has any, unless it holds a `rival` for them as well.
fn group_texts<'t>(control: Node<'t>, rival: impl Fn(Node) -> bool) -> Option<Vec<NearbyText<'t>>> {
    let is_group = |outer: &Node| {
        outer.end() - outer.index <= MAX_GROUP_NODES
            && !matches!(outer.tag(), "html" | "body" | "form" | "header")
            && !matches!(role::of(*outer), "main" | "dialog" | "navigation" | "banner" | "toolbar")
            && !outer.descendants().any(|inner| !contains(inner, control) && !contains(control, inner) && rival(inner))
    };
    ancestors(control).take(MAX_GROUP_DEPTH).take_while(is_group).find_map(|group| {
        let mut texts: Vec<_> = group.descendants().filter_map(|piece| nearby_text(piece, control)).collect();
        texts.dedup_by_key(|text| text.holder.index);
        (!texts.is_empty()).then_some(texts)
    })
}

/// The first text among the nodes at `indices`, unless a control comes before it. Only a near relative's text counts.
fn next_text<'t>(control: Node<'t>, indices: impl Iterator<Item = usize>) -> Option<NearbyText<'t>> {
    let outer = ancestors(control).take(MAX_GROUP_DEPTH).find(|outer| outer.text_bytes() > control.text_bytes())?;
    let nodes = indices.take(20).map_while(|index| control.tree.node(index).filter(|node| contains(outer, *node)));
    let mut nodes = nodes.take_while(|node| contains(*node, control) || !is_control(*node));
    nearby_text(nodes.find(|node| node.text().is_some_and(|text| text.contains(char::is_alphabetic)))?, control)
}

/// Whether a placeholder shows a format or an example, and so does not say what the field is for.
fn is_example(placeholder: &str) -> bool {
    let lower = placeholder.to_lowercase();
    placeholder.contains(|it: char| it.is_ascii_digit() || it == '@')
        || !placeholder.contains(char::is_alphabetic)
        || ["yy", "hh:", "xxx", "aaaa", "e.g", "://"].iter().any(|part| lower.contains(part))
}

fn field_label(field: Node, role: &str, placeholder: &str) -> Option<String> {
    // A field with no placeholder is named after any text before it anyway. What stands by a search box is a title.
    let takes_plain_text =
        !placeholder.is_empty() && role != "searchbox" && !placeholder.to_lowercase().starts_with("search");
    let mut texts = group_texts(field, |other| role::is_field(role::of(other))).unwrap_or_default();
    if let Some(at) = texts.iter().position(NearbyText::is_label_element) {
        return Some(texts.swap_remove(at).words);
    }
    texts.retain(|text| text.holder.index < field.index);
    let before = next_text(field, (0..field.index).rev())?;
    let is_tied = texts.len() == 1 || is_example(placeholder) || before.is_level_with(field);
    let is_label = before.is_label_element()
        || (before.reads_as_label() && (before.words.ends_with([':', '：']) || (takes_plain_text && is_tied)));
    is_label.then_some(before.words)
}

/// Whether a nameless control is a switch: by its role, its knob, its class, or the shape of a pill with no picture in it.
fn is_switch(node: Node, role: &str, name: &str) -> bool {
    let (width, height) = (node.rect().width(), node.rect().height());
    let is_pill = || {
        (14..=36).contains(&height)
            && (height * 3 / 2..=height * 5 / 2).contains(&width)
            && !name.ends_with(" icon")
            && node.subtree().take(10).all(|inner| !matches!(inner.tag(), "svg" | "img"))
    };
    match role {
        "switch" => true,
        "clickable" | "button" if node.attribute(Attribute::Knob).is_some() => true,
        "clickable" | "button" if width > height => {
            node.attribute(Attribute::Hints).is_some_and(hint::names_a_switch) || (role != "button" && is_pill())
        }
        _ => false,
    }
}

fn switch_label(switch: Node) -> Option<String> {
    if let Some(texts) = group_texts(switch, is_control) {
        return texts.into_iter().min_by_key(|text| text.is_heading && !text.is_level_with(switch)).map(|it| it.words);
    }
    let (before, after) = (next_text(switch, (0..switch.index).rev()), next_text(switch, switch.end()..));
    let sides = before.into_iter().chain(after);
    sides.min_by_key(|text| (!text.is_level_with(switch), text.is_heading)).map(|text| text.words)
}

/// Whether a name's last digits are in an element that is set apart from the rest, as a badge is.
fn ends_with_badge(node: Node, name: &str) -> bool {
    let holder = || {
        let last = node.descendants().take(20).filter(|it| it.text().is_some_and(|it| !it.trim().is_empty())).last()?;
        last.parent().filter(|holder| {
            holder.index != node.index && last.text().is_some_and(|it| !it.contains(char::is_alphabetic))
        })
    };
    name.ends_with(|last: char| last.is_ascii_digit() || last == '+')
        && holder()
            .is_some_and(|it| it.has(Flags::BLOCK | Flags::BOXED) || matches!(it.tag(), "span" | "sup" | "small"))
}
