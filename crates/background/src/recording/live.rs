//! Follows a recorder until it ends: the timer on the toolbar, Escape on the page, and the limit.

use super::tape::{Report, Tape};
use super::{ORDER_MS, change, escape, find, note, stop};
use crate::browser::{now_ms, within};
use crate::{App, attention};
use gloo_timers::future::TimeoutFuture;
use protocol::port::Refusal;
use protocol::recording::{LONGEST_HOURS, LONGEST_MS, Stage};
use std::pin::pin;
use words::t;

const TICK_MS: u32 = 250;
/// For a recorder that took up its order at the last moment.
const GRACE_MS: u64 = 5_000;

pub async fn follow(app: &App, id: &str) -> Result<(), Refusal> {
    let tape = Tape::of(app, id);
    let deadline_ms = find(id)?.asked_ms + ORDER_MS + GRACE_MS;
    let watched = async {
        while tape.report().await?.is_none() && now_ms() < deadline_ms {
            TimeoutFuture::new(50).await;
        }
        watch(app, id, &tape).await
    };
    let outcome = watched.await;
    // Nothing may go on recording without a timer.
    tape.stop();
    attention::show_timer(String::new());
    outcome?;

    let report = tape.report().await?.unwrap_or_default();
    change(app, id, |recording| (recording.stage, recording.capture) = (Stage::Saving, report.capture)).await;
    let text = match report {
        Report { capture: None, refused: true, .. } if find(id)?.in_panel => {
            format!("{}\n{}", t!("recording-refused"), t!("recording-reopen"))
        }
        Report { capture: None, refused: true, .. } => t!("recording-refused"),
        Report { capture: None, error: Some(reason), .. } => t!("recording-not-started", reason = reason),
        Report { capture: None, ended: false, .. } => t!("recording-never-began"),
        Report { error: Some(reason), .. } => t!("recording-broke-off", reason = reason),
        Report { ended: false, .. } => t!("recording-cut-short"),
        Report { ended: true, .. } => return Ok(()),
    };
    note(app, id, text).await;
    Ok(())
}

async fn watch(app: &App, id: &str, tape: &Tape<'_>) -> Result<(), Refusal> {
    let (mut released, mut listening) = (pin!(tape.released()), None);
    loop {
        if let Some(outcome) = within(TICK_MS, &mut released).await {
            return outcome;
        }
        let recording = find(id)?;
        match (recording.stage, recording.capture) {
            (Stage::Starting, _) => {
                if let Some(Report { capture: Some(capture), .. }) = tape.report().await? {
                    listening = Some(escape::listen(recording.tab, capture).await);
                    change(app, id, |recording| {
                        if recording.stage == Stage::Starting {
                            (recording.stage, recording.capture) = (Stage::Live, Some(capture));
                        }
                    })
                    .await;
                }
            }
            (Stage::Live, Some(capture)) if now_ms().saturating_sub(capture.began_ms) >= LONGEST_MS => {
                stop(app).await;
                note(app, id, t!("recording-limit-reached", hours = LONGEST_HOURS)).await;
            }
            (Stage::Live, Some(capture)) => {
                attention::show_timer(capture.short_clock(now_ms()));
                if listening.is_none() {
                    listening = Some(escape::listen(recording.tab, capture).await);
                }
            }
            // The recorder may not have been listening yet when it was first told.
            _ => tape.stop(),
        }
    }
}
