//! Models and their servers: each wire format, and what a model refuses.

use crate::harness::prelude::*;
use protocol::model::{ModelSettings, Quirk};
use protocol::port::{SaveSettings, TestConnection};
use protocol::settings::Settings;
use tests::scenarios::counter::{add, counter};
use tests::scenarios::wire_formats::{events, signature_returns_after_a_restart, use_model};

const KEY: &str = "sk-0123456789abcdef";

fn delta(delta: Value, finish_reason: &str) -> Reply {
    Reply::raw(events(&json!([{ "choices": [{ "delta": delta, "finish_reason": finish_reason }] }])))
}

fn written_add() -> String {
    json!({ "name": "click_ax", "arguments": { "ref": "Add" } }).to_string()
}

fn step_downs(run: &RunLog) -> usize {
    run.notices().iter().filter(|notice| notice.code == "stepped_down").count()
}

async fn each_format_does_a_task_and_gets_its_own_signature_back_after_a_restart(t: &mut Test) -> Result<()> {
    for provider in ["openai-compatible", "openai", "anthropic", "gemini"] {
        signature_returns_after_a_restart(t, provider, async || t.kill_worker().await).await?;
    }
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

natively!(
    each_format_does_a_task_and_gets_its_own_signature_back_after_a_restart,
    a_server_that_lists_but_will_not_chat_fails_the_test_with_the_fix,
    calls_in_prose_run_once_and_broken_or_quoted_ones_never,
    a_model_without_tools_or_formats_steps_down_to_text_and_stays_there,
    a_refused_temperature_costs_one_request_once,
    a_pasted_key_is_sent_clean_or_refused_at_its_field
);
