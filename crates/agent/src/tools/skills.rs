//! The `load_skill` tool, and the one declaration through which every skill's own tools are called.

use super::research::only_passage;
use super::{Aim, Context, Declared, Done, Need, Spec, Tool, ToolError, declare, downloads};
use crate::act::quote;
use crate::reader::{self, Opened};
use crate::skills::{HttpTool, PART};
use crate::web::{self, Author, Cookies, Message, Passage, origin_of};
use protocol::journal::Effect;
use protocol::model::Tier;
use protocol::skills::SkillEffect;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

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
    const NEEDS: Option<Need> = Some(Need::Skills);
    type Args = LoadArgs;

    async fn run(context: &mut Context, args: LoadArgs, _: Aim) -> Result<Done, ToolError> {
        let Some(skill) = context.kit.find(&args.id) else {
            let ids = context.kit.catalogue().map(|skill| skill.id.as_str()).collect::<Vec<_>>().join(", ");
            return Err(ToolError::Failed(format!("There is no skill {}. Use one of: {ids}.", quote(&args.id))));
        };
        skill.load(&context.journal);
        let mode = context.journal.state().mode;
        let mut text = format!("Loaded {}.", skill.id);
        for (is_offered, label) in [(true, "New tools"), (false, "Only in Act mode")] {
            let tools = skill.tools.iter().filter(|tool| tool.is_for(mode) == is_offered);
            let names = tools.map(|tool| tool.name.as_str()).collect::<Vec<_>>().join(", ");
            text.extend((!names.is_empty()).then(|| format!(" {label}: {names}.")));
        }
        Ok(text.into())
    }
}

/// Stands for whichever tool of a skill the call under way names.
pub(crate) static SKILL_TOOL: Declared = declare::<SkillTool>();

struct SkillTool;

/// A call to a skill's tool, as the request that it makes.
struct Prepared {
    effect: SkillEffect,
    url: Url,
    message: Message,
    part: u32,
    /// Each value is in the user's own words.
    is_users: bool,
}

impl Prepared {
    fn of(context: &Context, given: &Map<String, Value>) -> Result<Self, ToolError> {
        let state = context.journal.state();
        let is_called = |tool: &&HttpTool| state.call_under_way().is_some_and(|call| call.name == tool.name);
        let tool = context.kit.loaded_tools(&state).into_iter().find(is_called);
        let tool = tool.ok_or_else(|| ToolError::Failed("The user has turned that skill off.".into()))?;
        let mut arguments = tool.arguments(&given.clone().into()).map_err(ToolError::Failed)?;
        let part = arguments.shift_remove(PART).and_then(|part| part.as_u64()?.try_into().ok()).unwrap_or(1).max(1);
        let was_said = |value: &Value| match value {
            Value::String(text) => state.permissions.was_said(text),
            other => state.permissions.was_said(&other.to_string()),
        };
        let is_users = arguments.values().all(was_said);
        let (url, message) = tool.request(arguments).map_err(ToolError::Failed)?;
        Ok(Self { effect: tool.effect, url, message, part, is_users })
    }

    fn text(&self) -> String {
        let body = self.message.body.as_ref().map(|body| format!("\n{body}")).unwrap_or_default();
        format!("{} {}{body}", self.message.method, self.url)
    }
}

impl Tool for SkillTool {
    const SPEC: Spec = Spec {
        name: "the skill's tool",
        description: "",
        in_ask: true,
        tier: Tier::Mid,
        effects: &[Effect::Disclose, Effect::Irreversible],
    };
    const SAVES: bool = true;
    type Args = Map<String, Value>;

    /// The user chose the endpoint when they turned the skill on, and it is sent no cookies. So reading it needs no
    /// leave for its site, and what is left to judge is the text and the change.
    async fn aim(context: &mut Context, args: &Self::Args) -> Result<Aim, ToolError> {
        let call = Prepared::of(context, args)?;
        let changes = call.effect == SkillEffect::Change;
        Ok(Aim {
            origins: vec![origin_of(&call.url)],
            effects: Some(changes.then_some(Effect::Irreversible).into_iter().collect()),
            text: (changes || !call.is_users).then(|| call.text()),
            // A passage for its own site alone gains no cookies at a redirect.
            passages: vec![Passage {
                cookies: false,
                cookies_for: Cookies::OwnSite,
                ..Passage::by(if call.is_users { Author::User } else { Author::Model }, context, call.url)
            }],
            ..Aim::default()
        })
    }

    async fn run(context: &mut Context, args: Self::Args, aim: Aim) -> Result<Done, ToolError> {
        let (call, passage) = (Prepared::of(context, &args)?, only_passage(aim)?);
        let key = format!("skill {}", call.text());
        let document = match context.still_open(&key).filter(|_| call.part > 1) {
            Some(document) => document,
            None => {
                let fetched = web::fetch(context, &passage, call.message).await?;
                if call.effect == SkillEffect::Download {
                    // A redirect from a POST is not followed, and its place is taken by a nameless report.
                    if fetched.name.is_empty() {
                        return Err(ToolError::Failed(String::from_utf8_lossy(&fetched.bytes).into_owned()));
                    }
                    return Ok(downloads::keep(context, fetched).await?.into());
                }
                let document = Opened::of_fetched(context, fetched, None).await.map_err(|error| match call.effect {
                    SkillEffect::Change => ToolError::Unknown(format!(
                        "The server took the request, but its answer cannot be read. {error}"
                    )),
                    SkillEffect::Read | SkillEffect::Download => error,
                })?;
                context.keep_open(key, document)
            }
        };
        let mut done = reader::show(context, document, Some(call.part), None, "").await?;
        // Many services have a `page` of their own.
        let next = call.part.saturating_add(1);
        if let Some(shown) = done.text.strip_suffix(&format!("[more: page={next}]")) {
            done.text = match call.effect {
                SkillEffect::Read => format!("{shown}[more: {PART}={next}]"),
                SkillEffect::Change | SkillEffect::Download => format!("{shown}(The rest does not fit your window.)"),
            };
        }
        Ok(done)
    }
}
