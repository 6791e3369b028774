//! The browser's own prompts are named at once, and left to the user.

use super::*;
use protocol::port::CardAnswer;
use std::time::{Duration, Instant};

/// Far less than the waits for a page that is loading or silent, with room for a busy machine.
const SOON: Duration = Duration::from_secs(10);
const FIREFOX_DIALOGS: &str = "window.gBrowser.getTabDialogBox(window.gBrowser.selectedBrowser)";

/// Starts a run of one call, which must soon lead to a question with these words.
async fn asks(t: &Test, tab: &Tab, reply: Reply, words: &str) -> Result<(runner::Chat, protocol::ids::Seq)> {
    t.model.script([reply, done("Over.")]);
    let mut chat = t.send(tab, "Do it", Mode::Act).await?;
    let began = Instant::now();
    let (card, question) = until_asked(&mut chat).await?;
    eprintln!("{} asked after {:?}: {question}", t.browser, began.elapsed());
    assert!(began.elapsed() < SOON, "{:?}", began.elapsed());
    has(&question, words);
    Ok((chat, card))
}

fn protect(site: &Site, path: &str, challenge: &'static str) -> String {
    site.handle(path, move |request| match request.header("authorization") {
        Some(_) => Response::html("<p>Members only"),
        None => Response::html("<p>Who are you?").status(401).header("www-authenticate", challenge),
    })
}

async fn sign_in(t: &Test, tab: &Tab, url: &str) -> Result<()> {
    if t.browser == Browser::Chrome {
        // No driver reaches Chrome's prompt. Answering it loads the page again with the password, and so does this.
        return t
            .session
            .api("tabs.update", json!([tab.id, { "url": url.replace("//", "//ada:oar@") }]))
            .await
            .map(drop);
    }
    let script = format!(
        "const prompt = {FIREFOX_DIALOGS}.getTabDialogManager()._topDialog;
         await prompt?._dialogReady;
         const form = prompt?._frame.contentDocument;
         if (!form?.getElementById('loginTextbox')) return false;
         form.getElementById('loginTextbox').value = 'ada';
         form.getElementById('password1Textbox').value = 'oar';
         const accept = form.querySelector('dialog').getButton('accept');
         accept.disabled = false;
         accept.click();
         return true"
    );
    wait::until("the prompt", async || Ok((t.session.eval_in_firefox_window(&script).await? == true).then_some(())))
        .await
}

async fn a_sign_in_prompt_goes_to_the_user_and_the_run_goes_on(t: &mut Test) -> Result<()> {
    let members = protect(&t.site, "/members", "Basic realm=\"club\"");
    let tab = t.page("<a href=/members>Members</a>").await?;
    let (mut chat, _) = asks(t, &tab, call("click_ax", json!({ "ref": "Members" })), "wants you to sign in").await?;
    sign_in(t, &tab, &members).await?;
    let result = all_results(&mut chat).await?.remove(0);
    assert_eq!(result.status, ToolStatus::Ok, "{}", result.text);
    has(&result.text, "The site wants a sign-in.");
    has(&result.text, "Members only");
    Ok(())
}

async fn a_prompt_that_the_user_leaves_open_fails_the_call(t: &mut Test) -> Result<()> {
    let digest = protect(&t.site, "/digest", "Digest realm=\"club\", nonce=\"1\", qop=\"auth\"");
    protect(&t.site, "/inner", "Basic realm=\"inner\"");
    for url in [digest, t.site.page("/outer", "<iframe src=/inner></iframe>")] {
        let tab = t.page("<p>Home").await?;
        let (mut chat, card) = asks(t, &tab, call("navigate", json!({ "url": url })), "wants you to sign in").await?;
        chat.answer(card, CardAnswer::Question("I have no account".into())).await?;
        let result = all_results(&mut chat).await?.remove(0);
        assert_eq!(result.status, ToolStatus::Error);
        has(&result.text, "The user answered: I have no account\nThe site wants a sign-in.");
        tab.close().await?;
    }

    // The browser has no prompt for a token.
    let (_, mut p) = start(t, "<p>Home").await?;
    has(&p.ok("navigate", json!({ "url": protect(&t.site, "/api", "Bearer") })).await?, "answered 401");
    let research = json!({ "url": protect(&t.site, "/read", "Basic realm=\"read\"") });
    has(&refused(&mut p, "research_url", research).await?, "The site wants a sign-in.");
    Ok(())
}

async fn a_request_that_leaves_out_credentials_has_no_prompt(t: &mut Test) -> Result<()> {
    let challenge = Response::text("Who are you?").status(401).header("www-authenticate", "Basic realm=\"club\"");
    t.site.serve("/probe", challenge.delay(Duration::from_secs(2)));
    // The first is under way as the run begins.
    let html = "<button onclick=probe()>Probe</button><script>
        const probe = () => fetch('/probe', { credentials: 'omit' })
          .then(() => setTimeout(() => document.body.append(`Answer ${log.push(1)}. `), 800));
        probe()</script>";
    let (_, mut p) = start(t, html).await?;
    p.ok("wait_for_element", json!({ "text": "Answer 1" })).await?;
    click(&mut p, "Probe").await?;
    p.ok("wait_for_element", json!({ "text": "Answer 2" })).await?;
    assert!(!p.request.text().contains("wants a sign-in"), "{}", p.request.text());
    Ok(())
}

async fn printing_is_named_and_opens_no_dialog(t: &mut Test) -> Result<()> {
    let html = "<button onclick='print(); log.push(1)'>Page</button><button onclick='frames[0].print()'>Frame</button>
        <button onclick=\"document.body.append(Object.assign(document.createElement('iframe'),
          { srcdoc: 'Receipt', onload() { this.contentWindow.print() } }))\">Receipt</button>
        <iframe srcdoc=Invoice></iframe><script>onafterprint = () => log.push('after')</script>";
    let (tab, mut p) = start(t, html).await?;
    for button in ["Page", "Frame", "Receipt"] {
        has(&click(&mut p, button).await?, "It asks to print.");
    }
    assert_eq!(log(&tab).await?, json!(["after", 1]));
    p.finish().await?;
    Ok(())
}

/// The page keeps a `print` of its own from before the run, which the hooks cannot replace.
async fn a_print_dialog_that_opens_goes_to_the_user(browser: Browser) -> Result<()> {
    let (_screen, launch) = tests::video::on_a_screen(Launch::default()).await?;
    let t = Test::start(browser, &launch).await?;
    let tab = t.page("<script>const own = print.bind(window)</script><button onclick=own()>Print</button>").await?;
    let (mut chat, _) = asks(&t, &tab, call("click_ax", json!({ "ref": "Print" })), "print dialog").await?;
    match browser {
        // No driver reaches Chrome's dialog, which closes with its page.
        Browser::Chrome => t.session.api("tabs.reload", json!([tab.id])).await?,
        Browser::Firefox => t.session.eval_in_firefox_window(&format!("{FIREFOX_DIALOGS}.abortAllDialogs()")).await?,
    };
    let result = all_results(&mut chat).await?.remove(0);
    assert_eq!(result.status, ToolStatus::Ok, "{}", result.text);
    has(&result.text, "The print dialog is open.\nThe user has dealt with it.");
    t.session.quit().await
}

async fn a_proxys_prompt_goes_to_the_user(browser: Browser) -> Result<()> {
    let proxy = Site::start()?;
    let address = proxy.ip_url("").replace("http://", "");
    proxy.serve("/", Response::text("").status(407).header("proxy-authenticate", "Basic realm=\"office\""));
    let rule = format!(
        "data:,function FindProxyForURL(_, host) {{ return host == 'office.test' ? 'PROXY {address}' : 'DIRECT' }}"
    );
    let prefs = json!({ "network.proxy.type": 2, "network.proxy.autoconfig_url": rule });
    let launch = Launch {
        chrome_args: vec![format!("--proxy-pac-url={}", rule.replace('?', "%3F"))],
        firefox_prefs: prefs.as_object().cloned().unwrap_or_default(),
        ..Launch::default()
    };
    let t = Test::start(browser, &launch).await?;
    let tab = t.page("<p>Home").await?;
    asks(&t, &tab, call("navigate", json!({ "url": "http://office.test/" })), "Your proxy wants you to sign in")
        .await?;
    t.session.quit().await
}

/// For a case that starts its own browser.
macro_rules! by_itself_in_both {
    ($($name:ident),+) => {$(
        mod $name {
            #[test]
            fn chrome() -> anyhow::Result<()> {
                tests::runtime()?.block_on(super::$name(runner::Browser::Chrome))
            }

            #[test]
            fn firefox() -> anyhow::Result<()> {
                tests::runtime()?.block_on(super::$name(runner::Browser::Firefox))
            }
        }
    )+};
}

in_both!(
    a_sign_in_prompt_goes_to_the_user_and_the_run_goes_on,
    a_prompt_that_the_user_leaves_open_fails_the_call,
    a_request_that_leaves_out_credentials_has_no_prompt,
    printing_is_named_and_opens_no_dialog,
);
by_itself_in_both!(a_print_dialog_that_opens_goes_to_the_user, a_proxys_prompt_goes_to_the_user);
