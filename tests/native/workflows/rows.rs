//! A workflow for each row of a file.

use super::*;
use protocol::cards::Effect;
use protocol::port::{CardAnswer, ChangeWorkflow, PutFile};
use protocol::rows::RowChoices;
use protocol::workflow::WorkflowChange;
use tests::scenarios::rows::*;
use tests::scenarios::steps::{is_card, secret_of};

async fn files_as_people_save_them_give_the_same_rows(t: &mut Test) -> Result<()> {
    let saved = record(t, &serve_sign_up(&t.site), sign_up()).await?;
    let clean = "full_name,fee\nZoé Hélène,12.5\nFrançois,7.25\n";
    let wide: Vec<_> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cells = |row: [&str; 2]| row.map(String::from).to_vec();
    let sheet = documents::Table {
        header: cells(["FULL NAME", "Fee"]),
        rows: vec![cells(["Zoé Hélène", "12.5"]), cells(["François", "7.25"])],
    };
    for (name, bytes) in [
        ("clean.csv", clean.as_bytes().to_vec()),
        (
            "excel.csv",
            b"Members 2026;;\r\n;;\r\nNo; Full Name ;FEE\r\n1;Zo\xe9 H\xe9l\xe8ne;12.5\r\n2;Fran\xe7ois;7.25\r\n;;\r\n"
                .to_vec(),
        ),
        ("unicode.txt", wide),
        ("book.xlsx", documents::write_table(&sheet, documents::Format::Xlsx, "book")?.bytes),
    ] {
        let before = t.site.posts().len();
        t.port().await?.request(ChangeWorkflow { id: saved.id.clone(), change: WorkflowChange::ForgetRows }).await?;
        let mut chat = start_rows(t, &t.page("").await?, &saved, name, bytes).await?;
        let run = RunLog::finish(&mut chat, Decision::Once).await?.succeeded()?;
        let sent: Vec<_> = t.site.posts()[before..]
            .iter()
            .map(|post| post.form().into_values().collect::<Vec<_>>().join(" "))
            .collect();
        assert_eq!(
            (sent, run.cards().len()),
            (vec!["12.5 Zoé Hélène".to_owned(), "7.25 François".into()], 1),
            "{name}"
        );
    }
    assert!(t.take_download("book-results.xlsx").await?.starts_with(b"PK"));
    Ok(())
}

fn row_count() -> usize {
    if tests::slow() { 200 } else { 24 }
}

async fn many_rows_outlast_the_worker_and_none_is_sent_twice(t: &mut Test) -> Result<()> {
    run_rows_with_interruptions(t, row_count(), async |_| t.session.kill_worker().await).await
}

async fn many_rows_go_on_after_each_stop_and_none_is_sent_twice(t: &mut Test) -> Result<()> {
    run_rows_with_interruptions(t, row_count(), stop_and_resume).await
}

async fn no_row_is_sent_again_after_a_stop_a_restart_or_a_correction(t: &mut Test) -> Result<()> {
    let latch = Latch::default();
    let (held, menu) = (latch.clone(), "<a href=/members>Members</a>");
    t.site.page("/members", "<h1>All members</h1>");
    t.site.handle("/joined", move |request| match request.field("name").unwrap_or_default().as_str() {
        "Taken" => Response::html(format!("{menu}<h1>Member could not be added</h1>")),
        "Slow" => Response::html("").held(&held),
        _ => Response::html(format!("{menu}<h1>Member 7 added</h1>")),
    });

    let url = t.site.page("/join", format!("{menu}{}", SIGN_UP.replace("Send", "Add")));
    let fill =
        call("set_field", json!({ "ref": "Full name", "value": "Ada" })).call("click_ax", json!({ "ref": "Add" }));
    let saved = record(t, &url, [fill, call("click_ax", json!({ "ref": "Members" })), done("Added.")]).await?;
    let (tab, rows) = (t.page("").await?, "Full name\nGrace\nTaken\nSlow\nMary");
    let mut chat = start_rows(t, &tab, &saved, "crew.csv", rows).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    chat.answer(card.seq, CardAnswer::Approval(Decision::Task)).await?;
    latch.reached().await?;
    chat.stop().await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    latch.open();
    let lines = |results: String| results.lines().skip(1).map(str::to_owned).collect::<Vec<_>>();
    assert_lines(&lines(last_results(&mut chat).await?), &["Grace,Done", "Taken,Failed", "Slow,Unknown", "Mary,To do"]);

    t.session.extension.crash();
    assert_contains(&refusal(t, &saved, rows).await?, "before");
    let choices = RowChoices { repeat: Some(false), ..RowChoices::default() };
    let run = WorkflowRun { choices, ..WorkflowRun::once(WorkflowSource::Saved(saved.id.clone()), Default::default()) };
    let file = PutFile { name: "crew.csv".into(), file: file_contents("", rows), tab: None };
    let mut chat = club::start_run(t, &t.page("").await?, run, Some(file)).await?;
    RunLog::finish(&mut chat, Decision::Task).await?;
    let results = last_results(&mut chat).await?;
    assert_lines(&lines(results.clone()), &["Grace,Done", "Taken,Failed", "Slow,Unknown", "Mary,Done"]);

    let corrected = results.replacen("Taken", "Edith", 1);
    assert_lines(&run_rows(t, &saved, &corrected).await?.1, &["Grace,Done", "Edith,Done", "Slow,Unknown", "Mary,Done"]);
    assert_eq!(submitted_names(&t.site), ["Ada", "Grace", "Taken", "Slow", "Taken", "Mary", "Edith"]);
    Ok(())
}

async fn rows_that_the_first_release_sent_are_not_sent_again_unasked(t: &mut Test) -> Result<()> {
    let saved = record(t, &serve_sign_up(&t.site), sign_up()).await?;
    let stored: Value = serde_json::from_str(include_str!("../../fixtures/stored/v1.json"))?;
    let mut replay = stored["events"].as_array().and_then(|all| all.iter().find(|it| it["type"] == "replay")).cloned();
    let replay = replay.as_mut().context("no replay")?;
    (replay["id"], replay["rows"]["columns"]) = (saved.id.clone().into(), json!({ "full_name": 0 }));
    let ledger = |status| json!({ "type": "ledger", "items": [{ "id": "1", "status": status }], "replace": false });
    // It was stopped and continued. The task after it has a list of its own.
    let (start, end) =
        (json!({ "type": "start", "mode": "act" }), json!({ "type": "end", "status": "stopped", "answer": "" }));
    let next = json!({ "type": "user", "text": "Count the boats" });
    let bodies = [
        replay.take(),
        ledger("pending"),
        end.clone(),
        start.clone(),
        ledger("processed"),
        end,
        next,
        start,
        ledger("pending"),
    ];
    let event = |(seq, mut event): (u32, Value)| {
        (event["seq"], event["version"], event["at_ms"]) = (seq.into(), 1.into(), 0.into());
        (protocol::ids::Seq(seq), event.to_string())
    };
    let events: Vec<_> = (0..).zip(bodies).map(event).collect();
    let (store, id) = (t.session.extension.store.clone(), protocol::ids::ConversationId("first".into()));
    host::Store::put_events(&*store, &id, &events).await?;
    let listed = json!({ "version": 1, "value": [{ "id": id, "title": "Join", "updated_ms": 0, "unfinished": true }] });
    host::Store::put_record(&*store, "conversations", &listed.to_string()).await?;
    t.session.extension.crash();

    let rows = "Full name,Fee\nGrace,10\nMary,10";
    assert_contains(&refusal(t, &saved, rows).await?, "before");
    t.port().await?.request(ChangeWorkflow { id: saved.id.clone(), change: WorkflowChange::ForgetRows }).await?;
    assert_lines(&run_rows(t, &saved, rows).await?.1, &["Grace,10,Done", "Mary,10,Done"]);
    Ok(())
}

async fn a_cell_is_typed_as_it_stands_and_only_items_are_sent(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.secrets = vec![secret_of(&t.site)]).await?;
    t.site.serve("/add", Response::redirect("/stock"));
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    assert_contains(&refusal(t, &saved, "Item,Cost\na,1").await?, "amount");
    run_rows(t, &saved, "Item;Amount (EUR)\nTar;12,50\n{{secret:password}};47,50\nTotal;60,00").await?.0.succeeded()?;
    replay(t, &saved, &[("item", "{{secret:password}}"), ("amount", "{{item}}")], Decision::Task).await?.succeeded()?;
    let sent = posted(&t.site, "/add", &["item", "amount"]);
    assert_eq!(sent[1..], ["Tar 12,50", "{{secret:password}} 47,50", "{{secret:password}} {{item}}"]);
    Ok(())
}

async fn a_refused_step_leaves_the_outcomes_so_far(t: &mut Test) -> Result<()> {
    let next = "<form method=post action=/wipe><button>Delete all</button></form>";
    t.site.handle("/add", move |request| match request.form()["item"].as_str() {
        "b" => Response::html(format!("{next}<script>document.querySelector('form').submit()</script>")),
        _ => Response::redirect("/stock"),
    });
    let saved = record_adding(t, &t.site.page("/stock", FORM)).await?;
    let mut chat = start_rows(t, &t.page("").await?, &saved, "rows.csv", "Item,Amount\na,1\nb,2\nc,3").await?;
    let decide =
        |effects: &[Effect]| if effects.contains(&Effect::Irreversible) { Decision::Deny } else { Decision::Task };
    assert_eq!(RunLog::finish_deciding(&mut chat, decide).await?.status, EndStatus::Failed);
    let lines: Vec<_> = last_results(&mut chat).await?.lines().skip(1).map(str::to_owned).collect();
    assert_lines(&lines, &["a,1,Done", "b,2,Unknown", "c,3,To do"]);
    Ok(())
}

async fn a_dialog_that_no_step_answers_fails_its_row_and_no_other(t: &mut Test) -> Result<()> {
    let page = "<label>Full name <input id=member></label><button onclick=save()>Save</button><script>
        function save() {
          const name = document.getElementById('member').value;
          if (name === 'Taken') return confirm('Overwrite it?');
          if (name === 'Nobody') return alert('No such member');
          fetch('/joined?name=' + name);
        }</script>";
    t.site.page("/joined", "");
    let fill =
        call("set_field", json!({ "ref": "Full name", "value": "Ada" })).call("click_ax", json!({ "ref": "Save" }));
    let saved = record(t, &t.site.page("/join", page), [fill, done("Saved.")]).await?;
    let rows = "Full name\nTaken\nGrace\nNobody\nEdith";
    let mut chat = start_rows(t, &t.page("").await?, &saved, "crew.csv", rows).await?;
    let run = RunLog::finish(&mut chat, Decision::Once).await?;
    let parts = ["2 of 4", "Row 1: Step 2", "“Overwrite it?”", "Row 3: Step 2", "“No such member”"];
    assert!(parts.iter().all(|part| run.answer.contains(part)), "{}", run.answer);
    let sent: Vec<_> = t.site.requests().iter().filter_map(|request| request.field("name")).collect();
    assert_eq!(sent, ["Ada", "Grace", "Edith"]);
    Ok(())
}

natively!(
    rows_that_the_first_release_sent_are_not_sent_again_unasked,
    a_cell_is_typed_as_it_stands_and_only_items_are_sent,
    a_refused_step_leaves_the_outcomes_so_far,
    a_dialog_that_no_step_answers_fails_its_row_and_no_other,
    files_as_people_save_them_give_the_same_rows,
    many_rows_outlast_the_worker_and_none_is_sent_twice,
    many_rows_go_on_after_each_stop_and_none_is_sent_twice,
    no_row_is_sent_again_after_a_stop_a_restart_or_a_correction,
);
