//! Words for what happened around a page during an action: requests, downloads, dialogs, and waits that ran out.

use super::Action;
use super::settle::SettleOutcome;
use crate::page::Page;
use host::{Dialog, DialogKind, Request, TabEvent, quote};

const MAX_REQUESTS: usize = 3;
const MAX_URL_CHARS: usize = 120;

const HIDDEN: &str = "The browser does not draw this background tab, so parts may be missing. If they are, offer the \
                      user to show it (switch_tab with show).";

const UNSAVED: &str = "The change may not have been saved, whatever the page says. Check before you send it again.";

/// Why a [`TabEvent::Blocked`] request got no answer.
pub const BLOCKED_REASON: &str = "the user has blocked that site";

impl Action<'_> {
    pub(super) async fn describe_settling(&self, settled: &SettleOutcome) -> Vec<String> {
        let mut lines = Vec::new();
        match settled {
            SettleOutcome::Awaiting(requests) => {
                let named = requests.iter().filter(|request| self.may_name(request)).take(MAX_REQUESTS);
                lines.extend(named.map(|request| format!("No answer yet to {}.", describe_request(request))));
            }
            SettleOutcome::StillLoading => lines.push("The page is still loading.".to_owned()),
            SettleOutcome::Blocked(kind) => lines.push(kind.describe().to_owned()),
            SettleOutcome::NotObserved(reason) => lines.push(format!("The outcome was not seen. {reason}")),
            SettleOutcome::Quiet
            | SettleOutcome::StillChanging
            | SettleOutcome::NeverNavigated
            | SettleOutcome::DialogOpen
            | SettleOutcome::TabClosed => {}
        }
        if self.page_requests.wanted_file {
            lines.push(
                "It asks for a file. No picker was opened: use upload_file, or ask the user to attach it.".to_owned(),
            );
        }
        if self.page_requests.wanted_print {
            lines.push("It asks to print. No print dialog was opened: only the user can print.".to_owned());
        }
        if self.page_requests.missed_opener && self.page.windows.needs_user.is_some() {
            lines.push("That tab could not report back to the page that opened it.".to_owned());
        }
        let navigated = self.operator.activity(self.tab()).await.is_ok_and(|activity| activity.navigated);
        if self.page_requests.hidden && (navigated || self.reached_end) {
            lines.push(HIDDEN.to_owned());
        }
        lines
    }
}

pub(super) struct DescribedEvents {
    pub lines: Vec<String>,
    pub write_failed: bool,
}

pub(super) fn describe_events(tab_events: &[TabEvent], may_name: impl Fn(&Request) -> bool) -> DescribedEvents {
    let (mut lines, mut failures) = (Vec::new(), Vec::new());
    for tab_event in tab_events {
        let (request, outcome) = match tab_event {
            TabEvent::HttpError(request, status) => (request, format!("answered {status}")),
            TabEvent::NetworkError(request, reason) => (request, format!("got no answer ({reason})")),
            TabEvent::Blocked(request) => (request, format!("got no answer ({BLOCKED_REASON})")),
            TabEvent::Download(download) => {
                lines.push(format!("Download started: {}.", quote(&download.name)));
                continue;
            }
            TabEvent::TabOpened(_) => continue,
            TabEvent::PopupBlocked => {
                lines.push("The browser blocked a new window.".into());
                continue;
            }
        };
        // Other sites' requests are mostly analytics, which fail all the time.
        let is_server_error = matches!(tab_event, TabEvent::HttpError(_, 500..));
        let failure = (
            request.writes() && (is_server_error || !request.is_to_another_site()),
            format!("Failed request: {} {outcome}.", describe_request(request)),
        );
        if may_name(request) && !failures.contains(&failure) {
            failures.push(failure);
        }
    }
    failures.sort_by_key(|(writes, _)| !writes);
    lines.extend(failures.iter().take(MAX_REQUESTS).map(|(_, line)| line.clone()));
    if failures.len() > MAX_REQUESTS {
        lines.push(format!("{} more failed.", failures.len() - MAX_REQUESTS));
    }
    let write_failed = failures.first().is_some_and(|(writes, _)| *writes);
    lines.extend(write_failed.then(|| UNSAVED.to_owned()));
    DescribedEvents { lines, write_failed }
}

/// Without the query and credentials, which may hold secrets.
pub(super) fn describe_request(request: &Request) -> String {
    let place = url::Url::parse(&request.url).map(|url| url.origin().ascii_serialization() + url.path());
    let method: String = request.method.chars().take(10).collect();
    format!("{method} {}", place.unwrap_or_default().chars().take(MAX_URL_CHARS).collect::<String>())
}

pub fn describe_dialog(page: &Page, dialog: &Dialog) -> String {
    let kind = match dialog.kind {
        DialogKind::Alert => "An alert",
        DialogKind::Confirm => "A confirm",
        DialogKind::Prompt => "A prompt",
        DialogKind::LeavePage => return "A leave-page warning is open. Answer it with handle_dialog.".to_owned(),
    };
    dialog.origin.iter().filter(|origin| page.is_readable(origin)).for_each(|origin| page.add_source(origin.clone()));
    let says = match &dialog.origin {
        Some(origin) if !page.is_readable(origin) => {
            format!(", from {origin}, which you have not been allowed to read")
        }
        _ if dialog.default.is_empty() => format!(": {}", quote(&dialog.message)),
        _ => format!(": {}, offering {}", quote(&dialog.message), quote(&dialog.default)),
    };
    format!("{kind} dialog is open{says}. Answer it with handle_dialog.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(method: &str, url: &str) -> TabEvent {
        TabEvent::HttpError(Request { method: method.into(), url: url.into(), is_page: false, initiator: None }, 500)
    }

    #[test]
    fn a_failed_write_comes_first_and_its_secrets_are_left_out() {
        let mut tab_events: Vec<_> = [1, 1, 2, 3].map(|n| refused("GET", &format!("http://a.test/{n}"))).into();
        tab_events.push(refused("POST", "http://ada:secret@a.test/order?token=secret"));
        assert_eq!(
            describe_events(&tab_events, |_| true).lines,
            [
                "Failed request: POST http://a.test/order answered 500.",
                "Failed request: GET http://a.test/1 answered 500.",
                "Failed request: GET http://a.test/2 answered 500.",
                "1 more failed.",
                "The change may not have been saved, whatever the page says. Check before you send it again.",
            ]
        );
        assert_eq!(describe_events(&tab_events, |_| false).lines, [""; 0]);
    }

    #[test]
    fn a_lost_beacon_to_another_site_is_no_failed_save() {
        let warns = |from: &str, url: &str| {
            let initiator = Some(protocol::ids::Origin(from.into()));
            let request = Request { method: "POST".into(), url: url.into(), is_page: false, initiator };
            let described = describe_events(&[TabEvent::NetworkError(request, "blocked".into())], |_| true);
            assert_eq!(described.lines.len(), 1 + usize::from(described.write_failed));
            described.write_failed
        };
        assert!(warns("https://www.shop.test", "https://api.shop.test/order"));
        assert!(!warns("https://www.shop.test", "https://metrics.test/hit"));
        assert!(warns("https://www.shop.co.uk", "https://api.shop.co.uk/order"));
        assert!(!warns("https://www.shop.co.uk", "https://metrics.co.uk/hit"));
    }
}
