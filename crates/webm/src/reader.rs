//! Parses the chunks of a WebM stream into frames.

use crate::ebml::{self, ReadError, children, unsigned};
use crate::frame::{Frame, KEYFRAME, Track};

/// Far more than any frame. A damaged size would otherwise have the rest of the stream held in memory.
const MAX_ELEMENT_BYTES: u64 = 64 << 20;

/// The stream is not WebM from this byte on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed {
    pub at: u64,
}

#[derive(Default)]
pub struct Reader {
    /// The beginning of an element whose end has not come yet.
    pending: Vec<u8>,
    read_bytes: u64,
    tracks: Vec<Track>,
    tick_ns: Option<u64>,
    cluster_ticks: u64,
}

impl Reader {
    /// The list is complete before the first frame is returned.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The frames that this chunk completes.
    pub fn push(&mut self, chunk: &[u8]) -> Result<Vec<Frame>, Malformed> {
        let bytes = [&self.pending, chunk].concat();
        let (mut rest, mut frames) = (bytes.as_slice(), Vec::new());
        loop {
            let mut after = rest;
            match self.take_element(&mut after) {
                Ok(frame) => frames.extend(frame),
                Err(ReadError::Incomplete) => break,
                Err(ReadError::Invalid) => return Err(Malformed { at: self.read_bytes }),
            }
            self.read_bytes += (rest.len() - after.len()) as u64;
            rest = after;
        }
        self.pending = rest.to_vec();
        Ok(frames)
    }

    fn take_element(&mut self, bytes: &mut &[u8]) -> Result<Option<Frame>, ReadError> {
        let (id, size) = ebml::take_header(bytes)?;
        if (self.read_bytes == 0) != (id == ebml::HEADER) {
            return Err(ReadError::Invalid);
        }
        // A live stream gives no size for these two, so what they hold is read as if it followed them.
        if matches!(id, ebml::SEGMENT | ebml::CLUSTER) {
            return Ok(None);
        }
        if size > MAX_ELEMENT_BYTES {
            return Err(ReadError::Invalid);
        }
        let body = ebml::take_body(bytes, size)?;
        match id {
            ebml::INFO => self.tick_ns = children(body, ebml::TIMESTAMP_SCALE).next().map(unsigned),
            ebml::TRACKS => {
                let tracks: Option<_> = children(body, ebml::TRACK_ENTRY).map(track).collect();
                self.tracks = tracks.ok_or(ReadError::Invalid)?;
            }
            ebml::TIMESTAMP => self.cluster_ticks = unsigned(body),
            ebml::SIMPLE_BLOCK => return self.frame(body).map(Some).ok_or(ReadError::Invalid),
            ebml::BLOCK_GROUP => {
                let frame = children(body, ebml::BLOCK).next().and_then(|block| self.frame(block));
                let mut frame = frame.ok_or(ReadError::Invalid)?;
                if children(body, ebml::REFERENCE_BLOCK).next().is_none() {
                    frame.flags |= KEYFRAME;
                }
                return Ok(Some(frame));
            }
            _ => {}
        }
        Ok(None)
    }

    fn frame(&self, mut block: &[u8]) -> Option<Frame> {
        let number = ebml::take_vint(&mut block).ok()?;
        let track = self.tracks.iter().find(|track| track.number == number)?.number;
        let (&[high, low, flags], data) = block.split_first_chunk()?;
        let ticks = self.cluster_ticks.saturating_add_signed(i16::from_be_bytes([high, low]).into());
        let at_ms = ticks.checked_mul(self.tick_ns.unwrap_or(ebml::NS_PER_MS))? / ebml::NS_PER_MS;
        Some(Frame { track, at_ms, flags, data: data.to_vec() })
    }
}

fn track(entry: &[u8]) -> Option<Track> {
    let field = |id| children(entry, id).next().map(unsigned);
    let is_video = field(ebml::TRACK_TYPE)? == ebml::VIDEO_TYPE;
    Some(Track { number: field(ebml::TRACK_NUMBER)?, is_video, entry: without_alpha(entry) })
}

/// Removes `AlphaMode` from a track entry. Chrome records a screen with a fully opaque alpha channel, which is dropped.
fn without_alpha(entry: &[u8]) -> Vec<u8> {
    let rewrite = |(id, body): (u32, &[u8])| match id {
        ebml::VIDEO => {
            let kept = ebml::elements(body).filter(|(id, _)| *id != ebml::ALPHA_MODE);
            ebml::parent(id, &kept.map(|(id, body)| ebml::element(id, body)).collect::<Vec<_>>())
        }
        _ => ebml::element(id, body),
    };
    ebml::elements(entry).flat_map(rewrite).collect()
}
