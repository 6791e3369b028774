//! Stored conversations, and going back in one.

use super::*;
use protocol::port::{Delete, FindConversations};

async fn titles(t: &Test) -> Result<Vec<String>> {
    let all = t.session.port().await?.request(FindConversations { words: String::new(), limit: 10 }).await?;
    Ok(all.into_iter().map(|summary| summary.title).collect())
}

async fn wait_for_entries(panel: &Panel, titles: &[&str]) -> Result<()> {
    let shown = "JSON.stringify([...document.querySelectorAll('.entry .title')].map(it => it.textContent))";
    panel.wait_for(&format!("{shown} === {}", json!(json!(titles).to_string()))).await.map(drop)
}

/// Two finished conversations whose tabs are gone, and the panel on History.
async fn with_two(t: &mut Test) -> Result<Panel> {
    t.session.port().await?.request(Delete { conversation: None }).await?;
    t.model.script([call("find", json!({ "text": "boat" })).usage(1_200, 30), say("A café dinghy."), say("At noon.")]);
    for question in ["Which boat?", "When is high tide?"] {
        let tab = t.page(SIGN_UP).await?;
        t.ask(&tab, question).await?;
        tab.close().await?;
    }
    let (_, panel) = open_page_and_panel(t).await?;
    panel.press("History").await?;
    wait_for_entries(&panel, &["When is high tide?", "Which boat?"]).await?;
    Ok(panel)
}

async fn a_conversation_is_found_renamed_exported_and_continued(t: &mut Test) -> Result<()> {
    let panel = with_two(t).await?;
    panel.fill("#history-search", "walrus").await?;
    panel.wait_for_text("No conversation has those words.").await?;
    panel.fill("#history-search", "DINGHY café").await?;
    wait_for_entries(&panel, &["Which boat?"]).await?;
    panel.press("Details of Which boat?").await?;
    panel.click(".run summary").await?;
    panel.wait_for("document.querySelector('.run li') !== null").await?;
    let steps = panel.texts(".run li").await?;
    assert!(steps.len() == 3 && steps[0].contains("30 out") && steps[1].ends_with('s'), "{steps:?}");

    panel.fill("[name=title]", "Boats").await?;
    panel.compose("[name=title]").await?;
    panel.type_keys("!\n").await?;
    wait_for_entries(&panel, &["Boats!"]).await?;
    panel.press("Details of Boats!").await?;
    panel.press("Export").await?;
    let saved = String::from_utf8(t.take_download("outrigger-boats.md").await?)?;
    assert!(saved.starts_with("# Boats!") && saved.contains("A café dinghy."), "{saved}");

    panel.press("Boats!").await?;
    panel.wait_for_text("A café dinghy.").await?;
    t.model.script([say("It is red.")]);
    panel.write("What colour?").await?;
    panel.wait_for_end("It is red.").await?;
    assert!(t.model.requests()[3].text().contains("A café dinghy."));
    assert_eq!(titles(t).await?, ["Boats!", "When is high tide?"]);
    Ok(())
}

async fn deleting_asks_first_and_leaves_nothing(t: &mut Test) -> Result<()> {
    let panel = with_two(t).await?;
    panel.press("Details of Which boat?").await?;
    panel.press("Delete").await?;
    panel.click_again(".sure .delete").await?;
    panel.press("Keep").await?;
    assert_eq!(titles(t).await?.len(), 2);
    panel.press("Delete").await?;
    panel.press("Delete for good").await?;
    wait_for_entries(&panel, &["When is high tide?"]).await?;

    panel.press("Back to the conversation").await?;
    let latch = Latch::default();
    t.model.script([say("Reading ").hold(&latch)]);
    panel.pick_files("#attach", &[file("crew.txt", "text/plain", "'Ada'")]).await?;
    panel.wait_for_text("crew.txt").await?;
    panel.write("Read this").await?;
    latch.reached().await?;
    panel.press("History").await?;
    panel.press("Delete all").await?;
    panel.press("Delete for good").await?;
    panel.wait_for_text("No conversations yet.").await?;
    latch.abandoned().await?;
    let counts = "const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
        const database = await result(indexedDB.open('outrigger'));
        const counts = await Promise.all(['events', 'blobs'].map(name => result(database.transaction(name).objectStore(name).count())));
        database.close();
        return counts;";
    assert_eq!(t.session.eval_in_extension(counts).await?, json!([0, 0]));
    panel.type_keys("\x1b").await?;
    panel.wait_for_text("What can I do for you here?").await
}

async fn an_edited_message_replaces_what_followed_it(t: &mut Test) -> Result<()> {
    t.session.port().await?.request(Delete { conversation: None }).await?;
    let (_, panel) = open_page_and_panel(t).await?;
    t.model.script([say("Three."), say("It is blue."), say("It is small.")]);
    for (question, answer) in [("How many boats?", "Three."), ("What colour?", "It is blue.")] {
        panel.write(question).await?;
        panel.wait_for_end(answer).await?;
    }
    panel.click(".group > :nth-last-child(1 of .user-actions) .edit").await?;
    panel.wait_for_value("#message", "What colour?").await?;
    panel.write("What size?").await?;
    panel.wait_for_end("It is small.").await?;
    assert_eq!(panel.texts(".reply").await?, ["Three.", "It is small."]);
    let sent = t.model.requests()[2].text();
    assert!(sent.contains("Three.") && sent.contains("What size?") && !sent.contains("colour"), "{sent}");
    panel.press("History").await?;
    panel.fill("#history-search", "blue").await?;
    wait_for_entries(&panel, &["How many boats?"]).await
}

in_both!(fresh: deleting_asks_first_and_leaves_nothing);
in_both!(a_conversation_is_found_renamed_exported_and_continued);
alike_in_both!(an_edited_message_replaces_what_followed_it);
