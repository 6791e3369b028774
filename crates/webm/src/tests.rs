//! Streams shaped like a browser's. The browser tests give real ones to ffprobe.

use crate::ebml::{self, children, element, integer, parent, unsigned};
use crate::frame::KEYFRAME;
use crate::*;
use proptest::prelude::*;

const PICTURE: u64 = 1;
const SOUND: u64 = 2;
const PIXEL_WIDTH: u32 = 0xB0;

fn unsized_start(id: u32) -> Vec<u8> {
    [&id.to_be_bytes()[..], &[1, 255, 255, 255, 255, 255, 255, 255]].concat()
}

/// Sound every 20 ms, with a pause at 7 s. A picture every 100 ms, of which every 20th is a key.
fn frames(length_ms: u64) -> Vec<Frame> {
    let at = |at_ms: u64| {
        let size = if (7_000..7_200).contains(&at_ms) { 3 } else { 200 };
        let sound = Frame { track: SOUND, at_ms, flags: KEYFRAME, data: vec![at_ms as u8; size] };
        let flags = if at_ms.is_multiple_of(2_000) { KEYFRAME } else { 0 };
        let picture = Frame { track: PICTURE, at_ms, flags, data: b"picture".repeat(40) };
        at_ms.is_multiple_of(100).then_some(picture).into_iter().chain([sound])
    };
    (0..length_ms).step_by(20).flat_map(at).collect()
}

/// Pictures come as block groups, as Chrome gives those that may be transparent.
fn stream(frames: &[Frame]) -> Vec<u8> {
    let video = || parent(ebml::VIDEO, &[integer(ebml::ALPHA_MODE, 1), integer(PIXEL_WIDTH, 640)]);
    let track = |n| parent(ebml::TRACK_ENTRY, &[integer(ebml::TRACK_NUMBER, n), integer(ebml::TRACK_TYPE, n), video()]);
    let mut parts = vec![
        parent(ebml::HEADER, &[element(ebml::DOC_TYPE, b"webm")]),
        unsized_start(ebml::SEGMENT),
        parent(ebml::INFO, &[integer(ebml::TIMESTAMP_SCALE, ebml::NS_PER_MS / 2)]),
        parent(ebml::TRACKS, &[track(PICTURE), track(SOUND)]),
    ];
    for cluster in frames.chunks(70) {
        let start_ms = cluster[cluster.len() / 2].at_ms;
        parts.extend([unsized_start(ebml::CLUSTER), integer(ebml::TIMESTAMP, start_ms * 2)]);
        for frame in cluster {
            let offset = ((frame.at_ms as i64 - start_ms as i64) as i16 * 2).to_be_bytes();
            let block = |flags| [&ebml::vint(frame.track), &offset[..], &[flags], &frame.data].concat();
            let reference = if frame.flags == KEYFRAME { vec![] } else { integer(ebml::REFERENCE_BLOCK, 1) };
            parts.push(match frame.track {
                PICTURE => parent(ebml::BLOCK_GROUP, &[element(ebml::BLOCK, &block(0)), reference]),
                _ => element(ebml::SIMPLE_BLOCK, &block(frame.flags)),
            });
        }
    }
    parts.concat()
}

/// The file, and the most that was held of it at once.
fn finalise(stream: &[u8], chunk_bytes: usize) -> Result<(Vec<u8>, usize), Malformed> {
    let (mut reader, mut writer, mut pieces) = (Reader::default(), None, Vec::new());
    for chunk in stream.chunks(chunk_bytes) {
        for frame in reader.push(chunk)? {
            let writer = writer.get_or_insert_with(|| Writer::new(reader.tracks()));
            writer.add(&frame);
            pieces.push(writer.take());
        }
    }
    let Some(HeadAndTail { head, tail, .. }) = writer.map(Writer::finish) else { return Ok((Vec::new(), 0)) };
    let most = pieces.iter().chain([&tail]).map(Vec::len).max().unwrap();
    Ok(([head, pieces.concat(), tail].concat(), most))
}

fn read(file: &[u8]) -> Vec<Frame> {
    Reader::default().push(file).unwrap()
}

fn find<'a>(bytes: &'a [u8], path: &[u32]) -> &'a [u8] {
    path.iter().fold(bytes, |parent, id| children(parent, *id).next().unwrap())
}

fn duration_ms(file: &[u8]) -> f64 {
    f64::from_be_bytes(find(file, &[ebml::SEGMENT, ebml::INFO, ebml::DURATION]).try_into().unwrap())
}

#[test]
fn a_stream_gains_its_duration_and_an_index_and_is_never_held_whole() {
    let (file, most_held) = finalise(&stream(&frames(70_000)), 4096).unwrap();
    assert_eq!((read(&file), duration_ms(&file)), (frames(70_000), 70_000.0));
    assert!(most_held < file.len() / 30, "{most_held}");

    let segment = find(&file, &[ebml::SEGMENT]);
    assert!(file.ends_with(segment));
    assert_eq!(find(segment, &[ebml::TRACKS, ebml::TRACK_ENTRY, ebml::VIDEO]), integer(PIXEL_WIDTH, 640));
    let at = |place: &[u8]| &segment[unsigned(place) as usize..];
    let leads = |seek| at(find(seek, &[ebml::SEEK_POSITION])).starts_with(find(seek, &[ebml::SEEK_ID]));
    assert_eq!(children(find(segment, &[ebml::SEEK_HEAD]), ebml::SEEK).map(leads).collect::<Vec<_>>(), [true; 3]);
    let cue = |point| {
        let place = at(find(point, &[ebml::CUE_TRACK_POSITIONS, ebml::CUE_CLUSTER_POSITION]));
        assert_eq!(find(place, &[ebml::CLUSTER, ebml::SIMPLE_BLOCK])[..4], [0x81, 0, 0, KEYFRAME]);
        assert_eq!(find(place, &[ebml::CLUSTER, ebml::TIMESTAMP]), find(point, &[ebml::CUE_TIME]));
        unsigned(find(point, &[ebml::CUE_TIME]))
    };
    let cues: Vec<_> = children(find(segment, &[ebml::CUES]), ebml::CUE_POINT).map(cue).collect();
    assert_eq!(cues, (0..70_000).step_by(2_000).collect::<Vec<_>>());
}

#[test]
fn late_frames_and_long_stills_keep_their_times() {
    let frame = |(track, at_ms, flags)| Frame { track, at_ms, flags, data: vec![1] };
    let given =
        [(PICTURE, 0, KEYFRAME), (PICTURE, 2_000, KEYFRAME), (SOUND, 1_900, KEYFRAME), (PICTURE, 90_000, 0)].map(frame);
    let mut reader = Reader::default();
    reader.push(&stream(&[])).unwrap();
    let mut writer = Writer::new(reader.tracks());
    given.iter().for_each(|frame| writer.add(frame));
    let HeadAndTail { head, tail, duration_ms } = writer.finish();
    assert_eq!((read(&[head, tail].concat()), duration_ms), (given.to_vec(), 90_120));
}

#[test]
fn what_is_not_webm_is_refused_with_its_place() {
    let good = stream(&frames(100));
    let at = good.len() as u64;
    for bad in [vec![0], ebml::header(ebml::SIMPLE_BLOCK, 1 << 40), element(ebml::SIMPLE_BLOCK, &[0x89, 0, 0, 0])] {
        assert_eq!(finalise(&[good.clone(), bad].concat(), 7), Err(Malformed { at }));
    }
    assert_eq!(finalise(b"RIFF....WAVE", 7), Err(Malformed { at: 0 }));
}

fn sound_parts(stream: &[u8], limit: PartLimit) -> Result<Vec<Vec<u8>>, Malformed> {
    let (mut reader, mut sound, mut files) = (Reader::default(), AudioSplitter::default(), Vec::new());
    let mut chunks = stream.chunks(1000);
    loop {
        while !sound.exceeds(limit)
            && let Some(chunk) = chunks.next()
        {
            let frames = reader.push(chunk)?;
            sound.add(reader.tracks(), frames);
        }
        let Some(part) = sound.first_part(limit) else { return Ok(files) };
        files.push(part.file.clone());
        sound.advance(part);
    }
}

#[test]
fn sound_is_cut_in_a_pause_and_each_part_starts_at_zero() {
    let parts = sound_parts(&stream(&frames(12_000)), PartLimit { bytes: 1 << 20, ms: 9_000 }).unwrap();
    assert_eq!(parts.iter().map(|part| duration_ms(part)).collect::<Vec<_>>(), [7_140.0, 4_860.0]);
    assert_eq!(read(&parts[1])[0].at_ms, 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stream_that_ends_anywhere_keeps_its_whole_frames(kept in 0..60usize, into in 0..200usize, chunk in 1..900usize) {
        let all = frames(1_100);
        let whole = stream(&all[..=kept]);
        let (file, _) = finalise(&whole[..whole.len() - 1 - into], chunk).unwrap();
        prop_assert_eq!(read(&file), &all[..kept]);
    }

    #[test]
    fn parts_fit_the_limit_and_hold_all_the_sound_and_nothing_else(bytes in 600..60_000usize) {
        let all = frames(4_000);
        let parts = sound_parts(&stream(&all), PartLimit { bytes, ms: 60_000 }).unwrap();
        prop_assert!(parts.iter().all(|part| part.len() <= bytes));
        let audio_read: Vec<_> = parts.iter().flat_map(|part| read(part)).map(|frame| frame.data).collect();
        let sound: Vec<_> = all.into_iter().filter(|frame| frame.track == SOUND).map(|frame| frame.data).collect();
        prop_assert_eq!(audio_read, sound);
    }

    #[test]
    fn damage_is_refused_or_gives_a_readable_file(changes in prop::collection::vec((0..400usize, any::<u8>()), 1..6)) {
        let mut damaged = stream(&frames(200));
        changes.into_iter().for_each(|(at, byte)| damaged[at] = byte);
        let video = finalise(&damaged, 64).map(|(file, _)| vec![file]);
        let sound = sound_parts(&damaged, PartLimit { bytes: 900, ms: 100 });
        for file in [video, sound].into_iter().flatten().flatten() {
            prop_assert!(Reader::default().push(&file).is_ok());
        }
    }
}
