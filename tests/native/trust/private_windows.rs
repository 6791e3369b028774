//! A conversation in a private window works as any other, and none of it reaches the disk.

use super::*;
use crate::harness::Tab;
use protocol::ids::Seq;
use protocol::port::{Branch, FindConversations, GetImage, PutFile, ReadEvents, Reopen};
use tests::scenarios::checks::{assert_contains, assert_contains_all};
use tests::scenarios::files::file_contents;
use tests::scenarios::steps::set;

async fn private_page(t: &Test) -> Result<Tab> {
    let tab = t.page("<h1>Gifts</h1><label>Password <input type=password></label>").await?;
    t.session.extension.private_tabs.borrow_mut().push(tab.id);
    Ok(tab)
}

fn file(tab: &Tab, bytes: impl AsRef<[u8]>) -> PutFile {
    PutFile { name: "list.txt".into(), file: file_contents("text/plain", bytes), tab: Some(tab.id) }
}

async fn it_outlasts_the_worker_but_not_its_tab(t: &mut Test) -> Result<()> {
    let (tab, extension) = (private_page(t).await?, t.session.extension.clone());
    let disk = extension.store.contents();
    let unsent = t.port().await?.request(file(&tab, "A kite")).await?;
    t.chat(&tab).await?.attach(vec![file(&tab, "A sextant")]).await?;
    t.model.script([set("Password", "quay-side-91"), done("Hidden."), say("A sextant."), say("Edited.")]);
    t.act(&tab, "Find a surprise").await?.succeeded()?;

    t.kill_worker().await?;
    let events = t.ask(&tab, "What was it?").await?.succeeded()?.events;
    assert_contains_all(&t.model.requests()[2].text(), &["Find a surprise", "A sextant"]);
    let (mut port, conversation) = (t.port().await?, t.chat(&tab).await?.conversation()?);
    port.request(GetImage { id: unsent.id.clone() }).await?;
    let before = events.iter().rfind(|event| matches!(event.body, Body::User { .. })).unwrap().seq;
    port.request(Branch { tab: tab.id, conversation, before }).await?;
    t.ask(&tab, "Say it again").await?.succeeded()?;
    assert_contains(&t.model.requests()[3].text(), "Find a surprise");
    assert!(port.request(FindConversations { words: String::new(), limit: 9 }).await?.is_empty());
    assert_eq!(extension.store.contents(), disk);

    let conversation = t.chat(&tab).await?.conversation()?;
    assert_contains(&extension.session_contents(), "surprise");
    tab.close().await?;
    let is_gone = async || Ok((!extension.session_contents().contains("private-")).then_some(()));
    wait::until("the conversation to be forgotten", is_gone).await?;
    assert!(port.request(ReadEvents { conversation, from: Seq(1) }).await?.is_empty());
    assert!(port.try_request(GetImage { id: unsent.id }).await?.is_err());
    assert_eq!(extension.store.contents(), disk);
    Ok(())
}

async fn a_stored_conversation_goes_on_there_as_a_copy(t: &mut Test) -> Result<()> {
    let ordinary = t.page("<p>Boats").await?;
    t.model.script([say("Boats."), say("Gifts.")]);
    t.ask(&ordinary, "What is this?").await?.succeeded()?;
    let (tab, disk) = (private_page(t).await?, t.session.extension.store.contents());
    t.port().await?.request(Reopen { tab: tab.id, conversation: t.chat(&ordinary).await?.conversation()? }).await?;
    t.ask(&tab, "And this?").await?.succeeded()?;
    assert_contains(&t.model.requests()[1].text(), "What is this?");
    assert_eq!(t.session.extension.store.contents(), disk);
    Ok(())
}

async fn a_large_file_leaves_session_storage_free(t: &mut Test) -> Result<()> {
    let (tab, mut port) = (private_page(t).await?, t.port().await?);
    let large = port.request(file(&tab, vec![b'x'; 3_300_000])).await?;
    t.model.script([say("Gifts.")]);
    t.ask(&tab, "What is this?").await?.succeeded()?;
    assert!(t.session.extension.session_contents().len() < 1_000);
    assert!(port.request(GetImage { id: large.id }).await?.len() > 4_400_000);
    Ok(())
}

natively!(
    it_outlasts_the_worker_but_not_its_tab,
    a_stored_conversation_goes_on_there_as_a_copy,
    a_large_file_leaves_session_storage_free,
);
