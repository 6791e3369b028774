//! Unpacks streams within the budget. The parser itself sets no limit, so they are counted before it sees them.

use crate::Result;
use crate::limits::Budget;
use crate::sniff::contains;
use flate2::read::ZlibDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::{FromBytes, Stream};
use memchr::memmem;
use std::borrow::Cow;

/// Even an empty stream costs this, which bounds forms that each draw the next many times.
const LEAST_COST: usize = 256;
const DICTIONARY_BYTES: usize = 1024;
/// Real files have one or two.
const MOST_FILTERS: usize = 4;

/// Nothing if the stream is damaged.
pub fn decode<'a>(stream: &Stream<'a>, budget: &mut Budget) -> Result<Option<Cow<'a, [u8]>>> {
    Ok(if count(stream, budget)? { stream.decoded_data().ok() } else { None })
}

/// Spends what the stream unpacks to, and tells whether its filters are fit to be applied.
pub fn count(stream: &Stream, budget: &mut Budget) -> Result<bool> {
    budget.spend(LEAST_COST)?;
    let filters = stream.filters();
    let Some((last, earlier)) = filters.split_last() else {
        return budget.spend(stream.raw_data().len()).map(|()| true);
    };
    let Some(data) = undo(earlier, stream.raw_data(), budget)? else { return Ok(false) };
    spend(*last, &data, budget).map(|()| true)
}

/// Counts the streams that opening a file unpacks: its tables of objects.
pub fn count_structure(file: &[u8], budget: &mut Budget) -> Result<()> {
    for start in memmem::find_iter(file, b"stream").filter(|start| !file[..*start].ends_with(b"end")) {
        let before = &file[start.saturating_sub(DICTIONARY_BYTES)..start];
        let dictionary = &before[memmem::rfind(before, b"obj").unwrap_or(0)..];
        if contains(dictionary, b"/ObjStm") || contains(dictionary, b"/XRef") {
            spend(Filter::FlateDecode, file[start + b"stream".len()..].trim_ascii_start(), budget)?;
        }
    }
    Ok(())
}

pub fn is_jpeg(image: &Stream) -> bool {
    image.filters().last() == Some(&Filter::DctDecode)
}

pub fn jpeg(image: &Stream, budget: &mut Budget) -> Result<Option<Vec<u8>>> {
    match image.filters().split_last() {
        Some((Filter::DctDecode, earlier)) => Ok(undo(earlier, image.raw_data(), budget)?.map(Cow::into_owned)),
        _ => Ok(None),
    }
}

fn spend(filter: Filter, data: &[u8], budget: &mut Budget) -> Result<()> {
    match filter {
        Filter::FlateDecode => budget.spend_on(ZlibDecoder::new(data)),
        _ => budget.spend(data.len()),
    }
}

/// Applies filters one at a time, each as a stream of its own, as the parser applies only all of a stream's at once.
fn undo<'a>(filters: &[Filter], mut data: Cow<'a, [u8]>, budget: &mut Budget) -> Result<Option<Cow<'a, [u8]>>> {
    for filter in filters {
        let name = match filter {
            _ if filters.len() >= MOST_FILTERS => return Ok(None),
            Filter::AsciiHexDecode => "ASCIIHexDecode",
            Filter::Ascii85Decode => "ASCII85Decode",
            Filter::LzwDecode => "LZWDecode",
            Filter::FlateDecode => "FlateDecode",
            Filter::RunLengthDecode => "RunLengthDecode",
            Filter::Crypt => continue,
            _ => return Ok(None),
        };
        spend(*filter, &data, budget)?;
        let head = format!("<</Length {}/Filter/{name}>>stream\n", data.len());
        let object = [head.as_bytes(), &data, b"\nendstream"].concat();
        let decoded = Stream::from_bytes(&object).and_then(|stream| stream.decoded_data().ok());
        let Some(decoded) = decoded else { return Ok(None) };
        data = Cow::Owned(decoded.into_owned());
    }
    Ok(Some(data))
}
