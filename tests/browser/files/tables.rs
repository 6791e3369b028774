//! Tables that need a real browser to be taken whole: those that draw only what is in view, or load as they are scrolled.

use super::*;
use crate::panel::{PanelExt, inspection};
use tests::long_tables::{Software, csv_lines, mount_libraries};
use words::t;

const AG_GRID: &str = "<!doctype html><script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script>
    <div id=grid class=ag-theme-quartz style='height: 400px; width: 700px'></div>";

fn row_count() -> usize {
    if tests::slow() { 5_000 } else { 220 }
}

async fn open_another_tab(t: &Test) -> Result<Tab> {
    t.open(&t.site.page("/front", "<h1>The user's page</h1>")).await
}

async fn virtual_lists_come_out_whole_in_front_and_behind(t: &mut Test) -> Result<()> {
    for (software, pane) in [(Software::AgGrid, ".ag-body-viewport"), (Software::TanStackVirtual, "#pane")] {
        let table = software.open(t, row_count()).await?;
        let position = format!("document.querySelector('{pane}').scrollTop");
        table.tab.eval(&format!("{position} = 1500")).await?;
        table.tab.wait_for("!document.body.innerText.includes('SKU-0')").await?;
        let start = table.tab.eval(&format!("return {position}")).await?;
        table.save_and_check(t).await?;
        assert_eq!(table.tab.eval(&format!("return {position}")).await?, start, "{software:?}");
        open_another_tab(t).await?;
        table.save_and_check(t).await?;
    }
    Ok(())
}

async fn paged_lists_come_out_whole(t: &mut Test) -> Result<()> {
    let table = Software::DataTables.open(t, row_count()).await?;
    open_another_tab(t).await?;
    table.save_and_check(t).await?;
    Software::DjangoAdmin.open(t, row_count()).await?.save_and_check(t).await.map(drop)
}

async fn a_grid_with_pinned_and_virtual_columns_filters_and_pages_is_read_as_shown(t: &mut Test) -> Result<()> {
    mount_libraries(&t.site)?;
    let script = "const letters = [...'abcdefgh'];
        agGrid.createGrid(grid, {
          columnDefs: [
            { field: 'id', pinned: 'left', width: 150, sort: 'desc', filter: true, floatingFilter: true },
            ...letters.map(field => ({ field, width: 150 })), { field: 'end', pinned: 'right', width: 80 },
          ],
          rowSelection: { mode: 'multiRow' }, pagination: true, paginationPageSize: 20,
          rowData: Array.from({ length: 35 }, (_, id) => ({ id, end: 'z', ...Object.fromEntries(letters.map(it => [it, it + id])) })),
        })";
    let tab = t.page(format!("{AG_GRID}<script>{script}</script>")).await?;
    tab.wait_for("document.body.innerText.includes('a34')").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let data = model.ok("extract_data", json!({ "kind": "tables" })).await?;
    assert_contains(&data, r#""H","End"],"rows":20,"partial":"The page counts 35 rows. More pages or loads follow."#);
    let result = model.ok("save_data", json!({ "format": "csv", "pages": 9 })).await?;
    assert!(!result.contains("PARTIAL"), "{result}");
    let row = |id: usize| format!("{id},{}z", ('a'..='h').map(|it| format!("{it}{id},")).collect::<String>());
    let due = std::iter::once("Id,A,B,C,D,E,F,G,H,End".to_owned()).chain((0..35).rev().map(row));
    assert_eq!(csv_lines(t, "data.csv").await?, due.collect::<Vec<_>>());
    Ok(())
}

async fn a_grid_that_fetches_its_rows_is_waited_for_and_a_failure_is_told(t: &mut Test) -> Result<()> {
    mount_libraries(&t.site)?;
    t.site.handle("/rows", |request| {
        let from: usize = request.field("from").unwrap().parse().unwrap();
        let rows: Vec<_> = (from..from + 40).map(|id| json!({ "id": id, "name": "Bolt" })).collect();
        let status = if from == 80 && request.field("broken").unwrap() == "true" { 500 } else { 200 };
        Response::new("application/json")
            .status(status)
            .delay(std::time::Duration::from_millis(150))
            .then(json!(rows).to_string())
    });
    for (is_broken, due) in [(false, 120), (true, 80)] {
        let script = format!(
            "agGrid.createGrid(grid, {{
               columnDefs: [{{ field: 'id' }}, {{ field: 'name' }}], rowModelType: 'infinite', cacheBlockSize: 40,
               datasource: {{ getRows: asked => fetch(`/rows?from=${{asked.startRow}}&broken={is_broken}`)
                 .then(async answer => answer.ok ? asked.successCallback(await answer.json(), 120) : asked.failCallback()) }},
             }})"
        );
        let tab = t.page(format!("{AG_GRID}<script>{script}</script>")).await?;
        tab.wait_for("document.body.innerText.includes('Bolt')").await?;
        let mut model = t.drive(&tab, Mode::Act).await?;
        let result = model.ok("save_data", json!({ "format": "csv" })).await?;
        assert_eq!((result.contains("PARTIAL"), result.contains("answered 500")), (is_broken, is_broken), "{result}");
        assert_eq!(csv_lines(t, "data.csv").await?[1..], (0..due).map(|id| format!("{id},Bolt")).collect::<Vec<_>>());
        model.finish().await?;
    }
    Ok(())
}

async fn endless_scrolling_is_noticed_and_followed_to_the_limit(t: &mut Test) -> Result<()> {
    t.site.serve("/more", Response::text("yes"));
    let html = "<!doctype html><style>#tiles { display: grid; grid-template-columns: 1fr 1fr } .tile { height: 150px }</style>
        <div id=tiles></div><div id=end style=height:1px></div><script>
        let count = 0;
        const tile = at => `<div class=tile><h3><a href=/oar/${at}>Oar ${at}</a></h3><p class=price>${at}</p><button>Buy</button></div>`;
        const add = () => { for (const last = count + 20; count < last; count++) tiles.insertAdjacentHTML('beforeend', tile(count)) };
        add();
        new IntersectionObserver(([seen]) => seen.isIntersecting && count < 100 && fetch('/more').then(add)).observe(end)</script>";
    // This one makes no request, and says only meanwhile that it is loading.
    let wait =
        "(end.append('Loading...'), new Promise(done => setTimeout(done, 1500))).then(() => end.replaceChildren())";
    let timed = &*html.replace("fetch('/more')", wait);
    for (html, pages, due, is_partial) in [(html, 1, 20, true), (timed, 2, 40, true), (html, 9, 100, false)] {
        let tab = t.page(html).await?;
        let mut model = t.drive(&tab, Mode::Act).await?;
        let result = model.ok("save_data", json!({ "format": "csv", "pages": pages })).await?;
        assert_eq!(
            [result.contains("More pages or loads follow"), result.contains("PARTIAL")],
            [is_partial; 2],
            "{result}"
        );
        let row = |at| format!("Oar {at},{at},{}", t.site.url(&format!("/oar/{at}")));
        let rows: Vec<_> = std::iter::once("title,price,url".to_owned()).chain((0..due).map(row)).collect();
        assert_eq!(csv_lines(t, "data.csv").await?, rows, "{result}");
        assert_eq!(tab.eval("return scrollY").await?, 0);
        model.finish().await?;
    }
    Ok(())
}

async fn ask_mode_extracts_a_virtual_list_whole(t: &mut Test) -> Result<()> {
    let table = Software::TanStackVirtual.open(t, 90).await?;
    let mut model = t.drive(&table.tab, Mode::Ask).await?;
    let tables = model.ok("extract_data", json!({ "kind": "tables" })).await?;
    let rows: Vec<Vec<String>> = tables.lines().skip(1).map(serde_json::from_str).collect::<Result<_, _>>()?;
    assert_eq!(rows, table.rows[1..], "{tables}");
    let lists = model.ok("extract_data", json!({ "kind": "lists" })).await?;
    assert!(lists.starts_with("{\"list\":\"\",\"items\":90}\n\"SKU-0 Bolt 0 0\""), "{lists}");
    Ok(())
}

async fn a_sign_that_a_style_sheet_draws_stays_with_its_number(t: &mut Test) -> Result<()> {
    let html = "<style>.loss::before { content: '-' } .rate::after { content: '%' } .name::before { content: '-' }</style>
        <table><tr><th>Boat<th>Change<th>Share
        <tr><td class=name>Tern<td class=loss>1.5<td><span class=rate>20</span><tr><td class=name>Gull<td>2.5<td class=rate>80</table>";
    let mut model = t.drive(&t.page(html).await?, Mode::Act).await?;
    model.ok("save_data", json!({ "format": "csv" })).await?;
    let file = String::from_utf8(t.take_download("data.csv").await?)?;
    assert_eq!(file.lines().skip(1).collect::<Vec<_>>(), ["Tern,-1.5,20%", "Gull,2.5,80%"]);
    Ok(())
}

async fn the_panel_shows_the_progress_and_that_a_file_is_partial(t: &mut Test) -> Result<()> {
    let (second, rows) =
        (Latch::default(), "<table><tr><th>Boat<th>Fee<tr><td>Dinghy<td>95<tr><td>Canoe<td>40</table>");
    t.site.serve("/2", Response::new("text/html").status(503).held(&second).then("Busy"));
    t.configure(|_| {}).await?;
    t.page(format!("<title>Fees</title>{rows}<p>1 to 2 of 120 <a href=/2>Next</a>")).await?;
    let panel = t.panel().await?;
    panel.wait_for_text(&t!("ideas")).await?;
    t.model.script([
        call("save_data", json!({ "format": "csv", "filename": "fees", "pages": 60 })),
        done("Saved a part."),
    ]);
    panel.act_on("Save the fees").await?;
    panel.press(&t!("approval-task")).await?;
    panel.wait_for_text(&t!("collecting-rows", rows = 2)).await?;
    second.open();
    panel.wait_for_end("Saved a part.").await?;
    let reasons = [t!("partial-stated", rows = 2, total = 120), t!("partial-page-not-read", page = 2)].join(" ");
    assert_eq!(panel.texts(".file .caveat").await?, [t!("partial", reasons = reasons)]);
    t.take_download("fees.csv").await?;
    inspection::check_screen(t, &panel, "partial-file").await
}

in_both!(
    a_sign_that_a_style_sheet_draws_stays_with_its_number,
    virtual_lists_come_out_whole_in_front_and_behind,
    paged_lists_come_out_whole,
    a_grid_with_pinned_and_virtual_columns_filters_and_pages_is_read_as_shown,
    endless_scrolling_is_noticed_and_followed_to_the_limit,
);
alike_in_both!(
    a_grid_that_fetches_its_rows_is_waited_for_and_a_failure_is_told,
    ask_mode_extracts_a_virtual_list_whole,
    the_panel_shows_the_progress_and_that_a_file_is_partial,
);
translated!(the_panel_shows_the_progress_and_that_a_file_is_partial);
