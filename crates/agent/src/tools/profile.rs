//! The `read_profile` tool. The profile is read on demand, so that only then does it count among the sources.

use super::{Aim, Context, Done, Need, NoArgs, Spec, Tool, ToolError};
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
    const NEEDS: Option<Need> = Some(Need::Profile);
    type Args = NoArgs;

    async fn run(context: &mut Context, _: NoArgs, _: Aim) -> Result<Done, ToolError> {
        let settings = context.journal.host.records.settings().await;
        let settings = settings.map_err(|error| ToolError::Failed(error.to_string()))?;
        if !settings.use_profile {
            return Err(ToolError::Failed("The user has turned their profile off.".into()));
        }
        context.page.add_source(Origin::profile());
        Ok(settings.profile.into())
    }
}
