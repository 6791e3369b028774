//! The tracks and frames that the reader gives and the writer takes.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub(crate) number: u64,
    pub(crate) is_video: bool,
    /// The body of its `TrackEntry` element, which is copied to the output.
    pub(crate) entry: Vec<u8>,
}

/// One encoded picture, or some milliseconds of sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) track: u64,
    pub(crate) at_ms: u64,
    /// The flags byte of a `SimpleBlock`.
    pub(crate) flags: u8,
    pub(crate) data: Vec<u8>,
}

/// The flag of a frame that can be decoded without those before it.
pub(crate) const KEYFRAME: u8 = 0x80;
