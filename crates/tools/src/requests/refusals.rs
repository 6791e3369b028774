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

    /// Returns `false` if this very request has been refused already since `message`.
    pub fn record(&mut self, request: &Request, impact: Impact, message: Seq) -> bool {
        let is_retry = self.like(request).is_some_and(|it| it.request == *request && it.message == message);
        self.forget(request);
        self.0.truncate(MAX_REFUSALS - 1);
        self.0.push_front(Refusal { signature: request.signature(), request: request.clone(), impact, message });
        !is_retry
    }

    pub fn forget(&mut self, request: &Request) {
        if let Some(signature) = self.like(request).map(|refusal| refusal.signature.clone()) {
            self.0.retain(|refusal| refusal.signature != signature);
        }
    }
}
