//! Makes a proper file of what a browser's `MediaRecorder` gives: a WebM stream without sizes, duration or index, cut
//! into chunks at any byte, whose end may be missing.
//!
//! Nothing is decoded. Chunks are pushed in and bytes are taken out as they come, so memory does not grow with the
//! recording's length, apart from the index.

mod ebml;
mod reader;
mod sound;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::{Malformed, Reader};
pub use sound::{Limit, Part, Sound};
pub use writer::{Ends, Writer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    number: u64,
    is_video: bool,
    /// Its description, which is passed on.
    entry: Vec<u8>,
}

/// One encoded picture, or some milliseconds of sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    track: u64,
    at_ms: u64,
    /// Those of a `SimpleBlock`.
    flags: u8,
    data: Vec<u8>,
}

/// The flag of a frame that can be decoded without those before it.
const KEY: u8 = 0x80;
