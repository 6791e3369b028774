//! The stored conversations: searching, reading, renaming, copying and deleting them.

use crate::field_values::{self, FieldValues};
use crate::format;
use crate::log::{MAX_TITLE_CHARS, stored_events};
use crate::masks::Masks;
use crate::services::Services;
use host::{ALL_EVENTS, StoreError, command_error};
use protocol::ids::{BlobId, ConversationId, Seq};
use protocol::journal::{Body, Event};
use protocol::port::{CommandError, ConversationSummary, EVENTS_PER_PAGE};
use std::ops::Range;
use words::t;

/// The latest conversations that have every one of `words`, in their title, messages, answers or steps.
pub async fn search(services: &Services, words: &str, limit: usize) -> Result<Vec<ConversationSummary>, StoreError> {
    let words = words.to_lowercase();
    let has_all = |text: &str| words.split_whitespace().all(|word| text.contains(word));
    let mut found = Vec::new();
    for summary in services.records.conversations().await?.into_iter().rev().filter(|it| !it.title.is_empty()) {
        if found.len() == limit {
            break;
        }
        let mut text = summary.title.to_lowercase();
        // A conversation that cannot be read is matched by its title alone. Opening it reports the error.
        if !has_all(&text)
            && let Ok(events) = stored_events(services, &summary.id, ALL_EVENTS).await
        {
            text.extend(events.into_iter().filter_map(searchable).map(|said| format!("\n{}", said.to_lowercase())));
        }
        found.extend(has_all(&text).then_some(summary));
    }
    Ok(found)
}

fn searchable(event: Event) -> Option<String> {
    match event.body {
        Body::User { text } | Body::Answer { text, .. } | Body::End { answer: text, .. } => Some(text),
        Body::File(file) => Some(file.name),
        Body::Start { origin, .. } => origin.map(|origin| origin.0),
        Body::Intent { target, .. } => target.map(|target| target.name),
        Body::ToolCall(call) => {
            Some(call.arguments.as_object()?.values().filter_map(|it| it.as_str()).collect::<Vec<_>>().join("\n"))
        }
        _ => None,
    }
}

/// For today's secrets, and for what the conversation's password and card fields have held.
async fn masks_of(services: &Services, id: &ConversationId) -> Result<Masks, StoreError> {
    services.records.settings().await?;
    if let Some(stored) = FieldValues::load(&services.records, id).await? {
        return Ok(stored.masks(&services.records));
    }
    let (mut values, events) = (FieldValues::new(id), stored_events(services, id, ALL_EVENTS).await?);
    events.iter().for_each(|event| _ = values.learn_from(&event.body));
    // Stored even if there are none, so that the next page needs no search.
    if !events.is_empty() {
        values.store_if_absent(&services.records, id).await?;
    }
    Ok(values.masks(&services.records))
}

/// The events as they may leave the conversation, for an export or a workflow: with no secret and no password.
pub async fn scrubbed(services: &Services, id: &ConversationId, seqs: Range<Seq>) -> Result<Vec<Event>, StoreError> {
    let mut events = stored_events(services, id, seqs).await?;
    let masks = masks_of(services, id).await?;
    events.iter_mut().for_each(|event| masks.scrub_event(&mut event.body));
    Ok(events)
}

/// A page of [`scrubbed`] events.
pub async fn read(services: &Services, id: &ConversationId, from: Seq) -> Result<Vec<Event>, StoreError> {
    scrubbed(services, id, from..Seq(from.0.saturating_add(EVENTS_PER_PAGE as u32))).await
}

/// About a screenful of its latest events.
pub async fn peek(services: &Services, id: &ConversationId) -> Result<Vec<Event>, StoreError> {
    const EVENTS: u32 = 32;
    let (what, masks) = (t!("stored-conversation"), services.records.masks());
    let read = |json: &String| {
        let mut event: Event = format::EVENT.read(json, &what)?;
        masks.hide_in_event(&mut event.body);
        Ok(event)
    };
    services.store.latest_events(id, EVENTS).await?.iter().map(read).collect()
}

pub async fn rename(services: &Services, id: &ConversationId, title: &str) -> Result<(), CommandError> {
    let mut title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
        return Err(command_error(t!("title-wrong", most = MAX_TITLE_CHARS)));
    }
    masks_of(services, id).await?.hide(&mut title);
    Ok(services.records.rename_conversation(id, &title).await?)
}

/// The entry in the list is removed last, so that a deletion that fails can be tried again.
pub async fn delete(services: &Services, id: &ConversationId) -> Result<(), StoreError> {
    services.store.delete_blobs(&format!("{id}/")).await?;
    services.store.delete_events(id).await?;
    services.store.delete_record(&field_values::key(id)).await?;
    services.records.forget_conversation(id).await
}

/// Stores all that came before the task `before` as the conversation `to`, which shares nothing with the original.
pub async fn branch(
    services: &Services,
    from: &ConversationId,
    before: Seq,
    to: &ConversationId,
) -> Result<(), CommandError> {
    let mut events = stored_events(services, from, Seq(0)..Seq(before.0.saturating_add(2))).await?;
    let task = events.split_off(events.partition_point(|event| event.seq < before));
    if !matches!(task[..], [Event { body: Body::User { .. }, .. }, Event { body: Body::Start { .. }, .. }]) {
        return Err(command_error(t!("edit-no-task")));
    }
    store_copy(services, from, events, to).await
}

/// Stores all of a conversation again as `to`, which shares nothing with the original.
pub async fn copy(services: &Services, from: &ConversationId, to: &ConversationId) -> Result<(), CommandError> {
    match stored_events(services, from, ALL_EVENTS).await? {
        events if events.is_empty() => Err(command_error(t!("conversation-unknown"))),
        events => store_copy(services, from, events, to).await,
    }
}

async fn store_copy(
    services: &Services,
    from: &ConversationId,
    events: Vec<Event>,
    to: &ConversationId,
) -> Result<(), CommandError> {
    services
        .records
        .list_conversation(ConversationSummary { id: to.clone(), ..ConversationSummary::default() })
        .await?;
    if let Some(values) = FieldValues::load(&services.records, from).await? {
        values.store(&services.records, to).await?;
    }
    let mut written = Vec::new();
    for mut event in events {
        let may_lack_bytes = matches!(&event.body, Body::File(file) if file.address.is_some());
        for id in blobs(&mut event.body) {
            let copy = BlobId(id.0.replacen(&from.0, &to.0, 1));
            match services.store.blob(id).await {
                Err(StoreError::Damaged { .. }) if may_lack_bytes => {}
                blob => services.store.put_blob(&copy, &blob?).await?,
            }
            *id = copy;
        }
        written.push((event.seq, format::write(&event)?));
    }
    Ok(services.store.put_events(to, &written).await?)
}

fn blobs(body: &mut Body) -> &mut [BlobId] {
    match body {
        Body::File(file) => std::slice::from_mut(&mut file.id),
        Body::Observation(output) | Body::ToolResult { output, .. } | Body::Briefing { output, .. } => {
            &mut output.images
        }
        _ => &mut [],
    }
}
