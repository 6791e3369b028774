//! A recorded workflow, run for each row of a file.

use super::files::file_contents;
use super::sign_up::*;
use super::steps::is_card;
use crate::club;
use crate::common::*;
use base64::prelude::*;
use protocol::port::{CardAnswer, GetImage, PutFile, RecordWorkflow};
use protocol::workflow::{PastTask, SavedWorkflow, WorkflowSource};
use runner::Chat;

/// As [`record_task`], for a task that gives the values which [`sign_up`] enters.
pub async fn record(t: &impl Harness, url: &str, script: impl IntoIterator<Item = Reply>) -> Result<SavedWorkflow> {
    record_task(t, url, "Do it for Ada, with 10", script).await
}

/// Has the model follow `script` from `url`, and saves that run as a workflow. Only the values that `task` gives become
/// defaults.
pub async fn record_task(
    t: &impl Harness,
    url: &str,
    task: &str,
    script: impl IntoIterator<Item = Reply>,
) -> Result<SavedWorkflow> {
    t.model().script(script);
    let mut chat = t.send(&t.open(url).await?, task, Mode::Act).await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    chat.port
        .request(RecordWorkflow {
            task: PastTask { conversation: chat.conversation()?, event: None },
            name: String::new(),
        })
        .await
}

/// Starts the workflow in `tab` for each row of a file.
pub async fn start_rows<T: Harness>(
    t: &T,
    tab: &T::Tab,
    saved: &SavedWorkflow,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> Result<Chat> {
    let rows = PutFile { name: name.into(), file: file_contents("", bytes), tab: None };
    club::start(t, tab, WorkflowSource::Saved(saved.id.clone()), &[], Some(rows)).await
}

/// Runs `rows` rows, calls `interrupt` four times on the way, and checks the file of results against what the site received.
pub async fn run_rows_with_interruptions(
    t: &impl Harness,
    rows: usize,
    interrupt: impl AsyncFn(&mut Chat) -> Result<()>,
) -> Result<()> {
    // The row whose form is interrupted after the site has received it.
    let held_row = rows - 1;
    let name = |row: usize| if row == 3 { "Taken".to_owned() } else { format!("Member {row}") };
    let saved = record(t, &serve_sign_up(t.site()), sign_up()).await?;
    let latch = Latch::default();
    let held = latch.clone();
    t.site().handle("/joined", move |request| match answer_sign_up(request) {
        answer if request.field("name") == Some(name(held_row)) => answer.held(&held),
        answer => answer,
    });

    let csv: String = (1..=rows).map(|row| format!("{},{row}\n", name(row))).collect();
    let mut chat = start_rows(t, &t.page("").await?, &saved, "members.csv", format!("Full name,Fee\n{csv}")).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    chat.answer(card.seq, CardAnswer::Approval(Decision::Once)).await?;
    let rows_and_steps = [(rows / 4 + 1, 0), (rows / 2, 1), (rows * 2 / 3, 2)];
    for (at_row, at_step) in rows_and_steps {
        let is_due =
            |body: &Body| matches!(body, Body::Step { row, step, .. } if *row as usize >= at_row && *step == at_step);
        RunLog::until(&mut chat, is_due).await?;
        interrupt(&mut chat).await?;
    }
    latch.reached().await?;
    interrupt(&mut chat).await?;
    latch.open();
    let run = RunLog::finish(&mut chat, Decision::Deny).await?;
    assert!(
        run.status == EndStatus::Unsuccessful && run.answer.contains("Row 3: Step 3"),
        "{:?} {}",
        run.problem,
        run.answer
    );

    let (results, sent) = (last_results(&mut chat).await?, submitted_names(t.site()));
    let lines: Vec<_> = results.lines().skip(1).collect();
    assert_eq!(lines.len(), rows);
    for (line, row) in lines.iter().zip(1..) {
        let times = sent.iter().filter(|sent| **sent == name(row)).count();
        match line.strip_prefix(&format!("{},{row},", name(row))).and_then(|rest| rest.split(',').next()) {
            Some("Done") => assert_eq!(times, 1, "{line}"),
            Some("Unknown") => assert!(times <= 1, "{line}"),
            _ => assert!(row == 3 && line.contains(",Failed,"), "{line}"),
        }
    }
    // Only an interruption of the step that sends a row may leave that row unknown.
    assert!(results.matches(",Unknown,").count() <= 2, "{results}");
    Ok(())
}

/// The text of the results file that the conversation's latest run saved.
pub async fn last_results(chat: &mut Chat) -> Result<String> {
    let is_results = |event: &protocol::journal::Event| match &event.body {
        Body::File(file) if file.name.contains("-results.") => Some(file.id.clone()),
        _ => None,
    };
    let id = chat.events.iter().rev().find_map(is_results).context("no results were saved")?;
    let address = chat.port.request(GetImage { id }).await?;
    let bytes = BASE64_STANDARD.decode(address.rsplit(',').next().unwrap_or_default())?;
    Ok(String::from_utf8(bytes)?.trim_start_matches('\u{feff}').to_owned())
}

pub async fn stop_and_resume(chat: &mut Chat) -> Result<()> {
    chat.stop().await?;
    RunLog::finish(chat, Decision::Deny).await?;
    chat.resume().await
}
