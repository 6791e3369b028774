//! A saved workflow as a job.

use super::*;
use crate::panel::PanelExt;
use crate::panel::inspection::check_screen;
use protocol::port::{ChangeWorkflow, RecordWorkflow};
use protocol::workflow::{PastTask, WorkflowChange};
use tests::scenarios::steps::SECRET;
use words::t;

async fn an_approved_workflow_signs_in_unattended_with_no_model(t: &mut Test) -> Result<()> {
    let tab = t.open(&serve_report(t).await?).await?;
    t.model.script([call("set_field", json!({ "ref": "Week", "value": "51" }))]);
    t.model.script(sign_in_and_report());
    let mut chat = t.send(&tab, "Fetch the report", Mode::Act).await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    let (task, mut port) = (PastTask { conversation: chat.conversation()?, event: None }, t.session.port().await?);
    let id = port.request(RecordWorkflow { task, name: "Boat hire".into() }).await?.id;

    let panel = t.panel().await?;
    panel.wait_for_text("42 boats.").await?;
    panel.write("/schedule").await?;
    panel.choose("job-work", "Boat hire").await?;
    panel.fill("#job-value-week", "52").await?;
    check_screen(t, &panel, "job-workflow").await?;
    panel.press(&t!("settings-save")).await?;
    panel.press(&t!("workflow-approve")).await?;
    check_screen(t, &panel, "job-workflow-offer").await?;
    panel.press(&t!("job-offer-done")).await?;
    panel.press("Boat hire").await?;
    panel.wait_for_text(&t!("job-workflow-approved")).await?;
    panel.press(&t!("job-run")).await?;
    assert_eq!((wait_for_result(t, 0, 0).await?.status, t.model.requests().len()), (Some(EndStatus::Finished), 4));
    let sent = t.site.posts()[1].form();
    assert_eq!((sent["week"].as_str(), sent["password"].as_str()), ("52", SECRET));

    port.request(ChangeWorkflow { id, change: WorkflowChange::Delete }).await?;
    panel.press(&t!("job-run")).await?;
    let failed = wait_for_result(t, 0, 1).await?;
    panel.wait_for_text(&failed.problem.unwrap()).await?;
    assert_eq!((failed.status, t.site.posts().len()), (Some(EndStatus::Failed), 2));
    delete_jobs(t).await
}

in_both!(an_approved_workflow_signs_in_unattended_with_no_model);
translated!(an_approved_workflow_signs_in_unattended_with_no_model);
