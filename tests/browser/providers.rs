//! Model servers, where the browser has a part: its storage, its `Origin` header, and how its requests fail.

use protocol::model::ModelSettings;
use protocol::port::{FindServers, ListModels, TestConnection};
use tests::prelude::*;
use tests::scenarios::counter::{add, counter};
use tests::scenarios::wire_formats::{signature_returns_after_a_restart, use_model};

const KEY: &str = "sk-0123456789abcdef";

/// Ends the background, so that whatever it knows afterwards has come from storage.
async fn restart_background(t: &Test) -> Result<()> {
    if t.browser == Browser::Chrome {
        return t.session.kill_worker().await;
    }
    t.session
        .eval_in_extension(
            "const page = await browser.runtime.getBackgroundPage(); page.isOld = true; page.location.reload();",
        )
        .await?;
    wait::until("the background to load again", async || {
        let script = "const page = await browser.runtime.getBackgroundPage(); return page !== null && !page.isOld && page.document.readyState === 'complete';";
        Ok((t.session.eval_in_extension(script).await? == true).then_some(()))
    })
    .await
}

async fn a_signature_is_sent_back_after_the_background_restarts(t: &mut Test) -> Result<()> {
    signature_returns_after_a_restart(t, "anthropic", async || restart_background(t).await).await
}

async fn ollama_works_with_no_change_to_its_origins(t: &mut Test) -> Result<()> {
    let (mut port, tab) = (t.session.port().await?, counter(t).await?);
    let ollama = t.model.as_ollama(&["tools"]);
    let found = port.request(FindServers { base_urls: vec![t.model.origin()] }).await?;
    assert_eq!((found[0].provider.as_str(), &found[0].base_url), ("ollama", &ollama.base_url));
    assert_eq!(port.request(ListModels { model: ollama.clone() }).await?, ["mock"]);

    t.model.script([call("confirm", json!({ "word": "ready" })), add(), say("Added.")]);
    port.request(TestConnection { model: ollama.clone() }).await?;
    use_model(t, ollama).await?;
    t.act(&tab, "Add one").await?.succeeded()?;
    assert_eq!(t.site.posts().len(), 1);
    assert_eq!(t.model.requests()[2].body["options"]["num_ctx"], 16_384);

    // The server can still tell a web page's requests, and other servers still see ours as ours.
    let post = |url: String| format!("await fetch({url:?}, {{ method: 'POST', mode: 'no-cors' }})");
    tab.eval(&post(t.model.origin() + "/from-page")).await?;
    assert_eq!(t.model.probes().pop().unwrap().header("origin"), Some(t.site.origin().0.as_str()));
    t.session.eval_in_extension(&format!("await fetch({:?}, {{ method: 'POST' }})", t.site.ip_url("/other"))).await?;
    assert!(t.site.wait_for("/other").await?.header("origin").unwrap().contains("-extension://"));
    Ok(())
}

async fn failures_name_cause_and_remedy_and_keep_the_conversation(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    let fails_with = async |task: &str, words: [&str; 2]| {
        let run = t.ask(&tab, task).await?;
        let text = run.problem.context("no problem was reported")?.text;
        assert!(run.status == EndStatus::Failed && words.iter().all(|word| text.contains(word)), "{text}");
        assert!(!json!(run.events).to_string().contains(KEY));
        anyhow::Ok(())
    };
    // A port that is ours, and on which nothing listens.
    let socket = tokio::net::TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let address = socket.local_addr()?.to_string();
    use_model(t, ModelSettings { base_url: address.clone(), ..t.model.settings() }).await?;
    fails_with("First question", [&format!("Could not reach the model server at http://{address}"), "running"]).await?;

    use_model(t, ModelSettings { api_key: KEY.into(), ..t.model.settings() }).await?;
    t.model.script([Reply::error(401, &format!("Incorrect API key provided: {KEY}"))]);
    fails_with("Second question", ["did not accept the API key", "Settings"]).await?;

    t.model.script([(); 3].map(|()| say("Half an ans").cut()));
    fails_with("Third question", ["cut before", "try again"]).await?;

    t.model.script([add().cut(), say("A basket.")]);
    let run = t.ask(&tab, "Fourth question").await?.succeeded()?;
    assert_eq!((run.answer.as_str(), run.statuses()), ("A basket.", Vec::new()));
    let sent = t.model.requests().pop().unwrap().text();
    assert!(["First", "Second", "Third", "Fourth"].iter().all(|place| sent.contains(&format!("{place} question"))));
    Ok(())
}

in_both!(fresh: a_signature_is_sent_back_after_the_background_restarts);
in_both!(ollama_works_with_no_change_to_its_origins, failures_name_cause_and_remedy_and_keep_the_conversation,);
