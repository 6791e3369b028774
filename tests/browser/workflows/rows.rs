//! A workflow for each row of a file.

use super::*;

fn table(name: &str, bytes: impl AsRef<[u8]>) -> Option<PutFile> {
    Some(PutFile {
        name: name.into(),
        file: Payload { media_type: String::new(), base64: BASE64_STANDARD.encode(bytes) },
    })
}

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
        let mut chat =
            club::start(t, &t.page("").await?, Which::Saved(saved.id.clone()), &[], table(name, bytes)).await?;
        let run = Run::finish(&mut chat, Decision::Once).await?.succeeded()?;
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

async fn many_rows_outlast_the_worker_and_none_is_sent_twice(t: &mut Test) -> Result<()> {
    let count = if tests::slow() { 200 } else { 24 };
    let saved = record(t, &serve_sign_up(&t.site), sign_up()).await?;
    let name = |row: usize| if row == 3 { "Taken".to_owned() } else { format!("Member {row}") };
    let csv: String = (1..=count).map(|row| format!("{},{row}\n", name(row))).collect();
    let tab = t.page("").await?;
    let mut chat =
        club::start(t, &tab, Which::Saved(saved.id), &[], table("members.csv", format!("Full name,Fee\n{csv}")))
            .await?;
    let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Once)).await?;
    // Each break comes at another step of its row.
    let breaks = [(count / 4, 0), (count / 2, 1), (count * 3 / 4, 2)];
    for (at_row, at_step) in breaks {
        Run::until(
            &mut chat,
            |body| matches!(body, Body::Step { row, step } if *row as usize >= at_row && *step == at_step),
        )
        .await?;
        if t.browser == Browser::Chrome {
            t.session.kill_worker().await?;
            continue;
        }
        chat.stop().await?;
        Run::finish(&mut chat, Decision::Deny).await?;
        chat.resume().await?;
    }
    let run = Run::finish(&mut chat, Decision::Deny).await?;
    assert!(
        run.status == EndStatus::Unsuccessful && run.answer.contains("Row 3: Step 3"),
        "{:?} {}",
        run.problem,
        run.answer
    );

    let (results, sent) = (String::from_utf8(t.take_download("members-results.csv").await?)?, names(&t.site));
    let lines: Vec<_> = results.lines().skip(1).collect();
    assert_eq!(lines.len(), count);
    for (line, row) in lines.iter().zip(1..) {
        let times = sent.iter().filter(|sent| **sent == name(row)).count();
        let is_done = line.starts_with(&format!("{},{row},Done", name(row)));
        assert!(if is_done { times == 1 } else { times <= 1 && line.contains(",Failed,") }, "{times} times: {line}");
    }
    assert!(
        lines[2].contains("did not lead to") && results.matches(",Failed,").count() <= 1 + breaks.len(),
        "{results}"
    );
    Ok(())
}

async fn a_refused_form_fails_its_row_and_the_same_file_goes_on_after_a_stop(t: &mut Test) -> Result<()> {
    let gate = Gate::default();
    let (held, menu) = (gate.clone(), "<a href=/members>Members</a>");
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
    let (tab, rows) = (t.page("").await?, || table("crew.csv", "Full name\nTaken\nSlow\nGrace"));
    let mut chat = club::start(t, &tab, Which::Saved(saved.id.clone()), &[], rows()).await?;
    let card = Run::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    chat.answer(card.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    gate.reached().await?;
    chat.stop().await?;
    Run::finish(&mut chat, Decision::Deny).await?;
    gate.open();
    let run =
        Run::finish(&mut club::start(t, &tab, Which::Saved(saved.id), &[], rows()).await?, Decision::Task).await?;
    assert!(
        ["1 of 3", "Row 1: Step 2", "Row 2: It was cut off"].iter().all(|part| run.answer.contains(part)),
        "{}",
        run.answer
    );
    assert_eq!(names(&t.site), ["Ada", "Taken", "Slow", "Grace"]);
    Ok(())
}

in_both!(
    a_refused_form_fails_its_row_and_the_same_file_goes_on_after_a_stop,
    files_as_people_save_them_give_the_same_rows
);
in_both!(fresh: many_rows_outlast_the_worker_and_none_is_sent_twice);
