//! Long runs in several tabs at once: whether each ends right, and how the background's memory grows.

use anyhow::ensure;
use futures::future::try_join_all;
use std::collections::HashMap;
use tests::ExtensionCopy;
use tests::prelude::*;

const TABS: usize = 5;
const STEPS: usize = 200;
const MAX_MEMORY_MB: f64 = 128.0;
/// What the second round may add to the first, as a share of it.
const MAX_GROWTH_RATIO: f64 = 0.1;
pub const REPORT_MEMORY: &str = "import init from './pkg/background.js';
    api.runtime.onMessage.addListener((_message, _sender, reply) => {
      init().then(module => reply(module.memory.buffer.byteLength));
      return true;
    });";

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value = "chrome", value_name = "chrome|firefox")]
    browser: Browser,
}

/// WASM memory never shrinks, so a leak shows as growth in a second round of the same work.
pub async fn run(Options { browser }: Options) -> Result<()> {
    let copy = ExtensionCopy::with(browser, REPORT_MEMORY)?;
    let t = Test::start(browser, &copy.launch()).await?;
    t.configure(|settings| settings.step_limit = STEPS as u32).await?;
    let memory = async || memory_mb(&t).await;
    println!("{browser}, at the start: {:.1} MB", memory().await?);
    let mut sizes = Vec::new();
    for number in 1..=2 {
        round(&t).await?;
        sizes.push(memory().await?);
        println!("round {number}: {TABS} tabs of {STEPS} steps ended right, {:.1} MB", sizes[number - 1]);
        t.session.reset().await?;
    }
    ensure!(
        sizes[1] < MAX_MEMORY_MB && sizes[1] <= sizes[0] * (1.0 + MAX_GROWTH_RATIO),
        "the memory does not level off under {MAX_MEMORY_MB} MB"
    );
    Ok(())
}

/// Of the background's WASM, in an extension that has [`REPORT_MEMORY`].
pub async fn memory_mb(t: &Test) -> Result<f64> {
    let bytes = t.session.api("runtime.sendMessage", json!(["memory"])).await?;
    Ok(bytes.as_f64().context("the background gave no figure")? / f64::from(1 << 20))
}

async fn round(t: &Test) -> Result<()> {
    let mut steps = HashMap::new();
    t.model.policy(move |request| {
        let text = request.text();
        let baskets: Vec<_> = (0..TABS).filter(|tab| text.contains(&format!("basket-{tab}"))).collect();
        let step = steps.entry(baskets.clone()).and_modify(|step| *step += 1).or_insert(1);
        match baskets.len() {
            1 if *step == STEPS => done("Full."),
            1 if *step % 10 == 0 => call("get_accessibility_tree", json!({ "scope": "page" })),
            1 => call("click_ax", json!({ "ref": "Add" })),
            _ => Reply::error(400, "the request is about more than one tab, or none"),
        }
    });
    let goods: String = (0..300).map(|item| format!("<li><a href=/{item}>Article {item}</a> in stock")).collect();
    let run = async |number: usize| {
        let site = Site::start()?;
        let add = "<button onclick=\"count.textContent++; fetch('/add', { method: 'POST' })\">Add</button>";
        let tab =
            t.open(&site.page("/", format!("<h1>basket-{number}</h1><p id=count>0</p>{add}<ul>{goods}</ul>"))).await?;
        t.act(&tab, &format!("Fill basket-{number}")).await?.succeeded()?;
        let (got, due) = (site.posts().len(), STEPS - STEPS / 10);
        ensure!(got == due, "tab {number} added {got} times, not {due}");
        Ok(())
    };
    try_join_all((0..TABS).map(run)).await.map(drop)
}
