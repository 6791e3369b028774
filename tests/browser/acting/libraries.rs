//! Forms and boards built with real libraries from npm, judged by the library's own state.

use super::*;
use std::process::Command;

const PACKAGES: [&str; 6] = [
    "@hello-pangea/dnd@18.0.1",
    "esbuild@0.28.2",
    "react-dom@19.3.1",
    "react-select@5.10.2",
    "react@19.3.1",
    "vue@3.5.48",
];

/// Bundles `fixtures/FOLDER/NAME.js`, given as `FOLDER/NAME`, and serves it for as long as the result is kept.
pub(super) fn serve(t: &Test, page: &str, packages: &[&str]) -> Result<tempfile::TempDir> {
    let (folder, name) = page.split_once('/').context("no folder")?;
    let (modules, bundle) = (runner::npm::install(&format!("npm/{folder}"), packages)?, tempfile::tempdir()?);
    let output = Command::new(modules.join(".bin/esbuild"))
        .arg(runner::locate::workspace().join(format!("tests/fixtures/{page}.js")))
        .args(["--bundle", "--minify", "--loader:.ttf=dataurl", "--define:global=globalThis"])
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
pub(super) async fn visit(t: &Test, in_front: bool) -> Result<ManualModel> {
    let tab = t.open("/").await?;
    tab.wait_for("[...document.querySelectorAll('button')].some((it) => it.textContent === 'Save')").await?;
    if !in_front {
        t.open(&t.site.page("/front", "<h1>The user's page</h1>")).await?;
    }
    t.drive(&tab, Mode::Act).await
}

pub(super) async fn save(t: &Test, p: &mut ManualModel) -> Result<Value> {
    let before = t.site.posts().len();
    click(p, "button \"Save\"").await?;
    Ok(t.site.posts().get(before).context("nothing was saved")?.json())
}

async fn fill_in_form(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, &format!("libraries/{library}"), &PACKAGES)?;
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

async fn move_card(t: &Test, library: &str) -> Result<()> {
    let _bundle = serve(t, &format!("libraries/{library}"), &PACKAGES)?;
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
    move_card: board;
}
