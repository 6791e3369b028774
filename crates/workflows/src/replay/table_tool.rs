//! The call by which a replay reads a table. It may turn pages, so it passes the gate. No model is offered it.

use async_trait::async_trait;
use page::act::collecting::{self, Limits, MAX_ROWS};
use page::{FoundListing, Page};
use protocol::cards::Effect;
use protocol::documents::Table;
use protocol::ids::Origin;
use protocol::model::{Tier, ToolSchema};
use protocol::tables::Gap;
use protocol::tools::ToolDisplay;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::cell::RefCell;
use tools::context::{ToolContext, Workspace};
use tools::{AnyTool, Batching, CallTarget, Declaration, Recording, ToolError, ToolOutput, choose_columns};
use transfers::ArgumentUse;
use words::t;

pub const NAME: &str = "read_table";

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    pub columns: Vec<String>,
    pub site: Origin,
    pub pages: usize,
}

pub struct Reading {
    pub table: Table,
    pub gaps: Vec<Gap>,
    pub pages: usize,
}

#[derive(Default)]
pub struct TableTool {
    /// What its latest call read.
    pub reading: RefCell<Option<Reading>>,
}

fn parse(arguments: &Value) -> Result<Arguments, ToolError> {
    Arguments::deserialize(arguments).map_err(|error| ToolError::Failed(error.to_string()))
}

/// The site's main listing among those that have these columns. One with no rows has no links either.
pub async fn find(
    page: &mut Page,
    columns: &[String],
    site: &Origin,
) -> Result<Option<FoundListing>, page::ActionError> {
    let has_columns = |found: &FoundListing| {
        let first = collecting::first_rows(found);
        choose_columns(&first.table, &first.addresses, columns).is_ok()
    };
    let listings = page.listings(None).await?.into_iter().filter(|found| found.origin == *site);
    Ok(listings.filter(has_columns).max_by_key(|found| found.listing.rank()))
}

#[async_trait(?Send)]
impl AnyTool for TableTool {
    fn declaration(&self) -> Declaration<'_> {
        Declaration {
            name: NAME,
            in_ask: false,
            tier: Tier::Full,
            effects: &[Effect::Read, Effect::Act],
            requires: None,
            for_dev: false,
            saves: false,
            recording: Recording::Never,
            argument_use: ArgumentUse::Typed,
            batching: Batching::Alone,
            display: ToolDisplay::Step,
        }
    }

    fn schema(&self) -> ToolSchema {
        ToolSchema { name: NAME.into(), description: String::new(), parameters: json!({ "type": "object" }) }
    }

    async fn resolve(&self, _: &mut Workspace, arguments: &Value) -> Result<CallTarget, ToolError> {
        Ok(CallTarget { origins: vec![parse(arguments)?.site], ..CallTarget::default() })
    }

    async fn run(&self, workspace: &mut Workspace, arguments: &Value, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let (Arguments { columns, site, pages }, page) = (parse(arguments)?, <&mut Page>::borrow_from(workspace));
        let missing = || ToolError::Failed(t!("replay-no-table", columns = columns.join(", ")));
        let found = find(page, &columns, &site).await?.ok_or_else(missing)?;
        let gathered =
            collecting::collect(page, found, Limits { pages, rows: MAX_ROWS, tries_the_end: true }, &mut |_| None)
                .await?;
        let collected = gathered.collected;
        let table = choose_columns(&collected.table, &collected.addresses, &columns).map_err(ToolError::Failed)?;
        let text = format!("Read {} rows.", table.rows.len());
        self.reading.replace(Some(Reading { table, gaps: collected.gaps, pages: gathered.pages }));
        Ok(text.into())
    }
}
