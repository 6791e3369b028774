//! Which element a text, a name or a number leads to, and what is said when none does.

use super::*;
use protocol::port::PutWorkflow;
use tests::Control;
use tests::scenarios::files::file_contents;

/// The number on the line of a result that has `words`.
fn number_by(text: &str, words: &str) -> Result<String> {
    let line = text.lines().find(|line| line.starts_with('[') && line.contains(words));
    Ok(line.and_then(|line| line[1..].split(']').next()).with_context(|| format!("no {words} in {text}"))?.to_owned())
}

async fn every_refusal_offers_numbers_that_work(t: &mut Test) -> Result<()> {
    let html = "<div id=app></div><label>Query <input id=query placeholder='Search mail'></label><button id=save>Save changes</button>
        <script>
          const card = name => `<div><h3>${name}</h3>${'<p>Detail</p>'.repeat(7)}<div><span id=${name}>Archive</span></div></div>`;
          const draw = names => app.innerHTML = names.map(card).join('');
          draw(['Ada', 'Bob']);
          onclick = event => log.push(event.target.id);
        </script>";
    let (tab, mut p) = start(t, html).await?;
    let several = refused(&mut p, "click", json!({ "text": "Archive" })).await?;
    tab.eval("draw(['Bob', 'Cy'])").await?;
    click(&mut p, &number_by(&several, "Bob")?).await?;
    has(&refused(&mut p, "click_ax", json!({ "ref": number_by(&several, "Ada")? })).await?, "no longer");
    p.ok("click", json!({ "text": "Archive", "near": "cy" })).await?;
    let elsewhere = refused(&mut p, "click", json!({ "selector": "span", "near": "Di" })).await?;
    click(&mut p, &number_by(&elsewhere, "Bob")?).await?;
    p.ok("click", json!({ "text": "Search mail" })).await?;
    let missed = refused(&mut p, "click", json!({ "text": "Save the changes" })).await?;
    click(&mut p, &number_by(missed.split_once("Closest: ").context("nothing is offered")?.1, "Save changes")?).await?;
    assert_eq!(log(&tab).await?, json!(["Bob", "Cy", "Bob", "query", "save"]));
    Ok(())
}

async fn what_was_not_searched_is_not_called_absent(t: &mut Test) -> Result<()> {
    let frame = |at| format!("<iframe width=40 height=20 srcdoc={}></iframe>", if at == 90 { "walrus" } else { "x" });
    let (_, mut p) = start(t, &(1..=100).map(frame).collect::<String>()).await?;
    for text in [
        p.ok("find", json!({ "text": "walrus" })).await?,
        refused(&mut p, "click", json!({ "text": "narwhal" })).await?,
        refused(&mut p, "wait_for_element", json!({ "text": "narwhal", "seconds": 0.001 })).await?,
    ] {
        has(&text, "Not searched: ");
        has(&text, " unreadable frames");
        lacks(&text, "No match");
    }
    Ok(())
}

async fn numbers_hold_through_a_batch_that_draws_the_page_anew(t: &mut Test) -> Result<()> {
    let html = "<div id=app></div><script>
        const draw = () => app.innerHTML = `<a href=# id=inbox>Inbox ${4 - log.length}</a>` + ['Home', 'Work', 'Club'].map(title =>
          `<section><h2>${title}</h2><p>${log.length} changes</p><button id=${title}>Edit</button></section>`).join('');
        onclick = event => { log.push(event.target.id); draw() };
        draw()</script>";
    let (tab, mut p) = start(t, html).await?;
    let then_click = |reply: Reply, number| reply.call("click_ax", json!({ "ref": number }));
    p.reply([2, 4, 3, 1].into_iter().fold(Reply::default(), then_click)).await?;
    assert_eq!(log(&tab).await?, json!(["Home", "Club", "Work", "inbox"]));
    Ok(())
}

async fn a_cells_number_does_not_move_to_another_row_of_ag_grid(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&["ag-grid-community@32.3.9"])?;
    let html = "<script src=/npm/ag-grid-community/dist/ag-grid-community.min.js></script>
        <div id=grid class=ag-theme-quartz style='height: 300px'></div><script>
        agGrid.createGrid(grid, {
          columnDefs: [{ field: 'kind' }, { field: 'sku' }, { field: 'stock' }],
          rowData: Array.from({ length: 70 }, (_, at) => ({ kind: 'Bolt', sku: `SKU-${at}`, stock: at % 40 == 2 ? 3 : 100 + at })),
          onCellClicked: cell => log.push(cell.data.sku),
        })</script>";
    let tab = t.page(format!("<script>var log = []</script>{html}")).await?;
    tab.wait_for("document.querySelector('[row-index=\"2\"] .ag-cell') !== null").await?;
    let mut p = t.drive(&tab, Mode::Act).await?;
    let cell = number(&p, "gridcell", "3")?;
    p.ok("scroll", json!({ "to_text": "SKU-42" })).await?;
    for _ in 0..2 {
        refused(&mut p, "click_ax", json!({ "ref": cell })).await?;
    }
    p.ok("click", json!({ "text": "3", "near": "SKU-42" })).await?;
    tab.wait_for("log.length > 0").await?;
    assert_eq!(log(&tab).await?, json!(["SKU-42"]));
    Ok(())
}

async fn controls_are_named_by_the_labels_and_rows_beside_them(t: &mut Test) -> Result<()> {
    let mut p = t.drive(&t.open("/acting/unlabelled.html").await?, Mode::Act).await?;
    let names: Vec<_> = Control::all_in(&p.view()).into_iter().map(|control| control.name).collect();
    assert_eq!(
        names,
        ["Due", "Email alerts", "Dark mode", "Ada Lovelace", "star: Ada Lovelace", "Bo", "star: Bo", "Save"]
    );
    has(&p.view(), "placeholder=\"YYYY-MM-DD\"");
    set(&mut p, "Due", "2030-12-31").await?;
    has(&set(&mut p, "Bo", "true").await?, "checkbox in \"Bo Dues\" is on.");
    for control in ["Email alerts", "Dark mode", "star: Bo", "Save"] {
        click(&mut p, control).await?;
    }
    p.finish().await?;

    // This workflow does the same, and has the names that the controls had before labels and rows named them.
    let stored = include_str!("../../fixtures/stored/workflow-unlabelled-v1.json");
    let file = file_contents("", stored.replace("https://club.example", &t.site.url("")));
    let saved = t.session.port().await?.request(PutWorkflow { id: None, file }).await?;
    tests::club::replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    let expected = json!({ "due": "2030-12-31", "x2": "on", "clicks": "alerts dark star " });
    assert_eq!(t.site.posts().iter().map(|post| json!(post.form())).collect::<Vec<_>>(), [expected.clone(), expected]);
    Ok(())
}

async fn a_workflow_finds_one_of_several_equal_texts_again(t: &mut Test) -> Result<()> {
    let page = |names: [&str; 2]| {
        let rows = names.map(|name| format!("<tr><td>{name}<td><span id={name}>Open</span>")).concat();
        t.site.page(
            "/rows",
            format!("<table>{rows}</table><script>onclick = event => location = '/' + event.target.id</script>"),
        )
    };
    t.site.page("/Bob", "<h1>Profile</h1>");
    let script = [call("click", json!({ "text": "Open", "near": "Bob" })), done("Opened.")];
    let saved = tests::scenarios::rows::record(t, &page(["Ada", "Bob"]), script).await?;
    page(["Bob", "Cy"]);
    tests::club::replay(t, &saved, &[], Decision::Task).await?.succeeded()?;
    assert_eq!(t.site.requests().iter().filter(|request| request.path == "/Bob").count(), 2);
    Ok(())
}

in_both!(
    a_workflow_finds_one_of_several_equal_texts_again,
    every_refusal_offers_numbers_that_work,
    what_was_not_searched_is_not_called_absent,
    numbers_hold_through_a_batch_that_draws_the_page_anew,
    a_cells_number_does_not_move_to_another_row_of_ag_grid,
    controls_are_named_by_the_labels_and_rows_beside_them,
);
