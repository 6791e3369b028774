//! What looking for cookie banners costs the steps on a page that has none, against the same steps with that turned off.

use crate::stats::median;
use anyhow::ensure;
use std::time::Instant;
use tests::prelude::*;

const ROUNDS: usize = 15;
const CLICKS: usize = 5;
const TARGET: f64 = 1.1;

const PAGES: [(&str, &str); 2] = [
    ("a link to its cookie policy", "<a href=/policy>Cookie policy</a>"),
    ("a sentence about cookies", "<p>These cookies keep for a week in a tin, if nobody finds the tin."),
];

pub async fn run(browsers: Vec<Browser>) -> Result<()> {
    let mut met = true;
    for browser in browsers {
        let t = Test::start(browser, &Launch::default()).await?;
        for (name, html) in PAGES {
            let (mut on, mut off) = (Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                on.push(time_steps(&t, html, true).await?);
                off.push(time_steps(&t, html, false).await?);
            }
            let (on, off) = (median(on), median(off));
            println!("{browser}, a page with {name}: {:.2}× ({on:.0} ms against {off:.0})", on / off);
            met &= on / off <= TARGET;
        }
    }
    ensure!(met, "a ratio is above {TARGET}");
    Ok(())
}

/// Loading the page, and a few clicks in it.
async fn time_steps(t: &Test, html: &str, is_on: bool) -> Result<f64> {
    t.configure(|settings| settings.decline_cookie_banners = is_on).await?;
    let items: String =
        (0..300).map(|number| format!("<li><a href=/item/{number}>Item {number}</a> in stock")).collect();
    let url = t.site.page(
        "/list",
        format!("{html}<button onclick='out.value++'>Count</button><output id=out>0</output><ul>{items}"),
    );
    let mut model = t.drive(&t.page("<button>Begin</button>").await?, Mode::Act).await?;
    // The first action has the card, and attaches the debugger.
    model.ok("click_ax", json!({ "ref": "Begin" })).await?;
    let began = Instant::now();
    model.ok("navigate", json!({ "url": url })).await?;
    for _ in 0..CLICKS {
        model.ok("click_ax", json!({ "ref": "Count" })).await?;
    }
    let took = began.elapsed().as_secs_f64() * 1000.0;
    model.finish().await?;
    t.close_tabs().await?;
    Ok(took)
}
