//! What the Library shows of a workflow, and what it makes of the user's answers.

pub mod outline;
pub mod parameters;
pub mod table;
#[cfg(test)]
mod tests;
