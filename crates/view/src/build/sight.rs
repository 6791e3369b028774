//! What can be seen of an element, given the viewport and the panes and clips around it.

use crate::snapshot::Place;
use crate::tree::Node;
use protocol::capture::{Flags, Rect, Scroll};

/// An element placed this far before the page's start was put there to be out of sight.
const BANISHED: i32 = -900;

/// Rectangles here are relative to the top frame's viewport.
#[derive(Clone, Copy)]
struct Clip {
    window: Rect,
    /// The window, extended over pages and panes that are only a little longer than theirs.
    reach: Rect,
    collapsed: bool,
    in_pane: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Sight {
    screen: Rect,
    offset: (i32, i32),
    flow: Clip,
    /// Positioned elements escape the clips between themselves and their containing block.
    absolute: Clip,
    fixed: Clip,
    transparent: bool,
    /// Transparent over a large area, such as a closed menu, rather than waiting for the pointer.
    put_away: bool,
}

impl Clip {
    fn narrowed(self, rect: Rect, scroll: Option<Scroll>) -> Self {
        let mut reach = self.reach.within(rect);
        if scroll.is_some_and(|scroll| scroll.max_y <= rect.height()) && !reach.is_empty() {
            let Scroll { x, y, max_x, max_y } = scroll.unwrap_or_default();
            reach.top = reach.top.saturating_sub(y);
            reach.bottom = reach.bottom.saturating_add(max_y.saturating_sub(y));
            reach.left = reach.left.saturating_sub(x);
            reach.right = reach.right.saturating_add(max_x.saturating_sub(x).min(rect.width()));
        }
        Self { window: self.window.within(rect), reach, ..self }
    }
}

impl Sight {
    pub fn of_screen(screen: Rect, scroll: Scroll) -> Self {
        let all = Clip { window: screen, reach: screen, collapsed: false, in_pane: false };
        let flow = all.narrowed(screen, Some(scroll));
        Self { screen, offset: (0, 0), flow, absolute: flow, fixed: all, transparent: false, put_away: false }
    }

    /// Within the document that the frame element at `rect` shows.
    pub fn into_frame(self, rect: Rect, scroll: Scroll) -> Self {
        let rect = self.on_screen(rect);
        let fixed = Clip { in_pane: false, ..self.flow.narrowed(rect, None) };
        let flow = Clip { in_pane: false, ..self.flow.narrowed(rect, Some(scroll)) };
        Self { offset: (rect.left, rect.top), flow, absolute: flow, fixed, ..self }
    }

    /// Of a child element's own box.
    pub fn at(mut self, node: Node) -> Self {
        if node.has(Flags::FIXED) {
            self.flow = self.fixed;
        } else if node.has(Flags::ABSOLUTE) {
            self.flow = self.absolute;
        }
        let (rect, scroll) = (node.rect(), node.tree.scroll);
        let banished =
            rect.right.saturating_add(scroll.x) < BANISHED || rect.bottom.saturating_add(scroll.y) < BANISHED;
        self.flow.collapsed |= node.is_collapsed() || (banished && node.has(Flags::POSITIONED) && !self.flow.in_pane);
        if node.has(Flags::TRANSPARENT) {
            self.transparent = true;
            self.put_away |= rect.height() > 100 && node.text_bytes() > 0;
        }
        self
    }

    /// Of what an element holds, given the sight of its own box.
    pub fn inside(mut self, node: Node) -> Self {
        if node.has(Flags::CLIPS) {
            self.flow = Clip { in_pane: true, ..self.flow.narrowed(self.on_screen(node.rect()), node.scroll()) };
        }
        if node.has(Flags::POSITIONED) {
            self.absolute = self.flow;
        }
        self
    }

    pub fn on_screen(&self, rect: Rect) -> Rect {
        rect.moved(self.offset.0, self.offset.1)
    }

    pub fn is_unseen(&self) -> bool {
        self.transparent || self.flow.collapsed
    }

    /// Unseen, and moving the pointer over it would not change that.
    pub fn is_put_away(&self) -> bool {
        self.put_away || self.flow.collapsed
    }

    /// `rect` is relative to its own frame.
    pub fn place(&self, rect: Rect) -> Place {
        let rect = self.on_screen(rect);
        // A box without a size can still hold what overflows it.
        let (right, bottom) =
            (rect.right.max(rect.left.saturating_add(1)), rect.bottom.max(rect.top.saturating_add(1)));
        let rect = Rect { right, bottom, ..rect };
        let Clip { window, reach, in_pane, .. } = self.flow;
        match rect {
            _ if self.is_put_away() => Place::Aside,
            _ if rect.overlaps(window) => Place::OnScreen,
            _ if rect.overlaps(reach) => Place::Near,
            _ if in_pane && !window.is_empty() => Place::Aside,
            _ if rect.bottom <= self.screen.top => Place::Above,
            _ if rect.top >= self.screen.bottom => Place::Below,
            _ => Place::Aside,
        }
    }
}
