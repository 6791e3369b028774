//! The `load_skill` tool.

use crate::context::SkillLoader;
use crate::declaration::{Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use page::Page;
use protocol::model::Tier;
use schemars::JsonSchema;
use serde::Deserialize;

pub struct LoadSkill;

#[derive(Deserialize, JsonSchema)]
pub struct LoadArgs {
    id: String,
}

impl Tool for LoadSkill {
    const SPEC: Spec = Spec {
        name: "load_skill",
        description: "Get a skill's advice and tools.",
        in_ask: true,
        tier: Tier::Mid,
        effects: &[],
    };
    const REQUIRES: Option<Requirement> = Some(Requirement::Skills);
    type Args = LoadArgs;
    type Context<'a> = (&'a mut Page, Option<&'a dyn SkillLoader>);

    async fn run((page, skills): Self::Context<'_>, args: LoadArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let skills = skills.ok_or_else(|| ToolError::Failed("There are no skills to load.".into()))?;
        let (text, source) = skills.load(&args.id).map_err(ToolError::Failed)?;
        source.into_iter().for_each(|source| page.add_source(source));
        Ok(text.into())
    }
}
