//! The model's memory across compaction: the scratchpad and the ledger.

use super::{Aim, Context, Done, Spec, Tool, ToolError};
use crate::context::notes::{item_line, ledger_counts};
use protocol::journal::{Body, ItemStatus, LedgerItem};
use protocol::model::Tier;
use protocol::tokens;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

const LEDGER_LIMIT: usize = 5_000;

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
    type Args = ScratchpadArgs;

    async fn run(context: &mut Context, args: ScratchpadArgs, _: Aim) -> Result<Done, ToolError> {
        let kept = if args.replace { String::new() } else { context.journal.state().scratchpad.clone() };
        let text = format!("{kept}\n{}", args.text).trim().to_owned();
        let (size, limit) = (tokens::estimate(&text), context.scratchpad_tokens);
        if size > limit {
            return Err(ToolError::Failed(format!(
                "Not saved: the notes would be {size} tokens and this model has room for {limit}. \
                 Rewrite them shorter with replace=true, or keep lists with progress_update."
            )));
        }
        context.journal.add(Body::Scratchpad { text });
        Ok("Saved.".to_owned().into())
    }
}

pub struct ProgressUpdate;

#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    items: Vec<ItemUpdate>,
    /// Start a new list
    #[serde(default)]
    replace: bool,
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

    async fn run(context: &mut Context, args: UpdateArgs, _: Aim) -> Result<Done, ToolError> {
        let UpdateArgs { items, replace } = args;
        let items = if replace { merged(&[], items) } else { merged(&context.journal.state().ledger, items) }?;
        context.journal.add(Body::Ledger { items, replace });
        Ok(ledger_counts(&context.journal.state()).into())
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
        if total > LEDGER_LIMIT {
            return Err(ToolError::Failed(format!(
                "Nothing was saved: the ledger holds {LEDGER_LIMIT} items at most."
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

    async fn run(context: &mut Context, args: ReadArgs, _: Aim) -> Result<Done, ToolError> {
        let state = context.journal.state();
        let counts = ledger_counts(&state);
        let room = context.budget_tokens.saturating_sub(tokens::estimate(&counts) + 16);
        let wanted = args.page.unwrap_or(1).max(1);
        let (mut text, mut page, mut used) = (counts, 1, 0);
        for line in state.ledger.iter().map(item_line) {
            let line = format!("\n{}", tokens::cut(&line, room));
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
