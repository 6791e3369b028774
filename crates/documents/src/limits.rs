//! How much a file may ask of us.

use crate::{Error, Result};

pub(crate) const MEGABYTE: usize = 1 << 20;

pub const FILE_BYTES: usize = 64 * MEGABYTE;
/// For HTML, CSV, JSON and plain text, which are parsed whole.
pub const TEXT_BYTES: usize = 16 * MEGABYTE;
/// What the compressed parts of one file may add up to.
pub const INFLATED_BYTES: usize = 128 * MEGABYTE;
/// In all sheets of a file together.
pub const CELLS: usize = 2_000_000;

pub(crate) fn check_size(bytes: usize, limit: usize) -> Result<()> {
    if bytes > limit { Err(Error::TooLarge { limit_megabytes: limit / MEGABYTE }) } else { Ok(()) }
}

/// What is left of [`INFLATED_BYTES`].
pub(crate) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(INFLATED_BYTES)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or(Error::InflatesTooFar)?;
        Ok(())
    }

    /// Reads to the end without keeping anything. Damage ends the count, and is left for the parser to report.
    pub fn spend_on(&mut self, mut reader: impl std::io::Read) -> Result<()> {
        let mut buffer = [0; 1 << 14];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            self.spend(count)?;
        }
        Ok(())
    }
}
