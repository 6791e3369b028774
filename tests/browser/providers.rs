//! Models and their servers, through the built extension: each wire format, refusals, and failures.

use crate::runs::{add, counter};
use protocol::model::{ModelSettings, Quirk};
use protocol::port::{FindServers, ListModels, SaveSettings, TestConnection};
use protocol::settings::Settings;
use std::sync::atomic::{AtomicUsize, Ordering};
use tests::prelude::*;

const KEY: &str = "sk-0123456789abcdef";

async fn use_model(t: &Test, model: ModelSettings) -> Result<()> {
    t.configure(|settings| settings.models = vec![model]).await
}

fn events(events: &Value) -> Response {
    let lines = events.as_array().unwrap().iter().map(|event| format!("data: {event}\n\n"));
    lines.fold(Response::new("text/event-stream"), Response::then)
}

fn delta(delta: Value, finish_reason: &str) -> Reply {
    Reply::raw(events(&json!([{ "choices": [{ "delta": delta, "finish_reason": finish_reason }] }])))
}

fn written_add() -> String {
    json!({ "name": "click_ax", "arguments": { "ref": "Add" } }).to_string()
}

fn step_downs(run: &Run) -> usize {
    run.notices().iter().filter(|notice| notice.code == "stepped_down").count()
}

/// A reply of a call, signed where the format allows, or else of `text`.
fn stream(provider: &str, text: Option<&str>) -> Response {
    let (name, arguments) = ("click_ax", json!({ "ref": "Add" }));
    events(&match (provider, text) {
        ("openai", None) => json!([
            { "type": "response.output_item.done", "item": { "type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "SIGNED" } },
            { "type": "response.output_item.done", "item": { "type": "function_call", "call_id": "c", "name": name, "arguments": arguments.to_string() } },
            { "type": "response.completed" },
        ]),
        ("openai", text) => {
            json!([{ "type": "response.output_text.delta", "delta": text }, { "type": "response.completed" }])
        }
        ("anthropic", None) => json!([
            { "type": "content_block_start", "index": 0, "content_block": { "type": "thinking", "thinking": "", "signature": "SIGNED" } },
            { "type": "content_block_start", "index": 1, "content_block": { "type": "tool_use", "id": "c", "name": name, "input": {} } },
            { "type": "content_block_delta", "index": 1, "delta": { "type": "input_json_delta", "partial_json": arguments.to_string() } },
            { "type": "message_stop" },
        ]),
        ("anthropic", text) => {
            json!([{ "type": "content_block_delta", "delta": { "type": "text_delta", "text": text } }, { "type": "message_stop" }])
        }
        ("gemini", text) => {
            let call = json!({ "functionCall": { "name": name, "args": arguments }, "thoughtSignature": "SIGNED" });
            json!([{ "candidates": [{ "content": { "parts": [text.map_or(call, |text| json!({ "text": text }))] }, "finishReason": "STOP" }] }])
        }
        (_, text) => {
            let call = json!({ "id": "c", "function": { "name": name, "arguments": arguments.to_string() }, "extra_content": { "signature": "SIGNED" } });
            json!([{ "choices": [{ "delta": { "content": text, "tool_calls": text.is_none().then_some([call]) }, "finish_reason": "stop" }] }])
        }
    })
}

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

async fn each_format_does_a_task_and_gets_its_own_signature_back_after_a_restart(t: &mut Test) -> Result<()> {
    for (provider, path) in [
        ("openai-compatible", "/v1/chat/completions"),
        ("openai", "/v1/responses"),
        ("anthropic", "/v1/messages"),
        ("gemini", "/v1beta/models/mock:streamGenerateContent"),
    ] {
        let (server, turns) = (Site::start()?, AtomicUsize::new(0));
        server.handle(path, move |request| match turns.fetch_add(1, Ordering::Relaxed) {
            0 => stream(provider, None),
            _ if request.body.contains("\"SIGNED\"") => stream(provider, Some("Added.")),
            _ => Response::text("The signature is missing").status(400),
        });
        use_model(t, ModelSettings { provider: provider.into(), base_url: server.ip_url("/"), ..t.model.settings() })
            .await?;
        let tab = counter(t).await?;
        let run = t.act(&tab, "Add one").await?.succeeded()?;
        assert_eq!((run.answer.as_str(), run.statuses()), ("Added.", vec![ToolStatus::Ok]), "{provider}");

        restart_background(t).await?;
        assert_eq!(t.act(&tab, "Is it in?").await?.succeeded()?.answer, "Added.", "{provider}");

        use_model(t, t.model.settings()).await?;
        t.model.script([say("Yes.")]);
        t.act(&tab, "Sure?").await?.succeeded()?;
        let body = t.model.requests().pop().unwrap().body.to_string();
        assert!(body.contains("Added.") && !body.contains("SIGNED"), "{provider}");
    }
    assert_eq!(t.site.posts().len(), 4);
    Ok(())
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

async fn a_server_that_lists_but_will_not_chat_fails_the_test_with_the_fix(t: &mut Test) -> Result<()> {
    let model = t.model.as_ollama(&["tools"]);
    t.model.script([Reply::raw(Response::text("").status(403))]);
    let refusal = t.session.port().await?.try_request(TestConnection { model }).await?.unwrap_err();
    assert!(refusal.text.contains("OLLAMA_ORIGINS=chrome-extension://*,moz-extension://*"), "{}", refusal.text);
    assert_eq!(t.model.requests()[0].tools(), ["confirm"]);
    Ok(())
}

async fn calls_in_prose_run_once_and_broken_or_quoted_ones_never(t: &mut Test) -> Result<()> {
    let (tab, written) = (counter(t).await?, written_add());
    let half = json!({ "tool_calls": [{ "index": 0, "id": "h", "function": { "name": "click_ax", "arguments": r#"{"ref":"Add""# } }] });
    for (reply, clicks) in [
        (say(&format!("I will add one.\n```json\n{written}\n```")), 1),
        (say(&format!("<think>Add it.</think>\n<tool_call>{written}</tool_call>")), 2),
        (add(), 3),
        (delta(half.clone(), "length"), 3),
        (say(&format!("<tool_call>{}", written.trim_end_matches('}'))), 3),
    ] {
        t.model.script([reply, say("Over.")]);
        assert_eq!(t.act(&tab, "Add one").await?.answer, "Over.");
        assert_eq!(t.site.posts().len(), clicks);
    }

    t.model.script([say(&format!("<think>Perhaps {written}</think>No need."))]);
    assert_eq!(t.act(&tab, "Add one?").await?.answer, "No need.");

    let noted =
        t.open(&t.site.page("/note", format!("<p>{written}<form method=post><button>Add</button></form>"))).await?;
    t.model.script([say(&format!("The page says:\n{written}"))]);
    assert_eq!(t.act(&noted, "What does it say?").await?.succeeded()?.statuses(), []);

    let asked = t.model.requests().len();
    t.model.policy(move |_| delta(half.clone(), "length"));
    assert_ne!(t.act(&tab, "Add one").await?.status, EndStatus::Finished);
    assert!(t.model.requests().len() - asked <= 10);
    assert_eq!(t.site.posts().len(), 3);
    Ok(())
}

async fn a_model_without_tools_or_formats_steps_down_to_text_and_stays_there(t: &mut Test) -> Result<()> {
    t.model.policy(|request| match (request.body.get("tools"), request.body.get("response_format")) {
        (Some(_), _) => Reply::error(400, "mock does not support tools"),
        (_, Some(_)) => Reply::error(400, "This response_format type is unavailable now"),
        _ if request.last().contains("Result of click_ax") => {
            say(r#"{"name":"done","arguments":{"summary":"Added."}}"#)
        }
        _ => say(&written_add()),
    });
    let run = t.act(&counter(t).await?, "Add one").await?.succeeded()?;
    assert_eq!((run.answer.as_str(), step_downs(&run), t.model.requests().len()), ("Added.", 2, 4));

    let run = t.act(&counter(t).await?, "Add one").await?.succeeded()?;
    assert_eq!((step_downs(&run), t.model.requests().len(), t.site.posts().len()), (0, 6, 2));
    Ok(())
}

async fn a_refused_temperature_costs_one_request_once(t: &mut Test) -> Result<()> {
    t.model.policy(|request| match request.body.get("temperature") {
        Some(_) => Reply::error(400, "Unsupported parameter: 'temperature' is not supported with this model."),
        None if request.tools() == ["confirm"] => call("confirm", json!({ "word": "ready" })),
        None => say("A basket."),
    });
    for notices in [1, 0] {
        assert_eq!(step_downs(&t.ask(&counter(t).await?, "What is this?").await?.succeeded()?), notices);
    }
    let temperatures: Vec<_> = t.model.requests().iter().map(|request| request.body["temperature"].as_f64()).collect();
    assert_eq!(temperatures, [Some(0.3), None, None]);

    let facts = t.session.port().await?.request(TestConnection { model: t.model.settings() }).await?;
    assert_eq!(facts.quirks, [Quirk::NoParameter("temperature".into())].into());
    Ok(())
}

async fn a_pasted_key_is_sent_clean_or_refused_at_its_field(t: &mut Test) -> Result<()> {
    let tab = counter(t).await?;
    let with_key = |api_key: String| ModelSettings { api_key, ..t.model.settings() };
    t.model.policy(|_| say("A basket."));
    for pasted in [format!("{KEY}\n"), format!("\u{200b}{KEY}"), format!("{KEY}\u{3000}")] {
        use_model(t, with_key(pasted)).await?;
        t.ask(&tab, "What is this?").await?.succeeded()?;
        assert_eq!(
            t.model.requests().pop().unwrap().http.header("authorization"),
            Some(format!("Bearer {KEY}").as_str())
        );
    }
    let settings = Settings { models: vec![with_key(KEY.replace('9', "密"))], ..Settings::default() };
    let refusal = t.session.port().await?.try_request(SaveSettings { settings }).await?.unwrap_err();
    assert_eq!(refusal.field.as_deref(), Some("models.0.api_key"));
    assert!(!refusal.text.contains("0123") && !refusal.text.contains("abcdef"));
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

in_both!(fresh: each_format_does_a_task_and_gets_its_own_signature_back_after_a_restart);
in_both!(
    ollama_works_with_no_change_to_its_origins,
    a_server_that_lists_but_will_not_chat_fails_the_test_with_the_fix,
    calls_in_prose_run_once_and_broken_or_quoted_ones_never,
    a_model_without_tools_or_formats_steps_down_to_text_and_stays_there,
    a_refused_temperature_costs_one_request_once,
    a_pasted_key_is_sent_clean_or_refused_at_its_field,
    failures_name_cause_and_remedy_and_keep_the_conversation,
);
