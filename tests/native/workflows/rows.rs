//! A workflow for each row of a file.

use super::*;
use protocol::port::CardAnswer;
use tests::scenarios::rows::*;
use tests::scenarios::steps::is_card;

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
            b"Members 2026;;\r\n;;\r\nNo; Full Name ;FEE\r\n1;Zo\xe9 H\xe9l\xe8ne;12,5\r\n2;Fran\xe7ois;7,25\r\n;;\r\n"
                .to_vec(),
        ),
        ("unicode.txt", wide),
        ("book.xlsx", documents::write_table(&sheet, documents::Format::Xlsx, "book")?.bytes),
    ] {
        let before = t.site.posts().len();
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

async fn a_refused_form_fails_its_row_and_the_same_file_goes_on_after_a_stop(t: &mut Test) -> Result<()> {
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
    let (tab, rows) = (t.page("").await?, "Full name\nTaken\nSlow\nGrace");
    let mut chat = start_rows(t, &tab, &saved, "crew.csv", rows).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    chat.answer(card.seq, CardAnswer::Approval(Decision::Task)).await?;
    latch.reached().await?;
    chat.stop().await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    latch.open();
    let run = RunLog::finish(&mut start_rows(t, &tab, &saved, "crew.csv", rows).await?, Decision::Task).await?;
    assert!(
        ["1 of 3", "Row 1: Step 2", "Row 2: It was cut off"].iter().all(|part| run.answer.contains(part)),
        "{}",
        run.answer
    );
    assert_eq!(submitted_names(&t.site), ["Ada", "Taken", "Slow", "Grace"]);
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
    a_dialog_that_no_step_answers_fails_its_row_and_no_other,
    files_as_people_save_them_give_the_same_rows,
    many_rows_outlast_the_worker_and_none_is_sent_twice,
    many_rows_go_on_after_each_stop_and_none_is_sent_twice,
    a_refused_form_fails_its_row_and_the_same_file_goes_on_after_a_stop,
);
