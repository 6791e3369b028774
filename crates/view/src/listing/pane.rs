//! What scrolls a listing, and whether it keeps room for rows or columns that it has not drawn.

use super::scan;
use super::{Listing, Row};
use crate::tree::Node;
use protocol::capture::Flags;
use protocol::ids::NodeId;
use std::ops::Range;

/// Rows that are placed further apart than this may have undrawn rows between them.
const MAX_GAP_PX: i32 = 100;
const MIN_ROW_PX: i32 = 8;
/// A box with this much more text than the listing still counts as holding nothing else.
const MAX_OTHER_TEXT_BYTES: usize = 100;

/// The pane or the page that scrolls a listing up and down. Positions count from the start of what it scrolls.
#[derive(Clone, Debug, Default)]
pub struct Pane {
    /// The root element stands for the page.
    pub node: NodeId,
    pub y: i32,
    pub max_y: i32,
    pub height: i32,
    /// It holds nothing but the listing.
    pub is_own: bool,
    /// The room for the rows, drawn or not.
    pub room: Range<i32>,
    /// A box that cannot be scrolled cuts that room off, as when a script draws the scroll bar.
    pub is_cut_off: bool,
    /// The indices of its nodes, and of those of the box that keeps the room.
    nodes: Range<usize>,
    room_nodes: Range<usize>,
}

/// The pane that scrolls a grid sideways.
#[derive(Clone, Copy, Debug)]
pub struct SidePane {
    pub node: NodeId,
    pub x: i32,
    pub max_x: i32,
    pub width: i32,
    /// Its cells say which row and column they are in. Otherwise those of two looks cannot be lined up.
    pub numbers_its_cells: bool,
}

/// How far a listing has drawn the part of its pane that is in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Full,
    /// Some rows have fewer texts than others, which may be all that they have.
    Uneven,
    Lacking,
}

/// The point of a frame's viewport from which positions in a pane count.
#[derive(Clone, Copy)]
pub(super) struct PaneOrigin(i32);

impl Row {
    pub(super) fn placed_at(self, node: Node, PaneOrigin(origin): PaneOrigin) -> Self {
        // An element with no box of its own is as large as what it holds.
        let boxed = node.subtree().take(4).find(|it| it.text().is_none() && !it.has(Flags::BOXLESS)).unwrap_or(node);
        let (rect, is_placed) = (boxed.rect(), node.has(Flags::ABSOLUTE));
        let (top, bottom) = (rect.top.saturating_sub(origin), rect.bottom.saturating_sub(origin));
        Self { top, bottom, left: rect.left, is_placed, ..self }
    }
}

impl Pane {
    /// The pane of `row`, in a listing that has `text_bytes` of text.
    pub(super) fn around(row: Node, text_bytes: usize) -> (Self, PaneOrigin) {
        let tree = row.tree;
        let outer = || scan::self_and_ancestors(row).skip(1);
        let inner = outer().find_map(|node| Some((node, node.scroll().filter(|scroll| scroll.max_y > 0)?)));
        let (node, scroll) = inner.unwrap_or((tree.root().unwrap_or(row), tree.scroll));
        let view = if inner.is_some() { node.rect() } else { tree.viewport };
        let origin = view.top.saturating_sub(scroll.y);
        let mut pane = Self {
            node: node.id().unwrap_or_default(),
            y: scroll.y,
            max_y: scroll.max_y,
            height: view.height().max(1),
            nodes: node.index..node.end(),
            ..Self::default()
        };
        let mut room = row.rect().top..row.rect().bottom;
        let holds_nothing_else = |it: &Node| it.text_bytes() <= text_bytes + MAX_OTHER_TEXT_BYTES;
        for around in outer().take_while(|it| holds_nothing_else(it) && !matches!(it.tag(), "body" | "html")) {
            let rect = around.rect();
            pane.room_nodes = around.index..around.end();
            if around.index == node.index {
                pane.is_own = true;
                room = origin..origin.saturating_add(pane.height).saturating_add(scroll.max_y);
                break;
            }
            pane.is_cut_off |= around.has(Flags::CLIPS) && room.end.saturating_sub(rect.bottom) > rect.height();
            // A box further out that is only a little larger has padding, and no room for rows.
            let is_nearest = row.parent().is_some_and(|it| it.index == around.index) || around.tag() == "table";
            let is_far_larger = rect.height().saturating_sub(room.end.saturating_sub(room.start)) > MAX_GAP_PX;
            if !around.has(Flags::BOXLESS) && (is_nearest || is_far_larger) {
                room = room.start.min(rect.top)..room.end.max(rect.bottom);
            }
        }
        pane.room = room.start.saturating_sub(origin)..room.end.saturating_sub(origin);
        (pane, PaneOrigin(origin))
    }

    /// Takes the height of the header and the footer off the room, if they are in it.
    pub(super) fn leave_out(&mut self, header: &[Node], footer: &[Node]) {
        let height = |rows: &[Node]| {
            let rects = || rows.iter().filter(|row| self.room_nodes.contains(&row.index)).map(|row| row.rect());
            rects().map(|it| it.bottom).max().unwrap_or(0).saturating_sub(rects().map(|it| it.top).min().unwrap_or(0))
        };
        self.room = self.room.start.saturating_add(height(header))..self.room.end.saturating_sub(height(footer));
    }

    pub(super) fn holds(&self, node: Node) -> bool {
        self.nodes.contains(&node.index)
    }

    /// How many times as many rows as these its room could hold, if it is a pane of their own.
    pub(super) fn times_as_many(&self, rows: &[Row]) -> u64 {
        let drawn = rows.last().zip(rows.first()).map_or(0, |(last, first)| last.bottom.saturating_sub(first.top));
        let fills_the_view = self.is_own && drawn >= self.height / 2;
        if fills_the_view { (self.room.end.saturating_sub(self.room.start) / drawn.max(1)).max(1) as u64 } else { 1 }
    }

    fn view_end(&self) -> i32 {
        self.y.saturating_add(self.height)
    }
}

impl SidePane {
    pub(super) fn of(pane: Node, numbers_its_cells: bool) -> Option<Self> {
        let (node, scroll) = pane.id().zip(pane.scroll())?;
        Some(Self { node, x: scroll.x, max_x: scroll.max_x, width: pane.rect().width(), numbers_its_cells })
    }

    /// Whether these cells reach over nearly all the width that the pane scrolls.
    pub(super) fn is_spanned_by<'t>(pane: Node, cells: impl Iterator<Item = Node<'t>>) -> bool {
        let sides = cells.map(|cell| (cell.rect().left, cell.rect().right));
        let (left, right) = sides.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let whole = pane.rect().width().saturating_add(pane.scroll().map_or(0, |scroll| scroll.max_x));
        right.saturating_sub(left) >= whole.saturating_sub(MAX_GAP_PX)
    }
}

impl Listing {
    /// The rows that follow each other with none missing, around those in view. A grid may keep one far from them
    /// because it has the focus.
    pub(super) fn unbroken_rows(&self) -> &[Row] {
        let follows = |above: &Row, below: &Row| {
            let gap = below.top.saturating_sub(above.bottom);
            match above.index.zip(below.index) {
                // A pinned row is numbered like the others, and drawn outside their order.
                Some((above_index, index)) => {
                    (index.saturating_sub(above_index) == 1 || gap.saturating_abs() < above.height() / 2)
                        && below.top >= above.top
                }
                None => gap <= MAX_GAP_PX || !below.is_placed,
            }
        };
        let in_view =
            |run: &&[Row]| run.iter().filter(|row| row.bottom > self.pane.y && row.top < self.pane.view_end()).count();
        self.rows.chunk_by(follows).max_by_key(|run| (in_view(run), run.len())).unwrap_or_default()
    }

    /// Less room than this is taken for padding. A list that is known to draw only a part may end with a low row.
    fn least_room_px(&self) -> i32 {
        let lowest = self.rows.iter().map(Row::height).min().unwrap_or(0);
        let lacks_rows_above = self.drawn().start.saturating_sub(self.pane.room.start) > MAX_GAP_PX;
        let is_virtual = lacks_rows_above || self.rows.iter().any(|row| row.is_placed);
        if is_virtual { MIN_ROW_PX } else { (lowest / 4 * 3).max(MIN_ROW_PX) }
    }

    /// Where its rows begin and end, as far as they are drawn.
    pub fn drawn(&self) -> Range<i32> {
        let rows = self.unbroken_rows();
        let (top, bottom) = (rows.iter().map(|row| row.top).min(), rows.iter().map(|row| row.bottom).max());
        top.zip(bottom).map_or(self.pane.room.clone(), |(top, bottom)| top..bottom)
    }

    /// Whether rows may be drawn above these once it is scrolled up.
    pub fn has_room_above(&self) -> bool {
        let room = &self.pane.room;
        self.pane.y > 0
            && room.start < self.pane.y
            && self.drawn().start.saturating_sub(room.start) >= self.least_room_px()
    }

    /// The room below its drawn rows, if that could hold one.
    pub fn room_below_px(&self) -> i32 {
        Some(self.pane.room.end.saturating_sub(self.drawn().end)).filter(|it| *it >= self.least_room_px()).unwrap_or(0)
    }

    /// Where to scroll to so that the rows after these are drawn. `None` if there is no room for any out of view.
    pub fn next_stop(&self) -> Option<i32> {
        let Pane { y, max_y, height, ref room, .. } = self.pane;
        // The last row stays in view, below any sticky header, so that the next look overlaps this one.
        let overlapping = self.unbroken_rows().last()?.top.saturating_sub(height / 5);
        let stop = if overlapping > y { overlapping } else { y.saturating_add(height / 2 + 1) };
        // A list that only guesses its rows' heights may have more of them than it kept room for.
        ((self.room_below_px() > 0 || self.has_room_above()) && room.end > self.pane.view_end() && y < max_y - 1)
            .then_some(stop.min(max_y))
    }

    pub fn fill(&self) -> Fill {
        let rows = self.unbroken_rows();
        let due = self.pane.room.end.min(self.pane.view_end());
        let most = rows.iter().map(Row::filled_cells).max().unwrap_or(0);
        let last_in_view = rows.iter().rfind(|row| row.top < due);
        if due.saturating_sub(self.drawn().end) >= self.least_room_px()
            || rows.iter().any(|row| row.is_loading)
            || last_in_view.into_iter().chain(rows.last()).any(|row| row.filled_cells() == 0)
        {
            return Fill::Lacking;
        }
        if rows.iter().all(|row| row.filled_cells() == most) { Fill::Full } else { Fill::Uneven }
    }

    /// Whether it has rows, and none of them says anything yet.
    pub fn is_loading(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(|row| row.filled_cells() == 0)
    }

    /// Whether some of its rows are drawn, and yet say nothing.
    pub fn has_blank_rows(&self) -> bool {
        self.unbroken_rows().iter().any(|row| row.filled_cells() == 0)
    }
}
