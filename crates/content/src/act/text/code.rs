//! Works on a code editor through its own interface, which `editor-hooks.js` reaches.
//!
//! A bundled Monaco gives no script a way to that. Its text is read by copying all of it, and written by pasting.

use super::clipboard;
use crate::act::{editing, focus, keyboard, page_hooks};
use crate::capture::code_editors::{INPUTS, ROOTS, WIDGETS};
use crate::{js, tree};
use protocol::page::ContentError;
use std::cell::RefCell;
use web_sys::Element;

/// CodeMirror 6 keeps its lines in an editable element, which the view shows as it is.
const EDITABLE_ROOT: &str = ".cm-editor .cm-content";

thread_local! {
    static TEXT_FROM_HOOKS: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn is_editor(element: &Element) -> bool {
    tree::matches(element, ROOTS) || tree::matches(element, EDITABLE_ROOT)
}

/// The editor that this element is a part of, unless it is in one of the editor's widgets.
pub fn editor_around(element: &Element) -> Option<Element> {
    let editor = tree::closest(element, &[ROOTS, WIDGETS].join(",")).filter(is_editor)?;
    // Such as the box in which a variable is renamed.
    let is_other_field = editing::takes_text(element) && !tree::is_within(element, &input_of(&editor));
    (!is_other_field).then_some(editor)
}

/// The element that takes the keys for this one.
pub fn input_of(element: &Element) -> Element {
    let inner = tree::matches(element, ROOTS).then(|| tree::query_all(element, INPUTS).next());
    inner.flatten().unwrap_or_else(|| element.clone())
}

pub fn read(editor: &Element) -> Result<String, ContentError> {
    let listener = page_hooks::on("editor-text", |event| TEXT_FROM_HOOKS.set(js::get(event, "detail").as_string()));
    page_hooks::send_from(editor, "editor-read", "");
    drop(listener);
    let unread = || ContentError::Failed("This code editor does not give out its text.".to_owned());
    TEXT_FROM_HOOKS.take().or_else(|| copy_all(editor)).ok_or_else(unread)
}

/// It leaves the caret at the end.
fn copy_all(editor: &Element) -> Option<String> {
    let input = input_of(editor);
    focus::move_to(Some(&input));
    tree::focused().filter(|focused| *focused == input)?;
    keyboard::select_all();
    let text = clipboard::copy(&input);
    keyboard::collapse_selection();
    // With nothing to select, an editor copies the caret's line and its line break.
    text.map(|text| if text.trim_matches(['\r', '\n']).is_empty() { String::new() } else { text.replace("\r\n", "\n") })
}

pub fn select(editor: &Element, start: u32, end: u32) -> bool {
    page_hooks::send_from(editor, "editor-select", &format!("{start} {end}"))
}

pub fn insert(editor: &Element, text: &str) -> bool {
    if page_hooks::send_from(editor, "editor-insert", text) {
        return true;
    }
    if text.is_empty() {
        keyboard::delete_selection();
        return true;
    }
    clipboard::paste(&input_of(editor), text, None)
}
