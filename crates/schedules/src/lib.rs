//! Scheduled jobs: their calendar, the stored list, and whose turn it is. The host supplies the alarms and the tabs.

pub mod calendar;
pub mod checks;
mod jobs;
mod old_results;
mod spending;
mod turns;
mod workflow_edits;

pub use calendar::due;
pub use jobs::{MAX_JOBS, approve, delete, list, mask_again, pause, propose, revoke_on, save};
pub use old_results::drop_old_results;
pub use spending::has_reached_cap;
pub use turns::{
    end_status, next_wake, record_end, record_spending, record_start, take_after_check, take_due, take_now,
};
pub use workflow_edits::{Renamed, check_workflow_edit, follow_workflow_edit};
