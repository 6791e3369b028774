//! A recording's sound alone, in files of a limited size.

use crate::{Frame, Track, Writer};

/// How many frames in a row are weighed to find a pause.
const PAUSE_FRAMES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub bytes: usize,
    pub ms: u64,
}

pub struct Part {
    pub file: Vec<u8>,
    frames: usize,
}

/// The sound that has been read and not yet passed on.
#[derive(Default)]
pub struct Sound {
    track: Option<Track>,
    frames: Vec<Frame>,
}

impl Sound {
    /// Keeps those of the frames that are sound.
    pub fn add(&mut self, tracks: &[Track], frames: Vec<Frame>) {
        self.track = tracks.iter().find(|track| !track.is_video).cloned();
        let number = self.track.as_ref().map(|track| track.number);
        self.frames.extend(frames.into_iter().filter(|frame| Some(frame.track) == number));
    }

    /// Whether there is more than one part can hold.
    pub fn exceeds(&self, limit: Limit) -> bool {
        self.fitting(limit) < self.frames.len()
    }

    /// As much of the beginning as the limit allows, and at least one frame. Where more follows, it ends in a pause.
    pub fn first_part(&self, limit: Limit) -> Option<Part> {
        let track = self.track.as_ref().filter(|_| !self.frames.is_empty())?;
        let mut most = self.fitting(limit);
        loop {
            let frames = if most == self.frames.len() { most } else { self.pause_before(most).max(1) };
            let mut writer = Writer::new(std::slice::from_ref(track));
            self.frames[..frames].iter().for_each(|frame| writer.add(frame));
            let ends = writer.finish();
            let file = [ends.head, ends.tail].concat();
            if file.len() <= limit.bytes || frames == 1 {
                return Some(Part { file, frames });
            }
            // The container took it over the limit.
            most = frames - 1;
        }
    }

    /// Goes on to what follows [`Self::first_part`].
    pub fn pass(&mut self, part: Part) {
        self.frames.drain(..part.frames.min(self.frames.len()));
    }

    fn fitting(&self, limit: Limit) -> usize {
        let (first_ms, mut bytes) = (self.frames.first().map_or(0, |frame| frame.at_ms), 0);
        let fits = |frame: &&Frame| {
            bytes += frame.data.len();
            bytes <= limit.bytes && frame.at_ms.saturating_sub(first_ms) < limit.ms
        };
        self.frames.iter().take_while(fits).count()
    }

    /// Silence encodes small, so the smallest frames are where no word is cut in two. Stopping short of `end` keeps the
    /// last part from being too brief for a server to accept.
    fn pause_before(&self, end: usize) -> usize {
        let (from, to) = (end * 3 / 4, end * 19 / 20);
        let weight = |frames: &[Frame]| frames.iter().map(|frame| frame.data.len()).sum::<usize>();
        let stretches = self.frames[from..to].windows(PAUSE_FRAMES).enumerate().rev();
        stretches.min_by_key(|(_, frames)| weight(frames)).map_or(to, |(index, _)| from + index + PAUSE_FRAMES / 2)
    }
}
