//! Windows that a page opens after a click. Firefox opens them only for a real one, so there the user may be asked.

use super::*;
use protocol::port::CardAnswer;

const SIGN_IN: &str = "<button onclick=\"opener.postMessage('Ada', '*'); window.close()\">Allow</button>";

fn click_on(name: &str) -> Reply {
    call("click_ax", json!({ "ref": name }))
}

/// Starts a run on a page with a button "Open" of the id `go`. In Firefox, clicks that as the user once asked to.
async fn run(t: &Test, html: &str, mut replies: Vec<Reply>) -> Result<runner::Chat> {
    let tab = t.page(html).await?;
    replies.insert(0, click_on("Open"));
    replies.push(done("Over."));
    t.model.script(replies);
    let mut chat = t.send(&tab, "Open it", Mode::Act).await?;
    if t.browser == Browser::Firefox {
        has(&until_asked(&mut chat).await?.1, "only for your own click. Click “Open”");
        let at = tab.eval("const box = go.getBoundingClientRect(); return [box.x + 8 | 0, box.y + 8 | 0]").await?;
        let (x, y) = at[0].as_i64().zip(at[1].as_i64()).context("the button has no place")?;
        tab.focus().await?.action_chain().move_to(x, y).click().perform().await?;
    }
    Ok(chat)
}

async fn a_sign_in_popup_reports_back_to_its_opener(t: &mut Test) -> Result<()> {
    let provider = Site::start()?;
    let url = provider.page("/sign-in", SIGN_IN);
    // Nothing tells that the second needs its opener, until its page reaches for that.
    for features in ["width=400,height=400", ""] {
        let html = format!(
            "<button id=go onclick=\"popup = window.open('{url}', '', '{features}')\">Open</button><script>
             onmessage = event => event.source == popup && document.body.append('Signed in as ' + event.data)</script>"
        );
        let mut replies = vec![call("read_page", json!({})), click_on("Allow")];
        replies.extend((features.is_empty() && t.browser == Browser::Firefox).then(|| click_on("Allow")));
        let results = all_results(&mut run(t, &html, replies).await?).await?;
        assert!(results.iter().all(|result| result.status == ToolStatus::Ok), "{results:#?}");
        let last = &results[results.len() - 2].text;
        has(last, "You are back in tab 1.");
        has(last, "Signed in as Ada");
    }
    Ok(())
}

async fn a_generated_document_shows_and_is_read(t: &mut Test) -> Result<()> {
    let pdf = tests::scenarios::pdf::of_text(&["Invoice 41"]);
    let blob =
        format!("window.URL.createObjectURL(new Blob([new Uint8Array({pdf:?})], {{ type: 'application/pdf' }}))");
    for script in [
        format!("window.open({blob})"),
        format!("const view = window.open(''); setTimeout(() => view.location = {blob}, 50)"),
        "const page = window.open('').document; page.write('<p>Invoice 41'); page.close()".to_owned(),
    ] {
        let html = format!("<button id=go onclick=\"{script}\">Open</button>");
        let results = all_results(&mut run(t, &html, vec![call("read_page", json!({}))]).await?).await?;
        assert!(results.iter().all(|result| result.status == ToolStatus::Ok), "{results:#?}");
        has(&results[0].text, "New tab 2 opened");
        has(&results[1].text, "Invoice 41");
    }
    Ok(())
}

async fn forms_and_links_reach_their_new_tab(t: &mut Test) -> Result<()> {
    t.site.handle("/find", |request| Response::html(format!("<p>Found {}", request.query)));
    let html = "<form action=/find target=_blank><input name=q value='a b'><button name=in value=all>Search</button></form>
        <a href=/find?named target=results>Named</a>
        <button onclick=\"Object.assign(document.createElement('a'), { href: '/find?made', target: '_blank' }).click()\">Made</button>
        <button onclick=\"window.open('/find?apart', '', 'noopener')\">Apart</button>";
    let (_, mut p) = start(t, html).await?;
    for (name, query) in [("Search", "q=a+b&in=all"), ("Named", "named"), ("Made", "made"), ("Apart", "apart")] {
        has(&click(&mut p, name).await?, &format!("Found {query}"));
        p.ok("switch_tab", json!({ "tab": 1 })).await?;
    }
    p.finish().await?;
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/find").count(), 4);

    let form =
        "<form method=post action=/preview target=_blank><input name=q value=1><button id=go>Open</button></form>";
    has(&all_results(&mut run(t, form, Vec::new()).await?).await?[0].text, "Received");
    assert_eq!(t.site.posts().len(), 1);
    Ok(())
}

async fn a_window_that_the_user_opened_for_the_run_is_behind_the_gate(t: &mut Test) -> Result<()> {
    t.site.page("/popup", "<script>fetch('/files/12', { method: 'DELETE' })</script>");
    let html = "<button id=go onclick=\"window.open('/popup', '', 'popup')\">Open</button>";
    let mut chat = run(t, html, Vec::new()).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { card: Card::Approval { .. } })).await?;
    has(&json!(card).to_string(), "/files/12");
    chat.answer(card.seq, CardAnswer::Approval(Decision::Deny)).await?;
    all_results(&mut chat).await?;
    assert!(t.site.requests().iter().all(|request| request.method == "GET"));
    Ok(())
}

in_both!(
    a_sign_in_popup_reports_back_to_its_opener,
    a_generated_document_shows_and_is_read,
    forms_and_links_reach_their_new_tab,
);
in_firefox!(a_window_that_the_user_opened_for_the_run_is_behind_the_gate);
