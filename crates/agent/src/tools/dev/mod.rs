//! The tools of Dev mode, and what they share: finding an element, asking the page's hooks, and masking the answer.

pub mod inspect;
pub mod logs;
pub mod patch;
pub mod script;

use super::{Aim, Context, Done, Spec, ToolError};
use crate::dev::redact::Redactor;
use crate::host::{Browser, Inspector, PageError};
use crate::page::{Page, Ref, Target};
use futures::future::join_all;
use protocol::dev::{AskConfidences, AskHooks, Select};
use protocol::ids::{FrameId, NodeId, Origin};
use protocol::journal::{Effect, TargetRecord};
use protocol::model::Tier;
use protocol::page::{Ask, Identify, NodeAddress};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MOST_FRAMES: usize = 64;
const NO_HOOKS: &str = "This page cannot be followed from within, as it runs no scripts or interferes with ours.";

const fn spec(name: &'static str, description: &'static str, effects: &'static [Effect]) -> Spec {
    Spec { name, description, in_ask: false, tier: Tier::Mid, effects }
}

fn inspector(browser: &dyn Browser) -> Result<&dyn Inspector, ToolError> {
    browser.inspector().ok_or_else(|| ToolError::Failed("This browser cannot be inspected.".into()))
}

/// An element: a control, or whatever matches a selector. With both, the selector is matched within the control.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Which {
    r#ref: Option<Ref>,
    selector: Option<String>,
}

impl Which {
    fn selector(&self) -> Option<String> {
        self.selector.clone().filter(|selector| !selector.trim().is_empty())
    }

    async fn aim(&self, context: &mut Context) -> Result<Aim, ToolError> {
        if self.r#ref.is_none() && self.selector().is_none() {
            return Err(ToolError::Failed("Give a control as ref, or a CSS selector.".into()));
        }
        self.aim_or_root(context).await
    }

    /// A site that may not be read yet is asked nothing. The call is aimed again after its card.
    async fn aim_or_root(&self, context: &mut Context) -> Result<Aim, ToolError> {
        let aim = super::read::aim_at(context, self.r#ref.as_ref()).await?;
        let Some(origin) = aim.origins.first().filter(|origin| context.page.is_readable(origin)).cloned() else {
            return Ok(aim);
        };
        let (within, mut address) = match aim.target {
            Some(target) if self.selector().is_none() && !target.address.document.0.is_empty() => {
                return Ok(Aim::at(target));
            }
            Some(target) if !target.address.document.0.is_empty() => (Some(target.address.node), target.address),
            _ => (None, document_in(&context.page, FrameId::TOP, &origin).await?),
        };
        context.page.add_source(origin.clone());
        address.node = context.page.browser().ask_at(&address, Select { within, selector: self.selector() }).await?;
        let name = self.selector().unwrap_or_else(|| "html".to_owned());
        let record = TargetRecord { role: "element".into(), name, ..TargetRecord::default() };
        Ok(Aim::at(Target { address, origin, record }))
    }
}

/// The document in a frame, provided that it is of this site. Whatever is then asked of it is answered by that site.
async fn document_in(page: &Page, frame: FrameId, origin: &Origin) -> Result<NodeAddress, PageError> {
    let (browser, tab) = (page.browser(), page.tab());
    let document = browser.ask(tab, frame, Identify).await?;
    let is_there = browser.frames(tab).await?.iter().any(|it| it.id == frame && it.origin.as_ref() == Some(origin));
    is_there.then_some(NodeAddress { tab, frame, document, node: NodeId(0) }).ok_or(PageError::Stale)
}

/// The element that the gate let a call touch.
fn element(context: &Context, aim: Aim) -> Result<NodeAddress, PageError> {
    let target = aim.target.filter(|target| context.page.is_readable(&target.origin)).ok_or(PageError::Stale)?;
    context.page.add_source(target.origin);
    Ok(target.address)
}

/// The answer of each frame that may be read, the top one first. An inner frame that fails is left out.
async fn ask_frames<R: Ask + Clone>(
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
    join_all(readable.take(MOST_FRAMES).map(ask)).await.into_iter().flatten().collect()
}

/// What the hooks said, unless the page has garbled it.
fn heard<T: DeserializeOwned>(answer: Option<String>) -> Option<T> {
    serde_json::from_str(&answer?).ok()
}

async fn ask_hooks<T: DeserializeOwned>(page: &Page, at: &NodeAddress, question: AskHooks) -> Result<T, ToolError> {
    heard(page.browser().ask_at(at, question).await?).ok_or_else(|| ToolError::Failed(NO_HOOKS.into()))
}

/// Knows the stored secrets, and those of the page as it is now.
async fn redactor(context: &mut Context) -> Result<Redactor, PageError> {
    context.journal.learn_secrets(&context.page.take_secrets());
    let mut redactor = Redactor::new(context.journal.masks());
    ask_frames(&context.page, AskConfidences).await?.iter().for_each(|(.., told)| redactor.learn(told));
    Ok(redactor)
}

fn paged(context: &Context, cleaned: &str, page: Option<u32>) -> Result<Done, ToolError> {
    Ok(view::paged_text(cleaned, page.unwrap_or(1), context.budget_tokens)?.into())
}
