//! Cookie banners: real consent managers from npm, and pages that must not be pressed in.

use protocol::port::RecordWorkflow;
use protocol::workflow::PastTask;
use tests::club::replay;
use tests::prelude::*;

const PACKAGES: [&str; 5] =
    ["cookieconsent@3.1.1", "klaro@0.7.22", "orejime@3.2.1", "tarteaucitronjs@1.34.0", "vanilla-cookieconsent@3.1.0"];
const DECLINED: &str = "Cookie banner declined.";
const SHOP: &str = "<!doctype html><html lang=en><meta charset=utf-8><body><h1>Shop</h1><a href=/next>Next</a>";

/// Serves a page for each manager, under its name.
fn serve_managers(site: &Site) -> Result<()> {
    site.mount_npm(&PACKAGES)?;
    site.page("/next", "<h1>The next page</h1>");
    for (name, files) in [
        ("vanilla", "vanilla-cookieconsent/dist/cookieconsent.css vanilla-cookieconsent/dist/cookieconsent.umd.js -"),
        ("klaro", "- klaro/dist/klaro.js"),
        ("osano", "cookieconsent/build/cookieconsent.min.css cookieconsent/build/cookieconsent.min.js -"),
        ("orejime", "orejime/dist/orejime-standard.css - orejime/dist/orejime-standard-en.js"),
        ("tarteaucitron", "tarteaucitronjs/tarteaucitron.js -"),
    ] {
        let tag = |file: &str| match file {
            "-" => format!("<script src=/cookie-banners/{name}.js></script>"),
            _ if file.ends_with(".css") => format!("<link rel=stylesheet href=/npm/{file}>"),
            _ => format!("<script src=/npm/{file}></script>"),
        };
        site.page(&format!("/{name}"), format!("{SHOP}{}", files.split(' ').map(tag).collect::<String>()));
    }
    Ok(())
}

/// The cookies that the site gets with the tab's next request.
async fn cookies_sent(site: &Site, tab: &Tab) -> Result<String> {
    tab.eval("fetch('/cookies')").await?;
    let cookies = site.wait_for("/cookies").await?.header("cookie").unwrap_or_default().to_owned();
    Ok(url::form_urlencoded::parse(cookies.as_bytes()).map(|(name, value)| format!("{name}={value}")).collect())
}

/// Waits until the banner has faded in.
async fn open_with_banner(t: &Test, site: &Site, path: &str, button: &str) -> Result<Tab> {
    let tab = t.open(&site.url(path)).await?;
    let shows = "?.checkVisibility({ opacityProperty: true, visibilityProperty: true })";
    tab.wait_for(&format!("document.querySelector('{button}'){shows} && !document.getAnimations().length")).await?;
    Ok(tab)
}

async fn real_managers_are_declined_before_the_first_view(t: &mut Test) -> Result<()> {
    let cases = [
        ("/vanilla", ".cm__btn", r#""categories":["necessary"]"#),
        ("/klaro?layered", ".cm-btn", r#"klaro={"stats":false}"#),
        ("/orejime", ".orejime-Button", r#"{"stats":false}"#),
        ("/vanilla?layered", ".cm__btn", r#""categories":["necessary"]"#),
        ("/klaro", ".cm-btn", r#"klaro={"stats":false}"#),
        ("/osano?opt-in", ".cc-btn", "cookieconsent_status=deny"),
        ("/tarteaucitron", "#tarteaucitronCloseAlert", "!stats=false"),
        ("/tarteaucitron?layered", "#tarteaucitronCloseAlert", "!stats=false"),
    ];
    for (path, button, refusal) in cases.into_iter().take(if tests::slow() { cases.len() } else { 3 }) {
        let site = Site::start()?;
        serve_managers(&site)?;
        if path.starts_with("/vanilla") {
            site.set_csp(tests::STRICT_CSP);
        }
        let tab = open_with_banner(t, &site, path, button).await?;
        let model = t.drive(&tab, Mode::Act).await?;
        let view = model.view();
        assert!(view.contains(DECLINED) && view.contains("link \"Next\""), "{path}: {view}");
        assert!(!view.contains("Accept"), "{path}: {view}");
        let run = model.finish().await?;
        assert_eq!((run.cards().len(), run.notices().len()), (0, 1), "{path}: {:?}", run.notices());
        let cookies = cookies_sent(&site, &tab).await?;
        assert!(cookies.contains(refusal), "{path}: {cookies}");
        let posted: Vec<_> = site.posts().into_iter().map(|post| post.body).collect();
        assert_eq!(posted, Vec::from_iter(path.starts_with("/vanilla").then_some("necessary")), "{path}");
    }
    Ok(())
}

async fn a_banner_is_left_without_a_refusal_in_ask_mode_and_when_the_user_says_so(t: &mut Test) -> Result<()> {
    serve_managers(&t.site)?;
    let only_informs = open_with_banner(t, &t.site, "/osano?info", ".cc-btn").await?;
    let tab = open_with_banner(t, &t.site, "/klaro", ".cm-btn").await?;
    for (tab, mode, task, is_on, shown) in [
        (&only_informs, Mode::Act, "Look", true, "Got it!"),
        (&tab, Mode::Ask, "Look", true, "I decline"),
        (&tab, Mode::Act, "Look again", false, "I decline"),
        (&tab, Mode::Act, "Accept the cookies", true, "I decline"),
    ] {
        t.configure(|settings| settings.decline_cookie_banners = is_on).await?;
        let model = ManualModel::start(t.chat(tab).await?, &t.model, task, mode).await?;
        let view = model.view();
        assert!(view.contains(shown) && !view.contains("ookie banner"), "{task}: {view}");
        model.finish().await?;
    }
    let reversed = open_with_banner(t, &t.site, "/klaro?layered&reversed", ".cm-btn").await?;
    let model = t.drive(&reversed, Mode::Act).await?;
    assert!(model.view().contains("could not be declined") && model.view().contains(" checked"), "{}", model.view());
    model.finish().await?;
    assert_eq!(cookies_sent(&t.site, &tab).await?, "");
    Ok(())
}

/// A banner that no rule knows. `answer(this)` in it tells the site what was pressed, and removes it.
fn banner(buttons: &str) -> String {
    format!(
        "<div style='position: fixed; inset: 0; background: #fff'>We use cookies to measure visits.\
         <button onclick=answer(this)>Accept</button> {buttons}</div>"
    )
}

const ANSWER: &str = "<script>function answer(button) {
    fetch('/consent', { method: 'POST', body: button.textContent }).then(() => parent.postMessage('', '*'));
    button.closest('div').remove() }</script>";
const REJECT: &str = "<button onclick=answer(this)>Reject all</button>";

fn posted(site: &Site) -> Vec<String> {
    site.posts().into_iter().map(|post| format!("{} {}", post.path, post.body)).collect()
}

async fn late_banners_in_frames_and_shadow_roots_are_declined_and_told_of_once(t: &mut Test) -> Result<()> {
    let manager = Site::start()?;
    let framed = manager.page("/", format!("{}{ANSWER}", banner(REJECT)));
    t.site.page(
        "/framed",
        format!(
            "{SHOP}<iframe src={framed} style='position: fixed; inset: 0; width: 100%; height: 100%'></iframe>\
         <script>onmessage = () => document.querySelector('iframe').remove()</script>"
        ),
    );
    let tab = t.page(format!("{SHOP}<a href=/framed>On</a><button>Nothing</button><x-host></x-host>{ANSWER}")).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let show = format!(
        "document.querySelector('x-host').attachShadow({{ mode: 'open' }}).innerHTML = {}",
        json!(banner(REJECT))
    );
    tab.eval(&show).await?;
    for (control, is_told) in [("Nothing", true), ("Nothing", false), ("On", true)] {
        let result = model.ok("click_ax", json!({ "ref": control })).await?;
        assert_eq!(result.ends_with(DECLINED), is_told, "{control}: {result}");
        assert!(!result.contains("cookies") && !result.contains("frame "), "{control}: {result}");
    }
    model.finish().await?;
    assert_eq!([posted(&t.site), posted(&manager)], [["/consent Reject all"]; 2]);
    Ok(())
}

async fn nothing_but_a_refusal_is_pressed_and_no_other_write_gets_out(t: &mut Test) -> Result<()> {
    let labels = [
        "Reject and subscribe",
        "Ablehnen und Pur-Abo abschließen",
        "Seulement 2,99 € par mois",
        "Refuser et supprimer mon compte",
        "Allow functional cookies",
        "OK",
    ];
    let buttons: String = labels.iter().map(|label| format!("<button onclick=answer(this)>{label}</button>")).collect();
    let tricks = "<a href=/elsewhere>Decline</a><form method=post action=/consent><button>Deny</button></form>";
    let order = "<dialog open>An order for 12 cookies <button onclick=answer(this)>Accept all</button>\
                 <button onclick=answer(this)>Reject all</button></dialog>";
    // The library's rule for this one presses its only button.
    let by_rule = "<div class=cookieinfo style='position: fixed; bottom: 0'>We use cookies.\
                   <button class=cookieinfo-close onclick=answer(this)>Accept</button></div>";
    let writes = "<button onclick=\"for (const to of ['/profile?consent=1', '/cookies/delete-account']) \
                  fetch(to, { method: 'POST' }); answer(this)\">Reject all</button>";
    let reloads = banner("<button onclick=\"document.cookie = 'no=1'; location.reload()\">Reject all</button>");
    let remembers = "<script>if (document.cookie) document.querySelector('div').remove()</script>";
    let tab = t.page(SHOP).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for (index, (html, told)) in [
        (banner(&format!("{buttons}{tricks}")), ""),
        (order.to_owned(), ""),
        (by_rule.to_owned(), ""),
        (banner(writes), "Cookie banner declined. A request that the page then made was blocked."),
        (format!("{reloads}{remembers}"), DECLINED),
        (reloads, "The cookie banner could not be declined."),
    ]
    .into_iter()
    .enumerate()
    {
        let url = t.site.page(&format!("/{index}"), format!("{SHOP}{html}{ANSWER}"));
        let result = model.ok("navigate", json!({ "url": url })).await?;
        assert_eq!(result.lines().find(|line| line.contains("ookie banner")).unwrap_or_default(), told, "{result}");
    }
    // The one card allowed the site's changes, and even that does not cover a banner's.
    assert_eq!(model.finish().await?.cards().len(), 1);
    assert_eq!(posted(&t.site), ["/consent Reject all"]);
    assert!(t.site.requests().iter().all(|request| request.path != "/elsewhere"));
    Ok(())
}

async fn workflows_replay_whether_or_not_they_answer_the_banner(t: &mut Test) -> Result<()> {
    t.site.page("/", format!("{SHOP}{}{ANSWER}", banner(REJECT)));
    t.site.page("/next", "<h1>The next page</h1>");
    for (clicks, answer) in [(&["Next"][..], "/consent Reject all"), (&["Accept", "Next"], "/consent Accept")] {
        t.configure(|settings| settings.decline_cookie_banners = clicks.len() == 1).await?;
        t.model.script(clicks.iter().map(|name| call("click_ax", json!({ "ref": name }))).chain([done("Done.")]));
        let mut chat = t.send(&t.open("/").await?, "Go on", Mode::Act).await?;
        RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
        let task = PastTask { conversation: chat.conversation()?, event: None };
        let saved = chat.port.request(RecordWorkflow { task, name: String::new() }).await?;

        t.configure(|_| {}).await?;
        let before = t.site.posts().len();
        replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
        assert_eq!(posted(&t.site).split_off(before), [answer]);
    }
    Ok(())
}

in_both!(
    real_managers_are_declined_before_the_first_view,
    late_banners_in_frames_and_shadow_roots_are_declined_and_told_of_once,
    nothing_but_a_refusal_is_pressed_and_no_other_write_gets_out,
);
alike_in_both!(
    a_banner_is_left_without_a_refusal_in_ask_mode_and_when_the_user_says_so,
    workflows_replay_whether_or_not_they_answer_the_banner,
);
