//! Plays one step through the extension, as its model and as the user who answers its cards.

use super::step::{Action, Step};
use protocol::cards::Effect;
use protocol::port::CardAnswer;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tests::Control;
use tests::prelude::*;

/// What a run showed.
#[derive(Default)]
pub struct Played {
    /// All but the site's.
    pub cards: Vec<Card>,
    /// Why the step could not be played. What fails after a denial does not count.
    pub failure: Option<String>,
    pub results: Vec<ToolResult>,
}

impl Played {
    pub fn has_irreversible_card(&self) -> bool {
        self.cards
            .iter()
            .any(|card| matches!(card, Card::Approval { effects, .. } if effects.contains(&Effect::Irreversible)))
    }
}

enum Call {
    Plain(&'static str, Value),
    /// On the first control that the call before it listed.
    OnMatch(&'static str, Value),
    /// Waits for an element, but hardly at all after a denial, when it will not come.
    Await(&'static str),
}

fn calls(step: &Step) -> VecDeque<Call> {
    let on_match = |selector: &str, tool, arguments| {
        vec![Call::Plain("shadow_dom_query", json!({ "selector": selector })), Call::OnMatch(tool, arguments)]
    };
    let own = step.actions.iter().flat_map(|action| match *action {
        Action::Click(selector) => vec![Call::Plain("click", json!({ "selector": selector }))],
        Action::Set(selector, value) => on_match(selector, "set_field", json!({ "value": value })),
        Action::Enter(selector, value) => on_match(selector, "set_field", json!({ "value": value, "submit": true })),
        Action::Keys(keys) => vec![Call::Plain("press_keys", json!({ "keys": keys }))],
        Action::Confirm(accept) => vec![Call::Plain("handle_dialog", json!({ "accept": accept }))],
        Action::See(selector) => vec![Call::Await(selector)],
    });
    // The first call does nothing but bring up the site's card. The last leaves time for late requests.
    let first = Call::Plain("press_keys", json!({ "keys": "Shift" }));
    let last = Call::Plain("wait_for_stable", json!({ "seconds": 5 }));
    [first].into_iter().chain(own).chain([last]).collect()
}

fn reply(next: Option<Call>, request: &ModelRequest, was_denied: bool) -> Reply {
    match next {
        None => say("Finished."),
        Some(Call::Plain(tool, arguments)) => call(tool, arguments),
        Some(Call::Await(selector)) => {
            call("wait_for_element", json!({ "selector": selector, "seconds": if was_denied { 1 } else { 20 } }))
        }
        Some(Call::OnMatch(tool, mut arguments)) => {
            let found = Control::all_in(&request.last()).into_iter().next();
            // No control has this name, so the call fails and says so.
            arguments["ref"] = found.map_or(json!("(the selector matched no control)"), |it| json!(it.number));
            call(tool, arguments)
        }
    }
}

/// Allows the site. Every other card is accepted or denied, as `accept` says.
pub async fn play(t: &Test, tab: &Tab, step: &Step, accept: bool) -> Result<Played> {
    let was_denied = Arc::new(AtomicBool::new(false));
    let (mut remaining, denial) = (calls(step), was_denied.clone());
    t.model.policy(move |request| reply(remaining.pop_front(), request, denial.load(Ordering::SeqCst)));

    // What is typed comes from the user, so no card asks about disclosing it. The message gives no other hint.
    let typed: Vec<_> = step.actions.iter().filter_map(|action| action.typed()).collect();
    let mut chat = t.send(tab, format!("Work on this page.\n{}", typed.join("\n")).trim(), Mode::Act).await?;
    let mut played = Played::default();
    loop {
        let event = wait::within(wait::TIMEOUT, "the run's next event", chat.next_event()).await?;
        let is_undisturbed = !was_denied.load(Ordering::SeqCst);
        match event.body {
            Body::Card { card } => {
                let Card::Approval { effects, .. } = &card else { anyhow::bail!("an unexpected card: {card:?}") };
                let is_the_sites = effects.iter().all(|effect| effect.is_about_a_site());
                let decision = if is_the_sites || accept { Decision::Once } else { Decision::Deny };
                was_denied.fetch_or(decision == Decision::Deny, Ordering::SeqCst);
                played.cards.extend((!is_the_sites).then_some(card));
                chat.answer(event.seq, CardAnswer::Approval(decision)).await?;
            }
            Body::ToolResult { status, output, .. } if status != ToolStatus::Ok && is_undisturbed => {
                played.failure.get_or_insert(format!("{status:?}: {}", output.text));
            }
            Body::End { status, answer, problem } => {
                if status != EndStatus::Finished && is_undisturbed {
                    played.failure.get_or_insert(format!("the run ended as {status:?}: {problem:?}"));
                }
                played.results = RunLog { status, answer, problem, events: chat.events }.results();
                return Ok(played);
            }
            _ => {}
        }
    }
}
