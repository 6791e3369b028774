//! Copies a file that Firefox saves from a navigation, by reading it from the browser's cache.
//!
//! Firefox gives no filter the body of such an answer, and drops it from the cache as the download begins. It stays
//! there if Firefox has to guess its type first, so the type is taken away. Only a page of the same origin can read it.

use super::super::content_script::ask_if_present;
use super::super::session::Session;
use super::super::tab_info::origin_of;
use super::diverted::{header, is_saved};
use crate::time::timeout;
use base64::prelude::*;
use gloo_timers::future::TimeoutFuture;
use protocol::ids::{FrameId, TabId};
use protocol::resources::{MAX_BLOB_BYTES, ReadCached};
use transfers::{FetchedFile, stated_name};
use webext::requests::Request;
use webext::traffic::Header;

const PAGE_TIMEOUT_MS: u32 = 30_000;

/// An answer that will stay in the cache.
pub struct Entry {
    pub tab: TabId,
    pub media_type: String,
    url: String,
}

#[derive(Default)]
pub struct CacheState {
    /// Those whose downloads the browser has yet to announce.
    entries: Vec<Entry>,
    /// The tab that is about to read one, and the address that it will ask for.
    reading: Option<(TabId, String)>,
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}

/// The headers with which a file stays in the cache. `None` for any other answer, and where the server forbids that.
pub fn prepare(session: &Session, request: &Request, headers: &[Header]) -> Option<Vec<Header>> {
    let mut headers = headers.to_vec();
    let page = session.state(|state| state.tab(request.tab_id)?.origin.clone())?;
    let (disposition, caching) = (header(&headers, "content-disposition"), header(&headers, "cache-control"));
    let (stated, media_type) = (stated_name(disposition), header(&headers, "content-type"));
    let file = FetchedFile::named(request.url.parse().ok()?, stated.clone(), media_type.into(), Vec::new());
    // Without its type, Firefox could not give the name an extension.
    let (media_type, extension) = (file.essence(), file.name.rsplit_once('.')?.1.to_lowercase());
    let is_attachment = disposition.to_ascii_lowercase().starts_with("attachment");
    // Firefox decides by an archive's type whether to unpack it.
    let is_packed_archive = extension.ends_with("gz") && !header(&headers, "content-encoding").is_empty();
    let is_too_large = header(&headers, "content-length").parse().is_ok_and(|size: u64| size > MAX_BLOB_BYTES.into());
    let is_readable = request.method == "GET"
        && origin_of(&request.url) == Some(page)
        && !caching.to_ascii_lowercase().contains("no-store");
    // Firefox obeys this header even if it is taken away.
    let may_guess = !header(&headers, "x-content-type-options").to_ascii_lowercase().contains("nosniff");
    if !is_saved(&file, &headers) || !is_readable || !may_guess || is_packed_archive || is_too_large {
        return None;
    }
    // As an attachment it is never shown, whatever type is guessed.
    let disposition = match stated {
        Some(name) if is_attachment && name.contains('.') => disposition.to_owned(),
        _ => format!("attachment; filename*=UTF-8''{}", String::from(js_sys::encode_uri_component(&file.name))),
    };
    let replaced = ["content-type", "content-disposition", "cache-control"];
    headers.retain(|header| !replaced.contains(&header.name.to_ascii_lowercase().as_str()));
    // The user's next download of it must still ask the server.
    let added = [("Content-Disposition", disposition), ("Cache-Control", "no-cache".into())];
    headers.extend(added.map(|(name, value)| Header { name: name.into(), value }));
    let entry = Entry { tab: request.tab_id, media_type, url: without_fragment(&request.url).into() };
    session.state(|state| state.downloads.cache.entries.push(entry));
    Some(headers)
}

pub fn take(session: &Session, url: &str) -> Option<Entry> {
    session.state(|state| {
        let entries = &mut state.downloads.cache.entries;
        Some(entries.remove(entries.iter().rposition(|entry| entry.url == without_fragment(url))?))
    })
}

/// Whether a request is the reading of an entry. That reaches no server, so the gate has nothing to judge.
pub fn is_cache_read(session: &Session, request: &Request) -> bool {
    let is_it = |(tab, url): &mut (TabId, String)| *tab == request.tab_id && *url == request.url;
    request.method == "GET" && session.state(|state| state.downloads.cache.reading.take_if(is_it).is_some())
}

impl Entry {
    /// `None` if the cache does not have it as it was saved, or if the page has gone or its CSP forbids the reading.
    pub async fn read(&self, session: &Session, size_bytes: u64) -> Option<Vec<u8>> {
        let size_bytes = u32::try_from(size_bytes).ok().filter(|size| *size <= MAX_BLOB_BYTES)?;
        // The cache ignores the fragment, which keeps a request of the page's from passing for this one.
        let address = format!("{}#{}", self.url, js_sys::Math::random());
        session.state(|state| state.downloads.cache.reading = Some((self.tab, address.clone())));
        let read = async {
            loop {
                let request = ReadCached { address: address.clone(), size_bytes };
                match ask_if_present(self.tab, FrameId::TOP, request).await.ok()? {
                    Some(text) => return BASE64_STANDARD.decode(text).ok(),
                    None => TimeoutFuture::new(5).await,
                }
            }
        };
        let bytes = timeout(PAGE_TIMEOUT_MS, read).await.flatten();
        session.state(|state| state.downloads.cache.reading = None);
        bytes
    }
}
