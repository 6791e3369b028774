//! Passwords and secrets stay out of workflows, exports and the database, and leave other data alone.

use super::*;
use protocol::ids::{ConversationId, Seq};
use protocol::port::*;
use protocol::schedule::{JobSpec, JobTask, Prompt, Timing};
use protocol::settings::{Favourite, Secret};
use protocol::workflow::{PastTask, SavedWorkflow, WorkflowChange, WorkflowRun, WorkflowSource};
use runner::Chat;
use tests::club::replay;
use tests::scenarios::checks::assert_contains;
use tests::scenarios::rows::record_task;
use tests::scenarios::steps::set;

/// The field's label does not tell that it takes a password.
const SIGN_IN: &str = "<form method=post action=/in><label>User <input name=user></label>
    <label>Watchword <input type=password name=word></label><button>Enter</button></form>";
const BOOKING: &str = "<form method=post action=/book><label>Day <input name=day></label>
    <label>Year <input name=year></label><label>Door PIN <input name=pin></label><button>Next</button></form>";

fn secret(t: &Test, name: &str, value: &str) -> Secret {
    Secret { name: name.into(), origin: t.site.origin(), value: value.into() }
}

/// What every export is made of.
async fn exported(t: &Test, conversation: ConversationId) -> Result<String> {
    Ok(json!(t.port().await?.request(ReadEvents { conversation, from: Seq(1) }).await?).to_string())
}

async fn save_workflow(t: &Test, chat: &Chat) -> Result<SavedWorkflow> {
    let task = PastTask { conversation: chat.conversation()?, event: None };
    t.port().await?.request(RecordWorkflow { task, name: String::new() }).await
}

async fn a_typed_password_is_in_no_workflow_export_or_database(t: &mut Test) -> Result<()> {
    t.site.handle("/in", |request| Response::html(format!("<p>Welcome. You gave {}", request.field("word").unwrap())));
    for (password, telltale) in [("quay&side-91", "quay"), ("zebra", "zebra"), ("open the locks", "locks")] {
        t.configure(|_| {}).await?;
        let typing = call("set_field", json!({ "ref": "Watchword", "value": password, "submit": true }));
        t.model.script([set("User", "ada"), typing, done(&format!("I used {password}."))]);
        // The workflow's name and the title are cut within the password.
        let message = format!("{} {password} as ada {password}", "Go in. ".repeat(8).trim());
        let mut chat = t.send(&t.page(SIGN_IN).await?, &message, Mode::Act).await?;
        RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
        let saved = save_workflow(t, &chat).await?;
        assert_eq!(saved.workflow.steps[1].as_tool().unwrap().arguments["value"], "{{secret:watchword}}");
        assert_eq!(saved.workflow.parameters.len(), 1);
        for text in
            [json!(saved).to_string(), exported(t, chat.conversation()?).await?, t.session.extension.store.contents()]
        {
            assert!(text.contains("ada") && !text.contains(telltale), "{text}");
        }

        let (posts, tab) = (t.site.requests().len(), t.open("about:blank").await?.id);
        let which = WorkflowSource::Saved(saved.id.clone());
        let run = RunWorkflow { tab, run: WorkflowRun::once(which, Default::default()) };
        let refusal = t.port().await?.try_request(run).await?.unwrap_err().text;
        assert_contains(&refusal, &format!("add one named watchword for {}", t.site.origin()));
        assert_eq!(t.site.requests().len(), posts);
        t.configure(|settings| settings.secrets = vec![secret(t, "watchword", "another-one-7")]).await?;
        replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
        assert_eq!(t.site.posts().last().unwrap().field("word").unwrap(), "another-one-7");
    }
    Ok(())
}

async fn a_password_that_was_denied_or_is_still_in_use_is_not_exported(t: &mut Test) -> Result<()> {
    t.model.script([set("Watchword", "quay-side-91"), done("Denied.")]);
    let mut chat = t.send(&t.page(SIGN_IN).await?, "Go in with quay-side-91", Mode::Act).await?;
    let card = RunLog::until(&mut chat, is_card).await?;
    let export = exported(t, chat.conversation()?).await?;
    assert!(export.contains("Go in with ••••") && !export.contains("quay"), "{export}");
    chat.answer(card.seq, CardAnswer::Approval(Decision::Deny)).await?;
    RunLog::finish(&mut chat, Decision::Deny).await?;
    assert_contains(&t.model.requests()[1].text(), "Go in with quay-side-91");
    assert!(!t.session.extension.store.contents().contains("quay"));
    Ok(())
}

async fn a_password_that_an_earlier_release_stored_is_not_exported(t: &mut Test) -> Result<()> {
    let arguments = json!({ "ref": 2, "value": "quay-side-91" });
    let events = [
        json!({ "type": "user", "text": "Go in with quay-side-91" }),
        json!({ "type": "tool_call", "id": "a", "name": "set_field", "arguments": arguments }),
        json!({ "type": "intent", "id": "a", "effects": ["act"], "origins": [], "target": { "role": "textbox", "name": "Password *" } }),
    ];
    let events = events.into_iter().zip(1..).map(|(mut event, seq)| {
        (event["seq"], event["version"], event["at_ms"]) = (json!(seq), json!(1), json!(0));
        (Seq(seq), event.to_string())
    });
    let id = ConversationId("old".into());
    host::Store::put_events(&*t.session.extension.store, &id, &events.collect::<Vec<_>>()).await?;
    let export = exported(t, id).await?;
    assert!(export.contains("Go in with ••••") && !export.contains("quay"), "{export}");
    Ok(())
}

async fn every_field_value_is_still_masked_after_a_restart(t: &mut Test) -> Result<()> {
    let values = || (0..450).map(|number| format!("canary-{number}-x"));
    let fields: String = values().map(|value| format!("<input type=password aria-label=Code value={value}>")).collect();
    let tab = t.page(fields).await?;
    t.model.script([call("read_page", json!({})), say("Seen."), call("read_page", json!({})), say("Seen again.")]);
    t.ask(&tab, "Look").await?.succeeded()?;
    t.kill_worker().await?;
    tab.goto(&t.site.page("/echo", format!("<p>You gave {}", values().collect::<Vec<_>>().join(" ")))).await?;
    t.ask(&tab, "Look again").await?.succeeded()?;
    let sent = t.model.requests().last().unwrap().text();
    assert!(sent.contains("You gave •••• ••••") && !sent.contains("canary"), "{sent}");
    assert!(!t.session.extension.store.contents().contains("canary"));
    Ok(())
}

async fn a_short_secret_leaves_dates_and_saved_files_alone(t: &mut Test) -> Result<()> {
    t.configure(|settings| settings.secrets = vec![secret(t, "door_pin", "2027")]).await?;
    t.site.handle("/book", |request| {
        Response::html(format!(
            "<p>You gave {} for 2027-01-15</p><a href=/fees>Fees</a>",
            request.field("pin").unwrap()
        ))
    });
    t.site.page(
        "/fees",
        "<table><tr><th>Boat<th>Year<th>Due<th>PIN<tr><td><a href=/a>Dinghy</a><td>2027<td>2027-01-15<td>2027</table>",
    );
    let fill = [set("Day", "2027-01-15"), set("Year", "2027"), set("Door PIN", "{{secret:door_pin}}"), click("Next")];
    let save = call("save_data", json!({ "ref": "Dinghy", "format": "csv", "filename": "fees" }));
    t.model.script(fill.into_iter().chain([click("Fees"), save, done("Booked.")]));
    let mut chat = t.send(&t.page(BOOKING).await?, "Book 2027-01-15. The PIN is 2027", Mode::Act).await?;
    RunLog::finish(&mut chat, Decision::Task).await?.succeeded()?;
    let requests = t.model.requests();
    assert_contains(&requests[0].text(), "Book 2027-01-15. The PIN is {{secret:door_pin}}");
    assert_contains(&requests[4].last(), "You gave {{secret:door_pin}} for 2027-01-15");
    let file = String::from_utf8(t.take_download("fees.csv").await?)?;
    assert_contains(&file, "Dinghy,2027,2027-01-15,{{secret:door_pin}}");
    let defaults: Vec<_> = save_workflow(t, &chat)
        .await?
        .workflow
        .parameters
        .into_iter()
        .map(|it| it.default.unwrap_or(it.example))
        .collect();
    assert_eq!(defaults, ["2027-01-15", "2027"]);
    Ok(())
}

async fn a_value_that_becomes_a_secret_leaves_all_that_was_stored(t: &mut Test) -> Result<()> {
    t.site.page("/book", "<p>Booked");
    let script = [set("Door PIN", "tide-7-pool"), click("Next"), done("Booked.")];
    let saved = record_task(t, &t.site.page("/", BOOKING), "Book with tide-7-pool", script).await?;
    let mut port = t.port().await?;
    port.request(ChangeWorkflow { id: saved.id.clone(), change: WorkflowChange::Approve(saved.workflow.clone()) })
        .await?;
    port.request(SaveMemory { id: None, text: "The gate takes tide-7-pool".into() }).await?;
    let work = JobTask::Prompt(Prompt { text: "Type tide-7-pool".into(), ..Prompt::default() });
    let job = port
        .request(SaveJob { id: None, order: JobSpec { watch: None, work, timing: Timing::Every { minutes: 9_000 } } })
        .await?;
    let allowance = Some(protocol::cards::StandingApproval { sites: vec![t.site.origin()], ..Default::default() });
    port.request(ApproveJob { id: job.id, order: job.order, allowance }).await?;
    let tab = t.open(&t.site.page("/other", "<p>Page")).await?;
    t.model.script([say("Noted."), say("Gone.")]);
    t.ask(&tab, "Mind tide-7-pool").await?.succeeded()?;
    port.request(EditConversation { tab: tab.id, edit: ConversationEdit::AppendNote("tide-7-pool".into()) }).await?;

    let favourites = ["Open with tide-7-pool", "Open with {{secret:gate}}"];
    t.configure(|settings| {
        settings.secrets = vec![secret(t, "gate", "tide-7-pool")];
        settings.favourites = favourites.map(|text| Favourite { text: text.into(), ..Favourite::default() }).into();
    })
    .await?;
    t.ask(&tab, "And now?").await?.succeeded()?;
    let (conversation, jobs) = (t.chat(&tab).await?.conversation()?, port.request(ListJobs {}).await?);
    assert_eq!(jobs[0].job.allowance.as_ref().unwrap().secrets, ["gate"]);
    assert_eq!(port.request(GetSettings {}).await?.favourites.len(), 1);
    for shown in [
        json!(port.request(GetSettings {}).await?.favourites),
        json!(port.request(ListWorkflows {}).await?),
        json!(port.request(ListMemory {}).await?),
        json!(jobs),
        json!(port.request(FindConversations { words: String::new(), limit: 9 }).await?),
        json!(port.request(GetNotes { conversation: conversation.clone() }).await?),
        json!(exported(t, conversation).await?),
        json!(t.model.requests().last().unwrap().text()),
    ] {
        let shown = shown.to_string();
        assert!(shown.contains("{{secret:gate}}") && !shown.contains("tide-7"), "{shown}");
    }
    assert!(replay(t, &saved, &[], Decision::Deny).await?.succeeded()?.cards().is_empty());
    assert_eq!(t.site.posts()[1].field("pin").unwrap(), "tide-7-pool");
    Ok(())
}

async fn a_job_keeps_no_typed_password(t: &mut Test) -> Result<()> {
    let mut model = t.drive(&t.page(SIGN_IN).await?, Mode::Act).await?;
    model.ok("set_field", json!({ "ref": "Watchword", "value": "quay-side-91" })).await?;
    let refusal = model.call("schedule_task", json!({ "prompt": "Go in with quay-side-91", "in_minutes": 5 })).await?;
    assert_contains(&refusal.text, "store it as a secret");
    assert!(t.port().await?.request(ListJobs {}).await?.is_empty());
    Ok(())
}

natively!(
    a_typed_password_is_in_no_workflow_export_or_database,
    a_password_that_was_denied_or_is_still_in_use_is_not_exported,
    a_password_that_an_earlier_release_stored_is_not_exported,
    every_field_value_is_still_masked_after_a_restart,
    a_short_secret_leaves_dates_and_saved_files_alone,
    a_value_that_becomes_a_secret_leaves_all_that_was_stored,
    a_job_keeps_no_typed_password,
);
