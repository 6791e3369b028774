//! Two actions on large pages, whose cost should follow what they change and not the page's size.

use super::ours;
use crate::browsers::offline;
use crate::stats::median;
use anyhow::ensure;
use std::path::Path;
use tests::prelude::*;
use tests::scenarios::large_pages::{GRID_PACKAGE, grid, long_table};

const ROUNDS: usize = 3;

/// Each measure, with this build's time and the other's, in milliseconds from the model's reply to its next request.
pub async fn compare(t: &Test, other: &Path) -> Result<[(&'static str, f64, f64); 2]> {
    let extension = other.canonicalize().with_context(|| format!("cannot find {}", other.display()))?;
    let other = Test::start(Browser::Chrome, &Launch { extension: Some(extension), ..offline() }).await?;
    Ok([
        ("A search for row 450 of a grid, against the other build", search(t).await?, search(&other).await?),
        ("A click in 20,000 rows, against the other build", click(t).await?, click(&other).await?),
    ])
}

async fn search(t: &Test) -> Result<f64> {
    t.site.mount_npm(&[GRID_PACKAGE])?;
    let tab = t.page(grid(500)).await?;
    tab.wait_for("document.querySelector('.ag-cell') !== null").await?;
    let (mut model, mut times) = (t.drive(&tab, Mode::Act).await?, Vec::new());
    for _ in 0..ROUNDS {
        model.ok("scroll", json!({ "percent": 0 })).await?;
        let found = ours::timed_call(&mut model, "scroll", json!({ "to_text": "SKU-450" })).await?;
        ensure!(found.text.contains("SKU-451"), "the row is not shown: {}", found.text);
        times.push(found.step_ms);
    }
    model.finish().await?;
    tab.close().await?;
    Ok(median(times))
}

/// The first click is not timed, as it needs approval.
async fn click(t: &Test) -> Result<f64> {
    let tab = t.page(long_table(20_000)).await?;
    let (mut model, mut times) = (t.drive(&tab, Mode::Act).await?, Vec::new());
    for row in 0..=ROUNDS {
        let clicked = ours::timed_call(&mut model, "click_ax", json!({ "ref": 2 * row + 2 })).await?;
        ensure!(clicked.text.contains(&format!("Editing Row {row}")), "the click is not seen: {}", clicked.text);
        times.extend((row > 0).then_some(clicked.step_ms));
    }
    model.finish().await?;
    tab.close().await?;
    Ok(median(times))
}
