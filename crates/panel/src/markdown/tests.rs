//! What Markdown may and may not become, and how a stream of it is cut.

use super::stream::MAX_TAIL_BYTES;
use super::*;

/// The tree in short: `Kind(children)`, and `[text -> address @ shown host]` for a link.
fn outline(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(Kind::Link(Link { href, host }), children) => {
            format!(
                "[{} -> {href}{}]",
                outline(children),
                host.iter().map(|host| format!(" @ {host}")).collect::<String>()
            )
        }
        Node::Element(Kind::Paragraph | Kind::Plain, children) => outline(children),
        Node::Element(kind, children) => format!("{kind:?}({})", outline(children)),
    };
    nodes.iter().map(one).collect()
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(outline(&parse(source)), expected);
}

#[test]
fn raw_html_stays_text() {
    check("<script>alert(1)</script>", "<script>alert(1)</script>");
    check("a <img src=x onerror=y> b<br>c", "a <img src=x onerror=y> bBreak()c");
}

#[test]
fn only_web_and_mail_addresses_become_links() {
    for address in [
        "javascript:alert(1)",
        "JaVaScRiPt:x",
        "data:text/html,x",
        "file:///etc",
        "chrome://settings",
        "/a",
        "//b.test",
    ] {
        check(&format!("[go]({address})"), "go");
    }
    check("[write](mailto:a@b.test)", "[write -> mailto:a@b.test @ a@b.test]");
}

#[test]
fn a_link_shows_the_host_that_it_really_leads_to() {
    check("[docs](https://a.test/x)", "[docs -> https://a.test/x @ a.test]");
    check("[https://a.test](https://b.test)", "[https://a.test -> https://b.test/ @ b.test]");
    check("[b.test.bank.test](https://b.test)", "[b.test.bank.test -> https://b.test/ @ b.test]");
    check("https://a.test@b.test/", "[https://a.test@b.test/ -> https://a.test@b.test/ @ b.test]");
    check("[x](https://bücher.test)", "[x -> https://xn--bcher-kva.test/ @ xn--bcher-kva.test]");
    check("<https://a.test/x>", "[https://a.test/x -> https://a.test/x]");
}

#[test]
fn bare_addresses_are_linked_without_their_punctuation() {
    check("(see https://a.test/x).", "(see [https://a.test/x -> https://a.test/x]).");
    check("见https://a.test/b_(c)。", "见[https://a.test/b_(c) -> https://a.test/b_(c)]。");
    check("`https://a.test` http:// httpd", "Code(https://a.test) http:// httpd");
}

#[test]
fn an_image_is_only_a_link() {
    check("![chart](https://a.test/c.png)", "[chart -> https://a.test/c.png @ a.test]");
    check("![](https://a.test/c.png)", "[a.test -> https://a.test/c.png]");
    check("[![x](https://a.test/c.png)](https://b.test)", "[x -> https://b.test/ @ b.test]");
}

#[test]
fn tables_keep_their_header_and_alignment() {
    check(
        "|a|\n|-:|\n|1|",
        "Table(Row(Cell { header: true, align: Right }(a))Row(Cell { header: false, align: Right }(1)))",
    );
}

#[test]
fn deep_nesting_is_flattened_and_keeps_its_text() {
    let shown = outline(&parse(&format!("{} deep\n\nafter", ">".repeat(50_000))));
    assert_eq!(shown.matches("Quote").count(), MAX_DEPTH);
    assert!(shown.contains("deep") && shown.ends_with(")after"));
}

/// Streams `source` in deltas of `size` characters, holding the tail to its bound.
fn pieces(source: &str, size: usize) -> Vec<Piece> {
    let (mut stream, mut pieces) = (Stream::default(), Vec::new());
    for delta in source.chars().collect::<Vec<_>>().chunks(size) {
        pieces.extend(stream.push(&delta.iter().collect::<String>()));
        assert!(stream.tail().source.len() <= MAX_TAIL_BYTES);
    }
    pieces.push(stream.tail().clone());
    pieces
}

fn numbered(line: impl Fn(usize) -> String) -> String {
    (1..=600).map(line).collect()
}

#[test]
fn a_stream_of_blocks_shows_what_the_whole_text_would() {
    let source = numbered(|n| format!("## Part {n}\n\nSome **bold** 世界.\n\n```\nlet a = {n};\n\nb\n```\n\n"));
    for size in [1, 7, 100_000] {
        let shown: String = pieces(&source, size).iter().map(|piece| outline(&parse(&piece.source))).collect();
        assert_eq!(shown, outline(&parse(&source)));
    }
}

#[test]
fn one_long_block_keeps_its_kind_and_all_of_its_lines() {
    let blocks = [
        ("CodeBlock(", format!("```rust\n{}```\n", numbered(|n| format!("# line{n};\n\n")))),
        ("Table(", format!("|a|b|\n|-|-|\n{}", numbered(|n| format!("|line{n};|x|\n")))),
        ("List {", numbered(|n| format!("{n}. line{n};\n   more\n"))),
        ("line", numbered(|n| format!("line{n}; "))),
    ];
    for (kind, source) in blocks {
        let shown: Vec<String> = pieces(&source, 5).iter().map(|piece| outline(&parse(&piece.source))).collect();
        assert!(shown.len() > 2 && shown.iter().all(|piece| piece.starts_with(kind)), "{shown:?}");
        assert!((1..=600).all(|n| shown.concat().matches(&format!("line{n};")).count() == 1), "{kind}");
    }
}

#[test]
fn text_with_nowhere_to_cut_is_bounded_and_whole() {
    for source in ["世".repeat(5_000), "\n".repeat(5_000), format!("```{}\nb", "a".repeat(5_000)), "> ".repeat(3_000)]
    {
        assert_eq!(pieces(&source, 3).into_iter().map(|piece| piece.source).collect::<String>(), source);
    }
}
