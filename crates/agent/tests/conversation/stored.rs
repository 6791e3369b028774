//! What the store holds after a cut at any write, and what earlier versions left in it.

use crate::fake::{Cut, Fake, call, model, say};
use futures::FutureExt;
use futures::executor::block_on;
use journal::Records;
use llm::Message;
use proptest::prelude::*;
use protocol::ids::Seq;
use protocol::journal::{EndStatus, Mode};
use protocol::settings::Settings;
use serde_json::{Value, json};
use std::rc::Rc;

const ORDERS: usize = 20;

/// Places orders in batches. It tries again one that was skipped, and never one whose outcome is unknown.
fn shopper(batch: usize) -> Rc<Fake> {
    let fake = Fake::new(200_000);
    let settings = Settings { models: vec![model()], ask_before_acting: false, ..Settings::default() };
    block_on(Records::new(fake.clone()).save_settings(&settings)).unwrap();
    fake.policy.replace(Some(Box::new(move |request| {
        let tried = request
            .messages
            .iter()
            .filter(|it| matches!(it, Message::ToolResult { text, .. } if !text.starts_with("Skipped")));
        let due = (tried.count()..ORDERS).take(batch);
        let calls =
            due.flat_map(|order| call("navigate", json!({ "url": format!("https://shop.test/{order}") })).calls);
        llm::Reply { calls: calls.collect(), ..say("Ordering.") }
    })));
    fake
}

/// Runs to the end, with a new worker after each cut. Gives how many of the cuts came about.
fn shop_with(fake: &Rc<Fake>, cuts: &[Cut]) -> usize {
    for index in 0.. {
        fake.cut.set(cuts.get(index).copied());
        let (before, conversation) = (fake.stored.borrow().clone(), fake.open().unwrap());
        let running = match before.is_empty() {
            true => block_on(conversation.send("Order them", Mode::Act)).unwrap(),
            false => conversation.recover(),
        };
        let ended = running.is_none_or(|running| running.now_or_never().is_some());
        assert!(fake.stored.borrow().iter().take(before.len()).eq(&before), "a stored event was lost");
        if ended {
            let events = fake.open().unwrap().events(None);
            assert_eq!(serde_json::to_value(events.last()).unwrap()["status"], "finished");
            let unknown = fake.stored.borrow().values().filter(|event| event.contains("Outcome unknown")).count();
            let orders = fake.orders.borrow();
            assert!(orders.is_sorted_by(|a, b| a < b), "an order was placed twice: {orders:?}");
            assert!(orders.len() + unknown >= ORDERS, "an order is missing, and no result says so: {orders:?}");
            return index;
        }
    }
    unreachable!()
}

#[test]
fn a_cut_at_any_write_places_no_order_twice() {
    for lands in [false, true] {
        let writes = (0..).take_while(|after| shop_with(&shopper(3), &[Cut { after: *after, lands }]) == 1).count();
        assert!(writes > ORDERS, "only {writes} writes were cut");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nor_do_many_cuts_in_a_row(batch in 1usize..6, cuts in prop::collection::vec((0usize..5, any::<bool>()), 1..30)) {
        let cuts: Vec<_> = cuts.into_iter().map(|(after, lands)| Cut { after, lands }).collect();
        prop_assert!(shop_with(&shopper(batch), &cuts) > 0);
    }
}

/// A later version may add fields, and must keep these.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| name == "version" || now.get(name).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| holds(a, b))
        }
        _ => now == then,
    }
}

/// The fixture is never edited. A new format gets a migration, and a fixture of its own beside this one.
#[test]
fn what_the_first_format_stored_opens_whole_and_goes_on() {
    let stored: Value = serde_json::from_str(include_str!("../../../../tests/fixtures/stored/v1.json")).unwrap();
    let fake = Fake::new(16_384);
    let events = stored["events"].as_array().unwrap().iter();
    fake.stored.replace(events.zip(1..).map(|(event, seq)| (Seq(seq), event.to_string())).collect());
    let records = stored["records"].as_object().unwrap().iter();
    fake.records.replace(records.map(|(name, record)| (name.clone(), record.to_string())).collect());

    let (conversation, records) = (fake.open().unwrap(), Records::new(fake.clone()));
    let opened = json!(conversation.events(None));
    for (index, then) in stored["events"].as_array().unwrap().iter().enumerate() {
        assert!(holds(&opened[index], then), "{then} became {}", opened[index]);
    }
    assert!(holds(&json!(block_on(records.settings()).unwrap()), &stored["records"]["settings"]));
    assert!(holds(&json!(block_on(records.grants()).unwrap()), &stored["records"]["grants"]["value"]));
    assert!(holds(&json!(block_on(records.conversations()).unwrap()), &stored["records"]["conversations"]["value"]));
    fake.script([say("Still here.")]);
    assert_eq!(fake.run(&conversation, "And now?").0, EndStatus::Finished);
    assert!(format!("{:?}", fake.requests.borrow()[0].1).contains("Pay the fee"));
}

#[test]
fn the_settings_of_the_second_format_open_whole() {
    let (fake, stored) = (Fake::new(16_384), include_str!("../../../../tests/fixtures/stored/settings-v2.json"));
    fake.records.replace([("settings".to_owned(), stored.to_owned())].into());
    let opened = block_on(Records::new(fake).settings()).unwrap();
    assert!(holds(&json!(opened), &serde_json::from_str(stored).unwrap()));
}

#[test]
fn the_library_of_the_first_format_opens_whole() {
    let stored: Value =
        serde_json::from_str(include_str!("../../../../tests/fixtures/stored/library-v1.json")).unwrap();
    let (fake, then) = (Fake::new(16_384), |name: &str| &stored[name]["value"]);
    fake.records.replace(stored.as_object().unwrap().iter().map(|(name, it)| (name.clone(), it.to_string())).collect());
    let services = fake.services();
    assert!(holds(&json!(block_on(services.records.workflows()).unwrap()), then("workflows")));
    assert!(holds(&json!(block_on(schedules::list(&services)).unwrap()), then("schedules")));
    assert!(holds(&json!(block_on(journal::memory::notes(&services.records)).unwrap()), &then("memory")["notes"]));
    let tides = block_on(skills::list(&services.records)).unwrap().remove(0);
    assert_eq!(tides.source, then("skills")["files"]["tides"]);
    assert_eq!((tides.problem, tides.enabled, tides.server.as_deref()), (None, false, Some("https://tides.example")));
}
