//! What a model is sent, computed from the journal and kept within its window.

pub mod budget;
pub mod compaction;
pub mod digest;

pub mod request;
pub mod transcript;
