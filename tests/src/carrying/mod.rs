//! A recorded workflow looks up each row's price in one application and orders the part in another, while sessions
//! expire and the browser is killed. The applications' own databases say whether its results are true.

mod audit;
mod plan;

pub use plan::Trial;

use crate::apps::{self, PASSWORD, Server, query};
use crate::common::*;
use crate::scenarios::files::file_contents;
use crate::scenarios::rows::{last_results, record_task};
use crate::scenarios::steps::{click, set};
use crate::{Test, club};
use anyhow::{bail, ensure};
use plan::{Flaw, Row, Trouble, TroubleKind};
use protocol::ids::{ConversationId, Origin};
use protocol::port::{CardAnswer, PutFile, Reopen};
use protocol::settings::Secret;
use protocol::workflow::{SavedWorkflow, WorkflowRun, WorkflowSource};
use runner::{Browser, Chat, Launch};
use std::path::PathBuf;
use std::time::Instant;
use tempfile::TempDir;

/// The part that the task is recorded with. It is in no row.
pub const RECORDED_SKU: &str = "P-0777";
const RECORDED_PRICE: &str = "41.25";
/// What the model types for the catalogue's password.
pub const CATALOGUE_PASSWORD: &str = "{{secret:catalogue}}";

/// The application that has the prices.
pub struct Catalogue {
    /// Where the task begins, signed out.
    pub address: String,
    /// An SQLite file, with an empty table `parts` of `sku`, `name` and `price`.
    pub database: PathBuf,
    /// How a model signs in and has the page show the part [`RECORDED_SKU`].
    pub look_up: fn() -> Vec<Reply>,
}

/// Django's admin, with parts and orders.
pub struct Shop {
    pub server: Server,
    dir: TempDir,
}

impl Shop {
    pub async fn start() -> Result<Self> {
        let dir = tempfile::tempdir()?;
        Ok(Self { server: apps::django_with(dir.path(), include_str!("shop.py")).await?, dir })
    }

    pub fn database(&self) -> PathBuf {
        self.dir.path().join("db.sqlite3")
    }

    /// By another name than the catalogue's, as cookies know no ports.
    fn order_form(&self) -> String {
        format!("{}/admin/shop/order/add/", self.server.url.replace("127.0.0.1", "localhost"))
    }

    fn sign_ins(&self) -> usize {
        self.server.process.log().matches("POST /admin/login/").count()
    }
}

/// The applications' password, as a secret for the site of this address.
pub fn secret_for(name: &str, address: &str) -> Result<Secret> {
    let origin = Origin(url::Url::parse(address)?.origin().ascii_serialization());
    Ok(Secret { name: name.into(), origin, value: PASSWORD.into() })
}

fn fill(catalogue: &Catalogue, rows: &[Row]) -> Result<()> {
    let listed = rows.iter().filter(|row| row.flaw != Some(Flaw::NotInCatalogue));
    let parts = listed.map(|row| (&*row.sku, &*row.price)).chain([(RECORDED_SKU, RECORDED_PRICE)]);
    let names = ["Shackle", "Cleat", "Block", "Fender", "Thimble"].into_iter().cycle();
    let values: Vec<_> =
        parts.zip(names).map(|((sku, price), name)| format!("('{sku}', '{name}', '{price}')")).collect();
    query(&catalogue.database, &format!("INSERT INTO parts (sku, name, price) VALUES {}", values.join(", "))).map(drop)
}

async fn record(t: &Test, catalogue: &Catalogue, shop: &Shop) -> Result<SavedWorkflow> {
    let secrets = vec![secret_for("catalogue", &catalogue.address)?, secret_for("shop", &shop.order_form())?];
    t.configure(|settings| settings.secrets = secrets).await?;
    let order = [
        call("navigate", json!({ "url": shop.order_form() })),
        set("Username", "admin"),
        set("Password", "{{secret:shop}}"),
        click("Log in"),
        set("SKU", RECORDED_SKU),
        set("Price", RECORDED_PRICE),
        set("Quantity", "12"),
        click("Save"),
        done("Ordered."),
    ];
    let task = format!("Look up the price of {RECORDED_SKU}, and order 12 at {} as admin", shop.order_form());
    let saved = record_task(t, &catalogue.address, &task, (catalogue.look_up)().into_iter().chain(order)).await?;
    let ordered = query(&shop.database(), "DELETE FROM orders RETURNING sku")?;
    ensure!(ordered == [[RECORDED_SKU]], "the recorded task stored {ordered:?}");
    Ok(saved)
}

/// In a new conversation, without the rows that were sent before.
async fn give_file(t: &Test, saved: &SavedWorkflow, rows: &[Row]) -> Result<Chat> {
    let lines: String = rows.iter().map(|row| format!("{},{}\n", row.sku, row.quantity)).collect();
    let file = file_contents("", format!("SKU,Quantity\n{lines}"));
    let mut run = WorkflowRun::once(WorkflowSource::Saved(saved.id.clone()), Default::default());
    run.choices.repeat = Some(false);
    let table = PutFile { name: "orders.csv".into(), file, tab: None };
    club::start_run(t, &t.open("about:blank").await?, run, Some(table)).await
}

async fn reopen_and_continue(t: &Test, conversation: ConversationId) -> Result<Chat> {
    let tab = t.open("about:blank").await?;
    let mut chat = t.chat(&tab).await?;
    chat.port.request(Reopen { tab: tab.id, conversation: conversation.clone() }).await?;
    chat.wait_for_conversation(conversation).await?;
    chat.catch_up().await?;
    chat.skip_to_latest();
    chat.resume().await?;
    Ok(chat)
}

/// Follows the run until the trouble is due, or without one to its end. Returns how many cards it has accepted.
async fn follow(chat: &mut Chat, trouble: Option<&Trouble>) -> Result<usize> {
    let mut cards = 0;
    loop {
        let event = wait::within(wait::TIMEOUT * 2, "the run's next event", chat.next_event()).await?;
        match (event.body, trouble) {
            (Body::Card { card: Card::Approval { .. } }, _) => {
                cards += 1;
                chat.answer(event.seq, CardAnswer::Approval(Decision::Task)).await?;
            }
            (Body::Card { card }, _) => bail!("the run needs the user: {card:?}"),
            (Body::Step { row, step, .. }, Some(trouble)) => {
                let number = chat.events.iter().find_map(|event| match &event.body {
                    Body::Replay(replay) => replay.rows.as_ref()?.numbers.get(row as usize).copied(),
                    _ => None,
                });
                if (number.context("a step is for no row")?, step) >= (trouble.row, trouble.step) {
                    tokio::time::sleep(trouble.delay).await;
                    return Ok(cards);
                }
            }
            (Body::End { problem: None, .. }, None) => return Ok(cards),
            (end @ Body::End { .. }, _) => bail!("the run ended early: {end:?}"),
            _ => {}
        }
    }
}

/// Where a trial leaves its workflow, its journals and its results, to be read.
fn evidence_folder(browser: Browser, trial: &Trial) -> Result<PathBuf> {
    let dir = runner::locate::workspace().join(format!("target/rows/{browser}-{}", trial.rows));
    if dir.exists() {
        std::fs::remove_dir_all(&dir)?;
    }
    std::fs::create_dir_all(&dir)?;
    Ok(dir)
}

/// Prints the counts, and fails unless the results agree with both databases. `launch` is without a profile.
pub async fn carry(browser: Browser, launch: Launch, catalogue: &Catalogue, trial: &Trial) -> Result<()> {
    let (shop, profile, rows) = (Shop::start().await?, tempfile::tempdir()?, trial.table());
    let (launch, evidence) =
        (Launch { profile: Some(profile.path().into()), ..launch }, evidence_folder(browser, trial)?);
    fill(catalogue, &rows)?;
    let mut t = Test::start(browser, &launch).await?;
    let saved = record(&t, catalogue, &shop).await?;
    std::fs::write(evidence.join("workflow.json"), saved.workflow.to_json())?;

    let (began, asked, troubles) =
        (Instant::now(), t.model.requests().len(), trial.troubles(saved.workflow.all_steps().len()));
    let (mut chat, mut cards) = (give_file(&t, &saved, &rows).await?, 0);
    for trouble in troubles.iter().map(Some).chain([None]) {
        let followed = follow(&mut chat, trouble).await;
        let conversation = chat.conversation()?;
        let keep_journal = |chat: &Chat| {
            let lines: String = chat.events.iter().map(|event| format!("{}\n", json!(event))).collect();
            std::fs::write(evidence.join(format!("{}.jsonl", conversation.0)), lines)
        };
        match trouble.filter(|_| followed.is_ok()) {
            None => keep_journal(&chat)?,
            Some(Trouble { kind: TroubleKind::Expiry, .. }) => {
                drop(query(&shop.database(), "DELETE FROM django_session")?)
            }
            Some(Trouble { kind, .. }) => {
                t = t.kill_and_restart(&launch).await?;
                keep_journal(&chat)?;
                chat = match kind {
                    TroubleKind::KillThenContinue => reopen_and_continue(&t, conversation).await?,
                    _ => give_file(&t, &saved, &rows).await?,
                };
            }
        }
        cards += followed.with_context(|| format!("see {}", evidence.display()))?;
        if let Some(Trouble { kind, row, step, delay }) = trouble {
            println!("{browser}: {kind:?} at row {row}, {delay:?} into step {}", step + 1);
        }
    }
    let results = last_results(&mut chat).await?;
    std::fs::write(evidence.join("results.csv"), &results)?;

    let parts = query(&catalogue.database, "SELECT sku, price FROM parts")?;
    let orders = query(&shop.database(), "SELECT sku, price, quantity FROM orders")?;
    let audit = audit::audit(&results, &rows, &parts, &orders, trial.kills)?;
    let (invalid, sign_ins) = (rows.iter().filter(|row| row.flaw.is_some()).count(), shop.sign_ins() - 1);
    println!("{browser}: {trial:?}, {invalid} rows invalid, in {} s", began.elapsed().as_secs());
    println!("{browser}: {:?}; {sign_ins} sign-ins to the shop, {cards} cards", audit.outcomes);
    println!(
        "{browser}: {} orders stored, {} of them called unknown; {} disagreements with the databases",
        audit.stored,
        audit.unknown_and_stored,
        audit.faults.len()
    );
    ensure!(audit.faults.is_empty(), "{}\nsee {}", audit.faults.join("\n"), evidence.display());
    ensure!(sign_ins > 0 || trial.expiries == 0, "no expiry made the workflow sign in");
    ensure!(t.model.requests().len() == asked, "the model was asked during the replay");
    Ok(())
}
