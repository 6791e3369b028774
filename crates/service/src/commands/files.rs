//! Commands that move files between the panel and the store.

use crate::app::App;
use base64::prelude::*;
use host::{Blob, command_error};
use protocol::ids::{BlobId, TabId};
use protocol::journal::Attachment;
use protocol::port::{CommandError, FileContents, TakeScreenshot};
use words::t;

/// Set once per browser session. It is in session storage, which is cleared together with the panel's drafts.
const DRAFTS_DELETED_KEY: &str = "swept";

pub fn decode(FileContents { media_type, base64 }: FileContents) -> Result<Blob, CommandError> {
    Ok(Blob { media_type, bytes: BASE64_STANDARD.decode(base64).map_err(|_| command_error(t!("file-garbled")))? })
}

pub async fn data_url(app: &App, id: &BlobId) -> Result<String, CommandError> {
    let file = app.services.store.blob(id).await?;
    Ok(format!("data:{};base64,{}", file.media_type, BASE64_STANDARD.encode(file.bytes)))
}

pub async fn store_draft(app: &App, tab: Option<TabId>, name: &str, file: Blob) -> Result<Attachment, CommandError> {
    let prefix = match tab {
        Some(tab) if app.conversations.is_private_tab(tab).await => journal::drafts::private_prefix(tab),
        _ => String::new(),
    };
    journal::drafts::store(&app.services, &(prefix + &app.platform.new_id()), name, file).await
}

pub async fn screenshot(
    app: &App,
    TakeScreenshot { tab, whole_page }: TakeScreenshot,
) -> Result<Attachment, CommandError> {
    let image = app.conversations.of_tab_or_blank(tab).await?.screenshot(whole_page).await?;
    store_draft(app, Some(tab), &format!("{}.png", t!("file-screenshot")), image).await
}

/// Selected text comes from a page, so it is attached to the message as a file and never counts as the user's own
/// words.
pub async fn attach_selection(app: &App, tab: TabId, text: String) -> Result<(), CommandError> {
    let file = Blob { media_type: "text/plain".into(), bytes: text.into_bytes() };
    app.panels.queue_selection(tab, store_draft(app, Some(tab), &t!("file-selection"), file).await?);
    Ok(())
}

/// Deletes the files of messages that were unsent when the browser closed.
pub async fn delete_stale_drafts(app: &App) -> Result<(), CommandError> {
    if app.platform.session_value(DRAFTS_DELETED_KEY).await?.is_none() {
        app.services.store.delete_blobs(journal::drafts::ID_PREFIX).await?;
        app.platform.set_session_value(DRAFTS_DELETED_KEY, "yes").await?;
    }
    Ok(())
}
