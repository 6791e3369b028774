use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use protocol::text::{FieldText, TextElement};

/// The changes, each as the old words and the new.
fn changes(text: &str, find: &str, replace: &str, edges: &[usize]) -> Vec<String> {
    let changes = Passage::find(text, find).unwrap().changes(replace, edges);
    changes.into_iter().map(|change| format!("{}>{}", &text[change.bytes], change.text)).collect()
}

fn edited(text: &str, find: &str, replace: &str) -> String {
    apply(text, &Passage::find(text, find).unwrap().changes(replace, &[]))
}

fn held(text: &str, elements: &[(&str, u32, u32, &str)]) -> HeldText {
    let element = |&(tag, start, end, address): &(&str, u32, u32, &str)| TextElement {
        tag: tag.into(),
        start,
        end,
        address: address.into(),
    };
    FieldText { text: text.into(), elements: elements.iter().map(element).collect(), ..FieldText::default() }.into()
}

#[test]
fn only_the_words_that_differ_change() {
    let text = "The fee is 35 euros a year.";
    assert_eq!(changes(text, "fee is 35 euros", "fee is 40 euros", &[]), ["35>40"]);
    assert_eq!(changes(text, "fee is 35 euros", "price is 40 euros", &[]), ["fee is 35>price is 40"]);
    // The number is bold.
    assert_eq!(changes(text, "35 euros", "40 dollars", &[11, 13]), ["35>40", "euros>dollars"]);
    assert_eq!(changes(text, "35 euros", "nothing at all", &[11, 13]), ["35 euros>nothing at all"]);
    assert_eq!(changes("会费是三十五元", "是三十五元", "是四十五元", &[]), ["三>四"]);
    assert_eq!(
        changes(text, "35 euros a year.", "40 euros a year.\nPay once a year.", &[]),
        ["35>40", ">\nPay once a year."]
    );
    assert_eq!(changes(text, "a year.", "a day\nor a year.", &[]), [">a day\n", ">or "]);
    assert_eq!(changes("Pier B", "Pier B", "Intro\nPier C", &[]), [">Intro\n", "B>C"]);
    assert_eq!(changes(text, "a year", "a year", &[]), [""; 0]);
}

#[test]
fn what_a_model_cannot_see_or_keep_matches_and_stays() {
    let text = "It’s 35\u{a0}euros – see [1]\u{200b} or\n\t[[Image:Fees]] now";
    assert_eq!(
        edited(
            text,
            "It's 35 euros - see (1) or [(Image:Fees)] now",
            "It's 40 euros - see (1) or [(Image:Fees)] later"
        ),
        text.replace("35", "40").replace("now", "later")
    );
    assert_eq!(edited("it’s and it's", "it's", "it is"), "it’s and it is");
}

#[test]
fn a_passage_that_is_missing_or_repeated_comes_back_with_its_candidates() {
    let text = "Moorings cost 35 euros. The ferry leaves at noon. Guests pay 35 euros too.";
    let miss = |find| Passage::find(text, find).err().unwrap();
    assert_eq!(miss("35 euros"), Miss::Repeated(2, vec![14..22, 61..69]));
    assert_eq!(Passage::find("aaa", "aa").err(), Some(Miss::Repeated(2, vec![0..2, 1..3])));
    let Miss::Absent(places) = miss("the Ferry leaves at nine") else { unreachable!() };
    assert!(matches!(&places[..], [place] if text[place.clone()].contains("ferry leaves at")), "{places:?}");
    for find in ["zebra crossing", "q", "\u{200b}"] {
        assert_eq!(miss(find), Miss::Absent(Vec::new()));
    }
    assert_eq!(Passage::find("", "word").err(), Some(Miss::Absent(Vec::new())));
}

#[test]
fn rich_text_reads_as_markdown() {
    let text = held(
        "👋 Fees\nSee the rules\nBoats\nSmall\n",
        &[
            ("h2", 0, 7, ""),
            ("p", 8, 21, ""),
            ("a", 16, 21, "/rules"),
            ("strong", 16, 21, ""),
            ("strong", 16, 21, ""),
            ("em", 21, 21, ""),
            ("ul", 22, 34, ""),
            ("ol", 28, 33, ""),
        ],
    );
    assert_eq!(text.markdown(), "## 👋 Fees\n\nSee the [**rules**](/rules)\n\n- Boats\n    1. Small");
    assert_eq!(count_formats(&text.formats()), "1 heading, 2 list items, 1 link, 1 bold passage");
}

#[test]
fn what_is_read_as_markdown_writes_back_the_same() {
    let lines = ["Item", "1. __init__ * <b> [a](b) snake_case", "# not\\a heading", "- x"];
    let text = held(&lines.join("\n"), &[("ul", 0, 4, ""), ("p", 5, 40, ""), ("p", 41, 56, ""), ("p", 57, 60, "")]);
    let written = Formatted::parse(&text.markdown()).unwrap();
    assert_eq!((written.text, written.formats), (text.text.clone(), text.formats()));
    assert_eq!(written.html.matches("<p>").count(), 3);
}

#[test]
fn markup_that_has_moved_is_other_markup() {
    let parsed = |markdown| Formatted::parse(markdown).unwrap();
    assert!(parsed("**Alpha** beta").has_markup_of(&parsed("**Gamma** delta")));
    assert!(!parsed("**Alpha** beta").has_markup_of(&parsed("Alpha **gamma**")));
}

#[test]
fn a_space_at_the_end_of_a_passage_takes_no_line_break() {
    assert_eq!(edited("Old one.\n\n== Next ==", "Old one. ", ""), "\n\n== Next ==");
    assert_eq!(edited("a\n\told  one\n\n\tb", " old one\n", ""), "a\n\n\tb");
}

#[test]
fn a_secret_cannot_be_spelt_out() {
    let mut text = held("TOKEN=ab世 rest", &[]);
    text.keep_from_search(&[6..11, 6..11]);
    let is_found = |find| Passage::find(text.searchable(), find).is_ok();
    assert_eq!(["TOKEN=", "TOKEN=a", "TOKEN=\0", "= rest"].map(is_found), [true, false, false, false]);
}

#[test]
fn markdown_gives_nothing_that_runs_or_loads() {
    for refused in [
        "<img src=x onerror=steal()>",
        "a <b onclick=steal()>word</b>",
        "![](https://example.org/?secret)",
        "[here](javascript:steal())",
        "[here](<  JaVa&#9;script:steal()>)",
        "[here](data:text/html,x)",
        "<javascript:steal()>",
    ] {
        assert!(Formatted::parse(refused).is_err(), "{refused}");
    }
    let html = |markdown| Formatted::parse(markdown).unwrap().html;
    assert_eq!(html("a \\<b> [c](/d?e=\"f)"), "a &lt;b&gt; <a href=\"/d?e=%22f\">c</a>");
    assert_eq!(html("# One\n- two"), "<h1>One</h1><ul><li>two</li></ul>");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_is_the_replacement_and_nothing_else(
        [before, inside, replace, after] in proptest::array::uniform4("[ab ’\n世👋.]{0,12}"),
        mut edges in proptest::collection::vec(0..60_usize, 0..6),
    ) {
        let (find, replace) = (format!("<{inside}>"), format!("<{replace}>"));
        let text = format!("{before}{find}{after}");
        edges.sort_unstable();
        let changes = Passage::find(&text, &find).unwrap().changes(&replace, &edges);
        prop_assert_eq!(apply(&text, &changes), format!("{before}{replace}{after}"));
    }

    #[test]
    fn any_search_ends_in_whole_characters(
        [text, find, replace] in proptest::array::uniform3("[aA \u{a0}\u{200b}'’\n世👋\\[(]{0,10}"),
    ) {
        match Passage::find(&text, &find) {
            Ok(passage) => {
                let changed = apply(&text, &passage.changes(&replace, &[]));
                prop_assert!(changed.starts_with(&text[..passage.bytes.start]) && changed.ends_with(&text[passage.bytes.end..]));
                prop_assert!(text.get(passage.without_kept_lines(&replace).0).is_some());
            }
            Err(Miss::Absent(places) | Miss::Repeated(_, places)) => {
                prop_assert!(places.into_iter().all(|place| text.get(place).is_some()));
            }
        }
    }
}
