//! Decompresses streams within the byte budget. The parser has no limit of its own, so each stream is measured before
//! the parser gets it.

use crate::budget::ByteBudget;
use crate::error::Result;
use flate2::read::ZlibDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::{FromBytes, Stream};
use memchr::memmem;
use std::borrow::Cow;

/// Even an empty stream costs this much, which stops nested forms that each draw the next many times.
const MIN_STREAM_COST_BYTES: usize = 256;
const DICTIONARY_BYTES: usize = 1024;
/// Real files have one or two.
const MAX_FILTERS: usize = 4;

/// `None` if the stream is damaged.
pub fn decode<'a>(stream: &Stream<'a>, budget: &mut ByteBudget) -> Result<Option<Cow<'a, [u8]>>> {
    Ok(if charge(stream, budget)? { stream.decoded_data().ok() } else { None })
}

/// Charges the stream's decompressed size to the budget. Returns whether its filters can be applied.
pub fn charge(stream: &Stream, budget: &mut ByteBudget) -> Result<bool> {
    budget.spend(MIN_STREAM_COST_BYTES)?;
    let filters = stream.filters();
    let Some((last, earlier)) = filters.split_last() else {
        return budget.spend(stream.raw_data().len()).map(|()| true);
    };
    let Some(data) = apply_filters(earlier, stream.raw_data(), budget)? else { return Ok(false) };
    spend(*last, &data, budget).map(|()| true)
}

/// Charges the streams that the parser decompresses on opening a file: object streams and cross-reference streams.
pub fn charge_object_tables(file: &[u8], budget: &mut ByteBudget) -> Result<()> {
    for start in memmem::find_iter(file, b"stream").filter(|start| !file[..*start].ends_with(b"end")) {
        let before = &file[start.saturating_sub(DICTIONARY_BYTES)..start];
        let dictionary = &before[memmem::rfind(before, b"obj").unwrap_or(0)..];
        if memmem::find(dictionary, b"/ObjStm").or_else(|| memmem::find(dictionary, b"/XRef")).is_some() {
            spend(Filter::FlateDecode, file[start + b"stream".len()..].trim_ascii_start(), budget)?;
        }
    }
    Ok(())
}

pub fn is_jpeg(image: &Stream) -> bool {
    image.filters().last() == Some(&Filter::DctDecode)
}

pub fn jpeg(image: &Stream, budget: &mut ByteBudget) -> Result<Option<Vec<u8>>> {
    match image.filters().split_last() {
        Some((Filter::DctDecode, earlier)) => {
            Ok(apply_filters(earlier, image.raw_data(), budget)?.map(Cow::into_owned))
        }
        _ => Ok(None),
    }
}

fn spend(filter: Filter, data: &[u8], budget: &mut ByteBudget) -> Result<()> {
    match filter {
        Filter::FlateDecode => budget.spend_stream(ZlibDecoder::new(data)),
        _ => budget.spend(data.len()),
    }
}

/// Applies filters one at a time, so that each step can be charged. The parser only applies all of a stream's filters
/// at once, so each step is wrapped in a stream of its own.
fn apply_filters<'a>(
    filters: &[Filter],
    mut data: Cow<'a, [u8]>,
    budget: &mut ByteBudget,
) -> Result<Option<Cow<'a, [u8]>>> {
    for filter in filters {
        let name = match filter {
            _ if filters.len() >= MAX_FILTERS => return Ok(None),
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
