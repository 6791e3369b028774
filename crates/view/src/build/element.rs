//! What opening and closing an element does to the snapshot.

use super::lines::Gap;
use super::{Builder, Context, table};
use crate::control::{self, Control, InnerText, Nesting};
use crate::role::{self, Role};
use crate::snapshot::{Block, Image, Layer, LineKind, MarkedElement, ShadowRoot};
use crate::tree::Node;
use crate::{drawn, name, text};
use protocol::capture::{Attribute, Flags};

/// An element whose end has not been reached.
pub(super) struct OpenElement<'t> {
    pub node: Node<'t>,
    pub inside: Context,
    role: Role,
    block: Option<usize>,
    control: Option<usize>,
    is_row: bool,
    gap: Gap,
}

fn is_table(role: Role) -> bool {
    matches!(role, "table" | "grid" | "treegrid")
}

impl Builder<'_> {
    pub(super) fn open<'t>(&mut self, node: Node<'t>, outer: Context) -> OpenElement<'t> {
        let role = role::of(node);
        let mut context = Context { visibility: outer.visibility.at(node), ..outer };
        let is_modal = node.is(Attribute::AriaModal, "true") && matches!(role, "dialog" | "alertdialog");
        if node.has(Flags::FRONT) || (is_modal && !context.visibility.is_hidden()) {
            context.layer = Layer::Front;
        }
        context.inert |= node.attribute(Attribute::Inert).is_some();
        context.live |= matches!(role, "alert" | "status" | "log" | "dialog" | "alertdialog")
            || node.non_blank(Attribute::AriaLive).is_some_and(|politeness| politeness != "off");
        context.in_status |= role == "status";
        context.in_message |= matches!(role, "alert" | "status") || drawn::is_message(node);
        context.style = context.style.max(drawn::message_style(node, role));
        if name::is_branch(node, role) || (matches!(role, "group" | "list") && self.is_within(&context, "treeitem")) {
            (context.text_is_in_name, context.nesting, context.control) = (false, Nesting::default(), None);
        }

        let gap = gap_around(node, role);
        self.cursor.gap(gap);
        let block = self.open_block(node, role, gap, &mut context);
        let is_row = self.open_structure(node, role, &mut context);
        let control = self.open_control(node, role, &mut context);
        if control.is_none()
            && !context.text_is_in_name
            && !context.visibility.is_hidden()
            && !node.has(Flags::INVISIBLE)
        {
            self.add_notes(node, role, &context);
        }
        if role == "img" && node.attribute(Attribute::Address).is_some_and(|address| !address.is_empty()) {
            self.list_image(node, &context);
        }
        if node.has(Flags::MARKED) {
            self.mark(node, role, control, &mut context);
        }
        if let Some(field) = node.labelled() {
            context.text_is_in_name |=
                text::normalise(&name::of(field, false)).contains(&text::normalise(&name::visible_text(node)));
            context.nesting = Nesting { in_control: true, in_card: false };
        }
        context.visibility = context.visibility.inside(node);
        OpenElement { node, inside: context, role, block, control, is_row, gap }
    }

    pub(super) fn close(&mut self, open: &OpenElement) {
        self.cursor.gap(open.gap);
        match open.role {
            _ if open.is_row => self.end_row(),
            "list" => drop(self.lists.pop()),
            "listitem" => self.cursor.item = None,
            role if is_table(role) => drop(self.tables.pop()),
            _ => {}
        }
        let end = self.snapshot.lines.len();
        if let Some(index) = open.block {
            let is_empty = self.cursor.empty_blocks.pop_if(|empty_blocks| *empty_blocks == index).is_some();
            if let Some(block) = self.snapshot.blocks.get_mut(index) {
                block.lines = if is_empty { end..end } else { block.lines.start..end };
            }
        }
        if let Some(control) = open.control.and_then(|index| self.snapshot.controls.get_mut(index)) {
            control.lines.end = end;
        }
    }

    fn is_within(&self, context: &Context, role: Role) -> bool {
        context.control.and_then(|index| self.snapshot.controls.get(index)).is_some_and(|control| control.role == role)
    }

    fn open_block(&mut self, node: Node, role: Role, gap: Gap, context: &mut Context) -> Option<usize> {
        let hosts = node.has(Flags::OPEN_SHADOW | Flags::CLOSED_SHADOW);
        if gap < Gap::Edge && !hosts && !node.has(Flags::MARKED) && !matches!(role, "form" | "main" | "article") {
            return None;
        }
        let name = match role {
            "form" | "list" => name::of(node, false),
            role if is_table(role) => {
                let caption = node.children().find(|child| child.tag() == "caption");
                caption.map_or_else(|| name::of(node, false), name::visible_text)
            }
            _ => String::new(),
        };
        let shadow =
            hosts.then(|| ShadowRoot { host: text::clean(node.tag()), closed: node.has(Flags::CLOSED_SHADOW) });
        // A `header` is the site's banner only outside `main` and `article`.
        let is_in_content =
            || self.snapshot.blocks_around(context.block).any(|block| matches!(block.role, "main" | "article"));
        let role = match role {
            "" if node.tag() == "header" && !is_in_content() => "banner",
            role if is_table(role) => "table",
            role => role,
        };
        let index = self.snapshot.blocks.len();
        self.snapshot.blocks.push(Block { parent: Some(context.block), lines: 0..0, role, name, shadow });
        self.cursor.empty_blocks.push(index);
        context.block = index;
        Some(index)
    }

    /// Returns whether the element is a row that takes one line.
    fn open_structure(&mut self, node: Node, role: Role, context: &mut Context) -> bool {
        match role {
            // An editor is no heading, whatever it holds.
            "heading" if context.text_is_in_name && self.is_within(context, "textbox") => {}
            "heading" if context.text_is_in_name && context.control.is_some() => {
                self.promote_to_heading(role::heading_level(node))
            }
            "heading" => context.kind = LineKind::Heading(role::heading_level(node)),
            "list" => self.lists.push((node.tag() == "ol").then(|| node.number(Attribute::Start).unwrap_or(1))),
            "listitem" => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let ordinal = next.map(|next| std::mem::replace(next, next.saturating_add(1)));
                self.cursor.item = Some(LineKind::Item { depth: self.lists.len().clamp(1, 8) as u8 - 1, ordinal });
                context.in_item = true;
            }
            "row" if !context.text_is_in_name && !context.in_row && table::is_data_row(node) => {
                self.start_row(context, node);
                context.in_row = true;
                return true;
            }
            role if is_table(role) => self.start_table(),
            role if context.in_row && (role::is_cell(role) || matches!(node.tag(), "td" | "th")) => {
                self.start_cell(node)
            }
            _ if node.tag() == "sup" && !context.text_is_in_name && !context.visibility.is_hidden() => {
                self.mark_superscript(node)
            }
            _ if node.tag() == "pre" => context.kind = LineKind::Code,
            _ => {}
        }
        false
    }

    fn open_control(&mut self, node: Node, role: Role, context: &mut Context) -> Option<usize> {
        let (mut control, content) = control::of(node, role, context.nesting).filter(|_| !context.inert)?;
        let is_declared = control.role == role && (role::is_named_by_content(role) || role::is_field(role));
        if !is_declared && context.visibility.stays_hidden() {
            return None;
        }
        if let Some(outer) = context.control.and_then(|outer| self.snapshot.controls.get_mut(outer)) {
            if node.has(Flags::ICON) && !node.has(Flags::CLICKABLE) && !is_action_of_its_own(&control.name, &outer.name)
            {
                return None;
            }
            if control.role == "clickable" && outer.role == "columnheader" && outer.name == control.name {
                return None;
            }
            if is_declared && !outer.is_field && !outer.is_minor && !outer.name.is_empty() && outer.name == control.name
            {
                stand_in_for(outer, &mut control);
            }
        }
        if let Some(above) = self
            .snapshot
            .lines
            .last()
            .filter(|_| control.role == "dropzone" && control.name_is_guessed && node.text_bytes() == 0)
        {
            control.name = text::shorten(&self.snapshot.plain_text(above), 40).into_owned();
        }
        control.within = context.marked;
        // Custom checkboxes and the like are often a transparent `input` on top of a drawing, so those count as
        // visible.
        control.hidden = context.visibility.stays_hidden() || (context.visibility.is_hidden() && node.tag() != "input");
        let (shown_as, holds_lines) = (control.role, matches!(control.role, "pane" | "frame" | "listbox"));
        if holds_lines && node.tag() != "select" {
            self.cursor.gap(Gap::Break);
        }
        let kind = if shown_as == "pane" { LineKind::Text } else { context.kind };
        let index = self.push_control(&Context { kind, ..*context }, control, node.rect());
        if holds_lines && node.tag() != "select" {
            self.cursor.gap(Gap::Break);
        }
        if shown_as == "frame" {
            self.frame(node, context, index);
        }
        if content == InnerText::InName {
            (context.text_is_in_name, context.control) = (true, Some(index));
        }
        let in_card = !is_declared && !holds_lines && node.text_bytes() > 0;
        context.nesting = Nesting { in_control: context.text_is_in_name, in_card };
        Some(index)
    }

    /// Adds notes for images, dialogs, alerts, groups and progress bars, which are neither text nor controls.
    fn add_notes(&mut self, node: Node, role: Role, context: &Context) {
        let named = |word: &str| {
            let name = name::of(node, false);
            (!name.is_empty()).then(|| format!("{word}: {}", text::shorten(&name, 200)))
        };
        let titled = |word: &str| named(word).unwrap_or_else(|| word.to_owned());
        let is_named = node.non_blank(Attribute::AriaLabel).is_some();
        match role {
            "img" if node.attribute(Attribute::Alt) != Some("") && !node.is(Attribute::AriaHidden, "true") => {
                if let Some(note) = named("image") {
                    self.push_note(context, &note, node.rect());
                }
            }
            "dialog" | "alertdialog" if node.text_bytes() > 0 => {
                self.push_note_line(context, &titled("dialog"), node.rect())
            }
            "alert" if node.text_bytes() > 0 => {
                self.push_note(context, "alert", node.rect());
                if let Some(line) = self.snapshot.lines.last_mut() {
                    line.has_alert = true;
                }
            }
            "radiogroup" | "group" if is_named && !context.in_row => {
                self.push_note_line(context, &titled("group"), node.rect())
            }
            "progressbar" | "meter" => {
                let stated =
                    |attributes: &[Attribute]| attributes.iter().find_map(|&attribute| node.non_blank(attribute));
                if let Some(value) = stated(&[Attribute::AriaValueText, Attribute::AriaValueNow, Attribute::Value]) {
                    let max = stated(&[Attribute::AriaValueMax, Attribute::Max]).map(|max| format!("of {max}"));
                    let note = format!("progress: {} {value} {}", name::of(node, false), max.unwrap_or_default());
                    self.push_note(context, &text::shorten(&text::clean(&note), 200), node.rect());
                }
            }
            _ => {}
        }
    }

    fn list_image(&mut self, node: Node, context: &Context) {
        if !context.visibility.is_hidden() && !node.has(Flags::INVISIBLE) {
            self.snapshot.images.push(Image {
                name: name::of(node, false),
                address: node.attribute(Attribute::Address).unwrap_or_default().to_owned(),
                size: (node.rect().width(), node.rect().height()),
                line: self.snapshot.lines.len().saturating_sub(1),
            });
        }
    }

    fn mark(&mut self, node: Node, role: Role, control: Option<usize>, context: &mut Context) {
        let Some(id) = node.id().filter(|_| !node.is_shown_at_label()) else { return };
        let is_seen = !context.visibility.is_hidden() && !node.has(Flags::INVISIBLE);
        if is_seen || control.is_some() {
            let text = Some(name::visible_text(node)).filter(|text| !text.is_empty());
            self.snapshot.marked.push(MarkedElement {
                document: context.document,
                node: id,
                tag: text::clean(node.tag()),
                role,
                text: text.unwrap_or_else(|| name::of(node, false)),
                control: control.or(context.control),
                block: context.block,
                parent: context.marked,
            });
            context.marked = Some(self.snapshot.marked.len() - 1);
        }
    }
}

/// Whether an icon within a short control does something else than that control, as a tag's cross does.
fn is_action_of_its_own(icon: &str, control: &str) -> bool {
    const ACTIONS: &str = "close remove delete dismiss clear cancel trash times xmark cross star flag pin bookmark favorite \
        heart like edit pencil pen more ellipsis dots copy reply retweet forward archive download play toggle expand collapse";
    let control = control.to_lowercase();
    let is_action = |word: &str| ACTIONS.split(' ').any(|action| action == word) && !control.contains(word);
    // An icon that the page has named is meant to be used.
    !icon.ends_with(" icon") || icon.split(' ').any(is_action)
}

/// Menus and trees often put a link in each item. The link is what takes the click, and the item has the state.
fn stand_in_for(item: &mut Control, link: &mut Control) {
    if !item.state.contains('=') {
        let own = link.state.clone();
        let lacking = item.state.split_whitespace().filter(|word| !own.split(' ').any(|it| it == *word));
        link.state.extend(lacking.flat_map(|word| [" ", word]));
        item.is_minor = true;
    }
}

fn gap_around(node: Node, role: Role) -> Gap {
    match role {
        "heading" | "listitem" | "row" | "list" | "navigation" | "main" => Gap::Break,
        role if is_table(role) => Gap::Break,
        _ if matches!(node.tag(), "br" | "pre" | "hr") => Gap::Break,
        _ if node.has(Flags::BLOCK) => Gap::Edge,
        _ if node.has(Flags::BOXED) || matches!(node.tag(), "del" | "s" | "strike") => Gap::Space,
        _ => Gap::None,
    }
}
