//! Attachments, files that cannot be read, and a document that is larger than the model's window.

use super::*;
use protocol::model::Tier;
use protocol::port::Delta;
use tests::scenarios::pdf;

async fn attachments_are_read_on_the_smallest_tier_or_explained(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.models[0].tier = Some(Tier::Compact)).await?;
    let (letter, locked) = (pdf::of_text(&["Dear member"]), pdf::encrypted());
    let files: [(_, _, &[u8]); 4] = [
        ("letter", "text/plain", &letter),
        ("fees.csv", "application/vnd.ms-excel", b"Nom;Prix\r\nZo\xe9 Fran\xe7oise;12,50\r\nH\xe9l\xe8ne;7,25\r\n"),
        ("locked.pdf", "application/pdf", &locked),
        ("torn.pdf", "application/pdf", &letter[..20]),
    ];
    let mut model = drive_with_files(t, &t.page("<p>Page").await?, Mode::Act, &files).await?;
    assert_contains_all(&model.request.text(), &["Dear member", "Zoé Françoise", "is encrypted", "damaged"]);
    assert!(model.request.tools().contains(&"upload_file"));
    assert_contains(&model.ok("read_downloaded_file", json!({ "file": "fees.csv" })).await?, "12.5");
    assert_contains(
        &failed_call(&mut model, "read_downloaded_file", json!({ "file": "/etc/hostname" })).await?,
        "1: \"letter\"",
    );
    let notices =
        model.chat.events.iter().filter_map(|it| if let Body::Notice(it) = &it.body { Some(&*it.text) } else { None });
    let notices = notices.collect::<Vec<_>>().join("\n");
    assert_contains_all(&notices, &["“locked.pdf” is encrypted", "“torn.pdf” is damaged"]);
    Ok(())
}

/// A model that is given one part of the document, and notes each code in it with its page.
fn note_the_codes(request: &ModelRequest) -> Reply {
    let text = request.texts().pop().unwrap();
    let notes = text.split("[PDF page ").skip(1).filter_map(|under| {
        let (page, text) = under.split_once(']')?;
        Some(format!("{} (page {page})", text.lines().find(|line| line.contains("code is"))?))
    });
    say(&Some(notes.collect::<Vec<_>>().join("\n")).filter(|notes| !notes.is_empty()).unwrap_or("NONE.".into()))
}

async fn facts_from_all_of_sixty_pages_reach_an_8k_window(t: &mut Test) -> Result<()> {
    const WINDOW: u32 = 8_192;
    t.configure(|settings| settings.models[0].context_tokens = Some(WINDOW)).await?;
    let facts = [(1, "The gate code is 4417."), (31, "The shed code is 9052."), (60, "The safe code is 2863.")];
    let page = |number: u32| {
        let filler = |line| {
            format!("Clause {number}.{line}: members shall keep the slipway clear and the boats tied up at all times.")
        };
        let fact = facts.iter().filter(|(page, _)| *page == number).map(|(_, fact)| (*fact).to_owned());
        pdf::Page::Lines((1..=40).map(filler).chain(fact).collect())
    };
    let rules = behind_sign_in(
        &t.site,
        "/rules.pdf",
        file_response("application/pdf", pdf::write((1..=60).map(page).collect(), "")),
    );
    t.model.policy(move |request| match request.last() {
        _ if request.tools().is_empty() => note_the_codes(request),
        last if last.contains("Notes:") => say(last.split_once("Notes:").unwrap().1),
        last if last.contains("with question") => {
            call("read_pdf", json!({ "url": rules, "question": "What are the codes?" }))
        }
        _ => call("read_pdf", json!({ "url": rules })),
    });
    let mut chat =
        t.send(&sign_in(t, &t.site, "<a href=/rules.pdf>Rules</a>").await?, "What are the codes?", Mode::Ask).await?;
    let run = RunLog::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    facts.iter().for_each(|(page, fact)| assert_contains(&run.answer, &format!("{fact} (page {page})")));
    assert!(!run.answer.contains("NONE"));

    let requests = t.model.requests();
    let largest = requests.iter().map(|it| tests::tokens::o200k(&format!("{}{}", it.text(), it.body["tools"]))).max();
    assert!(largest < Some(WINDOW as usize), "{largest:?}");
    let parts = requests.iter().filter(|request| request.tools().is_empty()).count();
    assert!(parts > 5 && chat.deltas.contains(&Delta::Progress(format!("Reading part {parts} of {parts}"))), "{parts}");
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/rules.pdf").count(), 1);
    Ok(())
}

natively!(attachments_are_read_on_the_smallest_tier_or_explained, facts_from_all_of_sixty_pages_reach_an_8k_window);
