//! Long pages, of which a capture after an action reads again only what is on screen or has changed.

use tests::prelude::*;
use tests::scenarios::large_pages::{GRID_PACKAGE, grid, long_table};

in_both!(changes_off_screen_are_seen_however_they_were_made, a_grid_says_each_thing_once_and_is_searched);
alike_in_both!(a_very_long_table_is_shown);

async fn changes_off_screen_are_seen_however_they_were_made(t: &mut Test) -> Result<()> {
    let rows: String =
        (0..400).map(|at| format!("<p id=r{at}><b>Row {at}</b> <input type=checkbox aria-label=Pick{at}>")).collect();
    let html = format!(
        "<!doctype html><style>#panel {{ display: none; position: fixed; top: 50px; right: 0 }} .quiet #r350 b {{ visibility: hidden }}
           body:has(#open:checked) #panel {{ display: block }}</style>
         <input type=checkbox id=open aria-label=Open><button>Idle</button><main id=list>{rows}</main>
         <footer><p>One<p>Two<p>Three<div id=panel>Fixed panel</div><p>Four</footer>"
    );
    let tab = t.page(html).await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    for (change, told) in [
        ("r300.firstChild.firstChild.data = 'Renamed'", "[off screen]\nRenamed"),
        ("r310.lastChild.checked = true", "checkbox \"Pick310\" checked"),
        ("r320.insertAdjacentHTML('afterend', '<p>Added')", "[off screen]\nAdded"),
        ("r330.remove()", "[off screen: 1 line has gone]"),
        ("r340.lastChild.ariaLabel = 'Chosen'", "checkbox \"Chosen\""),
        ("list.className = 'quiet'", "checkbox \"Pick350\""),
        ("document.getElementById('open').checked = true", "Fixed panel"),
        ("scrollTo(0, r200.offsetTop)", "Row 205"),
        ("scrollTo(0, r320.offsetTop)", "\nAdded\nRow 321"),
    ] {
        tab.eval(change).await?;
        let report = model.ok("wait_for_stable", json!({})).await?;
        assert!(report.contains(told) && !report.contains("new or changed"), "after {change}: {report}");
    }
    Ok(())
}

async fn a_grid_says_each_thing_once_and_is_searched(t: &mut Test) -> Result<()> {
    t.site.mount_npm(&[GRID_PACKAGE])?;
    let tab = t.page(grid(500)).await?;
    tab.wait_for("document.querySelector('.ag-cell') !== null").await?;
    let mut model = t.drive(&tab, Mode::Act).await?;
    let view = model.view();
    assert_eq!(["Sku", "Stock", "SKU-3"].map(|text| view.matches(text).count()), [1, 1, 1], "{view}");
    for row in [450, 499, 37] {
        let found = model.ok("scroll", json!({ "to_text": format!("SKU-{row}") })).await?;
        assert!(found.contains(&format!("Bolt {row}")), "{found}");
    }
    Ok(())
}

async fn a_very_long_table_is_shown(t: &mut Test) -> Result<()> {
    let model = t.drive(&t.page(long_table(60_000)).await?, Mode::Ask).await?;
    assert!(model.view().contains("link \"Row 3\""), "{}", model.view());
    Ok(())
}
