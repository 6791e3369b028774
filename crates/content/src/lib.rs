//! The content script: captures a page and acts on it.
//!
//! Each module imports only from the rows below its own:
//!
//! - `act`, `dev`, `frames`: the handlers for actions, for Dev mode, and for pairing frames with their elements
//! - `tree`: queries that see through shadow roots
//! - `capture`, `overlay`: reading the page, and what we draw on it
//! - `page_hide`
//! - `js`, `nodes`: JavaScript values, and ids for elements
//! - `document`

mod act;
mod capture;
mod dev;
mod document;
mod frames;
mod js;
mod nodes;
mod overlay;
mod page_hide;
mod tree;

use protocol::page::{ContentError, ContentRequest, Envelope, Request, WireFormat, encode_result};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    page_hide::set_handler(act::clean_up);
    capture::start();
    frames::listen();
    webext::content::serve(|text| encode_result(dispatch(text)));
}

fn dispatch(text: &str) -> Result<String, ContentError> {
    let (document_id, request): Envelope = WireFormat::decode(text.to_owned())?;
    if document_id.is_some_and(|id| id != document::id()) {
        return Err(ContentError::Stale);
    }
    match request {
        Request::GetDocumentId(request) => answer(request, |_| Ok(document::id())),
        Request::Capture(request) => answer(request, capture::capture),
        Request::Selection(request) => answer(request, capture::selection),
        Request::GetFrameIds(request) => answer(request, frames::identify_children),
        Request::GetFrameOwner(request) => answer(request, frames::received_node),
        Request::RunIndicator(request) => answer(request, act::set_presence),
        Request::WatchAction(request) => answer(request, act::watch::begin),
        Request::PollActivity(request) => answer(request, act::watch::poll),
        Request::LocateElement(request) => answer(request, act::locate::locate),
        Request::MapFramePoint(request) => answer(request, act::locate::to_parent_frame),
        Request::CheckPointer(request) => answer(request, act::click_guard::check_pointer),
        Request::DispatchInput(request) => answer(request, act::perform),
        Request::ProbeElement(request) => answer(request, act::geometry::probe),
        Request::Focus(request) => answer(request, act::focus::focus),
        Request::InspectField(request) => answer(request, act::field::inspect),
        Request::AssignField(request) => answer(request, act::set_value::set),
        Request::ReadText(request) => answer(request, act::text::read),
        Request::ReadAllRichText(request) => answer(request, act::text::read_all_rich),
        Request::EditText(request) => answer(request, act::text::edit),
        Request::Scroll(request) => answer(request, act::scroll::scroll),
        Request::GetBounds(request) => answer(request, act::geometry::outline),
        Request::PreviewSubmission(request) => answer(request, act::submission::describe),
        Request::MarkSecret(request) => answer(request, act::submission::mark_secret),
        Request::GetDocumentType(request) => answer(request, act::media::document_type),
        Request::ListMedia(request) => answer(request, act::media::list),
        Request::ReadBlob(request) => answer(request, act::media::read_blob),
        Request::ReadCached(request) => answer(request, act::downloads::read_cached),
        Request::StepAside(request) => answer(request, act::aside::step_aside),
        Request::RestoreFields(request) => answer(request, act::aside::restore_fields),
        Request::HasOffered(request) => answer(request, act::downloads::has_offered),
        Request::ReleaseWindows(request) => answer(request, act::downloads::release_windows),
        Request::FindFileInput(request) => answer(request, act::upload::find_input),
        Request::SetInputFile(request) => answer(request, act::upload::set_input_file),
        Request::DetectChallenge(request) => answer(request, act::challenges::detect),
        Request::GetViewport(request) => answer(request, act::scroll::measure),
        Request::QuerySelector(request) => answer(request, dev::selectors::select),
        Request::GetMarkup(request) => answer(request, dev::source::source),
        Request::GetStyles(request) => answer(request, dev::styles::report),
        Request::Highlight(request) => answer(request, dev::highlight::show),
        Request::QueryHooks(request) => answer(request, dev::hooks::ask),
        Request::LoadScript(request) => answer(request, dev::hooks::load_script),
        Request::GetSensitiveValues(request) => answer(request, dev::tokens::secret_values),
        Request::AddStyleSheet(request) => answer(request, dev::patches::add_sheet),
        Request::EditElement(request) => answer(request, dev::patches::edit_element),
        Request::ListPatches(request) => answer(request, dev::patches::list),
        Request::RemovePatch(request) => answer(request, dev::patches::revert),
    }
}

/// Runs a handler, whose result must have the reply type that its request declares.
fn answer<R: ContentRequest>(
    request: R,
    handler: fn(R) -> Result<R::Reply, ContentError>,
) -> Result<String, ContentError> {
    handler(request)?.encode()
}
