//! The `read_profile` tool. The profile is read on demand, so that only then does it count among the sources.

use crate::declaration::{NoArgs, Requirement, Spec, Tool};
use crate::error::ToolError;
use crate::output::ToolOutput;
use crate::target::CallTarget;
use journal::Records;
use page::Page;
use protocol::ids::Origin;
use protocol::model::Tier;

pub struct ReadProfile;

impl Tool for ReadProfile {
    const SPEC: Spec = Spec {
        name: "read_profile",
        description: "Get the user's name, address and other details.",
        in_ask: false,
        tier: Tier::Compact,
        effects: &[],
    };
    const REQUIRES: Option<Requirement> = Some(Requirement::Profile);
    type Args = NoArgs;
    type Context<'a> = (&'a mut Page, &'a Records);

    async fn run((page, records): Self::Context<'_>, _: NoArgs, _: CallTarget) -> Result<ToolOutput, ToolError> {
        let settings = records.settings().await?;
        if !settings.use_profile {
            return Err(ToolError::Failed("The user has turned their profile off.".into()));
        }
        page.add_source(Origin::profile());
        Ok(settings.profile.into())
    }
}
