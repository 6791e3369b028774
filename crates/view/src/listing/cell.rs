//! The value of a cell: what a person reads there, without the widgets around it.

use super::scan::has_class_with;
use super::{Cell, Column};
use crate::tree::Node;
use crate::{name, role, text};
use protocol::capture::{Attribute, Flags};

/// A part that is positioned this far above or left of its parent was moved there to hide it.
const OFF_PAGE_PX: i32 = 900;
const SORT_ARROWS: [char; 13] = ['▲', '▼', '△', '▽', '▴', '▾', '↑', '↓', '↕', '⇅', '⬆', '⬇', ' '];
/// What a style sheet may draw before or after a number, as a part of it.
const SIGNS_BEFORE: [char; 7] = ['-', '−', '(', '$', '€', '£', '¥'];
const SIGNS_AFTER: [char; 6] = [')', '%', '$', '€', '£', '¥'];
const LOADING_WORDS: [&str; 7] =
    ["loading", "loading more", "chargement", "wird geladen", "cargando", "加载中", "正在加载"];

#[derive(Default)]
pub(super) struct Content {
    pub text: String,
    pub address: String,
    /// The state of its checkbox, if it has one.
    pub checked: Option<bool>,
    pub has_field: bool,
    /// It has text besides the values of fields.
    pub has_own_text: bool,
    /// What its first picture or icon is called.
    picture: String,
    /// It offers several labelled choices, of which only the chosen are its value.
    has_choices: bool,
    /// A drawn sign that counts if a number follows it.
    sign: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Value,
    /// Filters and marks of sorting are left out.
    Heading,
}

/// Whether an element is hidden, in a cell that is not.
pub(super) fn is_unseen(node: Node) -> bool {
    let (own, outer) = (node.rect(), node.parent().map(Node::rect).unwrap_or_default());
    let is_off_page =
        own.right < outer.left.saturating_sub(OFF_PAGE_PX) || own.bottom < outer.top.saturating_sub(OFF_PAGE_PX);
    node.has(Flags::TRANSPARENT)
        || node.is_collapsed()
        || (is_off_page && node.has(Flags::POSITIONED) && !node.has(Flags::FIXED))
}

/// An icon font draws a word such as `arrow_upward` as one picture.
pub(super) fn is_icon_word(node: Node) -> bool {
    has_class_with(node, &["material-icons", "material-symbols"]) || node.tag() == "mat-icon"
}

impl Content {
    pub fn of(root: Node, purpose: Purpose) -> Self {
        let (mut content, mut boxes, mut at) = (Self::default(), Vec::new(), root.index);
        content.has_choices = purpose == Purpose::Value && root.subtree().filter_map(toggle_of_label).nth(1).is_some();
        while let Some(node) = root.tree.node(at).filter(|_| at < root.end()) {
            while boxes.pop_if(|end: &mut usize| *end <= at).is_some() {
                text::push_space(&mut content.text);
            }
            if node.has(Flags::BLOCK | Flags::BOXED) || node.tag() == "br" {
                text::push_space(&mut content.text);
                boxes.push(node.end());
            }
            at = if content.take_in(node, purpose, node.index == root.index) { at + 1 } else { node.end() };
        }
        text::trim_end(&mut content.text);
        if content.text.is_empty() && content.checked.is_none() {
            content.text = std::mem::take(&mut content.picture);
        }
        if purpose == Purpose::Heading && content.text.contains(char::is_alphanumeric) {
            content.text = content.text.trim_matches(SORT_ARROWS).to_owned();
        }
        content
    }

    /// Returns whether what the node holds is to be read too.
    fn take_in(&mut self, node: Node, purpose: Purpose, is_root: bool) -> bool {
        if let Some(piece) = node.text() {
            if node.has(Flags::GENERATED) && !node.has(Flags::BLOCK | Flags::BOXED | Flags::TRANSPARENT) {
                self.take_in_drawn(piece);
            } else if !node.has(Flags::GENERATED | Flags::TRANSPARENT) {
                let sign = std::mem::take(&mut self.sign);
                if piece.trim_start_matches(SIGNS_BEFORE).starts_with(|first: char| first.is_ascii_digit()) {
                    self.text += &sign;
                }
                text::append(&mut self.text, piece);
                self.has_own_text |= !text::is_blank(piece);
            }
            return false;
        }
        let role = role::of(node);
        // A checkbox is often transparent, on top of a drawing.
        if role::is_toggle(role) {
            self.checked = Some(is_checked(node));
            return false;
        }
        if self.has_choices && toggle_of_label(node).is_some_and(|toggle| !is_checked(toggle)) {
            return false;
        }
        if is_unseen(node) || is_icon_word(node) || (purpose == Purpose::Heading && !is_root && marks_sorting(node)) {
            return false;
        }
        // Lists often put links such as "Edit | Trash" under a row's title.
        let is_beside_value = || node.parent().is_some_and(|parent| parent.text_bytes() > node.text_bytes());
        if !is_root && has_class_with(node, &["-actions", "_actions"]) && is_beside_value() {
            return false;
        }
        if role::is_field(role) {
            self.has_field = true;
            if purpose == Purpose::Value {
                text::append(&mut self.text, &format!(" {} ", field_value(node)));
            }
            return false;
        }
        match role {
            "link" if self.address.is_empty() => {
                let address = node.attribute(Attribute::Address).filter(|it| !it.starts_with("javascript:"));
                self.address = address.unwrap_or_default().to_owned();
            }
            // The name of an icon button, such as "Delete", is no data.
            "button" if node.text_bytes() == 0 => return false,
            "img" if self.picture.is_empty() && !node.is(Attribute::AriaHidden, "true") => {
                self.picture = name::of(node, false);
            }
            "progressbar" | "meter" if node.text_bytes() == 0 => self.picture = field_value(node),
            _ => {}
        }
        if matches!(node.tag(), "del" | "s" | "strike" | "ins") {
            text::push_space(&mut self.text);
        }
        // Raised digits are kept apart from the number before them: `19^99`.
        let is_digit = |it: char| it.is_ascii_digit();
        if node.tag() == "sup"
            && self.text.ends_with(is_digit)
            && node.descendants().take(4).find_map(Node::text).is_some_and(|raised| raised.starts_with(is_digit))
        {
            self.text.push('^');
        }
        true
    }

    /// Of what a style sheet draws, only the signs that touch a number are data.
    fn take_in_drawn(&mut self, piece: &str) {
        let follows_number = self.text.ends_with(|last: char| last.is_ascii_digit());
        if follows_number && piece.trim_matches(SIGNS_AFTER).trim().is_empty() {
            text::append(&mut self.text, piece);
        } else if !follows_number && piece.trim_matches(SIGNS_BEFORE).is_empty() {
            self.sign += piece;
        }
    }

    /// `root` is what it was read from. If the page has cut the text short and has all of it in a tooltip, that is used.
    pub fn into_cell(self, root: Node, column: Column) -> Cell {
        let Self { mut text, address, checked, has_choices, .. } = self;
        let is_checkbox = text.is_empty() && checked.is_some();
        if is_checkbox && checked == Some(true) {
            text = "checked".to_owned();
        }
        let whole = cut_of(&text).and_then(|(start, end)| {
            let tooltips =
                root.subtree().flat_map(|it| [Attribute::Title, Attribute::AriaLabel].map(|name| it.non_blank(name)));
            let fits = |whole: &String| {
                *whole != text
                    && whole.len() > start.len() + end.len()
                    && whole.starts_with(start)
                    && whole.ends_with(end)
            };
            tooltips.flatten().map(text::clean).find(fits)
        });
        let is_shortened = whole.is_none() && cut_of(&text).is_some_and(|(_, end)| end.is_empty());
        let checked = checked.filter(|_| !is_checkbox && !has_choices);
        Cell { column, text: whole.unwrap_or(text), address, is_checkbox, checked, is_shortened }
    }
}

pub(super) fn is_checked(toggle: Node) -> bool {
    toggle.has(Flags::CHECKED) || toggle.is(Attribute::AriaChecked, "true")
}

/// The checkbox or radio button that a node is the label of.
fn toggle_of_label(node: Node<'_>) -> Option<Node<'_>> {
    if node.tag() != "label" {
        return None;
    }
    node.labelled().into_iter().chain(node.descendants().take(20)).find(|it| role::is_toggle(role::of(*it)))
}

/// The first text in an element, though it is hidden.
pub(super) fn unseen_text(node: Node) -> String {
    let texts = node.descendants().take(50).filter(|it| !it.has(Flags::GENERATED)).filter_map(Node::text);
    texts.map(text::clean).find(|text| text.contains(char::is_alphabetic)).unwrap_or_default()
}

/// What stands before and after a text's last ellipsis.
fn cut_of(text: &str) -> Option<(&str, &str)> {
    let (start, end) = text.rsplit_once('…').or_else(|| text.rsplit_once("..."))?;
    Some((start.trim_end_matches([' ', '[', '(']), end.trim_start_matches([' ', ']', ')'])))
        .filter(|it| !it.0.is_empty())
}

/// Whether it is an arrow, or the number that a column has among those that are sorted by.
fn marks_sorting(node: Node) -> bool {
    let is_mark = |piece: &str| !piece.contains(char::is_alphabetic);
    let is_beside_name = || node.parent().is_some_and(|parent| parent.text_bytes() > node.text_bytes());
    has_class_with(node, &["sort"])
        && is_beside_name()
        && node.descendants().take(50).filter_map(Node::text).all(is_mark)
}

fn field_value(node: Node) -> String {
    let stated = [Attribute::AriaValueText, Attribute::AriaValueNow, Attribute::Value];
    match node.tag() {
        "select" => name::selected_options(node).collect::<Vec<_>>().join(", "),
        _ => stated.iter().find_map(|it| node.non_blank(*it)).map_or_else(|| name::edited_text(node), str::to_owned),
    }
}

pub(super) fn says_loading(text: &str) -> bool {
    text.len() < 24 && LOADING_WORDS.contains(&&*text.trim().trim_end_matches(['.', '…', ' ']).to_lowercase())
}

/// Whether all that a row says is that it is loading.
pub(super) fn only_says_loading(cells: &[Cell]) -> bool {
    let mut texts = cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty()).peekable();
    texts.peek().is_some() && texts.all(says_loading)
}
