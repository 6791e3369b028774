//! Captures an element's attributes.

use super::dom::Node;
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

impl Walker<'_> {
    pub fn attributes(&mut self, element: &Node, tag: &str, inherited: Inherited) -> Declared {
        let mut declared = Declared::default();
        for name in element.attribute_names().split(',') {
            let value = || element.attribute(name).unwrap_or_default();
            match name {
                "" | "class" | "id" | "style" => {}
                "href" | "xlink:href" if matches!(tag, "a" | "area") => {
                    declared.link = true;
                    self.address(element, name);
                }
                "src" if tag == "img" => self.address(element, name),
                "action" if tag == "form" => self.address(element, name),
                "aria-labelledby" => self.references(element, Attribute::LabelledBy, &value()),
                "aria-errormessage" | "aria-describedby" if element.matches("[aria-invalid=true]") => {
                    self.references(element, Attribute::ErrorIn, &value());
                }
                "contenteditable" if !inherited.in_editor && element.is_editable() => {
                    declared.flags.set(Flags::EDITABLE, true);
                }
                "draggable" if value() == "true" => declared.flags.set(Flags::DRAGGABLE, true),
                "onclick" | "onmousedown" | "onmouseup" | "onpointerdown" | "ondblclick" | "ng-click"
                    if !matches!(tag, "html" | "body") =>
                {
                    declared.flags.set(Flags::CLICKABLE, true);
                }
                _ => {
                    if let Some(attribute) = Attribute::copied(name) {
                        declared.role |= attribute == Attribute::Role;
                        declared.focusable |= attribute == Attribute::TabIndex;
                        self.attribute(attribute, &value());
                    }
                }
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
        if declared.flags.has(Flags::EDITABLE) {
            declared.flags.set(Flags::FOCUSED, self.focused.as_ref() == Some(element));
        }
        declared
    }

    /// Writes the attributes of an element that is captured without being walked.
    pub fn plain_attributes(&mut self, element: &Node, tag: &str) {
        self.attributes(element, tag, Inherited::default());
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
