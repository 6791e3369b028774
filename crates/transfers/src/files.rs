//! A conversation's files: those that the user attached, and those that a run saves or has the browser download.

use crate::document::OpenDocument;
use crate::download::download;
use crate::error::{ParseError, TransferError, transfers};
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::plan::{FetchPlan, UrlAuthor};
use futures::FutureExt;
use futures::future::{Either, select};
use host::{Blob, Download, NO_COPY, StoreError, origin_of, quote};
use page::operator;
use protocol::documents::Source;
use protocol::ids::Origin;
use protocol::journal::{Attachment, Body};

/// Stands for the conversation's latest file. A workflow uses it, as a download's name and number differ between runs.
pub const LATEST: &str = "latest";

/// A line for the result of a call that had to ask the server for a download.
pub const FETCHED_AGAIN: &str = "\nThe browser gave no copy of this download, so it was fetched again.";

/// How long a tool waits for a download that is still arriving.
const ARRIVAL_TIMEOUT_MS: u32 = 60_000;

/// Saves among the user's downloads, and keeps a copy as a file of the conversation. Returns what to tell the model.
pub async fn save(fetcher: &Fetcher, name: &str, file: Blob, from: Origin) -> Result<String, TransferError> {
    save_with_caveat(fetcher, name, file, from, String::new()).await
}

/// As [`save`]. The file's card shows `caveat` to the user.
pub async fn save_with_caveat(
    fetcher: &Fetcher,
    name: &str,
    file: Blob,
    from: Origin,
    caveat: String,
) -> Result<String, TransferError> {
    let (browser, journal) = (fetcher.page.browser(), &fetcher.journal);
    let id = journal.next_blob_id();
    journal.services.store.put_blob(&id, &file).await?;
    let saved = transfers(&*browser)?.save(name, &file.bytes).await.map_err(TransferError::Failed)?;
    let (name, size_bytes) = (name.to_owned(), file.bytes.len() as u64);
    let told = match saved {
        Some(saved) => format!("Saved {} to the user's downloads", quote(&saved)),
        None => format!("The browser is still saving {}, or asking the user where to", quote(&name)),
    };
    let from = Some(from);
    journal.add(Body::File(Attachment {
        id,
        name,
        media_type: file.media_type,
        size_bytes,
        from,
        address: None,
        caveat,
    }));
    Ok(format!("{told}. It is file {} ({size_bytes} bytes).", journal.state().files.len()))
}

/// As [`save`], under the name that the file came with.
pub async fn save_fetched(fetcher: &Fetcher, fetched: FetchedFile) -> Result<String, TransferError> {
    let from = if fetched.url.origin().is_tuple() { origin_of(&fetched.url) } else { Origin::files() };
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    save(fetcher, &fetched.name, blob, from).await
}

/// Makes a download that the browser has begun a file of the conversation. Its bytes are stored once they have arrived.
pub fn note_download(fetcher: &mut Fetcher, Download { name, from, url, copy }: Download) {
    let (journal, browser) = (&fetcher.journal, fetcher.page.browser());
    let (id, arrived) = (journal.next_blob_id(), copy.0.clone().now_or_never().and_then(Result::ok));
    let (media_type, size_bytes) = arrived.map(|it| (it.media_type.clone(), it.bytes.len() as u64)).unwrap_or_default();
    let (from, address) = (Some(from.unwrap_or_else(Origin::files)), Some(url.unwrap_or_default()));
    journal.add(Body::File(Attachment {
        id: id.clone(),
        name,
        media_type,
        size_bytes,
        from,
        address,
        caveat: String::new(),
    }));

    let (store, conversation, key) = (journal.services.store.clone(), journal.id.clone(), id.clone());
    let arrival = async move {
        let file = copy.0.await?;
        // The user may have deleted the conversation while the file was arriving.
        let is_wanted = !store.latest_events(&conversation, 1).await.map_err(|error| error.to_string())?.is_empty();
        if is_wanted { store.put_blob(&key, &file).await.map_err(|error| error.to_string()) } else { Ok(()) }
    };
    let arrival = arrival.boxed_local().shared();
    if let Some(transfers) = browser.transfers() {
        // A failure is told to whoever asks for the file.
        transfers.spawn(arrival.clone().map(drop).boxed_local());
    }
    fetcher.arrivals.push((id, arrival));
}

/// By its number, or else the latest of that name.
pub fn named(fetcher: &Fetcher, wanted: &str) -> Result<Attachment, TransferError> {
    let (state, wanted) = (fetcher.journal.state(), wanted.trim().trim_matches('"').to_lowercase());
    let number = wanted.trim_start_matches("file").trim().parse::<usize>().ok();
    let by_number = number.and_then(|number| state.files.get(number.checked_sub(1)?));
    let by_number = by_number.or(state.files.last().filter(|_| wanted == LATEST));
    let by_name = || state.files.iter().rev().find(|file| file.name.to_lowercase() == wanted);
    let known = match journal::describe::files(&state) {
        none if none.is_empty() => "The conversation has none. Ask the user to attach it".to_owned(),
        all => format!("The files are {all}"),
    };
    let unknown = || TransferError::Failed(format!("There is no such file, and the disk cannot be reached. {known}."));
    by_number.or_else(by_name).cloned().ok_or_else(unknown)
}

/// The site that must be allowed before a file is used. The browser sends the user's cookies wherever a page's download
/// leads, and no gate has judged that site.
pub fn site_to_allow(fetcher: &Fetcher, file: &Attachment) -> Option<Origin> {
    let site = file.from.clone().filter(|from| file.address.is_some() && *from != Origin::files());
    site.filter(|site| !fetcher.page.is_readable(site))
}

/// The stored bytes, and what to tell the model of them. An address may work only once, or give something else the next
/// time, so the server is asked again only in a browser that gives no copy. The site must have been allowed.
pub async fn load(fetcher: &Fetcher, file: &Attachment) -> Result<(Blob, &'static str), TransferError> {
    let (browser, store) = (fetcher.page.browser(), &fetcher.journal.services.store);
    if let Some((_, arrival)) = fetcher.arrivals.iter().find(|(id, _)| *id == file.id) {
        match select(arrival.clone(), operator(&*browser)?.pause(ARRIVAL_TIMEOUT_MS)).await {
            Either::Left((Err(reason), _)) if reason != NO_COPY => return Err(not_kept(fetcher, file, &reason)),
            Either::Left(_) => {}
            Either::Right(_) => return Err(TransferError::Failed("It is still being downloaded. Call again.".into())),
        }
    }
    let address = match (store.blob(&file.id).await, &file.address) {
        (Err(StoreError::Damaged { .. }), Some(address)) => address,
        (stored, _) => return Ok((stored?, "")),
    };
    let may_ask_again = address.starts_with("http") && transfers(&*browser)?.misses_downloads();
    let url = address.parse().ok().filter(|_| may_ask_again);
    let url = url.ok_or_else(|| not_kept(fetcher, file, "The conversation has no copy of it."))?;
    let plan = FetchPlan::new(UrlAuthor::Page, fetcher, url);
    let fetched = async { download(fetcher, &plan).await?.reject_sign_in_page(&file.name) }.await.map_err(|error| {
        TransferError::Failed(format!("{NO_COPY} Fetching it again failed, so ask the user to attach it. {error}"))
    })?;
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    store.put_blob(&file.id, &blob).await?;
    Ok((blob, FETCHED_AGAIN))
}

fn not_kept(fetcher: &Fetcher, file: &Attachment, reason: &str) -> TransferError {
    let address = file.address.as_deref().filter(|address| address.starts_with("http"));
    fetcher.page.links().add(address);
    let otherwise = address.map(|it| format!(", or ask the server again by fetching {}", view::quote(it)));
    let otherwise = otherwise.unwrap_or_default();
    TransferError::Failed(format!("That download cannot be read. {reason} Ask the user to attach it{otherwise}."))
}

pub async fn parse(
    fetcher: &Fetcher,
    file: &Attachment,
    heading: String,
    pages: Option<String>,
    Blob { media_type, bytes }: Blob,
) -> Result<OpenDocument, ParseError> {
    let from = file.from.clone().unwrap_or_else(Origin::files);
    let source = Source { media_type: Some(media_type), name: Some(file.name.clone()), url: None };
    OpenDocument::parse(fetcher, (heading, from), source, pages, bytes).await
}
