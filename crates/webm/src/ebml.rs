//! The elements that WebM is made of: an id, a size and a body. See RFC 8794 and RFC 9559.

pub const HEADER: u32 = 0x1A45_DFA3;
pub const DOC_TYPE: u32 = 0x4282;
pub const DOC_TYPE_VERSION: u32 = 0x4287;
pub const DOC_TYPE_READ_VERSION: u32 = 0x4285;
pub const SEGMENT: u32 = 0x1853_8067;
pub const SEEK_HEAD: u32 = 0x114D_9B74;
pub const SEEK: u32 = 0x4DBB;
pub const SEEK_ID: u32 = 0x53AB;
pub const SEEK_POSITION: u32 = 0x53AC;
pub const INFO: u32 = 0x1549_A966;
pub const TIMESTAMP_SCALE: u32 = 0x2A_D7B1;
pub const DURATION: u32 = 0x4489;
pub const MUXING_APP: u32 = 0x4D80;
pub const WRITING_APP: u32 = 0x5741;
pub const TRACKS: u32 = 0x1654_AE6B;
pub const TRACK_ENTRY: u32 = 0xAE;
pub const TRACK_NUMBER: u32 = 0xD7;
pub const TRACK_TYPE: u32 = 0x83;
pub const VIDEO: u32 = 0xE0;
pub const ALPHA_MODE: u32 = 0x53C0;
pub const CLUSTER: u32 = 0x1F43_B675;
pub const TIMESTAMP: u32 = 0xE7;
pub const SIMPLE_BLOCK: u32 = 0xA3;
pub const BLOCK_GROUP: u32 = 0xA0;
pub const BLOCK: u32 = 0xA1;
pub const REFERENCE_BLOCK: u32 = 0xFB;
pub const CUES: u32 = 0x1C53_BB6B;
pub const CUE_POINT: u32 = 0xBB;
pub const CUE_TIME: u32 = 0xB3;
pub const CUE_TRACK_POSITIONS: u32 = 0xB7;
pub const CUE_TRACK: u32 = 0xF7;
pub const CUE_CLUSTER_POSITION: u32 = 0xF1;

pub const VIDEO_TYPE: u64 = 1;
pub const NS_PER_MS: u64 = 1_000_000;

#[derive(Debug, PartialEq, Eq)]
pub enum ReadError {
    /// More bytes may complete it.
    Incomplete,
    Invalid,
}

/// Consumes a variable-length integer. Its first byte has a zero bit for each further byte, and then a one.
pub fn take_vint(bytes: &mut &[u8]) -> Result<u64, ReadError> {
    let length = bytes.first().ok_or(ReadError::Incomplete)?.leading_zeros() as usize + 1;
    if length > 8 {
        return Err(ReadError::Invalid);
    }
    let vint = bytes.split_off(..length).ok_or(ReadError::Incomplete)?;
    Ok(unsigned(vint) ^ (1 << (7 * length)))
}

/// Consumes an element's id and size.
pub fn take_header(bytes: &mut &[u8]) -> Result<(u32, u64), ReadError> {
    let whole = *bytes;
    take_vint(bytes)?;
    let id = u32::try_from(unsigned(&whole[..whole.len() - bytes.len()])).map_err(|_| ReadError::Invalid)?;
    Ok((id, take_vint(bytes)?))
}

pub fn take_body<'a>(bytes: &mut &'a [u8], size: u64) -> Result<&'a [u8], ReadError> {
    bytes.split_off(..usize::try_from(size).map_err(|_| ReadError::Invalid)?).ok_or(ReadError::Incomplete)
}

/// The id and the body of each element in `parent`, as far as that can be read.
pub fn elements(mut parent: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (id, size) = take_header(&mut parent).ok()?;
        Some((id, take_body(&mut parent, size).ok()?))
    })
}

/// The bodies of the children of `parent` that have this id.
pub fn children(parent: &[u8], wanted: u32) -> impl Iterator<Item = &[u8]> {
    elements(parent).filter(move |(id, _)| *id == wanted).map(|(_, body)| body)
}

pub fn unsigned(body: &[u8]) -> u64 {
    body.iter().fold(0, |value, byte| (value << 8) | u64::from(*byte))
}

pub fn vint(value: u64) -> Vec<u8> {
    // All ones would mean "unknown".
    let length = (1..8).find(|length| value < (1 << (7 * length)) - 1).unwrap_or(8);
    (value | (1 << (7 * length))).to_be_bytes()[8 - length..].to_vec()
}

pub fn header(id: u32, size: u64) -> Vec<u8> {
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &vint(size)].concat()
}

pub fn element(id: u32, body: &[u8]) -> Vec<u8> {
    [&header(id, body.len() as u64), body].concat()
}

pub fn parent(id: u32, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

pub fn integer(id: u32, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes()[(value.leading_zeros() as usize / 8).min(7)..])
}
