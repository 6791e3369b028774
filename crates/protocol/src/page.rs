//! What the background and the content script say to each other.
//!
//! Every request is answered at once. Waiting is the background's job, as timers in hidden tabs are slowed.

use crate::capture::CaptureReply;
use crate::ids::{DocumentId, FrameId, NodeId, TabId};
use crate::input::Point;
use crate::{act, dev, resources, submission, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Identifies an element in the browser. It is invalid once its document has gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeAddress {
    pub tab: TabId,
    pub frame: FrameId,
    pub document: DocumentId,
    pub node: NodeId,
}

/// A request to the content script, tied to the type of its reply.
pub trait ContentRequest: Into<Request> {
    type Reply: WireFormat;
}

macro_rules! requests {
    ($($name:ident($request:ty) -> $reply:ty;)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Request {
            $($name($request),)*
        }

        $(
            impl ContentRequest for $request {
                type Reply = $reply;
            }

            impl From<$request> for Request {
                fn from(request: $request) -> Self {
                    Self::$name(request)
                }
            }
        )*
    };
}

requests! {
    GetDocumentId(GetDocumentId) -> DocumentId;
    Capture(crate::capture::Capture) -> CaptureReply;
    Selection(crate::capture::Selection) -> String;
    GetFrameIds(GetFrameIds) -> Vec<Option<FrameId>>;
    GetFrameOwner(GetFrameOwner) -> Option<NodeId>;
    RunIndicator(act::RunIndicator) -> ();
    WatchAction(act::WatchAction) -> bool;
    PollActivity(act::PollActivity) -> act::PageActivity;
    LocateElement(act::LocateElement) -> Result<act::PointerTarget, act::Obstacle>;
    MapFramePoint(act::MapFramePoint) -> Result<Point, act::Obstacle>;
    CheckPointer(act::CheckPointer) -> act::PointerOutcome;
    DispatchInput(act::DispatchInput) -> ();
    ProbeElement(act::ProbeElement) -> act::ProbedElement;
    Focus(act::Focus) -> Result<(), act::Obstacle>;
    InspectField(act::InspectField) -> act::Field;
    AssignField(act::AssignField) -> bool;
    ReadText(text::ReadText) -> text::FieldText;
    ReadAllRichText(text::ReadAllRichText) -> String;
    EditText(text::EditText) -> bool;
    Scroll(act::Scroll) -> act::ScrollOutcome;
    GetBounds(act::GetBounds) -> act::ElementBounds;
    GetViewport(act::GetViewport) -> act::ViewportMetrics;
    PreviewSubmission(submission::PreviewSubmission) -> submission::SubmissionPreview;
    MarkSecret(act::MarkSecret) -> ();
    GetDocumentType(resources::GetDocumentType) -> String;
    ListMedia(resources::ListMedia) -> resources::Media;
    ReadBlob(resources::ReadBlob) -> Option<String>;
    ReadCached(resources::ReadCached) -> Option<String>;
    HasOffered(resources::HasOffered) -> bool;
    StepAside(resources::StepAside) -> Option<Vec<resources::FieldState>>;
    RestoreFields(resources::RestoreFields) -> bool;
    ReleaseWindows(resources::ReleaseWindows) -> ();
    FindFileInput(resources::FindFileInput) -> bool;
    SetInputFile(resources::SetInputFile) -> resources::UploadOutcome;
    DetectChallenge(resources::DetectChallenge) -> Option<resources::Challenge>;
    QuerySelector(dev::QuerySelector) -> NodeId;
    GetMarkup(dev::GetMarkup) -> String;
    GetStyles(dev::GetStyles) -> String;
    Highlight(dev::Highlight) -> String;
    QueryHooks(dev::QueryHooks) -> Option<String>;
    LoadScript(dev::LoadScript) -> ();
    GetSensitiveValues(dev::GetSensitiveValues) -> dev::SensitiveValues;
    AddStyleSheet(dev::AddStyleSheet) -> dev::Patch;
    EditElement(dev::EditElement) -> dev::Patch;
    ListPatches(dev::ListPatches) -> Vec<dev::Patch>;
    RemovePatch(dev::RemovePatch) -> dev::RemovalOutcome;
}

/// Asks which document a frame holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetDocumentId;

/// Asks for the frame ids of these frame elements. If the browser has no API for that, each frame is posted `token` and
/// its element's id, which [`GetFrameOwner`] then collects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetFrameIds {
    pub nodes: Vec<NodeId>,
    pub token: String,
}

/// Asks a frame for the element id that its parent posted with `token`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetFrameOwner {
    pub token: String,
}

impl GetFrameOwner {
    /// The id that is posted to a frame whose element was not among those asked for.
    pub const NOT_REQUESTED: NodeId = NodeId(0);
}

/// A request as it is sent: the document that it is meant for, if that matters, and what is asked.
pub type Envelope = (Option<DocumentId>, Request);

/// Why the content script did not do what it was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ContentError {
    /// The frame holds another document now, or the element has left it.
    Stale,
    /// The message gives the cause and what to do.
    Failed(String),
}

/// How a request or a reply is encoded, unless it is a capture: in Postcard's format, one character per byte.
///
/// A JSON codec would be a quarter of the content script's size. Postcard names no fields, so these types can have no
/// serde attribute that skips, flattens or tags one.
pub trait WireFormat: Sized {
    fn encode(self) -> Result<String, ContentError>;
    fn decode(text: String) -> Result<Self, ContentError>;
}

impl<T: Serialize + DeserializeOwned> WireFormat for T {
    fn encode(self) -> Result<String, ContentError> {
        let bytes =
            postcard::to_allocvec(&self).map_err(|_| ContentError::Failed("A message could not be written.".into()))?;
        Ok(to_text(&bytes))
    }

    fn decode(text: String) -> Result<Self, ContentError> {
        postcard::from_bytes(&to_bytes(&text))
            .map_err(|_| ContentError::Failed("This page holds another version of the extension. Reload it.".into()))
    }
}

fn to_text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// Parts a capture's records from the rest, whose characters are all below it.
const END_OF_RECORDS: char = '\u{100}';

/// The records go first and as they are, so that a large capture is never copied.
impl WireFormat for CaptureReply {
    fn encode(self) -> Result<String, ContentError> {
        let Self { serial, messages, mut records, repeats } = self;
        records.push(END_OF_RECORDS);
        Ok(records + &(serial, messages, repeats).encode()?)
    }

    fn decode(mut records: String) -> Result<Self, ContentError> {
        let rest = records.split_off(records.rfind(END_OF_RECORDS).unwrap_or(records.len()));
        let (serial, messages, repeats) = WireFormat::decode(rest.trim_start_matches(END_OF_RECORDS).to_owned())?;
        Ok(Self { serial, messages, records, repeats })
    }
}

/// Encodes a result as one string. The tag is the last character, so that a large reply is never copied.
pub fn encode_result(result: Result<String, ContentError>) -> String {
    let (mut text, kind) = match result {
        Ok(text) => (text, '+'),
        Err(ContentError::Stale) => (String::new(), '?'),
        Err(ContentError::Failed(text)) => (text, '!'),
    };
    text.push(kind);
    text
}

/// The reverse of [`encode_result`].
pub fn decode_result(mut text: String) -> Result<String, ContentError> {
    match text.pop() {
        Some('+') => Ok(text),
        Some('?') => Err(ContentError::Stale),
        _ => Err(ContentError::Failed(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_travels_whole_and_a_cut_message_is_refused() {
        let message = (Some(300_u32), "\0é世界👋".to_owned());
        let mut text = message.clone().encode().unwrap();
        assert_eq!(WireFormat::decode(text.clone()), Ok(message));
        text.pop();
        assert!(<(Option<u32>, String)>::decode(text).is_err());
    }

    #[test]
    fn a_capture_travels_whole_whatever_its_texts_hold() {
        let text = format!("世界{END_OF_RECORDS}");
        let reply = CaptureReply { serial: Some(7), messages: vec![text.clone()], records: text, repeats: Vec::new() };
        assert_eq!(CaptureReply::decode(reply.clone().encode().unwrap()), Ok(reply));
    }

    #[test]
    fn a_result_survives_encoding_whatever_it_ends_with() {
        for result in
            [Ok("世界!".into()), Ok(String::new()), Err(ContentError::Stale), Err(ContentError::Failed("a+".into()))]
        {
            assert_eq!(decode_result(encode_result(result.clone())), result);
        }
    }
}
