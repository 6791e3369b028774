//! Has a form's page make way for the form's file in Firefox, and brings it back.

use super::super::content_script::{ask_if_present, ask_injecting};
use super::super::session::Session;
use crate::time::timeout;
use gloo_timers::future::TimeoutFuture;
use host::PageError;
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
    pub async fn ask(session: &Session, tab: TabId) -> Option<Self> {
        if session.state(|state| state.tab(tab).is_none_or(|tab| tab.is_unrepeatable)) {
            return None;
        }
        let fields = timeout(ASK_TIMEOUT_MS, ask_if_present(tab, FrameId::TOP, StepAside)).await?.ok()??;
        Some(Self { tab, url: tabs::get(tab).await.ok()?.url, fields })
    }

    /// Goes back from the file at this address, unless the tab has been sent elsewhere meanwhile.
    pub async fn come_back(self, session: &Session, file_url: &str) {
        let tab = self.tab;
        // `None` once the tab has closed.
        let loaded_url = async || loop {
            match tabs::get(tab).await.ok()? {
                now if now.is_loading() => TimeoutFuture::new(POLL_MS).await,
                now => break Some(now.url),
            }
        };
        let go_back = async {
            let is_at_file = async || {
                let is_there = loaded_url().await?.split('#').next() == Some(file_url);
                // A form may post to its own page's address.
                Some(is_there && ask_injecting(tab, GetDocumentType).await.is_ok_and(|it| it == "text/plain"))
            };
            if is_at_file().await? {
                tabs::go_back(tab).await.ok()?;
            }
            while is_at_file().await? {
                TimeoutFuture::new(POLL_MS).await;
            }
            let restore = async || ask_injecting(tab, RestoreFields(self.fields.clone())).await;
            while loaded_url().await? == self.url && matches!(restore().await, Ok(false) | Err(PageError::Stale)) {
                TimeoutFuture::new(POLL_MS).await;
            }
            Some(())
        };
        // The run's next look shows whatever page the tab then has.
        timeout(RETURN_TIMEOUT_MS, go_back).await;
        session.state(|state| state.tab(tab).map(|tab| tab.is_aside = false));
    }
}
