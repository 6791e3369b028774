//! Tells the model what followed from an action.

use super::settle::{SettleOutcome, WaitLimits};
use super::{Action, leave_closed_tab};
use crate::page::Page;
use host::{Dialog, DialogKind, PageError, Request, RunTab, TabEvent, TabInfo, quote};
use protocol::ids::TabId;

const MAX_REQUESTS: usize = 3;
const MAX_URL_CHARS: usize = 120;

const HIDDEN: &str = "The browser does not draw this background tab, so parts may be missing. If they are, offer the \
                      user to show it (switch_tab with show).";

const UNSAVED: &str = "The change may not have been saved, whatever the page says. Check before you send it again.";

/// Why a [`TabEvent::Blocked`] request got no answer.
pub const BLOCKED_REASON: &str = "the user has blocked that site";

const SHOWS_PDF: &str = "The tab shows a PDF, or a page that is closed to extensions. read_page reads a PDF.";

#[derive(Default)]
pub struct Report {
    pub text: String,
    pub changed: bool,
    /// The page that was asked for did not come.
    pub load_failed: bool,
    /// The page could not be seen afterwards.
    pub unseen: bool,
    pub write_failed: bool,
}

impl Action<'_> {
    pub(super) async fn report(&mut self) -> Result<Report, PageError> {
        let (mut report, mut lines) = (Report::default(), Vec::new());
        let asked_to_load = self.wait_limits.expects_load;
        let mut settled = self.settle().await;
        let mut tab_events = self.tab_events().await?;
        if settled == SettleOutcome::NeverNavigated {
            report.load_failed = true;
            lines.push("No page was loaded. If the browser asks whether to leave, the user must answer.".to_owned());
        }
        if let Some(tab) = self.follow_new_tabs(&tab_events, &mut lines) {
            self.move_to(tab, WaitLimits::LOAD);
            settled = self.settle().await;
        }
        while settled == SettleOutcome::TabClosed {
            lines.push(leave_closed_tab(self.page).ok_or(PageError::TabClosed)?);
            self.move_to(self.tab(), WaitLimits::DEFAULT);
            settled = self.settle().await;
        }
        tab_events.extend(self.operator.take_events().await);
        report.changed = !lines.is_empty();
        report.load_failed |= asked_to_load
            && tab_events
                .iter()
                .any(|event| matches!(event, TabEvent::NetworkError(to, _) | TabEvent::Blocked(to) if to.is_page));
        let described = describe_events(&tab_events, |request| self.may_name(request));
        report.write_failed = described.write_failed;
        lines.extend(described.lines);
        lines.extend(self.describe_settling(&settled).await);
        self.page.note_downloads(tab_events);
        // If the tab has just closed, the look below says so.
        let activity = self.operator.activity(self.tab()).await.unwrap_or_default();
        let answered: Vec<_> = activity.answered.into_iter().filter(|request| self.may_name(request)).collect();
        if self.input_sent && !activity.navigated {
            lines.extend(self.page.hints.after(&answered));
        }
        if activity.navigated
            && !report.load_failed
            && self.browser.transfers().is_some()
            && self.page.may_show_pdf().await
        {
            self.page.forget_shown();
            lines.push(SHOWS_PDF.to_owned());
            return Ok(Report { text: lines.join("\n"), changed: true, ..report });
        }

        report.unseen = matches!(settled, SettleOutcome::NotObserved(_));
        if !report.unseen && self.operator.dialog(self.tab()).is_none() {
            match self.page.changes().await {
                Ok(changes) => {
                    report.changed |= changes.changed;
                    lines.push(changes.page.to_string());
                }
                Err(PageError::DialogOpen) => {}
                Err(PageError::TabClosed) => lines.push(leave_closed_tab(self.page).ok_or(PageError::TabClosed)?),
                Err(error) => {
                    report.load_failed |= asked_to_load && matches!(error, PageError::Failed(_));
                    lines.push(error.to_string());
                }
            }
        }
        lines.extend(self.operator.dialog(self.tab()).map(|dialog| describe_dialog(self.page, &dialog)));
        Ok(Report { text: lines.join("\n"), ..report })
    }

    /// Names the tabs that the page opened, and gives the one to go on in. A dialog is answered first.
    fn follow_new_tabs(&self, tab_events: &[TabEvent], lines: &mut Vec<String>) -> Option<TabId> {
        let tabs = self.operator.tabs();
        let opened: Vec<_> = tabs.iter().filter(|tab| tab_events.contains(&TabEvent::TabOpened(tab.id))).collect();
        let next =
            opened.iter().rfind(|tab| !tab.closed && self.operator.dialog(self.tab()).is_none()).map(|tab| tab.id);
        lines.extend(opened.iter().map(|tab| {
            let fate = match tab.closed {
                true => " and closed again.".to_owned(),
                false if Some(tab.id) == next => {
                    format!(", and you are now in it. You came from tab {}.", tab_number(&tabs, self.tab()))
                }
                false => ".".to_owned(),
            };
            format!("New tab {} opened{fate}", tab_number(&tabs, tab.id))
        }));
        next
    }

    /// Whether the model may be told of a request, which reveals something of the site that made it.
    fn may_name(&self, request: &Request) -> bool {
        request.is_page || request.initiator.as_ref().is_some_and(|origin| self.page.is_readable(origin))
    }

    async fn describe_settling(&self, settled: &SettleOutcome) -> Vec<String> {
        let mut lines = Vec::new();
        match settled {
            SettleOutcome::Awaiting(requests) => {
                let named = requests.iter().filter(|request| self.may_name(request)).take(MAX_REQUESTS);
                lines.extend(named.map(|request| format!("No answer yet to {}.", describe_request(request))));
            }
            SettleOutcome::StillLoading => lines.push("The page is still loading.".to_owned()),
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
        let navigated = self.operator.activity(self.tab()).await.is_ok_and(|activity| activity.navigated);
        if self.page_requests.hidden && (navigated || self.reached_end) {
            lines.push(HIDDEN.to_owned());
        }
        lines
    }
}

struct DescribedEvents {
    lines: Vec<String>,
    write_failed: bool,
}

fn describe_events(tab_events: &[TabEvent], may_name: impl Fn(&Request) -> bool) -> DescribedEvents {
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
                lines.push("The browser blocked a window that the page tried to open. The user must click.".into());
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
fn describe_request(request: &Request) -> String {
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

/// The model knows the run's tabs by their place among them, from 1.
pub fn tab_number(tabs: &[RunTab], id: TabId) -> usize {
    tabs.iter().take_while(|tab| tab.id != id).count() + 1
}

pub fn describe_tab(page: &Page, tab: &TabInfo) -> String {
    match &tab.origin {
        Some(origin) if page.is_readable(origin) => {
            page.add_source(origin.clone());
            format!("{} {}", quote(&tab.title), quote(&tab.url))
        }
        Some(origin) => format!("{origin} (not allowed yet)"),
        None => "a browser page".to_owned(),
    }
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
