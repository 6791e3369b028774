//! Renders an address in a background tab, reads it, and closes the tab.

use super::{Action, Patience, operator, quote};
use crate::host::{BARRED, Happening, TabInfo};
use crate::page::Page;
use crate::tools::ToolError;
use url::Url;

const FILLING_MS: u64 = 4_000;
const POLL_MS: u32 = 100;

pub enum Visited {
    /// Its main content, and all its links with their names.
    Page { text: String, links: Vec<(String, String)> },
    /// It is no web page, so it must be fetched.
    File { was_saved: bool },
    /// It led to a site that may not be read.
    Elsewhere(String),
    /// It led to a site that the fence kept out.
    Barred,
}

pub async fn visit(page: &mut Page, url: &Url) -> Result<Visited, ToolError> {
    let browser = page.browser();
    let operator = operator(&*browser)?;
    // These came late from the last action, and are not the visit's.
    page.note_downloads(operator.take_happenings().await);
    let tab = operator.open_tab(url, page.tab()).await?;
    page.visiting = Some(tab);
    let mut other = page.beside(tab);
    let mut action = Action::new(&mut other, &*browser, operator);
    action.patience = Patience { quiet_ms: 300, ..Patience::LOAD };
    action.settle().await;
    // A browser slows the timers of a background tab, and those that a page set before it could be watched.
    let deadline = operator.now_ms() + FILLING_MS;
    while action.page.is_blank().await && operator.now_ms() < deadline {
        operator.pause(POLL_MS).await;
    }
    let happenings = operator.take_happenings().await;
    let visited = read(page, &mut other, &happenings).await;
    for happening in happenings.iter().chain([&Happening::Opened(tab)]) {
        if let Happening::Opened(opened) = happening {
            // One that cannot be closed is the user's to close.
            operator.close_tab(*opened).await.ok();
        }
    }
    page.visiting = None;
    visited
}

async fn read(page: &mut Page, other: &mut Page, happenings: &[Happening]) -> Result<Visited, ToolError> {
    for happening in happenings {
        let failure = match happening {
            Happening::Download(_) => return Ok(Visited::File { was_saved: true }),
            Happening::Broken(request, reason) if request.is_page && reason == BARRED => return Ok(Visited::Barred),
            Happening::Broken(request, reason) if request.is_page => format!("It did not load ({}).", quote(reason)),
            Happening::Refused(request, status) if request.is_page => format!("The server answered {status}."),
            _ => continue,
        };
        return Err(ToolError::Failed(failure));
    }
    match page.browser().tab(other.tab()).await? {
        TabInfo { origin: Some(origin), .. } if !page.is_readable(&origin) => Ok(Visited::Elsewhere(origin.0)),
        TabInfo { origin: None, .. } => Ok(Visited::File { was_saved: false }),
        _ if other.may_show_pdf().await => Ok(Visited::File { was_saved: false }),
        _ => page.read_beside(other).await.map(|(text, links)| Visited::Page { text, links }),
    }
}
