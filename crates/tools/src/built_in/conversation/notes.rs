//! The model's memory across compaction: the scratchpad and the ledger.

use crate::context::Notes;
use crate::declaration::{Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use journal::describe;
use page::Page;
use protocol::journal::{ItemStatus, LedgerItem};
use protocol::model::Tier;
use protocol::tokens;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use transfers::ArgumentUse;

const MAX_LEDGER_ITEMS: usize = 5_000;

const fn spec(name: &'static str, description: &'static str) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Compact, effects: &[] }
}

pub struct ScratchpadWrite;

#[derive(Deserialize, JsonSchema)]
pub struct ScratchpadArgs {
    text: String,
    #[serde(default)]
    replace: bool,
}

impl Tool for ScratchpadWrite {
    const SPEC: Spec = spec("scratchpad_write", "Add to notes that are never dropped.");
    const ARGUMENT_USE: ArgumentUse = ArgumentUse::Private;
    type Args = ScratchpadArgs;
    type Context<'a> = (Notes<'a>,);

    async fn run((notes,): Self::Context<'_>, args: ScratchpadArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let kept = if args.replace { String::new() } else { notes.scratchpad() };
        let text = format!("{kept}\n{}", args.text).trim().to_owned();
        let (size, limit) = (tokens::estimate(&text), notes.scratchpad_tokens);
        if size > limit {
            return Err(ToolError::Failed(format!(
                "Not saved: the notes would be {size} tokens and this model has room for {limit}. \
                 Rewrite them shorter with replace=true, or keep lists with progress_update."
            )));
        }
        notes.set_scratchpad(text);
        Ok("Saved.".to_owned().into())
    }
}

pub struct ProgressUpdate;

#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    items: Vec<ItemUpdate>,
    /// Start a new list
    replace: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct ItemUpdate {
    id: String,
    #[schemars(with = "Option<String>", extend("enum" = ["pending", "acted", "processed", "skipped", "failed"]))]
    status: Option<ItemStatus>,
    #[serde(default)]
    fields: BTreeMap<String, String>,
    source_url: Option<String>,
}

impl Tool for ProgressUpdate {
    const SPEC: Spec = spec("progress_update", "Track the items of a long task.");
    type Args = UpdateArgs;
    type Context<'a> = (Notes<'a>,);

    async fn run((notes,): Self::Context<'_>, args: UpdateArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let UpdateArgs { items, replace } = args;
        if replace.is_none() {
            refuse_earlier_fields(notes, &items)?;
        }
        let replace = replace == Some(true);
        let items = if replace { merged(&[], items) } else { merged(&notes.ledger(), items) }?;
        notes.update_ledger(items, replace);
        Ok(notes.describe_ledger_counts().into())
    }
}

/// A new list often has the ids of the one before, such as 1, 2, 3. Its items must not get that one's fields unasked.
fn refuse_earlier_fields(notes: Notes<'_>, updates: &[ItemUpdate]) -> Result<(), ToolError> {
    let own: BTreeSet<String> = notes.ledger_of_task().into_iter().map(|item| item.id).collect();
    let updated: BTreeMap<_, _> = updates.iter().map(|update| (update.id.trim(), &update.fields)).collect();
    let would_inherit = |item: &&LedgerItem| {
        let is_finished = !matches!(item.status, ItemStatus::Pending | ItemStatus::Acted);
        let given = updated.get(item.id.as_str()).filter(|_| is_finished && !own.contains(&item.id));
        given.is_some_and(|given| item.fields.keys().any(|name| !given.contains_key(name)))
    };
    match notes.ledger().iter().find(would_inherit) {
        Some(item) => Err(ToolError::Failed(format!(
            "Nothing was saved: {} is an item of an earlier task. Give replace: true for a new list, or false to add to that one.",
            host::quote(&item.id)
        ))),
        None => Ok(()),
    }
}

/// The items that the updates touch, each whole. What an update leaves out stays as it was.
fn merged(ledger: &[LedgerItem], updates: Vec<ItemUpdate>) -> Result<Vec<LedgerItem>, ToolError> {
    let mut items: Vec<LedgerItem> = Vec::new();
    let mut total = ledger.len();
    for update in updates {
        let id = update.id.trim();
        if id.is_empty() {
            return Err(ToolError::Failed("Nothing was saved: every item needs an id.".to_owned()));
        }
        let known = items.iter().rev().chain(ledger).find(|item| item.id == id).cloned();
        total += usize::from(known.is_none());
        if total > MAX_LEDGER_ITEMS {
            return Err(ToolError::Failed(format!(
                "Nothing was saved: the ledger holds {MAX_LEDGER_ITEMS} items at most."
            )));
        }
        let mut item = known.unwrap_or_else(|| LedgerItem { id: id.to_owned(), ..LedgerItem::default() });
        item.status = update.status.unwrap_or(item.status);
        item.source_url = update.source_url.unwrap_or(item.source_url);
        item.fields.extend(update.fields);
        items.push(item);
    }
    Ok(items)
}

pub struct ProgressRead;

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    page: Option<usize>,
}

impl Tool for ProgressRead {
    const SPEC: Spec = spec("progress_read", "List the tracked items.");
    type Args = ReadArgs;
    type Context<'a> = (&'a mut Page, Notes<'a>);

    async fn run((tab, notes): Self::Context<'_>, args: ReadArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let counts = notes.describe_ledger_counts();
        let room = tab.budget_tokens().saturating_sub(tokens::estimate(&counts) + 16);
        let wanted = args.page.unwrap_or(1).max(1);
        let (mut text, mut page, mut used) = (counts, 1, 0);
        for line in notes.ledger().iter().map(describe::item_line) {
            let line = format!("\n{}", tokens::truncate(&line, room));
            let size = tokens::estimate(&line);
            if used > 0 && used + size > room {
                (page, used) = (page + 1, 0);
            }
            used += size;
            if page > wanted {
                return Ok(format!("{text}\n[more: page={page}]").into());
            }
            if page == wanted {
                text += &line;
            }
        }
        if page < wanted {
            return Err(ToolError::Failed(format!("The ledger ends at page {page}.")));
        }
        Ok(text.into())
    }
}
