//! The web site in `web/`.

use crate::panel::inspection;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use runner::locate::workspace;
use std::fs;
use tests::prelude::*;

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

async fn its_pages_are_whole_accessible_and_fit_a_phone(t: &mut Test) -> Result<()> {
    t.site.mount("/", workspace().join("web"));
    for page in ["index", "privacy"] {
        let tab = t.open(&t.site.url(&format!("/{page}.html"))).await?;
        for (width, scheme) in [(320, "dark"), (1200, "light")] {
            let screen = json!({ "width": width, "height": 2600, "deviceScaleFactor": 1, "mobile": false });
            tab.cdp("Emulation.setDeviceMetricsOverride", screen).await?;
            tab.cdp(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
            )
            .await?;
            tab.eval("await Promise.all([...document.images].map(it => (it.loading = 'eager', it.decode())))").await?;
            assert_eq!(tab.eval("return document.documentElement.scrollWidth <= innerWidth").await?, true, "{page}");
            tab.eval(&inspection::axe()?).await?;
            assert_eq!(tab.eval(inspection::VIOLATIONS).await?, json!([]), "{page} at {width} px");
            t.save_screenshot(&format!("site-{page}-{width}"), &tab.screenshot().await?)?;
        }
        let links = "return [...document.querySelectorAll('[href], [src]')].map(it => it.href ?? it.src)";
        for link in serde_json::from_value::<Vec<String>>(tab.eval(links).await?)? {
            let path =
                link.strip_prefix(&t.site.url("/")).expect("nothing is from another site").split('#').next().unwrap();
            // A release puts its packages beside the site.
            let is_package = Browser::ALL.iter().any(|browser| path == format!("download/outrigger-{browser}.zip"));
            assert!(is_package || workspace().join("web").join(path).is_file(), "{link}");
        }
    }
    Ok(())
}

in_chrome!(its_pages_are_whole_accessible_and_fit_a_phone);
