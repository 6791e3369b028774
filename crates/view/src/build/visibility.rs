//! What can be seen of an element, given the viewport and the panes and clips around it.

use crate::snapshot::Position;
use crate::tree::Node;
use protocol::capture::{Flags, Rect, Scroll};

/// An element positioned this far above or left of the page was moved there to hide it.
const OFF_PAGE_PX: i32 = -900;

/// Rectangles here are relative to the top frame's viewport.
#[derive(Clone, Copy)]
struct Clip {
    visible: Rect,
    /// `visible`, extended by the scrollable part of pages and panes that scroll by at most their own height.
    nearby: Rect,
    collapsed: bool,
    in_pane: bool,
    /// Some pane around it scrolls up and down.
    scrolls: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Visibility {
    screen: Rect,
    offset: (i32, i32),
    flow: Clip,
    /// Positioned elements escape the clips between themselves and their containing block.
    absolute: Clip,
    fixed: Clip,
    transparent: bool,
    /// Transparent and large, like a closed menu. Small transparent elements usually appear on hover.
    faded_out: bool,
    /// It or an ancestor has `position: fixed`.
    pub is_fixed: bool,
}

impl Clip {
    fn narrowed(self, rect: Rect, scroll: Option<Scroll>) -> Self {
        let mut nearby = self.nearby.within(rect);
        if scroll.is_some_and(|scroll| scroll.max_y <= rect.height()) && !nearby.is_empty() {
            let Scroll { x, y, max_x, max_y } = scroll.unwrap_or_default();
            nearby.top = nearby.top.saturating_sub(y);
            nearby.bottom = nearby.bottom.saturating_add(max_y.saturating_sub(y));
            nearby.left = nearby.left.saturating_sub(x);
            nearby.right = nearby.right.saturating_add(max_x.saturating_sub(x).min(rect.width()));
        }
        Self { visible: self.visible.within(rect), nearby, ..self }
    }
}

impl Visibility {
    pub fn of_screen(screen: Rect, scroll: Scroll) -> Self {
        let all = Clip { visible: screen, nearby: screen, collapsed: false, in_pane: false, scrolls: false };
        let flow = all.narrowed(screen, Some(scroll));
        Self {
            screen,
            offset: (0, 0),
            flow,
            absolute: flow,
            fixed: all,
            transparent: false,
            faded_out: false,
            is_fixed: false,
        }
    }

    /// The visibility inside the frame whose element is at `rect`.
    pub fn into_frame(self, rect: Rect, scroll: Scroll) -> Self {
        let rect = self.on_screen(rect);
        let fixed = Clip { in_pane: false, ..self.flow.narrowed(rect, None) };
        let flow = Clip { in_pane: false, ..self.flow.narrowed(rect, Some(scroll)) };
        Self { offset: (rect.left, rect.top), flow, absolute: flow, fixed, ..self }
    }

    /// The visibility of a child element's own box.
    pub fn at(mut self, node: Node) -> Self {
        if node.has(Flags::FIXED) {
            (self.flow, self.is_fixed) = (self.fixed, true);
        } else if node.has(Flags::ABSOLUTE) {
            self.flow = self.absolute;
        }
        let (rect, scroll) = (node.rect(), node.tree.scroll);
        let is_off_page =
            rect.right.saturating_add(scroll.x) < OFF_PAGE_PX || rect.bottom.saturating_add(scroll.y) < OFF_PAGE_PX;
        self.flow.collapsed |=
            node.is_collapsed() || (is_off_page && node.has(Flags::POSITIONED) && !self.flow.in_pane);
        if node.has(Flags::TRANSPARENT) {
            self.transparent = true;
            self.faded_out |= rect.height() > 100 && node.text_bytes() > 0;
        }
        self
    }

    /// The visibility of an element's content, where `self` is that of its own box.
    pub fn inside(mut self, node: Node) -> Self {
        if node.has(Flags::CLIPS) {
            let scrolls = self.flow.scrolls || node.scroll().is_some_and(|scroll| scroll.max_y > 0);
            self.flow =
                Clip { in_pane: true, scrolls, ..self.flow.narrowed(self.on_screen(node.rect()), node.scroll()) };
        }
        if node.has(Flags::POSITIONED) {
            self.absolute = self.flow;
        }
        self
    }

    pub fn on_screen(&self, rect: Rect) -> Rect {
        rect.moved(self.offset.0, self.offset.1)
    }

    pub fn is_hidden(&self) -> bool {
        self.transparent || self.flow.collapsed
    }

    /// Hidden, and hovering would not reveal it.
    pub fn stays_hidden(&self) -> bool {
        self.faded_out || self.flow.collapsed
    }

    /// `rect` is relative to its own frame.
    pub fn position(&self, rect: Rect) -> Position {
        let rect = self.on_screen(rect);
        // A box without a size can still hold what overflows it.
        let (right, bottom) =
            (rect.right.max(rect.left.saturating_add(1)), rect.bottom.max(rect.top.saturating_add(1)));
        let rect = Rect { right, bottom, ..rect };
        let Clip { visible, nearby, in_pane, scrolls, .. } = self.flow;
        match rect {
            _ if self.stays_hidden() => Position::Aside,
            _ if rect.overlaps(visible) => Position::OnScreen,
            _ if rect.overlaps(nearby) => Position::Near,
            // A wide table is often in a pane that scrolls only sideways, and goes on down the page.
            _ if !scrolls && visible.bottom == self.screen.bottom && rect.top >= visible.bottom => Position::Below,
            _ if in_pane && !visible.is_empty() => Position::Aside,
            _ if rect.bottom <= self.screen.top => Position::Above,
            _ if rect.top >= self.screen.bottom => Position::Below,
            _ => Position::Aside,
        }
    }
}
