//! What the background and the content script say to each other.
//!
//! Every request is answered at once. Waiting is the background's job, as timers in hidden tabs are slowed.

use crate::ids::{DocumentId, FrameId, NodeId, TabId};
use crate::input::Point;
use crate::{act, dev, resources};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Where an element is. It is void once its document has gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeAddress {
    pub tab: TabId,
    pub frame: FrameId,
    pub document: DocumentId,
    pub node: NodeId,
}

/// A request to the content script, which names its reply.
pub trait Ask: Into<Request> {
    type Reply: Wire;
}

macro_rules! requests {
    ($($name:ident($request:ty) -> $reply:ty;)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Request {
            $($name($request),)*
        }

        $(
            impl Ask for $request {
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
    Identify(Identify) -> DocumentId;
    Capture(crate::capture::Capture) -> Raw;
    Selection(crate::capture::Selection) -> String;
    CallFrames(CallFrames) -> Vec<Option<FrameId>>;
    HeardCall(HeardCall) -> Option<NodeId>;
    Presence(act::Presence) -> ();
    Watch(act::Watch) -> bool;
    Pulse(act::Pulse) -> act::Signs;
    Locate(act::Locate) -> Result<act::Spot, act::Obstacle>;
    Lift(act::Lift) -> Result<Point, act::Obstacle>;
    Landed(act::Landed) -> act::Landing;
    Perform(act::Perform) -> ();
    Probe(act::Probe) -> act::Probed;
    Focus(act::Focus) -> Result<(), act::Obstacle>;
    Inspect(act::Inspect) -> act::Field;
    Assign(act::Assign) -> bool;
    Scroll(act::Scroll) -> act::Scrolled;
    Outline(act::Outline) -> act::Outlines;
    Measure(act::Measure) -> act::Measures;
    AtStake(act::AtStake) -> act::Stakes;
    Conceal(act::Conceal) -> ();
    DocumentType(resources::DocumentType) -> String;
    ListMedia(resources::ListMedia) -> resources::Media;
    ReadBlob(resources::ReadBlob) -> Option<String>;
    SeekInput(resources::SeekInput) -> bool;
    GiveFile(resources::GiveFile) -> resources::Given;
    SeekWall(resources::SeekWall) -> Option<resources::Wall>;
    Select(dev::Select) -> NodeId;
    Source(dev::Source) -> String;
    Styles(dev::Styles) -> String;
    Highlight(dev::Highlight) -> String;
    AskHooks(dev::AskHooks) -> Option<String>;
    LoadScript(dev::LoadScript) -> ();
    AskConfidences(dev::AskConfidences) -> dev::Confidences;
    AddSheet(dev::AddSheet) -> dev::Patch;
    EditElement(dev::EditElement) -> dev::Patch;
    ListPatches(dev::ListPatches) -> Vec<dev::Patch>;
    Revert(dev::Revert) -> dev::Reverted;
}

/// Asks which document a frame holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identify;

/// Asks for the ids of these frame elements. Where the browser will not tell, each frame is posted `token` and its
/// element's id, which [`HeardCall`] then collects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallFrames {
    pub nodes: Vec<NodeId>,
    pub token: String,
}

/// Asks a frame for the element id that its parent posted with `token`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeardCall {
    pub token: String,
}

impl HeardCall {
    /// What a frame is posted whose element was not among those asked for.
    pub const NOT_MEANT: NodeId = NodeId(0);
}

/// A request as it is sent: the document that it is meant for, if that matters, and what is asked.
pub type Envelope = (Option<DocumentId>, Request);

/// Why the content script did not do what it was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The frame holds another document now, or the element has left it.
    Stale,
    /// The cause, and what to do.
    Failed(String),
}

/// How a request or a reply travels, unless it is [`Raw`]: in Postcard's format, a character for each byte.
///
/// Reading and writing JSON would take a quarter of the content script. Postcard names no fields, so these types can
/// have no serde attribute that skips, flattens or tags one.
pub trait Wire: Sized {
    fn encode(self) -> Result<String, Refusal>;
    fn decode(text: String) -> Result<Self, Refusal>;
}

impl<T: Serialize + DeserializeOwned> Wire for T {
    fn encode(self) -> Result<String, Refusal> {
        let bytes =
            postcard::to_allocvec(&self).map_err(|_| Refusal::Failed("A message could not be written.".into()))?;
        Ok(to_text(&bytes))
    }

    fn decode(text: String) -> Result<Self, Refusal> {
        postcard::from_bytes(&to_bytes(&text))
            .map_err(|_| Refusal::Failed("This page holds another version of the extension. Reload it.".into()))
    }
}

fn to_text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// A reply in a format of its own, passed on untouched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raw(pub String);

impl Wire for Raw {
    fn encode(self) -> Result<String, Refusal> {
        Ok(self.0)
    }

    fn decode(text: String) -> Result<Self, Refusal> {
        Ok(Self(text))
    }
}

/// Joins an outcome into one string. Its kind is the last character, so that a large reply is never copied.
pub fn seal(outcome: Result<String, Refusal>) -> String {
    let (mut text, kind) = match outcome {
        Ok(text) => (text, '+'),
        Err(Refusal::Stale) => (String::new(), '?'),
        Err(Refusal::Failed(text)) => (text, '!'),
    };
    text.push(kind);
    text
}

/// The reverse of [`seal`].
pub fn unseal(mut text: String) -> Result<String, Refusal> {
    match text.pop() {
        Some('+') => Ok(text),
        Some('?') => Err(Refusal::Stale),
        _ => Err(Refusal::Failed(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_travels_whole_and_a_cut_message_is_refused() {
        let message = (Some(300_u32), "\0é世界👋".to_owned());
        let mut text = message.clone().encode().unwrap();
        assert_eq!(Wire::decode(text.clone()), Ok(message));
        text.pop();
        assert!(<(Option<u32>, String)>::decode(text).is_err());
    }

    #[test]
    fn an_outcome_survives_sealing_whatever_it_ends_with() {
        for outcome in [Ok("世界!".into()), Ok(String::new()), Err(Refusal::Stale), Err(Refusal::Failed("a+".into()))]
        {
            assert_eq!(unseal(seal(outcome.clone())), outcome);
        }
    }
}
