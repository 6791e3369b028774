//! What the model is told after the page has changed.

use crate::markup::{SCREEN_LINES, Session, capture, snapshot};
use view::{ControlNumbers, View};

fn check(before: &str, after: &str, told: &str) {
    let mut session = Session::default();
    session.see(before);
    assert_eq!(session.see(after), told);
}

fn paragraphs(numbers: std::ops::Range<i32>) -> String {
    numbers.map(|number| format!("<p>Line {number}</>")).collect()
}

#[test]
fn an_unchanged_page_costs_a_line_even_if_it_was_rebuilt() {
    check("<p>Hi <button#1>Go</></>", "<p>Hi <button#2>Go</></>", "The page did not change.");
}

#[test]
fn a_rewritten_line_is_shown_and_a_removed_one_is_named() {
    check("<p>A</><p>Total 1</><p>B</>", "<p>A</><p>Total 2</><p>B</>", "Total 2");
    check("<p>A</><p><button#1>Go</></><p>B</>", "<p>A</><p>Sent</><p>B</>", "Sent\n[gone: \"Go\"]");
    check("<p>A</><p>Same</><p>Same</>", "<p>A</><p>Same</>", "[gone: \"Same\"]");
}

#[test]
fn a_new_order_shows_the_whole_view() {
    check("<p>A</><p>B</><p>C</>", "<p>B</><p>A</><p>C</>", "B\nA\nC");
}

#[test]
fn scrolling_shows_only_what_came_into_view() {
    let (mut session, page) = (Session::default(), paragraphs(0..100));
    session.see(&page);
    session.scrolled_lines = 2;
    let position = "[viewport: y=1%; lines not shown: 2 above, 68 below. Use find or scroll]";
    assert_eq!(session.see(&page), format!("{position}\nLine {SCREEN_LINES}\nLine {}", SCREEN_LINES + 1));
}

#[test]
fn of_many_changes_off_screen_only_announcements_are_shown() {
    let after = paragraphs(0..60) + "<p role=status>Loaded</>";
    check(&paragraphs(0..40), &after, "[changes: off screen, 21 lines in all]\nLoaded");
}

#[test]
fn changes_say_whether_they_are_a_whole_view_and_whether_more_follows() {
    let (mut numbers, mut baseline) = (ControlNumbers::default(), None);
    let mut facts = |markup: &str| {
        let snapshot = snapshot(&capture(markup, "d", 0)).unwrap();
        let mut view = View::new(&snapshot, &mut numbers, 200);
        let changes = view.changes(baseline.as_ref());
        baseline = Some(view.baseline(snapshot.clone()));
        (changes.changed, changes.is_whole, changes.page.next_page)
    };
    assert_eq!(facts("<p>A</>"), (true, true, None));
    assert_eq!(facts("<p>A</>"), (false, false, None));
    assert_eq!(facts("<p>A</><p>B</>"), (true, false, None));
    assert_eq!(facts(&format!("<p>{}</>", "word ".repeat(500))), (true, true, Some(2)));
}
