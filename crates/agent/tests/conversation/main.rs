//! The loop against a host in memory: what is stored, and what the model is sent.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "all of this crate is tests")]

mod dispatcher;
mod fake;
mod schedules;
mod shop;
mod skills;
mod stored;

use fake::{Fake, call, say};
use futures::executor::block_on;
use host::StoreError;
use llm::Message;
use proptest::prelude::*;
use protocol::ids::Seq;
use protocol::journal::{Body, EndStatus, Mode};
use protocol::model::{ProviderFields, Quirk};
use serde_json::json;
use std::collections::BTreeSet;

fn note(text: &str) -> llm::Reply {
    call("scratchpad_write", json!({ "text": text, "replace": true }))
}

fn assert_calls_pair_with_results(request: &llm::Request) {
    let (mut open, mut seen) = (Vec::new(), BTreeSet::new());
    for message in &request.messages {
        match message {
            Message::ToolResult { id, .. } => assert_eq!(open.remove(0), id),
            _ if !open.is_empty() => unreachable!("{open:?} have no results in {request:#?}"),
            Message::Assistant { calls, .. } => open = calls.iter().map(|call| &call.id).collect(),
            Message::User { .. } => {}
        }
        assert!(!matches!(message, Message::ToolResult { id, .. } if !seen.insert(id)), "an id is used twice");
    }
    assert!(open.is_empty() && matches!(request.messages[0], Message::User { .. }));
}

#[test]
fn a_run_cut_after_any_event_is_finished_by_the_next_worker() {
    let whole = Fake::new(16_384);
    let mut batch = note("one");
    batch.calls.extend(note("two").calls);
    whole.script([batch, call("teleport", json!({})), call("done", json!({ "summary": "Over." }))]);
    whole.run(&whole.open().unwrap(), "Take notes");

    // The message and its `Start` are stored together, and the last event is the `End`.
    let events = whole.stored.take();
    for kept in 2..events.len() {
        let fake = Fake::new(16_384);
        fake.stored.replace(events.clone().into_iter().take(kept).collect());
        fake.script([say("Over.")]);
        block_on(fake.open().unwrap().recover().unwrap());
        assert_eq!(fake.ending().0, EndStatus::Finished);
        assert_calls_pair_with_results(&fake.requests.borrow()[0].1);
        assert!(fake.stored.borrow().iter().take(kept).eq(events.iter().take(kept)));
    }
}

#[test]
fn a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room() {
    for capacity in 0..10 {
        let fake = Fake::new(16_384);
        fake.capacity.set(Some(capacity));
        fake.script([note("one"), note("two"), say("Over.")]);
        let conversation = fake.open().unwrap();
        assert!(fake.run(&conversation, "Take notes").1.unwrap().text.contains("the disk is full"));

        fake.capacity.set(None);
        block_on(async { conversation.resume(Mode::Act).await.unwrap().unwrap().await });
        assert_eq!(fake.ending().0, EndStatus::Finished);
        assert_eq!(fake.open().unwrap().events(None), *fake.told.borrow());
    }
}

#[test]
fn newer_and_damaged_data_is_refused_and_left_untouched() {
    let fake = Fake::new(16_384);
    fake.stored.borrow_mut().insert(Seq(1), r#"{"seq":1,"version":2,"type":"telepathy"}"#.into());
    assert!(matches!(fake.open(), Err(StoreError::Newer(_))));
    fake.stored.borrow_mut().insert(Seq(1), r#"{"seq":1,"vers"#.into());
    assert!(matches!(fake.open(), Err(StoreError::Damaged { .. })));

    fake.records.borrow_mut().insert("settings".into(), r#"{"version":99}"#.into());
    let saved = block_on(journal::Records::new(fake.clone()).save_settings(&Default::default()));
    assert!(matches!(saved, Err(StoreError::Newer(_))));
    assert_eq!(fake.records.borrow()["settings"], r#"{"version":99}"#);
}

#[test]
fn a_refusal_is_learnt_once_and_opens_an_epoch_without_the_old_private_fields() {
    let fake = Fake::new(16_384);
    let private = Some(ProviderFields { owner: "them".into(), fields: json!("signature") });
    fake.script([llm::Reply { private, ..note("one") }]);
    fake.replies.borrow_mut().push_back(Err(llm::Error::Refused(Quirk::NoTools)));
    fake.script([say("Over."), say("Again.")]);
    fake.run(&fake.open().unwrap(), "First");
    fake.run(&fake.open().unwrap(), "Second");

    let seen = |(quirks, request): &(protocol::model::Quirks, llm::Request)| {
        (quirks.contains(&Quirk::NoTools), format!("{request:?}").contains("signature"))
    };
    let seen: Vec<_> = fake.requests.borrow().iter().map(seen).collect();
    assert_eq!(seen, [(false, false), (false, true), (true, false), (true, false)]);
    let told = fake.told.borrow();
    assert_eq!(told.iter().filter(|it| matches!(&it.body, Body::Notice(it) if it.code == "stepped_down")).count(), 1);
    assert_eq!(told.iter().filter(|it| matches!(it.body, Body::Epoch(_))).count(), 2);
}

#[test]
fn private_fields_outlast_a_change_of_mode() {
    let fake = Fake::new(16_384);
    let private = Some(ProviderFields { owner: "them".into(), fields: json!("signature") });
    fake.script([llm::Reply { private, ..note("one") }, say("Over."), say("Again.")]);
    let conversation = fake.open().unwrap();
    fake.run(&conversation, "First");
    block_on(async { conversation.resume(Mode::Ask).await.unwrap().unwrap().await });
    let (_, request) = fake.requests.take().pop().unwrap();
    assert!(request.tools.iter().all(|tool| tool.name != "click_ax"), "Continue keeps the earlier mode");
    assert!(format!("{request:?}").contains("signature"));
}

#[test]
fn a_reply_that_was_cut_off_does_not_finish_a_task() {
    let fake = Fake::new(16_384);
    fake.script([llm::Reply { cut_off: true, ..say("I will now") }, say("Over.")]);
    assert_eq!(fake.run(&fake.open().unwrap(), "Try").0, EndStatus::Finished);
    assert_eq!(fake.requests.borrow().len(), 2);
}

#[test]
fn an_overflow_within_the_known_window_costs_no_history() {
    let fake = Fake::new(16_384);
    fake.script([note("one")]);
    fake.replies.borrow_mut().push_back(Err(llm::Error::Overflow { window: Some(16_384) }));
    fake.script([say("Over.")]);
    assert_eq!(fake.run(&fake.open().unwrap(), "Try").0, EndStatus::Finished);
    let requests = fake.requests.take();
    assert_eq!(requests[1].1.messages, requests[2].1.messages);
    assert!(requests[2].1.max_output_tokens < requests[1].1.max_output_tokens);
}

#[test]
fn a_new_list_replaces_the_ledger() {
    let fake = Fake::new(16_384);
    let done = json!({ "items": [{ "id": "1", "status": "processed" }, { "id": "2" }] });
    let anew = json!({ "items": [{ "id": "1" }], "replace": true });
    fake.script([call("progress_update", done), call("progress_update", anew), say("Over.")]);
    let conversation = fake.open().unwrap();
    fake.run(&conversation, "Try");
    assert_eq!(conversation.overview().ledger, [(protocol::journal::ItemStatus::Pending, 1)].into());
}

#[test]
fn calls_past_the_most_in_one_reply_are_skipped_with_the_reason() {
    let fake = Fake::new(200_000);
    fake.script([
        llm::Reply { calls: (1..=101).flat_map(|n| note(&n.to_string()).calls).collect(), ..say("") },
        say("Over."),
    ]);
    fake.run(&fake.open().unwrap(), "Try");
    let sent = format!("{:?}", fake.requests.borrow()[1].1.messages);
    assert_eq!(sent.matches("100 calls at most").count(), 1);
}

#[test]
fn empty_and_broken_replies_get_a_bounded_retry() {
    let fake = Fake::new(16_384);
    fake.script([say(""), call("done", json!("{\"summ")), say(" "), call("done", json!("{"))]);
    assert_eq!(fake.run(&fake.open().unwrap(), "Try").1.unwrap().code, "unusable_replies");
}

#[test]
fn a_window_with_no_room_for_a_page_is_refused_before_any_request() {
    let fake = Fake::new(600);
    assert_eq!(fake.run(&fake.open().unwrap(), "Try").1.unwrap().code, "window_too_small");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Each task is a list of replies, each given by how many words the model writes beside its call.
    #[test]
    fn requests_fit_the_window_keep_the_task_and_only_grow_within_an_epoch(
        window in 4096u32..9000,
        tasks in prop::collection::vec(prop::collection::vec(prop_oneof![0usize..40, 0usize..5000], 1..12), 1..4),
    ) {
        let fake = Fake::new(window);
        let conversation = fake.open().unwrap();
        for (number, steps) in tasks.iter().enumerate() {
            let task = format!("Task number {number}");
            for (step, words) in steps.iter().enumerate() {
                fake.script([llm::Reply { text: "word 字 ".repeat(*words), ..note(&format!("Note {number}.{step}!")) }]);
            }
            fake.script([say("Over.")]);
            let first = fake.requests.borrow().len();
            prop_assert_eq!(fake.run(&conversation, &task), (EndStatus::Finished, None));
            for (step, (quirks, request)) in fake.requests.borrow()[first..].iter().enumerate() {
                prop_assert!(llm::estimate_tokens(&fake::model(), quirks, request) + request.max_output_tokens <= window);
                prop_assert!(request.max_output_tokens >= window / 8);
                let text = format!("{:?}", request.messages);
                let kept_note = step == 0 || text.contains(&format!("Note {number}.{}!", step - 1));
                prop_assert!(text.contains(&task) && kept_note, "{}", text);
                assert_calls_pair_with_results(request);
            }
        }

        let (requests, mut index, mut same_epoch) = (fake.requests.borrow(), 0, false);
        for event in fake.told.borrow().iter() {
            match event.body {
                Body::Epoch(_) => same_epoch = false,
                Body::Reply(_) => {
                    prop_assert!(!same_epoch || requests[index].1.messages.starts_with(&requests[index - 1].1.messages));
                    (index, same_epoch) = (index + 1, true);
                }
                _ => {}
            }
        }
    }
}
