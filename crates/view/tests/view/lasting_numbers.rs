//! Numbers hold while a page is drawn anew, and never move to another row.

use crate::markup::Session;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Shows `before`, and returns the elements that the first numbers lead to in `after`.
fn follow<const N: usize>(before: &str, after: &str) -> [Option<u32>; N] {
    let mut session = Session::default();
    session.see(before);
    std::array::from_fn(|at| session.resolve(after, at as u32 + 1))
}

/// Three sections, with `TITLE`, `STATE`, and the ids `A` and `B`.
fn sections(layout: &str, first_id: u32, state: &str) -> String {
    let section = |(title, id): (&&str, u32)| {
        let ids = layout.replace("#A", &format!("#{id}")).replace("#B", &format!("#{}", id + 1));
        ids.replace("TITLE", title).replace("STATE", state)
    };
    ["Billing", "Shipping", "Office"].iter().zip((first_id..).step_by(2)).map(section).collect()
}

#[test]
fn the_same_labels_in_several_sections_keep_their_numbers() {
    for layout in [
        "<section><h2>TITLE</><p>Name <button#A>Edit</></><p>Phone <button#B>Edit</></></>",
        "<h2>TITLE</><ul><li>Name <button#A>Edit</></><li>Phone <button#B>Edit</></></>",
        "<div><div>TITLE</><div><p>Name <button#A>Edit</></><p>Phone <button#B>Edit</></></></>",
        "<section><h2>TITLE</><p>STATE</><p><button#A>Edit</><button#B>Remove</></></>",
        "<h2>TITLE</><p>STATE</><p><button#A>Edit</><button#B>Remove</></>",
    ] {
        let (before, after) = (sections(layout, 1, "Saved"), sections(layout, 11, "Not saved"));
        assert_eq!(follow(&before, &after), [11, 12, 13, 14, 15, 16].map(Some), "{layout}");
        let editing = after.replacen("Edit", "Save", 1);
        assert_eq!(follow(&before, &editing), [None, Some(12), Some(13), Some(14), Some(15), Some(16)], "{layout}");
        let other = after.replace("Billing", "Holiday");
        assert_eq!(follow(&before, &other), [None, None, Some(13), Some(14), Some(15), Some(16)], "{layout}");
    }
}

#[test]
fn a_count_may_change_or_go() {
    for (layout, counts) in [
        ("<p><a#ID href=/>InboxN</></>", [" 4", " 3"]),
        ("<ul><li><a#ID href=/>InboxN</></><li>Sent</></>", [" 1", ""]),
        ("<p><button#ID>PanierN</></>", [" (2)", " (10)"]),
        ("<nav><a#ID href=/>Posteingang <span>N</></></>", ["4", "99+"]),
        ("<nav><li><a#ID href=/>Posteingang</> N</></>", ["4", "3"]),
    ] {
        let page = |id, count| layout.replace("ID", id).replace('N', count);
        for id in ["1", "2"] {
            assert_eq!(follow(&page("1", counts[0]), &page(id, counts[1])), [id.parse().ok()], "{layout}");
        }
    }
}

#[test]
fn a_number_that_names_an_item_may_not_change() {
    for layout in [
        "<p><button#ID>Delete invoice N</></>",
        "<p><button#ID>Delete invoice <span>N</></></>",
        "<nav><a#ID href=/>Invoice N</></>",
        "<li><a#ID href=/>Windows N</></>",
    ] {
        for id in ["1", "2"] {
            let (mut session, after) = (Session::default(), layout.replace("ID", id).replace('N', "3"));
            session.see(&layout.replace("ID", "1").replace('N', "4"));
            assert_eq!([1, 1].map(|number| session.resolve(&after, number)), [None, None], "{layout}");
            assert!(session.see(&after).contains("[2] "), "{layout}");
            assert_eq!(session.resolve(&after, 1), None, "{layout}");
        }
    }
}

#[test]
fn the_items_of_a_toolbar_or_a_form_keep_their_numbers() {
    let page = |status: &str| {
        format!(
            "<p>{status}</><li><button#1>Bold</></><li><button#2>Link</></><li><input#3 aria-label=Age></>{status}</>"
        )
    };
    let mut session = Session::default();
    for status in ["", "Required", "Too low"] {
        session.see(&page(status));
        assert_eq!([1, 2, 3].map(|number| session.resolve(&page(status), number)), [1, 2, 3].map(Some), "{status}");
    }
}

/// Rows with a `KEY`, a `KIND` that rows share, a `COUNT` that may change, and one control with the id `ID`.
const ROWS: [&str; 7] = [
    "<tr><td>KEY</><td>KIND</><td#ID role=gridcell tabindex=-1>COUNT</></>",
    "<tr><td>KIND</><td>KEY</><td><button#ID>COUNT</></></>",
    "<tr><td>KEY</><td>COUNT</><td><input#ID type=checkbox></></></>",
    "<li><input#ID type=checkbox></><b>KIND of the day KEY</></>",
    "<li>KEY KIND <button#ID>Delete</></>",
    "<li>KIND <button#ID>Delete invoice KEY</></>",
    "<div><h3>Order KEY</><p>KIND <button#ID>Open</></></>",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// A window of rows moves over a long list, and its elements are reused or drawn anew.
    #[test]
    fn a_number_never_moves_to_another_row(
        layout in proptest::sample::select(&ROWS[..]),
        rows in proptest::collection::vec((proptest::sample::select(&["Bolt", "Nut"][..]), 1..5_u32), 30),
        size in 3..7_usize,
        windows in proptest::collection::vec((0..24_usize, any::<bool>(), any::<bool>()), 1..5),
    ) {
        let page = |first: usize, first_id: usize| {
            let row = |at: usize| {
                let (kind, count) = rows[first + at];
                let row = layout.replace("KEY", &(100 + first + at).to_string()).replace("KIND", kind);
                row.replace("COUNT", &count.to_string()).replace("ID", &(first_id + at).to_string())
            };
            format!("<table>{}</>", (0..size).map(row).collect::<String>())
        };
        let mut session = Session::default();
        session.see(&page(0, 1));
        let mut first_id = 1;
        for (first, is_redrawn, is_shown) in windows {
            first_id += 10 * usize::from(is_redrawn);
            let now = page(first, first_id);
            if is_shown {
                session.see(&now);
            }
            // Twice, as a refusal must not wear off.
            for row in (0..size).flat_map(|row| [row; 2]) {
                let reached = session.resolve(&now, row as u32 + 1).map(|id| first + id as usize - first_id);
                prop_assert!(reached.is_none_or(|reached| reached == row), "row {} led to {:?} in {}", row, reached, now);
            }
        }
    }
}
