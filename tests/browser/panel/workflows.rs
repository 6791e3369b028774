//! `/workflow`, the Library's list of workflows, and Replay in History.

use super::inspection::check_screen;
use super::*;
use protocol::port::{ChangeWorkflow, ListWorkflows};
use protocol::workflow::{SavedWorkflow, WorkflowChange};

/// The browser is used by other tests too.
async fn delete_workflows(t: &Test) -> Result<()> {
    let mut port = t.session.port().await?;
    for saved in port.request(ListWorkflows {}).await? {
        port.request(ChangeWorkflow { id: saved.id, change: WorkflowChange::Delete }).await?;
    }
    Ok(())
}

async fn saved(t: &Test) -> Result<SavedWorkflow> {
    t.session.port().await?.request(ListWorkflows {}).await?.pop().context("no workflow is saved")
}

/// Waits until the site has had `count` posts, and the run has ended.
async fn wait_for_posts(t: &Test, panel: &Panel, count: usize) -> Result<()> {
    let posted = wait::until("the form", async || Ok((t.site.posts().len() == count).then_some(()))).await;
    posted.context(format!("the panel shows:\n{}", panel.text().await?))?;
    panel.wait_for("!document.querySelector('.stop, .library')").await.map(drop)
}

fn posted(t: &Test, field: &str) -> Vec<String> {
    t.site.posts().iter().filter_map(|post| post.field(field)).collect()
}

/// Imports a workflow, and leaves its entry open.
async fn import(t: &Test, panel: &Panel, start: &str, parameters: Value, steps: Value) -> Result<()> {
    delete_workflows(t).await?;
    let workflow = json!({ "version": 2, "name": "Enrol", "start": start, "parameters": parameters, "steps": steps });
    panel.press(&t!("library")).await?;
    panel.wait_for_text(&t!("workflows-none")).await?;
    panel.pick_files("#import-workflow", &[file("enrol.json", "", &json!(workflow.to_string()).to_string())]).await?;
    panel.wait_for_text(&t!("workflow-approve")).await
}

fn step(t: &Test, tool: &str, (role, name): (&str, &str), arguments: Value) -> Value {
    json!({ "tool": tool, "arguments": arguments, "target": { "role": role, "name": name }, "site": t.site.origin() })
}

/// The steps that send the sign-up form with the parameters `name` and `email`.
fn sign_up_steps(t: &Test) -> Vec<Value> {
    let set = |name, value| step(t, "set_field", ("textbox", name), json!({ "value": value }));
    vec![set("Name", "{{name}}"), set("Email", "{{email}}"), step(t, "click_ax", ("button", "Join"), json!({}))]
}

async fn approve(t: &Test, panel: &Panel) -> Result<()> {
    panel.press(&t!("workflow-approve")).await?;
    wait::until("the approval", async || Ok(saved(t).await?.approved.then_some(()))).await
}

async fn a_task_is_replayed_saved_run_edited_and_passed_on(t: &mut Test) -> Result<()> {
    delete_workflows(t).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    let wait_for_posts = async |count: usize| wait_for_posts(t, &panel, count).await;
    t.model.script([set_field("textbox", "Name", "Ada"), call("click_ax", json!({ "ref": "Join" })), done("Joined.")]);
    panel.act_on("Sign up Ada").await?;
    panel.press(&t!("approval-task")).await?;
    panel.wait_for_end("Joined.").await?;
    panel.press(&t!("history")).await?;
    panel.press(&t!("history-details", title = "Sign up Ada")).await?;
    panel.click(".run summary").await?;
    panel.press(&t!("replay")).await?;
    panel.wait_for_text(&t!("approval-task")).await?;
    check_screen(t, &panel, "workflow-card").await?;
    panel.press(&t!("approval-task")).await?;
    wait_for_posts(2).await?;

    panel.write("/workflow --save Join the club").await?;
    panel.press(&t!("workflow-show-steps")).await?;
    panel.fill(".saved-item [name=name]", "Grace").await?;
    approve(t, &panel).await?;
    check_screen(t, &panel, "workflows").await?;
    panel.click(".saved-item .primary").await?;
    wait_for_posts(3).await?;
    panel.write("/workflow --run join name=Mary Somerville").await?;
    wait_for_posts(4).await?;
    panel.write("/workflow").await?;
    panel.wait_for_text(&t!("workflow-run-rows")).await?;
    panel.pick_files(".rows", &[file("crew.csv", "text/csv", "'Name\\nEmmy\\nSofia'")]).await?;
    panel.click(".table-preview .primary").await?;
    panel.wait_for_end(&t!("rows-done", done = 2, total = 2)).await?;
    check_screen(t, &panel, "workflow-rows").await?;
    assert_eq!(posted(t, "name"), ["Ada", "Ada", "Grace", "Mary Somerville", "Emmy", "Sofia"]);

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
    assert!(!saved(t).await?.approved);
    panel.press(&t!("history-delete")).await?;
    panel.press(&t!("history-delete-now")).await?;
    panel.wait_for_text(&t!("workflows-none")).await?;
    panel.pick_files("#import-workflow", &[file("join.json", "", &json!(exported).to_string())]).await?;
    panel.wait_for_text("Join the club").await?;
    assert_eq!(t.model.requests().len(), 3);
    Ok(())
}

async fn a_table_is_previewed_and_sent_as_the_user_settles_it(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let parameters = json!([{ "name": "name", "default": "Ada" }, { "name": "email", "default": "ada@example.org" }]);
    import(t, &panel, &tab.url().await?, parameters, json!(sign_up_steps(t))).await?;
    approve(t, &panel).await?;
    let rows = "Name,Nickname,Contact,Fee\nEmmy Noether,Emmy,e@example.org,10\nSofia K,<b>Sofia</b>,s@example.org,20\nTotal,,,30";
    let table = [file("crew.csv", "text/csv", &json!(rows).to_string())];
    let (run, is_blocked) = (".table-preview .primary", "document.querySelector('.table-preview .primary').disabled");
    panel.pick_files(".rows", &table).await?;
    panel.wait_for_text(&t!("preview-open-questions", count = 1)).await?;
    panel.wait_for(is_blocked).await?;
    check_screen(t, &panel, "table-preview-question").await?;
    panel.choose("column-name", &t!("preview-column", name = "Nickname")).await?;
    panel.choose("column-email", &t!("preview-column", name = "Contact")).await?;
    panel.wait_for_text(&t!("preview-count", count = 2)).await?;
    assert_eq!(panel.texts(".first-rows dd").await?, ["Emmy", "e@example.org", "<b>Sofia</b>", "s@example.org"]);
    assert_eq!(panel.eval("return document.activeElement.name").await?, "column-email");
    panel.eval("document.querySelector('.left-out').scrollIntoView()").await?;
    check_screen(t, &panel, "table-preview").await?;
    panel.click(run).await?;
    wait_for_posts(t, &panel, 2).await?;
    assert_eq!([posted(t, "name"), posted(t, "email")], [["Emmy", "<b>Sofia</b>"], ["e@example.org", "s@example.org"]]);

    panel.pick_files("#attach", &table).await?;
    panel.wait_for("document.querySelector('.dock .file')").await?;
    panel.write("/workflow --run Enrol").await?;
    panel.choose("column-name", &t!("preview-column", name = "Nickname")).await?;
    panel.choose("column-email", &t!("preview-column", name = "Contact")).await?;
    panel.choose("question-1", &t!("preview-no-repeat")).await?;
    panel.wait_for_text(&t!("preview-count", count = 0)).await?;
    panel.wait_for(is_blocked).await?;
    panel.eval("document.querySelector('.left-out input').focus()").await?;
    panel.type_keys("\t ").await?;
    panel.wait_for_text(&t!("preview-count", count = 1)).await?;
    check_screen(t, &panel, "table-preview-again").await?;
    panel.click(run).await?;
    wait_for_posts(t, &panel, 3).await?;
    assert_eq!(posted(t, "email")[2], "s@example.org");
    panel.wait_for("!document.querySelector('.dock .file')").await?;

    panel.press(&t!("library")).await?;
    panel.press(&t!("workflow-forget-rows")).await?;
    panel.press(&t!("history-delete-now")).await?;
    panel.wait_for_text(&t!("workflow-rows-forgotten")).await?;
    panel.pick_files(".rows", &[file("one.csv", "text/csv", "'Name,Email\\nEmmy,e@example.org'")]).await?;
    panel.wait_for_text(&t!("preview-count", count = 1)).await?;
    panel.press(&t!("job-cancel")).await?;
    panel.wait_for_text(&t!("workflow-approve")).await?;
    delete_workflows(t).await
}

async fn each_doubt_about_a_workbook_is_a_question_whose_answer_is_what_is_sent(t: &mut Test) -> Result<()> {
    let form = "<form method=post action=/book><input name=name aria-label=Name><input type=date name=day aria-label=Day>
        <input type=number step=any name=fee aria-label=Fee><label><input type=radio name=boat>Canoe</label><button>Book</button></form>";
    let (tab, panel) = (t.page(form).await?, t.panel().await?);
    let set = |target, value| step(t, "set_field", target, json!({ "value": value }));
    let steps = json!([
        set(("textbox", "Name"), "{{name}}"),
        set(("date", "Day"), "{{day}}"),
        set(("spinbutton", "Fee"), "{{fee}}"),
        step(t, "click_ax", ("radio", "Canoe"), json!({})),
        step(t, "click_ax", ("button", "Book"), json!({})),
    ]);
    let parameters =
        json!([{ "name": "name" }, { "name": "day", "form": "date" }, { "name": "fee", "form": "number" }]);
    import(t, &panel, &tab.url().await?, parameters, steps).await?;
    approve(t, &panel).await?;
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (sheet, name) in [("Last year", "Emmy"), ("This year", "Sofia")] {
        let rows = [
            ["Name", "Day", "Fee", "Boat"],
            [name, "03/04/2030", "1,250", "Canoe"],
            ["Mary", "05/06/2030", "2,500", "Canoe"],
            ["Total", "07/08/2030", "9,125", ""],
        ];
        workbook.add_worksheet().set_name(sheet)?.write_row_matrix(0, 0, rows)?;
    }
    let bytes = format!("new window.Uint8Array({})", json!(workbook.save_to_buffer()?));
    panel.pick_files(".rows", &[file("boats.xlsx", "", &bytes)]).await?;
    let answers =
        ["This year".into(), t!("preview-ignore"), t!("preview-skip"), t!("preview-month-first"), t!("preview-comma")];
    for answer in answers {
        let has_it = format!("it => [...it.options].some(it => it.text === {})", json!(answer));
        let question = format!("[...document.querySelectorAll('.question.open select')].find({has_it})?.name");
        let question = panel.wait_for(&question).await?;
        panel.wait_for("document.querySelector('.table-preview .primary').disabled").await?;
        panel.choose(question.as_str().context("it has no name")?, &answer).await?;
    }
    panel.wait_for_text(&t!("preview-count", count = 2)).await?;
    check_screen(t, &panel, "table-preview-answers").await?;
    panel.click(".table-preview .primary").await?;
    wait_for_posts(t, &panel, 2).await?;
    let sent = ["name", "day", "fee"].map(|field| posted(t, field));
    assert_eq!(sent, [["Sofia", "Mary"], ["2030-03-04", "2030-05-06"], ["1.25", "2.5"]]);
    delete_workflows(t).await
}

async fn each_row_uploads_the_file_that_it_names(t: &mut Test) -> Result<()> {
    let form = "<form method=post action=/cv enctype=multipart/form-data><input type=file name=cv aria-label=CV><button>Save</button></form>";
    let (tab, panel) = (t.page(form).await?, t.panel().await?);
    let mut upload = step(t, "upload_file", ("file", "CV"), json!({ "file": "{{cv}}" }));
    upload["effects"] = json!(["upload"]);
    let steps = json!([upload, step(t, "click_ax", ("button", "Save"), json!({}))]);
    import(t, &panel, &tab.url().await?, json!([{ "name": "cv" }]), steps).await?;
    approve(t, &panel).await?;
    panel.pick_files(".rows", &[file("crew.csv", "text/csv", "'CV\\nb.txt\\na.txt'")]).await?;
    panel.wait_for_text(&t!("preview-count", count = 0)).await?;
    panel
        .pick_files(
            "#row-files",
            &["a", "b"].map(|it| file(&format!("{it}.txt"), "text/plain", &format!("'Life of {it}'"))),
        )
        .await?;
    panel.wait_for_text(&t!("preview-count", count = 2)).await?;
    check_screen(t, &panel, "table-preview-files").await?;
    panel.click(".table-preview .primary").await?;
    wait_for_posts(t, &panel, 2).await?;
    assert!(t.site.posts()[0].body.contains("Life of b") && t.site.posts()[1].body.contains("Life of a"));
    delete_workflows(t).await
}

async fn run_waits_for_required_values_and_saved_edits_and_nothing_typed_is_lost(t: &mut Test) -> Result<()> {
    let (tab, panel) = open_page_and_panel(t).await?;
    let parameters = json!([{ "name": "name", "default": "Ada" }, { "name": "email", "label": "Email", "example": "ada@example.org" }]);
    let read = json!({ "read": "club", "from": { "text": "Join the {} club" }, "site": t.site.origin() });
    let steps = json!([read, { "if": { "text": "Closed" }, "steps": [{ "ask": "why", "question": "Why?" }], "else": sign_up_steps(t) }]);
    import(t, &panel, &tab.url().await?, parameters, steps).await?;
    let is_blocked = "document.querySelector('.run-once').disabled";
    panel.wait_for_text(&t!("parameter-written", example = "ada@example.org")).await?;
    panel.wait_for_text(&t!("workflow-fresh-values")).await?;
    panel.wait_for(&format!("{is_blocked} && !document.querySelector('[name=email]').value")).await?;
    check_screen(t, &panel, "workflow-required").await?;
    panel.fill("[name=name]", "Grace").await?;
    panel.fill("[name=email]", "grace@example.org").await?;
    panel.wait_for(&format!("!{is_blocked}")).await?;

    let edited = saved(t).await?.workflow.to_json().replace("{{name}}", "Dr {{name}}");
    panel.press(&t!("workflow-show-steps")).await?;
    panel.press(&t!("workflow-edit")).await?;
    panel.fill(".source", &edited).await?;
    approve(t, &panel).await?;
    panel.wait_for_text(&t!("workflow-unsaved")).await?;
    panel.wait_for(is_blocked).await?;
    panel.wait_for_value(".source", &edited).await?;
    panel.eval("document.querySelector('.saved-item .warning').scrollIntoView()").await?;
    check_screen(t, &panel, "workflow-unsaved").await?;
    panel.press(&t!("workflow-edit-save")).await?;
    panel.wait_for("!document.querySelector('[role=switch]').checked").await?;
    approve(t, &panel).await?;
    panel.click(".run-once").await?;
    wait_for_posts(t, &panel, 1).await?;
    assert_eq!([posted(t, "name"), posted(t, "email")], [["Dr Grace"], ["grace@example.org"]]);
    panel.wait_for_text(&t!("variable-text", name = "club", value = "sailing")).await?;
    check_screen(t, &panel, "workflow-read").await?;

    panel.write("/schedule").await?;
    panel.choose("job-work", "Enrol").await?;
    panel.press(&t!("settings-save")).await?;
    panel.wait_for_text(&t!("parameter-needed-by-job")).await?;
    panel.press(&t!("workflows")).await?;
    panel.press(&t!("parameter-use-model")).await?;
    panel.fill(".model-prompt", "Make up an address").await?;
    check_screen(t, &panel, "workflow-use-model").await?;
    panel.press(&t!("parameter-add-model-step")).await?;
    panel.wait_for_text(&t!("outline-model-page", name = "email", prompt = "Make up an address")).await?;
    panel.wait_for(&format!("!{is_blocked}")).await?;
    delete_workflows(t).await
}

in_both!(a_task_is_replayed_saved_run_edited_and_passed_on, a_table_is_previewed_and_sent_as_the_user_settles_it);
alike_in_both!(
    each_doubt_about_a_workbook_is_a_question_whose_answer_is_what_is_sent,
    each_row_uploads_the_file_that_it_names,
    run_waits_for_required_values_and_saved_edits_and_nothing_typed_is_lost
);
translated!(
    a_task_is_replayed_saved_run_edited_and_passed_on,
    a_table_is_previewed_and_sent_as_the_user_settles_it,
    run_waits_for_required_values_and_saved_edits_and_nothing_typed_is_lost
);
