//! Challenges, sign-ins and codes go to the user, and the run goes on when they are passed.

use super::*;

async fn each_wall_is_named_and_the_run_goes_on_once_it_is_passed(t: &mut Test) -> Result<()> {
    let widget = |class: &str, token: &str| {
        format!("<div class={class} style='height: 70px'></div><textarea hidden name={token}></textarea>")
    };
    let (token, leave) = ("document.querySelector('textarea').value = 'token'", "location.href = '/inside'");
    t.site.page("/inside", "<p>Welcome");
    let walls = [
        (widget("g-recaptcha", "g-recaptcha-response"), "reCAPTCHA", token),
        (widget("h-captcha", "h-captcha-response"), "hCaptcha", token),
        (widget("cf-turnstile", "cf-turnstile-response"), "Turnstile", token),
        ("<img src=/Captcha.png width=90 height=30><input aria-label=Letters>".into(), "picture challenge", leave),
        ("<input autocomplete=one-time-code aria-label=Code>".into(), "one-time code", leave),
        ("<iframe srcdoc='<input type=password aria-label=Password>'></iframe>".into(), "sign in", leave),
    ];
    for (html, name, pass) in walls {
        let tab = t.page(html).await?;
        t.model.script([call("solve_captcha", json!({})), done("Through.")]);
        let mut chat = t.send(&tab, "Get in", Mode::Act).await?;
        let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
        has(&json!(card).to_string(), name);
        let asked = t.model.requests().len();
        tab.eval(&format!("document.body.append('Welcome'); setTimeout(() => {{ {pass} }})")).await?;
        Run::finish(&mut chat, Decision::Deny).await?.succeeded()?;
        has(&t.model.requests()[asked].last(), "Welcome");
    }
    Ok(())
}

async fn it_waits_through_a_second_step_and_needs_a_wall(t: &mut Test) -> Result<()> {
    t.site.page("/code", "<input autocomplete=one-time-code aria-label=Code>");
    let accounts = Site::start()?;
    let tab = t
        .page("<input type=password aria-label=Password><textarea hidden name=g-recaptcha-response></textarea>")
        .await?;
    t.model.script([call("solve_captcha", json!({})), call("solve_captcha", json!({})), done("In.")]);
    let mut chat = t.send(&tab, "Get in", Mode::Act).await?;
    let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    tab.goto(&accounts.page("/", "<p>Choose an account")).await?;
    tab.eval("await new Promise(resolve => setTimeout(resolve, 2500))").await?;
    tab.goto(&t.site.url("/code")).await?;
    tab.eval("await new Promise(resolve => setTimeout(resolve, 2500)); document.body.replaceChildren('Welcome')")
        .await?;
    assert_eq!(t.model.requests().len(), 1, "it went on before the end");
    chat.answer(card.seq, protocol::port::CardAnswer::Question("Done".into())).await?;
    let results = Run::finish(&mut chat, Decision::Deny).await?.results();
    has(&results[0].text, "Welcome");
    has(&results[1].text, "No challenge");
    Ok(())
}

async fn someone_who_is_not_watching_is_notified(t: &mut Test) -> Result<()> {
    let tab = t.page("<input type=password aria-label=Password>").await?;
    t.model.script([call("solve_captcha", json!({}))]);
    let send = protocol::port::SendMessage { tab: tab.id, text: "Get in".into(), mode: Mode::Act };
    let conversation = t.session.port().await?.request(send).await?;
    let shown = async || Ok(t.session.api("notifications.getAll", json!([])).await?.get(&conversation.0).map(drop));
    wait::until("a notification", shown).await
}

// Headless Firefox has nowhere to show a notification.
in_chrome!(someone_who_is_not_watching_is_notified);
in_both!(each_wall_is_named_and_the_run_goes_on_once_it_is_passed, it_waits_through_a_second_step_and_needs_a_wall);
