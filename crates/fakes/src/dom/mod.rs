//! A parsed HTML document, with the state that a browser keeps beside the markup: ids, focus, field values and layout.

pub mod capture;
mod document;
pub mod fields;
pub mod forms;
mod layout;
pub mod preview;
pub mod tree;

pub use document::{Document, SelectedFile};
