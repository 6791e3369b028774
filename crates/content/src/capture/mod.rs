//! Captures a frame: one walk over what is rendered, in rendered order, written as [`protocol::capture`] records.

mod attributes;
mod backdrop;
pub mod code_editors;
pub mod dom;
mod element;
mod fields;
mod hints;
pub mod messages;
pub mod mutations;
mod reader;
pub mod secrets;
mod sheets;
mod stretches;
mod style;
mod tags;
mod text;
mod walk;
mod walker;

use protocol::capture::{Capture, CaptureReply, Mark, Selection};
use protocol::page::ContentError;

pub fn start() {
    attributes::declare_wanted();
}

/// Lets go of all that is kept between captures, except what is known of secrets.
pub fn clean_up() {
    stretches::forget();
    messages::forget();
}

pub fn capture(request: Capture) -> Result<CaptureReply, ContentError> {
    let document = dom::document();
    if let (Some(Mark::Selector(selector)), Some(root)) = (&request.mark, document.document_element())
        && root.try_matches(selector).is_err()
    {
        return Err(ContentError::Failed(format!(
            "{selector} is not a CSS selector. Correct it, or use a control's number."
        )));
    }
    secrets::learn_from(&document);
    if matches!(&request.mark, Some(Mark::Selector(selector)) if secrets::could_leak_through(selector)) {
        return Err(ContentError::Failed(
            "This page holds a password or card number, so a selector may not test a value.".to_owned(),
        ));
    }
    secrets::take_new();
    let mut reply = walk::page(&request);
    // A secret field may come after a text that repeats its value. A second walk knows the secret from the start.
    if secrets::take_new().iter().any(|secret| reply.may_contain(secret)) {
        reply = walk::page(&Capture { earlier: None, ..request });
    }
    reply.messages = messages::take();
    Ok(reply)
}

pub fn selection(_: Selection) -> Result<String, ContentError> {
    let document = dom::document();
    let text = match document.focused().filter(|focused| focused.matches("input, textarea")) {
        Some(field) if secrets::check_field(&field) => String::new(),
        // Firefox leaves what is selected in a field out of the window's selection.
        Some(field) if field.selection_start() != field.selection_end() => {
            js_sys::JsString::from(field.value()).slice(field.selection_start(), field.selection_end()).into()
        }
        _ => dom::window().selection().map(|selection| selection.to_string().into()).unwrap_or_default(),
    };
    Ok(secrets::mask(&text).into_owned())
}
