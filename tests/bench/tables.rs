//! How the time and the memory of `save_data` grow from 500 rows to 5,000, in software that others wrote.

use crate::soak::{REPORT_MEMORY, memory_mb};
use anyhow::ensure;
use tests::ExtensionCopy;
use tests::long_tables::Software;
use tests::prelude::*;

const SIZES: [usize; 2] = [500, 5_000];
const TARGET: f64 = 12.0;

/// WASM memory never shrinks, so each table gets a browser of its own, and the memory afterwards is the peak.
pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let mut met = true;
    for browser in browsers {
        let copy = ExtensionCopy::with(browser, REPORT_MEMORY)?;
        for software in Software::ALL {
            let mut costs = Vec::new();
            for rows in SIZES {
                let t = Test::start(browser, &copy.launch()).await?;
                t.configure(|_| {}).await?;
                let seconds = software.open(&t, rows).await?.save_and_check(&t).await? as f64 / 1000.0;
                costs.push((seconds, memory_mb(&t).await?));
                t.session.quit().await?;
            }
            let ((few_s, few_mb), (many_s, many_mb)) = (costs[0], costs[1]);
            let (time, memory) = (many_s / few_s, many_mb / few_mb);
            println!(
                "{browser}, {software:?}: every row is right. Time {time:.1}× ({many_s:.1} s against {few_s:.1}), \
                 memory {memory:.1}× ({many_mb:.1} MB against {few_mb:.1})"
            );
            met &= time <= TARGET && memory <= TARGET;
        }
    }
    ensure!(met, "a ratio is above {TARGET}");
    Ok(())
}
