//! The built files load in real browsers, and the harness reaches pages and the panel.

use protocol::port::GetSettings;
use protocol::settings::Settings;
use runner::Session;
use std::fs;
use tests::prelude::*;

async fn inject(t: &Test, tab: &Tab, file: &str) -> Result<Value> {
    let injection = json!([{ "target": { "tabId": tab.id }, "files": [format!("/pkg/{file}")] }]);
    Ok(t.session.api("scripting.executeScript", injection).await?[0]["result"].clone())
}

async fn the_content_script_starts_under_any_csp(t: &mut Test) -> Result<()> {
    let open = t.page("<p>Open").await?;
    assert_eq!(inject(t, &open, "content.js").await?, "ready");
    assert_eq!(inject(t, &open, "content.js").await?, "ready");

    let strict = t.open(&t.site.serve("/strict", Response::html("<p>Strict").csp(STRICT_CSP))).await?;
    if t.browser == Browser::Chrome {
        assert_eq!(inject(t, &strict, "content.js").await?, "refused");
    }
    assert_eq!(inject(t, &strict, "content-fallback.js").await?, "ready");
    assert_eq!(inject(t, &strict, "content.js").await?, "ready", "it has started, so nothing is left to refuse");
    assert_eq!(strict.eval("return document.body.innerText").await?, "Strict");
    Ok(())
}

async fn a_page_cannot_load_the_extensions_files(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Curious").await?;
    let fetch =
        format!("return fetch('{}').then(() => 'loaded', () => 'refused')", t.session.extension_url("pkg/content.js"));
    assert_eq!(tab.eval(&fetch).await?, "refused");
    assert_eq!(t.session.eval_in_extension(&fetch).await?, "loaded");
    Ok(())
}

async fn the_panel_loads_no_remote_image(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    let panel = t.panel().await?;
    let load = format!(
        "const image = new window.Image();
         image.src = '{}';
         await new Promise(resolve => image.onerror = resolve);",
        t.site.url("/pixel.png")
    );
    panel.eval(&load).await?;
    assert!(t.site.requests().iter().all(|request| request.path != "/pixel.png"));
    assert!(panel.screenshot().await?.starts_with(b"\x89PNG"));
    assert_eq!(tab.info().await?["active"], true, "using the panel leaves the tab in front");
    Ok(())
}

async fn background_tabs_are_really_hidden(t: &mut Test) -> Result<()> {
    let back = t.page("<p>Back").await?;
    let front = t.open("/").await?;
    back.wait_for("document.hidden").await?;
    front.wait_for("!document.hidden").await?;
    Ok(())
}

in_both!(
    the_content_script_starts_under_any_csp,
    a_page_cannot_load_the_extensions_files,
    the_panel_loads_no_remote_image,
    background_tabs_are_really_hidden,
);

/// What `cargo xtask run` relies on. Chrome keeps a copy of the worker's script in the profile.
async fn a_kept_profile_keeps_the_settings_and_runs_the_latest_build(t: &mut Test) -> Result<()> {
    let copy = tests::ExtensionCopy::with(t.browser, "")?;
    let launch = copy.launch();
    let first = Session::start(t.browser, &launch).await?;
    first.save_settings(Settings { step_limit: 77, ..Settings::default() }).await?;
    first.quit().await?;

    let loader = copy.dir().join("background.js");
    fs::write(&loader, fs::read_to_string(&loader)? + "chrome.storage.session.set({ rebuilt: true });")?;
    let second = Session::start(t.browser, &launch).await?;
    assert_eq!(second.port().await?.request(GetSettings {}).await?.step_limit, 77);
    assert_eq!(second.api("storage.session.get", json!(["rebuilt"])).await?, json!({ "rebuilt": true }));
    second.quit().await
}

in_both!(a_kept_profile_keeps_the_settings_and_runs_the_latest_build);

async fn an_unbuilt_folder_says_what_to_do(t: &mut Test) -> Result<()> {
    let copy = tests::ExtensionCopy::with(t.browser, "")?;
    fs::remove_dir_all(copy.dir().join("pkg"))?;
    let said = match Session::start(t.browser, &copy.launch()).await {
        Err(refusal) => format!("{refusal:#}"),
        Ok(session) => {
            let shown = async || {
                let tabs = session.api("tabs.query", json!([{ "title": "Outrigger is not built*" }])).await?;
                Ok(tabs[0]["url"].as_str().map(|url| copy.dir().join(url.rsplit('/').next().unwrap())))
            };
            let text = fs::read_to_string(runner::wait::until("a page of advice", shown).await?)?;
            session.quit().await?;
            text
        }
    };
    assert!(said.replace('-', " ").contains("cargo xtask build"), "{said}");
    Ok(())
}

in_both!(an_unbuilt_folder_says_what_to_do);
