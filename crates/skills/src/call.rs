//! A skill's tool as the dispatcher calls it.

use crate::http_tool::{HttpTool, PART};
use async_trait::async_trait;
use host::origin_of;
use protocol::cards::Effect;
use protocol::model::{Tier, ToolSchema};
use protocol::skills::SkillEffect;
use protocol::tools::ToolDisplay;
use serde_json::Value;
use tools::context::ToolContext;
use tools::context::{UserWords, Workspace};
use tools::{AnyTool, Batching, CallTarget, Declaration, Recording, Requirement, ToolError, ToolOutput};
use transfers::reader::{self, Shown};
use transfers::{ArgumentUse, CookiePolicy, FetchPlan, Fetcher, OpenDocument, RequestParts, UrlAuthor, fetch, files};
use url::Url;
use view::RenderedPage;

type Context<'a> = (&'a mut Fetcher, UserWords<'a>);

/// A call, as the request that it makes.
struct Prepared {
    url: Url,
    parts: RequestParts,
    /// Which part of a long answer is wanted.
    part: u32,
    /// Each value is in the user's own words.
    is_users: bool,
}

impl Prepared {
    fn new(tool: &HttpTool, given: &Value, user_words: UserWords<'_>) -> Result<Self, ToolError> {
        let mut arguments = tool.arguments(given).map_err(ToolError::Failed)?;
        let part = arguments.shift_remove(PART).and_then(|part| part.as_u64()?.try_into().ok()).unwrap_or(1).max(1);
        let user_wrote = |value: &Value| match value {
            Value::String(text) => user_words.include(text),
            other => user_words.include(&other.to_string()),
        };
        let is_users = arguments.values().all(user_wrote);
        let (url, parts) = tool.request(arguments).map_err(ToolError::Failed)?;
        Ok(Self { url, parts, part, is_users })
    }

    fn text(&self) -> String {
        let body = self.parts.body.as_ref().map(|body| format!("\n{body}")).unwrap_or_default();
        format!("{} {}{body}", self.parts.method, self.url)
    }
}

#[async_trait(?Send)]
impl AnyTool for HttpTool {
    fn declaration(&self) -> Declaration<'_> {
        Declaration {
            name: &self.name,
            in_ask: self.effect == SkillEffect::Read,
            tier: Tier::Mid,
            effects: &[Effect::Disclose, Effect::Irreversible],
            requires: Some(Requirement::MidTier),
            for_dev: false,
            saves: true,
            recording: Recording::Never,
            argument_use: ArgumentUse::AllSent,
            batching: Batching::Alone,
            display: ToolDisplay::Step,
        }
    }

    fn schema(&self) -> ToolSchema {
        self.tool_schema()
    }

    /// The user chose the endpoint when they turned the skill on, and it is sent no cookies. So its site need not be
    /// allowed, and what is left to judge is the text and the change.
    async fn resolve(&self, workspace: &mut Workspace, arguments: &Value) -> Result<CallTarget, ToolError> {
        let (fetcher, user_words) = Context::borrow_from(workspace);
        let call = Prepared::new(self, arguments, user_words)?;
        let (changes, author) =
            (self.effect == SkillEffect::Change, if call.is_users { UrlAuthor::User } else { UrlAuthor::Model });
        Ok(CallTarget {
            origins: vec![origin_of(&call.url)],
            effects: Some(changes.then_some(Effect::Irreversible).into_iter().collect()),
            text: (changes || !call.is_users).then(|| call.text()),
            // With `OwnSite`, a request that starts without cookies gains none at a redirect.
            plans: vec![FetchPlan {
                cookies: false,
                cookies_for: CookiePolicy::OwnSite,
                ..FetchPlan::new(author, fetcher, call.url)
            }],
            ..CallTarget::default()
        })
    }

    async fn run(
        &self,
        workspace: &mut Workspace,
        arguments: &Value,
        target: CallTarget,
    ) -> Result<ToolOutput, ToolError> {
        let (fetcher, user_words) = Context::borrow_from(workspace);
        let (call, plan) = (Prepared::new(self, arguments, user_words)?, target.into_plan()?);
        let key = format!("skill {}", call.text());
        let document = match fetcher.cached_document(&key).filter(|_| call.part > 1) {
            Some(document) => document,
            None => {
                let fetched = fetch(fetcher, &plan, call.parts).await?;
                if self.effect == SkillEffect::Download {
                    // A redirect from a POST is not followed, and its place is taken by a nameless report.
                    if fetched.name.is_empty() {
                        return Err(ToolError::Failed(String::from_utf8_lossy(&fetched.bytes).into_owned()));
                    }
                    return Ok(files::save_fetched(fetcher, fetched).await?.into());
                }
                let document = OpenDocument::of_fetched(fetcher, fetched, None).await;
                let document = document.map_err(|error| match self.effect {
                    SkillEffect::Change => ToolError::Unknown(format!(
                        "The server took the request, but its answer cannot be read. {error}"
                    )),
                    SkillEffect::Read | SkillEffect::Download => error.into(),
                })?;
                fetcher.cache_document(key, document)
            }
        };
        Ok(match reader::show(fetcher, document, Some(call.part), None, "").await? {
            // The argument for paging is not `page` here, as many services have one of their own.
            Shown::Part(RenderedPage { body, next_page: Some(next) }, image) => {
                let text = match self.effect {
                    SkillEffect::Read => format!("{body}\n[more: {PART}={next}]"),
                    SkillEffect::Change | SkillEffect::Download => {
                        format!("{body}\n(The rest does not fit your window.)")
                    }
                };
                ToolOutput { image, ..text.into() }
            }
            shown => shown.into(),
        })
    }
}
