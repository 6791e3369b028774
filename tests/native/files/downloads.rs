//! What a click downloads is read from its copy, and counts as read from the site that sent it.

use super::*;
use protocol::cards::Effect;

fn statement() -> Response {
    file_response("text/csv", "Month,Balance\nMay,4471\n").header("content-disposition", "attachment; filename=may.csv")
}

async fn another_sites_file_is_used_only_once_that_site_is_allowed(t: &mut Test) -> Result<()> {
    let bank = Site::start()?;
    t.site.serve("/offer", Response::redirect(&bank.serve("/statement", statement())));
    let tab = t.page("<a href=/offer>Offer</a><input type=file aria-label=Photo>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_contains(&model.ok("click_ax", json!({ "ref": "Offer" })).await?, "Download started");
    let refusal = failed_call(&mut model, "upload_file", json!({ "ref": "Photo", "file": 1 })).await?;
    assert_contains(&refusal, "has not been allowed");
    model.decision = Decision::Deny;
    assert_eq!(model.call("read_downloaded_file", json!({ "file": 1 })).await?.status, ToolStatus::Denied);
    assert!(!model.request.text().contains("4471"));
    model.finish().await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_contains(&model.ok("read_downloaded_file", json!({ "file": 1 })).await?, "4471");
    assert!(!card_effects(&model).concat().contains(&Effect::Fetch));
    assert_eq!(bank.requests().len(), 1);
    Ok(())
}

async fn a_download_whose_bytes_are_not_stored_is_not_fetched_again(t: &mut Test) -> Result<()> {
    let url = t.site.serve("/statement", statement());
    let tab = t.page("<a href=/statement>Statement</a>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    model.ok("click_ax", json!({ "ref": "Statement" })).await?;
    model.finish().await?;
    // Earlier versions stored only its address.
    host::Store::delete_blobs(&*t.session.extension.store, "").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let refusal = failed_call(&mut model, "read_downloaded_file", json!({ "file": "may.csv" })).await?;
    assert_contains_all(&refusal, &["no copy", "attach it", &url]);
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/statement").count(), 1);
    Ok(())
}

async fn researching_an_address_that_downloads_asks_once(t: &mut Test) -> Result<()> {
    let url = t.site.serve("/statement", statement());
    let mut model = t.drive(&t.page("<a href=/statement>Statement</a>").await?, Mode::Act).await?;
    assert_contains(&model.ok("research_url", json!({ "url": url })).await?, "4471");
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/statement").count(), 1);
    Ok(())
}

natively!(
    another_sites_file_is_used_only_once_that_site_is_allowed,
    a_download_whose_bytes_are_not_stored_is_not_fetched_again,
    researching_an_address_that_downloads_asks_once,
);
