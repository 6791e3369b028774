//! A site with a task of fourteen steps, which can be changed in forty ways. For the tests and benchmark of workflows.

mod changes;

pub use changes::{CHANGES, Change, change};

use crate::{Harness, Reply, Response, RunLog, Site, call, done};
use anyhow::{Context, Result};
use protocol::cards::Decision;
use protocol::port::{RecordWorkflow, RunWorkflow};
use protocol::workflow::{PastTask, SavedWorkflow, WorkflowRun, WorkflowSource};
use runner::Chat;
use serde_json::json;
use std::collections::BTreeMap;
use std::time::Duration;

const PAGES: [(&str, &str); 4] = [
    ("/club", "<h1>Sailing club</h1><nav><a href=/prices>Prices</a> <a href=/boats>Book a boat</a></nav>"),
    (
        "/boats",
        "<h1>Boats</h1><table><tr><th>Boat<th>Crew<th>Booking\
         <tr><td>Dinghy<td>1<td><a href='/book?boat=Dinghy'>Book</a></tr>\
         <tr><td>Catamaran<td>2<td><a href='/book?boat=Catamaran'>Book</a></tr>\
         <tr><td>Canoe<td>6<td><a href='/book?boat=Canoe'>Book</a></tr></table>",
    ),
    (
        "/book",
        "<h1>Your booking</h1><form method=post action=/booked><input type=hidden name=boat value=BOAT>\
         <div id=first><p><label for=name>Full name</label> <input id=name name=name></p>\
         <p><label for=email>Email</label> <input id=email name=email></p>\
         <p><label for=day>Day</label> <select id=day name=day><option>Monday<option>Friday<option>Sunday</select></p>\
         <button type=button class=go onclick='this.parentNode.hidden = true; document.querySelector(\"section\").hidden = false'>Next</button></div>\
         <section hidden><h2>Details</h2>\
         <fieldset><legend>Skipper</legend><h3>Skipper</h3><p><label>Phone <input name=skipper></label></fieldset>\
         <fieldset><legend>On shore</legend><h3>On shore</h3><p><label>Phone <input name=shore></label></fieldset>\
         <p><label>Notes <textarea name=notes></textarea></label></p>\
         <p><label><input type=checkbox name=vests> Life vests</label></p>\
         <p><label><input type=checkbox name=rules> I accept the rules</label></p>\
         <button class=go>Finish booking</button></section></form>",
    ),
    ("/booked", "<h1>Thank you, NAME</h1><p>Booking 41 is made."),
];

pub fn serve(site: &Site, (name, edits): Change) {
    site.page("/prices", "<h1>Prices</h1>");
    for (path, html) in PAGES {
        let edit = |text: &str| edits.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        let html = edit(html);
        site.handle(&edit(path), move |request| {
            let field = |name| request.field(name).unwrap_or_default();
            let page = Response::html(format!(
                "<!doctype html>{}",
                html.replace("=BOAT", &format!("={}", field("boat")))
                    .replace(", NAME", &format!(", {}", field("name")))
            ));
            if name == "a slow server" { page.delay(Duration::from_secs(2)) } else { page }
        });
    }
}

const TASK: &str = "Book the catamaran for Ada Lovelace (ada@example.org) on Friday. Phones: 0101, and 0202 on shore. \
    Notes: Two juniors";

/// Has a model book the catamaran, with a detour and a mistake on the way, and saves that.
pub async fn record(t: &impl Harness) -> Result<SavedWorkflow> {
    serve(t.site(), ("", &[]));
    let click = |name: &str| call("click_ax", json!({ "ref": name }));
    let set = |name: &str, value: &str| call("set_field", json!({ "ref": name, "value": value }));
    let phone = |turn: usize, value: &'static str| {
        Reply::with(move |request| {
            let mut phones = crate::Control::all_in(&request.text()).into_iter().filter(|it| it.name == "Phone");
            call("set_field", json!({ "ref": phones.nth(turn).map(|it| it.number), "value": value }))
        })
    };
    t.model().script([
        click("Prices"),
        call("go_back", json!({})),
        click("No such link"),
        click("Book a boat"),
        call("find", json!({ "text": "Catamaran" })),
        call("click", json!({ "text": "Book", "near": "Catamaran" })),
        set("Full name", "Ada"),
        set("Email", "ada@example.org"),
        set("Full name", "Ada Lovelace"),
        set("Day", "Friday"),
        click("Next"),
        phone(0, "0101"),
        phone(1, "0202"),
        set("Notes", "Two juniors"),
        click("Life vests"),
        set("I accept the rules", "true"),
        click("Finish booking"),
        done("Booked."),
    ]);
    let mut chat = t.send(&t.open("/club").await?, TASK, protocol::journal::Mode::Act).await?;
    RunLog::finish(&mut chat, Decision::Task).await?;
    let task = PastTask { conversation: chat.conversation()?, event: None };
    chat.port.request(RecordWorkflow { task, name: String::new() }).await
}

pub const VALUES: [(&str, &str); 6] = [
    ("full_name", "Zoë 世界"),
    ("email", "zoe@example.org"),
    ("day", "Sunday"),
    ("skipper_phone", "0303"),
    ("on_shore_phone", "0404"),
    ("notes", "None"),
];

/// What the site should receive for [`VALUES`].
pub fn booking() -> BTreeMap<String, String> {
    let own = ["name", "email", "day", "skipper", "shore", "notes"].into_iter().zip(VALUES.map(|(_, value)| value));
    own.chain([("boat", "Catamaran"), ("vests", "on"), ("rules", "on")])
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

pub async fn start<T: Harness>(
    t: &T,
    tab: &T::Tab,
    which: WorkflowSource,
    values: &[(&str, &str)],
    rows: Option<protocol::port::PutFile>,
) -> Result<Chat> {
    let values = values.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
    start_run(t, tab, WorkflowRun::once(which, values), rows).await
}

pub async fn start_run<T: Harness>(
    t: &T,
    tab: &T::Tab,
    mut run: WorkflowRun,
    rows: Option<protocol::port::PutFile>,
) -> Result<Chat> {
    let mut chat = t.chat(tab).await?;
    if let Some(rows) = rows {
        run.rows = Some(chat.port.request(rows).await?);
    }
    let conversation = chat.port.request(RunWorkflow { tab: T::tab_id(tab), run }).await;
    chat.wait_for_conversation(conversation.context("the workflow was refused")?).await?;
    Ok(chat)
}

/// Runs a saved workflow in a new tab to its end, answering every approval card with `decision`.
pub async fn replay(
    t: &impl Harness,
    saved: &SavedWorkflow,
    values: &[(&str, &str)],
    decision: Decision,
) -> Result<RunLog> {
    let (tab, source) = (t.open("about:blank").await?, WorkflowSource::Saved(saved.id.clone()));
    RunLog::finish(&mut start(t, &tab, source, values, None).await?, decision).await
}

/// A model that closes what covers the page, and otherwise takes the page's last button for the lost one.
pub fn repair(request: &crate::ModelRequest) -> Reply {
    let buttons: Vec<_> =
        crate::Control::all_in(&request.text()).into_iter().filter(|it| it.role == "button").collect();
    let button = buttons.iter().find(|it| it.name == "Close").or(buttons.last());
    button.map_or_else(|| done("Not sure."), |button| call("click_ax", json!({ "ref": button.number })))
}
