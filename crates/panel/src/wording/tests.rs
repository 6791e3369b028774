//! The sentences and figures that users read.

use super::meter::{Meter, Progress, count, dollars};
use super::*;
use protocol::cards::Effect;
use protocol::journal::ItemStatus;
use protocol::model::Usage;
use protocol::port::Overview;
use protocol::tools::ToolDisplay;
use serde_json::json;

#[test]
fn a_step_says_as_much_as_is_known_about_it() {
    let target = |name: &str| TargetRecord { role: "button".into(), name: name.into(), ..TargetRecord::default() };
    let lines = [
        (describe_call("set_field", &json!({"ref": 3, "value": "Ada"}), Some(&target("Name"))), "Set “Name” to “Ada”"),
        (describe_call("click_ax", &json!({"ref": 3}), Some(&target(" "))), "Click an unnamed button"),
        (describe_call("click_ax", &json!({"ref": "3"}), None), "Click control 3"),
        (describe_call("click_ax", &json!({"ref": "Save"}), None), "Click “Save”"),
        (describe_call("click_ax", &json!({"target": "something else"}), None), "Click"),
        (describe_call("set_field", &json!("{\"ref\": 3, \"val"), None), "Fill in a field"),
        (describe_call("navigate", &json!({"url": "https://a.test/b"}), None), "Go to a.test/b"),
        (describe_call("handle_dialog", &json!({"accept": false}), None), "Dismiss the page’s dialog"),
        (describe_call("teleport", &json!({}), None), "Use teleport"),
    ];
    for (line, expected) in lines {
        assert_eq!(line, expected);
    }
}

#[test]
fn page_text_in_a_line_is_short_and_cannot_reorder_it() {
    assert_eq!(one_line(" a\n\n b\u{202e}c "), "a bc");
    assert_eq!(one_line(&"世".repeat(500)), "世".repeat(MAX_LINE_CHARS) + "…");
}

#[test]
fn an_approval_names_its_strongest_effect_and_every_site() {
    let origins = [Origin("https://a.test".into()), Origin("http://b.test:81".into())];
    assert_eq!(
        approval::title(&[Effect::Read, Effect::Act], &origins, &[], ToolDisplay::Step),
        "Let Outrigger act on a.test, http://b.test:81?"
    );
    assert_eq!(approval::title(&[Effect::Read], &origins[..1], &[], ToolDisplay::Step), "Let Outrigger read a.test?");
    assert_eq!(approval::title(&[Effect::Remember], &[], &[], ToolDisplay::Schedule), "Run this later?");
}

#[test]
fn an_edited_plan_loses_its_list_markers_and_nothing_else() {
    let steps = plan_steps("1. Open it\n\n - Pay 2. 50\n3 apples\n1.5 litres");
    assert_eq!(steps, ["Open it", "Pay 2. 50", "3 apples", "1.5 litres"]);
}

fn values(meter: &Meter) -> Vec<&str> {
    meter.rows.iter().map(|(_, value)| value.as_str()).collect()
}

#[test]
fn the_meter_counts_each_token_once() {
    let usage = Usage { fresh_input: 1_000, cache_read: 400, cache_write: 200, output: 50 };
    let overview =
        Overview { usage, cost_usd: 0.0042, context_used: 1_650, context_tokens: 16_000, ..Overview::default() };
    let meter = Meter::of(&overview).unwrap();
    assert_eq!(meter.summary, "10% context · 1.6k tokens · $0.0042");
    assert_eq!(values(&meter), ["1.6k of 16k", "1.6k", "400 (25%)", "50", "$0.0042"]);
    assert_eq!(values(&Meter::of(&Overview { cost_unknown: true, ..overview }).unwrap())[4], "at least $0.0042");
}

#[test]
fn what_is_unknown_is_never_shown_as_zero() {
    assert_eq!(Meter::of(&Overview::default()), None);
    let meter = Meter::of(&Overview { cost_unknown: true, context_tokens: 16_000, ..Overview::default() }).unwrap();
    assert_eq!(meter.summary, "cost unknown");
    assert_eq!(values(&meter), ["unknown"; 5]);
    assert_eq!([dollars(0.0), dollars(0.000_01), dollars(0.05), dollars(2.5)], ["$0.00", "<$0.0001", "$0.05", "$2.50"]);
}

#[test]
fn counts_are_short() {
    assert_eq!([999, 1_000, 10_049, 99_999, 131_072, 999_999].map(count), ["999", "1k", "10k", "100k", "131k", "1M"]);
}

#[test]
fn progress_tells_done_from_skipped_and_failed() {
    let ledger =
        [(ItemStatus::Pending, 4), (ItemStatus::Acted, 1), (ItemStatus::Processed, 3), (ItemStatus::Failed, 2)];
    let progress = Progress::of(&Overview { ledger: ledger.into(), ..Overview::default() });
    assert_eq!(progress, Some(Progress { settled: 5, total: 10, label: "3 of 10 done · 2 failed".into() }));
    assert_eq!(Progress::of(&Overview::default()), None);
    let ledger = [(ItemStatus::Pending, 1), (ItemStatus::Unknown, 2), (ItemStatus::PartlyDone, 1)];
    let progress = Progress::of(&Overview { ledger: ledger.into(), ..Overview::default() });
    let label = "0 of 4 done · 1 partly done · 2 unknown".into();
    assert_eq!(progress, Some(Progress { settled: 3, total: 4, label }));
}

#[test]
fn what_a_replay_read_is_one_line_and_its_bookkeeping_is_none() {
    let line = |values: Value, sources: &[&str]| {
        describe_variables(&serde_json::from_value(json!({ "values": values, "sources": sources })).unwrap())
    };
    let read = line(json!({ "rate": "1.19\n<b>", "boats": [{}, {}], "Outcome": "done" }), &["https://a.test"]);
    assert_eq!(read.unwrap(), "rate is “1.19 <b>” · boats has 2 items");
    assert_eq!(line(json!({ "Outcome": "failed", "Problem": "No" }), &["https://a.test"]), None);
    assert_eq!(line(json!({ "lines": [{}] }), &[]), None);
}
