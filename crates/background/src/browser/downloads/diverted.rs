//! Copies a server's file in Firefox, which lets an extension read only an answer that is being shown.
//!
//! So the answer is shown as empty text, and its body is taken and saved from here. That is done where it replaces no
//! page, and for a form's answer, which cannot be asked for again.

use super::super::session::Session;
use super::super::tab_info::origin_of;
use super::arrived::Arrived;
use super::aside::Aside;
use super::{ARRIVAL_TIMEOUT_MS, TOO_SLOW, cached};
use crate::log;
use crate::time::timeout;
use futures::channel::{mpsc, oneshot};
use futures::future::{OptionFuture, ready};
use futures::{FutureExt, StreamExt};
use host::{Blob, Download, DownloadCopy};
use protocol::resources::DOWNLOAD_FRAGMENT;
use transfers::{FetchedFile, stated_name};
use wasm_bindgen_futures::spawn_local;
use webext::answers::{self, NewHeaders, TakenBody};
use webext::requests::{self, Request};
use webext::traffic::Header;
use webext::{Error, Listener, downloads, frames, tabs};

/// How long the browser may take to tell of the end of a request.
const EVENT_TIMEOUT_MS: u32 = 5_000;
/// The beginnings of types that Firefox saves even if they are not sent as attachments.
const UNSHOWN_TYPES: [&str; 4] = ["text/csv", "application/zip", "application/vnd.ms-", "application/vnd.o"];
/// Firefox shows some files that are sent as mere bytes, such as a PDF or a video. It saves these.
const UNSHOWN_EXTENSIONS: [&str; 10] = ["csv", "tsv", "zip", "xls", "xlsx", "docx", "pptx", "ods", "odt", "odp"];
const MERE_BYTES: &str = "application/octet-stream";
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

/// Whether Firefox is sure to save an answer, and not to show it.
pub fn is_saved(file: &FetchedFile, headers: &[Header]) -> bool {
    let (media_type, extension) = (file.essence(), file.name.rsplit('.').next().unwrap_or_default().to_lowercase());
    header(headers, "content-disposition").to_ascii_lowercase().starts_with("attachment")
        || UNSHOWN_TYPES.iter().any(|start| media_type.starts_with(start))
        || (media_type == MERE_BYTES && UNSHOWN_EXTENSIONS.contains(&extension.as_str()))
}

/// Where an answer is shown.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The hidden frame that stands for a link with `download`.
    LinkFrame,
    /// A tab that was opened for it, and is closed afterwards.
    NewTab,
    /// The frame that a form posts into, if that is empty.
    FormFrame,
    /// The tab of a form's own page, which is gone back to afterwards.
    FormPage,
}

fn on_answer(session: &Session, request: Request, mut headers: Vec<Header>) -> Option<NewHeaders> {
    let is_empty_tab = session.state(|state| state.tab(request.tab_id).map(|tab| tab.is_empty_popup()))?;
    if request.status_code != 200 {
        return None;
    }
    let link_name = request.url.split_once(DOWNLOAD_FRAGMENT).filter(|_| request.kind == "sub_frame").map(|it| it.1);
    let given_name = link_name.and_then(|name| js_sys::decode_uri_component(name).ok()?.as_string());
    let name = stated_name(header(&headers, "content-disposition")).or(given_name.filter(|name| !name.is_empty()));
    let file = FetchedFile::named(request.url.parse().ok()?, name, header(&headers, "content-type").into(), Vec::new());
    let is_top = request.kind == "main_frame";
    let place = match () {
        () if link_name.is_some() => Place::LinkFrame,
        () if is_top && is_empty_tab && (is_saved(&file, &headers) || file.essence() == MERE_BYTES) => Place::NewTab,
        () if !is_saved(&file, &headers) => {
            let is_unrepeatable = request.method != "GET" && header(&headers, "cache-control").contains("no-store");
            session.state(|state| {
                state.tab(request.tab_id).filter(|_| is_top).map(|tab| tab.is_unrepeatable = is_unrepeatable)
            });
            return None;
        }
        () => match cached::prepare(session, &request, &headers) {
            Some(headers) => return Some(Box::pin(ready(headers))),
            None if is_top => Place::FormPage,
            None if request.method != "GET" => Place::FormFrame,
            None => return None,
        },
    };
    let fits = host::check_download_size(header(&headers, "content-length").parse().unwrap_or(0)).is_ok();
    let session = session.clone();
    Some(Box::pin(async move {
        let name = String::from(js_sys::encode_uri_component(&file.name));
        let aside = if place == Place::FormPage { Aside::ask(&session, request.tab_id).await } else { None };
        let is_free = match place {
            Place::LinkFrame | Place::NewTab => true,
            Place::FormFrame => is_frame_empty(&session, &request).await,
            Place::FormPage => aside.is_some(),
        };
        // What is saved from here would be listed among the downloads of the usual windows.
        let may_divert = fits && is_free && tabs::has_own_cookies(request.tab_id).await == Ok(false);
        if may_divert && divert(&session, request, file, place, aside).is_ok() {
            headers.retain(|header| !REPLACED_HEADERS.contains(&header.name.to_ascii_lowercase().as_str()));
            headers.push(Header { name: "Content-Type".into(), value: "text/plain".into() });
        } else if matches!(place, Place::LinkFrame | Place::NewTab) {
            headers.retain(|header| !header.name.eq_ignore_ascii_case("content-disposition"));
            let value = format!("attachment; filename*=UTF-8''{name}");
            headers.push(Header { name: "Content-Disposition".into(), value });
        }
        headers
    }))
}

async fn is_frame_empty(session: &Session, request: &Request) -> bool {
    let is_it = |frame: &frames::Frame| i64::try_from(frame.frame_id.0) == Ok(request.frame_id);
    let Some(frame) = frames::all(request.tab_id).await.unwrap_or_default().into_iter().find(is_it) else {
        return false;
    };
    let key = |url: &str| (request.tab_id, request.frame_id, url.to_owned());
    session.state(|state| {
        let emptied = &mut state.downloads.emptied_frames;
        let is_empty = emptied.remove(&key(&frame.url)) || frame.url == "about:blank";
        emptied.extend(is_empty.then(|| key(&request.url)));
        is_empty
    })
}

fn divert(
    session: &Session,
    request: Request,
    file: FetchedFile,
    place: Place,
    aside: Option<Aside>,
) -> Result<(), Error> {
    let (sender, ends) = mpsc::unbounded();
    let listeners = requests::on_ended(request.tab_id, &request.kind, move |ended| _ = sender.unbounded_send(ended))?;
    let body = TakenBody::take(&request.request_id)?;
    let (tab, own, name, media_type) = (request.tab_id, session.clone(), file.name.clone(), file.essence());
    let url = request.url.split('#').next().unwrap_or_default().to_owned();
    let (from, address) = (origin_of(&url), Some(url.clone()).filter(|_| request.method == "GET"));
    let (sender, kept) = oneshot::channel();
    let again = address.clone();
    spawn_local(async move {
        let read = async {
            let arrived = Arrived::from(body).await?;
            let mut ends = ends.filter(|ended| ready(ended.request_id == request.request_id));
            let error = timeout(EVENT_TIMEOUT_MS, ends.next()).await.flatten().and_then(|ended| ended.error);
            error.map_or(Ok(arrived), |error| Err(format!("It did not arrive whole ({error}).")))
        };
        // A form's answer is waited for as long as it keeps coming, as there will be no other.
        let read = if again.is_some() {
            timeout(ARRIVAL_TIMEOUT_MS, read).await.unwrap_or(Err(TOO_SLOW.into()))
        } else {
            read.await
        };
        drop(listeners);
        if place == Place::NewTab && tabs::close(tab).await.is_ok() {
            own.mark_closed(tab);
        }
        // An answer that has been read from cannot be passed on, so after a failure the user's download starts over.
        let save = async {
            match (&read, again) {
                (Ok(arrived), _) => arrived.save(&file.name).await,
                (Err(_), Some(url)) => downloads::save(&url, &file.name).await.map(drop).map_err(|error| error.0),
                (Err(_), None) => Ok(()),
            }
        };
        let come_back = OptionFuture::from(aside.map(|page| page.come_back(&own, &url)));
        let saved =
            futures::join!(save, come_back).0.inspect_err(|reason| log::error("could not save a download", reason));
        let copy = saved.and(read).and_then(Arrived::into_copy);
        // The run may have stopped waiting.
        sender.send(copy.and_then(|bytes| super::admit(&own, &url, Blob { media_type, bytes }))).ok();
    });
    let kept = timeout(ARRIVAL_TIMEOUT_MS, kept).map(|kept| kept.and_then(Result::ok).unwrap_or(Err(TOO_SLOW.into())));
    session.state(|state| {
        state.tab(tab).into_iter().for_each(|tab| (tab.navigated, tab.is_aside) = (true, place == Place::FormPage));
        state.downloads.unreported.push((None, Download { name, from, url: address, copy: DownloadCopy::new(kept) }));
    });
    Ok(())
}
