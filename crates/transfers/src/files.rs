//! A conversation's files: those that the user attached, and those that a run saves or has the browser download.

use crate::document::OpenDocument;
use crate::download::download;
use crate::error::{ParseError, TransferError, transfers};
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::plan::{FetchPlan, UrlAuthor};
use host::{Blob, Download, origin_of, quote};
use protocol::documents::Source;
use protocol::ids::Origin;
use protocol::journal::{Attachment, Body};

/// Stands for the conversation's latest file. A workflow uses it, as a download's name and number differ between runs.
pub const LATEST: &str = "latest";

/// Saves among the user's downloads, and keeps a copy as a file of the conversation. Returns what to tell the model.
pub async fn save(fetcher: &Fetcher, name: &str, file: Blob, from: Origin) -> Result<String, TransferError> {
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
    journal.add(Body::File(Attachment { id, name, media_type: file.media_type, size_bytes, from, address: None }));
    Ok(format!("{told}. It is file {} ({size_bytes} bytes).", journal.state().files.len()))
}

/// As [`save`], under the name that the file came with.
pub async fn save_fetched(fetcher: &Fetcher, fetched: FetchedFile) -> Result<String, TransferError> {
    let from = if fetched.url.origin().is_tuple() { origin_of(&fetched.url) } else { Origin::files() };
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    save(fetcher, &fetched.name, blob, from).await
}

/// Makes a download that the browser has begun a file of the conversation.
pub fn note_download(fetcher: &Fetcher, Download { name, url }: Download) {
    /// A longer address is a file's whole content, which does not belong in an event.
    const MAX_ADDRESS_BYTES: usize = 100_000;
    let from = url::Url::parse(&url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
    let from = Some(from.map_or_else(Origin::files, |origin| Origin(origin.ascii_serialization())));
    let address = Some(if url.len() <= MAX_ADDRESS_BYTES { url } else { String::new() });
    fetcher.journal.add(Body::File(Attachment {
        id: fetcher.journal.next_blob_id(),
        name,
        from,
        address,
        ..Attachment::default()
    }));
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

/// How to fetch a download again, unless its bytes are stored. No extension can read the copy on the disk.
pub async fn fetch_plan(fetcher: &Fetcher, file: &Attachment) -> Option<FetchPlan> {
    let address = file.address.as_ref()?;
    let is_stored = fetcher.journal.services.store.blob(&file.id).await.is_ok();
    let plan = FetchPlan::new(UrlAuthor::Page, fetcher, address.parse().ok().filter(|_| !is_stored)?);
    // It may be redirected anywhere, like an address that the user typed: the browser has followed those redirects
    // already.
    Some(FetchPlan { author: UrlAuthor::User, ..plan })
}

pub async fn load(fetcher: &Fetcher, file: &Attachment, plan: Option<&FetchPlan>) -> Result<Blob, TransferError> {
    let store = &fetcher.journal.services.store;
    let Some(plan) = plan else { return Ok(store.blob(&file.id).await?) };
    let fetched = async { download(fetcher, plan).await?.reject_sign_in_page(&file.name) }.await.map_err(|error| {
        TransferError::Failed(format!(
            "The browser saved it, but it cannot be had again: ask the user to attach it. {error}"
        ))
    })?;
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    store.put_blob(&file.id, &blob).await?;
    Ok(blob)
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
