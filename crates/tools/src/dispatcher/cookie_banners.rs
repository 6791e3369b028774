//! Decides whether a run declines cookie banners, and tells the model and the user when it has.

use super::Dispatcher;
use page::BannerPolicy;
use protocol::journal::{Mode, Notice};
use protocol::settings::Settings;
use words::t;

impl Dispatcher {
    pub(super) fn banner_policy(&self, settings: &Settings) -> Option<BannerPolicy> {
        let state = self.journal.state();
        let steps: Vec<_> = state.task.replay.iter().flat_map(|replay| replay.workflow.tool_steps()).collect();
        // A workflow that was recorded with a banner on the page may be checked by the banner's words.
        let expects_a_banner = steps.iter().any(|step| step.expect.text.to_lowercase().contains("cookie"));
        let is_wanted = settings.decline_cookie_banners && !state.permissions.user_chose_cookies();
        (is_wanted && self.offer.mode != Mode::Ask && !expects_a_banner).then(|| BannerPolicy {
            denied: state.permissions.denied_sites(),
            spared: steps.iter().filter_map(|step| Some(step.target.as_ref()?.name.clone())).collect(),
        })
    }

    /// Adds what has been done to a banner since the last text, if anything has.
    pub(super) fn with_banner_outcome(&mut self, text: String) -> String {
        let Some(outcome) = self.page().take_banner_outcome() else { return text };
        if outcome.is_declined {
            self.journal.notice_once(Notice::new("cookies_declined", t!("cookies-declined", site = &outcome.site.0)));
        }
        format!("{text}\n{}", outcome.text())
    }
}
