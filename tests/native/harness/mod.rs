//! Runs a test on the doubles in `crates/fakes`, with the same methods as the browser tests have.
//!
//! Time is virtual: the clock stands still while any task can run, and then jumps to the next timer.

mod session;
mod tab;

pub use session::Session;
pub use tab::Tab;

use anyhow::{Result, ensure};
use fakes::FakeExtension;
use protocol::ids::TabId;
use runner::{Port, wait};
use std::time::Duration;
use tests::{Harness, MemoryNetwork, MockModel, Site};

/// In virtual time. It is long enough for a test to sleep until a scheduled job is due.
const TEST_TIMEOUT: Duration = Duration::from_hours(60 * 24);

/// What nearly every test needs.
pub mod prelude {
    pub use super::Test;
    pub(crate) use super::natively;
    pub use tests::common::*;
}

/// Declares the test `NAME::native` for each `async fn NAME(t: &mut Test) -> Result<()>`.
macro_rules! natively {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn native() -> anyhow::Result<()> {
                crate::harness::run_case(super::$name)
            }
        }
    )+};
}
pub(crate) use natively;

pub struct Test {
    pub session: Session,
    /// For a second site, call [`Site::start`].
    pub site: Site,
    /// The only model in the settings at first.
    pub model: MockModel,
}

pub fn run_case(case: impl AsyncFnOnce(&mut Test) -> Result<()>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let session = Session::new(FakeExtension::start(MemoryNetwork::install()));
        let mut test = Test { session, site: Site::start()?, model: MockModel::start()? };
        test.configure(|_| {}).await?;
        let outcome = wait::within(TEST_TIMEOUT, "the test to end", case(&mut test)).await;
        test.session.extension.stop_worker();
        // A fault of the page or of the model's script is the cause of whatever failed after it.
        let faults = test.session.extension.faults();
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        test.model.verify().and(outcome)
    })
}

impl Harness for Test {
    type Tab = Tab;

    fn site(&self) -> &Site {
        &self.site
    }

    fn model(&self) -> &MockModel {
        &self.model
    }

    fn tab_id(tab: &Tab) -> TabId {
        tab.id
    }

    async fn port(&self) -> Result<Port> {
        self.session.port().await
    }

    async fn open_url(&self, url: &str) -> Result<Tab> {
        self.session.open(url).await
    }

    async fn close_tabs(&self) -> Result<()> {
        self.session.reset().await
    }

    async fn take_download(&self, ending: &str) -> Result<Vec<u8>> {
        let take = async || Ok(self.session.extension.browser.take_download(ending));
        wait::until(&format!("a download named *{ending}"), take).await
    }

    async fn kill_worker(&self) -> Result<()> {
        self.session.kill_worker().await
    }
}
