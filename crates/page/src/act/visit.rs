//! Renders an address in a background tab, reads it, and closes the tab.

use super::Action;
use super::settle::{SettleOutcome, WaitLimits};
use crate::error::{ActionError, operator};
use crate::page::Page;
use host::{Blob, Download, TabEvent, TabInfo, quote};
use std::rc::Rc;
use url::Url;

const BLANK_PAGE_TIMEOUT_MS: u64 = 4_000;
const POLL_MS: u32 = 100;

pub enum VisitResult {
    /// Its main content, and all its links with their names.
    Page { text: String, links: Vec<(String, String)> },
    /// It is no web page, so it must be fetched.
    File,
    /// The browser saved it among the user's downloads. It comes with its bytes, if they were kept.
    Downloaded(Option<Rc<Blob>>),
    /// It led to a site that may not be read.
    Elsewhere(String),
    /// It led to a site that the site filter kept out.
    Blocked,
}

pub async fn visit(page: &mut Page, url: &Url) -> Result<VisitResult, ActionError> {
    let browser = page.browser();
    let operator = operator(&*browser)?;
    // Events that are waiting now belong to the previous action, not to this visit.
    page.note_downloads(operator.take_events().await);
    let tab = operator.open_tab(url, page.tab()).await?;
    page.visiting = Some(tab);
    let mut other = page.for_other_tab(tab);
    let mut action = Action::new(&mut other, &*browser, operator);
    action.wait_limits = WaitLimits { quiet_ms: 300, ..WaitLimits::LOAD };
    let settled = action.settle().await;
    // A page may stay blank for a while: browsers slow a background tab's timers, and ones that were set before the
    // content script arrived cannot be waited for.
    let deadline = operator.now_ms() + BLANK_PAGE_TIMEOUT_MS;
    while operator.blocker(tab).is_none() && action.page.is_blank().await && operator.now_ms() < deadline {
        operator.pause(POLL_MS).await;
    }
    let tab_events = operator.take_events().await;
    let visited = match settled {
        SettleOutcome::Blocked(kind) => {
            Err(ActionError::Failed(format!("{} Load it with new_tab, and the user is asked.", kind.describe())))
        }
        _ => read(page, &mut other, &tab_events).await,
    };
    for tab_event in tab_events.iter().chain([&TabEvent::TabOpened(tab)]) {
        if let TabEvent::TabOpened(opened) = tab_event {
            // A tab that cannot be closed is left for the user to close.
            operator.close_tab(*opened).await.ok();
        }
    }
    page.visiting = None;
    visited
}

async fn read(page: &mut Page, other: &mut Page, tab_events: &[TabEvent]) -> Result<VisitResult, ActionError> {
    for tab_event in tab_events {
        let failure = match tab_event {
            TabEvent::Download(Download { from: Some(site), .. }) if !page.is_readable(site) => {
                return Ok(VisitResult::Elsewhere(site.0.clone()));
            }
            TabEvent::Download(download) => {
                download.from.iter().for_each(|site| page.add_source(site.clone()));
                return Ok(VisitResult::Downloaded(download.copy.0.clone().await.ok()));
            }
            TabEvent::Blocked(request) if request.is_page => return Ok(VisitResult::Blocked),
            TabEvent::NetworkError(request, reason) if request.is_page => {
                format!("It did not load ({}).", quote(reason))
            }
            TabEvent::HttpError(request, status) if request.is_page => format!("The server answered {status}."),
            _ => continue,
        };
        return Err(ActionError::Failed(failure));
    }
    match page.browser().tab(other.tab()).await? {
        TabInfo { origin: Some(origin), .. } if !page.is_readable(&origin) => Ok(VisitResult::Elsewhere(origin.0)),
        TabInfo { origin: None, .. } => Ok(VisitResult::File),
        _ if other.may_show_pdf().await => Ok(VisitResult::File),
        _ => page.read_other_tab(other).await.map(|(text, links)| VisitResult::Page { text, links }),
    }
}
