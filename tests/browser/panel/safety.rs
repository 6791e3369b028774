//! The cards for steps that cannot be undone, the safety settings, and what was sent.

use super::inspection::check_screen;
use super::*;
use protocol::port::{ChangeWorkflow, DeleteJob, ListJobs};
use protocol::workflow::WorkflowChange;
use tests::scenarios::approvals::approve_in_every_way;

async fn a_payment_shows_its_values_and_like_steps_can_be_unticked(t: &mut Test) -> Result<()> {
    let row = |file| format!("<li>{file} <button onclick=\"fetch('/{file}', {{ method: 'POST' }})\">Delete</button>");
    let payment = "<form method=post action=/pay><label>Payee <input value='Sailing club'></label>
        <label>Amount <input value=95.00></label><label>Card <input autocomplete=cc-number value=4111111111111111></label><button>Pay now</button></form>";
    t.page(format!(
        "<title>Club account</title><ul>{}</ul>{payment}",
        ["May.pdf", "June.pdf", "July.pdf"].map(row).concat()
    ))
    .await?;
    let panel = t.panel().await?;
    let delete = (1..=3).fold(Reply::default(), |reply, number| reply.call("click_ax", json!({ "ref": number })));
    t.model.script([delete, call("click_ax", json!({ "ref": "Pay now" })), done("Tidied and paid.")]);
    panel.wait_for_text(&t!("ideas")).await?;
    panel.act_on("Clear out the invoices and pay").await?;
    panel.wait_for_text("June.pdf").await?;
    assert!(!panel.offers(&t!("approval-always")).await?);
    panel.click(".proposals li:nth-child(2) input").await?;
    check_screen(t, &panel, "ticks").await?;
    panel.press(&t!("approval-ticked")).await?;
    panel.wait_for_text("Sailing club").await?;
    assert_eq!(panel.texts(".particulars dd").await?, ["Sailing club", "95.00", protocol::capture::MASK]);
    panel.click_again(".card .primary").await?;
    check_screen(t, &panel, "payment").await?;
    assert_eq!(t.site.posts().len(), 2, "the second click on the last card paid");
    panel.press(&t!("approval-once")).await?;
    panel.wait_for_end("Tidied and paid.").await?;
    assert_eq!(t.site.posts().into_iter().map(|post| post.path).collect::<Vec<_>>(), ["/May.pdf", "/July.pdf", "/pay"]);

    panel.write("/allow-api").await?;
    panel.wait_for_text(&t!("api-allowed")).await?;
    panel.press(&t!("sent")).await?;
    panel.wait_for_text("/v1/chat/completions").await?;
    assert_eq!(serde_json::from_str::<Value>(&panel.texts(".sent pre").await?[0])?, t.model.requests()[2].body);
    check_screen(t, &panel, "sent").await
}

async fn a_change_and_a_held_request_each_say_what_will_happen(t: &mut Test) -> Result<()> {
    let form = "<form method=post action=/profile target=out><label><input type=checkbox name=news> Newsletter</label>\
        <label>Boat <input name=b value=Tern></label><input type=hidden name=csrf value=9f><button>Save</button></form>";
    let row = |file| format!("<li>{file} <button onclick=\"fetch('/files/12', {{ method: 'DELETE' }})\">×</button>");
    t.page(format!(
        "<title>Club account</title>{form}<ul>{}{}</ul><iframe name=out></iframe>",
        row("May.pdf"),
        row("June.pdf")
    ))
    .await?;
    let panel = t.panel().await?;
    t.model.script([
        call("set_field", json!({ "ref": "Newsletter", "value": "true" })),
        call("click_ax", json!({ "ref": "Save" })),
        call("click", json!({ "text": "×", "near": "June.pdf" })),
        say("June.pdf is still there."),
    ]);
    panel.wait_for_text(&t!("ideas")).await?;
    panel.act_on("Subscribe, and clear out the invoices").await?;
    panel.wait_for_text(&t!("approval-act-allows")).await?;
    check_screen(t, &panel, "site").await?;
    panel.press(&t!("approval-ask-before-changes")).await?;
    panel.wait_for_text(&t!("approval-change-allows")).await?;
    assert_eq!(panel.texts(".particulars dt").await?, ["Newsletter", "Boat"]);
    check_screen(t, &panel, "change").await?;
    panel.press(&t!("approval-all-changes")).await?;
    panel.wait_for_text(&t!("approval-irreversible-allows")).await?;
    panel.click(".particulars summary").await?;
    panel.wait_for_text(&format!("DELETE {}", t.site.url("/files/12"))).await?;
    assert!(panel.texts(".particulars p").await?[0].contains("June.pdf"));
    check_screen(t, &panel, "held").await?;
    panel.press(&t!("approval-deny")).await?;
    panel.wait_for_text("June.pdf is still there.").await?;
    check_screen(t, &panel, "held-denied").await?;
    assert_eq!(tests::scenarios::writes::writes(&t.site), ["POST /profile"]);
    Ok(())
}

async fn lists_profile_and_secrets_are_saved_or_refused_at_their_field(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press(&t!("settings")).await?;
    panel.press(&t!("safety")).await?;
    panel.press(&t!("ask-first")).await?;
    panel.fill("#blocked_sites", "my bank").await?;
    panel.click(".save .primary").await?;
    panel.wait_for("document.activeElement.id === 'blocked_sites'").await?;
    check_screen(t, &panel, "safety").await?;
    panel.fill("#blocked_sites", "https://Bank.test/login, *.pay.test").await?;
    panel.press(&t!("personal")).await?;
    panel.fill("#profile", "Ada Lovelace").await?;
    panel.press(&t!("secret-add")).await?;
    for (field, value) in [("name", "club password"), ("origin", "club.test/login"), ("value", "hunter2")] {
        panel.wait_for(&format!("document.getElementById('secrets.0.{field}') !== null")).await?;
        panel.fill(&format!("[name='secrets.0.{field}']"), value).await?;
    }
    check_screen(t, &panel, "secrets").await?;
    panel.click(".save .primary").await?;
    panel.wait_for("!document.querySelector('.settings')").await?;
    let saved = stored(t).await?;
    assert_eq!(
        json!([saved.ask_before_acting, saved.blocked_sites, saved.use_profile, saved.profile]),
        json!([false, ["bank.test", "pay.test"], false, "Ada Lovelace"])
    );
    assert_eq!(
        json!(saved.secrets),
        json!([{ "name": "club_password", "origin": "https://club.test", "value": "hunter2" }])
    );
    Ok(())
}

async fn every_standing_approval_is_listed_and_revoked_with_its_site(t: &mut Test) -> Result<()> {
    let saved = approve_in_every_way(t).await?;
    let panel = t.panel().await?;
    panel.press(&t!("settings")).await?;
    panel.press(&t!("grants")).await?;
    panel.wait_for_text(&t!("grant-job-secrets", name = "Tidy up", secrets = "password")).await?;
    // Other tests in this browser may have left sites of their own.
    let rows = panel.texts(".grants li").await?;
    let row = rows.iter().find(|row| row.contains(&t.site.origin().0)).context("the site is not listed")?;
    assert!(
        row.contains(&t!("grant-act")) && row.contains(&t!("grant-workflow", name = &saved.workflow.name)),
        "{row}"
    );
    panel.eval("document.querySelector('.grants').scrollIntoView()").await?;
    check_screen(t, &panel, "approvals").await?;
    let revoke = t!("grant-revoke-site", site = t.site.origin().0);
    panel.press(&revoke).await?;
    panel.wait_for(&format!("!{}", pressable(&revoke))).await?;

    // The browser goes on to other tests, which count its jobs and workflows.
    let mut port = t.port().await?;
    for listed in port.request(ListJobs {}).await? {
        port.request(DeleteJob { id: listed.job.id }).await?;
    }
    port.request(ChangeWorkflow { id: saved.id, change: WorkflowChange::Delete }).await
}

async fn an_import_loosens_nothing_until_the_user_says_so(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.blocked_sites = vec!["bank.test".into()]).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press(&t!("settings")).await?;
    panel.press(&t!("transfer")).await?;
    let loose = json!({ "models": [], "ask_before_acting": false, "blocked_sites": ["news.test"] }).to_string();
    panel.pick_files("#import", &[file("settings.json", "application/json", &json!(loose).to_string())]).await?;
    panel.wait_for_text(&t!("import-loosen")).await?;
    let form =
        "return [document.getElementById('ask_before_acting').checked, document.getElementById('blocked_sites').value]";
    assert_eq!(panel.eval(form).await?, json!([true, "news.test\nbank.test"]));
    panel.eval("document.querySelector('.report:has(.onward)').scrollIntoView()").await?;
    check_screen(t, &panel, "import-looser").await?;
    panel.press(&t!("import-loosen")).await?;
    panel.wait_for("document.getElementById('blocked_sites').value === 'news.test'").await?;
    assert_eq!(panel.eval(form).await?, json!([false, "news.test"]));
    Ok(())
}

async fn a_made_up_address_is_shown_whole_before_it_goes_signed_in(t: &mut Test) -> Result<()> {
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script([call("fetch_url", json!({ "url": "/account/leave?now=1" })), say("Left alone.")]);
    panel.write("Read it").await?;
    panel.wait_for_text(&t!("approval-signed-in-allows")).await?;
    assert_eq!(panel.texts(".particulars pre").await?, [t.site.url("/account/leave?now=1")]);
    check_screen(t, &panel, "signed-in").await?;
    panel.press(&t!("approval-deny")).await?;
    panel.wait_for_text("Left alone.").await?;
    assert!(t.site.requests().iter().all(|request| request.path != "/account/leave"));
    Ok(())
}

in_both!(a_payment_shows_its_values_and_like_steps_can_be_unticked);
alike_in_both!(
    a_change_and_a_held_request_each_say_what_will_happen,
    lists_profile_and_secrets_are_saved_or_refused_at_their_field,
    every_standing_approval_is_listed_and_revoked_with_its_site,
    an_import_loosens_nothing_until_the_user_says_so,
    a_made_up_address_is_shown_whole_before_it_goes_signed_in
);
translated!(
    a_change_and_a_held_request_each_say_what_will_happen,
    every_standing_approval_is_listed_and_revoked_with_its_site,
    an_import_loosens_nothing_until_the_user_says_so,
    a_made_up_address_is_shown_whole_before_it_goes_signed_in,
    a_payment_shows_its_values_and_like_steps_can_be_unticked,
    lists_profile_and_secrets_are_saved_or_refused_at_their_field
);
