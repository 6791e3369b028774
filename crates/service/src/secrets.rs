//! Takes a value that has become a secret out of what was stored before.

use crate::panels::Panels;
use crate::platform::Platform;
use journal::{Masks, Services, memory};
use protocol::port::Update;
use protocol::settings::Settings;
use std::collections::BTreeSet;

/// Two favourites that then read the same become one.
pub fn hide_in_favourites(settings: &mut Settings) {
    let (masks, mut seen) = (Masks::of(settings), BTreeSet::new());
    settings.favourites.iter_mut().for_each(|favourite| masks.hide(&mut favourite.text));
    settings.favourites.retain(|favourite| seen.insert(favourite.text.clone()));
}

/// Masks favourites, workflows, titles, memory notes and jobs. A failure is logged, and tried again at the next start.
pub async fn mask_what_is_stored(services: &Services, panels: &Panels, platform: &dyn Platform) {
    let records = &services.records;
    // Settings that cannot be read are reported by the command or run that needs them.
    let Some(before) = records.settings().await.ok().filter(|settings| !settings.secrets.is_empty()) else { return };
    let mut settings = before.clone();
    hide_in_favourites(&mut settings);
    let favourites = if settings == before { Ok(()) } else { records.save_settings(&settings).await };
    let jobs = schedules::mask_again(services).await;
    if jobs == Ok(true) {
        panels.broadcast(&Update::Schedules);
    }
    let findings = async {
        for job in schedules::list(services).await?.iter().filter(|job| job.order.watch.is_some()) {
            watches::mask_again(services, &job.id).await?;
        }
        Ok(())
    };
    let outcomes =
        [favourites, jobs.map(drop), findings.await, records.mask_again().await, memory::mask_again(records).await];
    for error in outcomes.into_iter().filter_map(Result::err) {
        platform.log_error("could not mask its secrets in what it has stored", &error.to_string());
    }
}
