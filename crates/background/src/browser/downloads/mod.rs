//! The downloads that a run's pages begin, and a copy of each.
//!
//! No extension can read a saved file, so the bytes are taken on their way: from the page that made them, or from the
//! network, by Chrome's debugger (`recorded`, `link`) or by Firefox's `webRequest` (`diverted`, `cached`).

mod arrived;
mod aside;
mod cached;
mod diverted;
mod link;
mod made;
mod recorded;

pub use cached::is_cache_read;
pub use link::{is_link_download, note_refused_link, on_link_answered, send_link_request};
pub use recorded::{forget, is_recorded, on_network_event, record, register, when_idle};

use super::session::Session;
use super::state::TabState;
use super::tab_info::origin_of;
use crate::time::{now_ms, timeout};
use futures::FutureExt;
use futures::future::{OptionFuture, join_all};
use futures::lock::Mutex;
use gloo_timers::future::TimeoutFuture;
use host::{Blob, Download, DownloadCopy, MAX_FILE_MEGABYTES, NO_COPY, NotKept};
use protocol::ids::{Origin, TabId};
use std::collections::BTreeSet;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use webext::{Error, Listener, debugger, downloads, tabs};

/// How long Chrome may take to name a download.
const NAME_TIMEOUT_MS: u64 = 1_000;
/// How long an action waits for its downloads, so that most are listed with their size.
const BRIEF_WAIT_MS: u32 = 1_500;
const ARRIVAL_TIMEOUT_MS: u32 = 5 * 60_000;
const TOO_SLOW: &str = "It had not arrived after 5 minutes.";
/// Of the copies that wait in memory for the run to take them.
const MAX_WAITING_BYTES: usize = (2 * MAX_FILE_MEGABYTES) << 20;

#[derive(Default)]
pub struct DownloadState {
    /// Those that the run has not been told of, each with the browser's id if the browser is to name it.
    unreported: Vec<(Option<u64>, Download)>,
    waiting_bytes: usize,
    cache: cached::CacheState,
    /// The frames that a file was shown in, each with the address that this has left it with.
    emptied_frames: BTreeSet<(TabId, i64, String)>,
    /// Held while a file is brought into memory, so that only one is on its way at a time.
    turn: Rc<Mutex<()>>,
}

/// Where a download's bytes can be had.
enum Source {
    Page,
    Recorded(recorded::Response),
    Link(Result<Vec<u8>, NotKept>),
    Cached(cached::Entry),
    Missed,
}

pub fn listen(session: &Session) -> Result<Vec<Listener>, Error> {
    let own = session.clone();
    let created = downloads::on_created(move |item| on_created(&own, item));
    [created].into_iter().chain((!debugger::exists()).then(|| diverted::listen(session))).collect()
}

fn on_created(session: &Session, item: downloads::Download) {
    if link::take_refusal(&item.url) {
        return;
    }
    let is_ours = |tab| session.state(|state| state.tab(tab).is_some());
    let seen = link::take_copy(item.final_url(), is_ours).map(|(tab, copy)| (tab, Source::Link(copy)));
    let seen = seen.or_else(|| recorded::take(item.final_url(), is_ours).map(|it| (it.tab(), Source::Recorded(it))));
    let seen = seen.or_else(|| cached::take(session, item.final_url()).map(|it| (it.tab, Source::Cached(it))));
    let Some((tab, source)) = seen.or_else(|| guess_tab(session, &item)) else { return };
    let Some((is_posted, page, is_empty_tab)) = session.state(|state| {
        let tab = state.tab(tab)?;
        (tab.navigating, tab.navigated) = (None, true);
        tab.requests.retain(|_, (request, _)| !request.is_page);
        let is_empty_tab = tab.is_empty_popup() && !matches!(source, Source::Page);
        Some((tab.posted_to.as_deref() == Some(item.final_url()), tab.origin.clone(), is_empty_tab))
    }) else {
        return;
    };
    let from: Option<Origin> = origin_of(item.final_url()).or(page);
    let url = item.url.split('#').next().map(str::to_owned).filter(|url| url.starts_with("http") && !is_posted);
    let (id, own) = (Some(item.id), session.clone());
    let busy = recorded::Busy::new(tab);
    let copy = DownloadCopy::new(async move {
        let copy = timeout(ARRIVAL_TIMEOUT_MS, keep(&own, source, item)).await.unwrap_or(Err(TOO_SLOW.into()));
        drop(busy);
        if is_empty_tab && debugger::exists() {
            close_if_empty(&own, tab).await;
        }
        copy
    });
    spawn_local(copy.0.clone().map(drop));
    session.state(|state| state.downloads.unreported.push((id, Download { name: String::new(), from, url, copy })));
}

/// A download names no tab, so it is attributed to the run if it comes from a site that an action has just used.
fn guess_tab(session: &Session, item: &downloads::Download) -> Option<(TabId, Source)> {
    if item.by_extension_id.is_some() {
        return None;
    }
    let sites = [origin_of(&item.url), item.referrer.as_deref().and_then(origin_of)];
    let has_no_site = item.url.starts_with("data:") || item.url.starts_with("blob:null/");
    let is_from = |tab: &&TabState| has_no_site || sites.iter().flatten().any(|site| tab.sites.contains(site));
    let tab = session.state(|state| {
        let acted_on = state.tabs.iter().filter(|tab| !tab.closed && tab.is_acted_on(now_ms()));
        acted_on.filter(is_from).map(|tab| tab.id).next()
    })?;
    Some((tab, if item.url.starts_with("http") { Source::Missed } else { Source::Page }))
}

async fn keep(session: &Session, source: Source, item: downloads::Download) -> Result<Blob, NotKept> {
    let turn = session.state(|state| state.downloads.turn.clone());
    let bytes = match source {
        Source::Page => {
            let _turn = turn.lock().await;
            made::read(session, &item.url).await?
        }
        Source::Recorded(response) => {
            let size_bytes = until_saved(item.id).await?;
            let _turn = turn.lock().await;
            response.read(size_bytes).await?
        }
        Source::Link(copy) => copy?,
        Source::Cached(entry) => {
            let size_bytes = until_saved(item.id).await?;
            let _turn = turn.lock().await;
            let bytes = entry.read(session, size_bytes).await.ok_or(NO_COPY)?;
            return admit(session, item.final_url(), Blob { media_type: entry.media_type, bytes });
        }
        Source::Missed => {
            // That it is too large or broken says more.
            timeout(BRIEF_WAIT_MS / 2, until_saved(item.id)).await.transpose()?;
            return Err(NO_COPY.into());
        }
    };
    admit(session, item.final_url(), Blob { media_type: item.mime.clone().unwrap_or_default(), bytes })
}

/// Refuses a copy that a link-local address sent, or if too many wait in memory already.
fn admit(session: &Session, url: &str, file: Blob) -> Result<Blob, NotKept> {
    if crate::link_local::with_hosts(|hosts| hosts.contains(url)) {
        return Err("It came from a link-local address.".into());
    }
    session.state(|state| {
        let waiting_bytes = state.downloads.waiting_bytes + file.bytes.len();
        if waiting_bytes > MAX_WAITING_BYTES {
            return Err("Too much was downloaded at once.".into());
        }
        state.downloads.waiting_bytes = waiting_bytes;
        Ok(file)
    })
}

/// Gives the size of the saved file.
async fn until_saved(id: u64) -> Result<u64, NotKept> {
    let mut pause_ms = 10;
    loop {
        let item = downloads::get(id).await.map_err(|error| error.0)?.ok_or("The user removed it.")?;
        host::check_download_size(item.bytes_received.max(item.total_bytes.unwrap_or(0).max(0) as u64))?;
        match &item.error {
            Some(error) => return Err(format!("It did not arrive whole ({error}).")),
            None if item.is_complete() => return Ok(item.bytes_received),
            None => TimeoutFuture::new(pause_ms).await,
        }
        pause_ms = (pause_ms * 2).min(250);
    }
}

/// Chrome closes a tab that was opened only for a download, but not one that began empty, as the run's do.
async fn close_if_empty(session: &Session, tab: TabId) {
    // A page that has written into it has usually given it a title.
    let is_blank = |text: &str| matches!(text, "" | "about:blank");
    let is_empty = tabs::get(tab).await.is_ok_and(|it| is_blank(&it.url) && is_blank(&it.title));
    if is_empty && tabs::close(tab).await.is_ok() {
        session.mark_closed(tab);
    }
}

/// The downloads that have begun since the last call.
pub async fn take(session: &Session) -> Vec<Download> {
    let unreported = session.state(|state| std::mem::take(&mut state.downloads.unreported));
    let describe = async |(id, download): (Option<u64>, Download)| {
        let name = OptionFuture::from(id.map(name_of));
        let (name, _) = futures::join!(name, timeout(BRIEF_WAIT_MS, download.copy.0.clone()));
        Download { name: name.unwrap_or(download.name), ..download }
    };
    let downloads = join_all(unreported.into_iter().map(describe)).await;
    session.state(|state| state.downloads.waiting_bytes = 0);
    downloads
}

async fn name_of(id: u64) -> String {
    let deadline = now_ms() + NAME_TIMEOUT_MS;
    while let Ok(Some(item)) = downloads::get(id).await
        && now_ms() < deadline
    {
        match item.name() {
            "" => TimeoutFuture::new(20).await,
            name => return name.to_owned(),
        }
    }
    "a file".to_owned()
}

/// The bytes in a reply of the debugger, which gives them as text if they are valid UTF-8.
fn decode(reply: &serde_json::Value, field: &str) -> Option<Vec<u8>> {
    use base64::prelude::*;
    let text = reply[field].as_str()?;
    if reply["base64Encoded"] == true { BASE64_STANDARD.decode(text).ok() } else { Some(text.into()) }
}
