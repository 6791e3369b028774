//! The requests that were refused, by which their retries are known.

use gate::{Impact, Request};
use protocol::ids::Seq;
use std::collections::VecDeque;

/// The oldest is forgotten beyond this. Its site's denial still stands.
const MAX_REFUSALS: usize = 200;

struct Refusal {
    signature: String,
    request: Request,
    impact: Impact,
    /// The user's latest message at the time.
    message: Seq,
    /// The page has made it with no step to set it off, as it does with a retry or a timer.
    is_the_pages_own: bool,
}

#[derive(Default)]
pub struct Refusals(VecDeque<Refusal>);

impl Refusals {
    fn like(&self, request: &Request) -> Option<&Refusal> {
        // Most conversations have none, and then no signature is worked out.
        let signature = self.0.front().map(|_| request.signature())?;
        self.0.iter().find(|refusal| refusal.signature == signature)
    }

    /// A retry comes without the step that showed what it does, so it is taken to do what it did then. Another request
    /// to the same place may well be harmless.
    pub fn impact_of(&self, request: &Request, by_itself: Impact) -> Impact {
        let earlier = self.like(request).filter(|it| by_itself != Impact::Harmless || it.request == *request);
        earlier.map_or(by_itself, |refusal| refusal.impact.max(by_itself))
    }

    pub fn message_of(&self, request: &Request) -> Option<Seq> {
        self.like(request).map(|refusal| refusal.message)
    }

    pub fn has_exactly(&self, request: &Request) -> bool {
        self.like(request).is_some_and(|refusal| refusal.request == *request)
    }

    /// Returns whether it is news: the first of its kind since `message`, or another try by a step.
    pub fn record(&mut self, request: &Request, impact: Impact, message: Seq, is_by_a_step: bool) -> bool {
        let earlier = self.like(request).filter(|it| it.message == message);
        let is_the_pages_own = !is_by_a_step || earlier.is_some_and(|it| it.is_the_pages_own);
        let is_news = earlier.is_none_or(|it| !is_the_pages_own && it.request != *request);
        self.forget(request);
        self.0.truncate(MAX_REFUSALS - 1);
        let (signature, request) = (request.signature(), request.clone());
        self.0.push_front(Refusal { signature, request, impact, message, is_the_pages_own });
        is_news
    }

    pub fn forget(&mut self, request: &Request) {
        if let Some(signature) = self.like(request).map(|refusal| refusal.signature.clone()) {
            self.0.retain(|refusal| refusal.signature != signature);
        }
    }
}
