//! The facts that a walk needs of every node, each read in one call to `xtask/assets/page-reader.js`.

use super::dom::{Node, Style};
use super::style::{self, Cursor};
use super::tags::Tag;
use protocol::capture::{Attribute, Flags, Rect, TELLING_CLASSES};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = pageReader)]
extern "C" {
    #[wasm_bindgen(js_name = firstChild)]
    pub fn first_child(node: &Node) -> Option<Node>;
    #[wasm_bindgen(js_name = nextSibling)]
    pub fn next_sibling(node: &Node) -> Option<Node>;
    #[wasm_bindgen(js_name = keepsLineBreaks)]
    pub fn keeps_line_breaks(style: &Style) -> bool;
    /// `name=value` lines for these attributes, of the element and of its descendants that match `inner`.
    #[wasm_bindgen(js_name = readHints)]
    pub fn hints(element: &Node, names: &JsValue, inner: &JsValue, max_elements: u32) -> String;
    #[wasm_bindgen(js_name = hashLook)]
    pub fn hash_look(element: &Node, max_descendants: u32) -> u32;
    /// 0 if neither it nor its parent has a class.
    #[wasm_bindgen(js_name = hashClasses)]
    pub fn hash_classes(element: &Node) -> u32;
    /// Whether it is rendered, visible and has some opacity.
    #[wasm_bindgen(js_name = isSeen)]
    pub fn is_seen(element: &Node) -> bool;
    /// Of all that can change in a field with no change to the DOM.
    #[wasm_bindgen(js_name = hashField)]
    pub fn hash_field(field: &Node) -> u32;

    #[wasm_bindgen(js_name = word)]
    fn word_text(number: i32) -> String;
    #[wasm_bindgen(js_name = wantAttribute)]
    fn want_attribute(name: &str, with_value: bool);
    #[wasm_bindgen(js_name = wantClasses)]
    fn want_classes(pattern: &str);
    #[wasm_bindgen(js_name = lastAttributes)]
    fn last_attributes() -> String;
    #[wasm_bindgen(js_name = kind)]
    fn kind_number(node: &Node) -> i32;
    #[wasm_bindgen(js_name = readElement)]
    fn read_element(element: &Node, with_cursor: bool, measures_inline: bool, facts: &mut [i32]) -> Style;
    #[wasm_bindgen(js_name = readTextStyle)]
    fn read_text_style(style: &Style) -> i32;
}

/// A tag name or a CSS keyword, with what it means in each place where it may stand.
#[derive(Clone, Copy, Default)]
struct Word {
    tag: Tag,
    layout: Option<Flags>,
    position: Flags,
    cursor: Cursor,
    case: Flags,
}

pub enum Kind {
    Element(Tag),
    Text,
    WhiteSpace,
    Other,
}

pub struct ElementFacts {
    pub style: Style,
    /// `None` if it is not rendered, and then only `attributes` is known.
    pub layout: Option<Flags>,
    /// Names and values, each ended by a zero character.
    pub attributes: String,
    pub is_visible: bool,
    pub has_no_opacity: bool,
    pub cursor: Cursor,
    /// This and the next three are known only of an element that is not inline.
    pub position: Flags,
    pub is_sticky: bool,
    pub hides_overflow: bool,
    pub skips_content: bool,
    pub rect: Rect,
}

/// What need not be read of an element.
#[derive(Clone, Copy, Default)]
pub struct Skipped {
    pub cursor: bool,
    pub rect_if_inline: bool,
}

thread_local! {
    static WORDS: RefCell<Vec<Word>> = const { RefCell::new(Vec::new()) };
}

/// Chooses the attributes that [`element`] gives: the copied ones, and these with and without their values.
pub fn want_attributes(with_values: &[&str], without_values: &[&str]) {
    Attribute::COPIED_NAMES.iter().chain(with_values).for_each(|name| want_attribute(name, true));
    without_values.iter().for_each(|name| want_attribute(name, false));
    want_all_classes(false);
}

/// Has [`element`] give every class, or again only the telling ones.
pub fn want_all_classes(all: bool) {
    want_classes(&if all { ".".to_owned() } else { [TELLING_CLASSES, super::code_editors::CLASSES].join("|") });
}

fn word(number: i32) -> Word {
    WORDS.with_borrow_mut(|words| {
        while words.len() as i32 <= number {
            // A page has few different words, and they are needed for as long as it lives.
            let text = &*word_text(words.len() as i32).leak();
            let (layout, position, case) = (style::layout(text), style::position(text), style::case(text));
            words.push(Word { tag: Tag::named(text), layout, position, cursor: Cursor::named(text), case });
        }
        words.get(number as usize).copied().unwrap_or_default()
    })
}

pub fn kind(node: &Node) -> Kind {
    match kind_number(node) {
        -1 => Kind::Other,
        -2 => Kind::Text,
        -3 => Kind::WhiteSpace,
        number => Kind::Element(word(number).tag.of(node)),
    }
}

pub fn element(element: &Node, skipped: Skipped) -> ElementFacts {
    let mut facts = [0; 13];
    let style = read_element(element, !skipped.cursor, !skipped.rect_if_inline, &mut facts);
    let [display, attributes, visible, no_opacity, cursor, position, overflow, skips, reversed, rect @ ..] = facts;
    let ([left, top, right, bottom], position) = (rect, word(position));
    ElementFacts {
        style,
        layout: word(display).layout.map(|layout| if reversed != 0 { layout | Flags::REVERSED } else { layout }),
        attributes: if attributes != 0 { last_attributes() } else { String::new() },
        is_visible: visible != 0,
        has_no_opacity: no_opacity != 0,
        cursor: word(cursor).cursor,
        position: position.position,
        is_sticky: position.tag.name == "sticky",
        hides_overflow: overflow != 0,
        skips_content: skips != 0,
        rect: Rect { left, top, right, bottom },
    }
}

/// How the texts directly within an element are drawn.
pub fn text_flags(style: &Style) -> Flags {
    let read = read_text_style(style);
    let (case, is_tiny) = (word(read / 2).case, read % 2 == 1);
    if is_tiny { case | Flags::TRANSPARENT } else { case }
}
