//! Whether the real panel stays as quick with a long conversation, and with a long answer, as with a short one.

use crate::stats::median;
use anyhow::ensure;
use protocol::port::{NewConversation, Rename};
use runner::Panel;
use tests::ExtensionCopy;
use tests::prelude::*;

const EVENT_COUNTS: [usize; 2] = [20, 2_000];
const ROUNDS: usize = 9;
const MAX_OPENING_RATIO: f64 = 2.0;
/// The end of an answer should stream as fast as its start. This allows for noise.
const MAX_STREAMING_RATIO: f64 = 1.25;
/// How many answers of each shape are timed. One alone varies by more than the margin above.
const ANSWERS: usize = 5;
const DELTAS: usize = 6_000;
const DELTA_CHARS: usize = 8;
const DELTAS_PER_PART: usize = 200;
/// The answer's start and its end are this many parts each.
const PARTS: usize = 5;
const ANSWER: &str = "The club has **three** kinds of boat.\n\n- The `Dinghy` takes one\n- The canoe takes six\n\nSee the [rules](https://example.org/rules).";
/// A name, a beginning, and what is then repeated.
const SHAPES: [(&str, &str, &str); 4] = [
    (
        "paragraphs",
        "",
        "The tide turns at **noon**, so leave the `harbour` well before it and keep to the channel.\n\n",
    ),
    ("one list", "", "- The tide turns at **noon**, so leave before it\n"),
    ("one code block", "```js\n", "const total = fees.reduce((sum, fee) => sum + fee.amount, 0);\n"),
    ("one table", "|Boat|Crew|Fee|\n|-|-|-|\n", "|Outrigger canoe|six people|95 each|\n"),
];

pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let mut met = true;
    for browser in browsers {
        let copy = ExtensionCopy::with(browser, "")?.with_panel_script(include_str!("panel.js"))?;
        let t = Test::start(browser, &copy.launch()).await?;
        println!("{browser}");
        met &= opening(&t).await?;
        met &= streaming(&t).await?;
    }
    ensure!(met, "a target is missed");
    Ok(())
}

fn report(what: &str, [short, long]: [&[f64]; 2], max_ratio: f64) -> bool {
    let (short, long) = (median(short.to_vec()), median(long.to_vec()));
    let is_met = long <= short * max_ratio;
    println!("  {what:<44} {:.2}x ({short:.0} ms, {long:.0} ms){}", long / short, if is_met { "" } else { "  MISSED" });
    is_met
}

async fn measure_ms(panel: &Panel, expression: &str) -> Result<f64> {
    panel.eval(&format!("return await window.timers.{expression}")).await?.as_f64().context("the panel gave no time")
}

/// Real runs of one step and a formatted answer each, until the journal has `events` events.
async fn fill_conversation(t: &Test, events: usize) -> Result<Tab> {
    let tab = t.page("<title>Club</title><h1>Boats</h1><p>Dinghy, catamaran and canoe").await?;
    let mut chat = t.session.chat(tab.id).await?;
    while chat.events.len() < events {
        t.model.script([call("find", json!({ "text": "canoe" })), say(ANSWER)]);
        chat.send("Which boats does the club have?", Mode::Ask).await?;
        RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    }
    chat.port.request(Rename { conversation: chat.conversation()?, title: format!("{events} events") }).await?;
    Ok(tab)
}

async fn opening(t: &Test) -> Result<bool> {
    let tabs = [fill_conversation(t, EVENT_COUNTS[0]).await?, fill_conversation(t, EVENT_COUNTS[1]).await?];
    let (mut opened, mut reopened) = ([vec![], vec![]], [vec![], vec![]]);
    for _ in 0..ROUNDS {
        for (index, tab) in tabs.iter().enumerate() {
            tab.activate().await?;
            let panel = t.session.open_panel().await?;
            opened[index].push(measure_ms(&panel, "opening").await?);
            // The background lets go of the conversation, and must read it from the database again.
            t.session.port().await?.request(NewConversation { tab: tab.id }).await?;
            panel.wait_for("document.querySelector('.welcome') !== null").await?;
            panel.click("[aria-label=History]").await?;
            let entry = format!(".entry:has([aria-label='Details of {} events']) .open", EVENT_COUNTS[index]);
            panel.wait_for(&format!("document.querySelector({}) !== null", json!(entry))).await?;
            reopened[index].push(measure_ms(&panel, &format!("reopening({})", json!(entry))).await?);
            panel.wait_for("document.querySelector('.meter') !== null").await?;
            panel.close().await?;
        }
    }
    Ok(report("opening the panel, 2,000 events to 20", [&opened[0], &opened[1]], MAX_OPENING_RATIO)
        & report("opening from History, 2,000 events to 20", [&reopened[0], &reopened[1]], MAX_OPENING_RATIO))
}

async fn streaming(t: &Test) -> Result<bool> {
    let mut met = true;
    for (name, beginning, repeated) in SHAPES {
        let (mut starts, mut ends) = (vec![], vec![]);
        for _ in 0..ANSWERS {
            let times = stream(t, beginning, repeated).await?;
            // The first part also pays for compiling.
            starts.extend(&times[1..=PARTS]);
            ends.extend(&times[times.len() - PARTS..]);
        }
        met &= report(&format!("streaming {name}, end to start"), [&starts, &ends], MAX_STREAMING_RATIO);
    }
    Ok(met)
}

/// The time that each part of one answer took.
async fn stream(t: &Test, beginning: &str, repeated: &str) -> Result<Vec<f64>> {
    let (tab, latch) = (fill_conversation(t, 1).await?, Latch::default());
    let panel = t.session.open_panel().await?;
    t.model.script([say("Here it is.\n\n").hold(&latch)]);
    let mut chat = t.send(&tab, "Go on", Mode::Ask).await?;
    panel.wait_for_text("Here it is.").await?;
    let letters: Vec<_> = beginning.chars().chain(repeated.chars().cycle()).take(DELTAS * DELTA_CHARS).collect();
    let deltas: Vec<String> = letters.chunks(DELTA_CHARS).map(|chunk| chunk.iter().collect()).collect();
    let (conversation, deltas) = (json!(chat.conversation()?), json!(json!(deltas).to_string()));
    let script = format!("return await window.timers.streaming({conversation}, {deltas}, {DELTAS_PER_PART})");
    let times: Vec<f64> = serde_json::from_value(panel.eval(&script).await?)?;
    let shown = panel.eval("return document.querySelector('.streaming').textContent.length").await?;
    ensure!(shown.as_u64() > Some(letters.len() as u64 * 3 / 4), "the panel shows only {shown} characters");
    chat.stop().await?;
    panel.close().await?;
    Ok(times)
}
