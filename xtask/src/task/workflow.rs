//! The flags that save a task as a workflow, and run one.

use super::atomic::replace_atomically;
use super::results::Results;
use super::table::{self, TableFile};
use super::{attach, output};
use crate::usage::BadUsage;
use anyhow::{Result, bail};
use base64::prelude::*;
use protocol::ids::{Origin, TabId};
use protocol::journal::{Body, Event};
use protocol::port::{CommandError, FileContents, PutFile, PutWorkflow, RecordWorkflow, RunWorkflow};
use protocol::rows::RowChoices;
use protocol::workflow::{ParameterValues, PastTask, Step, Workflow, WorkflowRun, WorkflowSource};
use runner::Chat;
use std::path::{Path, PathBuf};
use url::Url;
use workflows::rows::Needs;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Write the finished task to this file as a workflow, with any repairs
    #[arg(long, value_name = "FILE")]
    save_workflow: Option<PathBuf>,
    /// Run this workflow instead of a prompt, starting at --url. A model is used only if one is named
    #[arg(long, value_name = "FILE", conflicts_with = "prompt")]
    pub workflow: Option<PathBuf>,
    /// A parameter's value. May be given again
    #[arg(long, value_name = "NAME=VALUE", requires = "workflow", value_parser = name_and_value)]
    param: Vec<(String, String)>,
    /// Write what the workflow read to this file, as JSON
    #[arg(long, value_name = "FILE", requires = "workflow", conflicts_with = "rows")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub table: table::Flags,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

/// The workflow and all that it is given, read and checked before any browser starts.
pub struct Input {
    workflow: Workflow,
    values: ParameterValues,
    rows: Option<PutFile>,
    choices: RowChoices,
}

fn refused(refusal: CommandError) -> BadUsage {
    BadUsage(output::printable(&refusal.text))
}

fn origin_of(url: &Url) -> Origin {
    Origin(url.origin().ascii_serialization())
}

/// Moves the workflow to `start`: steps on its original first site now run on the site of `start`.
fn starting_at(mut workflow: Workflow, start: &Url) -> Workflow {
    let (Ok(old), new) = (workflow.start.parse().map(|url| origin_of(&url)), origin_of(start)) else { return workflow };
    let move_site = |site: &mut Origin| {
        if *site == old {
            site.clone_from(&new);
        }
    };
    let move_address = |address: &mut String| {
        let rest = address.strip_prefix(&old.0).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
        if let Some(rest) = rest {
            *address = format!("{new}{rest}");
        }
    };
    workflow.edit_steps(|step| match step {
        Step::Tool(step) => {
            step.site.iter_mut().for_each(move_site);
            if let Some(serde_json::Value::String(address)) = step.arguments.get_mut("url") {
                move_address(address);
            }
        }
        Step::Read(step) => move_site(&mut step.site),
        Step::ReadTable(step) => move_site(&mut step.site),
        Step::SignIn(step) => move_address(&mut step.lands_on),
        Step::ForEach(_) | Step::If(_) | Step::Keep(_) | Step::Ask(_) | Step::Model(_) => {}
    });
    Workflow { start: start.to_string(), ..workflow }
}

fn check_required(workflow: &Workflow, needs: &Needs) -> Result<()> {
    let lacks_value = |name: &String| needs.slots.iter().any(|slot| slot.name == *name && slot.value.is_none());
    let missing = workflow.parameters.iter().filter(|it| it.is_required() && lacks_value(&it.name));
    let flags: Vec<_> = missing.map(|it| format!("--param {}=VALUE", it.name)).collect();
    if !flags.is_empty() {
        bail!(BadUsage(format!("the workflow needs values that have no default. Give {}", flags.join(" "))));
    }
    Ok(())
}

impl Flags {
    /// With the results of `--rows`, in which nothing is done yet. `files` are those of `--attach`.
    pub fn read(
        &self,
        start: &Url,
        files: &[PutFile],
        downloads: Option<&Path>,
    ) -> Result<(Option<Input>, Option<Results>)> {
        let Some(path) = &self.workflow else { return Ok((None, None)) };
        let bad = |reason: String| BadUsage(format!("cannot use {}: {reason}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| bad(error.to_string()))?;
        let workflow = starting_at(workflows::read(&bytes).map_err(|refusal| bad(refusal.text))?, start);
        let is_unwritable = |path: &&PathBuf| path.is_dir() || !path.with_file_name(".").is_dir();
        if let Some(path) = self.output.as_ref().filter(is_unwritable) {
            bail!(BadUsage(format!("cannot write {}: it is a folder, or its folder does not exist", path.display())));
        }
        let (values, names) = (self.param.iter().cloned().collect(), files.iter().map(|file| file.name.clone()));
        let needs = workflows::needs(&workflow, &values, names.collect()).map_err(refused)?;
        let (rows, mut choices) = (self.table.rows.as_deref().map(attach::read).transpose()?, self.table.choices());
        let results = match &self.table.rows {
            Some(path) => Some(Results::plan(&TableFile::read(path, &needs, &choices)?, &mut choices, downloads)?),
            None => check_required(&workflow, &needs).map(|()| None)?,
        };
        Ok((Some(Input { workflow, values, rows, choices }), results))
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
        replace_atomically(path, workflow.to_json().as_bytes())
    }

    /// However the run ended, provided that it began.
    pub fn write_output(&self, events: &[Event]) -> Result<()> {
        let Some(path) = self.output.as_ref().filter(|_| !events.is_empty()) else { return Ok(()) };
        replace_atomically(path, format!("{:#}\n", workflows::output(events)).as_bytes())
    }
}

impl Input {
    /// Stores the workflow and its files in the browser. Nothing is sent to a site yet.
    pub async fn store(&self, chat: &mut Chat, files: &[PutFile], share: (u32, u32)) -> Result<WorkflowRun> {
        let file = FileContents { media_type: String::new(), base64: BASE64_STANDARD.encode(self.workflow.to_json()) };
        let saved = chat.port.try_request(PutWorkflow { id: None, file }).await?.map_err(refused)?;
        let mut run = WorkflowRun::once(WorkflowSource::Saved(saved.id), self.values.clone());
        for file in files {
            run.files.push(chat.port.request(file.clone()).await?);
        }
        if let Some(rows) = &self.rows {
            run.rows = Some(chat.port.request(rows.clone()).await?);
            (run.choices, run.share) = (self.choices.clone(), Some(share));
        }
        Ok(run)
    }
}

pub async fn start(chat: &mut Chat, tab: TabId, run: WorkflowRun) -> Result<()> {
    let conversation = chat.port.try_request(RunWorkflow { tab, run }).await?.map_err(refused)?;
    chat.wait_for_conversation(conversation).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_step_of_the_first_site_moves_and_no_other() {
        let on = |site: &str| {
            let go = |url: String| json!({ "tool": "navigate", "arguments": { "url": url } });
            let steps = json!([
                { "sign_in": [{ "tool": "click_ax", "site": site }], "lands_on": format!("{site}/home") },
                { "read_table": "boats", "columns": {}, "site": site },
                { "for_each": "boats", "steps": [go(format!("{site}?q=1")), { "read": "fee", "from": {}, "site": site }] },
                go("https://a.test.example/".into()),
                { "read": "rate", "from": {}, "site": "https://bank.test" },
            ]);
            serde_json::from_value(json!({ "version": 2, "name": "A", "start": format!("{site}/"), "steps": steps }))
                .unwrap()
        };
        assert_eq!(starting_at(on("https://a.test"), &"http://b.test:81".parse().unwrap()), on("http://b.test:81"));
    }
}
