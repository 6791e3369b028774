//! Rows looked up in Adminer and entered into Django's admin. `tests::carrying` runs and judges the trial.

use crate::browsers::{Browsers, offline};
use crate::servers::adminer;
use tests::apps::query;
use tests::carrying::{CATALOGUE_PASSWORD, Catalogue, RECORDED_SKU, Trial, carry};
use tests::prelude::*;
use tests::scenarios::steps::{click, set};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    browsers: Browsers,
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(6..))]
    rows: u16,
    /// How often the browser is killed
    #[arg(long, default_value_t = 10)]
    kills: usize,
    /// How often the second application's sessions are deleted
    #[arg(long, default_value_t = 6)]
    expiries: usize,
    /// Decides the rows, and the moments of the kills and expiries
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn look_up() -> Vec<Reply> {
    let search = Reply::with(|request| {
        let field = tests::Control::all_in(&request.last()).into_iter().find(|it| it.role == "searchbox");
        call("set_field", json!({ "ref": field.map(|it| it.number), "value": RECORDED_SKU, "submit": true }))
    });
    vec![set("Password", CATALOGUE_PASSWORD), click("button \"Login\""), click("link \"Search\""), search]
}

pub async fn run(Options { browsers, rows, kills, expiries, seed }: Options) -> Result<()> {
    for browser in browsers.chosen() {
        let server = adminer::start("en").await?;
        let database = adminer::database(&server);
        query(&database, "CREATE TABLE parts (id INTEGER PRIMARY KEY, sku TEXT, name TEXT, price TEXT)")?;
        let catalogue = Catalogue { address: server.address("&select=parts"), database, look_up };
        carry(browser, offline(), &catalogue, &Trial { rows: rows.into(), kills, expiries, seed }).await?;
    }
    Ok(())
}
