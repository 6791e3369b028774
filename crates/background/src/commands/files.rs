//! Files on their way between the panel and the store.

use crate::App;
use crate::conversations::new_id;
use agent::host::Blob;
use agent::refusal;
use base64::prelude::*;
use protocol::ids::{BlobId, TabId};
use protocol::journal::Attachment;
use protocol::port::{Payload, Refusal, TakeScreenshot};
use webext::runtime;
use words::t;

/// In session storage, which ends together with the panel's drafts.
const SWEPT: &str = "swept";

pub fn decode(Payload { media_type, base64 }: Payload) -> Result<Blob, Refusal> {
    Ok(Blob { media_type, bytes: BASE64_STANDARD.decode(base64).map_err(|_| refusal(t!("file-garbled")))? })
}

pub async fn data_url(app: &App, id: &BlobId) -> Result<String, Refusal> {
    let file = app.host.store.blob(id).await?;
    Ok(format!("data:{};base64,{}", file.media_type, BASE64_STANDARD.encode(file.bytes)))
}

pub async fn keep(app: &App, name: &str, file: Blob) -> Result<Attachment, Refusal> {
    agent::files::keep_draft(&app.host, &new_id().0, name, file).await
}

pub async fn screenshot(app: &App, TakeScreenshot { tab, whole_page }: TakeScreenshot) -> Result<Attachment, Refusal> {
    let image = app.conversations.of_tab_or_blank(tab).await?.screenshot(whole_page).await?;
    keep(app, &format!("{}.png", t!("file-screenshot")), image).await
}

/// Selected text is a page's, so it joins the message as a file and never as the user's own words.
pub async fn offer_selection(app: &App, tab: TabId, text: String) -> Result<(), Refusal> {
    let file = Blob { media_type: "text/plain".into(), bytes: text.into_bytes() };
    app.panels.offer(tab, keep(app, &t!("file-selection"), file).await?);
    Ok(())
}

/// Deletes the files of messages that were unsent when the browser closed.
pub async fn sweep(app: &App) -> Result<(), Refusal> {
    if runtime::session_value(SWEPT).await.map_err(refusal)?.is_none() {
        app.host.store.delete_blobs(agent::files::DRAFTS).await?;
        runtime::set_session_value(SWEPT, "yes").await.map_err(refusal)?;
    }
    Ok(())
}
