//! Completes the trace of a call, from which a workflow is recorded and by which its replay is judged.

use super::Dispatcher;
use crate::target::CallTarget;
use host::{DialogKind, SentRequest};
use protocol::workflow::{CopiedValue, Message, MessageStyle, StepTrace, Write};
use std::collections::BTreeSet;
use url::Url;

const MAX_WRITES: usize = 12;
const MAX_PATH_CHARS: usize = 300;
const MAX_ALERT_WORDS: usize = 50;
const MAX_ADDRESS_PARTS: usize = 8;

#[derive(Default)]
pub(super) struct Tracing {
    /// The number of the last request from before the latest action.
    sent_before: u32,
    /// Where pages showed what the call under way types or loads.
    copied: Vec<CopiedValue>,
    /// What the run has typed so far, in lower case.
    typed: BTreeSet<String>,
}

fn path_of(address: &str) -> String {
    Url::parse(address).map(|url| url.path().chars().take(MAX_PATH_CHARS).collect()).unwrap_or_default()
}

/// The texts in an address that may be values: those of its query, and the segments of its path.
pub fn values_in_address(url: &Url) -> impl Iterator<Item = String> {
    let segments = url.path_segments().into_iter().flatten().rev();
    let segments = segments.map(|it| percent_encoding::percent_decode_str(it).decode_utf8_lossy().into_owned());
    url.query_pairs().map(|(_, value)| value.into_owned()).chain(segments).filter(|it| !it.is_empty())
}

impl Dispatcher {
    fn sent_requests(&self) -> Vec<SentRequest> {
        self.browser.operator().map(|operator| operator.sent_requests()).unwrap_or_default()
    }

    fn is_recordable(&self) -> bool {
        self.journal.state().task.replay.is_none()
    }

    /// An action on this target is about to be taken.
    pub(super) fn begin_trace(&mut self, target: &CallTarget) {
        self.tracing.sent_before = self.sent_requests().last().map_or(0, |last| last.number);
        self.page().begin_step();
        if !self.is_recordable() {
            return;
        }
        let is_open = !target.element.as_ref().is_some_and(|element| element.record.is_secret);
        let typed = target.text.iter().filter(|_| is_open).map(|text| text.trim().to_owned());
        let in_address = target.destination.iter().flat_map(values_in_address).take(MAX_ADDRESS_PARTS);
        let values: Vec<_> = typed.clone().chain(in_address).collect();
        let state = self.journal.state();
        let is_known =
            |text: &str| self.tracing.typed.contains(&text.to_lowercase()) || state.permissions.user_wrote(text);
        let (page, is_own) = (&self.workspace.fetcher.page, |value: &&String| !state.permissions.user_wrote(value));
        self.tracing.copied =
            values.iter().filter(is_own).filter_map(|value| page.source_of(value, &is_known)).collect();
        self.tracing.typed.extend(typed.map(|text| text.to_lowercase()));
    }

    /// The writes and the requests for pages that have begun since the latest action did, with their answers so far.
    pub fn writes(&self) -> Vec<Write> {
        let page = &self.workspace.fetcher.page;
        let may_be_told = |it: &SentRequest| {
            it.request.is_page || it.request.initiator.as_ref().is_none_or(|origin| page.is_readable(origin))
        };
        // On a replay, a redirect may as well mean that the link was refused. The recording has said which links act.
        let from = page.address_before_step().filter(|_| self.is_recordable()).and_then(|it| Url::parse(it).ok());
        let acts = |link: &str, to: Option<&str>| {
            Some(gate::acts_and_redirects(from.as_ref()?, &link.parse().ok()?, &to?.parse().ok()?))
        };
        let describe = |SentRequest { request, at_ms, answer, redirect, .. }| Write {
            is_harmless: self.requests.is_harmless(&request)
                && (request.writes() || acts(&request.url, redirect.as_deref()) != Some(true)),
            path: path_of(&request.url),
            redirect: redirect.as_deref().map(path_of),
            is_to_another_site: request.is_to_another_site() && !request.is_page,
            method: request.method,
            at_ms,
            answer,
        };
        let own = self.sent_requests().into_iter().filter(|it| it.number > self.tracing.sent_before && may_be_told(it));
        let mut writes: Vec<_> = own.map(describe).collect();
        if writes.len() > MAX_WRITES {
            writes.sort_by_key(|write| (write.is_harmless, write.is_to_another_site));
            writes.truncate(MAX_WRITES);
        }
        writes
    }

    pub(super) fn take_trace(&mut self) -> Option<Box<StepTrace>> {
        let (writes, copied) = (self.writes(), std::mem::take(&mut self.tracing.copied));
        if self.is_recordable() {
            let event = self.journal.next_seq();
            self.page().note_shown_at(event);
        }
        let (tab, trace) = (self.page().tab(), self.page().step_trace());
        let place = self.browser.operator().and_then(|operator| operator.tabs().iter().position(|it| it.id == tab));
        let mut trace = trace.or_else(|| (!writes.is_empty() || !copied.is_empty()).then(Box::default))?;
        trace.signs.messages.extend(self.open_alert());
        Some(Box::new(StepTrace { tab: place.unwrap_or(0) as u32, writes, copied, ..*trace }))
    }

    /// What the browser's alert says, if one is open. It is how some pages confirm a step, or refuse it.
    pub fn open_alert(&self) -> Option<Message> {
        let page = &self.workspace.fetcher.page;
        let dialog = self.browser.operator()?.dialog(page.tab()).filter(|it| it.kind == DialogKind::Alert)?;
        let text = dialog.message.split_whitespace().take(MAX_ALERT_WORDS).collect::<Vec<_>>().join(" ");
        dialog.origin.is_none_or(|it| page.is_readable(&it)).then_some(Message { text, style: MessageStyle::Alert })
    }
}
