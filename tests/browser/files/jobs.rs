//! Whole jobs, as people bring them.

use super::*;
use protocol::journal::Effect;
use protocol::port::Delta;

/// The first sheet as ExcelJS reads it.
fn sheet(bytes: &[u8]) -> Result<Value> {
    let (modules, dir) = (runner::npm::install("exceljs", &["exceljs@4.4.0"])?, tempfile::tempdir()?);
    std::fs::write(dir.path().join("saved.xlsx"), bytes)?;
    let script = "new (require(process.argv[1]).Workbook)().xlsx.readFile('saved.xlsx').then(book =>
        console.log(JSON.stringify(book.worksheets[0].getSheetValues().slice(1).map(row => row.slice(1)))))";
    let mut node = runner::npm::command("node")?;
    let output = node.args(["-e", script]).arg(modules.join("exceljs")).current_dir(dir.path()).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

async fn a_table_is_collected_and_an_invoice_is_read_and_passed_on(t: &mut Test) -> Result<()> {
    let row = |n: u32| {
        json!([format!("00{n}"), if n == 7 { "=1+1".into() } else { format!("Zoë & 世界 {n}") }, f64::from(n) + 0.5])
    };
    for page in 1..=5 {
        let cell = |value: &Value| {
            format!("<td>{}", value.as_str().map_or_else(|| value.to_string(), |it| it.replace('&', "&amp;")))
        };
        let cells = |n| row(n).as_array().unwrap().iter().map(cell).collect::<String>();
        let rows: String = (page * 40 - 39..=page * 40).map(|n| format!("<tr>{}", cells(n))).collect();
        let next = format!("<a href=/orders/{}>Next</a> <a href=/invoice>Invoice</a>", page + 1);
        let table = format!("<table><tr><th>Order<th>Customer<th>Total{rows}</table>");
        t.site.page(
            &format!("/orders/{page}"),
            format!("<table><tr><th>Menu<th>Help<tr><td>a<td>b</table>{next}{table}"),
        );
    }
    let invoice = pdf::of_text(&["Invoice 2026-41", "Amount due: 1,284.50 EUR"]);
    let disposition = "attachment; filename=\"../Invoice: 41.pdf\"";
    behind_sign_in(
        &t.site,
        "/invoice",
        file("application/octet-stream", invoice.clone()).header("content-disposition", disposition),
    );
    let accountant = Site::start()?;
    let form = "<form method=post enctype=multipart/form-data><label>Receipt <input type=file name=receipt></label><button>Save</button></form>";
    let portal = accountant.page("/receipts", form);

    let tab = sign_in(t, &t.site, "<a href=/orders/1>Next</a>").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for page in 1..=5 {
        model.ok("click_ax", json!({ "ref": "Next" })).await?;
        model.ok("save_data", json!({ "format": "xlsx", "filename": "all orders", "more": page < 5 })).await?;
    }
    let expected: Vec<_> = [json!(["Order", "Customer", "Total"])].into_iter().chain((1..=200).map(row)).collect();
    assert_eq!(sheet(&t.take_download("all orders.xlsx").await?)?, json!(expected));

    has(&model.ok("download_files", json!({ "urls": ["/invoice"] })).await?, "file 2");
    assert_eq!(t.take_download("Invoice_ 41.pdf").await?, invoice);
    has(&model.ok("read_pdf", json!({ "file": 2 })).await?, "[PDF page 2]\nAmount due: 1,284.50 EUR");
    model.ok("navigate", json!({ "url": portal })).await?;
    model.ok("upload_file", json!({ "ref": "Receipt", "file": "invoice_ 41.pdf" })).await?;
    model.ok("click_ax", json!({ "ref": "Save" })).await?;
    assert_uploaded(&accountant.posts()[0], "Invoice_ 41.pdf", "application/pdf", &invoice);
    assert_eq!(cards(&model).last(), Some(&vec![Effect::Upload]));
    assert_eq!(cards(&model).len(), 3, "one for each site, and one for the upload");
    Ok(())
}

async fn prices_from_four_shops_go_into_one_sheet(t: &mut Test) -> Result<()> {
    let shops = [Site::start()?, Site::start()?, Site::start()?, Site::start()?];
    let urls = [
        shops[0].page("/kettle", "<title>A</title><h1>Kettle</h1><p>Price: 24.90"),
        shops[1].serve("/k", file("text/html", &b"<meta charset=gbk><p>\xcb\xae\xba\xf8 Price: 19.00"[..])),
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
        has(&text, url);
        let price = text.split_once("Price: ").context("no price")?.1[..5].to_owned();
        items.push(json!({ "id": shop, "status": "processed", "fields": { "price": price }, "source_url": url }));
        texts.push(text);
    }
    has(&texts[1], "水壶");
    model.ok("progress_update", json!({ "items": items })).await?;
    model.ok("save_data", json!({ "rows": "ledger", "format": "xlsx", "filename": "kettles.xlsx" })).await?;
    let rows = json!([
        ["id", "price", "source_url"],
        ["A", 24.9, urls[0]],
        ["B", 19, urls[1]],
        ["C", 31.25, urls[2]],
        ["D", 22.5, urls[3]]
    ]);
    assert_eq!(sheet(&t.take_download("kettles.xlsx").await?)?, rows);
    assert_eq!(cards(&model), [vec![Effect::Fetch], vec![Effect::Read, Effect::Act]]);
    assert_eq!(t.session.tabs().await?.len(), 1);
    Ok(())
}

/// Reports each code under the page that it stands on, as it is asked to.
fn read_faithfully(request: &ModelRequest) -> Reply {
    let text = request.texts().pop().unwrap();
    let notes = text.split("[PDF page ").skip(1).filter_map(|under| {
        let (page, text) = under.split_once(']')?;
        Some(format!("{} (page {page})", text.lines().find(|line| line.contains("code is"))?))
    });
    say(&Some(notes.collect::<Vec<_>>().join("\n")).filter(|notes| !notes.is_empty()).unwrap_or("NONE.".into()))
}

async fn facts_from_all_of_sixty_pages_reach_an_8k_window(t: &mut Test) -> Result<()> {
    const WINDOW: u32 = 8_192;
    t.configure(|settings| settings.models[0].context_tokens = Some(WINDOW)).await?;
    let facts = [(1, "The gate code is 4417."), (31, "The shed code is 9052."), (60, "The safe code is 2863.")];
    let page = |number: u32| {
        let filler = |line| {
            format!("Clause {number}.{line}: members shall keep the slipway clear and the boats tied up at all times.")
        };
        let fact = facts.iter().filter(|(page, _)| *page == number).map(|(_, fact)| (*fact).to_owned());
        pdf::Page::Lines((1..=40).map(filler).chain(fact).collect())
    };
    let rules =
        behind_sign_in(&t.site, "/rules.pdf", file("application/pdf", pdf::write((1..=60).map(page).collect(), "")));
    t.model.policy(move |request| match request.last() {
        _ if request.tools().is_empty() => read_faithfully(request),
        last if last.contains("Notes:") => say(last.split_once("Notes:").unwrap().1),
        last if last.contains("with question") => {
            call("read_pdf", json!({ "url": rules, "question": "What are the codes?" }))
        }
        _ => call("read_pdf", json!({ "url": rules })),
    });
    let mut chat =
        t.send(&sign_in(t, &t.site, "<a href=/rules.pdf>Rules</a>").await?, "What are the codes?", Mode::Ask).await?;
    let run = Run::finish(&mut chat, Decision::Deny).await?.succeeded()?;
    facts.iter().for_each(|(page, fact)| has(&run.answer, &format!("{fact} (page {page})")));
    assert!(!run.answer.contains("NONE"));

    let requests = t.model.requests();
    let largest = requests.iter().map(|it| tests::tokens::o200k(&format!("{}{}", it.text(), it.body["tools"]))).max();
    assert!(largest < Some(WINDOW as usize), "{largest:?}");
    let parts = requests.iter().filter(|request| request.tools().is_empty()).count();
    assert!(parts > 5 && chat.deltas.contains(&Delta::Progress(format!("Reading part {parts} of {parts}"))), "{parts}");
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/rules.pdf").count(), 1);
    Ok(())
}

in_both!(
    a_table_is_collected_and_an_invoice_is_read_and_passed_on,
    prices_from_four_shops_go_into_one_sheet,
    facts_from_all_of_sixty_pages_reach_an_8k_window,
);
