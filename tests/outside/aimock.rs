//! A conversation in each wire format with aimock, which parses our requests and writes its own streams.

use crate::{PROVIDERS, answer, client, packages, request, settings};
use anyhow::Result;
use protocol::ids::CallId;
use protocol::model::Quirks;
use runner::Supervised;
use serde_json::json;

#[tokio::test]
async fn each_codec_holds_a_conversation_with_aimock() -> Result<()> {
    let calls = json!([{ "name": "click", "arguments": r#"{"ref":12345}"# }, { "name": "look", "arguments": "{}" }]);
    // The second answer is given only if aimock finds the results in our request.
    let fixtures = json!({ "fixtures": [
        { "match": { "toolResultContains": "look went well" }, "response": { "content": "Gespeichert, 世界.", "reasoning": "Both worked." } },
        { "match": { "userMessage": "Save it.", "systemMessage": "Be brief.", "toolName": "click" }, "response": { "content": "On it.", "toolCalls": calls } },
    ] });
    let file = tempfile::Builder::new().suffix(".json").tempfile()?;
    std::fs::write(&file, fixtures.to_string())?;
    let mut command = runner::npm::command("node")?;
    command.arg(packages()?.join("@copilotkit/aimock/dist/cli.js")).args([
        "--port",
        "0",
        "--chunk-size",
        "3",
        "--fixtures",
    ]);
    let mut server = Supervised::spawn(command.arg(file.path()))?;
    let address = |log: String| Some(log.split_once("listening on ")?.1.split_once('\n')?.0.to_owned());
    let url = server.ready(async |server| address(server.log())).await?;

    for provider in PROVIDERS {
        let (settings, mut request) = (settings(provider, &url), request());
        let mut reply = client().chat(&settings, &Quirks::new(), &request, &mut |_| {}).await?;
        let calls: Vec<_> = reply.calls.iter().map(|call| json!([call.name, call.arguments])).collect();
        assert_eq!(
            (reply.text.as_str(), json!(calls)),
            ("On it.", json!([["click", { "ref": 12345 }], ["look", {}]])),
            "{provider}"
        );
        assert!(reply.usage.is_some(), "{provider}");

        for call in reply.calls.iter_mut().filter(|call| call.id.0.is_empty()) {
            call.id = CallId(call.name.clone());
        }
        answer(&mut request, reply, &[]);
        let reply = client().chat(&settings, &Quirks::new(), &request, &mut |_| {}).await?;
        assert_eq!(reply.text, "Gespeichert, 世界.", "{provider}");
        // For Ollama, aimock puts reasoning in `reasoning_content`, where the server and its SDK have `thinking`.
        assert!(reply.reasoning == "Both worked." || provider == "ollama", "{provider}");
    }
    Ok(())
}
