//! Captures the live state of form fields, which their attributes do not give.

use super::dom::Node;
use super::stretches::Dependency;
use super::walker::{Inherited, Pass, Walker};
use super::{reader, secrets, style};
use protocol::capture::{Attribute, Flags, Record, Rect};

const MAX_OPTIONS: usize = 20_000;

impl Walker<'_> {
    /// If the open element is a form field, writes its state. Returns the flags to add to it.
    pub fn field(&mut self, element: &Node, tag: &str, rect: Rect) -> Flags {
        let mut flags = Flags::NONE;
        match tag {
            "input" | "textarea" => flags = self.value(element) | self.validity(element),
            "select" => {
                flags = self.validity(element);
                self.options(element, rect);
            }
            "button" => flags.set(Flags::DISABLED, element.matches(":disabled")),
            "progress" | "meter" => self.attribute(Attribute::Value, &element.attribute("value").unwrap_or_default()),
            "label" => self.label(element, rect),
            _ => {}
        }
        flags
    }

    fn value(&mut self, field: &Node) -> Flags {
        let mut flags = Flags::NONE;
        match field.input_type().as_str() {
            "checkbox" | "radio" => {
                flags.set(Flags::CHECKED, field.checked());
                flags.set(Flags::MIXED, field.indeterminate());
            }
            kind => {
                let is_button = matches!(kind, "submit" | "button" | "reset" | "image");
                let value = field.value();
                let takes_secret = !is_button && secrets::check_field(field);
                let secret = takes_secret || (!is_button && secrets::mask(&value) != value);
                flags.set(Flags::TAKES_SECRET, takes_secret);
                flags.set(Flags::SECRET, secret && !value.is_empty());
                if !secret && !value.is_empty() {
                    self.attribute(Attribute::Value, value.strip_prefix("C:\\fakepath\\").unwrap_or(&value));
                }
            }
        }
        flags
    }

    fn validity(&mut self, field: &Node) -> Flags {
        self.stretches.depend_on(|| Dependency::Field(field.clone(), reader::hash_field(field)));
        let mut flags = Flags::NONE;
        flags.set(Flags::DISABLED, field.matches(":disabled"));
        let problem = field.validation_message();
        if !problem.is_empty() {
            self.attribute(Attribute::Problem, &problem);
            flags.set(Flags::INVALID, field.try_matches(":user-invalid").unwrap_or(false));
        }
        flags
    }

    fn options(&mut self, select: &Node, rect: Rect) {
        for option in select.options().iter().take(MAX_OPTIONS) {
            let mut flags = Flags::BLOCK;
            flags.set(Flags::CHECKED, option.selected());
            flags.set(Flags::DISABLED, option.disabled());
            if flags.has(Flags::CHECKED) || !option.matches("[hidden]") {
                self.out.write(Record::Open { tag: "option", flags, rect });
                self.attribute(Attribute::Value, &option.label());
                self.out.write(Record::Close);
            }
        }
    }

    /// Links a label to its field. A hidden checkbox, radio button or file input is captured here, at its label.
    fn label(&mut self, label: &Node, rect: Rect) {
        let Some(field) = label.control() else { return };
        let id = field.id();
        self.out.write(Record::Attribute(Attribute::LabelFor, &id.to_string()));
        if matches!(self.pass, Pass::Reference { .. })
            || !field.matches("input:is([type=checkbox i], [type=radio i], [type=file i])")
        {
            return;
        }
        let facts = reader::element(&field, reader::Skipped::default());
        let is_drawn = facts.rect.width() > 2 && facts.rect.height() > 2 && facts.rect.right > 0 && facts.is_visible;
        if !is_drawn || style::is_transparent(&facts, true) {
            self.out.write(Record::Open { tag: "input", flags: Flags::BOXED | Flags::DRAWN_BY_LABEL, rect });
            self.attributes(&field, "input", &facts.attributes, Inherited::default());
            self.write_id(id);
            let flags = self.field(&field, "input", rect) | self.mark_flags(&field);
            for record in [Record::Flags(flags), Record::Close] {
                self.out.write(record);
            }
        }
    }
}
