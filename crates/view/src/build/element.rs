//! What opening and closing an element does to the snapshot.

use super::lines::Gap;
use super::{Builder, Scope, table};
use crate::control::{self, Content, Setting};
use crate::role::{self, Role};
use crate::snapshot::{Block, Image, Layer, LineKind, Marked, Shadow};
use crate::tree::Node;
use crate::{name, text};
use protocol::capture::{Attribute, Flags};

/// An element whose end has not been reached.
pub(super) struct Open<'t> {
    pub node: Node<'t>,
    pub inside: Scope,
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
    pub(super) fn open<'t>(&mut self, node: Node<'t>, outer: Scope) -> Open<'t> {
        let role = role::of(node);
        let mut scope = Scope { sight: outer.sight.at(node), ..outer };
        let is_modal = node.is(Attribute::AriaModal, "true") && matches!(role, "dialog" | "alertdialog");
        if node.has(Flags::FRONT) || (is_modal && !scope.sight.is_unseen()) {
            scope.layer = Layer::Front;
        }
        scope.inert |= node.attribute(Attribute::Inert).is_some();
        scope.live |= matches!(role, "alert" | "status" | "log" | "dialog" | "alertdialog")
            || node.said(Attribute::AriaLive).is_some_and(|politeness| politeness != "off");
        if name::is_branch(node, role) || (matches!(role, "group" | "list") && self.is_in_tree_item(&scope)) {
            (scope.absorbed, scope.setting, scope.control) = (false, Setting::default(), None);
        }

        let gap = gap_around(node, role);
        self.pen.gap(gap);
        let block = self.open_block(node, role, gap, &mut scope);
        let is_row = self.open_structure(node, role, &mut scope);
        let control = self.open_control(node, role, &mut scope);
        if control.is_none() && !scope.absorbed && !scope.sight.is_unseen() && !node.has(Flags::INVISIBLE) {
            self.describe(node, role, &scope);
        }
        if role == "img" && node.attribute(Attribute::Address).is_some_and(|address| !address.is_empty()) {
            self.list_image(node, &scope);
        }
        if node.has(Flags::MARKED) {
            self.mark(node, role, control, &mut scope);
        }
        if let Some(field) = node.labelled() {
            scope.absorbed |= text::fold(&name::of(field, false)).contains(&text::fold(&name::visible_text(node)));
            scope.setting = Setting { in_control: true, in_card: false };
        }
        scope.sight = scope.sight.inside(node);
        Open { node, inside: scope, role, block, control, is_row, gap }
    }

    pub(super) fn close(&mut self, open: &Open) {
        self.pen.gap(open.gap);
        match open.role {
            _ if open.is_row => self.end_row(),
            "list" => drop(self.lists.pop()),
            "listitem" => self.pen.item = None,
            role if is_table(role) => drop(self.tables.pop()),
            _ => {}
        }
        let end = self.snapshot.lines.len();
        if let Some(index) = open.block {
            let is_empty = self.pen.unstarted.pop_if(|unstarted| *unstarted == index).is_some();
            if let Some(block) = self.snapshot.blocks.get_mut(index) {
                block.lines = if is_empty { end..end } else { block.lines.start..end };
            }
        }
        if let Some(control) = open.control.and_then(|index| self.snapshot.controls.get_mut(index)) {
            control.lines.end = end;
        }
    }

    fn is_in_tree_item(&self, scope: &Scope) -> bool {
        scope.control.and_then(|index| self.snapshot.controls.get(index)).is_some_and(|item| item.role == "treeitem")
    }

    fn open_block(&mut self, node: Node, role: Role, gap: Gap, scope: &mut Scope) -> Option<usize> {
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
        let shadow = hosts.then(|| Shadow { host: text::clean(node.tag()), closed: node.has(Flags::CLOSED_SHADOW) });
        // A `header` is the site's only outside the content.
        let is_in_content =
            || self.snapshot.blocks_around(scope.block).any(|block| matches!(block.role, "main" | "article"));
        let role = match role {
            "" if node.tag() == "header" && !is_in_content() => "banner",
            role if is_table(role) => "table",
            role => role,
        };
        let index = self.snapshot.blocks.len();
        self.snapshot.blocks.push(Block { parent: Some(scope.block), lines: 0..0, role, name, shadow });
        self.pen.unstarted.push(index);
        scope.block = index;
        Some(index)
    }

    /// Returns whether the element is a row that takes one line.
    fn open_structure(&mut self, node: Node, role: Role, scope: &mut Scope) -> bool {
        match role {
            "heading" if scope.absorbed && scope.control.is_some() => self.raise_to_heading(role::heading_level(node)),
            "heading" => scope.kind = LineKind::Heading(role::heading_level(node)),
            "list" => self.lists.push((node.tag() == "ol").then(|| node.number(Attribute::Start).unwrap_or(1))),
            "listitem" => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let ordinal = next.map(|next| std::mem::replace(next, next.saturating_add(1)));
                self.pen.item = Some(LineKind::Item { depth: self.lists.len().clamp(1, 8) as u8 - 1, ordinal });
                scope.in_item = true;
            }
            "row" if !scope.absorbed && !scope.in_row && table::is_data_row(node) => {
                self.start_row(scope, node);
                scope.in_row = true;
                return true;
            }
            role if is_table(role) => self.start_table(),
            role if scope.in_row && (role::is_cell(role) || matches!(node.tag(), "td" | "th")) => self.start_cell(node),
            _ if node.tag() == "sup" && !scope.absorbed && !scope.sight.is_unseen() => self.raise(node),
            _ if node.tag() == "pre" => scope.kind = LineKind::Code,
            _ => {}
        }
        false
    }

    fn open_control(&mut self, node: Node, role: Role, scope: &mut Scope) -> Option<usize> {
        let (mut control, content) = control::of(node, role, scope.setting).filter(|_| !scope.inert)?;
        let is_declared = control.role == role && (role::is_named_by_content(role) || role::is_field(role));
        if !is_declared && scope.sight.is_put_away() {
            return None;
        }
        control.within = scope.marked;
        // A field is often made transparent and laid over a drawing of itself.
        control.hidden = scope.sight.is_put_away() || (scope.sight.is_unseen() && node.tag() != "input");
        let (shown_as, holds_lines) = (control.role, matches!(control.role, "pane" | "frame" | "listbox"));
        if holds_lines && node.tag() != "select" {
            self.pen.gap(Gap::Break);
        }
        let kind = if shown_as == "pane" { LineKind::Text } else { scope.kind };
        let index = self.put_control(&Scope { kind, ..*scope }, control, node.rect());
        if holds_lines && node.tag() != "select" {
            self.pen.gap(Gap::Break);
        }
        if shown_as == "frame" {
            self.frame(node, scope, index);
        }
        if content == Content::Absorbed {
            (scope.absorbed, scope.control) = (true, Some(index));
        }
        let in_card = !is_declared && !holds_lines && node.text_bytes() > 0;
        scope.setting = Setting { in_control: scope.absorbed, in_card };
        Some(index)
    }

    /// Notes what is no control and no text, and yet tells the reader something.
    fn describe(&mut self, node: Node, role: Role, scope: &Scope) {
        let titled = |word: &str| match name::of(node, false) {
            name if name.is_empty() => word.to_owned(),
            name => format!("{word}: {}", text::shorten(&name, 200)),
        };
        let is_named = node.said(Attribute::AriaLabel).is_some();
        match role {
            "img" if node.attribute(Attribute::Alt) != Some("") && !node.is(Attribute::AriaHidden, "true") => {
                let note = titled("image");
                if note != "image" {
                    self.put_note(scope, &note, node.rect());
                }
            }
            "dialog" | "alertdialog" if node.text_bytes() > 0 => {
                self.put_note_line(scope, &titled("dialog"), node.rect())
            }
            "alert" if node.text_bytes() > 0 => self.put_note(scope, "alert", node.rect()),
            "radiogroup" | "group" if is_named && !scope.in_row => {
                self.put_note_line(scope, &titled("group"), node.rect())
            }
            "progressbar" | "meter" => {
                let said = |attributes: &[Attribute]| attributes.iter().find_map(|&attribute| node.said(attribute));
                if let Some(value) = said(&[Attribute::AriaValueText, Attribute::AriaValueNow, Attribute::Value]) {
                    let max = said(&[Attribute::AriaValueMax, Attribute::Max]).map(|max| format!("of {max}"));
                    let note = format!("progress: {} {value} {}", name::of(node, false), max.unwrap_or_default());
                    self.put_note(scope, &text::shorten(&text::clean(&note), 200), node.rect());
                }
            }
            _ => {}
        }
    }

    fn list_image(&mut self, node: Node, scope: &Scope) {
        if !scope.sight.is_unseen() && !node.has(Flags::INVISIBLE) {
            self.snapshot.images.push(Image {
                name: name::of(node, false),
                address: node.attribute(Attribute::Address).unwrap_or_default().to_owned(),
                size: (node.rect().width(), node.rect().height()),
                line: self.snapshot.lines.len().saturating_sub(1),
            });
        }
    }

    fn mark(&mut self, node: Node, role: Role, control: Option<usize>, scope: &mut Scope) {
        let Some(id) = node.id().filter(|_| !node.is_superseded()) else { return };
        let is_seen = !scope.sight.is_unseen() && !node.has(Flags::INVISIBLE);
        if is_seen || control.is_some() {
            let text = Some(name::visible_text(node)).filter(|text| !text.is_empty());
            self.snapshot.marked.push(Marked {
                document: scope.document,
                node: id,
                tag: text::clean(node.tag()),
                role,
                text: text.unwrap_or_else(|| name::of(node, false)),
                control: control.or(scope.control),
                block: scope.block,
                parent: scope.marked,
            });
            scope.marked = Some(self.snapshot.marked.len() - 1);
        }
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
