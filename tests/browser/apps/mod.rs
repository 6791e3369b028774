//! Ten jobs on applications that others wrote, through the panel, from the first run to an export. The model is
//! scripted, so this tests the product and no model. `cargo xtask test` leaves it out unless given `--slow` or a filter.

use crate::panel::{PanelExt, first_run};
use protocol::ids::Origin;
use protocol::journal::Event;
use protocol::settings::{Secret, Settings};
use runner::Panel;
use tests::apps::{self, PASSWORD};
use tests::prelude::*;
use words::t;

struct User<'a> {
    t: &'a Test,
    model: &'a MockModel,
    panel: Panel,
}

fn set(name: &str, value: &str) -> Reply {
    call("set_field", json!({ "ref": name, "value": value }))
}

fn enter(name: &str, value: &str) -> Reply {
    call("set_field", json!({ "ref": name, "value": value, "submit": true }))
}

fn click(text: &str) -> Reply {
    call("click", json!({ "text": text }))
}

fn press(name: &str) -> Reply {
    call("click_ax", json!({ "ref": name }))
}

impl User<'_> {
    async fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let mut settings = self.t.session.port().await?.request(protocol::port::GetSettings {}).await?;
        change(&mut settings);
        self.t.session.save_settings(settings).await.map(drop)
    }

    /// Allows whatever is asked, until the run has said `answer`.
    async fn approve_until(&self, answer: &str) -> Result<()> {
        let ended = wait::until_within(wait::TIMEOUT * 4, answer, async || {
            for allow in [t!("approval-task"), t!("approval-once")] {
                if self.panel.offers(&allow).await? {
                    // The card may go before the click lands, and is found again if not.
                    self.panel
                        .eval(&format!(
                            "[...document.querySelectorAll('button')].find(it => it.innerText.trim() === {})?.click()",
                            json!(allow)
                        ))
                        .await?;
                }
            }
            let is_over = self.panel.eval("return !document.querySelector('.stop')").await? == true;
            Ok((is_over && self.panel.text().await?.contains(answer)).then_some(()))
        });
        if let Err(error) = ended.await {
            return Err(error.context(self.panel.text().await?));
        }
        Ok(())
    }

    /// Does a task through the panel with these scripted steps, and returns its tab and the exported conversation.
    async fn run_job<const N: usize>(&self, url: &str, task: &str, steps: [Reply; N]) -> Result<(Tab, String)> {
        let tab = self.t.open(url).await?;
        self.panel.wait_for_text(&t!("ideas")).await?;
        let first = self.model.requests().len();
        self.model.script(steps.into_iter().chain([say("That is done.")]));
        self.panel.act_on(task).await?;
        self.approve_until("That is done.").await?;
        let run = self.t.session.chat(tab.id).await?.events;
        let has_failed =
            |event: &Event| matches!(event.body, Body::ToolResult { status, .. } if status != ToolStatus::Ok);
        assert!(!run.iter().any(has_failed), "{task}: {}", self.model.requests().last().unwrap().text());
        assert_eq!(self.model.requests().len() - first, N + 1);
        self.panel.write("/export --traces").await?;
        let export = String::from_utf8(self.t.take_download("-traces.md").await?)?;
        assert!(export.contains(task), "{export}");
        Ok((tab, export))
    }

    /// Saves the last job and runs it with other values.
    async fn repeat(&self, name: &str, values: &str) -> Result<()> {
        let asked = self.model.requests().len();
        self.panel.write(&format!("/workflow --save {name}")).await?;
        self.panel.wait_for_text(&t!("workflow-approve")).await?;
        self.panel.press(&t!("history-back")).await?;
        self.panel.press(&t!("new-conversation")).await?;
        self.panel.wait_for_text(&t!("ideas")).await?;
        self.panel.write(&format!("/workflow --run {name} {values}")).await?;
        self.approve_until(&t!("replay-done", name = name)).await?;
        assert_eq!(self.model.requests().len(), asked);
        Ok(())
    }
}

async fn django_admin(user: &User<'_>) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let (server, data) = (apps::django(dir.path()).await?, || apps::django_data(dir.path()));
    let admin = format!("{}/admin/", server.url);
    let secret = Secret { name: "admin".into(), origin: Origin(server.url.clone()), value: PASSWORD.into() };
    user.change_settings(|settings| settings.secrets.push(secret)).await?;
    let steps = [
        set("Username", "admin"),
        enter("Password", "{{secret:admin}}"),
        click("Groups").call("click", json!({ "text": "Add group" })),
        set("Name", "Crew"),
        set("listbox \"Available permissions\"", "Can view user"),
        press("Choose selected permissions"),
        press("Save"),
    ];
    let (_, export) = user.run_job(&admin, "Add a group that may view users", steps).await?;
    assert!(data()?.contains(r#""Crew", "permissions": [["view_user""#) && !export.contains(PASSWORD), "{export}");

    let steps = [set("Username", "ada"), press("Disabled"), press("Save")];
    user.run_job(&format!("{admin}auth/user/add/"), "Add a user without a password", steps).await?;
    user.repeat("member", "username=grace").await?;
    assert!(data()?.contains(r#""ada""#) && data()?.contains(r#""grace""#));

    let steps = [
        press("Select this object for an action - Crew"),
        set("Action", "Delete selected groups"),
        press("Go"),
        press("Yes, I’m sure"),
    ];
    user.run_job(&format!("{admin}auth/group/"), "Delete the group", steps).await?;
    assert!(!data()?.contains("Crew"));
    Ok(())
}

async fn wiki(user: &User<'_>) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let server = apps::wiki(dir.path()).await?;
    let has = async |title: &str, words: &str| {
        Ok::<_, anyhow::Error>(server.get(&format!("/recipes/default/tiddlers/{title}")).await?.contains(words))
    };
    let steps = [
        press("new tiddler"),
        set("tc edit texteditor", "Tides"),
        set("Type the text for this tiddler", "High at noon\n潮"),
        enter("tag name", "sea"),
        press("Confirm changes to this tiddler"),
    ];
    user.run_job(&server.url, "Write a note on the tides", steps).await?;
    wait::until("the note", async || Ok(has("Tides", r#""High at noon\n潮","tags":"sea""#).await?.then_some(())))
        .await?;

    let steps =
        [press("Edit this tiddler"), press("Delete this tiddler"), call("handle_dialog", json!({ "accept": true }))];
    user.run_job(&format!("{}/#Tides:Tides", server.url), "Delete the note", steps).await?;
    wait::until("the note to go", async || Ok((!has("Tides", "noon").await?).then_some(()))).await
}

async fn to_do_lists(user: &User<'_>) -> Result<()> {
    const NEW: &str = "What needs to be done?";
    let list = |kind: &str| user.t.site.url(&format!("/todomvc/examples/{kind}/index.html"));
    let stored =
        |kind: &str| format!("JSON.parse(localStorage['{kind}'] ?? '[]').map(it => it.title + it.completed).join()");
    let steps = [
        enter(NEW, "Mend rope"),
        call("click", json!({ "text": "Mend rope", "count": 2 })),
        call("press_keys", json!({ "keys": "Control+A" })),
        call("type_text", json!({ "text": "Mend a sail" })),
        call("press_keys", json!({ "keys": "Enter" })),
    ];
    let (tab, _) = user.run_job(&list("react"), "Add an item and reword it", steps).await?;
    tab.wait_for(&format!("{} === 'Mend a sailfalse'", stored("react-todos"))).await?;

    let steps = [enter(NEW, "Paint"), enter(NEW, "Varnish"), press("Paint"), click("Clear completed")];
    let (tab, _) = user.run_job(&list("angularjs"), "Finish one of two items and clear it", steps).await?;
    user.repeat("chores", "what_needs_to_be_done=Sand what_needs_to_be_done_2=Oil").await?;
    tab.wait_for(&format!("{} === 'Varnishfalse,Oilfalse'", stored("todos-angularjs"))).await.map(drop)
}

async fn admin_template(user: &User<'_>) -> Result<()> {
    let page = |name: &str| user.t.site.url(&format!("/startbootstrap-sb-admin-2/{name}.html"));
    let steps =
        [set("Search:", "Tokyo"), click("Salary"), call("save_data", json!({ "format": "csv", "filename": "tokyo" }))];
    user.run_job(&page("tables"), "Save the Tokyo staff by salary", steps).await?;
    let saved = String::from_utf8(user.t.take_download("tokyo.csv").await?)?;
    assert!(saved.contains("Name,Position,Office,Age,Start date,Salary\r\nSakura Yamamoto,"), "{saved}");

    // Beside the panel, the page may be too narrow to show the user's name.
    let steps = [call("click", json!({ "selector": "#userDropdown" })), click("Logout"), press("link \"Logout\"")];
    let (tab, export) = user.run_job(&page("index"), "Note the earnings and log out", steps).await?;
    assert!(
        tab.url().await?.ends_with("login.html") && user.model.requests().last().unwrap().text().contains("$215,000"),
        "{export}"
    );
    Ok(())
}

async fn api_console(user: &User<'_>) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let body = json!({ "content": { "application/json": { "example": { "name": "string" } } } });
    let add =
        json!({ "summary": "Add a boat", "requestBody": body, "responses": { "201": { "description": "Added" } } });
    let spec = json!({ "openapi": "3.0.0", "info": { "title": "Boats", "version": "1" }, "paths": { "/boats": { "post": add } } });
    let server = apps::api_console(dir.path(), &spec, &json!({ "boats": [] })).await?;
    let body = call("set_field", json!({ "ref": control("textbox", ""), "value": "{\n  \"name\": \"Gull\"\n}" }));
    user.run_job(
        &server.url,
        "Add a boat through the console",
        [click("Add a boat"), click("Try it out"), body, click("Execute")],
    )
    .await?;
    assert_eq!(serde_json::from_str::<Value>(&server.get("/boats").await?)?, json!([{ "name": "Gull", "id": 1 }]));
    Ok(())
}

async fn ten_jobs_from_the_first_run_to_an_export(t: &mut Test) -> Result<()> {
    first_run::list(&t.model, &["scripted"]);
    let (_copy, browser, panel) = first_run::new_user(t.browser, &t.model, &t.site).await?;
    for button in ["Next", "Next", "Use scripted"] {
        panel.press(button).await?;
    }
    panel.wait_for_text("Try a first task").await?;

    browser.site.mount("/", apps::packages()?);
    // The pages name fonts on other sites, which tests must not reach.
    browser.site.set_csp("default-src 'self' 'unsafe-inline' 'unsafe-eval' data:");
    let user = User { t: &browser, model: &t.model, panel };
    user.change_settings(|settings| settings.models[0].tier = Some(protocol::model::Tier::Full)).await?;
    django_admin(&user).await?;
    wiki(&user).await?;
    to_do_lists(&user).await?;
    admin_template(&user).await?;
    api_console(&user).await
}

in_both!(ten_jobs_from_the_first_run_to_an_export);
