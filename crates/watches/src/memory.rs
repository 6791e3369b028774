//! What each watch has found, in one record of its own.

use crate::news::{Findings, News};
use crate::reading::{Reading, Trouble};
use host::StoreError;
use journal::Services;
use protocol::watch::{Watch, WatchReport};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// The findings are about this. After an edit they would be compared with something else.
    watch: Option<Watch>,
    findings: Findings,
}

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
    let add = |record: &mut Record| {
        if record.watch.replace(watch.clone()).as_ref() != Some(watch) {
            record.findings = Findings::default();
        }
        news = record.findings.add(watch, found, services.clock.now_ms());
    };
    services.records.edit(&key(job), add).await?;
    Ok(news)
}

pub async fn report(services: &Services, job: &str, watch: &Watch) -> Result<WatchReport, StoreError> {
    let record: Record = services.records.read(&key(job)).await?;
    Ok(if record.watch.as_ref() == Some(watch) { record.findings.report } else { WatchReport::default() })
}

pub async fn forget(services: &Services, job: &str) -> Result<(), StoreError> {
    services.records.delete(&key(job)).await
}

/// Masks today's secrets in what a watch has read.
pub async fn mask_again(services: &Services, job: &str) -> Result<(), StoreError> {
    let masks = services.records.masks();
    let mask = |Record { findings: Findings { reading, report, .. }, .. }: &mut Record| {
        let notes = report.history.iter_mut().map(|note| &mut note.text).chain([&mut report.now]);
        reading.iter_mut().flat_map(Reading::texts_mut).chain(notes).for_each(|text| masks.hide(text));
    };
    services.records.revise(&key(job), mask).await.map(drop)
}
