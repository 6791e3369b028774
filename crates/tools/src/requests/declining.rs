//! The requests that follow a press in a cookie banner. Nobody asked for that press, so they get no card, and no yes
//! that the user has given covers them.

use gate::Request;
use host::Screening;
use protocol::act::LATE_REQUEST_MS;
use protocol::ids::TabId;

pub struct Declining {
    pub tab: TabId,
    /// `None` while it is under way.
    pub ended_ms: Option<u64>,
    pub has_blocked: bool,
}

impl Declining {
    pub fn is_under_way_in(&self, tab: TabId) -> bool {
        self.tab == tab && self.ended_ms.is_none()
    }

    /// For a request that is not harmless. `None` if it is to be judged as any other.
    pub fn screen(&mut self, tab: TabId, request: &Request, now_ms: u64) -> Option<Screening> {
        let is_recent = self.ended_ms.is_none_or(|ended| now_ms.saturating_sub(ended) < LATE_REQUEST_MS);
        if self.tab == tab && is_recent && gate::records_consent(request) {
            return Some(Screening::Send);
        }
        self.has_blocked |= self.is_under_way_in(tab);
        self.is_under_way_in(tab).then_some(Screening::Refuse)
    }
}
