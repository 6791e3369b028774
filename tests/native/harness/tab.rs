//! The counterpart of `runner::Tab`.

use anyhow::{Result, anyhow};
use fakes::FakeBrowser;
use protocol::ids::TabId;
use runner::wait;
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone)]
pub struct Tab {
    pub id: TabId,
    browser: Rc<FakeBrowser>,
}

impl Tab {
    pub(super) fn new(browser: Rc<FakeBrowser>, id: TabId) -> Self {
        Self { id, browser }
    }

    /// Loads `url` as if the user had typed it.
    pub async fn goto(&self, url: &str) -> Result<()> {
        self.browser.load(self.id, url.parse()?)?;
        let loaded = async { Ok(self.browser.until_loaded(self.id).await?) };
        wait::within(wait::TIMEOUT, &format!("{url} to load"), loaded).await
    }

    pub async fn url(&self) -> Result<String> {
        Ok(self.browser.tab_info(self.id)?.url)
    }

    pub async fn close(&self) -> Result<()> {
        self.browser.close_tab(self.id);
        Ok(())
    }

    /// Runs the body of an async function in the page, and returns its result as JSON.
    pub async fn eval(&self, body: &str) -> Result<Value> {
        let result =
            async { self.browser.evaluate(self.id, body).await.map_err(|thrown| anyhow!("the script threw {thrown}")) };
        wait::within(wait::TIMEOUT, "a script in the page", result).await
    }
}
