//! The agent's [`User`]: passes each conversation's events to the panels, and alerts the user to waiting cards.

use crate::panels::Panels;
use crate::platform::Platform;
use crate::scheduler::RunningJobs;
use host::User;
use protocol::ids::ConversationId;
use protocol::journal::Event;
use protocol::port::{Delta, Overview, Update};
use std::rc::Rc;

pub struct PanelUser {
    platform: Rc<dyn Platform>,
    panels: Rc<Panels>,
    running_jobs: Rc<RunningJobs>,
}

impl PanelUser {
    pub fn new(platform: Rc<dyn Platform>, panels: Rc<Panels>, running_jobs: Rc<RunningJobs>) -> Self {
        Self { platform, panels, running_jobs }
    }
}

impl User for PanelUser {
    fn event(&self, id: &ConversationId, event: &Event, overview: &Overview) {
        self.platform.update_card_alert(id, overview.awaits_user, self.panels.shows(id));
        if self.running_jobs.contains(id) {
            self.panels.broadcast(&Update::Schedules);
        }
        let update =
            Update::Event { conversation: id.clone(), event: Box::new(event.clone()), overview: overview.clone() };
        self.panels.send_to_viewers(id, &update);
    }

    fn delta(&self, id: &ConversationId, delta: Delta) {
        self.panels.send_to_viewers(id, &Update::Delta { conversation: id.clone(), delta });
    }
}
