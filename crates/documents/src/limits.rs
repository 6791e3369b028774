//! Limits on the size of the files that are read and written.

pub(crate) const MEGABYTE: usize = 1 << 20;

pub const MAX_FILE_BYTES: usize = 64 * MEGABYTE;
/// For HTML, CSV, JSON and plain text, which are parsed whole.
pub const MAX_TEXT_BYTES: usize = 16 * MEGABYTE;
/// The total size of a file's compressed parts once they are decompressed.
pub const MAX_INFLATED_BYTES: usize = 128 * MEGABYTE;
/// In all sheets of a file together.
pub const MAX_CELLS: usize = 2_000_000;
