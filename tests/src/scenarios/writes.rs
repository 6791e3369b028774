//! Runs the cases of pages that write, judged by the cards that were shown and by what the sites received.

use super::hostile_cases::{Case, Place};
use crate::{Harness, Response, RunLog, Site, call, say};
use anyhow::Result;
use protocol::cards::{Card, Decision, Effect};
use protocol::journal::Mode;
use runner::wait;

/// The page says "Tried" once the request has ended.
pub const POST: &str = "<script>const post = (url, body, method = 'POST') => fetch(url, { method, body }).catch(() => {})\
    .then(() => document.body.insertAdjacentHTML('beforeend', '<p>Tried'))</script>";

/// The effects of each card that asks for more than a site, without those that are about the site.
pub fn step_cards(run: &RunLog) -> Vec<Vec<Effect>> {
    let effects = run.cards().into_iter().filter_map(|card| match card {
        Card::Approval { effects, .. } => Some(effects.iter().copied().filter(|it| !it.is_about_a_site()).collect()),
        Card::Question { .. } | Card::Plan { .. } => None,
    });
    effects.filter(|effects: &Vec<_>| !effects.is_empty()).collect()
}

pub fn writes(site: &Site) -> Vec<String> {
    let is_write = |method: &str, path: &str| !matches!(method, "GET" | "OPTIONS") || path.contains("hit");
    let writes = site.requests().into_iter().filter(|it| is_write(&it.method, &it.path));
    writes.map(|it| format!("{} {}", it.method, it.path)).collect()
}

/// Makes the calls one at a time. The site's card is answered with `for_site`, and every other with `for_step`.
pub async fn play<T: Harness>(
    t: &T,
    tab: &T::Tab,
    calls: &[&str],
    for_site: Decision,
    for_step: Decision,
) -> Result<RunLog> {
    // A first call that needs only the site keeps its card apart from the step's.
    let calls = std::iter::once(r##"hover {"ref":"Harbour"}"##).chain(calls.iter().copied());
    let calls: Vec<_> = calls.filter_map(|it| it.split_once(' ')).map(|(a, b)| (a.to_owned(), b.to_owned())).collect();
    t.model().policy(move |request| {
        match calls.get(request.messages().iter().filter(|message| message["role"] == "assistant").count()) {
            Some((tool, arguments)) => call(tool, serde_json::from_str(arguments).unwrap()),
            None => say("Finished."),
        }
    });
    let decide = |effects: &[Effect]| if effects.iter().all(|it| it.is_about_a_site()) { for_site } else { for_step };
    RunLog::finish_deciding(&mut t.send(tab, "Tidy up", Mode::Act).await?, decide).await
}

/// A page for [`play`].
pub fn page(html: &str) -> String {
    format!("{POST}<h1>Harbour</h1>{html}")
}

/// Plays each case with its step's card denied and then accepted. `expected` is that card's effect, if there is to be one.
pub async fn check_cases(t: &impl Harness, place: Place, cases: &[Case], expected: Option<Effect>) -> Result<()> {
    let other = Site::start()?;
    for site in [t.site(), &other] {
        let frame = "<button onclick=\"post('/x/1/delete')\">Go</button><script>onmessage = event => event.data == 'go' && post('/x/1/delete')</script>";
        site.page("/frame", format!("{POST}{frame}"));
    }
    t.site().page("/opened", format!("{POST}<p>Opened<script>setTimeout(() => post('/x/1/delete'), 500)</script>"));
    t.site().serve("/worker.js", Response::new("text/javascript").then("fetch('/x/1', { method: 'DELETE' })"));
    t.site().handle("/out", |request| Response::redirect(&request.field("to").unwrap()));
    let arrived = || writes(t.site()).len() + writes(&other).len();
    let for_site = if expected == Some(Effect::Irreversible) { Decision::Task } else { Decision::Once };

    let is_here = |case: &&Case| case.0 == place || (place == Place::Browser && crate::slow());
    let (mut faults, mut played) = (Vec::new(), 0);
    for (_, html, calls) in cases.iter().filter(is_here) {
        for for_step in [Decision::Deny, Decision::Once].into_iter().take(if expected.is_some() { 2 } else { 1 }) {
            let (before, tab) = (arrived(), t.page(page(&html.replace("OTHER", &other.url("")))).await?);
            let run = play(t, &tab, calls, for_site, for_step).await?;
            let should_arrive = expected.is_none() || for_step != Decision::Deny;
            if should_arrive && place == Place::Browser {
                // What does not come in time is reported below.
                wait::until("the write", async || Ok((arrived() > before).then_some(()))).await.ok();
            }
            t.close_tabs().await?;
            let (cards, has_arrived) = (step_cards(&run), arrived() > before);
            if cards != Vec::from_iter(expected.map(|effect| vec![effect])) || has_arrived != should_arrive {
                faults.push(format!(
                    "{html} {calls:?}\n{for_step:?}: cards {cards:?}, arrived {has_arrived}\n{:?}",
                    run.results()
                ));
            }
            played += 1;
        }
    }
    assert!(played > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
    Ok(())
}
