//! Dev mode: finding what is wrong with a page, patching it, and running code in it.

mod diagnosis;
mod patches;
mod scripts;

use tests::prelude::*;
use tests::scenarios::checks::assert_contains_all;

/// No inline script or style, no `eval`, and no script address that is not a trusted type.
const STRICTEST_CSP: &str = "default-src 'self'; require-trusted-types-for 'script'";

/// Makes a call that must end as an error, and returns its text.
async fn error_of(model: &mut ManualModel, tool: &str, arguments: Value) -> Result<String> {
    let outcome = model.call(tool, arguments).await?;
    assert_eq!(outcome.status, ToolStatus::Error, "{outcome:?}");
    Ok(outcome.text)
}

/// The arguments that revert the patch of this result.
fn patch_id_in(result: &str) -> Result<Value> {
    let id = result.split_once("patch_id is ").and_then(|(_, rest)| rest.split('.').next());
    Ok(json!({ "patch_id": id.with_context(|| format!("no patch in {result}"))? }))
}

/// The arguments that ask for the details of the listed request whose line has `part`.
fn request_id_in(list: &str, part: &str) -> Result<Value> {
    let id = list.lines().find(|line| line.contains(part)).and_then(|line| line.strip_prefix("id ")?.split(':').next());
    Ok(json!({ "id": id.with_context(|| format!("no request for {part} in {list}"))? }))
}

fn assert_never_sent(t: &Test, secrets: &[&str]) {
    for request in t.model.requests() {
        let text = request.text();
        let leaks: Vec<_> = text.lines().filter(|line| secrets.iter().any(|secret| line.contains(secret))).collect();
        assert_eq!(leaks, [""; 0]);
    }
}
