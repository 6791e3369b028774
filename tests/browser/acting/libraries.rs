//! Forms and editors built with real libraries from npm, judged by the library's own state.

use super::*;
use std::process::Command;

const PACKAGES: [&str; 16] = [
    "@hello-pangea/dnd@18.0.1",
    "@lexical/rich-text@0.53.0",
    "codemirror@6.0.2",
    "codemirror5@npm:codemirror@5.65.16",
    "esbuild@0.28.2",
    "lexical@0.53.0",
    "prosemirror-commands@1.7.2",
    "prosemirror-keymap@1.2.3",
    "prosemirror-schema-basic@1.2.5",
    "prosemirror-state@1.4.4",
    "prosemirror-view@1.44.4",
    "quill@2.0.3",
    "react-dom@19.3.1",
    "react-select@5.10.2",
    "react@19.3.1",
    "vue@3.5.48",
];

/// Bundles a page of `fixtures/libraries`, and serves it for as long as the folder is kept.
fn serve(t: &Test, name: &str) -> Result<tempfile::TempDir> {
    let (modules, bundle) = (runner::npm::install("npm/libraries", &PACKAGES)?, tempfile::tempdir()?);
    let output = Command::new(modules.join(".bin/esbuild"))
        .arg(runner::locate::workspace().join(format!("tests/fixtures/libraries/{name}.js")))
        .args(["--bundle", "--minify"])
        .arg(format!("--outdir={}", bundle.path().display()))
        .env("NODE_PATH", modules)
        .output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    t.site.mount("/bundle", bundle.path());
    let html = "<!doctype html><link rel=stylesheet href=/bundle/NAME.css><div id=root></div><script src=/bundle/NAME.js></script>";
    t.site.page("/", html.replace("NAME", name));
    Ok(bundle)
}

/// A run in the page, which is then left in front or put behind another tab.
async fn visit(t: &Test, in_front: bool) -> Result<ManualModel> {
    let tab = t.open("/").await?;
    tab.wait_for("document.querySelector('button') !== null").await?;
    if !in_front {
        t.open(&t.site.page("/front", "<h1>The user's page</h1>")).await?;
    }
    t.drive(&tab, Mode::Act).await
}

async fn save(t: &Test, p: &mut ManualModel) -> Result<Value> {
    let before = t.site.posts().len();
    click(p, "button \"Save\"").await?;
    Ok(t.site.posts().get(before).context("nothing was saved")?.json())
}

async fn fill_in_form(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, library)?;
    for in_front in [true, false] {
        let mut p = visit(t, in_front).await?;
        for (field, value) in [
            ("Name", "Ada 世界"),
            ("Notes", "one\ntwo"),
            ("Day", "2030-12-31"),
            ("Level", "7"),
            ("Gift wrap", "true"),
            ("Large", "true"),
            ("Country", "Canada"),
            ("City", "Paris"),
        ] {
            set(&mut p, field, value).await?;
        }
        p.ok("type_ax", json!({ "ref": "Name", "text": " L." })).await?;
        let expected = json!({
            "name": "Ada 世界 L.", "notes": "one\ntwo", "day": "2030-12-31", "level": "7", "gift": true, "size": "l",
            "country": "Canada", "city": "paris",
        });
        assert_eq!(save(t, &mut p).await?, expected, "in front: {in_front}");
        p.finish().await?;
    }
    Ok(())
}

async fn edit(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, library)?;
    for in_front in [true, false] {
        let mut p = visit(t, in_front).await?;
        has(&p.view(), r#"textbox "Body" value="old\ntext""#);
        for (tool, argument, text, expected) in [
            ("set_field", "value", "Hello 世界 👋", "Hello 世界 👋"),
            ("type_ax", "text", " again", "Hello 世界 👋 again"),
            ("set_field", "value", "one\ntwo", "one\ntwo"),
            ("type_ax", "text", "\nthree", "one\ntwo\nthree"),
            ("set_field", "value", "", ""),
            ("set_field", "value", "anew", "anew"),
        ] {
            p.ok(tool, json!({ "ref": "Body", argument: text })).await?;
            assert_eq!(save(t, &mut p).await?, expected, "{tool} {text:?}, in front: {in_front}");
        }
        p.finish().await?;
    }
    Ok(())
}

async fn edit_by_keys(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, library)?;
    let mut p = visit(t, true).await?;
    has(&p.view(), "textbox \"Body\"\n");
    has(&refused(&mut p, "set_field", json!({ "ref": "Body", "value": "anew" })).await?, "press Control+a");
    click(&mut p, "Body").await?;
    p.ok("press_keys", json!({ "keys": "Control+a" })).await?;
    has(&p.ok("type_text", json!({ "text": "anew" })).await?, "anew");
    assert_eq!(save(t, &mut p).await?, "anew");
    Ok(())
}

async fn move_card(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, library)?;
    let mut p = visit(t, true).await?;
    let zones = tests::Control::all_in(&p.view()).into_iter().filter(|control| control.role == "dropzone");
    assert_eq!(zones.map(|zone| zone.name).collect::<Vec<_>>(), ["Done", "Never"], "{}", p.view());
    p.ok("drag_drop", json!({ "from": "Paint", "to": number(&p, "dropzone", "Done")? })).await?;
    assert_eq!(save(t, &mut p).await?, json!({ "column": "Done" }));
    Ok(())
}

macro_rules! with_libraries {
    ($($case:ident: $($library:ident),+;)+) => {$($(
        async fn $library(t: &mut Test) -> Result<()> {
            $case(t, stringify!($library)).await
        }
        in_both!($library);
    )+)+};
}

with_libraries! {
    fill_in_form: react, vue;
    edit: lexical, prosemirror, quill, codemirror;
    edit_by_keys: codemirror5;
    move_card: board;
}
