//! What Dev mode asks of a page, and the patches that it leaves there.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// A content script says this to the panels when its patches may have changed. They then ask for the list.
pub const PATCHES_MESSAGE: &str = "patches";

/// Finds the one element, rendered or not, that matches `selector` below `within` or in the document. Without a
/// selector, the document's root.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Select {
    pub within: Option<NodeId>,
    pub selector: Option<String>,
}

/// Asks for an element's markup as it is now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source(pub NodeId);

/// Asks for a report on an element's box, styles and ancestors, with these computed properties besides the usual.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Styles {
    pub node: NodeId,
    pub properties: Vec<String>,
}

/// Draws a box over an element for a few seconds. The reply names the element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Highlight(pub NodeId);

/// A question for `dev-hooks.js`. The reply is JSON that the page could have forged, or `None` if no hooks answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AskHooks {
    Console,
    /// The requests that the browser has timed for this document.
    Timings,
    Bodies,
    Listeners(NodeId),
    /// Has them run the script that comes with this token.
    Expect(String),
    /// How that script ended.
    Outcome,
}

/// Runs this source among the page's own scripts. Only Firefox lets that past a content security policy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadScript(pub String);

/// Asks for the values that must be masked in whatever else the document tells.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskConfidences;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Confidences {
    /// What password and card fields hold or held.
    pub fields: Vec<String>,
    /// As `document.cookie` has them.
    pub cookies: String,
}

/// Adds a style sheet to the document or shadow root that holds the node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AddSheet {
    pub node: NodeId,
    pub css: String,
}

/// All of it is done, or none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EditElement {
    pub node: NodeId,
    /// An empty value removes the property.
    pub styles: Vec<(String, String)>,
    /// Each with whether the element is to have it.
    pub classes: Vec<(String, bool)>,
    /// `None` removes the attribute.
    pub attributes: Vec<(String, Option<String>)>,
}

/// Asks for the document's patches, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListPatches;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Revert(pub String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reverted {
    Exactly,
    /// The page had changed these attributes since, and that is undone too.
    Over(Vec<String>),
    /// Nothing was done: this later patch changed the same attribute.
    Beneath(String),
    NoSuchPatch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// No other document has it.
    pub id: String,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Sheet {
        css: String,
    },
    Element {
        /// It matched the element alone, before the patch.
        selector: String,
        /// The inline styles that were set, as a style sheet would have them.
        declarations: Vec<String>,
        attributes: Vec<Attribute>,
    },
}

/// `None` where the element does not have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribute {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Whether a header, parameter, key or field of this name is likely to hold a credential.
pub fn is_sensitive(name: &str) -> bool {
    const WITHIN: [&str; 14] = [
        "token",
        "secret",
        "password",
        "passwd",
        "cookie",
        "authorization",
        "credential",
        "signature",
        "csrf",
        "xsrf",
        "sessid",
        "sessionid",
        "apikey",
        "cardnumber",
    ];
    const ENDINGS: [&str; 3] = ["accesskey", "privatekey", "session"];
    const WORDS: [&str; 10] = ["auth", "cvc", "cvv", "jwt", "nonce", "otp", "pass", "pwd", "sid", "sig"];
    let name = name.to_ascii_lowercase();
    let words = || name.split(|character: char| !character.is_ascii_alphanumeric());
    let joined: String = words().collect();
    // CORS headers name credentials, and hold none.
    !name.starts_with("access-control-")
        && (WITHIN.iter().any(|part| joined.contains(part))
            || ENDINGS.iter().any(|ending| joined.ends_with(ending))
            || words().any(|word| WORDS.contains(&word)))
}
