//! What a tool is. Offering, the gate, dispatch, workflows, the panel and the table in the docs all go by this.

use crate::context::{ToolContext, Workspace};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::recording::Recording;
use crate::schema;
use crate::target::CallTarget;
use async_trait::async_trait;
use protocol::cards::Effect;
use protocol::model::{Tier, ToolSchema};
use protocol::tools::ToolDisplay;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use transfers::ArgumentUse;

/// What every built-in tool must state. It has no defaults, so a tool does not compile without its effects.
pub struct Spec {
    pub name: &'static str,
    /// Every request pays for these words.
    pub description: &'static str,
    /// Whether Ask mode offers it, on every tier.
    pub in_ask: bool,
    /// The lowest tier on which Act mode offers it.
    pub tier: Tier,
    /// Empty only for a tool that touches nothing outside the conversation.
    pub effects: &'static [Effect],
}

impl Spec {
    /// For a tool that changes a page.
    pub const fn acting(name: &'static str, description: &'static str, tier: Tier) -> Self {
        Self { name, description, in_ask: false, tier, effects: &[Effect::Act] }
    }

    /// For a tool that only reads, and that Ask mode offers too.
    pub const fn reading(name: &'static str, description: &'static str, tier: Tier) -> Self {
        Self { name, description, in_ask: true, tier, effects: &[Effect::Read] }
    }
}

/// What a tool is not offered without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// Some model can look at an image.
    Vision,
    /// The user has turned their profile on.
    Profile,
    /// On the Compact tier of a mode that acts, the conversation has a file.
    Files,
    /// A tier above Compact, even in Ask mode.
    MidTier,
    /// As `MidTier`, and there is a skill to load.
    Skills,
    /// The mode is Dev, and the browser can be inspected.
    Dev,
}

/// Whether calls of one batch share an approval card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batching {
    /// With the calls of the same tool that follow it.
    WithLikeCalls,
    Alone,
    /// Alone, and it does not break a series of like calls: each deletion may be followed by its own confirmation.
    BetweenLikeCalls,
}

/// A built-in tool. A call goes through `resolve`, then the gate, then `run`.
#[expect(async_fn_in_trait, reason = "the core's futures are never sent between threads")]
pub trait Tool: 'static {
    const SPEC: Spec;
    const REQUIRES: Option<Requirement> = None;
    /// Dev mode offers it, whatever its tier.
    const FOR_DEV: bool = false;
    /// It writes to the user's disk, so its intent is stored though it may only read from sites.
    const SAVES: bool = false;
    const RECORDING: Recording = Recording::Never;
    const ARGUMENT_USE: ArgumentUse = ArgumentUse::Typed;
    const BATCHING: Batching = Batching::WithLikeCalls;
    const DISPLAY: ToolDisplay = ToolDisplay::Step;
    /// The schema is derived from this, and its fields' doc comments are sent to the model.
    type Args: DeserializeOwned + JsonSchema;
    /// All that it can reach. [`crate::context`] lists what there is.
    type Context<'a>: ToolContext<'a>;

    /// Finds what the call would touch, and changes nothing. By default that is the current tab's site, for a tool that
    /// has the page. It is not called for a tool with no effects.
    async fn resolve(context: Self::Context<'_>, _args: &Self::Args) -> Result<CallTarget, ToolError> {
        match context.current_page() {
            Some(page) => CallTarget::current_tab(page).await,
            None => Ok(CallTarget::default()),
        }
    }

    async fn run(context: Self::Context<'_>, args: Self::Args, target: CallTarget) -> Result<ToolOutput, ToolError>;
}

#[derive(Deserialize, JsonSchema)]
pub struct NoArgs {}

#[derive(Deserialize, JsonSchema)]
pub struct PageArgs {
    pub page: Option<u32>,
}

/// All that other code may know of a tool. [`Spec`] and [`Tool`] explain the fields.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub in_ask: bool,
    pub tier: Tier,
    pub effects: &'a [Effect],
    pub requires: Option<Requirement>,
    pub for_dev: bool,
    pub saves: bool,
    pub recording: Recording,
    pub argument_use: ArgumentUse,
    pub batching: Batching,
    pub display: ToolDisplay,
}

/// A tool as the registry holds it. Every [`Tool`] is one. A tool that is known only at run time, as a skill's is,
/// implements this itself.
#[async_trait(?Send)]
pub trait AnyTool {
    fn declaration(&self) -> Declaration<'_>;

    fn schema(&self) -> ToolSchema;

    async fn resolve(&self, workspace: &mut Workspace, arguments: &Value) -> Result<CallTarget, ToolError>;

    async fn run(
        &self,
        workspace: &mut Workspace,
        arguments: &Value,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError>;
}

#[async_trait(?Send)]
impl<T: Tool> AnyTool for T {
    fn declaration(&self) -> Declaration<'_> {
        let Spec { name, in_ask, tier, effects, .. } = T::SPEC;
        Declaration {
            name,
            in_ask,
            tier,
            effects,
            requires: T::REQUIRES,
            for_dev: T::FOR_DEV,
            saves: T::SAVES,
            recording: T::RECORDING,
            argument_use: T::ARGUMENT_USE,
            batching: T::BATCHING,
            display: T::DISPLAY,
        }
    }

    fn schema(&self) -> ToolSchema {
        let (name, description) = (T::SPEC.name.to_owned(), T::SPEC.description.to_owned());
        ToolSchema { name, description, parameters: schema::parameters(T::Args::json_schema) }
    }

    async fn resolve(&self, workspace: &mut Workspace, arguments: &Value) -> Result<CallTarget, ToolError> {
        <T as Tool>::resolve(ToolContext::borrow_from(workspace), &parse::<T>(arguments)?).await
    }

    async fn run(
        &self,
        workspace: &mut Workspace,
        arguments: &Value,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        <T as Tool>::run(ToolContext::borrow_from(workspace), parse::<T>(arguments)?, target).await
    }
}

fn parse<T: Tool>(arguments: &Value) -> Result<T::Args, ToolError> {
    Deserialize::deserialize(arguments).map_err(|error| {
        ToolError::Failed(format!("The arguments do not fit {}: {error}. Correct them and call again.", T::SPEC.name))
    })
}
