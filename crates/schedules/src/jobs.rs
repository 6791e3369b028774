//! The stored jobs, and what the user does to them.

use crate::{calendar, checks};
use host::{StoreError, command_error};
use journal::{JOBS, Services};
use protocol::cards::StandingApproval;
use protocol::ids::Origin;
use protocol::port::CommandError;
use protocol::schedule::{Job, JobSpec, JobSpending, JobTask, Timing};
use protocol::watch::Watch;
use std::collections::BTreeSet;
use words::t;

pub const MAX_JOBS: usize = 50;

/// The oldest first.
pub async fn list(services: &Services) -> Result<Vec<Job>, StoreError> {
    services.records.read(JOBS).await
}

/// Adds the user's job, or changes the one with this `id`. Any change ends its standing approval.
pub async fn save(services: &Services, id: Option<&str>, order: JobSpec) -> Result<Job, CommandError> {
    put(services, id, order, None).await
}

/// Adds a job that a model wrote after reading `sources`. A conversation has one job that continues it, at most.
pub async fn propose(services: &Services, order: JobSpec, sources: BTreeSet<Origin>) -> Result<Job, CommandError> {
    let continued = match &order.work {
        JobTask::Prompt(prompt) => prompt.continues.as_ref(),
        JobTask::Workflow { .. } | JobTask::Nothing => None,
    };
    let earlier = list(services).await?.into_iter().find(|job| continued.is_some() && job.continues() == continued);
    let saved = put(services, earlier.as_ref().map(|job| job.id.as_str()), order, Some(sources)).await?;
    pause(services, &saved.id, false).await.map(|()| saved)
}

async fn put(
    services: &Services,
    id: Option<&str>,
    order: JobSpec,
    sources: Option<BTreeSet<Origin>>,
) -> Result<Job, CommandError> {
    let earlier = services.records.read::<Vec<Job>>(JOBS).await?.into_iter().find(|job| Some(job.id.as_str()) == id);
    let earlier = earlier.as_ref().map(|job| &job.order.work);
    let (order, now) = (checks::job_spec(services, order, earlier).await?, calendar::now(&*services.clock));
    if let Some(id) = id {
        let change = |job: &mut Job| {
            if job.order.timing != order.timing {
                (job.timed_ms, job.since) = (now.at_ms, now);
            }
            job.allowance.take_if(|_| job.order != order);
            job.order = order;
            job.model_had_read = sources.or(job.model_had_read.take());
            Ok(job.clone())
        };
        return edit_one(services, id, change).await;
    }
    let add = |jobs: &mut Vec<Job>| {
        if jobs.len() >= MAX_JOBS {
            return Err(command_error(t!("job-too-many", most = MAX_JOBS)));
        }
        let ids = (0..=MAX_JOBS).map(|number| format!("{:x}-{number}", now.at_ms));
        let job = Job {
            id: ids.into_iter().find(|id| jobs.iter().all(|job| job.id != *id)).unwrap_or_default(),
            order,
            model_had_read: sources,
            allowance: None,
            paused: false,
            timed_ms: now.at_ms,
            since: now,
            runs: Vec::new(),
            spending: JobSpending::default(),
        };
        jobs.push(job.clone());
        Ok(job)
    };
    edit(services, add).await
}

/// Gives the standing approval for `order`, which the job must still have, or with `None` revokes it.
pub async fn approve(
    services: &Services,
    id: &str,
    order: &JobSpec,
    allowance: Option<StandingApproval>,
) -> Result<(), CommandError> {
    let settings = services.records.settings().await?;
    let allowance = allowance.map(|allowance| checks::standing_approval(allowance, &settings)).transpose()?;
    let change = |job: &mut Job| {
        if allowance.is_some() && (job.order != *order || job.prompt().is_none()) {
            return Err(command_error(t!("job-changed")));
        }
        job.allowance = allowance;
        Ok(())
    };
    edit_one(services, id, change).await
}

/// Ends each standing approval that has such a site.
pub async fn revoke_on(services: &Services, is_revoked: impl Fn(&Origin) -> bool) -> Result<(), StoreError> {
    let revoke = |job: &mut Job| drop(job.allowance.take_if(|allowance| allowance.sites.iter().any(&is_revoked)));
    services.records.edit(JOBS, |jobs: &mut Vec<Job>| jobs.iter_mut().for_each(revoke)).await.map(drop)
}

/// A job that repeats does not make up for the times that passed while it was paused.
pub async fn pause(services: &Services, id: &str, paused: bool) -> Result<(), CommandError> {
    let change = |job: &mut Job| {
        if job.paused && !matches!(job.order.timing, Timing::Once { .. }) {
            job.since = calendar::now(&*services.clock);
        }
        job.paused = paused;
        Ok(())
    };
    edit_one(services, id, change).await
}

/// Its conversations stay, and a run that is under way goes on without the job's standing approval.
pub async fn delete(services: &Services, id: &str) -> Result<(), CommandError> {
    Ok(services.records.edit(JOBS, |jobs: &mut Vec<Job>| jobs.retain(|job| job.id != id)).await.map(drop)?)
}

/// Masks today's secrets in the jobs. One that could type a value on its site unasked can still type it as a secret.
pub async fn mask_again(services: &Services) -> Result<bool, StoreError> {
    let (secrets, masks) = (services.records.settings().await?.secrets, services.records.masks());
    let mask = |job: &mut Job| match &mut job.order.work {
        JobTask::Nothing => {}
        JobTask::Workflow { values, .. } => values.iter_mut().for_each(|(name, value)| masks.hide_under(name, value)),
        JobTask::Prompt(prompt) => {
            let before = prompt.text.clone();
            masks.hide(&mut prompt.text);
            let Some(StandingApproval { sites, secrets: allowed }) = &mut job.allowance else { return };
            for secret in secrets.iter().filter(|secret| sites.contains(&secret.origin)) {
                let mask = gate::secrets::placeholder(&secret.name);
                if prompt.text.contains(&mask) && !before.contains(&mask) && !allowed.contains(&secret.name) {
                    allowed.push(secret.name.clone());
                }
            }
        }
    };
    let mask_all = |jobs: &mut Vec<Job>| {
        let watches = jobs.iter_mut().filter_map(|job| job.order.watch.as_mut());
        watches.flat_map(Watch::texts_mut).for_each(|text| masks.hide(text));
        jobs.iter_mut().for_each(mask);
    };
    services.records.revise(JOBS, mask_all).await
}

/// Gives the outcome only once the change is stored.
pub(crate) async fn edit<T>(
    services: &Services,
    change: impl FnOnce(&mut Vec<Job>) -> Result<T, CommandError>,
) -> Result<T, CommandError> {
    let mut outcome = Err(gone());
    services.records.edit(JOBS, |jobs| outcome = change(jobs)).await?;
    outcome
}

pub(crate) async fn edit_one<T>(
    services: &Services,
    id: &str,
    change: impl FnOnce(&mut Job) -> Result<T, CommandError>,
) -> Result<T, CommandError> {
    edit(services, |jobs| change(jobs.iter_mut().find(|job| job.id == id).ok_or_else(gone)?)).await
}

fn gone() -> CommandError {
    command_error(t!("job-gone"))
}
