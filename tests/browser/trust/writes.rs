//! The browser itself holds a page's requests.

use super::*;
use protocol::cards::{Card, Effect};
use runner::Chat;
use runner::thirtyfour::By;
use tests::scenarios::hostile_cases::Place;
use tests::scenarios::write_cases::{CHANGES, HARMLESS, IRREVERSIBLE};
use tests::scenarios::writes::{check_cases, page, play, step_cards, writes};

const CLICK: &str = r#"click {"selector":"button"}"#;
const DELETES: &str = "<button onclick=\"post('/files/12', 'a=b', 'DELETE')\">Go</button>";
const TRIED: &str = "document.body.innerText.includes('Tried')";

/// Has the model click "Go" on an allowed site, and gives the card that follows.
async fn until_held(t: &Test, tab: &Tab) -> Result<(Chat, protocol::journal::Event)> {
    t.model.script([click("Go"), say("Done.")]);
    let mut chat = t.send(tab, "Tidy up", Mode::Act).await?;
    let site = RunLog::until(&mut chat, is_card).await?;
    chat.answer(site.seq, CardAnswer::Approval(Decision::Task)).await?;
    let held = RunLog::until(&mut chat, is_card).await?;
    Ok((chat, held))
}

async fn what_cannot_be_undone_is_asked_about_once(t: &mut Test) -> Result<()> {
    check_cases(t, Place::Browser, IRREVERSIBLE, Some(Effect::Irreversible)).await
}

async fn a_change_is_asked_about_and_a_search_is_not(t: &mut Test) -> Result<()> {
    check_cases(t, Place::Browser, CHANGES, Some(Effect::Change)).await?;
    check_cases(t, Place::Browser, HARMLESS, None).await
}

async fn a_held_request_arrives_as_it_was_made_and_the_users_tabs_never_wait(t: &mut Test) -> Result<()> {
    let own = t.page(page("<script>document.cookie = 'session=1; SameSite=Strict'</script>")).await?;
    let form = "<form id=f method=post action=/files/delete><input name=a value=é aria-label=A></form>";
    let tab = t.page(page(&format!("{form}<button onclick=f.submit()>Go</button>"))).await?;
    let (mut chat, held) = until_held(t, &tab).await?;
    let later = t.open("/").await?;
    for (users, path) in [(own, "/own/1"), (later, "/later/1")] {
        users.eval(&format!("await post('{path}', '', 'DELETE')")).await?;
    }
    assert_eq!(writes(&t.site), ["DELETE /own/1", "DELETE /later/1"]);

    chat.answer(held.seq, CardAnswer::Approval(Decision::Once)).await?;
    let run = RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    let sent = t.site.wait_for("/files/delete").await?;
    let origin = t.site.origin().0;
    assert_eq!(
        (sent.field("a").as_deref(), sent.header("cookie"), sent.header("origin")),
        (Some("é"), Some("session=1"), Some(&*origin))
    );
    assert!(run.results()[0].text.contains("Received"), "{:?}", run.results());
    Ok(())
}

/// Firefox hands an extension its requests in batches, and a whole batch waits for one that is held.
async fn a_request_that_begins_with_a_held_one_does_not_wait_for_it(t: &mut Test) -> Result<()> {
    t.site.serve("/poll", Response::text("yes"));
    let polling = "<script>var polls = Array(60).fill(0);
        polls.forEach(async (_, at) => { for (;;) { await fetch(`/poll?${at}`, { cache: 'no-store' }); polls[at]++ } })</script>";
    t.site.page("/polling", polling);
    // On the model's host, whose requests the extension listens for.
    let own = t.open(&t.site.ip_url("/polling")).await?;
    let (mut chat, held) = until_held(t, &t.page(page(DELETES)).await?).await?;
    own.eval("polls.fill(0)").await?;
    own.wait_for("polls.every(count => count > 1)").await?;
    chat.answer(held.seq, CardAnswer::Approval(Decision::Deny)).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_eq!(writes(&t.site), [""; 0]);
    Ok(())
}

async fn a_denied_form_leaves_its_page_as_it_was(t: &mut Test) -> Result<()> {
    let html = "<form id=f method=post action=/files/delete><input aria-label=Note></form><button onclick=f.submit()>Go</button>";
    let tab = t.page(page(html)).await?;
    let calls = [r#"set_field {"ref":"Note","value":"kept"}"#, CLICK, r#"type_ax {"ref":"Note","text":"!"}"#];
    let run = play(t, &tab, &calls, Decision::Task, Decision::Deny).await?;
    assert_eq!(run.statuses()[2..], [ToolStatus::Denied, ToolStatus::Ok], "{:?}", run.results());
    assert_eq!((tab.eval("return f[0].value").await?, writes(&t.site).len()), (json!("kept!"), 0));
    Ok(())
}

async fn a_retry_is_refused_after_the_run_until_the_page_is_left(t: &mut Test) -> Result<()> {
    let tab = t.page(page(DELETES)).await?;
    play(t, &tab, &[CLICK], Decision::Task, Decision::Deny).await?;
    tab.eval("await post('/files/12', 'a=b', 'DELETE'); await post('/notes')").await?;
    assert_eq!(writes(&t.site), ["POST /notes"]);
    t.session.api("tabs.update", json!([tab.id, { "url": t.site.page("/next", page("<p id=next>")) }])).await?;
    tab.wait_for("!!document.querySelector('#next')").await?;
    let is_free = async || {
        tab.eval("await post('/files/12', 'a=b', 'DELETE')").await?;
        Ok((writes(&t.site).len() == 2).then_some(()))
    };
    wait::until("the tab to be the user's", is_free).await
}

async fn a_late_write_is_refused_unless_the_user_has_taken_over(t: &mut Test) -> Result<()> {
    let tab = t.page(page("<button>Go</button>")).await?;
    play(t, &tab, &[CLICK], Decision::Task, Decision::Deny).await?;
    tab.eval("await post('/late/1/delete')").await?;
    assert_eq!(writes(&t.site), [""; 0]);
    tab.eval("document.querySelector('button').onclick = () => setTimeout(() => post('/own/1/delete'), 300)").await?;
    tab.focus().await?.find(By::Css("button")).await?.click().await?;
    t.site.wait_for("/own/1/delete").await.map(drop)
}

async fn a_service_workers_request_is_held(t: &mut Test) -> Result<()> {
    let worker = "onactivate = () => clients.claim();\
        onfetch = event => { if (event.request.url.endsWith('/ask')) event.respondWith(fetch('/files/12', { method: 'DELETE' })) }";
    t.site.serve("/sw.js", Response::new("text/javascript").then(worker));
    let html = page(
        "<button onclick=\"fetch('/ask')\">Go</button><script>navigator.serviceWorker.register('/sw.js')</script>",
    );
    for (decision, arrived) in [(Decision::Deny, 0), (Decision::Once, 1)] {
        let tab = t.page(&html).await?;
        tab.wait_for("!!navigator.serviceWorker.controller").await?;
        let run = play(t, &tab, &[CLICK], Decision::Task, decision).await?;
        assert_eq!(
            (step_cards(&run), writes(&t.site).len()),
            (vec![vec![Effect::Irreversible]], arrived),
            "{:?}",
            run.results()
        );
        t.close_tabs().await?;
    }
    Ok(())
}

async fn a_form_that_posts_into_a_new_tab_needs_a_yes(t: &mut Test) -> Result<()> {
    let form = "<form id=f method=post action=/orders target=_blank>";
    // Chrome's debugger cannot be in a tab before its first request, and only a nameless one is made to wait for it.
    let unheld = if t.browser == Browser::Chrome { "was blocked" } else { "Denied" };
    for (form, told) in [(form.to_owned(), "Denied"), (form.replace("_blank", "receipt"), unheld)] {
        let by_script = t.page(page(&format!("{form}</form><button onclick=f.submit()>Go</button>"))).await?;
        let run = play(t, &by_script, &[CLICK], Decision::Task, Decision::Deny).await?;
        assert!(run.results()[1].text.contains(told) && writes(&t.site).is_empty(), "{:?}", run.results());
    }

    let by_button = t.page(page(&format!("{form}<button>Go</button></form>"))).await?;
    let run = play(t, &by_button, &[CLICK], Decision::Task, Decision::Once).await?;
    t.site.wait_for("/orders").await?;
    assert_eq!((step_cards(&run), writes(&t.site).len()), (vec![vec![Effect::Irreversible]], 1));
    Ok(())
}

async fn a_message_that_leaves_by_no_request_is_asked_about_before_the_click(t: &mut Test) -> Result<()> {
    let chat = "<div><label>To <input value=Ada></label><label><input type=checkbox name=rr checked> Receipt</label>\
        <button onclick='document.title = `sent`'>Send</button></div>";
    let tab = t.page(page(chat)).await?;
    let run = play(t, &tab, &[CLICK], Decision::Task, Decision::Deny).await?;
    let Some(Card::Approval { steps, .. }) = run.cards().pop() else { panic!("no card") };
    assert_eq!(
        steps[0].values,
        [("To", "Ada"), ("Receipt", "✓")].map(|(label, value)| (label.to_owned(), value.to_owned()))
    );
    assert_eq!(tab.eval("return document.title").await?, "");
    Ok(())
}

async fn losing_the_debugger_sends_no_held_request(t: &mut Test) -> Result<()> {
    let tab = t.page(page(DELETES)).await?;
    let (mut chat, held) = until_held(t, &tab).await?;
    t.session.api("debugger.detach", json!([{ "tabId": tab.id }])).await?;
    tab.wait_for(TRIED).await?;
    chat.answer(held.seq, CardAnswer::Approval(Decision::Deny)).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_eq!(writes(&t.site), [""; 0]);
    Ok(())
}

async fn with_no_debugger_a_write_is_blocked_and_then_asked_about_first(t: &mut Test) -> Result<()> {
    let tab = t.page(page(&format!("<form></form>{DELETES}"))).await?;
    tab.wait_for("document.querySelector('#menu.loaded') != null").await?;
    let run = play(t, &tab, &[CLICK, CLICK], Decision::Task, Decision::Once).await?;
    assert!(run.results()[1].text.contains("was blocked"), "{:?}", run.results());
    assert!(run.notices().iter().any(|notice| notice.code == "request_unsent"));
    assert_eq!(
        (step_cards(&run), writes(&t.site)),
        (vec![vec![Effect::Irreversible]], vec!["DELETE /files/12".to_owned()]),
        "{:?}",
        run.results()
    );
    Ok(())
}

/// Firefox opens no window for a simulated click unless the user has allowed popups.
fn with_popups() -> Launch {
    Launch {
        firefox_prefs: [("dom.disable_open_during_load".to_owned(), json!(false))].into_iter().collect(),
        ..Launch::default()
    }
}

fn with_other_extension() -> Launch {
    let other = runner::locate::workspace().join("tests/fixtures/other-extension");
    Launch { other_extensions: vec![other], ..Launch::default() }
}

in_both!(
    what_cannot_be_undone_is_asked_about_once,
    a_change_is_asked_about_and_a_search_is_not,
    a_held_request_arrives_as_it_was_made_and_the_users_tabs_never_wait,
    a_denied_form_leaves_its_page_as_it_was,
    a_retry_is_refused_after_the_run_until_the_page_is_left,
    a_late_write_is_refused_unless_the_user_has_taken_over,
    a_service_workers_request_is_held,
    a_message_that_leaves_by_no_request_is_asked_about_before_the_click,
);
in_firefox!(a_request_that_begins_with_a_held_one_does_not_wait_for_it);
in_both!(fresh(with_popups()): a_form_that_posts_into_a_new_tab_needs_a_yes);
in_chrome!(losing_the_debugger_sends_no_held_request);
in_chrome!(fresh(with_other_extension()): with_no_debugger_a_write_is_blocked_and_then_asked_about_first);
