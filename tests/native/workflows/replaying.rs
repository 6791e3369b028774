//! What a replay asks the user, and what it does when a step no longer fits.

use super::*;
use protocol::port::{ChangeWorkflow, ListWorkflows, PutWorkflow};
use protocol::settings::Secret;
use protocol::workflow::WorkflowChange;

/// Returns the workflow as it is stored afterwards.
async fn change_workflow(t: &Test, saved: &SavedWorkflow, change: WorkflowChange) -> Result<SavedWorkflow> {
    let mut port = t.session.port().await?;
    port.request(ChangeWorkflow { id: saved.id.clone(), change }).await?;
    port.request(ListWorkflows {}).await?.into_iter().find(|it| it.id == saved.id).context("it is gone")
}

async fn a_step_that_no_longer_fits_is_named_or_repaired(t: &mut Test) -> Result<()> {
    let saved = club::record(t).await?;
    t.configure(|settings| settings.models.clear()).await?;
    const TWINS: club::Change =
        ("", &[("<tr><td>Canoe", "<tr><td>Catamaran<td>2<td><a href=/wrong>Book</a><tr><td>Canoe")]);
    club::serve(&t.site, TWINS);
    let problem = replay(t, &saved, &[], Decision::Task).await?.problem.unwrap().text;
    assert!(problem.contains("Step 4 (“Book”)") && problem.contains("several"), "{problem}");
    assert_eq!(t.site.requests().last().unwrap().path, "/boats");

    t.configure(|_| {}).await?;
    t.model.script([Reply::with(club::repair)]);
    club::serve(&t.site, club::change("a renamed button")?);
    let run = replay(t, &saved, &club::VALUES, Decision::Task).await?.succeeded()?;
    assert!(run.notices()[0].text.contains("“Reserve”"));
    assert_eq!(
        change_workflow(t, &saved, WorkflowChange::Revoke).await?.workflow,
        saved.workflow,
        "a repair is only offered"
    );
    let kept = change_workflow(t, &saved, WorkflowChange::KeepRepair).await?;
    replay(t, &kept, &club::VALUES, Decision::Task).await?.succeeded()?;
    assert_eq!(
        t.site.posts()[1..].iter().map(|post| post.form()).collect::<Vec<_>>(),
        [club::booking(), club::booking()]
    );
    Ok(())
}

async fn an_approval_covers_the_sign_in_and_the_sending_until_an_edit(t: &mut Test) -> Result<()> {
    let secret = Secret { name: "club".into(), origin: t.site.origin(), value: "tide-7-pool".into() };
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    serve_sign_up(&t.site);
    t.site.page("/login", "<form method=post action=/session><label>Password <input type=password name=pw></label><button>Sign in</button></form>");
    t.site.serve("/session", Response::redirect("/join").header("set-cookie", "in=1"));
    let start = t.site.serve("/start", Response::redirect("/login"));
    let sign_in = call("set_field", json!({ "ref": "Password", "value": "{{secret:club}}" }))
        .call("click_ax", json!({ "ref": "Sign in" }));
    let script = [call("navigate", json!({ "url": start })), sign_in].into_iter().chain(sign_up());
    let saved = record(t, &t.site.page("/", "<p>Home"), script).await?;
    assert!(!json!(saved).to_string().contains("tide-7"));
    assert_eq!(replay(t, &saved, &[], Decision::Task).await?.succeeded()?.cards().len(), 3);

    change_workflow(t, &saved, WorkflowChange::Approve(saved.workflow.clone())).await?;
    assert!(replay(t, &saved, &[("Full Name", "Expired")], Decision::Deny).await?.succeeded()?.cards().is_empty());
    t.site.serve("/start", Response::redirect("/join"));
    replay(t, &saved, &[("full_name", "Still in")], Decision::Deny).await?.succeeded()?;
    assert_eq!(submitted_names(&t.site), ["Ada", "Ada", "Expired", "Still in"]);
    assert_eq!(t.site.posts().iter().filter(|post| post.field("pw").as_deref() == Some("tide-7-pool")).count(), 3);

    let edited = json!(saved.workflow).to_string().replace("\"10\"", "\"1000\"");
    let file = file_contents("", edited);
    t.session.port().await?.request(PutWorkflow { id: Some(saved.id.clone()), file }).await?;
    assert_eq!(replay(t, &saved, &[], Decision::Deny).await?.cards().len(), 1);
    assert_eq!(submitted_names(&t.site).len(), 4);
    Ok(())
}

natively!(
    a_step_that_no_longer_fits_is_named_or_repaired,
    an_approval_covers_the_sign_in_and_the_sending_until_an_edit,
);
