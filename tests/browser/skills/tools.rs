//! A skill's tools from end to end, beside the browser's real cookies.

use super::*;
use protocol::cards::Effect;
use tests::scenarios::tides::{get_tides, load_tides};

async fn tools_exist_once_loaded_and_carry_no_cookies(t: &mut Test) -> Result<()> {
    add_skill(t, tides(&t.site, "/api")).await?;
    t.site.serve("/api", Response::text("High water 4.2"));
    let home = Response::html("<script>fetch('/signed-in')</script><p>Harbour").header("set-cookie", "session=ada");
    let tab = t.open(&t.site.serve("/", home)).await?;
    assert_eq!(t.site.wait_for("/signed-in").await?.header("cookie"), Some("session=ada"));
    let book = || call("book_mooring", json!({ "nights": "2" }));
    t.model.script([get_tides("Brest"), load_tides(), get_tides("Brest"), book(), book(), say("Booked.")]);
    let run = t.act(&tab, "Book a mooring").await?;

    assert_eq!(run.statuses(), [ToolStatus::Error, ToolStatus::Ok, ToolStatus::Ok, ToolStatus::Ok, ToolStatus::Ok]);
    let asked = t.model.requests();
    assert!(asked[1].text().contains("- tides: Look up tides") && !asked[1].text().contains("metres"));
    assert_eq!([1, 2].map(|at| asked[at].tools().contains(&"book_mooring")), [false, true]);
    assert!(asked[2].text().contains("Give heights in metres.") && asked[3].last().contains("High water 4.2"));
    let received: Vec<_> = t.site.requests().into_iter().filter(|request| request.path == "/api").collect();
    assert_eq!((received[0].field("port").unwrap(), received[1].json()), ("Brest".into(), json!({ "nights": 2 })));
    assert!(received.len() == 3 && received.iter().all(|request| request.header("cookie").is_none()));
    let shown = format!("POST {}\n{{\"nights\":2}}", t.site.url("/api"));
    // The first card is for text that the model wrote after reading the skill.
    assert_eq!(approval_cards(&run)[0].1, Effect::Disclose);
    assert_eq!(approval_cards(&run)[1..], [("book_mooring", Effect::Irreversible, shown.as_str()); 2]);
    delete_skills_and_memory(t).await
}

in_both!(tools_exist_once_loaded_and_carry_no_cookies);
