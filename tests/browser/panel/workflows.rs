//! `/workflow`, the Library's list of workflows, and Replay in History.

use super::inspection::check_screen;
use super::*;
use protocol::port::{ChangeWorkflow, ListWorkflows};
use protocol::workflow::WorkflowChange;

async fn a_task_is_replayed_saved_run_edited_and_passed_on(t: &mut Test) -> Result<()> {
    let mut port = t.session.port().await?;
    for saved in port.request(ListWorkflows {}).await? {
        port.request(ChangeWorkflow { id: saved.id, change: WorkflowChange::Delete }).await?;
    }
    let (_, panel) = open_page_and_panel(t).await?;
    let wait_for_posts = async |count: usize| {
        wait::until("the form", async || Ok((t.site.posts().len() == count).then_some(()))).await?;
        panel.wait_for("!document.querySelector('.stop, .library')").await.map(drop)
    };
    t.model.script([set_field("textbox", "Name", "Ada"), call("click_ax", json!({ "ref": "Join" })), done("Joined.")]);
    panel.act_on("Sign up").await?;
    panel.press(&t!("approval-task")).await?;
    panel.wait_for_end("Joined.").await?;
    panel.press(&t!("history")).await?;
    panel.press(&t!("history-details", title = "Sign up")).await?;
    panel.click(".run summary").await?;
    panel.press(&t!("replay")).await?;
    panel.wait_for_text(&t!("approval-task")).await?;
    check_screen(t, &panel, "workflow-card").await?;
    panel.press(&t!("approval-task")).await?;
    wait_for_posts(2).await?;

    panel.write("/workflow --save Join the club").await?;
    panel.press(&t!("workflow-show-steps")).await?;
    panel.press(&t!("workflow-approve")).await?;
    panel
        .wait_for("document.activeElement.id === 'library-title' && document.querySelector('[role=switch]')?.checked")
        .await?;
    panel.press(&t!("workflow-show-steps")).await?;
    check_screen(t, &panel, "workflows").await?;
    panel.fill(".saved-item [name=name]", "Grace").await?;
    panel.click(".saved-item .primary").await?;
    wait_for_posts(3).await?;
    panel.write("/workflow --run join name=Mary Somerville").await?;
    wait_for_posts(4).await?;
    panel.write("/workflow").await?;
    panel.wait_for_text(&t!("workflow-run-rows")).await?;
    panel.pick_files(".rows", &[file("crew.csv", "text/csv", "'Name\\nEmmy\\nSofia'")]).await?;
    panel.wait_for_end(&t!("rows-done", done = 2, total = 2)).await?;
    check_screen(t, &panel, "workflow-rows").await?;
    let names: Vec<_> = t.site.posts().iter().filter_map(|post| post.field("name")).collect();
    assert_eq!(names, ["Ada", "Ada", "Grace", "Mary Somerville", "Emmy", "Sofia"]);

    panel.write("/workflow --export Join the club").await?;
    let exported = String::from_utf8(t.take_download("Join the club.json").await?)?;
    panel.press(&t!("library")).await?;
    panel.press(&t!("workflow-edit")).await?;
    panel.fill(".source", &exported.replace("click_ax", "clack")).await?;
    panel.press(&t!("workflow-edit-save")).await?;
    panel
        .wait_for_text(&format!("{}: {}", t!("workflow-step", number = 2), t!("workflow-no-tool", tool = "clack")))
        .await?;
    check_screen(t, &panel, "workflow-edit").await?;
    panel.fill(".source", &exported.replace("Join the club", "Enrol")).await?;
    panel.press(&t!("workflow-edit-save")).await?;
    panel.wait_for_text("Enrol").await?;
    assert!(!port.request(ListWorkflows {}).await?[0].approved);
    panel.press(&t!("history-delete")).await?;
    panel.press(&t!("history-delete-now")).await?;
    panel.wait_for_text(&t!("workflows-none")).await?;
    panel.pick_files("#import-workflow", &[file("join.json", "", &json!(exported).to_string())]).await?;
    panel.wait_for_text("Join the club").await?;
    assert_eq!(t.model.requests().len(), 3);
    Ok(())
}

in_both!(a_task_is_replayed_saved_run_edited_and_passed_on);
translated!(a_task_is_replayed_saved_run_edited_and_passed_on);
