//! The text of a `contenteditable` element, and where each part of it is in the DOM.

use crate::act::{editing, scroll};
use crate::{document, js, tree};
use protocol::text::{FieldText, TextElement};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

const ELEMENT_NODE: f64 = 1.0;
const TEXT_NODE: f64 = 3.0;
const MAX_ADDRESS_BYTES: usize = 2_000;

/// Elements that stand for another: the first selector that matches gives the tag. Quill has one kind of list, whose
/// items say what they are.
const STAND_INS: [(&str, &str); 5] = [
    ("ol > li:not([data-list]),li[data-list=ordered]", "ol"),
    ("li", "ul"),
    ("ol,ul", "div"),
    ("b,span[style*='font-weight: bold']", "strong"),
    ("i,span[style*='font-style: italic']", "em"),
];

/// Editors put these in and take them out again as the caret moves, so offsets must not count them.
const CARET_HOLDERS: [char; 3] = ['\u{200b}', '\u{2060}', '\u{feff}'];

/// A part of a text node, from `offset` on, that is the text from `start` to `end`.
struct Run {
    node: JsValue,
    offset: u32,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Layout {
    pub held: FieldText,
    runs: Vec<Run>,
    length: u32,
}

impl Layout {
    pub fn of(editor: &Element) -> Self {
        let mut layout = Self::default();
        // The elements that are open, each with its place in the list and whether it is a block.
        let mut open: Vec<(JsValue, usize, bool)> = Vec::new();
        let mut next = js::non_null::<JsValue>(js::get(editor, "firstChild"));
        loop {
            if let Some(node) = next {
                let entered = layout.visit(&node);
                next = js::non_null(js::get(&node, if entered.is_some() { "firstChild" } else { "nextSibling" }));
                open.extend(entered.map(|(index, is_block)| (node, index, is_block)));
            } else if let Some((node, index, is_block)) = open.pop() {
                layout.held.elements.get_mut(index).into_iter().for_each(|element| element.end = layout.length);
                if is_block {
                    layout.begin_line();
                }
                next = js::non_null(js::get(&node, "nextSibling"));
            } else {
                return layout;
            }
        }
    }

    /// For an element that is to be entered, gives its place in the list and whether it is a block.
    fn visit(&mut self, node: &JsValue) -> Option<(usize, bool)> {
        let kind = js::number(node, "nodeType");
        if kind == TEXT_NODE {
            self.add_text(node);
        }
        let element: &Element = (kind == ELEMENT_NODE).then(|| node.unchecked_ref())?;
        let display = Some(tree::style(element, "display")).filter(|display| display != "none")?;
        let is_block = !display.starts_with("inline") && display != "contents";
        if is_block {
            self.begin_line();
        }
        let stand_in = STAND_INS.iter().find(|(selector, _)| tree::matches(element, selector));
        let tag = stand_in.map_or_else(|| js::string(element, "localName"), |(_, tag)| (*tag).to_owned());
        let start = self.length;
        if tag == "br" {
            self.push("\n");
        }
        let mut address = tree::attribute(element, if tag == "a" { "href" } else { "src" });
        // A picture may have all its data there. One with no width only holds the caret.
        let is_holder = tag == "img" && js::number(element, "offsetWidth") <= 1.0;
        address.truncate(if is_holder { 0 } else { address.floor_char_boundary(MAX_ADDRESS_BYTES) });
        self.held.elements.push(TextElement { tag, start, end: start, address });
        Some((self.held.elements.len() - 1, is_block))
    }

    fn add_text(&mut self, node: &JsValue) {
        let mut text = js::string(node, "data");
        if collapses_spaces(node) {
            text = text.replace(['\n', '\t'], " ");
            if self.is_at_line_start() && text.bytes().all(|byte| byte == b' ') {
                return;
            }
        }
        let mut offset = 0;
        for part in text.split(CARET_HOLDERS) {
            let start = self.length;
            self.push(part);
            self.runs.extend((!part.is_empty()).then(|| Run { node: node.clone(), offset, start, end: self.length }));
            offset += self.length - start + 1;
        }
    }

    fn push(&mut self, text: &str) {
        self.held.text.push_str(text);
        self.length += text.encode_utf16().count() as u32;
    }

    fn is_at_line_start(&self) -> bool {
        self.held.text.is_empty() || self.held.text.ends_with('\n')
    }

    fn begin_line(&mut self) {
        if !self.is_at_line_start() {
            self.push("\n");
        }
    }

    /// Where an offset is between two nodes, the selection keeps to those that have its text. A caret goes with the text
    /// before it.
    pub fn select(&self, start: u32, end: u32) -> bool {
        let around = |offset: u32| self.runs.iter().filter(move |run| (run.start..=run.end).contains(&offset));
        // An empty line has no text, so an end that is on one moves to the nearest text within the passage.
        let last = around(end).next().or_else(|| self.runs.iter().rfind(|run| run.end < end));
        let first = if start == end { last } else { self.runs.iter().find(|run| run.end > start) };
        let first = around(start).next_back().filter(|_| start != end).or(first);
        let Some((first, last)) = first.zip(last).filter(|(first, last)| first.start <= last.start) else {
            return false;
        };
        let within = |run: &Run, offset: u32| run.offset + offset.clamp(run.start, run.end) - run.start;
        let (from, to) = (within(first, start), within(last, end));
        js::call(
            &editing::selection(),
            "setBaseAndExtent",
            &[first.node.clone(), from.into(), last.node.clone(), to.into()],
        );
        // The browser's own event may come after the edit, in a tab that is in the background.
        js::fire(&document::get(), "Event", "selectionchange", &[]);
        scroll::into_view(js::get(&first.node, "parentElement").unchecked_ref(), "nearest");
        true
    }

    /// Whether the selection is of this text, give or take the line breaks at its ends.
    pub fn is_selected(&self, start: u32, end: u32) -> bool {
        let range = js::call(&editing::selection(), "getRangeAt", &[0.into()]);
        let units: Vec<u16> = self.held.text.encode_utf16().collect();
        let is_blank = |from: u32, to: u32| {
            let between = units.get(from.min(to) as usize..from.max(to) as usize).unwrap_or_default();
            between.iter().all(|unit| *unit == u16::from(b'\n'))
        };
        [("startContainer", "startOffset", start), ("endContainer", "endOffset", end)].into_iter().all(
            |(node, offset, wanted)| {
                let point = js::call(&document::get(), "createRange", &[]);
                js::call(&point, "setStart", &[js::get(&range, node), js::get(&range, offset)]);
                let is_before = |run: &Run, at: u32| {
                    js::call(&point, "comparePoint", &[run.node.clone(), at.into()]).as_f64() != Some(1.0)
                };
                let passed = self.runs.partition_point(|run| is_before(run, run.offset));
                let at = match passed.checked_sub(1).and_then(|last| self.runs.get(last)) {
                    Some(run) if run.node == js::get(&range, node) => {
                        run.end.min(run.start + js::number(&range, offset) as u32 - run.offset)
                    }
                    run => run.map_or(0, |run| run.end),
                };
                is_blank(at, wanted)
            },
        )
    }
}

fn collapses_spaces(text_node: &JsValue) -> bool {
    tree::style(js::get(text_node, "parentElement").unchecked_ref(), "whiteSpaceCollapse") == "collapse"
}

/// Removes what a deletion has left of the text after the caret. TinyMCE would take the caret to be in the middle of its
/// list item, and part an empty item from it. Editors that keep white space own their nodes, and leave none.
pub fn remove_empty_text() {
    let node = js::get(&editing::selection(), "focusNode");
    let is_empty_text = |node: &JsValue| js::number(node, "nodeType") == TEXT_NODE && js::number(node, "length") == 0.0;
    while let Some(next) =
        js::non_null(js::get(&node, "nextSibling")).filter(|it| is_empty_text(it) && collapses_spaces(it))
    {
        js::call(&next, "remove", &[]);
    }
}

/// Where white space collapses, typing would disturb what is around it: browsers drop the spaces beside an element, or
/// make them non-breaking. So the text node itself is changed, which the browser's own undo does not know of.
///
/// Returns `false` if the selection is not within one such node, or if that would be left empty.
pub fn correct(editor: &Element, text: &str) -> bool {
    let range = js::call(&editing::selection(), "getRangeAt", &[0.into()]);
    let node = js::get(&range, "startContainer");
    let (start, end) = (js::number(&range, "startOffset"), js::number(&range, "endOffset"));
    let is_within_text = js::number(&node, "nodeType") == TEXT_NODE && node == js::get(&range, "endContainer");
    let is_editable = js::truthy(&js::get(&node, "parentElement"), "isContentEditable")
        && js::call(editor, "contains", std::slice::from_ref(&node)).is_truthy();
    if !is_within_text
        || !is_editable
        || !collapses_spaces(&node)
        || (text.is_empty() && end - start == js::number(&node, "length"))
    {
        return false;
    }
    let kind = if text.is_empty() { "deleteContentBackward" } else { "insertReplacementText" };
    let ranges = js_sys::Array::of1(&js::construct("StaticRange", &[range]));
    let fields = [("inputType", kind.into()), ("data", text.into()), ("targetRanges", ranges.into())];
    // Some editors make the change themselves, and the others read it from the DOM.
    if js::fire(editor, "InputEvent", "beforeinput", &fields) {
        js::call(&node, "replaceData", &[start.into(), (end - start).into(), text.into()]);
        js::call(&editing::selection(), "collapse", &[node, (start + text.encode_utf16().count() as f64).into()]);
        js::fire(editor, "InputEvent", "input", &fields);
    }
    true
}
