//! A page's own dialogs are reported and answered, and never hang a run.

use super::*;

const BUTTONS: &str = "<button>Tell</button><button>Delete</button><button>Rename</button><button>Twice</button>
    <output></output><script src=/dialogs.js></script>";
const SCRIPT: &str = "const [tell, remove, rename, twice] = document.querySelectorAll('button');
    const show = value => document.querySelector('output').append(`<${value}>`);
    tell.onclick = () => show(alert('Saved 世界'));
    remove.onclick = () => show(confirm('Delete it?'));
    rename.onclick = () => show(prompt('New name?', 'Untitled'));
    twice.onclick = () => setTimeout(() => show(confirm('Sure?') && confirm('Really?')), 100);";

async fn start_strict(t: &Test) -> Result<(Tab, ManualModel)> {
    t.site.serve("/dialogs.js", Response::new("text/javascript; charset=utf-8").then(SCRIPT));
    let tab = t.open(&t.site.serve("/dialogs", Response::html(BUTTONS).csp("default-src 'self'"))).await?;
    let model = t.drive(&tab, Mode::Act).await?;
    Ok((tab, model))
}

async fn each_kind_of_dialog_is_reported_and_answered(t: &mut Test) -> Result<()> {
    let (_, mut p) = start_strict(t).await?;
    has(&refused(&mut p, "handle_dialog", json!({ "accept": true })).await?, "No browser dialog is open");
    for (button, reported, answer, outcome) in [
        ("Tell", "An alert dialog is open: \"Saved 世界\"", json!({ "accept": true }), "<undefined>"),
        ("Delete", "A confirm dialog is open: \"Delete it?\"", json!({ "accept": false }), "<false>"),
        ("Delete", "Delete it?", json!({ "accept": true }), "<true>"),
        ("Rename", "A prompt dialog is open: \"New name?\"", json!({ "accept": true, "text": "é & 世" }), "<é & 世>"),
        ("Rename", "offering \"Untitled\"", json!({ "accept": true }), "<Untitled>"),
        ("Rename", "New name?", json!({ "accept": false }), "<null>"),
    ] {
        has(&click(&mut p, button).await?, reported);
        has(&p.ok("handle_dialog", answer).await?, outcome);
    }
    has(&click(&mut p, "Twice").await?, "Sure?");
    has(&refused(&mut p, "click_ax", json!({ "ref": "Tell" })).await?, "handle_dialog");
    has(&p.ok("get_window_info", json!({})).await?, "Sure?");
    has(&p.ok("handle_dialog", json!({ "accept": true })).await?, "Really?");
    has(&p.ok("handle_dialog", json!({ "accept": true })).await?, "<null><true>");
    Ok(())
}

async fn stop_leaves_an_open_dialog_to_the_user(t: &mut Test) -> Result<()> {
    let (tab, mut p) = start_strict(t).await?;
    let driver = tab.focus().await?;
    click(&mut p, "Delete").await?;
    p.chat.stop().await?;
    let end = RunLog::until(&mut p.chat, |body| matches!(body, Body::End { .. })).await?;
    assert!(matches!(end.body, Body::End { status: EndStatus::Stopped, .. }));
    assert_eq!(wait::until("the dialog", async || Ok(driver.get_alert_text().await.ok())).await?, "Delete it?");
    driver.accept_alert().await?;
    tab.wait_for("document.querySelector('output').textContent == '<true>'").await?;
    tab.wait_for("!document.querySelector('outrigger-overlay')").await?;
    Ok(())
}

async fn an_open_dialog_holds_up_no_other_request(t: &mut Test) -> Result<()> {
    let html = "<button onclick=\"for (const it of [1, 2, 3]) navigator.sendBeacon('/beside'); document.body.append(confirm('Go?'))\">Ask</button>";
    let (_, mut p) = start(t, html).await?;
    has(&click(&mut p, "Ask").await?, "Go?");
    wait::until("the page's requests", async || Ok((t.site.posts().len() == 3).then_some(()))).await?;
    has(&p.ok("handle_dialog", json!({ "accept": true })).await?, "true");
    Ok(())
}

async fn a_leave_page_warning_is_answered(t: &mut Test) -> Result<()> {
    let next = t.site.page("/next", "<p>Next page");
    let (_, mut p) =
        start(t, "<button onclick='onbeforeunload = event => event.preventDefault()'>Edit</button>").await?;
    click(&mut p, "Edit").await?;
    has(&p.ok("navigate", json!({ "url": next })).await?, "leave-page warning");
    lacks(&p.ok("handle_dialog", json!({ "accept": false })).await?, "Next page");
    p.ok("navigate", json!({ "url": next })).await?;
    has(&p.ok("handle_dialog", json!({ "accept": true })).await?, "Next page");
    Ok(())
}

in_both!(each_kind_of_dialog_is_reported_and_answered, stop_leaves_an_open_dialog_to_the_user);
in_firefox!(an_open_dialog_holds_up_no_other_request);
in_chrome!(a_leave_page_warning_is_answered);
