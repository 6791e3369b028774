//! The content script: captures a page and acts on it.

mod act;
pub mod capture;
mod dev;
mod document;
mod frames;
pub mod nodes;

use protocol::page::{Ask, Envelope, Refusal, Request, Wire, seal};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    frames::listen();
    webext::content::serve(|text| seal(dispatch(text)));
}

fn dispatch(text: &str) -> Result<String, Refusal> {
    let (meant_for, request): Envelope = Wire::decode(text.to_owned())?;
    if meant_for.is_some_and(|id| id != document::id()) {
        return Err(Refusal::Stale);
    }
    match request {
        Request::Identify(request) => answer(request, |_| Ok(document::id())),
        Request::Capture(request) => answer(request, capture::capture),
        Request::Selection(request) => answer(request, capture::selection),
        Request::CallFrames(request) => answer(request, frames::call),
        Request::HeardCall(request) => answer(request, frames::heard),
        Request::Presence(request) => answer(request, act::attend),
        Request::Watch(request) => answer(request, act::watch::begin),
        Request::Pulse(request) => answer(request, act::watch::pulse),
        Request::Locate(request) => answer(request, act::locate::locate),
        Request::Lift(request) => answer(request, act::locate::lift),
        Request::Landed(request) => answer(request, act::guard::landed),
        Request::Perform(request) => answer(request, act::perform),
        Request::Probe(request) => answer(request, act::geometry::probe),
        Request::Focus(request) => answer(request, act::focus::give),
        Request::Inspect(request) => answer(request, act::field::inspect),
        Request::Assign(request) => answer(request, act::assign::assign),
        Request::Scroll(request) => answer(request, act::scroll::scroll),
        Request::Outline(request) => answer(request, act::geometry::outline),
        Request::AtStake(request) => answer(request, act::stakes::of),
        Request::Conceal(request) => answer(request, act::stakes::conceal),
        Request::DocumentType(request) => answer(request, act::media::document_type),
        Request::ListMedia(request) => answer(request, act::media::list),
        Request::ReadBlob(request) => answer(request, act::media::read_blob),
        Request::SeekInput(request) => answer(request, act::upload::seek_input),
        Request::GiveFile(request) => answer(request, act::upload::give),
        Request::SeekWall(request) => answer(request, act::walls::seek),
        Request::Measure(request) => answer(request, act::scroll::measure),
        Request::Select(request) => answer(request, dev::select::select),
        Request::Source(request) => answer(request, dev::source::source),
        Request::Styles(request) => answer(request, dev::styles::report),
        Request::Highlight(request) => answer(request, dev::highlight::show),
        Request::AskHooks(request) => answer(request, dev::hooks::ask),
        Request::LoadScript(request) => answer(request, dev::hooks::load_script),
        Request::AskConfidences(request) => answer(request, dev::confidences),
        Request::AddSheet(request) => answer(request, dev::patches::add_sheet),
        Request::EditElement(request) => answer(request, dev::patches::edit_element),
        Request::ListPatches(request) => answer(request, dev::patches::list),
        Request::Revert(request) => answer(request, dev::patches::revert),
    }
}

/// Holds each handler to the reply that its request names.
fn answer<R: Ask>(request: R, handler: fn(R) -> Result<R::Reply, Refusal>) -> Result<String, Refusal> {
    handler(request)?.encode()
}
