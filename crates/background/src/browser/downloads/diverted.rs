//! Copies a server's file in Firefox, which lets an extension read only an answer that is being shown.
//!
//! So the answer is shown as empty text, and its body is taken and saved from here. That is done only where it replaces
//! no page: in a tab that was opened for it, and in the hidden frame that stands for a link with `download`.

use super::super::session::Session;
use super::super::tab_info::origin_of;
use super::{ARRIVAL_TIMEOUT_MS, TOO_SLOW};
use crate::log;
use crate::time::timeout;
use crate::transfers::WebTransfers;
use futures::channel::mpsc;
use futures::future::ready;
use futures::{FutureExt, StreamExt};
use host::{Blob, Download, DownloadCopy, NotKept, Transfers};
use protocol::resources::DOWNLOAD_FRAGMENT;
use transfers::{FetchedFile, stated_name};
use webext::answers::{self, NewHeaders, TakenBody};
use webext::requests::{self, Request};
use webext::traffic::Header;
use webext::{Error, Listener, downloads, tabs};

/// How long the browser may take to tell of the end of a request.
const EVENT_TIMEOUT_MS: u32 = 5_000;
/// The beginnings of types that Firefox saves even if they are not sent as attachments.
pub const UNSHOWN_TYPES: [&str; 5] =
    ["text/csv", "application/octet-stream", "application/zip", "application/vnd.ms-", "application/vnd.o"];
/// These would keep the answer from being shown, or from being shown in a frame.
const REPLACED_HEADERS: [&str; 4] =
    ["content-type", "content-disposition", "content-security-policy", "x-frame-options"];

pub fn listen(session: &Session) -> Result<Listener, Error> {
    let session = session.clone();
    answers::on_headers(move |request, headers| on_answer(&session, request, headers))
}

pub fn header<'a>(headers: &'a [Header], name: &str) -> &'a str {
    headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map_or("", |header| &header.value)
}

fn on_answer(session: &Session, request: Request, mut headers: Vec<Header>) -> Option<NewHeaders> {
    let is_empty_tab = session.state(|state| state.tab(request.tab_id).map(|tab| tab.is_empty_popup()))?;
    let (media_type, disposition) = (header(&headers, "content-type"), header(&headers, "content-disposition"));
    let is_attachment = disposition.to_ascii_lowercase().starts_with("attachment");
    let link_name = request.url.split_once(DOWNLOAD_FRAGMENT).filter(|_| request.kind == "sub_frame").map(|it| it.1);
    let is_file = is_attachment || UNSHOWN_TYPES.iter().any(|start| media_type.starts_with(start));
    let is_wanted = link_name.is_some() || (is_empty_tab && request.kind == "main_frame" && is_file);
    if request.status_code != 200 || request.method != "GET" {
        return None;
    }
    if !is_wanted {
        return Some(Box::pin(ready(super::cached::prepare(session, &request, headers)?)));
    }
    let link_name = link_name.filter(|name| !name.is_empty());
    let link_name = link_name.and_then(|name| js_sys::decode_uri_component(name).ok()?.as_string());
    let name = stated_name(disposition).or(link_name);
    let file = FetchedFile::named(request.url.parse().ok()?, name, media_type.into(), Vec::new());
    let fits = host::check_download_size(header(&headers, "content-length").parse().unwrap_or(0)).is_ok();
    let session = session.clone();
    Some(Box::pin(async move {
        // What is saved from here would be listed among the downloads of the usual windows.
        let may_divert = fits && tabs::has_own_cookies(request.tab_id).await == Ok(false);
        let name = String::from(js_sys::encode_uri_component(&file.name));
        let (name, value) = if may_divert && divert(&session, request, file).is_ok() {
            headers.retain(|header| !REPLACED_HEADERS.contains(&header.name.to_ascii_lowercase().as_str()));
            ("Content-Type", "text/plain".to_owned())
        } else {
            headers.retain(|header| !header.name.eq_ignore_ascii_case("content-disposition"));
            ("Content-Disposition", format!("attachment; filename*=UTF-8''{name}"))
        };
        headers.push(Header { name: name.into(), value });
        headers
    }))
}

fn divert(session: &Session, request: Request, file: FetchedFile) -> Result<(), Error> {
    let (sender, ends) = mpsc::unbounded();
    let listeners = requests::on_ended(request.tab_id, &request.kind, move |ended| _ = sender.unbounded_send(ended))?;
    let body = TakenBody::take(&request.request_id)?;
    let (tab, own, name, media_type) = (request.tab_id, session.clone(), file.name.clone(), file.essence());
    let url = request.url.split('#').next().unwrap_or_default().to_owned();
    let (from, address) = (origin_of(&url), Some(url.clone()));
    let copy = DownloadCopy::new(async move {
        let read = async {
            let bytes = read_up_to_limit(body).await?;
            let mut ends = ends.filter(|ended| ready(ended.request_id == request.request_id));
            let error = timeout(EVENT_TIMEOUT_MS, ends.next()).await.flatten().and_then(|ended| ended.error);
            error.map_or(Ok(bytes), |error| Err(format!("It did not arrive whole ({error}).")))
        };
        let read = timeout(ARRIVAL_TIMEOUT_MS, read).await.unwrap_or(Err(TOO_SLOW.into()));
        drop(listeners);
        if request.kind == "main_frame" && tabs::close(tab).await.is_ok() {
            own.mark_closed(tab);
        }
        // An answer that has been read from cannot be passed on, so after a failure the user's download starts over.
        let saved = match &read {
            Ok(bytes) => WebTransfers.save(&file.name, bytes).await.map(drop),
            Err(_) => downloads::save(&url, &file.name).await.map(drop).map_err(|error| error.0),
        };
        saved.inspect_err(|reason| log::error("could not save a download", reason))?;
        super::admit(&own, &url, Blob { media_type, bytes: read? })
    });
    wasm_bindgen_futures::spawn_local(copy.0.clone().map(drop));
    session.state(|state| {
        state.tab(tab).into_iter().for_each(|tab| tab.navigated = true);
        state.downloads.unreported.push((None, Download { name, from, url: address, copy }));
    });
    Ok(())
}

async fn read_up_to_limit(mut body: TakenBody) -> Result<Vec<u8>, NotKept> {
    let mut bytes = Vec::new();
    while let Some(piece) = body.next_piece().await.map_err(|error| format!("It did not arrive whole ({error})."))? {
        host::check_download_size((bytes.len() + piece.len()) as u64)?;
        bytes.extend(piece);
    }
    Ok(bytes)
}
