//! Events to messages. More events only ever add messages at the end, so the server's prefix cache holds.

use crate::prompt::page_content;
use journal::describe;
use llm::{Image, Message};
use protocol::ids::{BlobId, Origin, Seq};
use protocol::journal::{Body, Event, Output, Reply, Role, ToolStatus};
use protocol::model::ToolCall;
use std::collections::BTreeMap;

/// The images that the model may be shown. One that is not here is left out.
pub type Images = BTreeMap<BlobId, Image>;

/// The events from `seq` on.
pub fn from(events: &[Event], seq: Seq) -> &[Event] {
    &events[events.partition_point(|event| event.seq < seq)..]
}

/// The navigator's messages. Private fields go with the replies after `provider_fields_after` only.
pub fn navigator(summary: &str, events: &[Event], provider_fields_after: Seq, images: &Images) -> Vec<Message> {
    let mut transcript = Transcript::default();
    transcript.say(summary, Vec::new());
    let shown = |output: &Output| output.images.iter().filter_map(|id| images.get(id)).cloned().collect();
    for (index, event) in events.iter().enumerate() {
        match &event.body {
            Body::User { text } if matches!(events.get(index + 1), Some(Event { body: Body::Start { .. }, .. })) => {
                transcript.task = Some(text);
            }
            Body::User { text } | Body::Guidance { text } => transcript.say(text, Vec::new()),
            Body::Observation(output) => {
                let task = transcript.task.take();
                transcript.say(&page_content(&output.text), shown(output));
                transcript.task = task;
                if !output.sources.contains(&Origin::files()) {
                    transcript.release();
                }
            }
            Body::Skill { id, advice } => {
                let task = transcript.task.take();
                transcript.say(&skills::advice_message(id, advice), Vec::new());
                transcript.task = task;
            }
            Body::Reply(reply) if reply.role == Role::Navigator => {
                transcript.reply(reply, event.seq > provider_fields_after)
            }
            Body::ToolResult { id, status, output } => {
                let Some(index) = transcript.unanswered.iter().position(|call| call.id == *id) else { continue };
                let name = transcript.unanswered.remove(index).name.clone();
                let text = if output.sources.is_empty() { output.text.clone() } else { page_content(&output.text) };
                let (id, failed) = (id.clone(), *status != ToolStatus::Ok);
                transcript.messages.push(Message::ToolResult { id, name, text, images: shown(output), failed });
                transcript.release();
            }
            Body::Plan { approved: Some(plan), .. } => transcript.say(&describe::plan(plan), Vec::new()),
            Body::Review(review) if !review.done => transcript.say(&describe::review(review), Vec::new()),
            Body::End { .. } => transcript.release(),
            _ => {}
        }
    }
    transcript.release();
    transcript.messages
}

pub fn examples(turns: &[String]) -> Vec<Message> {
    let message = |(index, text): (usize, &String)| match index % 2 {
        0 => Message::User { text: text.clone(), images: Vec::new() },
        _ => Message::Assistant { text: text.clone(), calls: Vec::new(), private: None },
    };
    turns.iter().enumerate().map(message).collect()
}

/// The planner's messages in its current epoch, if that was for this model.
pub fn planner(events: &[Event], model: &str) -> Vec<Message> {
    let (owner, messages) = latest_planner(events);
    if owner == model { messages } else { Vec::new() }
}

/// The planner's latest transcript, and whose it is.
pub fn latest_planner(events: &[Event]) -> (&str, Vec<Message>) {
    let (mut current, mut messages) = ("", Vec::new());
    for event in events {
        match &event.body {
            Body::Briefing { role: Role::Planner, new_epoch, output } => {
                if let Some(owner) = new_epoch {
                    messages.clear();
                    current = owner;
                }
                messages.push(Message::User { text: output.text.clone(), images: Vec::new() });
            }
            Body::Reply(reply) if reply.role == Role::Planner && !reply.text.is_empty() => {
                let (text, private) = (reply.text.clone(), reply.private.clone());
                messages.push(Message::Assistant { text, calls: Vec::new(), private });
            }
            _ => {}
        }
    }
    (current, messages)
}

#[derive(Default)]
struct Transcript<'a> {
    messages: Vec<Message>,
    unanswered: Vec<&'a ToolCall>,
    /// Said while calls were unanswered. Providers want results straight after their calls.
    held: Vec<Message>,
    /// A task goes after the view that opens its run, as models heed most what they read last.
    task: Option<&'a str>,
}

impl<'a> Transcript<'a> {
    fn say(&mut self, text: &str, images: Vec<Image>) {
        if !text.is_empty() {
            self.release();
            self.held.push(Message::User { text: text.to_owned(), images });
            self.release();
        }
    }

    fn reply(&mut self, reply: &'a Reply, with_private: bool) {
        self.release();
        if reply.text.is_empty() && reply.calls.is_empty() {
            return;
        }
        let private = reply.private.clone().filter(|_| with_private);
        self.messages.push(Message::Assistant { text: reply.text.clone(), calls: reply.calls.clone(), private });
        self.unanswered = reply.calls.iter().collect();
    }

    fn release(&mut self) {
        self.held.extend(self.task.take().map(|task| Message::User { text: task.to_owned(), images: Vec::new() }));
        if self.unanswered.is_empty() {
            self.messages.append(&mut self.held);
        }
    }
}
