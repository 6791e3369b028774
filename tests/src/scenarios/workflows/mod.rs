//! What a workflow must get right, as scenarios for the native and the browser tests. Each is judged at the site.

pub mod carrying;
pub mod evidence;

use super::checks::assert_contains;
use super::files::file_contents;
use super::rows::{last_results, start_rows};
use crate::common::*;
use protocol::port::PutWorkflow;
use protocol::workflow::SavedWorkflow;

/// Runs the workflow for the rows of a CSV file, and gives the run and the lines of its results below the header.
pub async fn run_rows(t: &impl Harness, saved: &SavedWorkflow, csv: &str) -> Result<(RunLog, Vec<String>)> {
    let mut chat = start_rows(t, &t.open("about:blank").await?, saved, "rows.csv", csv).await?;
    let run = RunLog::finish(&mut chat, Decision::Task).await?;
    let results = last_results(&mut chat).await.with_context(|| format!("{:?}", run.problem))?;
    Ok((run, results.lines().skip(1).map(str::to_owned).collect()))
}

/// Stores a workflow that is written by hand. `SITE` in it stands for the test's site.
pub async fn import(t: &impl Harness, start: &str, parameters: Value, steps: Value) -> Result<SavedWorkflow> {
    let workflow = json!({ "version": 2, "name": "By hand", "start": start, "parameters": parameters, "steps": steps });
    let file = file_contents("", workflow.to_string().replace("SITE", &t.site().origin().0));
    t.port().await?.request(PutWorkflow { id: None, file }).await
}

/// The values of these fields in each write to `path`, with spaces between.
pub fn posted(site: &Site, path: &str, fields: &[&str]) -> Vec<String> {
    let values = |post: &crate::Request| {
        fields.iter().map(|it| post.field(it).unwrap_or_default()).collect::<Vec<_>>().join(" ")
    };
    site.posts().iter().filter(|post| post.path == path).map(values).collect()
}

#[track_caller]
pub fn assert_lines(lines: &[String], starts: &[&str]) {
    let fits = lines.len() == starts.len() && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start));
    assert!(fits, "{lines:#?} should begin with {starts:#?}");
}
