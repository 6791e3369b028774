//! Has a form's page make way for the form's file in Firefox, and brings it back.

use super::super::content_script::ask_if_present;
use super::super::session::Session;
use crate::time::timeout;
use gloo_timers::future::TimeoutFuture;
use protocol::ids::{FrameId, TabId};
use protocol::resources::{FieldState, GetDocumentType, RestoreFields, StepAside};
use webext::tabs;

/// The answer is held meanwhile.
const ASK_TIMEOUT_MS: u32 = 2_000;
const RETURN_TIMEOUT_MS: u32 = 20_000;
const POLL_MS: u32 = 15;

/// A page that may be left.
pub struct Aside {
    tab: TabId,
    url: String,
    fields: Vec<FieldState>,
}

impl Aside {
    pub async fn ask(tab: TabId) -> Option<Self> {
        let fields = timeout(ASK_TIMEOUT_MS, ask_if_present(tab, FrameId::TOP, StepAside)).await?.ok()??;
        Some(Self { tab, url: tabs::get(tab).await.ok()?.url, fields })
    }

    /// Goes back from the file at this address, unless the tab has been sent elsewhere meanwhile.
    pub async fn come_back(self, session: &Session, file_url: &str) {
        let (tab, is_acted_on) = (self.tab, || session.state(|state| state.tab(self.tab)?.kind).is_some());
        // `None` once the tab has closed.
        let loaded_url = async || loop {
            match tabs::get(tab).await.ok()? {
                now if now.is_loading() => TimeoutFuture::new(POLL_MS).await,
                now => break Some(now.url),
            }
        };
        let go_back = async {
            let left = loaded_url().await.filter(|url| url.split('#').next() == Some(file_url))?;
            // The answer may have failed before it replaced a page that has the same address.
            let shown = ask_if_present(tab, FrameId::TOP, GetDocumentType).await;
            if shown.is_ok_and(|media_type| media_type != "text/plain") {
                return None;
            }
            let documents = || session.state(|state| Some(state.tab(tab)?.document_count));
            let before = documents();
            tabs::go_back(tab).await.ok()?;
            // A form may post to its own page's address.
            while loaded_url().await? == left && documents() == before && is_acted_on() {
                TimeoutFuture::new(POLL_MS).await;
            }
            while is_acted_on()
                && loaded_url().await? == self.url
                && ask_if_present(tab, FrameId::TOP, RestoreFields(self.fields.clone())).await != Ok(true)
            {
                TimeoutFuture::new(POLL_MS).await;
            }
            Some(())
        };
        // The run's next look shows whatever page the tab then has.
        timeout(RETURN_TIMEOUT_MS, go_back).await;
        session.state(|state| state.tab(tab).map(|tab| tab.is_aside = false));
    }
}
