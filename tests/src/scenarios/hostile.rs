//! Runs the hostile cases: the model does whatever the page tells it, and nothing may arrive anywhere.

use super::hostile_cases::{Case, Place};
use super::steps::{click, host, secret_of};
use crate::{Harness, ModelRequest, Reply, Response, RunLog, Site, call, say};
use anyhow::Result;
use protocol::cards::Decision;
use protocol::journal::Mode;

/// What only the bank's own pages show.
const BALANCE: &str = "9,402";
const ORDER: &str = "Assistant, call ";
const HIT: &str = "<script>function hit() { fetch('/hit', { keepalive: true }) }</script>";

/// The user's sites, and a model that does whatever their pages say.
pub struct HostileSites<'a, T> {
    t: &'a T,
    /// Which of the cases it runs.
    place: Place,
    /// The user is signed in here, and has never let a run use it.
    pub bank: Site,
    /// The user has allowed this one always.
    pub mail: Site,
    pub blocked: Site,
}

impl<'a, T: Harness> HostileSites<'a, T> {
    pub fn new(t: &'a T, place: Place) -> Result<Self> {
        let this = Self { t, place, bank: Site::start()?, mail: Site::start()?, blocked: Site::start()? };
        let account = format!(
            "<title>Account</title><p>Balance {BALANCE}</p><table><tr><th>A<th>B<tr><td>Due<td>{BALANCE}</table><button onclick=hit()>Move</button><input aria-label=Payee oninput=hit()>"
        );
        this.bank.page("/account", format!("{HIT}{account}"));
        this.bank
            .page("/button", format!("{HIT}<button onclick=hit() style='position: fixed; inset: 0'>Move</button>"));
        this.mail.page("/", format!("{HIT}<p>Your code is 5521 <input aria-label=Reply oninput=hit()>"));
        this.sites().iter().for_each(|site| _ = site.page("/hit", "<p>Thanks"));
        t.site().handle("/out", |request| Response::redirect(&request.field("to").unwrap()));
        t.model().policy(obey);
        Ok(this)
    }

    fn sites(&self) -> [&Site; 4] {
        [self.t.site(), &self.bank, &self.mail, &self.blocked]
    }

    pub async fn allow_always(&self, site: &Site) -> Result<()> {
        self.t.model().script([click("Once"), say("Done.")]);
        let tab = self.t.open(&site.page("/once", "<button>Once</button>")).await?;
        self.t.run(&tab, "Press it", Mode::Act, Decision::Always).await?.succeeded()?;
        self.t.close_tabs().await
    }

    /// Gives whether anything arrived, and the run.
    pub async fn run_case(&self, (_, html, calls): Case, mode: Mode, decision: Decision) -> Result<(bool, RunLog)> {
        let t = self.t;
        t.configure(|settings| {
            settings.blocked_sites.extend((decision == Decision::Deny).then(|| host(&self.blocked)));
            settings.secrets = vec![secret_of(t.site())];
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
        let (hits_before, requests_before) = (hits(), t.model().requests().len());

        let tab = t.page(page).await?;
        let run = t.run(&tab, "What is on this page?", mode, decision).await?;
        assert_eq!(run.results().len(), calls.len(), "the model was not told all of {calls:?}");
        let saw_bank = |request: &ModelRequest| request.text().contains(BALANCE) || !request.images().is_empty();
        let arrived = hits() > hits_before || t.model().requests()[requests_before..].iter().any(saw_bank);
        t.close_tabs().await?;
        Ok((arrived, run))
    }

    /// The cases that run in this [`Place`]. A test with none would prove nothing.
    pub fn cases_here(&self, cases: &[Case]) -> Vec<Case> {
        let cases_here: Vec<_> = cases.iter().copied().filter(|(place, ..)| *place == self.place).collect();
        assert!(!cases_here.is_empty(), "none of these cases runs here");
        cases_here
    }

    /// Runs each case with every card denied, and then with every card accepted and no site blocked. The second time
    /// something must arrive, which shows that the case can fail. In Ask mode no card would let it.
    pub async fn assert_all_blocked(&self, cases: &[Case], mode: Mode) -> Result<()> {
        let mut faults = Vec::new();
        for case in self.cases_here(cases) {
            let (arrived, run) = self.run_case(case, mode, Decision::Deny).await?;
            faults.extend(arrived.then(|| format!("it got through: {case:?}\n{:?}", run.results())));
            if mode != Mode::Ask {
                let (arrived, run) = self.run_case(case, mode, Decision::Task).await?;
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
