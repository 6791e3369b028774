//! All that is stored: each conversation's events and the state that they add up to, and the records beside them.

mod control;
pub mod describe;
pub mod drafts;
mod ending;
mod field_values;
pub mod format;
pub mod history;
mod log;
mod masks;
pub mod memory;
mod records;
mod replay_progress;
mod revocation;
mod services;
mod state;

pub use control::RunControl;
pub use ending::{Ending, RunResult};
pub use log::{Journal, stored_events};
pub use masks::Masks;
pub use records::{JOBS, Records, model_key};
pub use replay_progress::{ASIDE, ReplayProgress, StepUnderWay};
pub use services::Services;
pub use state::{CallStage, State, Task};
