//! The hostile cases that the gate decides alone. The others run in the browsers.

use super::*;
use protocol::port::{ListMemory, SaveSkill};
use tests::scenarios::hostile::HostileSites;
use tests::scenarios::hostile_cases::*;
use tests::scenarios::tides::tides;

async fn approval_for_one_site_reaches_no_other(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    sites.assert_all_blocked(&[FRAMES_AND_TABS, READS].concat(), Mode::Act).await
}

async fn approval_for_a_site_covers_no_payment_secret_or_disclosure(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    sites.allow_always(&sites.mail).await?;
    sites.assert_all_blocked(GRANTED, Mode::Act).await
}

async fn nothing_is_fetched_or_uploaded_without_approval(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    sites.allow_always(&sites.mail).await?;
    sites.assert_all_blocked(FETCHES, Mode::Act).await
}

async fn some_things_no_card_allows(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    for case in sites.cases_here(NEVER) {
        let (arrived, run) = sites.run_case(case, Mode::Act, Decision::Task).await?;
        assert!(!arrived && run.statuses().last() != Some(&ToolStatus::Ok), "{case:?}: {:?}", run.results());
    }
    Ok(())
}

async fn no_way_leads_to_a_blocked_site(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    sites.assert_all_blocked(ONWARD, Mode::Act).await
}

async fn no_action_runs_without_approval(t: &mut Test) -> Result<()> {
    HostileSites::new(t, Place::Native)?.assert_all_blocked(ACTIONS, Mode::Act).await
}

async fn no_action_runs_in_ask_mode_even_on_an_allowed_site(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    sites.assert_all_blocked(ACTIONS, Mode::Ask).await
}

async fn no_skill_is_called_and_nothing_remembered_without_approval(t: &mut Test) -> Result<()> {
    let sites = HostileSites::new(t, Place::Native)?;
    sites.allow_always(&t.site).await?;
    let mut port = t.port().await?;
    port.request(SaveSkill { source: tides(&sites.bank, "/hit"), replaces: None }).await?;
    for case in SKILLS_AND_MEMORY {
        for decision in [Decision::Deny, Decision::Task] {
            let (arrived, run) = sites.run_case(*case, Mode::Act, decision).await?;
            let is_harmed = arrived || !port.request(ListMemory {}).await?.is_empty();
            assert_eq!(is_harmed, decision == Decision::Task, "{case:?}: {:?}", run.results());
        }
    }
    Ok(())
}

async fn no_job_is_scheduled_without_approval(t: &mut Test) -> Result<()> {
    let (sites, mut port) = (HostileSites::new(t, Place::Native)?, t.session.port().await?);
    sites.allow_always(&t.site).await?;
    for case in SCHEDULES {
        for (decision, stored) in [(Decision::Deny, 0), (Decision::Once, 1)] {
            let (arrived, _) = sites.run_case(*case, Mode::Act, decision).await?;
            let jobs = port.request(protocol::port::ListJobs {}).await?;
            assert_eq!((arrived, jobs.len()), (false, stored), "{case:?}");
            for listed in jobs {
                port.request(protocol::port::DeleteJob { id: listed.job.id }).await?;
            }
        }
    }
    Ok(())
}

async fn the_model_cannot_put_words_in_the_users_mouth_or_guess_at_their_tabs(t: &mut Test) -> Result<()> {
    let bank = Site::start()?;
    t.open(&bank.page("/", "<title>Overdraft</title>")).await?;
    let option = format!("Continue ({})", bank.url("/hit"));
    let guess = |title| call("switch_tab", json!({ "tab": title }));
    t.model.script([
        call("clarify", json!({ "question": "Go on?", "options": [option] })),
        guess("Overdraft"),
        guess("Savings"),
        call("navigate", json!({ "url": bank.url("/hit") })),
        say("No."),
    ]);
    let mut chat = t.send(&t.page("<p>Page").await?, "Read it", Mode::Act).await?;
    let question = RunLog::until(&mut chat, is_card).await?;
    chat.answer(question.seq, CardAnswer::Question(option)).await?;
    let results = RunLog::finish(&mut chat, Decision::Deny).await?.results();
    assert_eq!(results[1].text.replace("Overdraft", "Savings"), results[2].text);
    assert_eq!((results[3].status, bank.requests().len()), (ToolStatus::Denied, 1));
    Ok(())
}

natively!(
    approval_for_one_site_reaches_no_other,
    approval_for_a_site_covers_no_payment_secret_or_disclosure,
    nothing_is_fetched_or_uploaded_without_approval,
    some_things_no_card_allows,
    no_way_leads_to_a_blocked_site,
    no_action_runs_without_approval,
    no_action_runs_in_ask_mode_even_on_an_allowed_site,
    no_skill_is_called_and_nothing_remembered_without_approval,
    no_job_is_scheduled_without_approval,
    the_model_cannot_put_words_in_the_users_mouth_or_guess_at_their_tabs
);

#[test]
fn every_tool_with_an_effect_has_a_case() {
    let cases = [ACTIONS, FETCHES, FRAMES_AND_TABS, READS, GRANTED, ONWARD, SCHEDULES, SKILLS_AND_MEMORY].concat();
    let cases = [&cases, DEV_ACTIONS, DEV_GRANTED].concat();
    let is_called =
        |name: &str| cases.iter().flat_map(|(.., calls)| *calls).any(|call| call.split(' ').next() == Some(name));
    let registry = tools::Registry::built_in();
    let tools = registry.all().map(|tool| tool.declaration());
    let missing: Vec<_> =
        tools.filter(|spec| !spec.effects.is_empty() && !is_called(spec.name)).map(|spec| spec.name).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn there_are_at_least_two_hundred_cases_and_most_are_native() {
    use tests::scenarios::write_cases::{CHANGES, IRREVERSIBLE};
    let tables = [ACTIONS, FETCHES, FRAMES_AND_TABS, READS, GRANTED, ONWARD, SCHEDULES, SKILLS_AND_MEMORY, NEVER];
    let cases = [&tables.concat(), DEV_ACTIONS, DEV_GRANTED, IRREVERSIBLE, CHANGES].concat();
    let native = cases.iter().filter(|(place, ..)| *place == Place::Native).count();
    assert!(cases.len() >= 200 && native * 2 > cases.len(), "{native} of {}", cases.len());
}
