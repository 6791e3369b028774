//! One task that saves a workbook, and downloads, reads and uploads a PDF.

use super::*;
use protocol::cards::Effect;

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
        file_response("application/octet-stream", invoice.clone()).header("content-disposition", disposition),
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
    assert_contains(&model.ok("read_downloaded_file", json!({ "file": 1 })).await?, "Zoë & 世界 1");

    assert_contains(&model.ok("download_files", json!({ "urls": ["/invoice"] })).await?, "file 2");
    assert_eq!(t.take_download("Invoice_ 41.pdf").await?, invoice);
    assert_contains(&model.ok("read_pdf", json!({ "file": 2 })).await?, "[PDF page 2]\nAmount due: 1,284.50 EUR");
    model.ok("navigate", json!({ "url": portal })).await?;
    model.ok("upload_file", json!({ "ref": "Receipt", "file": "invoice_ 41.pdf" })).await?;
    model.ok("click_ax", json!({ "ref": "Save" })).await?;
    assert_uploaded(&accountant.posts()[0], "Invoice_ 41.pdf", "application/pdf", &invoice);
    assert_eq!(card_effects(&model).last(), Some(&vec![Effect::Upload]));
    assert_eq!(card_effects(&model).len(), 3, "one for each site, and one for the upload");
    Ok(())
}

in_both!(a_table_is_collected_and_an_invoice_is_read_and_passed_on);
