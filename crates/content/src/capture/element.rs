//! Captures one element: whether it is rendered, how, its attributes, and which nodes are drawn within it.

use super::dom::{self, Node, Style};
use super::hints;
use super::style::{self, Cursor};
use super::walk::{Children, Inherited, Level, Purpose, Walk};
use protocol::capture::{Attribute, Flags, Mark, Record, Rect};

/// The side of the largest box that is taken for an icon.
const ICON_SIDE: i32 = 48;
/// What is taller and takes all touches is a map or a backdrop, not an item to drag.
const GRIP_HEIGHT: i32 = 120;

/// `outrigger-overlay` holds what we ourselves draw on the page.
fn is_never_content(tag: &str, in_svg: bool) -> bool {
    matches!(tag, "head" | "script" | "style" | "template" | "noscript" | "link" | "meta" | "source" | "datalist")
        || matches!(tag, "wbr" | "col" | "colgroup" | "annotation" | "annotation-xml" | "outrigger-overlay")
        || (in_svg
            && matches!(tag, "defs" | "symbol" | "desc" | "metadata" | "mask" | "clipPath" | "pattern" | "marker"))
}

/// Its child nodes are not drawn as such.
fn is_opaque(tag: &str) -> bool {
    matches!(tag, "input" | "select" | "textarea" | "img" | "br" | "hr" | "progress" | "meter" | "area")
        || matches!(tag, "iframe" | "frame" | "embed" | "video" | "audio" | "canvas")
}

fn is_phrasing(tag: &str) -> bool {
    matches!(
        tag,
        "span" | "b" | "i" | "em" | "strong" | "small" | "abbr" | "code" | "bdi" | "time" | "sup" | "sub" | "font"
    )
}

fn is_native_control(tag: &str) -> bool {
    matches!(tag, "button" | "input" | "select" | "textarea" | "summary" | "area" | "video" | "audio")
        || matches!(tag, "iframe" | "frame" | "canvas")
}

/// What an element's attributes say about how to capture it.
#[derive(Default)]
struct Declared {
    link: bool,
    role: bool,
    focusable: bool,
    flags: Flags,
}

impl Walk<'_> {
    pub fn open(&mut self, element: Node) {
        let parent = self.stack.last().map(|parent| (parent.inherited, parent.rect));
        let (mut inherited, parent_rect) = parent.unwrap_or_default();
        let tag = element.tag();
        if inherited.in_svg && tag == "title" {
            return self.attribute(Attribute::Alt, &element.text_content());
        }
        if is_never_content(&tag, inherited.in_svg) {
            return;
        }
        let style = self.window.style(&element);
        let Some(mut flags) = self.layout(&element, &tag, &style) else { return };
        // Measuring is the dearest step, and the words within a link or a button are wherever that is.
        let is_lettering = inherited.in_native && flags == Flags::NONE && is_phrasing(&tag);
        let rect = if flags.has(Flags::BOXLESS) || is_lettering { parent_rect } else { element.rect() };
        if self.purpose == Purpose::Skim && !rect.is_empty() && !rect.overlaps(self.viewport) {
            return;
        }
        let (appearance, scroll) = self.appearance(&element, &tag, &style, flags, rect);
        if appearance.has(Flags::ABSOLUTE) && matches!(tag.as_str(), "ul" | "ol") {
            // A list that pops out of something clickable is a menu, whose items each do their own thing.
            inherited.cursor = Cursor::Plain;
        }
        flags = appearance | self.pointing(&element, &tag, &style, &mut inherited) | self.marking(&element);
        if rect.height() <= GRIP_HEIGHT && self.sheets.gripped.as_ref().is_some_and(|grips| grips.has(&element)) {
            flags.set(Flags::DRAGGABLE, !is_native_control(&tag));
        }
        if !inherited.in_front && flags.has(Flags::POSITIONED) {
            inherited.in_front = self.cover.as_mut().is_some_and(|cover| cover.is_in_front(&element, rect));
            flags.set(Flags::FRONT, inherited.in_front);
        }
        self.out.write(Record::Open { tag: &tag, flags, rect });

        let declared = self.attributes(&element, &tag, inherited);
        let (children, shadow) = self.children(&element, &tag, &style, flags);
        let late = declared.flags | shadow | self.field(&element, &tag, rect);
        if late != Flags::NONE {
            self.out.write(Record::Flags(late));
        }
        flags = flags | late;
        if let Some(scroll) = scroll {
            self.out.write(Record::Scroll(scroll));
        }
        let native = declared.link || is_native_control(&tag);
        let invites = flags.has(Flags::CLICKABLE | Flags::DRAGGABLE | Flags::EDITABLE);
        let candidate = native || invites || declared.role || declared.focusable;
        if candidate || scroll.is_some() || flags.has(Flags::MARKED) || self.stack.is_empty() {
            self.out.write(Record::Id(element.id()));
        }

        inherited.in_native |= native;
        inherited.in_name |=
            native || flags.has(Flags::CLICKABLE) || tag == "label" || self.names_itself(&element, &declared);
        inherited.in_editor |= flags.has(Flags::EDITABLE);
        inherited.in_svg = (inherited.in_svg || tag == "svg") && tag != "foreignObject";
        let opaque = is_opaque(&tag);
        self.at_boundary = flags.has(Flags::BLOCK) || (self.at_boundary && !candidate && !opaque);
        inherited.in_shadow |= shadow != Flags::NONE;
        let styled_elsewhere = inherited.in_shadow || matches!(self.purpose, Purpose::Reference { .. });
        let may_generate =
            || styled_elsewhere || self.sheets.generating.as_ref().is_none_or(|known| known.has(&element));
        let generates = inherited.in_name && !inherited.in_svg && !opaque && may_generate();
        let texts_before = self.texts;
        let level = Level {
            element,
            style,
            flags,
            rect,
            children,
            inherited,
            candidate,
            generates,
            texts_before,
            lettering: None,
        };
        self.stack.push(level);
        if generates {
            self.generated(0);
        }
    }

    pub fn close(&mut self) {
        if self.stack.last().is_some_and(|level| level.generates) {
            self.generated(1);
        }
        let Some(level) = self.stack.pop() else { return };
        if self.texts == level.texts_before && !matches!(self.purpose, Purpose::Reference { .. }) {
            let is_icon = !level.candidate && self.is_icon(&level);
            if is_icon {
                self.out.write(Record::Id(level.element.id()));
                self.out.write(Record::Flags(Flags::ICON));
            }
            if level.candidate || is_icon {
                self.attribute(Attribute::Hints, &hints::gather(&level.element));
            }
        }
        self.at_boundary = level.flags.has(Flags::BLOCK);
        self.out.write(Record::Close);
    }

    /// A small part of a clickable row or card, whose cursor it inherits.
    fn is_icon(&self, level: &Level) -> bool {
        let Inherited { cursor, in_native, .. } = level.inherited;
        let fits = |side: i32| (6..=ICON_SIDE).contains(&side);
        let in_drawing = self.stack.last().is_some_and(|parent| parent.inherited.in_svg);
        cursor == Cursor::Pointer && !in_native && !in_drawing && fits(level.rect.width()) && fits(level.rect.height())
    }

    /// Landmarks have a role too, and asking for the generated text of all that they hold would be slow.
    fn names_itself(&self, element: &Node, declared: &Declared) -> bool {
        declared.role
            && element.matches(
                "[role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=treeitem], \
                 [role=checkbox], [role=radio], [role=switch]",
            )
    }

    fn layout(&mut self, element: &Node, tag: &str, style: &Style) -> Option<Flags> {
        match (style::layout(style), self.purpose) {
            // An image map's areas are drawn by its image.
            _ if matches!(tag, "map" | "area") => Some(Flags::BOXLESS),
            (None, Purpose::Reference { hidden: true }) => Some(Flags::BLOCK),
            (None, Purpose::Page) if tag == "label" => {
                self.refer_to(element.clone());
                None
            }
            (layout, _) => layout,
        }
    }

    fn appearance(
        &self,
        element: &Node,
        tag: &str,
        style: &Style,
        mut flags: Flags,
        rect: Rect,
    ) -> (Flags, Option<protocol::capture::Scroll>) {
        if self.purpose == (Purpose::Reference { hidden: true }) {
            return (flags, None);
        }
        flags.set(Flags::INVISIBLE, style.visibility() != "visible");
        let mut scroll = None;
        if flags.has(Flags::BLOCK | Flags::BOXED) {
            flags = flags | style::position(style);
            if !is_opaque(tag) && !self.overflow_is_the_viewports(tag) {
                let clips;
                (clips, scroll) = style::overflow(element, style, rect);
                flags.set(Flags::CLIPS, clips);
            }
        }
        flags.set(Flags::TRANSPARENT, style::is_transparent(style, flags, rect.overlaps(self.viewport)));
        (flags, scroll)
    }

    /// The root's `overflow` applies to the viewport, and so does the body's unless the root has one.
    fn overflow_is_the_viewports(&self, tag: &str) -> bool {
        match self.stack.as_slice() {
            [] => true,
            [root] => tag == "body" && root.style.overflow_y() == "visible",
            _ => false,
        }
    }

    fn pointing(&self, element: &Node, tag: &str, style: &Style, inherited: &mut Inherited) -> Flags {
        // A cursor set on a whole list or page is meant for what it holds.
        if inherited.in_native || matches!(tag, "html" | "body" | "ul" | "ol" | "table" | "thead" | "tbody") {
            return Flags::NONE;
        }
        inherited.in_hover |= self.sheets.pointed_at.as_ref().is_some_and(|elements| elements.has(element));
        let cursor = if inherited.in_hover { Cursor::Pointer } else { Cursor::of(style) };
        match (std::mem::replace(&mut inherited.cursor, cursor), cursor) {
            (Cursor::Plain | Cursor::Grab, Cursor::Pointer) => Flags::CLICKABLE,
            (Cursor::Plain | Cursor::Pointer, Cursor::Grab) => Flags::DRAGGABLE,
            _ => Flags::NONE,
        }
    }

    fn marking(&self, element: &Node) -> Flags {
        let marked = match &self.request.mark {
            Some(Mark::Selector(selector)) => element.matches(selector),
            Some(Mark::Node(_)) => self.marked.as_ref() == Some(element),
            Some(Mark::TextHolders) | None => false,
        };
        if marked { Flags::MARKED } else { Flags::NONE }
    }

    fn attributes(&mut self, element: &Node, tag: &str, inherited: Inherited) -> Declared {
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
        // Widgets of the older kind are anchors with a script and no address.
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

    /// Copies the attributes of an element that is captured though it is not walked.
    pub fn plain_attributes(&mut self, element: &Node, tag: &str) {
        self.attributes(element, tag, Inherited::default());
    }

    fn address(&mut self, element: &Node, property: &str) {
        let address = if self.request.addresses { element.address(property) } else { String::new() };
        self.attribute(Attribute::Address, if address.starts_with("data:") { "data:" } else { &address });
    }

    fn references(&mut self, element: &Node, attribute: Attribute, ids: &str) {
        if matches!(self.purpose, Purpose::Reference { .. }) {
            return;
        }
        let root = element.root();
        let mut list = String::new();
        for target in ids.split_ascii_whitespace().filter_map(|id| root.by_id(id)) {
            list.extend([&self.refer_to(target).to_string(), " "]);
        }
        self.out.write(Record::Attribute(attribute, &list));
    }

    fn children(&self, element: &Node, tag: &str, style: &Style, flags: Flags) -> (Children, Flags) {
        let skipped = flags.has(Flags::BLOCK) && style.content_visibility().is_some_and(|value| value == "hidden");
        if skipped || is_opaque(tag) {
            return (Children::Only(None), Flags::NONE);
        }
        if let Some(root) = element.shadow_root(tag) {
            let mode = if element.open_shadow_root().is_some() { Flags::OPEN_SHADOW } else { Flags::CLOSED_SHADOW };
            return (Children::From(root.first_child()), mode);
        }
        let children = match tag {
            "slot" if !self.stack.last().is_some_and(|parent| parent.inherited.in_svg) => {
                let assigned = element.assigned_nodes();
                if assigned.length() > 0 {
                    Children::Listed(assigned, 0)
                } else {
                    Children::From(element.first_child())
                }
            }
            "details" if element.attribute("open").is_none() => Children::Only(element.first(":scope > summary")),
            // A table's head is drawn first and its foot last, wherever they are written.
            "table" if element.first(":scope > tfoot ~ *, :scope > tbody ~ thead").is_some() => {
                let parts = [":scope > :is(caption, thead)", ":scope > :not(caption, thead, tfoot)", ":scope > tfoot"];
                let mut nodes = Vec::new();
                parts.into_iter().for_each(|part| nodes.extend(element.all(part).iter()));
                Children::Queued(nodes.into_iter())
            }
            // A field named `firstChild` would hide the form's property.
            "form" => Children::From(dom::inherited(&self.document, "firstChild", element)),
            // A name keeps the order of the document.
            _ if flags.has(Flags::REVERSED)
                && !self.stack.last().is_some_and(|parent| parent.inherited.in_name)
                && !is_native_control(tag)
                && tag != "a" =>
            {
                Children::Before(element.last_child())
            }
            _ => Children::From(element.first_child()),
        };
        (children, Flags::NONE)
    }
}
