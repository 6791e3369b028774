//! What Dev mode asks of a page, and the patches that it leaves there.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// The message that a content script sends to the panels when its patches may have changed. They then ask for the list.
pub const PATCHES_MESSAGE: &str = "patches";

/// Finds the one element, rendered or not, that matches `selector` below `within` or in the document. Without a
/// selector, the document's root.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QuerySelector {
    pub within: Option<NodeId>,
    pub selector: Option<String>,
}

/// Asks for an element's markup as it is now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetMarkup(pub NodeId);

/// Asks for a report on an element's box, styles and ancestors, with these computed properties besides the usual.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetStyles {
    pub node: NodeId,
    pub properties: Vec<String>,
}

/// Draws a box over an element for a few seconds. The reply names the element.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Highlight(pub NodeId);

/// A question for `dev-hooks.js`. The reply is JSON that the page could have forged, or `None` if no hooks answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum QueryHooks {
    Console,
    /// The requests that the browser has timed for this document.
    Timings,
    Bodies,
    Listeners(NodeId),
    /// Tells the hooks to run the script that will arrive with this token.
    Expect(String),
    /// How that script ended.
    Outcome,
}

/// Runs this source as one of the page's own scripts. Only Firefox lets it bypass a content security policy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadScript(pub String);

/// Asks for the values that must be masked in everything else that is read from the document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GetSensitiveValues;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SensitiveValues {
    /// What password and card fields hold or held.
    pub fields: Vec<String>,
    /// As `document.cookie` has them.
    pub cookies: String,
}

/// Adds a style sheet to the document or shadow root that holds the node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AddStyleSheet {
    pub node: NodeId,
    pub css: String,
}

/// Changes an element's styles, classes and attributes. Either all of the changes are applied, or none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EditElement {
    pub node: NodeId,
    /// An empty value removes the property.
    pub styles: Vec<(String, String)>,
    /// Each class, and whether to add or remove it.
    pub classes: Vec<(String, bool)>,
    /// `None` removes the attribute.
    pub attributes: Vec<(String, Option<String>)>,
}

/// Asks for the document's patches, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListPatches;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RemovePatch(pub String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RemovalOutcome {
    Removed,
    /// The patch was removed, which also undid the page's own later changes to these attributes.
    UndidPageChanges(Vec<String>),
    /// Nothing was done: this later patch changed the same attribute.
    BlockedBy(String),
    NoSuchPatch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// Unique across documents.
    pub id: String,
    pub change: PatchChange,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PatchChange {
    Sheet {
        css: String,
    },
    Element {
        /// A selector that matched only this element, before the patch.
        selector: String,
        /// The inline styles that were set, as a style sheet would have them.
        declarations: Vec<String>,
        attributes: Vec<AttributeChange>,
    },
}

/// An attribute's value before and after a patch. `None` means that the attribute is absent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttributeChange {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Whether a header, parameter, key or field of this name is likely to hold a credential.
pub fn is_sensitive(name: &str) -> bool {
    const SUBSTRINGS: [&str; 14] = [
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
    const SUFFIXES: [&str; 3] = ["accesskey", "privatekey", "session"];
    const WORDS: [&str; 10] = ["auth", "cvc", "cvv", "jwt", "nonce", "otp", "pass", "pwd", "sid", "sig"];
    let name = name.to_ascii_lowercase();
    let words = || name.split(|character: char| !character.is_ascii_alphanumeric());
    let joined: String = words().collect();
    // CORS headers name credentials, and hold none.
    !name.starts_with("access-control-")
        && (SUBSTRINGS.iter().any(|part| joined.contains(part))
            || SUFFIXES.iter().any(|ending| joined.ends_with(ending))
            || words().any(|word| WORDS.contains(&word)))
}
