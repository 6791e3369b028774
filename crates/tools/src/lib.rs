//! The tools, and the one dispatcher through which every call passes, whoever makes it.

mod blockers;
mod built_in;
pub mod context;
mod declaration;
mod dispatcher;
mod error;
pub mod names;
mod offer;
mod outcome;
mod output;
mod recording;
mod registry;
mod requests;
mod schema;
mod target;

pub use built_in::web::save_data::choose_columns;
pub use declaration::{AnyTool, Batching, Declaration, NoArgs, PageArgs, Requirement, Spec, Tool};
pub use dispatcher::{Caller, Dispatcher, MAX_CALLS, values_in_address};
pub use error::ToolError;
pub use offer::{Offer, Withheld};
pub use outcome::{ActionProblem, CallFailure, Outcome};
pub use output::{FinalAnswer, FollowUp, ToolOutput};
pub use recording::{Recording, StepInput, StepKind, StepRule, StepTarget};
pub use registry::{Registry, catalogue};
pub use requests::RequestGuard;
pub use schema::coerce;
pub use target::CallTarget;
