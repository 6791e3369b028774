//! Work that leaves the page: fetching, research, documents, downloads, uploads and hand-overs.

mod documents;
mod downloads;
mod end_to_end;
mod fetching;
mod hand_over;
mod kept_downloads;
mod tables;
mod uploads;

use tests::Request;
use tests::prelude::*;
use tests::scenarios::checks::*;
use tests::scenarios::files::*;
use tests::scenarios::pdf;

/// It uses `showOpenFilePicker` and `showSaveFilePicker` where they exist.
const FS_ACCESS: &str = "browser-fs-access@0.39.0";

/// Checks that a multipart request holds exactly this file.
#[track_caller]
fn assert_uploaded(post: &Request, name: &str, media_type: &str, bytes: &[u8]) {
    let part =
        [format!("filename=\"{name}\"\r\nContent-Type: {media_type}\r\n\r\n").as_bytes(), bytes, b"\r\n--"].concat();
    assert!(post.bytes.windows(part.len()).any(|window| window == part), "{:.600}", post.body);
}
