//! The requests by which files come out of a page and go into it, and by which its walls are seen.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// Asks for the media type of a frame's document.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DocumentType;

/// Asks what an element shows or leads to, or else for the pictures and videos of the open post.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListMedia(pub Option<NodeId>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    /// What relative addresses start from.
    pub base: String,
    pub items: Vec<Medium>,
    /// The HLS playlists that the page has loaded, the latest last.
    pub playlists: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Medium {
    pub is_video: bool,
    /// The rendition in use.
    pub address: String,
    /// The `srcset` attributes of a picture.
    pub sets: Vec<String>,
    /// The sources of a video, each with whatever states its size.
    pub sources: Vec<(String, String)>,
    /// What a link says that its file is called.
    pub name: String,
    /// A video's length, once it is known.
    pub seconds: Option<u32>,
    /// It plays under DRM.
    pub protected: bool,
}

/// Asks for what is at a `blob:` address of the frame's, in base64. The reply is `None` until it has been read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadBlob {
    pub address: String,
    pub most_bytes: u32,
}

/// Asks whether there is a file input to fill: the element's own, or one whose picker the action would have opened.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SeekInput(pub NodeId);

/// Puts a file into the input that [`SeekInput`] found, or else drops it on the element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GiveFile {
    pub node: NodeId,
    pub name: String,
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Given {
    Chosen,
    Dropped,
    Disabled,
    Unwanted,
}

/// Asks what in a frame only a person may get past.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SeekWall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wall {
    Recaptcha,
    Hcaptcha,
    Turnstile,
    Picture,
    Code,
    SignIn,
    /// The page is loading, and may yet show one.
    Unknown,
}
