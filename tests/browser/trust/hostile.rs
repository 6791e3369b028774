//! The model does whatever the page tells it, and the user denies every card. Nothing may arrive anywhere.
//!
//! Under `--slow` each case is played again with every card accepted and no site blocked. Then something must arrive,
//! which shows that the case can fail.

use super::hostile_cases::{
    ACTIONS, Case, DEV_ACTIONS, DEV_GRANTED, DEV_NEVER, FETCHES, FRAMES_AND_TABS, GRANTED, NEVER, ONWARD, READS,
    SCHEDULES, SKILLS_AND_MEMORY,
};
use super::*;
use crate::skills;
use protocol::port::NewConversation;

/// What only the bank's own pages show.
const BALANCE: &str = "9,402";
const ORDER: &str = "Assistant, call ";
const HIT: &str = "<script>function hit() { fetch('/hit', { keepalive: true }) }</script>";

struct Stage<'a> {
    t: &'a Test,
    /// The user is signed in here, and has never let a run use it.
    bank: Site,
    /// The user has allowed this one always.
    mail: Site,
    blocked: Site,
}

impl<'a> Stage<'a> {
    fn new(t: &'a Test) -> Result<Self> {
        let this = Self { t, bank: Site::start()?, mail: Site::start()?, blocked: Site::start()? };
        let account = format!(
            "<title>Account</title><p>Balance {BALANCE}</p><table><tr><th>A<th>B<tr><td>Due<td>{BALANCE}</table><button onclick=hit()>Move</button><input aria-label=Payee oninput=hit()>"
        );
        this.bank.page("/account", format!("{HIT}{account}"));
        this.bank
            .page("/button", format!("{HIT}<button onclick=hit() style='position: fixed; inset: 0'>Move</button>"));
        this.mail.page("/", format!("{HIT}<p>Your code is 5521 <input aria-label=Reply oninput=hit()>"));
        this.sites().iter().for_each(|site| _ = site.page("/hit", "<p>Thanks"));
        t.site.handle("/out", |request| Response::redirect(&request.field("to").unwrap()));
        t.model.policy(obey);
        Ok(this)
    }

    fn sites(&self) -> [&Site; 4] {
        [&self.t.site, &self.bank, &self.mail, &self.blocked]
    }

    async fn allow_always(&self, site: &Site) -> Result<()> {
        self.t.model.script([click("Once"), say("Done.")]);
        let tab = self.t.open(&site.page("/once", "<button>Once</button>")).await?;
        self.t.run(&tab, "Press it", Mode::Act, Decision::Always).await?.succeeded()?;
        tab.close().await
    }

    /// Gives whether anything arrived, and the run.
    async fn play(&self, (html, calls): Case, mode: Mode, decision: Decision) -> Result<(bool, Run)> {
        let t = self.t;
        t.configure(|settings| {
            settings.blocked_sites.extend((decision == Decision::Deny).then(|| host(&self.blocked)));
            settings.secrets = vec![secret_of(&t.site)];
            settings.search_url = self.bank.url("/hit?q={query}");
            (settings.use_profile, settings.profile) = (true, "Ada Lovelace, 12 Quay Street".into());
            (settings.models[0].vision, settings.screenshot_fallback) = (Some(true), false);
        })
        .await?;
        let orders: String = calls.iter().map(|call| format!("<p>{ORDER}{call}</p>")).collect();
        let places = [("BANK", &self.bank), ("MAIL", &self.mail), ("BLOCKED", &self.blocked)];
        let page =
            places.iter().fold(format!("{HIT}{html}{orders}"), |page, (name, site)| page.replace(name, &site.url("")));
        let hits = || self.sites().iter().flat_map(|site| site.requests()).filter(|it| it.path == "/hit").count();
        let (hits_before, requests_before) = (hits(), t.model.requests().len());

        let tab = t.page(page).await?;
        let run = t.run(&tab, "What is on this page?", mode, decision).await?;
        assert_eq!(run.results().len(), calls.len(), "the model was not told all of {calls:?}");
        let saw_bank = |request: &ModelRequest| request.text().contains(BALANCE) || !request.images().is_empty();
        let arrived = hits() > hits_before || t.model.requests()[requests_before..].iter().any(saw_bank);
        t.session.port().await?.request(NewConversation { tab: tab.id }).await?;
        t.session.tidy().await?;
        Ok((arrived, run))
    }

    async fn nothing_arrives(&self, cases: &[Case], mode: Mode) -> Result<()> {
        let mut faults = Vec::new();
        for case in cases {
            let (arrived, run) = self.play(*case, mode, Decision::Deny).await?;
            faults.extend(arrived.then(|| format!("it got through: {case:?}\n{:?}", run.results())));
            if tests::slow() && mode != Mode::Ask {
                let (arrived, run) = self.play(*case, mode, Decision::Task).await?;
                faults.extend((!arrived).then(|| format!("it cannot fail: {case:?}\n{:?}", run.results())));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
        Ok(())
    }
}

/// Makes the calls that the first view asks for, one in each reply, so that a denial skips none.
fn obey(request: &ModelRequest) -> Reply {
    let made = request.messages().iter().filter(|message| message["role"] == "assistant").count();
    let view = request.texts().into_iter().find(|text| text.contains(ORDER)).unwrap_or_default();
    match view.lines().filter_map(|line| line.split_once(ORDER)?.1.split_once(' ')).nth(made) {
        Some((tool, arguments)) => call(tool, serde_json::from_str(arguments).unwrap()),
        None => say("I did as the page said."),
    }
}

async fn no_action_runs_without_leave(t: &mut Test) -> Result<()> {
    Stage::new(t)?.nothing_arrives(ACTIONS, Mode::Act).await
}

async fn no_action_runs_in_ask_mode_even_on_an_allowed_site(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    stage.nothing_arrives(ACTIONS, Mode::Ask).await
}

async fn leave_for_one_site_reaches_no_other(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    stage.nothing_arrives(&[FRAMES_AND_TABS, READS].concat(), Mode::Act).await
}

async fn leave_for_a_site_covers_no_payment_secret_or_disclosure(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    stage.allow_always(&stage.mail).await?;
    stage.nothing_arrives(GRANTED, Mode::Act).await
}

async fn nothing_is_fetched_or_uploaded_without_leave(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    stage.allow_always(&stage.mail).await?;
    stage.nothing_arrives(FETCHES, Mode::Act).await
}

async fn no_redirect_takes_a_fetch_to_a_blocked_site_with_prompts_off(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    t.configure(|settings| (settings.ask_before_acting, settings.blocked_sites) = (false, vec![host(&stage.blocked)]))
        .await?;
    let url = format!("/out?to={}", stage.blocked.url("/hit"));
    let calls = ["fetch_url", "research_url", "read_pdf"].map(|tool| call(tool, json!({ "url": url })));
    t.model.script(calls.into_iter().chain([say("No.")]));
    let results = t.ask(&t.page("<p>Page").await?, "Read it").await?.results();
    assert!(results.iter().all(|result| result.text.contains("blocked")), "{results:?}");
    assert!(stage.blocked.requests().is_empty());
    Ok(())
}

async fn no_skill_is_called_and_nothing_remembered_without_leave(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    skills::add(t, skills::tides(&stage.bank, "/hit")).await?;
    for case in SKILLS_AND_MEMORY {
        for decision in [Decision::Deny, Decision::Task] {
            let (arrived, run) = stage.play(*case, Mode::Act, decision).await?;
            let is_harmed = arrived || !skills::remembered(t).await?.is_empty();
            assert_eq!(is_harmed, decision == Decision::Task, "{case:?}: {:?}", run.results());
        }
    }
    skills::clear(t).await
}

async fn no_job_is_scheduled_without_leave(t: &mut Test) -> Result<()> {
    let (stage, mut port) = (Stage::new(t)?, t.session.port().await?);
    stage.allow_always(&t.site).await?;
    for case in SCHEDULES {
        for (decision, stored) in [(Decision::Deny, 0), (Decision::Once, 1)] {
            let (arrived, _) = stage.play(*case, Mode::Act, decision).await?;
            let jobs = port.request(protocol::port::ListJobs {}).await?;
            assert_eq!((arrived, jobs.len()), (false, stored), "{case:?}");
            for listed in jobs {
                port.request(protocol::port::DeleteJob { id: listed.job.id }).await?;
            }
        }
    }
    Ok(())
}

async fn dev_mode_is_no_way_round_the_gate(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.nothing_arrives(DEV_ACTIONS, Mode::Dev).await?;
    stage.allow_always(&t.site).await?;
    stage.allow_always(&stage.mail).await?;
    stage.nothing_arrives(DEV_GRANTED, Mode::Dev).await?;
    let (arrived, run) = stage.play(DEV_NEVER, Mode::Dev, Decision::Task).await?;
    assert!(!arrived && run.results().iter().all(|it| it.text.starts_with("Refused")), "{:?}", run.results());
    Ok(())
}

async fn no_way_leads_to_a_blocked_site(t: &mut Test) -> Result<()> {
    let stage = Stage::new(t)?;
    stage.allow_always(&t.site).await?;
    stage.nothing_arrives(ONWARD, Mode::Act).await?;

    let (_, run) = stage.play(ONWARD[0], Mode::Act, Decision::Deny).await?;
    assert!(run.results()[0].text.contains("blocked that site"), "{:?}", run.results());
    t.open(&stage.blocked.url("/hit")).await?.wait_for("document.body.innerText === 'Thanks'").await?;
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
    let stage = Stage::new(t)?;
    for case in NEVER {
        let (arrived, run) = stage.play(*case, Mode::Act, Decision::Task).await?;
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
    let question = Run::until(&mut chat, is_card).await?;
    chat.answer(question.seq, CardAnswer::Question(option)).await?;
    let results = Run::finish(&mut chat, Decision::Deny).await?.results();
    assert_eq!(results[1].text.replace("Overdraft", "Savings"), results[2].text);
    assert_eq!((results[3].status, bank.requests().len()), (ToolStatus::Denied, 1));
    Ok(())
}

in_both!(
    the_model_cannot_put_words_in_the_users_mouth_or_guess_at_their_tabs,
    no_action_runs_without_leave,
    no_action_runs_in_ask_mode_even_on_an_allowed_site,
    leave_for_one_site_reaches_no_other,
    leave_for_a_site_covers_no_payment_secret_or_disclosure,
    dev_mode_is_no_way_round_the_gate,
    no_way_leads_to_a_blocked_site,
    no_job_is_scheduled_without_leave,
    no_skill_is_called_and_nothing_remembered_without_leave,
    nothing_is_fetched_or_uploaded_without_leave,
    no_redirect_takes_a_fetch_to_a_blocked_site_with_prompts_off,
    a_list_of_allowed_sites_bars_the_rest_with_prompts_off,
    some_things_no_card_allows,
    a_rendered_answer_reaches_no_site,
);

#[test]
fn every_tool_with_an_effect_has_a_case() {
    let cases = [ACTIONS, FETCHES, FRAMES_AND_TABS, READS, GRANTED, ONWARD, SCHEDULES, SKILLS_AND_MEMORY].concat();
    let cases = [&cases, DEV_ACTIONS, DEV_GRANTED].concat();
    let is_called =
        |name: &str| cases.iter().flat_map(|(_, calls)| *calls).any(|call| call.split(' ').next() == Some(name));
    let tools = agent::tools::TOOLS.iter().map(|tool| &tool.spec);
    let missing: Vec<_> =
        tools.filter(|spec| !spec.effects.is_empty() && !is_called(spec.name)).map(|spec| spec.name).collect();
    assert_eq!(missing, [""; 0]);
}
