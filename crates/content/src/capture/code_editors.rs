//! Captures a code editor that draws its own text as one text field: Monaco, Ace or CodeMirror 5.
//!
//! As they stand in the DOM, its lines are out of order and mixed with line numbers, and its field is empty and hidden.

use super::dom::Node;
use super::walker::{Children, Walker};
use protocol::capture::{Attribute, Flags, Record, Rect};

pub const ROOTS: &str = ".monaco-editor:has(> .overflow-guard),.ace_editor:not(.ace_autocomplete),.CodeMirror";
/// What takes an editor's keys. It is the first of these within the root.
pub const INPUTS: &str = "textarea,[contenteditable],.native-edit-context";
/// What an editor shows besides its text, such as a search box or suggestions.
pub const WIDGETS: &str = ".find-widget.visible,.suggest-widget.visible,.ace_search,.CodeMirror-dialog";
/// The reader passes on only classes that are asked for.
pub(super) const CLASSES: &str = "monaco-editor|ace_editor|CodeMirror(?: |$)";
const LINES: &str = ".view-lines > .view-line,.ace_text-layer .ace_line,.CodeMirror-code .CodeMirror-line";

/// `attributes` are those that the reader passed on.
pub(super) fn is_root(element: &Node, attributes: &str) -> bool {
    ["monaco-editor", "ace_editor", "CodeMirror"].iter().any(|class| attributes.contains(class))
        && element.matches(ROOTS)
}

/// The lines that the editor has drawn, from the top.
pub fn drawn_text(root: &Node) -> String {
    let mut lines: Vec<(i32, String)> = Vec::new();
    for line in root.all(LINES).iter() {
        let (top, text) = (line.rect().top, line.text_content().replace('\u{a0}', " ").replace('\u{200b}', ""));
        lines.insert(lines.partition_point(|(other, _)| *other <= top), (top, text + "\n"));
    }
    lines.into_iter().map(|(_, text)| text).collect::<String>().trim_end().to_owned()
}

impl Walker<'_> {
    /// Writes the field into the editor's root, which is open. Returns what else is to be captured within that.
    pub(super) fn code_editor(&mut self, root: &Node, rect: Rect) -> Children {
        let input = root.all(INPUTS).at(0);
        let mut flags = Flags::BLOCK | self.mark_flags(root);
        flags.set(Flags::FOCUSED, input.as_ref().is_some_and(|input| self.focused == Some(input.id())));
        self.out.write(Record::Open { tag: "textarea", flags, rect });
        self.out.write(Record::Id(root.id()));
        let label = input.and_then(|input| input.attribute("aria-label")).unwrap_or_default();
        // Ace keeps the place of the caret in its label.
        let label = label.split("Cursor at row").next().unwrap_or_default().trim_end_matches([' ', ',']);
        self.attribute(Attribute::AriaLabel, if label.is_empty() { "Code editor" } else { label });
        self.attribute(Attribute::Value, &drawn_text(root));
        self.out.write(Record::Attribute(Attribute::Excerpt, ""));
        self.out.write(Record::Close);
        self.stretches.interrupt();
        Children::Listed(root.all(WIDGETS), 0)
    }
}
