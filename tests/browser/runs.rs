//! Runs, where the browser has a part: an aborted stream, a closed tab, and the browser's own pages.

use protocol::port::Delta;
use tests::prelude::*;

async fn stop_aborts_a_stream_and_keeps_what_had_come(t: &mut Test) -> Result<()> {
    let (tab, latch) = (t.page("<p>Page").await?, Latch::default());
    t.model.script([say("The first half").hold(&latch).say(" and the rest."), say("Carrying on.")]);
    let mut chat = t.send(&tab, "Tell me", Mode::Ask).await?;
    let streamed = |deltas: &[Delta]| -> String {
        deltas
            .iter()
            .filter_map(|delta| if let Delta::Text(text) = delta { Some(text.as_str()) } else { None })
            .collect()
    };
    while streamed(&chat.deltas) != "The first half" {
        chat.receive().await?;
    }
    chat.stop().await?;
    assert_eq!(RunLog::finish(&mut chat, Decision::Deny).await?.status, EndStatus::Stopped);
    latch.abandoned().await?;

    t.ask(&tab, "Go on").await?.succeeded()?;
    assert!(t.model.requests()[1].texts().contains(&"The first half".to_owned()));
    Ok(())
}

async fn closing_the_tab_ends_its_run_with_the_reason(t: &mut Test) -> Result<()> {
    let (tab, latch) = (t.page("<p>Page").await?, Latch::default());
    t.model.script([Reply::default().hold(&latch)]);
    let mut chat = t.send(&tab, "Read this", Mode::Ask).await?;
    latch.reached().await?;
    tab.close().await?;
    let problem = RunLog::finish(&mut chat, Decision::Deny).await?.problem.unwrap();
    assert_eq!(problem.code, "tab_closed");
    latch.abandoned().await?;
    assert!(stored_journal(t, &chat).await?.contains("Read this"));
    Ok(())
}

pub async fn stored_journal(t: &Test, chat: &runner::Chat) -> Result<String> {
    let read = format!(
        "const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
         const database = await result(indexedDB.open('outrigger'));
         const range = IDBKeyRange.bound(['{0}', 0], ['{0}', Infinity]);
         const events = await result(database.transaction('events').objectStore('events').getAll(range));
         database.close();
         return events.join('\\n');",
        chat.conversation()?
    );
    Ok(t.session.eval_in_extension(&read).await?.as_str().unwrap().to_owned())
}

async fn a_browser_page_is_explained_and_the_conversation_goes_on(t: &mut Test) -> Result<()> {
    let tab = t.session.open(if t.browser == Browser::Chrome { "chrome://version" } else { "about:blank" }).await?;
    let url = t.site.page("/", "<p>Ferries leave hourly.");
    t.model.script([say("I cannot see this page."), call("navigate", json!({ "url": url })), done("Hourly.")]);
    let run = t.ask(&tab, "What is this?").await?;
    assert_eq!(run.notices()[0].code, "unreadable_page");
    assert!(t.model.requests()[0].text().contains("ordinary web page"));

    let run = t.act(&tab, &format!("Then open {url}")).await?.succeeded()?;
    assert!(run.cards().is_empty() && run.results()[0].text.contains("Ferries leave hourly."));
    Ok(())
}

in_both!(
    stop_aborts_a_stream_and_keeps_what_had_come,
    closing_the_tab_ends_its_run_with_the_reason,
    a_browser_page_is_explained_and_the_conversation_goes_on,
);
