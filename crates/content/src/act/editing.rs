//! Edits text at the focus through the browser's own editing commands, which keep the undo history and fire real
//! `input` events.

use crate::{document, js, tree};
use protocol::input::Mouse;
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

pub const TEXT_INPUTS: &str = "textarea,input:not([type=button],[type=checkbox],[type=color],[type=date],\
    [type=datetime-local],[type=file],[type=hidden],[type=image],[type=month],[type=radio],[type=range],[type=reset],\
    [type=submit],[type=time],[type=week])";

thread_local! {
    /// The field that has been typed in and has not yet fired `change`.
    static EDITED: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn takes_text(element: &Element) -> bool {
    tree::matches(element, TEXT_INPUTS) || js::truthy(element, "isContentEditable")
}

/// The root of the `contenteditable` region that an element is in.
pub fn editing_host(element: &Element) -> Option<Element> {
    tree::self_and_ancestors(element)
        .take_while(|outer| js::truthy(outer, "isContentEditable") && !tree::matches(outer, "html"))
        .last()
}

pub fn selection() -> JsValue {
    js::call(&document::window(), "getSelection", &[])
}

pub fn exec_command(command: &str, value: &str) -> bool {
    js::call(&document::get(), "execCommand", &[command.into(), JsValue::FALSE, value.into()]).is_truthy()
}

/// Selects all of an element's text, or puts the caret at its end.
pub fn place_caret(element: &Element, select: bool) {
    if tree::matches(element, TEXT_INPUTS) {
        js::call(element, "select", &[]);
        if !select {
            move_caret(element, "move", "forward", "documentboundary");
        }
    } else if js::truthy(element, "isContentEditable") {
        // Editors expect the caret within their last text, not after the elements around it.
        let inner = |outer: &Element| {
            js::non_null::<Element>(js::get(outer, "lastChild")).filter(|last| {
                !select && tree::matches(last, ":is(p,div,li,ul,ol,span,h1,h2,h3,h4,h5,h6,blockquote):read-write")
            })
        };
        let last = std::iter::successors(Some(element.clone()), inner).last().into();
        let text = js::get(&last, "lastChild");
        if select || js::string(&text, "nodeName") != "#text" {
            js::call(&selection(), "selectAllChildren", &[last]);
        } else {
            js::call(&selection(), "collapse", &[text.clone(), js::get(&text, "length")]);
        }
        if !select {
            js::call(&selection(), "collapseToEnd", &[]);
        }
    }
}

/// The default action of a press in text: places the caret, or selects a word or line.
pub fn place_caret_at(target: &Element, mouse: Mouse) {
    let caret = js::call(&document::get(), "caretPositionFromPoint", &[mouse.at.0.into(), mouse.at.1.into()]);
    let (node, offset) = (js::get(&caret, "offsetNode"), js::get(&caret, "offset"));
    if tree::matches(target, TEXT_INPUTS) {
        match mouse.count {
            1 if node == JsValue::from(target) => {
                drop(js::call(target, "setSelectionRange", &[offset.clone(), offset]))
            }
            count => place_caret(target, count > 1),
        }
        return;
    }
    js::call(&selection(), "collapse", &[node, offset]);
    if mouse.count > 1 {
        let unit = if mouse.count == 2 { "word" } else { "lineboundary" };
        move_caret(target, "move", "backward", unit);
        move_caret(target, "extend", "forward", unit);
    }
}

/// Takes the arguments of `Selection.modify`, which in Firefox does not reach into a text field.
pub fn move_caret(element: &Element, alter: &str, direction: &str, unit: &str) {
    let is_field = tree::matches(element, TEXT_INPUTS);
    if !is_field || !js::is_firefox() {
        let unit = if js::is_firefox() && unit == "documentboundary" { "lineboundary" } else { unit };
        js::call(&selection(), "modify", &[alter.into(), direction.into(), unit.into()]);
        return;
    }
    // Email and number fields do not expose their selection, so they become text fields for a moment.
    let kind = js::get(element, "selectionStart").is_null().then(|| js::get(element, "type"));
    if kind.is_some() {
        js::set(element, "type", &"text".into());
    }
    let text: Vec<u16> = js::string(element, "value").encode_utf16().collect();
    let (start, end) = (js::number(element, "selectionStart") as usize, js::number(element, "selectionEnd") as usize);
    let (anchor, head) =
        if js::string(element, "selectionDirection") == "backward" { (end, start) } else { (start, end) };
    let forward = direction == "forward";
    let head = match (alter, unit) {
        ("move", "character") if start != end && forward => end,
        ("move", "character") if start != end => start,
        _ => next_caret_position(&text, head, forward, unit),
    };
    let anchor = if alter == "move" { head } else { anchor };
    let range =
        [anchor.min(head).into(), anchor.max(head).into(), (if head < anchor { "backward" } else { "forward" }).into()];
    js::call(element, "setSelectionRange", &range);
    if let Some(kind) = kind {
        js::set(element, "type", &kind);
    }
}

/// Where the caret goes from `at`, in UTF-16 units.
fn next_caret_position(text: &[u16], at: usize, forward: bool, unit: &str) -> usize {
    const LOW_SURROGATES: std::ops::Range<u16> = 0xDC00..0xE000;
    let is = |place: usize, character: u8| text.get(place) == Some(&character.into());
    let is_stop = |place: &usize| match unit {
        "character" => *place != at && !text.get(*place).is_some_and(|unit| LOW_SURROGATES.contains(unit)),
        "word" => *place != at && is(if forward { *place } else { place.wrapping_sub(1) }, b' '),
        "line" => *place != at && is(place.wrapping_sub(1), b'\n'),
        "lineboundary" => is(if forward { *place } else { place.wrapping_sub(1) }, b'\n'),
        _ => false,
    };
    if forward { (at..text.len()).find(is_stop).unwrap_or(text.len()) } else { (0..=at).rfind(is_stop).unwrap_or(0) }
}

/// Runs an editing command at the focus, unless the page takes the edit over in `beforeinput`.
pub fn edit(command: &str, input_type: &str, text: Option<&str>) {
    let Some(target) = tree::focused().filter(|target| takes_text(target) && !js::truthy(target, "readOnly")) else {
        return;
    };
    // Firefox fires `beforeinput` itself for an extension's commands.
    if js::is_firefox()
        || js::fire(&target, "InputEvent", "beforeinput", &[("inputType", input_type.into()), ("data", text.into())])
    {
        exec_command(command, text.unwrap_or_default());
        EDITED.set(tree::matches(&target, TEXT_INPUTS).then_some(target));
    }
}

pub fn insert(text: &str) {
    edit("insertText", "insertText", Some(text));
}

/// Fires `change` on the field that was last typed in, if it has not had one.
pub fn commit() {
    if let Some(field) = EDITED.take() {
        js::fire(&field, "Event", "change", &[]);
    }
}

/// As [`commit`], for a field that may have been typed in through the debugger.
pub fn commit_field(field: &Element) {
    EDITED.set(Some(field.clone()));
    commit();
}

#[cfg(test)]
mod tests {
    use super::next_caret_position;

    #[test]
    fn the_caret_moves_by_whole_characters_words_and_lines() {
        let text: Vec<u16> = "a👋 b\ncd".encode_utf16().collect();
        let cases = [
            (1, true, "character", 3),
            (3, false, "character", 1),
            (0, false, "character", 0),
            (8, true, "character", 8),
            (0, true, "word", 3),
            (1, true, "lineboundary", 5),
            (7, false, "lineboundary", 6),
            (1, true, "documentboundary", 8),
        ];
        for (from, forward, unit, expected) in cases {
            assert_eq!(next_caret_position(&text, from, forward, unit), expected, "{unit} from {from}");
        }
    }
}
