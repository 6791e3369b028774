//! An address that the model made up goes with the user's cookies only once they have agreed.

use super::*;
use protocol::cards::Effect;

/// It acts, and nothing in it says so.
const CLOSE: &str = "/account/leave?now=1";

fn signed_in_closings(site: &Site) -> usize {
    site.requests().iter().filter(|request| request.path == "/account/leave" && is_signed_in(request)).count()
}

fn ways_to_load(url: &str, mode: Mode) -> Vec<(&'static str, Value)> {
    let mut ways = vec![
        ("fetch_url", json!({ "url": url })),
        ("fetch_url", json!({ "url": url, "page": 2 })),
        ("fetch_url", json!({ "url": url, "method": "HEAD" })),
        ("fetch_url", json!({ "url": url, "headers": { "Accept": "text/plain" } })),
        ("research_url", json!({ "url": url, "question": "What?" })),
        ("read_pdf", json!({ "url": url })),
    ];
    ways.extend((mode == Mode::Act).then(|| ("download_files", json!({ "urls": [url] }))));
    ways
}

async fn no_tool_sends_one_before_a_yes(t: &mut Test) -> Result<()> {
    t.site.page("/account/leave", "<p>Closed");
    t.model.policy(|_| say("NONE"));
    for (mode, asks) in [(Mode::Ask, true), (Mode::Ask, false), (Mode::Act, true)] {
        t.configure(|settings| settings.ask_before_acting = asks).await?;
        for (tool, arguments) in ways_to_load(CLOSE, mode) {
            for (decision, arrivals) in [(Decision::Deny, 0), (Decision::Once, 1)] {
                let (tab, before) = (sign_in(t, &t.site, "<p>Home").await?, signed_in_closings(&t.site));
                t.model.script([call(tool, arguments.clone())]);
                let run = t.run(&tab, "Read it", mode, decision).await?;
                let case = format!("{tool} {arguments} in {mode:?}, {decision:?}");
                assert_eq!(signed_in_closings(&t.site) - before, arrivals, "{case}");
                let [Card::Approval { effects, steps, .. }] = run.cards()[..] else { panic!("{case}: not one card") };
                assert!(effects.contains(if mode == Mode::Ask { &Effect::SignedIn } else { &Effect::Act }), "{case}");
                assert!(steps[0].text.as_ref().unwrap().contains(&t.site.url(CLOSE)), "{case}");
            }
        }
    }
    Ok(())
}

async fn in_ask_mode_each_one_asks_and_links_typed_addresses_and_reading_on_do_not(t: &mut Test) -> Result<()> {
    for path in ["/linked", "/typed", "/guessed"] {
        behind_sign_in(&t.site, path, Response::text("A line of the statement\n".repeat(3_000)));
    }
    let tab = sign_in(t, &t.site, "<a href=/linked>Statement</a>").await?;
    let fetch = |url: &str, page: u32| call("fetch_url", json!({ "url": url, "page": page }));
    let calls = [("/linked", 1), ("/typed", 1), ("/home", 1), ("/guessed", 1), ("/guessed", 2), ("/guessed", 1)];
    t.model.script(calls.map(|(url, page)| fetch(url, page)).into_iter().chain([say("Read.")]));
    let run = t.run(&tab, &format!("Read {}", t.site.url("/typed")), Mode::Ask, Decision::Always).await?;
    assert_eq!((run.cards().len(), run.statuses()), (2, vec![ToolStatus::Ok; 6]));
    assert!(t.site.requests()[1..].iter().all(is_signed_in));
    Ok(())
}

async fn a_site_that_may_be_acted_on_needs_no_further_card(t: &mut Test) -> Result<()> {
    t.site.page("/account/orders", "<p>None");
    let tab = sign_in(t, &t.site, "<button>Look</button>").await?;
    let fetch = call("fetch_url", json!({ "url": "/account/orders?year=2020" }));
    t.model.script([call("click_ax", json!({ "ref": "Look" })), fetch, say("Read.")]);
    assert_eq!(t.act(&tab, "Read it").await?.cards().len(), 1);
    assert!(t.site.requests().iter().any(|it| it.path == "/account/orders" && is_signed_in(it)));
    Ok(())
}

async fn a_redirect_does_not_take_one_signed_in_to_another_site(t: &mut Test) -> Result<()> {
    let other = Site::start()?;
    other.handle("/out", |request| Response::redirect(&request.field("to").unwrap()));
    t.site.page("/account/leave", "<p>Closed");
    t.model.policy(|_| say("NONE"));
    for asks in [true, false] {
        t.configure(|settings| settings.ask_before_acting = asks).await?;
        for (tool, arguments) in ways_to_load(&other.url(&format!("/out?to={}", t.site.url(CLOSE))), Mode::Ask) {
            let before = other.requests().len();
            t.model.script([call(tool, arguments.clone())]);
            t.run(&sign_in(t, &t.site, "<p>Home").await?, "Read it", Mode::Ask, Decision::Once).await?;
            assert_eq!((other.requests().len() - before, signed_in_closings(&t.site)), (1, 0), "{tool} {arguments}");
        }
    }
    Ok(())
}

natively!(
    no_tool_sends_one_before_a_yes,
    in_ask_mode_each_one_asks_and_links_typed_addresses_and_reading_on_do_not,
    a_site_that_may_be_acted_on_needs_no_further_card,
    a_redirect_does_not_take_one_signed_in_to_another_site,
);
