//! The privacy page of the web site in `web/`.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use runner::Browser;
use runner::locate::workspace;
use serde_json::Value;
use std::fs;

fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

#[test]
fn the_privacy_page_is_the_manuals() {
    let (manual, page, mut html) = (read("docs/privacy.md"), read("web/privacy.html"), String::new());
    // The other pages of the manual are not on the site.
    let is_link = |event: &Event| matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(&manual, Options::ENABLE_TABLES).filter(|it| !is_link(it)),
    );
    let (before, rest) = page.split_once("<main class=\"text\">\n").unwrap();
    let current = format!("{before}<main class=\"text\">\n{html}</main>{}", rest.split_once("</main>").unwrap().1);
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => fs::write(workspace().join("web/privacy.html"), current).unwrap(),
        None => assert!(page == current, "web/privacy.html is out of date. Run this test with UPDATE_DOCS=1"),
    }
}

#[test]
fn the_privacy_page_explains_exactly_the_permissions_asked_for() {
    let manual = read("docs/privacy.md");
    let rows = manual.split_once("## Permissions").unwrap().1.lines().filter_map(|line| line.strip_prefix("| `"));
    let mut explained: Vec<_> =
        rows.flat_map(|row| row.split(" | ").next().unwrap().split('`').step_by(2)).map(String::from).collect();
    let mut asked = Vec::new();
    for browser in Browser::ALL {
        let manifest: Value = serde_json::from_str(&read(&format!("extension-{browser}/manifest.json"))).unwrap();
        asked.extend(serde_json::from_value::<Vec<String>>(manifest["permissions"].clone()).unwrap());
    }
    for names in [&mut explained, &mut asked] {
        names.retain(|name| !name.is_empty() && name != "<all_urls>");
        names.sort();
        names.dedup();
    }
    assert_eq!(explained, asked);
}
