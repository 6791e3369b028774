//! Workflows that were recorded while signing in to an application, run for other rows and judged by its database.

use crate::browsers::{Browsers, offline};
use crate::servers::{Server, adminer, mediawiki, wagtail};
use anyhow::ensure;
use protocol::workflow::Step;
use tests::apps::query;
use tests::carrying::secret_for;
use tests::club::replay;
use tests::prelude::*;
use tests::scenarios::rows::{last_results, record_task, start_rows};
use tests::scenarios::steps::{click, set};

const PASSWORD: &str = "{{secret:password}}";
const PARTS: [[&str; 3]; 5] = [
    ["A-101", "Shackle", "14"],
    ["A-102", "Cleat", "25"],
    ["B-207", "Block", "31"],
    ["B-311", "Fender", "48"],
    ["C-450", "Thimble", "57"],
];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    browsers: Browsers,
    /// Only the jobs whose names contain this
    #[arg(default_value = "")]
    filter: String,
}

struct Job {
    server: Server,
    /// The page at which it is recorded, signed out.
    page: &'static str,
    task: String,
    script: Vec<Reply>,
    /// What the workflow should come out as.
    parameters: &'static [&'static str],
    has_loop: bool,
    /// Other rows, as CSV with a header. The second is the recorded item, which the application must refuse.
    table: &'static str,
    /// The SQLite file among the server's data, and the query that lists what it has of such rows, oldest first.
    database: &'static str,
    stored: &'static str,
}

async fn wiki_page() -> Result<Job> {
    Ok(Job {
        server: mediawiki::start("en").await?,
        page: "Main_Page",
        task: "Log in as Admin, and create the page Buoys with the text: Red is to port".into(),
        script: vec![
            click("link \"Log in\""),
            set("Username", "Admin"),
            set("textbox \"Password\"", PASSWORD),
            click("Keep me logged in"),
            click("button \"Log in\""),
            call("set_field", json!({ "ref": "Search Club", "value": "Buoys", "submit": true })),
            click("link \"Buoys\""),
            set("Wikitext source editor", "Red is to port"),
            click("Save page"),
        ],
        parameters: &["username", "keep_me_logged_in", "search_club", "wikitext_source_editor"],
        has_loop: false,
        table: "Search Club,Wikitext source editor\nAnchors,Five times the depth\nBuoys,Green\nFlags,Blue means a diver\nOars,Two to a boat\n",
        database: "wiki.sqlite",
        stored: "SELECT page_title, old_text FROM revision JOIN page ON page_id = rev_page
                 JOIN slots ON slot_revision_id = rev_id JOIN content ON content_id = slot_content_id
                 JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT) ORDER BY rev_id",
    })
}

async fn wagtail_draft() -> Result<Job> {
    Ok(Job {
        server: wagtail::start().await?,
        page: "pages/3/",
        task: "Sign in as admin, and add a draft page with the title Buoys".into(),
        script: vec![
            set("textbox \"Username\"", "admin"),
            set("textbox \"Password\"", PASSWORD),
            click("button \"Sign in\""),
            click("Add child page"),
            set("textbox \"Title\"", "Buoys"),
            click("Save draft"),
        ],
        parameters: &["username", "title"],
        has_loop: false,
        table: "Title\nAnchors\nBuoys\nSignal flags\nOars\n",
        database: "db.sqlite3",
        stored: "SELECT title FROM wagtailcore_page ORDER BY id",
    })
}

/// Enters so many of [`PARTS`] through the insert form.
async fn adminer_rows(count: usize) -> Result<Job> {
    let (server, parts) = (adminer::start("en").await?, &PARTS[..count]);
    query(
        &adminer::database(&server),
        "CREATE TABLE parts (id INTEGER PRIMARY KEY, sku TEXT UNIQUE, name TEXT, stock INT)",
    )?;
    let mut script = vec![set("Password", PASSWORD), click("button \"Login\""), click("New item")];
    for (part, number) in parts.iter().zip(1..) {
        for (column, value) in ["sku", "name", "stock"].into_iter().zip(*part) {
            script.push(Reply::with(move |request| {
                let is_it =
                    |it: &tests::Control| matches!(&*it.role, "textbox" | "spinbutton") && it.name.ends_with(column);
                let field = tests::Control::all_in(&request.text()).into_iter().rfind(is_it);
                call("set_field", json!({ "ref": field.map_or(json!(column), |it| json!(it.number)), "value": value }))
            }));
        }
        script.push(click(if number < count { "Save and insert next" } else { "button \"Save\"" }));
    }
    Ok(Job {
        server,
        page: "&select=parts",
        task: format!("Add these parts: {}", parts.iter().map(|part| part.join(", ")).collect::<Vec<_>>().join("; ")),
        script,
        parameters: &["sku", "name", "stock"],
        has_loop: count > 1,
        table: "sku,name,stock\nD-500,Winch,3\nA-101,Hook,9\nD-501,Tiller,12\nE-777,Bilge pump,140\n",
        database: "club.sqlite",
        stored: "SELECT sku, name, stock FROM parts ORDER BY id",
    })
}

async fn prove(browser: Browser, name: &str, job: Job) -> Result<()> {
    let (launch, address) = (offline(), job.server.address(job.page));
    let (t, secret) = (Test::start(browser, &launch).await?, secret_for("password", &address)?);
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    let saved = record_task(&t, &address, &job.task, job.script.into_iter().chain([done("Done.")])).await?;
    let (workflow, asked) = (&saved.workflow, t.model.requests().len());
    let dir = runner::locate::workspace().join("target/sign-ins");
    std::fs::create_dir_all(&dir)?;
    std::fs::write(dir.join(format!("{name}-{browser}.json")), workflow.to_json())?;
    let parameters: Vec<_> = workflow.parameters.iter().map(|it| it.name.as_str()).collect();
    println!("{browser} {name}: {} steps, with the parameters {parameters:?}", workflow.all_steps().len());

    // The first row finds the browser signed out, as the recording did, and the others find it signed in.
    t.session.reset().await?;
    sign_out(&t, &address).await?;
    let database = job.server.data.path().join(job.database);
    let stored = || query(&database, job.stored);
    let before = stored()?.len();
    let mut chat = start_rows(&t, &t.open("about:blank").await?, &saved, "rows.csv", job.table).await?;
    let run = RunLog::finish(&mut chat, Decision::Task).await;
    let journal: String = chat.events.iter().map(|event| format!("{}\n", json!(event))).collect();
    std::fs::write(dir.join(format!("{name}-{browser}.jsonl")), journal)?;
    let (run, mut rows) = (run?, job.table.lines().skip(1).collect::<Vec<_>>());
    rows.remove(1);
    let new: Vec<_> = stored()?[before..].iter().map(|row| row.join(",")).collect();
    println!("{browser} {name}: {} of {} valid rows stored. {}", new.len(), rows.len(), run.answer.replace('\n', " "));
    let results = last_results(&mut chat).await?;
    let has_outcome = |(line, outcome): (&str, &str)| line.contains(outcome);
    let is_true = results.lines().skip(1).zip([",Done,", ",Failed,", ",Done,", ",Done,"]).all(has_outcome);
    ensure!(is_true, "{:?}\n{results}", run.problem);
    ensure!(new == rows, "the database has {new:?}");
    let sign_ins = passwords_typed(&run);
    ensure!(sign_ins == 1, "it typed the password {sign_ins} times");
    ensure!(t.model.requests().len() == asked, "the model was asked during the replay");
    ensure!(parameters == job.parameters, "the parameters should be {:?}", job.parameters);
    let has_loop = workflow.steps.iter().any(|step| matches!(step, Step::ForEach(_)));
    ensure!(has_loop == job.has_loop, "whether it has a loop should be {}", job.has_loop);
    if has_loop {
        // Each row of a table had a pass to itself. Only the recorded items take the loop through several turns.
        query(&database, "DELETE FROM parts")?;
        replay(&t, &saved, &[], Decision::Task).await?.succeeded()?;
        println!("{browser} {name}: {} of {} recorded items stored again", stored()?.len(), PARTS.len());
        ensure!(stored()? == PARTS, "the database has {:?}", stored()?);
    }
    Ok(())
}

fn passwords_typed(run: &RunLog) -> usize {
    let types_password = |body: &Body| matches!(body, Body::ToolCall(call) if call.arguments["value"] == PASSWORD);
    run.events.iter().filter(|event| types_password(&event.body)).count()
}

async fn sign_out(t: &Test, address: &str) -> Result<()> {
    let tab = t.open(address).await?;
    tab.focus().await?.delete_all_cookies().await?;
    t.session.reset().await
}

pub async fn run(Options { browsers, filter }: Options) -> Result<()> {
    let mut failures = 0;
    for browser in browsers.chosen() {
        for name in
            ["mediawiki", "wagtail", "adminer-row", "adminer-loop"].into_iter().filter(|it| it.contains(&filter))
        {
            let job = match name {
                "mediawiki" => wiki_page().await?,
                "wagtail" => wagtail_draft().await?,
                "adminer-row" => adminer_rows(1).await?,
                _ => adminer_rows(PARTS.len()).await?,
            };
            if let Err(error) = prove(browser, name, job).await {
                println!("{browser} {name} FAILED: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} jobs failed. Their workflows and journals are in target/sign-ins");
    Ok(())
}
