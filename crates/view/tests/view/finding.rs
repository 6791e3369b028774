//! Finding an element by its text and the words near it, and what is said of it.

use crate::markup::Session;
use crate::markup::{all_pages, capture, snapshot};
use protocol::workflow::ElementLocator;
use view::{ControlNumbers, Found, Scope, View, Wanted};

fn with_view<T>(markup: &str, read: impl FnOnce(&mut View) -> T) -> T {
    let snapshot = snapshot(&capture(markup, "1", 0)).unwrap();
    read(&mut View::new(&snapshot, &mut ControlNumbers::default(), 4000))
}

fn ids(view: &View, found: &Found) -> Vec<u32> {
    found.hits().iter().map(|&hit| view.identify(hit).unwrap().1.0).collect()
}

fn by_text(markup: &str, text: &str, near: Option<&str>) -> Vec<u32> {
    with_view(markup, |view| ids(view, &view.by_text(text, near)))
}

fn shown(markup: &str) -> String {
    with_view(markup, |view| all_pages(view, &view.show(Scope::Page)).concat().split_once('\n').unwrap().1.to_owned())
}

/// Ways to lay out an item, with `NAME` for its text and `BUTTON` for its control.
const LAYOUTS: [&str; 10] = [
    "<tr><td>NAME</><td>Open</><td>BUTTON</></>",
    "<li><p>NAME</><p>a</><p>b</><p>c</><p>d</><p>e</><p>f</><p>Actions: BUTTON</></>",
    "<div>NAME BUTTON</>",
    "<div><h3>NAME</><div>Actions: BUTTON</></>",
    "<div><div><div>NAME</><div>Since May</></><div><div>12 points BUTTON</></></>",
    "<div><div>BUTTON</><p>NAME</></>",
    "<h3>NAME</><p>Some words</><p>BUTTON</>",
    "<section><h2>NAME</><div><h3>Details</><ul><li>Phone BUTTON</></></></>",
    "<p>NAME</><p>BUTTON</>",
    "<li><input#9 aria-label=Name value=NAME></>BUTTON</>",
];

fn items(layout: &str, items: &[(&str, Option<u32>)]) -> String {
    let button = |id: Option<u32>| id.map(|id| format!("<button#{id}>Delete</>")).unwrap_or_default();
    items.iter().map(|&(name, id)| layout.replace("NAME", name).replace("BUTTON", &button(id))).collect()
}

#[test]
fn near_is_any_text_of_the_row_card_or_section() {
    for layout in LAYOUTS {
        let page = items(layout, &[("INV-1", Some(1)), ("INV-12", Some(2)), ("Ada", Some(3)), ("Ada-Mae", Some(4))]);
        for (near, id) in [("INV-1", 1), ("inv 12", 2), ("INV12", 2), (" ADA ", 3), ("mae", 4)] {
            assert_eq!(by_text(&page, "Delete", Some(near)), [id], "{near} in {layout}");
        }
        assert_eq!(by_text(&page, "Delete", Some("Cy")), [0; 0], "{layout}");
    }
    let cards = items(LAYOUTS[4], &[("Ada", Some(1)), ("Bo", Some(2))]);
    assert_eq!(by_text(&cards, "Delete", Some("Bo Since May")), [2]);
}

#[test]
fn an_item_without_the_control_does_not_get_its_neighbours() {
    // Where items have neither an element nor a heading, any text before the control may be its item's.
    for layout in LAYOUTS.into_iter().filter(|layout| !layout.starts_with("<p>")) {
        for others in [&[("Bo", Some(2))][..], &[("Bo", Some(2)), ("Di", Some(3))]] {
            for at in 0..=others.len() {
                let mut all = others.to_vec();
                all.insert(at, ("Cy", None));
                let page = format!("<div>{}</>", items(layout, &all));
                assert_eq!(by_text(&page, "Delete", Some("Cy")), [0; 0], "{page}");
            }
        }
    }
}

#[test]
fn a_context_is_about_the_controls_own_item() {
    let context = |page: &str, near| {
        with_view(page, |view| view.identify(view.by_text("Delete", near).hits()[0]).unwrap().2.context)
    };
    for layout in [0, 1, 2, 3, 4, 5, 6, 8].map(|at| LAYOUTS[at]) {
        let context = context(&items(layout, &[("Ada", Some(1)), ("Bo", Some(2))]), Some("Bo"));
        assert!(context.contains("Bo") && !context.contains("Ada"), "{context} in {layout}");
    }
    let page = "<h1>Orders</><aside><h2>Tips</><p>a</><p>b</><p>c</><p>d</></><p><button#1>Delete</></>";
    assert_eq!(context(page, None), "Orders");
}

#[test]
fn find_gives_the_controls_of_a_card() {
    let details = "<p>Detail</>".repeat(7);
    for layout in [
        "<div><div>NAME</>DETAILS<div><button#ID>Add</></></>",
        "<div><div><input#9ID type=checkbox></>NAME</>DETAILS<div><button#ID>Add</></></>",
        "<div><h3>NAME</>DETAILS<div><a#ID href=/>Add</></></>",
        "<li><div>NAME</>DETAILSDETAILSDETAILS<div><button#ID>Add</></></>",
    ] {
        let card = |name, id| layout.replace("NAME", name).replace("DETAILS", &details).replace("ID", id);
        let found =
            with_view(&(card("Mug", "1") + &card("Jug", "2")), |view| all_pages(view, &view.find("Jug")).concat());
        assert!(found.matches("\"Add\"").count() == 1 && !found.contains("Mug"), "{found}");
    }
}

#[test]
fn a_field_is_found_by_what_it_shows() {
    let page = "<p><input#1 aria-label=Query placeholder=Search title=Lookup value=oars></><button#2>Buy oars</></>
        <p><input#3 aria-label=City value=Paris></></>";
    for (text, id) in [("Query", 1), ("search", 1), ("Lookup", 1), ("Paris", 3), ("oars", 2)] {
        assert_eq!(by_text(page, text, None), [id], "{text}");
    }
}

#[test]
fn a_name_means_a_field_where_a_value_is_entered() {
    let page = "<p><a#1 href=/>Email</><button#2>Email</></><p><input#3 aria-label=Email*></></>
        <p><button#4>Search</><input#5 aria-label=Search-mail></></><p>Channel</><div#6 tabindex=0>Push ▾</>";
    let field = |role, name| {
        with_view(page, |view| ids(view, &view.by_name(Wanted { role, is_field: true }, name, view.controls_in(None))))
    };
    assert_eq!([field(None, "Email"), field(None, "Search"), field(None, "Channel")], [[3], [5], [6]]);
    assert_eq!(field(Some("button"), "Search"), [4]);
}

#[test]
fn a_miss_is_answered_with_the_closest_names() {
    let page = "<p><button#1>Cancel</><button#2>Save changes</><a#3 href=/>Saved items</></>";
    assert_eq!(with_view(page, |view| view.closest("Save the changes")), " Closest: [1] button \"Save changes\".");
    assert_eq!(with_view(page, |view| view.closest("Print")), "");
}

const MAIL: &str = "<table><tr><td><input#1 type=checkbox></></><td><a#2 href=/>Ada Lovelace</></><td>Lunch</></>
    <tr><td><input#3 type=checkbox></></><td><a#4 href=/>The Analytical Engine Society</></><td>Dues</></></>";

#[test]
fn a_rows_checkbox_is_named_by_a_few_of_its_words() {
    let view = shown(MAIL);
    assert!(
        view.contains("checkbox \"Ada Lovelace\"") && view.contains("checkbox \"The Analytical Engine…\""),
        "{view}"
    );
    assert_eq!(by_text(MAIL, "Ada Lovelace", None), [2]);
    let named = |role| with_view(MAIL, |view| ids(view, &view.by_name(Wanted { role, is_field: false }, "Ada", 0..4)));
    assert_eq!([named(None), named(Some("checkbox"))], [[2], [1]]);

    let rights = "<table><tr><th>User</><th>Read</><th>Write</></>
        <tr><td>Bo</><td><input#1 type=checkbox></></><td><input#2 type=checkbox></></></></>";
    assert!(
        shown(rights).ends_with("| Bo | [1] checkbox \"Read: Bo\" | [2] checkbox \"Write: Bo\" |"),
        "{}",
        shown(rights)
    );
}

#[test]
fn a_label_beats_a_placeholder_and_a_title_does_not() {
    for (page, name) in [
        ("<label>Due</><input#1 placeholder=YYYY-MM-DD></>", "\"Due\" placeholder=\"YYYY-MM-DD\""),
        ("<div><div>Due</><input#1 placeholder=Pick></><p>Any day will do</></>", "\"Due\" placeholder=\"Pick\""),
        ("<div><input#1 placeholder=Pick></><label>Due</></>", "\"Due\" placeholder=\"Pick\""),
        ("<p>Due</><div><input#1 placeholder=31/12></></><input#2></>", "\"Due\" placeholder=\"31/12\""),
        ("<div><h1>Sign in</><input#1 placeholder=Email></></>", "\"Email\""),
        ("<div><p>We never share it.</><input#1 placeholder=Email></></>", "\"Email\""),
        ("<div><div>Acme</><input#1 type=search placeholder=Find></></>", "\"Find\""),
        ("<form><input#2 placeholder=Email></><p>Required</><div><input#1 placeholder=Town></></></>", "\"Town\""),
    ] {
        assert!(shown(page).lines().any(|line| line.ends_with(&format!("box {name}"))), "{page}: {}", shown(page));
    }
}

#[test]
fn a_locator_may_have_the_name_and_the_context_without_labels() {
    let located = |page, role: &str, name: &str, near: &str| {
        let locator = ElementLocator { role: role.into(), name: name.into(), near: near.into(), ..Default::default() };
        with_view(page, |view| ids(view, &view.by_locator(&locator)))
    };
    let dates = "<li><label>From</><input#1 placeholder=YYYY></></><li><label>Due</><input#2 placeholder=YYYY></></>";
    assert_eq!(located(dates, "textbox", "Due", ""), [2]);
    assert_eq!(located(dates, "textbox", "YYYY", "Due"), [2]);
    assert_eq!(located(MAIL, "checkbox", "", "Ada Lovelace Lunch"), [1]);
    let todos = "<li><input#1 type=checkbox></>Mend the long rope<button#2>x</></><li>Row<button#3>x</></>";
    assert_eq!(located(todos, "checkbox", "Mend the long rope", ""), [1]);
    assert_eq!(located(todos, "button", "x", "Mend the long rope Mend the long rope x"), [2]);
}

#[test]
fn a_row_is_found_by_its_recorded_columns_and_not_by_a_likeness() {
    let columns = ["Boat", "Crew", "Booking"].map(String::from).into();
    let locator = ElementLocator {
        role: "link".into(),
        name: "Book".into(),
        near: "Canoe 2 Book".into(),
        columns,
        ..Default::default()
    };
    let row = |id: u32, boat: &str| format!("<tr><td>2</><td>40</><td>{boat}</><td><a#{id} href=x>Book</></></>");
    let located = |rows: String| {
        let page = format!("<table><tr><th>Crew</><th>Price</><th>Boat</><th>Booking</></>{rows}</>");
        with_view(&page, |view| ids(view, &view.by_locator(&locator)))
    };
    assert_eq!(located(row(1, "Canoe XL") + &row(2, "Canoe")), [2]);
    assert!(located(row(1, "Canoe XL") + &row(2, "Dinghy")).is_empty());
}

#[test]
fn a_modals_field_is_taken_only_if_the_task_goes_on_in_it() {
    let field = |name: &str| ElementLocator { role: "textbox".into(), name: name.into(), ..Default::default() };
    let located = |behind: &str, within: &str| {
        let page = format!(
            "<p><input#1 aria-label=Email></>{behind}</><dialog><p><input#2 aria-label=Email></>{within}</></>"
        );
        with_view(&page, |view| ids(view, &view.by_locator_in_modal(&field("Email"), &field("Town"))))
    };
    assert_eq!(located("", "<input#3 aria-label=Town></>"), [2]);
    assert!(located("<input#3 aria-label=Town></>", "").is_empty());
}

#[test]
fn a_rows_checkbox_is_not_named_by_a_link_that_every_row_has() {
    let row = |at: u32| format!("<tr><td><input#{at} type=checkbox></><a#1{at} href=x>edit</></><td>INV-{at}</></>");
    let view = Session::default().report(&format!("<table>{}{}</>", row(1), row(2)));
    assert!(view.contains("checkbox \"INV-1\"") && view.contains("checkbox \"INV-2\""), "{view}");
}
