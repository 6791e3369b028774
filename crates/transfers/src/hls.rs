//! Joins the segments of an HLS stream into a file.

use crate::error::TransferError;
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::plan::FetchPlan;
use crate::request::{MAX_MEGABYTES, RequestParts, fetch};
use m3u8_rs::{AlternativeMediaType, ByteRange, KeyMethod, MasterPlaylist, MediaPlaylist, Playlist};

pub const PROTECTED: &str = "The video is encrypted or under DRM, and such videos are never saved.";

fn failed(text: &str) -> TransferError {
    TransferError::Failed(text.to_owned())
}

/// A playlist, with the address that its parts are relative to.
async fn load(fetcher: &Fetcher, plan: &FetchPlan) -> Result<(FetchPlan, Playlist), TransferError> {
    let fetched = fetch(fetcher, plan, RequestParts::get()).await?;
    let playlist =
        m3u8_rs::parse_playlist_res(&fetched.bytes).map_err(|_| failed("The video's playlist is garbled."))?;
    Ok((plan.follow_to(fetcher, fetched.url).await?, playlist))
}

async fn part(fetcher: &Fetcher, list: &FetchPlan, address: &str) -> Result<FetchPlan, TransferError> {
    list.follow_to(fetcher, list.url.join(address).map_err(|_| failed("The video's playlist is garbled."))?).await
}

/// The video among `playlists` that is as long as the one on the page: a feed also loads those that come next. Master
/// playlists are tried first. Sound that is kept apart comes as a second file.
pub async fn join(
    fetcher: &Fetcher,
    playlists: &[FetchPlan],
    seconds: Option<u32>,
) -> Result<Vec<FetchedFile>, TransferError> {
    let mut loaded = Vec::new();
    for plan in playlists {
        loaded.push(load(fetcher, plan).await);
    }
    loaded.sort_by_key(|it| (it.is_err(), matches!(it, Ok((_, Playlist::MediaPlaylist(_))))));
    for candidate in loaded {
        let tracks = match candidate? {
            (list, Playlist::MediaPlaylist(only)) => vec![("video", list, only)],
            (list, Playlist::MasterPlaylist(master)) => best_tracks(fetcher, &list, &master).await?,
        };
        let length =
            tracks.iter().take(1).flat_map(|(.., video)| &video.segments).map(|it| f64::from(it.duration)).sum::<f64>();
        if seconds.is_none_or(|seconds| (length - f64::from(seconds)).abs() < 2.0) {
            let mut files = Vec::new();
            for (name, list, playlist) in &tracks {
                files.push(track(fetcher, list, playlist, name).await?);
            }
            return Ok(files);
        }
    }
    Err(failed("No playlist that the page loaded is this video's. Open the post's own page, and play it."))
}

async fn best_tracks(
    fetcher: &Fetcher,
    list: &FetchPlan,
    master: &MasterPlaylist,
) -> Result<Vec<(&'static str, FetchPlan, MediaPlaylist)>, TransferError> {
    let videos = master.variants.iter().filter(|variant| !variant.is_i_frame);
    let best = videos.max_by_key(|variant| (variant.resolution.map(|size| size.height), variant.bandwidth));
    let best = best.ok_or_else(|| failed("The playlist lists no video."))?;
    let sounds = master.alternatives.iter().filter(|it| it.media_type == AlternativeMediaType::Audio);
    let sound = sounds.filter(|it| best.audio.as_ref() == Some(&it.group_id)).min_by_key(|it| !it.default);
    let mut files = Vec::new();
    for (name, address) in [("video", Some(&best.uri)), ("sound", sound.and_then(|sound| sound.uri.as_ref()))] {
        let Some(address) = address else { continue };
        match load(fetcher, &part(fetcher, list, address).await?).await? {
            (list, Playlist::MediaPlaylist(playlist)) => files.push((name, list, playlist)),
            (_, Playlist::MasterPlaylist(_)) => return Err(failed("The video's playlist is garbled.")),
        }
    }
    Ok(files)
}

/// Each address to fetch, in order, with the first and last byte wanted of it.
type Pieces<'a> = Vec<(&'a str, Option<(u64, u64)>)>;

fn pieces(playlist: &MediaPlaylist) -> Result<Pieces<'_>, TransferError> {
    if playlist.segments.iter().filter_map(|segment| segment.key.as_ref()).any(|key| key.method != KeyMethod::None) {
        return Err(failed(PROTECTED));
    }
    if !playlist.end_list || playlist.segments.is_empty() {
        return Err(failed("The video is live, so it has no end to save up to."));
    }
    let (mut pieces, mut next) = (Vec::new(), 0);
    for segment in &playlist.segments {
        let start = segment.map.iter().map(|map| (&map.uri, &map.byte_range));
        for (address, range) in start.chain([(&segment.uri, &segment.byte_range)]) {
            let range = range.as_ref().map(|ByteRange { length, offset }| {
                let first = offset.unwrap_or(next);
                next = first.saturating_add(*length);
                (first, next.saturating_sub(1))
            });
            pieces.push((address.as_str(), range));
        }
    }
    Ok(pieces)
}

async fn track(
    fetcher: &Fetcher,
    list: &FetchPlan,
    playlist: &MediaPlaylist,
    name: &str,
) -> Result<FetchedFile, TransferError> {
    let mut bytes = Vec::new();
    for (address, range) in pieces(playlist)? {
        let headers = range.iter().map(|(first, last)| ("Range".into(), format!("bytes={first}-{last}"))).collect();
        let piece =
            fetch(fetcher, &part(fetcher, list, address).await?, RequestParts { headers, ..RequestParts::get() })
                .await?;
        // A server that knows no ranges sends the whole.
        let wanted = range.and_then(|(first, last)| piece.bytes.get(first as usize..=last as usize));
        bytes.extend(wanted.unwrap_or(&piece.bytes));
        if bytes.len() > MAX_MEGABYTES << 20 {
            return Err(TransferError::Failed(format!(
                "The video is larger than {MAX_MEGABYTES} MB, which is the limit."
            )));
        }
    }
    let is_mp4 = playlist.segments.iter().any(|segment| segment.map.is_some());
    let (extension, media_type) = if is_mp4 { ("mp4", "video/mp4") } else { ("ts", "video/mp2t") };
    Ok(FetchedFile::named(list.url.clone(), Some(format!("{name}.{extension}")), media_type.into(), bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playlist(lines: &str) -> MediaPlaylist {
        m3u8_rs::parse_media_playlist_res(format!("#EXTM3U\n#EXT-X-TARGETDURATION:4\n{lines}\n").as_bytes()).unwrap()
    }

    #[test]
    fn ranges_follow_on_from_each_other() {
        let playlist = playlist(
            "#EXT-X-MAP:URI=\"start\"\n#EXTINF:4,\n#EXT-X-BYTERANGE:10@5\nall\n#EXTINF:4,\n#EXT-X-BYTERANGE:3\nall\n#EXT-X-ENDLIST",
        );
        assert_eq!(pieces(&playlist).unwrap(), [("start", None), ("all", Some((5, 14))), ("all", Some((15, 17)))]);
    }

    #[test]
    fn encrypted_and_live_streams_are_refused() {
        let key = "#EXT-X-KEY:METHOD=SAMPLE-AES,URI=\"skd://key\"\n#EXTINF:4,\na\n#EXT-X-ENDLIST";
        assert_eq!(pieces(&playlist(key)), Err(failed(PROTECTED)));
        assert!(pieces(&playlist("#EXTINF:4,\na")).unwrap_err().to_string().contains("live"));
    }
}
