//! Turns the output of a browser's `MediaRecorder` into a seekable file. That output is a WebM stream without sizes,
//! duration or index, cut into chunks at any byte, and its end may be missing.
//!
//! Nothing is decoded. Chunks are pushed in and bytes are taken out as they come, so memory does not grow with the
//! recording's length, apart from the index.

mod audio;
mod ebml;
mod frame;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use audio::{AudioPart, AudioSplitter, PartLimit};
pub use frame::{Frame, Track};
pub use reader::{Malformed, Reader};
pub use writer::{HeadAndTail, Writer};
