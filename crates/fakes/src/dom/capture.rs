//! Writes a document as the records that the content script would, for the `view` crate to read.

use super::tree::{self, attribute, tag};
use super::{Document, fields, layout};
use dom_query::{Matcher, NodeRef};
use protocol::capture::{Attribute, Capture, CaptureReply, Flags, Mark, Record, Rect, Scroll, Writer};
use protocol::input::Point;
use protocol::page::ContentError;

/// The content script reports shorter secrets to nobody, as masking them would blot out ordinary words.
const MIN_SECRET_BYTES: usize = 6;

pub fn capture(document: &Document, request: &Capture) -> Result<CaptureReply, ContentError> {
    let selector = match &request.mark {
        Some(Mark::Selector(selector)) => Some(Matcher::new(selector).map_err(|_| {
            ContentError::Failed(format!("{selector} is not a CSS selector. Correct it, or use a control's number."))
        })?),
        _ => None,
    };
    let (out, references, secrets) = Default::default();
    let mut walk = Walk { document, request, selector, out, references, secrets, texts: 0, at_boundary: true };
    let Point(width, height) = document.viewport();
    walk.out.write(Record::Document {
        id: &document.id.0,
        title: &document.title(),
        viewport: Rect { left: 0, top: 0, right: width, bottom: height },
        scroll: Scroll { y: document.scroll_y(), max_y: document.max_scroll_y(), ..Scroll::default() },
    });
    walk.element(document.html_element(), Role::Root);
    for reference in std::mem::take(&mut walk.references) {
        walk.element(reference, Role::Root);
    }
    walk.secrets.iter().for_each(|secret| walk.out.write(Record::Secret(secret)));
    Ok(walk.out.into_reply())
}

struct Walk<'a> {
    document: &'a Document,
    request: &'a Capture,
    selector: Option<Matcher>,
    out: Writer,
    /// The elements that name or describe others. Each follows the page as a root of its own.
    references: Vec<NodeRef<'a>>,
    secrets: Vec<String>,
    /// How many texts have been written that are more than white space.
    texts: u32,
    /// White space here would separate nothing.
    at_boundary: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is written even if hidden, and always has an id.
    Root,
    Child,
}

impl<'a> Walk<'a> {
    fn element(&mut self, element: NodeRef<'a>, role: Role) {
        let Some(rect) = self.document.rect(element).or((role == Role::Root).then(Rect::default)) else { return };
        let (tag, flags) = (tag(element), self.flags(element));
        self.out.write(Record::Open { tag: &tag, flags, rect });
        self.attributes(element, &tag);
        self.field(element, &tag, rect);
        let is_opaque = matches!(&*tag, "input" | "select" | "textarea" | "iframe" | "canvas" | "video" | "audio");
        let may_be_control = is_opaque
            || matches!(&*tag, "button" | "summary")
            || (tag == "a" && element.has_attr("href"))
            || flags.has(Flags::CLICKABLE | Flags::DRAGGABLE)
            || element.has_attr("role")
            || element.has_attr("tabindex");
        if may_be_control || flags.has(Flags::MARKED) || role == Role::Root {
            self.out.write(Record::Id(self.document.id_of(element)));
        }
        if may_be_control && self.document.focused().id == element.id {
            self.out.write(Record::Flags(Flags::FOCUSED));
        }

        self.at_boundary = flags.has(Flags::BLOCK) || (self.at_boundary && !may_be_control);
        let texts_before = self.texts;
        for child in element.children().into_iter().filter(|_| !is_opaque) {
            if child.is_text() {
                self.text(child, rect);
            } else {
                self.element(child, Role::Child);
            }
        }
        if may_be_control && self.texts == texts_before {
            let clue = |name: &str| Some(format!("{name}={}\n", element.attr(name)?));
            let hints: String = ["class", "id", "name", "href", "src"].into_iter().filter_map(clue).collect();
            self.out.write(Record::Attribute(Attribute::Hints, &hints));
        }
        self.at_boundary = flags.has(Flags::BLOCK);
        self.out.write(Record::Close);
    }

    fn flags(&self, element: NodeRef) -> Flags {
        let mut flags = layout::display(element);
        let has_handler = ["onclick", "onmousedown", "onmouseup", "onpointerdown", "ondblclick"]
            .iter()
            .any(|name| element.has_attr(name));
        let has_pointer = tree::style(element, "cursor").is_some_and(|cursor| cursor == "pointer");
        flags.set(Flags::CLICKABLE, (has_handler || has_pointer) && !element.has_name("body"));
        flags.set(Flags::DRAGGABLE, attribute(element, "draggable") == "true");
        let is_marked = match &self.request.mark {
            Some(Mark::Selector(_)) => self.selector.as_ref().is_some_and(|selector| element.is_match(selector)),
            Some(Mark::Node(id)) => self.document.node(*id).is_some_and(|marked| marked.id == element.id),
            Some(Mark::TextHolders) => element.children().iter().any(NodeRef::is_nonempty_text),
            None => false,
        };
        flags.set(Flags::MARKED, is_marked);
        flags
    }

    fn attributes(&mut self, element: NodeRef<'a>, tag: &str) {
        for html in element.attrs() {
            match (&*html.name.local, tag) {
                ("href", "a") | ("src", "img") | ("action", "form") => {
                    let url = self.document.resolve(&html.value).filter(|_| self.request.addresses);
                    self.out.write(Record::Attribute(Attribute::Address, url.as_ref().map_or("", |url| url.as_str())));
                }
                ("aria-labelledby", _) => self.refer(element, Attribute::LabelledBy, &html.value),
                ("aria-errormessage" | "aria-describedby", _) if attribute(element, "aria-invalid") == "true" => {
                    self.refer(element, Attribute::ErrorIn, &html.value);
                }
                (name, _) => {
                    if let Some(copied) = Attribute::copied(name) {
                        self.out.write(Record::Attribute(copied, &html.value));
                    }
                }
            }
        }
    }

    fn refer(&mut self, element: NodeRef<'a>, kind: Attribute, html_ids: &str) {
        let mut ids = String::new();
        for target in html_ids.split_whitespace().filter_map(|id| tree::by_id(element, id)) {
            ids.push_str(&format!("{} ", self.document.id_of(target)));
            if self.references.iter().all(|known| known.id != target.id) {
                self.references.push(target);
            }
        }
        self.out.write(Record::Attribute(kind, &ids));
    }

    fn field(&mut self, element: NodeRef, tag: &str, rect: Rect) {
        let (document, mut flags) = (self.document, Flags::NONE);
        match tag {
            "label" => {
                if let Some(field) = tree::labelled_field(element) {
                    self.out.write(Record::Attribute(Attribute::LabelFor, &document.id_of(field).to_string()));
                }
                return;
            }
            "input" if fields::is_toggle(element) => flags.set(Flags::CHECKED, fields::is_checked(document, element)),
            "input" | "textarea" => {
                flags.set(Flags::TAKES_SECRET, fields::is_secret(document, element));
                match fields::value(document, element) {
                    value if value.is_empty() => {}
                    value if fields::is_secret(document, element) => {
                        flags.set(Flags::SECRET, true);
                        self.secrets.extend((value.len() >= MIN_SECRET_BYTES).then_some(value));
                    }
                    value => self.out.write(Record::Attribute(Attribute::Value, &value)),
                }
            }
            "select" => self.options(element, rect),
            "button" => {}
            _ => return,
        }
        if let Some(problem) = fields::validation_message(document, element) {
            self.out.write(Record::Attribute(Attribute::Problem, problem));
            flags.set(Flags::INVALID, document.field(element).was_refused);
        }
        flags.set(Flags::DISABLED, element.has_attr("disabled"));
        self.out.write(Record::Flags(flags));
    }

    fn options(&mut self, select: NodeRef, rect: Rect) {
        let chosen = fields::selected_options(self.document, select);
        for option in tree::select(select, "option") {
            let mut flags = Flags::BLOCK;
            flags.set(Flags::CHECKED, chosen.iter().any(|chosen| chosen.id == option.id));
            flags.set(Flags::DISABLED, option.has_attr("disabled"));
            self.out.write(Record::Open { tag: "option", flags, rect });
            self.out.write(Record::Attribute(Attribute::Value, &fields::option_label(option)));
            self.out.write(Record::Close);
        }
    }

    fn text(&mut self, node: NodeRef, parent: Rect) {
        let data = node.text();
        if data.trim_ascii().is_empty() {
            if !std::mem::replace(&mut self.at_boundary, true) {
                self.out.write(Record::Text { text: " ", flags: Flags::NONE, rect: None });
            }
            return;
        }
        let rect = self.document.rect(node).filter(|_| parent.height() > self.document.viewport().1 / 2);
        if tree::ancestry(node).any(|outer| outer.has_name("pre")) {
            self.out.write(Record::Text { text: &data, flags: Flags::PREFORMATTED, rect });
        } else {
            let edge = |is_space: bool| if is_space { " " } else { "" };
            let words = data.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            let (before, after) =
                (data.trim_ascii_start().len() < data.len(), data.trim_ascii_end().len() < data.len());
            let text = format!("{}{words}{}", edge(before), edge(after));
            self.out.write(Record::Text { text: &text, flags: Flags::NONE, rect });
        }
        (self.texts, self.at_boundary) = (self.texts + 1, false);
    }
}
