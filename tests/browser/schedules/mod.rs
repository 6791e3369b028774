//! Scheduled jobs. Browsers are reused and a job would outlive its test, so each test ends by deleting its jobs.

mod running;
mod screens;
mod workflows;

use protocol::port::DeleteJob;
use std::time::{SystemTime, UNIX_EPOCH};
use tests::prelude::*;
use tests::scenarios::schedules::*;

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64
}

async fn delete_jobs(t: &Test) -> Result<()> {
    for listed in list_jobs(t).await? {
        t.port().await?.request(DeleteJob { id: listed.job.id }).await?;
    }
    Ok(())
}
