//! Workflows: recorded from a run, replayed, repaired, and run for each row.

mod applications;
mod evidence;
mod lookalikes;
mod recording;
mod replaying;
mod rows;
mod simulation;
mod trees;

use crate::harness::prelude::*;
use protocol::workflow::{SavedWorkflow, WorkflowRun, WorkflowSource};
use tests::club::{self, replay};
use tests::scenarios::checks::assert_contains;
use tests::scenarios::files::file_contents;
use tests::scenarios::rows::{record, record_task};
use tests::scenarios::sign_up::*;
use tests::scenarios::steps::{click, set};
use tests::scenarios::workflows::evidence::{FORM, record_adding};
use tests::scenarios::workflows::{assert_lines, import, posted, run_rows};

fn names(saved: &SavedWorkflow) -> Vec<&str> {
    saved.workflow.parameters.iter().map(|it| it.name.as_str()).collect()
}

/// Why the workflow is not run for this table.
async fn refusal(t: &Test, saved: &SavedWorkflow, csv: &str) -> Result<String> {
    let started = tests::scenarios::rows::start_rows(t, &t.open("about:blank").await?, saved, "rows.csv", csv).await;
    Ok(format!("{:#}", started.err().context("it was run")?))
}
