//! Challenges, sign-ins and codes go to the user, and the run goes on when they are passed.

use super::*;

async fn each_challenge_is_named_and_the_run_goes_on_once_it_is_passed(t: &mut Test) -> Result<()> {
    let widget = |class: &str, token: &str| {
        format!("<div class={class} style='height: 70px'></div><textarea hidden name={token}></textarea>")
    };
    let (token, leave) = ("document.querySelector('textarea').value = 'token'", "location.href = '/inside'");
    t.site.page("/inside", "<p>Welcome");
    let challenges = [
        (widget("g-recaptcha", "g-recaptcha-response"), "reCAPTCHA", token),
        (widget("h-captcha", "h-captcha-response"), "hCaptcha", token),
        (widget("cf-turnstile", "cf-turnstile-response"), "Turnstile", token),
        ("<img src=/Captcha.png width=90 height=30><input aria-label=Letters>".into(), "picture challenge", leave),
        ("<input autocomplete=one-time-code aria-label=Code>".into(), "one-time code", leave),
        ("<iframe srcdoc='<input type=password aria-label=Password>'></iframe>".into(), "sign in", leave),
    ];
    for (html, name, pass) in challenges {
        let tab = t.page(html).await?;
        t.model.script([call("solve_captcha", json!({})), done("Through.")]);
        let mut chat = t.send(&tab, "Get in", Mode::Act).await?;
        let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
        assert_contains(&json!(card).to_string(), name);
        let asked = t.model.requests().len();
        tab.eval(&format!("document.body.append('Welcome'); setTimeout(() => {{ {pass} }})")).await?;
        RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
        assert_contains(&t.model.requests()[asked].last(), "Welcome");
    }
    Ok(())
}

async fn a_stray_token_field_is_no_challenge(t: &mut Test) -> Result<()> {
    let sign_in = "<input type=password aria-label=Password><textarea hidden name=g-recaptcha-response></textarea>";
    let tab = t.page(sign_in).await?;
    t.model.script([call("solve_captcha", json!({})), call("solve_captcha", json!({})), done("In.")]);
    let mut chat = t.send(&tab, "Get in", Mode::Act).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    assert_contains(&json!(card).to_string(), "sign in");
    tab.eval("document.querySelector('input').replaceWith('Welcome')").await?;
    let results = RunLog::finish(&mut chat, Decision::Deny).await?.results();
    assert_contains(&results[1].text, "No challenge");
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
in_both!(a_stray_token_field_is_no_challenge, each_challenge_is_named_and_the_run_goes_on_once_it_is_passed);
