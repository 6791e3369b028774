//! Skills and memory: what is stored, and what the model is told.

use crate::fake::{Fake, call, model, say};
use futures::executor::block_on;
use journal::{Records, memory};
use protocol::ids::Origin;
use protocol::journal::EndStatus;
use protocol::port::ConversationEdit;
use protocol::settings::{Secret, Settings};
use serde_json::json;

const TIDES: &str = "---\nname: tides\ndescription: Look up tides
tools: [{ name: get_tides, description: Today's tides, endpoint: 'https://tides.test/today' }]\n---\nUse metres.";

fn last(fake: &Fake) -> llm::Request {
    fake.requests.borrow().last().unwrap().1.clone()
}

fn offers(request: &llm::Request, name: &str) -> bool {
    request.tools.iter().any(|tool| tool.name == name)
}

#[test]
fn a_loaded_skill_outlasts_compaction_and_the_worker_until_it_is_turned_off() {
    let fake = Fake::new(16_384);
    let records = Records::new(fake.clone());
    block_on(skills::save(&records, TIDES, None)).unwrap();
    fake.script([call("load_skill", json!({ "id": "Tides" })), say("Ready."), say("Still."), say("Gone.")]);
    let conversation = fake.open().unwrap();
    fake.run(&conversation, "Tides?");
    let first = fake.requests.borrow()[0].1.clone();
    assert!(first.system.contains("- tides: Look up tides") && !offers(&first, "get_tides"));
    assert!(!format!("{first:?}").contains("Use metres.") && offers(&last(&fake), "get_tides"));

    block_on(conversation.edit(ConversationEdit::Compact)).unwrap();
    fake.run(&fake.open().unwrap(), "And now?");
    assert!(offers(&last(&fake), "get_tides"));
    assert_eq!(format!("{:?}", last(&fake)).matches("Use metres.").count(), 1);

    block_on(skills::set(&records, "tides", false, "")).unwrap();
    fake.run(&fake.open().unwrap(), "And now?");
    assert!(!offers(&last(&fake), "get_tides") && !last(&fake).system.contains("tides"));
}

#[test]
fn long_advice_is_cut_to_the_window_and_never_stops_compaction() {
    let fake = Fake::new(9_216);
    let ids: Vec<_> = (0..12).map(|number| format!("long-{number}")).collect();
    for id in &ids {
        let source = format!("# {id}\nShort.\n{}", "Row on. ".repeat(9_000));
        block_on(skills::save(&Records::new(fake.clone()), &source, None)).unwrap();
    }
    fake.script(ids.iter().map(|id| call("load_skill", json!({ "id": id }))).chain([say("Ready.")]));
    assert_eq!(fake.run(&fake.open().unwrap(), "Load them all").0, EndStatus::Finished);
    let sent = format!("{:?}", last(&fake));
    assert!(sent.contains("does not fit your window") && sent.contains("skill long-0 was dropped"), "{sent}");
}

#[test]
fn the_store_keeps_names_apart_and_restores_a_shipped_skill() {
    let records = Records::new(Fake::new(0));
    let save = |source: &str, replaces| block_on(skills::save(&records, source, replaces)).map_err(|it| it.text);
    let before = save(TIDES, None).unwrap();
    assert!(save(TIDES, None).unwrap_err().contains("already a skill"));
    assert!(save(&TIDES.replace("name: tides", "name: other"), None).unwrap_err().contains("Line 4: Another tool"));
    assert!(save("# Gmail\nMine.", Some("tides")).is_err());
    assert_eq!(block_on(skills::list(&records)).unwrap(), before);

    assert!(save("# Gmail\nMine.", Some("gmail")).unwrap().iter().any(|it| it.own && it.shipped));
    assert_eq!(block_on(skills::delete(&records, "gmail")).unwrap(), before);
    block_on(skills::set(&records, "tides", false, "")).unwrap();
    let renamed = save(&TIDES.replace("name: tides", "name: other"), Some("tides")).unwrap();
    assert_eq!((renamed[0].id.as_str(), renamed[0].enabled, renamed.len()), ("other", false, before.len()));
}

#[test]
fn shipped_tools_are_off_until_they_have_a_server() {
    let records = Records::new(Fake::new(0));
    let all = block_on(skills::list(&records)).unwrap();
    assert!(all.iter().all(|skill| skill.enabled == skill.tools.is_empty()));
    for wrong in ["", "file:///a", "https://a.test/?key=1"] {
        assert!(block_on(skills::set(&records, "public-media", true, wrong)).is_err(), "{wrong}");
    }
    let all = block_on(skills::set(&records, "public-media", true, "localhost:9000")).unwrap();
    assert!(all.iter().any(|skill| skill.enabled && skill.server.as_deref() == Some("http://localhost:9000/")));
}

#[test]
fn newer_records_are_refused_and_left_untouched_and_a_run_goes_on_without_them() {
    let (fake, newer) = (Fake::new(16_384), r#"{"version":99,"value":7}"#);
    fake.records.borrow_mut().extend(["skills", "memory"].map(|key| (key.to_owned(), newer.to_owned())));
    let records = Records::new(fake.clone());
    assert!(block_on(skills::save(&records, TIDES, None)).unwrap_err().text.contains("newer"));
    assert!(block_on(memory::save(&records, None, "Tea")).unwrap_err().text.contains("newer"));
    fake.script([say("Hello.")]);
    assert_eq!(fake.run(&fake.open().unwrap(), "Hello").0, EndStatus::Finished);
    assert_eq!(format!("{:?}", fake.told.borrow()).matches("code: \"storage\"").count(), 2);
    assert!(["skills", "memory"].iter().all(|key| fake.records.borrow()[*key] == newer));
}

#[test]
fn memory_is_bounded_and_never_reuses_a_number() {
    let records = Records::new(Fake::new(0));
    let add = |text: &str| block_on(memory::save(&records, None, text)).map_err(|refusal| refusal.text);
    assert_eq!(add(" I take\n tea\u{e0041}\u{202e} ").unwrap().text, "I take tea");
    assert_eq!(add("I take tea").unwrap().id, 1);
    assert!(add(" ").is_err() && add(&"a".repeat(301)).is_err());
    block_on(memory::forget(&records, 1)).unwrap();
    assert!(block_on(memory::forget(&records, 1)).is_err() && block_on(memory::save(&records, Some(1), "A")).is_err());
    let ids: Vec<_> = (0..40).flat_map(|number| add(&format!("Note {number}"))).map(|note| note.id).collect();
    assert_eq!(ids, (2..32).collect::<Vec<_>>());
    let long = |id| block_on(memory::save(&records, Some(id), &"潮".repeat(300)));
    assert!((2..6).map(long).any(|outcome| outcome.is_err_and(|refusal| refusal.text.contains("full"))));
}

#[test]
fn memory_reaches_the_prompt_without_secrets_even_later_ones() {
    let fake = Fake::new(16_384);
    let records = Records::new(fake.clone());
    block_on(memory::save(&records, None, "The gate's code is tide-7")).unwrap();
    let secrets = vec![Secret { name: "gate".into(), origin: Origin("https://a.test".into()), value: "tide-7".into() }];
    block_on(records.save_settings(&Settings { models: vec![model()], secrets, ..Settings::default() })).unwrap();
    let note = block_on(memory::save(&Records::new(fake.clone()), None, "Still tide-7")).unwrap();
    assert_eq!(note.text, "Still {{secret:gate}}");
    fake.script([say("Hello.")]);
    fake.run(&fake.open().unwrap(), "Hello");
    assert!(last(&fake).system.contains("- The gate's code is {{secret:gate}}"));
    assert!(!format!("{:?}", fake.stored.borrow()).contains("tide-7"));
}
