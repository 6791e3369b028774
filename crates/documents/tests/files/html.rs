//! Web pages.

use crate::{read, text};
use documents::{Document, Link, ReadOptions, Scope, Source};

fn page(html: &str, scope: Scope) -> Document {
    let source = Source { url: Some("https://shop.example/a/b".into()), ..Source::default() };
    documents::read(format!("<!doctype html>{html}").as_bytes(), &source, &ReadOptions { pages: None, scope }).unwrap()
}

#[track_caller]
fn check(html: &str, expected: &str) {
    assert_eq!(page(html, Scope::Page).text(), expected);
}

#[test]
fn structure_becomes_markdown() {
    check("<h2>A <i>b</i></h2><p>c\n  d<br>e</p><blockquote><p>f<p>g</blockquote>", "## A b\n\nc d\ne\n\n> f\n>\n> g");
    check("<ol start=3><li>a<ul><li>b</ul><li>c</ol><dl><dt>d<dd>e</dl>", "3. a\n   - b\n4. c\n\nd\ne");
    check("<pre>a\n  b</pre><p>Use <code>x_y</code>.", "```\na\n  b\n```\n\nUse `x_y`.");
    check("<s>$20</s> $15 for 10<sup>2</sup> <img alt=pins src=x>", "~~$20~~ $15 for 10^2 [image: pins]");
}

#[test]
fn what_a_browser_would_not_show_is_left_out() {
    check("<p>a<script>b</script><span hidden>c</span><i style='DISPLAY: none'>d</i><template>e</template>", "a");
}

#[test]
fn links_are_absolute_and_never_scripts() {
    check("See<a href='../c?x=1&amp;y=(2)'> this </a>now", "See [this](https://shop.example/c?x=1&y=%282%29) now");
    check("<a href='javascript:go()'>a</a> <a href=#top>b</a>", "a b");
    check("<base href=/z/><a href=c><h3>Pen</h3><p>$2</p></a>", "[Pen $2](https://shop.example/z/c)");
}

#[test]
fn tables_keep_their_columns_across_spans() {
    let rows = "<tr><th>Shop<th colspan=2>Price<tr><td rowspan=2>A|B<td>1<td>2<tr><td>3<td>4<br>5";
    let expected = "Week\n\n| Shop | Price |  |\n| --- | --- | --- |\n| A\\|B | 1 | 2 |\n| A\\|B | 3 | 4<br>5 |";
    check(&format!("<table><caption>Week</caption>{rows}</table>"), expected);
    check("<table><tr><td>Menu<td><table><tr><td>a<td>b</table></table>", "Menu\n\n| a | b |\n| --- | --- |");
}

#[test]
fn the_article_leaves_out_the_menus_and_the_links_do_not() {
    let prose = "The float keeps the hull upright, even in a swell. ".repeat(12);
    let menu = "<nav><a href=/p><img src=x></a><a href=/p>Prices</a></nav>";
    let html = format!("<title>Canoes</title>{menu}<article><p>{prose}</p></article><footer>Imprint</footer>");
    let document = page(&html, Scope::Article);
    assert_eq!(document.text(), format!("# Canoes\n\n{}", prose.trim()));
    assert_eq!(document.links, [Link { text: "Prices".into(), url: "https://shop.example/p".into() }]);
    assert!(page(&html, Scope::Page).text().ends_with("Imprint"));
}

fn with_menus(content: &str) -> String {
    let menu = "<h3>Tools</h3><ul><li><a href=/r>Random page</a><li><a href=/c>Recent changes</a></ul>".repeat(9);
    format!(
        "<title>Tarn - Club</title><div role=banner>Club</div><div role=main><h1>Tarn</h1><nav>{menu}</nav>\
        <div><a href=#menu>Jump to navigation</a></div>{content}</div><div id=menu role=navigation>{menu}</div>\
        <div role=contentinfo>Privacy policy</div>"
    )
}

#[test]
fn a_short_page_or_a_list_comes_without_its_navigation() {
    assert_eq!(page(&with_menus("<p>A village.</p>"), Scope::Article).text(), "# Tarn\n\nA village.");
    let items: String = (0..40).map(|item| format!("<li><a href=/{item}>River {item}</a></li>")).collect();
    let pager = "<nav><a href=/next rel=next>More</a></nav>";
    let text = page(&with_menus(&format!("<ul>{items}</ul>{pager}")), Scope::Article).text();
    assert!(text.starts_with("# Tarn\n\n- [River 0]") && text.ends_with("[More](https://shop.example/next)"), "{text}");
    assert_eq!(text.matches("[River").count(), 40);
}

#[test]
fn a_page_that_is_only_navigation_and_a_front_page_keep_it() {
    assert!(page(&with_menus(""), Scope::Article).text().contains("Random page"));
    let source = Source { url: Some("https://shop.example/".into()), ..Source::default() };
    let front = documents::read(with_menus("<p>Welcome.").as_bytes(), &source, &ReadOptions::default()).unwrap();
    assert!(front.text().contains("Random page"));
}

#[test]
fn headings_lose_their_controls_and_keep_their_words() {
    let prose = "The river rises in the fells, and runs south to the sea. ".repeat(12);
    let headings = [
        ("<h2><span id=Comments>Comments</span><span>[<a href=?action=edit>edit</a>]</span></h2>", "Comments"),
        ("<div><h2>Cours</h2><span><a href=/e title='Modifier la section : Cours'>modifier</a></span></div>", "Cours"),
        ("<h2>Fish<a href=#fish>¶</a></h2>", "Fish"),
        ("<h2>Maps <a href=/m>[PDF]</a></h2>", "Maps [[PDF]](https://shop.example/m)"),
    ];
    let content: String = headings.iter().map(|(html, _)| format!("{html}<p>{prose}</p>")).collect();
    let expected: String = headings.iter().map(|(_, text)| format!("\n\n## {text}\n\n{}", prose.trim())).collect();
    assert_eq!(page(&with_menus(&content), Scope::Article).text(), format!("# Tarn{expected}"));
}

#[test]
fn a_page_without_an_article_is_read_whole() {
    let items: String = (0..300).map(|item| format!("<li><a href=/{item}>Item {item}</a> $5</li>")).collect();
    let about = "We have sold paddles, floats and sails since the harbour was built. ".repeat(2);
    let text = page(&format!("<div><p>{about}</p></div><ul>{items}</ul>"), Scope::Article).text();
    assert_eq!(text.matches(" $5").count(), 300);
}

#[test]
fn a_shell_is_told_from_a_short_page() {
    let needs_scripts =
        |body: &str| read(format!("<html><body>{body}<script src=a.js></script>")).unwrap().needs_scripts;
    for shell in ["", "Loading…", "<nav>Home</nav><div id=root></div>", "<noscript>Activez JavaScript</noscript>"] {
        assert!(needs_scripts(shell), "{shell}");
    }
    for page in ["<p>Open from 9 to 5.", "<div id=root><h1>Pen</h1>$2</div>"] {
        assert!(!needs_scripts(page), "{page}");
    }
    assert!(!read("<html><script type=application/ld+json>{}</script>").unwrap().needs_scripts);
}

#[test]
fn deep_nesting_keeps_its_text() {
    assert_eq!(text(format!("<html>{}deep", "<span>".repeat(20_000))), "deep");
    assert!(text(format!("<html>{}deep", "<ul><li>".repeat(300))).ends_with("- deep"));
}
