//! The latest steps, to which a page's requests are put down.

use gate::{Gesture, Impact, Request, Step};
use protocol::act::LATE_REQUEST_MS;
use protocol::cards::{Consequence, ProposedCall};
use protocol::submission::Trigger;
use std::cell::Cell;
use std::rc::Rc;
use url::Url;

/// A page that has more requests blocked than this is polling, and the rest are not remembered.
const MAX_UNSENT: usize = 20;

const MAX_USED_CONTROLS: usize = 100;

pub struct TakenStep {
    pub step: Step,
    pub tool: String,
    pub call: ProposedCall,
    /// The requests that it is known to make.
    pub foreseen: Vec<Request>,
    pub loads_an_address: bool,
    /// The worst that the user has said yes to for it.
    pub allowed: Cell<Impact>,
    /// `None` while its call is under way.
    ended_ms: Cell<Option<u64>>,
    has_written: Cell<bool>,
    /// What the first irreversible request that its yes covered does, which may differ from what its words said.
    first_covered: Cell<Option<Consequence>>,
}

impl TakenStep {
    pub fn new(step: Step, tool: &str, call: ProposedCall) -> Self {
        let (foreseen, loads_an_address, allowed, ended_ms, has_written, first_covered) = Default::default();
        Self {
            step,
            tool: tool.to_owned(),
            call,
            foreseen,
            loads_an_address,
            allowed,
            ended_ms,
            has_written,
            first_covered,
        }
    }

    /// What a card shows of it. For one row of several, the page's words nearby would be about the other rows too.
    pub fn values(&self) -> Vec<(String, String)> {
        let (mut values, is_in_a_row) =
            (self.step.values(), self.call.target.as_ref().is_some_and(|it| it.needs_context));
        if values.is_empty() && !is_in_a_row {
            values.extend(self.step.nearby_words().map(|words| (String::new(), words)));
        }
        values
    }

    /// A yes to publishing is no yes to the newsletter that the page sends next.
    pub fn allows(&self, impact: Impact) -> bool {
        let kinds = [self.allowed.get().consequence(), self.first_covered.get()];
        let is_same_matter = impact.consequence().is_none_or(|asked| {
            asked == Consequence::Unspecified
                || self.first_covered.get().is_none()
                || kinds.contains(&Some(asked))
                || self.allowed.get() == Impact::Irreversible(Consequence::Unspecified)
        });
        self.allowed.get().covers(impact) && is_same_matter
    }

    pub fn note_write(&self, impact: Impact) {
        self.has_written.set(true);
        self.first_covered.set(self.first_covered.get().or(impact.consequence()));
    }

    fn is_recent(&self, now_ms: u64) -> bool {
        self.ended_ms.get().is_none_or(|ended| now_ms.saturating_sub(ended) < LATE_REQUEST_MS)
    }

    /// Once its call is over, a step accounts for one write at most, and only for a few seconds.
    pub fn may_still_write(&self, now_ms: u64) -> bool {
        self.ended_ms.get().is_none() || (!self.has_written.get() && self.is_recent(now_ms))
    }

    fn is_repeated_by(&self, other: &Self) -> bool {
        let is_same_control = match (&self.call.target, &other.call.target) {
            // The text around a control may have changed. After a reload, its number has.
            (Some(a), Some(b)) => {
                a.name == b.name && ((a.number.is_some() && a.number == b.number) || a.context == b.context)
            }
            (a, b) => a == b,
        };
        is_same_control && (&self.step.gesture, &self.call.text) == (&other.step.gesture, &other.call.text)
    }
}

#[derive(Default)]
pub struct RecentSteps {
    /// The latest is last.
    steps: Vec<Rc<TakenStep>>,
    /// The names and identifiers of the controls that were used since a form was last submitted or a page left.
    used_controls: Vec<String>,
    /// The requests that the browser had to block, each with the step that it followed.
    unsent: Vec<(Rc<TakenStep>, Request)>,
    /// Blocked requests that are harmless whatever their query and body hold.
    harmless: Vec<(String, Url)>,
}

impl RecentSteps {
    pub fn latest(&self) -> Option<Rc<TakenStep>> {
        self.steps.last().cloned()
    }

    pub fn begin(&mut self, step: TakenStep) {
        self.unsent.retain(|(earlier, _)| !earlier.is_repeated_by(&step));
        let Step { name, page, .. } = &step.step;
        let leaves = step.loads_an_address || (page.trigger == Trigger::Link && !page.address.contains('#'));
        let has_submitted = self
            .steps
            .last()
            .is_some_and(|last| last.has_written.get() && last.step.page.trigger == Trigger::SubmitButton);
        self.used_controls.retain(|_| !leaves && !has_submitted);
        self.used_controls.truncate(MAX_USED_CONTROLS);
        self.used_controls.splice(0..0, (!leaves).then(|| format!("{name} {}", page.identifiers)));
        // A yes does not outlast the next step, which may have been Cancel.
        self.steps.retain(|earlier| earlier.allowed.get() == Impact::Harmless);
        self.steps.push(Rc::new(step));
    }

    pub fn end(&mut self, now_ms: u64) {
        let Some(latest) = self.steps.pop() else { return };
        latest.ended_ms.set(latest.ended_ms.get().or(Some(now_ms)));
        self.steps.retain(|earlier| earlier.may_still_write(now_ms));
        self.steps.push(latest);
    }

    /// What the request does, and the step that it is put down to. That is the latest, unless that does not explain it
    /// and an earlier one, which has written nothing yet, makes it worse.
    pub fn judge(&self, request: &Request, now_ms: u64) -> (Impact, Option<Rc<TakenStep>>) {
        let latest = self.steps.last().filter(|it| it.may_still_write(now_ms));
        // A step that has had its write says nothing of the next, except that the page was not left alone.
        let spent = self.steps.last().filter(|it| it.is_recent(now_ms)).map(|_| Step::default());
        let impact = Impact::of_request(request, latest.map(|it| &it.step).or(spent.as_ref()));
        let is_explained = latest.is_some_and(|it| {
            it.step.explains(request) || (it.ended_ms.get().is_none() && it.step.gesture != Gesture::None)
        });
        let earlier =
            self.steps.iter().rev().skip(1).filter(|it| it.may_still_write(now_ms) && !it.step.page.opens_popup);
        let mut by_earlier = earlier.map(|it| (Impact::of_request(request, Some(&it.step)), it));
        match (impact == Impact::Change && !is_explained)
            .then(|| by_earlier.find(|(worse, _)| *worse > impact))
            .flatten()
        {
            Some((worse, earlier)) => (worse, Some(earlier.clone())),
            None => (impact, latest.cloned()),
        }
    }

    pub fn used_controls(&self) -> Vec<String> {
        self.used_controls.clone()
    }

    /// Returns whether a step may have needed it.
    pub fn note_unsent(&mut self, request: Request) -> bool {
        let mut bare = Request { fields: Vec::new(), ..request.clone() };
        bare.url.set_query(None);
        let is_harmless = Impact::of_request(&bare, None).max(Impact::of_request(&request, None)) == Impact::Harmless;
        let place = (request.sent_method.clone(), request.url.clone());
        if is_harmless && self.harmless.len() < MAX_UNSENT && !self.harmless.contains(&place) {
            self.harmless.push(place);
        }
        let is_needed = !(is_harmless && request.kind == host::RequestKind::Beacon);
        if let Some(latest) = self.latest().filter(|_| is_needed) {
            self.unsent.drain(..(self.unsent.len() + 1).saturating_sub(MAX_UNSENT));
            self.unsent.push((latest, request));
        }
        is_needed
    }

    pub fn unsent_by(&self, step: &TakenStep) -> Vec<Request> {
        self.unsent.iter().filter(|(earlier, _)| earlier.is_repeated_by(step)).map(|(_, it)| it.clone()).collect()
    }

    pub fn expected_writes(&self) -> Vec<(String, Url)> {
        let foreseen = self.steps.last().into_iter().flat_map(|step| &step.foreseen).filter(|it| !it.is_read());
        foreseen.map(|it| (it.sent_method.clone(), it.url.clone())).chain(self.harmless.iter().cloned()).collect()
    }
}
