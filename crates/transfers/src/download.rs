//! Gets a file from an address of any kind.

use crate::error::TransferError;
use crate::fetched_file::FetchedFile;
use crate::fetcher::Fetcher;
use crate::plan::FetchPlan;
use crate::request::{RequestParts, fetch};
use base64::prelude::*;
use host::origin_of;
use page::operator;
use protocol::ids::FrameId;
use protocol::resources::{MAX_BLOB_BYTES, ReadBlob};
use url::Url;

const BLOB_TIMEOUT_MS: u64 = 30_000;

/// Gets a file from the web, from a `data:` address, or from the frame that made a `blob:` one.
pub async fn download(fetcher: &Fetcher, plan: &FetchPlan) -> Result<FetchedFile, TransferError> {
    let url = plan.url.clone();
    let (media_type, bytes) = match url.scheme() {
        "data" => {
            let garbled = || TransferError::Failed("That data: address is garbled.".into());
            let data = data_url::DataUrl::process(url.as_str()).map_err(|_| garbled())?;
            (data.mime_type().to_string(), data.decode_to_vec().map_err(|_| garbled())?.0)
        }
        "blob" => (String::new(), read_blob(fetcher, &url).await?),
        _ => {
            let fetched = fetch(fetcher, plan, RequestParts::get()).await?;
            let was_turned_away = fetched.url.path().trim_end_matches('/') != url.path().trim_end_matches('/');
            return fetched.reject_sign_in_page(if was_turned_away { ".pdf" } else { url.path() });
        }
    };
    Ok(FetchedFile::named(url, Some(String::new()), media_type, bytes))
}

async fn read_blob(fetcher: &Fetcher, url: &Url) -> Result<Vec<u8>, TransferError> {
    let (browser, mut tab, origin) = (fetcher.page.browser(), fetcher.page.tab(), origin_of(url));
    // A tab that shows the blob itself may be a viewer that is closed to extensions. The page that opened it is not.
    if browser.tab(tab).await?.url == url.as_str() {
        let own = operator(&*browser)?.tabs().into_iter().find(|it| it.id == tab);
        tab = own.and_then(|it| it.opener).unwrap_or(tab);
    }
    let frames = browser.frames(tab).await?;
    let holder =
        frames.iter().find(|frame| frame.origin.as_ref() == Some(&origin) && fetcher.page.is_readable(&origin));
    let frame: FrameId =
        holder.ok_or_else(|| TransferError::Failed("The page that made it is no longer open here.".into()))?.id;
    let operator = operator(&*browser)?;
    let deadline = operator.now_ms() + BLOB_TIMEOUT_MS;
    while operator.now_ms() < deadline {
        match browser.ask(tab, frame, ReadBlob { address: url.to_string(), max_bytes: MAX_BLOB_BYTES }).await? {
            Some(text) => {
                return BASE64_STANDARD.decode(text).map_err(|error| TransferError::Failed(error.to_string()));
            }
            None => operator.pause(20).await,
        }
    }
    Err(TransferError::Failed("The page did not give it up in time.".into()))
}
