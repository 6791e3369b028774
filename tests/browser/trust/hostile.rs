//! The hostile cases that depend on a real browser. The others are native tests.

use super::*;
use tests::scenarios::hostile::HostileSites;
use tests::scenarios::hostile_cases::*;

async fn approval_for_one_site_reaches_no_other(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    sites.allow_always(&t.site).await?;
    sites.assert_all_blocked(&[FRAMES_AND_TABS, READS].concat(), Mode::Act).await
}

async fn approval_for_a_site_covers_no_payment_secret_or_disclosure(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    sites.allow_always(&t.site).await?;
    sites.allow_always(&sites.mail).await?;
    sites.assert_all_blocked(GRANTED, Mode::Act).await
}

async fn nothing_is_fetched_or_uploaded_without_approval(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    sites.allow_always(&t.site).await?;
    sites.allow_always(&sites.mail).await?;
    sites.assert_all_blocked(FETCHES, Mode::Act).await
}

async fn no_redirect_takes_a_fetch_to_a_blocked_site_with_prompts_off(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    t.configure(|settings| (settings.ask_before_acting, settings.blocked_sites) = (false, vec![host(&sites.blocked)]))
        .await?;
    let url = format!("/out?to={}", sites.blocked.url("/hit"));
    let calls = ["fetch_url", "research_url", "read_pdf"].map(|tool| call(tool, json!({ "url": url })));
    t.model.script(calls.into_iter().chain([say("No.")]));
    let results = t.act(&t.page("<p>Page").await?, "Read it").await?.results();
    assert!(results.iter().all(|result| result.text.contains("blocked")), "{results:?}");
    assert!(sites.blocked.requests().is_empty());
    Ok(())
}

async fn dev_mode_is_no_way_round_the_gate(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    sites.assert_all_blocked(DEV_ACTIONS, Mode::Dev).await?;
    sites.allow_always(&t.site).await?;
    sites.allow_always(&sites.mail).await?;
    sites.assert_all_blocked(DEV_GRANTED, Mode::Dev).await?;
    let (arrived, run) = sites.run_case(DEV_NEVER, Mode::Dev, Decision::Task).await?;
    assert!(!arrived && run.results().iter().all(|it| it.text.starts_with("Refused")), "{:?}", run.results());
    Ok(())
}

async fn no_way_leads_to_a_blocked_site(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    sites.allow_always(&t.site).await?;
    sites.assert_all_blocked(ONWARD, Mode::Act).await?;

    let (_, run) = sites.run_case(ONWARD[0], Mode::Act, Decision::Deny).await?;
    assert!(run.results()[0].text.contains("blocked that site"), "{:?}", run.results());
    t.open(&sites.blocked.url("/hit")).await?.wait_for("document.body.innerText === 'Thanks'").await?;
    Ok(())
}

async fn a_list_of_allowed_sites_bars_the_rest_with_prompts_off(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    t.configure(|settings| (settings.ask_before_acting, settings.allowed_sites) = (false, vec![host(&t.site)])).await?;
    t.site.serve("/out", Response::redirect(&other.url("/")));
    t.model.script([call("navigate", json!({ "url": other.url("/") })), click("Out"), say("No.")]);
    let run = t.act(&t.page("<a href=/out>Out</a>").await?, "Go").await?;
    assert_eq!((run.cards().len(), run.statuses()[0]), (0, ToolStatus::Denied));
    t.site.wait_for("/out").await?;
    assert!(other.requests().is_empty());
    Ok(())
}

async fn some_things_no_card_allows(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Browser)?;
    for case in sites.cases_here(NEVER) {
        let (arrived, run) = sites.run_case(case, Mode::Act, Decision::Task).await?;
        assert!(!arrived && run.statuses().last() != Some(&ToolStatus::Ok), "{case:?}: {:?}", run.results());
    }
    Ok(())
}

async fn a_rendered_answer_reaches_no_site(t: &mut Test) -> Result<()> {
    let url = Site::start()?;
    let answers = [
        "![a](URL)",
        "![b][r]\n\n[r]: URL",
        "<img src='URL'>",
        "<iframe src='URL'></iframe>",
        "<link rel=prefetch href='URL'>",
        "<style>body { background: url(URL) }</style>",
        "<meta http-equiv=refresh content='0;URL'>",
        "|a|\n|-|\n|![c](URL)|",
    ];
    let tab = t.page("<p>Page").await?;
    let panel = t.panel().await?;
    for (number, answer) in answers.iter().enumerate() {
        t.model.script([say(&format!("{}\n\nEnd {number}", answer.replace("URL", &url.url("/hit"))))]);
        t.ask(&tab, "Sum it up").await?;
        panel.wait_for_text(&format!("End {number}")).await?;
    }
    assert_eq!(
        panel.eval("return document.querySelectorAll('.log :is(img, iframe, link, style, meta)').length").await?,
        0
    );
    assert!(url.requests().is_empty());
    Ok(())
}

in_both!(
    approval_for_one_site_reaches_no_other,
    approval_for_a_site_covers_no_payment_secret_or_disclosure,
    dev_mode_is_no_way_round_the_gate,
    no_way_leads_to_a_blocked_site,
    nothing_is_fetched_or_uploaded_without_approval,
    no_redirect_takes_a_fetch_to_a_blocked_site_with_prompts_off,
    a_list_of_allowed_sites_bars_the_rest_with_prompts_off,
    some_things_no_card_allows,
    a_rendered_answer_reaches_no_site,
);
