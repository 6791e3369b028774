//! The standing approvals of every kind: sites allowed always, workflows that run without asking, and approved jobs.

use crate::app::App;
use protocol::ids::Origin;
use protocol::port::{CommandError, SiteApprovals, Update};
use protocol::workflow::SavedWorkflow;
use std::collections::BTreeMap;

pub async fn list(app: &App) -> Result<BTreeMap<Origin, SiteApprovals>, CommandError> {
    let (records, mut by_site) = (&app.services.records, BTreeMap::<Origin, SiteApprovals>::new());
    for (site, access) in records.grants().await? {
        by_site.entry(site).or_default().access = Some(access);
    }
    for SavedWorkflow { workflow, .. } in records.workflows().await?.into_iter().filter(|saved| saved.approved) {
        for site in workflows::sites(&workflow) {
            by_site.entry(site).or_default().workflows.push(workflow.name.clone());
        }
    }
    let secrets = records.settings().await?.secrets;
    for job in schedules::list(&app.services).await? {
        let Some((prompt, allowance)) = job.prompt().zip(job.allowance.as_ref()) else { continue };
        for site in &allowance.sites {
            let typed = secrets.iter().filter(|it| it.origin == *site && allowance.secrets.contains(&it.name));
            let entry = (prompt.text.clone(), typed.map(|secret| secret.name.clone()).collect());
            by_site.entry(site.clone()).or_default().jobs.push(entry);
        }
    }
    Ok(by_site)
}

/// Ends every approval that has such a site. A workflow or a job was approved as a whole, so it loses its other sites too.
pub async fn revoke_on(app: &App, is_revoked: impl Fn(&Origin) -> bool) -> Result<(), CommandError> {
    let records = &app.services.records;
    let revoke = |saved: &mut SavedWorkflow| {
        saved.approved = saved.approved && !workflows::sites(&saved.workflow).iter().any(&is_revoked);
    };
    // A record that cannot be changed must not keep the others approved.
    let outcomes = [
        records.edit_grants(|grants| grants.retain(|site, _| !is_revoked(site))).await.map(drop),
        records.edit_workflows(|all| all.iter_mut().for_each(revoke)).await,
        schedules::revoke_on(&app.services, &is_revoked).await,
    ];
    app.panels.broadcast(&Update::Schedules);
    Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
}
