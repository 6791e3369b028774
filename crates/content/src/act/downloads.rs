//! The page's part in keeping a copy of a download.

use super::page_hooks;
use crate::{document, js};
use protocol::page::ContentError;
use protocol::resources::{DOWNLOAD_FRAGMENT, HasOffered, ReleaseWindows};
use web_sys::Event;

pub fn has_offered(HasOffered(address): HasOffered) -> Result<bool, ContentError> {
    Ok(page_hooks::send_with("offered", &address))
}

pub fn release_windows(_: ReleaseWindows) -> Result<(), ContentError> {
    page_hooks::send("windows");
    Ok(())
}

/// Loads a link's download in a hidden frame, where Firefox lets the background read it. The event's detail is the
/// address, a `#` and the file name. The page's CSP does not apply to a frame that the extension makes.
pub fn load_in_frame(event: &Event) {
    let (document, detail) = (document::get(), js::string(event, "detail"));
    let frame = js::call(&document, "createElement", &["iframe".into()]);
    js::set(&js::get(&frame, "style"), "display", &"none".into());
    // A refusal's error page runs no scripts.
    js::set(&frame, "sandbox", &"allow-downloads allow-same-origin".into());
    js::set(&frame, "src", &detail.replacen('#', DOWNLOAD_FRAGMENT, 1).into());
    js::call(&js::get(&document, "documentElement"), "append", &[frame]);
}
