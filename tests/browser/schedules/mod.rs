//! Scheduled jobs. Browsers are reused and a job would outlive its test, so each test ends by deleting its jobs.

mod running;
mod screens;
mod watches;
mod workflows;

use protocol::port::DeleteJob;
use std::time::{SystemTime, UNIX_EPOCH};
use tests::prelude::*;
use tests::scenarios::schedules::*;

/// A headless browser has nowhere to show a notification, so this records each one and lets the test click it.
const NOTIFICATIONS: &str = "import { on_notification_clicked } from './pkg/background.js';
    const shown = [], create = api.notifications.create;
    api.notifications.create = (id, options) => create(id, options).then(() => shown.push({ id, ...options }));
    api.runtime.onMessage.addListener(({ click }, _sender, reply) => reply(click ? on_notification_clicked(click) : shown));";

async fn wait_for_no_tabs(t: &Test) -> Result<()> {
    wait::until("the job's tab to close", async || Ok(t.session.tabs().await?.is_empty().then_some(()))).await
}

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64
}

async fn delete_jobs(t: &Test) -> Result<()> {
    for listed in list_jobs(t).await? {
        t.port().await?.request(DeleteJob { id: listed.job.id }).await?;
    }
    Ok(())
}
