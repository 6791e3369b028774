//! Workflows that are written by hand: loops, conditions, tabs, files and questions.

use super::*;
use protocol::cards::Card;
use protocol::port::{CardAnswer, PutFile};
use tests::scenarios::rows::last_results;

fn typing(name: &str, value: &str) -> Value {
    json!({ "tool": "set_field", "arguments": { "value": value }, "target": { "role": "textbox", "name": name }, "site": "SITE" })
}

fn pressing(role: &str, name: &str) -> Value {
    json!({ "tool": "click_ax", "target": { "role": role, "name": name }, "site": "SITE" })
}

async fn a_loop_goes_through_a_table_across_its_pages(t: &mut Test) -> Result<()> {
    tests::scenarios::workflows::carrying::a_loop_goes_through_a_table_across_its_pages(t).await
}

async fn each_row_has_tabs_and_downloads_of_its_own(t: &mut Test) -> Result<()> {
    t.site.handle("/invoice", |request| match request.form()["n"].as_str() {
        "2" => Response::html("<p>Not ready. <a href=#>PDF</a>"),
        number => Response::html(format!("<a href='/file?n={number}'>PDF</a>")),
    });
    t.site.handle("/file", |request| {
        Response::text(format!("bill {}", request.form()["n"]))
            .header("content-disposition", "attachment; filename=invoice.txt")
    });
    t.site.page("/filed", "<p>Filed");
    let url = t.site.page("/", "<form method=post action=/filed enctype=multipart/form-data><label>Paper <input type=file name=f></label><button>File</button></form>");
    let steps = json!([
        { "tool": "new_tab", "arguments": { "url": "SITE/invoice?n={{number}}" }, "site": "SITE" },
        pressing("link", "PDF"),
        { "keep": "invoice", "name": "bill-{{number}}.txt" },
        { "tool": "switch_tab", "arguments": { "tab": "1" } },
        { "tool": "upload_file", "arguments": { "file": "{{invoice}}" }, "target": { "role": "button", "name": "Paper" }, "site": "SITE", "effects": ["upload"] },
        pressing("button", "File"),
        { "tool": "close_tab", "arguments": { "tab": "2" } },
    ]);
    let saved = import(t, &url, json!([{ "name": "number" }]), steps).await?;
    assert_lines(
        &run_rows(t, &saved, "Number\n1\n2\n4").await?.1,
        &["1,bill-1.txt,Done", "2,,Failed", "4,bill-4.txt,Done"],
    );
    let bodies: Vec<_> = t.site.posts().into_iter().map(|post| post.body).collect();
    assert!(bodies.len() == 2 && bodies[0].contains("bill 1") && bodies[1].contains("bill 4"), "{bodies:?}");
    assert_eq!(t.take_download("bill-4.txt").await?, b"bill 4");
    Ok(())
}

async fn a_column_names_the_file_to_upload(t: &mut Test) -> Result<()> {
    t.site.page("/filed", "<p>Filed");
    let url = t.site.page("/", "<form method=post action=/filed enctype=multipart/form-data><label>Photo <input type=file name=f></label><button>File</button></form>");
    let upload = json!({ "tool": "upload_file", "arguments": { "file": "{{photo}}" }, "target": { "role": "button", "name": "Photo" }, "site": "SITE", "effects": ["upload"] });
    let saved = import(t, &url, json!([{ "name": "photo" }]), json!([upload, pressing("button", "File")])).await?;
    let put = |name: &str, text: &str| PutFile { name: name.into(), file: file_contents("", text), tab: None };
    let mut run = WorkflowRun::once(WorkflowSource::Saved(saved.id), Default::default());
    for (name, text) in [("ada.txt", "of Ada"), ("bo.txt", "of Bo")] {
        run.files.push(t.port().await?.request(put(name, text)).await?);
    }
    let mut chat =
        club::start_run(t, &t.open("about:blank").await?, run, Some(put("rows.csv", "Photo\nBO.txt\n1\nada.txt")))
            .await?;
    let run = RunLog::finish(&mut chat, Decision::Task).await?;
    let lines: Vec<_> = last_results(&mut chat).await?.lines().skip(1).map(str::to_owned).collect();
    assert_lines(&lines, &["BO.txt,Done", "1,Failed", "ada.txt,Done"]);
    assert_eq!(run.status, EndStatus::Unsuccessful, "{}", run.answer);
    let bodies: Vec<_> = t.site.posts().into_iter().map(|post| post.body).collect();
    assert!(bodies.len() == 2 && bodies[0].contains("of Bo") && bodies[1].contains("of Ada"), "{bodies:?}");
    Ok(())
}

async fn the_user_and_the_model_give_values_that_a_condition_tests(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let schema = json!({ "type": "object", "properties": { "kind": { "enum": ["rope", "tar"] }, "count": { "type": "integer" } } });
    let steps = json!([
        { "ask": "wish", "question": "What is needed?" },
        { "model": "order", "prompt": "Sort this: {{wish}}", "schema": schema },
        { "if": { "equal": ["{{kind}}", "Tar"] }, "steps": [typing("Item", "black {{kind}}")], "else": [typing("Item", "{{kind}}")] },
        { "if": { "text": "Closed *" }, "else": [typing("Amount", "{{count}}"), pressing("button", "Add")] },
    ]);
    let saved = import(t, &t.site.page("/stock", FORM), json!([]), steps).await?;
    for reply in [r#"{"value": {"kind": "tar", "count": 2}}"#, r#"{"value": {"kind": "oars", "count": 2}}"#] {
        t.model.script([say(reply)]);
        let mut chat =
            club::start(t, &t.open("about:blank").await?, WorkflowSource::Saved(saved.id.clone()), &[], None).await?;
        for answer in [CardAnswer::Approval(Decision::Task), CardAnswer::Question("Two tins".into())] {
            let card = RunLog::until(&mut chat, tests::scenarios::steps::is_card).await?;
            assert_eq!(
                matches!(card.body, Body::Card { card: Card::Question { .. } }),
                matches!(answer, CardAnswer::Question(_))
            );
            chat.answer(card.seq, answer).await?;
        }
        let run = RunLog::finish(&mut chat, Decision::Deny).await?;
        assert_eq!(run.status == EndStatus::Finished, reply.contains("tar"), "{:?}", run.problem);
    }
    assert_contains(&t.model.requests()[0].text(), "Sort this: Two tins");
    assert_eq!(posted(&t.site, "/add", &["item", "amount"]), ["black tar 2"]);
    Ok(())
}

async fn a_repair_may_drop_a_step_but_not_one_that_stores(t: &mut Test) -> Result<()> {
    t.site.serve("/add", Response::redirect("/stock"));
    let notice = "<p>New prices <button onclick=this.parentNode.remove()>Got it</button></p>";
    let script = [click("Got it"), set("Item", "Ada"), click("Add"), done("Added.")];
    let saved = record(t, &t.site.page("/stock", format!("{notice}{FORM}")), script).await?;
    t.site.page("/stock", FORM);
    t.model.script([call("skip_step", json!({}))]);
    assert_lines(&run_rows(t, &saved, "Item\na\nb").await?.1, &["a,Done", "b,Done"]);

    t.site.page("/stock", format!("{notice}{}", FORM.replace("<button>Add</button>", "")));
    t.model.script([call("skip_step", json!({}))]);
    assert_lines(&run_rows(t, &saved, "Item\nc").await?.1, &["c,Failed"]);
    assert!(!t.model.requests().pop().unwrap().tools().contains(&"skip_step"));
    Ok(())
}

async fn a_renamed_parameter_keeps_the_value_that_its_job_gives(t: &mut Test) -> Result<()> {
    use protocol::port::{ListJobs, PutWorkflow, SaveJob};
    use protocol::schedule::{JobSpec, JobTask, Timing};
    let saved = record(t, &serve_sign_up(&t.site), sign_up()).await?;
    let work =
        |name: &str| JobTask::Workflow { id: saved.id.clone(), values: [(name.to_owned(), "Grace".to_owned())].into() };
    let timing = Timing::Once { at_ms: host::Clock::now_ms(&t.session.extension.clock) + 3_600_000 };
    let mut port = t.port().await?;
    port.request(SaveJob { id: None, order: JobSpec { watch: None, work: work("full_name"), timing } }).await?;
    let edit = |text: String| PutWorkflow { id: Some(saved.id.clone()), file: file_contents("", text) };
    let renamed = saved.workflow.to_json().replace("full_name", "member");
    let unclear = renamed.replace("Full name", "Name");
    assert_contains(&port.try_request(edit(unclear)).await?.err().context("it was saved")?.text, "full_name");
    port.request(edit(renamed)).await?;
    assert_eq!(port.request(ListJobs {}).await?[0].job.order.work, work("member"));
    Ok(())
}

async fn a_jobs_value_is_text(t: &mut Test) -> Result<()> {
    use protocol::port::{ListJobs, SaveJob};
    use protocol::schedule::{JobSpec, JobTask, Timing};
    let saved = record(t, &serve_sign_up(&t.site), sign_up()).await?;
    let work =
        |value: &str| JobTask::Workflow { id: saved.id.clone(), values: [("full_name".into(), value.into())].into() };
    let timing = Timing::Once { at_ms: host::Clock::now_ms(&t.session.extension.clock) + 3_600_000 };
    let mut port = t.port().await?;
    port.request(SaveJob { id: None, order: JobSpec { watch: None, work: work("{{secret:pin}}"), timing } }).await?;
    let job = port.request(ListJobs {}).await?.remove(0).job;
    port.request(SaveJob { id: Some(job.id), order: job.order }).await?;
    assert_eq!(port.request(ListJobs {}).await?[0].job.order.work, work(r"{{secret\:pin}}"));
    Ok(())
}

natively!(
    a_jobs_value_is_text,
    a_loop_goes_through_a_table_across_its_pages,
    each_row_has_tabs_and_downloads_of_its_own,
    a_column_names_the_file_to_upload,
    the_user_and_the_model_give_values_that_a_condition_tests,
    a_repair_may_drop_a_step_but_not_one_that_stores,
    a_renamed_parameter_keeps_the_value_that_its_job_gives,
);
