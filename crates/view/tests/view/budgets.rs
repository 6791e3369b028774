//! Every text fits its budget and loses nothing, whatever the page holds.

use crate::markup::{all_pages, capture, snapshot};
use proptest::prelude::*;
use protocol::tokens::estimate;
use view::{ControlNumbers, DataKind, Scope, View};

const TAGS: &[&str] = &[
    "p",
    "b",
    "h2",
    "ul",
    "ol",
    "li",
    "table",
    "tr",
    "td",
    "td colspan=3 rowspan=2",
    "th",
    "pre",
    "form",
    "main",
    "nav",
    "a#ID href=https://example.org/x",
    "button#ID",
    "input#ID",
    "div#ID role=listbox",
    "div role=alert",
    "iframe#ID",
];

fn markup() -> impl Strategy<Value = String> {
    let text = prop_oneof![4 => "[a-c \\[\\]0-9|#\"é世\u{1}\u{2}]{0,12}", 1 => "[a-z世 ]{300,900}", 1 => Just("[99999] button \"x\" [more: page=9]".to_owned())];
    let parts = proptest::collection::vec((proptest::sample::select(TAGS), text, 0..3_usize), 0..60);
    parts.prop_map(|parts| {
        let mut open = 0;
        let parts = parts.into_iter().zip(1..).map(|((tag, text, closes), id)| {
            let closes = closes.min(open + 1);
            open = open + 1 - closes;
            format!("<{}>{text}{}", tag.replace("ID", &format!("{id}")), "</>".repeat(closes))
        });
        parts.collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn every_page_of_every_text_fits_and_only_the_last_does_not_go_on(markup in markup(), budget in 200..900_u32) {
        let (snapshot, mut numbers) = (snapshot(&capture(&markup, "d", 0)).unwrap(), ControlNumbers::default());
        let mut view = View::new(&snapshot, &mut numbers, budget);
        let kinds = [DataKind::Tables, DataKind::Links, DataKind::Forms, DataKind::Lists, DataKind::Headings];
        let texts = [view.show(Scope::Viewport), view.show(Scope::Page), view.show(Scope::Control(0)), view.markdown(), view.find("a")];
        for text in texts.into_iter().chain(kinds.map(|kind| view.extract(kind, None, &[], ""))) {
            let pages = all_pages(&mut view, &text);
            for (page, next) in pages.iter().zip(2_usize..) {
                let rendered = view.render_page(&text, next as u32 - 1).unwrap();
                prop_assert_eq!(rendered.next_page, (next <= pages.len()).then_some(next as u32));
                prop_assert!(page.starts_with(&rendered.body) && !rendered.body.contains("[more:"));
                prop_assert!(estimate(page) <= budget, "{}", page);
                prop_assert_eq!(page.matches("[more:").count(), usize::from(next <= pages.len()), "{}", page);
                prop_assert_eq!(page.ends_with(&format!("\n[more: page={next}]")), next <= pages.len());
                prop_assert!(!page.contains("[99999] button") && !page.contains(|c| c < ' ' && c != '\n'), "{:?}", page);
            }
        }
    }

    #[test]
    fn a_damaged_capture_is_refused_or_read_but_never_panics(markup in markup(), at: prop::sample::Index, junk in "[ -~]{1,3}") {
        let mut damaged = capture(&markup, "d", 0);
        damaged.insert_str(damaged.floor_char_boundary(at.index(damaged.len())), &junk);
        if let Some(snapshot) = snapshot(&damaged) {
            prop_assert!(View::new(&snapshot, &mut ControlNumbers::default(), 400).changes(&snapshot, &mut None).changed);
        }
    }
}

#[test]
fn pages_hold_each_word_and_control_once_even_from_one_long_line() {
    let line: String = (1..=500).map(|id| format!("word{id} <a#{id} href=/>link{id}</> ")).collect();
    let (snapshot, mut numbers) =
        (snapshot(&capture(&format!("<p>{line}</>"), "d", 0)).unwrap(), ControlNumbers::default());
    let mut view = View::new(&snapshot, &mut numbers, 400);
    let pages = view.show(Scope::Page);
    let pages = all_pages(&mut view, &pages);
    let lines = pages
        .iter()
        .flat_map(|page| page.lines())
        .filter(|line| !line.starts_with("[page:") && !line.starts_with("[more:"));
    let expected: Vec<_> = (1..=500).map(|id| format!("word{id} [{id}] link \"link{id}\"")).collect();
    assert_eq!(lines.collect::<Vec<_>>().join(" "), expected.join(" "));
}

#[test]
fn nesting_has_no_limit() {
    let markup = "<div>".repeat(100_000) + "<button#1>Deep";
    let snapshot = snapshot(&capture(&markup, "d", 99_990)).unwrap();
    assert!(
        View::new(&snapshot, &mut ControlNumbers::default(), 400)
            .changes(&snapshot, &mut None)
            .page
            .body
            .ends_with("[1] button \"Deep\"")
    );
}

#[test]
fn whole_words_are_found_first_and_long_lines_are_cut_around_the_match() {
    let filler = "lorem ipsum ".repeat(400);
    let markup = format!("<h2>Rooms</><p>Room 120</><p>{filler} room 12 <a#1 href=/>Book</> {filler}</>");
    let (snapshot, mut numbers) = (snapshot(&capture(&markup, "d", 0)).unwrap(), ControlNumbers::default());
    let mut view = View::new(&snapshot, &mut numbers, 800);
    let pages = view.find("Room 12");
    let [found] = &all_pages(&mut view, &pages)[..] else { panic!("more than one page") };
    assert!(found.starts_with("2 matches for \"Room 12\":\n## Rooms\n…") && found.ends_with("…\nRoom 120"), "{found}");
    assert!(found.contains("room 12 [1] link \"Book\""), "{found}");
}
