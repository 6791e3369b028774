//! Captures one element: whether it is rendered, how, its attributes, and which nodes are drawn within it.

use super::attributes::Declared;
use super::dom::{self, Node, Style};
use super::hints;
use super::style::{self, Cursor};
use super::walker::{Children, Inherited, OpenElement, Pass, Walker};
use protocol::capture::{Attribute, Flags, Mark, Record, Rect};

/// A larger box is not taken for an icon.
const MAX_ICON_SIDE_PX: i32 = 48;
/// A taller element with `touch-action: none` is a map or a backdrop, not an item to drag.
const MAX_DRAGGABLE_HEIGHT_PX: i32 = 120;

/// `outrigger-overlay` holds what we ourselves draw on the page.
fn is_never_content(tag: &str, in_svg: bool) -> bool {
    matches!(tag, "head" | "script" | "style" | "template" | "noscript" | "link" | "meta" | "source" | "datalist")
        || matches!(tag, "wbr" | "col" | "colgroup" | "annotation" | "annotation-xml" | "outrigger-overlay")
        || (in_svg
            && matches!(tag, "defs" | "symbol" | "desc" | "metadata" | "mask" | "clipPath" | "pattern" | "marker"))
}

/// Whether the browser draws this element itself, rather than its child nodes.
fn is_replaced(tag: &str) -> bool {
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

impl Walker<'_> {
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
        // Measuring is the slowest step, so plain inline text within a link or a button just takes its parent's box.
        let is_control_text = inherited.in_native_control && flags == Flags::NONE && is_phrasing(&tag);
        let rect = if flags.has(Flags::BOXLESS) || is_control_text { parent_rect } else { element.rect() };
        if self.pass == Pass::ViewportOnly && !rect.is_empty() && !rect.overlaps(self.viewport) {
            return;
        }
        let (appearance, scroll) = self.appearance(&element, &tag, &style, flags, rect);
        if appearance.has(Flags::ABSOLUTE) && matches!(tag.as_str(), "ul" | "ol") {
            // A list that pops out of something clickable is a menu, whose items each do their own thing.
            inherited.cursor = Cursor::Plain;
        }
        flags = appearance | self.cursor_flags(&element, &tag, &style, &mut inherited) | self.mark_flags(&element);
        if rect.height() <= MAX_DRAGGABLE_HEIGHT_PX
            && self.sheets.touch_draggable.as_ref().is_some_and(|elements| elements.has(&element))
        {
            flags.set(Flags::DRAGGABLE, !is_native_control(&tag));
        }
        if !inherited.in_front && flags.has(Flags::POSITIONED) {
            inherited.in_front = self.backdrop.as_mut().is_some_and(|backdrop| backdrop.is_in_front(&element, rect));
            flags.set(Flags::FRONT, inherited.in_front);
        }
        self.out.write(Record::Open { tag: &tag, flags, rect });

        let declared = self.attributes(&element, &tag, inherited);
        let (children, shadow) = self.children(&element, &tag, &style, flags);
        let late_flags = declared.flags | shadow | self.field(&element, &tag, rect);
        if late_flags != Flags::NONE {
            self.out.write(Record::Flags(late_flags));
        }
        flags = flags | late_flags;
        if let Some(scroll) = scroll {
            self.out.write(Record::Scroll(scroll));
        }
        let native = declared.link || is_native_control(&tag);
        let interactive = flags.has(Flags::CLICKABLE | Flags::DRAGGABLE | Flags::EDITABLE);
        let maybe_control = native || interactive || declared.role || declared.focusable;
        if maybe_control || scroll.is_some() || flags.has(Flags::MARKED) || self.stack.is_empty() {
            self.out.write(Record::Id(element.id()));
        }

        inherited.in_native_control |= native;
        inherited.in_name |=
            native || flags.has(Flags::CLICKABLE) || tag == "label" || self.is_named_by_content(&element, &declared);
        inherited.in_editor |= flags.has(Flags::EDITABLE);
        inherited.in_svg = (inherited.in_svg || tag == "svg") && tag != "foreignObject";
        let replaced = is_replaced(&tag);
        self.at_text_boundary = flags.has(Flags::BLOCK) || (self.at_text_boundary && !maybe_control && !replaced);
        inherited.in_shadow |= shadow != Flags::NONE;
        let styled_elsewhere = inherited.in_shadow || matches!(self.pass, Pass::Reference { .. });
        let may_generate =
            || styled_elsewhere || self.sheets.with_generated_text.as_ref().is_none_or(|known| known.has(&element));
        let has_generated_text = inherited.in_name && !inherited.in_svg && !replaced && may_generate();
        let text_count_before = self.text_count;
        let level = OpenElement {
            element,
            style,
            flags,
            rect,
            children,
            inherited,
            maybe_control,
            has_generated_text,
            text_count_before,
            text_flags: None,
        };
        self.stack.push(level);
        if has_generated_text {
            self.generated(0);
        }
    }

    pub fn close(&mut self) {
        if self.stack.last().is_some_and(|level| level.has_generated_text) {
            self.generated(1);
        }
        let Some(level) = self.stack.pop() else { return };
        if self.text_count == level.text_count_before && !matches!(self.pass, Pass::Reference { .. }) {
            let is_icon = !level.maybe_control && self.is_icon(&level);
            if is_icon {
                self.out.write(Record::Id(level.element.id()));
                self.out.write(Record::Flags(Flags::ICON));
            }
            if level.maybe_control || is_icon {
                self.attribute(Attribute::Hints, &hints::gather(&level.element));
            }
        }
        self.at_text_boundary = level.flags.has(Flags::BLOCK);
        self.out.write(Record::Close);
    }

    /// Whether this is a small part of a clickable row or card, from which it inherits the pointer cursor.
    fn is_icon(&self, level: &OpenElement) -> bool {
        let Inherited { cursor, in_native_control, .. } = level.inherited;
        let fits = |side: i32| (6..=MAX_ICON_SIDE_PX).contains(&side);
        let in_drawing = self.stack.last().is_some_and(|parent| parent.inherited.in_svg);
        cursor == Cursor::Pointer
            && !in_native_control
            && !in_drawing
            && fits(level.rect.width())
            && fits(level.rect.height())
    }

    /// Whether its role takes its name from its content. Landmarks have a role too, and reading the generated text of
    /// all that they hold would be slow.
    fn is_named_by_content(&self, element: &Node, declared: &Declared) -> bool {
        declared.role
            && element.matches(
                "[role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=treeitem], \
                 [role=checkbox], [role=radio], [role=switch]",
            )
    }

    fn layout(&mut self, element: &Node, tag: &str, style: &Style) -> Option<Flags> {
        match (style::layout(style), self.pass) {
            // An image map's areas are drawn by its image.
            _ if matches!(tag, "map" | "area") => Some(Flags::BOXLESS),
            (None, Pass::Reference { hidden: true }) => Some(Flags::BLOCK),
            (None, Pass::Page) if tag == "label" => {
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
        if self.pass == (Pass::Reference { hidden: true }) {
            return (flags, None);
        }
        flags.set(Flags::INVISIBLE, style.visibility() != "visible");
        let mut scroll = None;
        if flags.has(Flags::BLOCK | Flags::BOXED) {
            flags = flags | style::position(style);
            if !is_replaced(tag) && !self.overflow_is_the_viewports(tag) {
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

    fn cursor_flags(&self, element: &Node, tag: &str, style: &Style, inherited: &mut Inherited) -> Flags {
        // A cursor set on a whole list or page is meant for what it holds.
        if inherited.in_native_control || matches!(tag, "html" | "body" | "ul" | "ol" | "table" | "thead" | "tbody") {
            return Flags::NONE;
        }
        inherited.in_hover |= self.sheets.pointer_on_hover.as_ref().is_some_and(|elements| elements.has(element));
        let cursor = if inherited.in_hover { Cursor::Pointer } else { Cursor::of(style) };
        match (std::mem::replace(&mut inherited.cursor, cursor), cursor) {
            (Cursor::Plain | Cursor::Grab, Cursor::Pointer) => Flags::CLICKABLE,
            (Cursor::Plain | Cursor::Pointer, Cursor::Grab) => Flags::DRAGGABLE,
            _ => Flags::NONE,
        }
    }

    fn mark_flags(&self, element: &Node) -> Flags {
        let marked = match &self.request.mark {
            Some(Mark::Selector(selector)) => element.matches(selector),
            Some(Mark::Node(_)) => self.marked.as_ref() == Some(element),
            Some(Mark::TextHolders) | None => false,
        };
        if marked { Flags::MARKED } else { Flags::NONE }
    }

    fn children(&self, element: &Node, tag: &str, style: &Style, flags: Flags) -> (Children, Flags) {
        let skipped = flags.has(Flags::BLOCK) && style.content_visibility().is_some_and(|value| value == "hidden");
        if skipped || is_replaced(tag) {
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
            "form" => Children::From(dom::get_via(&self.document, "firstChild", element)),
            // Reversed flex children are walked as drawn, except within a control's name, which keeps the document's
            // order.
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
