//! Files that the user has attached to a message which is not sent yet, and so belong to no conversation.

use crate::services::Services;
use host::{Blob, command_error};
use protocol::ids::{BlobId, PRIVATE_PREFIX, TabId};
use protocol::journal::Attachment;
use protocol::port::{CommandError, MAX_FILE_MB};
use words::t;

/// Begins the id of every draft.
pub const ID_PREFIX: &str = "draft/";
const MAX_NAME_CHARS: usize = 200;

/// `token` must be unique and of a fixed length: blobs are deleted by prefix, so no id may begin with another.
pub async fn store(services: &Services, token: &str, name: &str, file: Blob) -> Result<Attachment, CommandError> {
    let name: String = name.chars().filter(|it| !it.is_control()).take(MAX_NAME_CHARS).collect();
    let size_bytes = file.bytes.len() as u64;
    if size_bytes == 0 {
        return Err(command_error(t!("file-empty", name = name)));
    }
    if size_bytes > MAX_FILE_MB << 20 {
        return Err(command_error(t!("file-too-large", name = name, megabytes = MAX_FILE_MB)));
    }
    let id = BlobId(format!("{ID_PREFIX}{token}"));
    services.store.put_blob(&id, &file).await?;
    Ok(Attachment { id, name, media_type: file.media_type, size_bytes, ..Attachment::default() })
}

/// Begins the token of each draft for this tab, if it is in a private window.
pub fn private_prefix(tab: TabId) -> String {
    format!("{PRIVATE_PREFIX}{tab}-")
}

pub async fn delete_private(services: &Services, tab: TabId) -> Result<(), CommandError> {
    Ok(services.store.delete_blobs(&format!("{ID_PREFIX}{}", private_prefix(tab))).await?)
}

/// A file that has joined a conversation stays.
pub async fn delete(services: &Services, id: &BlobId) -> Result<(), CommandError> {
    if id.0.starts_with(ID_PREFIX) {
        services.store.delete_blobs(&id.0).await?;
    }
    Ok(())
}
