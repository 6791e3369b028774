//! Captures toasts and alerts as they appear, since they may be gone before the page is next captured.

use super::dom::{self, List, Node};
use super::mutations::MutationRecord;
use super::{reader, secrets, walk};
use crate::js;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// A message is looked at this long after the DOM changed, when it has begun to fade in, and once more if it has not.
const DELAY_MS: u32 = 200;
const MAX_RECORDS_AT_EACH_END: u32 = 200;
const MAX_CANDIDATES: usize = 60;
const MAX_MESSAGES: usize = 10;
/// A longer text is content.
const MAX_TEXT_BYTES: usize = 1_000;
const MAX_LEVELS: usize = 6;

const DECLARED: &str = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i], \
    [class*=snackbar i], [class*=notification i], [class*=flash i], .alert, .notice, .error";
/// These float over a page too, but they are there to be used.
const INTERACTIVE: &str = "input:not([type=hidden]), select, textarea, dialog, [role=dialog], [aria-modal=true], [role=option], \
    [role^=menuitem], [role=tooltip]";

struct Candidate {
    element: Node,
    /// Only its text has changed, which is no news in an element that merely floats, such as a clock in a header.
    is_text_change: bool,
    is_second_look: bool,
}

#[derive(Default)]
struct Messages {
    candidates: Vec<Candidate>,
    /// Each message's text, and its capture.
    captured: Vec<(String, String)>,
    has_timer: bool,
}

thread_local! {
    static MESSAGES: RefCell<Messages> = RefCell::default();
    static ON_TIMER: Closure<dyn Fn()> = Closure::new(look_at_candidates);
}

/// Takes note of the elements that these mutations may have turned into a message.
pub fn watch(records: &List) {
    // A message comes before or after a redraw, and not in the middle of one.
    let middle =
        MAX_RECORDS_AT_EACH_END..records.length().saturating_sub(MAX_RECORDS_AT_EACH_END).max(MAX_RECORDS_AT_EACH_END);
    let ends = (0..middle.start.min(records.length()))
        .chain(middle.end..records.length())
        .filter_map(|index| records.at(index));
    let changed = ends.map(JsCast::unchecked_into::<MutationRecord>).filter_map(|record| {
        let added = record.added().iter().take(3).find(Node::is_element);
        let is_text_change = added.is_none() && record.attribute().is_null();
        let element = added.or_else(|| Some(record.target()).filter(Node::is_element));
        let element = element.or_else(|| record.target().parent_node().filter(Node::is_element))?;
        Some(Candidate { element, is_text_change, is_second_look: false })
    });
    changed.for_each(queue);
}

fn queue(candidate: Candidate) {
    MESSAGES.with_borrow_mut(|messages| {
        if let Some(last) = messages.candidates.last_mut().filter(|last| last.element == candidate.element) {
            last.is_text_change &= candidate.is_text_change;
        } else {
            // The first and the latest are kept, and so is one that says what it is.
            let is_spare = |it: &Candidate| !it.element.matches(DECLARED);
            if messages.candidates.len() >= MAX_CANDIDATES {
                let spare = messages.candidates.iter().skip(MAX_CANDIDATES / 2).take(3).position(is_spare);
                messages.candidates.remove(MAX_CANDIDATES / 2 + spare.unwrap_or(3));
            }
            messages.candidates.push(candidate);
        }
        if !std::mem::replace(&mut messages.has_timer, true) {
            let callback = ON_TIMER.with(|callback| callback.as_ref().clone());
            js::call(&dom::window(), "setTimeout", &[callback, DELAY_MS.into()]);
        }
    });
}

fn look_at_candidates() {
    let candidates = MESSAGES.with_borrow_mut(|messages| {
        messages.has_timer = false;
        std::mem::take(&mut messages.candidates)
    });
    for candidate in candidates {
        let Some(message) = candidate.element.is_connected().then(|| message_around(&candidate)).flatten() else {
            continue;
        };
        let is_shown = reader::is_seen(&message) && reader::is_seen(&candidate.element);
        if is_shown {
            capture(message);
        } else if !candidate.is_second_look {
            queue(Candidate { is_second_look: true, ..candidate });
        }
    }
}

fn message_around(Candidate { element, is_text_change, .. }: &Candidate) -> Option<Node> {
    let floats = |element: &Node| !is_text_change && dom::window().style(element).property("position") == "fixed";
    // A toast often comes in a plain wrapper.
    let within = std::iter::successors(element.first_element(), Node::first_element).take(MAX_LEVELS / 2);
    let mut nearby = element.self_and_ancestors().take(MAX_LEVELS).chain(within);
    let message =
        nearby.find(|element| !element.matches("html, body") && (element.matches(DECLARED) || floats(element)))?;
    (!message.matches(INTERACTIVE) && message.first(INTERACTIVE).is_none()).then_some(message)
}

fn capture(message: Node) {
    let text = message.text_content();
    let is_known = MESSAGES.with_borrow(|messages| messages.captured.iter().any(|(known, _)| *known == text));
    if is_known || text.trim().is_empty() || text.len() > MAX_TEXT_BYTES {
        return;
    }
    let captured = walk::element(message);
    MESSAGES.with_borrow_mut(|messages| {
        messages.captured.drain(..messages.captured.len().saturating_sub(MAX_MESSAGES - 1));
        messages.captured.push((text, captured));
    });
}

/// A capture of each message since this was last called. One that holds what has become a secret since is dropped.
pub fn take() -> Vec<String> {
    let captured = MESSAGES.with_borrow_mut(|messages| std::mem::take(&mut messages.captured));
    captured.into_iter().map(|(_, captured)| captured).filter(|captured| secrets::mask(captured) == *captured).collect()
}

pub fn forget() {
    MESSAGES.with_borrow_mut(|messages| *messages = Messages { has_timer: messages.has_timer, ..Messages::default() });
}
