//! Ends a task's standing approval once its job or workflow no longer has it.

use crate::log::Journal;
use host::StoreError;
use protocol::cards::StandingApproval;
use protocol::journal::{Body, Notice};
use protocol::schedule::Job;
use words::t;

impl Journal {
    /// Comes before each call is judged, so it also reaches a task that was stopped and is continued later.
    pub async fn note_revocation(&self) -> Result<(), StoreError> {
        let Some(given) = self.state().task.standing_approval.clone() else { return Ok(()) };
        let replay = self.state().task.replay.as_ref().map(|progress| progress.replay.clone());
        let records = &self.services.records;
        let stands = match replay {
            Some(replay) => (records.cached_workflows().await?.iter())
                .any(|it| it.approved && replay.id.as_ref() == Some(&it.id) && it.workflow == replay.workflow),
            None => {
                let ran_here = |job: &&Job| job.runs.iter().any(|run| run.conversation.as_ref() == Some(&self.id));
                let jobs = records.cached_jobs().await?;
                jobs.iter().filter(ran_here).filter_map(|job| job.allowance.as_ref()).any(|now| covers(now, &given))
            }
        };
        if !stands {
            self.add(Body::Revoked);
            self.add(Body::Notice(Notice::new("approval_ended", t!("approval-ended"))));
        }
        Ok(())
    }
}

fn covers(now: &StandingApproval, given: &StandingApproval) -> bool {
    given.sites.iter().all(|site| now.sites.contains(site))
        && given.secrets.iter().all(|name| now.secrets.contains(name))
}
