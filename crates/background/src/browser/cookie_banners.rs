//! Talks to `cookie-banners.js`, which is injected only into a frame that seems to show a banner.

use super::session::Session;
use crate::log;
use host::{BannerRequest, BannerState, PageError};
use protocol::ids::{FrameId, TabId};
use serde_json::json;
use webext::tabs::{self, Script};

/// Each needs those before it.
const SCRIPTS: [&str; 3] = ["/pkg/autoconsent.js", "/pkg/cookie-banner-words.js", "/pkg/cookie-banners.js"];

pub async fn ask(
    session: &Session,
    tab: TabId,
    frame: FrameId,
    request: BannerRequest<'_>,
) -> Result<BannerState, PageError> {
    // A frame that has gone, or that holds a new document, no longer shows the banner.
    let Some(answer) = session.unless_blocked(tab, deliver(tab, frame, request)).await? else {
        return Ok(BannerState::Absent);
    };
    serde_json::from_value(answer.as_str().into()).map_err(|_| {
        log::error("could not examine a cookie banner", &answer);
        PageError::Failed(answer)
    })
}

async fn deliver(tab: TabId, frame: FrameId, request: BannerRequest<'_>) -> Option<String> {
    let message = json!({ "cookieBanner": request });
    let answer = tabs::send_json(tab, frame, &message).await.ok().flatten();
    if answer.is_some() || !matches!(request, BannerRequest::Find { .. }) {
        return answer;
    }
    for file in SCRIPTS {
        tabs::inject(tab, frame, Script { file, main_world: false, immediately: true }).await.ok()?;
    }
    tabs::send_json(tab, frame, &message).await.ok()?
}
