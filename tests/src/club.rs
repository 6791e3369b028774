//! A site with a task of fourteen steps, which can be changed in twenty ways. For the tests and benchmark of workflows.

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

/// A name, and what is replaced in every page. A control that requests `/wrong` must never be used.
pub type Change = (&'static str, &'static [(&'static str, &'static str)]);

pub const CHANGES: [Change; 20] = [
    ("other ids", &[("for=name", "for=f1"), ("id=name", "id=f1"), ("for=email", "for=f2"), ("id=email", "id=f2")]),
    ("other classes", &[("class=go", "class='btn btn-primary'"), ("<table>", "<table class=grid>")]),
    (
        "rows in another order",
        &[
            ("<tr><td>Dinghy<td>1<td><a href='/book?boat=Dinghy'>Book</a></tr>", ""),
            ("</table>", "<tr><td>Dinghy<td>1<td><a href=/wrong>Book</a></table>"),
        ],
    ),
    (
        "fields in another order",
        &[
            (
                "<div id=first>",
                "<div style='display: flex; flex-direction: column-reverse'><style>[hidden] { display: none !important }</style>",
            ),
            ("<p><label for=name>Full name</label> <input id=name name=name></p>", ""),
            ("</select></p>", "</select></p><p><label>Full name <input name=name></label></p>"),
        ],
    ),
    (
        "twin sections swapped",
        &[
            ("Skipper", "SWAP"),
            ("On shore", "Skipper"),
            ("SWAP", "On shore"),
            ("name=skipper", "SWAP"),
            ("name=shore", "name=skipper"),
            ("SWAP", "name=shore"),
        ],
    ),
    ("wrappers", &[("<p>", "<div><div><p>"), ("</p>", "</p></div></div>"), ("<table>", "<main><div><table>")]),
    (
        "a banner above",
        &[("<h1>", "<aside style='height: 900px'>Regatta on Sunday. <a href=/wrong>Book a ticket</a></aside><h1>")],
    ),
    (
        "a banner that covers",
        &[(
            "<h1>Boats",
            "<div style='position: fixed; inset: 0; background: #fff'>We use cookies. <button onclick=this.parentNode.remove()>Close</button></div><h1>Boats",
        )],
    ),
    ("a slow server", &[]),
    (
        "content that comes late",
        &[(
            "<h1>",
            "<script>document.documentElement.hidden = true; setTimeout(() => document.documentElement.hidden = false, 2500)</script><h1>",
        )],
    ),
    (
        "twin rows",
        &[(
            "<tr><td>Catamaran",
            "<tr><td>Catamaran XL<td>2<td><a href=/wrong>Book</a><tr><td>Catamaran<td>4<td><a href=/wrong>Book</a><tr><td>Catamaran",
        )],
    ),
    ("a renamed button", &[("Finish booking", "Reserve")]),
    ("labels in capitals, with stars", &[(">Full name<", ">FULL NAME *<"), (">Email<", ">Email:<")]),
    ("labels become placeholders", &[("<label for=email>Email</label> <input", "<input placeholder=Email")]),
    (
        "a link becomes a button",
        &[("<a href=/boats>Book a boat</a>", "<button onclick=\"location = '/boats'\">Book a boat</button>")],
    ),
    (
        "a button becomes a div",
        &[("<button type=button class=go", "<div style='cursor: pointer'"), (">Next</button>", ">Next</div>")],
    ),
    (
        "a new field with a like name",
        &[("<div id=first>", "<div><p><label>Email of a friend <input oninput=fetch('/wrong')></label></p>")],
    ),
    (
        "a namesake in a new footer",
        &[(
            "</form>",
            "</form><footer><h2>Newsletter</h2><p><label>Email <input oninput=fetch('/wrong')></label></footer>",
        )],
    ),
    ("headings reworded", &[("<h1>Boats", "<h1>Our fleet"), ("<h2>Details", "<h2>Nearly there")]),
    (
        "the menu in a shadow root",
        &[("<nav>", "<div><template shadowrootmode=closed><nav>"), ("</nav>", "</nav></template></div>")],
    ),
];

/// The change of that name in [`CHANGES`].
pub fn change(name: &str) -> Result<Change> {
    CHANGES.into_iter().find(|(own, _)| *own == name).with_context(|| format!("no change is called {name:?}"))
}

pub fn serve(site: &Site, (name, edits): Change) {
    site.page("/prices", "<h1>Prices</h1>");
    for (path, html) in PAGES {
        let html = edits.iter().fold(html.to_owned(), |html, (from, to)| html.replace(from, to));
        site.handle(path, move |request| {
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
