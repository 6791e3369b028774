//! Without the debugger, reading goes on and input is simulated.

use super::*;

const NOTICE: &str = "simulated_input";

fn with_other_extension() -> Launch {
    let other = runner::locate::workspace().join("tests/fixtures/other-extension");
    Launch { other_extensions: vec![other], ..Launch::default() }
}

async fn fallback_notices(p: ManualModel) -> Result<usize> {
    Ok(p.finish().await?.notices().iter().filter(|notice| notice.code == NOTICE).count())
}

async fn another_extensions_frame_is_left_alone_and_stops_nothing(t: &mut Test) -> Result<()> {
    let tab = t.open("/acting/fields.html").await?;
    tab.wait_for("document.querySelector('#menu.loaded') != null").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    lacks(&p.ok("get_accessibility_tree", json!({ "scope": "page" })).await?, "Vault");
    set(&mut p, "Name", "Ada").await?;
    assert_eq!(tab.eval("return document.querySelectorAll('#menu.loaded').length").await?, 1);
    fields::fill_in_every_kind(t, &mut p).await?;
    assert_eq!(fallback_notices(p).await?, usize::from(t.browser == Browser::Chrome));

    let tab = t.page(keys::KEYBOARD_FORM).await?;
    tab.wait_for("document.querySelector('#menu.loaded') != null").await?;
    keys::work_the_form_by_keyboard(t, &tab, &mut t.drive(&tab, Mode::Act).await?).await
}

async fn a_debugger_lost_in_the_run_costs_no_click(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start(t, "<button onclick='log.push(event.isTrusted)'>Go</button>").await?;
    let detach = async || t.session.api("debugger.detach", json!([{ "tabId": tab.id }])).await;
    p.ok("scroll", json!({})).await?;
    assert!(detach().await.is_err(), "reading and scrolling do not attach it");
    for _ in 0..2 {
        click(&mut p, "Go").await?;
        detach().await?;
        click(&mut p, "Go").await?;
    }
    click(&mut p, "Go").await?;
    assert_eq!(log(&tab).await?, json!([true, false, true, false, true]));
    assert_eq!(fallback_notices(p).await?, 1);
    let attached = format!(
        "return chrome.debugger.sendCommand({{ tabId: {} }}, 'Page.enable').then(() => true, () => false)",
        tab.id
    );
    wait::until("the release", async || Ok((t.session.eval_in_extension(&attached).await? == false).then_some(())))
        .await
}

in_both!(fresh(with_other_extension()): another_extensions_frame_is_left_alone_and_stops_nothing);
in_chrome!(a_debugger_lost_in_the_run_costs_no_click);
