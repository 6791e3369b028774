//! What the tools of Dev mode share: finding an element, asking the page's hooks, and masking the answer.

use super::redact::Redactor;
use crate::context::Secrets;
use crate::declaration::Spec;
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use futures::future::join_all;
use host::{Browser, Inspector, PageError};
use page::{ActionError, Page, Ref, Target};
use protocol::cards::Effect;
use protocol::dev::{GetSensitiveValues, QueryHooks, QuerySelector};
use protocol::ids::{FrameId, NodeId, Origin};
use protocol::model::Tier;
use protocol::page::{ContentRequest, GetDocumentId, NodeAddress};
use protocol::target::TargetRecord;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MAX_FRAMES: usize = 64;
pub const NO_HOOKS: &str = "This page cannot be followed from within, as it runs no scripts or interferes with ours.";

pub const fn spec(name: &'static str, description: &'static str, effects: &'static [Effect]) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Mid, effects }
}

pub fn inspector(browser: &dyn Browser) -> Result<&dyn Inspector, ActionError> {
    browser.inspector().ok_or_else(|| ActionError::Failed("This browser cannot be inspected.".into()))
}

/// An element: a control, or whatever matches a selector. With both, the selector is matched within the control.
#[derive(Default, Deserialize, JsonSchema)]
pub struct ElementQuery {
    pub r#ref: Option<Ref>,
    pub selector: Option<String>,
}

impl ElementQuery {
    fn selector(&self) -> Option<String> {
        self.selector.clone().filter(|selector| !selector.trim().is_empty())
    }

    pub async fn resolve(&self, page: &mut Page) -> Result<CallTarget, ToolError> {
        if self.r#ref.is_none() && self.selector().is_none() {
            return Err(ToolError::Failed("Give a control as ref, or a CSS selector.".into()));
        }
        self.resolve_or_root(page).await
    }

    /// A site that may not be read yet is asked nothing. The call is resolved again after its card.
    pub async fn resolve_or_root(&self, page: &mut Page) -> Result<CallTarget, ToolError> {
        let target = CallTarget::control_or_tab(page, self.r#ref.as_ref()).await?;
        let Some(origin) = target.origins.first().filter(|origin| page.is_readable(origin)).cloned() else {
            return Ok(target);
        };
        let (within, mut address) = match target.element {
            Some(element) if self.selector().is_none() && !element.address.document.0.is_empty() => {
                return Ok(CallTarget::at(element));
            }
            Some(element) if !element.address.document.0.is_empty() => (Some(element.address.node), element.address),
            _ => (None, document_in(page, FrameId::TOP, &origin).await?),
        };
        page.add_source(origin.clone());
        address.node = page.browser().ask_at(&address, QuerySelector { within, selector: self.selector() }).await?;
        let name = self.selector().unwrap_or_else(|| "html".to_owned());
        let record = TargetRecord { role: "element".into(), name, ..TargetRecord::default() };
        Ok(CallTarget::at(Target { address, origin, record }))
    }
}

/// The document in a frame, provided that it is of this site. Whatever is then asked of it is answered by that site.
async fn document_in(page: &Page, frame: FrameId, origin: &Origin) -> Result<NodeAddress, PageError> {
    let (browser, tab) = (page.browser(), page.tab());
    let document = browser.ask(tab, frame, GetDocumentId).await?;
    let is_there = browser.frames(tab).await?.iter().any(|it| it.id == frame && it.origin.as_ref() == Some(origin));
    is_there.then_some(NodeAddress { tab, frame, document, node: NodeId(0) }).ok_or(PageError::Stale)
}

/// The element that the gate let a call touch.
pub fn element(page: &Page, target: CallTarget) -> Result<NodeAddress, PageError> {
    let element = target.element.filter(|element| page.is_readable(&element.origin)).ok_or(PageError::Stale)?;
    page.add_source(element.origin);
    Ok(element.address)
}

/// The answer of each frame that may be read, the top one first. An inner frame that fails is left out.
pub async fn ask_frames<R: ContentRequest + Clone>(
    page: &Page,
    request: R,
) -> Result<Vec<(Origin, NodeAddress, R::Reply)>, PageError> {
    let browser = page.browser();
    let frames = browser.frames(page.tab()).await?;
    let readable = frames.into_iter().filter_map(|it| Some((it.id, it.origin.filter(|it| page.is_readable(it))?)));
    let ask = async |(frame, origin): (FrameId, Origin)| {
        let answer = async {
            let address = document_in(page, frame, &origin).await?;
            let reply = browser.ask_at(&address, request.clone()).await?;
            page.add_source(origin.clone());
            Ok((origin, address, reply))
        };
        Some(answer.await).filter(|answer| answer.is_ok() || frame == FrameId::TOP)
    };
    join_all(readable.take(MAX_FRAMES).map(ask)).await.into_iter().flatten().collect()
}

/// What the hooks said, unless the page has garbled it.
pub fn parse_answer<T: DeserializeOwned>(answer: Option<String>) -> Option<T> {
    serde_json::from_str(&answer?).ok()
}

pub async fn ask_hooks<T: DeserializeOwned>(
    page: &Page,
    at: &NodeAddress,
    question: QueryHooks,
) -> Result<T, ActionError> {
    parse_answer(page.browser().ask_at(at, question).await?).ok_or_else(|| ActionError::Failed(NO_HOOKS.into()))
}

/// Knows the stored secrets, and those of the page as it is now.
pub async fn redactor(page: &mut Page, secrets: Secrets<'_>) -> Result<Redactor, PageError> {
    let mut redactor = Redactor::new(secrets.masks(page));
    ask_frames(page, GetSensitiveValues).await?.iter().for_each(|(.., told)| redactor.learn(told));
    Ok(redactor)
}

pub fn paged(page: &Page, cleaned: &str, number: Option<u32>) -> Result<ToolOutput, ToolError> {
    Ok(view::paged_text(cleaned, number.unwrap_or(1), page.budget_tokens())?.into())
}
