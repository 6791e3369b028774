//! Scheduled jobs.

mod tools;
mod unattended;
mod watches;

use crate::harness::prelude::*;
use protocol::ids::{Seq, TabId};
use protocol::port::{Activity, CardAnswer};
use tests::scenarios::schedules::*;

/// Waits until the first job shows a card, and returns its tab and the card.
async fn wait_for_card(t: &Test) -> Result<(TabId, Seq)> {
    wait_for_jobs(t, "a card", |all| match all.first()?.live? {
        (tab, Activity::Waiting(card)) => Some((tab, card)),
        _ => None,
    })
    .await
}
