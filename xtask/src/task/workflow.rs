//! The flags that save a task as a workflow, and run one.

use super::attach;
use crate::usage::BadUsage;
use anyhow::{Context, Result};
use base64::prelude::*;
use protocol::documents::Table;
use protocol::ids::{Origin, TabId};
use protocol::journal::{Body, Event};
use protocol::port::{CommandError, FileContents, PutFile, PutWorkflow, RecordWorkflow, RunWorkflow};
use protocol::workflow::{PastTask, Workflow, WorkflowSource};
use runner::Chat;
use std::collections::BTreeMap;
use std::path::PathBuf;
use url::Url;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Write the finished task to this file as a workflow, with any repairs
    #[arg(long, value_name = "FILE")]
    save_workflow: Option<PathBuf>,
    /// Run this workflow instead of a prompt, starting at --url. A model is used only if one is named, for repairs
    #[arg(long, value_name = "FILE", conflicts_with = "prompt")]
    pub workflow: Option<PathBuf>,
    /// A parameter's value. May be given again
    #[arg(long, value_name = "NAME=VALUE", requires = "workflow", value_parser = name_and_value)]
    param: Vec<(String, String)>,
    /// Run it for each row of this CSV, XLSX, XLS or ODS file
    #[arg(long, value_name = "FILE", requires = "workflow")]
    pub rows: Option<PathBuf>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

/// The workflow and its rows, read from the disk before any browser starts.
#[derive(Clone)]
pub struct Input {
    workflow: Workflow,
    rows: Option<PutFile>,
}

fn origin_of(url: &Url) -> Origin {
    Origin(url.origin().ascii_serialization())
}

/// Moves the workflow to `start`: steps on its original first site now run on the site of `start`.
fn starting_at(mut workflow: Workflow, start: &Url) -> Workflow {
    let (Ok(old), new) = (workflow.start.parse().map(|url| origin_of(&url)), origin_of(start)) else { return workflow };
    for step in &mut workflow.steps {
        step.site = step.site.take().map(|site| if site == old { new.clone() } else { site });
        if let Some(url) = step.arguments.get_mut("url")
            && let Some(path) = url.as_str().and_then(|url| url.strip_prefix(&format!("{old}/")))
        {
            *url = format!("{new}/{path}").into();
        }
    }
    Workflow { start: start.to_string(), ..workflow }
}

impl Flags {
    pub fn read(&self, start: &Url) -> Result<Option<Input>> {
        let Some(path) = &self.workflow else { return Ok(None) };
        let bad = |reason: String| BadUsage(format!("cannot use {}: {reason}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| bad(error.to_string()))?;
        let workflow = workflows::read(&bytes).map_err(|refusal| bad(refusal.text))?;
        Ok(Some(Input {
            workflow: starting_at(workflow, start),
            rows: self.rows.as_deref().map(attach::read).transpose()?,
        }))
    }

    pub async fn start(&self, chat: &mut Chat, tab: TabId, input: Input, share: (u32, u32)) -> Result<()> {
        let refused = |refusal: CommandError| BadUsage(refusal.text);
        let file = FileContents {
            media_type: String::new(),
            base64: BASE64_STANDARD.encode(serde_json::to_vec(&input.workflow)?),
        };
        let saved = chat.port.try_request(PutWorkflow { id: None, file }).await?.map_err(refused)?;
        let rows = match input.rows {
            Some(rows) => Some(chat.port.request(rows).await?),
            None => None,
        };
        let (which, values) = (WorkflowSource::Saved(saved.id), self.param.iter().cloned().collect());
        let conversation = chat.port.try_request(RunWorkflow { tab, which, values, rows, share: Some(share) }).await?;
        chat.wait_for_conversation(conversation.map_err(refused)?).await
    }

    pub async fn save(&self, chat: &mut Chat) -> Result<()> {
        let Some(path) = &self.save_workflow else { return Ok(()) };
        let task = PastTask { conversation: chat.conversation()?, event: None };
        let name = chat
            .events
            .iter()
            .find_map(|it| if let Body::Replay(it) = &it.body { Some(it.workflow.name.clone()) } else { None });
        let mut workflow = chat.port.request(RecordWorkflow { task, name: String::new() }).await?.workflow;
        workflow.name = name.unwrap_or(workflow.name);
        std::fs::write(path, format!("{:#}\n", serde_json::json!(workflow)))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Each row with its number, outcome and problem, from the journals of all the browsers.
pub fn outcomes(journals: &[Vec<Event>]) -> Table {
    let (mut header, mut rows) = (Vec::new(), BTreeMap::<u32, Vec<String>>::new());
    for event in journals.iter().flatten() {
        match &event.body {
            Body::Replay(replay) => {
                let Some(given) = &replay.rows else { continue };
                header = ["row", "outcome", "problem"]
                    .map(String::from)
                    .into_iter()
                    .chain(given.table.header.clone())
                    .collect();
                let line = |(number, cells): (&u32, &Vec<String>)| {
                    (*number, [&[number.to_string(), String::new(), String::new()], &cells[..]].concat())
                };
                rows.extend(given.numbers.iter().zip(&given.table.rows).map(line));
            }
            Body::Ledger { items, .. } => {
                for item in items {
                    let Some(row) = item.id.parse().ok().and_then(|number| rows.get_mut(&number)) else { continue };
                    row[1] = format!("{:?}", item.status).to_lowercase();
                    row[2] = item.fields.values().cloned().collect();
                }
            }
            _ => {}
        }
    }
    Table { header, rows: rows.into_values().collect() }
}
