//! Tables that `save_data` writes.

use super::*;
use calamine::{Data, Reader, Xlsx};
use protocol::cards::Effect;
use std::io::Cursor;

/// The cells of the first sheet, in which a number differs from the same digits as text.
fn sheet(bytes: &[u8]) -> Result<Vec<Vec<Data>>> {
    let cells = Xlsx::new(Cursor::new(bytes))?.worksheet_range_at(0).context("it has no sheet")??;
    Ok(cells.rows().map(<[_]>::to_vec).collect())
}

async fn saved_rows_hold_no_formula_and_no_secret(t: &mut Test) -> Result<()> {
    let secret = protocol::settings::Secret { name: "pin".into(), origin: t.site.origin(), value: "tide-7".into() };
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    let table = "<table><tr><th>Name<th>Note<tr><td><a href=/ada>Ada</a><td>=cmd|x<tr><td>Grace<td>tide-7</table>
        <table><tr><th>A<th>B<th>C<tr><td>1<td>2<td>3<tr><td>4<td>5<td>6</table>";
    let mut model = t.drive(&t.page(table).await?, Mode::Act).await?;
    let arguments = |more| json!({ "ref": "Ada", "format": "CSV", "filename": "../../CON", "more": more });
    model.ok("save_data", arguments(true)).await?;
    assert_contains(&model.ok("save_data", arguments(false)).await?, "not added twice");
    let saved = String::from_utf8(t.take_download("_CON.csv").await?)?;
    assert!(
        saved.starts_with("\u{feff}Name,Note\r\nAda,'=cmd") && saved.lines().count() == 3 && !saved.contains("tide"),
        "{saved}"
    );
    model
        .ok("save_data", json!({ "rows": [{ "boat": "Dinghy", "fee": 95 }], "format": "json", "filename": "given" }))
        .await?;
    assert_eq!(
        serde_json::from_slice::<Value>(&t.take_download("given.json").await?)?,
        json!([{ "boat": "Dinghy", "fee": 95 }])
    );
    Ok(())
}

async fn prices_from_four_shops_go_into_one_sheet(t: &mut Test) -> Result<()> {
    let shops = [Site::start()?, Site::start()?, Site::start()?, Site::start()?];
    let urls = [
        shops[0].page("/kettle", "<title>A</title><h1>Kettle</h1><p>Price: 24.90"),
        shops[1].serve("/k", file_response("text/html", &b"<meta charset=gbk><p>\xcb\xae\xba\xf8 Price: 19.00"[..])),
        shops[2].serve("/api", Response::json(json!({ "kettle": "Price: 31.25" }))),
        shops[3].page(
            "/app",
            "<div id=root></div><script>setTimeout(() => root.append('Price: ' + 22.5 + '0'), 200)</script>",
        ),
    ];
    let links: String = urls.iter().map(|url| format!("<p><a href={url}>A shop</a>")).collect();
    let mut model = t.drive(&t.page(links).await?, Mode::Act).await?;
    let (mut texts, mut items) = (Vec::new(), Vec::new());
    for (url, shop) in urls.iter().zip(["A", "B", "C", "D"]) {
        let mut text = model.ok("fetch_url", json!({ "url": url })).await?;
        if text.contains("research_url") {
            text = model.ok("research_url", json!({ "url": url })).await?;
        }
        assert_contains(&text, url);
        let price = text.split_once("Price: ").context("no price")?.1[..5].to_owned();
        items.push(json!({ "id": shop, "status": "processed", "fields": { "price": price }, "source_url": url }));
        texts.push(text);
    }
    assert_contains(&texts[1], "水壶");
    model.ok("progress_update", json!({ "items": items })).await?;
    model.ok("save_data", json!({ "rows": "ledger", "format": "xlsx", "filename": "kettles.xlsx" })).await?;
    let row = |id: &str, price: f64, url: &str| vec![Data::from(id), price.into(), url.into()];
    let rows = [
        ["id", "price", "source_url"].map(Data::from).to_vec(),
        row("A", 24.9, &urls[0]),
        row("B", 19.0, &urls[1]),
        row("C", 31.25, &urls[2]),
        row("D", 22.5, &urls[3]),
    ];
    assert_eq!(sheet(&t.take_download("kettles.xlsx").await?)?, rows);
    assert_eq!(card_effects(&model), [vec![Effect::Fetch], vec![Effect::Read, Effect::Act]]);
    assert_eq!(t.session.tabs().await?.len(), 1);
    Ok(())
}

natively!(saved_rows_hold_no_formula_and_no_secret, prices_from_four_shops_go_into_one_sheet);
