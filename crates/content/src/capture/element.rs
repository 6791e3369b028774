//! Captures one element: whether it is rendered, how, its attributes, and which nodes are drawn within it.

use super::attributes::Declared;
use super::dom::Node;
use super::reader::{self, ElementFacts, Skipped};
use super::stretches::Dependency;
use super::style::{self, Cursor};
use super::tags::Tag;
use super::walker::{Children, Inherited, OpenElement, Pass, Walker};
use super::{code_editors, hints, mutations};
use protocol::capture::{Attribute, Flags, Mark, Record, Rect, Scroll};

/// A larger box is not taken for an icon.
const MAX_ICON_SIDE_PX: i32 = 48;
/// A taller element with `touch-action: none` is a map or a backdrop, not an item to drag.
const MAX_DRAGGABLE_HEIGHT_PX: i32 = 120;
/// A smaller empty box is no place to drop anything.
const MIN_DROP_ZONE_PX: (i32, i32) = (60, 16);
const MAX_LOOK_DESCENDANTS: u32 = 6;

impl Walker<'_> {
    pub fn open(&mut self, element: Node, tag: Tag) {
        let parent = self.stack.last().map(|parent| (parent.inherited, parent.rect));
        let (mut inherited, parent_rect) = parent.unwrap_or_default();
        if inherited.in_svg && tag.name == "title" {
            return self.attribute(Attribute::Alt, &element.text_content());
        }
        if tag.is_never_content || (inherited.in_svg && tag.is_svg_definition) {
            return;
        }
        // Measuring is the slowest step, so plain inline text within a link or a button just takes its parent's box.
        let skipped = Skipped {
            cursor: inherited.in_native_control || tag.passes_cursor_on,
            rect_if_inline: inherited.in_native_control && tag.is_phrasing,
        };
        let facts = reader::element(&element, skipped);
        let Some(mut flags) = self.layout(&element, tag.name, facts.layout) else { return };
        let is_unmeasured = flags.has(Flags::BOXLESS) || (skipped.rect_if_inline && flags == Flags::NONE);
        let rect = if is_unmeasured { parent_rect } else { facts.rect };
        if self.pass == Pass::ViewportOnly && !rect.is_empty() && !rect.overlaps(self.viewport) {
            return;
        }
        let progress = self.begin_element(&element, &facts, rect, inherited);
        let (appearance, scroll) = self.appearance(&element, tag, &facts, flags, rect);
        if appearance.has(Flags::ABSOLUTE) && matches!(tag.name, "ul" | "ol") {
            // A list that pops out of something clickable is a menu, whose items each do their own thing.
            inherited.cursor = Cursor::Plain;
        }
        let is_code_editor = code_editors::is_root(&element, &facts.attributes);
        flags = if is_code_editor { appearance } else { appearance | self.mark_flags(&element) };
        if !skipped.cursor {
            flags = flags | self.cursor_flags(&element, facts.cursor, &mut inherited);
        }
        if rect.height() <= MAX_DRAGGABLE_HEIGHT_PX
            && self.sheets.touch_draggable.as_ref().is_some_and(|elements| elements.has(&element))
        {
            flags.set(Flags::DRAGGABLE, !tag.is_native_control);
        }
        if !inherited.in_front && flags.has(Flags::POSITIONED) {
            inherited.in_front = self.backdrop.as_mut().is_some_and(|backdrop| backdrop.is_in_front(&element, rect));
            flags.set(Flags::FRONT, inherited.in_front);
        }
        self.out.write(Record::Open { tag: tag.name, flags, rect });

        let declared = self.attributes(&element, tag.name, &facts.attributes, inherited);
        let (mut children, shadow) = self.children(&element, tag, &facts, flags);
        let late_flags = declared.flags | shadow | self.field(&element, tag.name, rect);
        if late_flags != Flags::NONE {
            self.out.write(Record::Flags(late_flags));
        }
        flags = flags | late_flags;
        if let Some(scroll) = scroll {
            self.out.write(Record::Scroll(scroll));
        }
        if scroll.is_some() || flags.has(Flags::MARKED) || tag.name == "slot" {
            self.stretches.interrupt();
        }
        let native = declared.link || tag.is_native_control;
        let interactive = flags.has(Flags::CLICKABLE | Flags::DRAGGABLE | Flags::EDITABLE);
        let maybe_control = !is_code_editor && (native || interactive || declared.role || declared.focusable);
        if maybe_control || scroll.is_some() || flags.has(Flags::MARKED | Flags::DROP_ZONE) || self.stack.is_empty() {
            self.write_id(element.id());
        }
        if maybe_control && !tag.is_replaced {
            self.look(&element, rect);
        }
        if is_code_editor {
            children = self.code_editor(&element, rect);
            self.text_count += 1;
        }
        if let Some(parent) = self.stack.last_mut() {
            parent.holds_draggable |= flags.has(Flags::DRAGGABLE);
        }

        inherited.in_native_control |= native;
        inherited.in_name |= native
            || flags.has(Flags::CLICKABLE)
            || tag.name == "label"
            || self.is_named_by_content(&element, &declared);
        inherited.in_editor |= flags.has(Flags::EDITABLE);
        inherited.in_svg = (inherited.in_svg || tag.name == "svg") && tag.name != "foreignObject";
        inherited.in_shadow |= shadow != Flags::NONE;
        inherited.in_short_pane |= scroll.is_some_and(|scroll| scroll.max_y > 0 && scroll.max_y <= rect.height());
        self.at_text_boundary =
            flags.has(Flags::BLOCK) || (self.at_text_boundary && !maybe_control && !tag.is_replaced);
        let styled_elsewhere = inherited.in_shadow || matches!(self.pass, Pass::Reference { .. });
        let may_generate =
            || styled_elsewhere || self.sheets.with_generated_text.as_ref().is_none_or(|known| known.has(&element));
        // A table is read with all classes, and a style sheet may draw the sign of a number in it.
        let may_be_number = || self.request.all_classes && (tag.name == "td" || element.first_element().is_none());
        let has_generated_text =
            !inherited.in_svg && !tag.is_replaced && (inherited.in_name || may_be_number()) && may_generate();
        self.stack.push(OpenElement {
            element,
            style: facts.style,
            flags,
            rect,
            children,
            inherited,
            maybe_control,
            has_generated_text,
            holds_draggable: false,
            text_count_before: self.text_count,
            progress,
            text_flags: None,
        });
        if has_generated_text {
            self.generated(0);
        }
    }

    pub fn close(&mut self) {
        if self.stack.last().is_some_and(|level| level.has_generated_text) {
            self.generated(1);
        }
        let Some(level) = self.stack.pop() else { return };
        let is_textless = self.text_count == level.text_count_before && !matches!(self.pass, Pass::Reference { .. });
        if is_textless {
            self.describe_drawing(&level);
        }
        let is_empty_box = is_textless
            && level.flags.has(Flags::BLOCK)
            && !level.inherited.in_name
            && level.rect.width() >= MIN_DROP_ZONE_PX.0
            && level.rect.height() >= MIN_DROP_ZONE_PX.1
            && level.element.first_element().is_none();
        if level.holds_draggable || is_empty_box {
            self.likeness(&level.element);
        }
        self.at_text_boundary = level.flags.has(Flags::BLOCK);
        self.out.write(Record::Close);
        self.end_element(level);
    }

    /// Writes what may tell the meaning of a control or an icon that has no text.
    fn describe_drawing(&mut self, level: &OpenElement) {
        let is_icon = !level.maybe_control && self.is_icon(level);
        if is_icon {
            self.out.write(Record::Id(level.element.id()));
            self.out.write(Record::Flags(Flags::ICON));
            self.look(&level.element, level.rect);
        }
        if level.maybe_control || is_icon {
            self.attribute(Attribute::Hints, &hints::gather(&level.element));
            if let Some(side) = hints::knob(&self.window, &level.element, level.rect) {
                self.out.write(Record::Attribute(Attribute::Knob, side));
            }
        }
    }

    /// Only what is on screen can just have been pressed.
    fn look(&mut self, element: &Node, rect: Rect) {
        if rect.overlaps(self.viewport) {
            let look = reader::hash_look(element, MAX_LOOK_DESCENDANTS);
            self.out.write(Record::Attribute(Attribute::Look, &look.to_string()));
        }
    }

    fn likeness(&mut self, element: &Node) {
        if let classes @ 1.. = reader::hash_classes(element) {
            self.out.write(Record::Id(element.id()));
            self.out.write(Record::Attribute(Attribute::Likeness, &classes.to_string()));
        }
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

    fn layout(&mut self, element: &Node, tag: &str, layout: Option<Flags>) -> Option<Flags> {
        match (layout, self.pass) {
            // An image map's areas are drawn by its image.
            _ if matches!(tag, "map" | "area") => Some(Flags::BOXLESS),
            (None, Pass::Reference { hidden: true }) => Some(Flags::BLOCK),
            (None, Pass::Page) => {
                self.stretches.depend_on(|| Dependency::Unrendered(element.clone()));
                if tag == "label" {
                    self.refer_to(element.clone());
                }
                None
            }
            _ => layout,
        }
    }

    fn appearance(
        &self,
        element: &Node,
        tag: Tag,
        facts: &ElementFacts,
        mut flags: Flags,
        rect: Rect,
    ) -> (Flags, Option<Scroll>) {
        // An image map's areas have no style to speak of.
        if self.pass == (Pass::Reference { hidden: true }) || facts.layout.is_none() {
            return (flags, None);
        }
        flags.set(Flags::INVISIBLE, !facts.is_visible);
        let mut scroll = None;
        if flags.has(Flags::BLOCK | Flags::BOXED) {
            flags = flags | facts.position;
            if facts.hides_overflow && !tag.is_replaced && !self.overflow_is_the_viewports(tag.name) {
                scroll = style::scroll(element, &facts.style, rect);
                flags.set(Flags::CLIPS, true);
            }
        }
        flags.set(Flags::TRANSPARENT, style::is_transparent(facts, rect.overlaps(self.viewport)));
        (flags, scroll)
    }

    /// The root's `overflow` applies to the viewport, and so does the body's unless the root has one.
    fn overflow_is_the_viewports(&self, tag: &str) -> bool {
        match self.stack.as_slice() {
            [] => true,
            [root] => tag == "body" && root.style.property("overflow-y") == "visible",
            _ => false,
        }
    }

    fn cursor_flags(&self, element: &Node, own: Cursor, inherited: &mut Inherited) -> Flags {
        inherited.in_hover |= self.sheets.pointer_on_hover.as_ref().is_some_and(|elements| elements.has(element));
        let cursor = if inherited.in_hover { Cursor::Pointer } else { own };
        match (std::mem::replace(&mut inherited.cursor, cursor), cursor) {
            (Cursor::Plain | Cursor::Grab, Cursor::Pointer) => Flags::CLICKABLE,
            (Cursor::Plain | Cursor::Pointer, Cursor::Grab) => Flags::DRAGGABLE,
            _ => Flags::NONE,
        }
    }

    pub fn mark_flags(&self, element: &Node) -> Flags {
        let marked = match &self.request.mark {
            Some(Mark::Selector(selector)) => element.matches(selector),
            Some(Mark::Node(_)) => self.marked.as_ref() == Some(element),
            Some(Mark::TextHolders) | None => false,
        };
        if marked { Flags::MARKED } else { Flags::NONE }
    }

    fn children(&self, element: &Node, tag: Tag, facts: &ElementFacts, flags: Flags) -> (Children, Flags) {
        if (facts.skips_content && flags.has(Flags::BLOCK)) || tag.is_replaced {
            return (Children::Only(None), Flags::NONE);
        }
        if let Some(root) = element.shadow_root(tag) {
            mutations::observe(&root);
            let mode = if element.open_shadow_root().is_some() { Flags::OPEN_SHADOW } else { Flags::CLOSED_SHADOW };
            return (Children::From(reader::first_child(&root)), mode);
        }
        let in_order = || Children::From(reader::first_child(element));
        let children = match tag.name {
            "slot" if !self.stack.last().is_some_and(|parent| parent.inherited.in_svg) => {
                let assigned = element.assigned_nodes();
                if assigned.length() > 0 { Children::Listed(assigned, 0) } else { in_order() }
            }
            "details" if element.attribute("open").is_none() => {
                Children::Only(element.child_elements().find(|child| child.tag().name == "summary"))
            }
            "table" => reordered_parts(element).map_or_else(in_order, |parts| Children::Queued(parts.into_iter())),
            // Reversed flex children are walked as drawn, except within a control's name, which keeps the document's
            // order.
            _ if flags.has(Flags::REVERSED)
                && !self.stack.last().is_some_and(|parent| parent.inherited.in_name)
                && !tag.is_native_control
                && tag.name != "a" =>
            {
                Children::Before(element.last_child())
            }
            _ => in_order(),
        };
        (children, Flags::NONE)
    }
}

/// A table's head is drawn first and its foot last, wherever they are written. `None` if they are written so.
///
/// A selector with `~` could tell, but the browser would try it on every row, and look back over all those before.
fn reordered_parts(table: &Node) -> Option<Vec<Node>> {
    let rank = |part: &Node| match part.tag().name {
        "caption" | "colgroup" | "thead" => 0,
        "tfoot" => 2,
        _ => 1,
    };
    let of_rank = |wanted: u8| table.child_elements().filter(move |part| rank(part) == wanted);
    (!table.child_elements().map(|part| rank(&part)).is_sorted()).then(|| (0..3).flat_map(of_rank).collect())
}
