//! The navigator's request, from the journal alone. The same events always give the same request.

use super::transcript::{self, Images};
use llm::Request;
use protocol::ids::{BlobId, Seq};
use protocol::journal::{Body, Epoch, Event, Mode};
use protocol::model::Quirk;

pub fn latest_epoch(events: &[Event]) -> Option<(Seq, &Epoch)> {
    events
        .iter()
        .rev()
        .find_map(|event| if let Body::Epoch(epoch) = &event.body { Some((event.seq, epoch)) } else { None })
}

/// The event after which replies are sent with their provider's private fields. Most providers want those for the whole
/// conversation. Some refuse them once anything before them has changed, as a new epoch does.
pub fn provider_fields_after(began: Seq, epoch: &Epoch) -> Seq {
    let is_bound = llm::binds_reasoning_to_history(&epoch.provider, &epoch.model);
    if is_bound || epoch.quirks.contains(&Quirk::NoTools) { began } else { Seq(0) }
}

/// The images that the request after these events shows.
pub fn images(events: &[Event]) -> Vec<BlobId> {
    let epoch = latest_epoch(events).filter(|(_, epoch)| !epoch.quirks.contains(&Quirk::NoImages));
    let kept = epoch.map_or(&[][..], |(_, epoch)| transcript::from(events, epoch.keep_from));
    let shown = |event: &Event| match &event.body {
        Body::Observation(output) | Body::ToolResult { output, .. } => output.images.clone(),
        _ => Vec::new(),
    };
    kept.iter().flat_map(shown).collect()
}

/// The request after these events, as yet with no limit on its reply.
pub fn after(events: &[Event], images: &Images) -> Request {
    let Some((began, epoch)) = latest_epoch(events) else { return Request::default() };
    let kept = transcript::from(events, epoch.keep_from);
    let mut messages = transcript::examples(&epoch.examples);
    messages.extend(transcript::navigator(&epoch.summary, kept, provider_fields_after(began, epoch), images));
    Request {
        system: epoch.system.clone(),
        messages,
        tools: epoch.tools.clone(),
        temperature: if epoch.mode == Mode::Ask { 0.3 } else { 0.15 },
        context_tokens: epoch.context_tokens,
        ..Request::default()
    }
}
