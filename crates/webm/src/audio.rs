//! Splits a recording's audio track into files of a limited size.

use crate::frame::{Frame, Track};
use crate::writer::Writer;

/// The number of consecutive frames whose sizes are added up to find a pause.
const PAUSE_FRAMES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct PartLimit {
    pub bytes: usize,
    pub ms: u64,
}

pub struct AudioPart {
    pub file: Vec<u8>,
    frames: usize,
}

/// Holds the audio frames that have been added and not yet consumed by [`Self::advance`].
#[derive(Default)]
pub struct AudioSplitter {
    track: Option<Track>,
    frames: Vec<Frame>,
}

impl AudioSplitter {
    /// Keeps the audio frames and ignores the others.
    pub fn add(&mut self, tracks: &[Track], frames: Vec<Frame>) {
        self.track = tracks.iter().find(|track| !track.is_video).cloned();
        let number = self.track.as_ref().map(|track| track.number);
        self.frames.extend(frames.into_iter().filter(|frame| Some(frame.track) == number));
    }

    /// Whether there is more than one part can hold.
    pub fn exceeds(&self, limit: PartLimit) -> bool {
        self.frames_within(limit) < self.frames.len()
    }

    /// A file with as many of the first frames as the limit allows, and at least one. If frames remain, it ends at a
    /// pause.
    pub fn first_part(&self, limit: PartLimit) -> Option<AudioPart> {
        let track = self.track.as_ref().filter(|_| !self.frames.is_empty())?;
        let mut max_frames = self.frames_within(limit);
        loop {
            let frames =
                if max_frames == self.frames.len() { max_frames } else { self.pause_before(max_frames).max(1) };
            let mut writer = Writer::new(std::slice::from_ref(track));
            self.frames[..frames].iter().for_each(|frame| writer.add(frame));
            let ends = writer.finish();
            let file = [ends.head, ends.tail].concat();
            if file.len() <= limit.bytes || frames == 1 {
                return Some(AudioPart { file, frames });
            }
            // The container took it over the limit.
            max_frames = frames - 1;
        }
    }

    /// Drops the frames of `part`, so that [`Self::first_part`] gives the next one.
    pub fn advance(&mut self, part: AudioPart) {
        self.frames.drain(..part.frames.min(self.frames.len()));
    }

    fn frames_within(&self, limit: PartLimit) -> usize {
        let (first_ms, mut bytes) = (self.frames.first().map_or(0, |frame| frame.at_ms), 0);
        let fits = |frame: &&Frame| {
            bytes += frame.data.len();
            bytes <= limit.bytes && frame.at_ms.saturating_sub(first_ms) < limit.ms
        };
        self.frames.iter().take_while(fits).count()
    }

    /// Finds a pause shortly before `end`, so that no word is cut in two. Silence compresses best, so that is where the
    /// frames are smallest. Stopping short of `end` keeps the last part long enough for a server to accept.
    fn pause_before(&self, end: usize) -> usize {
        let (from, to) = (end * 3 / 4, end * 19 / 20);
        let size = |frames: &[Frame]| frames.iter().map(|frame| frame.data.len()).sum::<usize>();
        let stretches = self.frames[from..to].windows(PAUSE_FRAMES).enumerate().rev();
        stretches.min_by_key(|(_, frames)| size(frames)).map_or(to, |(index, _)| from + index + PAUSE_FRAMES / 2)
    }
}
