//! The gate, where it relies on the browser to tell documents and senders apart.

use protocol::port::CardAnswer;
use tests::prelude::*;
use tests::scenarios::counter::{COUNTER, add, counter};

async fn an_approval_does_not_follow_the_tab_to_another_site(t: &mut Test) -> Result<()> {
    let (tab, other) = (counter(t).await?, Site::start()?);
    t.model.script([add(), done("Over.")]);
    let mut chat = t.send(&tab, "Add one", Mode::Act).await?;
    let card = RunLog::until(&mut chat, |body| matches!(body, Body::Card { .. })).await?;
    tab.goto(&other.page("/", COUNTER)).await?;
    chat.answer(card.seq, CardAnswer::Approval(Decision::Task)).await?;
    assert_ne!(RunLog::finish(&mut chat, Decision::Deny).await?.statuses()[0], ToolStatus::Ok);
    assert!(other.posts().is_empty() && t.site.posts().is_empty());
    Ok(())
}

async fn a_content_script_cannot_command_the_background(t: &mut Test) -> Result<()> {
    let tab = t.page("<p>Page").await?;
    let probe = format!(
        "const [{{ result }}] = await (globalThis.browser ?? chrome).scripting.executeScript({{
             target: {{ tabId: {} }},
             func: () => new Promise(resolve => {{
                 const port = chrome.runtime.connect({{ name: 'outrigger' }});
                 port.onMessage.addListener(resolve);
                 port.onDisconnect.addListener(() => resolve('turned away'));
                 port.postMessage(JSON.stringify({{ id: 1, command: {{ type: 'get_settings' }} }}));
             }}),
         }});
         return result;",
        tab.id
    );
    assert_eq!(t.session.eval_in_extension(&probe).await?, "turned away");
    Ok(())
}

in_both!(an_approval_does_not_follow_the_tab_to_another_site, a_content_script_cannot_command_the_background,);
