//! What the model is told after the page has changed.

use crate::markup::{Reader, SCREEN_LINES};

fn check(before: &str, after: &str, told: &str) {
    let mut reader = Reader::default();
    reader.see(before);
    assert_eq!(reader.see(after), told);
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
    let (mut reader, page) = (Reader::default(), paragraphs(0..100));
    reader.see(&page);
    reader.scrolled_lines = 2;
    let position = "[viewport: y=1%; lines not shown: 2 above, 68 below. Use find or scroll]";
    assert_eq!(reader.see(&page), format!("{position}\nLine {SCREEN_LINES}\nLine {}", SCREEN_LINES + 1));
}

#[test]
fn of_many_changes_off_screen_only_announcements_are_shown() {
    let after = paragraphs(0..60) + "<p role=status>Loaded</>";
    check(&paragraphs(0..40), &after, "[changes: off screen, 21 lines in all]\nLoaded");
}
