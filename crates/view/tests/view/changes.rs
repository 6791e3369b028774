//! What the model is told after the page has changed.

use crate::markup::{SCREEN_LINES, Session, capture, snapshot};
use view::{ControlNumbers, View};

fn check(before: &str, after: &str, told: &str) {
    let mut session = Session::default();
    session.see(before);
    assert_eq!(session.report(after), told);
}

fn paragraphs(numbers: std::ops::Range<i32>) -> String {
    numbers.map(|number| format!("<p>Line {number}</>")).collect()
}

/// A page with enough on it that a list of differences is the shorter way to tell of a change.
fn page(middle: &str) -> String {
    let menu: String =
        (0..14).map(|at| format!("<li><a#{} href=x>Part {}</></>", 100 + at, char::from(b'A' + at))).collect();
    format!("<ul>{menu}</><main>{middle}</><p>The end</>")
}

#[test]
fn an_unchanged_page_costs_a_line_even_if_it_was_rebuilt() {
    check("<p>Hi <button#1>Go</></>", "<p>Hi <button#2>Go</></>", "The text and controls are as before.");
}

#[test]
fn each_change_is_placed() {
    let check = |before: &str, after: &str, told: &str| {
        let around = |lines| page(&format!("<p>A</><p>B</>{lines}<p>Y</><p>Z</>"));
        check(&around(before), &around(after), &format!("[changes]\n{told}"));
    };
    check("<p>Total 1</>", "<p>Total 2</>", "[was: \"Total 1\"]\nTotal 2");
    check("<p><button#1>Go</></>", "<p>Sent</>", "[was: [15]]\nSent");
    check("<p><button#1>Go</></>", "", "[gone: [15] \"Go\"]");
    check("", "<p>New</>", "[after: \"B\"]\nNew");
    check("<p>Same</><p>Same</>", "<p>Same</>", "[was: \"B\" to \"Y\"]\nB\nSame\nY");
    check("<p>Tea <button#1>Add</></>", "<p>Tea <button#1 aria-pressed=true>Add</></>", "[15] button \"Add\" pressed");
}

#[test]
fn cards_that_keep_their_names_are_given_whole() {
    let cards = |button: &str| {
        let card = |(name, id)| format!("<div><p>{name}</>{}</>", button.replace("ID", &format!("{id}")));
        page(&["Aspirin", "Insulin", "Zinc"].into_iter().zip(1..).map(card).collect::<String>())
    };
    let mut session = Session::default();
    session.see(&cards("<p>Daily</>"));
    let told = session.see(&cards("<p>Daily</><p><button#ID>Refill</></>"));
    for (name, number) in [("Aspirin", 15), ("Insulin", 16), ("Zinc", 17)] {
        assert!(told.contains(&format!("{name}\nDaily\n[{number}] button \"Refill\"")), "{told}");
    }
}

#[test]
fn a_filtered_list_is_given_whole_wherever_its_old_member_stands() {
    let contacts = |names: &[&str]| {
        let items: String = names.iter().map(|name| format!("<li>{name}</>")).collect();
        page(&format!("<p>{} contacts</><ul>{items}</>", names.len()))
    };
    for place in 0..6 {
        let mut six = vec!["Fay", "Gus", "Hal", "Ida", "Jo"];
        six.insert(place, "Cy");
        let mut session = Session::default();
        session.see(&contacts(&["Ada", "Bo", "Cy", "Di", "Ed"]));
        let told = session.see(&contacts(&six));
        assert!(told.ends_with(&format!("6 contacts\n- {}", six.join("\n- "))), "{told}");
    }
}

#[test]
fn another_page_is_a_fresh_view_in_which_only_the_menu_is_left_out() {
    let mut session = Session::default();
    session.see(&page("<h1>List</><p>Ada</>"));
    (session.document, session.path) = (1, "edit");
    let edit = page("<h1>Edit</><p>Ada</>");
    assert_eq!(session.report(&edit), "[page: \"Test\" /edit]\n[as before: [1] to [14]]\n# Edit\nAda\nThe end");
    assert_eq!(session.resolve(&edit, 2), Some(101));
}

#[test]
fn closing_a_modal_does_not_send_the_page_again() {
    let mut session = Session::default();
    session.see(&page("<p>Hi</>"));
    session.see(&(page("<p>Hi</>") + "<dialog><p><button#1>Close</></></>"));
    assert_eq!(session.report(&page("<p>Hi</>")), "[changes: none since before the modal]");
}

#[test]
fn a_new_order_shows_the_whole_view() {
    check("<p>A</><p>B</><p>C</>", "<p>B</><p>A</><p>C</>", "[page: \"Test\" /]\nB\nA\nC");
}

#[test]
fn scrolling_shows_only_what_came_into_view() {
    let (mut session, page) = (Session::default(), paragraphs(0..100));
    session.see(&page);
    session.scrolled_lines = 2;
    let told = session.see(&page);
    assert!(told.starts_with("[viewport: y=1%; lines not shown: 2 above, 68 below]\n"), "{told}");
    assert!(
        told.ends_with(&format!("]\nLine {SCREEN_LINES}\nLine {}", SCREEN_LINES + 1)) && !told.contains("Line 9"),
        "{told}"
    );
}

#[test]
fn options_that_open_below_the_fold_are_shown() {
    let options: String = (1..=20).map(|at| format!("<div#{at} role=option>Option {at}</>")).collect();
    let mut session = Session::default();
    session.see(&paragraphs(0..25));
    let told = session.see(&format!("{}<div>{options}</>", paragraphs(0..25)));
    assert!((1..=20).all(|at| told.contains(&format!("[{at}] Option {at}"))), "{told}");
}

#[test]
fn of_many_changes_off_screen_only_announcements_are_shown() {
    let after = paragraphs(0..200) + "<p role=status>Loaded</>";
    let told = "[changes: none in view]\n[off screen: 161 new or changed. Use scroll or find]\nLoaded";
    check(&paragraphs(0..40), &after, told);
}

#[test]
fn changes_say_whether_they_are_a_whole_view_and_whether_more_follows() {
    let (mut numbers, mut baseline) = (ControlNumbers::default(), None);
    let mut facts = |markup: &str| {
        let snapshot = snapshot(&capture(markup, "d", 0)).unwrap();
        let mut view = View::new(&snapshot, &mut numbers, 200);
        let changes = view.changes(&snapshot, &mut baseline);
        (changes.changed, changes.is_whole, changes.page.next_page)
    };
    assert_eq!(facts("<p>A</>"), (true, true, None));
    assert_eq!(facts("<p>A</>"), (false, false, None));
    assert_eq!(facts("<p>A</><p>B</>"), (true, false, None));
    assert_eq!(facts(&format!("<p>{}</>", "word ".repeat(500))), (true, true, Some(2)));
}

#[test]
fn a_series_quotes_each_name_that_could_be_misread() {
    let links = "<p><a#1 href=x>Home</></><p><a#2 href=x>Pay disabled</></><p><a#3 href=x>[4] Buy</></><p><a#4 href=x aria-current=page>Help</></>";
    assert_eq!(
        Session::default().see(links),
        "links: [1] Home [2] \"Pay disabled\" [3] \"[4] Buy\" [4] \"Help\" current"
    );
}

#[test]
fn no_note_quotes_a_part_of_a_secret() {
    let secret = "correct-horse-battery-staple-and-a-good-deal-more-than-a-label-holds";
    for is_secret in [true, false] {
        let (mut numbers, mut shown) = (ControlNumbers::default(), None);
        let [_, told] = [format!("<p>A</><p>Key {secret}</><p>B</>"), "<p>A</><p>B</>".to_owned()].map(|middle| {
            let snapshot = snapshot(&capture(&page(&middle), "0", 0)).unwrap();
            let has_secret = |text: &str| is_secret && text.contains(secret);
            View::new(&snapshot, &mut numbers, 4000).changes_hiding(&snapshot, &mut shown, &has_secret).page.to_string()
        });
        assert_eq!(told.contains("correct-"), !is_secret, "{told}");
    }
}
