//! Gives a page a file, as the system's picker or a drag from the desktop would.

use super::set_value;
use crate::{document, js, tree};
use base64::prelude::*;
use js_sys::{Array, Uint8Array};
use protocol::page::ContentError;
use protocol::resources::{FindFileInput, SetInputFile, UploadOutcome};
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

const FILE_INPUT: &str = "input[type=file]";
/// Marks the input that stands for a `showOpenFilePicker` with no "All files". An input's own picker always has that.
const ONLY_ACCEPTED: &str = "data-only-accepted";

thread_local! {
    /// The input that this action is to fill. It may be outside the document.
    static CHOSEN_INPUT: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn reset() {
    CHOSEN_INPUT.take();
}

/// Chooses the file input that `element` is or labels, or else the only one within it.
pub fn choose_input(element: &Element) {
    let labelled = || js::non_null::<Element>(js::get(&*tree::closest(element, "label")?, "control"));
    let held = || <[Element; 1]>::try_from(tree::query_all_deep(element, FILE_INPUT)).ok().map(|[only]| only);
    let is_input = |element: &Element| tree::matches(element, FILE_INPUT);
    if let Some(input) = Some(element.clone()).filter(is_input).or_else(|| labelled().filter(is_input)).or_else(held) {
        CHOSEN_INPUT.set(Some(input));
    }
}

pub fn find_input(FindFileInput(node): FindFileInput) -> Result<bool, ContentError> {
    if CHOSEN_INPUT.with_borrow(Option::is_none) {
        choose_input(&tree::connected_element(node)?);
    }
    Ok(CHOSEN_INPUT.with_borrow(Option::is_some))
}

pub fn set_input_file(
    SetInputFile { node, name, media_type, base64 }: SetInputFile,
) -> Result<UploadOutcome, ContentError> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| ContentError::Failed("The file arrived garbled.".into()))?;
    if let Some(input) = CHOSEN_INPUT.with_borrow(Clone::clone).filter(|input| input.has_attribute(ONLY_ACCEPTED)) {
        let accepted = tree::attribute(&input, "accept");
        if !is_accepted(&accepted, &name, &media_type) {
            return Err(ContentError::Failed(format!("It takes only these types, so none was given: {accepted:.200}")));
        }
    }
    let parts = Array::of1(&Uint8Array::from(bytes.as_slice()));
    let file = js::construct("File", &[parts.into(), name.into(), js::object(&[("type", media_type.into())])]);
    let data = new_data_transfer();
    js::call(&js::get(&data, "items"), "add", &[file]);
    Ok(match CHOSEN_INPUT.take() {
        Some(input) if tree::matches(&input, ":disabled") => UploadOutcome::Disabled,
        Some(input) => {
            js::set(&input, "files", &js::get(&data, "files"));
            if !js::truthy(&js::get(&input, "files"), "length") {
                return Err(ContentError::Failed("The field did not take the file. Ask the user to attach it.".into()));
            }
            set_value::fire_change_events(&input);
            UploadOutcome::Chosen
        }
        None => drop_on(&tree::connected_element(node)?, data),
    })
}

/// `accepted` lists extensions and media types, as the `accept` attribute does.
fn is_accepted(accepted: &str, name: &str, media_type: &str) -> bool {
    accepted.to_ascii_lowercase().split(',').any(|kind| match kind.strip_suffix('*') {
        Some(family) => family == "*/" || media_type.starts_with(family),
        None => kind == media_type || (kind.starts_with('.') && name.to_ascii_lowercase().ends_with(kind)),
    })
}

/// Firefox hides from a page what an extension adds to its own `DataTransfer`, so there the page's class is used.
fn new_data_transfer() -> JsValue {
    let class =
        js::non_null::<js_sys::Function>(js::get(&js::get(&document::window(), "wrappedJSObject"), "DataTransfer"));
    let own =
        class.filter(|_| js::is_firefox()).and_then(|class| js_sys::Reflect::construct(&class, &Array::new()).ok());
    own.unwrap_or_else(|| js::construct("DataTransfer", &[]))
}

/// A page accepts a drag by cancelling its events.
fn drop_on(zone: &Element, data: JsValue) -> UploadOutcome {
    let is_taken = |kind| !js::fire(zone, "DragEvent", kind, &[("dataTransfer", data.clone())]);
    is_taken("dragenter");
    if !is_taken("dragover") {
        is_taken("dragleave");
        return UploadOutcome::Unwanted;
    }
    if is_taken("drop") { UploadOutcome::Dropped } else { UploadOutcome::Unwanted }
}
