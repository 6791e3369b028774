//! Gathering the rows of a list that draws only those in view, whatever they say and however they are drawn.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use protocol::capture::{Attribute, Flags, Record, Rect, Scroll, Writer};
use protocol::ids::NodeId;
use view::Tree;
use view::listing::{Collection, Listing};

const PANE_PX: i32 = 300;

#[derive(Clone, Debug)]
struct VirtualList {
    /// Each row's text and height.
    rows: Vec<(String, i32)>,
    /// How many rows are drawn beyond those in view, each way.
    overscan: usize,
    is_grid: bool,
    is_numbered: bool,
    /// The elements are reused, and so lie in the document in another order than on screen.
    rotation: usize,
}

impl VirtualList {
    fn capture(&self, y: i32) -> String {
        let tops: Vec<_> =
            self.rows.iter().scan(0, |top, (_, height)| Some(std::mem::replace(top, *top + height))).collect();
        let whole: i32 = self.rows.iter().map(|(_, height)| height).sum();
        let (first, end) = (tops.partition_point(|top| *top <= y) - 1, tops.partition_point(|top| *top < y + PANE_PX));
        let mut drawn: Vec<_> = (first.saturating_sub(self.overscan)..tops.len().min(end + self.overscan)).collect();
        let rotation = self.rotation % drawn.len();
        drawn.rotate_left(rotation);

        let (mut out, viewport) = (Writer::default(), Rect { left: 0, top: 0, right: 800, bottom: 600 });
        out.write(Record::Document { id: "1", title: "", viewport, scroll: Scroll::default() });
        let open = |out: &mut Writer, tag, flags, top, height, role| {
            out.write(Record::Open {
                tag,
                flags: Flags::BLOCK | flags,
                rect: Rect { top, bottom: top + height, ..viewport },
            });
            out.write(Record::Attribute(Attribute::Role, if self.is_grid { role } else { "" }));
        };
        open(&mut out, "html", Flags::NONE, 0, 600, "");
        open(&mut out, "div", Flags::CLIPS | Flags::POSITIONED, 0, PANE_PX, "grid");
        out.write(Record::Id(NodeId(2)));
        out.write(Record::Scroll(Scroll { y, max_y: whole - PANE_PX, ..Scroll::default() }));
        for at in drawn {
            let ((text, height), top) = (&self.rows[at], tops[at] - y);
            open(&mut out, "div", Flags::ABSOLUTE | Flags::POSITIONED, top, *height, "row");
            if self.is_numbered {
                out.write(Record::Attribute(Attribute::AriaRowIndex, &(at + 1).to_string()));
            }
            open(&mut out, "div", Flags::NONE, top, *height, "gridcell");
            out.write(Record::Text { text, flags: Flags::NONE, rect: None });
            (0..2).for_each(|_| out.write(Record::Close));
        }
        (0..2).for_each(|_| out.write(Record::Close));
        out.finish()
    }
}

fn virtual_list() -> impl Strategy<Value = VirtualList> {
    let rows = prop::collection::vec(("[ab]", 20..80), 20..120);
    (rows, 0..6_usize, any::<bool>(), any::<bool>(), 0..20_usize).prop_map(
        |(rows, overscan, is_grid, is_numbered, rotation)| VirtualList {
            rows,
            overscan,
            is_grid,
            is_numbered,
            rotation,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    /// With only two texts, nearly every row has a twin beside it.
    #[test]
    fn every_row_is_taken_once_and_in_order(list in virtual_list()) {
        let first = Listing::all_in(&Tree::parse(&list.capture(0)).unwrap(), None).remove(0);
        let (mut collection, mut look) = (Collection::default(), first.clone());
        collection.add(&look);
        while let Some(y) = look.next_stop() {
            look = Listing::find_again(&Tree::parse(&list.capture(y)).unwrap(), &first.identity).unwrap();
            collection.add(&look);
        }
        let texts: Vec<_> = list.rows.iter().map(|(text, _)| text.clone()).collect();
        prop_assert_eq!(collection.finish(&first, None).table.rows.concat(), texts);
    }
}
