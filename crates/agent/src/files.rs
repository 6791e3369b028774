//! A conversation's files: those that the user gives, drafts until their message is sent, and those that a run saves.

use crate::act::quote;
use crate::host::{Blob, Download, Host};
use crate::journal::Journal;
use crate::reader::{Opened, Unreadable};
use crate::refusal;
use crate::tools::{Context, ToolError};
use crate::web::{self, Author, Passage};
use protocol::documents::Source;
use protocol::ids::{BlobId, Origin};
use protocol::journal::{Attachment, Body};
use protocol::port::{FILE_LIMIT_MB, Refusal};
use words::t;

/// Begins the id of a file that belongs to no conversation yet.
pub const DRAFTS: &str = "draft/";
/// Names the conversation's latest file, as a workflow must.
pub const LATEST: &str = "latest";
const NAME_CHARS: usize = 200;

/// `token` is unique, and as long as every other.
pub async fn keep_draft(host: &Host, token: &str, name: &str, file: Blob) -> Result<Attachment, Refusal> {
    let name: String = name.chars().filter(|it| !it.is_control()).take(NAME_CHARS).collect();
    let size_bytes = file.bytes.len() as u64;
    if size_bytes == 0 {
        return Err(refusal(t!("file-empty", name = name)));
    }
    if size_bytes > FILE_LIMIT_MB << 20 {
        return Err(refusal(t!("file-too-large", name = name, megabytes = FILE_LIMIT_MB)));
    }
    let id = BlobId(format!("{DRAFTS}{token}"));
    host.store.put_blob(&id, &file).await?;
    Ok(Attachment { id, name, media_type: file.media_type, size_bytes, ..Attachment::default() })
}

/// A file that has joined a conversation stays.
pub async fn drop_draft(host: &Host, id: &BlobId) -> Result<(), Refusal> {
    if id.0.starts_with(DRAFTS) {
        host.store.delete_blobs(&id.0).await?;
    }
    Ok(())
}

/// Unique, if an event is added before the next is asked for.
pub fn next_id(journal: &Journal) -> BlobId {
    BlobId(format!("{}/{}", journal.id, journal.next_seq()))
}

/// Saves among the user's downloads, and keeps a copy as a file of the conversation. Says so.
pub async fn save(context: &Context, name: &str, file: Blob, from: Origin) -> Result<String, ToolError> {
    let (browser, journal) = (context.page.browser(), &context.journal);
    let id = next_id(journal);
    journal.host.store.put_blob(&id, &file).await?;
    let saved = web::transfers(&*browser)?.save(name, &file.bytes).await.map_err(ToolError::Failed)?;
    let (name, size_bytes) = (name.to_owned(), file.bytes.len() as u64);
    let told = match saved {
        Some(saved) => format!("Saved {} to the user's downloads", quote(&saved)),
        None => format!("The browser is still saving {}, or asking the user where to", quote(&name)),
    };
    let from = Some(from);
    journal.add(Body::File(Attachment { id, name, media_type: file.media_type, size_bytes, from, address: None }));
    Ok(format!("{told}. It is file {} ({size_bytes} bytes).", journal.state().files.len()))
}

pub fn note_download(context: &Context, Download { name, url }: Download) {
    /// A longer address is a file's whole content, which does not belong in an event.
    const LONGEST_ADDRESS: usize = 100_000;
    let from = url::Url::parse(&url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
    let from = Some(from.map_or_else(Origin::files, |origin| Origin(origin.ascii_serialization())));
    let address = Some(if url.len() <= LONGEST_ADDRESS { url } else { String::new() });
    context.journal.add(Body::File(Attachment {
        id: next_id(&context.journal),
        name,
        from,
        address,
        ..Attachment::default()
    }));
}

/// By its number, or else the latest of that name.
pub fn named(context: &Context, wanted: &str) -> Result<Attachment, ToolError> {
    let (state, wanted) = (context.journal.state(), wanted.trim().trim_matches('"').to_lowercase());
    let number = wanted.trim_start_matches("file").trim().parse::<usize>().ok();
    let by_number = number.and_then(|number| state.files.get(number.checked_sub(1)?));
    let by_number = by_number.or(state.files.last().filter(|_| wanted == LATEST));
    let by_name = || state.files.iter().rev().find(|file| file.name.to_lowercase() == wanted);
    let known = match crate::context::notes::files(&state) {
        none if none.is_empty() => "The conversation has none. Ask the user to attach it".to_owned(),
        all => format!("The files are {all}"),
    };
    let unknown = || ToolError::Failed(format!("There is no such file, and the disk cannot be reached. {known}."));
    by_number.or_else(by_name).cloned().ok_or_else(unknown)
}

/// The way to a download's bytes, while they are not stored. No extension can read the copy on the disk.
pub async fn passage(context: &Context, file: &Attachment) -> Option<Passage> {
    let address = file.address.as_ref()?;
    let is_stored = context.journal.host.store.blob(&file.id).await.is_ok();
    let passage = Passage::by(Author::Page, context, address.parse().ok().filter(|_| !is_stored)?);
    // The browser has followed its redirects once already.
    Some(Passage { author: Author::User, ..passage })
}

pub async fn load(context: &Context, file: &Attachment, passage: Option<&Passage>) -> Result<Blob, ToolError> {
    let store = &context.journal.host.store;
    let Some(passage) = passage else { return Ok(store.blob(&file.id).await?) };
    let fetched = async { web::obtain(context, passage).await?.unless_a_page(&file.name) }.await.map_err(|error| {
        ToolError::Failed(format!(
            "The browser saved it, but it cannot be had again: ask the user to attach it. {error}"
        ))
    })?;
    let blob = Blob { media_type: fetched.essence(), bytes: fetched.bytes };
    store.put_blob(&file.id, &blob).await?;
    Ok(blob)
}

pub async fn parse(
    context: &Context,
    file: &Attachment,
    heading: String,
    pages: Option<String>,
    Blob { media_type, bytes }: Blob,
) -> Result<Opened, Unreadable> {
    let from = file.from.clone().unwrap_or_else(Origin::files);
    let source = Source { media_type: Some(media_type), name: Some(file.name.clone()), url: None };
    Opened::parse(context, (heading, from), source, pages, bytes).await
}

/// The text of a file in UTF-8, or in UTF-16 with its byte order mark.
pub fn text(bytes: &[u8]) -> Option<String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.filter(|text| !text.contains('\0') && !text.starts_with("%PDF-"))
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn text_is_told_from_other_bytes() {
        for bytes in [&b"\xc3\xa9"[..], b"\xef\xbb\xbf\xc3\xa9", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9"] {
            assert_eq!(text(bytes).as_deref(), Some("é"));
        }
        assert_eq!([&b"PK\x03\x04\0"[..], b"\x89PNG", b"%PDF-1.4"].map(text), [None, None, None]);
    }
}
