//! What each watch has found, in one record of its own.

use crate::news::{Findings, News};
use crate::reading::{Reading, Trouble};
use host::StoreError;
use journal::Services;
use protocol::watch::{Watch, WatchReport};

fn key(job: &str) -> String {
    format!("watches/{job}")
}

pub(crate) async fn note(
    services: &Services,
    job: &str,
    watch: &Watch,
    found: Result<Reading, Trouble>,
) -> Result<Option<News>, StoreError> {
    let mut news = None;
    let add = |findings: &mut Findings| news = findings.add(watch, found, services.clock.now_ms());
    services.records.edit(&key(job), add).await?;
    Ok(news)
}

pub(crate) async fn recall(services: &Services, job: &str) -> Result<Findings, StoreError> {
    services.records.read(&key(job)).await
}

pub async fn report(services: &Services, job: &str) -> Result<WatchReport, StoreError> {
    Ok(recall(services, job).await?.report)
}

/// Call it when the watch is changed too, or its next reading would be compared with one of something else.
pub async fn forget(services: &Services, job: &str) -> Result<(), StoreError> {
    services.records.delete(&key(job)).await
}

/// Masks today's secrets in what a watch has read.
pub async fn mask_again(services: &Services, job: &str) -> Result<(), StoreError> {
    let masks = services.records.masks();
    let mask = |Findings { reading, report, .. }: &mut Findings| {
        let notes = report.history.iter_mut().map(|note| &mut note.text).chain([&mut report.now]);
        reading.iter_mut().flat_map(Reading::texts_mut).chain(notes).for_each(|text| masks.hide(text));
    };
    services.records.revise(&key(job), mask).await.map(drop)
}
