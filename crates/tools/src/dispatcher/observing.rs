//! Looks at the page outside a call, and turns what was seen into the journal's form.

use super::Dispatcher;
use crate::outcome::Outcome;
use host::{PageError, ReadableSites, SiteFilter};
use journal::{Ending, RunResult};
use page::act;
use protocol::ids::Origin;
use protocol::journal::{Mode, Notice, Output};
use transfers::{TransferError, reader};
use words::t;

impl Dispatcher {
    /// Tells the page and the browser which sites may be read and loaded now.
    pub async fn apply_permissions(&mut self) -> RunResult {
        self.journal.note_revocation().await?;
        let standing = self.journal.services.records.grants().await?;
        let settings = self.journal.services.records.settings().await?;
        let (sites, mut filter) = (self.journal.state().permissions.readable(&standing), SiteFilter::of(&settings));
        filter.blocked.extend(self.browser.link_local_hosts().0);
        self.browser.set_site_filter(filter.clone());
        let readable = ReadableSites { sites, all: !settings.ask_before_acting, filter };
        self.page().set_readable(readable.clone());
        let masks = self.journal.masks();
        self.page().set_masks(masks);
        let banners = self.banner_policy(&settings);
        self.page().set_banner_policy(banners);
        self.requests.set_rules(self.offer.mode, standing, settings);
        if let Some(inspector) = self.browser.inspector().filter(|_| self.offer.mode == Mode::Dev) {
            inspector.collect(self.fetcher().page.tab(), readable).await;
        }
        Ok(())
    }

    /// What is on screen.
    pub async fn observe(&mut self) -> RunResult<Output> {
        self.apply_permissions().await?;
        match reader::pdf_in_tab(&mut self.workspace.fetcher).await {
            Ok(None) | Err(TransferError::Page(_)) => {}
            Ok(Some(pdf)) => {
                let text = format!("The tab shows a PDF. read_page reads it, and find searches it.\n{}", pdf.heading);
                return Ok(self.output(text));
            }
            Err(error) => return Ok(self.output(format!("The tab seems to show a PDF, which cannot be read. {error}"))),
        }
        let view = match self.page().viewport().await {
            Ok(view) => view,
            Err(error) => self.explain(error).await?,
        };
        let output = self.output(view);
        self.fresh_view = Some(output.text.clone());
        Ok(output)
    }

    /// The text that [`Self::observe`] last gave, unless the page may have changed since.
    pub fn fresh_view(&self) -> Option<&str> {
        self.fresh_view.as_deref()
    }

    /// What has changed on the page since it was last shown, if anything has.
    pub async fn observe_changes(&mut self) -> RunResult<Option<Output>> {
        self.apply_permissions().await?;
        let text = match self.page().changes().await {
            Ok(changes) if !changes.changed => return Ok(None),
            Ok(changes) => changes.page.to_string(),
            Err(error) => self.explain(error).await?,
        };
        self.fresh_view = None;
        let mut output = self.output(text);
        // An observation with the files as a source counts as an attachment shown. That source belongs to the call
        // which was under way, so it is kept for that call's result.
        if let Some(files) = output.sources.take(&Origin::files()) {
            self.page().add_source(files);
        }
        Ok(Some(output))
    }

    /// At the end of a series of actions: the report that one of them deferred, and the messages that came and went.
    pub(super) async fn add_what_is_owed(&mut self, outcome: &mut Outcome) -> RunResult {
        if self.page().owes_report() {
            let report = match self.page().changes().await {
                Ok(changes) => changes.changed.then(|| changes.page.to_string()),
                // The result has named the dialog, and the answer to it will bring the report.
                Err(PageError::DialogOpen) => None,
                Err(error) => Some(self.explain(error).await?),
            };
            outcome.text.extend(report.map(|report| format!("\n{report}")));
        }
        outcome.tells_of_message = self.page().take_reported_message();
        // It goes first: it may be from before the call, and the end of a long result may be cut off.
        if let Some(passed) = self.page().take_passed_messages() {
            (outcome.text, outcome.tells_of_message) = (format!("{passed}\n{}", outcome.text), true);
        }
        Ok(())
    }

    /// The toasts and alerts that have shown since the page was last reported. A page that cannot be read has none.
    pub async fn observe_messages(&mut self) -> Option<Output> {
        let messages = self.page().take_unseen_messages().await.ok()??;
        Some(self.output(messages))
    }

    /// Words for a model about a page that failed. Losing the conversation's own tab ends the run.
    pub async fn explain(&mut self, error: PageError) -> RunResult<String> {
        let home = self.home;
        match error {
            PageError::TabClosed if self.browser.tab(home).await == Err(PageError::TabClosed) => {
                return Err(Ending::tab_closed());
            }
            PageError::TabClosed => {
                let back = act::leave_closed_tab(self.page()).unwrap_or_else(|| {
                    self.page().set_tab(home);
                    "That tab was closed. You are back in the first tab.".to_owned()
                });
                return Ok(format!("{back} Look at it before going on."));
            }
            PageError::Unreadable { ref url } if url.starts_with("file:") => {
                if self.journal.state().files.is_empty() {
                    self.journal.notice_once(Notice::new("unreadable_page", t!("ideas-file")));
                }
                return Ok(
                    "The tab shows a file on the user's disk, which can be read only once they attach it.".into()
                );
            }
            PageError::Unreadable { ref url } if self.browser.link_local_hosts().contains(url) => {
                self.journal.notice_once(Notice::new("link_local", t!("link-local", url = url)));
                return Ok(host::LINK_LOCAL_REFUSAL.to_owned());
            }
            PageError::Unreadable { ref url } => {
                self.journal.notice_once(Notice::new("unreadable_page", t!("page-unreadable", url = url)))
            }
            _ => {}
        }
        Ok(error.to_string())
    }

    /// The text with secrets masked, and with the sources that have been read since the last output.
    pub fn output(&mut self, text: String) -> Output {
        let text = self.masked(text);
        let text = self.with_banner_outcome(text);
        self.browser.take_notices().into_iter().for_each(|notice| self.journal.notice_once(notice));
        let (sources, numbered_to, trace) = (self.page().take_sources(), self.page().numbered_to(), self.take_trace());
        Output { text, images: Vec::new(), sources, numbered_to, trace }
    }

    /// Masks before anything cuts or quotes the text, after which a secret could no longer be recognised.
    pub fn masked(&mut self, mut text: String) -> String {
        let secrets = self.page().take_secrets();
        self.journal.learn_secrets(&secrets);
        self.journal.masks().hide(&mut text);
        text
    }
}
