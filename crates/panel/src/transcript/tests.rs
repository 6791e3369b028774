//! Journals, written as they are stored, against the items that they fold into.

use super::*;
use serde_json::{Value, json};

fn events(bodies: &[Value]) -> Vec<Event> {
    let event = |(body, seq): (&Value, u32)| Event {
        seq: Seq(seq),
        version: 1,
        at_ms: 0,
        body: serde_json::from_value(body.clone()).unwrap(),
    };
    bodies.iter().zip(1..).map(event).collect()
}

fn folded(events: &[Event]) -> Transcript {
    let mut transcript = Transcript::default();
    events.iter().for_each(|event| _ = transcript.push(event.clone()));
    transcript
}

fn items(transcript: &Transcript) -> Vec<Item> {
    (1..100).filter_map(|seq| transcript.item(Seq(seq)).cloned()).collect()
}

fn start() -> Value {
    json!({"type": "start", "mode": "act", "origin": null})
}

fn end(status: &str, answer: &str) -> Value {
    json!({"type": "end", "status": status, "answer": answer})
}

fn finished(answer: &str) -> Item {
    Item::End(RunEnd { status: EndStatus::Finished, answer: answer.to_owned(), problem: None })
}

fn said(text: &str) -> Item {
    Item::Reply { reasoning: String::new(), text: text.to_owned() }
}

fn task() -> Vec<Event> {
    events(&[
        json!({"type": "user", "text": "Order it"}),
        start(),
        json!({"type": "observation", "text": "# Shop"}),
        json!({"type": "reply", "text": ""}),
        json!({"type": "tool_call", "id": "a", "name": "click_ax", "arguments": {"ref": 4}}),
        json!({"type": "card", "card": {"kind": "question", "question": "Which?", "options": []}}),
        json!({"type": "answer", "card": 6, "text": "Red"}),
        json!({"type": "intent", "id": "a", "effects": ["act"], "origins": [], "target": {"name": "Order"}}),
        json!({"type": "tool_result", "id": "a", "status": "ok", "text": "Clicked"}),
        json!({"type": "guidance", "text": "Go on"}),
        json!({"type": "reply", "text": "Ordered.\n"}),
        end("finished", "Ordered."),
    ])
}

#[test]
fn a_step_gathers_its_target_and_result_and_a_card_its_answer() {
    let [Item::Task(user), Item::Step(step), Item::Card { outcome, .. }, reply, end] = &items(&folded(&task()))[..]
    else {
        panic!("other items than expected");
    };
    assert_eq!(user, "Order it");
    assert_eq!(step.target.as_ref().unwrap().name, "Order");
    assert_eq!(step.result, Some((ToolStatus::Ok, Output { text: "Clicked".into(), ..Output::default() })));
    assert_eq!(outcome, &Some(CardOutcome::Answered("Red".into())));
    assert_eq!([reply, end], [&said("Ordered."), &finished("")]);
}

#[test]
fn each_event_names_the_one_item_that_it_touches() {
    let mut transcript = Transcript::default();
    let touched: Vec<u32> = task().into_iter().map(|event| transcript.push(event).unwrap_or_default().0).collect();
    assert_eq!(touched, [1, 1, 0, 0, 5, 0, 6, 5, 5, 0, 11, 12]);
}

#[test]
fn a_step_that_waits_for_approval_already_names_its_target() {
    let card = json!({
        "kind": "approval", "effects": [], "origins": [], "tool": "click_ax", "steps": [{"target": {"name": "Pay"}}],
    });
    let call = json!({"type": "tool_call", "id": "a", "name": "click_ax", "arguments": {"ref": 4}});
    let transcript = folded(&events(&[call, json!({"type": "card", "card": card})]));
    let Some(Item::Step(step)) = transcript.item(Seq(1)) else { panic!("no step") };
    assert_eq!(step.target.as_ref().unwrap().name, "Pay");
}

#[test]
fn an_answer_shows_though_another_role_or_an_earlier_run_said_the_same() {
    let journal = events(&[
        json!({"type": "reply", "text": "Yes"}),
        end("finished", "Yes"),
        start(),
        json!({"type": "reply", "role": "planner", "text": "Yes"}),
        end("finished", "Yes"),
    ]);
    assert_eq!(items(&folded(&journal)), [said("Yes"), finished(""), finished("Yes")]);
}

#[test]
fn paging_back_gives_the_same_items_wherever_the_pages_meet() {
    let (journal, whole) = (task(), folded(&task()));
    for first in 1..journal.len() {
        for second in first..journal.len() {
            let mut transcript = folded(&journal[second..]);
            assert_eq!(transcript.earlier_than(), Some(journal[second].seq));
            let mut shown = transcript.items.clone();
            for page in [&journal[first..second], &journal[..first]] {
                for key in transcript.prepend(page.to_vec()) {
                    shown.insert(key, transcript.item(key).unwrap().clone());
                }
            }
            assert_eq!(shown, whole.items, "pages meet at {first} and {second}");
            assert_eq!((transcript.span, transcript.run_state()), (whole.span, whole.run_state()));
        }
    }
}

#[test]
fn events_sent_again_after_a_reconnection_change_nothing() {
    let mut transcript = folded(&task()[..9]);
    let touched: Vec<Seq> = task().into_iter().filter_map(|event| transcript.push(event)).collect();
    assert_eq!(touched, [Seq(11), Seq(12)]);
    assert!(transcript.reaches(Seq(13)) && !transcript.reaches(Seq(14)));
}

#[test]
fn the_run_state_follows_pauses_and_ends() {
    let paused = json!({"type": "paused", "reason": "spending_cap"});
    let journal = events(&[start(), paused, json!({"type": "resumed"}), end("step_limit", ""), start()]);
    let after = |count: usize| folded(&journal[..count]).run_state();
    assert_eq!(after(2), RunState { paused: Some(PauseReason::SpendingCap), ended: None });
    assert_eq!(after(4), RunState { paused: None, ended: Some(EndStatus::StepLimit) });
    assert_eq!([after(3), after(5)], [RunState::default(); 2]);
}
