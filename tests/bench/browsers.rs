//! A benchmark's browser: the option that chooses it, how it starts, and how it is cleared.

use protocol::port::NewConversation;
use tests::prelude::*;

#[derive(clap::Args)]
pub struct Browsers {
    /// Only this browser
    #[arg(long, value_name = "chrome|firefox")]
    browser: Option<Browser>,
}

impl Browsers {
    pub fn chosen(self) -> Vec<Browser> {
        self.browser.map_or(Browser::ALL.to_vec(), |browser| vec![browser])
    }
}

/// A switch with which Chromium reaches only this machine.
pub const LOOPBACK_ONLY: &str =
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1";

/// The browser resolves no name, in case a page still names another site.
pub fn offline() -> Launch {
    Launch {
        chrome_args: vec![LOOPBACK_ONLY.into()],
        firefox_prefs: [("network.dns.disabled".to_owned(), json!(true))].into_iter().collect(),
        ..Launch::default()
    }
}

/// Also those whose pages would ask whether to leave, which in Chrome stops `tabs.remove`.
pub async fn close_tabs(t: &Test) -> Result<()> {
    if t.browser == Browser::Firefox {
        return t.session.reset().await;
    }
    let (mut port, targets) = (t.session.port().await?, t.session.api("debugger.getTargets", json!([])).await?);
    for tab in t.session.tabs().await? {
        port.request(NewConversation { tab: tab.id }).await?;
        for target in targets.as_array().into_iter().flatten().filter(|target| target["tabId"] == tab.id.0) {
            t.session.cdp("Target.closeTarget", json!({ "targetId": target["id"] })).await?;
        }
    }
    wait::until("the tabs to close", async || Ok(t.session.tabs().await?.is_empty().then_some(()))).await
}
