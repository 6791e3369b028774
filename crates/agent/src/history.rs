//! The stored conversations: searching, reading, renaming, copying and deleting them.

use crate::host::{Host, StoreError};
use crate::journal::{ALL_EVENTS, TITLE_CHARS, stored_events};
use crate::{format, refusal};
use protocol::ids::{BlobId, ConversationId, Seq};
use protocol::journal::{Body, Event};
use protocol::port::{EVENTS_PER_PAGE, Refusal, Summary};
use words::t;

/// The latest conversations that have every one of `words`, in their title, messages, answers or steps.
pub async fn search(host: &Host, words: &str, most: usize) -> Result<Vec<Summary>, StoreError> {
    let words = words.to_lowercase();
    let has_all = |text: &str| words.split_whitespace().all(|word| text.contains(word));
    let mut found = Vec::new();
    for summary in host.records.conversations().await?.into_iter().rev().filter(|it| !it.title.is_empty()) {
        if found.len() == most {
            break;
        }
        let mut text = summary.title.to_lowercase();
        // One that cannot be read says why when it is opened.
        if !has_all(&text)
            && let Ok(events) = stored_events(host, &summary.id, ALL_EVENTS).await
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

/// A text may have become a secret since it was stored, so it is masked again.
pub async fn read(host: &Host, id: &ConversationId, from: Seq) -> Result<Vec<Event>, StoreError> {
    host.records.settings().await?;
    let mut events = stored_events(host, id, from..Seq(from.0.saturating_add(EVENTS_PER_PAGE as u32))).await?;
    let masks = host.records.masks();
    events.iter_mut().for_each(|event| masks.hide_in_event(&mut event.body));
    Ok(events)
}

/// About a screenful of its latest events.
pub async fn peek(host: &Host, id: &ConversationId) -> Result<Vec<Event>, StoreError> {
    const EVENTS: u32 = 32;
    let what = t!("stored-conversation");
    host.store.latest_events(id, EVENTS).await?.iter().map(|json| format::EVENT.read(json, &what)).collect()
}

pub async fn rename(host: &Host, id: &ConversationId, title: &str) -> Result<(), Refusal> {
    let mut title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    if !(1..=TITLE_CHARS).contains(&title.chars().count()) {
        return Err(refusal(t!("title-wrong", most = TITLE_CHARS)));
    }
    host.records.masks().hide(&mut title);
    Ok(host.records.rename_conversation(id, &title).await?)
}

/// It leaves the list last, so that a deletion that fails can be tried again.
pub async fn delete(host: &Host, id: &ConversationId) -> Result<(), StoreError> {
    host.store.delete_blobs(&format!("{id}/")).await?;
    host.store.delete_events(id).await?;
    host.records.forget_conversation(id).await
}

/// Stores all that came before the task `before` as the conversation `to`, which shares nothing with the original.
pub async fn branch(host: &Host, from: &ConversationId, before: Seq, to: &ConversationId) -> Result<(), Refusal> {
    let mut events = stored_events(host, from, Seq(0)..Seq(before.0.saturating_add(2))).await?;
    let task = events.split_off(events.partition_point(|event| event.seq < before));
    if !matches!(task[..], [Event { body: Body::User { .. }, .. }, Event { body: Body::Start { .. }, .. }]) {
        return Err(refusal(t!("edit-no-task")));
    }
    host.records.list_conversation(Summary { id: to.clone(), ..Summary::default() }).await?;
    let mut written = Vec::new();
    for mut event in events {
        let may_be_unfetched = matches!(&event.body, Body::File(file) if file.address.is_some());
        for id in blobs(&mut event.body) {
            let copy = BlobId(id.0.replacen(&from.0, &to.0, 1));
            match host.store.blob(id).await {
                Err(StoreError::Damaged { .. }) if may_be_unfetched => {}
                blob => host.store.put_blob(&copy, &blob?).await?,
            }
            *id = copy;
        }
        written.push((event.seq, format::write(&event)?));
    }
    Ok(host.store.put_events(to, &written).await?)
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
