//! Requests to the content script for getting files out of a page and into it, and for detecting challenges.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// Asks for the media type of a frame's document.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GetDocumentType;

/// Asks for the media that an element shows or links to. Without an element, for those of the open post.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListMedia(pub Option<NodeId>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    /// The base URL for relative addresses.
    pub base: String,
    pub items: Vec<MediaItem>,
    /// The HLS playlists that the page has loaded, the latest last.
    pub playlists: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MediaItem {
    pub is_video: bool,
    /// The URL that the page currently displays.
    pub address: String,
    /// The `srcset` attributes of a picture.
    pub sets: Vec<String>,
    /// The sources of a video, each with whatever states its size.
    pub sources: Vec<(String, String)>,
    /// The file name that a link suggests.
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
    pub max_bytes: u32,
}

/// Asks for a file of a known size from Firefox's cache, in base64. The reply is `None` until it has been read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadCached {
    pub address: String,
    pub size_bytes: u32,
}

/// A blob comes from the page in one message, which Chrome limits to 64 MB.
pub const MAX_BLOB_BYTES: u32 = 40 << 20;

/// Asks whether the frame has made or linked to a `blob:` or `data:` address during the run, given its beginning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HasOffered(pub String);

/// Asks whether the page may be left and come back to: a button has just sent one of its forms, so it must expect to be
/// replaced, and it has no other long text that was typed. If so, the reply is what its fields hold.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StepAside;

/// Gives a page that was loaded anew what its fields held. The reply is `false` while it is loading.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RestoreFields(pub Vec<FieldState>);

/// What a field or an option holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FieldState {
    /// Its type and name, and the value that it stands for if it is one to choose.
    pub key: String,
    /// For one to choose, this is empty unless it is chosen.
    pub value: String,
}

/// In Firefox, a link with `download` is loaded in a hidden frame. Its address gets this, and then the file name.
pub const DOWNLOAD_FRAGMENT: &str = "#outrigger-download=";

/// Says that the window which the frame opened is under the debugger, and may load its address.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReleaseWindows;

/// Asks whether there is a file input to fill: the element's own, or one whose picker the action would have opened.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FindFileInput(pub NodeId);

/// Puts a file into the input that [`FindFileInput`] found, or else drops it on the element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetInputFile {
    pub node: NodeId,
    pub name: String,
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UploadOutcome {
    Chosen,
    Dropped,
    Disabled,
    Unwanted,
}

/// Asks whether a frame shows something that only a person may complete, such as a CAPTCHA or a sign-in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DetectChallenge;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Challenge {
    Recaptcha,
    Hcaptcha,
    Turnstile,
    Picture,
    Code,
    SignIn,
    /// The page is loading, and may yet show one.
    Unknown,
}
