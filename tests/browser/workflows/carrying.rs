//! The small version of `cargo xtask bench rows`, from one Django admin to another.

use tests::carrying::{CATALOGUE_PASSWORD, Catalogue, RECORDED_SKU, Shop, Trial, carry};
use tests::prelude::*;
use tests::scenarios::steps::{click, set};

fn look_up() -> Vec<Reply> {
    let search = json!({ "ref": "textbox \"Search\"", "value": RECORDED_SKU, "submit": true });
    vec![set("Username", "admin"), set("Password", CATALOGUE_PASSWORD), click("Log in"), call("set_field", search)]
}

async fn results_agree_with_two_databases_after_a_kill_and_an_expiry(t: &mut Test) -> Result<()> {
    let shop = Shop::start().await?;
    let catalogue =
        Catalogue { address: format!("{}/admin/shop/part/", shop.server.url), database: shop.database(), look_up };
    carry(t.browser, Launch::default(), &catalogue, &Trial { rows: 8, kills: 1, expiries: 1, seed: 1 }).await
}

in_both!(results_agree_with_two_databases_after_a_kill_and_an_expiry);
