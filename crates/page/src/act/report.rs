//! Tells the model what followed from an action.

use super::happenings::{describe_dialog, describe_events, describe_request};
use super::settle::{SettleOutcome, WaitLimits};
use super::{Action, leave_closed_tab};
use crate::page::{Observed, Page, Reaction, Step};
use host::{Activity, PageError, Request, RunTab, TabEvent, TabInfo, quote};
use protocol::ids::TabId;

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
    pub(super) async fn report(&mut self, may_defer: bool) -> Result<Report, PageError> {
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
        if matches!(settled, SettleOutcome::Blocked(_)) {
            return Ok(Report { text: lines.join("\n"), changed: true, ..report });
        }
        // If the tab has just closed, the look below says so.
        let activity = self.operator.activity(self.tab()).await.unwrap_or_default();
        let answered: Vec<_> = activity.answered.iter().filter(|request| self.may_name(request)).cloned().collect();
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
            let defers_report = may_defer && self.page.defers_reports && !report.load_failed;
            let step = Step { before: self.before.clone(), target: self.target.as_ref(), defers_report };
            match self.page.observe(step).await {
                Ok(Observed { changes, reaction }) => {
                    let changes = changes.filter(|changes| changes.changed);
                    let has_other_news = !lines.is_empty();
                    report.changed |= changes.is_some() || (reaction.changed_look && !defers_report);
                    lines.extend(self.describe_reaction(reaction, &activity, has_other_news, changes.is_some()));
                    lines.extend(changes.map(|changes| changes.page.to_string()));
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

    /// What this action did that a list of changes does not say. Nothing is said not to have changed unless nothing did.
    fn describe_reaction(
        &self,
        reaction: Reaction,
        activity: &Activity,
        has_other_news: bool,
        lists_changes: bool,
    ) -> Vec<String> {
        let mut lines = Vec::from_iter(reaction.changed_look.then(|| "Its look changed.".to_owned()));
        lines.extend(reaction.focus.filter(|_| self.pressed_keys || reaction.reads_the_same));
        if !reaction.reads_the_same || !lines.is_empty() || (lists_changes && !self.input_sent) {
            return lines;
        }
        let write = activity
            .answered
            .iter()
            .find(|request| request.writes() && self.may_name(request) && !request.is_to_another_site());
        let has_requested = activity.ended > 0 || !activity.requests.is_empty() || activity.navigated;
        // These are drawn or played with no change to the DOM.
        let is_opaque =
            self.target.as_ref().is_some_and(|it| matches!(&*it.record.role, "canvas" | "video" | "audio" | "frame"));
        let has_reacted = self.page_requests.changed || has_requested || has_other_news;
        vec![match write {
            Some(write) => format!("It sent {}, and changed no text or control.", describe_request(write)),
            None if is_opaque || (has_reacted && !self.input_sent) => "No text or control changed.".to_owned(),
            None if has_reacted => "The page reacted, but that changed no text or control.".to_owned(),
            None if lists_changes => "That changed nothing. Before it:".to_owned(),
            None => "The page did not change.".to_owned(),
        }]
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
    pub(super) fn may_name(&self, request: &Request) -> bool {
        request.is_page || request.initiator.as_ref().is_some_and(|origin| self.page.is_readable(origin))
    }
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
