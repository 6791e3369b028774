//! Enforces the size limits.

use crate::error::{Error, Result};
use crate::limits::{MAX_INFLATED_BYTES, MEGABYTE};

pub fn check_size(bytes: usize, limit: usize) -> Result<()> {
    if bytes > limit { Err(Error::TooLarge { limit_megabytes: limit / MEGABYTE }) } else { Ok(()) }
}

/// The part of [`MAX_INFLATED_BYTES`] that a file has not used yet.
pub struct ByteBudget(usize);

impl ByteBudget {
    pub fn new() -> Self {
        Self(MAX_INFLATED_BYTES)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or(Error::InflatesTooFar)?;
        Ok(())
    }

    /// Spends the length of a stream without keeping its bytes. A read error ends the count, and the parser reports it
    /// later.
    pub fn spend_stream(&mut self, mut reader: impl std::io::Read) -> Result<()> {
        let mut buffer = [0; 1 << 14];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            self.spend(count)?;
        }
        Ok(())
    }
}
