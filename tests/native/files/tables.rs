//! What `save_data` takes for the rows, the columns and the cells of one page, and what it leaves out of a file.

use super::*;
use tests::long_tables::csv_lines;

/// Gives the result and the file's lines, with the site's address left out.
async fn save(t: &Test, html: &str, mut arguments: Value) -> Result<(String, String)> {
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    arguments["format"] = "csv".into();
    let result = model.ok("save_data", arguments).await?;
    model.finish().await?;
    Ok((result, csv_lines(t, "data.csv").await?.join("\n").replace(&t.site.url("/"), "/")))
}

async fn cells_hold_their_data_and_no_widgets(t: &mut Test) -> Result<()> {
    let cases = [
        (
            "<thead><tr><th><input type=checkbox><th><a href=?o>Boat</a> ▲<th>Paid<span class=sort-order>2</span>
             <tr><td><td><input value=Din><td><select><option>All</select><tbody>
             <tr><td><input type=checkbox checked><td>Dinghy <button aria-label=Edit></button><td><input type=checkbox checked>
             <tr><td><input type=checkbox><td>Canoe<td><img alt=No src=/no>
             <tfoot><tr><th><th>Boat<th>Paid",
            "Boat,Paid\nDinghy,checked\nCanoe,No",
        ),
        (
            "<tr><th rowspan=2>Port<th colspan=2>High<th colspan=2>Low<tr><th>Time<th>m<th>Time<th>cm
             <tr><td rowspan=2>Brest<td>a<td>b<td colspan=2>none<tr><td>c<td>d<td>e<td>f",
            "Port,High Time,m,Low Time,cm\nBrest,a,b,none,\nBrest,c,d,e,f",
        ),
        ("<tr><th>Boat<th>Crew<tr><td>Dinghy<td><table><tr><td>Ada<td>Bo</table><tr><td>Canoe<td>Cy", "Boat,Crew\nDinghy,Ada Bo\nCanoe,Cy"),
        ("<tr><th>Note<tr><td title='Varnish the whole hull twice'>Varnish the whole…<tr><td>Oil", "Note\nVarnish the whole hull twice\nOil"),
        (
            "<tr><th>Title<th>Date<tr><td>Tides<div class=row-actions><a href=/e>Edit</a></div><td>May",
            "Title,Date\nTides,May",
        ),
        (
            "<tr><th>Job<th>Paid<th>Plan
             <tr><td><label><input type=checkbox> Oil</label><td><label><input type=checkbox checked> Paid</label>
             <td><label><input type=radio name=a checked>Month</label> <label><input type=radio name=a>Year</label>
             <tr><td><label><input type=checkbox> Sand</label><td><label><input type=checkbox> Paid</label>
             <td><label><input type=radio name=b>Month</label> <label><input type=radio name=b checked>Year</label>",
            "Job,Paid,Plan\nOil,checked,Month\nSand,,Year",
        ),
        (
            "<tr><th>Job<th>Due<tr><td><label><input type=checkbox checked> Oil</label><td>May
             <tr><td><label><input type=checkbox> Sand</label><td>June",
            "Job,Job checked,Due\nOil,checked,May\nSand,,June",
        ),
    ];
    for (rows, due) in cases {
        let (result, saved) = save(t, &format!("<table>{rows}</table>"), json!({})).await?;
        assert_eq!((&*saved, result.contains("PARTIAL")), (due, false), "{result}");
    }
    let long = "word ".repeat(1000);
    let (_, saved) =
        save(t, &format!("<table><tr><th>A<th>B<tr><td>1<td>{long}<tr><td>2<td><pre>b</pre></table>"), json!({}))
            .await?;
    assert_eq!(saved, format!("A,B\n1,{}\n2,b", long.trim()));
    Ok(())
}

async fn only_a_table_that_may_be_partial_is_called_so(t: &mut Test) -> Result<()> {
    let rows: String = (0..12).map(|at| format!("<tr><td>Boat {at}<td>A note that is long enough")).collect();
    let other = "<table><tr><th>A<tr><td>1<tr><td>2</table>";
    let cases = [
        ("TABLE<p>Showing 1 to 12 of 1,200 entries", "The page counts 1200 rows"),
        ("<p>Affichage de 1 à 12 sur 5 000 éléments</p>TABLE", "The page counts 5000 rows"),
        ("TABLE<p>共 120 条", "The page counts 120 rows"),
        ("<p>5000 users</p>TABLE", "The page counts 5000 rows"),
        ("TABLE<p class=paginator>77 boats", "The page counts 77 rows"),
        ("<div role=grid aria-rowcount=501>TABLE</div>", "The page counts 500 rows"),
        ("TABLE<p>Page 1 of 4", "More pages"),
        ("TABLE<p>Showing 12 of 40", "The page counts 40 rows"),
        ("<table><tr><th>A<th>B ROWS<tr><td>x<td>A note that is long enough to be…</table>", "cut 1 cell short"),
        ("TABLE<p>Showing 1 to 12 of 12 entries (filtered from 57 total entries) <a href=#>Next</a>", ""),
        ("<div role=grid aria-rowcount=13>TABLE</div><p>50 items per page. Last 30 days. 0 of 100 selected", ""),
        ("<h2>2024 Results</h2>TABLE<p>Sources <a href=#a>[1]</a> <a href=#b>[2]</a>", ""),
        ("TABLE<a href=/docs/install.html rel=next>Next</a>", ""),
        ("TABLE<button aria-expanded=false>Show more</button><button disabled>Next</button>", ""),
        ("TABLE OTHER<p>1 to 2 of 90 <a href=?page=2>Next</a>", ""),
        ("OTHER<p>1 to 2 of 90 <a href=?page=2>Next</a></p>TABLE", ""),
        ("<table><tr><th>A<th>B ROWS<tr><td>x<td>Wait…</table>", ""),
    ];
    for (html, reason) in cases {
        let page = html
            .replace("TABLE", "<table><tr><th>Boat<th>Note ROWS</table>")
            .replace("ROWS", &rows)
            .replace("OTHER", other);
        let (result, _) = save(t, &page, json!({})).await?;
        assert!(result.contains(reason) && result.contains("PARTIAL") != reason.is_empty(), "{html}: {result}");
    }
    Ok(())
}

async fn cards_are_rows_and_columns_can_be_chosen(t: &mut Test) -> Result<()> {
    let card = |name: &str, extra: &str| {
        format!(
            "<li class=card>{extra}<h3><a href=/{name}>{name}</a></h3><span class=a>Ash</span><span class=card-price>9</span><button>Buy</button>"
        )
    };
    let menu: String = (0..30).map(|at| format!("<li><a href=/{at}>Menu {at}</a>")).collect();
    let html = format!(
        "<nav><ul>{menu}</ul></nav><ul>{}{}{}</ul>",
        card("Oar", ""),
        card("Mast", "<span class=b>New</span>"),
        card("Keel", "")
    );
    let (result, saved) = save(t, &html, json!({})).await?;
    assert_eq!(saved, "text,title,text 2,price,url\n,Oar,Ash,9,/Oar\nNew,Mast,Ash,9,/Mast\n,Keel,Ash,9,/Keel");
    assert_contains(&result, r#"as "text", "title", "text 2", "price", "url""#);
    let (_, saved) = save(t, &html, json!({ "ref": "Mast", "columns": ["price as EUR", "url"] })).await?;
    assert_eq!(saved, "EUR,url\n9,/Oar\n9,/Mast\n9,/Keel");

    for (item, due) in [
        ("<li><label>BOX JOB</label>", "text,text checked\nOil,\nSand,checked\nRig,"),
        (
            "<li><div>BOX<label>JOB</label><button class=destroy></button></div>",
            "text,checked\nOil,\nSand,checked\nRig,",
        ),
        ("<li><p>Open</p><h3>JOB</h3>BOX", "text,title,checked\nOpen,Oil,\nOpen,Sand,checked\nOpen,Rig,"),
    ] {
        let to_do = |(job, state)| item.replace("JOB", job).replace("BOX", &format!("<input type=checkbox {state}>"));
        let to_dos = [("Oil", ""), ("Sand", "checked"), ("Rig", "")].map(to_do).concat();
        let (_, saved) = save(t, &format!("<ul>{to_dos}</ul>"), json!({})).await?;
        assert_eq!(saved, due);
    }

    let field = |name| format!("<div><label>{name} <input></label><div>Optional</div></div>");
    let form = ["From", "Group", "Since", "Until"].map(field).concat();
    let (_, saved) = save(t, &format!("<form>{form}</form><ul><li>Ada<li>Bo<li>Cy</ul>"), json!({})).await?;
    assert_eq!(saved, "text\nAda\nBo\nCy");

    let mut model = t.drive(&t.page(format!("{html}<a href=/2>Next</a>")).await?, Mode::Act).await?;
    let refusal =
        failed_call(&mut model, "save_data", json!({ "format": "csv", "pages": 5, "columns": ["Cost"] })).await?;
    assert_contains(&refusal, r#"There is no column "Cost". The columns are "text", "title""#);
    assert!(t.site.requests().iter().all(|request| request.path == "/"));
    Ok(())
}

async fn numbers_are_read_in_the_language_of_their_page(t: &mut Test) -> Result<()> {
    let table =
        "<tr><th>Ort<th>Einwohner<th>Zimmer<tr><td>Au<td>23.478<td>101,102,103<tr><td>Bü<td>12.500<td>201,202</table>";
    let cases = [
        (format!("<html lang=de><table>{table}"), json!(null), json!(12500)),
        (format!("<html lang=en><table lang=de>{table}"), json!(null), json!(12500)),
        (
            format!("<html lang=de><table>{table}"),
            json!([{ "Einwohner": "23.478" }, { "Einwohner": "12.500" }]),
            json!(12500),
        ),
        // These are the model's own numbers, whatever the tab shows.
        (
            format!("<html lang=de><table>{table}"),
            json!([{ "Einwohner": 1.5 }, { "Einwohner": 23.478 }]),
            json!(23.478),
        ),
        (
            format!("<html lang=de><table>{table}"),
            json!([{ "Einwohner": "0.25" }, { "Einwohner": "1.125" }]),
            json!(1.125),
        ),
    ];
    for (html, rows, due) in cases {
        let mut model = t.drive(&t.page(&html).await?, Mode::Act).await?;
        model.ok("save_data", json!({ "format": "json", "rows": rows })).await?;
        let saved: Value = serde_json::from_slice(&t.take_download("data.json").await?)?;
        assert_eq!(saved[1]["Einwohner"], due, "{html} {rows}");
        assert!(!rows.is_null() || saved[0]["Zimmer"] == "101,102,103", "{saved}");
        model.finish().await?;
    }
    Ok(())
}

async fn a_new_list_with_the_old_ids_gets_no_old_fields(t: &mut Test) -> Result<()> {
    let tab = t.page("<h1>Club</h1>").await?;
    let item = |fields: Value| json!({ "items": [{ "id": "1", "status": "processed", "fields": fields }] });
    let mut model = t.drive(&tab, Mode::Act).await?;
    model.ok("progress_update", item(json!({ "boat": "Tern" }))).await?;
    model.finish().await?;

    let (mut model, mut crew) = (t.drive(&tab, Mode::Act).await?, item(json!({ "crew": "Ada" })));
    assert_contains(&failed_call(&mut model, "progress_update", crew.clone()).await?, "an earlier task");
    crew["replace"] = true.into();
    model.ok("progress_update", crew).await?;
    model.ok("save_data", json!({ "format": "csv", "rows": "ledger" })).await?;
    assert_eq!(csv_lines(t, "data.csv").await?, ["id,crew", "1,Ada"]);
    Ok(())
}

async fn abandoned_rows_and_an_earlier_ledger_enter_no_file(t: &mut Test) -> Result<()> {
    let tab = t.page("<div><b style=display:inline-block>Home</b><b style=display:inline-block>Shop</b><b style=display:inline-block>Help</b></div>").await?;
    let save = |rows: Value, name: &str, more| json!({ "format": "csv", "rows": rows, "filename": name, "more": more });
    let item = |id: &str, status: &str| json!({ "items": [{ "id": id, "status": status }] });
    let mut model = t.drive(&tab, Mode::Act).await?;
    model.ok("save_data", save(json!([{ "boat": "Old" }]), "", true)).await?;
    model.ok("progress_update", item("old", "processed")).await?;
    model.finish().await?;

    let mut model = t.drive(&tab, Mode::Act).await?;
    assert_contains(&failed_call(&mut model, "save_data", json!({ "format": "csv" })).await?, "There is no table");
    assert_contains(&failed_call(&mut model, "save_data", save("ledger".into(), "", false)).await?, "whole ledger");
    assert_contains(&model.ok("save_data", save(json!([{ "boat": "New" }]), "a", false)).await?, "earlier task held");
    assert_eq!(csv_lines(t, "a.csv").await?, ["boat", "New"]);
    // Within a task, rows wait for the file that they were held for.
    model.ok("save_data", save(json!([{ "boat": "Held" }]), "b", true)).await?;
    assert_contains(&model.ok("save_data", save(json!([{ "boat": "Other" }]), "c", false)).await?, "stay held");
    model.ok("save_data", save(json!([{ "crew": "Ada" }]), "", false)).await?;
    model.ok("save_data", save(json!([{ "fee": "95" }]), "B.csv", false)).await?;
    for (name, due) in [("c.csv", "boat Other"), ("data.csv", "crew Ada"), ("B.csv", "boat,fee Held, ,95")] {
        assert_eq!(csv_lines(t, name).await?.join(" "), due);
    }
    model.ok("progress_update", item("first", "processed")).await?;
    model.ok("progress_update", item("second", "pending")).await?;
    model.finish().await?;

    // This task goes on with the list that the one before left unfinished.
    let mut model = t.drive(&tab, Mode::Act).await?;
    model.ok("progress_update", item("second", "processed")).await?;
    for (rows, due) in [("ledger", "id first second"), ("whole ledger", "id old first second")] {
        model.ok("save_data", save(rows.into(), "d", false)).await?;
        assert_eq!(csv_lines(t, "d.csv").await?.join(" "), due);
    }
    Ok(())
}

async fn renaming_a_column_does_not_unmask_a_short_secret(t: &mut Test) -> Result<()> {
    let secret = protocol::settings::Secret { name: "pin".into(), origin: t.site.origin(), value: "2027".into() };
    t.configure(|settings| settings.secrets = vec![secret]).await?;
    let html = "<table><tr><th>Door<th>PIN<tr><td>Shed<td>2027</table>";
    assert_eq!(save(t, html, json!({ "columns": ["PIN as Year"] })).await?.1, "Year\n{{secret:pin}}");
    Ok(())
}

natively!(
    renaming_a_column_does_not_unmask_a_short_secret,
    cells_hold_their_data_and_no_widgets,
    only_a_table_that_may_be_partial_is_called_so,
    cards_are_rows_and_columns_can_be_chosen,
    numbers_are_read_in_the_language_of_their_page,
    a_new_list_with_the_old_ids_gets_no_old_fields,
    abandoned_rows_and_an_earlier_ledger_enter_no_file,
);
