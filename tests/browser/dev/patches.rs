//! The panel's list of patches, and the card for code.

use super::*;
use crate::panel::inspection::check_screen;
use crate::panel::{PanelExt, open_page_and_panel};
use words::t;

const STYLE: &str = "const { color, marginTop } = getComputedStyle(document.body); return [color, marginTop]";

async fn patches_are_listed_exported_and_undone_in_the_panel(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let (before, plain) = (tab.eval("return document.body.outerHTML").await?, tab.eval(STYLE).await?);
    t.model.script([
        call(
            "execute_js",
            json!({ "code": "const { width } = document.body.getBoundingClientRect();\nreturn width;" }),
        ),
        call("inject_css", json!({ "css": "body { color: rgb(0, 0, 200) }" })),
        call(
            "patch_element",
            json!({ "selector": "body", "styles": { "margin-top": "40px" }, "add_classes": "roomy" }),
        ),
        call("patch_element", json!({ "selector": "body", "add_classes": "calm" })),
        call("highlight_element", json!({ "ref": "Join" })),
        done("Patched."),
    ]);
    panel.write("/dev Make it roomier").await?;
    panel.wait_for_text("return width;").await?;
    check_screen(t, &panel, "dev-code").await?;
    panel.press(&t!("approval-once")).await?;
    tab.wait_for("[...document.querySelectorAll('outrigger-overlay')].some(it => it.offsetWidth > 10)").await?;
    t.save_screenshot("dev-highlight", &tab.screenshot().await?)?;
    panel.wait_for_end("Patched.").await?;
    assert_eq!(tab.eval(STYLE).await?, json!(["rgb(0, 0, 200)", "40px"]));

    panel.press(&t!("patches", count = 3)).await?;
    panel.click(".patches li:nth-child(2) summary").await?;
    panel.wait_for_text(r#"+ class="roomy""#).await?;
    check_screen(t, &panel, "dev-patches").await?;
    panel.press(&t!("patches-export")).await?;
    let css = String::from_utf8(t.take_download("patches.css").await?)?;
    assert!(css.starts_with("body { color: rgb(0, 0, 200) }\n\nbody {\n  margin-top: 40px !important;\n}\n"), "{css}");

    panel.click(".patches li:nth-child(2) > button").await?;
    panel.wait_for_text(&t!("patch-beneath")).await?;
    for left in [2, 1] {
        panel.click(".patches li:last-child > button").await?;
        panel.wait_for_text(&t!("patches", count = left)).await?;
    }
    assert_eq!(tab.eval("return document.body.outerHTML").await?, before);
    assert_eq!(tab.eval(STYLE).await?, json!(["rgb(0, 0, 200)", plain[1]]));
    tab.wait_for("!document.querySelector('outrigger-overlay')").await?;
    t.session.api("tabs.reload", json!([tab.id])).await?;
    panel.wait_for("!document.querySelector('.patches')").await.map(drop)
}

in_both!(patches_are_listed_exported_and_undone_in_the_panel);
translated!(patches_are_listed_exported_and_undone_in_the_panel);
