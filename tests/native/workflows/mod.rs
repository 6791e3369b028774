//! Workflows: recorded from a run, replayed, repaired, and run for each row.

mod replaying;
mod rows;

use crate::harness::prelude::*;
use protocol::workflow::SavedWorkflow;
use tests::club;
use tests::scenarios::files::file_contents;
use tests::scenarios::rows::record;
use tests::scenarios::sign_up::*;
