//! Writes frames as a WebM file with a duration and an index.

use crate::ebml::{self, element, integer, parent};
use crate::frame::{Frame, KEYFRAME, Track};
use std::collections::BTreeMap;

const CLUSTER_MS: u64 = 5_000;
/// The last frame is assumed to last as long as the gap before it, up to this limit. A still screen leaves long gaps.
const MAX_FRAME_MS: u64 = 120;
const APP: &[u8] = b"Outrigger";

/// The complete file is `head`, then everything that [`Writer::take`] returned, then `tail`.
pub struct HeadAndTail {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
    pub duration_ms: u64,
}

pub struct Writer {
    tracks: Vec<Track>,
    /// The time of the first frame, which becomes 0.
    origin_ms: Option<u64>,
    /// The time and the body of the cluster being filled.
    cluster: Option<(u64, Vec<u8>)>,
    ready: Vec<u8>,
    clusters_bytes: u64,
    /// The seek points: a time, a track, and a byte offset from the first cluster.
    cues: Vec<(u64, u64, u64)>,
    /// The time of each track's latest frame.
    latest_ms: BTreeMap<u64, u64>,
    duration_ms: u64,
}

impl Writer {
    pub fn new(tracks: &[Track]) -> Self {
        Self {
            tracks: tracks.to_vec(),
            origin_ms: None,
            cluster: None,
            ready: Vec::new(),
            clusters_bytes: 0,
            cues: Vec::new(),
            latest_ms: BTreeMap::new(),
            duration_ms: 0,
        }
    }

    pub fn add(&mut self, frame: &Frame) {
        let at_ms = frame.at_ms.saturating_sub(*self.origin_ms.get_or_insert(frame.at_ms));
        let video = self.tracks.iter().find(|track| track.is_video).map(|track| track.number);
        let is_video_keyframe = video == Some(frame.track) && frame.flags & KEYFRAME != 0;
        if is_video_keyframe || self.cluster.as_ref().is_none_or(|(start_ms, _)| start_ms.abs_diff(at_ms) >= CLUSTER_MS)
        {
            self.close_cluster();
            if is_video_keyframe || video.is_none() {
                self.cues.push((at_ms, frame.track, self.clusters_bytes));
            }
        }
        let (start_ms, body) = self.cluster.get_or_insert_with(|| (at_ms, integer(ebml::TIMESTAMP, at_ms)));
        // Tracks are interleaved loosely, so this can be negative. It is within `CLUSTER_MS`.
        let offset = (at_ms.wrapping_sub(*start_ms) as i16).to_be_bytes();
        let block = [&ebml::vint(frame.track), &offset[..], &[frame.flags], &frame.data].concat();
        body.extend(element(ebml::SIMPLE_BLOCK, &block));

        let gap_ms = at_ms.saturating_sub(self.latest_ms.insert(frame.track, at_ms).unwrap_or(at_ms));
        self.duration_ms = self.duration_ms.max(at_ms + gap_ms.clamp(1, MAX_FRAME_MS));
    }

    /// How many bytes [`Self::take`] would give.
    pub fn ready_bytes(&self) -> usize {
        self.ready.len()
    }

    /// The clusters that were completed since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.ready)
    }

    pub fn finish(mut self) -> HeadAndTail {
        self.close_cluster();
        let info = parent(
            ebml::INFO,
            &[
                integer(ebml::TIMESTAMP_SCALE, ebml::NS_PER_MS),
                element(ebml::DURATION, &(self.duration_ms as f64).to_be_bytes()),
                element(ebml::MUXING_APP, APP),
                element(ebml::WRITING_APP, APP),
            ],
        );
        let entries: Vec<_> = self.tracks.iter().map(|track| element(ebml::TRACK_ENTRY, &track.entry)).collect();
        let tracks = parent(ebml::TRACKS, &entries);

        // Offsets count from the start of the segment's body.
        let info_at = seek_head([0; 3]).len() as u64;
        let tracks_at = info_at + info.len() as u64;
        let clusters_at = tracks_at + tracks.len() as u64;
        let cues_at = clusters_at + self.clusters_bytes;
        let point = |&(at_ms, track, offset_bytes): &(u64, u64, u64)| {
            let position =
                [integer(ebml::CUE_TRACK, track), integer(ebml::CUE_CLUSTER_POSITION, clusters_at + offset_bytes)];
            parent(ebml::CUE_POINT, &[integer(ebml::CUE_TIME, at_ms), parent(ebml::CUE_TRACK_POSITIONS, &position)])
        };
        let cues = parent(ebml::CUES, &self.cues.iter().map(point).collect::<Vec<_>>());

        let kind = [
            element(ebml::DOC_TYPE, b"webm"),
            integer(ebml::DOC_TYPE_VERSION, 4),
            integer(ebml::DOC_TYPE_READ_VERSION, 2),
        ];
        let segment = ebml::header(ebml::SEGMENT, cues_at + cues.len() as u64);
        let head = [parent(ebml::HEADER, &kind), segment, seek_head([info_at, tracks_at, cues_at]), info, tracks];
        HeadAndTail { head: head.concat(), tail: [self.ready, cues].concat(), duration_ms: self.duration_ms }
    }

    fn close_cluster(&mut self) {
        if let Some((_, body)) = self.cluster.take() {
            let cluster = element(ebml::CLUSTER, &body);
            self.clusters_bytes += cluster.len() as u64;
            self.ready.extend(cluster);
        }
    }
}

/// Its length does not depend on the offsets, so it can be measured before they are known.
fn seek_head(offsets: [u64; 3]) -> Vec<u8> {
    let seek = |(id, offset_bytes): (u32, u64)| {
        let fields =
            [element(ebml::SEEK_ID, &id.to_be_bytes()), element(ebml::SEEK_POSITION, &offset_bytes.to_be_bytes())];
        parent(ebml::SEEK, &fields)
    };
    let seeks: Vec<_> = [ebml::INFO, ebml::TRACKS, ebml::CUES].into_iter().zip(offsets).map(seek).collect();
    parent(ebml::SEEK_HEAD, &seeks)
}
