//! The tools that act on pages.

mod blockers;
mod clicking;
mod debugger;
mod dialogs;
mod dragging;
mod dropdowns;
mod editors;
mod fields;
mod finding;
mod frames;
mod keys;
mod libraries;
mod pointing;
mod screenshots;
mod scrolling;
mod settling;
mod tabs;
mod windows;

use tests::prelude::*;

/// A page whose scripts can push to `log`, with a run waiting in it.
async fn start(t: &Test, html: &str) -> Result<(Tab, ManualModel)> {
    let tab = t.page(format!("<script>var log = []</script>{html}")).await?;
    let model = t.drive(&tab, Mode::Act).await?;
    Ok((tab, model))
}

async fn log(tab: &Tab) -> Result<Value> {
    tab.eval("return log").await
}

async fn click(p: &mut ManualModel, control: &str) -> Result<String> {
    p.ok("click_ax", json!({ "ref": control })).await
}

async fn set(p: &mut ManualModel, control: &str, value: &str) -> Result<String> {
    p.ok("set_field", json!({ "ref": control, "value": value })).await
}

async fn press(p: &mut ManualModel, keys: &str) -> Result<String> {
    p.ok("press_keys", json!({ "keys": keys })).await
}

/// Calls a tool that must fail, and returns why.
async fn refused(p: &mut ManualModel, tool: &str, arguments: Value) -> Result<String> {
    let outcome = p.call(tool, arguments.clone()).await?;
    anyhow::ensure!(outcome.status == ToolStatus::Error, "{tool} {arguments} gave {outcome:?}");
    Ok(outcome.text)
}

/// Allows what the run asks for until it puts a question to the user, and gives that card's place and text.
async fn until_asked(chat: &mut runner::Chat) -> Result<(protocol::ids::Seq, String)> {
    loop {
        let event = RunLog::until(chat, |body| matches!(body, Body::Card { .. })).await?;
        if let Body::Card { card: Card::Question { question, .. } } = event.body {
            return Ok((event.seq, question));
        }
        chat.answer(event.seq, protocol::port::CardAnswer::Approval(Decision::Task)).await?;
    }
}

/// Lets the run end, and gives the results of all its calls.
async fn all_results(chat: &mut runner::Chat) -> Result<Vec<ToolResult>> {
    let run = RunLog::finish(chat, Decision::Task).await?;
    Ok(RunLog { events: chat.events.clone(), ..run }.results())
}

/// The number of the control that the model was last shown with this role and name.
fn number(p: &ManualModel, role: &str, name: &str) -> Result<String> {
    let number =
        p.request.control(role, name).with_context(|| format!("no {role} {name:?} in {}", p.request.text()))?;
    Ok(number.to_string())
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}
