//! Gives a page a file, as the system's picker or a drag from the desktop would.

use super::{assign, js, tree};
use base64::prelude::*;
use js_sys::{Array, Uint8Array};
use protocol::page::Refusal;
use protocol::resources::{GiveFile, Given, SeekInput};
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::Element;

const INPUT: &str = "input[type=file]";

thread_local! {
    /// The input that this action is to fill. It may be outside the document.
    static CHOSEN: RefCell<Option<Element>> = const { RefCell::new(None) };
}

pub fn forget() {
    CHOSEN.take();
}

/// Notes the file input that `element` is, is the label of, or is alone in holding.
pub fn note_input(element: &Element) {
    let labelled = || js::some::<Element>(js::get(&*tree::closest(element, "label")?, "control"));
    let held = || <[Element; 1]>::try_from(tree::select_deep(element, INPUT)).ok().map(|[only]| only);
    let is_input = |element: &Element| tree::is(element, INPUT);
    if let Some(input) = Some(element.clone()).filter(is_input).or_else(|| labelled().filter(is_input)).or_else(held) {
        CHOSEN.set(Some(input));
    }
}

pub fn seek_input(SeekInput(node): SeekInput) -> Result<bool, Refusal> {
    if CHOSEN.with_borrow(Option::is_none) {
        note_input(&tree::connected(node)?);
    }
    Ok(CHOSEN.with_borrow(Option::is_some))
}

pub fn give(GiveFile { node, name, media_type, base64 }: GiveFile) -> Result<Given, Refusal> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| Refusal::Failed("The file arrived garbled.".into()))?;
    let parts = Array::of1(&Uint8Array::from(bytes.as_slice()));
    let file = js::construct("File", &[parts.into(), name.into(), js::object(&[("type", media_type.into())])]);
    let data = transfer();
    js::call(&js::get(&data, "items"), "add", &[file]);
    Ok(match CHOSEN.take() {
        Some(input) if tree::is(&input, ":disabled") => Given::Disabled,
        Some(input) => {
            js::set(&input, "files", &js::get(&data, "files"));
            if !js::flag(&js::get(&input, "files"), "length") {
                return Err(Refusal::Failed("The field did not take the file. Ask the user to attach it.".into()));
            }
            assign::announce(&input);
            Given::Chosen
        }
        None => drop_on(&tree::connected(node)?, data),
    })
}

/// Firefox hides from a page what an extension adds to a transfer, so there the page's own class is used.
fn transfer() -> JsValue {
    let class =
        js::some::<js_sys::Function>(js::get(&js::get(&crate::document::window(), "wrappedJSObject"), "DataTransfer"));
    let own = class.filter(|_| js::is_gecko()).and_then(|class| js_sys::Reflect::construct(&class, &Array::new()).ok());
    own.unwrap_or_else(|| js::construct("DataTransfer", &[]))
}

/// A page accepts a drag by cancelling its events.
fn drop_on(zone: &Element, data: JsValue) -> Given {
    let is_taken = |kind| !js::fire(zone, "DragEvent", kind, &[("dataTransfer", data.clone())]);
    is_taken("dragenter");
    if !is_taken("dragover") {
        is_taken("dragleave");
        return Given::Unwanted;
    }
    if is_taken("drop") { Given::Dropped } else { Given::Unwanted }
}
