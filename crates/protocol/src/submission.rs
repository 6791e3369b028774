//! What a page shows of what pressing one of its elements would do. The gate draws the conclusions.

use crate::ids::NodeId;
use serde::{Deserialize, Serialize};

/// Asks what clicking an element, or pressing Enter in it, would submit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PreviewSubmission(pub NodeId);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SubmissionPreview {
    pub trigger: Trigger,
    /// The method and the address of the form or link, as the page has them. The method is empty if none is given.
    pub method: String,
    pub address: String,
    /// The names of the buttons that the element passes Enter or a press on to.
    pub buttons: Vec<String>,
    /// The fields that would go with it. The button that submits them is among them if it has a name.
    pub fields: Vec<FormField>,
    /// The values of the button's [`IDENTIFYING_ATTRIBUTES`] and its icon's, which are English in most pages.
    pub identifiers: String,
    /// The values of its [`CONFIRMING_ATTRIBUTES`].
    pub confirmation: String,
    /// The text of the form, section or dialog around it, without that of the controls there.
    pub surroundings: String,
    pub is_in_dialog: bool,
    /// It says that it opens a menu or a dialog.
    pub opens_popup: bool,
    /// For a link: the page holds a token against forged requests.
    pub page_has_token: bool,
}

/// What the element does without any script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    #[default]
    Nothing,
    Link,
    SubmitButton,
    /// A field in which Enter submits its form.
    FormField,
    /// A field of a form in which Enter begins a new line.
    TextArea,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FormField {
    /// What the server knows it by. It may be empty.
    pub name: String,
    pub label: String,
    /// Its `type`, as in `hidden`, `select-one`, `textarea` or `submit`. Any secret field is a `password`.
    pub kind: String,
    /// What is sent, masked if it is a secret. `None` for a box that is not ticked.
    pub value: Option<String>,
    /// What the user sees, such as an option's label. `None` for a field that is not drawn.
    pub shown: Option<String>,
    /// It holds something other than what the page came with.
    pub is_edited: bool,
    /// It is the element that was asked about.
    pub is_target: bool,
}

impl FormField {
    pub fn is_button(&self) -> bool {
        self.kind == "submit" || self.kind == "image"
    }
}

pub const IDENTIFYING_ATTRIBUTES: [&str; 6] = ["id", "class", "name", "title", "data-action", "data-testid"];
pub const CONFIRMING_ATTRIBUTES: [&str; 3] = ["data-confirm", "data-turbo-confirm", "hx-confirm"];
/// With these, libraries make a link send another method than GET.
pub const METHOD_ATTRIBUTES: [&str; 2] = ["data-method", "data-turbo-method"];
pub const DIALOGS: &str = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true],.modal";
pub const POPUP_OPENERS: &str = "[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded=false],[popovertarget],\
    [command=show-modal],[data-toggle=modal],[data-bs-toggle=modal],summary";
/// Parts of the names under which pages keep a token against forged requests, in lower case and with bars between.
pub const TOKEN_NAMES: &str = "csrf|xsrf|authenticity_token|verificationtoken";
