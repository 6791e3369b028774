//! Selects text with the simulated mouse, as browsers do only for a real one.

use super::editing::{self, TEXT_INPUTS};
use crate::{document, js, tree};
use protocol::input::{Button, Mouse, Point};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(js_namespace = Intl)]
extern "C" {
    type Segmenter;

    #[wasm_bindgen(constructor)]
    fn new(locale: &JsValue, options: &JsValue) -> Segmenter;
}

/// A text node or a text field, and an offset in it.
type Position = (JsValue, f64);

thread_local! {
    /// Where the press that may begin a selection fell.
    static ANCHOR: RefCell<Option<Position>> = const { RefCell::new(None) };
}

fn position_at(Point(x, y): Point) -> Option<Position> {
    let caret = js::call(&document::get(), "caretPositionFromPoint", &[x.into(), y.into()]);
    Some((js::non_null(js::get(&caret, "offsetNode"))?, js::number(&caret, "offset")))
}

fn select((from, start): Position, (to, end): Position) {
    if !js::truthy(&from, "setSelectionRange") {
        js::call(&editing::selection(), "setBaseAndExtent", &[from, start.into(), to, end.into()]);
    } else if from == to {
        js::call(&from, "setSelectionRange", &[start.min(end).into(), start.max(end).into()]);
    }
}

fn select_word((node, offset): Position) -> Option<()> {
    let text = js::non_null(js::get(&node, "data")).unwrap_or_else(|| js::get(&node, "value"));
    let segmenter = Segmenter::new(&JsValue::UNDEFINED, &js::object(&[("granularity", "word".into())]));
    let words = js::call(&segmenter, "segment", &[text]);
    // The position is between two characters, of which either may be the word's.
    let mut around = [offset, offset - 1.0].into_iter().map(|at| js::call(&words, "containing", &[at.into()]));
    let word = around.find(|word| js::truthy(word, "isWordLike"))?;
    let start = js::number(&word, "index");
    select((node.clone(), start), (node, start + js::string(&word, "segment").encode_utf16().count() as f64));
    Some(())
}

/// The default action of a press, once that has moved the focus.
pub fn on_press(target: &Element, mouse: Mouse) {
    let is_editable = editing::takes_text(target);
    let is_unselectable = |outer: Element| {
        tree::matches(&outer, "button,input,select,canvas") || tree::style(&outer, "userSelect") == "none"
    };
    if mouse.button != Button::Left || (!is_editable && tree::self_and_ancestors(target).any(is_unselectable)) {
        return;
    }
    let Some(position) = position_at(mouse.at) else { return };
    match mouse.count {
        1 if is_editable => {}
        1 => drop(js::call(&editing::selection(), "removeAllRanges", &[])),
        _ if !js::fire(target, "Event", "selectstart", &[]) => {}
        2 => drop(select_word(position.clone())),
        _ if is_editable => {}
        _ => {
            let block = tree::self_and_ancestors(target).find(|outer| tree::style(outer, "display") != "inline");
            js::call(&editing::selection(), "selectAllChildren", &[block.into()]);
        }
    }
    ANCHOR.set((mouse.count == 1).then_some(position));
}

/// The default action of a move with the button down.
pub fn on_drag(target: &Element, mouse: Mouse) {
    let Some((anchor, head)) = ANCHOR.with_borrow(Clone::clone).zip(position_at(mouse.at)) else { return };
    let has_begun = !js::truthy(&editing::selection(), "isCollapsed") || tree::matches(target, TEXT_INPUTS);
    if has_begun || js::fire(&anchor.0, "Event", "selectstart", &[]) {
        select(anchor, head);
    }
}

pub fn on_release() {
    ANCHOR.take();
}
