//! The offer to keep a password as a secret, and what becomes of one that is left in a message.

use super::inspection::check_screen;
use super::*;
use protocol::port::ListJobs;
use tests::scenarios::steps::{click, set};

/// Only the page's style tells that the field takes a password.
const SIGN_IN: &str = "<title>Sailing club</title><form method=post action=/in>
    <label>Watchword <input name=word style='-webkit-text-security: disc'></label><button>Enter</button></form>";

async fn type_and_send(panel: &Panel, text: &str) -> Result<()> {
    panel.fill("#message", text).await?;
    panel.click(".composer .primary").await?;
    panel.wait_for_text(&t!("offer-title")).await
}

async fn open_in_act_mode(t: &mut Test) -> Result<Panel> {
    t.page(SIGN_IN).await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("ideas")).await?;
    panel.press(&t!("mode-act")).await?;
    Ok(panel)
}

async fn a_password_in_a_message_becomes_a_secret_before_it_is_sent(t: &mut Test) -> Result<()> {
    let (panel, message) = (open_in_act_mode(t).await?, "Sign in, the password is quay-side-91.");
    type_and_send(&panel, message).await?;
    panel.press(&t!("offer-back")).await?;
    panel.wait_for("!document.querySelector('.secret-offer')").await?;
    panel.wait_for_value("#message", message).await?;
    type_and_send(&panel, message).await?;
    panel.wait_for_value("#offer-0", "quay-side-91").await?;
    panel.wait_for_value("#offer-site", &t.site.origin().0).await?;
    check_screen(t, &panel, "secret-offer").await?;
    assert!(t.model.requests().is_empty());

    let type_the_secret = Reply::with(|request| {
        let text = request.text();
        let secret = text.split("the password is ").nth(1).unwrap().split_inclusive("}}").next().unwrap();
        set("Watchword", secret)
    });
    t.model.script([type_the_secret, click("Enter"), done("Signed in.")]);
    panel.press(&t!("offer-keep")).await?;
    panel.press(&t!("approval-with-changes")).await?;
    panel.wait_for_end("Signed in.").await?;
    panel.wait_for_value("#message", "").await?;
    assert_eq!(t.site.posts()[0].field("word").unwrap(), "quay-side-91");
    assert!(t.model.requests().iter().all(|request| !request.http.body.contains("quay")));

    panel.write("/schedule Sign in with the password tide-7-pool").await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("offer-title")).await?;
    check_screen(t, &panel, "secret-offer-job").await?;
    panel.press(&t!("offer-keep")).await?;
    let jobs = async || Ok(t.session.port().await?.request(ListJobs {}).await?.pop());
    let job = wait::until("the job to be saved", jobs).await?.job;
    let secret = stored(t).await?.secrets.pop().unwrap();
    assert_eq!(secret.value, "tide-7-pool");
    assert_eq!(job.prompt().unwrap().text, format!("Sign in with the password {{{{secret:{}}}}}", secret.name));
    t.session.port().await?.request(protocol::port::DeleteJob { id: job.id }).await
}

async fn a_password_that_is_left_in_the_message_is_in_no_export(t: &mut Test) -> Result<()> {
    let panel = open_in_act_mode(t).await?;
    t.model.script([set("Watchword", "zebra"), click("Enter"), done("Signed in.")]);
    type_and_send(&panel, "Sign in, the password is zebra.").await?;
    panel.press(&t!("offer-decline")).await?;
    panel.press(&t!("approval-task")).await?;
    panel.wait_for_end("Signed in.").await?;
    assert_eq!(t.site.posts()[0].field("word").unwrap(), "zebra");
    assert!(stored(t).await?.secrets.is_empty());
    for (command, ending) in [("/export", "password-is.md"), ("/export --traces", "password-is-traces.md")] {
        panel.write(command).await?;
        let export = String::from_utf8(t.take_download(ending).await?)?;
        assert!(export.contains("the password is ••••") && !export.contains("zebra"), "{export}");
    }
    Ok(())
}

in_both!(
    a_password_in_a_message_becomes_a_secret_before_it_is_sent,
    a_password_that_is_left_in_the_message_is_in_no_export
);
translated!(a_password_in_a_message_becomes_a_secret_before_it_is_sent);
