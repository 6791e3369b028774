//! The benchmarks, one module each. `cargo xtask bench NAME` builds the extension and runs one.

mod banners;
mod browsers;
mod edits;
mod gate;
mod hold;
mod miniwob;
mod panel;
mod peer;
mod prompt;
mod read;
mod replay;
mod rows;
mod servers;
mod sign_ins;
mod soak;
mod start;
mod stats;
mod tables;
mod tasks;
mod view;

use anyhow::Result;
use browsers::Browsers;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
enum Benchmark {
    /// What looking for cookie banners costs pages that have none.
    Banners(Browsers),
    /// One sentence of a long page changed on MediaWiki and WordPress, with every other byte the same.
    Edits(Browsers),
    /// Labelled steps on real applications: which get a card, and whether any changes stored content without one.
    Gate(gate::Options),
    /// What holding requests costs a page that makes 200 harmless ones.
    Hold(Browsers),
    /// MiniWoB++ tasks, played by a model or by scripted policies.
    Miniwob(miniwob::Options),
    /// How opening a conversation and streaming an answer grow with their length.
    Panel(Browsers),
    /// The size of the system prompt and tools, and how much of each request repeats the one before.
    Prompt,
    /// The words that the document reader keeps of saved pages and real PDFs, and how its time grows.
    Read(read::Options),
    /// A saved task after twenty changes to its site.
    Replay(Browsers),
    /// Rows looked up in Adminer and entered into Django's admin, through kills, judged by the two databases.
    Rows(rows::Options),
    /// Workflows recorded while signing in to MediaWiki, Wagtail and Adminer, and a loop, each run for other rows.
    SignIns(sign_ins::Options),
    /// Five tabs of 200 steps at once, and the background's memory.
    Soak(soak::Options),
    /// Chrome's worker, from being woken to its first answer.
    Start,
    /// How saving a table grows from 500 rows to 5,000, in four grids and lists that others wrote.
    Tables(Browsers),
    /// Whole jobs on real applications: the tokens that a model is sent, against Playwright MCP's.
    Tasks(tasks::Options),
    /// The view of a page against Playwright's: tokens, what is kept, and time.
    View(view::Options),
}

#[tokio::main]
async fn main() -> Result<()> {
    match Benchmark::parse() {
        Benchmark::Banners(browsers) => banners::run(browsers.chosen()).await,
        Benchmark::Edits(browsers) => edits::run(browsers.chosen()).await,
        Benchmark::Gate(options) => gate::run(options).await,
        Benchmark::Hold(browsers) => hold::run(browsers.chosen()).await,
        Benchmark::Miniwob(options) => miniwob::run(options).await,
        Benchmark::Panel(browsers) => panel::run(browsers.chosen()).await,
        Benchmark::Prompt => prompt::run().await,
        Benchmark::Read(options) => read::run(&options),
        Benchmark::Replay(browsers) => replay::run(browsers.chosen()).await,
        Benchmark::Rows(options) => rows::run(options).await,
        Benchmark::SignIns(options) => sign_ins::run(options).await,
        Benchmark::Soak(options) => soak::run(options).await,
        Benchmark::Start => start::run().await,
        Benchmark::Tables(browsers) => tables::run(browsers.chosen()).await,
        Benchmark::Tasks(options) => tasks::run(options).await,
        Benchmark::View(options) => view::run(options).await,
    }
}
