//! Captures an element's attributes.

use super::dom::Node;
use super::reader;
use super::walker::{Inherited, Pass, Walker};
use protocol::capture::{Attribute, Flags, Record};

/// What an element's attributes say about how to capture it.
#[derive(Default)]
pub struct Declared {
    pub link: bool,
    pub role: bool,
    pub focusable: bool,
    pub flags: Flags,
}

const HANDLERS: [&str; 6] = ["onclick", "onmousedown", "onmouseup", "onpointerdown", "ondblclick", "ng-click"];
/// HTML's own, ARIA's, and those of the common libraries.
const DROP_ZONES: [&str; 7] = [
    "ondrop",
    "dropzone",
    "aria-dropeffect",
    "data-rfd-droppable-id",
    "data-rbd-droppable-id",
    "data-drop-target-for-element",
    "data-droppable",
];

/// Tells the page reader which attributes [`Walker::attributes`] looks at.
pub fn declare_wanted() {
    let with_values = ["aria-labelledby", "aria-errormessage", "aria-describedby", "draggable"];
    let others = [["href", "xlink:href", "src", "action", "contenteditable"].as_slice(), &HANDLERS, &DROP_ZONES];
    reader::want_attributes(&with_values, &others.concat());
}

impl Walker<'_> {
    /// `read` is [`reader::ElementFacts::attributes`].
    pub fn attributes(&mut self, element: &Node, tag: &str, read: &str, inherited: Inherited) -> Declared {
        let (mut declared, mut parts) = (Declared::default(), read.split_terminator('\0'));
        while let Some((name, value)) = parts.next().zip(parts.next()) {
            match name {
                "href" | "xlink:href" if matches!(tag, "a" | "area") => {
                    declared.link = true;
                    self.address(element, name);
                }
                "src" if tag == "img" => self.address(element, name),
                "action" if tag == "form" => self.address(element, name),
                "aria-labelledby" => self.references(element, Attribute::LabelledBy, value),
                "aria-errormessage" | "aria-describedby" if element.matches("[aria-invalid=true]") => {
                    self.references(element, Attribute::ErrorIn, value);
                }
                "contenteditable" if !inherited.in_editor && element.is_editable() => {
                    declared.flags.set(Flags::EDITABLE, true);
                    // CodeMirror 6 leaves a gap for the lines that it has not drawn.
                    if element.matches(".cm-content:has(.cm-gap)") {
                        self.out.write(Record::Attribute(Attribute::Excerpt, ""));
                    }
                }
                "draggable" if value == "true" => declared.flags.set(Flags::DRAGGABLE, true),
                _ => match Attribute::copied(name) {
                    Some(attribute) => {
                        declared.role |= attribute == Attribute::Role;
                        declared.focusable |= attribute == Attribute::TabIndex;
                        self.attribute(attribute, value);
                    }
                    None if matches!(tag, "html" | "body") => {}
                    None if HANDLERS.contains(&name) => declared.flags.set(Flags::CLICKABLE, true),
                    None if DROP_ZONES.contains(&name) => declared.flags.set(Flags::DROP_ZONE, true),
                    None => {}
                },
            }
        }
        // Older widgets are often anchors with a click handler and no `href`.
        if tag == "a" && !declared.link && !inherited.in_name && element.matches("[title], [class]:not([name], :empty)")
        {
            declared.flags.set(Flags::CLICKABLE, true);
        }
        if tag == "body" && self.document.design_mode() == "on" {
            declared.flags.set(Flags::EDITABLE, true);
        }
        declared
    }

    fn address(&mut self, element: &Node, property: &str) {
        let address = if self.request.addresses { element.url_property(property) } else { String::new() };
        self.attribute(Attribute::Address, if address.starts_with("data:") { "data:" } else { &address });
    }

    fn references(&mut self, element: &Node, attribute: Attribute, ids: &str) {
        if matches!(self.pass, Pass::Reference { .. }) {
            return;
        }
        let root = element.root();
        let mut list = String::new();
        for target in ids.split_ascii_whitespace().filter_map(|id| root.by_id(id)) {
            list.extend([&self.refer_to(target).to_string(), " "]);
        }
        self.out.write(Record::Attribute(attribute, &list));
    }
}
