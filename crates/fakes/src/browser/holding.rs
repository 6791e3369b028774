//! Puts a page's requests to a run's gate.

use super::FakeBrowser;
use super::tab::{RunState, Tab};
use crate::dom::forms::PageRequest;
use host::{Clock, OutgoingRequest, RequestBody, RequestGate, RequestKind, Screening, TabOwner};
use protocol::act::LATE_REQUEST_MS;
use protocol::ids::FrameId;
use std::rc::Rc;

#[derive(Clone)]
pub struct Guard {
    gate: Rc<dyn RequestGate>,
    pub owner: TabOwner,
    acted_ms: u64,
}

impl FakeBrowser {
    /// An action begins in the tab.
    pub(super) fn guard(&self, tab: &Tab, run: &RunState) {
        let guard = |gate| Guard { gate, owner: TabOwner::Run, acted_ms: self.clock.now_ms() };
        if let Some(gate) = run.gate.borrow().clone().filter(|gate| gate.wants_tabs()) {
            tab.guard.replace(Some(guard(gate)));
        }
    }

    pub(super) async fn may_send(&self, tab: &Tab, frame: FrameId, request: &PageRequest, kind: RequestKind) -> bool {
        let Some(Guard { gate, owner, acted_ms }) = tab.guard.borrow().clone() else { return true };
        let is_over = owner == TabOwner::LastAction && self.clock.now_ms() >= acted_ms + LATE_REQUEST_MS;
        let screening = gate.screen(OutgoingRequest {
            tab: tab.id,
            kind,
            method: request.method.clone(),
            url: request.url.clone(),
            headers: request.headers.clone(),
            body: RequestBody::Bytes(request.body.clone()),
            initiator: tab.address_of(frame).1,
            page: tab.address_of(FrameId::TOP).1,
            owner: if is_over { TabOwner::Nobody } else { owner },
        });
        match screening {
            Screening::Send => true,
            Screening::Refuse => false,
            // The decision is made even if the page gives the request up meanwhile, as in a real browser.
            Screening::Wait(decision) => tokio::task::spawn_local(decision).await.unwrap_or(false),
        }
    }
}
