//! Which element a number or a name leads to.

use crate::markup::Session;
use proptest::prelude::*;
use protocol::ids::ControlNumber;
use view::ControlNumbers;

/// Ways to lay out a row, with `NAME` for its text and `ID` for its button's id.
const LAYOUTS: [&str; 6] = [
    "<tr><td>NAME</><td><button#ID>Delete</></></>",
    "<li>NAME <button#ID>Delete</></>",
    "<div>NAME <button#ID>Delete</></>",
    "<div><h3>NAME</><div>Actions: <button#ID>Delete</></></>",
    "<div><div><button#ID>Delete</></><p>NAME</></>",
    "<h3>NAME</><p><button#ID>Delete</></>",
];

fn rows(layout: &str, rows: &[(&str, u32)]) -> String {
    rows.iter().map(|(name, id)| layout.replace("NAME", name).replace("ID", &id.to_string())).collect()
}

/// Shows `before`, and returns the elements that numbers 1 and 2 lead to in `after`.
fn follow(before: &str, after: &str) -> [Option<u32>; 2] {
    let mut session = Session::default();
    session.see(before);
    [1, 2].map(|number| session.resolve(after, number))
}

#[test]
fn a_number_follows_its_row_whether_elements_are_rebuilt_or_reused() {
    for layout in LAYOUTS {
        let after = |after: &[(&str, u32)]| follow(&rows(layout, &[("Ada", 1), ("Bo", 2)]), &rows(layout, after));
        assert_eq!(after(&[("Ada", 3), ("Bo", 4)]), [Some(3), Some(4)], "{layout}");
        assert_eq!(after(&[("Bo", 3), ("Ada", 4)]), [Some(4), Some(3)], "{layout}");
        assert_eq!(after(&[("Bo", 1), ("Ada", 2)]), [Some(2), Some(1)], "{layout}");
        assert_eq!(after(&[("Cy", 1), ("Di", 2)]), [None, None], "{layout}");
        assert_eq!(after(&[("Bo", 1)])[0], None, "{layout}");
    }
}

proptest! {
    #[test]
    fn a_number_never_leads_to_another_row(
        layout in proptest::sample::select(&LAYOUTS[..]),
        order in Just(vec![0, 1, 2, 3, 4, 5]).prop_shuffle(),
        length in 1..=6_usize,
        first_id in proptest::sample::select(&[1, 2, 10][..]),
        shown_between: bool,
    ) {
        const NAMES: [&str; 6] = ["Order 1", "Order 2", "Ada", "Order 12", "Bo", "Order 3"];
        let now: Vec<_> = order.iter().take(length).map(|&name| NAMES[name]).zip(first_id..).collect();
        let mut session = Session::default();
        session.see(&rows(layout, &NAMES[..3].iter().copied().zip(1..).collect::<Vec<_>>()));
        if shown_between {
            session.see(&rows(layout, &now));
        }
        // Twice, as a refusal must not wear off.
        for (number, name) in (1..=3).zip(NAMES).flat_map(|pair| [pair; 2]) {
            let reached = session.resolve(&rows(layout, &now), number);
            prop_assert!(reached.is_none_or(|id| now.contains(&(name, id))), "{} led to {:?}", name, reached);
        }
    }
}

#[test]
fn rows_that_read_the_same_are_not_guessed_between() {
    let same = |ids: [u32; 2]| rows(LAYOUTS[0], &[("Ada", ids[0]), ("Ada", ids[1])]);
    assert_eq!(follow(&same([1, 2]), &same([1, 2])), [Some(1), Some(2)]);
    assert_eq!(follow(&same([1, 2]), &same([3, 4])), [None, None]);
}

#[test]
fn an_editor_keeps_its_number_beside_a_twin_that_catches_its_pastes() {
    let page = |fields: &str| format!("<h1>Pier</><p><button#9>Undo</></>{fields}");
    let twinned = page("<div><input#2></></><p><button#8>Tides</></><div><textarea#1 value=new></></>");
    assert_eq!(follow(&page("<div><textarea#1 value=old></></>"), &twinned), [Some(9), Some(1)]);
}

#[test]
fn a_number_stays_when_its_row_is_edited_or_its_button_toggles() {
    let cart = |count: u32, action: &str| {
        format!(
            "<tr><td>Figs</><td>{count}</><td><button#1>Add</></></><tr><td>Tea</><td>1</><td><button#2>Add</></></><p><button#3>{action}</></>"
        )
    };
    let mut session = Session::default();
    session.see(&cart(1, "Play"));
    assert_eq!(session.resolve(&cart(1, "Pause"), 3), None, "the model has not seen the new name");
    assert_eq!(session.see(&cart(2, "Pause")), "| Figs | 2 | [1] button \"Add\" |\n[3] button \"Pause\"");
    assert_eq!([1, 3].map(|number| session.resolve(&cart(2, "Pause"), number)), [Some(1), Some(3)]);
}

#[test]
fn a_control_that_keeps_counting_is_refused_only_once() {
    let button = |seconds: u32| format!("<p><button#1>Skip in {seconds}</></>");
    let mut session = Session::default();
    session.see(&button(9));
    assert_eq!([8, 7].map(|seconds| session.resolve(&button(seconds), 1)), [None, Some(1)]);
}

#[test]
fn the_reused_options_of_a_virtual_list_get_new_numbers() {
    let list = |first: u32| format!("<div#1 role=option>Option {first}</><div#2 role=option>Option {}</>", first + 1);
    let mut session = Session::default();
    session.see(&list(1));
    assert!(session.see(&list(2)).contains("[3] option \"Option 3\""));
    assert_eq!([1, 2].map(|number| session.resolve(&list(2), number)), [None, Some(1)]);
}

#[test]
fn no_number_is_given_twice_whatever_was_saved() {
    let page = "<p><button#1>Save</></>";
    let mut session = Session::default();
    session.see(page);
    let saved = session.numbers.save();
    for (saved, number) in [(Some(saved.as_str()), 1), (Some("{\"format\":9"), 8), (None, 8)] {
        let mut session = Session::default();
        session.numbers = ControlNumbers::restore(saved, ControlNumber(7));
        assert_eq!(session.see(page), format!("[{number}] button \"Save\""));
    }
}

#[test]
fn what_is_remembered_stays_bounded_over_many_documents() {
    let page: String = (1..=100).map(|id| format!("<a#{id} href=/>Link {id}</>")).collect();
    let mut session = Session::default();
    let mut sizes = (0..80).map(|document| {
        session.document = document;
        session.see(&format!("<p>{page}</>"));
        session.numbers.save().len()
    });
    let (midway, last) = (sizes.nth(39).unwrap(), sizes.last().unwrap());
    assert!(last < midway + midway / 20, "{midway} grew to {last}");
}

#[test]
fn a_name_means_its_closest_match() {
    let page = "<p><button#1>Save</><button#2>Save draft</><a#3 href=/>Save</><button#4>Unsubscribe</><input#5 aria-label=Email:></></>";
    let named = |role, name| Session::default().named(page, role, name);
    assert_eq!(named(None, "save"), [1, 3]);
    assert_eq!(named(Some("link"), "Save"), [3]);
    assert_eq!(named(None, "draft"), [2]);
    assert_eq!(named(Some("searchbox"), "email"), [5]);
    assert_eq!(named(None, "Subscribe"), [0; 0]);
}

#[test]
fn rows_of_fields_are_told_apart_by_what_they_hold() {
    let row = |(name, id): &(&str, u32)| format!("<li><input#{id} value={name}></><button#1{id}>Delete</></>");
    let page = |rows: &[(&str, u32)]| rows.iter().map(row).collect::<String>();
    let mut session = Session::default();
    assert!(session.see(&page(&[("Ada", 1), ("Bo", 2), ("Cy", 3)])).contains("value=\"Bo\" [4] button"));
    assert_eq!(session.resolve(&page(&[("Bo", 1), ("Cy", 2)]), 4), Some(11));
}

#[test]
fn a_ticking_row_is_known_by_its_id() {
    let row =
        |id: u32, age: u32| format!("<tr><td>104{id}</><td>Pending</><td>{age}s</><td><button#{id}>Cancel</></></>");
    let mut session = Session::default();
    session.see(&(row(1, 12) + &row(2, 9)));
    assert_eq!([1, 2].map(|tick| session.resolve(&(row(1, 12 + tick) + &row(2, 9 + tick)), 2)), [None, Some(2)]);
}

#[test]
fn saved_numbers_keep_their_stored_field_names() {
    let mut session = Session::default();
    session.see("<p><button#1>Go</></>");
    let saved: serde_json::Value = serde_json::from_str(&session.numbers.save()).unwrap();
    let fields: Vec<_> = saved["entries"][0][1]["print"].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["role", "kind", "shape", "row", "lead", "unique", "twinned", "in_item"]);
}

#[test]
fn a_menu_that_repeats_a_link_does_not_take_its_number() {
    for layout in ["<li><a#ID href=x>NAME</></>", "<li#1ID role=treeitem><a#ID href=x>NAME</></>"] {
        let list = |links: &[(&str, u32)]| format!("<ul>{}</>", rows(layout, links));
        let folders = list(&[("Inbox 11", 1), ("Drafts", 2)]);
        assert_eq!(
            follow(&folders, &(folders.clone() + &list(&[("Inbox", 3), ("Drafts", 4)]))),
            [Some(1), Some(2)],
            "{layout}"
        );
    }
}
